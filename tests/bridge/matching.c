/* Learned drifts: the Markovian projection, and rounds towards the Schrödinger bridge. */
#include "bridges.h"

enum {
    N = 5000,
    DRAWS = 8,
    PATHS = N * DRAWS,
    STEPS = 1500
};

static double cross_covariance(sbdm_context_t *context, const dfm_plan_t *plan,
                               const double *source) {
    dfm_transport_options_t options = along((double[]){0, 1}, 2);
    options.draws = DRAWS;
    return covariance_of(paths_of(context, plan, in64(source, N, 1), options), PATHS, 2, 0, 1);
}

static dfm_round_report_t refine(sbdm_context_t *context, dfm_plan_t *plan, dfm_round_t round) {
    const sbdm_training_options_t training = steps_of_training(STEPS / 2);
    dfm_round_report_t report = {.size = sizeof report};
    assert_ok(dfm_plan_refine(context, plan, round, &training, &report));
    return report;
}

static double energy_distance(sbdm_context_t *context, const sbdm_input_t *x, const double *y) {
    double distance = NAN;
    assert_ok(sbdm_energy_distance(context, x, in64(y, N, 1), &distance));
    return distance;
}

/* Pairs in opposite order are as far from any Markov coupling as can be. */
static void the_projection_keeps_the_interpolants_marginals(void **state) {
    sbdm_context_t *context = *state;
    double *target = two_modes(N), *source = doubles(N), *truth = doubles(N);
    for (int i = 0; i < N; i++)
        source[i] = -target[i] + 0.3 * normal();
    const dfm_plan_t *plan =
        fitted_plan(context, (dfm_plan_options_t){.coupling = DFM_COUPLING_PAIRED},
                    in64(source, N, 1), in64(target, N, 1), STEPS);
    const double times[2][5] = {{0, 0.25, 0.5, 0.75, 1}, {1, 0.75, 0.5, 0.25, 0}};
    for (int kind = 0; kind < 3; kind++) {
        dfm_transport_options_t options = along(times[kind % 2], 5);
        options.deterministic = kind == 2;
        const double *paths =
            paths_of(context, plan, in64(kind % 2 ? target : source, N, 1), options);
        for (int j = 1; j < 5; j++) {
            assert_ok(sbdm_interpolant(context, in64(source, N, 1), in64(target, N, 1), 1,
                                       in64(&options.times[j], 1, 1), NULL, out64(truth, N, 1),
                                       NULL));
            assert_near(energy_distance(
                            context, &(sbdm_input_t){paths + j, N, 1, 5, SBDM_FLOAT64, 0}, truth),
                        0, 0.004);
        }
    }
    const dfm_report_t report = plan_report(context, plan);
    assert_true(report.has_backward && report.partners == 1 &&
                report.target_distance < report.gaussian_distance / 4);
}

static void rounds_from_independence_approach_the_closed_form(void **state) {
    const double *source = normal_with(N, 0, 1), *target = normal_with(N, 1, 1);
    for (dfm_round_t round = 0; round < 2; round++) {
        dfm_plan_t *plan =
            fitted_plan(*state, (dfm_plan_options_t){.coupling = DFM_COUPLING_INDEPENDENT},
                        in64(source, N, 1), in64(target, N, 1), STEPS);
        assert_near(cross_covariance(*state, plan, source), exp(-M_PI / sqrt(27)), 0.03);
        const dfm_round_report_t first = refine(*state, plan, round);
        assert_between(first.coupling_change, 0.04, 0.2);
        assert_near(first.source_distance, 0, 0.02);
        refine(*state, plan, round);
        assert_near(cross_covariance(*state, plan, source), gaussian_cross(1, 1, 1), 0.03);
        assert_int_equal(plan_report(*state, plan).rounds, 2);
    }
}

static double sinkhorn_covariance(sbdm_context_t *context, const double *source,
                                  const double *target) {
    sinkhorn_t *solver = NULL;
    sinkhorn_result_t result = {.size = sizeof result};
    assert_ok(sinkhorn_create(context, &solver));
    assert_ok(sinkhorn_solve_points(context, solver, in64(source, N, 1), in64(target, N, 1), NULL,
                                    NULL, 2, NULL));
    assert_ok(sinkhorn_result(context, solver, &result));
    sinkhorn_destroy(solver);
    return (covariance_of(source, N, 1, 0, 0) + covariance_of(target, N, 1, 0, 0) +
            pow(mean_of(source, N, 1, 0) - mean_of(target, N, 1, 0), 2) - result.transport_cost) /
           2;
}

