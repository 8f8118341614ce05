/* Problems that plain iterations crawl on. Each must take few sweeps. */
#include "transport.h"

static double sweeps(sbdm_context_t *context, const problem_t *p) {
    return (double)solve(context, p).said.iterations;
}

static void a_copy_is_no_harder_than_a_stranger(void **state) {
    static const struct {
        int64_t d;
        double epsilon, noise;
    } cases[] = {{3, 0.006, 0.03}, {2, 0.001, 0.01}, {30, 3, 0.1}, {30, 3, 0}};
    for (int k = 0; k < COUNT(cases); k++) {
        problem_t p = clouds(1200, 1200, cases[k].d, cases[k].epsilon);
        const int64_t values = p.n * p.d;
        equalise(&p);
        const double stranger = sweeps(*state, &p);
        for (int64_t i = 0; i < values; i++)
            p.y[i] = p.x[(i + 7 * p.d) % values] + cases[k].noise * normal();
        assert_between(sweeps(*state, &p), 1, 2 * stranger + 10);
    }
}

static void unequal_totals_take_no_longer_under_a_stiff_penalty(void **state) {
    for (int64_t n = 1; n <= 100; n *= 100) {
        problem_t p = clouds(n, 2 * n, 2, 0.05);
        for (int64_t j = 0; j < p.m; j++)
            p.b[j] *= 1.3;
        p.options.source_penalty = p.options.target_penalty = 10;
        const double soft = sweeps(*state, &p);
        for (int digits = 3; digits <= 6; digits += 3) {
            p.options.source_penalty = p.options.target_penalty = pow(10, digits);
            assert_between(sweeps(*state, &p), 1, soft + 10);
        }
    }
}

static void a_far_point_under_a_weak_penalty_converges(void **state) {
    sbdm_context_t *context = *state;
    for (int trial = 0; trial < 12; trial++) {
        problem_t p = clouds(70, 70, 2, 1);
        if (trial & 1)
            memcpy(p.y, p.x, 140 * sizeof *p.x);
        (trial & 2 ? p.x : p.y)[0] = 1000;
        p.options.source_penalty = trial < 4 ? 0.1 : 1e-3;
        p.options.target_penalty = trial < 8 ? INFINITY : 1e-3;
        if (trial < 8 && !(trial & 2))
            p.x[0] = 1000; /* or the constrained point's mass would come at an overflowing price */
        sinkhorn_t *solver = new_solver(context);
        assert_ok(try_solve(context, solver, &p));
        const solution_t s = judge(context, solver, &p);
        assert_between(s.error, 0, s.said.tolerance);
        assert_between((double)s.said.iterations, 1, 60);
    }
}

static void a_warm_start_pays_in_the_plane(void **state) {
    sbdm_context_t *context = *state;
    for (int both = 0; both < 2; both++) {
        problem_t p = clouds(1500, 1500, 2, 0.01);
        sinkhorn_t *solver = new_solver(context);
        p.options.warm_start = 1;
        p.options.tolerance = 1e-4;
        assert_ok(try_solve(context, solver, &p));
        for (int i = 0; i < 3000; i++) {
            p.x[i] = 0.998 * p.x[i] + 0.002;
            p.y[i] += both ? 0.001 * normal() : 0;
        }
        assert_ok(try_solve(context, solver, &p));
        assert_between((double)judge(context, solver, &p).said.iterations, 1,
                       0.67 * sweeps(context, &p));
    }
}

static void an_unfinished_solve_tells_its_true_error(void **state) {
    sbdm_context_t *context = *state;
    for (int trial = 0; trial < 12; trial++) {
        problem_t p = clouds(150, 200, trial % 2 ? 2 : 20, trial < 6 ? 0.02 : 1e-10);
        sinkhorn_t *solver = new_solver(context);
        p.options.tolerance = 1e-15;
        p.options.max_iterations = trial % 6 < 2 ? 2 : trial % 6 < 4 ? 9 : 300;
        assert_fails(try_solve(context, solver, &p), SBDM_NOT_CONVERGED, "marginal error");
        const solution_t s = judge(context, solver, &p);
        assert_between(s.error, 0, 1.001 * s.said.marginal_error);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_copy_is_no_harder_than_a_stranger),
                                       TEST(unequal_totals_take_no_longer_under_a_stiff_penalty),
                                       TEST(a_far_point_under_a_weak_penalty_converges),
                                       TEST(a_warm_start_pays_in_the_plane),
                                       TEST(an_unfinished_solve_tells_its_true_error)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
