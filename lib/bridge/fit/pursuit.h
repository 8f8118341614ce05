/* Chooses where a correction gets Fourier features: along the directions in which either end has a
 * shape. */
#ifndef SBI_BRIDGE_FIT_PURSUIT_H
#define SBI_BRIDGE_FIT_PURSUIT_H

#include "bridge/plan_private.h"

/* They act on its inputs in the forward frame. Takes scratch, which the caller gives back. */
sbdm_status_t sbi_choose_projections(sbdm_context_t *context, const sbi_segment_t *segment,
                                     sbi_correction_t *correction);

#endif
