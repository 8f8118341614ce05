/* The plan's refusals and failures, small inputs, and a user's approximator. */
#include "bridges.h"

static const double WHOLE_WAY[] = {0, 1};

static void bad_input_is_refused_with_the_cause(void **state) {
    sbdm_context_t *context = *state;
    double *x = normal_doubles(60), out[2];
    const sbdm_input_t *point = in64(x, 1, 2);
    dfm_plan_t *plan = NULL;
    assert_refused(dfm_plan_create(context,
                                   &(dfm_plan_options_t){.size = sizeof(dfm_plan_options_t),
                                                         .sigma = &(double){0}},
                                   &plan),
                   "sigma is 0");
    plan = small_plan(context, (dfm_plan_options_t){.coupling = DFM_COUPLING_PAIRED});
    assert_fails(dfm_plan_transport(context, plan, point, NULL, out64(out, 1, 2)), SBDM_NOT_READY,
                 "not been fitted");
    assert_refused(dfm_plan_fit(context, plan, in64(x, 30, 2), in64(x, 20, 3), NULL, NULL, NULL),
                   "target has 3 columns");
    assert_refused(dfm_plan_fit(context, plan, in64(x, 30, 2), in64(x, 20, 2), NULL, NULL, NULL),
                   "equal counts");

    plan = fitted_plan(context, (dfm_plan_options_t){0}, in64(x, 30, 2), in64(x, 20, 2), 10);
    dfm_transport_options_t options = along((double[]){0, 1.5}, 2);
    assert_refused(dfm_plan_transport(context, plan, point, &options, out64(out, 1, 2)),
                   "times[1] is 1.5");
    assert_refused(dfm_plan_drift(context, plan, DFM_FORWARD, 1, point, out64(out, 1, 2)),
                   "singular");
    x[1] = NAN;
    assert_refused(dfm_plan_transport(context, plan, point, NULL, out64(out, 1, 2)),
                   "NaN at row 0, column 1");
    assert_refused(dfm_plan_fit(context, plan, in64(x, 30, 2), in64(x, 30, 2), NULL, NULL, NULL),
                   "source is NaN");
}

static void a_failed_coupling_is_never_replaced_by_another(void **state) {
    sbdm_context_t *context = *state;
    sinkhorn_options_t hasty;
    sinkhorn_options_init(&hasty, sizeof hasty);
    hasty.max_iterations = 2;
    dfm_plan_t *plan =
        small_plan(context, (dfm_plan_options_t){.sigma = &(double){0.02}, .sinkhorn = &hasty});
    assert_fails(dfm_plan_fit(context, plan, in64(normal_doubles(200), 100, 2),
                              in64(normal_doubles(200), 100, 2), NULL, NULL, NULL),
                 SBDM_NOT_CONVERGED, "entropic coupling failed");
    assert_fails(dfm_plan_report(context, plan, &(dfm_report_t){.size = sizeof(dfm_report_t)}),
                 SBDM_NOT_READY, "fitted");
}

static void a_cancelled_round_leaves_the_last_good_plan(void **state) {
    sbdm_context_t *context = *state;
    const sbdm_input_t *source = in64(normal_doubles(300), 300, 1);
    dfm_plan_t *plan =
        fitted_plan(context, (dfm_plan_options_t){0}, source, in64(two_modes(300), 300, 1), 200);
    dfm_transport_options_t same = along(WHOLE_WAY, 2);
    same.seed = 0;
    const double *before = paths_of(context, plan, source, same);
    const sbdm_training_options_t training = steps_of_training(60);
    for (int64_t after = 1; after < 130; after += 32) {
        int64_t reports_left = after;
        sbdm_context_set_progress(context, cancel_after, &reports_left);
        assert_fails(dfm_plan_refine(context, plan, DFM_ROUND_ALTERNATING, &training, NULL),
                     SBDM_CANCELLED, "cancelled");
        sbdm_context_set_progress(context, NULL, NULL);
        assert_memory_equal(paths_of(context, plan, source, same), before, 600 * sizeof *before);
        assert_true(plan_report(context, plan).rounds == 0);
    }
}

static void few_points_and_constant_columns_work_with_the_default_sigma(void **state) {
    sbdm_context_t *context = *state;
    for (int64_t rows = 1; rows <= 4; rows++) {
        double *x = normal_doubles(rows * 6), *y = normal_doubles(rows * 6), variance = 0;
        for (int64_t i = 0; i < rows; i++)
            y[6 * i] = 1e9;
        for (int j = 0; j < 6; j++)
            variance += (covariance_of(x, rows, 6, j, j) + covariance_of(y, rows, 6, j, j)) / 12;
        dfm_plan_t *plan = NULL;
        const sbdm_training_options_t training = steps_of_training(100);
        assert_ok(dfm_plan_create(context, NULL, &plan));
        until_the_end(plan, destroy_plan);
        assert_ok(
            dfm_plan_fit(context, plan, in64(x, rows, 6), in64(y, rows, 6), NULL, NULL, &training));
        assert_near(plan_report(context, plan).sigma, rows > 1 ? sqrt(0.1 * variance) : 1, 1e-12);
        assert_near(paths_of(context, plan, in64(x, 1, 6), along(WHOLE_WAY, 2))[6], 1e9, 1e-4);
    }
}

static sbdm_status_t give_ones(const void *instance, const sbdm_batch_t *batch) {
    for (int64_t i = 0; i < batch->rows; i++) {
        assert_between(batch->times[i], -1.5, 1.5);
        batch->outputs[i] = *(const int *)instance > 0 ? 1.0f : 0;
    }
    return SBDM_OK;
}

