/* A few cells that lie far out would own the covariance. A rare population may lie as far, and must
 * stay. So only lone cells are winsorised: moved in to the edge of the rest. Their rows still
 * count. */
#ifndef SBI_BRIDGE_FIT_SNAPSHOTS_OUTLIERS_H
#define SBI_BRIDGE_FIT_SNAPSHOTS_OUTLIERS_H

#include "bridge/fit/snapshots/snapshot.h"

/* For a snapshot that has its weights. Sets its fences, and adds the rows that it changes to
 * `count`. The fences are in scratch, as the points may then be. */
sbdm_status_t sbi_winsorise(sbdm_context_t *context, sbi_snapshot_t *snapshot, int64_t *count);

#endif
