#include "score/pace.h"

#include "random/noise.h"
#include "sampler/shortcut.h"
#include "score/evaluator.h"
#include "score/sample.h"

#include <string.h>

enum {
    PROBE_VALUES = 8192,
    LEAST_PROBES = 16,
    MOST_PROBES = 512,
    QUICK_STEPS = 12,
    DENSE_COUNTS = 12, /* up to here, each is tried */
    /* Splits each standard step but the last, which denoises. */
    REFINEMENT = 4,
    REFINED_STEPS = REFINEMENT * (SBI_STANDARD_STEPS - 1) + 1,
};

/* In spreads. Such a shift is a divergence of at most 0.001 nats a column. */
static const double TOLERANCE = 0.045;

/* A model with less than this share of its default training was wanted in a hurry, and its own
 * error is larger. From QUICK_STEPS on, it gets the looser tolerance. */
static const double HURRIED = 0.8, HURRIED_TOLERANCE = 0.16;

/* A probe that starts between two modes may end in either, and counts as one spread off. */
static const double MOST_SQUARED_ERROR = 1;

/* The probes' path through a fine grid, and then their ends through a coarse table. */
typedef struct {
    const sbi_probing_t *probing;
    sbi_evaluator_t evaluator;
    int64_t probes;
    sbi_trace_t trace; /* its last node has the score at last_time */
    const sbdm_step_t *fine;
    const sbdm_step_t *steps; /* those of the run at hand */
    int64_t step_count;
    double *errors; /* by probe */
    sbi_per_worker_t tiles;
    sbi_per_worker_t masks;
} study_t;

typedef struct {
    int worker;
    int64_t first, rows, size;
    float *state, *scores, *earlier_scores, *noise;
} tile_t;

static void draw(const study_t *s, const tile_t *t, sbi_stream_t stream, int64_t step,
                 int64_t columns, float *noise) {
    sbi_kernels(s->evaluator.context->isa)
        ->normals(sbi_counter(s->probing->seed, stream, t->first, step), t->rows, columns, noise);
}

/* As in training, each cell has one chance of being known, which is drawn for the probe. One number
 * at least is not. */
static void read_some_cells(const study_t *s, const tile_t *t, int64_t i, int64_t row) {
    const sbi_cells_t *data = s->probing->data;
    const int64_t columns = data->view->columns;
    const uint64_t key = sbi_mix(sbi_derive_seed(s->probing->seed, (uint64_t)(t->first + i)));
    double *values = sbi_evaluator_values(&s->evaluator, t->worker);
    uint8_t *missing = sbi_worker_block(&s->masks, t->worker);
    sbi_read_row(data->view, row, values);
    for (int64_t j = 0; j < columns; j++)
        missing[j] = sbi_is_missing(data, row, j) || !sbi_happens(key, j, key);
    missing[sbi_column_of(&s->evaluator.model->fit->data,
                          (t->first + i) / 2 % (t->size / t->rows))] = 1;
    const sbdm_input_t view = sbdm_input_f64(values, 1, columns);
    sbi_evaluator_read_known(&s->evaluator, t->worker, i, &(sbi_cells_t){.view = &view, missing},
                             0);
}

static sbdm_status_t begin(const study_t *s, const tile_t *t) {
    const sbi_evaluator_t *e = &s->evaluator;
    const sbi_probing_t *p = s->probing;
    for (int64_t i = 0; i < t->rows; i++) {
        const int64_t index = sbi_scattered_row(t->first + i, 0, p->count),
                      row = p->rows ? p->rows[index] : index;
        sbi_evaluator_read_condition(e, t->worker, i, row);
        if (p->data && (t->first + i) % 2)
            read_some_cells(s, t, i, row);
    }
    draw(s, t, SBI_STREAM_START, 1, e->model->fit->data.states.count, t->noise);
    SBI_TRY(sbi_reveal_states(e, t->worker, t->rows, t->noise));
    for (int64_t i = 0; i < t->rows; i++)
        sbi_evaluator_settle(e, t->worker, i);
    draw(s, t, SBI_STREAM_START, 0, e->model->fit->data.dimension, t->state);
    for (int64_t j = 0; j < t->size; j++)
        t->state[j] = e->desks[t->worker].roles[j] == SBI_KNOWN ? 0 : t->state[j];
    return SBDM_OK;
}

