/* The two bridges that need no training, and through them all the ways to transport. */
#include "bridges.h"

enum {
    N = 20000
};

static const double A = 2, B = 0.5, SIGMA = 0.8, M0 = 1e8, M1 = 1e8 + 3;

static dfm_plan_t *gaussian_plan(sbdm_context_t *context, const double **source,
                                 const double **target) {
    *source = normal_with(N, M0, A);
    *target = normal_with(N, M1, B);
    return fitted_plan(context,
                       (dfm_plan_options_t){.method = DFM_METHOD_GAUSSIAN, .sigma = &SIGMA},
                       in64(*source, N, 1), in64(*target, N, 1), 0);
}

/* For s ≤ t. */
static double covariance_at(double s, double t) {
    const double cross = gaussian_cross(A, B, SIGMA);
    return (1 - s) * (1 - t) * A + s * t * B + (s + t - 2 * s * t) * cross +
           SIGMA * SIGMA * s * (1 - t);
}

static void paths_have_the_gaussian_bridges_law_both_ways(void **state) {
    const double *ends[2], times[2][4] = {{0, 0.3, 0.31, 1}, {1, 0.6, 0.1, 0}};
    const dfm_plan_t *plan = gaussian_plan(*state, &ends[0], &ends[1]);
    for (int way = 0; way < 2; way++) {
        const double *paths = paths_of(*state, plan, in64(ends[way], N, 1), along(times[way], 4)),
                     *t = times[way];
        for (int j = 0; j < 4; j++) {
            assert_near(mean_of(paths, N, 4, j), M0 + t[j] * (M1 - M0), 0.03);
            for (int k = 0; k <= j; k++)
                assert_near(covariance_of(paths, N, 4, j, k),
                            covariance_at(fmin(t[j], t[k]), fmax(t[j], t[k])), 0.04);
        }
    }
}

static void two_legs_with_one_seed_make_a_true_path(void **state) {
    const double *source, *target;
    const dfm_plan_t *plan = gaussian_plan(*state, &source, &target);
    const double *first = paths_of(*state, plan, in64(source, N, 1), along((double[]){0, 0.5}, 2));
    const sbdm_input_t middle = {first + 1, N, 1, 2, SBDM_FLOAT64, 0};
    const double *second = paths_of(*state, plan, &middle, along((double[]){0.5, 1}, 2));
    assert_near(covariance_of(second, N, 2, 1, 1), B, 0.02);
}

static void the_drift_the_flow_and_the_energy_match(void **state) {
    sbdm_context_t *context = *state;
    const double *source, *target, gain = gaussian_cross(A, B, SIGMA) / A, point = M0 + 2;
    const dfm_plan_t *plan = gaussian_plan(context, &source, &target);
    double drift, *energies = doubles(N);
    assert_ok(
        dfm_plan_drift(context, plan, DFM_FORWARD, 0.25, in64(&point, 1, 1), out64(&drift, 1, 1)));
    assert_near(drift, 3 + (gain - 1) / (0.75 + 0.25 * gain) * 1.25, 1e-5);

    dfm_transport_options_t options = along((double[]){0, 0.4, 1}, 3);
    options.deterministic = 1;
    const double *flow = paths_of(context, plan, in64(&point, 1, 1), options);
    assert_near(flow[1] - M0, 1.2 + 2 * sqrt(covariance_at(0.4, 0.4) / A), 1e-3);
    assert_near(flow[2] - M1, 2 * sqrt(B / A), 1e-3);

    /* The energy is 2σ² times the mean KL of the end's law from N(x, σ²), given the start x. */
    options.deterministic = 0;
    options.energy = out64(energies, N, 1);
    paths_of(context, plan, in64(source, N, 1), options);
    assert_near(mean_of(energies, N, 1, 0),
                9 + pow(gain - 1, 2) * A + SIGMA * SIGMA * (gain - 1 - log(gain)), 0.05);
}

