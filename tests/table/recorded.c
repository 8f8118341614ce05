/* Values keep the way that they were recorded, and those of a few people stay out. */
#include "tables.h"

enum {
    ROWS = 3000,
    DRAWS = 6000
};

static const double *samples_like(sbdm_context_t *context, const double *values, int64_t rows) {
    return quick_samples(context, through_a_file(context, fit_table(context, values, rows, 1)),
                         DRAWS);
}

static void make_income(double *row) {
    const double step = uniform() < 0.8 ? 1000 : 1;
    row[0] = step * rint(exp(11 + 0.6 * normal()) / step);
}

static bool is_round(const double *row) {
    return fmod(row[0], 1000) == 0;
}

static void round_sums_keep_their_share(void **state) {
    const double *samples = samples_like(*state, rows_from(make_income, ROWS, 1), ROWS);
    assert_near(share_that(is_round, samples, DRAWS, 1), 0.8, 0.03);
}

static void make_fare(double *row) {
    row[0] = rint(exp(4 + 0.9 * normal())) / 2;
}

static bool is_in_halves(const double *row) {
    return fmod(row[0], 0.5) == 0;
}

static void one_odd_fare_does_not_lose_the_grid(void **state) {
    double *fares = rows_from(make_fare, ROWS, 1);
    fares[7] = 12.37;
    assert_near(share_that(is_in_halves, samples_like(*state, fares, ROWS), DRAWS, 1), 1, 0);
}

/* A gauge's 200 steps, converted to other units. One value in ten was typed in. */
static void make_reading(double *row) {
    row[0] = uniform() < 0.9 ? rint(pow(50 + below(200), 1.5)) : 350 + below(3600);
}

static bool is_a_reading(const double *row) {
    return rint(pow(rint(pow(row[0], 1 / 1.5)), 1.5)) == row[0];
}

static void an_instruments_readings_keep_their_share_and_have_their_probability(void **state) {
    sbdm_context_t *context = *state;
    const double *values = rows_from(make_reading, ROWS, 1);
    assert_near(share_that(is_a_reading, samples_like(context, values, ROWS), DRAWS, 1),
                share_that(is_a_reading, values, ROWS, 1), 0.03);
    enum {
        SPAN = 4500
    };
    double *all = doubles(SPAN), *densities = doubles(SPAN), total = 0;
    for (int i = 0; i < SPAN; i++)
        all[i] = i;
    assert_ok(sbdm_model_log_density(context, fit_table(context, values, ROWS, 1),
                                     in64(all, SPAN, 1), NULL, NULL, out64(densities, SPAN, 1),
                                     NULL));
    for (int i = 0; i < SPAN; i++)
        total += exp(densities[i]);
    assert_near(total, 1, 0.05);
}

static void a_few_claims_are_neither_copied_nor_negative(void **state) {
    for (int64_t claims = 10; claims <= 40; claims += 10) {
        double *values = doubles(ROWS);
        for (int64_t i = 0; i < claims; i++)
            values[i] = 500 * exponential();
        const double *samples = samples_like(*state, values, ROWS);
        assert_near(share_within(samples, DRAWS, 1, 0, 0, INFINITY), 1, 0);
        assert_between(share_within(samples, DRAWS, 1, 0, 0, 0), 0.97, 0.9995);
        for (int64_t i = 0; i < claims; i++)
            assert_near(share_within(samples, DRAWS, 1, 0, values[i], values[i]), 0, 0);
    }
}

static void make_employee(double *row) {
    row[0] = below(2);
    row[1] = normal();
}

static void a_rare_label_is_pooled_unless_the_floor_is_lowered(void **state) {
    sbdm_context_t *context = *state;
    double *table = rows_from(make_employee, 200, 2);
    for (int64_t i = 0; i < 12; i++)
        table[2 * i] = (double)(2 + i % 4);
    const sbdm_column_t job = category(0);
    sbdm_model_options_t options = {.columns = &job, .column_count = 1};
    sbdm_model_t *model = fit_with(context, options, in64(table, 200, 2), NULL);
    sbdm_heading_t headings[] = {
        {sizeof *headings, "job", NULL, "clerk\0cook\0pilot\0judge\0diver\0mayor", 6},
        {sizeof *headings, .name = "pay"}};
    assert_ok(sbdm_model_set_headings(context, model, headings, 2));
    model = through_a_file(context, model);
    assert_ok(sbdm_model_heading(context, model, 0, headings));
    assert_memory_equal(headings->labels, "clerk\0cook\0\0\0\0", 15);
    const double *samples = quick_samples(context, model, DRAWS),
                 pooled = column_of(context, model, 0).pooled_code;
    assert_near(share_within(samples, DRAWS, 2, 0, 2, 5), 0, 0);
    assert_near(share_within(samples, DRAWS, 2, 0, pooled, pooled), 0.06, 0.02);
    assert_true(isfinite(log_density_of(context, model, table)));

    options.least_people = 1;
    samples = quick_samples(context, fit_with(context, options, in64(table, 200, 2), NULL), DRAWS);
    assert_near(share_within(samples, DRAWS, 2, 0, 2, 5), 0.06, 0.02);
}

static void one_persons_bonus_and_card_numbers_stay_out(void **state) {
    double *values = doubles(ROWS), cards[100];
    for (int64_t i = 0; i < ROWS; i++)
        values[i] = i == 0 ? 77777 : 500 * below(4);
    assert_near(share_within(samples_like(*state, values, ROWS), DRAWS, 1, 0, 77777, 77777), 0, 0);
    for (int64_t i = 0; i < ROWS; i++)
        values[i] = cards[i % 100] = i < 100 ? rint(4e15 + 1e15 * uniform()) : cards[i % 100];
    const double *samples = samples_like(*state, values, ROWS);
    for (int64_t k = 0; k < COUNT(cards); k++)
        assert_near(share_within(samples, DRAWS, 1, 0, cards[k], cards[k]), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(round_sums_keep_their_share),
        TEST(one_odd_fare_does_not_lose_the_grid),
        TEST(an_instruments_readings_keep_their_share_and_have_their_probability),
        TEST(a_few_claims_are_neither_copied_nor_negative),
        TEST(a_rare_label_is_pooled_unless_the_floor_is_lowered),
        TEST(one_persons_bonus_and_card_numbers_stay_out)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
