/* The Ornstein–Uhlenbeck simulator against its moments. */
#include "support.h"

enum {
    PATHS = 40000,
    TIMES = 4,
    SIZE = PATHS * TIMES
};

static const double GRID[TIMES] = {0.5, 0.6, 1, 1.7};

static double *paths_from_two(sbdm_context_t *context, sbdm_transition_t transition) {
    double *start = doubles(PATHS), *paths = doubles(SIZE);
    for (int i = 0; i < PATHS; i++)
        start[i] = 2;
    const sbdm_process_options_t options = {sizeof options, .seed = 3, .transition = transition,
                                            .keep = SBDM_KEEP_PATH};
    assert_ok(sbdm_ou_simulate(context, in64(start, PATHS, 1), GRID, TIMES, &options,
                               out64(paths, SIZE, 1)));
    return paths;
}

static void exact_paths_have_the_process_mean_and_covariance(void **state) {
    const double *paths = paths_from_two(*state, SBDM_TRANSITION_EXACT);
    for (int j = 0; j < TIMES; j++) {
        const double t = GRID[j] - GRID[0];
        assert_near(mean_of(paths, PATHS, TIMES, j), 2 * exp(-t), 0.02);
        for (int k = j; k < TIMES; k++)
            assert_near(covariance_of(paths, PATHS, TIMES, j, k),
                        exp(GRID[j] - GRID[k]) * (1 - exp(-2 * t)), 0.025);
    }
}

static void euler_paths_have_the_schemes_own_moments(void **state) {
    const double *paths = paths_from_two(*state, SBDM_TRANSITION_EULER_MARUYAMA);
    double mean = 2, variance = 0;
    for (int j = 1; j < TIMES; j++) {
        const double h = GRID[j] - GRID[j - 1];
        mean *= 1 - h;
        variance = (1 - h) * (1 - h) * variance + 2 * h;
        assert_near(mean_of(paths, PATHS, TIMES, j), mean, 0.025);
        assert_near(covariance_of(paths, PATHS, TIMES, j, j), variance, 0.03 * variance);
    }
}

static void an_end_point_is_the_end_of_its_path_in_any_split(void **state) {
    const double *paths = paths_from_two(*state, SBDM_TRANSITION_EXACT);
    sbdm_context_t *context = context_with(1, SBDM_ISA_BEST);
    const sbdm_process_options_t options = {
        .size = sizeof options, .seed = 3, .first_sample = PATHS - 1};
    double start = 2, end;
    assert_ok(
        sbdm_ou_simulate(context, in64(&start, 1, 1), GRID, TIMES, &options, out64(&end, 1, 1)));
    assert_true(end == paths[SIZE - 1]);
}

static void bad_grids_and_shapes_are_refused(void **state) {
    sbdm_context_t *context = *state;
    const sbdm_input_t *start = in64(doubles(2), 2, 1);
    const sbdm_output_t *end = out64(doubles(2), 2, 1);
    assert_refused(sbdm_ou_simulate(context, start, (double[]){0, 1, 1}, 3, NULL, end),
                   "must increase");
    assert_refused(sbdm_ou_simulate(context, start, (double[]){0, NAN}, 2, NULL, end), "times[1]");
    assert_refused(sbdm_ou_simulate(context, start, GRID, 1, NULL, end), "number of times");
    assert_refused(sbdm_ou_simulate(context, start, GRID, 2, NULL, out64(doubles(3), 3, 1)),
                   "rows");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(exact_paths_have_the_process_mean_and_covariance),
                                       TEST(euler_paths_have_the_schemes_own_moments),
                                       TEST(an_end_point_is_the_end_of_its_path_in_any_split),
                                       TEST(bad_grids_and_shapes_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
