/* Fits a model: the split, the tables, the networks, and then the report on its quality. */
#include "core/cpu.h"
#include "data/conditions.h"
#include "data/dataset.h"
#include "model/fit/stages.h"
#include "model/imputer/training.h"
#include "model/rules.h"
#include "train/phases.h"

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

/* An approximator with a fixed shape gets nothing found for it that would add to that. */
static sbdm_status_t fit_tables(sbi_training_set_t *set, const request_t *r) {
    sbi_fit_t *fit = set->model->fit;
    const sbi_split_t *split = &set->split;
    const sbdm_model_options_t *options = &set->model->options;
    const sbi_weighted_rows_t rows = {split->weights, split->groups, split->copies,
                                      split->training.rows, split->training.count};
    const sbi_scaling_t scaling = scaling_for(set->model, r);
    if (r->condition)
        SBI_TRY(sbi_fit_encoder(
            set->context, &fit->tables,
            (sbi_condition_request_t){set->table.cells[1], &set->table.declarations[1], rows,
                                      scaling == SBI_IDENTITY, options->least_people},
            &fit->condition, &set->condition));
    const bool any_shape = sbi_takes_any_shape(set->model->options.approximator);
    const sbi_table_request_t request = {set->table,
                                         rows,
                                         set->condition,
                                         scaling,
                                         .finds_states = any_shape,
                                         .finds_rules = any_shape || scaling == SBI_WHITEN ||
                                                        options->rule_count > 0,
                                         .keeps_columns = r->imputes,
                                         .least_people = options->least_people,
                                         .rule_count = options->rule_count,
                                         .rules = options->rules};
    SBI_TRY(sbi_table_fit(set->context, &fit->tables, &request, &fit->data, &set->data));
    fit->shares_class = any_shape && set->model->options.approximator;
    sbi_mark_t mark = sbi_scratch_begin(set->context);
    if (r->imputes)
        SBI_TRY(sbi_scratch_end(set->context, mark, sbi_fit_imputer(set)));
    sbi_fit_lay_out(set->model, fit);
    return sbi_scratch_end(set->context, mark, sbi_choose_features(set));
}

/* The fit borrows all that lies in the earlier one's tables. */
static sbdm_status_t take_tables(sbi_training_set_t *set, const sbi_fit_t *earlier) {
    sbi_fit_t *fit = set->model->fit;
    fit->data = earlier->data;
    fit->condition = earlier->condition;
    fit->imputer = earlier->imputer;
    fit->headings = earlier->headings;
    fit->shares_class = earlier->shares_class;
    sbi_fit_lay_out(set->model, fit);
    fit->diffusion.fourier = earlier->diffusion.fourier;
    if (set->table.cells[1].view)
        SBI_TRY(sbi_encode_conditions(set->context, &fit->condition, &set->table.cells[1],
                                      &set->condition));
    return sbi_table_encode_all(set->context, &fit->data, &set->table.cells[0],
                                set->table.cells[1].view, set->condition, true, &set->data);
}

static sbdm_status_t examine(sbi_training_set_t *set, const request_t *r) {
    SBI_TRY(sbi_split(set->context, &set->table, &r->dataset.rows, r->options.validation_share,
                      &set->split));
    return r->earlier ? take_tables(set, r->earlier) : fit_tables(set, r);
}

/* Sets *keep once the fit is whole, which it can be though it was cancelled. */
static sbdm_status_t build(sbdm_context_t *context, const sbdm_model_t *model, request_t *request,
                           bool *keep) {
    sbi_fit_t *fit = model->fit;
    const double start = sbi_seconds();
    SBI_TRY(sbi_drop_weightless(context, &request->dataset));
    sbi_training_set_t set = {context, model,
                              request->options.seed + sbi_mix((uint64_t)fit->resumptions),
                              .table = request->dataset.table};
    sbi_phases_t phases;
    sbi_phases_begin(context, &phases, 0, 0);
    SBI_TRY(sbi_phases_end(context, &phases, examine(&set, request)));
    fit->distances = sbi_take(context, &fit->memory, fit->data.columns, sizeof *fit->distances);
    if (!fit->distances)
        return SBDM_OUT_OF_MEMORY;
    const double seconds = request->options.seconds;
    request->options.seconds = fmax(seconds - (sbi_seconds() - start), LEAST_TRAINING * seconds);
    int64_t examples = 0;
    SBI_TRY(sbi_learn(&set, request->earlier, &request->options, &examples));
    const sbdm_status_t status = fit->record.report.stop == SBDM_STOP_CANCELLED
                                     ? SBDM_CANCELLED
                                     : sbi_assess_fit(&set, examples);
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
    SBI_TRY(sbi_check_declared_rules(context, &model->options, t));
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
    fit->resumptions = request->earlier ? request->earlier->resumptions + 1 : 0;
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
    if (missing && !model->fit->imputer)
        return SBI_REFUSE(context, "only an imputer can learn from rows with missing cells");
    return check_and_fit(
        context, model,
        &(request_t){data, missing, condition, model->fit->imputer != NULL, .earlier = model->fit},
        options);
}
