/* An example is the point x = (1 − s) x₀ + s x₁ + γz of a pair's path, where γ² = (1 + width) s(1 −
 * s). Noise of unit strength keeps those marginals with the drifts
 *
 *     forward  E[ x₁ − x₀ + (γ′ − 1/2γ) z | x ],     backward  E[ x₀ − x₁ − (γ′ + 1/2γ) z | x ]
 *
 * (Albergo, Boffi and Vanden-Eijnden 2023). A head's target is that, less the linear drift.
 * Examples come in pairs with z and −z, which cancels the part of the gradient that diverges at the
 * ends. */
#include "bridge/fit/drift/matching.h"

#include "bridge/fit/drift/paths.h"
#include "bridge/fit/drift/pools.h"
#include "bridge/fit/drift/pursuit.h"
#include "core/cpu.h"
#include "random/noise.h"
#include "train/phases.h"
#include "train/regression.h"

#include <string.h>

enum {
    FRESH_PAIRS = 1 << 13,
    LEAST_CONFINEMENT = 2, /* columns for each direction; with fewer, too little is left out */
    /* Time grows as these do. Past them, a larger budget is the user's to give. */
    MOST_SIZING_ROWS = 30000,
};

/* A correction is smoother than a score, and its targets are far noisier. So it has this many times
 * the examples for each weight, and these shares of a model's examples. A warm start needs fewer.
 */
static const double NOISE_RATIO = 12, COLD_SHARE = 1.5, WARM_SHARE = 0.5;

static const double LEAST_GROWTH_SCALE = 0.01;

static const float SCALE_RIDGE = 1e-12f; /* an output's scale is 0 along a constant axis */

static const double CONFINED_SHARE = 0.02; /* of the progress, since most fits skip it */

typedef struct {
    sbdm_context_t *context;
    const sbi_segment_t *segment;
    const sbi_pairs_t *source;
    sbi_correction_t *made;
    sbi_clock_t clock;
    uint64_t seed;
    double start;   /* by the clock */
    float *rows[2]; /* of the pairs' ends, in the forward frame */
    sbi_pools_t pools;
    sbi_turn_t turn;
    sbi_per_worker_t work;
    int64_t drawn;
    sbi_subspace_t subspace; /* of a confined correction */
} matching_t;

/* A pair of examples. */
typedef struct {
    sbi_pair_t pair;
    double s; /* forward */
} site_t;

/* A half step short of either end, where the targets are singular. */
static double time_at(const matching_t *task, double quantile) {
    const double theta = (0.5 + quantile * (SBI_BRIDGE_STEPS - 1)) / SBI_BRIDGE_STEPS;
    return sbi_own_time(task->made->home, sbi_clock_time(&task->clock, theta));
}

/* Writes x, and a direction's raw target `count` rows later, in the forward frame. */
static void place_examples(const matching_t *task, dfm_direction_t direction, const site_t *sites,
                           int64_t count, const float *noise, float *points) {
    const int64_t d = task->segment->dimension;
    const double *widths = task->made->departures[DFM_FORWARD].widths;
    const float sign = direction == DFM_FORWARD ? 1 : -1;
    for (int64_t i = 0; i < count; i++) {
        const site_t *site = &sites[i / 2];
        const float *x0 = task->rows[0] + site->pair.rows[0] * d,
                    *x1 = task->rows[1] + site->pair.rows[1] * d, *z = noise + i * d;
        const float ahead = (float)site->s, behind = (float)(1 - site->s);
        float *restrict x = points + i * d, *restrict target = x + count * d;
        for (int64_t k = 0; k < d; k++) {
            const float wide = 1 + (float)widths[k], spread = sqrtf(wide * ahead * behind);
            x[k] = behind * x0[k] + ahead * x1[k] + spread * z[k];
            target[k] =
                sign * (x1[k] - x0[k]) + (sign * wide * (behind - ahead) - 1) / (2 * spread) * z[k];
        }
    }
}

