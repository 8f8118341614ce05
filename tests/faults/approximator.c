/* A user's approximator through a fit, a file and every use, with each of its calls failing in
 * turn. */
#include "models.h"

#include <stdlib.h>

static int64_t calls_left;

static sbdm_status_t tick(void) {
    return --calls_left == 0 ? SBDM_CALLBACK_FAILED : SBDM_OK;
}

/* The instance is one number, which is its output, and which each step raises. */
static sbdm_status_t create(sbdm_context_t *context, void *user, const sbdm_shape_t *shape,
                            void **instance) {
    (void)context, (void)user, (void)shape;
    if (tick() != SBDM_OK)
        return SBDM_CALLBACK_FAILED;
    *instance = test_calloc(1, sizeof(float));
    return SBDM_OK;
}

static void destroy(void *instance) {
    test_free(instance);
}

static sbdm_status_t evaluate(const void *instance, const sbdm_batch_t *batch) {
    for (int64_t i = 0; i < batch->rows; i++) {
        batch->outputs[i] = *(const float *)instance;
        if (batch->input_gradients)
            batch->input_gradients[i] = 0;
    }
    return tick();
}

static sbdm_status_t scratch_size(const void *instance, int64_t rows, size_t *bytes) {
    (void)instance;
    *bytes = (size_t)rows;
    return tick();
}

static sbdm_status_t train_step(sbdm_context_t *context, void *instance, const sbdm_batch_t *batch,
                                double *loss) {
    (void)context, (void)batch;
    *loss = *(float *)instance += 1e-4f;
    return tick();
}

static sbdm_status_t state_size(const void *instance, size_t *bytes) {
    (void)instance;
    *bytes = sizeof(float);
    return tick();
}

static sbdm_status_t save(const void *instance, void *state, size_t bytes) {
    memcpy(state, instance, bytes);
    return tick();
}

static sbdm_status_t load(void *instance, const void *state, size_t bytes) {
    memcpy(instance, state, bytes);
    return tick();
}

static const sbdm_approximator_t SLOTS = {
    sizeof SLOTS, NULL,       0,        0,          evaluate, create, destroy,
    scratch_size, train_step, evaluate, state_size, save,     load,   0};
static const double DATA[] = {0.1, 2, -1, 0.7, 3, 1.4, -0.2, 0.9, 1.1, 5};

#define STEP(call) status = status == SBDM_OK ? (call) : status

static sbdm_status_t live_as_model(sbdm_context_t *context, double validation_share,
                                   double results[2]) {
    const sbdm_model_options_t options = {.size = sizeof options, .approximator = &SLOTS};
    const sbdm_training_options_t training = {sizeof training, .steps = 3, .batch_rows = 8,
                                              .validation_share = validation_share,
                                              .explicit_zeros = 1};
    const sbdm_sample_options_t sampling = {sizeof sampling, .seed = 1, .steps = 64};
    const sbdm_flow_options_t rough = {.size = sizeof rough, .tolerance = 1};
    const sbdm_input_t data = sbdm_input_f64(DATA, 10, 1);
    char file[16384];
    size_t bytes = 0;
    sbdm_model_t *models[2] = {0};
    sbdm_status_t status = sbdm_model_create(context, &options, &models[0]);
    STEP(sbdm_model_fit(context, models[0], &data, NULL, &training));
    STEP(sbdm_model_serialize(context, models[0], file, sizeof file, &bytes));
    STEP(sbdm_model_deserialize(context, file, bytes, &SLOTS, &models[1]));
    for (int i = 0; i < 2; i++)
        STEP(sbdm_model_sample(context, models[i], NULL, &sampling, out64(&results[i], 1, 1)));
    STEP(sbdm_model_log_density(context, models[1], &data, NULL, &rough, out64(doubles(10), 10, 1),
                                NULL));
    STEP(sbdm_model_resume(context, models[1], &data, NULL, NULL, &training));
    sbdm_model_destroy(models[0]);
    sbdm_model_destroy(models[1]);
    return status;
}