static void draws_repeat_however_the_job_is_split(void **state) {
    const double *source, *target;
    const dfm_plan_t *plan = gaussian_plan(*state, &source, &target);
    dfm_transport_options_t options = along((double[]){0, 1}, 2);
    options.draws = 3000;
    const double *both = paths_of(*state, plan, in64(source, 2, 1), options);
    options.first_sample = 3000;
    const double *second =
        paths_of(context_with(1, SBDM_ISA_BEST), plan, in64(source + 1, 1, 1), options);
    assert_memory_equal(second, both + 6000, 6000 * sizeof *both);
    assert_true(second[0] == source[1]);
    assert_near(covariance_of(second, 3000, 2, 1, 1),
                SIGMA * SIGMA * gaussian_cross(A, B, SIGMA) / A, 0.02);
}

static void singular_covariances_and_any_sigma_reach_the_target(void **state) {
    enum {
        ROWS = 4000,
        SIZE = ROWS * 3
    };
    double *source = doubles(SIZE), *target = normal_doubles(SIZE);
    for (int64_t i = 0; i < ROWS; i++) {
        source[3 * i] = source[3 * i + 1] = normal();
        target[3 * i] = 7;
        target[3 * i + 2] = 2 * target[3 * i + 2] - target[3 * i + 1];
    }
    for (int power = -2; power <= 2; power += 2) {
        const dfm_plan_options_t options = {.method = DFM_METHOD_GAUSSIAN,
                                            .sigma = &(double){pow(10, power)}};
        const dfm_plan_t *plan =
            fitted_plan(*state, options, in64(source, ROWS, 3), in64(target, ROWS, 3), 0);
        const double *ends =
            paths_of(*state, plan, in64(source, ROWS, 3), along((double[]){0, 1}, 2)) + 3;
        for (int j = 0; j < 3; j++)
            for (int k = 0; k <= j; k++)
                assert_near(covariance_of(ends, ROWS - 1, 6, j, k),
                            covariance_of(target, ROWS, 3, j, k), k ? 0.15 * j * k : 1e-4);
    }
}

static void the_drift_from_potentials_realises_the_entropic_plan(void **state) {
    sbdm_context_t *context = *state;
    enum {
        DRAWS = 2000
    };
    const double points[2][3] = {{-1, 0.5, 2}, {3, 4, 6}}, weights[2][3] = {{2, 1, 1}, {1, 1, 2}};
    const sbdm_input_t *x = in64(points[0], 3, 1), *y = in64(points[1], 3, 1),
                       *a = in64(weights[0], 3, 1), *b = in64(weights[1], 3, 1);
    double truth[3][3];
    sinkhorn_t *solver = NULL;
    assert_ok(sinkhorn_create(context, &solver));
    assert_ok(sinkhorn_solve_points(context, solver, x, y, a, b, 2 * 1.5 * 1.5, NULL));
    assert_ok(sinkhorn_plan(context, solver, 0, out64(truth[0], 3, 3)));
    sinkhorn_destroy(solver);
    dfm_plan_t *plan = small_plan(
        context, (dfm_plan_options_t){.method = DFM_METHOD_POTENTIALS, .sigma = &(double){1.5}});
    assert_ok(dfm_plan_fit(context, plan, x, y, a, b, NULL));
    for (int way = 0; way < 2; way++) {
        dfm_transport_options_t options = along((double[]){way, 1 - way}, 2);
        options.draws = DRAWS;
        const double *paths = paths_of(context, plan, way ? y : x, options);
        for (int64_t i = 0; i < 3; i++) {
            double shares[3] = {0};
            for (int64_t k = i * DRAWS; k < (i + 1) * DRAWS; k++)
                for (int j = 0; j < 3; j++)
                    shares[j] +=
                        (fabs(paths[2 * k + 1] - points[1 - way][j]) < 1e-4) / (double)DRAWS;
            assert_near(shares[0] + shares[1] + shares[2], 1, 1e-9);
            for (int j = 0; j < 3; j++)
                assert_near(shares[j], (way ? truth[j][i] : truth[i][j]) / weights[way][i], 0.04);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(paths_have_the_gaussian_bridges_law_both_ways),
                                       TEST(two_legs_with_one_seed_make_a_true_path),
                                       TEST(the_drift_the_flow_and_the_energy_match),
                                       TEST(draws_repeat_however_the_job_is_split),
                                       TEST(singular_covariances_and_any_sigma_reach_the_target),
                                       TEST(the_drift_from_potentials_realises_the_entropic_plan)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
