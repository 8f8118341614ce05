/* Rules in records as people keep them: with mistakes and gaps, given, imputed, and declared. */
#include "tables.h"

enum {
    ROWS = 2000,
    DRAWS = 1000,
    WIDTH = 3
};

static const double DAY = 86400;

static double cents(double value) {
    return rint(100 * value) / 100;
}

static bool same(double a, double b) {
    return !isgreater(fabs(a - b), 1e-9);
}

static void make_invoice(double *row) {
    row[0] = cents(60 * (exponential() + exponential()));
    row[1] = cents(0.19 * row[0] + 3 * uniform());
    row[2] = cents(row[0] + row[1]);
}

static bool invoice_adds_up(const double *row) {
    return same(row[0] + row[1], row[2]);
}

static void make_order(double *row) {
    row[0] = 1 + below(9);
    row[1] = cents(exp(3 + 0.7 * normal()));
    row[2] = cents(row[0] * row[1]);
}

static bool order_multiplies(const double *row) {
    return same(row[0] * row[1], row[2]);
}

static double price_of(double item) {
    return isnan(item) ? NAN : cents(5 + fmod(item * 37.13, 90));
}

static void make_sale(double *row) {
    row[0] = below(100);
    row[1] = price_of(row[0]);
    row[2] = normal();
}

static bool price_is_listed(const double *row) {
    return same(price_of(row[0]), row[1]);
}

/* The latest are still open, so the ends have the lower mean. */
static void make_stay(double *row) {
    row[0] = DAY * (18000 + below(1400));
    row[1] = row[0] > DAY * 19300 ? NAN : row[0] + DAY * ceil(4 * exponential());
    row[2] = normal();
}

static bool stay_ends_later(const double *row) {
    return !islessequal(row[1], row[0]);
}

static void make_visit(double *row) {
    row[0] = DAY * (12000 - below(20000));
    row[1] = DAY * (18000 + below(1400));
    row[2] = floor((row[1] - row[0]) / DAY / 365.25);
}

static bool age_is_right(const double *row) {
    return same(floor((row[1] - row[0]) / DAY / 365.25), row[2]);
}

static const struct {
    make_fn *make;
    holds_fn *holds;
    sbdm_column_kind_t kinds[WIDTH];
} KINDS[] = {{make_invoice, invoice_adds_up, {0}},
             {make_order, order_multiplies, {0}},
             {make_sale, price_is_listed, {SBDM_COLUMN_CATEGORY}},
             {make_stay, stay_ends_later, {SBDM_COLUMN_DATE, SBDM_COLUMN_DATE}},
             {make_visit, age_is_right, {SBDM_COLUMN_DATE, SBDM_COLUMN_DATE}}};

static sbdm_model_options_t options_for(int64_t kind, int64_t turn, bool gaps) {
    sbdm_column_t *columns = memory(WIDTH, sizeof *columns);
    for (int64_t j = 0; j < WIDTH; j++)
        columns[j] = (sbdm_column_t){sizeof *columns, (j + turn) % WIDTH, KINDS[kind].kinds[j],
                                     .gaps = gaps};
    return (sbdm_model_options_t){.columns = columns, .column_count = WIDTH};
}

static double *turned(const double *table, int64_t rows, int64_t turn) {
    double *moved = doubles(rows * WIDTH);
    for (int64_t i = 0; i < rows * WIDTH; i++)
        moved[i / WIDTH * WIDTH + (i + turn) % WIDTH] = table[i];
    return moved;
}

static void rules_outlast_mistakes_gaps_and_any_order_of_the_columns(void **state) {
    for (int64_t k = 0; k < COUNT(KINDS) * WIDTH; k++) {
        const int64_t kind = k / WIDTH, turn = k % WIDTH;
        double *table = rows_from(KINDS[kind].make, ROWS, WIDTH);
        for (int64_t i = 0; i < 9; i++)
            table[i * 100] = table[i * 100 + 30] + (KINDS[kind].kinds[i % WIDTH] ? 0 : 0.37);
        for (int64_t i = 0; i < (int64_t)ROWS * WIDTH; i++)
            table[i] = uniform() < 0.02 ? NAN : table[i];
        const sbdm_model_t *model = fit_with(*state, options_for(kind, turn, true),
                                             in64(turned(table, ROWS, turn), ROWS, WIDTH), NULL);
        const double *samples = quick_samples(*state, through_a_file(*state, model), DRAWS);
        assert_between(
            share_that(KINDS[kind].holds, turned(samples, DRAWS, WIDTH - turn), DRAWS, WIDTH),
            0.995, 1);
    }
}

