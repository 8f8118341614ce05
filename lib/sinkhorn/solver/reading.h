/* What the marginals say of the iterate: for the policy, and for the user. */
#ifndef SBI_SINKHORN_SOLVER_READING_H
#define SBI_SINKHORN_SOLVER_READING_H

#include "sinkhorn/solver/iterate.h"

/* Makes a pass, and reads it. */
sbdm_status_t sbi_iterate_read(sbi_iterate_t *it, sbi_reading_t *reading);

/* Of the last pass and its reading: all but the iterations, the tolerance and the allowance. */
sinkhorn_result_t sbi_summary(const sbi_iterate_t *it, const sbi_reading_t *reading);

#endif
