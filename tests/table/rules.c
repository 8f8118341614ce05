/* Rules between columns hold in every sample, though the networks have learned nothing. */
#include "tables.h"

enum {
    ROWS = 2000,
    DRAWS = 3000
};

/* Gives a row of the data, which is possible until the caller breaks it. */
static double *check_rule(sbdm_context_t *context, const sbdm_model_t *model, double *table,
                          holds_fn *holds) {
    const int64_t columns = sbdm_model_columns(model);
    const double *samples = quick_samples(context, model, DRAWS);
    for (int64_t i = 0; i < DRAWS; i++)
        assert_true(holds(samples + i * columns));
    assert_true(isfinite(log_density_of(context, model, table)));
    return table;
}

static void check_found(sbdm_context_t *context, make_fn *make, int64_t columns, holds_fn *holds,
                        int64_t broken, double by) {
    double *table = rows_from(make, ROWS, columns);
    const sbdm_model_t *model = fit_table(context, table, ROWS, columns);
    check_rule(context, model, table, holds)[broken] += by;
    assert_true(log_density_of(context, model, table) == -INFINITY);
}

static void make_bill(double *row) {
    row[1] = rint(100 * exp(3 + normal())) / 100;
    row[2] = uniform() < 0.7 ? 0 : rint(500 * exponential()) / 100;
    row[3] = floor(3 * exponential());
    row[0] = rint(100 * (row[1] + row[2] + 2 * row[3])) / 100;
}

static bool bill_adds_up(const double *row) {
    return row[0] == rint(100 * (row[1] + row[2] + 2 * row[3])) / 100 && row[1] > 0 && row[2] >= 0;
}

static void a_total_adds_up_to_the_cent(void **state) {
    check_found(*state, make_bill, 4, bill_adds_up, 0, 0.01);
    check_found(*state, make_bill, 4, bill_adds_up, 0, 1e6);
}

/* The first block is whole, and interleaved with a number. The second lacks its first level. */
static void make_blocks(double *row) {
    row[(int64_t)below(3) * 2] = 1;
    row[1] = normal();
    row[3] = uniform() < 0.5;
    const int level = (int)below(7);
    row[5 + (level ? level - 1 : 0)] = level > 0;
}

static bool blocks_are_valid(const double *row) {
    return row[0] + row[2] + row[4] == 1 && row[0] * row[2] == 0 &&
           row[5] + row[6] + row[7] + row[8] + row[9] + row[10] <= 1;
}

static void one_hot_blocks_have_one_flag(void **state) {
    check_found(*state, make_blocks, 11, blocks_are_valid, 0, 1);
}

enum {
    SHARES = 12
};

static void make_shares(double *row) {
    double total = 0;
    for (int j = 0; j < SHARES; j++)
        total += row[j] = pow(normal(), 2);
    for (int j = 0; j < SHARES; j++)
        row[j] /= total;
}

static bool shares_are_whole(const double *row) {
    double total = 0;
    for (int j = 0; j < SHARES; j++)
        total += row[j] >= 0 ? row[j] : 9;
    return fabs(total - 1) < 1e-12;
}

static void shares_make_a_whole_and_keep_their_laws(void **state) {
    check_found(*state, make_shares, SHARES, shares_are_whole, 3, 0.01);
    const double *table = rows_from(make_shares, ROWS, SHARES);
    const double *samples = quick_samples(*state, fit_table(*state, table, ROWS, SHARES), DRAWS);
    for (int j = 0; j < SHARES; j++)
        assert_near(share_within(samples, DRAWS, SHARES, j, 0, 0.01),
                    share_within(table, ROWS, SHARES, j, 0, 0.01), 0.04);
}

/* One end is just after its start, and the other well after it. */
static void make_stay(double *row) {
    row[1] = 1000 * uniform();
    row[0] = row[1] + 20 * exponential();
    row[2] = row[1] + (1000 - row[1]) * uniform();
}

static bool ends_follow_start(const double *row) {
    return row[0] > row[1] && row[2] > row[1];
}

static void an_end_comes_after_its_start(void **state) {
    check_found(*state, make_stay, 3, ends_follow_start, 0, -200);
    check_found(*state, make_stay, 3, ends_follow_start, 2, -1000);
}

static void make_address(double *row) {
    row[1] = below(300);
    row[0] = fmod(row[1] * 7, 11);
    row[2] = 10 * fmod(row[0], 3);
}

