/* A bridge's drift in one direction, on tiles of points in that direction's frame. */
#ifndef SBI_BRIDGE_DRIFT_H
#define SBI_BRIDGE_DRIFT_H

#include "bridge/plan_private.h"

typedef struct {
    sbdm_context_t *context;
    const sbi_bridge_t *bridge;
    dfm_direction_t direction;
    const sbi_frame_t *frame;
    const sbi_instance_t *instance; /* NULL without a correction */
    sbi_per_worker_t work;
    sbi_per_worker_t scratch;
} sbi_drift_t;

/* The drift from potentials runs its own jobs, so its tiles must stay on the calling thread. */
sbi_tiling_t sbi_drift_tiling(const sbdm_context_t *context, const sbi_bridge_t *bridge,
                              int64_t total_rows);

/* Takes scratch, which the caller gives back. */
sbdm_status_t sbi_drift_init(sbdm_context_t *context, const sbi_bridge_t *bridge,
                             dfm_direction_t direction, sbi_tiling_t tiling, sbi_drift_t *drift);

/* `s` is the direction's own time, below 1. */
sbdm_status_t sbi_drift_evaluate(const sbi_drift_t *drift, int worker, int64_t rows, double s,
                                 const float *points, float *values);

#endif
