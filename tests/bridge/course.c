/* Time courses: several times, labels, conditions, growth, and pairs that are kept. */
#include "courses.h"

enum {
    N = 1200,
    ALL = 3 * N,
    STEPS = 600
};

static const double TIMES[] = {-2, -1.5, 6};

static double *times_by_thirds(void) {
    double *times = doubles(ALL);
    for (int i = 0; i < ALL; i++)
        times[i] = TIMES[i % 3];
    return times;
}

static dfm_course_t course_of(const double *points) {
    return (dfm_course_t){sizeof(dfm_course_t), .points = in64(points, ALL, 1),
                          .times = in64(times_by_thirds(), ALL, 1)};
}

static dfm_plan_t *fit(sbdm_context_t *context, dfm_plan_options_t options, dfm_course_t course,
                       int64_t steps) {
    options.sigma = options.sigma ? options.sigma : &(double){0.2};
    return small_course_plan(context, options, course, steps);
}

static void gaussian_segments_chain_in_the_users_time(void **state) {
    sbdm_context_t *context = *state;
    static const double means[] = {0, 5, 2}, variances[] = {1, 4, 0.25}, sigma = 0.4;
    double *points = doubles(ALL), *ends[3], told[3], drift, *energies = doubles(N);
    for (int k = 0; k < 3; k++)
        ends[k] = normal_with(N, means[k], variances[k]);
    for (int i = 0; i < ALL; i++)
        points[i] = ends[i % 3][i / 3];
    const dfm_plan_t *plan =
        fit(context, (dfm_plan_options_t){.method = DFM_METHOD_GAUSSIAN, .sigma = &sigma},
            course_of(points), 0);
    assert_ok(dfm_plan_times(context, plan, out64(told, 3, 1)));
    assert_memory_equal(told, TIMES, sizeof told);
    const double crosses[] = {gaussian_cross(1, 4, sigma * sqrt(0.5)),
                              gaussian_cross(4, 0.25, sigma * sqrt(7.5))};
    const double ways[2][4] = {{-2, -1.5, 2.25, 6}, {6, 2.25, -1.5, -2}};
    for (int kind = 0; kind < 4; kind++) {
        const int back = kind % 2, middle = 2 - back;
        dfm_transport_options_t options = along(ways[back], 4);
        options.deterministic = kind / 2;
        options.draws = 10;
        const double *paths = paths_of(context, plan, in64(ends[back ? 2 : 0], N, 1), options);
        const int64_t rows = (int64_t)10 * N;
        assert_near(mean_of(paths, rows, 4, middle), 3.5, 0.04);
        assert_near(covariance_of(paths, rows, 4, middle, middle),
                    4.25 / 4 + crosses[1] / 2 + sigma * sigma * 7.5 / 4, 0.06);
        assert_near(covariance_of(paths, rows, 4, 3, 3) / variances[back ? 0 : 2], 1, 0.04);
        assert_near(covariance_of(paths, rows, 4, 0, 3),
                    kind < 2 ? crosses[0] * crosses[1] / 4 : 0.5, 0.02);
    }
    assert_ok(dfm_plan_drift(context, plan, DFM_FORWARD, -1.5, in64(&(double){7}, 1, 1),
                             out64(&drift, 1, 1)));
    assert_near(drift, (-3 + (crosses[1] / 4 - 1) * 2) / 7.5, 1e-5);
    assert_ok(dfm_plan_drift(context, plan, DFM_BACKWARD, -1.5, in64(&(double){5}, 1, 1),
                             out64(&drift, 1, 1)));
    assert_near(drift, -10, 1e-4);

    dfm_transport_options_t options = along((double[]){-2, -1.5}, 2);
    options.energy = out64(energies, N, 1);
    paths_of(context, plan, in64(ends[0], N, 1), options);
    assert_near(mean_of(energies, N, 1, 0),
                (25 + pow(crosses[0] - 1, 2)) / 0.5 +
                    sigma * sigma * (crosses[0] - 1 - log(crosses[0])),
                0.3);
}

