/* An example is X = a x + s z, with the target s x − a z put in the approximator's form. Examples
 * come in pairs with z and −z: at low noise the target is nearly all z, and that part of the
 * gradient then cancels. */
#include "score/denoising.h"

#include "sampler/energy_grid.h"
#include "score/form.h"

enum {
    SHARPNESS_BINS = 2 /* the lowest, in which it is measured */
};

/* Sampling ends by denoising at the level ς, which takes the share ς²/(σ² + ς²) from a variance σ².
 * That sharpness is also the mean of F² there. The last level is lowered until the share is the
 * first of these. Past the second, σ is too small to be told. */
static const double LOST_VARIANCE = 0.02, MOST_SHARPNESS = 0.99;

static const double LEAST_SHARPNESS = 1e-9; /* keeps σ finite */

static int64_t weight_count(const sbi_diffusion_t *d) {
    return d->masked ? d->dimension : 1;
}

/* The example's first inputs hold z on entry. Only the drawn dimensions have weight. */
static void make_example(const sbi_denoising_t *task, const sbi_examples_t *examples, int64_t index,
                         const float *restrict clean, sbi_given_t given, double log_level) {
    const sbi_diffusion_t *diffusion = task->diffusion;
    const int64_t d = diffusion->dimension;
    const double level = exp(log_level);
    const sbi_ou_t at = sbi_ou_at_level(level);
    const sbi_velocity_t form = sbi_velocity_from(diffusion->form, at);
    const float a = (float)at.a, s = (float)at.s;
    const float from_data = (float)((at.s - form.point * at.a) / form.output);
    const float from_noise = (float)((-at.a - form.point * at.s) / form.output);
    float *input = examples->inputs + index * diffusion->instance.shape.inputs;
    float *restrict target = examples->targets + index * d;
    for (int64_t j = 0; j < d; j++) {
        target[j] = from_data * clean[j] + from_noise * input[j];
        input[j] = a * clean[j] + s * input[j];
    }
    examples->times[index] = sbi_time_coordinate(log_level);
    memcpy(examples->conditions + index * diffusion->conditions, given.conditions,
           (size_t)diffusion->conditions * sizeof(float));
    if (!sbi_inputs_are_plain(diffusion))
        sbi_write_score_inputs(task->kernels, diffusion, given, input, level, input);
    for (int64_t j = 0; diffusion->masked && j < d; j++)
        examples->weights[index * d + j] = given.drawn[j];
}

static void make_pair(const sbi_denoising_t *task, const sbi_examples_t *examples, int64_t first,
                      sbi_visit_t visit, double log_level) {
    const sbi_diffusion_t *d = task->diffusion;
    float *work = sbi_worker_block(&task->work, visit.worker);
    const sbi_given_t given = {
        work, work + d->covariates,
        memset(work + d->covariates + d->conditions, 1, (size_t)d->dimension)};
    const float *clean = task->read(task->owner, visit, given);
    for (int64_t i = first; i < sbi_min(first + 2, examples->rows); i++)
        make_example(task, examples, i, clean, given, log_level);
}

/* Lays the noise out with the inputs' stride. */
static void draw_noise(const sbi_denoising_t *task, sbi_stream_t stream, int64_t first_pair,
                       const sbi_examples_t *examples) {
    const int64_t d = task->diffusion->dimension, stride = task->diffusion->instance.shape.inputs;
    sbi_draw_antithetic(task->kernels, task->seed, stream, first_pair, d, examples);
    for (int64_t i = examples->rows - 1; stride > d && i > 0; i--)
        memmove(examples->inputs + i * stride, examples->inputs + i * d, (size_t)d * sizeof(float));
}

static void draw(const void *owner, int worker, int64_t first, const sbi_examples_t *examples) {
    const sbi_denoising_t *task = owner;
    sbi_choice_t choices[SBI_DRAW_ROWS / 2];
    sbi_choose_pairs(task->kernels, task->seed, first / 2, 1, choices);
    draw_noise(task, SBI_STREAM_TRAINING, first / 2, examples);
    for (int64_t i = 0; i < examples->rows; i += 2) {
        const uint64_t pair = (uint64_t)(first + i) / 2;
        const sbi_visit_t visit = {worker, sbi_training_row(task->split, sbi_mix(task->seed), pair),
                                   sbi_derive_seed(task->seed, pair), false};
        make_pair(task, examples, i, visit,
                  sbi_levels_for_training(&task->training, task->options, choices[i / 2].quantile));
    }
}

/* The weight a² on the error in F makes the loss the integrand of a bound on the likelihood. */
static void draw_validation(const void *owner, const sbi_examples_t *examples) {
    const sbi_denoising_t *task = owner;
    const sbi_subset_t *rows = sbi_judged_rows(task->split);
    const int64_t weights = weight_count(task->diffusion), pairs = examples->rows / 2;
    draw_noise(task, SBI_STREAM_VALIDATION, 0, examples);
    for (int64_t pair = 0; pair < pairs; pair++) {
        const double log_level = sbi_levels_for_validation(&task->validation, task->options,
                                                           ((double)pair + 0.5) / (double)pairs);
        const sbi_ou_t at = sbi_ou_at_level(exp(log_level));
        const sbi_visit_t visit = {0, rows->rows[pair % rows->count],
                                   sbi_derive_seed(task->seed, ~(uint64_t)pair), true};
        make_pair(task, examples, 2 * pair, visit, log_level);
        for (int64_t j = 2 * pair * weights; j < 2 * (pair + 1) * weights; j++)
            examples->weights[j] *=
                (float)(sbi_subset_weight(rows, pair % rows->count) *
                        sbi_square(at.a * sbi_velocity_from(task->diffusion->form, at).output));
    }
}

