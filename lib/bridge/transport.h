/* Moves points along a bridge, or reads the drift that would move them. */
#ifndef SBI_BRIDGE_TRANSPORT_H
#define SBI_BRIDGE_TRANSPORT_H

#include "bridge/plan_private.h"

/* Takes `count` rows in the populations' units between two of a direction's own times. */
sbdm_status_t sbi_move(sbdm_context_t *context, const sbi_bridge_t *bridge,
                       dfm_direction_t direction, double from, double to, uint64_t seed,
                       int64_t count, const float *starts, float *ends);

#endif
