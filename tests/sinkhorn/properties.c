/* Identities and closed forms that a solution must obey. */
#include "transport.h"

static const int64_t DIMENSIONS[] = {1, 2, 3, 6, 20};

static problem_t tight(int64_t n, int64_t m, int64_t d) {
    problem_t p = clouds(n, m, d, 0.1 * (double)d);
    p.options.tolerance = 1e-10;
    return p;
}

static void marginals_hold_and_primal_equals_dual(void **state) {
    static const double penalties[][2] = {
        {INFINITY, INFINITY}, {0.7, 0.7}, {INFINITY, 2}, {0.05, INFINITY}, {1e6, 1e7}};
    for (int trial = 0; trial < 25; trial++) {
        problem_t p = tight(1 + (int64_t)(90 * uniform()), 1 + (int64_t)(90 * uniform()),
                            DIMENSIONS[trial / 5]);
        p.options.source_penalty = penalties[trial % 5][0];
        p.options.target_penalty = penalties[trial % 5][1];
        for (int64_t i = 0; i < p.n; i++)
            p.a[i] *= 3;
        for (int64_t j = 0; j < p.m; j++)
            p.b[j] *= trial % 5 % 4 ? 2 : 3;
        p = trial % 2 ? as_matrix(p) : p;
        const solution_t s = solve(*state, &p);
        assert_near(s.said.transport_cost, s.cost, 1e-9 * s.cost);
        assert_near(s.said.objective, s.primal, 1e-7 * s.primal);
        assert_near(s.said.mass, mean_of(s.plan, p.n * p.m, 1, 0) * (double)(p.n * p.m), 1e-9);
    }
}

static void loose_tolerances_report_their_true_error(void **state) {
    for (int i = 0; i < COUNT(DIMENSIONS); i++) {
        problem_t p = tight(300, 200, DIMENSIONS[i]);
        p.options.tolerance = 1e-3;
        const solution_t s = solve(*state, &p);
        assert_near(s.said.marginal_error, s.error, p.d > 8 ? 1e-5 : 1e-12);
        assert_near(s.said.transport_cost, s.cost, 1e-5 * s.cost);
    }
}

static void shifting_permuting_and_swapping_change_nothing(void **state) {
    const problem_t p = tight(37, 120, 3);
    const solution_t s = solve(*state, &p);
    problem_t q = clouds(p.m, p.n, p.d, p.epsilon);
    q.options = p.options;
    for (int64_t j = 0; j < p.m; j++) {
        q.a[j * 7 % p.m] = p.b[j];
        for (int64_t k = 0; k < p.d; k++)
            q.x[j * 7 % p.m * p.d + k] = p.y[j * p.d + k] + 1000;
    }
    q.b = p.a;
    for (int64_t i = 0; i < p.n * p.d; i++)
        q.y[i] = p.x[i] + 1000;
    const solution_t t = solve(*state, &q);
    assert_near(t.said.objective, s.said.objective, 1e-9);
    for (int64_t i = 0; i < p.n; i++)
        for (int64_t j = 0; j < p.m; j++)
            assert_near(t.plan[j * 7 % p.m * p.n + i], s.plan[i * p.m + j], 1e-10);
}

static void streaming_equals_cached_on_every_instruction_set(void **state) {
    for (int i = 0; i < COUNT(DIMENSIONS); i++) {
        const problem_t points = tight(150, 131, DIMENSIONS[i]);
        const solution_t reference = solve(*state, &points);
        for (int way = 0; way < 16; way++) {
            problem_t p = way & 1 ? as_matrix(points) : points;
            p.options.memory_bytes = way & 2 ? 0 : p.options.memory_bytes;
            sbdm_context_t *context = context_with(1 + way % 3, (sbdm_isa_t)(1 + way / 4));
            if (context)
                assert_near(solve(context, &p).said.transport_cost, reference.cost, 1e-8);
        }
    }
}

static double normal_quantile(double share) {
    double x = 0;
    for (int step = 0; step < 40; step++)
        x -= (0.5 * erfc(-x / M_SQRT2) - share) * sqrt(2 * M_PI) * exp(x * x / 2);
    return x;
}

static void gaussians_have_the_closed_form_covariance(void **state) {
    enum {
        N = 500
    };
    problem_t p = clouds(N, N, 1, 2 * 0.8);
    for (int i = 0; i < N; i++) {
        p.x[i] = 1.5 * normal_quantile((i + 0.5) / N);
        p.y[i] = p.x[i] / 3 + 2;
        p.a[i] = p.b[i] = 1.0 / N;
    }
    const double a = covariance_of(p.x, N, 1, 0, 0), b = covariance_of(p.y, N, 1, 0, 0);
    const double cross = 0.5 * (sqrt(4 * a * b + 0.8 * 0.8) - 0.8);
    assert_near(solve(*state, &p).said.transport_cost, 4 + a + b - 2 * cross, 1e-3);
}

