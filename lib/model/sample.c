/* Draws whole rows from a model, or the missing cells of rows. */
#include "model/sample.h"

#include "core/sized.h"
#include "model/imputer/best.h"
#include "model/reader.h"
#include "process/times.h"
#include "sampler/integrate.h"
#include "score/steps.h"

#include <inttypes.h>

enum {
    /* A row that breaks a rule is drawn again. If it does so this often, the model is far off, and
     * the last draw is forced to keep the rule. */
    MOST_ATTEMPTS = 8,
    STATE_NOISE = 1, /* its step in the stream of the start */
};

static const sbdm_sample_options_t DEFAULTS = {.size = sizeof DEFAULTS,
                                               .seed = SBDM_SEED_NEXT,
                                               .scheme = SBDM_SCHEME_DEFAULT,
                                               .explicit_zeros = 1};

typedef struct {
    const sbi_sampling_t *sampling;
    const sbdm_input_t *start;
    sbi_sampler_t sampler;
    sbi_reader_t reader;
    sbi_integration_t run;
    bool *forced; /* by sample, or NULL if none is drawn again */
} job_t;

void sbdm_sample_options_init(sbdm_sample_options_t *options, size_t size) {
    sbi_sized_init(options, size, &DEFAULTS, sizeof DEFAULTS);
}

sbdm_sample_options_t sbi_sample_options(uint64_t seed) {
    sbdm_sample_options_t options = DEFAULTS;
    options.seed = seed;
    return options;
}

int64_t sbdm_model_default_steps(const sbdm_model_t *model) {
    if (!model || !model->fit)
        return 0;
    const int64_t own = model->fit->diffusion.schedule.count;
    return own > 0 ? own : SBI_STANDARD_STEPS;
}

static int64_t source_of(const sbi_sampling_t *sampling, int64_t sample) {
    const int64_t run = sample / sampling->draws;
    return sampling->rows ? sampling->rows[run] : run;
}

static int64_t source_row(const job_t *job, const sbi_sample_tile_t *tile, int64_t i) {
    return source_of(job->sampling, sbi_sample_index(&job->run, tile, i));
}

static sbdm_status_t begin(void *owner, const sbi_sample_tile_t *tile) {
    const job_t *job = owner;
    const sbi_reader_t *r = &job->reader;
    for (int64_t i = 0; i < tile->rows; i++) {
        sbi_start_row(r, tile->worker, i, source_row(job, tile, i));
        if (job->sampling->known)
            sbi_read_known(r, tile->worker, i, job->sampling->known, source_row(job, tile, i));
        if (job->start)
            sbi_read_whole_row(r, tile->worker, i, job->start, tile->first + i,
                               tile->state + i * job->run.dimension, NULL);
    }
    if (r->fit->data.states.count > 0) {
        const sbi_state_tile_t states = sbi_state_tile(r, tile->worker, tile->rows);
        sbi_draw_for_tile(r->score.context, &job->run, tile, SBI_STREAM_START, STATE_NOISE,
                          r->fit->data.states.count, states.noise);
        SBI_TRY(sbi_reveal_states(&r->revealer, states));
    }
    sbi_settle_tile(r, tile->worker, tile->rows);
    return SBDM_OK;
}

static sbdm_status_t field(void *owner, const sbi_sample_tile_t *tile, int64_t step) {
    const job_t *job = owner;
    return sbi_sampler_field(&job->sampler, step, &job->reader.score, tile->worker, tile->rows,
                             tile->state, tile->values);
}

static void decode(void *owner, const sbi_sample_tile_t *tile, int64_t i, int64_t steps_taken,
                   double *values) {
    const job_t *job = owner;
    const sbi_table_t *table = &job->reader.fit->data;
    const sbi_row_workspace_t *w = &job->reader.workspaces[tile->worker];
    const sbi_row_t row = sbi_reader_row(&job->reader, tile->worker, i);
    double *given = job->sampling->known ? w->values : NULL;
    const float *diffused = tile->state + i * table->dimension;
    if (given)
        sbi_read_cells(job->sampling->known, source_row(job, tile, i), given);
    /* An imputed row is decoded only once. */
    for (int64_t k = 0; given && k < table->dimension; k++)
        row.latent[k] += row.spreads[k] * diffused[k];
    const sbi_decoding_t decoding = {given ? row.latent : diffused,
                                     row.states,
                                     row.condition,
                                     steps_taken == job->run.step_count ? job->run.result->type : 0,
                                     given,
                                     w->work,
                                     sbi_reader_given(&job->reader, tile->worker, i)};
    const bool fits = sbi_table_decode(table, &decoding, values);
    if (job->forced)
        job->forced[sbi_sample_index(&job->run, tile, i)] = !fits;
}

static sbdm_status_t integrate(sbdm_context_t *context, const sbdm_model_t *model, job_t *job) {
    job->run.tiling = sbi_fit_tiling(context, model->fit, job->run.samples);
    SBI_TRY(sbi_reader_init(context, model->fit, job->sampling->condition, job->run.tiling,
                            &job->reader));
    job->reader.score.low_precision = job->sampler.is_own;
    return sbi_integrate(context, &job->run);
}

