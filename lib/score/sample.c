/* Draws whole rows from a model, or the missing cells of rows. */
#include "core/sized.h"
#include "process/times.h"
#include "random/noise.h"
#include "sampler/energy_grid.h"
#include "sampler/integrate.h"
#include "score/evaluator.h"

#include <inttypes.h>

static const sbdm_sample_options_t DEFAULTS = {.size = sizeof DEFAULTS, .steps = 64};

typedef struct {
    sbi_evaluator_t evaluator;
    const sbdm_step_t *steps;
    int64_t step_count;
    sbdm_type_t type; /* of the result */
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
    return sbi_evaluator_score(&job->evaluator, tile->worker, tile->rows,
                               (sbi_times_t){&job->steps[step].time, false}, tile->state,
                               tile->values);
}

static void decode(void *owner, const sbi_tile_t *tile, int64_t row, int64_t steps_taken,
                   double *values) {
    const job_t *job = owner;
    const sbi_evaluator_t *e = &job->evaluator;
    const sbi_transform_t *transform = &e->model->fit->data;
    sbi_transform_decode(transform, tile->state + row * transform->dimension,
                         sbi_evaluator_condition(e, tile->worker, row),
                         steps_taken == job->step_count ? job->type : 0, values,
                         sbi_worker_block(&e->work, tile->worker));
    const int64_t given = (tile->first + row) / e->draws;
    for (int64_t j = 0; e->known && j < transform->columns; j++)
        if (!e->missing[given * transform->columns + j])
            values[j] = sbi_element(e->known, given, j);
}

static sbdm_status_t lay_out_grid(sbdm_context_t *context, const sbdm_model_t *model,
                                  const sbdm_sample_options_t *options, double *times) {
    const sbdm_model_options_t *o = &model->options;
    if (options->grid != SBDM_GRID_DEFAULT || options->scheme != SBDM_SCHEME_EXPONENTIAL ||
        model->pretrained)
        return sbdm_time_grid(context, options->grid, o->horizon, o->last_time, options->steps,
                              times);
    sbi_levels_t levels;
    sbi_levels_init(&levels, o);
    const sbi_curve_t energy = {SBI_LEVEL_BINS, levels.least + levels.bin_width / 2,
                                levels.bin_width, model->fit->energies};
    sbi_energy_grid(&energy, o->horizon, o->last_time, options->steps, times);
    times[options->steps] = 0;
    return SBDM_OK;
}

static sbdm_status_t plan_steps(sbdm_context_t *context, const sbdm_model_t *model,
                                const sbdm_sample_options_t *options, job_t *job) {
    double *grid = sbi_scratch(context, options->steps + 1, sizeof *grid);
    sbdm_step_t *steps = sbi_scratch(context, options->steps, sizeof *steps);
    if (!grid || !steps)
        return SBDM_OUT_OF_MEMORY;
    if (!options->times)
        SBI_TRY(lay_out_grid(context, model, options, grid));
    job->steps = steps;
    return sbdm_score_steps(context, options->scheme, options->times ? options->times : grid,
                            options->steps + 1, steps);
}

static sbdm_status_t sample(sbdm_context_t *context, const sbdm_model_t *model,
                            const sbdm_input_t *condition, const sbdm_sample_options_t *options,
                            const sbdm_input_t *known, const uint8_t *missing,
                            const sbdm_output_t *samples) {
    job_t job = {.step_count = options->steps, .type = samples->type};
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
    SBI_TRY(sbi_check_condition(context, model, condition, known ? known->rows : run.samples));
    SBI_TRY(plan_steps(context, model, options, &job));
    SBI_TRY(sbi_evaluator_init(context, model, condition, run.samples, &job.evaluator));
    job.evaluator.known = known;
    job.evaluator.missing = missing;
    job.evaluator.draws = known ? run.samples / known->rows : 1;
    run.steps = job.steps;
    run.tiling = job.evaluator.tiling;
    return sbi_integrate(context, &run);
}

static sbdm_status_t check(sbdm_context_t *context, const sbdm_model_t *model,
                           const sbdm_sample_options_t *given, const char *name,
                           const sbdm_output_t *result, sbdm_sample_options_t *options) {
    *options = DEFAULTS;
    SBI_TRY(sbi_require_fitted(context, model));
    SBI_TRY(sbi_sized_read(context, "options", given, options));
    SBI_TRY(sbi_check_integer(context, "steps", options->steps, 1, SBI_MAX_STEPS));
    return sbi_check_output(context, name, result, SBI_ANY, model->fit->data.columns);
}

sbdm_status_t sbdm_model_sample(sbdm_context_t *context, const sbdm_model_t *model,
                                const sbdm_input_t *condition, const sbdm_sample_options_t *given,
                                const sbdm_output_t *samples) {
    sbdm_sample_options_t options;
    SBI_TRY(check(context, model, given, "samples", samples, &options));
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark,
                           sample(context, model, condition, &options, NULL, NULL, samples));
}

sbdm_status_t sbdm_model_impute(sbdm_context_t *context, const sbdm_model_t *model,
                                const sbdm_input_t *rows, const uint8_t *missing,
                                const sbdm_input_t *condition, const sbdm_sample_options_t *given,
                                const sbdm_output_t *filled) {
    sbdm_sample_options_t options;
    SBI_TRY(check(context, model, given, "filled", filled, &options));
    if (!model->fit->imputes)
        return SBI_FAIL(context, SBDM_UNSUPPORTED,
                        "to impute, fit the model with sbdm_model_fit_imputer");
    SBI_TRY(sbi_require(context, "missing", missing));
    SBI_TRY(sbi_check_with_gaps(context, "rows", rows, filled->columns, missing));
    SBI_TRY(sbi_check_domains(context, "rows", model->options.domains, rows, missing));
    if (options.keep != SBDM_KEEP_END)
        return SBI_REFUSE(context, "imputation cannot keep paths");
    if (filled->rows % rows->rows != 0)
        return SBI_REFUSE(context, "filled has %" PRId64 " rows, which is no multiple of %" PRId64,
                          filled->rows, rows->rows);
    if (rows->type == SBDM_FLOAT64 && filled->type == SBDM_FLOAT32)
        return SBI_REFUSE(context,
                          "filled is float32, which would change the known float64 values");
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark,
                           sample(context, model, condition, &options, rows, missing, filled));
}
