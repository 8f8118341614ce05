/* A label's growth as a whole is set by the totals and by its share, as its mean is by its points.
 * The correction learns only how that growth is spread. */
#ifndef SBI_BRIDGE_FIT_GROWTH_H
#define SBI_BRIDGE_FIT_GROWTH_H

#include "bridge/fit/snapshots/snapshot.h"

/* For a segment that has its populations. Takes scratch, which the caller gives back. */
sbdm_status_t sbi_set_log_growths(sbdm_context_t *context, sbi_arena_t *memory, bool grows,
                                  const sbi_snapshot_t ends[2], sbi_segment_t *segment);

/* Carries points along a trained course. It takes out what the corrections add to each label's
 * mass, and finds the effective share. Takes scratch likewise. */
sbdm_status_t sbi_meet_totals(sbdm_context_t *context, sbi_course_t *course);

/* Fails with SBDM_NOT_CONVERGED if a handful of the first points end with all the mass. */
sbdm_status_t sbi_check_weights(sbdm_context_t *context, const sbi_course_t *course);

#endif