static void write_head(const matching_t *task, int worker, dfm_direction_t direction,
                       const site_t *sites, const float *noise, const sbi_examples_t *e) {
    const sbi_correction_t *c = task->made;
    const sbi_frame_t *frame = &task->segment->frames[direction];
    const int64_t d = frame->dimension, width = c->instance.shape.outputs;
    float *slopes = sbi_worker_block(&task->work, worker), *output_scales = slopes + d,
          *input_scales = output_scales + d, *points = input_scales + d;
    place_examples(task, direction, sites, e->rows, noise, points);
    if (direction == DFM_BACKWARD)
        sbi_turn(&task->turn, worker, 2 * e->rows, points, points);
    for (int64_t i = 0; i < e->rows; i++) {
        const double s = sbi_own_time(direction, sites[i / 2].s);
        if (i % 2 == 0) {
            sbi_frame_slopes(frame, &c->departures[direction], s, 0, slopes);
            sbi_frame_output_scales(frame, &c->departures[direction], s, output_scales);
        }
        const float *x = points + i * d, *raw = x + e->rows * d;
        float *target = e->targets + i * width + (direction == c->home ? 0 : d);
        for (int64_t k = 0; k < d; k++)
            target[k] = (raw[k] - slopes[k] * x[k]) * output_scales[k] /
                        (output_scales[k] * output_scales[k] + SCALE_RIDGE);
        if (direction != c->home)
            continue;
        if (i % 2 == 0)
            sbi_frame_input_scales(frame, &c->departures[direction], s, input_scales);
        sbi_write_inputs(sbi_kernels(task->context->isa), c, x, input_scales,
                         e->inputs + i * c->instance.shape.inputs);
        e->times[i] = sbi_clock_coordinate(&task->clock, s);
    }
}

/* At most SBI_DRAW_ROWS of them, whose inputs start with their noise on entry. */
static void make_examples(const matching_t *task, int worker, const site_t *sites,
                          const sbi_examples_t *e) {
    const sbi_correction_t *c = task->made;
    const sbdm_shape_t *shape = &c->instance.shape;
    if (c->heads == 2)
        write_head(task, worker, sbi_reverse(c->home), sites, e->inputs, e);
    write_head(task, worker, c->home, sites, e->inputs, e);
    for (int64_t i = 0; i < e->rows; i++) {
        const site_t *site = &sites[i / 2];
        const sbi_population_t *p = &task->source->ends[1];
        const int64_t row = site->pair.rows[1];
        sbi_write_features(p->conditioning, sbi_label_of(p->conditions, row), p->conditions, row,
                           e->conditions + i * shape->conditions);
        e->weights[i] = (float)sbi_pair_weight(site->pair, site->s);
        if (c->growth_scale > 0)
            e->targets[(i + 1) * shape->outputs - 1] = (float)(site->pair.growth / c->growth_scale);
    }
}

static void draw(const void *owner, int worker, int64_t first, const sbi_examples_t *examples) {
    const matching_t *task = owner;
    const sbi_kernels_t *kernels = sbi_kernels(task->context->isa);
    sbi_choice_t choices[SBI_DRAW_ROWS / 2];
    site_t sites[SBI_DRAW_ROWS / 2];
    sbi_choose_pairs(kernels, task->seed, first / 2, task->pools.training_count, choices);
    sbi_draw_antithetic(kernels, task->seed, SBI_STREAM_TRAINING, first / 2,
                        task->segment->dimension, examples);
    for (int k = 0; k < SBI_DRAW_ROWS / 2; k++)
        sites[k] =
            (site_t){task->pools.training[choices[k].index], time_at(task, choices[k].quantile)};
    make_examples(task, worker, sites, examples);
    for (int64_t i = 0; task->made->is_confined && i < 2 * examples->rows; i++)
        sbi_project_on_subspace(&task->subspace, (dfm_direction_t)(i % 2),
                                examples->targets + i / 2 * task->made->instance.shape.outputs +
                                    i % 2 * task->segment->dimension);
}

static void draw_validation(const void *owner, const sbi_examples_t *all) {
    const matching_t *task = owner;
    const sbdm_shape_t *shape = &task->made->instance.shape;
    const int64_t pairs = all->rows / 2, d = task->segment->dimension;
    for (int64_t k = 0; k < pairs; k++) {
        float weight;
        const site_t site = {
            sbi_validation_pair(&task->pools, k, &weight),
            time_at(task, ((double)sbi_scattered_row(k, 0, pairs) + 0.5) / (double)pairs)};
        const sbi_examples_t e = sbi_some_examples(all, shape, 1, 2 * k, 2);
        sbi_draw_antithetic(sbi_kernels(task->context->isa), task->seed, SBI_STREAM_VALIDATION, k,
                            d, &e);
        make_examples(task, 0, &site, &e);
        for (int i = 0; i < 2; i++)
            e.weights[i] *= weight;
    }
}