static void a_small_epsilon_tends_to_sorting(void **state) {
    enum {
        N = 80
    };
    problem_t p = clouds(N, N, 1, 1);
    double sorted = 0, previous = INFINITY;
    for (int i = 0; i < N; i++) {
        p.a[i] = p.b[i] = 1.0 / N;
        sorted += pow(quantile_of(p.x, N, 1, 0, (i + 0.01) / (N - 1)) -
                          quantile_of(p.y, N, 1, 0, (i + 0.01) / (N - 1)),
                      2) /
                  N;
    }
    p.options.tolerance = 1e-8;
    for (int digits = 1; digits <= 5; digits++) {
        p.epsilon = pow(10, -digits);
        const double excess = solve(*state, &p).said.transport_cost - sorted;
        assert_between(excess, -1e-7, fmin(previous, p.epsilon));
        previous = excess;
    }
}

static void plain_projections_converge_geometrically_with_one_side_exact(void **state) {
    sbdm_context_t *context = *state;
    problem_t p = tight(60, 45, 2);
    for (sinkhorn_method_t method = 1; method <= 2; method++) {
        double errors[3];
        p.options.method = method;
        for (int k = 0; k < 3; k++) {
            sinkhorn_t *solver = new_solver(context);
            p.options.max_iterations = 30 + 10 * (int64_t)k;
            assert_fails(try_solve(context, solver, &p), SBDM_NOT_CONVERGED, "above the tolerance");
            const solution_t s = judge(context, solver, &p);
            assert_int_equal(s.said.iterations, p.options.max_iterations);
            assert_near(s.said.marginal_error, s.error, 1e-12);
            errors[k] = s.error;
            if (method == SINKHORN_METHOD_PLAIN_EXACT_SOURCE)
                assert_near(mean_of(s.plan, p.m, 1, 0) * (double)p.m, p.a[0], 1e-14);
            else
                assert_near(mean_of(s.plan, p.n, p.m, 0) * (double)p.n, p.b[0], 1e-14);
        }
        assert_between(errors[1] / errors[0], 0.01, 0.8);
        assert_near(errors[2] / errors[1], errors[1] / errors[0], 0.05);
    }
}

static void a_relative_epsilon_scales_by_the_mean_finite_cost(void **state) {
    problem_t p = clouds(20, 30, 3, 0.05);
    p.options.relative_epsilon = 1;
    const double epsilon = solve(*state, &p).said.epsilon;
    assert_near(epsilon, 0.05 * mean_of(p.cost, 600, 1, 0), 1e-14);
    p = as_matrix(p);
    const double first = p.cost[0];
    p.cost[0] = INFINITY;
    p.cost[1] *= -1;
    assert_near(solve(*state, &p).said.epsilon, (600 * epsilon - 0.05 * first) / 599, 1e-14);
}

/* From POT 0.9.6: ot.unbalanced.sinkhorn_unbalanced(a, b, C, 0.5, reg_m, reg_type="kl"). */
static void unbalanced_values_agree_with_pot(void **state) {
    static const double known[][4] = {{1, 1, 1.02782991656, 0.601599715314},
                                      {0.2, 5, 1.05613833733, 0.64938513492},
                                      {INFINITY, 2, 1.75, 1.33098593679},
                                      {2, INFINITY, 1.2, 0.990932795493}};
    problem_t p = clouds(3, 4, 1, 0.5);
    p.x = (double[]){0, 1, 3};
    p.y = (double[]){-1, 0.5, 2, 2.5};
    p.a = (double[]){0.5, 1, 0.25};
    p.b = (double[]){0.3, 0.3, 0.2, 0.4};
    p.options.tolerance = 1e-12;
    for (int i = 0; i < COUNT(known); i++) {
        p.options.source_penalty = known[i][0];
        p.options.target_penalty = known[i][1];
        const solution_t s = solve(*state, &p);
        assert_near(s.said.mass, known[i][2], 1e-9);
        assert_near(s.said.transport_cost, known[i][3], 1e-9);
    }
}

static void a_penalty_lets_unreachable_mass_go(void **state) {
    for (int trial = 0; trial < 6; trial++) {
        problem_t p = tight(30, 25, 2);
        p.options.source_penalty = p.options.target_penalty = 0.3;
        p.x[0] = p.y[1] = 200;
        for (int64_t j = 0; j < p.m; j++)
            p.y[2 * j] += 2.5 * trial; /* in the end, little mass is left */
        p = as_matrix(p);
        for (int64_t j = 0; j < p.m; j++)
            p.cost[5 * p.m + j] = INFINITY;
        const solution_t s = solve(*state, &p);
        assert_near(s.said.objective, s.primal, 1e-9);
        assert_near(s.said.transport_cost, s.cost, 1e-8 * s.cost);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(marginals_hold_and_primal_equals_dual),
        TEST(loose_tolerances_report_their_true_error),
        TEST(shifting_permuting_and_swapping_change_nothing),
        TEST(streaming_equals_cached_on_every_instruction_set),
        TEST(gaussians_have_the_closed_form_covariance),
        TEST(a_small_epsilon_tends_to_sorting),
        TEST(plain_projections_converge_geometrically_with_one_side_exact),
        TEST(a_relative_epsilon_scales_by_the_mean_finite_cost),
        TEST(unbalanced_values_agree_with_pot),
        TEST(a_penalty_lets_unreachable_mass_go)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