static void rules_hold_in_imputed_rows(void **state) {
    sbdm_context_t *context = *state;
    for (int64_t kind = 0; kind < COUNT(KINDS); kind++) {
        double *table = rows_from(KINDS[kind].make, ROWS, WIDTH),
               *filled = doubles((int64_t)ROWS * WIDTH);
        uint8_t *missing = memory((int64_t)ROWS * WIDTH, 1);
        for (int64_t i = 0; i < (int64_t)ROWS * WIDTH; i++)
            missing[i] = isnan(table[i]) ||
                         (i / WIDTH % 4 == 0 && i % WIDTH == (kind == 1 || kind == 4 ? 2 : 1));
        sbdm_model_t *model = model_with(context, options_for(kind, 0, false));
        const sbdm_training_options_t training = steps_of_training(1);
        const sbdm_sample_options_t options = {.size = sizeof options, .steps = 4};
        assert_ok(sbdm_model_fit_imputer(context, model, in64(table, ROWS, WIDTH), missing, NULL,
                                         &training));
        assert_ok(sbdm_model_impute(context, model, in64(table, ROWS, WIDTH), missing, NULL,
                                    &options, out64(filled, ROWS, WIDTH)));
        assert_near(share_that(KINDS[kind].holds, filled, ROWS, WIDTH), 1, 0);
    }
}

static void parts_add_up_to_a_given_total(void **state) {
    sbdm_context_t *context = *state;
    double *table = rows_from(make_invoice, ROWS, WIDTH), *drawn = doubles(2 * (int64_t)ROWS);
    sbdm_input_t parts = *in64(table, ROWS, WIDTH), totals = *in64(table + 2, ROWS, 1);
    parts.columns = 2;
    parts.stride = totals.stride = WIDTH;
    const sbdm_model_t *model = fit_with(context, (sbdm_model_options_t){0}, &parts, &totals);
    assert_ok(sbdm_model_sample(context, model, &totals, NULL, out64(drawn, ROWS, 2)));
    for (int64_t i = 0; i < ROWS; i++)
        assert_near(drawn[2 * i] + drawn[2 * i + 1], table[i * WIDTH + 2], 1e-9);
}

static const char *text_of(sbdm_context_t *context, const sbdm_model_t *model, int64_t index) {
    size_t length;
    assert_ok(sbdm_model_rule_text(context, model, index, NULL, 0, &length));
    char *text = memory((int64_t)length + 1, 1);
    assert_ok(sbdm_model_rule_text(context, model, index, text, length + 1, &length));
    return text;
}

static void rules_are_listed_in_words_with_the_names_that_a_file_keeps(void **state) {
    sbdm_context_t *context = *state;
    double *table = rows_from(make_order, ROWS, WIDTH);
    table[2] += 1;
    sbdm_model_t *model = fit_table(context, table, ROWS, WIDTH);
    const sbdm_heading_t names[] = {{sizeof *names, .name = "units"},
                                    {sizeof *names, .name = "price"},
                                    {sizeof *names, .name = "größe"}};
    assert_refused(sbdm_model_set_headings(context, model, names, 2), "count");
    assert_ok(sbdm_model_set_headings(context, model, names, WIDTH));
    model = through_a_file(context, model);
    assert_string_equal(text_of(context, model, 0), "größe = units * price");
    sbdm_rule_t rule = {.size = sizeof rule};
    assert_ok(sbdm_model_rule(context, model, 0, &rule));
    assert_int_equal(rule.kind, SBDM_RULE_PRODUCT);
    assert_near(rule.exceptions, 1.0 / ROWS, 1e-4);
    assert_refused(sbdm_model_rule(context, model, sbdm_model_rule_count(model), &rule), "index");

    model = fit_with(context, options_for(4, 0, false),
                     in64(rows_from(make_visit, ROWS, WIDTH), ROWS, WIDTH), NULL);
    assert_string_equal(text_of(context, model, 0),
                        "column 2 = the whole years from column 0 to column 1");
}

