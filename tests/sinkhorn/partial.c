/* Entropic partial transport. Truth is the conditions for an optimum: on each side, a point that is
 * not full has the highest potential. */
#include "transport.h"

static void check_side(int64_t count, const double *sums, const double *weights,
                       const double *potential, double epsilon) {
    double highest = -INFINITY, excess = 0, slack = 0;
    for (int64_t i = 0; i < count; i++)
        highest = fmax(highest, potential[i]);
    for (int64_t i = 0; i < count; i++) {
        excess += fmax(0, sums[i] - weights[i]);
        slack += fmax(0, weights[i] - sums[i]) * fmin(1, (highest - potential[i]) / epsilon);
    }
    assert_between(excess + slack, 0, 1e-4);
}

static void the_plan_is_optimal_at_any_mass(void **state) {
    sbdm_context_t *context = *state;
    sinkhorn_t *solver = new_solver(context);
    static const double masses[] = {1e-3, 0.3, 0.8, 0.999, 1};
    for (int trial = 0; trial < 4 * COUNT(masses); trial++) {
        problem_t p = clouds(60, 45, trial & 1 ? 2 : 12, trial & 1 ? 0.1 : 1);
        for (int64_t k = 0; k < 5 * p.d; k++)
            p.x[k] *= 4;
        for (int64_t j = 0; trial & 2 && j < p.m; j++)
            p.b[j] *= j == 3 ? 0 : 2;
        p = trial % 3 ? p : as_matrix(p);
        p.options.mass = masses[trial / 4];
        assert_ok(try_solve(context, solver, &p));
        const solution_t s = judge(context, solver, &p);
        double *rows = doubles(p.n), *columns = doubles(p.m), mass = 0;
        for (int64_t at = 0; at < p.n * p.m; at++) {
            rows[at / p.m] += s.plan[at];
            columns[at % p.m] += s.plan[at];
            mass += s.plan[at];
        }
        check_side(p.n, rows, p.a, s.f, p.epsilon);
        check_side(p.m, columns, p.b, s.g, p.epsilon);
        assert_near(mass, p.options.mass, 1e-4 * mass);
        assert_near(s.said.transport_cost, s.cost, 1e-4 * s.cost);
        assert_near(s.said.objective, s.primal, 1e-3 * s.primal);
    }
}

static void draws_follow_a_partial_plan(void **state) {
    sbdm_context_t *context = *state;
    enum {
        N = 12,
        M = 9,
        PAIRS = 20000
    };
    sinkhorn_t *solver = new_solver(context);
    for (int trial = 0; trial < 4; trial++) {
        const bool exact = trial & 1;
        problem_t p = clouds(N, M, 2, exact ? 0 : 0.3);
        memcpy(p.x + 2, p.x, 2 * sizeof *p.x);
        p.a[4] = 0;
        p = trial & 2 ? as_matrix(p) : p;
        p.options.mass = 0.3;
        p.options.gap = exact ? 1e-6 : 0;
        assert_ok(try_solve(context, solver, &p));
        double plan[N][M], counts[N][M] = {{0}};
        int64_t *sources = memory(PAIRS, sizeof *sources),
                *targets = memory(PAIRS, sizeof *targets);
        assert_ok(sinkhorn_plan(context, solver, 0, out64(plan[0], N, M)));
        assert_ok(sinkhorn_draw_pairs(context, solver, 5, PAIRS, sources, targets));
        for (int k = 0; k < PAIRS; k++) {
            assert_true(targets[k] >= 0);
            counts[sources[k]][targets[k]]++;
        }
        for (int i = 0; i < N; i++) {
            for (int j = 0; j < M; j++) {
                const double expected = PAIRS * plan[i][j] / p.options.mass;
                assert_near(counts[i][j], expected, expected > 0 ? 4.5 * sqrt(expected) + 2 : 0);
            }
        }
    }
}

static void a_point_that_stays_is_mapped_as_a_new_one(void **state) {
    sbdm_context_t *context = *state;
    sinkhorn_t *solver = new_solver(context);
    problem_t p = clouds(2, 2, 1, 0);
    p.x[0] = 10;
    p.x[1] = 25;
    p.y[0] = 11;
    p.y[1] = 20;
    equalise(&p);
    p.options.mass = 0.25;
    p.options.gap = 1e-6;
    assert_ok(try_solve(context, solver, &p));
    double mapped[2];
    assert_ok(sinkhorn_extend(context, solver, SINKHORN_SOURCE, NULL, NULL, out64(mapped, 2, 1)));
    assert_near(mapped[0], 11, 1e-12);
    assert_near(mapped[1], 20, 1e-12);
}

static void what_cannot_be_partial_is_refused(void **state) {
    sbdm_context_t *context = *state;
    sinkhorn_t *solver = new_solver(context);
    problem_t p = clouds(5, 5, 2, 1);
    p.options.mass = 1.5;
    assert_refused(try_solve(context, solver, &p), "mass is 1.5");
    p.options.mass = 0.5;
    assert_ok(try_solve(context, solver, &p));
    assert_fails(sinkhorn_divergence(context, solver, &(double){0}), SBDM_UNSUPPORTED, "partial");
    assert_fails(sinkhorn_gradient(context, solver, 0, NULL, out64(doubles(5), 5, 1)),
                 SBDM_UNSUPPORTED, "partial");
    p.options.source_penalty = 1;
    assert_refused(try_solve(context, solver, &p), "penalty");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_plan_is_optimal_at_any_mass), TEST(draws_follow_a_partial_plan),
        TEST(a_point_that_stays_is_mapped_as_a_new_one), TEST(what_cannot_be_partial_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
