/* An example is the point x = (1 − s) x₀ + s x₁ + √(s(1 − s)) z of a pair's bridge. Its target is
 * the bridge's drift there, x₁ − x₀ − √(s/(1 − s)) z, less the Gaussian bridge's. Examples come in
 * pairs with z and −z, which cancels the part of the gradient that diverges at the end.
 *
 * Validation holds out end points. An end point that training has seen can be learned by heart, and
 * in high dimension that, not the coupling, is what draws paths away from the true law. */
#include "bridge/matching.h"

#include "bridge/calibrate.h"
#include "random/noise.h"
#include "train/regression.h"
#include "train/sizing.h"

#include <string.h>

enum {
    FRESH_PAIRS = 1 << 13,
    MOST_VALIDATION_ROWS = 2048,
};

/* Of the default training. A correction is smoother than a score, and a warm start has most of it.
 */
static const double COLD_SHARE = 0.5, WARM_SHARE = 0.25;

typedef struct {
    const float *starts; /* in the frame */
    const float *ends;
    int64_t count;
    int64_t (*pairs)[2];
} pool_t;

typedef struct {
    sbdm_context_t *context;
    const sbi_bridge_t *bridge;
    dfm_direction_t direction;
    const sbi_frame_t *frame;
    const sbi_pairs_t *source;
    uint64_t seed;
    pool_t training;
    pool_t validation;
    sbi_per_worker_t terms;
    float *fresh_rows; /* what the training pool points to, if pairs are drawn */
    int64_t drawn;
} matching_t;

/* The first example's input holds z on entry. */
static void make_examples(const matching_t *task, int worker, const pool_t *pool, int64_t pair,
                          double theta, const sbi_examples_t *examples, int64_t first) {
    const sbi_frame_t *frame = task->frame;
    const int64_t d = frame->dimension;
    const double s = sbi_clock_time(&frame->clock, theta * (1 - 0.5 / SBI_BRIDGE_STEPS));
    float *work = sbi_worker_block(&task->terms, worker);
    const sbi_frame_terms_t terms = {work, work + d, work + 2 * d};
    float *restrict noise =
        memcpy(work + 3 * d, examples->inputs + first * d, (size_t)d * sizeof *noise);
    sbi_frame_terms(frame, s, terms);
    const float *x0 = pool->starts + pool->pairs[pair][0] * d,
                *x1 = pool->ends + pool->pairs[pair][1] * d;
    for (int64_t i = first; i < sbi_min(first + 2, examples->rows); i++) {
        const double sign = i == first ? 1 : -1;
        const float ahead = (float)s, behind = (float)(1 - s);
        const float spread = (float)(sign * sqrt(s * (1 - s))),
                    pull = (float)(sign * sqrt(s / (1 - s)));
        float *restrict input = examples->inputs + i * d, *restrict target =
                                                              examples->targets + i * d;
        for (int64_t k = 0; k < d; k++) {
            const float x = behind * x0[k] + ahead * x1[k] + spread * noise[k];
            const float excess = x1[k] - x0[k] - pull * noise[k] - terms.slopes[k] * x;
            input[k] = x * terms.input_scales[k];
            target[k] = excess * terms.output_scales[k] /
                        (terms.output_scales[k] * terms.output_scales[k] + 1e-12f);
        }
        examples->times[i] = sbi_clock_coordinate(&frame->clock, s);
    }
}

static void draw(const void *owner, int worker, int64_t first, const sbi_examples_t *examples) {
    const matching_t *task = owner;
    const sbi_kernels_t *kernels = sbi_kernels(task->context->isa);
    sbi_choice_t choices[SBI_DRAW_ROWS / 2];
    sbi_choose_pairs(kernels, task->seed, first / 2, task->training.count, choices);
    sbi_draw_antithetic(kernels, task->seed, SBI_STREAM_TRAINING, first / 2, task->frame->dimension,
                        examples);
    for (int64_t i = 0; i < examples->rows; i += 2)
        make_examples(task, worker, &task->training, choices[i / 2].index, choices[i / 2].quantile,
                      examples, i);
}

static void draw_validation(const void *owner, const sbi_examples_t *examples) {
    const matching_t *task = owner;
    const pool_t *pool = task->validation.count ? &task->validation : &task->training;
    const int64_t pairs = sbi_divide_up(examples->rows, 2);
    sbi_draw_antithetic(sbi_kernels(task->context->isa), task->seed, SBI_STREAM_VALIDATION, 0,
                        task->frame->dimension, examples);
    for (int64_t k = 0; k < pairs; k++)
        make_examples(task, 0, pool, k % pool->count,
                      ((double)sbi_scattered_row(k, 0, pairs) + 0.5) / (double)pairs, examples,
                      2 * k);
}

static sbdm_status_t refill(matching_t *task) {
    sbdm_context_t *context = task->context;
    const int64_t d = task->frame->dimension, size = FRESH_PAIRS * d;
    sbdm_input_t drawn[2];
    SBI_TRY(sbi_draw_pairs(context, task->source->draw, task->source->user,
                           task->source->count + task->drawn, FRESH_PAIRS, d, drawn));
    task->drawn += FRESH_PAIRS;
    for (dfm_direction_t side = 0; side < 2; side++) {
        float *rows = task->fresh_rows + (side != task->direction) * size;
        const sbdm_input_t converted = sbdm_input_f32(rows, FRESH_PAIRS, d);
        SBI_TRY(sbi_population_convert(context, &task->bridge->populations[side],
                                       task->bridge->sigma, &drawn[side], rows));
        SBI_TRY(sbi_frame_enter_all(context, task->frame, &converted, rows));
    }
    return SBDM_OK;
}