static void a_rule_can_be_forbidden_or_declared(void **state) {
    sbdm_context_t *context = *state;
    const sbdm_term_t terms[] = {{0, .factor = 1}, {1, .factor = 1}};
    sbdm_rule_t rule = {sizeof rule, SBDM_RULE_PRODUCT, 1, 2, terms, .term_count = 2};
    const sbdm_model_options_t options = {.rules = &rule, .rule_count = 1};
    const double *table = rows_from(make_order, ROWS, WIDTH);
    const double *samples =
        quick_samples(context, fit_with(context, options, in64(table, ROWS, WIDTH), NULL), DRAWS);
    assert_between(share_that(order_multiplies, samples, DRAWS, WIDTH), 0, 0.3);
    rule.forbidden = 0;
    /* So few rows would not show it. */
    samples =
        quick_samples(context, fit_with(context, options, in64(table, 12, WIDTH), NULL), DRAWS);
    assert_near(share_that(order_multiplies, samples, DRAWS, WIDTH), 1, 0);
    rule.column = 1;
    sbdm_model_t *model;
    assert_refused(
        sbdm_model_create(context,
                          &(sbdm_model_options_t){sizeof options, .rules = &rule, .rule_count = 1},
                          &model),
        "its own column");
}

static void make_departure(double *row) {
    const double planned = 360 + below(900), delay = floor(20 * exponential());
    row[0] = 100 * floor(planned / 60) + fmod(planned, 60);
    row[1] = delay;
    row[2] = 100 * floor((planned + delay) / 60) + fmod(planned + delay, 60);
}

static bool is_a_clock_time(const double *row) {
    return fmod(row[2], 100) < 60 && fmod(row[0], 100) < 60;
}

static void a_predicted_clock_time_has_under_sixty_minutes(void **state) {
    const sbdm_model_t *model = fit_table(
        *state, rows_from(make_departure, 4 * (int64_t)ROWS, WIDTH), 4 * (int64_t)ROWS, WIDTH);
    assert_between(share_that(is_a_clock_time,
                              quick_samples(*state, through_a_file(*state, model), DRAWS), DRAWS,
                              WIDTH),
                   0.93, 1);
}

static void make_copies_beside_noise(double *row) {
    row[0] = row[1] = (float)(1e8 * (1 + uniform()));
    row[2] = (float)normal();
}

static void a_small_column_is_not_the_rounding_of_large_ones(void **state) {
    const sbdm_model_t *model =
        fit_table(*state, rows_from(make_copies_beside_noise, ROWS, WIDTH), ROWS, WIDTH);
    assert_near(covariance_of(quick_samples(*state, model, DRAWS), DRAWS, WIDTH, 2, 2), 1, 0.2);
}

/* Six in ten tips are a fifth of the fare, so totals and tips tie together. */
static void make_ride(double *row) {
    row[0] = rint(2 * exp(2.3 + 0.5 * normal())) / 2;
    row[1] = cents(uniform() < 0.6 ? row[0] / 5 : 0.3 * row[0] * uniform());
    row[2] = cents(row[0] + row[1]);
}

static void a_tariff_makes_no_people(void **state) {
    const sbdm_model_t *model = fit_table(*state, rows_from(make_ride, ROWS, WIDTH), ROWS, WIDTH);
    assert_between((double)quality_of(*state, model).groups, 0.4 * ROWS, ROWS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(rules_outlast_mistakes_gaps_and_any_order_of_the_columns),
        TEST(rules_hold_in_imputed_rows),
        TEST(parts_add_up_to_a_given_total),
        TEST(rules_are_listed_in_words_with_the_names_that_a_file_keeps),
        TEST(a_rule_can_be_forbidden_or_declared),
        TEST(a_small_column_is_not_the_rounding_of_large_ones),
        TEST(a_predicted_clock_time_has_under_sixty_minutes),
        TEST(a_tariff_makes_no_people)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
