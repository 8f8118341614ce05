/* Log-densities by the flow, against closed forms, and the map to noise and back. */
#include "tables.h"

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

static void an_exact_score_is_given_back_at_any_time(void **state) {
    sbdm_context_t *context = *state;
    const exact_t e =
        exact_model(context, NULL, in64(&(double){3}, 1, 1), in64(&(double){0.25}, 1, 1), NULL);
    for (int tenths = 1; tenths < 30; tenths += 7) {
        const double a = exp(-tenths / 10.0);
        double score = 0;
        assert_ok(sbdm_model_score(context, e.model, in64(&(double){2}, 1, 1), NULL, tenths / 10.0,
                                   out64(&score, 1, 1)));
        assert_near(score, (3 * a - 2) / (1 - 0.75 * a * a), 1e-5);
    }
}

/* With no training the flow is a plain scaling, so the two agree through every map and rule: a long
 * tail, an end just after it, a point mass, and three shares of which the last follows. */
static void a_fitted_score_is_the_gradient_of_the_log_density(void **state) {
    enum {
        ROWS = 1000,
        COLUMNS = 6
    };
    sbdm_context_t *context = *state;
    double *table = doubles((int64_t)ROWS * COLUMNS), score[COLUMNS];
    for (double *row = table; row < table + (int64_t)ROWS * COLUMNS; row += COLUMNS) {
        row[0] = 10 * exp(normal());
        row[1] = row[0] + exponential() + 0.2 * log1p(row[0]) * exponential();
        row[2] = uniform() < 0.3 ? 0 : normal();
        row[3] = 0.4 * uniform();
        row[4] = 0.3 * uniform();
        row[5] = 1 - row[3] - row[4];
    }
    const sbdm_network_options_t frozen = {sizeof frozen, 16, 1, .learning_rate = 1e-15,
                                           .explicit_zeros = 1};
    const sbdm_training_options_t one_step = steps_of_training(1);
    sbdm_model_t *model = NULL;
    assert_ok(sbdm_model_create(
        context, &(sbdm_model_options_t){sizeof(sbdm_model_options_t), .network = &frozen},
        &model));
    assert_ok(sbdm_model_fit(context, until_the_end(model, destroy_model),
                             in64(table, ROWS, COLUMNS), NULL, &one_step));
    double row[COLUMNS] = {12, 12.7, 0.9, 0.1, 0.2, 0.7};
    assert_ok(
        sbdm_model_score(context, model, in64(row, 1, COLUMNS), NULL, 0, out64(score, 1, COLUMNS)));
    for (int j = 0; j < COLUMNS - 1; j++) {
        double logs[2];
        for (int side = 0; side < 2; side++) {
            double moved[COLUMNS];
            memcpy(moved, row, sizeof row);
            moved[j] += side ? 1e-3 : -1e-3;
            moved[5] = 1 - moved[3] - moved[4];
            logs[side] = log_density_of(context, model, moved);
        }
        assert_near(score[j], (logs[1] - logs[0]) / 2e-3, 0.002 * (1 + fabs(score[j])));
    }
    assert_true(score[5] == 0);
}

/* Rows arrive after unequal numbers of steps, and each then leaves its tile. They differ in all
 * that a score reads: the condition, a category, and whether a cell has a number. */
static void a_rows_density_does_not_depend_on_its_neighbours(void **state) {
    enum {
        ROWS = 600,
        COLUMNS = 4
    };
    sbdm_context_t *context = *state;
    double *table = doubles((int64_t)ROWS * COLUMNS), *given = normal_doubles(ROWS),
           together[POINTS], alone;
    for (int64_t i = 0; i < ROWS; i++) {
        double *row = table + i * COLUMNS;
        row[0] = below(3);
        row[1] = uniform() < 0.4 ? 0 : normal() + row[0];
        row[2] = given[i] * normal();
        row[3] = row[2] * row[2] + 0.3 * normal();
    }
    sbdm_model_t *model = declared_model(context, (sbdm_column_t[]){category(0)}, 1);
    sbdm_training_options_t training = steps_of_training(200);
    training.validation_share = 0;
    assert_ok(sbdm_model_fit(context, model, in64(table, ROWS, COLUMNS), in64(given, ROWS, 1),
                             &training));
    sbdm_flow_options_t options = {sizeof options, .probes = 2};
    assert_ok(sbdm_model_log_density(context, model, in64(table, POINTS, COLUMNS),
                                     in64(given, POINTS, 1), &options, out64(together, POINTS, 1),
                                     NULL));
    for (int64_t i = 0; i < POINTS; i++) {
        options.first_sample = i;
        assert_ok(sbdm_model_log_density(context, model, in64(table + i * COLUMNS, 1, COLUMNS),
                                         in64(given + i, 1, 1), &options, out64(&alone, 1, 1),
                                         NULL));
        assert_near(together[i], alone, 1e-4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(an_exact_score_gives_the_closed_form_with_or_without_gradients),
        TEST(an_exact_score_is_given_back_at_any_time),
        TEST(a_fitted_score_is_the_gradient_of_the_log_density),
        TEST(a_rows_density_does_not_depend_on_its_neighbours),
        TEST(random_probes_are_within_their_standard_error),
        TEST(a_fitted_density_is_in_the_users_units_and_decoding_inverts_encoding)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