static sbdm_status_t count_step(sbdm_context_t *context, void *instance, const sbdm_batch_t *batch,
                                double *loss) {
    (void)context;
    for (int64_t i = 0; i < batch->rows; i++)
        assert_true(fabsf(batch->inputs[i]) < 8 && fabsf(batch->targets[i]) < 8);
    ++*(int *)instance;
    *loss = 1;
    return SBDM_OK;
}

static void a_users_approximator_is_trained_and_steers_the_paths(void **state) {
    sbdm_context_t *context = *state;
    int steps = 0;
    const sbdm_approximator_t slots = {
        .size = sizeof slots, .user = &steps, .evaluate = give_ones, .train_step = count_step};
    const sbdm_input_t *source = in64(normal_with(500, 0, 1), 500, 1);
    dfm_plan_t *plan =
        fitted_plan(context, (dfm_plan_options_t){.approximator = &slots}, source, source, 40);
    assert_int_equal(steps, 40);
    assert_between(mean_of(paths_of(context, plan, source, along(WHOLE_WAY, 2)), 500, 2, 1), 0.5,
                   2.2);
    assert_fails(dfm_plan_refine(context, plan, DFM_ROUND_ALTERNATING, NULL, NULL),
                 SBDM_UNSUPPORTED, "no create");
    const dfm_transport_options_t backward = along((double[]){1, 0}, 2);
    assert_fails(
        dfm_plan_transport(context, plan, source, &backward, out64(doubles(1000), 1000, 1)),
        SBDM_UNSUPPORTED, "both_directions");
}

static void a_loaded_plan_tells_its_options(void **state) {
    sbdm_context_t *context = *state;
    const sbdm_network_options_t network = {sizeof network, .width = 8, .explicit_zeros = 1};
    const sinkhorn_options_t sinkhorn = {sizeof sinkhorn, .max_iterations = 77};
    const dfm_plan_options_t given = {sizeof given,
                                      &(double){0.25},
                                      &network,
                                      .sinkhorn = &sinkhorn,
                                      .coupling = DFM_COUPLING_INDEPENDENT,
                                      .both_directions = 1};
    const sbdm_training_options_t training = steps_of_training(2);
    const sbdm_input_t *x = in64(normal_doubles(30), 30, 1);
    dfm_plan_t *plan, *loaded, *twin;
    assert_ok(dfm_plan_create(context, &given, &plan));
    assert_ok(
        dfm_plan_fit(context, until_the_end(plan, destroy_plan), x, x, NULL, NULL, &training));
    size_t bytes = 1 << 17;
    void *file = memory((int64_t)bytes, 1);
    assert_ok(dfm_plan_serialize(context, plan, file, bytes, &bytes));
    assert_ok(dfm_plan_deserialize(context, file, bytes, NULL, &loaded));
    dfm_plan_options_t told = {.size = sizeof told};
    assert_ok(dfm_plan_get_options(context, until_the_end(loaded, destroy_plan), &told));
    assert_true(*told.sigma == 0.25 && told.coupling == DFM_COUPLING_INDEPENDENT &&
                told.both_directions && !told.approximator);
    assert_memory_equal(told.network, &network, sizeof network);
    assert_int_equal(told.sinkhorn->max_iterations, 77);

    assert_ok(dfm_plan_create(context, &told, &twin));
    assert_ok(
        dfm_plan_fit(context, until_the_end(twin, destroy_plan), x, x, NULL, NULL, &training));
    assert_true(plan_report(context, twin).target_distance ==
                plan_report(context, plan).target_distance);
}

static void a_file_holds_points_only_if_asked(void **state) {
    sbdm_context_t *context = *state;
    const sbdm_training_options_t training = steps_of_training(2);
    const sbdm_input_t *x = in64(normal_doubles(40000), 4000, 10);
    for (int kind = 0; kind < 3; kind++) {
        const dfm_plan_options_t options = {.method =
                                                kind ? DFM_METHOD_MATCHING : DFM_METHOD_GAUSSIAN,
                                            .coupling = DFM_COUPLING_INDEPENDENT,
                                            .save_points = kind == 2};
        size_t bytes = 1 << 20;
        void *file = memory((int64_t)bytes, 1);
        dfm_plan_t *loaded;
        assert_ok(dfm_plan_serialize(context, fitted_plan(context, options, x, x, 2), file, bytes,
                                     &bytes));
        assert_true((bytes > 40000 * sizeof(float)) == options.save_points);
        assert_ok(dfm_plan_deserialize(context, file, bytes, NULL, &loaded));
        until_the_end(loaded, destroy_plan);
        if (kind > 0)
            assert_fails(dfm_plan_refine(context, loaded, DFM_ROUND_FORWARD_ONLY, &training, NULL),
                         kind == 2 ? SBDM_OK : SBDM_UNSUPPORTED, kind == 2 ? "" : "save_points");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(bad_input_is_refused_with_the_cause),
        TEST(a_failed_coupling_is_never_replaced_by_another),
        TEST(a_cancelled_round_leaves_the_last_good_plan),
        TEST(few_points_and_constant_columns_work_with_the_default_sigma),
        TEST(a_users_approximator_is_trained_and_steers_the_paths),
        TEST(a_loaded_plan_tells_its_options),
        TEST(a_file_holds_points_only_if_asked)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
