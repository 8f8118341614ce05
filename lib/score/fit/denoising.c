/* An example is X = a x + s z, with the target s x − a z put in the approximator's form. Examples
 * come in pairs with z and −z: at low noise the target is nearly all z, and that part of the
 * gradient then cancels. */
#include "score/fit/lessons.h"
#include "score/form.h"

#include <string.h>

enum {
    BLANK_ODDS = 8, /* one example in this many has nothing known, for sampling whole rows */
    /* One in this many leaves a row's missing cells out, in place of their refills. Validation
     * always does, so that it judges by the user's values alone. */
    ABSENT_ODDS = 4,
};

/* An example hides up to this share of its states from the network, which would otherwise know a
 * row by them, and learn its numbers by heart. */
static const double MOST_HIDDEN = 0.3;

static int64_t weight_count(const sbi_fit_t *fit) {
    return sbi_inputs_are_plain(fit) ? 1 : fit->data.dimension;
}

/* Gives each number one chance of being known, which is drawn for the example. */
static void cast_roles(const sbi_lessons_t *l, int64_t row, uint64_t pair, bool validating,
                       sbi_state_t *states, uint8_t *roles) {
    const sbi_table_t *table = &l->model->fit->data;
    const sbi_cells_t *cells = &l->table.cells[0];
    const uint64_t key = sbi_mix(sbi_derive_seed(l->seed, pair) + 1),
                   chance = key % BLANK_ODDS ? key : 0;
    const bool complete =
        !l->refilled || (!validating && l->refilled[row] && key / BLANK_ODDS % ABSENT_ODDS);
    for (int64_t j = 0; !complete && table->states.count > 0 && j < table->columns; j++)
        if (sbi_is_missing(cells, row, j))
            sbi_put_part(&table->states, states, j, SBI_HIDDEN);
    for (int64_t k = 0; k < table->dimension; k++) {
        const bool missing = sbi_is_missing(cells, row, sbi_column_of(table, k));
        roles[k] = !complete && missing          ? SBI_ABSENT
                   : sbi_happens(key, k, chance) ? SBI_KNOWN
                                                 : SBI_DRAWN;
    }
}

static void hide_some(const sbi_lessons_t *l, uint64_t pair, sbi_state_t *states) {
    const uint64_t key = sbi_mix(sbi_derive_seed(l->seed, pair) + 3),
                   chance = (uint64_t)(MOST_HIDDEN * (double)key);
    for (int64_t k = 0; k < l->model->fit->data.states.count; k++)
        if (sbi_happens(key, k, chance))
            states[k] = SBI_HIDDEN;
}

/* The example's first inputs hold z on entry. Only the drawn dimensions have weight. */
static void make_example(const sbi_lessons_t *l, int worker, const sbi_examples_t *examples,
                         int64_t index, int64_t row, double log_level, uint64_t pair,
                         bool validating) {
    const sbi_fit_t *fit = l->model->fit;
    const int64_t d = fit->data.dimension;
    const double level = exp(log_level);
    const sbi_ou_t at = sbi_ou_at_level(level);
    const sbi_velocity_t form = sbi_velocity_from(l->model->options.form, at);
    const float a = (float)at.a, s = (float)at.s;
    const float from_data = (float)((at.s - form.point * at.a) / form.output);
    const float from_noise = (float)((-at.a - form.point * at.s) / form.output);
    const sbi_row_t cells = sbi_lesson_row(l, worker, row);
    if (fit->imputes)
        cast_roles(l, row, pair, validating, cells.states, cells.roles);
    sbi_mark_numberless(fit, cells.states, cells.roles);
    sbi_write_score_conditions(fit, &cells,
                               examples->conditions + index * fit->instance.shape.conditions);
    const float *x = l->data.latent + row * d;
    for (int64_t j = 0; fit->imputes && j < d; j++)
        cells.latent[j] = (x[j] - cells.latent[j]) / cells.spreads[j];
    const float *restrict clean = fit->imputes ? cells.latent : x;
    float *input = examples->inputs + index * fit->instance.shape.inputs;
    float *restrict target = examples->targets + index * d;
    for (int64_t j = 0; j < d; j++) {
        target[j] = from_data * clean[j] + from_noise * input[j];
        input[j] = a * clean[j] + s * input[j];
    }
    examples->times[index] = sbi_time_coordinate(log_level);
    if (sbi_inputs_are_plain(fit))
        return;
    if (!validating && fit->waves && !fit->imputes)
        hide_some(l, pair, cells.states);
    sbi_write_score_inputs(fit, &cells, input, level, input);
    for (int64_t j = 0; j < d; j++)
        examples->weights[index * d + j] = cells.roles[j] == SBI_DRAWN ? 1.0f : 0;
}

