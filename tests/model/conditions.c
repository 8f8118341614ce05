/* Conditions as users have them: labels, gaps, constants, and values that training never saw. */
#include "tables.h"

enum {
    ROWS = 3000,
    DRAWS = 1000
};

static sbdm_model_t *fit_given(sbdm_context_t *context, const double *x, const double *c,
                               int64_t columns, const sbdm_column_t *declared, int64_t steps) {
    const sbdm_model_options_t options = {sizeof options, &SMALL_NETWORK,
                                          .condition_columns = declared,
                                          .condition_column_count = declared != NULL};
    const sbdm_training_options_t training = steps_of_training(steps);
    sbdm_model_t *model = NULL;
    assert_ok(sbdm_model_create(context, &options, &model));
    assert_ok(sbdm_model_fit(context, until_the_end(model, destroy_model), in64(x, ROWS, 1),
                             in64(c, ROWS, columns), &training));
    return model;
}

static double mean_given(sbdm_context_t *context, const sbdm_model_t *model, const double *given) {
    return mean_of(
        samples_of(context, model, in64(given, 1, sbdm_model_condition_columns(model)), DRAWS),
        DRAWS, 1, 0);
}

static sbdm_status_t try_given(sbdm_context_t *context, const sbdm_model_t *model,
                               const double *given) {
    return sbdm_model_sample(context, model, in64(given, 1, sbdm_model_condition_columns(model)),
                             NULL, out64(doubles(1), 1, 1));
}

static void a_label_is_one_column_and_may_have_gaps(void **state) {
    sbdm_context_t *context = *state;
    double *x = normal_doubles(ROWS), *c = doubles(ROWS);
    for (int i = 0; i < ROWS; i++) {
        c[i] = i % 6 ? 10.0 * (i % 6) : NAN;
        x[i] += i % 2 ? 1 : -1;
    }
    const sbdm_column_t label = {sizeof label, 0, SBDM_COLUMN_CATEGORY, .gaps = 1};
    const sbdm_model_t *model = fit_given(context, x, c, 1, &label, 400);
    for (int i = 0; i < 6; i++)
        assert_near(mean_given(context, model, c + i), i % 2 ? 1 : -1, 0.2);
    assert_refused(
        try_given(context, model, &(double){25}),
        "condition is 25 at row 0, column 0 (counting from 0), a category that the fit never saw");
}

static void rounding_in_a_constant_is_not_amplified(void **state) {
    sbdm_context_t *context = *state;
    double *x = normal_doubles(ROWS), *c = doubles((int64_t)2 * ROWS);
    for (int64_t i = 0; i < ROWS; i++) {
        c[2 * i] = x[i] + 0.3 * normal();
        c[2 * i + 1] = i % 2 ? 0.3 : 0.1 + 0.2;
    }
    const sbdm_model_t *model = fit_given(context, x, c, 2, NULL, 1);
    assert_near(mean_given(context, model, (double[]){1, 0.3f}), 1 / 1.09, 0.04);
    assert_refused(try_given(context, model, (double[]){1, 0.4}),
                   "column 1 (counting from 0), but that column was always 0.3");
}

static void a_condition_far_outside_is_refused_unless_its_bounds_say_otherwise(void **state) {
    sbdm_context_t *context = *state;
    double *x = normal_doubles(ROWS), *c = doubles(ROWS);
    for (int i = 0; i < ROWS; i++) {
        c[i] = uniform();
        x[i] += 1000 * c[i];
    }
    const sbdm_model_t *model = fit_given(context, x, c, 1, NULL, 1);
    assert_near(mean_given(context, model, &(double){0.25}), 250, 0.2);
    assert_ok(try_given(context, model, &(double){1.3}));
    assert_refused(try_given(context, model, &(double){2}),
                   "condition is 2 at row 0, column 0 (counting from 0), outside");
    const sbdm_column_t wide = {sizeof wide, .lower = 0, .upper = 3};
    assert_ok(try_given(context, fit_given(context, x, c, 1, &wide, 1), &(double){2}));
}

/* The rows are checked in blocks, on many threads. */
static void the_first_bad_row_is_named_and_a_fraction_is_no_integer(void **state) {
    sbdm_context_t *context = *state;
    double *x = normal_doubles(ROWS), *c = doubles(ROWS);
    for (int i = 0; i < ROWS; i++)
        c[i] = below(500);
    const sbdm_column_t whole = {sizeof whole, 0, .kind = SBDM_COLUMN_INTEGER};
    const sbdm_model_t *model = fit_given(context, x, c, 1, &whole, 1);
    assert_refused(try_given(context, model, &(double){7.5}), "whole numbers");
    for (int i = ROWS / 2 - 1; i < ROWS; i++)
        c[i] = 5000;
    assert_refused(sbdm_model_sample(context, model, in64(c, ROWS, 1), NULL, out64(x, ROWS, 1)),
                   "at row 1499,");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_label_is_one_column_and_may_have_gaps),
        TEST(the_first_bad_row_is_named_and_a_fraction_is_no_integer),
        TEST(rounding_in_a_constant_is_not_amplified),
        TEST(a_condition_far_outside_is_refused_unless_its_bounds_say_otherwise)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
