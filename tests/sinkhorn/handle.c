/* The solver over several calls: warm starts, memory, cancelling and refusals. */
#include "transport.h"

static void a_warm_start_saves_iterations(void **state) {
    sbdm_context_t *context = *state;
    for (int64_t n = 100; n <= 500; n += 400) {
        problem_t p = clouds(n, 120, 2, 0.01);
        sinkhorn_t *solver = new_solver(context);
        p.options.warm_start = 1;
        p.options.tolerance = 1e-4;
        assert_ok(try_solve(context, solver, &p));
        const solution_t cold = judge(context, solver, &p);
        assert_ok(try_solve(context, solver, &p));
        assert_between((double)judge(context, solver, &p).said.iterations, 1, 2);

        for (int64_t i = 0; i < 2 * p.n; i++)
            p.x[i] += 1e-3 * normal();
        p.options.initial_target_potential = in64(cold.g, p.m, 1);
        assert_true(solve(context, &p).said.iterations < cold.said.iterations);
        for (int64_t j = 0; j < p.m; j++)
            cold.g[j] = 1e4 * normal();
        assert_near(solve(context, &p).cost, cold.cost, 1e-2);
    }
}

static void solving_again_allocates_nothing(void **state) {
    (void)state;
    for (int64_t d = 2; d <= 20; d += 18) {
        allocations_t count = {0};
        sbdm_context_t *context;
        sinkhorn_t *solver = NULL;
        assert_int_equal(counting_context(&count, &context), SBDM_OK);
        assert_ok(sinkhorn_create(context, &solver));
        int64_t after_first = 0, pairs[2][200];
        for (int batch = 0; batch < 6; batch++) {
            problem_t p = clouds(200, 200, d, 0.2 * (double)d);
            p.options.warm_start = batch % 2;
            assert_ok(try_solve(context, solver, &p));
            assert_ok(sinkhorn_draw_pairs(context, solver, 0, 200, pairs[0], pairs[1]));
            after_first = batch > 1 ? after_first : count.made; /* the first cold and warm ones */
            assert_int_equal(count.made, after_first);
        }
        sbdm_context_destroy(context);
        sinkhorn_destroy(solver);
        assert_int_equal(count.live, 0);
    }
}

static void a_warm_start_may_lead_into_a_symmetric_problem(void **state) {
    sbdm_context_t *context = *state;
    problem_t p = clouds(50, 50, 2, 0.1), same = clouds(50, 50, 2, 0.1);
    p.options.warm_start = 1;
    p.options.source_penalty = p.options.target_penalty = 1;
    same.options = p.options;
    same.y = same.x;
    same.b = same.a;
    sinkhorn_t *solver = new_solver(context);
    assert_ok(try_solve(context, solver, &p));
    assert_ok(try_solve(context, solver, &same));
    assert_between((double)judge(context, solver, &same).said.iterations, 1, 20);
}

static void a_divergence_finishes_a_cancelled_solve(void **state) {
    sbdm_context_t *context = *state;
    const problem_t p = clouds(100, 100, 2, 0.005);
    double divergences[2];
    for (int cancelled = 0; cancelled < 2; cancelled++) {
        sinkhorn_t *solver = new_solver(context);
        int64_t countdown = 2;
        sbdm_context_set_progress(context, cancelled ? cancel_after : NULL, &countdown);
        assert_int_equal(try_solve(context, solver, &p), cancelled ? SBDM_CANCELLED : SBDM_OK);
        sbdm_context_set_progress(context, NULL, NULL);
        assert_ok(sinkhorn_divergence(context, solver, &divergences[cancelled]));
    }
    assert_near(divergences[1], divergences[0], 1e-3 * divergences[0]);
}

static void a_far_weightless_point_is_mapped_as_a_new_one_is(void **state) {
    sbdm_context_t *context = *state;
    enum {
        N = 100,
        D = 10,
        FAR = 20
    };
    const problem_t p = clouds(N, N, D, 1);
    for (int i = 0; i < FAR * D; i++) {
        p.x[i] *= 1e9;
        p.a[i / D] = 0;
    }
    normalise(p.a, N);
    sinkhorn_t *solver = new_solver(context);
    double own[N * D], fresh[FAR * D];
    assert_ok(try_solve(context, solver, &p));
    assert_ok(sinkhorn_extend(context, solver, SINKHORN_SOURCE, NULL, NULL, out64(own, N, D)));
    assert_ok(sinkhorn_extend(context, solver, SINKHORN_SOURCE, in64(p.x, FAR, D), NULL,
                              out64(fresh, FAR, D)));
    for (int i = 0; i < FAR * D; i++)
        assert_near(own[i], fresh[i], 1e-6);
}