/* Each attempt has noise of its own, which still depends on the sample's index alone. `indices` has
 * room for all of the run's samples, and may be its own. */
static sbdm_status_t draw_until_sound(sbdm_context_t *context, const sbdm_model_t *model, job_t job,
                                      int64_t *indices) {
    const uint64_t seed = job.run.seed;
    job.run.owner = &job;
    for (uint64_t attempt = 1; attempt <= MOST_ATTEMPTS && job.run.samples > 0; attempt++) {
        sbi_mark_t mark = sbi_scratch_begin(context);
        SBI_TRY(sbi_scratch_end(context, mark, integrate(context, model, &job)));
        int64_t again = 0;
        for (int64_t k = 0; job.forced && k < job.run.samples; k++) {
            const int64_t sample = job.run.indices ? job.run.indices[k] : k;
            if (job.forced[sample])
                indices[again++] = sample;
        }
        job.run.finished += job.run.samples - again;
        job.run.samples = again;
        job.run.indices = indices;
        job.run.seed = sbi_mix(sbi_derive_seed(seed, attempt));
    }
    return SBDM_OK;
}

static bool lacks_a_number(const sbi_table_t *table, const sbi_cells_t *cells, int64_t row) {
    for (int64_t k = 0; k < table->dimension; k++)
        if (sbi_is_missing(cells, row, sbi_column_of(table, k)))
            return true;
    return false;
}

/* A row whose numbers are all known takes no step. */
static sbdm_status_t fill_in(sbdm_context_t *context, const sbdm_model_t *model, job_t job,
                             int64_t *indices) {
    const int64_t samples = job.run.samples, steps = job.run.step_count;
    for (int diffuses = 0; diffuses < 2; diffuses++) {
        job.run.samples = 0;
        for (int64_t i = 0; i < samples; i++)
            if (lacks_a_number(&model->fit->data, job.sampling->known,
                               source_of(job.sampling, i)) == diffuses)
                indices[job.run.samples++] = i;
        job.run.indices = indices;
        job.run.step_count = diffuses ? steps : 0;
        SBI_TRY(draw_until_sound(context, model, job, indices));
        job.run.finished = job.run.samples;
    }
    return SBDM_OK;
}

static sbdm_status_t draw(sbdm_context_t *context, const sbdm_model_t *model, job_t job) {
    const sbi_table_t *table = &model->fit->data;
    const bool redraws =
        table->redraws && !job.start && (table->rules.count > 0 || table->states.count > 0);
    const int64_t listed = redraws || job.sampling->known ? job.run.samples : 0;
    int64_t *indices = sbi_take_uncleared(context, &context->scratch, listed, sizeof *indices);
    job.forced = redraws ? sbi_scratch(context, listed, sizeof *job.forced) : NULL;
    if (!indices || (redraws && !job.forced))
        return SBDM_OUT_OF_MEMORY;
    return (job.sampling->known ? fill_in : draw_until_sound)(context, model, job, indices);
}

static sbdm_status_t choose_sampler(sbdm_context_t *context, const sbdm_model_t *model,
                                    const sbdm_sample_options_t *o, job_t *job) {
    sbi_span_t span = model->fit->diffusion.span;
    if (!o->times)
        SBI_TRY(sbi_find_span(context, model, job->sampling->condition, &span));
    SBI_TRY(sbi_choose_sampler(context, &model->fit->diffusion, span, o, &job->sampler));
    job->run.steps = job->sampler.steps;
    job->run.step_count = job->sampler.count;
    return sbi_count_samples(context, job->run.result, o->keep, job->run.step_count,
                             &job->run.rows_per_sample, &job->run.samples);
}

sbdm_status_t sbi_sample(sbdm_context_t *context, const sbdm_model_t *model,
                         const sbdm_sample_options_t *options, const sbi_sampling_t *sampling) {
    job_t job = {sampling, options->start,
                 .run = {.dimension = model->fit->data.dimension,
                         .first_sample = options->first_sample,
                         .starts_from_noise = !options->start,
                         .result = sampling->result,
                         .has_gaps = true,
                         .begin = begin,
                         .field = field,
                         .decode = decode}};
    sbi_mark_t mark = sbi_scratch_begin(context);
    sbdm_status_t status = choose_sampler(context, model, options, &job);
    if (status == SBDM_OK) {
        job.run.seed = sbi_take_seed(context, options->seed, options->first_sample);
        status = draw(context, model, job);
    }
    return sbi_scratch_end(context, mark, status);
}

static sbdm_status_t count_steps(sbdm_context_t *context, sbdm_sample_options_t *o) {
    if (o->time_count != 0) {
        SBI_TRY(sbi_require(context, "times", o->times));
        SBI_TRY(sbi_check_integer(context, "time_count", o->time_count, 2, SBI_MAX_STEPS));
        if (o->steps != 0 && o->steps != o->time_count - 1)
            return SBI_REFUSE(context,
                              "steps is %" PRId64 ", but time_count is %" PRId64 ", not one more",
                              o->steps, o->time_count);
        o->steps = o->time_count - 1;
    }
    if (o->times && o->steps == 0)
        return SBI_REFUSE(context, "times needs its time_count");
    return sbi_check_integer(context, "steps", o->steps, 0, SBI_MAX_STEPS);
}

