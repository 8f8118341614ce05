/* A user's approximator in a model: already trained, in every form, or to be trained. */
#include "models.h"

#include <stdlib.h>

enum {
    DRAWS = 8000,
    BINS = 24
};

static const double MEAN = 3, VARIANCE = 0.25;

/* The exact answer for N(MEAN, VARIANCE), in the form that `instance` points to. */
static sbdm_status_t exact_gaussian(const void *instance, const sbdm_batch_t *batch) {
    for (int64_t i = 0; i < batch->rows; i++) {
        const double t = batch->times[i], a = exp(-t), s = sqrt(-expm1(-2 * t)),
                     y = batch->inputs[i];
        const double score = (a * MEAN - y) / (a * a * VARIANCE + s * s),
                     denoised = (y + s * s * score) / a;
        const double forms[] = {[SBDM_FORM_VELOCITY] = (denoised - a * y) / s,
                                [SBDM_FORM_DENOISED] = denoised,
                                [SBDM_FORM_NOISE] = -s * score,
                                [SBDM_FORM_SCORE] = score,
                                [SBDM_FORM_RELATIVE_SCORE] = 2 * score + 2 * y};
        batch->outputs[i] = (float)forms[*(const sbdm_form_t *)instance];
    }
    return SBDM_OK;
}

static void every_form_of_a_pretrained_score_gives_the_data_law(void **state) {
    sbdm_context_t *context = *state;
    for (sbdm_form_t form = SBDM_FORM_VELOCITY; form <= SBDM_FORM_RELATIVE_SCORE; form++) {
        const sbdm_approximator_t slots = {
            .size = sizeof slots, .user = &form, .evaluate = exact_gaussian};
        const sbdm_model_options_t options = {.size = sizeof options, .form = form};
        sbdm_model_t *model = NULL;
        assert_ok(sbdm_model_create_pretrained(context, &slots, 1, 0, &options, &model));
        const double *samples = samples_of(context, model, NULL, DRAWS);
        assert_near(mean_of(samples, DRAWS, 1, 0), MEAN, 0.025);
        assert_near(covariance_of(samples, DRAWS, 1, 0, 0), VARIANCE, 0.02);
        assert_fails(sbdm_model_fit(context, model, in64(samples, 9, 1), NULL, NULL),
                     SBDM_UNSUPPORTED, "pretrained");
        sbdm_model_destroy(model);
    }
}

/* Least squares of the target on the input, in each bin of time. */
typedef struct {
    double products[BINS];
    double squares[BINS];
} slopes_t;

static int bin_of(float time) {
    return (int)fmin(fmax((time + 1.2) / 2 * BINS, 0), BINS - 1);
}

static sbdm_status_t slopes_create(sbdm_context_t *context, void *user, const sbdm_shape_t *shape,
                                   void **instance) {
    (void)context;
    (void)user;
    assert_true(shape->inputs == 1 && shape->outputs == 1 && shape->conditions == 0);
    *instance = calloc(1, sizeof(slopes_t));
    return *instance ? SBDM_OK : SBDM_OUT_OF_MEMORY;
}

static sbdm_status_t slopes_evaluate(const void *instance, const sbdm_batch_t *batch) {
    const slopes_t *self = instance;
    for (int64_t i = 0; i < batch->rows; i++) {
        const int bin = bin_of(batch->times[i]);
        batch->outputs[i] =
            (float)(self->products[bin] / (self->squares[bin] + 1) * batch->inputs[i]);
    }
    return SBDM_OK;
}

static sbdm_status_t slopes_train(sbdm_context_t *context, void *instance,
                                  const sbdm_batch_t *batch, double *loss) {
    (void)context;
    slopes_t *self = instance;
    *loss = 1;
    for (int64_t i = 0; i < batch->rows; i++) {
        self->products[bin_of(batch->times[i])] += batch->inputs[i] * batch->targets[i];
        self->squares[bin_of(batch->times[i])] += batch->inputs[i] * batch->inputs[i];
    }
    return SBDM_OK;
}

static sbdm_status_t give_up(sbdm_context_t *context, void *instance, const sbdm_batch_t *batch,
                             double *loss) {
    return batch->budget_spent < 0.01 ? slopes_train(context, instance, batch, loss)
                                      : SBDM_CALLBACK_FAILED;
}

static sbdm_model_t *slopes_model(sbdm_context_t *context, bool failing) {
    const sbdm_approximator_t slots = {.size = sizeof slots,
                                       .evaluate = slopes_evaluate,
                                       .create = slopes_create,
                                       .destroy = free,
                                       .train_step = failing ? give_up : slopes_train};
    const sbdm_model_options_t options = {
        .size = sizeof options, .approximator = &slots, .scaling = SBDM_SCALING_NONE, .horizon = 3};
    sbdm_model_t *model = NULL;
    assert_ok(sbdm_model_create(context, &options, &model));
    return model;
}

