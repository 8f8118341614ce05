#include "transport.h"

#include <float.h>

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

problem_t on_grid(int64_t first, int64_t second, int64_t third, double epsilon) {
    const sinkhorn_grid_t grid = {
        sizeof grid, 1 + (second > 0) + (third > 0), {first, second, third}, {0}};
    const int64_t n = first * (second ? second : 1) * (third ? third : 1);
    problem_t p = clouds(n, n, grid.axes, epsilon);
    for (int64_t i = 0; i < n; i++)
        for (int64_t k = p.d - 1, rest = i; k >= 0; k--) {
            const int64_t cells = grid.cells[k] > 1 ? grid.cells[k] : 1;
            p.x[i * p.d + k] = (double)(rest % cells) / fmax(1, (double)cells - 1);
            rest /= cells;
        }
    p.y = p.x;
    p.grid = grid;
    return p;
}

void equalise(problem_t *p) {
    for (int64_t i = 0; i < p->n; i++)
        p->a[i] = 1 / (double)p->n;
    for (int64_t j = 0; j < p->m; j++)
        p->b[j] = 1 / (double)p->m;
}

double pair_cost(const sinkhorn_options_t *options, int64_t d, const double *x, const double *y) {
    double squares = 0, sizes = 0, dot = 0, norms[2] = {0};
    if (options->cost) {
        const sbdm_input_t source = sbdm_input_f64(x, 1, d), target = sbdm_input_f64(y, 1, d);
        const sbdm_output_t cost = sbdm_output_f64(&dot, 1, 1);
        (void)options->cost->tile(options->cost->user, &source, &target, &cost);
        return dot;
    }
    for (int64_t k = 0; k < d; k++) {
        squares += (x[k] - y[k]) * (x[k] - y[k]);
        sizes += fabs(x[k] - y[k]);
        dot += x[k] * y[k];
        norms[0] += x[k] * x[k];
        norms[1] += y[k] * y[k];
    }
    return options->metric == SINKHORN_METRIC_SQUARED     ? squares
           : options->metric == SINKHORN_METRIC_EUCLIDEAN ? sqrt(squares)
           : options->metric == SINKHORN_METRIC_MANHATTAN ? sizes
                                                          : 1 - dot / sqrt(norms[0] * norms[1]);
}

static void fill_cost(const problem_t *p) {
    for (int64_t i = 0; p->d > 0 && i < p->n; i++)
        for (int64_t j = 0; j < p->m; j++)
            p->cost[i * p->m + j] = pair_cost(&p->options, p->d, p->x + i * p->d, p->y + j * p->d);
}

problem_t as_matrix(problem_t problem) {
    problem.cost = doubles(problem.n * problem.m);
    fill_cost(&problem);
    problem.d = problem.grid.axes = 0;
    problem.options.metric = SINKHORN_METRIC_SQUARED;
    problem.options.cost = NULL;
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
    if (p->grid.axes > 0)
        return sinkhorn_solve_grid(context, solver, &p->grid, a, b, p->epsilon, &p->options);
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
            s.size += entry > 0 ? entry * (fabs(s.f[i]) + fabs(s.g[j]) + fabs(cost)) : 0;
        }
    }
    s.primal += s.cost;
    judge_margin(p->n, rows, p->a, s.f, p->options.source_penalty, &s);
    judge_margin(p->m, columns, p->b, s.g, p->options.target_penalty, &s);
    s.error /= mass;
    s.size /= mass;
    return s;
}

solution_t solve(sbdm_context_t *context, const problem_t *problem) {
    sinkhorn_t *solver = new_solver(context);
    assert_ok(try_solve(context, solver, problem));
    const solution_t s = judge(context, solver, problem);
    /* The judge's own exponents round at the size of the potentials. */
    const double rounding = 1e-12 + DBL_EPSILON * s.size / s.said.epsilon;
    assert_between(s.said.marginal_error, s.error * 0.999 - rounding, s.said.tolerance);
    if (problem->options.tolerance > 0)
        assert_true(s.said.tolerance == problem->options.tolerance);
    return s;
}