static void the_threads_change_no_bit(void **state) {
    const problem_t p = clouds(400, 300, 3, 0.05);
    const solution_t s = solve(*state, &p);
    if (sbdm_context_isa(*state) != SBDM_ISA_PORTABLE)
        assert_memory_equal(s.g, solve(context_with(5, SBDM_ISA_BEST), &p).g, 300 * sizeof *s.g);
}

static void cancelling_leaves_an_honest_iterate(void **state) {
    sbdm_context_t *context = *state;
    const problem_t p = clouds(100, 100, 2, 0.005);
    for (int64_t after = 1; after < 8; after++) {
        sinkhorn_t *solver = new_solver(context);
        int64_t reports_left = after;
        sbdm_context_set_progress(context, cancel_after, &reports_left);
        assert_fails(try_solve(context, solver, &p), SBDM_CANCELLED, "cancelled");
        const solution_t s = judge(context, solver, &p);
        assert_true(s.said.epsilon == p.epsilon && s.error > s.said.tolerance);
        assert_near(s.said.marginal_error, s.error, 1e-9);
    }
}

static void a_refusal_names_its_cause_and_keeps_the_last_solution(void **state) {
    sbdm_context_t *context = *state;
    sinkhorn_t *solver = new_solver(context);
    assert_fails(sinkhorn_potential(context, solver, 0, out64(doubles(9), 9, 1)), SBDM_NOT_READY,
                 "solved");
    const problem_t good = clouds(9, 8, 2, 0.3);
    assert_ok(try_solve(context, solver, &good));
    const double *before = judge(context, solver, &good).f;

    problem_t p = clouds(9, 8, 2, 0.3), matrix = as_matrix(p);
    const struct {
        problem_t *problem;
        double *place, value;
        const char *cause;
    } cases[] = {{&p, &p.y[7], NAN, "target is NaN at row 3, column 1"},
                 {&p, &p.x[0], INFINITY, "source is infinite at row 0, column 0"},
                 {&p, &p.x[2], 1e200, "overflow"},
                 {&p, &p.b[2], -1e-9, "target_weights is negative at row 2"},
                 {&p, &p.a[1], NAN, "source_weights is NaN at row 1"},
                 {&p, &p.a[1], p.a[1] + 1e-4, "total mass"},
                 {&p, &p.epsilon, 0, "epsilon is 0"},
                 {&p, &p.epsilon, NAN, "epsilon is"},
                 {&p, &p.options.target_penalty, 0, "target_penalty"},
                 {&p, &p.options.tolerance, -1, "tolerance"},
                 {&matrix, &matrix.cost[10], NAN, "row 1, column 2"},
                 {&matrix, &matrix.cost[10], -INFINITY, "-inf at row 1, column 2"}};
    for (int i = 0; i < COUNT(cases); i++) {
        const double kept = *cases[i].place;
        *cases[i].place = cases[i].value;
        assert_refused(try_solve(context, solver, cases[i].problem), cases[i].cause);
        *cases[i].place = kept;
    }
    for (int64_t i = 0; i < 9; i++)
        matrix.cost[i * 8 + 6] = INFINITY;
    assert_fails(try_solve(context, solver, &matrix), SBDM_INFEASIBLE,
                 "no feasible plan: target point 6");
    p.a = doubles(9);
    assert_refused(try_solve(context, solver, &p), "no mass");
    assert_refused(sinkhorn_solve_points(context, solver, in64(p.x, 9, 2), in64(p.y, 4, 3), NULL,
                                         NULL, 1, NULL),
                   "3 columns");
    assert_refused(sinkhorn_plan(context, solver, 8, out64(doubles(16), 2, 8)), "first_row");
    assert_memory_equal(judge(context, solver, &good).f, before, 9 * sizeof *before);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_warm_start_saves_iterations),
                                       TEST(solving_again_allocates_nothing),
                                       TEST(a_warm_start_may_lead_into_a_symmetric_problem),
                                       TEST(a_divergence_finishes_a_cancelled_solve),
                                       TEST(a_far_weightless_point_is_mapped_as_a_new_one_is),
                                       TEST(the_threads_change_no_bit),
                                       TEST(cancelling_leaves_an_honest_iterate),
                                       TEST(a_refusal_names_its_cause_and_keeps_the_last_solution)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
