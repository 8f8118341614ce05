/* Lets a label that is first seen late share the past of its parent. */
#ifndef SBI_BRIDGE_FIT_SNAPSHOTS_LINEAGE_H
#define SBI_BRIDGE_FIT_SNAPSHOTS_LINEAGE_H

#include "bridge/fit/snapshots/snapshot.h"

/* Gives snapshots that have their weights their stand-ins. `parents` is the user's, or NULL. Takes
 * scratch, which the caller gives back. */
sbdm_status_t sbi_trace_labels(sbdm_context_t *context, sbi_arena_t *memory,
                               const sbdm_input_t *parents, int64_t count,
                               sbi_snapshot_t *snapshots);

#endif
