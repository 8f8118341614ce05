/* Fits a model: the split, the tables, the networks, and then the report on its quality. */
#include "core/cpu.h"
#include "data/dataset.h"
#include "score/fit/lessons.h"
#include "train/phases.h"

#include <string.h>

/* By default. The eigenvectors take seconds from here on. */
enum {
    MOST_WHITENED_COLUMNS = 2048
};

/* Looking at the table comes out of a budget in seconds, but leaves this share of it. */
static const double LEAST_TRAINING = 0.25;

typedef struct {
    const sbdm_input_t *data;
    const uint8_t *missing;
    const sbdm_input_t *condition;
    bool imputes;
    const sbi_fit_t *earlier; /* to resume from */
    sbdm_training_options_t options;
    sbi_dataset_t dataset;
} request_t;

static sbi_scaling_t scaling_for(const sbdm_model_t *model, const request_t *request) {
    const sbdm_scaling_t asked = model->options.scaling;
    if (asked == SBDM_SCALING_NONE)
        return SBI_IDENTITY;
    if (asked == SBDM_SCALING_DEFAULT)
        return !request->imputes && request->data->columns <= MOST_WHITENED_COLUMNS ? SBI_WHITEN
                                                                                    : SBI_BY_COLUMN;
    return asked == SBDM_SCALING_WHITEN ? SBI_WHITEN : SBI_BY_COLUMN;
}

/* Fits the table first, unless training is being resumed. */
static sbdm_status_t encode(const sbi_lessons_t *l, const sbi_table_request_t *request,
                            sbi_table_t *table, sbi_encoded_t *encoded) {
    sbi_fit_t *fit = l->model->fit;
    if (fit->resumptions == 0)
        return sbi_table_fit(l->context, &fit->tables, request, table, encoded);
    return sbi_table_encode_all(l->context, table, &request->cells, request->condition, true,
                                encoded);
}

static sbdm_status_t encode_condition(sbi_lessons_t *l, sbi_table_request_t request) {
    sbi_table_t *table = &l->model->fit->condition;
    sbi_encoded_t encoded;
    request.cells = l->table.cells[1];
    request.declarations = &l->table.declarations[1];
    request.scaling = request.scaling == SBI_IDENTITY ? SBI_IDENTITY : SBI_BY_COLUMN;
    request.is_condition = true;
    SBI_TRY(encode(l, &request, table, &encoded));
    const int64_t rows = request.cells.view->rows, d = table->dimension,
                  width = sbi_table_feature_count(table);
    float *features =
        width > d ? sbi_scratch(l->context, rows * width, sizeof *features) : encoded.latent;
    if (!features)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t i = 0; width > d && i < rows; i++) {
        memcpy(features + i * width, encoded.latent + i * d, (size_t)d * sizeof *features);
        sbi_state_features(&table->states, encoded.states + i * table->states.count,
                           features + i * width + d);
    }
    l->condition = (sbi_features_t){features, width};
    return SBDM_OK;
}

/* A user's approximator may have a fixed shape, so nothing is found for it that would add to that.
 */
static sbdm_status_t examine(sbi_lessons_t *l, const request_t *r) {
    const sbi_split_t *split = &l->split;
    SBI_TRY(
        sbi_split(l->context, &l->table, &r->dataset.rows, r->options.validation_share, &l->split));
    sbi_table_request_t request = {
        l->table.cells[0],
        &l->table.declarations[0],
        {split->weights, split->groups, split->copies, split->training.rows, split->training.count},
        .scaling = scaling_for(l->model, r)};
    if (r->condition)
        SBI_TRY(encode_condition(l, request));
    request.condition = l->condition;
    request.finds_states = !l->model->options.approximator;
    request.finds_rules = request.finds_states || request.scaling == SBI_WHITEN;
    request.imputes = r->imputes;
    const sbi_table_t *table = &l->model->fit->data;
    SBI_TRY(encode(l, &request, &l->model->fit->data, &l->data));
    if (!r->imputes || r->earlier || table->scaling == SBI_IDENTITY || table->dimension < 2)
        return SBDM_OK;
    sbi_mark_t mark = sbi_scratch_begin(l->context);
    return sbi_scratch_end(l->context, mark, sbi_fit_guesses(l));
}

