#include "score/evaluator.h"

#include "score/form.h"

#include <string.h>

/* Of the noise's spread, the finest scale in a score. It balances rounding and truncation. */
static const double DIFFERENCE_STEP = 1.0 / 256;

static sbdm_status_t lay_out(const sbi_evaluator_t *e, sbi_score_workspace_t *w) {
    sbdm_context_t *context = e->context;
    const sbi_diffusion_t *d = e->diffusion;
    const int64_t rows = e->tiling.rows,
                  inputs = sbi_inputs_are_plain(d) ? 0 : 2 * d->instance.shape.inputs;
    const int64_t each_row = 1 + d->covariates + d->conditions + inputs + 2 * d->dimension;
    w->spare = sbi_take_uncleared(context, &context->scratch, rows * each_row, sizeof(float));
    w->given.drawn = sbi_take_uncleared(context, &context->scratch, rows * d->dimension, 1);
    if (!w->spare || !w->given.drawn)
        return SBDM_OUT_OF_MEMORY;
    w->inputs = w->spare + 2 * rows * d->dimension;
    w->given.covariates = w->inputs + rows * inputs;
    w->given.conditions = w->given.covariates + rows * d->covariates;
    w->times = w->given.conditions + rows * d->conditions;
    memset(w->given.drawn, 1, (size_t)(rows * d->dimension));
    return SBDM_OK;
}

sbdm_status_t sbi_evaluator_init(sbdm_context_t *context, const sbi_diffusion_t *diffusion,
                                 sbi_tiling_t tiling, sbi_evaluator_t *e) {
    *e = (sbi_evaluator_t){context, diffusion, diffusion->span, tiling,
                           .workspaces =
                               sbi_scratch(context, tiling.workers, sizeof *e->workspaces)};
    if (!e->workspaces)
        return SBDM_OUT_OF_MEMORY;
    sbi_per_worker_t scratch;
    SBI_TRY(sbi_instance_scratch(context, &diffusion->instance, tiling, &scratch));
    for (int worker = 0; worker < tiling.workers; worker++) {
        SBI_TRY(lay_out(e, &e->workspaces[worker]));
        e->workspaces[worker].scratch = sbi_worker_block(&scratch, worker);
    }
    return SBDM_OK;
}

sbi_given_t sbi_evaluator_given(const sbi_evaluator_t *e, int worker, int64_t i) {
    const sbi_diffusion_t *d = e->diffusion;
    const sbi_given_t *all = &e->workspaces[worker].given;
    return (sbi_given_t){all->covariates + i * d->covariates, all->conditions + i * d->conditions,
                         all->drawn + i * d->dimension};
}

void sbi_evaluator_swap_rows(const sbi_evaluator_t *e, int worker, int64_t i, int64_t j) {
    const sbi_diffusion_t *d = e->diffusion;
    const sbi_given_t *all = &e->workspaces[worker].given;
    sbi_swap_entries(all->covariates, (size_t)d->covariates * sizeof(float), i, j);
    sbi_swap_entries(all->conditions, (size_t)d->conditions * sizeof(float), i, j);
    sbi_swap_entries(all->drawn, (size_t)d->dimension, i, j);
}

/* Copies the rows, with 0 in every dimension that is not drawn. */
static void keep_drawn(const sbi_evaluator_t *e, int worker, int64_t rows, const float *from,
                       float *to) {
    const uint8_t *drawn = e->workspaces[worker].given.drawn;
    for (int64_t i = 0; i < rows * e->diffusion->dimension; i++)
        to[i] = drawn[i] ? from[i] : 0;
}

static void write_inputs(const sbi_evaluator_t *e, int worker, int64_t rows, sbi_times_t times,
                         const float *points) {
    const sbi_diffusion_t *d = e->diffusion;
    const sbi_score_workspace_t *w = &e->workspaces[worker];
    const sbi_kernels_t *kernels = sbi_kernels(e->context->isa);
    double level = 0;
    for (int64_t i = 0; i < rows; i++) {
        if (i == 0 || times.by_row) {
            level = sbi_level_at(times.values[i]);
            w->times[i] = d->pretrained ? (float)times.values[i] : sbi_time_coordinate(log(level));
        } else {
            w->times[i] = w->times[0];
        }
        if (!sbi_inputs_are_plain(d))
            sbi_write_score_inputs(kernels, d, sbi_evaluator_given(e, worker, i),
                                   points + i * d->dimension, level,
                                   w->inputs + i * d->instance.shape.inputs);
    }
}

static sbdm_batch_t batch_of(const sbi_evaluator_t *e, int worker, int64_t rows,
                             const float *points, float *outputs) {
    const sbi_score_workspace_t *w = &e->workspaces[worker];
    sbdm_batch_t batch = sbi_instance_batch(e->context, &e->diffusion->instance, rows);
    batch.times = w->times;
    batch.inputs = sbi_inputs_are_plain(e->diffusion) ? points : w->inputs;
    batch.conditions = batch.condition_columns ? w->given.conditions : NULL;
    batch.outputs = outputs;
    batch.rough = e->low_precision && sbi_may_round(e->context);
    batch.scratch = w->scratch;
    return batch;
}

