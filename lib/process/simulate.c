#include "process/simulate.h"

#include "core/matrix.h"
#include "core/sized.h"
#include "process/times.h"
#include "random/noise.h"

enum {
    TILE_VALUES = 2048
};

typedef struct {
    sbdm_context_t *context;
    const sbi_process_t *process;
    sbdm_process_options_t options;
    const sbdm_output_t *result;
    int64_t rows_per_sample;
    int64_t tile_rows;
    sbi_per_worker_t states;
    sbi_per_worker_t noises;
    sbi_tally_t tally;
} job_t;

static const sbdm_process_options_t DEFAULTS = {
    .size = sizeof DEFAULTS, .seed = SBDM_SEED_NEXT, .explicit_zeros = 1};

void sbdm_process_options_init(sbdm_process_options_t *options, size_t size) {
    sbi_sized_init(options, size, &DEFAULTS, sizeof DEFAULTS);
}

static sbdm_status_t emit(const job_t *job, int64_t first, int64_t rows, int64_t time_index,
                          const double *state) {
    const int64_t slot = time_index - (job->process->time_count - job->rows_per_sample);
    for (int64_t i = 0; slot >= 0 && i < rows; i++)
        SBI_TRY(sbi_write_row(job->context, job->result, (first + i) * job->rows_per_sample + slot,
                              state + i * job->result->columns));
    return SBDM_OK;
}

static sbdm_status_t simulate_tile(void *argument, int64_t tile, int worker) {
    job_t *job = argument;
    const sbi_process_t *process = job->process;
    const int64_t first = tile * job->tile_rows, columns = process->start->columns;
    const int64_t rows = sbi_min(job->tile_rows, process->start->rows - first);
    double *state = sbi_worker_block(&job->states, worker);
    float *noise = sbi_worker_block(&job->noises, worker);
    for (int64_t i = 0; i < rows; i++)
        sbi_read_row(process->start, first + i, state + i * columns);
    SBI_TRY(emit(job, first, rows, 0, state));
    for (int64_t k = 0; k + 1 < process->time_count; k++) {
        const sbi_transition_t step = process->transition(process, job->options.transition,
                                                          process->times[k], process->times[k + 1]);
        const sbi_counter_t at = sbi_counter(job->options.seed, SBI_STREAM_PROCESS,
                                             job->options.first_sample + first, k);
        sbi_kernels(job->context->isa)->normals(at, rows, columns, noise);
        for (int64_t i = 0; i < rows * columns; i++)
            state[i] = step.state * state[i] + step.noise * noise[i];
        for (int64_t i = 0; process->end && i < rows; i++)
            for (int64_t j = 0; j < columns; j++)
                state[i * columns + j] +=
                    (1 - step.state) * sbi_element(process->end, first + i, j);
        SBI_TRY(emit(job, first, rows, k + 1, state));
    }
    return sbi_tally(job->context, &job->tally, rows, worker);
}

static sbdm_status_t run(sbdm_context_t *context, job_t *job) {
    const int64_t values = job->tile_rows * job->result->columns;
    SBI_TRY(sbi_per_worker(context, context->threads, values, sizeof(double), &job->states));
    SBI_TRY(sbi_per_worker(context, context->threads, values, sizeof(float), &job->noises));
    return sbi_parallel(context, true, sbi_divide_up(job->tally.total, job->tile_rows),
                        simulate_tile, job);
}

sbdm_status_t sbi_read_process_options(sbdm_context_t *context, const sbdm_process_options_t *given,
                                       sbdm_process_options_t *options) {
    SBI_TRY(
        sbi_read_options(context, "options", given, &DEFAULTS, options, &options->explicit_zeros));
    SBI_TRY(sbi_check_first_sample(context, options->first_sample));
    return sbi_check_integer(context, "transition", options->transition, SBDM_TRANSITION_EXACT,
                             SBDM_TRANSITION_EULER_MARUYAMA);
}

sbdm_status_t sbi_simulate(sbdm_context_t *context, const sbi_process_t *process,
                           const sbdm_process_options_t *options, const sbdm_output_t *result) {
    job_t job = {context, process, .result = result, .tally.stage = SBDM_STAGE_SAMPLING};
    SBI_TRY(sbi_read_process_options(context, options, &job.options));
    SBI_TRY(sbi_check_output(context, "result", result, SBI_ANY, SBI_ANY));
    SBI_TRY(sbi_count_samples(context, result, job.options.keep, process->time_count - 1,
                              &job.rows_per_sample, &job.tally.total));
    SBI_TRY(sbi_check_input(context, "start", process->start, job.tally.total, result->columns));
    job.options.seed = sbi_take_seed(context, job.options.seed, job.options.first_sample);
    job.tile_rows = sbi_divide_up(TILE_VALUES, result->columns);
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark, run(context, &job));
}