static bool city_is_in_its_country(const double *row) {
    return row[0] == fmod(row[1] * 7, 11) && row[2] == 10 * fmod(row[0], 3);
}

static void a_category_fixes_those_that_follow_from_it(void **state) {
    sbdm_context_t *context = *state;
    double *table = rows_from(make_address, ROWS, 3);
    const sbdm_column_t codes[] = {category(0), category(1)};
    const sbdm_model_t *model = fit_with(
        context, (sbdm_model_options_t){.columns = codes, .column_count = 2, .least_people = 1},
        in64(table, ROWS, 3), NULL);
    assert_near(log_density_of(context, model, table),
                log(share_within(table, ROWS, 3, 1, table[1], table[1])), 0.01);
    check_rule(context, model, table, city_is_in_its_country)[0] = fmod(table[0] + 3, 9);
    assert_true(log_density_of(context, model, table) == -INFINITY);
}

static void make_gappy_total(double *row) {
    row[0] = normal();
    row[1] = normal();
    row[2] = row[0] + row[1];
    for (int j = 0; j < 3; j++)
        row[j] = uniform() < 0.1 ? NAN : row[j];
}

static bool total_holds_if_whole(const double *row) {
    return !isgreater(fabs(row[0] + row[1] - row[2]), 1e-12);
}

static void a_total_holds_wherever_no_gap_hides_it(void **state) {
    double *table = rows_from(make_gappy_total, ROWS, 3);
    const sbdm_column_t gaps[] = {with_gaps(0), with_gaps(1), with_gaps(2)};
    const sbdm_model_t *model = fit_declared(*state, in64(table, ROWS, 3), gaps, 3, 1);
    check_rule(*state, model, table, total_holds_if_whole);
    assert_true(log_density_of(*state, model, (double[]){1, 1, 1}) == -INFINITY);
}

static void make_balance(double *row) {
    row[0] = 100 * normal();
    row[1] = uniform() < 0.3 ? row[0] : 100 * normal();
}

static void a_column_repeats_an_earlier_one_as_often_as_it_did(void **state) {
    const double *samples =
        quick_samples(*state, fit_table(*state, rows_from(make_balance, ROWS, 2), ROWS, 2), DRAWS);
    double repeats = 0;
    for (int64_t i = 0; i < DRAWS; i++)
        repeats += samples[2 * i] == samples[2 * i + 1];
    assert_near(repeats / DRAWS, 0.3, 0.04);
}

static void unrelated_columns_get_no_rule(void **state) {
    enum {
        COLUMNS = 60,
        FEW = 40
    };
    const sbdm_model_t *model =
        fit_table(*state, normal_doubles((int64_t)FEW * COLUMNS), FEW, COLUMNS);
    assert_int_equal(sbdm_model_dimension(model), COLUMNS);
    assert_true(isfinite(log_density_of(*state, model, normal_doubles(COLUMNS))));
}

static void rows_that_are_drawn_again_do_not_depend_on_the_split(void **state) {
    sbdm_context_t *context = *state;
    const sbdm_model_t *model = fit_table(context, rows_from(make_stay, ROWS, 3), ROWS, 3);
    sbdm_sample_options_t options = {.size = sizeof options, .seed = 5, .steps = 4};
    double whole[200][3], part[200][3];
    assert_ok(sbdm_model_sample(context, model, NULL, &options, out64(whole[0], 200, 3)));
    for (; options.first_sample < 200; options.first_sample += 25)
        assert_ok(sbdm_model_sample(context, model, NULL, &options,
                                    out64(part[options.first_sample], 25, 3)));
    for (int i = 0; i < 600; i++)
        assert_near(part[i / 3][i % 3], whole[i / 3][i % 3],
                    sbdm_context_isa(context) == SBDM_ISA_PORTABLE ? 0.01 : 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_total_adds_up_to_the_cent),
                                       TEST(one_hot_blocks_have_one_flag),
                                       TEST(shares_make_a_whole_and_keep_their_laws),
                                       TEST(an_end_comes_after_its_start),
                                       TEST(a_category_fixes_those_that_follow_from_it),
                                       TEST(a_total_holds_wherever_no_gap_hides_it),
                                       TEST(a_column_repeats_an_earlier_one_as_often_as_it_did),
                                       TEST(unrelated_columns_get_no_rule),
                                       TEST(rows_that_are_drawn_again_do_not_depend_on_the_split)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
