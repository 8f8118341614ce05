/* Lets a correction's linear part follow its pairs, so that the network has only their shape to
 * learn.
 *
 * Pairs whose ends go together less than the Gaussian bridge's do give paths that draw in on the
 * way. Where that comes of a raised ε, it is a bias, and wider noise on the paths takes it out: the
 * ends stay as they are, and the drift is still that of the plan's σ. What is left is a deficit,
 * which the linear drift follows. */
#ifndef SBI_BRIDGE_FIT_DRIFT_PATHS_H
#define SBI_BRIDGE_FIT_DRIFT_PATHS_H

#include "bridge/fit/pairs/pairs.h"

/* Takes scratch, which the caller gives back. */
sbdm_status_t sbi_find_departures(sbdm_context_t *context, const sbi_segment_t *segment,
                                  const sbi_pairs_t *pairs, sbi_departure_t departures[2]);

#endif
