#include "sinkhorn/summary.h"

#include "sinkhorn/scan.h"

#include <math.h>

/* A constrained side adds its offsets, and a penalised one ρ for the weight that it cannot use. */
static double objective(const sbi_iterate_t *it) {
    const sbi_problem_t *problem = it->problem;
    double sum = it->epsilon * (it->reading.dual + sbi_weight_scale(problem, SINKHORN_SOURCE) *
                                                       sbi_weight_scale(problem, SINKHORN_TARGET));
    for (sinkhorn_side_t side = 0; side < 2; side++) {
        const sbi_margin_t *m = &problem->margins[side];
        for (int64_t i = 0, next = 0; i < m->count; i++) {
            const bool active = next < m->active_count && m->active[next] == i;
            const double price = isinf(m->penalty) ? m->offsets[i] : active ? 0 : m->penalty;
            sum += sbi_weight_scale(problem, side) * m->weights[i] * price;
            next += active;
        }
    }
    return sbi_plan_scale(problem) * sum;
}

sinkhorn_result_t sbi_summary(const sbi_iterate_t *it) {
    const sbi_problem_t *problem = it->problem;
    const sbi_margin_t *columns = &problem->margins[sbi_other(it->side)];
    if (it->sweep.log_unit > SBI_MOST_LOG_MASS)
        return (sinkhorn_result_t){.size = sizeof(sinkhorn_result_t), .objective = INFINITY};
    double cost = it->reading.totals.cost;
    for (int64_t j = 0; j < it->count; j++)
        cost += it->coarse.sums[j] * columns->offsets[columns->active[j]];
    const double unit = sbi_plan_scale(problem) * exp(it->sweep.log_unit);
    return (sinkhorn_result_t){.size = sizeof(sinkhorn_result_t),
                               .source_count = problem->margins[SINKHORN_SOURCE].count,
                               .target_count = problem->margins[SINKHORN_TARGET].count,
                               .columns = problem->dimension,
                               .epsilon = it->epsilon,
                               .marginal_error = it->reading.error,
                               .transport_cost = unit * (problem->dimension ? fmax(cost, 0) : cost),
                               .objective = objective(it),
                               .mass = unit * it->reading.totals.mass};
}

sbdm_status_t sbi_complete_potentials(const sbi_iterate_t *it) {
    const sbi_problem_t *problem = it->problem;
    sbi_iterate_publish(it);
    for (sinkhorn_side_t side = 0; side < 2; side++) {
        const sbi_margin_t *m = &problem->margins[side];
        int64_t *left = sbi_take_uncleared(it->context, it->memory, m->count, sizeof *left),
                count = 0;
        if (!left)
            return SBDM_OUT_OF_MEMORY;
        for (int64_t i = 0, j = 0; i < m->count; i++) {
            const bool active = j < m->active_count && m->active[j] == i;
            const bool seen = active && (side == it->side || !it->accelerated ||
                                         it->coarse.sums[j] * (double)it->count >
                                             1e-6 * it->reading.totals.mass ||
                                         it->reading.error > 1e-2);
            if (!seen)
                left[count++] = i;
            j += active;
        }
        SBI_TRY(sbi_project(it->context, it->memory, problem, side, it->epsilon, left, count));
    }
    return SBDM_OK;
}
