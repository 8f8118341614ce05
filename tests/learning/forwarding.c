/* A user's class that only forwards to the built-in network is treated as that network is. */
#include "bridges.h"
#include "tables.h"

enum {
    ROWS = 1000,
    D = 4,
    CELLS = ROWS * D
};

static sbdm_approximator_t network;
static int64_t row_losses; /* the batches that came with one */

static sbdm_status_t evaluate(const void *instance, const sbdm_batch_t *batch) {
    return network.evaluate(instance, batch);
}

static sbdm_status_t create(sbdm_context_t *context, void *user, const sbdm_shape_t *shape,
                            void **instance) {
    return network.create(context, user, shape, instance);
}

static sbdm_status_t train_step(sbdm_context_t *context, void *instance, const sbdm_batch_t *batch,
                                double *loss) {
    row_losses += batch->row_loss != NULL;
    return network.train_step(context, instance, batch, loss);
}

static sbdm_approximator_t forwarder(sbdm_context_t *context) {
    network.size = sizeof network;
    assert_ok(sbdm_network_approximator(context, &SMALL_NETWORK, &network));
    sbdm_approximator_t slots = network;
    slots.evaluate = evaluate;
    slots.create = create;
    slots.train_step = train_step;
    row_losses = 0;
    return slots;
}

/* Two categories that mostly agree, an amount that is often 0, and two modes. */
static const double *mixed_table(void) {
    double *table = doubles(CELLS);
    for (double *row = table; row < table + CELLS; row += D) {
        row[0] = below(4);
        row[1] = uniform() < 0.7 ? row[0] : below(4);
        row[2] = uniform() < 0.4 ? 0 : exponential();
        row[3] = (row[0] < 2 ? -1 : 1) + 0.2 * normal();
    }
    return table;
}

static const sbdm_model_t *model_around(sbdm_context_t *context, const sbdm_approximator_t *slots,
                                        const double *table) {
    const sbdm_column_t columns[] = {category(0), category(1)};
    const sbdm_model_options_t options = {sizeof options, &SMALL_NETWORK, slots, .columns = columns,
                                          .column_count = 2};
    const sbdm_training_options_t training = steps_of_training(300);
    sbdm_model_t *model = NULL;
    assert_ok(sbdm_model_create(context, &options, &model));
    assert_ok(sbdm_model_fit(context, until_the_end(model, destroy_model), in64(table, ROWS, D),
                             NULL, &training));
    return model;
}

static void a_model_has_the_same_bits(void **state) {
    const sbdm_approximator_t slots = forwarder(*state);
    const double *table = mixed_table();
    const sbdm_model_t *ours = model_around(*state, NULL, table),
                       *theirs = model_around(*state, &slots, table);
    assert_true(row_losses > 0);
    assert_memory_equal(samples_of(*state, ours, NULL, ROWS),
                        samples_of(*state, theirs, NULL, ROWS), sizeof(double[CELLS]));
    assert_true(log_density_of(*state, ours, table) == log_density_of(*state, theirs, table));
}

static void a_plan_has_the_same_bits_both_ways(void **state) {
    const sbdm_approximator_t slots = forwarder(*state);
    const sbdm_input_t *source = in64(normal_doubles(CELLS), ROWS, D),
                       *target = in64(mixed_table(), ROWS, D);
    const dfm_plan_t *ours = fitted_plan(*state, (dfm_plan_options_t){0}, source, target, 100),
                     *theirs = fitted_plan(*state, (dfm_plan_options_t){.approximator = &slots},
                                           source, target, 100);
    for (int backward = 0; backward < 2; backward++) {
        dfm_transport_options_t options = along((double[]){backward, !backward}, 2);
        options.seed = 1;
        assert_memory_equal(paths_of(*state, ours, source, options),
                            paths_of(*state, theirs, source, options), sizeof(double[2 * CELLS]));
    }
}

static void a_class_that_knows_only_squares_learns_categories(void **state) {
    sbdm_approximator_t slots = forwarder(*state);
    slots.abilities -= SBDM_ABILITY_ROW_LOSS;
    const double *samples =
        samples_of(*state, model_around(*state, &slots, mixed_table()), NULL, ROWS);
    assert_int_equal(row_losses, 0);
    double agreeing = 0;
    for (const double *row = samples; row < samples + CELLS; row += D)
        agreeing += (row[0] == row[1]) / (double)ROWS;
    assert_near(agreeing, 0.775, 0.05);
}

static void a_context_without_bfloat16_never_asks_for_it(void **state) {
    sbdm_context_t *plain = context_with(1, SBDM_ISA_AVX512);
    if (!plain)
        return;
    sbdm_context_t *context = *state;
    const sbdm_model_t *model = model_around(context, NULL, mixed_table());
    size_t bytes = 0;
    assert_ok(sbdm_model_serialize(context, model, NULL, 0, &bytes));
    void *file = memory((int64_t)bytes, 1);
    assert_ok(sbdm_model_serialize(context, model, file, bytes, &bytes));
    sbdm_model_t *loaded = NULL;
    assert_ok(sbdm_model_deserialize(plain, file, bytes, NULL, &loaded));
    assert_memory_equal(samples_of(plain, model, NULL, ROWS),
                        samples_of(plain, until_the_end(loaded, destroy_model), NULL, ROWS),
                        sizeof(double[CELLS]));
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_model_has_the_same_bits),
                                       TEST(a_plan_has_the_same_bits_both_ways),
                                       TEST(a_class_that_knows_only_squares_learns_categories),
                                       TEST(a_context_without_bfloat16_never_asks_for_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
