/* Clouds with points enough for a solve to start from merged ones, and to skip distant pairs. The
 * judge forms every pair. */
#include "transport.h"

enum {
    ROWS = 2100,
    COLUMNS = 1100
};

static void scatter_into_clusters(double *points, int64_t count, int64_t d, int clusters) {
    const double *centres = normal_doubles(clusters * d);
    for (int64_t i = 0; i < count * d; i++)
        points[i] = 0.1 * points[i] + 2 * centres[i / d % clusters * d + i % d];
}

static void skipped_pairs_stay_within_the_reported_error(void **state) {
    static const struct {
        int64_t d;
        double epsilon, tolerance;
    } cases[] = {{1, 0.003, 1e-3}, {2, 0.01, 1e-10}, {3, 0.02, 0}, {8, 0.2, 1e-4}};
    for (int k = 0; k < COUNT(cases); k++) {
        problem_t p = clouds(ROWS, COLUMNS, cases[k].d, cases[k].epsilon);
        p.options.tolerance = cases[k].tolerance;
        const solution_t s = solve(*state, &p);
        assert_near(s.said.transport_cost, s.cost, s.said.tolerance / 10 * s.cost);
    }
}

static void mass_crosses_the_gaps_between_clusters(void **state) {
    const problem_t p = clouds(ROWS, COLUMNS, 2, 0.05);
    scatter_into_clusters(p.x, p.n, p.d, 5);
    scatter_into_clusters(p.y, p.m, p.d, 3);
    solve(*state, &p);
}

static void repeated_distant_and_weightless_points_are_served(void **state) {
    const problem_t p = clouds(3300, 1700, 2, 0.05);
    for (int64_t i = 0; i < p.n * p.d; i++)
        p.x[i] = rint(p.x[i]);
    for (int64_t i = 0; i < p.n; i += 3)
        p.a[i] = 0;
    p.y[0] = 40;
    p.b[1] = 1e-20;
    normalise(p.a, p.n);
    normalise(p.b, p.m);
    solve(*state, &p);
}

/* A cost matrix is neither merged nor sieved. */
static void points_agree_with_their_matrix(void **state) {
    const double penalties[] = {INFINITY, 0.5};
    for (int k = 0; k < COUNT(penalties); k++) {
        problem_t p = clouds(ROWS, 300, 2, 0.05);
        p.options.source_penalty = penalties[k];
        p.options.tolerance = 1e-9;
        const problem_t matrix = as_matrix(p);
        assert_near(solve(*state, &p).primal, solve(*state, &matrix).primal, 1e-7);
    }
}

static void the_threads_change_no_bit(void **state) {
    const problem_t p = clouds(ROWS, COLUMNS, 2, 0.01);
    const solution_t s = solve(*state, &p);
    if (sbdm_context_isa(*state) != SBDM_ISA_PORTABLE)
        assert_memory_equal(s.g, solve(context_with(5, SBDM_ISA_BEST), &p).g,
                            COLUMNS * sizeof *s.g);
}

static void cancelling_the_merged_solve_leaves_an_honest_iterate(void **state) {
    sbdm_context_t *context = *state;
    const problem_t p = clouds(ROWS, COLUMNS, 2, 0.01);
    sinkhorn_t *solver = new_solver(context);
    sbdm_context_set_progress(context, cancel_after, &(int64_t){1});
    assert_fails(try_solve(context, solver, &p), SBDM_CANCELLED, "cancelled");
    const solution_t s = judge(context, solver, &p);
    assert_true(s.said.epsilon == p.epsilon && s.error > s.said.tolerance);
    assert_near(s.said.marginal_error, s.error, 1e-6);
}

static void each_allocation_may_fail_and_none_is_repeated(void **state) {
    (void)state;
    problem_t p = clouds(ROWS, COLUMNS, 1, 0.1);
    p.options.tolerance = 1e-2;
    sbdm_status_t status = SBDM_OUT_OF_MEMORY;
    for (int64_t failing = 1; status != SBDM_OK; failing++) {
        allocations_t count = {0};
        sbdm_context_t *context;
        sinkhorn_t *solver = NULL;
        assert_int_equal(counting_context(&count, &context), SBDM_OK);
        assert_ok(sinkhorn_create(context, &solver));
        count.fail_at = count.made + failing;
        status = try_solve(context, solver, &p);
        const int64_t made = count.made;
        if (made >= count.fail_at) {
            assert_fails(status, SBDM_OUT_OF_MEMORY, "cannot allocate");
        } else {
            assert_ok(try_solve(context, solver, &p));
            assert_int_equal(count.made, made);
        }
        sbdm_context_destroy(context);
        sinkhorn_destroy(solver);
        assert_int_equal(count.live, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(skipped_pairs_stay_within_the_reported_error),
                                       TEST(mass_crosses_the_gaps_between_clusters),
                                       TEST(repeated_distant_and_weightless_points_are_served),
                                       TEST(points_agree_with_their_matrix),
                                       TEST(the_threads_change_no_bit),
                                       TEST(cancelling_the_merged_solve_leaves_an_honest_iterate),
                                       TEST(each_allocation_may_fail_and_none_is_repeated)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
