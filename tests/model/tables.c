/* Whole fits to raw tables: what is learned across states and numbers, and what the report says. */
#include "tables.h"

enum {
    ROWS = 4000,
    DRAWS = 6000
};

/* A code, a flag that depends on it, and a number that depends on both and has gaps. */
static double *survey(void) {
    double *table = doubles((int64_t)ROWS * 3);
    for (double *row = table; row < table + (int64_t)ROWS * 3; row += 3) {
        row[0] = below(4);
        row[1] = uniform() < (row[0] == 2 ? 0.9 : 0.1);
        row[2] = uniform() < (row[1] == 1 ? 0.6 : 0.05) ? NAN : (row[0] == 1 ? 2 : 0) + normal();
    }
    return table;
}

static const sbdm_column_t SURVEY[] = {{sizeof(sbdm_column_t), 0, SBDM_COLUMN_CATEGORY, 0, 0, 0},
                                       {sizeof(sbdm_column_t), 2, .gaps = 1}};

static void states_and_numbers_depend_on_each_other(void **state) {
    sbdm_context_t *context = *state;
    const double *table = survey();
    assert_refused(sbdm_model_fit(context, declared_model(context, SURVEY, 1), in64(table, ROWS, 3),
                                  NULL, NULL),
                   "column 2 (counting from 0); values must be finite");
    const sbdm_model_t *model = fit_declared(context, in64(table, ROWS, 3), SURVEY, 2, 500);
    const double *samples = samples_of(context, model, NULL, DRAWS);
    double twos = 0, flagged_twos = 0, flags = 0, flagged_gaps = 0, ones = 0, sum = 0;
    for (const double *row = samples; row < samples + (int64_t)DRAWS * 3; row += 3) {
        twos += row[0] == 2;
        flagged_twos += row[0] == 2 && row[1] == 1;
        flags += row[1];
        flagged_gaps += row[1] == 1 && isnan(row[2]);
        ones += row[0] == 1 && !isnan(row[2]);
        sum += row[0] == 1 && !isnan(row[2]) ? row[2] : 0;
    }
    assert_near(flagged_twos / twos, 0.9, 0.04);
    assert_near(flagged_gaps / flags, 0.6, 0.05);
    assert_near(sum / ones, 2, 0.15);

    assert_near(log_density_of(context, model, (double[]){2, 1, NAN}), log(0.25 * 0.9 * 0.6), 0.1);
    assert_near(log_density_of(context, model, (double[]){1, 0, 2}),
                log(0.25 * 0.9 * 0.95 / sqrt(2 * M_PI)), 0.15);
    assert_true(log_density_of(context, model, (double[]){4, 0, 0}) == -INFINITY);

    const sbdm_quality_t quality = quality_of(context, model);
    assert_false(quality.learned_nothing);
    assert_int_equal(quality.rows, 400);
    assert_between(quality.dependence_error, 0, quality.independent_dependence_error / 2);
    assert_between(quality.worst_distance, 0, 0.13);
    assert_true(column_of(context, model, quality.worst_column).distance == quality.worst_distance);
}

static void probabilities_add_to_one_and_noise_maps_back(void **state) {
    enum {
        GRID = 160,
        POINTS = 8 * (GRID + 1)
    };
    sbdm_context_t *context = *state;
    const sbdm_model_t *model = fit_declared(context, in64(survey(), ROWS, 3), SURVEY, 2, 200);
    static double points[POINTS][3], values[POINTS], noise[POINTS][4], back[POINTS][3];
    for (int i = 0; i < POINTS; i++) {
        const int flag = i / 4 % 2, place = i / 8;
        points[i][0] = i % 4;
        points[i][1] = flag;
        points[i][2] = place < GRID ? -4.5 + 11.0 * place / GRID : NAN;
    }
    assert_ok(sbdm_model_log_density(context, model, in64(points[0], POINTS, 3), NULL, NULL,
                                     out64(values, POINTS, 1), NULL));
    double total = 0;
    for (int i = 0; i < POINTS; i++)
        total += exp(values[i]) * (isnan(points[i][2]) ? 1 : 11.0 / GRID);
    assert_near(total, 1, 0.005);
    assert_int_equal(sbdm_model_dimension(model), 4);
    assert_ok(sbdm_model_encode(context, model, in64(points[0], POINTS, 3), NULL, NULL,
                                out64(noise[0], POINTS, 4)));
    assert_ok(sbdm_model_decode(context, model, in64(noise[0], POINTS, 4), NULL, NULL,
                                out64(back[0], POINTS, 3)));
    for (int i = 0; i < POINTS; i++)
        assert_true(
            back[i][0] == points[i][0] && back[i][1] == points[i][1] &&
            (isnan(points[i][2]) ? isnan(back[i][2]) : fabs(back[i][2] - points[i][2]) < 0.01));
}

