/* Fitting: what is learned, the budget and the report, and what a failure leaves behind. */
#include "models.h"

enum {
    ROWS = 3000
};

static sbdm_training_report_t report_of(sbdm_context_t *context, const sbdm_model_t *model) {
    sbdm_training_report_t report = {.size = sizeof report};
    assert_ok(sbdm_model_training_report(context, model, &report));
    return report;
}

static void two_modes_are_learned_and_the_report_adds_up(void **state) {
    sbdm_context_t *context = *state;
    sbdm_model_t *model = unscaled_model(context);
    const sbdm_training_options_t options = steps_of_training(1500);
    assert_ok(sbdm_model_fit(context, model, in64(two_modes(ROWS), ROWS, 1), NULL, &options));
    assert_between(distance_from_two_modes(samples_of(context, model, NULL, ROWS), ROWS), 0, 0.04);

    const sbdm_training_report_t report = report_of(context, model);
    assert_int_equal(report.training_rows + report.validation_rows, ROWS);
    double *curve = doubles(3 * report.checkpoints);
    assert_ok(sbdm_model_loss_curve(context, model, out64(curve, report.checkpoints, 3)));
    assert_true(curve[0] == 0 && curve[2] == report.first_loss &&
                report.best_loss < report.first_loss);
    assert_true(curve[3 * report.checkpoints - 3] == (double)report.steps);
    for (int64_t i = 0; i < report.checkpoints; i++)
        if (curve[3 * i] >= (double)report.best_step)
            assert_true(curve[3 * i] == (double)report.best_step
                            ? curve[3 * i + 2] == report.best_loss
                            : curve[3 * i + 2] > report.best_loss);
    sbdm_model_destroy(model);
}

static void a_condition_steers_the_samples(void **state) {
    sbdm_context_t *context = *state;
    double *c = doubles(ROWS), *x = doubles(ROWS);
    for (int i = 0; i < ROWS; i++) {
        c[i] = 100 + 4 * uniform() - 2;
        x[i] = pow(c[i] - 100, 2) + 0.3 * normal();
    }
    sbdm_model_t *model = fitted_model(context, in64(x, ROWS, 1), in64(c, ROWS, 1), 1500);
    for (int offset = -1; offset <= 1; offset++) {
        const double *samples =
            samples_of(context, model, in64(&(double){100 + offset}, 1, 1), 1000);
        assert_near(mean_of(samples, 1000, 1, 0), offset * offset, 0.08);
        assert_near(sqrt(covariance_of(samples, 1000, 1, 0, 0)), 0.3, 0.05);
    }
    assert_refused(sbdm_model_sample(context, model, NULL, NULL, out64(x, 2, 1)),
                   "condition is NULL");
    assert_refused(sbdm_model_sample(context, model, in64(c, 3, 1), NULL, out64(x, 2, 1)),
                   "3 rows");
    sbdm_model_destroy(model);
}

static void the_textbook_method_learns_in_either_score(void **state) {
    sbdm_context_t *context = *state;
    enum {
        STEPS = 60
    };
    double times[STEPS + 1], *samples = doubles(ROWS);
    assert_ok(sbdm_time_grid(context, SBDM_GRID_UNIFORM, 3, 0, STEPS, times));
    const sbdm_model_options_t methods[] = {
        {sizeof *methods, &SMALL_NETWORK, .form = SBDM_FORM_RELATIVE_SCORE,
         .scaling = SBDM_SCALING_NONE, .horizon = 3, .training_times = times,
         .training_time_count = STEPS},
        {sizeof *methods, &SMALL_NETWORK, .form = SBDM_FORM_SCORE, .scaling = SBDM_SCALING_NONE,
         .horizon = 3, .last_time = 0.02, .time_draw = SBDM_TIME_DRAW_UNIFORM}};
    const sbdm_training_options_t training = steps_of_training(1500);
    const sbdm_sample_options_t sampling = {.size = sizeof sampling,
                                            .steps = STEPS,
                                            .scheme = SBDM_SCHEME_EXPONENTIAL,
                                            .grid = SBDM_GRID_UNIFORM};
    for (int i = 0; i < COUNT(methods); i++) {
        sbdm_model_t *model = NULL;
        assert_ok(sbdm_model_create(context, &methods[i], &model));
        assert_ok(sbdm_model_fit(context, model, in64(two_modes(ROWS), ROWS, 1), NULL, &training));
        assert_ok(sbdm_model_sample(context, model, NULL, &sampling, out64(samples, ROWS, 1)));
        assert_between(distance_from_two_modes(samples, ROWS), 0, 0.08);
        sbdm_model_destroy(model);
    }
}

