/* A segment's drift in one direction, on tiles of points in that direction's frame. */
#ifndef SBI_BRIDGE_MOVE_DRIFT_H
#define SBI_BRIDGE_MOVE_DRIFT_H

#include "bridge/plan_private.h"

typedef struct {
    sbdm_context_t *context;
    const sbi_segment_t *segment;
    dfm_direction_t direction;
    const sbi_frame_t *frame;
    const sbi_correction_t *correction; /* or NULL */
    sbi_clock_t clock;                  /* the correction's */
    sbi_turn_t turn;                    /* out of the frame, where that is needed */
    sbi_per_worker_t work;
    sbi_per_worker_t scratch;
} sbi_drift_t;

typedef struct {
    int worker;
    int64_t rows;
    double s;    /* the direction's own time, below 1 */
    double step; /* that an Euler step will take from there, or 0 */
    const float *points;
    const float *features;
    float *values;
    double *growths; /* the correction's, of each log-mass in the forward time; may be NULL */
} sbi_drift_query_t;

/* The drift from potentials runs its own jobs, so its tiles must stay on the calling thread. */
sbi_tiling_t sbi_drift_tiling(const sbdm_context_t *context, const sbi_segment_t *first,
                              int64_t total_rows);

/* Takes scratch, which the caller gives back. `for_flow` makes its turn ready. */
sbdm_status_t sbi_drift_init(sbdm_context_t *context, const sbi_segment_t *segment,
                             dfm_direction_t direction, sbi_tiling_t tiling, bool for_flow,
                             sbi_drift_t *drift);

sbdm_status_t sbi_drift_evaluate(const sbi_drift_t *drift, const sbi_drift_query_t *query);

/* After that, adds to the values what the step before left out, whose length may be 0. It keeps
 * what the next call needs in `corrections`, which has room for the points. */
void sbi_drift_complete_step(const sbi_drift_t *drift, const sbi_drift_query_t *query,
                             double before, float *corrections);

/* The velocity of the flow with the same marginals, from a drift and its opposite. `work` has room
 * for the points twice. */
sbdm_status_t sbi_flow_evaluate(const sbi_drift_t drifts[2], const sbi_drift_query_t *query,
                                float *work);

#endif
