/* The classifier tells two tables apart as well as their laws allow, and says by what. */
#include "tables.h"

enum {
    ROWS = 2000,
    WIDTH = 4
};

static void make_record(double *row) {
    row[0] = normal();
    row[1] = rint(2 * exp(3 + 0.5 * normal())) / 2;
    row[2] = rint(100 * (row[1] + 5 * exponential())) / 100;
    row[3] = 86400 * (18000 + below(900)) + 9 * 3600 + below(8 * 3600);
}

static sbdm_quality_t against_real(sbdm_context_t *context, make_fn *spoil) {
    double *other = rows_from(make_record, ROWS, WIDTH);
    for (int64_t i = 0; spoil && i < ROWS; i++)
        spoil(other + i * WIDTH);
    const sbdm_column_t declared = date(3);
    sbdm_quality_t quality = {.size = sizeof quality};
    assert_ok(sbdm_compare(context, in64(rows_from(make_record, ROWS, WIDTH), ROWS, WIDTH),
                           in64(other, ROWS, WIDTH), &declared, 1, &quality));
    return quality;
}

static void shift(double *row) {
    row[0] += 1;
}

static void the_auc_is_a_half_for_one_law_and_the_best_possible_for_a_shift(void **state) {
    const sbdm_quality_t alike = against_real(*state, NULL), shifted = against_real(*state, shift);
    assert_near(alike.detection_auc, 0.5, 0.035);
    assert_int_equal(alike.clue, SBDM_CLUE_NONE);
    assert_near(shifted.detection_auc, erfc(-0.5) / 2, 0.04);
    assert_int_equal(shifted.clue_column, 0);
}

static void blur_the_fare(double *row) {
    row[1] += (below(40) - 20) / 100;
}

static void move_the_hour(double *row) {
    row[3] += 3600 * below(24);
}

static void derived_features_give_rows_away(void **state) {
    sbdm_quality_t quality = against_real(*state, blur_the_fare);
    assert_between(quality.detection_auc, 0.95, 1);
    assert_true(quality.clue == SBDM_CLUE_LAST_DIGITS && quality.clue_column == 1);
    quality = against_real(*state, move_the_hour);
    assert_near(quality.detection_auc, 5.0 / 6, 0.03);
    assert_true(quality.clue == SBDM_CLUE_HOUR && quality.clue_column == 3);
}

static void a_fit_reports_what_its_samples_lack(void **state) {
    double *table = normal_doubles(4 * (int64_t)ROWS);
    assert_near(
        quality_of(*state, fit_declared(*state, in64(table, 2 * (int64_t)ROWS, 2), NULL, 0, 60))
            .detection_auc,
        0.5, 0.12);
    for (int64_t i = 0; i < 2 * (int64_t)ROWS; i++)
        table[2 * i + 1] = copysign(table[2 * i], table[2 * i + 1]) + 0.01 * normal();
    assert_between(
        quality_of(*state, fit_declared(*state, in64(table, 2 * (int64_t)ROWS, 2), NULL, 0, 60))
            .detection_auc,
        0.75, 1);
}

static void tables_that_do_not_match_are_refused(void **state) {
    sbdm_context_t *context = *state;
    const double *cells = normal_doubles(60);
    sbdm_quality_t quality = {.size = sizeof quality};
    assert_refused(sbdm_compare(context, in64(cells, 20, 3), in64(cells, 30, 2), NULL, 0, &quality),
                   "columns");
    assert_refused(sbdm_compare(context, in64(cells, 20, 3), in64(cells, 2, 3), NULL, 0, &quality),
                   "rows");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_auc_is_a_half_for_one_law_and_the_best_possible_for_a_shift),
        TEST(derived_features_give_rows_away), TEST(a_fit_reports_what_its_samples_lack),
        TEST(tables_that_do_not_match_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
