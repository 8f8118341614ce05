/* Trains a fit's two networks, the states' first, and judges how their training went. */
#include "score/fit/lessons.h"
#include "train/phases.h"
#include "train/sizing.h"

#include <string.h>

enum {
    /* Waves multiply the inputs by nine, which would drown the rest in a wide table. */
    MOST_WAVE_DIMENSIONS = 32,
    /* Fewer states that depend on nothing else are only a small table of shares. */
    FULL_COURSE_STATES = 8,
};

/* A recorded table's held-out loss is least while the learning rate is still high, and its samples
 * are better once that has fallen. Fewer rows get less leeway, since each is sooner copied. */
static const double LEEWAY = 0.15, ROWS_FOR_LEEWAY = 8000;

/* Of a budget in seconds, when there are numbers to learn too. */
static const double STATES_SHARE = 0.5;

sbi_row_t sbi_lesson_row(const sbi_lessons_t *l, int worker, int64_t row) {
    const sbi_fit_t *fit = l->model->fit;
    const int64_t count = fit->data.states.count, d = fit->data.dimension;
    float *latent = sbi_worker_block(&l->work, worker);
    sbi_state_t *states =
        memcpy(latent + 2 * d, l->data.states + row * count, (size_t)count * sizeof *states);
    if (fit->imputes)
        memcpy(latent, l->data.latent + row * d, (size_t)d * sizeof *latent);
    return (sbi_row_t){sbi_feature_row(l->condition, row), states,
                       memset(states + count, SBI_DRAWN, (size_t)d), latent, latent + d};
}

typedef struct {
    sbi_instance_t *instance;
    const sbi_instance_t *earlier; /* or NULL */
    const sbdm_approximator_t *users;
    sbdm_shape_t shape;
    double length; /* as a share of the default budget */
    sbi_regression_t regression;
    double start; /* its part of the whole training */
    double share;
} course_t;

static sbdm_status_t take_course(sbi_lessons_t *l, course_t *c, sbdm_training_options_t options) {
    sbdm_context_t *context = l->context;
    sbi_fit_t *fit = l->model->fit;
    const sbdm_network_options_t *network = c->users ? NULL : &l->model->network;
    options.seconds *= c->share;
    c->shape = sbi_size_training(context, &options, network, c->length, c->shape);
    SBI_TRY(c->earlier ? sbi_instance_clone(context, c->users, c->earlier, &c->shape, c->instance)
                       : sbi_instance_for(context, c->users, network, &c->shape, c->instance));
    if (fit->record.report.stop == SBDM_STOP_CANCELLED)
        return SBDM_OK;
    c->regression.training_rows = l->split.training.count;
    c->regression.validation_rows = l->split.validation.count;
    if (fit->waves || c->instance == &fit->state_instance)
        c->regression.leeway = LEEWAY * fmin(1, (double)c->shape.training_rows / ROWS_FOR_LEEWAY);
    const double seconds_before = fit->record.report.seconds;
    sbi_phases_t phases;
    sbi_phases_begin(context, &phases, c->start, c->share);
    SBI_TRY(sbi_phases_end(
        context, &phases, sbi_train(context, c->instance, &c->regression, &options, &fit->record)));
    fit->record.report.seconds += seconds_before;
    const int64_t examples = fit->record.report.steps * c->shape.batch_rows;
    l->examples += examples;
    l->training_share = fit->record.report.stop == SBDM_STOP_NO_IMPROVEMENT
                            ? 1
                            : (double)examples / sbi_default_examples(&c->shape);
    sbi_note_outcome(&fit->record, &fit->quality);
    return SBDM_OK;
}

/* Such a table was recorded and not computed, and its numbers have fine structure too. */
static bool has_levels(const sbi_table_t *table) {
    for (int64_t j = 0; table->states.count > 0 && j < table->columns; j++)
        if (table->maps[j].level_count > 0 && sbi_part_count(&table->maps[j]) > 1)
            return true;
    return false;
}

static sbdm_status_t prepare(sbi_lessons_t *l, const sbi_fit_t *earlier) {
    sbdm_context_t *context = l->context;
    sbi_fit_t *fit = l->model->fit;
    const sbi_table_t *table = &fit->data;
    fit->waves = earlier ? earlier->waves
                         : !l->model->options.approximator && has_levels(table) &&
                               table->dimension <= MOST_WAVE_DIMENSIONS;
    fit->quality.learned_nothing = !earlier || earlier->quality.learned_nothing;
    sbi_record_no_steps(&fit->record, SBDM_STOP_NOTHING_TO_LEARN,
                        l->split.training.count + l->split.validation.count - l->split.lent);
    if (l->table.cells[0].missing) {
        l->refilled = sbi_scratch(context, l->table.cells[0].view->rows, sizeof *l->refilled);
        if (!l->refilled)
            return SBDM_OUT_OF_MEMORY;
    }
    return sbi_per_worker(context, context->threads, table->states.count + 3 * table->dimension,
                          sizeof(float), &l->work);
}

static double state_length(const sbi_fit_t *fit) {
    const bool alone = fit->condition.columns == 0 && !(fit->imputes && fit->data.dimension > 0);
    const double pairs = (double)fit->data.states.count - 1;
    return alone ? fmin(1, fmax(pairs / FULL_COURSE_STATES, 1e-9)) : 1;
}

sbdm_status_t sbi_learn(sbi_lessons_t *l, const sbi_fit_t *earlier,
                        const sbdm_training_options_t *options) {
    sbi_fit_t *fit = l->model->fit;
    const int64_t variables = fit->data.states.count, d = fit->data.dimension;
    SBI_TRY(prepare(l, earlier));
    const sbdm_shape_t shape = {
        .size = sizeof shape,
        .training_rows = (int64_t)ceil((double)l->split.training.count / l->split.copies),
        .seed = options->seed};
    const double share = variables == 0 ? 0 : d == 0 ? 1 : STATES_SHARE;
    if (variables > 0) {
        course_t states = {&fit->state_instance,
                           earlier ? &earlier->state_instance : NULL,
                           NULL,
                           sbi_state_shape(fit, shape),
                           state_length(fit),
                           sbi_revealing(l),
                           0,
                           share};
        SBI_TRY(take_course(l, &states, *options));
    }
    if (d == 0)
        return SBDM_OK;
    course_t numbers = {&fit->instance,
                        earlier ? &earlier->instance : NULL,
                        l->model->options.approximator,
                        sbi_score_shape(fit, shape),
                        1,
                        sbi_denoising(l),
                        share,
                        1 - share};
    SBI_TRY(take_course(l, &numbers, *options));
    memcpy(fit->energies, l->energies, sizeof fit->energies);
    return SBDM_OK;
}
