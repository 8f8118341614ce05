/* The Euclidean and Manhattan distances. They have no offsets, so A = −C, and both sides share one
 * origin. */
#include "sinkhorn/geometry/points.h"

/* The most that the metric exceeds the Euclidean distance by. */
static double stretch(const sbi_problem_t *problem) {
    return problem->cost->form == SBI_FORM_MANHATTAN ? sqrt((double)problem->dimension) : 1;
}

static sbdm_status_t split(sbdm_context_t *context, sbi_arena_t *memory, sbi_problem_t *problem) {
    const sbi_margin_t *m = problem->margins;
    SBI_TRY(sbi_measure_points(context, memory, problem, true));
    problem->range = stretch(problem) * (m[0].radius + m[1].radius);
    problem->typical_affinity = stretch(problem) * sqrt(m[0].spread + m[1].spread);
    return SBDM_OK;
}

static double reach(const sbi_problem_t *problem, sinkhorn_side_t side, int64_t point) {
    return stretch(problem) *
           sqrt(problem->margins[side].squares[point] + problem->margins[sbi_other(side)].spread);
}

static double euclidean_pair(int64_t dimension, const double *x, const double *y) {
    return sqrt(sbi_squared_cost.pair(dimension, x, y));
}

static double manhattan_pair(int64_t dimension, const double *x, const double *y) {
    double sum = 0;
    for (int64_t k = 0; k < dimension; k++)
        sum += fabs(x[k] - y[k]);
    return sum;
}

const sbi_cost_t sbi_euclidean_cost = {split, .form = SBI_FORM_EUCLIDEAN, .pair = euclidean_pair,
                                       .reach = reach};
const sbi_cost_t sbi_manhattan_cost = {split, .form = SBI_FORM_MANHATTAN, .pair = manhattan_pair,
                                       .reach = reach};
