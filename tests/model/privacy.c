/* A model gives back neither its people nor who they were. */
#include "tables.h"

enum {
    PEOPLE = 100,
    COLUMNS = 10,
    DRAWS = 1000
};

/* Within a third of the 2.1 at which a stranger usually is from the nearest person. */
static double near_copies(const double *people, const double *samples, int64_t stride) {
    double count = 0;
    for (int64_t i = 0; i < (int64_t)DRAWS * PEOPLE; i++) {
        double squares = 0;
        for (int j = 0; j < COLUMNS; j++)
            squares += pow(samples[i / PEOPLE * stride + j] - people[i % PEOPLE * COLUMNS + j], 2);
        count += squares < 0.5;
    }
    return count / DRAWS;
}

static void
people_with_many_rows_are_not_copied_unless_the_user_says_they_are_strangers(void **state) {
    enum {
        ROWS = 20 * PEOPLE
    };
    sbdm_context_t *context = *state;
    const double *people = normal_doubles((int64_t)PEOPLE * COLUMNS);
    double *table = normal_doubles((int64_t)ROWS * (COLUMNS + 1));
    int64_t ids[ROWS];
    for (int64_t i = 0; i < ROWS; i++) {
        memcpy(table + i * (COLUMNS + 1), people + i % PEOPLE * COLUMNS, COLUMNS * sizeof *table);
        ids[i] = i;
    }
    const sbdm_rows_t strangers = {sizeof strangers, ROWS, .groups = ids};
    for (int told = 0; told < 2; told++) {
        const sbdm_training_options_t options = {sizeof options, .steps = 1200,
                                                 .rows = told ? &strangers : NULL};
        sbdm_model_t *model = declared_model(context, NULL, 0);
        assert_ok(sbdm_model_fit(context, model, in64(table, ROWS, COLUMNS + 1), NULL, &options));
        assert_between(near_copies(people, samples_of(context, model, NULL, DRAWS), COLUMNS + 1),
                       told ? 0.2 : 0, told ? 1 : 0.01);
        assert_int_equal(quality_of(context, model).groups, told ? ROWS : PEOPLE);
    }
}

/* The variance of the samples along a member's direction, and along a stranger's. */
static void few_rows_of_many_columns_do_not_show_who_they_were(void **state) {
    enum {
        ROWS = 30,
        WIDE = 150
    };
    const double *rows = normal_doubles((int64_t)2 * ROWS * WIDE);
    const double *samples = quick_samples(*state, fit_table(*state, rows, ROWS, WIDE), DRAWS);
    double variances[2] = {0}, along[DRAWS];
    for (int64_t k = 0; k < (int64_t)2 * ROWS; k++) {
        for (int64_t i = 0; i < DRAWS; i++) {
            along[i] = 0;
            for (int64_t j = 0; j < WIDE; j++)
                along[i] += samples[i * WIDE + j] * rows[k * WIDE + j];
        }
        variances[k >= ROWS] += covariance_of(along, DRAWS, 1, 0, 0);
    }
    assert_between(variances[0] / variances[1], 0.7, 1.4); /* the sample covariance gives 6 */
}

static void a_file_holds_no_cell_of_a_continuous_column(void **state) {
    enum {
        ROWS = 400,
        KINDS = 4
    };
    sbdm_context_t *context = *state;
    double table[ROWS][KINDS];
    for (int i = 0; i < ROWS; i++) {
        table[i][0] = normal();
        table[i][1] = uniform();
        table[i][2] = exp(2 * normal());
        table[i][3] = table[i][0] + table[i][2];
    }
    const sbdm_model_t *model = fit_table(context, table[0], ROWS, KINDS);
    size_t bytes = 0;
    assert_ok(sbdm_model_serialize(context, model, NULL, 0, &bytes));
    double *file = memory((int64_t)bytes, 1);
    assert_ok(sbdm_model_serialize(context, model, file, bytes, &bytes));
    for (size_t k = 0; k < bytes / sizeof *file; k++)
        for (int i = 0; i < ROWS * KINDS; i++)
            if (file[k] == table[i / KINDS][i % KINDS])
                fail_msg("the file has row %d, column %d", i / KINDS, i % KINDS);
}

/* A condition may go half its range beyond either end, and those limits are in the file. */
static void a_conditions_limits_do_not_give_its_extremes_away(void **state) {
    enum {
        ROWS = 400
    };
    sbdm_context_t *context = *state;
    const double *given = normal_doubles(ROWS);
    const sbdm_model_t *model = until_the_end(
        fitted_model(context, in64(normal_doubles(ROWS), ROWS, 1), in64(given, ROWS, 1), 1),
        destroy_model);
    double least = 0, most = 0;
    for (int i = 0; i < ROWS; i++) {
        least = fmin(least, given[i]);
        most = fmax(most, given[i]);
    }
    for (int side = -1; side <= 1; side += 2) {
        const double limit = (least + most) / 2 + side * (most - least + 1e-5),
                     beyond = limit + side * (most - least) / 16;
        const sbdm_output_t *sample = out64(doubles(1), 1, 1);
        assert_ok(sbdm_model_sample(context, model, in64(&limit, 1, 1), NULL, sample));
        assert_refused(sbdm_model_sample(context, model, in64(&beyond, 1, 1), NULL, sample),
                       "outside");
    }
}

/* Adds the AUC of telling members by their density, the strangers' nats over uniform answers, and
 * the report's AUC. */
static void fit_a_survey(sbdm_context_t *context, double sums[3]) {
    enum {
        ROWS = 200,
        QUESTIONS = 12
    };
    sbdm_column_t columns[QUESTIONS];
    double answers[2 * ROWS][QUESTIONS], densities[2 * ROWS], auc = 0;
    for (int i = 0; i < 2 * ROWS; i++) {
        const double leaning = below(4);
        for (int j = 0; j < QUESTIONS; j++) {
            answers[i][j] = uniform() < 0.4 ? leaning : below(4);
            columns[j] = category(j);
        }
    }
    const sbdm_model_t *model =
        fit_declared(context, in64(answers[0], ROWS, QUESTIONS), columns, QUESTIONS, 1000);
    for (int i = 0; i < 2 * ROWS; i++)
        densities[i] = log_density_of(context, model, answers[i]);
    for (int i = 0; i < ROWS * ROWS; i++)
        auc += (densities[i / ROWS] > densities[ROWS + i % ROWS]) / (double)(ROWS * ROWS);
    sums[0] += auc;
    sums[1] += mean_of(densities + ROWS, ROWS, 1, 0) + QUESTIONS * log(4);
    sums[2] += quality_of(context, model).membership_auc;
}

static void a_small_survey_is_not_learned_by_heart_and_the_report_says_so(void **state) {
    enum {
        SURVEYS = 4
    };
    double sums[3] = {0};
    for (int k = 0; k < SURVEYS; k++)
        fit_a_survey(*state, sums);
    assert_between(sums[0] / SURVEYS, 0.5, 0.75);
    assert_between(sums[1] / SURVEYS, 0.3, 2);
    assert_near(sums[2] / SURVEYS, sums[0] / SURVEYS, 0.1); /* three standard errors */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_small_survey_is_not_learned_by_heart_and_the_report_says_so),
        TEST(people_with_many_rows_are_not_copied_unless_the_user_says_they_are_strangers),
        TEST(a_conditions_limits_do_not_give_its_extremes_away),
        TEST(few_rows_of_many_columns_do_not_show_who_they_were),
        TEST(a_file_holds_no_cell_of_a_continuous_column)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
