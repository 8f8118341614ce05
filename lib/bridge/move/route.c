#include "bridge/move/route.h"

/* A point of the grid this near to a user's time, as a share of its step, gives way to it. */
static const double NEAR = 0.25;

/* Times stay this far short of the singular end, unless they are the end. */
static const double LEAST_LEFT = 1e-13;

/* It is 1 or more at the segment's far end and beyond. */
static double time_within(const sbi_segment_t *segment, dfm_direction_t direction, double time) {
    return sbi_own_time(direction, (time - segment->times[0]) / sbi_duration(segment));
}

const sbi_segment_t *sbi_segment_at(const sbi_segment_t *segments, int64_t count,
                                    dfm_direction_t direction, double time, double *s) {
    int64_t k = 0;
    while (k + 1 < count &&
           (direction == DFM_FORWARD ? time >= segments[k].times[1] : time > segments[k].times[1]))
        k++;
    *s = time_within(segments + k, direction, time);
    return segments + k;
}

static void add_stride(sbi_route_t *route, double from, double to) {
    sbi_stride_t *now = &route->strides[route->step_count++];
    const int64_t leg = route->leg_count - 1;
    *now = (sbi_stride_t){
        leg, from, to, route->step_count > 1 && now[-1].leg == leg ? now[-1].to - now[-1].from : 0};
    route->slots[route->step_count] = -1;
}

/* Adds the steps from one time to a later one. `next` is the place in the segment's grid. */
static void add_steps(sbi_route_t *route, int64_t grid_steps, double from, double to,
                      int64_t *next) {
    const int64_t leg = route->leg_count - 1;
    const sbi_clock_t *clock = &sbi_leg_segment(route, leg)->frames[route->direction].clock;
    const double steps = (double)grid_steps;
    for (; *next < grid_steps && sbi_clock_time(clock, ((double)*next - NEAR) / steps) < from;)
        ++*next;
    for (; *next < grid_steps && sbi_clock_time(clock, ((double)*next - NEAR) / steps) < to;
         ++*next) {
        const double own = sbi_clock_time(clock, (double)*next / steps);
        if (sbi_clock_time(clock, ((double)*next + NEAR) / steps) < to && 1 - own > LEAST_LEFT) {
            add_stride(route, from, own);
            from = own;
        }
    }
    add_stride(route, fmin(from, 1 - LEAST_LEFT), to);
}

/* No noise smooths out the flow's errors, so it needs all the clock's steps. */
static int64_t grid_steps_of(const sbi_segment_t *segment, const dfm_transport_options_t *o) {
    if (o->steps)
        return o->steps;
    return segment->steps && !o->deterministic ? segment->steps : SBI_BRIDGE_STEPS;
}

static void lay_out(const dfm_transport_options_t *o, double from, sbi_route_t *route) {
    const dfm_direction_t direction = route->direction;
    const bool keeps_path = o->keep == SBDM_KEEP_PATH;
    int64_t next = 1;
    route->leg_count = 1;
    route->slots[0] = keeps_path ? 0 : -1;
    for (int64_t wanted = 1; wanted < o->time_count;) {
        const sbi_segment_t *segment = sbi_leg_segment(route, route->leg_count - 1);
        const double time = o->times[wanted], end = segment->times[sbi_reverse(direction)];
        const bool beyond = direction == DFM_FORWARD ? time > end : time < end,
                   last = wanted + 1 == o->time_count;
        const double to =
            beyond || time == end ? 1 : fmin(time_within(segment, direction, time), 1 - LEAST_LEFT);
        add_steps(route, grid_steps_of(segment, o), from, to, &next);
        if (!beyond)
            route->slots[route->step_count] = keeps_path ? wanted : last ? 0 : -1;
        wanted += !beyond;
        from = to;
        if (to == 1 && wanted < o->time_count) {
            route->leg_count++;
            from = 0;
            next = 1;
        }
    }
}

/* An Euler step is exact for the Gaussian bridge, once its noise grows as the paths do. */
static void fill_stochastic(sbi_route_t *route) {
    for (int64_t k = 0; k < route->step_count; k++) {
        const sbi_segment_t *segment = sbi_leg_segment(route, route->strides[k].leg);
        const sbi_frame_t *frame = &segment->frames[route->direction];
        const double s = route->strides[k].from, next = route->strides[k].to;
        const bool lands = segment->potentials && next == 1;
        route->steps[k] = (sbdm_step_t){
            .time = s, .state = 1, .field = next - s, .noise = lands ? 0 : sqrt(next - s)};
        for (int64_t axis = 0; axis < frame->dimension; axis++)
            route->noise_scales[k * frame->dimension + axis] =
                (float)sqrt(sbi_frame_growth(frame, axis, next) / sbi_frame_growth(frame, axis, s));
    }
}

/* Two-step Adams–Bashforth, where the leg has a step before that is long enough to extrapolate
 * from. */
static void fill_deterministic(sbi_route_t *route) {
    for (int64_t k = 0; k < route->step_count; k++) {
        const sbi_stride_t *now = &route->strides[k];
        const double h = now->to - now->from;
        const double reach = 4 * now->before > h ? 0.5 * h / now->before : 0;
        route->steps[k] = (sbdm_step_t){
            .time = now->from, .state = 1, .field = h * (1 + reach), .previous_field = -h * reach};
    }
}

sbdm_status_t sbi_route(sbdm_context_t *context, const sbi_segment_t *segments, int64_t count,
                        const dfm_transport_options_t *options, sbi_route_t *route) {
    const int64_t most = count * sbi_max(options->steps, SBI_BRIDGE_STEPS) + options->time_count;
    double from;
    *route = (sbi_route_t){.direction =
                               options->times[1] > options->times[0] ? DFM_FORWARD : DFM_BACKWARD};
    route->first = sbi_segment_at(segments, count, route->direction, options->times[0], &from);
    route->strides = sbi_scratch(context, most, sizeof *route->strides);
    route->slots = sbi_scratch(context, most + 1, sizeof *route->slots);
    route->steps = sbi_scratch(context, most, sizeof *route->steps);
    route->noise_scales =
        sbi_scratch(context, most * segments->dimension, sizeof *route->noise_scales);
    if (!route->strides || !route->slots || !route->steps || !route->noise_scales)
        return SBDM_OUT_OF_MEMORY;
    lay_out(options, from, route);
    if (options->deterministic)
        fill_deterministic(route);
    else
        fill_stochastic(route);
    return SBDM_OK;
}
