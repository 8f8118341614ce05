/* Chooses the penalty on growth, by how well the pairs between two times predict the one between.
 */
#ifndef SBI_BRIDGE_FIT_GROWTH_H
#define SBI_BRIDGE_FIT_GROWTH_H

#include "bridge/plan_private.h"

/* The segments have their populations and frames. */
sbdm_status_t sbi_choose_growth_penalty(sbdm_context_t *context, const sinkhorn_options_t *options,
                                        const sbi_course_t *course, uint64_t seed, double *penalty);

#endif
