/* The points that were seen at one time, and what a fit first finds out about them. */
#ifndef SBI_BRIDGE_FIT_SNAPSHOT_H
#define SBI_BRIDGE_FIT_SNAPSHOT_H

#include "bridge/plan_private.h"

typedef struct {
    double time;
    double total; /* of its mass, for growth */
    sbdm_input_t points;
    sbdm_rows_t about;           /* its groups and held-out rows */
    sbi_population_t population; /* without rows, whose units depend on the segment */
    double copies;               /* rows for each independent one */
} sbi_snapshot_t;

/* Gives the population its weights, in `memory`. The points are set. */
sbdm_status_t sbi_snapshot_weigh(sbdm_context_t *context, sbi_arena_t *memory, const char *name,
                                 const sbdm_input_t *weights, sbi_snapshot_t *snapshot);

/* Each of these needs the last, and takes scratch, which the caller gives back. */

/* Takes the weight from the few rows that lie so far out that they would own the covariance, and
 * adds their number to `count`. */
sbdm_status_t sbi_drop_wild_rows(sbdm_context_t *context, sbi_snapshot_t *snapshot, int64_t *count);

/* Finds the mean for each condition, and the variance about it. */
sbdm_status_t sbi_snapshot_centre(sbdm_context_t *context, sbi_arena_t *memory,
                                  sbi_snapshot_t *snapshot);

/* Last, for snapshots that share their weights and their held-out rows. It may give them more
 * points, which are in scratch. */
sbdm_status_t sbi_hold_out(sbdm_context_t *context, sbi_arena_t *memory, double share,
                           int64_t count, sbi_snapshot_t *snapshots);

#endif
