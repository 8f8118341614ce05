/* Draws from a model. */
#include "core/sized.h"
#include "process/times.h"
#include "random/noise.h"
#include "sampler/integrate.h"
#include "score/evaluator.h"

static const sbdm_sample_options_t DEFAULTS = {.size = sizeof DEFAULTS, .steps = 64};

typedef struct {
    sbi_evaluator_t evaluator;
    const sbdm_step_t *steps;
} job_t;

void sbdm_sample_options_init(sbdm_sample_options_t *options, size_t size) {
    sbi_sized_init(options, size, &DEFAULTS, sizeof DEFAULTS);
}

static sbdm_status_t begin(void *owner, const sbi_tile_t *tile) {
    const job_t *job = owner;
    sbi_evaluator_begin(&job->evaluator, tile->worker, tile->first, tile->rows);
    return SBDM_OK;
}

static sbdm_status_t score(void *owner, const sbi_tile_t *tile, int64_t step) {
    const job_t *job = owner;
    return sbi_evaluator_score(&job->evaluator, tile->worker, tile->rows, job->steps[step].time,
                               tile->state, tile->values);
}

static void decode(void *owner, const sbi_tile_t *tile, int64_t row, double *values) {
    const sbi_evaluator_t *evaluator = &((const job_t *)owner)->evaluator;
    const sbi_transform_t *transform = &evaluator->model->fit->data;
    sbi_transform_decode(transform, tile->state + row * transform->dimension,
                         sbi_evaluator_condition(evaluator, tile->worker, row), values,
                         sbi_worker_block(&evaluator->work, tile->worker));
}

static sbdm_status_t plan_steps(sbdm_context_t *context, const sbdm_model_t *model,
                                const sbdm_sample_options_t *options, job_t *job) {
    double *grid = sbi_scratch(context, options->steps + 1, sizeof *grid);
    sbdm_step_t *steps = sbi_scratch(context, options->steps, sizeof *steps);
    if (!grid || !steps)
        return SBDM_OUT_OF_MEMORY;
    if (!options->times)
        SBI_TRY(sbdm_time_grid(context, options->grid, model->options.horizon,
                               model->options.last_time, options->steps, grid));
    job->steps = steps;
    return sbdm_score_steps(context, options->scheme, options->times ? options->times : grid,
                            options->steps + 1, steps);
}

static sbdm_status_t sample(sbdm_context_t *context, const sbdm_model_t *model,
                            const sbdm_input_t *condition, const sbdm_sample_options_t *options,
                            const sbdm_output_t *samples) {
    job_t job;
    sbi_integration_t run = {.step_count = options->steps,
                             .dimension = model->fit->data.dimension,
                             .seed = options->seed,
                             .first_sample = options->first_sample,
                             .starts_from_noise = true,
                             .result = samples,
                             .owner = &job,
                             .begin = begin,
                             .field = score,
                             .decode = decode};
    SBI_TRY(sbi_count_samples(context, samples, options->keep, options->steps, &run.rows_per_sample,
                              &run.samples));
    SBI_TRY(sbi_check_condition(context, model, condition, run.samples));
    SBI_TRY(plan_steps(context, model, options, &job));
    SBI_TRY(sbi_evaluator_init(context, model, condition, run.samples, &job.evaluator));
    run.steps = job.steps;
    run.tiling = job.evaluator.tiling;
    return sbi_integrate(context, &run);
}

sbdm_status_t sbdm_model_sample(sbdm_context_t *context, const sbdm_model_t *model,
                                const sbdm_input_t *condition, const sbdm_sample_options_t *given,
                                const sbdm_output_t *samples) {
    sbdm_sample_options_t options = DEFAULTS;
    SBI_TRY(sbi_require_fitted(context, model));
    SBI_TRY(sbi_sized_read(context, "options", given, &options));
    SBI_TRY(sbi_check_integer(context, "steps", options.steps, 1, SBI_MAX_STEPS));
    SBI_TRY(sbi_check_output(context, "samples", samples, SBI_ANY, model->fit->data.columns));
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark, sample(context, model, condition, &options, samples));
}
