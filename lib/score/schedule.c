#include "score/schedule.h"

#include "random/noise.h"
#include "sampler/optimal_steps.h"
#include "score/steps.h"

enum {
    PROBE_VALUES = 8192,
    LEAST_PROBES = 16,
    MOST_PROBES = 512,
    DENSE_COUNTS = 12, /* up to here, each is tried */
    /* Splits each standard step but the last, which denoises. */
    REFINEMENT = 4,
    REFINED_STEPS = REFINEMENT * (SBI_STANDARD_STEPS - 1) + 1,
};

/* In spreads. Such a shift is a divergence of at most 0.001 nats a column. */
static const double TOLERANCE = 0.045;

/* The directions with a shape are the hardest ones, and may have this many times that divergence.
 */
static const double DIRECTION_ALLOWANCE = 10;

/* A probe that starts between two modes may end in either. It counts for no more than this, so that
 * one such in fifty is borne. */
static const double MOST_SQUARED_ERROR = 0.1;

/* The probes' path through a fine grid, and then their ends through a coarse table. */
typedef struct {
    const sbi_probes_t *probes;
    const sbi_evaluator_t *evaluator;
    int64_t count;
    sbi_trace_t trace; /* its last node has the score at last_time */
    sbi_sampler_t fine;
    const sbi_sampler_t *sampler; /* of the run at hand */
    double *errors;               /* by probe */
    sbi_per_worker_t tiles;
} study_t;

typedef struct {
    int worker;
    int64_t first, rows, size;
    float *state, *scores, *earlier_scores, *noise;
} tile_t;

int64_t sbi_schedule_probes(const sbi_diffusion_t *d) {
    return sbi_clamp(PROBE_VALUES / d->dimension, LEAST_PROBES, MOST_PROBES);
}

static void draw(const study_t *s, const tile_t *t, sbi_stream_t stream, int64_t step,
                 float *noise) {
    sbi_kernels(s->evaluator->context->isa)
        ->normals(sbi_counter(s->probes->seed, stream, t->first, step), t->rows, t->size / t->rows,
                  noise);
}

/* A coarse step gathers the noise of the fine steps that it spans. */
static void advance(const study_t *s, const tile_t *t, int64_t k) {
    const sbdm_step_t *step = &s->sampler->steps[k];
    for (int64_t i = 0; i < t->size; i++)
        t->state[i] = (float)(step->state * t->state[i] + step->field * t->scores[i] +
                              step->previous_field * t->earlier_scores[i]);
    const int64_t span = s->sampler == &s->fine ? 1 : REFINEMENT;
    double kept = 1;
    for (int64_t fine = (k + 1) * span - 1; step->noise != 0 && fine >= k * span; fine--) {
        draw(s, t, SBI_STREAM_SAMPLER, fine, t->noise);
        for (int64_t i = 0; i < t->size; i++)
            t->state[i] += (float)(kept * s->fine.steps[fine].noise) * t->noise[i];
        kept *= s->fine.steps[fine].state;
    }
}

/* A few directions with a shape would be lost in a mean over all, so the error along each counts
 * too. Their modes are what the Fourier features are there for. */
static double error_along_directions(const study_t *s, const tile_t *t, int64_t at, int64_t end) {
    const sbi_fourier_t *f = &s->evaluator->diffusion->fourier;
    double error = 0;
    for (int64_t p = 0; p < f->direction_count; p++) {
        double shift = 0, change = 0;
        for (int64_t k = 0, j = at; k < f->dimension; k++, j++) {
            const double share = f->directions[p * f->dimension + k];
            shift += share * ((double)t->state[j] - s->trace.points[end + j]);
            change += share * ((double)t->scores[j] - s->trace.scores[end + j]);
        }
        error += shift * (shift - change / 2) / (double)f->direction_count;
    }
    return fabs(error) / DIRECTION_ALLOWANCE;
}

/* The shift times the change that it makes in ∇log p is its square over the variance along it. */
static void compare(const study_t *s, const tile_t *t) {
    const int64_t d = t->size / t->rows, end = s->trace.steps * s->trace.stride + t->first * d;
    const uint8_t *drawn = sbi_evaluator_given(s->evaluator, t->worker, 0).drawn;
    for (int64_t i = 0; i < t->rows; i++) {
        double curved = 0, plain = 0, count = 0;
        for (int64_t j = i * d; j < (i + 1) * d; j++) {
            const double shift = drawn[j] ? (double)t->state[j] - s->trace.points[end + j] : 0;
            curved += shift * (shift - ((double)t->scores[j] - s->trace.scores[end + j]) / 2);
            plain += shift * shift;
            count += drawn[j];
        }
        const double along = error_along_directions(s, t, i * d, end);
        s->errors[t->first + i] =
            fmin(fmax(fmax(fabs(curved), s->fine.on_denoised ? 0 : plain) / fmax(count, 1), along),
                 MOST_SQUARED_ERROR);
    }
}

static void record(const study_t *s, const tile_t *t, int64_t node) {
    const int64_t at = node * s->trace.stride + t->first * (t->size / t->rows);
    if (s->sampler != &s->fine)
        return;
    memcpy(s->trace.points + at, t->state, (size_t)t->size * sizeof(float));
    memcpy(s->trace.scores + at, t->scores, (size_t)t->size * sizeof(float));
}