sbdm_status_t sbi_name_sampler(sbdm_context_t *context, sbdm_scheme_t scheme, const double *times,
                               int64_t steps, sbdm_sample_options_t *options) {
    sbdm_sample_options_t own = DEFAULTS;
    SBI_TRY(sbi_sized_read(context, "sampling", options, &own));
    own.scheme = scheme;
    own.times = times;
    own.steps = steps;
    own.time_count = steps + 1;
    return sbi_sized_write(context, "sampling", &own, options);
}

static sbdm_status_t read_options(sbdm_context_t *context, const sbdm_model_t *model,
                                  const sbdm_sample_options_t *given,
                                  sbdm_sample_options_t *options) {
    SBI_TRY(sbi_require_fitted(context, model));
    SBI_TRY(
        sbi_read_options(context, "options", given, &DEFAULTS, options, &options->explicit_zeros));
    SBI_TRY(sbi_check_reserved(context, "options", options->reserved));
    SBI_TRY(sbi_check_first_sample(context, options->first_sample));
    SBI_TRY(sbi_check_integer(context, "best_of", options->best_of, 0, SBI_MOST_BEST_OF));
    return count_steps(context, options);
}

sbdm_status_t sbi_read_sample_options(sbdm_context_t *context, const sbdm_model_t *model,
                                      const sbdm_sample_options_t *given,
                                      sbdm_sample_options_t *options) {
    SBI_TRY(read_options(context, model, given, options));
    return options->best_of > 1 ? SBI_REFUSE(context, "best_of is for imputation") : SBDM_OK;
}

sbdm_status_t sbdm_model_sample(sbdm_context_t *context, const sbdm_model_t *model,
                                const sbdm_input_t *condition, const sbdm_sample_options_t *given,
                                const sbdm_output_t *samples) {
    sbdm_sample_options_t options;
    int64_t rows_per_sample, count;
    SBI_TRY(sbi_read_sample_options(context, model, given, &options));
    SBI_TRY(sbi_check_output(context, "samples", samples, SBI_ANY, model->fit->data.columns));
    SBI_TRY(sbi_count_samples(context, samples, options.keep, sbi_named_steps(&options),
                              &rows_per_sample, &count));
    const int64_t conditions =
        condition && condition->rows > 0 && count % condition->rows == 0 ? condition->rows : count;
    SBI_TRY(sbi_check_condition(context, model, condition, conditions));
    if (options.start) {
        const sbi_cells_t start = {"start", options.start, NULL};
        SBI_TRY(sbi_check_cells(context, &start, &model->declared, count, samples->columns));
        SBI_TRY(sbi_table_check_states(context, &model->fit->data, &start));
    }
    return sbi_sample(context, model, &options,
                      &(sbi_sampling_t){condition, .draws = count / conditions, .result = samples});
}

sbdm_status_t sbdm_model_impute(sbdm_context_t *context, const sbdm_model_t *model,
                                const sbdm_input_t *rows, const uint8_t *missing,
                                const sbdm_input_t *condition, const sbdm_sample_options_t *given,
                                const sbdm_output_t *filled) {
    sbdm_sample_options_t options;
    const sbi_cells_t known = {"rows", rows, missing};
    SBI_TRY(read_options(context, model, given, &options));
    SBI_TRY(sbi_check_output(context, "filled", filled, SBI_ANY, model->fit->data.columns));
    if (!model->fit->imputer)
        return SBI_FAIL(context, SBDM_UNSUPPORTED,
                        "to impute, fit the model with sbdm_model_fit_imputer");
    SBI_TRY(sbi_require(context, "missing", missing));
    SBI_TRY(sbi_check_cells(context, &known, &model->declared, SBI_ANY, filled->columns));
    SBI_TRY(sbi_check_declared(context, &known, &model->declared));
    SBI_TRY(sbi_table_check_states(context, &model->fit->data, &known));
    SBI_TRY(sbi_check_known(context, model->fit->imputer, &known));
    if (options.keep != SBDM_KEEP_END || options.start)
        return SBI_REFUSE(context, "imputation cannot keep paths, or start from given points");
    if (filled->rows % rows->rows != 0)
        return SBI_REFUSE(context, "filled has %" PRId64 " rows, which is no multiple of %" PRId64,
                          filled->rows, rows->rows);
    if (rows->type == SBDM_FLOAT64 && filled->type == SBDM_FLOAT32)
        return SBI_REFUSE(context,
                          "filled is float32, which would change the known float64 values");
    SBI_TRY(sbi_check_condition(context, model, condition, rows->rows));
    const sbi_sampling_t sampling = {condition, &known, filled->rows / rows->rows, NULL, filled};
    return (options.best_of > 1 ? sbi_impute_best : sbi_sample)(context, model, &options,
                                                                &sampling);
}
