/* An example is X = a x + s z, with the target s x − a z put in the approximator's form. Examples
 * come in pairs with z and −z: at low noise the target is nearly all z, and that part of the
 * gradient then cancels. */
#include "score/denoising.h"

#include "random/noise.h"
#include "score/form.h"
#include "score/gaps.h"

#include <string.h>

/* One example in this many has nothing known, so that an imputer can also sample whole rows. */
enum {
    BLANK_ODDS = 8
};

static int64_t feature_count(const sbi_denoising_t *task) {
    return task->condition.columns + (task->gaps_of ? SBI_GAP_FEATURES * task->data.columns : 0);
}

static int64_t weight_count(const sbi_denoising_t *task) {
    return task->gaps_of ? task->data.columns : 1;
}

/* Reveals each cell with one chance, which is drawn for the example. Only hidden cells count. */
static void hide_cells(const sbi_denoising_t *task, const sbi_examples_t *examples, int64_t index,
                       int64_t row, uint64_t pair) {
    const int64_t d = task->data.columns;
    float *features = examples->conditions + index * feature_count(task) + task->condition.columns;
    const uint64_t key = sbi_mix(sbi_derive_seed(task->seed, pair) + 1),
                   chance = key % BLANK_ODDS ? key : 0;
    for (int64_t k = 0; k < d; k++) {
        const bool absent =
            task->missing &&
            task->missing[row * task->gaps_of->columns + sbi_column_of(task->gaps_of, k)];
        const bool known = !absent && sbi_mix(key + (uint64_t)k + 1) < chance;
        features[SBI_GAP_VALUES * d + k] = known ? sbi_feature_row(task->data, row)[k] : 0;
        features[SBI_GAP_KNOWN * d + k] = known;
        features[SBI_GAP_ABSENT * d + k] = absent;
        examples->weights[index * d + k] = known || absent ? 0 : 1.0f;
        examples->inputs[index * d + k] *= examples->weights[index * d + k];
    }
}

/* The example's input holds z on entry. */
static void make_example(const sbi_denoising_t *task, const sbi_examples_t *examples, int64_t index,
                         int64_t row, double log_level, uint64_t pair) {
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
        memcpy(examples->conditions + index * feature_count(task),
               sbi_feature_row(task->condition, row), (size_t)k * sizeof(float));
    if (task->gaps_of)
        hide_cells(task, examples, index, row, pair);
}

static void draw(const void *owner, int worker, int64_t first, const sbi_examples_t *examples) {
    (void)worker;
    const sbi_denoising_t *task = owner;
    const sbi_subset_t *rows = &task->split.training;
    sbi_choice_t choices[SBI_DRAW_ROWS / 2];
    sbi_choose_pairs(task->kernels, task->seed, first / 2, rows->count, choices);
    sbi_draw_antithetic(task->kernels, task->seed, SBI_STREAM_TRAINING, first / 2,
                        task->data.columns, examples);
    for (int64_t i = 0; i < examples->rows; i++)
        make_example(task, examples, i, rows->rows[choices[i / 2].index],
                     sbi_levels_for_training(&task->levels, choices[i / 2].quantile),
                     (uint64_t)(first + i) / 2);
}

/* The weight a² on the error in F makes the loss the integrand of a bound on the likelihood. */
static void draw_validation(const void *owner, const sbi_examples_t *examples) {
    const sbi_denoising_t *task = owner;
    const sbi_subset_t *rows =
        task->split.validation.count ? &task->split.validation : &task->split.training;
    sbi_draw_antithetic(task->kernels, task->seed, SBI_STREAM_VALIDATION, 0, task->data.columns,
                        examples);
    for (int64_t i = 0; i < examples->rows; i++) {
        const int64_t pair = i / 2;
        const double quantile = ((double)pair + 0.5) / (double)sbi_divide_up(examples->rows, 2);
        const double log_level = sbi_levels_for_validation(&task->levels, quantile);
        const sbi_ou_t at = sbi_ou_at_level(exp(log_level));
        make_example(task, examples, i, rows->rows[pair % rows->count], log_level, ~(uint64_t)pair);
        for (int64_t j = i * weight_count(task); j < (i + 1) * weight_count(task); j++)
            examples->weights[j] *=
                (float)sbi_square(at.a * sbi_velocity_from(task->form, at).output);
    }
}

static void review(void *owner, const sbi_examples_t *examples, const float *outputs) {
    sbi_denoising_t *task = owner;
    const int64_t d = task->data.columns;
    double speeds[SBI_LEVEL_BINS] = {0}, counts[SBI_LEVEL_BINS] = {0};
    memset(task->energies, 0, sizeof task->energies);
    for (int64_t i = 0; i < examples->rows; i++) {
        const double level = sbi_level_at_coordinate(examples->times[i]);
        const sbi_velocity_t form = sbi_velocity_from(task->form, sbi_ou_at_level(level));
        double speed = 0;
        for (int64_t j = i * d; j < (i + 1) * d; j++)
            if (!task->gaps_of || examples->weights[j] > 0)
                speed += sbi_square(form.point * examples->inputs[j] + form.output * outputs[j]);
        const int bin = sbi_levels_bin(&task->levels, log(level));
        speeds[bin] += speed;
        task->energies[bin] +=
            (4 * speed / sbi_square(level) - task->energies[bin]) / ++counts[bin];
    }
    /* A true score's energy falls with the noise level. */
    for (int bin = SBI_LEVEL_BINS - 1; bin > 0; bin--)
        task->energies[bin - 1] = fmax(task->energies[bin - 1], task->energies[bin]);
    sbi_levels_adapt(&task->levels, speeds);
}

sbi_regression_t sbi_denoising_regression(sbi_denoising_t *denoising) {
    return (sbi_regression_t){.owner = denoising,
                              .weights_by_element = denoising->gaps_of != NULL,
                              .training_rows = denoising->split.training.count,
                              .validation_rows = denoising->split.validation.count,
                              .draw = draw,
                              .draw_validation = draw_validation,
                              .review = review};
}
