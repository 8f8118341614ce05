/* Draws whole rows from a model, or the missing cells of rows. */
#include "score/sample.h"

#include "core/sized.h"
#include "process/times.h"
#include "sampler/energy_grid.h"
#include "sampler/integrate.h"
#include "score/evaluator.h"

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
    sbi_evaluator_t evaluator;
    sbi_integration_t run;
    sbi_per_worker_t state_noise;
    bool rough;
    bool *forced; /* by sample, or NULL if none is drawn again */
} job_t;

void sbdm_sample_options_init(sbdm_sample_options_t *options, size_t size) {
    sbdm_sample_options_t defaults = DEFAULTS;
    /* A struct with no room for `time_count` gives the length of `times` by its steps, and so
     * always names its sampler. */
    if (size <= offsetof(sbdm_sample_options_t, time_count)) {
        defaults.steps = SBI_STANDARD_STEPS;
        defaults.scheme = SBDM_SCHEME_SECOND_ORDER_SDE;
    }
    sbi_sized_init(options, size, &defaults, sizeof defaults);
}

sbdm_sample_options_t sbi_sample_options(uint64_t seed) {
    sbdm_sample_options_t options = DEFAULTS;
    options.seed = seed;
    return options;
}

static int64_t steps_of(const sbdm_sample_options_t *options) {
    return options->steps ? options->steps : SBI_STANDARD_STEPS;
}

int64_t sbdm_model_default_steps(const sbdm_model_t *model) {
    if (!model || !model->fit)
        return 0;
    return model->fit->pace.count > 0 ? model->fit->pace.count : SBI_STANDARD_STEPS;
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
    const sbi_evaluator_t *e = &job->evaluator;
    const int64_t variables = e->model->fit->data.states.count;
    for (int64_t i = 0; i < tile->rows; i++) {
        sbi_evaluator_read_condition(e, tile->worker, i, source_row(job, tile, i));
        if (job->sampling->known)
            sbi_evaluator_read_known(e, tile->worker, i, job->sampling->known,
                                     source_row(job, tile, i));
        if (job->start)
            sbi_evaluator_read_row(e, tile->worker, i, job->start, tile->first + i,
                                   tile->state + i * job->run.dimension, NULL);
    }
    if (variables > 0) {
        float *noise = sbi_worker_block(&job->state_noise, tile->worker);
        sbi_draw_for_tile(e->context, &job->run, tile, SBI_STREAM_START, STATE_NOISE, variables,
                          noise);
        SBI_TRY(sbi_reveal_states(e, tile->worker, tile->rows, noise));
    }
    for (int64_t i = 0; i < tile->rows; i++)
        sbi_evaluator_settle(e, tile->worker, i);
    return SBDM_OK;
}

static sbdm_status_t score(void *owner, const sbi_sample_tile_t *tile, int64_t step) {
    const job_t *job = owner;
    return sbi_evaluator_score(&job->evaluator, tile->worker, tile->rows,
                               (sbi_times_t){&job->run.steps[step].time, false}, tile->state,
                               tile->values);
}

static void decode(void *owner, const sbi_sample_tile_t *tile, int64_t i, int64_t steps_taken,
                   double *values) {
    const job_t *job = owner;
    const sbi_evaluator_t *e = &job->evaluator;
    const sbi_table_t *table = &e->model->fit->data;
    const sbi_row_t row = sbi_evaluator_row(e, tile->worker, i);
    double *given = job->sampling->known ? sbi_evaluator_values(e, tile->worker) : NULL;
    const float *diffused = tile->state + i * table->dimension;
    float *latent = e->desks[tile->worker].spare;
    if (given)
        sbi_read_cells(job->sampling->known, source_row(job, tile, i), given);
    for (int64_t k = 0; given && k < table->dimension; k++)
        latent[k] = row.latent[k] + row.spreads[k] * diffused[k];
    const sbi_decoding_t decoding = {given ? latent : diffused,
                                     row.states,
                                     row.condition,
                                     steps_taken == job->run.step_count ? job->run.result->type : 0,
                                     given,
                                     e->desks[tile->worker].work};
    const bool fits = sbi_table_decode(table, &decoding, values);
    if (job->forced)
        job->forced[sbi_sample_index(&job->run, tile, i)] = !fits;
}

static sbdm_status_t lay_out_grid(sbdm_context_t *context, const sbdm_model_t *model,
                                  const sbdm_sample_options_t *options, int64_t count,
                                  double *times) {
    const sbdm_model_options_t *o = &model->options;
    if (options->grid != SBDM_GRID_DEFAULT || options->scheme != SBDM_SCHEME_EXPONENTIAL ||
        model->pretrained)
        return sbdm_time_grid(context, options->grid, o->horizon, o->last_time, count, times);
    sbi_levels_t levels;
    sbi_levels_init(&levels, o);
    const sbi_curve_t energy = {SBI_LEVEL_BINS, levels.least + levels.bin_width / 2,
                                levels.bin_width, model->fit->energies};
    sbi_energy_grid(&energy, o->horizon, o->last_time, count, times);
    times[count] = 0;
    return SBDM_OK;
}

