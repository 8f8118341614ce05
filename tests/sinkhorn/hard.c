/* Each kind of hard input, at several sizes. A plan of the Gibbs form with the right marginals is
 * the optimum, so a much tighter solve, checked by the judge, certifies the default one. */
#include "transport.h"

static const int64_t SIZES[][2] = {{7, 5}, {40, 70}, {150, 110}, {260, 300}};

static void check_default(sbdm_context_t *context, problem_t p) {
    const solution_t s = solve(context, &p);
    p.options.tolerance = fmin(1e-10, s.said.tolerance);
    const solution_t truth = solve(context, &p);
    assert_near(s.said.transport_cost, truth.cost, 1e-4 * fmax(fabs(truth.cost), p.epsilon));
    assert_near(s.cost, truth.cost, 1e-4 * fmax(fabs(truth.cost), p.epsilon));
    assert_near(s.said.objective, truth.primal, 1e-4 * fmax(fabs(truth.primal), p.epsilon));
}

static void at_every_size(void **state, void (*distort)(problem_t *)) {
    for (int i = 0; i < COUNT(SIZES); i++) {
        problem_t p = clouds(SIZES[i][0], SIZES[i][1], 2, 0.1);
        distort(&p);
        check_default(*state, p);
    }
}

static void shrink_epsilon(problem_t *p) {
    p->epsilon = 2e-4;
    equalise(p);
}

static void tiny_epsilon(void **state) {
    at_every_size(state, shrink_epsilon);
}

static void spread_weights(problem_t *p) {
    for (int64_t i = 1; i < p->n; i++)
        p->a[i] = i % 8 ? pow(10, -30 * uniform()) : 0;
    for (int64_t j = 1; j < p->m; j++)
        p->b[j] = j % 8 ? pow(10, -30 * uniform()) : 0;
    normalise(p->a, p->n);
    normalise(p->b, p->m);
}

static void extreme_weights(void **state) {
    at_every_size(state, spread_weights);
}

static void send_one_far(problem_t *p) {
    const bool source = uniform() < 0.5;
    (source ? p->x : p->y)[0] = 1000;
    (source ? p->a : p->b)[0] = 1e-6;
    normalise(p->a, p->n);
    normalise(p->b, p->m);
}

static void a_light_far_outlier(void **state) {
    at_every_size(state, send_one_far);
}

static void split_in_two(int64_t count, double *points, double *weights, double share) {
    const int64_t half = count / 2;
    for (int64_t i = 0; i < count; i++) {
        points[2 * i] += i < half ? 0 : 40;
        weights[i] = i < half ? share / (double)half : (1 - share) / (double)(count - half);
    }
}

static void part_clusters(problem_t *p) {
    split_in_two(p->n, p->x, p->a, 0.5);
    split_in_two(p->m, p->y, p->b, 0.5 + pow(10, -2 - 4 * uniform()));
}

static void clusters_of_slightly_unequal_mass(void **state) {
    at_every_size(state, part_clusters);
}

static void put_on_a_line(problem_t *p) {
    *p = clouds(3, 3 * p->m, 1, 0.5);
    for (int64_t i = 0; i < p->n; i++)
        p->x[i] = floor(50 * uniform());
    for (int64_t j = 0; j < p->m; j++)
        p->y[j] = floor(50 * uniform());
    equalise(p);
}

static void three_points_against_a_line(void **state) {
    at_every_size(state, put_on_a_line);
}

static void make_negative(problem_t *p) {
    *p = as_matrix(*p);
    p->epsilon = 0.02;
    for (int64_t i = 0; i < p->n * p->m; i++)
        p->cost[i] = -20 * uniform();
}

static void negative_costs(void **state) {
    at_every_size(state, make_negative);
}

/* The north-west corner plan stays allowed, so a plan exists. */
static void forbid_most(problem_t *p) {
    *p = as_matrix(*p);
    equalise(p);
    for (int64_t i = 0; i < p->n; i++)
        for (int64_t j = 0; j < p->m; j++)
            if (((j + 1) * p->n <= i * p->m || j * p->n >= (i + 1) * p->m) && uniform() < 0.8)
                p->cost[i * p->m + j] = INFINITY;
}

static void forbidden_pairs(void **state) {
    at_every_size(state, forbid_most);
}

static void a_triangle_of_infinities_forces_the_diagonal(void **state) {
    for (int64_t n = 2; n < 300; n = 3 * n + 1) {
        problem_t p = as_matrix(clouds(n, n, 2, 0.3));
        equalise(&p);
        double diagonal = 0;
        for (int64_t i = 0; i < n; i++) {
            diagonal += p.cost[i * n + i] / (double)n;
            for (int64_t j = 0; j < i; j++)
                p.cost[i * n + j] = INFINITY;
        }
        const solution_t s = solve(*state, &p);
        assert_near(s.said.transport_cost, diagonal, 1e-4 * diagonal);
        assert_near(s.said.objective, diagonal + 0.3 * log((double)n), 1e-4 * diagonal);
    }
}