static sbdm_status_t refill(matching_t *task) {
    sbdm_context_t *context = task->context;
    const sbi_segment_t *segment = task->segment;
    sbdm_input_t drawn[2];
    SBI_TRY(sbi_draw_pairs(context, task->source->draw, task->source->user,
                           task->source->ends->count + task->drawn, FRESH_PAIRS, segment->dimension,
                           drawn));
    task->drawn += FRESH_PAIRS;
    for (int side = 0; side < 2; side++) {
        float *rows = task->rows[side];
        const sbdm_input_t converted = sbdm_input_f32(rows, FRESH_PAIRS, segment->dimension);
        SBI_TRY(sbi_population_convert(context, &segment->populations[side], segment->unit,
                                       &drawn[side], (sbi_conditions_t){0}, NULL, rows));
        SBI_TRY(sbi_frame_enter_all(context, &segment->frames[DFM_FORWARD], &converted, rows));
    }
    task->pools.training_count = FRESH_PAIRS;
    for (int32_t k = 0; k < FRESH_PAIRS; k++)
        task->pools.training[k] = (sbi_pair_t){{k, k}, 0};
    return SBDM_OK;
}

/* Fresh pairs overwrite the first ones, from which the validation examples have been made by then.
 */
static sbdm_status_t keep_fresh(void *owner, int64_t examples_so_far) {
    matching_t *task = owner;
    if (examples_so_far / 2 < task->drawn)
        return SBDM_OK;
    sbi_mark_t mark = sbi_scratch_begin(task->context);
    return sbi_scratch_end(task->context, mark, refill(task));
}

static sbdm_status_t prepare(matching_t *task) {
    sbdm_context_t *context = task->context;
    const sbi_frame_t *frame = &task->segment->frames[DFM_FORWARD];
    const int64_t d = frame->dimension;
    task->clock = sbi_correction_clock(task->made, task->segment);
    SBI_TRY(sbi_find_departures(context, task->segment, task->source, task->made->departures));
    for (int side = 0; side < 2; side++) {
        const sbdm_input_t points = sbi_population_view(&task->source->ends[side]);
        task->rows[side] =
            sbi_take_uncleared(context, &context->scratch, points.rows * d, sizeof(float));
        if (!task->rows[side])
            return SBDM_OUT_OF_MEMORY;
        SBI_TRY(sbi_frame_enter_all(context, frame, &points, task->rows[side]));
    }
    if (task->made->is_confined)
        SBI_TRY(sbi_find_subspace(context, frame, &task->made->fourier, &task->subspace));
    const sbi_population_t *ends = task->segment->populations;
    SBI_TRY(sbi_deal_pairs(context, task->source, ends[1].count < ends[0].count, FRESH_PAIRS,
                           &task->pools));
    SBI_TRY(
        sbi_turn_init(context, frame, context->threads, (int64_t)2 * SBI_DRAW_ROWS, &task->turn));
    return sbi_per_worker(context, context->threads, (3 + 2 * SBI_DRAW_ROWS) * d, sizeof(float),
                          &task->work);
}

static sbdm_status_t learn(const dfm_plan_t *plan, matching_t *task,
                           const sbi_correction_t *earlier, sbdm_training_options_t options) {
    sbdm_context_t *context = task->context;
    sbi_correction_t *made = task->made;
    const sbi_population_t *p = task->segment->populations;
    SBI_TRY(prepare(task));
    options.seconds = fmax(options.seconds - (sbi_seconds() - task->start), options.seconds / 2);
    const bool warm = earlier && earlier->instance.slots.save;
    const int64_t rows =
        task->source->draw ? 0 : sbi_min((p[0].count + p[1].count) / 2, MOST_SIZING_ROWS);
    sbi_learner_t learner = {plan->options.approximator,
                             &plan->network,
                             warm ? &earlier->instance : NULL,
                             {rows, warm ? WARM_SHARE : COLD_SHARE, .noise = NOISE_RATIO},
                             made->instance.shape};
    /* A second head is much the same function as the first. The paths are endless, and decay would
     * only pull the drift towards the Gaussian one, so the shape has no rows. */
    learner.shape.rank = task->segment->dimension;
    learner.shape.seed = task->seed;
    SBI_TRY(sbi_make_learner(context, learner, &options, &made->instance));
    const sbi_regression_t regression = {.owner = task,
                                         .training_rows = task->pools.training_count,
                                         .validation_rows = task->pools.point_count,
                                         .must_prove_gain = !warm && made->heads == 2 &&
                                                            made->fourier.direction_count == 0,
                                         .must_learn = !warm && made->is_confined,
                                         .prepare = task->source->draw ? keep_fresh : NULL,
                                         .draw = draw,
                                         .draw_validation = draw_validation};
    return sbi_train(context, &made->instance, &regression, &options, &made->record);
}

