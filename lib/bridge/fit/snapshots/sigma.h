/* The strength of the noise, where the user gives none. */
#ifndef SBI_BRIDGE_FIT_SNAPSHOTS_SIGMA_H
#define SBI_BRIDGE_FIT_SNAPSHOTS_SIGMA_H

#include "bridge/fit/snapshots/snapshot.h"

/* Both are for snapshots that have their means. */
double sbi_assumed_sigma(int64_t count, const sbi_snapshot_t *snapshots);

/* Replaces the course's assumed σ, if there are snapshots and points enough. Takes scratch, which
 * the caller gives back. */
sbdm_status_t sbi_estimate_sigma(sbdm_context_t *context, int64_t count,
                                 const sbi_snapshot_t *snapshots, sbi_course_t *course);

#endif