static void a_hidden_shortage_is_infeasible(void **state) {
    sbdm_context_t *context = *state;
    for (int size = 1; size < COUNT(SIZES); size++) {
        for (int digits = 1; digits < 6; digits += 2) {
            problem_t p = clouds(SIZES[size][0], SIZES[size][1], 2, 0.2);
            split_in_two(p.n, doubles(2 * p.n), p.a, 0.4);
            split_in_two(p.m, doubles(2 * p.m), p.b, 0.4 - pow(10, -digits));
            p = as_matrix(p);
            for (int64_t i = 0; i < p.n / 2; i++)
                for (int64_t j = p.m / 2; j < p.m; j++)
                    p.cost[i * p.m + j] = INFINITY;
            assert_fails(try_solve(context, new_solver(context), &p), SBDM_INFEASIBLE,
                         "no feasible plan");
        }
    }
}

static void clouds_far_from_each_other_keep_their_plan(void **state) {
    sbdm_context_t *context = *state;
    problem_t p = clouds(60, 50, 2, 0.05);
    p.options.tolerance = 1e-9;
    const solution_t near = solve(context, &p);
    for (int64_t j = 0; j < p.m; j++)
        p.y[2 * j] += 1e6;
    sinkhorn_t *solver = new_solver(context);
    double *plan = doubles(p.n * p.m);
    assert_ok(try_solve(context, solver, &p));
    assert_ok(sinkhorn_plan(context, solver, 0, out64(plan, p.n, p.m)));
    for (int64_t i = 0; i < p.n * p.m; i++)
        assert_near(plan[i], near.plan[i], 1e-9);
}

static void any_units_and_any_epsilon_give_finite_answers(void **state) {
    sbdm_context_t *context = *state;
    const problem_t base = clouds(30, 40, 3, 0.1);
    const double cost = solve(context, &base).cost;
    for (int power = -120; power <= 120; power += 30) {
        problem_t p = base;
        const double unit = pow(10, power);
        p.x = doubles(p.n * p.d);
        p.y = doubles(p.m * p.d);
        for (int64_t i = 0; i < p.n * p.d; i++)
            p.x[i] = unit * base.x[i];
        for (int64_t j = 0; j < p.m * p.d; j++)
            p.y[j] = unit * base.y[j];
        p.epsilon *= unit * unit;
        assert_near(solve(context, &p).said.transport_cost / unit / unit, cost, 1e-4 * cost);
    }
    for (int power = -30; power <= 30; power += 6) {
        problem_t p = base;
        p.epsilon = pow(10, power);
        sinkhorn_t *solver = new_solver(context);
        const sbdm_status_t status = try_solve(context, solver, &p);
        assert_true(status == SBDM_OK ||
                    (power < -9 && (status == SBDM_NOT_CONVERGED || status == SBDM_NOT_FINITE)));
        if (status == SBDM_OK)
            assert_between(judge(context, solver, &p).error, 0, 2e-5);
    }
}

/* Alternating projections all but stop here, where most points are their own best partners. */
static void a_cloud_against_itself_converges_at_any_epsilon(void **state) {
    const double penalties[] = {INFINITY, 0.3};
    for (int k = 0; k < COUNT(penalties); k++) {
        for (int power = -5; power <= 1; power += 2) {
            problem_t p = clouds(150, 150, 3, pow(10, power));
            p.a[7] = 0;
            p.a[8] = 1e-30;
            p.y = p.x;
            p.b = p.a;
            p.options.source_penalty = p.options.target_penalty = penalties[k];
            p.options.tolerance = 1e-8;
            const solution_t s = solve(*state, &p);
            assert_true(s.said.iterations <= 25);
            assert_near(s.said.objective, s.primal, 1e-7);
        }
    }
}

/* Points in the tails have few partners, and need groups of their own. */
static void two_samples_of_one_law(void **state) {
    problem_t p = clouds(1500, 1500, 3, 0.03);
    p.y = normal_doubles(p.m * p.d);
    p.options.memory_bytes = 24 << 20;
    p.options.max_iterations = 150;
    solve(*state, &p);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(tiny_epsilon),
                                       TEST(extreme_weights),
                                       TEST(a_light_far_outlier),
                                       TEST(clusters_of_slightly_unequal_mass),
                                       TEST(three_points_against_a_line),
                                       TEST(a_cloud_against_itself_converges_at_any_epsilon),
                                       TEST(two_samples_of_one_law),
                                       TEST(negative_costs),
                                       TEST(forbidden_pairs),
                                       TEST(a_triangle_of_infinities_forces_the_diagonal),
                                       TEST(a_hidden_shortage_is_infeasible),
                                       TEST(clouds_far_from_each_other_keep_their_plan),
                                       TEST(any_units_and_any_epsilon_give_finite_answers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
