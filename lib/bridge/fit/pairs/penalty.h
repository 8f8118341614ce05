/* Chooses the penalty on growth, by how well the pairs between two times predict the one between.
 */
#ifndef SBI_BRIDGE_FIT_PAIRS_PENALTY_H
#define SBI_BRIDGE_FIT_PAIRS_PENALTY_H

#include "bridge/plan_private.h"

/* The segments have their populations and frames. */
sbdm_status_t sbi_choose_growth(sbdm_context_t *context, const sinkhorn_options_t *options,
                                uint64_t seed, sbi_course_t *course);

#endif
