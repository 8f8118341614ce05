/* Write x = X/a = X_0 + ς Z, and D for the denoised point. For data with the spread σ, halving ς
 * moves D by about σ²/ς while ς is far above σ. Far below it, x − D is about ς²/σ. So both ends of
 * the structure show as a small multiple of ς, whatever the units. */
#include "score/scale.h"

#include "process/ou.h"
#include "random/noise.h"

#include <float.h>

enum {
    PROBE_VALUES = 1024,
    LEAST_PROBES = 2,
    MOST_PROBES = 32,
};

/* Of the noise level at the horizon: the flow carries a bias of this many spreads. */
static const double FORGOTTEN = 1.0 / 300;
static const double RISE = 32; /* of the level, while the data is not forgotten */

/* The structure is taken to reach this many times above and below σ. */
static const double REACH = 32;

typedef struct {
    const sbi_evaluator_t *evaluator;
    int64_t count;
    int64_t draws;
    double level;
    float *points; /* X */
    float *denoised;
    float *earlier; /* denoised */
    float *noise;
} walk_t;

int64_t sbi_scale_probes(const sbi_diffusion_t *d) {
    return sbi_clamp(PROBE_VALUES / d->dimension, LEAST_PROBES, MOST_PROBES);
}

/* A step of the backward SDE. It starts afresh if `kept`, the share of x − D that stays, is 0. */
static sbdm_status_t go_to(walk_t *w, double level, double kept) {
    const sbi_evaluator_t *e = w->evaluator;
    sbi_kernels(e->context->isa)
        ->normals(sbi_counter(0, SBI_STREAM_START, 0, w->draws++), 1, w->count, w->noise);
    const double from = sbi_ou_at_level(w->level).a, to = sbi_ou_at_level(level).a;
    for (int64_t i = 0; i < w->count; i++) {
        const double mean = kept > 0 ? kept * w->points[i] / from + (1 - kept) * w->denoised[i] : 0;
        w->points[i] = (float)(to * (mean + level * sqrt(1 - kept) * w->noise[i]));
        w->earlier[i] = w->denoised[i];
    }
    w->level = level;
    return sbi_evaluator_denoise(e, 0, e->tiling.rows, sbi_time_at_level(level), w->points,
                                 w->denoised);
}

/* The root mean square of D − factor · other over the probes, in the dimension where it is largest.
 * It is infinite if D is not finite. */
static double gap_to(const walk_t *w, double factor, const float *other) {
    const int64_t d = w->evaluator->diffusion->dimension;
    double most = 0;
    for (int64_t j = 0; j < d; j++) {
        double squares = 0;
        for (int64_t i = j; i < w->count; i += d)
            squares += isfinite(w->denoised[i]) ? sbi_square(w->denoised[i] - factor * other[i])
                                                : INFINITY;
        most = fmax(most, squares);
    }
    return sqrt(most / (double)w->evaluator->tiling.rows);
}

static double size_of(const walk_t *w) {
    return gap_to(w, 0, w->points);
}

/* A learned score's error keeps D at a fixed share of the level, however high that is. With a true
 * one the share falls, unless the data is still wider than the noise. */
static sbdm_status_t climb(walk_t *w) {
    const double start = w->level, highest = sbi_level_at(SBI_MAX_NOISING_TIME);
    for (double share = size_of(w) / w->level; share > FORGOTTEN;) {
        if (isinf(share) || RISE * w->level > highest)
            return go_to(w, start, 0);
        SBI_TRY(go_to(w, RISE * w->level, 0));
        const double before = share;
        share = size_of(w) / w->level;
        if (share < 0.5 && share > before / 2)
            return go_to(w, start, 0);
    }
    return SBDM_OK;
}

/* Leaves `finest` at 0 if the data never looks smooth, as on a curve. Only a score that was still
 * above some onset is trusted below its last level. */
static sbdm_status_t descend(walk_t *w, double last, bool may_pass, double *onset, double *finest) {
    const double top = *onset = w->level, least = sbi_level_at(SBI_LEAST_NOISING_TIME);
    for (*finest = 0; *finest == 0 && isfinite(size_of(w)) &&
                      w->level / 2 > (may_pass && *onset < top ? least : last);) {
        const bool was_still = *onset == w->level;
        SBI_TRY(go_to(w, w->level / 2, 0.25));
        if (was_still && gap_to(w, 1, w->earlier) < w->level / sbi_square(REACH))
            *onset = w->level;
        else if (w->level > REACH * FLT_EPSILON * size_of(w) &&
                 gap_to(w, 1 / sbi_ou_at_level(w->level).a, w->points) < w->level / REACH)
            *finest = w->level;
    }
    return SBDM_OK;
}

sbdm_status_t sbi_find_scale(const sbi_evaluator_t *e, const sbdm_model_options_t *options,
                             sbi_span_t *span) {
    const int64_t count = e->tiling.rows * e->diffusion->dimension;
    float *arrays = sbi_scratch(e->context, 4 * count, sizeof *arrays);
    if (!arrays)
        return SBDM_OUT_OF_MEMORY;
    walk_t w = {e, count, 0, 0, arrays, arrays + count, arrays + 2 * count, arrays + 3 * count};
    SBI_TRY(go_to(&w, sbi_level_at(span->horizon), 0));
    if (options->horizon == 0)
        SBI_TRY(climb(&w));
    const double top = w.level, last = sbi_level_at(span->last_time);
    double onset, finest;
    SBI_TRY(descend(&w, last, options->last_time == 0, &onset, &finest));
    if (finest == 0)
        finest = options->last_time == 0 ? last * fmin(1, onset / REACH) : last;
    if (isinf(size_of(&w)))
        return SBDM_OK;
    span->horizon = fmax(span->horizon, sbi_time_at_level(top));
    span->finest = fmax(sbi_time_at_level(finest), SBI_LEAST_NOISING_TIME);
    span->last_time = fmin(span->last_time, span->finest);
    span->onset = sbi_time_at_level(
        fmin(fmax(onset, 2 * sbi_level_at(span->finest)), sqrt(top * fmax(top / 4, finest))));
    return SBDM_OK;
}
