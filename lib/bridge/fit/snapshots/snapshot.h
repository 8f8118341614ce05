/* The points that were seen at one time, and what a fit first finds out about them. */
#ifndef SBI_BRIDGE_FIT_SNAPSHOTS_SNAPSHOT_H
#define SBI_BRIDGE_FIT_SNAPSHOTS_SNAPSHOT_H

#include "bridge/plan_private.h"

typedef struct {
    double time;
    double total; /* of its mass, for growth; 0 if it is not known */
    sbdm_input_t points;
    sbdm_rows_t about;           /* its groups and held-out rows */
    sbi_population_t population; /* without rows, whose units depend on the segment */
    const double *fences; /* by column, or NULL: no deviation counts for more in the variance */
    int64_t groups;
    double copies; /* rows for each independent one */
} sbi_snapshot_t;

/* Gives the population its weights, in `memory`. The points are set. */
sbdm_status_t sbi_snapshot_weigh(sbdm_context_t *context, sbi_arena_t *memory, const char *name,
                                 const sbdm_input_t *weights, sbi_snapshot_t *snapshot);

/* The next two follow it in this order, and take scratch, which the caller gives back. */

/* Finds the mean for each condition, and the variance about it. The population has its stand-ins.
 */
sbdm_status_t sbi_snapshot_centre(sbdm_context_t *context, sbi_arena_t *memory,
                                  sbi_snapshot_t *snapshot);

/* Chooses the held-out rows, for snapshots that share those and their weights. It may give them
 * more points, which are in scratch. */
sbdm_status_t sbi_hold_out(sbdm_context_t *context, sbi_arena_t *memory, double share,
                           int64_t count, sbi_snapshot_t *snapshots);

#endif