static sbdm_status_t plan_steps(sbdm_context_t *context, const sbdm_model_t *model,
                                const sbdm_sample_options_t *options, job_t *job) {
    const int64_t count = job->run.step_count;
    double *grid = sbi_scratch(context, count + 1, sizeof *grid);
    sbdm_step_t *steps = sbi_scratch(context, count, sizeof *steps);
    if (!grid || !steps)
        return SBDM_OUT_OF_MEMORY;
    if (!options->times)
        SBI_TRY(lay_out_grid(context, model, options, count, grid));
    job->run.steps = steps;
    return sbdm_score_steps(context, options->scheme, options->times ? options->times : grid,
                            count + 1, steps);
}

static sbdm_status_t integrate(sbdm_context_t *context, const sbdm_model_t *model, job_t *job) {
    SBI_TRY(sbi_evaluator_init(context, model, job->sampling->condition, job->run.samples,
                               &job->evaluator));
    job->evaluator.rough = job->rough;
    const sbi_tiling_t tiling = job->run.tiling = job->evaluator.tiling;
    SBI_TRY(sbi_per_worker(context, tiling.workers, tiling.rows * model->fit->data.states.count,
                           sizeof(float), &job->state_noise));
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

/* The model's own sampler was found for rows from noise, and a path's length is fixed. */
static bool takes_own_pace(const sbdm_model_t *model, const sbdm_sample_options_t *o) {
    return model->fit->pace.count > 0 && o->steps == 0 && o->scheme == SBDM_SCHEME_DEFAULT &&
           o->grid == SBDM_GRID_DEFAULT && o->keep == SBDM_KEEP_END && !o->start;
}

sbdm_status_t sbi_sample(sbdm_context_t *context, const sbdm_model_t *model,
                         const sbdm_sample_options_t *options, const sbi_sampling_t *sampling) {
    const sbi_pace_t *pace = &model->fit->pace;
    const bool own = takes_own_pace(model, options);
    job_t job = {sampling, options->start, .rough = own,
                 .run = {.steps = pace->steps,
                         .step_count = own ? pace->count : steps_of(options),
                         .dimension = model->fit->data.dimension,
                         .first_sample = options->first_sample,
                         .starts_from_noise = !options->start,
                         .result = sampling->result,
                         .has_gaps = true,
                         .begin = begin,
                         .field = score,
                         .decode = decode}};
    SBI_TRY(sbi_count_samples(context, sampling->result, options->keep, job.run.step_count,
                              &job.run.rows_per_sample, &job.run.samples));
    sbi_mark_t mark = sbi_scratch_begin(context);
    sbdm_status_t status = own ? SBDM_OK : plan_steps(context, model, options, &job);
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

sbdm_status_t sbi_read_sample_options(sbdm_context_t *context, const sbdm_model_t *model,
                                      const sbdm_sample_options_t *given,
                                      sbdm_sample_options_t *options) {
    SBI_TRY(sbi_require_fitted(context, model));
    SBI_TRY(
        sbi_read_options(context, "options", given, &DEFAULTS, options, &options->explicit_zeros));
    SBI_TRY(sbi_check_reserved(context, "options", options->reserved));
    SBI_TRY(sbi_check_first_sample(context, options->first_sample));
    return count_steps(context, options);
}

sbdm_status_t sbdm_model_sample(sbdm_context_t *context, const sbdm_model_t *model,
                                const sbdm_input_t *condition, const sbdm_sample_options_t *given,
                                const sbdm_output_t *samples) {
    sbdm_sample_options_t options;
    int64_t rows_per_sample, count;
    SBI_TRY(sbi_read_sample_options(context, model, given, &options));
    SBI_TRY(sbi_check_output(context, "samples", samples, SBI_ANY, model->fit->data.columns));
    SBI_TRY(sbi_count_samples(context, samples, options.keep, steps_of(&options), &rows_per_sample,
                              &count));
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
    SBI_TRY(sbi_read_sample_options(context, model, given, &options));
    SBI_TRY(sbi_check_output(context, "filled", filled, SBI_ANY, model->fit->data.columns));
    if (!model->fit->imputes)
        return SBI_FAIL(context, SBDM_UNSUPPORTED,
                        "to impute, fit the model with sbdm_model_fit_imputer");
    SBI_TRY(sbi_require(context, "missing", missing));
    SBI_TRY(sbi_check_cells(context, &known, &model->declared, SBI_ANY, filled->columns));
    SBI_TRY(sbi_check_declared(context, &known, &model->declared));
    SBI_TRY(sbi_table_check_states(context, &model->fit->data, &known));
    if (options.keep != SBDM_KEEP_END || options.start)
        return SBI_REFUSE(context, "imputation cannot keep paths, or start from given points");
    if (filled->rows % rows->rows != 0)
        return SBI_REFUSE(context, "filled has %" PRId64 " rows, which is no multiple of %" PRId64,
                          filled->rows, rows->rows);
    if (rows->type == SBDM_FLOAT64 && filled->type == SBDM_FLOAT32)
        return SBI_REFUSE(context,
                          "filled is float32, which would change the known float64 values");
    SBI_TRY(sbi_check_condition(context, model, condition, rows->rows));
    return sbi_sample(
        context, model, &options,
        &(sbi_sampling_t){condition, &known, filled->rows / rows->rows, NULL, filled});
}
