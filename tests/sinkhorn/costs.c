/* Each cost on points, against its own matrix and against finite differences. */
#include "transport.h"

enum {
    KINDS = 5 /* the metrics, and then a callback */
};

/* Σ (x_k − 2 y_k)⁴ / 8, which is not symmetric. `user` counts down to a failure. */
static sbdm_status_t quartic(void *user, const sbdm_input_t *source, const sbdm_input_t *target,
                             const sbdm_output_t *costs) {
    const double *x = source->data, *y = target->data;
    const int64_t d = source->columns, m = target->rows;
    for (int64_t at = 0; at < source->rows * m; at++) {
        double sum = 0;
        for (int64_t k = 0; k < d; k++) {
            const double gap = x[at / m * d + k] - 2 * y[at % m * d + k];
            sum += gap * gap * gap * gap / 8;
        }
        ((double *)costs->data)[at] = sum;
    }
    return user && --*(int64_t *)user <= 0 ? SBDM_CALLBACK_FAILED : SBDM_OK;
}

static sbdm_status_t quartic_gradient(void *user, sinkhorn_side_t side, const sbdm_input_t *source,
                                      const sbdm_input_t *target, const sbdm_input_t *plan,
                                      const sbdm_output_t *gradient) {
    (void)user;
    const double *x = source->data, *y = target->data, *masses = plan->data;
    const int64_t d = source->columns, m = target->rows;
    double *out = memset(gradient->data, 0, (size_t)(gradient->rows * d) * sizeof *out);
    for (int64_t at = 0; at < source->rows * m; at++)
        for (int64_t k = 0; k < d; k++)
            out[(side ? at % m : at / m) * d + k] +=
                (side ? -1 : 0.5) * masses[at] * pow(x[at / m * d + k] - 2 * y[at % m * d + k], 3);
    return SBDM_OK;
}

static const sinkhorn_cost_t QUARTIC = {sizeof QUARTIC, quartic, quartic_gradient, .concurrent = 1};

static problem_t at_cost(int kind, int64_t n, int64_t m, int64_t d) {
    problem_t p = clouds(n, m, d, kind == SINKHORN_METRIC_COSINE ? 0.03 : 0.05 * (double)d);
    p.options.metric = kind < KINDS - 1 ? (sinkhorn_metric_t)kind : SINKHORN_METRIC_SQUARED;
    p.options.cost = kind < KINDS - 1 ? NULL : &QUARTIC;
    return p;
}

/* Fused, truncated and merged; cached; and streamed. */
static void each_cost_agrees_with_its_matrix(void **state) {
    static const int64_t shapes[][4] = {
        {37, 50, 1, 0}, {2100, 1030, 3, 0}, {90, 70, 13, 0}, {70, 90, 20, 1}};
    for (int trial = 0; trial < KINDS * COUNT(shapes); trial++) {
        const int64_t *shape = shapes[trial / KINDS];
        problem_t p = at_cost(trial % KINDS, shape[0], shape[1], shape[2]);
        p.options.memory_bytes = shape[3] ? 0 : p.options.memory_bytes;
        p.options.target_penalty = trial % 3 ? INFINITY : 2;
        const problem_t matrix = as_matrix(p);
        const solution_t s = solve(*state, &p), truth = solve(*state, &matrix);
        assert_near(s.said.transport_cost, truth.cost, 2e-4 * truth.cost);
        assert_near(s.said.objective, truth.primal, 2e-4 * truth.primal);
    }
}

static double value_of(sbdm_context_t *context, sinkhorn_t *solver, const problem_t *p,
                       bool divergence) {
    double value;
    assert_ok(try_solve(context, solver, p));
    if (!divergence)
        return judge(context, solver, p).said.objective;
    assert_ok(sinkhorn_divergence(context, solver, &value));
    return value;
}

