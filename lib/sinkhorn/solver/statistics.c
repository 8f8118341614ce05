#include "sinkhorn/solver/statistics.h"

#include "sinkhorn/solver/partial.h"

#include <float.h>

enum {
    KERNEL_ROUNDINGS = 16, /* of the exponential and the sums, as nats of exponent */
    PENALTY_NATS = 40,     /* a penalty lets mass go rather than pay so many times ρ + ε for it */
};

static const double COST_TOLERANCE = 5e-5; /* half of what is promised */
static const double SETTLED_ERROR = 1e-2;  /* below it, the cost's size is known */

/* A constrained side adds its offsets, and a penalised one ρ for the weight that it cannot use. A
 * capped one has counted all. */
static double objective(const sbi_iterate_t *it, double dual) {
    const sbi_problem_t *problem = it->problem;
    double sum = it->action.epsilon * (dual + sbi_weight_scale(problem, SINKHORN_SOURCE) *
                                                  sbi_weight_scale(problem, SINKHORN_TARGET));
    for (sinkhorn_side_t side = 0; problem->mass == 0 && side < 2; side++) {
        const sbi_margin_t *m = &problem->margins[side];
        double prices = 0;
        for (int64_t i = 0; i < m->count; i++)
            prices += m->weights[i] * (isinf(m->penalty)      ? m->offsets[i]
                                       : m->originals[i] >= 0 ? 0
                                                              : m->penalty);
        sum += sbi_weight_scale(problem, side) * prices;
    }
    return sbi_plan_scale(problem) * sum;
}

sinkhorn_result_t sbi_summary(const sbi_iterate_t *it, const sbi_statistics_t *statistics) {
    const sbi_problem_t *problem = it->problem;
    const sbi_margin_t *columns = sbi_columns_of(it);
    const sbi_marginals_t *m = &it->marginals;
    sinkhorn_result_t result = sbi_result_of(problem);
    if (m->log_unit > SBI_MOST_LOG_MASS) {
        result.objective = INFINITY;
        return result;
    }
    double cost = m->totals.cost;
    for (int64_t j = 0; j < it->count; j++)
        cost += m->sums[j] * columns->offsets[columns->active.indices[j]];
    const double unit = sbi_plan_scale(problem) * exp(m->log_unit);
    result.marginal_error = statistics->error;
    result.transport_cost = unit * (sbi_is_metric(problem) ? fmax(cost, 0) : cost);
    result.objective = objective(it, statistics->dual);
    result.mass = unit * m->totals.mass;
    return result;
}

/* The roundings of the exponents that carry the mass, in nats. A product of depth d rounds about √d
 * times more, but each pair on its own, so a row's partners average that out. */
static double magnitude(const sbi_iterate_t *it, double size, double sharpness) {
    const sbi_problem_t *problem = it->problem;
    const double depth = sbi_is_metric(problem) ? (double)problem->dimension : 0;
    const double products = sqrt(depth * (sbi_is_fused(problem) ? 1 : sharpness)) / 4 *
                            problem->typical_affinity / it->action.epsilon;
    return fmax(size, products) + KERNEL_ROUNDINGS;
}

/* What a unit of the marginal error can change the cost by, on average over where it lies. Chains
 * of finite costs can make the potential wider than their range. A symmetric plan has its diagonal
 * to take up any error. */
static double sensitivity(const sbi_iterate_t *it) {
    const sbi_problem_t *problem = it->problem;
    const sbi_margin_t *m = sbi_columns_of(it);
    const double epsilon = it->action.epsilon,
                 penalty = fmin(problem->margins[0].penalty, problem->margins[1].penalty);
    double least = INFINITY, most = -INFINITY, errors = 0, bounds = 0;
    if (problem->symmetric)
        return 0;
    for (int64_t j = 0; problem->has_infinity && j < it->count; j++) {
        least = fmin(least, it->potential[j]);
        most = fmax(most, it->potential[j]);
    }
    const double range = fmax(problem->range, epsilon * (most - least));
    for (int64_t j = 0; j < it->count; j++) {
        const int64_t point = m->active.indices[j];
        const double error = fabs(it->marginals.sums[j] - sbi_wanted(it, j));
        double reach = problem->cost->reach
                           ? problem->cost->reach(problem, sbi_other(it->side), point)
                           : range;
        if (!problem->balanced)
            reach = fmin(reach, fabs(sbi_level(m, point) + epsilon * it->potential[j]) +
                                    PENALTY_NATS * (penalty + epsilon));
        errors += error;
        bounds += error * reach;
    }
    return sbi_damping(m, epsilon) * fmin(range, bounds / fmax(errors, SBI_LEAST_SUM));
}