/* Lays the noise out with the inputs' stride. */
static void draw_noise(const sbi_lessons_t *l, sbi_stream_t stream, int64_t first_pair,
                       const sbi_examples_t *examples) {
    const int64_t d = l->model->fit->data.dimension, stride = l->model->fit->instance.shape.inputs;
    sbi_draw_antithetic(l->kernels, l->seed, stream, first_pair, d, examples);
    for (int64_t i = examples->rows - 1; stride > d && i > 0; i--)
        memmove(examples->inputs + i * stride, examples->inputs + i * d, (size_t)d * sizeof(float));
}

static void draw(const void *owner, int worker, int64_t first, const sbi_examples_t *examples) {
    const sbi_lessons_t *l = owner;
    sbi_choice_t choices[SBI_DRAW_ROWS / 2];
    sbi_choose_pairs(l->kernels, l->seed, first / 2, 1, choices);
    draw_noise(l, SBI_STREAM_TRAINING, first / 2, examples);
    for (int64_t i = 0; i < examples->rows; i += 2) {
        const uint64_t pair = (uint64_t)(first + i) / 2;
        const int64_t row = sbi_training_row(&l->split, sbi_mix(l->seed), pair);
        const double log_level = sbi_levels_for_training(&l->levels, choices[i / 2].quantile);
        for (int64_t twin = i; twin < sbi_min(i + 2, examples->rows); twin++)
            make_example(l, worker, examples, twin, row, log_level, pair, false);
    }
}

/* The weight a² on the error in F makes the loss the integrand of a bound on the likelihood. */
static void draw_validation(const void *owner, const sbi_examples_t *examples) {
    const sbi_lessons_t *l = owner;
    const sbi_subset_t *rows = sbi_judged_rows(&l->split);
    const int64_t weights = weight_count(l->model->fit);
    draw_noise(l, SBI_STREAM_VALIDATION, 0, examples);
    for (int64_t i = 0; i < examples->rows; i++) {
        const int64_t pair = i / 2;
        const double quantile = ((double)pair + 0.5) / (double)sbi_divide_up(examples->rows, 2);
        const double log_level = sbi_levels_for_validation(&l->levels, quantile);
        const sbi_ou_t at = sbi_ou_at_level(exp(log_level));
        make_example(l, 0, examples, i, rows->rows[pair % rows->count], log_level, ~(uint64_t)pair,
                     true);
        for (int64_t j = i * weights; j < (i + 1) * weights; j++)
            examples->weights[j] *=
                (float)(sbi_subset_weight(rows, pair % rows->count) *
                        sbi_square(at.a * sbi_velocity_from(l->model->options.form, at).output));
    }
}

static void review(void *owner, const sbi_examples_t *examples, const float *outputs) {
    sbi_lessons_t *task = owner;
    const sbi_fit_t *fit = task->model->fit;
    const int64_t d = fit->data.dimension;
    double speeds[SBI_LEVEL_BINS] = {0}, counts[SBI_LEVEL_BINS] = {0};
    memset(task->energies, 0, sizeof task->energies);
    for (int64_t i = 0; i < examples->rows; i++) {
        const double level = sbi_level_at_coordinate(examples->times[i]);
        const sbi_velocity_t form =
            sbi_velocity_from(task->model->options.form, sbi_ou_at_level(level));
        double speed = 0;
        const float *point = examples->inputs + i * fit->instance.shape.inputs;
        const bool all_drawn = weight_count(fit) < d;
        for (int64_t j = 0; j < d; j++)
            if (all_drawn || examples->weights[i * d + j] > 0)
                speed += sbi_square(form.point * point[j] + form.output * outputs[i * d + j]);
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

sbi_regression_t sbi_denoising(sbi_lessons_t *lessons) {
    sbi_levels_init(&lessons->levels, &lessons->model->options);
    return (sbi_regression_t){.owner = lessons,
                              .weights_by_element = !sbi_inputs_are_plain(lessons->model->fit),
                              .prepare = lessons->refilled ? sbi_refill : NULL,
                              .draw = draw,
                              .draw_validation = draw_validation,
                              .review = review};
}
