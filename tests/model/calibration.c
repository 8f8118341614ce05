/* Inference on a known posterior: θ is standard normal, and given x it is N(x, 0.36). */
#include "models.h"

enum {
    ROWS = 1200,
    DRAWS = 19
};

typedef struct {
    double slope, variance;
} belief_t;

static sbdm_status_t score(const void *instance, const sbdm_batch_t *batch) {
    const belief_t *b = instance;
    for (int64_t i = 0; i < batch->rows; i++) {
        const double a = exp(-(double)batch->times[i]);
        batch->outputs[i] = (float)((a * b->slope * batch->conditions[i] - batch->inputs[i]) /
                                    (1 + a * a * (b->variance - 1)));
    }
    return SBDM_OK;
}

static sbdm_model_t *believer(sbdm_context_t *context, belief_t belief,
                              const sbdm_domain_t *domain) {
    const sbdm_approximator_t slots = {sizeof slots,
                                       memcpy(memory(1, sizeof belief), &belief, sizeof belief), 1,
                                       .evaluate = score};
    const sbdm_model_options_t options = {sizeof options, .form = SBDM_FORM_SCORE, .horizon = 4,
                                          .domains = domain, .domain_count = domain != NULL};
    sbdm_model_t *model = NULL;
    assert_ok(sbdm_model_create_pretrained(context, &slots, 1, 1, &options, &model));
    return until_the_end(model, destroy_model);
}

static sbdm_calibration_t calibration_of(sbdm_context_t *context, belief_t belief, bool whole) {
    const sbdm_domain_t integers = {-INFINITY, INFINITY, 1, 0};
    double *x = normal_with(ROWS, 0, 0.64), *truths = doubles(ROWS), *ranks = doubles(ROWS);
    for (int i = 0; i < ROWS; i++)
        truths[i] = (whole ? rint : fabs)(10 + x[i] + 0.6 * normal()) - 10;
    sbdm_calibration_t c = {.size = sizeof c};
    assert_ok(sbdm_model_calibration(context, believer(context, belief, whole ? &integers : NULL),
                                     in64(truths, ROWS, 1), in64(x, ROWS, 1), DRAWS, NULL,
                                     out64(ranks, ROWS, 1), &c));
    assert_near(quantile_of(ranks, ROWS, 1, 0, 0.3), 0.3, 2 * c.worst_distance);
    return c;
}

static void the_true_posterior_is_calibrated_even_with_ties(void **state) {
    for (int whole = 0; whole < 2; whole++) {
        const sbdm_calibration_t c = calibration_of(*state, (belief_t){1, 0.36}, whole);
        assert_between(c.p_value, 0.01, 1);
        assert_near(c.coverage_50, 0.5, 0.045);
        assert_near(c.coverage_90, 0.9, 0.027);
        assert_near(c.explained, whole ? 0.64 / (1 + 1 / 12.0) : 0.64, 0.04);
    }
}

static void overconfidence_and_ignorance_both_show(void **state) {
    const sbdm_calibration_t narrow = calibration_of(*state, (belief_t){1, 0.09}, false);
    assert_between(narrow.p_value, 0, 1e-6);
    assert_near(narrow.coverage_50, erf(0.6745 / 2 / M_SQRT2), 0.05);
    const sbdm_calibration_t prior = calibration_of(*state, (belief_t){0, 1}, false);
    assert_between(prior.p_value, 0.01, 1);
    assert_near(prior.explained, 0, 0.04);
}

static void each_observation_gets_its_run_of_draws(void **state) {
    sbdm_context_t *context = *state;
    const sbdm_model_t *model = believer(context, (belief_t){1, 0.36}, NULL);
    const double few[] = {-1, 0.5}, each[] = {-1, -1, -1, 0.5, 0.5, 0.5};
    double values[6];
    assert_memory_equal(samples_of(context, model, in64(few, 2, 1), 6),
                        samples_of(context, model, in64(each, 6, 1), 6), sizeof values);
    assert_refused(sbdm_model_sample(context, model, in64(each, 4, 1), NULL, out64(values, 6, 1)),
                   "condition");
    sbdm_calibration_t c = {.size = sizeof c};
    assert_refused(sbdm_model_calibration(context, model, in64(each, 6, 1), in64(few, 2, 1), 9,
                                          NULL, NULL, &c),
                   "condition");
    assert_refused(
        sbdm_model_calibration(context, model, in64(few, 2, 1), in64(few, 2, 1), 0, NULL, NULL, &c),
        "draws");
    const sbdm_sample_options_t medians = {sizeof medians, .best_of = 3};
    assert_refused(sbdm_model_calibration(context, model, in64(few, 2, 1), in64(few, 2, 1), 9,
                                          &medians, NULL, &c),
                   "best_of");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(the_true_posterior_is_calibrated_even_with_ties),
                                       TEST(overconfidence_and_ignorance_both_show),
                                       TEST(each_observation_gets_its_run_of_draws)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
