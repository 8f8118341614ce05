/* Transport problems for tests, and a plain judge of what the solver returns. */
#ifndef TESTS_TRANSPORT_H
#define TESTS_TRANSPORT_H

#include "support.h"

typedef struct {
    int64_t n, m, d; /* d is 0 for a cost matrix alone */
    double *x, *y;
    double *cost;  /* filled from the points by each solve */
    double *a, *b; /* never NULL */
    double epsilon;
    sinkhorn_options_t options;
    sinkhorn_grid_t grid; /* if it has axes, x and y are its cells */
} problem_t;

/* What the solver says, and what its potentials give when the plan is written out in full. */
typedef struct {
    sinkhorn_result_t said;
    double *f, *g, *plan;
    double error, cost, primal;
    double size; /* the mean of |f| + |g| + |C| over the plan */
} solution_t;

/* Two offset Gaussian clouds with uneven weights that sum to 1, and default options. */
problem_t clouds(int64_t n, int64_t m, int64_t d, double epsilon);

/* Two uneven histograms. An axis of 0 cells is absent. */
problem_t on_grid(int64_t first, int64_t second, int64_t third, double epsilon);

/* The cost of the options' metric, or of their callback. */
double pair_cost(const sinkhorn_options_t *options, int64_t d, const double *x, const double *y);

/* The same problem as a matrix. */
problem_t as_matrix(problem_t problem);

void normalise(double *weights, int64_t count);
void equalise(problem_t *problem);

/* Released when the test ends. */
sinkhorn_t *new_solver(sbdm_context_t *context);

sbdm_status_t try_solve(sbdm_context_t *context, sinkhorn_t *solver, const problem_t *problem);
solution_t judge(sbdm_context_t *context, const sinkhorn_t *solver, const problem_t *problem);

/* Solves with a new solver, and checks that the error is as said and within the tolerance. */
solution_t solve(sbdm_context_t *context, const problem_t *problem);

#endif
