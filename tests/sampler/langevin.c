/* Langevin chains against known stationary laws. */
#include "support.h"

enum {
    CHAINS = 200,
    LENGTH = 500,
    DRAWS = CHAINS * LENGTH
};

typedef struct {
    double scale; /* U = x² / (2 scale²) */
    bool positive_only;
    double well; /* or the same about ± this */
} law_t;

static sbdm_status_t evaluate(void *user, const sbdm_potential_batch_t *batch) {
    const law_t *law = user;
    for (int64_t i = 0; i < batch->rows; i++) {
        const double x = (batch->points[i] - copysign(law->well, batch->points[i])) / law->scale;
        batch->potentials[i] = law->positive_only && x < 0 ? NAN : x * x / 2;
        batch->gradients[i] = x / law->scale;
    }
    return SBDM_OK;
}

static sbdm_status_t run(sbdm_context_t *context, law_t law, double step_size, bool unadjusted,
                         double *draws, sbdm_langevin_report_t *report) {
    const sbdm_potential_t potential = {sizeof potential, evaluate, &law, 1, 0};
    double *start = normal_doubles(CHAINS);
    for (int i = 0; i < CHAINS; i++)
        start[i] = law.scale * (law.positive_only ? fabs(start[i]) : start[i]);
    sbdm_langevin_options_t options;
    sbdm_langevin_options_init(&options, sizeof options);
    options.step_size = step_size;
    options.unadjusted = unadjusted;
    *report = (sbdm_langevin_report_t){.size = sizeof *report};
    return sbdm_langevin_run(context, &potential, in64(start, CHAINS, 1), &options,
                             out64(draws, DRAWS, 1), report);
}

static void unadjusted_steps_have_their_known_bias_and_adjusted_ones_none(void **state) {
    sbdm_context_t *context = *state;
    double *draws = doubles(DRAWS);
    sbdm_langevin_report_t report;
    for (int unadjusted = 0; unadjusted < 2; unadjusted++) {
        assert_ok(run(context, (law_t){.scale = 1}, 0.8, unadjusted, draws, &report));
        assert_near(covariance_of(draws, DRAWS, 1, 0, 0), unadjusted ? 1 / (1 - 0.8 / 2) : 1,
                    0.025);
        assert_between(report.r_hat, 0.99, 1.01);
    }
}

static void the_warm_up_finds_the_step_at_any_scale(void **state) {
    sbdm_context_t *context = *state;
    double *draws = doubles(DRAWS);
    sbdm_langevin_report_t report;
    for (int power = -9; power <= 9; power += 9) {
        const double scale = pow(10, power);
        for (int unadjusted = 0; unadjusted < 2; unadjusted++) {
            assert_ok(run(context, (law_t){.scale = scale}, 0, unadjusted, draws, &report));
            assert_near(report.acceptance, unadjusted ? 0.99 : 0.574, 0.02);
            const double truth = unadjusted ? 1 / (1 - report.step_size / scale / scale / 2) : 1;
            assert_near(covariance_of(draws, DRAWS, 1, 0, 0) / scale / scale, truth, 0.05);
        }
    }
}

static void an_impossible_point_is_rejected_or_fails_cleanly(void **state) {
    sbdm_context_t *context = *state;
    double *draws = doubles(DRAWS);
    sbdm_langevin_report_t report;
    assert_ok(run(context, (law_t){1, true, 0}, 0, false, draws, &report));
    assert_true(report.impossible_moves > 0 && quantile_of(draws, DRAWS, 1, 0, 0) >= 0);
    assert_near(mean_of(draws, DRAWS, 1, 0), sqrt(2 / M_PI), 0.02);
    assert_fails(run(context, (law_t){1, true, 0}, 0.5, true, draws, &report), SBDM_NOT_FINITE,
                 "in chain");
    assert_fails(run(context, (law_t){.scale = 1}, 50, true, draws, &report), SBDM_NOT_FINITE,
                 "smaller step");
}

static void r_hat_shows_chains_that_are_stuck_apart(void **state) {
    sbdm_context_t *context = *state;
    sbdm_langevin_report_t report;
    assert_ok(run(context, (law_t){1, false, 10}, 0.5, false, doubles(DRAWS), &report));
    assert_near(report.r_hat, sqrt(101), 0.3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(unadjusted_steps_have_their_known_bias_and_adjusted_ones_none),
        TEST(the_warm_up_finds_the_step_at_any_scale),
        TEST(an_impossible_point_is_rejected_or_fails_cleanly),
        TEST(r_hat_shows_chains_that_are_stuck_apart)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
