/* Bridge matching: learns the Markovian projection of a coupling's Brownian bridges. */
#ifndef SBI_BRIDGE_FIT_DRIFT_MATCHING_H
#define SBI_BRIDGE_FIT_DRIFT_MATCHING_H

#include "bridge/fit/pairs/coupling.h"

/* Trains a new correction for a direction, starting from the segment's own where it can. An
 * approximator that takes any shape gets a head for the other direction too. The caller owns
 * *correction, whose record says whether training was cancelled. */
sbdm_status_t sbi_match(sbdm_context_t *context, const dfm_plan_t *plan,
                        const sbi_segment_t *segment, dfm_direction_t direction,
                        const sbi_pairs_t *pairs, const sbdm_training_options_t *options,
                        sbi_correction_t **correction);

#endif
