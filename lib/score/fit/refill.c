/* What an imputer does about its data's missing cells, beyond leaving them out.
 *
 * Refills are stochastic EM. A network that only ever saw rows with absent cells would know the
 * law of complete rows least, though that is the one which it draws from. So as it trains, it keeps
 * drawing the missing cells of its own training rows, and then learns from those rows too. */
#include "score/fit/lessons.h"
#include "score/sample.h"

/* Refills then take about a third as long as training. */
enum {
    WARM_UP_STEPS = 320,
    INTERVAL = 16, /* steps between refills of a batch of rows */
    SAMPLER_STEPS = 16,
};

enum {
    MOST_GUESS_ROWS = 4096
};

sbdm_status_t sbi_fit_guesses(const sbi_lessons_t *l) {
    sbi_fit_t *fit = l->model->fit;
    const int64_t d = fit->data.dimension, rows = sbi_min(l->split.training.count, MOST_GUESS_ROWS);
    float *latent = sbi_scratch(l->context, rows * d, sizeof *latent);
    uint8_t *roles = sbi_scratch(l->context, rows * d, sizeof *roles);
    fit->loadings = sbi_take(l->context, &fit->tables, d, sizeof *fit->loadings);
    if (!latent || !roles || !fit->loadings)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t i = 0; i < rows; i++) {
        const int64_t row = sbi_row_among(&l->split.training, i, rows);
        for (int64_t k = 0; k < d; k++) {
            latent[i * d + k] = l->data.latent[row * d + k];
            roles[i * d + k] = sbi_is_missing(&l->table.cells[0], row, sbi_column_of(&fit->data, k))
                                   ? SBI_ABSENT
                                   : SBI_KNOWN;
        }
        sbi_mark_numberless(fit, l->data.states + row * fit->data.states.count, roles + i * d);
    }
    return sbi_fit_factors(l->context, rows, d, latent, roles, fit->loadings);
}

static bool has_missing(const sbi_cells_t *cells, int64_t row) {
    for (int64_t j = 0; j < cells->view->columns; j++)
        if (sbi_is_missing(cells, row, j))
            return true;
    return false;
}

/* Gives the number of rows listed. */
static int64_t next_rows(sbi_lessons_t *l, int64_t most, int64_t *rows) {
    const sbi_subset_t *training = &l->split.training;
    int64_t count = 0;
    for (int64_t tried = 0; tried < training->count && count < most; tried++) {
        const int64_t row = training->rows[l->next_refill++ % training->count];
        if (has_missing(&l->table.cells[0], row))
            rows[count++] = row;
    }
    return count;
}

static sbdm_status_t refill(sbi_lessons_t *l, int64_t most, uint64_t round) {
    sbdm_context_t *context = l->context;
    const sbi_table_t *table = &l->model->fit->data;
    int64_t *rows = sbi_scratch(context, most, sizeof *rows);
    double *values =
        sbi_scratch(context, most * table->columns + sbi_table_work(table), sizeof *values);
    if (!rows || !values)
        return SBDM_OUT_OF_MEMORY;
    const sbdm_output_t filled = sbdm_output_f64(values, next_rows(l, most, rows), table->columns);
    if (filled.rows == 0)
        return SBDM_OK;
    sbdm_sample_options_t options = sbi_sample_options(sbi_mix(sbi_derive_seed(l->seed, round)));
    options.steps = SAMPLER_STEPS;
    SBI_TRY(sbi_sample(
        context, l->model, &options,
        &(sbi_sampling_t){l->table.cells[1].view, &l->table.cells[0], 1, rows, &filled}));
    const sbdm_input_t view = sbi_as_input(&filled);
    for (int64_t i = 0; i < filled.rows; i++) {
        sbi_encoding_t encoding = {&(sbi_cells_t){.view = &view}, i, true,
                                   l->data.states + rows[i] * table->states.count,
                                   .work = values + most * table->columns};
        sbi_table_encode(table, &encoding, NULL, l->data.latent + rows[i] * table->dimension);
        l->refilled[rows[i]] = true;
    }
    return SBDM_OK;
}

sbdm_status_t sbi_refill(void *lessons, int64_t examples_so_far) {
    sbi_lessons_t *l = lessons;
    sbdm_context_t *context = l->context;
    const int64_t batch_rows = l->model->fit->instance.shape.batch_rows,
                  step = examples_so_far / batch_rows;
    if (step < WARM_UP_STEPS || step % INTERVAL != 0)
        return SBDM_OK;
    /* It is as short as a few steps, and no stage of its own. */
    const sbdm_progress_fn progress = context->progress;
    context->progress = NULL;
    sbi_mark_t mark = sbi_scratch_begin(context);
    const sbdm_status_t status =
        sbi_scratch_end(context, mark, refill(l, batch_rows, (uint64_t)step));
    context->progress = progress;
    return status;
}
