/* Imputation against a known conditional law, and declared domains. */
#include "tables.h"

enum {
    ROWS = 4000,
    DRAWS = 1000
};

/* The columns are u, a constant, and 100 + u² with some noise. A quarter of the cells are missing.
 */
static void gaps_are_filled_from_their_conditional_law(void **state) {
    sbdm_context_t *context = *state;
    double *table = doubles((int64_t)ROWS * 3), *filled = doubles((int64_t)2 * DRAWS * 3);
    uint8_t *missing = memory((int64_t)ROWS * 3, 1);
    for (int64_t i = 0; i < ROWS; i++) {
        table[3 * i] = 4 * uniform() - 2;
        table[3 * i + 1] = 7;
        table[3 * i + 2] = 100 + pow(table[3 * i], 2) + 0.2 * normal();
    }
    for (int i = 0; i < 3 * ROWS; i++) {
        missing[i] = uniform() < 0.25;
        table[i] = missing[i] ? NAN : table[i];
    }
    sbdm_model_t *model = until_the_end(small_model(context), destroy_model);
    const sbdm_training_options_t training = steps_of_training(2500);
    assert_refused(sbdm_model_fit_imputer(context, model, in64(table, ROWS, 3),
                                          memory((int64_t)ROWS * 3, 1), NULL, &training),
                   "not marked as missing");
    assert_ok(
        sbdm_model_fit_imputer(context, model, in64(table, ROWS, 3), missing, NULL, &training));

    const double rows[] = {0.1 + 0.9, NAN, NAN, NAN, 7, 102.25};
    assert_ok(sbdm_model_impute(context, model, in64(rows, 2, 3), (uint8_t[]){0, 1, 1, 1, 0, 0},
                                NULL, NULL, out64(filled, (int64_t)2 * DRAWS, 3)));
    assert_near(mean_of(filled, DRAWS, 3, 2), 101, 0.08);
    assert_near(sqrt(covariance_of(filled, DRAWS, 3, 2, 2)), 0.2, 0.05);
    const double *second = filled + (int64_t)3 * DRAWS;
    assert_near(quantile_of(second, DRAWS, 3, 0, 0.25), -1.5, 0.08);
    assert_near(quantile_of(second, DRAWS, 3, 0, 0.75), 1.5, 0.08);
    for (int64_t i = 0; i < DRAWS; i++)
        assert_true(filled[3 * i] == rows[0] && filled[3 * i + 1] == 7 &&
                    second[3 * i + 2] == rows[5]);
    assert_near(mean_of(samples_of(context, model, NULL, ROWS), ROWS, 3, 2), 100 + 4.0 / 3, 0.1);
}

static double *impute_all(sbdm_context_t *context, sbdm_model_t *model, const double *table,
                          const uint8_t *missing, int64_t columns, int64_t steps) {
    const sbdm_training_options_t training = steps_of_training(steps);
    double *filled = doubles(ROWS * columns);
    assert_ok(sbdm_model_fit_imputer(context, model, in64(table, ROWS, columns), missing, NULL,
                                     &training));
    assert_ok(sbdm_model_impute(context, model, in64(table, ROWS, columns), missing, NULL, NULL,
                                out64(filled, ROWS, columns)));
    return filled;
}

/* Every column is one factor plus noise, so k known cells give the factor the precision 1 + 16 k.
 */
static void draws_have_the_right_spread_with_most_cells_missing(void **state) {
    enum {
        COLUMNS = 12
    };
    double *table = normal_doubles((int64_t)ROWS * COLUMNS), squares = 0, count = 0;
    uint8_t *missing = memory((int64_t)ROWS * COLUMNS, 1);
    const double *factors = normal_doubles(ROWS);
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        table[i] = factors[i / COLUMNS] + table[i] / 4;
        missing[i] = uniform() < 0.6;
    }
    const double *filled =
        impute_all(*state, declared_model(*state, NULL, 0), table, missing, COLUMNS, 100);
    for (int first = 0; first < ROWS * COLUMNS; first += COLUMNS) {
        double precision = 1, sum = 0;
        for (int i = first; i < first + COLUMNS; i++) {
            precision += missing[i] ? 0 : 16;
            sum += missing[i] ? 0 : 16 * table[i];
        }
        for (int i = first; i < first + COLUMNS; i++) {
            squares +=
                missing[i] ? pow(filled[i] - sum / precision, 2) / (1 / precision + 1.0 / 16) : 0;
            count += missing[i];
        }
    }
    assert_near(sqrt(squares / count), 1, 0.07);
}

