/* Calls that name no seed take their context's next. */
#include "bridges.h"
#include "transport.h"

enum {
    ROWS = 24,
    BYTES = ROWS * sizeof(double)
};

typedef enum {
    NOISE,
    PROCESS,
    INTERPOLANT,
    SAMPLER,
    LANGEVIN,
    TRANSPORT,
    CALLS
} call_t;

/* How a program states its options. */
typedef enum {
    ABSENT,
    INITIALISED,
    ZEROED,
    NAMED_ZERO,
    PART /* of a split job, in which chains need a step size */
} style_t;

static sbdm_status_t still(void *user, const sbdm_field_batch_t *batch) {
    (void)user;
    memset(batch->values, 0, (size_t)batch->rows * sizeof(float));
    return SBDM_OK;
}

static sbdm_status_t flat(void *user, const sbdm_potential_batch_t *batch) {
    (void)user;
    for (int64_t i = 0; i < batch->rows; i++)
        batch->potentials[i] = batch->gradients[i] = 0;
    return SBDM_OK;
}

/* The options of all these calls start with the same three fields. */
static void *options_for(call_t call, style_t style, int64_t first_sample) {
    static const size_t sizes[] = {
        sizeof(sbdm_noise_options_t),    sizeof(sbdm_process_options_t),
        sizeof(sbdm_process_options_t),  sizeof(sbdm_sampler_options_t),
        sizeof(sbdm_langevin_options_t), sizeof(dfm_transport_options_t)};
    void *options = memset(memory(1, sizes[call]), 0, sizes[call]);
    if (call == NOISE)
        sbdm_noise_options_init(options, sizes[call]);
    else if (call == PROCESS || call == INTERPOLANT)
        sbdm_process_options_init(options, sizes[call]);
    else if (call == SAMPLER)
        sbdm_sampler_options_init(options, sizes[call]);
    else if (call == LANGEVIN)
        sbdm_langevin_options_init(options, sizes[call]);
    else
        dfm_transport_options_init(options, sizes[call]);
    if (style == ZEROED)
        memset((size_t *)options + 1, 0, sizes[call] - sizeof(size_t));
    if (call == LANGEVIN && style == PART)
        ((sbdm_langevin_options_t *)options)->step_size = 1;
    if (style == NAMED_ZERO)
        memset((char *)options + offsetof(sbdm_noise_options_t, seed), 0, sizeof(uint64_t));
    memcpy((char *)options + offsetof(sbdm_noise_options_t, first_sample), &first_sample,
           sizeof first_sample);
    return style == ABSENT ? NULL : options;
}

static dfm_plan_t *gaussian_plan(sbdm_context_t *context) {
    const sbdm_input_t *points = in64((double[]){-1, 0, 2}, 3, 1);
    return fitted_plan(context, (dfm_plan_options_t){.method = DFM_METHOD_GAUSSIAN}, points, points,
                       1);
}

static double *draw(sbdm_context_t *context, call_t call, style_t style, int64_t first,
                    int64_t rows) {
    const void *options = options_for(call, style, first);
    const sbdm_input_t *in = in64(doubles(rows), rows, 1);
    const sbdm_output_t *out = out64(doubles(rows), rows, 1);
    const sbdm_field_t field = {sizeof field, .evaluate = still};
    const sbdm_potential_t potential = {sizeof potential, .evaluate = flat};
    if (call == NOISE)
        assert_ok(sbdm_noise_normal(context, options, out));
    else if (call == PROCESS)
        assert_ok(sbdm_ou_simulate(context, in, (double[]){0, 1}, 2, options, out));
    else if (call == INTERPOLANT)
        assert_ok(
            sbdm_interpolant(context, in, in, 1, in64((double[]){0.5}, 1, 1), options, out, NULL));
    else if (call == SAMPLER)
        assert_ok(
            sbdm_sampler_run(context, &field, &(sbdm_step_t){1, 1, 0, 0, 1}, 1, in, options, out));
    else if (call == LANGEVIN)
        assert_ok(sbdm_langevin_run(context, &potential, in, options, out, NULL));
    else
        assert_ok(dfm_plan_transport(context, gaussian_plan(context), in, options, out));
    return out->data;
}

static sbdm_context_t *fresh(void) {
    return context_with(1, SBDM_ISA_BEST);
}

