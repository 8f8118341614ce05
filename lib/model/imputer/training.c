/* Refills are stochastic EM. A network that only ever saw rows with absent cells would know the
 * law of complete rows least, though that is the one which it draws from. So as it trains, it keeps
 * drawing the missing cells of its own training rows, and then learns from those rows too. */
#include "model/imputer/training.h"

#include "model/reader.h"
#include "model/sample.h"

/* Refills then take about a third as long as training. */
enum {
    WARM_UP_STEPS = 320,
    INTERVAL = 16, /* steps between refills of a batch of rows */
    SAMPLER_STEPS = 16,
};

enum {
    MOST_GUESS_ROWS = 4096,
    /* One example in this many has no number known, for sampling whole rows. */
    STATES_BLANK_ODDS = 4,
    NUMBERS_BLANK_ODDS = 8,
    /* One in this many leaves a row's missing cells out, in place of their refills. Validation
     * always does, so that it judges by the user's values alone. */
    ABSENT_ODDS = 4,
};

static sbdm_status_t fit_guesses(const sbi_training_set_t *set) {
    sbi_fit_t *fit = set->model->fit;
    const int64_t d = fit->data.dimension,
                  rows = sbi_min(set->split.training.count, MOST_GUESS_ROWS);
    float *latent = sbi_scratch(set->context, rows * d, sizeof *latent);
    uint8_t *roles = sbi_scratch(set->context, rows * d, sizeof *roles);
    fit->imputer->loadings =
        sbi_take(set->context, &fit->tables, d, sizeof *fit->imputer->loadings);
    if (!latent || !roles || !fit->imputer->loadings)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t i = 0; i < rows; i++) {
        const int64_t row = sbi_row_among(&set->split.training, i, rows);
        for (int64_t k = 0; k < d; k++) {
            latent[i * d + k] = set->data.latent[row * d + k];
            roles[i * d + k] =
                sbi_is_missing(&set->table.cells[0], row, sbi_column_of(&fit->data, k)) ? SBI_ABSENT
                                                                                        : SBI_KNOWN;
        }
        sbi_mark_numberless(&fit->data, set->data.states + row * fit->data.states.count,
                            roles + i * d);
    }
    return sbi_fit_factors(set->context, rows, d, latent, roles, fit->imputer->loadings);
}

sbdm_status_t sbi_fit_imputer(const sbi_training_set_t *set) {
    sbi_fit_t *fit = set->model->fit;
    const sbi_table_t *table = &fit->data;
    fit->imputer = sbi_take(set->context, &fit->tables, 1, sizeof *fit->imputer);
    double(*reaches)[2] = sbi_take(set->context, &fit->tables, table->columns, sizeof *reaches);
    if (!fit->imputer || !reaches)
        return SBDM_OUT_OF_MEMORY;
    *fit->imputer = (sbi_imputer_t){table->dimension, NULL, reaches};
    for (int64_t j = 0; j < table->columns; j++)
        sbi_table_reach(table, &set->table.cells[0], j, reaches[j]);
    return table->scaling == SBI_IDENTITY || table->dimension < 2 ? SBDM_OK : fit_guesses(set);
}

/* Gives the number of rows listed. */
static int64_t next_rows(sbi_imputer_training_t *t, int64_t most, int64_t *rows) {
    const sbi_training_set_t *set = t->set;
    const sbi_subset_t *training = &set->split.training;
    int64_t count = 0;
    for (int64_t tried = 0; tried < training->count && count < most; tried++) {
        const int64_t row = training->rows[t->next_refill++ % training->count];
        if (sbi_has_missing(&set->table.cells[0], row))
            rows[count++] = row;
    }
    return count;
}

static sbdm_status_t refill(sbi_imputer_training_t *t, int64_t most, uint64_t round) {
    const sbi_training_set_t *set = t->set;
    sbdm_context_t *context = set->context;
    const sbi_table_t *table = &set->model->fit->data;
    int64_t *rows = sbi_scratch(context, most, sizeof *rows);
    double *values =
        sbi_scratch(context, most * table->columns + sbi_table_work(table), sizeof *values);
    if (!rows || !values)
        return SBDM_OUT_OF_MEMORY;
    const sbdm_output_t filled = sbdm_output_f64(values, next_rows(t, most, rows), table->columns);
    if (filled.rows == 0)
        return SBDM_OK;
    sbdm_sample_options_t options = sbi_sample_options(sbi_mix(sbi_derive_seed(set->seed, round)));
    options.steps = SAMPLER_STEPS;
    SBI_TRY(sbi_sample(
        context, set->model, &options,
        &(sbi_sampling_t){set->table.cells[1].view, &set->table.cells[0], 1, rows, &filled}));
    const sbdm_input_t view = sbi_as_input(&filled);
    for (int64_t i = 0; i < filled.rows; i++) {
        sbi_encoding_t encoding = {&(sbi_cells_t){.view = &view},
                                   i,
                                   true,
                                   set->data.states + rows[i] * table->states.count,
                                   .work = values + most * table->columns,
                                   .given = {set->table.cells[1].view, rows[i]}};
        sbi_table_encode(table, &encoding, NULL, set->data.latent + rows[i] * table->dimension);
        t->refilled[rows[i]] = true;
    }
    return SBDM_OK;
}

