#include "sinkhorn/precision.h"

#include "sinkhorn/summary.h"

#include <float.h>
#include <math.h>

static const double COST_TOLERANCE = 5e-5, LEAST_TOLERANCE = 1e-13;

/* Float32 holds neither a wide range of weights nor masses that a penalty makes vanish. */
sbdm_type_t sbi_first_type(const sbi_problem_t *problem) {
    for (int side = 0; side < 2; side++)
        for (int64_t i = 0; i < problem->margins[side].active_count; i++)
            if (problem->margins[side].weights[problem->margins[side].active[i]] < 0x1p-26)
                return SBDM_FLOAT64;
    const bool in_range =
        problem->range < 1e18 && problem->epsilon > 1e-18 && problem->epsilon < 1e18;
    return problem->balanced && in_range && problem->typical_affinity < 1e5 * problem->epsilon
               ? SBDM_FLOAT32
               : SBDM_FLOAT64;
}

/* A product of depth d rounds about √d times more. */
double sbi_hidden_error(const sbi_iterate_t *it, sbdm_type_t type, const sbi_reading_t *reading) {
    const double depth = (double)it->problem->dimension;
    const double products = sqrt(depth) / 4 * it->problem->typical_affinity / it->epsilon;
    return (type == SBDM_FLOAT32 ? FLT_EPSILON : DBL_EPSILON) / 2 *
           (fmax(reading->magnitude, products) + 16);
}

double sbi_accepted_error(const sbi_iterate_t *it, double tolerance) {
    const double hidden = sbi_hidden_error(it, sbi_iterate_type(it), &it->sound);
    if (sbi_iterate_type(it) == SBDM_FLOAT64)
        return fmin(4 * hidden, tolerance / 3); /* both potentials round again when written out */
    return it->problem->dimension > SBI_MAX_FUSED_DEPTH && hidden < tolerance / 3 ? hidden : 0;
}

/* Misplaced mass can change the cost by its amount times the range of the costs, or of the
 * potential, which chains of finite costs can make wider. */
double sbi_tolerance_for_cost(const sbi_iterate_t *it) {
    const sinkhorn_result_t now = sbi_summary(it);
    double least = INFINITY, most = -INFINITY;
    for (int64_t j = 0; it->problem->has_infinity && j < it->count; j++) {
        least = fmin(least, it->potential[j]);
        most = fmax(most, it->potential[j]);
    }
    const double range = fmax(it->problem->range, it->epsilon * (most - least));
    const double size = it->reading.exact ? fmin(fabs(now.transport_cost), fabs(now.objective))
                                          : fabs(now.objective);
    const double allowed = COST_TOLERANCE * fmax(size, it->epsilon * now.mass),
                 at_stake = range * now.mass;
    if (allowed >= SBI_DEFAULT_TOLERANCE * at_stake) /* as when the range or the mass is 0 */
        return SBI_DEFAULT_TOLERANCE;
    const double reachable =
        fmax(LEAST_TOLERANCE, 8 * sbi_hidden_error(it, SBDM_FLOAT64, &it->reading));
    return fmin(SBI_DEFAULT_TOLERANCE, fmax(allowed / at_stake, reachable));
}
