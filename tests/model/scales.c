/* Scores and data far from the unit scale. */
#include "models.h"

enum {
    DRAWS = 8000
};

static double *drawn_with(sbdm_context_t *context, const sbdm_model_t *model,
                          sbdm_scheme_t scheme) {
    double *samples = doubles(DRAWS);
    const sbdm_sample_options_t options = {sizeof options, 1, .scheme = scheme};
    assert_ok(sbdm_model_sample(context, model, NULL, &options, out64(samples, DRAWS, 1)));
    return samples;
}

static void an_exact_score_gives_its_law_at_any_centre_and_spread(void **state) {
    static const double cases[][2] = {{0, 1e-4}, {0, 0.01}, {0, 0.04},   {0, 0.08}, {0, 0.15},
                                      {1, 0.3},  {0, 2.5},  {0, 3.5},    {2.5, 1},  {3.5, 1},
                                      {8, 1},    {170, 10}, {-5e4, 3e3}, {5, 0.02}};
    for (int k = 0; k < COUNT(cases); k++) {
        const double mean = cases[k][0], spread = cases[k][1], variance = spread * spread;
        const exact_t exact =
            exact_model(*state, NULL, in64(&mean, 1, 1), in64(&variance, 1, 1), NULL);
        for (int flows = 0; flows < 2; flows++) {
            const double *samples = drawn_with(
                *state, exact.model, flows ? SBDM_SCHEME_SECOND_ORDER_ODE : SBDM_SCHEME_DEFAULT);
            assert_near((mean_of(samples, DRAWS, 1, 0) - mean) / spread, 0, 0.04);
            assert_near(sqrt(covariance_of(samples, DRAWS, 1, 0, 0)) / spread, 1, 0.04);
        }
    }
}

static void an_exact_score_gives_its_density_at_any_centre_and_spread(void **state) {
    sbdm_context_t *context = *state;
    static const double cases[][2] = {{0, 0.003}, {0, 1}, {170, 10}, {-5e4, 3e3}};
    for (int k = 0; k < COUNT(cases); k++) {
        const double mean = cases[k][0], spread = cases[k][1], variance = spread * spread,
                     point = mean + spread;
        const exact_t exact =
            exact_model(context, NULL, in64(&mean, 1, 1), in64(&variance, 1, 1), NULL);
        double value = 0;
        assert_ok(sbdm_model_log_density(context, exact.model, in64(&point, 1, 1), NULL, NULL,
                                         out64(&value, 1, 1), NULL));
        assert_near(value, -0.5 - log(spread * sqrt(2 * M_PI)), 0.03);
    }
}

static sbdm_status_t standard_score(const void *instance, const sbdm_batch_t *batch) {
    (void)instance;
    for (int64_t i = 0; i < batch->rows; i++)
        batch->outputs[i] = -batch->inputs[i];
    return SBDM_OK;
}

static void a_score_has_no_error_against_itself_in_its_form(void **state) {
    sbdm_context_t *context = *state;
    const sbdm_approximator_t score = {sizeof score, .evaluate = standard_score};
    const sbdm_model_options_t options = {sizeof options, .form = SBDM_FORM_SCORE};
    sbdm_model_t *model = NULL;
    assert_ok(sbdm_model_create_pretrained(context, &score, 1, 0, &options, &model));
    until_the_end(model, destroy_model);
    const sbdm_input_t *data = in64(normal_doubles(500), 500, 1);
    sbdm_budget_options_t against = {sizeof against, .reference = &score};
    for (int named = 0; named < 2; named++) {
        against.reference_form = named ? SBDM_FORM_SCORE : SBDM_FORM_DEFAULT;
        sbdm_budget_t budget = {.size = sizeof budget};
        assert_ok(sbdm_model_error_budget(context, model, data, NULL, (double[]){3, 2, 1, 0.5, 0},
                                          5, &against, NULL, &budget));
        assert_between(budget.score_term, named ? 0 : 0.1, named ? 1e-9 : INFINITY);
    }
}

/* An angle, given its point on a circle. No linear trend takes the sharpness out. */
static void a_sharp_posterior_keeps_its_spread(void **state) {
    enum {
        ROWS = 3000,
        ASKED = 40,
        EACH = 200
    };
    sbdm_context_t *context = *state;
    const double noise = 0.01;
    double *angles = doubles(ROWS), *seen = doubles((int64_t)2 * ROWS), spreads[ASKED];
    for (int64_t i = 0; i < ROWS; i++) {
        angles[i] = 5 * uniform();
        seen[2 * i] = cos(angles[i]) + noise * normal();
        seen[2 * i + 1] = sin(angles[i]) + noise * normal();
    }
    const sbdm_model_t *model = until_the_end(
        fitted_model(context, in64(angles, ROWS, 1), in64(seen, ROWS, 2), 3000), destroy_model);
    const double *samples = samples_of(context, model, in64(seen, ASKED, 2), (int64_t)ASKED * EACH);
    for (int64_t i = 0; i < ASKED; i++)
        spreads[i] = sqrt(covariance_of(samples + i * EACH, EACH, 1, 0, 0));
    assert_near(quantile_of(spreads, ASKED, 1, 0, 0.5) / noise, 1, 0.2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(an_exact_score_gives_its_law_at_any_centre_and_spread),
        TEST(an_exact_score_gives_its_density_at_any_centre_and_spread),
        TEST(a_score_has_no_error_against_itself_in_its_form),
        TEST(a_sharp_posterior_keeps_its_spread)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