static void a_users_approximator_is_trained_through_the_vtable(void **state) {
    sbdm_context_t *context = *state;
    double *data = normal_doubles(DRAWS);
    for (int i = 0; i < DRAWS; i++)
        data[i] *= 0.5;
    sbdm_model_t *model = slopes_model(context, false);
    assert_ok(sbdm_model_fit(context, model, in64(data, DRAWS, 1), NULL, NULL));
    assert_near(covariance_of(samples_of(context, model, NULL, DRAWS), DRAWS, 1, 0, 0), 0.25,
                0.025);
    sbdm_model_destroy(model);
}

static void its_failure_ends_the_fit_and_is_named(void **state) {
    sbdm_context_t *context = *state;
    sbdm_model_t *model = slopes_model(context, true);
    assert_fails(sbdm_model_fit(context, model, in64(normal_doubles(99), 99, 1), NULL, NULL),
                 SBDM_CALLBACK_FAILED, "train_step");
    assert_int_equal(sbdm_model_columns(model), 0);
    sbdm_model_destroy(model);

    const sbdm_approximator_t untrainable = {.size = sizeof untrainable,
                                             .evaluate = exact_gaussian};
    const sbdm_model_options_t options = {.size = sizeof options, .approximator = &untrainable};
    assert_refused(sbdm_model_create(context, &options, &model), "no train_step");
    assert_null(model);
}

static sbdm_status_t slopes_size(const void *instance, size_t *bytes) {
    (void)instance;
    *bytes = sizeof(slopes_t);
    return SBDM_OK;
}

static sbdm_status_t slopes_save(const void *instance, void *state, size_t bytes) {
    memcpy(state, instance, bytes);
    return SBDM_OK;
}

static sbdm_status_t slopes_load(void *instance, const void *state, size_t bytes) {
    memcpy(instance, state, bytes);
    return SBDM_OK;
}

static void a_failed_fit_restores_an_instance_that_it_did_not_create(void **state) {
    sbdm_context_t *context = *state;
    const slopes_t before = {{0.5}, {2}};
    slopes_t self = before;
    const sbdm_approximator_t slots = {.size = sizeof slots,
                                       .user = &self,
                                       .evaluate = slopes_evaluate,
                                       .train_step = give_up,
                                       .state_size = slopes_size,
                                       .save = slopes_save,
                                       .load = slopes_load};
    const sbdm_model_options_t options = {.size = sizeof options, .approximator = &slots};
    sbdm_model_t *model = NULL;
    assert_ok(sbdm_model_create(context, &options, &model));
    assert_fails(sbdm_model_fit(context, model, in64(normal_doubles(99), 99, 1), NULL, NULL),
                 SBDM_CALLBACK_FAILED, "train_step");
    assert_memory_equal(&self, &before, sizeof self);
    sbdm_model_destroy(model);
}

static sbdm_status_t count_rows(const void *instance, const sbdm_batch_t *batch) {
    *(int64_t *)instance += batch->rows;
    memset(batch->outputs, 0, (size_t)(batch->rows * batch->output_columns) * sizeof(float));
    return SBDM_OK;
}

static sbdm_status_t learn_nothing(sbdm_context_t *context, void *instance,
                                   const sbdm_batch_t *batch, double *loss) {
    (void)context;
    (void)instance;
    (void)batch;
    *loss = 1;
    return SBDM_OK;
}

static void imputing_takes_the_models_own_steps_and_none_for_a_whole_row(void **state) {
    sbdm_context_t *context = *state;
    enum {
        ROWS = 200,
        CELLS = 2 * ROWS
    };
    int64_t evaluated = 0;
    const sbdm_approximator_t slots = {sizeof slots, &evaluated, .evaluate = count_rows,
                                       .train_step = learn_nothing};
    const sbdm_model_options_t options = {sizeof options, .approximator = &slots};
    const sbdm_training_options_t training = steps_of_training(1);
    const double *table = normal_doubles(CELLS);
    double *filled = doubles(CELLS);
    uint8_t *missing = memory(CELLS, 1);
    sbdm_model_t *model = NULL;
    assert_ok(sbdm_model_create(context, &options, &model));
    assert_ok(sbdm_model_fit_imputer(context, until_the_end(model, destroy_model),
                                     in64(table, ROWS, 2), NULL, NULL, &training));
    missing[7] = missing[100] = missing[101] = 1;
    evaluated = 0;
    assert_ok(sbdm_model_impute(context, model, in64(table, ROWS, 2), missing, NULL, NULL,
                                out64(filled, ROWS, 2)));
    assert_int_equal(sbdm_model_default_steps(model), 1);
    assert_int_equal(evaluated, 2);
    for (int i = 0; i < CELLS; i++)
        assert_true((filled[i] != table[i]) == missing[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_form_of_a_pretrained_score_gives_the_data_law),
        TEST(a_users_approximator_is_trained_through_the_vtable),
        TEST(a_failed_fit_restores_an_instance_that_it_did_not_create),
        TEST(imputing_takes_the_models_own_steps_and_none_for_a_whole_row),
        TEST(its_failure_ends_the_fit_and_is_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
