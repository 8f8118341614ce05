#include "bridge/route.h"

/* A point of the grid this near to a user's time, as a share of its step, gives way to it. */
static const double NEAR = 0.25;

/* Times stay this far short of the singular end, unless they are the end. */
static const double LEAST_LEFT = 1e-13;

static void lay_out(const sbi_clock_t *clock, const dfm_transport_options_t *options,
                    sbi_route_t *route) {
    const double steps = (double)options->steps;
    int64_t count = 0, next = 1;
    for (int64_t wanted = 0; wanted < options->time_count; wanted++) {
        const bool last = wanted + 1 == options->time_count;
        const double time = sbi_own_time(route->direction, options->times[wanted]);
        for (; next < options->steps && sbi_clock_time(clock, ((double)next - NEAR) / steps) < time;
             next++) {
            const double own = sbi_clock_time(clock, (double)next / steps);
            if (wanted > 0 && sbi_clock_time(clock, ((double)next + NEAR) / steps) < time &&
                1 - own > LEAST_LEFT) {
                route->times[count] = own;
                route->slots[count++] = -1;
            }
        }
        route->times[count] = last ? time : fmin(time, 1 - LEAST_LEFT);
        route->slots[count++] = options->keep == SBDM_KEEP_PATH ? wanted : last ? 0 : -1;
    }
    route->step_count = count - 1;
}

/* An Euler step is exact for the Gaussian bridge, once its noise grows as the paths do. */
static void fill_stochastic(const sbi_bridge_t *bridge, sbi_route_t *route) {
    const sbi_frame_t *frame = &bridge->frames[route->direction];
    for (int64_t k = 0; k < route->step_count; k++) {
        const double s = route->times[k], next = route->times[k + 1];
        const bool lands = bridge->method == DFM_METHOD_POTENTIALS && next == 1;
        route->steps[k] = (sbdm_step_t){
            .time = s, .state = 1, .field = next - s, .noise = lands ? 0 : sqrt(next - s)};
        for (int64_t axis = 0; axis < frame->dimension; axis++)
            route->noise_scales[k * frame->dimension + axis] =
                (float)sqrt(sbi_frame_growth(frame, axis, next) / sbi_frame_growth(frame, axis, s));
    }
}

/* Two-step Adams–Bashforth, where the step before is long enough to extrapolate from. */
static void fill_deterministic(sbi_route_t *route) {
    for (int64_t k = 0; k < route->step_count; k++) {
        const double h = route->times[k + 1] - route->times[k];
        const double before = k > 0 ? route->times[k] - route->times[k - 1] : 0;
        const double reach = 4 * before > h ? 0.5 * h / before : 0;
        route->steps[k] = (sbdm_step_t){.time = route->times[k],
                                        .state = 1,
                                        .field = h * (1 + reach),
                                        .previous_field = -h * reach};
    }
}

sbdm_status_t sbi_route(sbdm_context_t *context, const sbi_bridge_t *bridge,
                        const dfm_transport_options_t *options, sbi_route_t *route) {
    const int64_t most = options->steps + options->time_count;
    route->direction = options->times[1] > options->times[0] ? DFM_FORWARD : DFM_BACKWARD;
    route->times = sbi_scratch(context, most, sizeof *route->times);
    route->slots = sbi_scratch(context, most, sizeof *route->slots);
    route->steps = sbi_scratch(context, most, sizeof *route->steps);
    route->noise_scales =
        sbi_scratch(context, most * bridge->dimension, sizeof *route->noise_scales);
    if (!route->times || !route->slots || !route->steps || !route->noise_scales)
        return SBDM_OUT_OF_MEMORY;
    lay_out(&bridge->frames[route->direction].clock, options, route);
    route->times[0] = fmin(route->times[0], 1 - LEAST_LEFT);
    if (options->deterministic)
        fill_deterministic(route);
    else
        fill_stochastic(bridge, route);
    return SBDM_OK;
}