/* The labels start alike, and their shares change. Only label 7 ends in two modes. */
static void each_label_goes_its_own_way(void **state) {
    sbdm_context_t *context = *state;
    double *points = normal_doubles(ALL), *labels = doubles(ALL), *modes = two_modes(ALL);
    for (int i = 0; i < ALL; i++) {
        labels[i] = uniform() < (i % 3 ? 0.6 : 0.3) ? 7 : -1;
        points[i] = i % 3 == 2 && labels[i] == 7 ? modes[i]
                    : i % 3 == 1                 ? points[i] + labels[i]
                                                 : points[i];
    }
    dfm_course_t course = course_of(points);
    course.labels = in64(labels, ALL, 1);
    dfm_plan_t *plan = fit(context, (dfm_plan_options_t){0}, course, STEPS);
    const sbdm_training_options_t brief = steps_of_training(STEPS / 4);
    for (int trial = 0; trial < 4; trial++) {
        if (trial == 2)
            assert_ok(dfm_plan_refine(context, plan, DFM_ROUND_ALTERNATING, &brief, NULL));
        dfm_transport_options_t options = along(TIMES, 3);
        options.labels = constant(N, trial % 2 ? 7 : -1);
        const double *paths = paths_of(context, plan, in64(normal_doubles(N), N, 1), options);
        double *ends = doubles(N);
        for (int i = 0; i < N; i++)
            ends[i] = paths[3 * i + 2];
        assert_near(mean_of(paths, N, 3, 1), trial % 2 ? 7 : -1, 0.2);
        assert_between(distance_from_two_modes(ends, N), trial % 2 ? 0 : 0.15, trial % 2 ? 0.1 : 1);
    }
    assert_int_equal(plan_report(context, plan).labels, 2);
}

/* Label 1 has weight only at the first time, so no points stand for it at the second. */
static void weightless_points_do_not_revive_a_label(void **state) {
    sbdm_context_t *context = *state;
    double *points = normal_doubles(ALL), *labels = doubles(ALL), *weights = doubles(ALL);
    for (int i = 0; i < ALL; i++) {
        labels[i] = i % 2;
        weights[i] = i % 2 == 0 || i % 3 == 0;
        points[i] += i % 2 ? 50 : TIMES[i % 3];
    }
    dfm_course_t course = course_of(points);
    course.labels = in64(labels, ALL, 1);
    sbdm_training_options_t training = steps_of_training(20);
    training.rows = &(sbdm_rows_t){sizeof(sbdm_rows_t), ALL, .weights = in64(weights, ALL, 1)};
    dfm_plan_t *plan = small_plan(context, (dfm_plan_options_t){0});
    assert_ok(dfm_plan_fit_course(context, plan, &course, &training));
    const sbdm_input_t *starts = in64(normal_with(N, TIMES[0], 1), N, 1);
    dfm_transport_options_t options = along(NULL, 0);
    options.keep = SBDM_KEEP_END;
    options.labels = constant(N, 0);
    double *ends = doubles(N);
    assert_ok(dfm_plan_transport(context, plan, starts, &options, out64(ends, N, 1)));
    assert_near(mean_of(ends, N, 1, 0), TIMES[2], 0.2);
    options.labels = constant(N, 1);
    assert_refused(dfm_plan_transport(context, plan, starts, &options, out64(ends, N, 1)),
                   "not seen as late");
}

static void a_condition_sets_the_mean_and_the_spread(void **state) {
    double *points = normal_doubles(ALL), *doses = doubles(ALL);
    for (int i = 0; i < ALL; i++) {
        doses[i] = 100 * uniform();
        points[i] = i % 3 == 2 ? doses[i] / 20 + (0.3 + doses[i] / 60) * points[i] : points[i];
    }
    dfm_course_t course = course_of(points);
    course.conditions = in64(doses, ALL, 1);
    const dfm_plan_t *plan = fit(*state, (dfm_plan_options_t){0}, course, STEPS);
    for (int dose = 15; dose < 100; dose += 70) {
        dfm_transport_options_t options = along((double[]){-2, 6}, 2);
        options.conditions = constant(N, dose);
        const double *paths = paths_of(*state, plan, in64(normal_doubles(N), N, 1), options);
        assert_near(mean_of(paths, N, 2, 1), dose / 20.0, 0.25);
        assert_near(sqrt(covariance_of(paths, N, 2, 1, 1)) / (0.3 + dose / 60.0), 1, 0.25);
    }
    dfm_transport_options_t overdose = along((double[]){-2, 6}, 2);
    overdose.conditions = constant(N, 1000);
    sbdm_context_t *context = *state;
    assert_refused(dfm_plan_transport(context, plan, in64(points, N, 1), &overdose,
                                      out64(doubles((int64_t)2 * N), (int64_t)2 * N, 1)),
                   "outside");
}