static void two_opposed_modes_and_a_rare_cluster_are_kept(void **state) {
    double *table = normal_doubles((int64_t)ROWS * 4);
    for (int64_t i = 0; i < ROWS; i++) {
        double *row = table + 4 * i;
        row[0] = (i % 2 ? 2 : -2) + 0.3 * row[0];
        row[1] = 0.3 * row[1] - row[0];
        row[2] += i < 20 ? 100 : 0;
        row[3] += i < 20 ? 100 : 0;
    }
    const double *samples = quick_samples(*state, fit_table(*state, table, ROWS, 4), DRAWS);
    for (const double *row = samples; row < samples + (int64_t)DRAWS * 4; row += 4)
        assert_true(row[0] * row[1] < 0 && (row[2] > 50) == (row[3] > 50));
    assert_near(share_within(samples, DRAWS, 4, 2, 95, 105), 0.005, 0.003);
}

static void weights_tilt_the_law_and_zero_removes_a_row(void **state) {
    sbdm_context_t *context = *state;
    double *table = normal_doubles((int64_t)ROWS * 2), *weights = doubles(ROWS);
    for (int64_t i = 0; i < ROWS; i++) {
        table[2 * i] = (double)(i % 3);
        weights[i] = (double)(i % 3 * (i % 3)) * exp(table[2 * i + 1] / 2);
    }
    sbdm_rows_t rows = {sizeof rows, ROWS, .weights = in64(weights, ROWS, 1)};
    const sbdm_training_options_t options = {
        sizeof options, .steps = 300,      .rows = &rows,      .validation_share = 0,
        .patience = 1,  .batch_rows = 256, .explicit_zeros = 1};
    sbdm_model_t *model = declared_model(context, NULL, 0);
    assert_ok(sbdm_model_fit(context, model, in64(table, ROWS, 2), NULL, &options));
    const double *samples = samples_of(context, model, NULL, DRAWS);
    assert_true(share_within(samples, DRAWS, 2, 0, 0, 0) == 0);
    assert_near(share_within(samples, DRAWS, 2, 0, 2, 2), 0.8, 0.025);
    assert_near(mean_of(samples, DRAWS, 2, 1), 0.5, 0.08);
    weights[5] = -1;
    assert_refused(sbdm_model_fit(context, model, in64(table, ROWS, 2), NULL, &options),
                   "negative at row 5");
    assert_refused(sbdm_model_fit(context, model, in64(table, 9, 2), NULL, &options),
                   "count of 4000");
}

/* A ring has no correlation, so only training can find it. */
static void the_report_tells_a_fit_that_learned_nothing_or_too_little(void **state) {
    sbdm_context_t *context = *state;
    double *table = normal_doubles((int64_t)ROWS * 2);
    sbdm_quality_t quality =
        quality_of(context, fit_declared(context, in64(table, ROWS, 2), NULL, 0, 300));
    assert_true(quality.learned_nothing && !quality.still_improving);
    assert_near(quality.near_copies, quality.real_near_copies, 0.1);
    for (double *row = table; row < table + (int64_t)ROWS * 2; row += 2) {
        const double scale = (1 + 0.02 * normal()) / hypot(row[0], row[1]);
        row[0] *= scale;
        row[1] *= scale;
    }
    quality = quality_of(context, fit_declared(context, in64(table, ROWS, 2), NULL, 0, 400));
    assert_true(!quality.learned_nothing && quality.still_improving);
    quality = quality_of(context, fit_table(context, table, 30, 2));
    assert_true(quality.rows == 0 && isnan(quality.worst_distance));
}

