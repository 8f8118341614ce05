/* Bridge matching: learns the Markovian projection of a coupling's Brownian bridges. */
#ifndef SBI_BRIDGE_MATCHING_H
#define SBI_BRIDGE_MATCHING_H

#include "bridge/coupling.h"

/* Trains a new correction, starting from the bridge's own in that direction where it can. The
 * caller owns *correction, whose record says whether training was cancelled. */
sbdm_status_t sbi_match(sbdm_context_t *context, const dfm_plan_t *plan, const sbi_bridge_t *bridge,
                        dfm_direction_t direction, const sbi_pairs_t *pairs,
                        const sbdm_training_options_t *options, sbi_correction_t **correction);

#endif
