/* Moves points along a course, or reads the drift that would move them. */
#ifndef SBI_BRIDGE_MOVE_TRANSPORT_H
#define SBI_BRIDGE_MOVE_TRANSPORT_H

#include "bridge/plan_private.h"

/* Takes points like those at one end of a segment to the other. They become a population in
 * scratch, in that end's units, with the weights that they have grown to. */
sbdm_status_t sbi_move(sbdm_context_t *context, const sbi_segment_t *segment,
                       dfm_direction_t direction, uint64_t seed, const sbi_population_t *starts,
                       sbi_population_t *ends);

/* Fills the defaults. The options may be NULL. */
sbdm_status_t sbi_read_transport_options(sbdm_context_t *context,
                                         const dfm_transport_options_t *given,
                                         dfm_transport_options_t *options);

#endif