/* The held-out rows are unlike the rest in one column. */
static void the_report_names_the_worst_column(void **state) {
    sbdm_context_t *context = *state;
    double *table = normal_doubles((int64_t)ROWS * 3);
    uint8_t *held_out = memory(ROWS, 1);
    for (int64_t i = 0; i < 100; i++) {
        held_out[i] = 1;
        table[3 * i + 1] = -fabs(table[3 * i + 1]);
    }
    const sbdm_rows_t rows = {sizeof rows, ROWS, .held_out = held_out};
    const sbdm_training_options_t options = {sizeof options, .steps = 200, .rows = &rows};
    sbdm_model_t *model = declared_model(context, NULL, 0);
    assert_ok(sbdm_model_fit(context, model, in64(table, ROWS, 3), NULL, &options));
    assert_int_equal(quality_of(context, model).worst_column, 1);
    assert_near(quality_of(context, model).worst_distance, 0.5, 0.12);
}

static void resuming_refuses_what_the_table_cannot_hold(void **state) {
    enum {
        FEW = 500
    };
    sbdm_context_t *context = *state;
    const sbdm_column_t codes = category(1);
    const sbdm_training_options_t options = steps_of_training(5);
    const struct {
        int column;
        double shift;
        const char *words;
    } cases[] = {{0, 0, NULL},
                 {0, 50, "column 0 (counting from 0), but that column was always 0"},
                 {1, 1, "column 1 (counting from 0), a category that the fit never saw"},
                 {2, 0.5, "column 2 (counting from 0), outside"},
                 {3, 40, "column 3"}};
    sbdm_model_t *model = NULL;
    for (int k = 0; k < COUNT(cases) + 1; k++) {
        double *table = doubles((int64_t)FEW * 4);
        for (double *row = table; row < table + (int64_t)FEW * 4; row += 4) {
            row[1] = below(3);
            row[2] = uniform();
            row[3] = normal();
            row[k ? cases[k - 1].column : 0] += k ? cases[k - 1].shift : 0;
        }
        if (k == 0)
            model = fit_declared(context, in64(table, FEW, 4), &codes, 1, 5);
        else
            assert_fails(
                sbdm_model_resume(context, model, in64(table, FEW, 4), NULL, NULL, &options),
                cases[k - 1].words ? SBDM_INVALID_ARGUMENT : SBDM_OK,
                cases[k - 1].words ? cases[k - 1].words : "");
    }
}

typedef struct {
    double last[SBDM_STAGE_TABLE + 1];
    int64_t reports[SBDM_STAGE_TABLE + 1];
} watch_t;

static int32_t watch(void *user, const sbdm_progress_t *progress) {
    watch_t *w = user;
    if (progress->stage == SBDM_STAGE_TABLE || progress->stage == SBDM_STAGE_TRAINING)
        assert_between(progress->fraction, w->last[progress->stage], 1);
    w->last[progress->stage] = progress->fraction;
    w->reports[progress->stage]++;
    return 0;
}

static void each_stage_reports_a_rising_fraction_and_can_be_cancelled(void **state) {
    sbdm_context_t *context = *state;
    const sbdm_input_t *data = in64(survey(), ROWS, 3);
    watch_t seen = {0};
    sbdm_context_set_progress(context, watch, &seen);
    fit_declared(context, data, SURVEY, 2, 20);
    assert_true(seen.reports[SBDM_STAGE_TABLE] > 10 && seen.reports[SBDM_STAGE_TRAINING] == 40 &&
                seen.last[SBDM_STAGE_TRAINING] == 1);
    sbdm_model_t *model = declared_model(context, SURVEY, 2);
    sbdm_context_set_progress(context, cancel_after, &(int64_t){3});
    assert_fails(sbdm_model_fit(context, model, data, NULL, NULL), SBDM_CANCELLED, "cancelled");
    assert_int_equal(sbdm_model_columns(model), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(states_and_numbers_depend_on_each_other),
        TEST(probabilities_add_to_one_and_noise_maps_back),
        TEST(two_opposed_modes_and_a_rare_cluster_are_kept),
        TEST(weights_tilt_the_law_and_zero_removes_a_row),
        TEST(the_report_tells_a_fit_that_learned_nothing_or_too_little),
        TEST(the_report_names_the_worst_column),
        TEST(resuming_refuses_what_the_table_cannot_hold),
        TEST(each_stage_reports_a_rising_fraction_and_can_be_cancelled)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