static void the_first_draw_has_seed_0_and_later_ones_differ(void **state) {
    for (call_t call = 0; call < CALLS; call++) {
        const double *named = draw(*state, call, NAMED_ZERO, 0, ROWS), *second = NULL;
        for (style_t style = ABSENT; style <= ZEROED; style++) {
            sbdm_context_t *context = fresh();
            assert_memory_equal(draw(context, call, NAMED_ZERO, 0, ROWS), named, BYTES);
            assert_memory_equal(draw(context, call, style, 0, ROWS), named, BYTES);
            const double *next = draw(context, call, style, 0, ROWS);
            for (int i = 0; i < ROWS; i++)
                assert_true(next[i] != named[i]);
            second = second ? second : next;
            assert_memory_equal(next, second, BYTES);
            assert_memory_equal(draw(context, call, NAMED_ZERO, 0, ROWS), named, BYTES);
        }
    }
}

static void jobs_split_over_calls_or_contexts_stay_whole(void **state) {
    (void)state;
    for (call_t call = 0; call < CALLS; call++) {
        sbdm_context_t *alone = fresh(), *in_parts = fresh(), *rank = fresh();
        for (int job = 0; job < 3; job++) {
            const double *whole = draw(alone, call, PART, 0, ROWS);
            for (int64_t first = 0; first < ROWS; first += ROWS / 3)
                assert_memory_equal(draw(in_parts, call, PART, first, ROWS / 3), whole + first,
                                    BYTES / 3);
            assert_memory_equal(draw(rank, call, PART, ROWS / 2, ROWS / 2), whole + ROWS / 2,
                                BYTES / 2);
        }
    }
}

static void rows_drawn_one_by_one_have_the_right_law(void **state) {
    sbdm_context_t *context = *state;
    enum {
        DRAWS = 20000
    };
    double *pairs = doubles(DRAWS);
    for (int64_t i = 0; i < DRAWS; i++) {
        const sbdm_output_t out = sbdm_output_f64(pairs + i, 1, 1);
        assert_ok(sbdm_noise_normal(context, NULL, &out));
    }
    assert_near(covariance_of(pairs, DRAWS, 1, 0, 0), 1, 0.04);
    assert_near(covariance_of(pairs, DRAWS / 2, 2, 0, 1), 0, 0.04);
}

static void fits_and_refusals_take_no_seed(void **state) {
    sbdm_context_t *context = *state;
    const sbdm_input_t *x = in64(normal_doubles(40), 40, 1), *y = in64(two_modes(40), 40, 1);
    double distances[2];
    for (int i = 0; i < 2; i++) {
        dfm_plan_t *plan = fitted_plan(context, (dfm_plan_options_t){0}, x, y, 5);
        distances[i] = plan_report(context, plan).target_distance;
        assert_refused(dfm_plan_transport(context, plan, x, NULL, NULL), "result");
    }
    assert_true(distances[0] == distances[1]);
    assert_memory_equal(draw(context, NOISE, ABSENT, 0, ROWS),
                        draw(context, NOISE, NAMED_ZERO, 0, ROWS), BYTES);
}

static void a_seed_argument_can_ask_for_the_next(void **state) {
    sbdm_context_t *context = *state;
    const problem_t p = clouds(ROWS, ROWS, 2, 5);
    sinkhorn_t *solver = new_solver(context);
    assert_ok(try_solve(context, solver, &p));
    const uint64_t seeds[] = {0, SBDM_SEED_NEXT, SBDM_SEED_NEXT};
    sbdm_context_t *for_pairs = fresh();
    int64_t drawn[3][3][ROWS];
    for (int i = 0; i < 3; i++) {
        assert_ok(
            sinkhorn_draw_partners(context, solver, SINKHORN_SOURCE, seeds[i], 1, drawn[0][i]));
        assert_ok(sinkhorn_draw_pairs(for_pairs, solver, seeds[i], ROWS, drawn[1][i], drawn[2][i]));
    }
    for (int kind = 0; kind < 3; kind++) {
        assert_memory_equal(drawn[kind][0], drawn[kind][1], BYTES);
        assert_memory_not_equal(drawn[kind][1], drawn[kind][2], BYTES);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(the_first_draw_has_seed_0_and_later_ones_differ),
                                       TEST(jobs_split_over_calls_or_contexts_stay_whole),
                                       TEST(rows_drawn_one_by_one_have_the_right_law),
                                       TEST(fits_and_refusals_take_no_seed),
                                       TEST(a_seed_argument_can_ask_for_the_next)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
