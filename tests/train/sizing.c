/* The training and the network that a data set gets by default. */
#include "train/sizing.h"

#include "approx/network.h"
#include "support.h"

static const sbdm_network_options_t OPEN = {.size = sizeof OPEN};

static sbdm_shape_t sized(sbdm_context_t *context, int64_t rows, sbdm_training_options_t options) {
    return sbi_size_training(
        context, &options, &OPEN, 1,
        (sbdm_shape_t){sizeof(sbdm_shape_t), 20, 0, 20, .training_rows = rows});
}

static int64_t weights_of(sbdm_shape_t shape) {
    const sbdm_network_options_t chosen = sbi_choose_network(OPEN, &shape);
    return sbi_network_weight_count(&chosen, &shape);
}

static void more_rows_get_more_examples_and_more_weights(void **state) {
    sbdm_shape_t before = sized(*state, 1000, (sbdm_training_options_t){0});
    for (int64_t rows = 10000; rows <= 1000000; rows *= 10) {
        const sbdm_shape_t shape = sized(*state, rows, (sbdm_training_options_t){0});
        assert_true(shape.steps * shape.batch_rows > 3 * before.steps * before.batch_rows);
        assert_true(weights_of(shape) >= weights_of(before) &&
                    shape.batch_rows >= before.batch_rows);
        before = shape;
    }
    assert_true(before.steps * before.batch_rows > (int64_t)2 * 20000 * 256);
}

static void a_budget_sizes_the_network_and_named_values_stay(void **state) {
    const sbdm_shape_t brief = sized(*state, 100000, (sbdm_training_options_t){.seconds = 1}),
                       ample = sized(*state, 100000, (sbdm_training_options_t){.seconds = 100});
    assert_true(4 * weights_of(brief) < weights_of(ample));
    const sbdm_shape_t named =
        sized(*state, 100000, (sbdm_training_options_t){.steps = 77, .batch_rows = 16});
    assert_true(named.steps == 77 && named.batch_rows == 16);
    assert_int_equal(sbi_choose_network(OPEN, &named).optimizer, SBDM_OPTIMIZER_ADAMW);
    assert_int_equal(sbi_choose_network(OPEN, &brief).optimizer, SBDM_OPTIMIZER_SOAP);
    /* AdamW needs more examples than SOAP, also where only the batch has chosen it. */
    const sbdm_shape_t small = sized(*state, 100000, (sbdm_training_options_t){.batch_rows = 16}),
                       large = sized(*state, 100000, (sbdm_training_options_t){.batch_rows = 256});
    assert_true(small.steps * small.batch_rows > 2 * large.steps * large.batch_rows);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(more_rows_get_more_examples_and_more_weights),
                                       TEST(a_budget_sizes_the_network_and_named_values_stay)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
