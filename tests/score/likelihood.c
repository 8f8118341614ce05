/* Log-densities by the flow, against closed forms, and the map to noise and back. */
#include "models.h"

enum {
    POINTS = 40
};

static exact_t random_mixture(sbdm_context_t *context, int64_t d) {
    double *means = normal_doubles(3 * d), *covariances = doubles(3 * d * d);
    for (int64_t k = 0; k < 3; k++) {
        const double *root = normal_doubles(d * d);
        for (int64_t i = 0; i < d * d * d; i++)
            covariances[k * d * d + i / d] +=
                root[i / d / d * d + i % d] * root[i / d % d * d + i % d] * 0.4 / (double)d;
        for (int64_t i = 0; i < d; i++) {
            covariances[(k * d + i) * d + i] += 0.05;
            means[k * d + i] *= 2;
        }
    }
    return exact_model(context, in64((double[]){1, 2, 3}, 3, 1), in64(means, 3, d),
                       in64(covariances, 3 * d, d), NULL);
}

static void an_exact_score_gives_the_closed_form_with_or_without_gradients(void **state) {
    sbdm_context_t *context = *state;
    for (int64_t d = 1; d <= 5; d += 2) {
        exact_t e = random_mixture(context, d);
        const sbdm_input_t *points = in64(samples_of(context, e.model, NULL, POINTS), POINTS, d);
        double truth[POINTS], values[POINTS], errors[POINTS];
        assert_ok(sbdm_mixture_log_density(context, e.mixture, points, out64(truth, POINTS, 1)));
        sbdm_model_t *models[2] = {e.model};
        e.score.input_gradient = NULL;
        assert_ok(sbdm_model_create_pretrained(context, &e.score, d, 0, NULL, &models[1]));
        until_the_end(models[1], destroy_model);
        for (int which = 0; which < 2; which++) {
            assert_ok(sbdm_model_log_density(context, models[which], points, NULL, NULL,
                                             out64(values, POINTS, 1), out64(errors, POINTS, 1)));
            for (int i = 0; i < POINTS; i++) {
                assert_near(values[i], truth[i], 1e-3);
                assert_true(errors[i] == 0);
            }
        }
    }
}

static void random_probes_are_within_their_standard_error(void **state) {
    sbdm_context_t *context = *state;
    enum {
        D = 18
    };
    const exact_t e = random_mixture(context, D);
    const sbdm_input_t *points = in64(samples_of(context, e.model, NULL, POINTS), POINTS, D);
    double truth[POINTS], values[POINTS], errors[POINTS];
    assert_ok(sbdm_mixture_log_density(context, e.mixture, points, out64(truth, POINTS, 1)));
    assert_ok(sbdm_model_log_density(context, e.model, points, NULL, NULL, out64(values, POINTS, 1),
                                     out64(errors, POINTS, 1)));
    for (int i = 0; i < POINTS; i++)
        values[i] = (values[i] - truth[i]) / errors[i];
    assert_near(mean_of(values, POINTS, 1, 0), 0, 0.6);
    assert_between(covariance_of(values, POINTS, 1, 0, 0), 0.5, 3);
}

/* The columns are a constant, a log-normal in odd units that depends on the condition, and its
 * double. */
static void a_fitted_density_is_in_the_users_units_and_decoding_inverts_encoding(void **state) {
    sbdm_context_t *context = *state;
    enum {
        ROWS = 2000,
        GRID = 300
    };
    double *table = doubles((int64_t)ROWS * 3), *c = doubles(ROWS),
           *line = doubles((int64_t)GRID * 3), values[GRID], noise[GRID], mass = 0;
    for (int64_t i = 0; i < ROWS; i++) {
        c[i] = (double)(i % 2);
        table[3 * i + 2] = 2 * (table[3 * i + 1] = 1e3 * exp(c[i] + 0.7 * normal()));
    }
    for (int64_t i = 0; i < GRID; i++)
        line[3 * i + 2] = 2 * (line[3 * i + 1] = 1e3 * exp(-3 + 8.0 * (double)i / GRID));
    const sbdm_model_t *model = until_the_end(
        fitted_model(context, in64(table, ROWS, 3), in64(c, ROWS, 1), 800), destroy_model);
    const sbdm_input_t *given = in64(c + 1, 1, 1);
    assert_int_equal(sbdm_model_dimension(model), 1);
    assert_ok(sbdm_model_log_density(context, model, in64(line, GRID, 3), given, NULL,
                                     out64(values, GRID, 1), NULL));
    for (int64_t i = 0; i < GRID; i++)
        mass += exp(values[i]) * line[3 * i + 1] * 8 / GRID;
    assert_near(mass, 1, 0.005);
    assert_near(values[GRID / 2], -log(1e3 * M_E * 0.7 * sqrt(2 * M_PI)), 0.12);

    assert_ok(
        sbdm_model_encode(context, model, in64(line, GRID, 3), given, NULL, out64(noise, GRID, 1)));
    assert_near(fabs(noise[GRID / 2 + 26]), 1, 0.15);
    assert_ok(sbdm_model_decode(context, model, in64(noise, GRID, 1), given, NULL,
                                out64(table, GRID, 3)));
    for (int64_t i = 0; i < (int64_t)GRID * 3; i++)
        assert_near(table[i], line[i], 1e-3 * line[i] + 0.1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(an_exact_score_gives_the_closed_form_with_or_without_gradients),
        TEST(random_probes_are_within_their_standard_error),
        TEST(a_fitted_density_is_in_the_users_units_and_decoding_inverts_encoding)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
