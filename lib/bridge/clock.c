#include "bridge/clock.h"

#include <math.h>

static const double LEAST_SCALE = 1e-6;
static const double ROUNDING = 1e-15; /* of a backward time on its way to the user's and back */

static double end_step(double scale) {
    return fmin(1, fmax(scale, LEAST_SCALE)) / (SBI_BRIDGE_STEPS * SBI_BRIDGE_STEPS);
}

sbi_clock_t sbi_clock(double start_scale, double end_scale) {
    const double first = end_step(start_scale), last = end_step(end_scale);
    sbi_clock_t clock = {
        first, last, -log(first) / log(SBI_BRIDGE_STEPS), -log(last) / log(SBI_BRIDGE_STEPS), {0}};
    for (int k = 0; k <= SBI_BRIDGE_STEPS; k++)
        clock.times[k] = sbi_clock_time(&clock, (double)k / SBI_BRIDGE_STEPS);
    return clock;
}

sbi_clock_t sbi_clock_with_steps(double first_step, double last_step) {
    const double steps_squared = SBI_BRIDGE_STEPS * SBI_BRIDGE_STEPS;
    return sbi_clock(steps_squared * first_step, steps_squared * last_step);
}

int sbi_clock_step(const sbi_clock_t *clock, double time) {
    int step = 0;
    while (step + 1 < SBI_BRIDGE_STEPS && clock->times[step + 1] <= time + ROUNDING)
        step++;
    return step;
}

double sbi_clock_time(const sbi_clock_t *clock, double theta) {
    const double behind = pow(theta, clock->start_power);
    return behind / (behind + pow(1 - theta, clock->end_power));
}

float sbi_clock_coordinate(const sbi_clock_t *clock, double time) {
    return (float)(log((time + clock->first_step) / (1 - time + clock->last_step)) / 8);
}