static sbdm_status_t refill_if_due(void *owner, int64_t examples_so_far) {
    sbi_imputer_training_t *t = owner;
    const sbi_training_set_t *set = t->set;
    sbdm_context_t *context = set->context;
    const int64_t batch_rows = set->model->fit->diffusion.instance.shape.batch_rows,
                  step = examples_so_far / batch_rows;
    if (step < WARM_UP_STEPS || step % INTERVAL != 0)
        return SBDM_OK;
    /* It is as short as a few steps, and no stage of its own. */
    const sbdm_progress_fn progress = context->progress;
    context->progress = NULL;
    sbi_mark_t mark = sbi_scratch_begin(context);
    const sbdm_status_t status =
        sbi_scratch_end(context, mark, refill(t, batch_rows, (uint64_t)step));
    context->progress = progress;
    return status;
}

/* Each number has one chance of being known, which is drawn for the example, if its cell's state is
 * shown. */
static void write_covariates(const void *owner, int worker, int64_t index, uint64_t key,
                             const sbi_state_t *shown, float *covariates) {
    const sbi_training_set_t *set = ((const sbi_imputer_training_t *)owner)->set;
    const sbi_table_t *table = &set->model->fit->data;
    sbi_row_t row = sbi_copy_row(set, worker, index);
    row.latent = set->data.latent + index * table->dimension;
    for (int64_t k = 0; k < table->dimension; k++) {
        const int64_t slot = sbi_slot_of(table, k);
        if (key % STATES_BLANK_ODDS && sbi_happens(key, k, key) &&
            !sbi_is_missing(&set->table.cells[0], index, sbi_owner_of(table, slot)) &&
            sbi_part_has_number(&table->maps[slot], sbi_part_in(&table->states, shown, slot)))
            row.roles[k] = SBI_KNOWN;
    }
    sbi_write_known_numbers(set->model->fit->imputer, &row, covariates);
}

/* Each number has one chance of being known, whatever the states. */
static void draw_roles(const sbi_imputer_training_t *t, sbi_visit_t visit, const sbi_row_t *row) {
    const sbi_table_t *table = &t->set->model->fit->data;
    const sbi_cells_t *cells = &t->set->table.cells[0];
    const uint64_t key = sbi_mix(visit.key + 1), chance = key % NUMBERS_BLANK_ODDS ? key : 0;
    const bool complete = !t->refilled || (!visit.validating && t->refilled[visit.row] &&
                                           key / NUMBERS_BLANK_ODDS % ABSENT_ODDS);
    for (int64_t j = 0; !complete && table->states.count > 0 && j < table->slots; j++)
        if (sbi_is_missing(cells, visit.row, sbi_owner_of(table, j)))
            sbi_put_part(&table->states, row->states, j, SBI_HIDDEN);
    for (int64_t k = 0; k < table->dimension; k++) {
        const bool missing = sbi_is_missing(cells, visit.row, sbi_column_of(table, k));
        row->roles[k] = !complete && missing          ? SBI_ABSENT
                        : sbi_happens(key, k, chance) ? SBI_KNOWN
                                                      : SBI_DRAWN;
    }
}

/* What is diffused is a number less its guess, over the guess's spread. */
static const float *read_point(const void *owner, sbi_visit_t visit, sbi_given_t given) {
    const sbi_imputer_training_t *t = owner;
    const sbi_fit_t *fit = t->set->model->fit;
    const int64_t d = fit->data.dimension;
    const float *numbers = t->set->data.latent + visit.row * d;
    const sbi_row_t row = sbi_copy_row(t->set, visit.worker, visit.row);
    memcpy(row.latent, numbers, (size_t)d * sizeof *numbers);
    draw_roles(t, visit, &row);
    sbi_settle_row(fit, &row, given);
    for (int64_t k = 0; k < d; k++)
        row.latent[k] = (numbers[k] - row.latent[k]) / row.spreads[k];
    return row.latent;
}

sbdm_status_t sbi_imputer_training_init(sbi_training_set_t *set, sbi_imputer_training_t *t) {
    const sbi_cells_t *cells = &set->table.cells[0];
    *t = (sbi_imputer_training_t){
        set, .refilled = cells->missing ? sbi_scratch(set->context, cells->view->rows, sizeof(bool))
                                        : NULL};
    return cells->missing && !t->refilled ? SBDM_OUT_OF_MEMORY : SBDM_OK;
}

void sbi_imputer_masking(const sbi_imputer_training_t *t, sbi_masking_t *masking) {
    masking->owner = t;
    masking->write_covariates = write_covariates;
}

void sbi_imputer_denoising(sbi_imputer_training_t *t, sbi_denoising_t *denoising) {
    denoising->owner = t;
    denoising->read = read_point;
    denoising->prepare = t->refilled ? refill_if_due : NULL;
}
