#include "model/reader.h"

#include "data/conditions.h"
#include "score/scale.h"

static sbdm_status_t lay_out(sbdm_context_t *context, const sbi_fit_t *fit, int64_t rows,
                             sbi_row_workspace_t *w) {
    const sbi_discrete_t *discrete = &fit->discrete;
    const int64_t d = fit->data.dimension, variables = discrete->states.count,
                  work = sbi_max(sbi_encoder_work(&fit->data), sbi_encoder_work(&fit->condition));
    const int64_t floats = discrete->conditions + discrete->covariates + variables + 2 * d;
    const int64_t row_bytes =
        floats * (int64_t)sizeof(float) + variables * (int64_t)sizeof(sbi_state_t) + d;
    w->work = sbi_take_uncleared(context, &context->scratch,
                                 work + fit->data.columns + rows +
                                     sbi_divide_up(rows * row_bytes, sizeof(double)),
                                 sizeof(double));
    if (!w->work)
        return SBDM_OUT_OF_MEMORY;
    w->values = w->work + work;
    w->given = (int64_t *)(w->values + fit->data.columns);
    w->conditions = (float *)(w->given + rows);
    w->covariates = w->conditions + rows * discrete->conditions;
    w->state_noise = w->covariates + rows * discrete->covariates;
    w->latent = w->state_noise + rows * variables;
    w->spreads = w->latent + rows * d;
    w->states = (sbi_state_t *)(w->spreads + rows * d);
    w->roles = (uint8_t *)(w->states + rows * variables);
    return SBDM_OK;
}

sbdm_status_t sbi_reader_init(sbdm_context_t *context, const sbi_fit_t *fit,
                              const sbdm_input_t *condition, sbi_tiling_t tiling, sbi_reader_t *r) {
    *r = (sbi_reader_t){fit, condition,
                        .workspaces = sbi_scratch(context, tiling.workers, sizeof *r->workspaces)};
    if (!r->workspaces)
        return SBDM_OUT_OF_MEMORY;
    for (int worker = 0; worker < tiling.workers; worker++)
        SBI_TRY(lay_out(context, fit, tiling.rows, &r->workspaces[worker]));
    SBI_TRY(sbi_evaluator_init(context, &fit->diffusion, tiling, &r->score));
    return sbi_revealer_init(context, &fit->discrete, tiling, &r->revealer);
}

static sbdm_status_t probe(sbdm_context_t *context, const sbdm_model_t *model,
                           const sbdm_input_t *condition, sbi_span_t *span) {
    const int64_t rows = sbi_scale_probes(&model->fit->diffusion);
    sbi_reader_t reader;
    SBI_TRY(sbi_reader_init(context, model->fit, condition, (sbi_tiling_t){false, 1, rows, 1},
                            &reader));
    for (int64_t i = 0; i < rows; i++)
        sbi_start_row(&reader, 0, i, condition ? sbi_scattered_row(i, rows, condition->rows) : 0);
    sbi_settle_tile(&reader, 0, rows);
    return sbi_find_scale(&reader.score, &model->options, span);
}

sbdm_status_t sbi_find_span(sbdm_context_t *context, const sbdm_model_t *model,
                            const sbdm_input_t *condition, sbi_span_t *span) {
    *span = model->fit->diffusion.span;
    if (!model->pretrained || (model->options.horizon != 0 && model->options.last_time != 0))
        return SBDM_OK;
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark, probe(context, model, condition, span));
}

sbi_row_t sbi_reader_row(const sbi_reader_t *r, int worker, int64_t i) {
    const sbi_row_workspace_t *w = &r->workspaces[worker];
    const int64_t d = r->fit->data.dimension;
    return (sbi_row_t){w->conditions + i * r->fit->discrete.conditions,
                       w->states + i * r->fit->data.states.count, w->roles + i * d,
                       w->latent + i * d, w->spreads + i * d};
}

void sbi_start_row(const sbi_reader_t *r, int worker, int64_t i, int64_t row) {
    const sbi_row_workspace_t *w = &r->workspaces[worker];
    const sbi_row_t own = sbi_reader_row(r, worker, i);
    w->given[i] = row;
    memset(own.roles, SBI_DRAWN, (size_t)r->fit->data.dimension);
    for (int64_t k = 0; k < r->fit->data.states.count; k++)
        own.states[k] = SBI_HIDDEN;
    if (r->condition)
        sbi_encode_condition(&r->fit->condition, r->condition, r->condition->rows == 1 ? 0 : row,
                             w->work, w->conditions + i * r->fit->discrete.conditions);
}

static sbi_misfit_t read_cells(const sbi_reader_t *r, int worker, int64_t i,
                               const sbi_cells_t *cells, int64_t row, float *latent,
                               double *log_slope) {
    const sbi_row_t own = sbi_reader_row(r, worker, i);
    sbi_encoding_t encoding = {cells,
                               row,
                               false,
                               own.states,
                               log_slope,
                               .work = r->workspaces[worker].work,
                               .given = sbi_reader_given(r, worker, i)};
    return sbi_table_encode(&r->fit->data, &encoding, own.condition, latent);
}

sbi_misfit_t sbi_read_whole_row(const sbi_reader_t *r, int worker, int64_t i,
                                const sbdm_input_t *rows, int64_t row, float *latent,
                                double *log_slope) {
    return read_cells(r, worker, i, &(sbi_cells_t){.view = rows}, row, latent, log_slope);
}

void sbi_read_known(const sbi_reader_t *r, int worker, int64_t i, const sbi_cells_t *cells,
                    int64_t row) {
    const sbi_table_t *table = &r->fit->data;
    const sbi_row_t own = sbi_reader_row(r, worker, i);
    read_cells(r, worker, i, cells, row, own.latent, NULL);
    for (int64_t k = 0; k < table->dimension; k++)
        if (!sbi_is_missing(cells, row, sbi_column_of(table, k)))
            own.roles[k] = SBI_KNOWN;
    sbi_mark_numberless(table, own.states, own.roles);
}

sbi_state_tile_t sbi_state_tile(const sbi_reader_t *r, int worker, int64_t rows) {
    const sbi_row_workspace_t *w = &r->workspaces[worker];
    for (int64_t i = 0; r->fit->imputer && i < rows; i++) {
        const sbi_row_t row = sbi_reader_row(r, worker, i);
        sbi_write_known_numbers(r->fit->imputer, &row,
                                w->covariates + i * r->fit->discrete.covariates);
    }
    return (sbi_state_tile_t){worker,        rows,      w->covariates,
                              w->conditions, w->states, w->state_noise};
}

void sbi_settle_row(const sbi_fit_t *fit, const sbi_row_t *row, sbi_given_t given) {
    const int64_t width = fit->discrete.conditions;
    if (width > 0)
        memcpy(given.conditions, row->condition, (size_t)width * sizeof *given.conditions);
    sbi_mark_numberless(&fit->data, row->states, row->roles);
    sbi_state_features(&fit->data.states, row->states, given.covariates);
    for (int64_t k = 0; fit->diffusion.masked && k < fit->data.dimension; k++)
        given.drawn[k] = row->roles[k] == SBI_DRAWN;
    if (fit->imputer)
        sbi_write_guesses(fit->imputer, row, given.conditions + width);
}

void sbi_settle_tile(const sbi_reader_t *r, int worker, int64_t rows) {
    for (int64_t i = 0; i < rows; i++) {
        const sbi_row_t row = sbi_reader_row(r, worker, i);
        sbi_settle_row(r->fit, &row, sbi_evaluator_given(&r->score, worker, i));
    }
}
