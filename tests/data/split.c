/* The validation split, and what it does with duplicate rows. */
#include "data/split.h"
#include "support.h"

static sbi_split_t split_table(sbdm_context_t *context, const sbdm_input_t *data, sbdm_rows_t about,
                               double share) {
    const int64_t rows = data->rows;
    sbi_split_t split = {0};
    assert_ok(
        sbi_split(context, &(sbi_joined_t){.cells = {{.view = data}}}, &about, share, &split));
    bool *seen = memory(rows, sizeof *seen);
    assert_int_equal(split.training.count + split.validation.count - split.lent, rows);
    for (int64_t i = 0; i < split.training.count; i++)
        seen[split.training.rows[i]] = true;
    for (int64_t i = 0; i < split.validation.count; i++)
        seen[split.validation.rows[i]] = true;
    assert_null(memchr(seen, 0, (size_t)rows));
    return split;
}

static sbi_split_t split_of(sbdm_context_t *context, const double *values, int64_t rows,
                            double share) {
    return split_table(context, in64(values, rows, 1), (sbdm_rows_t){0}, share);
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

static void the_order_of_the_rows_has_no_say(void **state) {
    double *values = normal_doubles(200), *reversed = doubles(200);
    for (int i = 0; i < 200; i++)
        reversed[199 - i] = values[i];
    const sbi_subset_t a = split_of(*state, values, 200, 0.1).validation,
                       b = split_of(*state, reversed, 200, 0.1).validation;
    assert_int_equal(a.count, b.count);
    for (int64_t i = 0; i < a.count; i++)
        assert_int_equal(a.rows[i], 199 - b.rows[i]);
}

enum {
    PEOPLE = 300,
    COLUMNS = 10
};

/* Of the held-out rows, the share whose person is also trained on. Row i is person i % PEOPLE's. */
static double leak_of(const sbi_split_t *split) {
    bool trained[PEOPLE] = {0};
    double leaked = 0;
    for (int64_t i = 0; i < split->training.count; i++)
        trained[split->training.rows[i] % PEOPLE] = true;
    for (int64_t i = 0; i < split->validation.count; i++)
        leaked += trained[split->validation.rows[i] % PEOPLE];
    return leaked / (double)split->validation.count;
}

static void a_persons_rows_are_found_and_stay_together(void **state) {
    const struct {
        int64_t visits;
        int fixed; /* columns; the others are new at each visit */
        double jitter, step;
    } cases[] = {{12, 10, 0, 0},   {5, 9, 0, 0},     {5, 4, 0, 0},
                 {5, 10, 1e-3, 0}, {3, 10, 0.03, 0}, {5, 9, 0, 0.02}};
    for (int k = 0; k < COUNT(cases); k++) {
        const int64_t rows = PEOPLE * cases[k].visits;
        const double *people = normal_doubles((int64_t)PEOPLE * COLUMNS);
        double *table = normal_doubles(rows * COLUMNS);
        for (int64_t i = 0; i < rows * COLUMNS; i++) {
            if (i % COLUMNS < cases[k].fixed)
                table[i] = people[i % ((int64_t)PEOPLE * COLUMNS)] + cases[k].jitter * table[i];
            table[i] = cases[k].step > 0 ? rint(table[i] / cases[k].step) : table[i];
        }
        const sbi_split_t split =
            split_table(*state, in64(table, rows, COLUMNS), (sbdm_rows_t){0}, 0.1);
        assert_between(leak_of(&split), 0, 0.02);
        assert_near(split.copies / (double)cases[k].visits, 1, 0.1);
        assert_near((double)split.validation.count / (double)rows, 0.1, 0.01);
    }
}

static void strangers_and_rare_clusters_are_no_repeats(void **state) {
    enum {
        ROWS = 2000,
        FAR = 50
    };
    for (int64_t columns = 1; columns <= 81; columns *= 3) {
        double *table = normal_doubles(ROWS * columns);
        for (int64_t i = 0; i < (int64_t)4 * FAR * columns; i++) {
            const int64_t cluster = i / columns / FAR;
            table[i] += 100 * (double)(cluster + 1);
        }
        assert_true(split_table(*state, in64(table, ROWS, columns), (sbdm_rows_t){0}, 0.1).copies ==
                    1);
    }
}

static void given_groups_and_held_out_rows_are_kept_to(void **state) {
    enum {
        ROWS = 4 * PEOPLE
    };
    int64_t groups[ROWS];
    uint8_t held_out[ROWS];
    for (int i = 0; i < ROWS; i++) {
        groups[i] = -(i % PEOPLE);
        held_out[i] = i < 7;
    }
    const sbdm_input_t *data = in64(normal_doubles(ROWS), ROWS, 1);
    sbi_split_t split = split_table(*state, data, (sbdm_rows_t){.groups = groups}, 0.1);
    assert_true(leak_of(&split) == 0 && split.validation.count == ROWS / 10);
    split = split_table(*state, data, (sbdm_rows_t){.held_out = held_out}, 0.1);
    assert_int_equal(split.validation.count, 7);
    for (int i = 0; i < 7; i++)
        assert_true(split.validation.rows[i] < 7);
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

/* Whichever row it is, training has it, and validation has it at the same share. */
static void both_sides_get_their_share_of_a_heavy_row(void **state) {
    enum {
        ROWS = 300
    };
    const sbdm_input_t *data = in64(normal_doubles(ROWS), ROWS, 1);
    double *weights = doubles(ROWS);
    for (int64_t heavy = 0; heavy < 50; heavy++) {
        for (int64_t i = 0; i < ROWS; i++)
            weights[i] = i == heavy ? (ROWS - 1) / 3.0 : 1;
        const sbi_split_t split =
            split_table(*state, data, (sbdm_rows_t){.weights = in64(weights, ROWS, 1)}, 0.1);
        for (int side = 0; side < 2; side++) {
            const sbi_subset_t *rows = side ? &split.validation : &split.training;
            double share = 0;
            for (int64_t i = 0; i < 1000; i++)
                share += (sbi_row_among(rows, i, 1000) == heavy) / 1000.0;
            assert_near(share, 0.25, 0.002);
        }
    }
}

static void people_are_found_at_any_count_and_tightness(void **state) {
    enum {
        ROWS = 1500
    };
    static const double jitters[] = {0, 1e-3, 0.03, 0.1};
    static const int64_t counts[] = {12, 20, 28, 32, 50, 125, 375};
    for (int k = 0; k < COUNT(counts) * COUNT(jitters); k++) {
        const int64_t count = counts[k / COUNT(jitters)];
        const double jitter = jitters[k % COUNT(jitters)],
                     *people = normal_doubles(count * COLUMNS);
        double *table = normal_doubles((int64_t)ROWS * COLUMNS);
        for (int64_t i = 0; i < (int64_t)ROWS * COLUMNS; i++)
            table[i] = people[i % (count * COLUMNS)] + jitter * table[i];
        const sbi_split_t split =
            split_table(*state, in64(table, ROWS, COLUMNS), (sbdm_rows_t){0}, 0.1);
        assert_near((double)split.group_count / (double)count, 1, 0.05);
    }
}

static void two_numbers_that_repeat_are_a_person(void **state) {
    enum {
        ROWS = 2000,
        PATIENTS = 50
    };
    double *table = normal_doubles((int64_t)ROWS * COLUMNS);
    for (int64_t i = 0; i < ROWS; i++) {
        double *row = table + i * COLUMNS;
        row[0] = i < PATIENTS ? floor(30 + 60 * uniform()) : table[i % PATIENTS * COLUMNS];
        row[1] = i < PATIENTS ? rint(300 + 100 * normal()) / 10 : table[i % PATIENTS * COLUMNS + 1];
    }
    assert_near(
        (double)split_table(*state, in64(table, ROWS, COLUMNS), (sbdm_rows_t){0}, 0.1).group_count,
        PATIENTS, 1);
}

static void clusters_in_the_plane_are_no_people(void **state) {
    enum {
        ROWS = 4000
    };
    for (int side = 3; side <= 5; side++) {
        for (int tightness = 0; tightness < 3; tightness++) {
            double *table = normal_doubles((int64_t)2 * ROWS);
            for (int i = 0; i < 2 * ROWS; i++)
                table[i] = floor(side * uniform()) + 0.1 / pow(4, tightness) * table[i];
            assert_int_equal(
                split_table(*state, in64(table, ROWS, 2), (sbdm_rows_t){0}, 0.1).group_count, ROWS);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(clusters_in_the_plane_are_no_people),
                                       TEST(two_numbers_that_repeat_are_a_person),
                                       TEST(people_are_found_at_any_count_and_tightness),
                                       TEST(the_share_is_held_out_up_to_a_cap),
                                       TEST(the_order_of_the_rows_has_no_say),
                                       TEST(a_persons_rows_are_found_and_stay_together),
                                       TEST(strangers_and_rare_clusters_are_no_repeats),
                                       TEST(given_groups_and_held_out_rows_are_kept_to),
                                       TEST(both_sides_get_their_share_of_a_heavy_row),
                                       TEST(copies_of_a_row_stay_together),
                                       TEST(both_sides_get_their_share_of_an_atom)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