/* The velocity F of one example, as the model has it and as its target does. */
typedef struct {
    sbi_velocity_t form;
    const float *point;
    const float *output;
    const float *target;
    const float *weights; /* NULL if every dimension is drawn */
} answer_t;

static answer_t answer_at(const sbi_diffusion_t *d, const sbi_examples_t *examples,
                          const float *outputs, int64_t i) {
    const int64_t at = i * d->dimension;
    return (answer_t){
        sbi_velocity_from(d->form, sbi_ou_at_level(sbi_level_at_coordinate(examples->times[i]))),
        examples->inputs + i * d->instance.shape.inputs, outputs + at, examples->targets + at,
        d->masked ? examples->weights + at : NULL};
}

static double velocity(const answer_t *a, const float *values, int64_t j) {
    return !a->weights || a->weights[j] > 0
               ? a->form.point * a->point[j] + a->form.output * values[j]
               : 0;
}

/* The largest over the dimensions. It is measured by what F takes off the held-out loss, so that
 * rows which are known by heart add nothing. */
static double find_sharpness(const sbi_denoising_t *task, const sbi_examples_t *examples,
                             const float *outputs) {
    const int64_t d = task->diffusion->dimension,
                  count = examples->rows / 2 * SHARPNESS_BINS / SBI_LEVEL_BINS * 2;
    double *gains = memset(sbi_worker_block(&task->work, 0), 0, (size_t)d * sizeof *gains),
           most = 0;
    for (int64_t i = 0; i < count; i++) {
        const answer_t a = answer_at(task->diffusion, examples, outputs, i);
        for (int64_t j = 0; j < d; j++)
            gains[j] += velocity(&a, a.output, j) *
                        (2 * velocity(&a, a.target, j) - velocity(&a, a.output, j));
    }
    for (int64_t j = 0; j < d; j++)
        most = fmax(most, gains[j] / (double)count);
    return fmin(most, MOST_SHARPNESS);
}

static void find_speeds(const sbi_denoising_t *task, const sbi_examples_t *examples,
                        const float *outputs, double speeds[SBI_LEVEL_BINS]) {
    double counts[SBI_LEVEL_BINS] = {0};
    for (int64_t i = 0; i < examples->rows; i++) {
        const answer_t a = answer_at(task->diffusion, examples, outputs, i);
        double speed = 0;
        for (int64_t j = 0; j < task->diffusion->dimension; j++)
            speed += sbi_square(velocity(&a, a.output, j));
        const int bin =
            sbi_levels_bin(&task->validation, log(sbi_level_at_coordinate(examples->times[i])));
        speeds[bin] += (speed - speeds[bin]) / ++counts[bin];
    }
}

/* Below the validated levels, the speed is taken to fall as that of a normal law does. */
static void review(void *owner, const sbi_examples_t *examples, const float *outputs) {
    sbi_denoising_t *task = owner;
    sbi_diffusion_t *d = task->diffusion;
    const sbi_levels_t *v = &task->validation;
    const bool lowers = task->options->last_time == 0 && !task->options->training_times;
    const double sharpness = lowers ? fmax(find_sharpness(task, examples, outputs), LEAST_SHARPNESS)
                                    : LEAST_SHARPNESS,
                 lowest = exp(v->least + SHARPNESS_BINS * v->bin_width / 2),
                 variance = sbi_square(lowest) * (1 - sharpness) / sharpness;
    d->span.last_time = fmin(v->span.last_time, sbi_time_at_level(sqrt(LOST_VARIANCE * variance)));
    task->training = sbi_levels(d->span);

    double measured[SBI_LEVEL_BINS] = {0}, speeds[SBI_LEVEL_BINS], energy = 0;
    find_speeds(task, examples, outputs, measured);
    const sbi_curve_t curve = {SBI_LEVEL_BINS, sbi_bin_middle(v, 0), v->bin_width, measured};
    for (int bin = SBI_LEVEL_BINS - 1; bin >= 0; bin--) {
        const double level = exp(sbi_bin_middle(&task->training, bin));
        speeds[bin] =
            sbi_curve_at(&curve, sbi_time_at_level(level)) *
            fmin(1, (1 + variance / exp(2 * curve.least)) / (1 + variance / sbi_square(level)));
        /* A true score's energy falls with the noise level. */
        d->energies[bin] = energy = fmax(energy, 4 * speeds[bin] / sbi_square(level));
    }
    sbi_levels_adapt(&task->training, speeds);
}

static sbdm_status_t prepare(void *owner, int64_t examples_so_far) {
    const sbi_denoising_t *task = owner;
    return task->prepare ? task->prepare(task->owner, examples_so_far) : SBDM_OK;
}

sbdm_status_t sbi_denoising(sbdm_context_t *context, sbi_denoising_t *task,
                            sbi_regression_t *regression) {
    const sbi_diffusion_t *d = task->diffusion;
    task->kernels = sbi_kernels(context->isa);
    task->training = task->validation = sbi_levels(d->span);
    *regression = (sbi_regression_t){.owner = task,
                                     .weights_by_element = d->masked,
                                     .prepare = prepare,
                                     .draw = draw,
                                     .draw_validation = draw_validation,
                                     .review = review};
    return sbi_per_worker(context, context->threads,
                          d->covariates + d->conditions + 2 * d->dimension, sizeof(float),
                          &task->work);
}
