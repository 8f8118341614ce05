/* Tables of steps. In terms of the velocity F = ς r / 2 and the angle φ = atan ς, the backward
 * equations have exact solutions for a constant F, from (a, s) to (a′, s′):
 *
 *     ODE   X′ = X + (φ − φ′) F
 *     SDE   X′ = (a/a′) X + 2 (s − s′) F / a′ + √(1 − a²/a′²) Z
 *
 * The second-order schemes take F at mid-step, extrapolated from the last two evaluations. */
#include "sampler/scheme.h"

#include "process/times.h"

#include <float.h>

static sbdm_step_t second_order_step(sbdm_scheme_t scheme, const double *times, int64_t k) {
    const double time = times[k], next_time = times[k + 1], level = sbi_level_at(time);
    const sbi_ou_t now = sbi_ou_at(time), next = sbi_ou_at(next_time);
    if (next_time == 0)
        return (sbdm_step_t){.time = time, .state = now.a, .field = now.s * level / 2};

    /* sin(φ − φ′) and s − s′, in forms that do not cancel at large times. */
    const sbi_ou_t over_step = sbi_ou_at(time - next_time);
    const double gap = sbi_square(next.a * over_step.s);
    sbdm_step_t step = {.time = time, .state = 1};
    double gain = asin(gap / (now.s * next.a + now.a * next.s));
    if (scheme != SBDM_SCHEME_SECOND_ORDER_ODE) {
        step.state = over_step.a;
        step.noise = over_step.s;
        gain = 2 * gap / (now.s + next.s) / next.a;
    }
    step.field = gain * level / 2;
    if (k > 0) {
        const double here = sbi_grid_coordinate(time);
        const double reach = 0.5 * (here - sbi_grid_coordinate(next_time)) /
                             (sbi_grid_coordinate(times[k - 1]) - here);
        step.field *= 1 + reach;
        step.previous_field = -reach * gain * sbi_level_at(times[k - 1]) / 2;
    }
    return step;
}

static sbdm_step_t score_step(sbdm_scheme_t scheme, const double *times, int64_t k) {
    const double h = times[k] - times[k + 1];
    if (scheme == SBDM_SCHEME_EULER_MARUYAMA)
        return (sbdm_step_t){.time = times[k], .state = 1 - h, .field = h, .noise = sqrt(2 * h)};
    if (scheme == SBDM_SCHEME_EXPONENTIAL) {
        const sbi_ou_t exact = sbi_ou_at(h);
        return (sbdm_step_t){
            .time = times[k], .state = exact.a, .field = -expm1(-h), .noise = exact.s};
    }
    return second_order_step(scheme, times, k);
}

sbdm_status_t sbdm_score_steps(sbdm_context_t *context, sbdm_scheme_t scheme, const double *times,
                               int64_t time_count, sbdm_step_t *steps) {
    SBI_TRY(sbi_require(context, "steps", steps));
    SBI_TRY(sbi_check_integer(context, "scheme", scheme, 0, SBDM_SCHEME_SECOND_ORDER_SDE));
    SBI_TRY(sbi_check_times(context, times, time_count, SBI_FALLING, 0, SBI_MAX_NOISING_TIME));
    for (int64_t k = 0; k + 1 < time_count; k++)
        steps[k] = score_step(scheme, times, k);
    return SBDM_OK;
}

void sbi_denoiser_steps(bool has_noise, const double *times, int64_t step_count,
                        sbdm_step_t *steps) {
    for (int64_t k = 0; k < step_count; k++) {
        const double level = sbi_level_at(times[k]), next_level = sbi_level_at(times[k + 1]),
                     next_a = exp(-times[k + 1]);
        const double kept = pow(next_level / level, has_noise ? 2 : 1), gain = next_a * (1 - kept);
        const double reach = k > 0 && next_level > 0 ? 0.5 * log(level / next_level) /
                                                           log(sbi_level_at(times[k - 1]) / level)
                                                     : 0;
        steps[k] =
            (sbdm_step_t){times[k], kept * exp(times[k] - times[k + 1]), (1 + reach) * gain,
                          -reach * gain, has_noise ? next_a * next_level * sqrt(1 - kept) : 0};
    }
}

sbdm_status_t sbdm_drift_steps(sbdm_context_t *context, double sigma, const double *times,
                               int64_t time_count, sbdm_step_t *steps) {
    SBI_TRY(sbi_require(context, "steps", steps));
    SBI_TRY(sbi_check_real(context, "sigma", sigma, 0, FLT_MAX));
    SBI_TRY(sbi_check_times(context, times, time_count, SBI_RISING, -FLT_MAX, FLT_MAX));
    for (int64_t k = 0; k + 1 < time_count; k++) {
        const double h = times[k + 1] - times[k];
        steps[k] =
            (sbdm_step_t){.time = times[k], .state = 1, .field = h, .noise = sigma * sqrt(h)};
    }
    return SBDM_OK;
}
