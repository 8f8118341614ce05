/* Finds a potential to start from, and begins the descent there. */
#ifndef SBI_SINKHORN_START_H
#define SBI_SINKHORN_START_H

#include "sinkhorn/descent.h"

/* From the solution of a smaller problem like it, or else from a guess. After SBDM_CANCELLED the
 * descent has begun too. */
sbdm_status_t sbi_start_cold(sbi_descent_t *descent);

/* From the target's potential in the problem. */
sbdm_status_t sbi_start_warm(sbi_descent_t *descent);

#endif
