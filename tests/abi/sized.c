/* Option and result structs from older and newer programs. */

#include "transport.h"

static void every_init_writes_exactly_the_size_that_it_is_given(void **state) {
    (void)state;
    enum {
        ROOM = 256
    };
    for (size_t size = 8; size <= ROOM; size += 8) {
        char *blocks[17];
        for (int i = 0; i < COUNT(blocks); i++)
            blocks[i] = memset(memory(ROOM + 8, 1), 0x55, ROOM + 8);
        char **next = blocks;
        sbdm_context_options_init((void *)*next++, size);
        sbdm_noise_options_init((void *)*next++, size);
        sbdm_process_options_init((void *)*next++, size);
        sbdm_approximator_init((void *)*next++, size);
        sbdm_batch_init((void *)*next++, size);
        sbdm_network_options_init((void *)*next++, size);
        sbdm_sampler_options_init((void *)*next++, size);
        sbdm_training_options_init((void *)*next++, size);
        sbdm_model_options_init((void *)*next++, size);
        sbdm_sample_options_init((void *)*next++, size);
        sbdm_flow_options_init((void *)*next++, size);
        sbdm_budget_options_init((void *)*next++, size);
        sbdm_mixture_options_init((void *)*next++, size);
        sbdm_langevin_options_init((void *)*next++, size);
        sinkhorn_options_init((void *)*next++, size);
        dfm_plan_options_init((void *)*next++, size);
        dfm_transport_options_init((void *)*next++, size);
        for (int i = 0; i < COUNT(blocks); i++) {
            assert_memory_equal(blocks[i], &size, sizeof size);
            assert_true(blocks[i][size] == 0x55 && (size < 128 || blocks[i][size - 1] == 0));
        }
    }
}

static void shorter_options_get_defaults_and_longer_ones_need_a_zero_tail(void **state) {
    sbdm_context_t *context = *state;
    const problem_t p = clouds(9, 8, 2, 0.3);
    const double objective = solve(context, &p).said.objective;
    sinkhorn_t *solver = new_solver(context);
    for (size_t size = 8; size <= sizeof p.options + 16; size += 8) {
        char *options = memory((int64_t)size, 1);
        sinkhorn_options_init((void *)options, size);
        assert_ok(sinkhorn_solve_points(context, solver, in64(p.x, 9, 2), in64(p.y, 8, 2),
                                        in64(p.a, 9, 1), in64(p.b, 8, 1), 0.3, (void *)options));
        assert_true(judge(context, solver, &p).said.objective == objective);
        options[size - 1] = 1;
        if (size > sizeof p.options)
            assert_refused(sinkhorn_solve_cost(context, solver, in64(p.cost, 9, 8), NULL, NULL, 1,
                                               (void *)options),
                           "does not have");
    }
}

static void a_result_is_cut_or_padded_and_says_how_much_was_filled(void **state) {
    sbdm_context_t *context = *state;
    const problem_t p = clouds(9, 8, 2, 0.3);
    sinkhorn_t *solver = new_solver(context);
    assert_ok(try_solve(context, solver, &p));
    const sinkhorn_result_t whole = judge(context, solver, &p).said;
    for (size_t size = 16; size <= sizeof whole + 8; size += 8) {
        size_t *result = memset(memory((int64_t)size, 1), 0x55, size);
        result[0] = size;
        assert_ok(sinkhorn_result(context, solver, (void *)result));
        assert_memory_equal(result + 1, &whole.source_count,
                            (size < sizeof whole ? size : sizeof whole) - 8);
        assert_int_equal(result[0], size < sizeof whole ? size : sizeof whole);
        assert_true(size <= sizeof whole || result[size / 8 - 1] == 0);
    }
}

static void the_loaded_version_is_the_projects(void **state) {
    (void)state;
    assert_string_equal(sbdm_version(), PROJECT_VERSION);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_init_writes_exactly_the_size_that_it_is_given),
        TEST(shorter_options_get_defaults_and_longer_ones_need_a_zero_tail),
        TEST(a_result_is_cut_or_padded_and_says_how_much_was_filled),
        TEST(the_loaded_version_is_the_projects)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
