/* The Brownian bridge dX = (y − X)/(1 − t) dt + σ dB, and the stochastic interpolant. */
#include "core/matrix.h"
#include "process/simulate.h"
#include "process/times.h"
#include "random/noise.h"

#include <inttypes.h>
#include <math.h>

static sbi_transition_t transition(const sbi_process_t *process, sbdm_transition_t kind,
                                   double from, double to) {
    const double left = (1 - to) / (1 - from);
    return (sbi_transition_t){
        left, process->sigma * sqrt((to - from) * (kind == SBDM_TRANSITION_EXACT ? left : 1))};
}

sbdm_status_t sbdm_brownian_bridge_simulate(sbdm_context_t *context, const sbdm_input_t *start,
                                            const sbdm_input_t *end, double sigma,
                                            const double *times, int64_t time_count,
                                            const sbdm_process_options_t *options,
                                            const sbdm_output_t *result) {
    SBI_TRY(sbi_check_times(context, times, time_count, SBI_RISING, 0, 1));
    SBI_TRY(sbi_check_sigma(context, sigma));
    SBI_TRY(sbi_check_view(context, "start", start, SBI_ANY, SBI_ANY));
    SBI_TRY(sbi_check_input(context, "end", end, start->rows, start->columns));
    const sbi_process_t process = {start, end, sigma, times, time_count, transition};
    return sbi_simulate(context, &process, options, result);
}

typedef struct {
    const sbdm_input_t *source, *target, *times;
    double sigma;
    sbi_counter_t at;
    const sbdm_output_t *points, *drifts;
} interpolation_t;

static sbdm_status_t interpolate(sbdm_context_t *context, interpolation_t *job) {
    const int64_t d = job->source->columns;
    double *point = sbi_scratch(context, 2 * d, sizeof *point);
    float *noise = sbi_scratch(context, d, sizeof *noise);
    if (!point || !noise)
        return SBDM_OUT_OF_MEMORY;
    double *drift = point + d;
    for (int64_t i = 0; i < job->source->rows; i++, job->at.first_row++) {
        const double t = sbi_element(job->times, job->times->rows == 1 ? 0 : i, 0);
        if (t < 0 || t > 1 || (t == 1 && job->drifts))
            return SBI_REFUSE_AT(
                context, sbi_at("times", i, -1),
                "the time at row %" PRId64
                " (counting from 0) is %.*g, but must be from 0 to 1, and below 1 for a drift",
                i, sbi_digits(t, 1), t);
        sbi_kernels(context->isa)->normals(job->at, 1, d, noise);
        for (int64_t j = 0; j < d; j++) {
            SBI_NO_SPECULATION
            const double x = sbi_element(job->source, i, j), y = sbi_element(job->target, i, j);
            point[j] = (1 - t) * x + t * y + job->sigma * sqrt(t * (1 - t)) * noise[j];
            drift[j] = job->drifts ? y - x - job->sigma * sqrt(t / (1 - t)) * noise[j] : 0;
        }
        SBI_TRY(sbi_write_row(context, job->points, i, point));
        if (job->drifts)
            SBI_TRY(sbi_write_row(context, job->drifts, i, drift));
    }
    return SBDM_OK;
}

sbdm_status_t sbdm_interpolant(sbdm_context_t *context, const sbdm_input_t *source,
                               const sbdm_input_t *target, double sigma, const sbdm_input_t *times,
                               const sbdm_process_options_t *given, const sbdm_output_t *points,
                               const sbdm_output_t *drifts) {
    sbdm_process_options_t options;
    SBI_TRY(sbi_read_process_options(context, given, &options));
    SBI_TRY(sbi_check_sigma(context, sigma));
    SBI_TRY(sbi_check_input(context, "source", source, SBI_ANY, SBI_ANY));
    SBI_TRY(sbi_check_input(context, "target", target, source->rows, source->columns));
    SBI_TRY(sbi_require(context, "times", times));
    SBI_TRY(sbi_check_input(context, "times", times, times->rows == 1 ? 1 : source->rows, 1));
    SBI_TRY(sbi_check_output(context, "points", points, source->rows, source->columns));
    if (drifts)
        SBI_TRY(sbi_check_output(context, "drifts", drifts, source->rows, source->columns));
    options.seed = sbi_take_seed(context, options.seed, options.first_sample);
    interpolation_t job = {source,
                           target,
                           times,
                           sigma,
                           sbi_counter(options.seed, SBI_STREAM_PROCESS, options.first_sample, 0),
                           points,
                           drifts};
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark, interpolate(context, &job));
}
