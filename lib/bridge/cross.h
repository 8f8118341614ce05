/* E[x₀·x₁] under a coupling, in the populations' units. */
#ifndef SBI_BRIDGE_CROSS_H
#define SBI_BRIDGE_CROSS_H

#include "bridge/coupling.h"

/* Over the listed pairs, scaled as if both of their ends had the populations' variances. */
double sbi_cross_of_pairs(const sbi_bridge_t *bridge, const sbi_pairs_t *pairs);

/* Raises that of the entropic plan between the samples to that of the plan between their laws. */
sbdm_status_t sbi_debias_cross(sbdm_context_t *context, const dfm_plan_t *plan, sinkhorn_t *solver,
                               const sbi_bridge_t *bridge, uint64_t seed, double *cross);

#endif