static sbdm_status_t keep_fresh(void *owner, int64_t examples_so_far) {
    matching_t *task = owner;
    if (examples_so_far / 2 < task->drawn)
        return SBDM_OK;
    sbi_mark_t mark = sbi_scratch_begin(task->context);
    return sbi_scratch_end(task->context, mark, refill(task));
}

/* Held-out pairs are thinned to a number that validation can use. */
static sbdm_status_t fill_pools(matching_t *task) {
    const sbi_pairs_t *source = task->source;
    const dfm_direction_t from = task->direction, to = sbi_reverse(from);
    float *rotated[2];
    for (int side = 0; side < 2; side++) {
        rotated[side] = sbi_scratch(task->context, source->rows[side].rows * task->frame->dimension,
                                    sizeof(float));
        if (!rotated[side])
            return SBDM_OUT_OF_MEMORY;
        SBI_TRY(
            sbi_frame_enter_all(task->context, task->frame, &source->rows[side], rotated[side]));
    }
    int64_t(*pairs)[2] = sbi_scratch(
        task->context, sbi_max(source->count, FRESH_PAIRS) + MOST_VALIDATION_ROWS, sizeof *pairs);
    if (!pairs)
        return SBDM_OUT_OF_MEMORY;
    const bool *held_out =
        task->bridge->populations[source->owner == SBI_ANY ? (int)to : source->owner].held_out;
    const int64_t *members = source->owner == SBI_ANY ? source->indices[to] : source->members;
    int64_t held = 0, seen = 0;
    for (int64_t k = 0; k < source->count; k++)
        held += held_out[members[k]];
    const int64_t kept = held < source->count ? sbi_min(held, MOST_VALIDATION_ROWS) : 0;
    task->validation = (pool_t){rotated[from], rotated[to], 0, pairs};
    task->training = (pool_t){rotated[from], rotated[to], 0, pairs + kept};
    for (int64_t k = 0; k < source->count; k++) {
        pool_t *pool = kept > 0 && held_out[members[k]] ? &task->validation : &task->training;
        if (pool == &task->validation && seen++ * kept < pool->count * held)
            continue;
        pool->pairs[pool->count][0] = source->indices[from][k];
        pool->pairs[pool->count++][1] = source->indices[to][k];
    }
    return SBDM_OK;
}

static sbdm_status_t turn_to_fresh_pairs(matching_t *task) {
    const int64_t size = FRESH_PAIRS * task->frame->dimension;
    task->fresh_rows = sbi_scratch(task->context, 2 * size, sizeof(float));
    if (!task->fresh_rows)
        return SBDM_OUT_OF_MEMORY;
    task->training =
        (pool_t){task->fresh_rows, task->fresh_rows + size, FRESH_PAIRS, task->training.pairs};
    for (int64_t k = 0; k < FRESH_PAIRS; k++)
        task->training.pairs[k][0] = task->training.pairs[k][1] = k;
    return SBDM_OK;
}

static sbdm_status_t learn(const dfm_plan_t *plan, matching_t *task,
                           const sbdm_training_options_t *options, sbi_correction_t *made) {
    sbdm_context_t *context = task->context;
    const int64_t d = task->frame->dimension;
    SBI_TRY(fill_pools(task));
    if (task->source->draw)
        SBI_TRY(turn_to_fresh_pairs(task));
    SBI_TRY(sbi_per_worker(context, context->threads, 4 * d, sizeof(float), &task->terms));

    const int64_t rows =
        task->source->draw ? 0 : task->bridge->populations[sbi_reverse(task->direction)].count;
    const sbi_correction_t *earlier = task->bridge->corrections[task->direction];
    const bool warm = earlier && earlier->instance.slots.save;
    const sbdm_shape_t shape = sbi_size_training(
        context, options, plan->options.approximator ? NULL : &plan->network,
        warm ? WARM_SHARE : COLD_SHARE,
        (sbdm_shape_t){sizeof shape, d, 0, d, .training_rows = rows, .seed = task->seed});
    SBI_TRY(warm ? sbi_instance_clone(context, plan->options.approximator, &earlier->instance,
                                      &shape, &made->instance)
                 : sbi_instance_for(context, plan->options.approximator, &plan->network, &shape,
                                    &made->instance));
    const sbi_regression_t regression = {.owner = task,
                                         .training_rows = task->training.count,
                                         .validation_rows = task->validation.count,
                                         .prepare = task->source->draw ? keep_fresh : NULL,
                                         .draw = draw,
                                         .draw_validation = draw_validation};
    SBI_TRY(sbi_train(context, &made->instance, &regression, options, &made->record));
    if (made->record.report.stop == SBDM_STOP_CANCELLED)
        return SBDM_OK;
    return sbi_calibrate(context, task->bridge, task->direction, task->source,
                         sbi_derive_seed(task->seed, 1), made);
}

sbdm_status_t sbi_match(sbdm_context_t *context, const dfm_plan_t *plan, const sbi_bridge_t *bridge,
                        dfm_direction_t direction, const sbi_pairs_t *pairs,
                        const sbdm_training_options_t *options, sbi_correction_t **correction) {
    sbi_correction_t *made = sbi_new_handle(context, sizeof *made);
    if (!made)
        return SBDM_OUT_OF_MEMORY;
    matching_t task = {
        context,
        bridge,
        direction,
        &bridge->frames[direction],
        pairs,
        .seed = sbi_derive_seed(options->seed, 2 * (uint64_t)bridge->report.rounds + direction)};
    sbi_mark_t mark = sbi_scratch_begin(context);
    const sbdm_status_t status = sbi_scratch_end(context, mark, learn(plan, &task, options, made));
    if (status == SBDM_OK)
        *correction = made;
    else
        sbi_correction_destroy(made);
    return status;
}
