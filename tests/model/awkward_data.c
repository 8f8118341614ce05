/* Tables as users have them, fitted with default settings. */
#include "models.h"

enum {
    DRAWS = 2000
};

static double *fit_and_draw(sbdm_context_t *context, const double *data, int64_t rows,
                            int64_t columns) {
    sbdm_model_t *model = NULL;
    assert_ok(sbdm_model_create(context, NULL, &model));
    assert_ok(sbdm_model_fit(context, model, in64(data, rows, columns), NULL, NULL));
    double *samples = samples_of(context, model, NULL, DRAWS);
    sbdm_model_destroy(model);
    return samples;
}

static void a_ledger_comes_back_in_its_own_units(void **state) {
    enum {
        ROWS = 1200,
        START = 0,
        END,
        TINY,
        CONSTANT,
        PRICE,
        TAX,
        TOTAL,
        CAUCHY,
        COLUMNS
    };
    double *table = doubles((int64_t)ROWS * COLUMNS);
    for (int64_t i = 0; i < ROWS; i++) {
        double *row = table + i * COLUMNS;
        row[START] = 1.7e9 + 1e7 * normal();
        row[END] = row[START] + 5 + normal();
        row[TINY] = 1e-12 * normal();
        row[CONSTANT] = 0.1;
        row[PRICE] = 1e4 * exp(normal());
        row[TAX] = 1e3 * exp(normal());
        row[TOTAL] = row[PRICE] + row[TAX];
        row[CAUCHY] = normal() / normal();
        if (i % 6 == 5)
            memcpy(row, row - COLUMNS, COLUMNS * sizeof *row);
    }
    double *samples = fit_and_draw(*state, table, ROWS, COLUMNS), *durations = doubles(DRAWS);
    for (int64_t i = 0; i < DRAWS; i++) {
        const double *row = samples + i * COLUMNS;
        assert_true(row[CONSTANT] == 0.1);
        assert_near(row[TOTAL], row[PRICE] + row[TAX], 1e-9 * (1e4 + fabs(row[TOTAL])));
        durations[i] = row[END] - row[START];
    }
    assert_near(mean_of(durations, DRAWS, 1, 0), 5, 0.2);
    assert_near(covariance_of(durations, DRAWS, 1, 0, 0), 1, 0.25);
    for (int j = 0; j < COLUMNS; j++)
        for (int tenth = 1; tenth < 10; tenth += 2)
            assert_between(quantile_of(samples, DRAWS, COLUMNS, j, tenth / 10.0),
                           quantile_of(table, ROWS, COLUMNS, j, tenth / 10.0 - 0.08),
                           quantile_of(table, ROWS, COLUMNS, j, tenth / 10.0 + 0.08));
}

static void fewer_rows_than_columns(void **state) {
    enum {
        ROWS = 15,
        COLUMNS = 40
    };
    const double *table = normal_doubles((int64_t)ROWS * COLUMNS);
    const double *samples = fit_and_draw(*state, table, ROWS, COLUMNS);
    for (int j = 0; j < COLUMNS; j++) {
        assert_near(mean_of(samples, DRAWS, COLUMNS, j), mean_of(table, ROWS, COLUMNS, j), 0.25);
        assert_near(covariance_of(samples, DRAWS, COLUMNS, j, j) /
                        covariance_of(table, ROWS, COLUMNS, j, j),
                    1, 0.3);
    }
}

static void one_column_of_a_few_repeated_values(void **state) {
    enum {
        ROWS = 600
    };
    double *table = doubles(ROWS), shares[3] = {0};
    for (int i = 0; i < ROWS; i++)
        table[i] = (i % 6 > 0) + (i % 6 > 2);
    const double *samples = fit_and_draw(*state, table, ROWS, 1);
    for (int i = 0; i < DRAWS; i++)
        for (int value = 0; value < 3; value++)
            shares[value] += (fabs(samples[i] - value) < 0.05) / (double)DRAWS;
    for (int value = 0; value < 3; value++)
        assert_near(shares[value], (value + 1) / 6.0, 0.04);
}

static void a_table_that_never_varies_is_its_own_sample(void **state) {
    const double table[] = {3, -1e9, 3, -1e9};
    for (int64_t rows = 1; rows <= 2; rows++) {
        const double *samples = fit_and_draw(*state, table, rows, 2);
        for (int64_t i = 0; i < DRAWS; i++)
            assert_memory_equal(samples + 2 * i, table, 2 * sizeof *table);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_ledger_comes_back_in_its_own_units),
                                       TEST(fewer_rows_than_columns),
                                       TEST(one_column_of_a_few_repeated_values),
                                       TEST(a_table_that_never_varies_is_its_own_sample)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