static void rounds_agree_with_sinkhorn_and_leave_its_bridge_fixed(void **state) {
    double *source = doubles(N), *target = two_modes(N);
    for (int i = 0; i < N; i++)
        source[i] = 4 * uniform() - 2;
    const double truth = sinkhorn_covariance(*state, source, target);
    dfm_plan_t *plan =
        fitted_plan(*state, (dfm_plan_options_t){.coupling = DFM_COUPLING_INDEPENDENT},
                    in64(source, N, 1), in64(target, N, 1), STEPS);
    assert_true(cross_covariance(*state, plan, source) < truth - 0.08);
    for (int round = 0; round < 2; round++)
        refine(*state, plan, DFM_ROUND_ALTERNATING);
    assert_near(cross_covariance(*state, plan, source), truth, 0.05);

    plan =
        fitted_plan(*state, (dfm_plan_options_t){0}, in64(source, N, 1), in64(target, N, 1), STEPS);
    assert_near(cross_covariance(*state, plan, source), truth, 0.05);
    assert_between(plan_report(*state, plan).coupling_error, 0, 3e-3);
    assert_near(refine(*state, plan, DFM_ROUND_ALTERNATING).marginal_change, 0, 0.004);
    assert_near(cross_covariance(*state, plan, source), truth, 0.05);
}

static void weights_and_unequal_counts_shape_the_target(void **state) {
    sbdm_context_t *context = *state;
    enum {
        M = 2000
    };
    double *target = doubles(M), *weights = doubles(M), *source = normal_doubles(N),
           *ends = doubles(N);
    for (int j = 0; j < M; j++) {
        target[j] = (j % 2 ? -2 : 1) + 0.4 * normal();
        weights[j] = j % 2 ? 3 : 7;
    }
    for (dfm_coupling_t coupling = 0; coupling < DFM_COUPLING_PAIRED; coupling++) {
        dfm_plan_t *plan = small_plan(context, (dfm_plan_options_t){.coupling = coupling});
        const sbdm_training_options_t training = steps_of_training(STEPS);
        assert_ok(dfm_plan_fit(context, plan, in64(source, N, 1), in64(target, M, 1), NULL,
                               in64(weights, M, 1), &training));
        assert_ok(dfm_plan_transport(context, plan, in64(source, N, 1), NULL, out64(ends, N, 1)));
        assert_between(distance_from_two_modes(ends, N), 0, 0.045);
    }
}

static sbdm_status_t draw_independent(void *user, int64_t first, const sbdm_output_t *source,
                                      const sbdm_output_t *target) {
    int64_t *drawn = user;
    assert_int_equal(first, *drawn);
    *drawn += source->rows;
    for (int64_t i = 0; i < source->rows; i++) {
        ((double *)source->data)[i] = normal();
        ((double *)target->data)[i] = normal() + 5;
    }
    return SBDM_OK;
}

static void a_callback_supplies_fresh_pairs_throughout(void **state) {
    sbdm_context_t *context = *state;
    dfm_plan_t *plan = small_plan(context, (dfm_plan_options_t){0});
    const sbdm_training_options_t training = steps_of_training(STEPS);
    int64_t drawn = 0;
    assert_ok(dfm_plan_fit_drawn(context, plan, 1, draw_independent, &drawn, &training));
    assert_true(drawn > (int64_t)128 * STEPS);
    assert_near(cross_covariance(context, plan, normal_with(N, 0, 1)), exp(-M_PI / sqrt(27)), 0.03);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(the_projection_keeps_the_interpolants_marginals),
                                       TEST(rounds_from_independence_approach_the_closed_form),
                                       TEST(rounds_agree_with_sinkhorn_and_leave_its_bridge_fixed),
                                       TEST(weights_and_unequal_counts_shape_the_target),
                                       TEST(a_callback_supplies_fresh_pairs_throughout)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
