/* Bridges with default options, on data that is hard for them. They are judged on new points. */
#include "bridges.h"

enum {
    FRESH = 2000
};

static dfm_plan_t *default_plan(sbdm_context_t *context, dfm_plan_options_t options,
                                const sbdm_input_t *x, const sbdm_input_t *y, int64_t steps) {
    dfm_plan_t *plan = NULL;
    options.size = sizeof options;
    const sbdm_training_options_t training = steps_of_training(steps);
    assert_ok(dfm_plan_create(context, &options, &plan));
    assert_ok(
        dfm_plan_fit(context, until_the_end(plan, destroy_plan), x, y, NULL, NULL, &training));
    return plan;
}

static const sbdm_input_t *noise(int64_t rows, int64_t d) {
    return in64(normal_doubles(rows * d), rows, d);
}

/* Column 3 has two modes, and the same variance as the others. */
static const sbdm_input_t *with_two_modes(int64_t rows, int64_t d) {
    double *y = normal_doubles(rows * d);
    for (int64_t i = 0; i < rows; i++)
        y[i * d + 3] = (uniform() < 0.5 ? -1 : 1) + 0.15 * normal();
    return in64(y, rows, d);
}

/* Each row has a new point at the times 0, ½ and 1, or the reverse. */
static double *fresh_paths(sbdm_context_t *context, const dfm_plan_t *plan, int64_t d,
                           bool backward) {
    return paths_of(context, plan, noise(FRESH, d), along((double[]){backward, 0.5, !backward}, 3));
}

/* Between two of those times, over the columns from the fifth on. */
static double mean_covariance(const double *paths, int64_t d, int first, int second) {
    double sum = 0;
    for (int64_t k = 4; k < d; k++)
        sum += covariance_of(paths, FRESH, 3 * d, first * d + k, second * d + k);
    return sum / (double)(d - 4);
}

static double share_between_modes(const double *paths, int64_t d) {
    double share = 0;
    for (int64_t i = 0; i < FRESH; i++)
        share += (fabs(paths[(3 * i + 2) * d + 3]) < 0.5) / (double)FRESH;
    return share;
}

static void two_modes_among_many_columns_are_kept_both_ways(void **state) {
    for (int backward = 0; backward < 2; backward++) {
        const sbdm_input_t *ends[] = {noise(2000, 30), with_two_modes(2000, 30)};
        const dfm_plan_t *plan =
            default_plan(*state, (dfm_plan_options_t){0}, ends[backward], ends[!backward], 400);
        const double *paths = fresh_paths(*state, plan, 30, backward);
        assert_between(share_between_modes(paths, 30), 0, 0.06);
        /* The sample's own pairs would draw the middle in to 0.8. */
        assert_near(mean_covariance(paths, 30, 1, 1), 1, 0.05);
        assert_near(mean_covariance(paths, 30, 2, 2), 1, 0.05);
        assert_near(mean_covariance(paths, 30, 0, 2), gaussian_cross(1, 1, sqrt(0.1)), 0.04);
        assert_between(plan_report(*state, plan).partners, 10, 100);
    }
}

static void the_report_names_the_column_that_a_gaussian_bridge_misses(void **state) {
    const sbdm_input_t *x = noise(5000, 6), *y = with_two_modes(5000, 6);
    const sbdm_quality_t missed = plan_quality(
        *state, default_plan(*state, (dfm_plan_options_t){.method = DFM_METHOD_GAUSSIAN}, x, y, 0),
        0);
    assert_int_equal(missed.worst_column, 3);
    assert_between(missed.worst_distance, 1.7 * missed.real_worst_distance, 1);
    const sbdm_quality_t kept =
        plan_quality(*state, default_plan(*state, (dfm_plan_options_t){0}, x, y, 800), 0);
    assert_between(kept.worst_distance, 0, 0.7 * missed.worst_distance);
    assert_false(kept.learned_nothing);
}

static void flow_matching_has_its_linear_part_untrained(void **state) {
    const dfm_plan_options_t options = {.sigma = &(double){1},
                                        .coupling = DFM_COUPLING_INDEPENDENT};
    const dfm_plan_t *plan = default_plan(*state, options, noise(3000, 30), noise(3000, 30), 1);
    for (int backward = 0; backward < 2; backward++) {
        const double *paths = fresh_paths(*state, plan, 30, backward);
        assert_near(mean_covariance(paths, 30, 1, 1), 0.75, 0.02);
        assert_near(mean_covariance(paths, 30, 2, 2), 1, 0.02);
        assert_near(mean_covariance(paths, 30, 0, 2), exp(-M_PI / sqrt(27)), 0.02);
    }
}

static void few_rows_in_many_columns_leave_the_spread(void **state) {
    static const int64_t counts[][2] = {{30, 30}, {25, 600}, {600, 25}};
    for (int k = 0; k < COUNT(counts); k++) {
        const dfm_plan_t *plan = default_plan(
            *state, (dfm_plan_options_t){0}, noise(counts[k][0], 40), noise(counts[k][1], 40), 200);
        assert_near(sqrt(mean_covariance(fresh_paths(*state, plan, 40, false), 40, 2, 2)), 1, 0.15);
    }
}

