/* Judges a segment by where it takes its held-out points, beside those held out at the other end.
 */
#ifndef SBI_BRIDGE_FIT_ASSESS_H
#define SBI_BRIDGE_FIT_ASSESS_H

#include "bridge/plan_private.h"

/* Sets its forward distances and its quality. */
sbdm_status_t sbi_assess(sbdm_context_t *context, sbi_segment_t *segment);

/* The energy distance alone, in the user's units. It is NaN without two points at each end. */
sbdm_status_t sbi_held_out_distance(sbdm_context_t *context, const sbi_segment_t *segment,
                                    dfm_direction_t direction, double *distance);

#endif
