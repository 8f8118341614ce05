#include "sinkhorn/start.h"

#include "sinkhorn/merge.h"
#include "sinkhorn/scan.h"

#include <math.h>

enum {
    ROUGH_ITERATIONS = 200
};

static const double ROUGH_TOLERANCE = 1e-3; /* merging leaves about this much error anyway */

/* The potential between Gaussians with the clouds' spreads. Anything else starts from g = 0. */
static void guess_potential(const sbi_iterate_t *it) {
    const sbi_problem_t *problem = it->problem;
    const sbi_margin_t *rows = &problem->margins[it->side],
                       *columns = &problem->margins[sbi_other(it->side)];
    const double d = (double)problem->dimension, blur = d * it->epsilon / 2;
    const double product = 2 * sqrt(rows->spread) * sqrt(columns->spread);
    const double slope = d > 0 ? 2 * rows->spread / (hypot(product, blur) + blur) : 0;
    const bool gaussian = problem->balanced && sbi_iterate_is_newton(it);
    for (int64_t j = 0; j < columns->count; j++)
        columns->potential[j] = gaussian ? -slope * columns->squares[j] : -columns->offsets[j];
}

/* NOLINTBEGIN(misc-no-recursion): each level has a fraction of the points of the last. */

/* Solves with the rows merged and the sides swapped, so that every column gets a potential. Lowers
 * `epsilon` to where that potential serves. */
static sbdm_status_t solve_merged(const sbi_descent_t *descent, double *epsilon) {
    const sbi_iterate_t *it = &descent->it;
    const sinkhorn_side_t side = sbi_other(it->side);
    sbi_problem_t merged;
    SBI_TRY(sbi_merge(it->context, it->memory, it->problem, it->side, &merged));
    if (merged.epsilon > *epsilon)
        return SBDM_OK;
    sbi_descent_t rough = {
        {it->context, it->memory, &merged, side, true, .memory_bytes = it->memory_bytes},
        .tolerance = merged.epsilon > it->problem->epsilon
                         ? SBI_STAGE_TOLERANCE
                         : fmax(descent->tolerance, ROUGH_TOLERANCE),
        .rough = true,
        .max_iterations = ROUGH_ITERATIONS};
    SBI_TRY(sbi_start_cold(&rough));
    const sbdm_status_t status = sbi_descent_run(&rough, false);
    if (status != SBDM_OK)
        return status == SBDM_NOT_CONVERGED ? SBDM_OK : status;
    sbi_iterate_publish(&rough.it);
    const sbi_margin_t *from = &merged.margins[side], *to = &it->problem->margins[side];
    for (int64_t j = 0; j < to->count; j++)
        to->potential[j] = from->potential[j] + (from->offsets[j] - to->offsets[j]);
    *epsilon = fmax(it->problem->epsilon, merged.epsilon / SBI_STAGE_RATIO);
    return SBDM_OK;
}

sbdm_status_t sbi_start_cold(sbi_descent_t *descent) {
    sbi_iterate_t *it = &descent->it;
    double epsilon = it->epsilon = sbi_first_epsilon(it);
    sbdm_status_t status = SBDM_OK;
    guess_potential(it);
    if (sbi_iterate_is_newton(it) && sbi_can_merge(it->problem, it->side)) {
        sbi_mark_t mark = it->memory->top;
        status = solve_merged(descent, &epsilon);
        sbi_arena_rewind(it->memory, mark, SIZE_MAX);
    }
    if (status == SBDM_OK || status == SBDM_CANCELLED)
        SBI_TRY(sbi_descent_begin(descent, epsilon));
    return status;
}

/* NOLINTEND(misc-no-recursion) */

sbdm_status_t sbi_start_warm(sbi_descent_t *descent) {
    const sbi_iterate_t *it = &descent->it;
    const sbi_margin_t *source = &it->problem->margins[SINKHORN_SOURCE];
    if (it->side == SINKHORN_TARGET)
        SBI_TRY(sbi_project(it->context, it->memory, it->problem, SINKHORN_SOURCE,
                            it->problem->epsilon, source->active, source->active_count));
    return sbi_descent_begin(descent, it->problem->epsilon);
}
