/* Log-densities, scores, encoding and decoding: the table, the states and the flow in turn. A row's
 * noise is that of its numbers, and then that of its states. */
#include "model/likelihood.h"

#include "core/moments.h"
#include "core/normal.h"
#include "model/reader.h"
#include "process/ou.h"
#include "random/noise.h"
#include "score/bound.h"
#include "score/flow.h"

#include <string.h>

typedef enum {
    LOG_DENSITY,
    SCORE,
    ENCODE,
    DECODE,
    BOUND
} goal_t;

typedef struct {
    goal_t goal;
    const sbdm_input_t *given;
    const sbdm_output_t *result;
    const sbdm_output_t *standard_error;
    double time; /* of a score */
    sbi_reader_t reader;
    sbi_flow_t flow;
    sbi_per_worker_t doubles;
    sbi_per_worker_t floats;
    sbi_tally_t tally;
} job_t;

typedef struct {
    const job_t *job;
    sbdm_context_t *context;
    const sbi_reader_t *reader;
    const sbi_table_t *table;
    int worker;
    int64_t first;
    int64_t rows;
    double *logs;   /* by row: the terms of the log-density that the flow does not give */
    double *values; /* a row of the data, or of noise */
    float *latent;
    float *spare; /* three times as large: scores, or noise for the dimensions with no number */
    float *state_noise;
} tile_t;

static int64_t noise_width(const sbi_table_t *table) {
    return table->dimension + table->states.count;
}

static void draw_noise(const tile_t *t, int64_t step, int64_t columns, float *noise) {
    const sbdm_flow_options_t *o = &t->job->flow.options;
    sbi_kernels(t->context->isa)
        ->normals(sbi_counter(o->seed, SBI_STREAM_START, o->first_sample + t->first, step), t->rows,
                  columns, noise);
}

static sbdm_status_t read_points(const tile_t *t) {
    const int64_t d = t->table->dimension;
    for (int64_t i = 0; i < t->rows; i++) {
        sbi_start_row(t->reader, t->worker, i, t->first + i);
        const sbi_misfit_t misfit = sbi_read_whole_row(
            t->reader, t->worker, i, t->job->given, t->first + i, t->latent + i * d, &t->logs[i]);
        if (misfit.fitness == SBI_IMPOSSIBLE &&
            (t->job->goal == LOG_DENSITY || t->job->goal == BOUND)) {
            t->logs[i] = -INFINITY;
            memset(t->latent + i * d, 0, (size_t)d * sizeof *t->latent);
        }
    }
    if (t->job->goal == SCORE || t->table->states.count == 0)
        return SBDM_OK;
    draw_noise(t, 0, d, t->spare);
    draw_noise(t, 1, t->table->states.count, t->state_noise);
    return sbi_retrace_states(&t->reader->revealer, sbi_state_tile(t->reader, t->worker, t->rows),
                              t->logs);
}

static sbdm_status_t read_noise(const tile_t *t) {
    const int64_t d = t->table->dimension, variables = t->table->states.count;
    for (int64_t i = 0; i < t->rows; i++) {
        sbi_start_row(t->reader, t->worker, i, t->first + i);
        sbi_read_row(t->job->given, t->first + i, t->values);
        sbi_narrow(d, t->values, t->latent + i * d);
        sbi_narrow(variables, t->values + d, t->state_noise + i * variables);
    }
    return sbi_reveal_states(&t->reader->revealer, sbi_state_tile(t->reader, t->worker, t->rows));
}

static sbdm_status_t write_density(const tile_t *t, int64_t i, const double *state) {
    const job_t *job = t->job;
    const uint8_t *roles = sbi_reader_row(t->reader, t->worker, i).roles;
    const int64_t d = t->table->dimension;
    sbi_moments_t probes = {0};
    for (int64_t p = 0; p < job->flow.options.probes; p++)
        sbi_moments_add(&probes, state[d + p]);
    double value = (job->flow.exact ? probes.count : 1) * probes.mean;
    int64_t numbers = 0;
    for (int64_t k = 0; k < d; k++) {
        value += roles[k] == SBI_DRAWN ? sbi_normal_log_density(state[k]) : 0;
        numbers += roles[k] == SBI_DRAWN;
    }
    value += sbi_flow_log_scale(&job->flow, numbers) + t->logs[i];
    const bool impossible = t->logs[i] == -INFINITY;
    const double error = job->flow.exact || impossible ? 0 : sbi_standard_error(&probes);
    if (impossible)
        sbi_store_row(job->result, t->first + i, &t->logs[i]);
    else
        SBI_TRY(sbi_write_row(t->context, job->result, t->first + i, &value));
    return job->standard_error
               ? sbi_write_row(t->context, job->standard_error, t->first + i, &error)
               : SBDM_OK;
}

