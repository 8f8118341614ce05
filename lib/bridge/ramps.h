/* Places the knots of a response to each number of a condition. */
#ifndef SBI_BRIDGE_RAMPS_H
#define SBI_BRIDGE_RAMPS_H

#include "bridge/conditions.h"

enum {
    SBI_MOST_RAMPS = 32 /* of one number */
};

/* Gives the conditioning its ramps, from that many rows of encoded numbers. Takes scratch. */
sbdm_status_t sbi_place_ramps(sbdm_context_t *context, sbi_arena_t *memory, sbi_features_t numbers,
                              int64_t rows, int64_t snapshots, sbi_conditioning_t *conditioning);

/* One for each of the encoder's numbers, which leaves it as it is. */
sbdm_status_t sbi_straight_ramps(sbdm_context_t *context, sbi_arena_t *memory,
                                 sbi_conditioning_t *conditioning);

#endif
