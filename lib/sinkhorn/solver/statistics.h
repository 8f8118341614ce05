/* What the marginals say of the iterate: for the policy, and for the user. */
#ifndef SBI_SINKHORN_SOLVER_STATISTICS_H
#define SBI_SINKHORN_SOLVER_STATISTICS_H

#include "sinkhorn/solver/iterate.h"

/* Makes a pass, and reads it. */
sbdm_status_t sbi_iterate_measure(sbi_iterate_t *it, sbi_statistics_t *r);

/* Of the last pass and its statistics: all but the iterations, the tolerance and the allowance. */
sinkhorn_result_t sbi_summary(const sbi_iterate_t *it, const sbi_statistics_t *statistics);

#endif