static sbdm_status_t write_noise(const tile_t *t, int64_t i, const double *state) {
    const uint8_t *roles = sbi_reader_row(t->reader, t->worker, i).roles;
    const int64_t d = t->table->dimension, variables = t->table->states.count;
    for (int64_t k = 0; k < d; k++)
        t->values[k] = roles[k] == SBI_DRAWN ? state[k] : t->spare[i * d + k];
    sbi_widen(variables, t->state_noise + i * variables, t->values + d);
    return sbi_write_row(t->context, t->job->result, t->first + i, t->values);
}

static sbdm_status_t write_point(const tile_t *t, int64_t i, const double *state) {
    const sbi_row_t row = sbi_reader_row(t->reader, t->worker, i);
    sbi_narrow(t->table->dimension, state, t->latent);
    sbi_table_decode(t->table,
                     &(sbi_decoding_t){t->latent, row.states, row.condition, t->job->result->type,
                                       NULL, t->reader->workspaces[t->worker].work,
                                       sbi_reader_given(t->reader, t->worker, i)},
                     t->values);
    return sbi_write_row_with_gaps(t->context, t->job->result, t->first + i, t->values);
}

static sbdm_status_t follow_flow(const tile_t *t) {
    const job_t *job = t->job;
    const int64_t d = t->table->dimension, stride = sbi_flow_stride(&job->flow);
    double *states = memset(sbi_flow_state(&job->flow, t->worker), 0,
                            (size_t)(t->rows * stride) * sizeof(double));
    for (int64_t i = 0; i < t->rows; i++)
        sbi_widen(d, t->latent + i * d, states + i * stride);
    SBI_TRY(sbi_flow_run(&job->flow, t->worker, t->first, t->rows, job->goal != DECODE));
    for (int64_t i = 0; i < t->rows; i++)
        SBI_TRY((job->goal == LOG_DENSITY ? write_density
                 : job->goal == ENCODE    ? write_noise
                                          : write_point)(t, i, states + i * stride));
    return SBDM_OK;
}

/* The score is half the relative one, less the point. */
static sbdm_status_t write_scores(const tile_t *t) {
    const sbi_row_workspace_t *w = &t->reader->workspaces[t->worker];
    const int64_t d = t->table->dimension;
    SBI_TRY(sbi_evaluator_score(&t->reader->score, t->worker, t->rows,
                                (sbi_times_t){&t->job->time, false}, t->latent, t->spare));
    for (int64_t i = 0; i < t->rows; i++) {
        sbi_encoding_t encoding = {&(sbi_cells_t){.view = t->job->given}, t->first + i,
                                   .states = sbi_reader_row(t->reader, t->worker, i).states,
                                   .work = w->work,
                                   .given = sbi_reader_given(t->reader, t->worker, i)};
        sbi_table_read(t->table, &encoding);
        for (int64_t k = i * d; k < (i + 1) * d; k++)
            t->spare[k] = t->spare[k] / 2 - t->latent[k];
        sbi_table_pull_back(t->table, &encoding, t->spare + i * d, t->values);
        SBI_TRY(sbi_write_row(t->context, t->job->result, t->first + i, t->values));
    }
    return SBDM_OK;
}

static sbdm_status_t write_bounds(const tile_t *t) {
    SBI_TRY(sbi_add_bounds(&t->reader->score, t->worker, t->rows, t->latent, t->spare, t->logs));
    for (int64_t i = 0; i < t->rows; i++)
        sbi_store_row(t->job->result, t->first + i, &t->logs[i]);
    return SBDM_OK;
}

static sbdm_status_t run_tile(void *argument, int64_t index, int worker) {
    job_t *job = argument;
    const sbi_reader_t *r = &job->reader;
    const int64_t first = index * r->score.tiling.rows,
                  rows = sbi_min(r->score.tiling.rows, job->given->rows - first);
    double *doubles = sbi_worker_block(&job->doubles, worker);
    const tile_t tile = {job,
                         r->score.context,
                         r,
                         &r->fit->data,
                         worker,
                         first,
                         rows,
                         doubles,
                         doubles + rows,
                         sbi_worker_block(&job->floats, worker),
                         (float *)sbi_worker_block(&job->floats, worker) +
                             rows * r->fit->data.dimension,
                         r->workspaces[worker].state_noise};
    SBI_TRY(job->goal == DECODE ? read_noise(&tile) : read_points(&tile));
    sbi_settle_tile(r, worker, rows);
    SBI_TRY((job->goal == SCORE   ? write_scores
             : job->goal == BOUND ? write_bounds
                                  : follow_flow)(&tile));
    return sbi_tally(tile.context, &job->tally, rows, worker);
}

