/* Log-densities, encoding and decoding: the transform and the flow, one after the other. */
#include "linalg/product.h"
#include "score/flow.h"

#include <string.h>

typedef enum {
    LOG_DENSITY,
    ENCODE,
    DECODE
} goal_t;

typedef struct {
    goal_t goal;
    const sbdm_input_t *given;
    const sbdm_output_t *result;
    const sbdm_output_t *standard_error;
    sbi_flow_t flow;
    sbi_per_worker_t rows;
    sbi_tally_t tally;
} job_t;

static sbdm_status_t write_density(const job_t *job, int worker, int64_t row, const double *state) {
    const sbi_evaluator_t *evaluator = &job->flow.evaluator;
    const sbi_transform_t *transform = &evaluator->model->fit->data;
    const int64_t d = transform->dimension;
    sbi_moments_t probes = {0};
    for (int64_t p = 0; p < job->flow.options.probes; p++)
        sbi_moments_add(&probes, state[d + p]);
    const double value = -0.5 * (sbi_dot(d, state, state) + (double)d * log(2 * SBI_PI)) +
                         (job->flow.exact ? probes.count : 1) * probes.mean +
                         sbi_flow_log_scale(&job->flow) +
                         sbi_transform_log_slope(transform, job->given, row,
                                                 sbi_worker_block(&evaluator->work, worker));
    const double error = job->flow.exact ? 0 : sbi_standard_error(&probes);
    SBI_TRY(sbi_write_row(evaluator->context, job->result, row, &value));
    return job->standard_error ? sbi_write_row(evaluator->context, job->standard_error, row, &error)
                               : SBDM_OK;
}

static sbdm_status_t run_tile(void *argument, int64_t tile, int worker) {
    job_t *job = argument;
    const sbi_evaluator_t *evaluator = &job->flow.evaluator;
    const sbi_transform_t *transform = &evaluator->model->fit->data;
    const int64_t d = transform->dimension, stride = sbi_flow_stride(&job->flow),
                  first = tile * evaluator->tiling.rows;
    const int64_t rows = sbi_min(evaluator->tiling.rows, job->given->rows - first);
    double *states =
        memset(sbi_flow_state(&job->flow, worker), 0, (size_t)(rows * stride) * sizeof(double));
    double *values = sbi_worker_block(&job->rows, worker),
           *work = sbi_worker_block(&evaluator->work, worker);
    float *latent = (float *)(values + transform->columns);
    sbi_evaluator_begin(evaluator, worker, first, rows);
    for (int64_t i = 0; i < rows; i++) {
        if (job->goal == DECODE) {
            sbi_read_row(job->given, first + i, states + i * stride);
            continue;
        }
        sbi_transform_encode(transform, job->given, first + i,
                             sbi_evaluator_condition(evaluator, worker, i), latent, work);
        sbi_widen(d, latent, states + i * stride);
    }
    SBI_TRY(sbi_flow_run(&job->flow, worker, first, rows, job->goal != DECODE));
    for (int64_t i = 0; i < rows; i++) {
        const double *state = states + i * stride;
        if (job->goal == DECODE) {
            sbi_narrow(d, state, latent);
            sbi_transform_decode(transform, latent, sbi_evaluator_condition(evaluator, worker, i),
                                 job->result->type, values, work);
        }
        SBI_TRY(job->goal == LOG_DENSITY ? write_density(job, worker, first + i, state)
                                         : sbi_write_row(evaluator->context, job->result, first + i,
                                                         job->goal == DECODE ? values : state));
    }
    return sbi_tally(evaluator->context, &job->tally, rows, worker);
}

static sbdm_status_t run(sbdm_context_t *context, const sbdm_model_t *model,
                         const sbdm_input_t *condition, const sbdm_flow_options_t *options,
                         job_t *job) {
    SBI_TRY(sbi_flow_init(context, model, condition, options, job->goal == LOG_DENSITY,
                          job->given->rows, &job->flow));
    const sbi_tiling_t tiling = job->flow.evaluator.tiling;
    SBI_TRY(sbi_per_worker(context, tiling.workers, 2 * model->fit->data.columns, sizeof(double),
                           &job->rows));
    job->tally.stage = SBDM_STAGE_SAMPLING;
    job->tally.total = job->given->rows;
    return sbi_parallel(context, tiling.concurrent, tiling.count, run_tile, job);
}

static sbdm_status_t check_and_run(sbdm_context_t *context, const sbdm_model_t *model,
                                   const sbdm_input_t *condition,
                                   const sbdm_flow_options_t *options, job_t *job) {
    static const char *const names[][2] = {
        {"points", "log_density"}, {"points", "noise"}, {"noise", "points"}};
    SBI_TRY(sbi_require_fitted(context, model));
    const int64_t columns = model->fit->data.columns, d = model->fit->data.dimension;
    const int64_t widths[][2] = {{columns, 1}, {columns, d}, {d, columns}};
    SBI_TRY(
        sbi_check_input(context, names[job->goal][0], job->given, SBI_ANY, widths[job->goal][0]));
    SBI_TRY(sbi_check_output(context, names[job->goal][1], job->result, job->given->rows,
                             widths[job->goal][1]));
    if (job->standard_error)
        SBI_TRY(
            sbi_check_output(context, "standard_error", job->standard_error, job->given->rows, 1));
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark, run(context, model, condition, options, job));
}

sbdm_status_t sbdm_model_log_density(sbdm_context_t *context, const sbdm_model_t *model,
                                     const sbdm_input_t *points, const sbdm_input_t *condition,
                                     const sbdm_flow_options_t *options,
                                     const sbdm_output_t *log_density,
                                     const sbdm_output_t *standard_error) {
    return check_and_run(
        context, model, condition, options,
        &(job_t){LOG_DENSITY, points, log_density, .standard_error = standard_error});
}

sbdm_status_t sbdm_model_encode(sbdm_context_t *context, const sbdm_model_t *model,
                                const sbdm_input_t *points, const sbdm_input_t *condition,
                                const sbdm_flow_options_t *options, const sbdm_output_t *noise) {
    return check_and_run(context, model, condition, options,
                         &(job_t){ENCODE, points, .result = noise});
}

sbdm_status_t sbdm_model_decode(sbdm_context_t *context, const sbdm_model_t *model,
                                const sbdm_input_t *noise, const sbdm_input_t *condition,
                                const sbdm_flow_options_t *options, const sbdm_output_t *points) {
    return check_and_run(context, model, condition, options,
                         &(job_t){DECODE, noise, .result = points});
}

int64_t sbdm_model_dimension(const sbdm_model_t *model) {
    return model && model->fit ? model->fit->data.dimension : 0;
}
