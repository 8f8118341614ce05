/* What options mean when a field is 0, and how a bad one is refused. */
#include "approx/network.h"
#include "bridges.h"
#include "sinkhorn/coupling.h"
#include "train/record.h"
#include "transport.h"

#define ZEROED(type) (&(type){.size = sizeof(type)})

static void a_zeroed_struct_is_the_defaults(void **state) {
    sbdm_context_t *context = *state;
    sbdm_network_options_t network[2];
    sbdm_network_options_init(&network[0], sizeof *network);
    assert_ok(sbi_read_network_options(context, ZEROED(sbdm_network_options_t), &network[1]));
    assert_memory_equal(&network[0], &network[1], sizeof *network);
    sbdm_training_options_t training[2];
    sbdm_training_options_init(&training[0], sizeof *training);
    assert_ok(
        sbi_read_training_options(context, ZEROED(sbdm_training_options_t), true, &training[1]));
    assert_memory_equal(&training[0], &training[1], sizeof *training);
    sinkhorn_options_t sinkhorn[2];
    sinkhorn_options_init(&sinkhorn[0], sizeof *sinkhorn);
    assert_ok(sbi_read_sinkhorn_options(context, ZEROED(sinkhorn_options_t), &sinkhorn[1]));
    assert_memory_equal(&sinkhorn[0], &sinkhorn[1], sizeof *sinkhorn);

    const sbdm_input_t *data = in64(two_modes(300), 300, 1);
    double means[2][3];
    for (int zeroed = 0; zeroed < 2; zeroed++) {
        sbdm_mixture_options_t options = {.size = sizeof options};
        if (!zeroed)
            sbdm_mixture_options_init(&options, sizeof options);
        options.components = 3;
        sbdm_mixture_t *mixture;
        assert_ok(sbdm_mixture_fit(context, data, &options, &mixture));
        assert_ok(sbdm_mixture_parameters(context, until_the_end(mixture, destroy_mixture), NULL,
                                          out64(means[zeroed], 3, 1), NULL));
    }
    assert_memory_equal(means[0], means[1], sizeof *means);
}

static void a_zero_set_after_init_is_zero_in_a_struct_of_any_age(void **state) {
    sbdm_context_t *context = *state;
    const size_t sizes[] = {offsetof(sbdm_training_options_t, explicit_zeros),
                            sizeof(sbdm_training_options_t)};
    for (int i = 0; i < COUNT(sizes); i++) {
        sbdm_training_options_t given = {0}, read;
        sbdm_training_options_init(&given, sizes[i]);
        given.validation_share = given.patience = 0;
        assert_ok(sbi_read_training_options(context, &given, true, &read));
        assert_true(read.validation_share == 0 && read.patience == 0);
    }
}

static void a_budget_assumes_a_perfect_score_only_if_told(void **state) {
    sbdm_context_t *context = *state;
    const exact_t exact =
        exact_model(context, NULL, in64((double[]){1}, 1, 1), in64((double[]){1}, 1, 1), NULL);
    for (int told = 0; told < 2; told++) {
        const sbdm_budget_options_t options = {sizeof options, .draws = 64, .explicit_zeros = told};
        sbdm_budget_t budget = {.size = sizeof budget};
        assert_fails(sbdm_model_plan_grid(context, exact.model, in64(normal_with(64, 1, 1), 64, 1),
                                          NULL, 1, 100, &options, doubles(101), &budget),
                     told ? SBDM_OK : SBDM_NOT_CONVERGED, "");
        assert_int_equal(budget.basis, told ? SBDM_BASIS_GIVEN_ERROR : SBDM_BASIS_MODEL);
    }
}

static void reserved_fields_must_be_zero(void **state) {
    sbdm_context_t *context = *state;
    const sbdm_input_t *in = in64(normal_doubles(4), 2, 2);
    const sbdm_output_t *out = out64(doubles(4), 2, 2);
    const sbdm_step_t step = {1, 1, 0, 0, 0};
    for (int32_t own = 0; own < 2; own++) {
        const sbdm_sampler_options_t sampling = {sizeof sampling, .reserved = own};
        const sbdm_field_t field = {sizeof field, .reserved = !own};
        assert_refused(sbdm_sampler_run(context, &field, &step, 1, in, &sampling, out),
                       own ? "options sets a reserved" : "field sets a reserved");
        const sbdm_langevin_options_t chain = {sizeof chain, .reserved = own};
        const sbdm_potential_t potential = {sizeof potential, .reserved = !own};
        assert_refused(sbdm_langevin_run(context, &potential, in, &chain, out, NULL),
                       own ? "options sets a reserved" : "potential sets a reserved");
    }
    const sinkhorn_cost_t cost = {sizeof cost, .reserved = 1};
    const sinkhorn_options_t solving = {sizeof solving, .cost = &cost};
    assert_refused(
        sinkhorn_solve_points(context, new_solver(context), in, in, NULL, NULL, 1, &solving),
        "reserved");
    const sinkhorn_barycentre_options_t averaging = {sizeof averaging, .reserved = 1};
    assert_refused(sinkhorn_barycentre(context, NULL, in, in, 1, &averaging, out), "reserved");
}

static void a_message_has_the_digits_to_tell_a_value_from_its_limit(void **state) {
    sbdm_context_t *context = *state;
    const sbdm_input_t *in = in64(doubles(1), 1, 1);
    const sbdm_output_t *out = out64(doubles(1), 1, 1);
    const struct {
        double times[2];
        const char *words;
    } cases[] = {{{0, 1 + 0x1p-52}, "times[1] is 1.0000000000000002, but must be from 0 to 1"},
                 {{0, 1.1}, "times[1] is 1.1, but"},
                 {{0.30000001, 0.3}, "is 0.3 after 0.30000001"},
                 {{0.3, 0.3}, "is 0.3 after 0.3"}};
    for (int i = 0; i < COUNT(cases); i++)
        assert_refused(
            sbdm_brownian_bridge_simulate(context, in, in, 1, cases[i].times, 2, NULL, out),
            cases[i].words);
    assert_refused(
        sbdm_interpolant(context, in, in, 1, in64((double[]){1 + 1e-9}, 1, 1), NULL, out, NULL),
        "is 1.000000001,");
    assert_refused(sbdm_time_grid(context, SBDM_GRID_NOISE_LEVEL, 2, 2.0000001, 1, doubles(2)),
                   "is 2.0000001,");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_zeroed_struct_is_the_defaults),
        TEST(a_zero_set_after_init_is_zero_in_a_struct_of_any_age),
        TEST(a_budget_assumes_a_perfect_score_only_if_told), TEST(reserved_fields_must_be_zero),
        TEST(a_message_has_the_digits_to_tell_a_value_from_its_limit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
