/* The sampling loop over a user's field. */
#include "core/matrix.h"
#include "core/sized.h"
#include "process/times.h"
#include "random/noise.h"
#include "sampler/integrate.h"

#include <inttypes.h>
#include <math.h>

typedef struct {
    sbdm_context_t *context;
    sbdm_field_t field;
    const sbdm_input_t *start;
    sbi_integration_t run;
} job_t;

static const sbdm_sampler_options_t DEFAULTS = {
    .size = sizeof DEFAULTS, .seed = SBDM_SEED_NEXT, .explicit_zeros = 1};

void sbdm_field_init(sbdm_field_t *field, size_t size) {
    sbi_sized_init(field, size, NULL, 0);
}

void sbdm_sampler_options_init(sbdm_sampler_options_t *options, size_t size) {
    sbi_sized_init(options, size, &DEFAULTS, sizeof DEFAULTS);
}

static sbdm_status_t begin(void *owner, const sbi_sample_tile_t *tile) {
    const job_t *job = owner;
    const int64_t columns = job->run.dimension;
    for (int64_t i = 0; job->start && i < tile->rows; i++)
        for (int64_t j = 0; j < columns; j++)
            tile->state[i * columns + j] = (float)sbi_element(job->start, tile->first + i, j);
    return SBDM_OK;
}

static sbdm_status_t evaluate(void *owner, const sbi_sample_tile_t *tile, int64_t step) {
    const job_t *job = owner;
    const sbdm_field_batch_t batch = {
        sizeof batch, tile->first, tile->rows, job->run.dimension, job->run.steps[step].time,
        tile->state,  tile->values};
    return sbi_check_callback(job->context, "the field",
                              job->field.evaluate(job->field.user, &batch));
}

static sbdm_status_t check_steps(sbdm_context_t *context, const sbdm_step_t *steps, int64_t count) {
    SBI_TRY(sbi_require(context, "steps", steps));
    SBI_TRY(sbi_check_integer(context, "step_count", count, 1, SBI_MAX_STEPS));
    for (int64_t k = 0; k < count; k++) {
        const sbdm_step_t *s = &steps[k];
        if (!isfinite(s->time + s->state + s->field + s->previous_field + s->noise))
            return SBI_REFUSE(context, "steps[%" PRId64 "] is not finite", k);
    }
    if (steps[0].previous_field != 0)
        return SBI_REFUSE(context, "steps[0] has a previous_field, but no step comes before it");
    return SBDM_OK;
}

sbdm_status_t sbdm_sampler_run(sbdm_context_t *context, const sbdm_field_t *field,
                               const sbdm_step_t *steps, int64_t step_count,
                               const sbdm_input_t *start, const sbdm_sampler_options_t *given,
                               const sbdm_output_t *result) {
    sbdm_sampler_options_t options;
    job_t job = {.context = context, .field.size = sizeof job.field, .start = start};
    SBI_TRY(
        sbi_read_options(context, "options", given, &DEFAULTS, &options, &options.explicit_zeros));
    SBI_TRY(sbi_check_reserved(context, "options", options.reserved));
    SBI_TRY(sbi_check_first_sample(context, options.first_sample));
    SBI_TRY(sbi_sized_read(context, "field", field, &job.field));
    SBI_TRY(sbi_check_reserved(context, "field", job.field.reserved));
    if (!job.field.evaluate)
        return SBI_REFUSE(context, "field is NULL, or has no evaluate");
    SBI_TRY(check_steps(context, steps, step_count));
    SBI_TRY(sbi_check_output(context, "result", result, SBI_ANY, SBI_ANY));
    job.run = (sbi_integration_t){.steps = steps,
                                  .step_count = step_count,
                                  .dimension = result->columns,
                                  .first_sample = options.first_sample,
                                  .starts_from_noise = !start,
                                  .result = result,
                                  .owner = &job,
                                  .begin = begin,
                                  .field = evaluate};
    SBI_TRY(sbi_count_samples(context, result, options.keep, step_count, &job.run.rows_per_sample,
                              &job.run.samples));
    if (start)
        SBI_TRY(sbi_check_input(context, "start", start, job.run.samples, result->columns));
    job.run.seed = sbi_take_seed(context, options.seed, options.first_sample);
    job.run.tiling = sbi_tiling(context, job.field.concurrent, job.run.samples);
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark, sbi_integrate(context, &job.run));
}
