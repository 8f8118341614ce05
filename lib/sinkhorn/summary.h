/* What a solve hands back, as of the iteration's last reading. */
#ifndef SBI_SINKHORN_SUMMARY_H
#define SBI_SINKHORN_SUMMARY_H

#include "sinkhorn/iterate.h"

/* All but the iterations and the tolerance. */
sinkhorn_result_t sbi_summary(const sbi_iterate_t *iterate);

/* Writes both potentials to the problem. Points that the iteration left out, or could not see for
 * their lightness, get exact ones. */
sbdm_status_t sbi_complete_potentials(const sbi_iterate_t *iterate);

#endif
