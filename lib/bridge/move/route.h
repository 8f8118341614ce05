/* The steps of one transport: each segment's own grid, cut at the times that the user asks for. The
 * part within one segment is a leg. */
#ifndef SBI_BRIDGE_MOVE_ROUTE_H
#define SBI_BRIDGE_MOVE_ROUTE_H

#include "bridge/plan_private.h"

#include <sbdm/sampler.h>

/* A step, within its segment. Its times are the direction's own. */
typedef struct {
    int64_t leg;
    double from;
    double to;
    double before; /* the length of the leg's step before it, or 0 */
} sbi_stride_t;

typedef struct {
    dfm_direction_t direction;
    const sbi_segment_t *first; /* later legs follow it, or precede it when going backward */
    int64_t leg_count;
    int64_t step_count;
    sbi_stride_t *strides;
    int64_t *slots; /* after each number of steps, the row in a draw's result, or −1 */
    sbdm_step_t *steps;
    float *noise_scales; /* step_count × dimension */
} sbi_route_t;

static inline const sbi_segment_t *sbi_leg_segment(const sbi_route_t *route, int64_t leg) {
    return route->direction == DFM_FORWARD ? route->first + leg : route->first - leg;
}

/* The segment in which a path goes on from a time, and its own time there. */
const sbi_segment_t *sbi_segment_at(const sbi_segment_t *segments, int64_t count,
                                    dfm_direction_t direction, double time, double *s);

/* The options' times have been checked. Takes scratch, which the caller gives back. */
sbdm_status_t sbi_route(sbdm_context_t *context, const sbi_segment_t *segments, int64_t count,
                        const dfm_transport_options_t *options, sbi_route_t *route);

#endif
