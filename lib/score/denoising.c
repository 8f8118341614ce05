/* An example is X = a x + s z, with the target s x − a z put in the approximator's form. Examples
 * come in pairs with z and −z: at low noise the target is nearly all z, and that part of the
 * gradient then cancels. */
#include "score/denoising.h"

#include "random/noise.h"
#include "score/form.h"

#include <string.h>

enum {
    CHOICE_STEP,
    NOISE_STEP
};

enum {
    PAIRS_AT_ONCE = 32
};

/* The example's input holds z on entry. */
static void make_example(const sbi_denoising_t *task, const sbi_examples_t *examples, int64_t index,
                         int64_t row, double log_level) {
    const int64_t d = task->data.columns, k = task->condition.columns;
    const sbi_ou_t at = sbi_ou_at_level(exp(log_level));
    const sbi_velocity_t form = sbi_velocity_from(task->form, at);
    const float a = (float)at.a, s = (float)at.s;
    const float from_data = (float)((at.s - form.point * at.a) / form.output);
    const float from_noise = (float)((-at.a - form.point * at.s) / form.output);
    const float *restrict x = sbi_feature_row(task->data, row);
    float *restrict input = examples->inputs + index * d;
    float *restrict target = examples->targets + index * d;
    for (int64_t j = 0; j < d; j++) {
        target[j] = from_data * x[j] + from_noise * input[j];
        input[j] = a * x[j] + s * input[j];
    }
    examples->times[index] = sbi_time_coordinate(log_level);
    if (k > 0)
        memcpy(examples->conditions + index * k, sbi_feature_row(task->condition, row),
               (size_t)k * sizeof(float));
}

/* Fills the inputs with z, −z, z′, −z′ and so on. */
static void draw_noise(const sbi_denoising_t *task, sbi_stream_t stream, int64_t first_pair,
                       const sbi_examples_t *examples) {
    const int64_t d = task->data.columns;
    task->kernels->normals(sbi_counter(task->seed, stream, first_pair, NOISE_STEP),
                           sbi_divide_up(examples->rows, 2), d, examples->targets);
    for (int64_t i = 0; i < examples->rows; i++)
        for (int64_t j = 0; j < d; j++)
            examples->inputs[i * d + j] = (i % 2 ? -1.0f : 1.0f) * examples->targets[i / 2 * d + j];
}

static void draw(const void *owner, int64_t first, const sbi_examples_t *examples) {
    const sbi_denoising_t *task = owner;
    const sbi_subset_t *rows = &task->split.training;
    uint32_t bits[PAIRS_AT_ONCE][3];
    draw_noise(task, SBI_STREAM_TRAINING, first / 2, examples);
    for (int64_t i = 0; i < examples->rows; i++) {
        if (i % (2 * (int64_t)PAIRS_AT_ONCE) == 0)
            task->kernels->random_bits(
                sbi_counter(task->seed, SBI_STREAM_TRAINING, (first + i) / 2, CHOICE_STEP),
                PAIRS_AT_ONCE, 3, bits[0]);
        const uint32_t *choice = bits[i / 2 % PAIRS_AT_ONCE];
        make_example(task, examples, i, rows->rows[sbi_uniform_index(choice, rows->count)],
                     sbi_levels_for_training(&task->levels, sbi_uniform(choice[2])));
    }
}

/* The weight a² on the error in F makes the loss the integrand of a bound on the likelihood. */
static void draw_validation(const void *owner, const sbi_examples_t *examples) {
    const sbi_denoising_t *task = owner;
    const sbi_subset_t *rows =
        task->split.validation.count ? &task->split.validation : &task->split.training;
    draw_noise(task, SBI_STREAM_VALIDATION, 0, examples);
    for (int64_t i = 0; i < examples->rows; i++) {
        const int64_t pair = i / 2;
        const double quantile = ((double)pair + 0.5) / (double)sbi_divide_up(examples->rows, 2);
        const double log_level = sbi_levels_for_validation(&task->levels, quantile);
        const sbi_ou_t at = sbi_ou_at_level(exp(log_level));
        make_example(task, examples, i, rows->rows[pair % rows->count], log_level);
        examples->weights[i] = (float)sbi_square(at.a * sbi_velocity_from(task->form, at).output);
    }
}

static void review(void *owner, const sbi_examples_t *examples, const float *outputs) {
    sbi_denoising_t *task = owner;
    const int64_t d = task->data.columns;
    double speeds[SBI_LEVEL_BINS] = {0};
    for (int64_t i = 0; i < examples->rows; i++) {
        const double level = sbi_level_at_coordinate(examples->times[i]);
        const sbi_velocity_t form = sbi_velocity_from(task->form, sbi_ou_at_level(level));
        double speed = 0;
        for (int64_t j = i * d; j < (i + 1) * d; j++)
            speed += sbi_square(form.point * examples->inputs[j] + form.output * outputs[j]);
        speeds[sbi_levels_bin(&task->levels, log(level))] += speed;
    }
    sbi_levels_adapt(&task->levels, speeds);
}

sbi_regression_t sbi_denoising_regression(sbi_denoising_t *denoising) {
    return (sbi_regression_t){.owner = denoising,
                              .training_rows = denoising->split.training.count,
                              .validation_rows = denoising->split.validation.count,
                              .draw = draw,
                              .draw_validation = draw_validation,
                              .review = review};
}
