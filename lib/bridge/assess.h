/* Judges a bridge by where it takes a fixed sample of points. It reports no progress. */
#ifndef SBI_BRIDGE_ASSESS_H
#define SBI_BRIDGE_ASSESS_H

#include "bridge/plan_private.h"

typedef struct {
    sbdm_input_t ends; /* in scratch; the same points and noise every time */
    double distance;   /* from the held-out points, in the user's units; NaN without two of them */
} sbi_assessment_t;

sbdm_status_t sbi_assess(sbdm_context_t *context, const sbi_bridge_t *bridge,
                         dfm_direction_t direction, sbi_assessment_t *assessment);

#endif