static void noise_is_not_learned_by_heart(void **state) {
    sbdm_context_t *context = *state;
    sbdm_model_t *model = fitted_model(context, in64(normal_doubles(600), 60, 10), NULL, 4000);
    const sbdm_training_report_t report = report_of(context, model);
    assert_int_equal(report.stop, SBDM_STOP_NO_IMPROVEMENT);
    assert_true(report.best_step < 300 && report.steps < 2300);
    sbdm_model_destroy(model);
}

static void a_time_budget_ends_a_fit(void **state) {
    sbdm_context_t *context = *state;
    sbdm_model_t *model = small_model(context);
    sbdm_training_options_t options = steps_of_training(0);
    options.seconds = 0.05;
    options.patience = 1;
    assert_ok(sbdm_model_fit(context, model, in64(two_modes(ROWS), ROWS, 1), NULL, &options));
    assert_int_equal(report_of(context, model).stop, SBDM_STOP_SECONDS);
    sbdm_model_destroy(model);
}

static int32_t cancel_at_step_500(void *user, const sbdm_progress_t *progress) {
    (void)user;
    return progress->stage == SBDM_STAGE_TRAINING && progress->done == 500;
}

static void cancelling_keeps_the_best_so_far(void **state) {
    sbdm_context_t *context = *state;
    sbdm_model_t *model = unscaled_model(context);
    sbdm_context_set_progress(context, cancel_at_step_500, NULL);
    assert_fails(sbdm_model_fit(context, model, in64(two_modes(ROWS), ROWS, 1), NULL, NULL),
                 SBDM_CANCELLED, "cancelled");
    sbdm_context_set_progress(context, NULL, NULL);
    assert_int_equal(report_of(context, model).stop, SBDM_STOP_CANCELLED);
    assert_int_equal(report_of(context, model).steps, 500);
    assert_between(distance_from_two_modes(samples_of(context, model, NULL, ROWS), ROWS), 0, 0.08);
    sbdm_model_destroy(model);
}

static void refused_data_names_its_place_and_spares_the_model(void **state) {
    sbdm_context_t *context = *state;
    double *x = normal_doubles(300), *c = normal_doubles(100);
    sbdm_model_t *model = fitted_model(context, in64(x, 100, 3), NULL, 30);
    const double *before = samples_of(context, model, NULL, 5);
    c[99] = -INFINITY;
    assert_refused(sbdm_model_fit(context, model, in64(x, 100, 3), in64(c, 100, 1), NULL),
                   "condition is infinite at row 99, column 0");
    x[17 * 3 + 2] = NAN;
    assert_refused(sbdm_model_fit(context, model, in64(x, 100, 3), NULL, NULL),
                   "data is NaN at row 17, column 2");
    x[17 * 3 + 2] = 1e300;
    assert_refused(sbdm_model_fit(context, model, in64(x, 100, 3), NULL, NULL), "row 17, column 2");
    assert_memory_equal(samples_of(context, model, NULL, 5), before, 15 * sizeof *before);
    sbdm_model_destroy(model);
}

static void divergence_is_an_error_and_never_a_model(void **state) {
    sbdm_context_t *context = *state;
    const sbdm_network_options_t reckless = {sizeof reckless, 32, 1, 1e3, 0, 17, 1, 0, 0};
    const sbdm_model_options_t options = {.size = sizeof options, .network = &reckless};
    sbdm_model_t *model = NULL;
    assert_ok(sbdm_model_create(context, &options, &model));
    assert_fails(sbdm_model_fit(context, model, in64(two_modes(ROWS), ROWS, 1), NULL, NULL),
                 SBDM_NOT_FINITE, "diverged");
    assert_fails(sbdm_model_sample(context, model, NULL, NULL, out64(doubles(1), 1, 1)),
                 SBDM_NOT_READY, "not been fitted");
    sbdm_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(two_modes_are_learned_and_the_report_adds_up),
                                       TEST(a_condition_steers_the_samples),
                                       TEST(the_textbook_method_learns_in_either_score),
                                       TEST(noise_is_not_learned_by_heart),
                                       TEST(a_time_budget_ends_a_fit),
                                       TEST(cancelling_keeps_the_best_so_far),
                                       TEST(refused_data_names_its_place_and_spares_the_model),
                                       TEST(divergence_is_an_error_and_never_a_model)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