static void gradients_match_finite_differences(void **state) {
    sbdm_context_t *context = *state;
    for (int trial = 0; trial < 8 * KINDS; trial++) {
        const bool divergence = trial & 1;
        const sinkhorn_side_t side = trial & 2 ? SINKHORN_TARGET : SINKHORN_SOURCE;
        problem_t p = at_cost(trial / 8, 21, 21, trial & 4 ? 11 : 3);
        p.options.tolerance = 1e-12;
        sinkhorn_t *solver = new_solver(context);
        double *gradient = doubles(21 * p.d), *moved = (side ? p.y : p.x) + 7;
        assert_ok(try_solve(context, solver, &p));
        assert_ok(!divergence
                      ? sinkhorn_gradient(context, solver, side, out64(gradient, 21, p.d), NULL)
                      : sinkhorn_divergence_gradient(context, solver, side,
                                                     out64(gradient, 21, p.d), NULL));
        *moved += 1e-5;
        const double above = value_of(context, solver, &p, divergence);
        *moved -= 2e-5;
        assert_near(gradient[7], (above - value_of(context, solver, &p, divergence)) / 2e-5, 1e-6);
    }
}

static void new_points_get_the_soft_minimum_and_the_mean(void **state) {
    sbdm_context_t *context = *state;
    for (int trial = 0; trial < 2 * KINDS; trial++) {
        problem_t p = at_cost(trial / 2, 30, 40, trial % 2 ? 10 : 2);
        p.options.tolerance = 1e-12;
        sinkhorn_t *solver = new_solver(context);
        assert_ok(try_solve(context, solver, &p));
        const solution_t s = judge(context, solver, &p);
        double *point = normal_doubles(p.d), *mapped = doubles(p.d), g, mass = 0, moment = 0;
        assert_ok(sinkhorn_extend(context, solver, SINKHORN_TARGET, in64(point, 1, p.d),
                                  out64(&g, 1, 1), out64(mapped, 1, p.d)));
        for (int64_t i = 0; i < p.n; i++) {
            const double cost = pair_cost(&p.options, p.d, p.x + i * p.d, point);
            mass += p.a[i] * exp((s.f[i] + g - cost) / p.epsilon);
            moment += p.a[i] * exp((s.f[i] + g - cost) / p.epsilon) * p.x[i * p.d + 1];
        }
        assert_near(mass, 1, 1e-10);
        assert_near(mapped[1], moment, 1e-10);
    }
}

static void a_failing_callback_leaves_the_last_solution(void **state) {
    sbdm_context_t *context = *state;
    problem_t p = at_cost(KINDS - 1, 30, 40, 2);
    sinkhorn_t *solver = new_solver(context);
    assert_ok(try_solve(context, solver, &p));
    const double objective = judge(context, solver, &p).said.objective;
    sinkhorn_options_t options = p.options;
    options.memory_bytes = 0;
    for (int64_t calls = 1; calls < 6; calls++) {
        options.cost = &(sinkhorn_cost_t){sizeof QUARTIC, quartic, .user = &(int64_t){calls}};
        assert_fails(sinkhorn_solve_points(context, solver, in64(p.y, 40, 2), in64(p.x, 30, 2),
                                           NULL, NULL, 0.1, &options),
                     SBDM_CALLBACK_FAILED, "cost");
        assert_true(judge(context, solver, &p).said.objective == objective);
    }
}

static void what_is_undefined_is_refused(void **state) {
    sbdm_context_t *context = *state;
    sinkhorn_t *solver = new_solver(context);
    problem_t p = at_cost(SINKHORN_METRIC_COSINE, 9, 8, 2);
    p.y[6] = p.y[7] = 0;
    assert_refused(try_solve(context, solver, &p), "row 3");
    p.options.cost = &QUARTIC;
    assert_refused(try_solve(context, solver, &p), "both a metric and a cost");
    p.options.metric = SINKHORN_METRIC_SQUARED;
    p.options.cost = &(sinkhorn_cost_t){sizeof QUARTIC, .tile = quartic};
    assert_ok(try_solve(context, solver, &p));
    assert_fails(sinkhorn_gradient(context, solver, 0, out64(doubles(18), 9, 2), NULL),
                 SBDM_UNSUPPORTED, "gradient");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_cost_agrees_with_its_matrix), TEST(gradients_match_finite_differences),
        TEST(new_points_get_the_soft_minimum_and_the_mean),
        TEST(a_failing_callback_leaves_the_last_solution), TEST(what_is_undefined_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