/* A small marginal error alone does not bound the cost's, since a light point may lie far away. */
static double tolerance_for_cost(const sbi_iterate_t *it, const sbi_statistics_t *r) {
    const sinkhorn_result_t now = sbi_summary(it, r);
    const double size =
        r->with_cost ? fmin(fabs(now.transport_cost), fabs(now.objective)) : fabs(now.objective);
    const double allowed = COST_TOLERANCE * fmax(size, it->action.epsilon * now.mass),
                 error_bound = sensitivity(it) * now.mass;
    const double reachable = fmax(SBI_LEAST_TOLERANCE, SBI_REACHABLE_ROUNDINGS * r->rounding[1]);
    if (allowed >=
        SBI_DEFAULT_TOLERANCE * error_bound) /* as when the sensitivity or the mass is 0 */
        return SBI_DEFAULT_TOLERANCE;
    return fmin(SBI_DEFAULT_TOLERANCE, fmax(allowed / error_bound, reachable));
}

/* The columns' part of the dual objective, over ε. */
static double column_dual(const sbi_iterate_t *it) {
    const sbi_margin_t *m = sbi_columns_of(it);
    double sum = 0;
    for (int64_t j = 0; j < it->count; j++)
        sum += m->masses[j] * (it->on_surrogate ? exp(it->log_factors[j]) : 1) *
               sbi_dual_term(m, it->action.epsilon, m->active.indices[j], it->potential[j]);
    return sbi_weight_scale(it->problem, sbi_other(it->side)) * sum;
}

sbdm_status_t sbi_iterate_measure(sbi_iterate_t *it, sbi_statistics_t *r) {
    SBI_TRY(sbi_iterate_pass(it));
    const sbi_action_t *s = &it->action;
    const sbi_marginals_t *m = &it->marginals;
    const double mass =
        m->log_unit > SBI_MOST_LOG_MASS ? INFINITY : m->totals.mass * exp(m->log_unit);
    double size = m->totals.size, error = 0, dual;
    if (it->problem->mass > 0)
        SBI_TRY(sbi_cap_columns(it, &dual));
    else
        dual = column_dual(it);
    dual += m->totals.dual - mass;
    for (int64_t j = 0; j < it->count; j++) {
        error += fabs(m->sums[j] - sbi_wanted(it, j));
        size += m->sums[j] * fabs(it->potential[j]);
    }
    *r = (sbi_statistics_t){error / m->totals.mass + 2 * it->truncated,
                            dual,
                            .sharpness = m->totals.best / fmax(m->totals.sampled, SBI_LEAST_SUM),
                            .work = m->totals.work,
                            .with_cost = s->with_cost,
                            .extrapolated = it->extrapolated,
                            .confined = it->confined};
    r->lost = s->groups == 0 ? it->half_steps.lost : 0;
    r->error += r->lost;
    const double nats = magnitude(it, size / m->totals.mass, r->sharpness);
    const bool interpolated = s->groups == 0 && !it->half_steps.rows.separable.axes;
    r->rounding[0] = FLT_EPSILON / 2 * nats;
    r->rounding[1] = DBL_EPSILON / 2 * nats;
    r->dual_noise = (s->type == SBDM_FLOAT32 ? FLT_EPSILON / 4 : 16 * DBL_EPSILON) *
                        (mass * (size / m->totals.mass + KERNEL_ROUNDINGS) + fabs(dual)) +
                    (interpolated ? mass * s->accuracy : it->truncated);
    if (interpolated && s->with_cost)
        SBI_TRY(
            sbi_half_steps_probe(&it->half_steps, it->log_weights, it->potential, &r->measured));
    if (it->settings.tolerance == 0 && r->error < SETTLED_ERROR)
        r->tolerance = tolerance_for_cost(it, r);
    return SBDM_OK;
}
