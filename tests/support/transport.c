#include "transport.h"

void normalise(double *weights, int64_t count) {
    double total = 0;
    for (int64_t i = 0; i < count; i++)
        total += weights[i];
    for (int64_t i = 0; i < count; i++)
        weights[i] /= total;
}

static double *uneven_weights(int64_t count) {
    double *weights = doubles(count);
    for (int64_t i = 0; i < count; i++)
        weights[i] = 0.3 + uniform();
    normalise(weights, count);
    return weights;
}

problem_t clouds(int64_t n, int64_t m, int64_t d, double epsilon) {
    problem_t p = {n, m, d, .cost = doubles(n * m), .epsilon = epsilon};
    p.x = normal_doubles(n * d);
    p.y = normal_doubles(m * d);
    p.a = uneven_weights(n);
    p.b = uneven_weights(m);
    for (int64_t i = 0; i < m * d; i++)
        p.y[i] = 0.7 * p.y[i] + 0.5;
    sinkhorn_options_init(&p.options, sizeof p.options);
    return p;
}

static void fill_cost(const problem_t *p) {
    for (int64_t i = 0; p->d > 0 && i < p->n * p->m; i++) {
        p->cost[i] = 0;
        for (int64_t k = 0; k < p->d; k++)
            p->cost[i] += pow(p->x[i / p->m * p->d + k] - p->y[i % p->m * p->d + k], 2);
    }
}

problem_t as_matrix(problem_t problem) {
    problem.cost = doubles(problem.n * problem.m);
    fill_cost(&problem);
    problem.d = 0;
    return problem;
}

static void destroy(void *solver) {
    sinkhorn_destroy(solver);
}

sinkhorn_t *new_solver(sbdm_context_t *context) {
    sinkhorn_t *solver = NULL;
    assert_ok(sinkhorn_create(context, &solver));
    return until_the_end(solver, destroy);
}

sbdm_status_t try_solve(sbdm_context_t *context, sinkhorn_t *solver, const problem_t *p) {
    const sbdm_input_t *a = in64(p->a, p->n, 1), *b = in64(p->b, p->m, 1);
    fill_cost(p);
    if (p->d == 0)
        return sinkhorn_solve_cost(context, solver, in64(p->cost, p->n, p->m), a, b, p->epsilon,
                                   &p->options);
    return sinkhorn_solve_points(context, solver, in64(p->x, p->n, p->d), in64(p->y, p->m, p->d), a,
                                 b, p->epsilon, &p->options);
}

static double kl_term(double p, double q) {
    return (p > 0 ? p * (log(p) - log(q)) : 0) - p + q;
}

static void judge_margin(int64_t count, const double *sums, const double *weights,
                         const double *potential, double penalty, solution_t *s) {
    for (int64_t i = 0; i < count; i++) {
        s->error += fabs(sums[i] - weights[i] * exp(-potential[i] / penalty));
        s->primal += isinf(penalty) ? 0 : penalty * kl_term(sums[i], weights[i]);
    }
}

solution_t judge(sbdm_context_t *context, const sinkhorn_t *solver, const problem_t *p) {
    solution_t s = {.said.size = sizeof s.said,
                    .f = doubles(p->n),
                    .g = doubles(p->m),
                    .plan = doubles(p->n * p->m)};
    assert_ok(sinkhorn_result(context, solver, &s.said));
    assert_ok(sinkhorn_potential(context, solver, SINKHORN_SOURCE, out64(s.f, p->n, 1)));
    assert_ok(sinkhorn_potential(context, solver, SINKHORN_TARGET, out64(s.g, p->m, 1)));
    const bool balanced = isinf(p->options.source_penalty) && isinf(p->options.target_penalty);
    const double total = balanced ? mean_of(p->a, p->n, 1, 0) * (double)p->n : 1;
    double *rows = doubles(p->n), *columns = doubles(p->m), mass = 0;
    for (int64_t i = 0; i < p->n; i++) {
        for (int64_t j = 0; j < p->m; j++) {
            const double cost = p->cost[i * p->m + j], product = p->a[i] * p->b[j] / total;
            const double entry =
                product > 0 ? product * exp((s.f[i] + s.g[j] - cost) / s.said.epsilon) : 0;
            s.plan[i * p->m + j] = entry;
            rows[i] += entry;
            columns[j] += entry;
            mass += entry;
            s.cost += entry > 0 ? entry * cost : 0;
            s.primal += s.said.epsilon * kl_term(entry, product);
        }
    }
    s.primal += s.cost;
    judge_margin(p->n, rows, p->a, s.f, p->options.source_penalty, &s);
    judge_margin(p->m, columns, p->b, s.g, p->options.target_penalty, &s);
    s.error /= mass;
    return s;
}

solution_t solve(sbdm_context_t *context, const problem_t *problem) {
    sinkhorn_t *solver = new_solver(context);
    assert_ok(try_solve(context, solver, problem));
    const solution_t s = judge(context, solver, problem);
    /* The judge's own exponents round at the size of the potentials. */
    const double widest =
        fmax(quantile_of(s.g, problem->m, 1, 0, 0.9), -quantile_of(s.g, problem->m, 1, 0, 0.1));
    const double rounding = 1e-12 + 1e-15 * widest / s.said.epsilon;
    assert_between(s.said.marginal_error, s.error * 0.999 - rounding, s.said.tolerance);
    if (problem->options.tolerance > 0)
        assert_true(s.said.tolerance == problem->options.tolerance);
    return s;
}
