/* The steps of one transport: the bridge's own grid, cut at the times that the user asks for. */
#ifndef SBI_BRIDGE_ROUTE_H
#define SBI_BRIDGE_ROUTE_H

#include "bridge/plan_private.h"

#include <sbdm/sampler.h>

typedef struct {
    dfm_direction_t direction;
    int64_t step_count;
    double *times;  /* step_count + 1 of them, in the direction's own time */
    int64_t *slots; /* for each of those, its row in a draw's result, or −1 */
    sbdm_step_t *steps;
    float *noise_scales; /* step_count × dimension */
} sbi_route_t;

/* The options' times have been checked. Takes scratch, which the caller gives back. */
sbdm_status_t sbi_route(sbdm_context_t *context, const sbi_bridge_t *bridge,
                        const dfm_transport_options_t *options, sbi_route_t *route);

/* Between the user's time and a direction's own, either way. */
static inline double sbi_own_time(dfm_direction_t direction, double time) {
    return direction == DFM_FORWARD ? time : 1 - time;
}

#endif