/* Sets *keep once the fit is whole, which it can be though it was cancelled. */
static sbdm_status_t build(sbdm_context_t *context, const sbdm_model_t *model, request_t *request,
                           bool *keep) {
    sbi_fit_t *fit = model->fit;
    const double start = sbi_seconds();
    SBI_TRY(sbi_drop_weightless(context, &request->dataset));
    sbi_lessons_t lessons = {context, model, sbi_kernels(context->isa),
                             request->options.seed + sbi_mix((uint64_t)fit->resumptions),
                             .table = request->dataset.table};
    sbi_phases_t phases;
    sbi_phases_begin(context, &phases, 0, 0);
    SBI_TRY(sbi_phases_end(context, &phases, examine(&lessons, request)));
    fit->distances = sbi_take(context, &fit->memory, fit->data.columns, sizeof *fit->distances);
    if (!fit->distances)
        return SBDM_OUT_OF_MEMORY;
    const double seconds = request->options.seconds;
    request->options.seconds = fmax(seconds - (sbi_seconds() - start), LEAST_TRAINING * seconds);
    SBI_TRY(sbi_learn(&lessons, request->earlier, &request->options));
    const sbdm_status_t status =
        fit->record.report.stop == SBDM_STOP_CANCELLED ? SBDM_CANCELLED : sbi_assess_fit(&lessons);
    *keep = status == SBDM_OK || status == SBDM_CANCELLED;
    return status;
}

static sbdm_status_t check(sbdm_context_t *context, const sbdm_model_t *model, request_t *r) {
    SBI_TRY(sbi_require(context, "model", model));
    if (model->pretrained)
        return SBI_FAIL(context, SBDM_UNSUPPORTED, "a pretrained model cannot be fitted");
    if (r->imputes && model->options.scaling == SBDM_SCALING_WHITEN)
        return SBI_REFUSE(
            context, "an imputer cannot whiten, which would mix known columns with missing ones");
    sbi_joined_t *t = &r->dataset.table;
    *t = (sbi_joined_t){{{"data", r->data, r->missing}, {"condition", r->condition, NULL}},
                        {model->declared, model->declared_condition}};
    SBI_TRY(sbi_check_cells(context, &t->cells[0], &t->declarations[0], SBI_ANY, SBI_ANY));
    if (r->condition)
        SBI_TRY(
            sbi_check_cells(context, &t->cells[1], &t->declarations[1], r->data->rows, SBI_ANY));
    SBI_TRY(sbi_check_widths(context, model, r->data->columns,
                             r->condition ? r->condition->columns : 0));
    for (int side = 0; side < (r->condition ? 2 : 1); side++)
        SBI_TRY(sbi_check_declared(context, &t->cells[side], &t->declarations[side]));
    return sbi_read_rows(context, r->options.rows, r->data->rows, &r->dataset.rows);
}

static sbdm_status_t check_and_fit(sbdm_context_t *context, sbdm_model_t *model, request_t *request,
                                   const sbdm_training_options_t *options) {
    SBI_TRY(sbi_read_training_options(context, options, true, &request->options));
    SBI_TRY(check(context, model, request));
    sbdm_model_t draft = *model;
    sbi_fit_t *fit = draft.fit = sbi_fit_create(context);
    if (!fit)
        return SBDM_OUT_OF_MEMORY;
    fit->imputes = request->imputes;
    if (request->earlier) {
        fit->data = request->earlier->data;
        fit->condition = request->earlier->condition;
        fit->loadings = request->earlier->loadings;
        fit->resumptions = request->earlier->resumptions + 1;
    }
    bool keep = false;
    sbi_mark_t mark = sbi_scratch_begin(context);
    const sbdm_status_t status =
        sbi_scratch_end(context, mark, build(context, &draft, request, &keep));
    if (keep && request->earlier) {
        /* The tables that it borrowed become its own. */
        fit->tables = model->fit->tables;
        model->fit->tables = (sbi_arena_t){0};
    }
    sbi_fit_destroy(keep ? model->fit : fit);
    model->fit = keep ? fit : model->fit;
    return status;
}

sbdm_status_t sbdm_model_fit(sbdm_context_t *context, sbdm_model_t *model, const sbdm_input_t *data,
                             const sbdm_input_t *condition,
                             const sbdm_training_options_t *options) {
    return check_and_fit(context, model, &(request_t){data, .condition = condition}, options);
}

sbdm_status_t sbdm_model_fit_imputer(sbdm_context_t *context, sbdm_model_t *model,
                                     const sbdm_input_t *data, const uint8_t *missing,
                                     const sbdm_input_t *condition,
                                     const sbdm_training_options_t *options) {
    return check_and_fit(context, model, &(request_t){data, missing, condition, .imputes = true},
                         options);
}

sbdm_status_t sbdm_model_resume(sbdm_context_t *context, sbdm_model_t *model,
                                const sbdm_input_t *data, const uint8_t *missing,
                                const sbdm_input_t *condition,
                                const sbdm_training_options_t *options) {
    SBI_TRY(sbi_require_fitted(context, model));
    SBI_TRY(sbi_check_view(context, "data", data, SBI_ANY, model->fit->data.columns));
    SBI_TRY(sbi_check_condition_shape(context, model, condition, data->rows));
    if (missing && !model->fit->imputes)
        return SBI_REFUSE(context, "only an imputer can learn from rows with missing cells");
    return check_and_fit(
        context, model,
        &(request_t){data, missing, condition, model->fit->imputes, .earlier = model->fit},
        options);
}
