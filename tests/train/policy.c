/* The decisions of a training run, as tables of cases. */
#include "train/policy.h"

#include "approx/network.h"
#include "support.h"

#include <stdlib.h>

static const sbdm_network_options_t OPEN = {.size = sizeof OPEN};
static const sbdm_shape_t WIDTHS = {sizeof WIDTHS, 20, 0, .outputs = 20};

static sbdm_shape_t sized(int64_t rows, sbdm_training_options_t options) {
    return sbi_size_run((sbi_problem_t){rows, 1, 1, 2, SBDM_ABILITY_SECOND_ORDER}, &options,
                        WIDTHS);
}

static int64_t weights_of(sbdm_shape_t shape) {
    const sbdm_network_options_t chosen = sbi_choose_network(OPEN, &shape);
    return sbi_network_weight_count(&chosen, &shape);
}

static void more_rows_get_more_examples_and_more_weights(void **state) {
    (void)state;
    sbdm_shape_t before = sized(1000, (sbdm_training_options_t){0});
    for (int64_t rows = 10000; rows <= 1000000; rows *= 10) {
        const sbdm_shape_t shape = sized(rows, (sbdm_training_options_t){0});
        assert_true(shape.steps * shape.batch_rows > 3 * before.steps * before.batch_rows);
        assert_true(weights_of(shape) >= weights_of(before) &&
                    shape.batch_rows >= before.batch_rows);
        before = shape;
    }
    assert_true(before.steps * before.batch_rows > (int64_t)2 * 20000 * 256);
}

static void a_budget_sizes_the_network_and_named_values_stay(void **state) {
    (void)state;
    const sbdm_shape_t brief = sized(100000, (sbdm_training_options_t){.seconds = 1}),
                       ample = sized(100000, (sbdm_training_options_t){.seconds = 100});
    assert_true(4 * weights_of(brief) < weights_of(ample));
    const sbdm_shape_t named =
        sized(100000, (sbdm_training_options_t){.steps = 77, .batch_rows = 16});
    assert_true(named.steps == 77 && named.batch_rows == 16);
    assert_int_equal(sbi_choose_network(OPEN, &named).optimizer, SBDM_OPTIMIZER_ADAMW);
    assert_int_equal(sbi_choose_network(OPEN, &brief).optimizer, SBDM_OPTIMIZER_SOAP);
}

static void a_problem_has_its_size(void **state) {
    (void)state;
    const int64_t second = SBDM_ABILITY_SECOND_ORDER;
    const struct {
        sbi_problem_t problem;
        int64_t named_batch, batch, examples, weights;
    } cases[] = {
        {{10000, 1, 1, 2, second}, 0, 512, 1400000, 127273},
        {{10000, 1, 1, 64, second}, 0, 512, 1400000, 127273}, /* threads have no say */
        {{10000, 0.5, 1, 2, second}, 0, 256, 700000, 63636},
        {{10000, 1, 10, 2, second}, 0, 512, 1400000, 12727},
        {{10000, 1, 1, 2, 0}, 0, 256, 4200000, 227273}, /* first order, and capped by its epochs */
        {{10000, 1, 1, 2, second}, 16, 16, 4200000, 227273},
        {{100, 1, 1, 2, second}, 0, 256, 442719, 2273},
        {{0, 1, 1, 2, second}, 0, 1024, 2424871, 220443},
    };
    for (int64_t k = 0; k < COUNT(cases); k++) {
        const sbdm_shape_t shape =
            sbi_size_run(cases[k].problem,
                         &(sbdm_training_options_t){.batch_rows = cases[k].named_batch}, WIDTHS);
        assert_int_equal(shape.batch_rows, cases[k].batch);
        assert_int_equal(shape.steps, sbi_divide_up(cases[k].examples, cases[k].batch));
        assert_true(llabs(shape.weights - cases[k].weights) < 100);
    }
}

static void wide_shapes_are_validated_on_fewer_examples(void **state) {
    (void)state;
    const int64_t cases[][2] = {{1, 8192}, {256, 8192}, {5000, 418}, {1000000, 128}};
    for (int64_t k = 0; k < COUNT(cases); k++)
        assert_int_equal(sbi_validation_examples(&(sbdm_shape_t){.outputs = cases[k][0]}),
                         cases[k][1]);
}