/* The second and third columns are never seen together, and no line tells either from the first. */
static void a_curve_is_learned_with_no_complete_row(void **state) {
    double *table = doubles((int64_t)ROWS * 3), error = 0;
    uint8_t *missing = memory((int64_t)ROWS * 3, 1);
    for (int64_t i = 0; i < ROWS; i++) {
        table[3 * i] = 4 * uniform() - 2;
        table[3 * i + 1] = fabs(table[3 * i]) + 0.1 * normal();
        table[3 * i + 2] = -fabs(table[3 * i]) + 0.1 * normal();
        missing[3 * i + 1 + i % 2] = 1;
    }
    const double *filled =
        impute_all(*state, declared_model(*state, NULL, 0), table, missing, 3, 5000);
    for (int64_t i = 0; i < ROWS; i += 2)
        error += pow(filled[3 * i + 1] - fabs(table[3 * i]), 2) / (ROWS / 2.0);
    assert_near(sqrt(error), 0.1, 0.03);
}

/* A kind, its family, a number that tells the kind, two parts and their total, and a one-hot block.
 */
static void categories_are_imputed_and_rules_still_hold(void **state) {
    enum {
        COLUMNS = 9
    };
    sbdm_context_t *context = *state;
    double *table = doubles((int64_t)ROWS * COLUMNS), right = 0, asked = 0;
    uint8_t *missing = memory((int64_t)ROWS * COLUMNS, 1);
    for (double *row = table; row < table + (int64_t)ROWS * COLUMNS; row += COLUMNS) {
        row[0] = below(6);
        row[1] = fmod(row[0], 2);
        row[2] = row[0] + 0.3 * normal();
        row[3] = normal();
        row[4] = normal();
        row[5] = row[3] + row[4];
        row[6 + (int)below(3)] = 1;
    }
    for (int i = 0; i < ROWS * COLUMNS; i++)
        missing[i] = uniform() < 0.2;
    const sbdm_column_t codes = category(0);
    sbdm_model_t *model = declared_model(context, &codes, 1);
    const double *filled = impute_all(context, model, table, missing, COLUMNS, 600);
    for (int i = 0; i < ROWS * COLUMNS; i++)
        assert_true(missing[i] || filled[i] == table[i]);
    for (int first = 0; first < ROWS * COLUMNS; first += COLUMNS) {
        const double *row = filled + first;
        assert_true(row[1] == fmod(row[0], 2) && row[6] + row[7] + row[8] == 1);
        assert_near(row[5], row[3] + row[4], 1e-12);
        asked += missing[first] && !missing[first + 2];
        right += missing[first] && !missing[first + 2] && row[0] == table[first];
    }
    assert_between(right / asked, 0.9, 1);
    table[0] = 6;
    missing[0] = 0;
    assert_refused(sbdm_model_impute(context, model, in64(table, 1, COLUMNS), missing, NULL, NULL,
                                     out64(doubles(COLUMNS), 1, COLUMNS)),
                   "a category that the fit never saw");
}

static void only_an_imputer_imputes(void **state) {
    sbdm_context_t *context = *state;
    double *table = normal_doubles(20);
    sbdm_model_t *model =
        until_the_end(fitted_model(context, in64(table, 10, 2), NULL, 5), destroy_model);
    assert_fails(sbdm_model_impute(context, model, in64(table, 1, 2), (uint8_t[]){0, 1}, NULL, NULL,
                                   out64(doubles(2), 1, 2)),
                 SBDM_UNSUPPORTED, "fit_imputer");
    assert_refused(sbdm_model_fit_imputer(context, model, in64(table, 2, 2),
                                          (uint8_t[]){0, 1, 0, 1}, NULL, NULL),
                   "column 1");
}