/* The relative score is linear in the point and the approximator's output, and so is its
 * derivative. */
static void to_relative_score(const sbi_evaluator_t *e, int worker, int64_t rows, sbi_times_t times,
                              const float *points, float *outputs) {
    const int64_t length = (times.by_row ? 1 : rows) * e->diffusion->dimension;
    for (int64_t run = 0; run < (times.by_row ? rows : 1); run++) {
        const sbi_ou_t at = sbi_ou_at(times.values[run]);
        const sbi_velocity_t form = sbi_velocity_from(e->diffusion->form, at);
        const float from_point = (float)(2 * form.point * at.a / at.s),
                    from_output = (float)(2 * form.output * at.a / at.s);
        for (int64_t i = run * length; i < (run + 1) * length; i++)
            outputs[i] = from_point * points[i] + from_output * outputs[i];
    }
    if (e->diffusion->masked)
        keep_drawn(e, worker, rows, outputs, outputs);
}

sbdm_status_t sbi_evaluator_score(const sbi_evaluator_t *e, int worker, int64_t rows,
                                  sbi_times_t times, const float *points, float *scores) {
    if (e->diffusion->dimension == 0)
        return SBDM_OK;
    write_inputs(e, worker, rows, times, points);
    const sbdm_batch_t batch = batch_of(e, worker, rows, points, scores);
    SBI_TRY(sbi_instance_evaluate(e->context, &e->diffusion->instance, &batch));
    to_relative_score(e, worker, rows, times, points, scores);
    return SBDM_OK;
}

sbdm_status_t sbi_evaluator_denoise(const sbi_evaluator_t *e, int worker, int64_t rows, double time,
                                    const float *points, float *denoised) {
    SBI_TRY(sbi_evaluator_score(e, worker, rows, (sbi_times_t){&time, false}, points, denoised));
    const sbi_ou_t at = sbi_ou_at(time);
    for (int64_t i = 0; i < rows * e->diffusion->dimension; i++)
        denoised[i] = (float)(at.a * points[i] + at.s * at.s / (2 * at.a) * denoised[i]);
    return SBDM_OK;
}

static sbdm_status_t derive_exactly(const sbi_evaluator_t *e, int worker, int64_t rows,
                                    sbi_times_t times, const float *points, float *scores,
                                    const float *directions, float *products) {
    const sbi_instance_t *instance = &e->diffusion->instance;
    const sbi_score_workspace_t *w = &e->workspaces[worker];
    const int64_t d = e->diffusion->dimension, width = instance->shape.inputs;
    const bool plain = sbi_inputs_are_plain(e->diffusion);
    if (scores)
        write_inputs(e, worker, rows, times, points);
    sbdm_batch_t batch = batch_of(e, worker, rows, points, scores ? scores : w->spare + rows * d);
    batch.same_inputs = !scores && instance->slots.abilities & SBDM_ABILITY_SAME_INPUTS;
    if (!plain)
        keep_drawn(e, worker, rows, directions, w->spare);
    batch.cotangents = plain ? directions : w->spare;
    batch.input_gradients = plain ? products : w->inputs + rows * width;
    SBI_TRY(sbi_check_callback(e->context, "the approximator's input_gradient",
                               instance->slots.input_gradient(instance->self, &batch)));
    for (int64_t i = 0; !plain && i < rows; i++)
        sbi_fourier_pull_back(&e->diffusion->fourier, batch.inputs + i * width,
                              batch.input_gradients + i * width, products + i * d);
    to_relative_score(e, worker, rows, times, directions, products);
    if (scores)
        to_relative_score(e, worker, rows, times, points, scores);
    return SBDM_OK;
}

/* A power of two is added to a float32 point without rounding, unless the point is huge. */
static float difference_step(sbi_times_t times, int64_t row) {
    return ldexpf(1, ilogb(DIFFERENCE_STEP * sbi_ou_at(times.values[times.by_row ? row : 0]).s));
}

sbdm_status_t sbi_evaluator_derivative(const sbi_evaluator_t *e, int worker, int64_t rows,
                                       sbi_times_t times, const float *points, float *scores,
                                       const float *directions, float *products) {
    if (e->diffusion->instance.slots.input_gradient)
        return derive_exactly(e, worker, rows, times, points, scores, directions, products);
    const int64_t d = e->diffusion->dimension;
    float *moved = e->workspaces[worker].spare, *behind = moved + rows * d;
    for (int side = -1; side <= 1; side += 2) {
        for (int64_t i = 0; i < rows; i++) {
            const float step = (float)side * difference_step(times, i);
            for (int64_t j = i * d; j < (i + 1) * d; j++)
                moved[j] = points[j] + step * directions[j];
        }
        SBI_TRY(sbi_evaluator_score(e, worker, rows, times, moved, side < 0 ? behind : products));
    }
    for (int64_t i = 0; i < rows; i++) {
        const float span = 2 * difference_step(times, i);
        for (int64_t j = i * d; j < (i + 1) * d; j++)
            products[j] = (products[j] - behind[j]) / span;
    }
    return scores ? sbi_evaluator_score(e, worker, rows, times, points, scores) : SBDM_OK;
}