static sbdm_status_t run(sbdm_context_t *context, const sbdm_model_t *model,
                         const sbdm_input_t *condition, const sbdm_flow_options_t *options,
                         job_t *job) {
    const sbi_table_t *table = &model->fit->data;
    const sbi_tiling_t tiling = sbi_fit_tiling(context, model->fit, job->given->rows);
    sbdm_flow_options_t *o = &job->flow.options;
    SBI_TRY(sbi_flow_read_options(context, options, table->dimension, job->goal == LOG_DENSITY,
                                  &job->flow));
    if (job->goal != BOUND)
        SBI_TRY(sbi_check_condition(context, model, condition, job->given->rows));
    o->seed = sbi_take_seed(context, o->seed, o->first_sample);
    SBI_TRY(sbi_reader_init(context, model->fit, condition, tiling, &job->reader));
    if (job->goal != SCORE && job->goal != BOUND) {
        SBI_TRY(sbi_find_span(context, model, condition, &job->reader.score.span));
        SBI_TRY(sbi_flow_init(&job->reader.score, &job->flow));
    }
    SBI_TRY(sbi_per_worker(context, tiling.workers,
                           tiling.rows + table->columns + noise_width(table), sizeof(double),
                           &job->doubles));
    SBI_TRY(sbi_per_worker(context, tiling.workers, 4 * tiling.rows * table->dimension,
                           sizeof(float), &job->floats));
    job->tally.stage = SBDM_STAGE_SAMPLING;
    job->tally.total = job->given->rows;
    return sbi_parallel(context, tiling.concurrent, tiling.count, run_tile, job);
}

static sbdm_status_t check_and_run(sbdm_context_t *context, const sbdm_model_t *model,
                                   const sbdm_input_t *condition,
                                   const sbdm_flow_options_t *options, job_t *job) {
    static const char *const results[] = {"log_density", "scores", "noise", "points"};
    const sbi_table_t *table = &model->fit->data;
    const int64_t widths[] = {1, table->columns, noise_width(table), table->columns};
    SBI_TRY(job->goal == DECODE
                ? sbi_check_input(context, "noise", job->given, SBI_ANY, noise_width(table))
                : sbi_check_rows(context, model, "points", job->given));
    SBI_TRY(sbi_check_condition_shape(context, model, condition, job->given->rows));
    if ((job->goal == SCORE || job->goal == ENCODE) && table->scaling != SBI_IDENTITY)
        SBI_TRY(sbi_table_check(context, table, &(sbi_cells_t){"points", job->given, NULL},
                                condition, SBI_IMPOSSIBLE));
    SBI_TRY(sbi_check_output(context, results[job->goal], job->result, job->given->rows,
                             widths[job->goal]));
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
    SBI_TRY(sbi_require_fitted(context, model));
    return check_and_run(
        context, model, condition, options,
        &(job_t){LOG_DENSITY, points, log_density, .standard_error = standard_error});
}

sbdm_status_t sbi_bound_log_density(sbdm_context_t *context, const sbdm_model_t *model,
                                    const sbdm_input_t *points, const sbdm_input_t *condition,
                                    const sbdm_output_t *bounds) {
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(
        context, mark,
        run(context, model, condition, NULL, &(job_t){BOUND, points, .result = bounds}));
}

sbdm_status_t sbdm_model_score(sbdm_context_t *context, const sbdm_model_t *model,
                               const sbdm_input_t *points, const sbdm_input_t *condition,
                               double time, const sbdm_output_t *scores) {
    SBI_TRY(sbi_require_fitted(context, model));
    const sbi_span_t *o = &model->fit->diffusion.span;
    time = time == 0 ? o->last_time : time;
    SBI_TRY(sbi_check_real(context, "time", time,
                           model->pretrained ? SBI_LEAST_NOISING_TIME : o->last_time,
                           model->pretrained ? SBI_MAX_NOISING_TIME : o->horizon));
    return check_and_run(context, model, condition, NULL,
                         &(job_t){SCORE, points, scores, .time = time});
}

sbdm_status_t sbdm_model_encode(sbdm_context_t *context, const sbdm_model_t *model,
                                const sbdm_input_t *points, const sbdm_input_t *condition,
                                const sbdm_flow_options_t *options, const sbdm_output_t *noise) {
    SBI_TRY(sbi_require_fitted(context, model));
    return check_and_run(context, model, condition, options,
                         &(job_t){ENCODE, points, .result = noise});
}

sbdm_status_t sbdm_model_decode(sbdm_context_t *context, const sbdm_model_t *model,
                                const sbdm_input_t *noise, const sbdm_input_t *condition,
                                const sbdm_flow_options_t *options, const sbdm_output_t *points) {
    SBI_TRY(sbi_require_fitted(context, model));
    return check_and_run(context, model, condition, options,
                         &(job_t){DECODE, noise, .result = points});
}

int64_t sbdm_model_dimension(const sbdm_model_t *model) {
    return model && model->fit ? noise_width(&model->fit->data) : 0;
}