static void samples_keep_to_bounds_whole_numbers_and_totals(void **state) {
    sbdm_context_t *context = *state;
    const sbdm_domain_t domains[] = {
        {0, 3, 1, 0}, {-0.5, INFINITY, 1, 0}, {-INFINITY, INFINITY, 1, 0}, {0.1, 0.7, 0, 0}};
    const sbdm_model_options_t options = {
        .size = sizeof options, .network = &SMALL_NETWORK, .domains = domains, .domain_count = 4};
    const sbdm_training_options_t training = steps_of_training(1200);
    double *table = doubles((int64_t)ROWS * 4), shares[4] = {0};
    for (double *row = table; row < table + (int64_t)ROWS * 4; row += 4) {
        row[0] = floor(4 * sqrt(uniform()));
        row[1] = floor(-2 * log(uniform()));
        row[2] = row[0] + row[1];
        row[3] = 0.1 + 0.6 * uniform();
    }
    sbdm_model_t *model = NULL;
    float *samples = floats((int64_t)ROWS * 4);
    assert_ok(sbdm_model_create(context, &options, &model));
    assert_ok(sbdm_model_fit(context, until_the_end(model, destroy_model), in64(table, ROWS, 4),
                             NULL, &training));
    assert_ok(sbdm_model_sample(context, model, NULL, NULL, out32(samples, ROWS, 4)));
    for (const float *row = samples; row < samples + (int64_t)ROWS * 4; row += 4) {
        assert_true(row[0] == rintf(row[0]) && row[1] == rintf(row[1]) && row[1] >= 0 &&
                    row[2] == row[0] + row[1]);
        assert_between(row[0], 0, 3);
        assert_between(row[3], 0.1, 0.7);
        shares[(int)row[0] & 3] += 1.0 / ROWS;
    }
    for (int value = 0; value < 4; value++)
        assert_near(shares[value], (2 * value + 1) / 16.0, 0.03);
    table[5] = 1.5;
    assert_refused(sbdm_model_fit(context, model, in64(table, ROWS, 4), NULL, NULL),
                   "1.5 at row 1, column 1");
    assert_refused(sbdm_model_fit(context, model, in64(table, ROWS, 3), NULL, NULL),
                   "domain_count");
}

static void a_known_cell_far_outside_is_refused(void **state) {
    sbdm_context_t *context = *state;
    double table[500][2], filled[2];
    for (int i = 0; i < 500; i++) {
        table[i][0] = 170 + 10 * normal();
        table[i][1] = 0.4 * table[i][0] * exp(0.1 * normal());
    }
    sbdm_model_t *model = until_the_end(small_model(context), destroy_model);
    const sbdm_training_options_t training = steps_of_training(1);
    assert_ok(
        sbdm_model_fit_imputer(context, model, in64(table[0], 500, 2), NULL, NULL, &training));
    const uint8_t missing[] = {0, 1};
    assert_ok(sbdm_model_impute(context, model, in64((double[]){215, 999}, 1, 2), missing, NULL,
                                NULL, out64(filled, 1, 2)));
    assert_refused(sbdm_model_impute(context, model, in64((double[]){999, 0}, 1, 2), missing, NULL,
                                     NULL, out64(filled, 1, 2)),
                   "outside");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_known_cell_far_outside_is_refused),
                                       TEST(gaps_are_filled_from_their_conditional_law),
                                       TEST(draws_have_the_right_spread_with_most_cells_missing),
                                       TEST(a_curve_is_learned_with_no_complete_row),
                                       TEST(categories_are_imputed_and_rules_still_hold),
                                       TEST(only_an_imputer_imputes),
                                       TEST(samples_keep_to_bounds_whole_numbers_and_totals)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
