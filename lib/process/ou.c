#include "process/ou.h"

#include "process/simulate.h"
#include "process/times.h"

#include <float.h>

static sbi_transition_t transition(const sbi_process_t *process, sbdm_transition_t kind,
                                   double from, double to) {
    (void)process;
    const double h = to - from;
    if (kind == SBDM_TRANSITION_EULER_MARUYAMA)
        return (sbi_transition_t){.state = 1 - h, .noise = sqrt(2 * h)};
    const sbi_ou_t exact = sbi_ou_at(h);
    return (sbi_transition_t){.state = exact.a, .noise = exact.s};
}

sbdm_status_t sbdm_ou_simulate(sbdm_context_t *context, const sbdm_input_t *start,
                               const double *times, int64_t time_count,
                               const sbdm_process_options_t *options, const sbdm_output_t *result) {
    SBI_TRY(sbi_check_times(context, times, time_count, SBI_RISING, 0, DBL_MAX));
    const sbi_process_t process = {
        .start = start, .times = times, .time_count = time_count, .transition = transition};
    return sbi_simulate(context, &process, options, result);
}
