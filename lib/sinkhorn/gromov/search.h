/* Where to start a descent. The loss has many local minima, and on a nearly symmetric shape some
 * are nearly as good as the best. So many starts descend between a few merged groups of points, and
 * the best of them go on between ever finer groups. Moments mean the same on every level. */
#ifndef SBI_SINKHORN_GROMOV_SEARCH_H
#define SBI_SINKHORN_GROMOV_SEARCH_H

#include "sinkhorn/gromov/stage.h"

/* For a stage between leading factors. Takes scratch, which the caller gives back. */
sbdm_status_t sbi_search(sbdm_context_t *context, const sbi_stage_t *stage, double tolerance,
                         sbi_state_t *start);

#endif
