/* The Brownian bridge and the interpolant against their moments. */
#include "support.h"

enum {
    PATHS = 40000,
    TIMES = 4,
    SIZE = PATHS * TIMES
};

static const double GRID[TIMES] = {0, 0.2, 0.7, 1}, SIGMA = 1.5;

static const sbdm_input_t *all_at(double value) {
    double *values = doubles(PATHS);
    for (int i = 0; i < PATHS; i++)
        values[i] = value;
    return in64(values, PATHS, 1);
}

static void paths_have_the_bridges_moments(void **state) {
    sbdm_context_t *context = *state;
    double *paths = doubles(SIZE);
    sbdm_process_options_t options = {.size = sizeof options, .keep = SBDM_KEEP_PATH};
    assert_ok(sbdm_brownian_bridge_simulate(context, all_at(-1), all_at(3), SIGMA, GRID, TIMES,
                                            &options, out64(paths, SIZE, 1)));
    for (int j = 0; j < TIMES; j++) {
        assert_near(mean_of(paths, PATHS, TIMES, j), -1 + 4 * GRID[j], 0.015);
        for (int k = j; k < TIMES; k++)
            assert_near(covariance_of(paths, PATHS, TIMES, j, k),
                        SIGMA * SIGMA * GRID[j] * (1 - GRID[k]), 0.015);
    }
    assert_true(paths[SIZE - 1] == 3);

    options.transition = SBDM_TRANSITION_EULER_MARUYAMA;
    assert_ok(sbdm_brownian_bridge_simulate(context, all_at(-1), all_at(3), SIGMA, GRID, TIMES,
                                            &options, out64(paths, SIZE, 1)));
    double variance = 0;
    for (int j = 1; j < TIMES; j++) {
        variance = pow((1 - GRID[j]) / (1 - GRID[j - 1]), 2) * variance +
                   SIGMA * SIGMA * (GRID[j] - GRID[j - 1]);
        assert_near(mean_of(paths, PATHS, TIMES, j), -1 + 4 * GRID[j], 0.02);
        assert_near(covariance_of(paths, PATHS, TIMES, j, j), variance, 0.03 * variance);
    }
}

static void the_interpolant_has_its_law_and_drift(void **state) {
    sbdm_context_t *context = *state;
    double *points = doubles(PATHS), *drifts = doubles(PATHS);
    assert_ok(sbdm_interpolant(context, all_at(-1), all_at(3), SIGMA, all_at(0.25), NULL,
                               out64(points, PATHS, 1), out64(drifts, PATHS, 1)));
    assert_near(mean_of(points, PATHS, 1, 0), 0, 0.013);
    assert_near(covariance_of(points, PATHS, 1, 0, 0), SIGMA * SIGMA * 0.25 * 0.75, 0.012);
    for (int i = 0; i < PATHS; i++)
        assert_near(drifts[i], (3 - points[i]) / 0.75, 1e-12);
}

static void bad_input_is_refused(void **state) {
    sbdm_context_t *context = *state;
    const sbdm_input_t *one = in64(&(double){1}, 1, 1), *two = in64(doubles(2), 2, 1);
    const sbdm_output_t *out = out64(doubles(1), 1, 1);
    assert_refused(sbdm_brownian_bridge_simulate(context, one, one, 0, GRID, 2, NULL, out),
                   "sigma");
    assert_refused(sbdm_brownian_bridge_simulate(context, one, two, 1, GRID, 2, NULL, out),
                   "end has 2 rows");
    assert_refused(
        sbdm_brownian_bridge_simulate(context, one, one, 1, (double[]){0, 1.5}, 2, NULL, out),
        "times[1]");
    assert_refused(sbdm_interpolant(context, one, one, 1, one, NULL, out, out),
                   "below 1 for a drift");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(paths_have_the_bridges_moments),
                                       TEST(the_interpolant_has_its_law_and_drift),
                                       TEST(bad_input_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
