/* Holds a learned drift to the spread that its paths must have. */
#ifndef SBI_BRIDGE_CALIBRATE_H
#define SBI_BRIDGE_CALIBRATE_H

#include "bridge/coupling.h"

/* Sets the correction's dilation rates. It reports no progress, and takes scratch. */
sbdm_status_t sbi_calibrate(sbdm_context_t *context, const sbi_bridge_t *bridge,
                            dfm_direction_t direction, const sbi_pairs_t *pairs, uint64_t seed,
                            sbi_correction_t *correction);

#endif
