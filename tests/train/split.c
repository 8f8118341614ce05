/* The validation split, and what it does with duplicate rows. */
#include "train/split.h"
#include "support.h"

static sbi_split_t split_of(sbdm_context_t *context, const double *values, int64_t rows,
                            double share) {
    const sbdm_training_options_t options = {.validation_share = share};
    sbi_split_t split = {0};
    assert_ok(sbi_split(context, in64(values, rows, 1), NULL, &options, &split));
    bool *seen = memory(rows, sizeof *seen);
    assert_int_equal(split.training.count + split.validation.count, rows);
    for (int64_t i = 0; i < split.training.count; i++)
        seen[split.training.rows[i]] = true;
    for (int64_t i = 0; i < split.validation.count; i++)
        seen[split.validation.rows[i]] = true;
    assert_null(memchr(seen, 0, (size_t)rows));
    return split;
}

static double *cycle(int64_t rows, int64_t distinct) {
    double *values = doubles(rows);
    for (int64_t i = 0; i < rows; i++)
        values[i] = (double)(i % distinct);
    return values;
}

static void the_share_is_held_out_up_to_a_cap(void **state) {
    assert_int_equal(split_of(*state, cycle(1000, 1000), 1000, 0).validation.count, 0);
    assert_near((double)split_of(*state, cycle(1000, 1000), 1000, 0.1).validation.count, 100, 1);
    assert_near((double)split_of(*state, cycle(50000, 50000), 50000, 0.1).validation.count, 2048,
                1);
    for (int64_t rows = 2; rows < 12; rows++)
        assert_between((double)split_of(*state, cycle(rows, rows), rows, 0.1).validation.count, 1,
                       (double)rows - 1);
}

static void the_seed_has_no_say(void **state) {
    sbdm_context_t *context = *state;
    const double *values = normal_doubles(200);
    const sbdm_training_options_t options = {.seed = 9, .validation_share = 0.1};
    sbi_split_t split = {0};
    assert_ok(sbi_split(context, in64(values, 200, 1), NULL, &options, &split));
    assert_memory_equal(split.validation.rows, split_of(context, values, 200, 0.1).validation.rows,
                        (size_t)split.validation.count * sizeof(int64_t));
}

static void copies_of_a_row_stay_together(void **state) {
    const double *values = cycle(900, 300);
    const sbi_subset_t held = split_of(*state, values, 900, 0.1).validation;
    int copies[300] = {0};
    for (int64_t i = 0; i < held.count; i++)
        copies[(int)values[held.rows[i]]]++;
    for (int i = 0; i < 300; i++)
        assert_true(copies[i] == 0 || copies[i] == 3);
    assert_near((double)held.count, 90, 3);
}

static void both_sides_get_their_share_of_an_atom(void **state) {
    const double *values = cycle(1000, 4);
    const sbi_subset_t held = split_of(*state, values, 1000, 0.1).validation;
    double copies[4] = {0};
    for (int64_t i = 0; i < held.count; i++)
        copies[(int)values[held.rows[i]]]++;
    for (int i = 0; i < 4; i++)
        assert_near(copies[i], 25, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_share_is_held_out_up_to_a_cap), TEST(the_seed_has_no_say),
        TEST(copies_of_a_row_stay_together), TEST(both_sides_get_their_share_of_an_atom)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
