/* Alignments. Truth is the sum over all pairs of pairs, the condition for a stationary plan, and
 * copies whose matching is known. */
#include "transport.h"

typedef struct {
    problem_t p;       /* its points are the spaces, and its costs those of the features */
    double *within[2]; /* A and B */
    bool by_costs;
    sinkhorn_align_options_t options;
} spaces_t;

static double *distances(const double *x, int64_t n, int64_t d, sinkhorn_metric_t metric) {
    double *matrix = doubles(n * n);
    for (int64_t at = 0; at < n * n; at++)
        matrix[at] =
            pair_cost(&(sinkhorn_options_t){.metric = metric}, d, x + at / n * d, x + at % n * d);
    return matrix;
}

static spaces_t spaces_of(problem_t p, bool by_costs) {
    const sinkhorn_metric_t metric = by_costs ? SINKHORN_METRIC_EUCLIDEAN : SINKHORN_METRIC_SQUARED;
    spaces_t s = {p,
                  {distances(p.x, p.n, p.d, metric), distances(p.y, p.m, p.d, metric)},
                  .by_costs = by_costs};
    sinkhorn_align_options_init(&s.options, sizeof s.options);
    return s;
}

static sbdm_status_t align(sbdm_context_t *context, sinkhorn_t *solver, const spaces_t *s) {
    const problem_t *p = &s->p;
    return (s->by_costs ? sinkhorn_align_costs : sinkhorn_align_points)(
        context, solver, s->by_costs ? in64(s->within[0], p->n, p->n) : in64(p->x, p->n, p->d),
        s->by_costs ? in64(s->within[1], p->m, p->m) : in64(p->y, p->m, p->d), in64(p->a, p->n, 1),
        in64(p->b, p->m, 1), p->epsilon, &p->options, &s->options);
}

static sinkhorn_result_t result_of(sbdm_context_t *context, const sinkhorn_t *solver) {
    sinkhorn_result_t result = {.size = sizeof result};
    assert_ok(sinkhorn_result(context, solver, &result));
    return result;
}

static double *plan_of(sbdm_context_t *context, const sinkhorn_t *solver, const problem_t *p) {
    double *plan = doubles(p->n * p->m);
    assert_ok(sinkhorn_plan(context, solver, 0, out64(plan, p->n, p->m)));
    return plan;
}

/* Returns the distortion, and adds α times its gradient to `tangent`. */
static double distort(const spaces_t *s, const double *plan, double alpha, double *tangent) {
    const int64_t n = s->p.n, m = s->p.m;
    double distortion = 0;
    for (int64_t at = 0; at < n * m; at++) {
        double sum = 0;
        for (int64_t k = 0; k < n; k++)
            for (int64_t l = 0; l < m; l++) {
                const double gap = s->within[0][at / m * n + k] - s->within[1][at % m * m + l];
                sum += gap * gap * plan[k * m + l];
            }
        distortion += sum * plan[at];
        tangent[at] += 2 * alpha * sum;
    }
    return distortion;
}

/* Wide points, and matrices of high rank, go on beyond their leading factors. */
static spaces_t varied(int trial) {
    static const int64_t widths[] = {2, 35, 60};
    const int64_t d = widths[trial % 3];
    problem_t p = clouds(40, 37, d, 0.05);
    for (int64_t k = 0; k < p.n * d; k++)
        p.x[k] /= sqrt((double)d);
    for (int64_t k = 0; k < p.m * d; k++)
        p.y[k] /= sqrt((double)d);
    p.a[4] = 0;
    normalise(p.a, p.n);
    p.options.source_penalty = trial / 12 == 1 || trial / 12 == 2 ? 0.5 : INFINITY;
    p.options.target_penalty = trial / 12 == 2 ? 2 : INFINITY;
    p.options.mass = trial / 12 == 3 ? 0.6 : 0;
    p.options.tolerance = 1e-7;
    spaces_t s = spaces_of(p, trial / 3 % 2);
    s.options.least_gain = 1e-10;
    s.options.alpha = trial / 6 % 2 ? 0.7 : 1;
    const problem_t features = as_matrix(clouds(p.n, p.m, 3, 0));
    s.p.cost = features.cost;
    s.options.source_features = s.options.alpha < 1 ? in64(features.x, p.n, 3) : NULL;
    s.options.target_features = s.options.alpha < 1 ? in64(features.y, p.m, 3) : NULL;
    return s;
}

static void the_plan_solves_its_own_tangent_problem(void **state) {
    sbdm_context_t *context = *state;
    sinkhorn_t *solver = new_solver(context);
    for (int trial = 0; trial < 48; trial++) {
        const spaces_t s = varied(trial);
        const double alpha = s.options.alpha;
        assert_ok(align(context, solver, &s));
        const sinkhorn_result_t r = result_of(context, solver);
        const double *plan = plan_of(context, solver, &s.p);
        problem_t tangent = s.p;
        double features = 0, change = 0;
        for (int64_t at = 0; at < s.p.n * s.p.m; at++)
            features += plan[at] * (tangent.cost[at] *= 1 - alpha);
        const double distortion = distort(&s, plan, alpha, tangent.cost);
        assert_near(r.distortion, distortion, 1e-6 * distortion);
        assert_near(r.transport_cost, alpha * distortion + features, 1e-6 * r.transport_cost);
        tangent.d = 0;
        assert_ok(try_solve(context, solver, &tangent));
        const solution_t again = judge(context, solver, &tangent);
        for (int64_t at = 0; at < s.p.n * s.p.m; at++)
            change += fabs(again.plan[at] - plan[at]);
        assert_between(change, 0, 2e-3);
        assert_near(r.objective, again.said.objective - alpha * distortion, 1e-5 * r.objective);
    }
}