static double growth_scale_of(const sbi_pairs_t *pairs) {
    double squares = 0;
    for (int64_t k = 0; k < pairs->count; k++)
        squares += sbi_square(pairs->list[k].growth);
    return fmax(sqrt(squares / (double)pairs->count), LEAST_GROWTH_SCALE);
}

/* It has the earlier one's form, to start from what that has learned. */
static sbdm_status_t create(const dfm_plan_t *plan, matching_t *task, dfm_direction_t direction,
                            bool is_confined) {
    sbdm_context_t *context = task->context;
    const sbi_correction_t *earlier = task->segment->corrections[direction];
    const int heads = earlier                                           ? earlier->heads
                      : sbi_takes_any_shape(plan->options.approximator) ? 2
                                                                        : 1;
    sbi_correction_t *c = task->made =
        sbi_correction_create(context, task->segment, heads == 2 ? DFM_FORWARD : direction, heads,
                              plan->options.growth ? growth_scale_of(task->source) : 0);
    if (!c)
        return SBDM_OUT_OF_MEMORY;
    c->is_confined = earlier ? earlier->is_confined : is_confined;
    if (earlier)
        SBI_TRY(sbi_fourier_copy(context, &c->memory, &earlier->fourier, &c->fourier));
    else if (heads == 2)
        SBI_TRY(sbi_choose_projections(context, task->segment, c));
    sbi_correction_lay_out(c, task->segment);
    return SBDM_OK;
}

/* With few points in many columns, a network learns them by heart before it has their shape, and
 * stops early. What is left of its budget then goes to one that is confined to the directions with
 * a shape. Both are judged on the same whole targets. */
static sbdm_status_t try_confined(const dfm_plan_t *plan, matching_t *task,
                                  sbdm_training_options_t options, sbi_correction_t **best) {
    sbi_correction_t *whole = *best;
    const sbdm_training_report_t *first = &whole->record.report;
    if (first->stop != SBDM_STOP_NO_IMPROVEMENT || whole->fourier.direction_count == 0 ||
        task->segment->corrections[DFM_FORWARD] || task->source->draw)
        return SBDM_OK;
    SBI_TRY(create(plan, task, DFM_FORWARD, true));
    if (task->made->fourier.direction_count * LEAST_CONFINEMENT > task->segment->dimension)
        return SBDM_OK;
    if (options.steps > 0 || options.seconds == 0)
        options.steps = sbi_max(1, (options.steps ? options.steps : whole->instance.shape.steps) -
                                       first->steps);
    options.seconds -= fmin(first->seconds, options.seconds * (1 - CONFINED_SHARE));
    task->start += first->seconds;
    SBI_TRY(learn(plan, task, NULL, options));
    const sbdm_training_report_t *second = &task->made->record.report;
    if (second->stop == SBDM_STOP_CANCELLED)
        whole->record.report.stop = SBDM_STOP_CANCELLED;
    if (second->best_loss < first->best_loss || first->best_step == 0) {
        *best = task->made;
        task->made = whole;
    }
    return SBDM_OK;
}

sbdm_status_t sbi_match(sbdm_context_t *context, const dfm_plan_t *plan,
                        const sbi_segment_t *segment, dfm_direction_t direction,
                        const sbi_pairs_t *pairs, const sbdm_training_options_t *options,
                        sbi_correction_t **correction) {
    matching_t task = {context, segment, pairs, .seed = sbi_derive_seed(options->seed, direction),
                       .start = sbi_seconds()};
    sbi_phases_t phases;
    sbi_phases_begin(context, &phases, 0, 1 - CONFINED_SHARE);
    sbi_mark_t mark = sbi_scratch_begin(context);
    sbdm_status_t status = sbi_scratch_end(context, mark, create(plan, &task, direction, false));
    if (status == SBDM_OK)
        status = sbi_scratch_end(context, mark,
                                 learn(plan, &task, segment->corrections[direction], *options));
    sbi_correction_t *best = task.made;
    task.made = NULL;
    sbi_phases_next(&phases, CONFINED_SHARE);
    if (status == SBDM_OK && best)
        status = sbi_scratch_end(context, mark, try_confined(plan, &task, *options, &best));
    sbi_correction_destroy(task.made);
    if (status == SBDM_OK)
        *correction = best;
    else
        sbi_correction_destroy(best);
    return sbi_phases_end(context, &phases, status);
}