static void a_history_gives_the_next_action(void **state) {
    (void)state;
    const struct {
        sbi_history_t history;
        double spent;
        bool is_due, cools;
    } cases[] = {
        {{1000, 0, 0.25, .steps = 10}, 0.01, false, false},
        {{1000, 0, 0.25, .steps = 25}, 0.025, true, false},
        {{0, 8, 0.25, .steps = 25, .seconds = 2}, 0.25, true, false},
        {{1000, 8, 0.25, .steps = 100, .seconds = 4}, 0.5, true, false}, /* too few steps to cool */
        {{10000, 0, 0.25, 5100, 0, 5000, 0.5, .best_share = 0.5}, 0.51, false, false},
        {{10000, 0, 0.25, 5700, 0, 5000, 0.5, .best_share = 0.5}, 0.57, true, false},
        {{10000, 0, 0.25, 5700, 0, 5000, 0.5, .best_share = 0.3}, 0.57, true, true},
        {{10000, 0, 1, 5700, 0, 5000, 0.5, .best_share = 0}, 0.57, true, false},
        {{10000, 0, 0.25, 9000, 0, 8000, 0.8, .best_share = 0.3},
         0.9,
         true,
         false}, /* nearly cool */
        {{10000, 0, 0.25, 4750, 0, 4000, 0.4, 0.1, 0.4}, 0.7, true, false},
        {{10000, 0, 0.25, 5600, 0, 4000, 0.4, 0.1, 0.4}, 1, true, false},
    };
    for (int64_t k = 0; k < COUNT(cases); k++) {
        assert_true(fabs(sbi_share_spent(&cases[k].history) - cases[k].spent) < 1e-12);
        assert_int_equal(sbi_checkpoint_is_due(&cases[k].history), cases[k].is_due);
        assert_int_equal(sbi_starts_cooling(&cases[k].history), cases[k].cools);
    }
    assert_int_equal(sbi_reason_to_stop(&(sbi_history_t){9, .steps = 9}), SBDM_STOP_STEPS);
    assert_int_equal(sbi_reason_to_stop(&(sbi_history_t){9, 1, .steps = 5}), SBDM_STOP_SECONDS);
    assert_int_equal(sbi_reason_to_stop(&(sbi_history_t){9, .steps = 9, .cooling_from = 0.5}),
                     SBDM_STOP_NO_IMPROVEMENT);
}

static void the_evidence_chooses_the_checkpoint(void **state) {
    (void)state;
    const struct {
        sbi_checkpoint_t checkpoint;
        bool is_kept;
    } cases[] = {
        {{{-0.1, 0.2}, {-0.1, 0.2}, 100, false, false}, true},
        {{{0.03, 0.02}, {-1, 0.1}, 1000, false, false}, true}, /* worse only by chance */
        {{{0.05, 0.02}, {-1, 0.1}, 1000, false, false}, false},
        {{{0.01, 0.02}, {-1, 0.1}, 20, false, false},
         false}, /* a small table gets no such benefit */
        {{{0.01, 0.02}, {-1, 0.1}, 20, false, true},
         true}, /* unless it cannot be learned by heart */
        {{{-0.1, 0.2}, {-0.1, 0.2}, 100, true, false}, false},
        {{{-0.1, 0.2}, {-0.5, 0.2}, 100, true, false}, true},
        {{{-0.1, 0.2}, {-0.5, 0.2}, 4, true, false}, false}, /* few rows prove less */
        {{{-0.1, 0}, {-0.5, 0}, 1, true, false}, false},
    };
    for (int64_t k = 0; k < COUNT(cases); k++)
        assert_int_equal(sbi_keeps(&cases[k].checkpoint), cases[k].is_kept);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(more_rows_get_more_examples_and_more_weights),
                                       TEST(a_budget_sizes_the_network_and_named_values_stay),
                                       TEST(a_problem_has_its_size),
                                       TEST(wide_shapes_are_validated_on_fewer_examples),
                                       TEST(a_history_gives_the_next_action),
                                       TEST(the_evidence_chooses_the_checkpoint)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