/* A coarse step gathers the noise of the fine steps that it spans. */
static void advance(const study_t *s, const tile_t *t, int64_t k) {
    const sbdm_step_t *step = &s->steps[k];
    for (int64_t i = 0; i < t->size; i++)
        t->state[i] = (float)(step->state * t->state[i] + step->field * t->scores[i] +
                              step->previous_field * t->earlier_scores[i]);
    const int64_t span = s->steps == s->fine ? 1 : REFINEMENT;
    double kept = 1;
    for (int64_t fine = (k + 1) * span - 1; step->noise != 0 && fine >= k * span; fine--) {
        draw(s, t, SBI_STREAM_SAMPLER, fine, t->size / t->rows, t->noise);
        for (int64_t i = 0; i < t->size; i++)
            t->state[i] += (float)(kept * s->fine[fine].noise) * t->noise[i];
        kept *= s->fine[fine].state;
    }
}

/* The shift times the change that it makes in ∇log p is its square over the variance along it. */
static void compare(const study_t *s, const tile_t *t) {
    const int64_t d = t->size / t->rows, end = s->trace.steps * s->trace.stride + t->first * d;
    for (int64_t i = 0; i < t->rows; i++) {
        double curved = 0, plain = 0, unknown = 0;
        for (int64_t j = i * d; j < (i + 1) * d; j++) {
            const double shift = (double)t->state[j] - s->trace.points[end + j];
            curved += shift * (shift - ((double)t->scores[j] - s->trace.scores[end + j]) / 2);
            plain += shift * shift;
            unknown += s->evaluator.desks[t->worker].roles[j] != SBI_KNOWN;
        }
        s->errors[t->first + i] = fmin(fmax(fabs(curved), plain) / unknown, MOST_SQUARED_ERROR);
    }
}

static sbdm_status_t run_tile(void *argument, int64_t index, int worker) {
    const study_t *s = argument;
    const sbi_evaluator_t *e = &s->evaluator;
    const int64_t d = e->model->fit->data.dimension, first = index * e->tiling.rows;
    const int64_t rows = sbi_min(e->tiling.rows, s->probes - first), size = rows * d;
    const size_t bytes = (size_t)size * sizeof(float);
    float *arrays = memset(sbi_worker_block(&s->tiles, worker), 0, 3 * bytes);
    const tile_t t = {worker,           first, rows, size, arrays, arrays + size, arrays + 2 * size,
                      arrays + 3 * size};
    SBI_TRY(begin(s, &t));
    for (int64_t k = 0; k <= s->step_count; k++) {
        const double *time = k < s->step_count ? &s->steps[k].time : &e->model->options.last_time;
        memcpy(t.earlier_scores, t.scores, bytes);
        SBI_TRY(
            sbi_evaluator_score(e, worker, rows, (sbi_times_t){time, false}, t.state, t.scores));
        if (s->steps == s->fine) {
            memcpy(s->trace.points + k * s->trace.stride + first * d, t.state, bytes);
            memcpy(s->trace.scores + k * s->trace.stride + first * d, t.scores, bytes);
        }
        if (k < s->step_count)
            advance(s, &t, k);
    }
    if (s->steps != s->fine)
        compare(s, &t);
    return SBDM_OK;
}

static sbdm_status_t run(study_t *s, const sbdm_step_t *steps, int64_t count) {
    const sbi_evaluator_t *e = &s->evaluator;
    s->steps = steps;
    s->step_count = count;
    return sbi_parallel(e->context, e->tiling.concurrent, e->tiling.count, run_tile, s);
}

static sbdm_status_t standard_steps(sbdm_context_t *context, const sbdm_model_t *model,
                                    sbdm_scheme_t scheme, int64_t count, double *times,
                                    sbdm_step_t *steps) {
    const sbdm_model_options_t *o = &model->options;
    SBI_TRY(sbdm_time_grid(context, SBDM_GRID_NOISE_LEVEL, o->horizon, o->last_time, count, times));
    return sbdm_score_steps(context, scheme, times, count + 1, steps);
}

