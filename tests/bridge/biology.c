/* Courses with known answers to what a biologist asks: growth, doses, noise and fates. */
#include "courses.h"

enum {
    N = 600,
    TIMES = 4,
    ALL = TIMES * N,
    STEPS = 400
};

static dfm_course_t course_of(const double *points, int64_t count, int64_t columns) {
    double *times = doubles(count * N);
    for (int64_t k = 0; k < count; k++)
        for (int64_t i = 0; i < N; i++)
            times[k * N + i] = (double)k;
    return (dfm_course_t){sizeof(dfm_course_t), .points = in64(points, count * N, columns),
                          .times = in64(times, count * N, 1)};
}

static dfm_plan_t *fit(sbdm_context_t *context, dfm_plan_options_t options, dfm_course_t course,
                       int64_t steps) {
    options.sigma = options.sigma ? options.sigma : &(double){0.3};
    return small_course_plan(context, options, course, steps);
}

/* Of points on a line, over the whole course. */
static const double *final_weights(sbdm_context_t *context, const dfm_plan_t *plan,
                                   const double *starts) {
    double *weights = doubles(N);
    dfm_transport_options_t options = along(NULL, 0);
    options.keep = SBDM_KEEP_END;
    options.weights = out64(weights, N, 1);
    assert_ok(
        dfm_plan_transport(context, plan, in64(starts, N, 1), &options, out64(doubles(N), N, 1)));
    return weights;
}

static void a_cloud_that_only_moves_keeps_even_weights(void **state) {
    double *points = normal_doubles(ALL);
    const dfm_course_t course = course_of(points, TIMES, 1);
    for (int i = 0; i < ALL; i++)
        points[i] += 1.5 * ((const double *)course.times->data)[i];
    const dfm_plan_t *plan = fit(*state, (dfm_plan_options_t){.growth = 1}, course, STEPS);
    const double *weights = final_weights(*state, plan, normal_doubles(N));
    const double mean = mean_of(weights, N, 1, 0),
                 share = 1 / (1 + covariance_of(weights, N, 1, 0, 0) / (mean * mean));
    assert_near(mean, 1, 0.05);
    assert_between(share, 0.8, 1);
    assert_near(plan_report(*state, plan).effective_share, share, 0.08);
}

/* Without the guess, so stiff a penalty would have cells cross. */
static void guessed_rates_are_not_penalised(void **state) {
    double *points = doubles((int64_t)2 * N), *rates = doubles((int64_t)2 * N);
    for (int i = 0; i < 2 * N; i++) {
        const bool divides = i % 4 < (i < N ? 2 : 3);
        points[i] = (divides ? 3 : -3) + 0.3 * normal();
        rates[i] = divides * log(3);
    }
    dfm_course_t course = course_of(points, 2, 1);
    course.growth_rates = in64(rates, (int64_t)2 * N, 1);
    const dfm_plan_options_t options = {.growth = 1, .growth_penalty = 100};
    const dfm_plan_t *plan = fit(*state, options, course, STEPS);
    assert_near(mean_of(final_weights(*state, plan, normal_with(N, 3, 0.09)), N, 1, 0), 3, 0.25);
    assert_near(mean_of(final_weights(*state, plan, normal_with(N, -3, 0.09)), N, 1, 0), 1, 0.15);
}

static void collapsed_weights_are_no_success(void **state) {
    sbdm_context_t *context = *state;
    double *points = normal_doubles(ALL), *rates = doubles(ALL);
    for (int i = 0; i < ALL; i++)
        rates[i] = 2 * points[i];
    dfm_course_t course = course_of(points, TIMES, 1);
    course.growth_rates = in64(rates, ALL, 1);
    dfm_plan_t *plan =
        small_plan(context, (dfm_plan_options_t){.growth = 1, .growth_penalty = 100});
    const sbdm_training_options_t training = steps_of_training(STEPS);
    assert_fails(dfm_plan_fit_course(context, plan, &course, &training), SBDM_NOT_CONVERGED,
                 "collapsed");
    assert_between(plan_report(context, plan).effective_share, 0, 0.02);
}

/* As conditions, and as labels of which only the control is seen at the start. */
static void a_response_that_saturates_is_kept(void **state) {
    static const double doses[] = {0, 0.01, 0.1, 1}, shifts[] = {0, 1, 2, 2};
    for (int by_label = 0; by_label < 2; by_label++) {
        double *points = normal_with((int64_t)2 * N, 0, 0.25), *given = doubles((int64_t)2 * N);
        for (int i = 0; i < 2 * N; i++) {
            given[i] = by_label && i < N ? 0 : doses[i % 4];
            points[i] += i < N ? 0 : shifts[i % 4];
        }
        dfm_course_t course = course_of(points, 2, 1);
        *(by_label ? &course.labels : &course.conditions) = in64(given, (int64_t)2 * N, 1);
        const dfm_plan_t *plan = fit(*state, (dfm_plan_options_t){0}, course, 1);
        for (int k = 0; k < 4; k++) {
            dfm_transport_options_t options = along((double[]){0, 1}, 2);
            *(by_label ? &options.labels : &options.conditions) = constant(N, doses[k]);
            const double *paths =
                paths_of(*state, plan, in64(normal_with(N, 0, 0.25), N, 1), options);
            assert_near(mean_of(paths, N, 2, 1), shifts[k], 0.17);
        }
    }
}