static void an_outlier_is_moved_in_but_a_cluster_is_not(void **state) {
    sbdm_context_t *context = *state;
    double *y = two_modes(FRESH), *moved = doubles(FRESH);
    y[17] = 1e15;
    const dfm_plan_t *plan =
        default_plan(context, (dfm_plan_options_t){0}, noise(FRESH, 1), in64(y, FRESH, 1), 600);
    assert_ok(dfm_plan_transport(context, plan, noise(FRESH, 1), NULL, out64(moved, FRESH, 1)));
    assert_between(distance_from_two_modes(moved, FRESH), 0, 0.06);
    assert_int_equal(plan_report(context, plan).wild_rows, 1);
    for (int i = 0; i < FRESH / 50; i++)
        y[i] = 100 + normal();
    plan = default_plan(context, (dfm_plan_options_t){0}, noise(FRESH, 1), in64(y, FRESH, 1), 1);
    assert_int_equal(plan_report(context, plan).wild_rows, 0);
}

static void a_cluster_that_recurs_with_a_period_is_no_outlier(void **state) {
    enum {
        ROWS = 16384
    };
    double *y = normal_doubles(ROWS);
    for (int i = 0; i < ROWS; i += 4)
        y[i] += 100;
    const dfm_plan_t *plan =
        default_plan(*state, (dfm_plan_options_t){.method = DFM_METHOD_GAUSSIAN}, noise(100, 1),
                     in64(y, ROWS, 1), 0);
    assert_int_equal(plan_report(*state, plan).wild_rows, 0);
}

static void repeated_targets_are_not_copied(void **state) {
    enum {
        PEOPLE = 60,
        ROWS = 10 * PEOPLE,
        D = 8,
        CELLS = PEOPLE * D
    };
    const double *people = normal_doubles(CELLS);
    double *y = doubles((int64_t)ROWS * D), copies = 0;
    for (int i = 0; i < ROWS * D; i++)
        y[i] = people[i % CELLS] + 1e-3 * normal();
    const dfm_plan_t *plan =
        default_plan(*state, (dfm_plan_options_t){0}, noise(ROWS, D), in64(y, ROWS, D), 1500);
    const double *paths = fresh_paths(*state, plan, D, false);
    for (int64_t pair = 0; pair < (int64_t)FRESH * PEOPLE; pair++) {
        double square = 0;
        for (int64_t k = 0; k < D; k++)
            square +=
                pow(paths[(pair / PEOPLE * 3 + 2) * D + k] - people[pair % PEOPLE * D + k], 2);
        copies += (square < 0.5) / (double)FRESH;
    }
    assert_between(copies, 0, 0.02);
}

static void blocks_keep_the_coupling_and_a_heavy_point(void **state) {
    sbdm_context_t *context = *state;
    enum {
        ROWS = 70000
    };
    double *y = normal_doubles(ROWS), *weights = doubles(ROWS), heavy = 0;
    for (int i = 0; i < ROWS; i++)
        weights[i] = i ? 1 : ROWS / 3.0;
    y[0] = 6;
    dfm_plan_t *plan = small_plan(context, (dfm_plan_options_t){0});
    const sbdm_training_options_t training = steps_of_training(1000);
    assert_ok(dfm_plan_fit(context, plan, noise(ROWS, 1), in64(y, ROWS, 1), NULL,
                           in64(weights, ROWS, 1), &training));
    const double *paths = fresh_paths(context, plan, 1, false);
    double start = 0;
    for (int64_t i = 0; i < FRESH; i++) {
        heavy += paths[3 * i + 2] > 4;
        start += paths[3 * i + 2] > 4 ? paths[3 * i] : 0;
    }
    assert_near(heavy / FRESH, 0.25, 0.03);
    /* Validation that lacked the point would stop the training at once. */
    sbdm_training_report_t report = {.size = sizeof report};
    assert_ok(dfm_plan_training_report(context, plan, DFM_FORWARD, &report));
    assert_true(report.best_step > 400);
    assert_between(start / heavy, 1.1, 1.3); /* the top quarter's mean is 1.27 */
}

static void a_rare_far_population_gets_its_share(void **state) {
    enum {
        ROWS = 5000,
        RARE = 20,
        MOVED = 20000
    };
    sbdm_context_t *context = *state;
    for (int distance = 15; distance < 200; distance *= 3) {
        double *y = normal_doubles((int64_t)2 * ROWS), *moved = doubles((int64_t)2 * MOVED),
               arrived = 0, inner = 0;
        for (int i = 0; i < 2 * RARE; i++)
            y[i] += distance * M_SQRT1_2;
        const dfm_plan_t *plan =
            default_plan(context, (dfm_plan_options_t){0}, noise(ROWS, 2), in64(y, ROWS, 2), 1500);
        assert_ok(dfm_plan_transport(context, plan, noise(MOVED, 2), NULL, out64(moved, MOVED, 2)));
        for (int64_t i = 0; i < MOVED; i++) {
            const double along = (moved[2 * i] + moved[2 * i + 1]) * M_SQRT1_2;
            arrived += fabs(along / distance - 1) < 0.25;
            inner += fabs(along) < 1;
        }
        assert_near(arrived / MOVED * ROWS / RARE, 1, 0.5);
        assert_near(inner / MOVED, 0.68, 0.03);
        assert_between(plan_report(context, plan).sigma, 0.3, 0.5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_rare_far_population_gets_its_share),
        TEST(two_modes_among_many_columns_are_kept_both_ways),
        TEST(the_report_names_the_column_that_a_gaussian_bridge_misses),
        TEST(flow_matching_has_its_linear_part_untrained),
        TEST(few_rows_in_many_columns_leave_the_spread),
        TEST(an_outlier_is_moved_in_but_a_cluster_is_not),
        TEST(a_cluster_that_recurs_with_a_period_is_no_outlier),
        TEST(repeated_targets_are_not_copied),
        TEST(blocks_keep_the_coupling_and_a_heavy_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