static sbdm_status_t trace(sbdm_context_t *context, const sbdm_model_t *model, sbdm_scheme_t scheme,
                           int64_t count, study_t *s) {
    const sbi_table_t *table = &model->fit->data;
    s->probes = sbi_clamp(PROBE_VALUES / table->dimension, LEAST_PROBES, MOST_PROBES);
    const int64_t stride = sbi_round_up(s->probes * table->dimension, SBI_PANEL);
    float *nodes = sbi_scratch(context, 2 * (count + 1) * stride, sizeof *nodes);
    double *times = sbi_scratch(context, count + 1, sizeof *times);
    sbdm_step_t *fine = sbi_scratch(context, count, sizeof *fine);
    s->errors = sbi_scratch(context, s->probes, sizeof *s->errors);
    if (!nodes || !times || !fine || !s->errors)
        return SBDM_OUT_OF_MEMORY;
    s->trace = (sbi_trace_t){count, times, stride, nodes, nodes + (count + 1) * stride};
    s->fine = fine;
    SBI_TRY(sbi_evaluator_init(context, model, s->probing->condition, s->probes, &s->evaluator));
    const sbi_tiling_t tiling = s->evaluator.tiling;
    SBI_TRY(sbi_per_worker(context, tiling.workers,
                           tiling.rows * (4 * table->dimension + table->states.count),
                           sizeof(float), &s->tiles));
    SBI_TRY(sbi_per_worker(context, tiling.workers, table->columns, 1, &s->masks));
    SBI_TRY(standard_steps(context, model, scheme, count, times, fine));
    return run(s, fine, count);
}

static sbdm_status_t measure(study_t *s, const sbdm_step_t *steps, int64_t count, double *error) {
    SBI_TRY(run(s, steps, count));
    /* Every other probe of an imputer is a whole row, and neither kind may hide the other's error.
     */
    const int64_t kinds = s->probing->data ? 2 : 1;
    double totals[2] = {0};
    for (int64_t i = 0; i < s->probes; i++)
        totals[i % kinds] += s->errors[i];
    *error = sqrt(fmax(totals[0], totals[1]) * (double)kinds / (double)s->probes);
    return SBDM_OK;
}

/* Larger counts differ less, so some are skipped, but never the last. */
static int64_t next_count(int64_t count) {
    return sbi_clamp(SBI_MOST_OWN_STEPS, count + 1, count + 1 + count / DENSE_COUNTS);
}

static sbdm_status_t choose(sbdm_context_t *context, const sbdm_model_t *model, study_t *s,
                            bool hurried, sbi_pace_t *pace) {
    SBI_TRY(trace(context, model, SBDM_SCHEME_SECOND_ORDER_ODE, SBI_STANDARD_STEPS, s));
    sbi_shortcuts_t *shortcuts;
    SBI_TRY(sbi_find_shortcuts(context, &s->trace, SBI_MOST_OWN_STEPS, &shortcuts));
    for (int64_t count = 1; count <= SBI_MOST_OWN_STEPS; count = next_count(count)) {
        double error;
        sbi_shortcut(shortcuts, count, pace->steps);
        SBI_TRY(measure(s, pace->steps, count, &error));
        if (error <= (hurried && count >= QUICK_STEPS ? HURRIED_TOLERANCE : TOLERANCE)) {
            pace->count = count;
            break;
        }
    }
    return SBDM_OK;
}

sbdm_status_t sbi_choose_pace(sbdm_context_t *context, const sbdm_model_t *model,
                              const sbi_probing_t *probing, double training, sbi_pace_t *pace) {
    /* A score that was trained at some times only is not to be trusted between them. */
    if (model->fit->data.dimension == 0 || model->options.training_times)
        return SBDM_OK;
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(
        context, mark,
        choose(context, model, &(study_t){.probing = probing}, training < HURRIED, pace));
}

static sbdm_status_t measure_default(sbdm_context_t *context, const sbdm_model_t *model, study_t *s,
                                     double *error) {
    const sbi_pace_t *pace = &model->fit->pace;
    if (pace->count > 0) {
        SBI_TRY(trace(context, model, SBDM_SCHEME_SECOND_ORDER_ODE, REFINED_STEPS, s));
        return measure(s, pace->steps, pace->count, error);
    }
    double times[SBI_STANDARD_STEPS + 1];
    sbdm_step_t steps[SBI_STANDARD_STEPS];
    SBI_TRY(trace(context, model, SBDM_SCHEME_DEFAULT, REFINED_STEPS, s));
    SBI_TRY(standard_steps(context, model, SBDM_SCHEME_DEFAULT, SBI_STANDARD_STEPS, times, steps));
    return measure(s, steps, SBI_STANDARD_STEPS, error);
}

sbdm_status_t sbi_measure_pace(sbdm_context_t *context, const sbdm_model_t *model,
                               const sbi_probing_t *probing, double *error) {
    *error = 0;
    if (model->fit->data.dimension == 0)
        return SBDM_OK;
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark,
                           measure_default(context, model, &(study_t){.probing = probing}, error));
}
