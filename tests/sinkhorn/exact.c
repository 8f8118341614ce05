/* The exact limit. Truth is the sorted matching on a line, the best of all permutations, or else
 * the potentials, which prove their own bound. */
#include "transport.h"

#include <stdlib.h>

typedef struct {
    sinkhorn_t *solver;
    sinkhorn_result_t said;
} limit_t;

static double dual_value(sbdm_context_t *context, const sinkhorn_t *solver, const problem_t *p) {
    double *f = doubles(p->n), *g = doubles(p->m), value = 0;
    assert_ok(sinkhorn_potential(context, solver, SINKHORN_SOURCE, out64(f, p->n, 1)));
    assert_ok(sinkhorn_potential(context, solver, SINKHORN_TARGET, out64(g, p->m, 1)));
    for (int64_t i = 0; i < p->n; i++) {
        double least = INFINITY;
        for (int64_t j = 0; j < p->m; j++)
            least = p->b[j] > 0 ? fmin(least, p->cost[i * p->m + j] - g[j]) : least;
        value += p->a[i] > 0 ? p->a[i] * least : 0;
    }
    for (int64_t j = 0; j < p->m; j++)
        value += p->b[j] > 0 ? p->b[j] * g[j] : 0;
    return value;
}

/* Checks that the plan is sparse and feasible, and that both bounds hold. */
static limit_t solve_limit(sbdm_context_t *context, problem_t p, double gap) {
    limit_t l = {new_solver(context), {.size = sizeof l.said}};
    p.epsilon = 0;
    p.options.gap = gap;
    assert_ok(try_solve(context, l.solver, &p));
    assert_ok(sinkhorn_result(context, l.solver, &l.said));
    int64_t count = 4 * (p.n + p.m), *rows = memory(2 * count, sizeof *rows),
            *columns = rows + count;
    double *masses = doubles(count), *sums = doubles(p.n + p.m), cost = 0;
    assert_ok(sinkhorn_entries(context, l.solver, 0, count, rows, columns, masses, &count));
    assert_between((double)count, 1, 4.0 * (double)(p.n + p.m));
    for (int64_t k = 0; k < count; k++) {
        assert_true(masses[k] > 0);
        sums[rows[k]] += masses[k];
        sums[p.n + columns[k]] += masses[k];
        cost += masses[k] * p.cost[rows[k] * p.m + columns[k]];
    }
    for (int64_t i = 0; i < p.n + p.m; i++)
        assert_near(sums[i], i < p.n ? p.a[i] : p.b[i - p.n], 1e-12);
    const double rounding = 1e-11 * (1 + fabs(cost));
    assert_near(l.said.transport_cost, cost, rounding);
    assert_between(l.said.upper_bound, cost - rounding, cost + rounding);
    assert_between(l.said.lower_bound, cost - gap * fabs(cost) - rounding,
                   dual_value(context, l.solver, &p) + rounding);
    return l;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void a_line_is_matched_in_order(void **state) {
    sbdm_context_t *context = *state;
    enum {
        POINTS = 1500
    };
    problem_t p = clouds(POINTS, POINTS, 1, 0);
    equalise(&p);
    const limit_t l = solve_limit(context, p, 1e-6);
    int64_t partners[POINTS];
    bool taken[POINTS] = {0};
    assert_ok(sinkhorn_best_partners(context, l.solver, SINKHORN_SOURCE, 1, partners, NULL));
    for (int i = 0; i < POINTS; i++) {
        assert_false(taken[partners[i]]);
        taken[partners[i]] = true;
    }
    qsort(p.x, POINTS, sizeof *p.x, ascending);
    qsort(p.y, POINTS, sizeof *p.y, ascending);
    double truth = 0;
    for (int i = 0; i < POINTS; i++)
        truth += pow(p.x[i] - p.y[i], 2) / POINTS;
    assert_between(truth, l.said.lower_bound, l.said.upper_bound + 1e-14);
}

static void tiny_problems_find_the_best_permutation(void **state) {
    for (int trial = 0; trial < 20; trial++) {
        problem_t p = as_matrix(clouds(5, 5, 2, 0));
        equalise(&p);
        for (int at = 0; at < 25; at++)
            p.cost[at] = at % 6 && uniform() < 0.3 ? INFINITY : floor(6 * uniform()) - trial % 3;
        double best = INFINITY;
        for (int code = 0; code < 3125; code++) {
            double cost = 0;
            unsigned seen = 0;
            for (int i = 0, rest = code; i < 5; i++, rest /= 5) {
                cost += p.cost[i * 5 + rest % 5] / 5;
                seen |= 1U << (unsigned)(rest % 5);
            }
            best = seen == 31 ? fmin(best, cost) : best;
        }
        assert_near(solve_limit(*state, p, 1e-3).said.transport_cost, best, 1e-12);
    }
}

static void every_kind_of_problem_proves_its_bounds(void **state) {
    static const int64_t shapes[][3] = {{1, 1, 1},     {1, 9, 2},      {60, 7, 2},
                                        {300, 300, 2}, {200, 350, 20}, {1300, 1100, 3}};
    for (int trial = 0; trial < 6 * COUNT(shapes); trial++) {
        const int64_t *shape = shapes[trial / 6];
        const int kind = trial % 6;
        problem_t p = clouds(shape[0], shape[1], shape[2], 0);
        p.options.metric = kind < 4 ? (sinkhorn_metric_t)kind : SINKHORN_METRIC_SQUARED;
        if (kind % 2)
            equalise(&p);
        for (int64_t i = 0; kind >= 4 && i < p.n * p.d; i++)
            p.x[i] = rint(p.x[i]);
        for (int64_t j = 0; kind >= 4 && j < p.m * p.d; j++)
            p.y[j] = rint(2 * p.y[j]) + (j < p.d ? 100 : 0);
        for (int64_t i = 1; kind == 4 && i < p.n; i += 3)
            p.a[i] = i % 2 ? 0 : 1e-20;
        normalise(p.a, p.n);
        solve_limit(*state, p, trial % 4 ? 1e-3 : 1e-7);
    }
    solve_limit(*state, on_grid(20, 25, 0, 0), 1e-3);
}

static void a_reordered_copy_costs_nothing(void **state) {
    problem_t p = clouds(400, 400, 3, 0);
    equalise(&p);
    for (int i = 0; i < 1200; i++)
        p.y[i] = p.x[(i + 30) % 1200];
    assert_near(solve_limit(*state, p, 1e-3).said.transport_cost, 0, 1e-14);
    for (int i = 0; i < 1200; i++)
        p.y[i] = p.y[i] / 3 * 0.1 * 30;
    assert_near(solve_limit(*state, p, 1e-9).said.transport_cost, 0, 1e-14);
}

static void the_sparse_plan_is_read_like_any_other(void **state) {
    sbdm_context_t *context = *state;
    enum {
        N = 30,
        M = 20
    };
    const problem_t p = clouds(N, M, 2, 0);
    const sinkhorn_t *solver = solve_limit(context, p, 1e-3).solver;
    double plan[N][M], moments[N][2], mapped[N][2], gradient[N][2];
    int64_t pairs[2][100];
    assert_ok(sinkhorn_plan(context, solver, 0, out64(plan[0], N, M)));
    assert_ok(sinkhorn_apply(context, solver, 0, in64(p.y, M, 2), out64(moments[0], N, 2)));
    assert_ok(sinkhorn_extend(context, solver, 0, NULL, NULL, out64(mapped[0], N, 2)));
    assert_ok(sinkhorn_gradient(context, solver, 0, out64(gradient[0], N, 2), NULL));
    assert_ok(sinkhorn_draw_pairs(context, solver, 1, 100, pairs[0], pairs[1]));
    for (int64_t i = 0; i < N; i++) {
        double moment = 0;
        for (int64_t j = 0; j < M; j++)
            moment += plan[i][j] * p.y[2 * j];
        assert_near(moments[i][0], moment, 1e-14);
        assert_near(mapped[i][0], moment / p.a[i], 1e-12);
        assert_near(gradient[i][0], 2 * (p.a[i] * p.x[2 * i] - moment), 1e-12);
    }
    for (int k = 0; k < 100; k++)
        assert_true(plan[pairs[0][k]][pairs[1][k]] > 0);
}

/* The plain reference: successive shortest paths, by Bellman–Ford. Costs above 1e6 bar a pair. */
static double least_cost(const problem_t *p, double mass) {
    const int64_t n = p->n, m = p->m;
    double *flows = doubles(n * m), *used = doubles(n + m), *lengths = doubles(n + m), cost = 0;
    int64_t *before = memory(n + m, sizeof *before);
    while (mass > 1e-15) {
        int64_t end = -1, at;
        for (int64_t v = 0; v < n + m; before[v++] = -1)
            lengths[v] = v < n && used[v] < p->a[v] - 1e-17 ? 0 : INFINITY;
        for (int64_t round = 0; round < n + m; round++)
            for (int64_t i = 0; i < n; i++)
                for (int64_t j = n; j < n + m; j++) {
                    const int64_t k = i * m + j - n;
                    const double c = p->cost[k];
                    if (c < 1e6 && lengths[i] + c < lengths[j] - 1e-12) {
                        lengths[j] = lengths[i] + c;
                        before[j] = i;
                    } else if (flows[k] > 0 && lengths[j] - c < lengths[i] - 1e-12) {
                        lengths[i] = lengths[j] - c;
                        before[i] = j;
                    }
                }
        for (int64_t j = n; j < n + m; j++)
            end = used[j] < p->b[j - n] - 1e-17 && (end < 0 || lengths[j] < lengths[end]) ? j : end;
        if (end < 0 || lengths[end] == INFINITY)
            return mass < 1e-13 ? cost : INFINITY;
        double amount = fmin(mass, p->b[end - n] - used[end]);
        for (at = end; before[at] >= 0; at = before[at])
            amount = at < n ? fmin(amount, flows[at * m + before[at] - n]) : amount;
        amount = fmin(amount, p->a[at] - used[at]);
        used[at] += amount;
        used[end] += amount;
        for (at = end; before[at] >= 0; at = before[at])
            flows[at < n ? at * m + before[at] - n : before[at] * m + at - n] +=
                at < n ? -amount : amount;
        cost += amount * lengths[end];
        mass -= amount;
    }
    return cost;
}

static void ties_huge_costs_and_tiny_weights_agree_with_shortest_paths(void **state) {
    sbdm_context_t *context = *state;
    sinkhorn_t *solver = new_solver(context);
    for (int trial = 0; trial < 600; trial++) {
        problem_t p =
            as_matrix(clouds(1 + (int64_t)(12 * uniform()), 1 + (int64_t)(12 * uniform()), 2, 0));
        const double huge = pow(10, 9 + 25 * uniform());
        if (trial % 5 == 0)
            equalise(&p);
        for (int64_t at = 0; at < p.n * p.m; at++)
            p.cost[at] = trial & 1 && (trial & 8 || at % p.m) && uniform() < 0.2 ? huge
                         : trial & 2 ? floor(3 * uniform())
                                     : p.cost[at];
        for (int64_t i = 1; trial & 4 && i < p.n; i++)
            p.a[i] *= uniform() < 0.2 ? 0 : exp(-40 * uniform());
        normalise(p.a, p.n);
        p.options.gap = 1e-7;
        p.options.mass = trial & 8 ? uniform() : 0;
        const double truth = least_cost(&p, trial & 8 ? p.options.mass : 1);
        if (truth == INFINITY)
            continue;
        assert_ok(try_solve(context, solver, &p));
        const solution_t s = judge(context, solver, &p);
        assert_near(s.said.transport_cost, truth, 1e-7 * truth + 1e-11);
        for (int64_t at = 0; at < p.n * p.m; at++)
            assert_true(s.f[at / p.m] + s.g[at % p.m] <=
                        p.cost[at] + 1e-9 * (1 + fabs(s.f[at / p.m]) + fabs(s.g[at % p.m])));
    }
}

static void a_shared_far_point_changes_nothing(void **state) {
    problem_t p = clouds(80, 80, 2, 0);
    equalise(&p);
    p.x[0] = p.y[0] = 50;
    p.x[1] = p.y[1] = 0;
    const double near = solve_limit(*state, p, 1e-7).said.transport_cost;
    sbdm_context_t *context = *state;
    sinkhorn_t *solver = new_solver(context);
    p.x[0] = p.y[0] = 1e7;
    p.options.gap = 1e-7;
    assert_ok(try_solve(context, solver, &p));
    assert_near(judge(context, solver, &p).said.transport_cost, near, 2e-7 * near);
}

static void what_has_no_limit_is_refused(void **state) {
    sbdm_context_t *context = *state;
    sinkhorn_t *solver = new_solver(context);
    problem_t p = as_matrix(clouds(4, 4, 2, 0.1));
    equalise(&p);
    p.options.gap = 1e-3;
    assert_refused(try_solve(context, solver, &p), "exact limit");
    p.epsilon = 0;
    p.options.source_penalty = 1;
    assert_fails(try_solve(context, solver, &p), SBDM_UNSUPPORTED, "penalty");
    p.options.source_penalty = INFINITY;
    for (int at = 0; at < 8; at++)
        p.cost[at] = at % 4 ? INFINITY : 1;
    assert_fails(try_solve(context, solver, &p), SBDM_INFEASIBLE, "feasible");
}

static void a_large_part_that_all_costs_share_changes_nothing(void **state) {
    sbdm_context_t *context = *state;
    sinkhorn_t *solver = new_solver(context);
    problem_t p = as_matrix(clouds(5, 4, 2, 0));
    p.options.gap = 1e-3;
    const double truth = least_cost(&p, 1) + 1e9;
    for (int at = 0; at < 20; at++)
        p.cost[at] += 1e9;
    assert_ok(try_solve(context, solver, &p));
    assert_near(judge(context, solver, &p).said.transport_cost, truth, 1e-3 * truth);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_line_is_matched_in_order),
        TEST(tiny_problems_find_the_best_permutation),
        TEST(every_kind_of_problem_proves_its_bounds),
        TEST(a_reordered_copy_costs_nothing),
        TEST(the_sparse_plan_is_read_like_any_other),
        TEST(ties_huge_costs_and_tiny_weights_agree_with_shortest_paths),
        TEST(a_shared_far_point_changes_nothing),
        TEST(a_large_part_that_all_costs_share_changes_nothing),
        TEST(what_has_no_limit_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
