/* Histograms on grids. The judge forms every pair. */
#include "transport.h"

static void add_bump(const problem_t *p, double *weights, double centre, double width) {
    for (int64_t i = 0; i < p->n; i++) {
        double squares = 0;
        for (int64_t k = 0; k < p->d; k++)
            squares += pow((p->x[i * p->d + k] - centre) / width, 2);
        weights[i] = squares < 16 ? weights[i] * exp(-squares / 2) : 0;
    }
    normalise(weights, p->n);
}

/* At the smaller ε, the kernel between the two bumps underflows. */
static void grids_of_each_dimension_are_solved(void **state) {
    static const int64_t shapes[][3] = {
        {900, 0, 0}, {41, 37, 0}, {11, 13, 9}, {1, 50, 0}, {3, 4, 0}};
    for (int trial = 0; trial < 3 * COUNT(shapes); trial++) {
        const int64_t *cells = shapes[trial / 3];
        problem_t p = on_grid(cells[0], cells[1], cells[2], trial % 3 == 1 ? 3e-4 : 0.02);
        add_bump(&p, p.a, 0.2, 0.2);
        add_bump(&p, p.b, 0.7, 0.25);
        p.options.source_penalty = trial % 3 == 2 ? 0.3 : INFINITY;
        const solution_t s = solve(*state, &p);
        assert_near(s.said.transport_cost, s.cost, 1e-5 * s.cost);
        assert_near(s.said.objective, s.primal, 1e-4 * s.primal);
    }
}

static void a_grid_maps_its_cells(void **state) {
    sbdm_context_t *context = *state;
    problem_t p = on_grid(40, 45, 0, 0.01);
    p.grid.spacings[1] = 0.05;
    for (int64_t i = 0; i < p.n; i++)
        p.x[2 * i + 1] = 0.05 * (double)(i % 45);
    add_bump(&p, p.b, 0.6, 0.4);
    sinkhorn_t *solver = new_solver(context);
    assert_ok(try_solve(context, solver, &p));
    const solution_t s = judge(context, solver, &p);
    double *mapped = doubles(2 * p.n);
    assert_ok(sinkhorn_extend(context, solver, SINKHORN_SOURCE, NULL, NULL, out64(mapped, p.n, 2)));
    for (int64_t i = 0; i < 2 * p.n; i++) {
        double moment = 0;
        for (int64_t j = 0; j < p.m; j++)
            moment += s.plan[i / 2 * p.m + j] * p.y[2 * j + i % 2];
        assert_near(mapped[i], moment / p.a[i / 2], 1e-6);
    }
}

/* Far too many pairs to form. Between Gaussians of one variance v on each axis, the plan's
 * covariance is (√(16 v² + ε²) − ε)/4 (Janati et al. 2020). */
static void a_large_grid_matches_the_gaussian_closed_form(void **state) {
    sbdm_context_t *context = *state;
    enum {
        SIDE = 300,
        CELLS = SIDE * SIDE
    };
    const double variance = 0.05 * 0.05, epsilon = 5e-4;
    double *weights = doubles((int64_t)2 * CELLS);
    for (int i = 0; i < 2 * CELLS; i++) {
        const int row = i % CELLS / SIDE;
        const double centre = i < CELLS ? 0.3 : 0.7;
        weights[i] =
            exp(-(pow(row / (SIDE - 1.0) - centre, 2) + pow(i % SIDE / (SIDE - 1.0) - centre, 2)) /
                (2 * variance));
    }
    normalise(weights, CELLS);
    normalise(weights + CELLS, CELLS);
    sinkhorn_t *solver = new_solver(context);
    sinkhorn_result_t r = {.size = sizeof r};
    assert_ok(sinkhorn_solve_grid(
        context, solver, &(sinkhorn_grid_t){sizeof(sinkhorn_grid_t), 2, .cells = {SIDE, SIDE}},
        in64(weights, CELLS, 1), in64(weights + CELLS, CELLS, 1), epsilon, NULL));
    assert_ok(sinkhorn_result(context, solver, &r));
    const double covariance = (hypot(4 * variance, epsilon) - epsilon) / 4;
    assert_near(r.transport_cost, 2 * (0.16 + 2 * variance - 2 * covariance), 2e-5);
}

static void bad_grids_are_refused(void **state) {
    sbdm_context_t *context = *state;
    sinkhorn_t *solver = new_solver(context);
    const problem_t good = on_grid(4, 5, 0, 0.1);
    problem_t p = good;
    p.grid.axes = 4;
    assert_refused(try_solve(context, solver, &p), "axes");
    p = good;
    p.grid.cells[1] = 6;
    assert_refused(try_solve(context, solver, &p), "source_weights");
    p.grid.cells[0] = p.grid.cells[1] = INT64_C(1) << 40;
    assert_refused(try_solve(context, solver, &p), "cells");
    p = good;
    p.grid.spacings[0] = -1;
    assert_refused(try_solve(context, solver, &p), "spacing");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(grids_of_each_dimension_are_solved), TEST(a_grid_maps_its_cells),
        TEST(a_large_grid_matches_the_gaussian_closed_form), TEST(bad_grids_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
