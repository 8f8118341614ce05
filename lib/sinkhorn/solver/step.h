/* Moves the columns' potential on, after a pass. */
#ifndef SBI_SINKHORN_SOLVER_STEP_H
#define SBI_SINKHORN_SOLVER_STEP_H

#include "sinkhorn/solver/iterate.h"

/* By the history's last statistics and decision. */
sbdm_status_t sbi_iterate_step(sbi_iterate_t *it, const sbi_history_t *history);

/* Takes back what the last step extrapolated. */
void sbi_iterate_roll_back(sbi_iterate_t *it);

#endif
