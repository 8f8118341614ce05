/* Many problems in one call. Truth is each one alone. */
#include "transport.h"

enum {
    PROBLEMS = 12
};

typedef struct {
    problem_t problems[PROBLEMS];
    sbdm_input_t views[4][PROBLEMS];
    sinkhorn_batch_t batch;
    sinkhorn_result_t results[PROBLEMS];
} many_t;

static many_t *many(void) {
    many_t *m = memory(1, sizeof *m);
    for (int k = 0; k < PROBLEMS; k++) {
        const problem_t p = m->problems[k] = clouds(3 + 9 * k, 70 - 5 * k, 1 + 3 * k, 2);
        m->views[0][k] = *in64(p.x, p.n, p.d);
        m->views[1][k] = *in64(p.y, p.m, p.d);
        m->views[2][k] = *in64(p.a, p.n, 1);
        m->views[3][k] = *in64(p.b, p.m, 1);
    }
    m->batch = (sinkhorn_batch_t){sizeof m->batch, PROBLEMS,    m->views[0], m->views[1],
                                  m->views[2],     m->views[3], NULL};
    m->results->size = sizeof *m->results;
    return m;
}

static void each_has_the_result_that_it_has_alone(void **state) {
    sbdm_context_t *context = *state;
    many_t *m = many();
    sinkhorn_t *solvers[PROBLEMS], *alone = new_solver(context);
    double divergences[PROBLEMS], divergence;
    assert_ok(sinkhorn_solve_many(context, &m->batch, 2, NULL, m->results, NULL));
    for (int k = 0; k < PROBLEMS; k++)
        solvers[k] = new_solver(context);
    m->batch.solvers = solvers;
    assert_ok(sinkhorn_solve_many(context, &m->batch, 2, NULL, NULL, divergences));
    for (int k = 0; k < PROBLEMS; k++) {
        assert_ok(try_solve(context, alone, m->problems + k));
        const solution_t s = judge(context, alone, m->problems + k);
        assert_memory_equal(&s.said, m->results + k, sizeof s.said);
        assert_near(judge(context, solvers[k], m->problems + k).cost, s.cost, 1e-4 * s.cost);
        assert_ok(sinkhorn_divergence(context, alone, &divergence));
        assert_true(divergence == divergences[k]);
    }
    solvers[7] = solvers[2];
    assert_refused(sinkhorn_solve_many(context, &m->batch, 2, NULL, NULL, NULL), "twice");
}

static void the_first_failure_is_named(void **state) {
    sbdm_context_t *context = *state;
    many_t *m = many();
    const sinkhorn_options_t brief = {sizeof brief, .max_iterations = 2};
    assert_fails(sinkhorn_solve_many(context, &m->batch, 0.01, &brief, m->results, NULL),
                 SBDM_NOT_CONVERGED, "problem 0 ");
    assert_int_equal(m->results[PROBLEMS - 1].iterations, 2);
    m->problems[5].y[0] = m->problems[6].x[0] = NAN;
    assert_refused(sinkhorn_solve_many(context, &m->batch, 2, NULL, NULL, NULL),
                   "problem 5 (counting from 0): target is NaN");
}

static void it_can_be_cancelled_and_leaks_nothing(void **state) {
    (void)state;
    many_t *m = many();
    allocations_t count = {0};
    sbdm_context_t *context;
    assert_int_equal(counting_context(&count, &context), SBDM_OK);
    assert_ok(sinkhorn_solve_many(context, &m->batch, 2, NULL, m->results, NULL));
    sbdm_context_set_progress(context, cancel_after, &(int64_t){20});
    assert_fails(sinkhorn_solve_many(context, &m->batch, 2, NULL, NULL, NULL), SBDM_CANCELLED,
                 "cancelled");
    sbdm_context_destroy(context);
    assert_int_equal(count.live, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(each_has_the_result_that_it_has_alone),
                                       TEST(the_first_failure_is_named),
                                       TEST(it_can_be_cancelled_and_leaks_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