/* Descents from the independent coupling fold these shapes over. */
static void symmetric_shapes_meet_their_turned_copies(void **state) {
    sbdm_context_t *context = *state;
    sinkhorn_t *solver = new_solver(context);
    for (int trial = 0; trial < 8; trial++) {
        problem_t p = clouds(343, 343, 3, 0);
        equalise(&p);
        for (int64_t i = 0; i < p.n; i++) {
            const double angle = 2 * M_PI * (double)i / (double)p.n,
                         radius = 1 + 0.5 * cos((2 + trial) * angle);
            const int64_t cell[3] = {i % 7, i / 7 % 7, i / 49};
            double *x = p.x + 3 * i, *y = p.y + 3 * (i * 100 % p.n);
            for (int k = 0; k < 3; k++)
                x[k] = trial < 2 ? (double)cell[k] / 3
                       : k == 0  ? radius * cos(angle)
                       : k == 1  ? radius * sin(angle)
                                 : 0;
            for (int k = 0; k < 3; k++)
                y[k] = x[k] - 2.0 * (k + 1) / 14 * (x[0] + 2 * x[1] + 3 * x[2]) + 5;
        }
        const spaces_t s = spaces_of(p, trial % 2);
        assert_ok(align(context, solver, &s));
        assert_between(result_of(context, solver).distortion, 0, 1e-10);
    }
}

static void a_random_graph_meets_its_shuffled_copy(void **state) {
    sbdm_context_t *context = *state;
    enum {
        N = 270
    };
    sinkhorn_t *solver = new_solver(context);
    spaces_t s = spaces_of(clouds(N, N, 1, 0), true);
    equalise(&s.p);
    for (int i = 0; i < N; i++) {
        for (int k = 0; k <= i; k++) {
            const int j = i * 7 % N, l = k * 7 % N;
            s.within[0][i * N + k] = s.within[0][k * N + i] = s.within[1][j * N + l] =
                s.within[1][l * N + j] = uniform();
        }
    }
    assert_ok(align(context, solver, &s));
    assert_between(result_of(context, solver).distortion, 0, 1e-10);
}

static void totals_scale_the_plan_and_a_warm_start_keeps_its_side(void **state) {
    sbdm_context_t *context = *state;
    sinkhorn_t *solver = new_solver(context);
    for (int trial = 0; trial < 4; trial++) {
        spaces_t s = spaces_of(clouds(20, 20, 1, trial < 2 ? 0 : 0.01), false);
        for (int i = 0; i < 20; i++) {
            s.p.a[i] = s.p.b[i] = 3;
            s.p.x[i] = i / 10.0;
            s.p.y[i] = trial % 2 ? i / 9.0 : -i / 9.0;
        }
        s = spaces_of(s.p, false);
        s.p.options.gap = trial < 2 ? 1e-6 : 0;
        assert_ok(try_solve(context, solver, &s.p));
        s.p.options.warm_start = 1;
        assert_ok(align(context, solver, &s));
        const double *plan = plan_of(context, solver, &s.p),
                     distortion = distort(&s, plan, 0, doubles(400));
        assert_near(plan[trial % 2 ? 0 : 19], 3, 0.3);
        assert_near(result_of(context, solver).distortion, distortion, 1e-3 * distortion);
    }
}

static void a_failure_names_its_cause_and_keeps_the_last_solution(void **state) {
    sbdm_context_t *context = *state;
    sinkhorn_t *solver = new_solver(context);
    spaces_t s = varied(4);
    assert_ok(align(context, solver, &s));
    const sinkhorn_result_t before = result_of(context, solver);
    assert_fails(sinkhorn_divergence(context, solver, &(double){0}), SBDM_UNSUPPORTED, "aligned");
    sbdm_context_set_progress(context, cancel_after, &(int64_t){30});
    assert_fails(align(context, solver, &s), SBDM_CANCELLED, "cancelled");
    sbdm_context_set_progress(context, NULL, NULL);
    s.options.source_features = in64(s.p.x, s.p.n, 1);
    assert_refused(align(context, solver, &s), "target_features");
    s.options.source_features = NULL;
    s.p.a[0] += 1;
    assert_refused(align(context, solver, &s), "total mass");
    s.within[1][2] += 1;
    assert_refused(align(context, solver, &s), "target must be symmetric");
    const sinkhorn_result_t after = result_of(context, solver);
    assert_memory_equal(&before, &after, sizeof before);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    spaces_t s = varied(10);
    s.options.least_gain = 0.1;
    sbdm_status_t status = SBDM_OUT_OF_MEMORY;
    for (int64_t fail_at = 4; status == SBDM_OUT_OF_MEMORY; fail_at += 1 + fail_at / 12) {
        allocations_t count = {0};
        sbdm_context_t *context;
        sinkhorn_t *solver = NULL;
        assert_int_equal(counting_context(&count, &context), SBDM_OK);
        assert_ok(sinkhorn_create(context, &solver));
        count.fail_at = count.made + fail_at;
        status = align(context, solver, &s);
        sinkhorn_destroy(solver);
        sbdm_context_destroy(context);
        assert_int_equal(count.live, 0);
    }
    assert_int_equal(status, SBDM_OK);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(the_plan_solves_its_own_tangent_problem),
                                       TEST(symmetric_shapes_meet_their_turned_copies),
                                       TEST(a_random_graph_meets_its_shuffled_copy),
                                       TEST(totals_scale_the_plan_and_a_warm_start_keeps_its_side),
                                       TEST(a_failure_names_its_cause_and_keeps_the_last_solution),
                                       TEST(any_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