/* The two labels swap spreads, so the pooled points are right though nothing was learned. */
static void the_report_sees_a_fault_within_labels(void **state) {
    enum {
        ROWS = 6000
    };
    double *points = normal_doubles(ROWS), *times = doubles(ROWS), *labels = doubles(ROWS);
    for (int i = 0; i < ROWS; i++) {
        times[i] = i % 2;
        labels[i] = i % 4 < 2;
        points[i] *= times[i] == labels[i] ? 0.1 : 1;
    }
    const dfm_course_t course = {sizeof course, in64(points, ROWS, 1), in64(times, ROWS, 1),
                                 .labels = in64(labels, ROWS, 1)};
    const sbdm_quality_t quality =
        plan_quality(*state, fit(*state, (dfm_plan_options_t){0}, course, 1), 0);
    assert_between(quality.detection_auc, 0.8, 1);
}

/* The later doses are higher, and nothing moves. */
static void a_condition_may_change_its_law(void **state) {
    double *points = normal_doubles((int64_t)2 * N), *doses = doubles((int64_t)2 * N);
    for (int i = 0; i < 2 * N; i++) {
        doses[i] = i < N ? uniform() : sqrt(uniform());
        points[i] = 3 * doses[i] + 0.275 * points[i];
    }
    dfm_course_t course = course_of(points, 2, 1);
    course.conditions = in64(doses, (int64_t)2 * N, 1);
    const dfm_plan_t *plan = fit(*state, (dfm_plan_options_t){0}, course, STEPS);
    dfm_transport_options_t options = along((double[]){0, 1}, 2);
    options.conditions = constant(N, 0.5);
    const double *paths =
        paths_of(*state, plan, in64(normal_with(N, 1.5, 0.275 * 0.275), N, 1), options);
    assert_near(mean_of(paths, N, 2, 1), 1.5, 0.06);
    assert_near(sqrt(covariance_of(paths, N, 2, 1, 1)), 0.275, 0.03);
}

static void few_cells_in_many_columns_keep_their_branches(void **state) {
    enum {
        FEW = 200,
        D = 30
    };
    double *source = normal_doubles((int64_t)FEW * D), *target = normal_doubles((int64_t)FEW * D),
           between = 0;
    for (int at = 0; at < FEW * D; at++)
        target[at] += (at / D % 2 ? 4 : -4) / sqrt(D);
    const dfm_plan_t *plan = fitted_plan(*state, (dfm_plan_options_t){.sigma = &(double){0.35}},
                                         in64(source, FEW, D), in64(target, FEW, D), 2000);
    const double *paths = paths_of(*state, plan, in64(normal_doubles((int64_t)N * D), N, D),
                                   along((double[]){0, 1}, 2));
    for (int64_t i = 0; i < N; i++)
        between += (fabs(mean_of(paths + (2 * i + 1) * D, D, 1, 0)) * sqrt(D) < 2) / (double)N;
    assert_between(between, 0, 0.1);
}

/* A double well in one column, and a single one in the others. */
static void sigma_is_found_from_three_snapshots_or_more(void **state) {
    enum {
        D = 8,
        SUBSTEPS = 50
    };
    sbdm_context_t *context = *state;
    for (int weak = 0; weak < 2; weak++) {
        const double sigma = weak ? 0.2 : 0.5, h = 0.5 / SUBSTEPS;
        double *x = normal_with((int64_t)ALL * D, 0, 0.01);
        for (int at = 0; at < ALL * D; at++)
            for (int step = 0; step < at / (N * D) * SUBSTEPS; step++)
                x[at] += h * (at % D ? -x[at] : 2 * x[at] * (1 - x[at] * x[at])) +
                         sigma * sqrt(h) * normal();
        const dfm_plan_options_t options = {sizeof options, .method = DFM_METHOD_GAUSSIAN};
        dfm_plan_t *plan;
        assert_ok(dfm_plan_create(context, &options, &plan));
        until_the_end(plan, destroy_plan);
        dfm_course_t course = course_of(x, 2, D);
        assert_ok(dfm_plan_fit_course(context, plan, &course, NULL));
        assert_int_equal(plan_report(context, plan).sigma_origin, DFM_SIGMA_ASSUMED);
        course = course_of(x, TIMES, D);
        assert_ok(dfm_plan_fit_course(context, plan, &course, NULL));
        assert_int_equal(plan_report(context, plan).sigma_origin, DFM_SIGMA_ESTIMATED);
        assert_near(plan_report(context, plan).sigma / (sigma * sqrt(0.5)), 1, 0.15);
    }
}