/* Two kinds of cell stay where they are, and one of them multiplies. */
static void growth_explains_what_a_move_would_have_to(void **state) {
    sbdm_context_t *context = *state;
    static const double shares[] = {0.2, 0.25, 0.8};
    double *points = doubles(ALL), *starts = doubles(N), *weights = doubles(ALL),
           *rates = doubles(ALL);
    for (int i = 0; i < ALL; i++)
        points[i] = (i < shares[i % 3] * ALL ? 3 : -3) + 0.3 * normal();
    for (int i = 0; i < N; i++)
        starts[i] = (i < shares[0] * N ? 3 : -3) + 0.3 * normal();
    dfm_course_t course = course_of(points);
    dfm_transport_options_t options = along(TIMES, 3);
    options.weights = out64(weights, ALL, 1);
    options.growth_rates = out64(rates, ALL, 1);
    for (int growth = 0; growth < 2; growth++) {
        course.totals = growth ? in64((double[]){100, 100, 300}, 3, 1) : NULL;
        const dfm_plan_t *plan =
            fit(context, (dfm_plan_options_t){.growth = growth}, course, (int64_t)2 * STEPS);
        const double *paths = paths_of(context, plan, in64(starts, N, 1), options);
        double crossed = 0, masses[2] = {0};
        for (int64_t i = 0; i < N; i++) {
            crossed += (paths[3 * i] * paths[3 * i + 2] < 0) / (double)N;
            masses[paths[3 * i + 2] > 0] += weights[3 * i + 2] / N;
            assert_true(weights[3 * i] == 1 &&
                        (growth || (weights[3 * i + 2] == 1 && rates[3 * i] == 0)));
        }
        assert_near(crossed, growth ? 0 : 0.6, 0.05);
        assert_near(masses[1] / (masses[0] + masses[1]), 0.8, 0.05);
        assert_near((masses[0] + masses[1]) / (growth ? 3 : 1), 1, 0.1);
        assert_near(rates[2], growth * log(3 * 0.8 / 0.25) / 7.5, 0.04);
    }
}

/* Here most cells really are on their way at the middle time. */
static void the_penalty_is_raised_where_cells_move(void **state) {
    double *points = doubles(ALL), *times = doubles(ALL);
    for (int i = 0; i < ALL; i++) {
        times[i] = i % 3;
        points[i] = (i < ALL / 5 ? 3 : i < 4 * ALL / 5 ? 3 * (times[i] - 1) : -3) + 0.3 * normal();
    }
    dfm_course_t course = course_of(points);
    course.times = in64(times, ALL, 1);
    assert_between(plan_report(*state, fit(*state, (dfm_plan_options_t){.growth = 1}, course, 1))
                       .growth_penalty,
                   1, 100);
}

/* A Markov process cannot take x to −x on a line. */
static void pairs_are_kept_if_asked(void **state) {
    double *points = normal_doubles(ALL);
    for (int i = 0; i < ALL; i++)
        points[i] = i % 3 ? (i % 3 == 1 ? -points[i - 1] : fabs(points[i - 2])) + 0.1 * points[i]
                          : points[i];
    for (int keep = 0; keep < 2; keep++) {
        const dfm_plan_t *plan =
            fit(*state, (dfm_plan_options_t){.coupling = DFM_COUPLING_PAIRED, .keep_pairs = keep},
                course_of(points), STEPS);
        const double *paths =
            paths_of(*state, plan, in64(normal_doubles(N), N, 1), along(TIMES, 3));
        double errors[2] = {0};
        for (int64_t i = 0; i < N; i++) {
            errors[0] += pow(paths[3 * i + 1] + paths[3 * i], 2) / N;
            errors[1] += pow(paths[3 * i + 2] - fabs(paths[3 * i]), 2) / N;
        }
        for (int k = 0; k < 2; k++)
            assert_between(sqrt(errors[k]), keep ? 0.05 : 0.5, keep ? 0.16 : 3);
    }
}