static sbdm_status_t run_tile(void *argument, int64_t index, int worker) {
    const study_t *s = argument;
    const sbi_evaluator_t *e = s->evaluator;
    const int64_t first = index * e->tiling.rows, rows = sbi_min(e->tiling.rows, s->count - first),
                  size = rows * e->diffusion->dimension;
    const size_t bytes = (size_t)size * sizeof(float);
    float *arrays = memset(sbi_worker_block(&s->tiles, worker), 0, 3 * bytes);
    const tile_t t = {worker,           first, rows, size, arrays, arrays + size, arrays + 2 * size,
                      arrays + 3 * size};
    SBI_TRY(s->probes->begin(s->probes->owner, worker, first, rows));
    draw(s, &t, SBI_STREAM_START, 0, t.state);
    for (int64_t j = 0; j < size; j++)
        t.state[j] = sbi_evaluator_given(e, worker, 0).drawn[j] ? t.state[j] : 0;
    for (int64_t k = 0; k < s->sampler->count; k++) {
        memcpy(t.earlier_scores, t.scores, bytes);
        SBI_TRY(sbi_sampler_field(s->sampler, k, e, worker, rows, t.state, t.scores));
        record(s, &t, k);
        advance(s, &t, k);
    }
    SBI_TRY(sbi_evaluator_score(e, worker, rows, (sbi_times_t){&e->span.last_time, false}, t.state,
                                t.scores));
    record(s, &t, s->sampler->count);
    if (s->sampler != &s->fine)
        compare(s, &t);
    return SBDM_OK;
}

static sbdm_status_t run(study_t *s, const sbi_sampler_t *sampler) {
    const sbi_evaluator_t *e = s->evaluator;
    s->sampler = sampler;
    return sbi_parallel(e->context, e->tiling.concurrent, e->tiling.count, run_tile, s);
}

static sbdm_status_t sampler_of(const sbi_evaluator_t *e, sbdm_scheme_t scheme, int64_t steps,
                                sbi_sampler_t *sampler) {
    return sbi_choose_sampler(e->context, e->diffusion, e->span,
                              &(sbdm_sample_options_t){.steps = steps, .scheme = scheme}, sampler);
}

static sbdm_status_t trace(const sbi_probes_t *probes, sbdm_scheme_t scheme, int64_t steps,
                           study_t *s) {
    const sbi_evaluator_t *e = probes->evaluator;
    const int64_t d = e->diffusion->dimension, count = sbi_schedule_probes(e->diffusion),
                  stride = sbi_round_up(count * d, SBI_PANEL);
    float *nodes = sbi_scratch(e->context, 2 * (steps + 1) * stride, sizeof *nodes);
    double *times = sbi_scratch(e->context, steps + 1 + count, sizeof *times);
    if (!nodes || !times)
        return SBDM_OUT_OF_MEMORY;
    *s = (study_t){probes,
                   e,
                   count,
                   {steps, times, stride, nodes, nodes + (steps + 1) * stride},
                   .errors = times + steps + 1};
    SBI_TRY(sbi_per_worker(e->context, e->tiling.workers, 4 * e->tiling.rows * d, sizeof(float),
                           &s->tiles));
    SBI_TRY(sampler_of(e, scheme, steps, &s->fine));
    for (int64_t k = 0; k < steps; k++)
        times[k] = s->fine.steps[k].time;
    return run(s, &s->fine);
}

static sbdm_status_t measure(study_t *s, const sbi_sampler_t *sampler, double *error) {
    SBI_TRY(run(s, sampler));
    const int64_t kinds = s->probes->two_kinds ? 2 : 1;
    double totals[2] = {0};
    for (int64_t i = 0; i < s->count; i++)
        totals[i % kinds] += s->errors[i];
    *error = sqrt(fmax(totals[0], totals[1]) * (double)kinds / (double)s->count);
    return SBDM_OK;
}

/* Larger counts differ less, so some are skipped, but never the last. */
static int64_t next_count(int64_t count) {
    return sbi_clamp(SBI_MOST_OWN_STEPS, count + 1, count + 1 + count / DENSE_COUNTS);
}

sbdm_status_t sbi_choose_schedule(const sbi_probes_t *probes, sbi_schedule_t *schedule) {
    study_t s;
    sbi_optimal_steps_t *optimal;
    SBI_TRY(trace(probes, SBDM_SCHEME_SECOND_ORDER_ODE, SBI_STANDARD_STEPS, &s));
    SBI_TRY(sbi_find_optimal_steps(s.evaluator->context, &s.trace, SBI_MOST_OWN_STEPS, &optimal));
    for (int64_t count = 1; count <= SBI_MOST_OWN_STEPS; count = next_count(count)) {
        double error;
        sbi_write_optimal_steps(optimal, count, schedule->steps);
        SBI_TRY(measure(&s, &(sbi_sampler_t){schedule->steps, .count = count}, &error));
        if (error <= TOLERANCE) {
            schedule->count = count;
            break;
        }
    }
    return SBDM_OK;
}

sbdm_status_t sbi_measure_sampler(const sbi_probes_t *probes, double *error) {
    study_t s;
    sbi_sampler_t sampler;
    SBI_TRY(sampler_of(probes->evaluator, SBDM_SCHEME_DEFAULT, 0, &sampler));
    SBI_TRY(trace(probes, sampler.is_own ? SBDM_SCHEME_SECOND_ORDER_ODE : SBDM_SCHEME_DEFAULT,
                  REFINED_STEPS, &s));
    return measure(&s, &sampler, error);
}