/* Between standard normals, the end given the start x is normal with the mean cx. */
static void fates_are_the_gaussian_bridges(void **state) {
    sbdm_context_t *context = *state;
    const double sigma = 1, c = gaussian_cross(1, 1, sigma), starts[] = {-1, 0.5, 2},
                 types[] = {0, 2, 2};
    const dfm_plan_t *plan =
        fitted_plan(context, (dfm_plan_options_t){.method = DFM_METHOD_GAUSSIAN},
                    in64(normal_with(N, 0, 1), N, 1), in64(normal_with(N, 0, 1), N, 1), 0);
    double chances[3][2], ancestors[3][2], transitions[3][2], truths[3], total = 0;
    dfm_fates_t fates = {sizeof fates,
                         in64((double[]){1, -1}, 2, 1),
                         in64((double[]){1, 0}, 2, 1),
                         in64(types, 3, 1),
                         20000,
                         out64(chances[0], 3, 2),
                         out64(transitions[0], 3, 2),
                         out64(ancestors[0], 3, 2)};
    assert_ok(dfm_plan_fates(context, plan, in64(starts, 3, 1), NULL, &fates));
    for (int i = 0; i < 3; i++)
        total += truths[i] = erfc(-c * starts[i] / sqrt(2 * (1 - c * c))) / 2;
    for (int i = 0; i < 3; i++) {
        assert_near(chances[i][1], truths[i], 0.015);
        assert_near(chances[i][0], 1 - chances[i][1], 1e-12);
        assert_near(ancestors[i][1], truths[i] / total, 0.01);
    }
    assert_near(transitions[2][1], (truths[1] + truths[2]) / 2, 0.015);
    assert_true(transitions[1][0] == 0 && transitions[1][1] == 0);
    fates.states = in64((double[]){1, 2}, 2, 1);
    assert_refused(dfm_plan_fates(context, plan, in64(starts, 3, 1), NULL, &fates),
                   "states is 2 at row 1");
}

static void a_time_may_be_rounded_to_float32(void **state) {
    float *times = floats(N);
    for (int i = 0; i < N; i++)
        times[i] = i % 2 ? 0.1f : 0.3f;
    const double *points = normal_doubles(N);
    const dfm_course_t course = {sizeof course, in64(points, N, 1), .times = in32(times, N, 1)};
    const dfm_plan_t *plan =
        fit(*state, (dfm_plan_options_t){.method = DFM_METHOD_GAUSSIAN}, course, 0);
    dfm_transport_options_t rounded = along((double[]){0.1, 0.3}, 2),
                            exact = along((double[]){0.1f, 0.3f}, 2);
    rounded.seed = exact.seed = 1;
    assert_memory_equal(paths_of(*state, plan, in64(points, N, 1), rounded),
                        paths_of(*state, plan, in64(points, N, 1), exact), sizeof(double) * 2 * N);
}

/* Modes this narrow are where a first-order step of the same length goes wrong. */
static void the_own_schedule_is_as_good_as_a_fine_one(void **state) {
    enum {
        MANY = 8000
    };
    const double *starts = normal_doubles(MANY);
    const dfm_plan_t *plan = fitted_plan(*state, (dfm_plan_options_t){0}, in64(starts, 2000, 1),
                                         in64(two_modes(2000), 2000, 1), 1000);
    double spreads[2];
    for (int fine = 0; fine < 2; fine++) {
        dfm_transport_options_t options = along((double[]){0, 1}, 2);
        options.steps = fine ? 256 : 0;
        double *paths = paths_of(*state, plan, in64(starts, MANY, 1), options);
        for (int i = 0; i < 2 * MANY; i++)
            paths[i] = fabs(paths[i]);
        spreads[fine] = sqrt(covariance_of(paths, MANY, 2, 1, 1));
    }
    assert_near(spreads[0] / spreads[1], 1, 0.05);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_cloud_that_only_moves_keeps_even_weights),
        TEST(guessed_rates_are_not_penalised),
        TEST(collapsed_weights_are_no_success),
        TEST(a_response_that_saturates_is_kept),
        TEST(the_report_sees_a_fault_within_labels),
        TEST(a_condition_may_change_its_law),
        TEST(few_cells_in_many_columns_keep_their_branches),
        TEST(sigma_is_found_from_three_snapshots_or_more),
        TEST(fates_are_the_gaussian_bridges),
        TEST(a_time_may_be_rounded_to_float32),
        TEST(the_own_schedule_is_as_good_as_a_fine_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