static void bad_courses_are_refused_with_the_cause(void **state) {
    sbdm_context_t *context = *state;
    double *points = normal_doubles(ALL), *labels = doubles(ALL), out[2];
    dfm_plan_t *plan = small_plan(context, (dfm_plan_options_t){0});
    dfm_course_t course = course_of(points);
    course.times = in64(labels, ALL, 1);
    assert_refused(dfm_plan_fit_course(context, plan, &course, NULL), "two times or more");
    course.times = course.points;
    assert_refused(dfm_plan_fit_course(context, plan, &course, NULL), "more than 64 distinct");
    course = course_of(points);
    course.totals = in64(TIMES, 3, 1);
    assert_refused(dfm_plan_fit_course(context, plan, &course, NULL), "option growth");
    course.totals = NULL;
    course.labels = in64(labels, ALL, 1);
    labels[0] = labels[2] = 5;
    assert_refused(dfm_plan_fit_course(context, plan, &course, NULL),
                   "label 5 has no point with weight at time -1.5");
    labels[0] = 6;
    assert_refused(dfm_plan_fit_course(context, plan, &course, NULL), "name its parent");
    labels[0] = 5;
    labels[1] = 5;
    plan = fit(context, (dfm_plan_options_t){0}, course, 1);
    dfm_transport_options_t options = along((double[]){0, 6.5}, 2);
    assert_refused(
        dfm_plan_transport(context, plan, in64(points, 1, 1), &options, out64(out, 2, 1)),
        "times[1] is 6.5");
    options.times = TIMES;
    assert_refused(
        dfm_plan_transport(context, plan, in64(points, 1, 1), &options, out64(out, 2, 1)),
        "fitted with labels");
    options.labels = in64(&(double){4}, 1, 1);
    assert_refused(
        dfm_plan_transport(context, plan, in64(points, 1, 1), &options, out64(out, 2, 1)),
        "has not seen");
}

typedef struct {
    double last;
    double longest_step;
    bool fell;
    double cancel_at;
} watch_t;

static int32_t watch(void *user, const sbdm_progress_t *progress) {
    watch_t *w = user;
    w->fell |= progress->fraction < w->last - 1e-12 || progress->fraction > 1;
    w->longest_step = fmax(w->longest_step, progress->fraction - w->last);
    w->last = progress->fraction;
    return progress->stage == SBDM_STAGE_TRAINING && w->last > w->cancel_at;
}

static void progress_is_one_rising_fraction_and_a_cancelled_course_is_whole(void **state) {
    sbdm_context_t *context = *state;
    double *points = normal_doubles(ALL);
    for (int i = 2; i < ALL; i += 3)
        points[i] += 9;
    const dfm_course_t course = course_of(points);
    watch_t whole = {.cancel_at = 2}, cut = {.cancel_at = 0.3};
    sbdm_context_set_progress(context, watch, &whole);
    dfm_plan_t *plan = fit(context, (dfm_plan_options_t){.growth = 1}, course, 100);
    assert_false(whole.fell);
    assert_between(whole.last, 0.97, 1);
    assert_between(whole.longest_step, 0, 0.1);

    const sbdm_training_options_t training = steps_of_training(100);
    sbdm_context_set_progress(context, watch, &cut);
    assert_fails(dfm_plan_fit_course(context, plan, &course, &training), SBDM_CANCELLED,
                 "cancelled");
    sbdm_context_set_progress(context, NULL, NULL);
    assert_near(
        mean_of(paths_of(context, plan, in64(normal_doubles(N), N, 1), along(TIMES, 3)), N, 3, 2),
        9, 0.2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(gaussian_segments_chain_in_the_users_time),
        TEST(each_label_goes_its_own_way),
        TEST(weightless_points_do_not_revive_a_label),
        TEST(a_condition_sets_the_mean_and_the_spread),
        TEST(growth_explains_what_a_move_would_have_to),
        TEST(the_penalty_is_raised_where_cells_move),
        TEST(pairs_are_kept_if_asked),
        TEST(bad_courses_are_refused_with_the_cause),
        TEST(progress_is_one_rising_fraction_and_a_cancelled_course_is_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