static sbdm_status_t live_as_plan(sbdm_context_t *context, double validation_share,
                                  double results[2]) {
    const dfm_plan_options_t options = {.size = sizeof options,
                                        .approximator = &SLOTS,
                                        .coupling = DFM_COUPLING_PAIRED,
                                        .save_points = 1};
    const sbdm_training_options_t training = {sizeof training, .steps = 3, .batch_rows = 8,
                                              .validation_share = validation_share,
                                              .explicit_zeros = 1};
    const dfm_transport_options_t moving = {sizeof moving, .seed = 1};
    const sbdm_input_t data = sbdm_input_f64(DATA, 10, 1);
    char file[16384];
    size_t bytes = 0;
    dfm_plan_t *plans[2] = {0};
    sbdm_status_t status = dfm_plan_create(context, &options, &plans[0]);
    STEP(dfm_plan_fit(context, plans[0], &data, &data, NULL, NULL, &training));
    STEP(dfm_plan_serialize(context, plans[0], file, sizeof file, &bytes));
    STEP(dfm_plan_deserialize(context, file, bytes, &SLOTS, &plans[1]));
    for (int i = 0; i < 2; i++)
        STEP(dfm_plan_transport(context, plans[i], in64(DATA, 1, 1), &moving,
                                out64(&results[i], 1, 1)));
    STEP(dfm_plan_refine(context, plans[1], DFM_ROUND_ALTERNATING, &training, NULL));
    dfm_plan_destroy(plans[0]);
    dfm_plan_destroy(plans[1]);
    return status;
}

/* cmocka fails the test if an instance is left over. */
static void every_failure_is_passed_on_and_leaks_nothing(void **state) {
    sbdm_context_t *context = *state;
    for (int as_plan = 0; as_plan < 2; as_plan++) {
        sbdm_status_t (*live)(sbdm_context_t *, double, double[2]) =
            as_plan ? live_as_plan : live_as_model;
        double results[2] = {0, 1};
        calls_left = 0;
        assert_ok(live(context, 0, results));
        assert_true(results[0] == results[1]);
        calls_left = 0;
        assert_ok(live(context, 0.3, results));
        for (int64_t total = -calls_left, failing = 1; failing <= total;
             failing += as_plan ? 1 + failing / 12 : 1) {
            calls_left = failing;
            assert_fails(live(context, 0.3, results), SBDM_CALLBACK_FAILED, "the approximator's");
        }
    }
}

static void a_file_takes_back_only_the_approximator_that_it_needs(void **state) {
    sbdm_context_t *context = *state;
    sbdm_approximator_t forgetful = SLOTS;
    forgetful.state_size = NULL;
    forgetful.save = NULL;
    forgetful.load = NULL;
    const sbdm_training_options_t training = steps_of_training(2);
    char file[16384];
    size_t bytes = 0;
    sbdm_model_t *model = NULL, *loaded;
    calls_left = 0;
    assert_ok(sbdm_model_create_pretrained(context, &SLOTS, 1, 0, NULL, &model));
    assert_ok(sbdm_model_serialize(context, model, file, sizeof file, &bytes));
    sbdm_model_destroy(model);
    assert_refused(sbdm_model_deserialize(context, file, bytes, NULL, &loaded),
                   "needs its user's approximator");
    assert_refused(sbdm_model_deserialize(context, file, bytes, &forgetful, &loaded),
                   "not the one that was saved");
    assert_ok(sbdm_model_deserialize(context, file, bytes, &SLOTS, &loaded));
    assert_int_equal(sbdm_model_columns(loaded), 1);
    sbdm_model_destroy(loaded);

    assert_ok(sbdm_model_create(
        context,
        &(sbdm_model_options_t){.size = sizeof(sbdm_model_options_t), .approximator = &forgetful},
        &model));
    assert_ok(sbdm_model_fit(context, model, in64(DATA, 10, 1), NULL, &training));
    assert_fails(sbdm_model_serialize(context, model, NULL, 0, &bytes), SBDM_UNSUPPORTED,
                 "would be lost");
    sbdm_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(every_failure_is_passed_on_and_leaks_nothing),
                                       TEST(a_file_takes_back_only_the_approximator_that_it_needs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
