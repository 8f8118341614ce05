/* The model's options, life and record. */
#include "model/model_private.h"

#include "approx/network.h"
#include "core/sized.h"
#include "data/conditions.h"
#include "metrics/quality.h"
#include "model/rules.h"
#include "process/ou.h"
#include "random/noise.h"

#include <inttypes.h>

static const double HORIZON_LEVEL = 20, LAST_LEVEL = 0.01;

/* Unscaled data may lie far from the origin, and takes longer to forget. */
static const double UNSCALED_HORIZON = 10;

void sbdm_model_options_init(sbdm_model_options_t *options, size_t size) {
    sbi_sized_init(options, size, NULL, 0);
}

static sbi_span_t default_span(sbdm_scaling_t scaling) {
    return (sbi_span_t){scaling == SBDM_SCALING_NONE ? UNSCALED_HORIZON
                                                     : sbi_time_at_level(HORIZON_LEVEL),
                        .last_time = sbi_time_at_level(LAST_LEVEL)};
}

void sbi_reopen_default_times(sbdm_model_t *model) {
    sbdm_model_options_t *o = &model->options;
    o->horizon = o->horizon == default_span(o->scaling).horizon ? 0 : o->horizon;
    o->last_time = o->last_time == default_span(o->scaling).last_time ? 0 : o->last_time;
}

static sbdm_status_t resolve(sbdm_context_t *context, sbdm_model_t *model) {
    sbdm_model_options_t *o = &model->options;
    const bool pretrained = model->pretrained;
    SBI_TRY(
        sbi_check_integer(context, "form", o->form, SBDM_FORM_DEFAULT, SBDM_FORM_RELATIVE_SCORE));
    SBI_TRY(
        sbi_check_integer(context, "scaling", o->scaling, SBDM_SCALING_DEFAULT, SBDM_SCALING_NONE));
    SBI_TRY(sbi_check_integer(context, "time_draw", o->time_draw, SBDM_TIME_DRAW_ADAPTIVE,
                              SBDM_TIME_DRAW_UNIFORM));
    if (pretrained)
        o->scaling = SBDM_SCALING_NONE;
    if (o->form == SBDM_FORM_DEFAULT)
        o->form = pretrained ? SBDM_FORM_RELATIVE_SCORE : SBDM_FORM_VELOCITY;
    sbi_span_t *span = &model->span;
    *span = default_span(o->scaling);
    span->horizon = o->horizon != 0 ? o->horizon : span->horizon;
    span->last_time = o->last_time != 0 ? o->last_time : span->last_time;
    double times[2];
    return sbdm_time_grid(context, SBDM_GRID_NOISE_LEVEL, span->horizon, span->last_time, 1, times);
}

static sbdm_status_t copy_training_times(sbdm_context_t *context, sbdm_model_t *model) {
    sbdm_model_options_t *o = &model->options;
    if (!o->training_times && o->training_time_count == 0)
        return SBDM_OK;
    SBI_TRY(sbi_require(context, "training_times", o->training_times));
    SBI_TRY(sbi_check_integer(context, "training_time_count", o->training_time_count, 1,
                              SBI_MAX_STEPS));
    double *times = sbi_take(context, &model->memory, o->training_time_count, sizeof *times);
    if (!times)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t k = 0; k < o->training_time_count; k++) {
        times[k] = o->training_times[k];
        SBI_TRY(sbi_check_real(context, "a time in training_times", times[k],
                               SBI_LEAST_NOISING_TIME, SBI_MAX_NOISING_TIME));
    }
    o->training_times = times;
    return SBDM_OK;
}

static sbdm_status_t declare(sbdm_context_t *context, sbdm_model_t *model) {
    sbdm_model_options_t *o = &model->options;
    SBI_TRY(sbi_read_declarations(context, &model->memory, "columns", o->columns, o->column_count,
                                  o->domains, o->domain_count, &model->declared));
    SBI_TRY(sbi_read_declarations(context, &model->memory, "condition_columns",
                                  o->condition_columns, o->condition_column_count, NULL, 0,
                                  &model->declared_condition));
    o->domains = NULL;
    o->column_count = model->declared.count;
    o->columns = o->column_count ? model->declared.columns : NULL;
    o->condition_column_count = model->declared_condition.count;
    o->condition_columns = o->condition_column_count ? model->declared_condition.columns : NULL;
    model->domain_count = o->domain_count;
    o->domain_count = 0;
    return SBDM_OK;
}

static sbdm_status_t configure(sbdm_context_t *context, sbdm_model_t *model,
                               const sbdm_model_options_t *given) {
    sbdm_model_options_t *o = &model->options;
    o->size = sizeof *o;
    SBI_TRY(sbi_sized_read(context, "options", given, o));
    if (model->pretrained)
        o->approximator = NULL;
    SBI_TRY(sbi_check_reserved(context, "options", o->reserved));
    SBI_TRY(resolve(context, model));
    SBI_TRY(copy_training_times(context, model));
    SBI_TRY(declare(context, model));
    SBI_TRY(sbi_check_integer(context, "least_people", o->least_people, 0, INT32_MAX));
    o->least_people = o->least_people ? o->least_people : SBI_LEAST_GROUPS;
    SBI_TRY(sbi_copy_declared_rules(context, &model->memory, o));
    SBI_TRY(sbi_read_network_options(context, o->network, &model->network));
    o->network = &model->network;
    if (o->approximator) {
        SBI_TRY(sbi_read_approximator(context, o->approximator, true, &model->approximator));
        o->approximator = &model->approximator;
    }
    return SBDM_OK;
}

sbdm_status_t sbi_check_widths(sbdm_context_t *context, const sbdm_model_t *model, int64_t columns,
                               int64_t condition_columns) {
    if (model->domain_count > 0 && model->domain_count != columns)
        return SBI_REFUSE(context, "the data has %" PRId64 " columns, but domain_count is %" PRId64,
                          columns, model->domain_count);
    SBI_TRY(sbi_check_width(context, "data", &model->declared, columns));
    return sbi_check_width(context, "condition", &model->declared_condition, condition_columns);
}

static sbdm_status_t adopt(sbdm_context_t *context, sbdm_model_t *model,
                           const sbdm_approximator_t *approximator, int64_t columns,
                           int64_t condition_columns) {
    SBI_TRY(sbi_check_integer(context, "columns", columns, 1, INT32_MAX));
    SBI_TRY(sbi_check_integer(context, "condition_columns", condition_columns, 0, INT32_MAX));
    SBI_TRY(sbi_check_widths(context, model, columns, condition_columns));
    SBI_TRY(sbi_read_approximator(context, approximator, false, &model->approximator));
    model->fit = sbi_fit_create(context);
    if (!model->fit)
        return SBDM_OUT_OF_MEMORY;
    sbi_fit_t *fit = model->fit;
    SBI_TRY(sbi_table_identity(context, &fit->tables, columns, &model->declared, &fit->data));
    SBI_TRY(sbi_table_identity(context, &fit->tables, condition_columns, &model->declared_condition,
                               &fit->condition));
    sbi_fit_lay_out(model, fit);
    const sbdm_shape_t shape = {sizeof shape, columns, condition_columns, columns, .batch_rows = 1};
    return sbi_instance_create(context, &model->approximator, &shape, &fit->diffusion.instance);
}

static sbdm_status_t begin_model(sbdm_context_t *context, sbdm_model_t **model) {
    if (model)
        *model = NULL;
    SBI_TRY(sbi_require(context, "model", model));
    *model = sbi_new_handle(context, sizeof **model);
    return *model ? SBDM_OK : SBDM_OUT_OF_MEMORY;
}

static sbdm_status_t end_model(sbdm_model_t **model, sbdm_status_t status) {
    if (status != SBDM_OK) {
        sbdm_model_destroy(*model);
        *model = NULL;
    }
    return status;
}

sbdm_status_t sbdm_model_create(sbdm_context_t *context, const sbdm_model_options_t *options,
                                sbdm_model_t **model) {
    SBI_TRY(begin_model(context, model));
    return end_model(model, configure(context, *model, options));
}

sbdm_status_t sbdm_model_create_pretrained(sbdm_context_t *context,
                                           const sbdm_approximator_t *approximator, int64_t columns,
                                           int64_t condition_columns,
                                           const sbdm_model_options_t *options,
                                           sbdm_model_t **model) {
    SBI_TRY(begin_model(context, model));
    (*model)->pretrained = true;
    sbdm_status_t status = configure(context, *model, options);
    if (status == SBDM_OK)
        status = adopt(context, *model, approximator, columns, condition_columns);
    return end_model(model, status);
}

sbi_fit_t *sbi_fit_create(sbdm_context_t *context) {
    sbi_fit_t *fit = sbi_new_handle(context, sizeof *fit);
    if (fit) {
        fit->tables.allocator = fit->memory.allocator;
        fit->quality = sbi_no_quality();
    }
    return fit;
}

void sbi_fit_lay_out(const sbdm_model_t *model, sbi_fit_t *fit) {
    const sbi_states_t *states = &fit->data.states;
    const int64_t conditions = sbi_table_feature_count(&fit->condition);
    fit->discrete =
        (sbi_discrete_t){*states, sbi_imputer_covariates(fit->imputer), .conditions = conditions};
    fit->diffusion = (sbi_diffusion_t){model->options.form,
                                       model->span,
                                       model->pretrained,
                                       fit->data.dimension,
                                       sbi_state_feature_count(states),
                                       conditions + sbi_imputer_conditions(fit->imputer),
                                       fit->imputer || states->count > 0,
                                       .fourier = sbi_score_fourier(fit->data.dimension)};
}

void sbi_fit_destroy(sbi_fit_t *fit) {
    if (!fit)
        return;
    sbi_instance_destroy(&fit->diffusion.instance);
    sbi_instance_destroy(&fit->discrete.instance);
    sbi_arena_free(&fit->tables);
    sbi_arena_free(&fit->memory);
}

void sbdm_model_destroy(sbdm_model_t *model) {
    if (!model)
        return;
    sbi_fit_destroy(model->fit);
    sbi_arena_free(&model->memory);
}

int64_t sbdm_model_columns(const sbdm_model_t *model) {
    return model && model->fit ? model->fit->data.columns : 0;
}

int64_t sbdm_model_condition_columns(const sbdm_model_t *model) {
    return model && model->fit ? model->fit->condition.columns : 0;
}

sbdm_status_t sbi_require_fitted(sbdm_context_t *context, const sbdm_model_t *model) {
    SBI_TRY(sbi_require(context, "model", model));
    return model->fit ? SBDM_OK
                      : SBI_FAIL(context, SBDM_NOT_READY, "the model has not been fitted");
}

sbdm_status_t sbi_check_condition_shape(sbdm_context_t *context, const sbdm_model_t *model,
                                        const sbdm_input_t *condition, int64_t rows) {
    const int64_t columns = model->fit->condition.columns;
    if (columns == 0)
        return condition ? SBI_REFUSE(context, "a condition was given, but the model takes none")
                         : SBDM_OK;
    if (!condition)
        return SBI_REFUSE(
            context, "condition is NULL, but the model needs one of %" PRId64 " columns", columns);
    const sbi_cells_t cells = {"condition", condition, NULL};
    return sbi_check_cells(context, &cells, &model->declared_condition,
                           condition->rows == 1 ? 1 : rows, columns);
}

sbdm_status_t sbi_check_condition(sbdm_context_t *context, const sbdm_model_t *model,
                                  const sbdm_input_t *condition, int64_t rows) {
    SBI_TRY(sbi_check_condition_shape(context, model, condition, rows));
    if (!condition)
        return SBDM_OK;
    const sbi_cells_t cells = {"condition", condition, NULL};
    SBI_TRY(sbi_check_declared(context, &cells, &model->declared_condition));
    return sbi_check_encodable(context, &model->fit->condition, &cells);
}

sbdm_status_t sbi_check_rows(sbdm_context_t *context, const sbdm_model_t *model, const char *name,
                             const sbdm_input_t *rows) {
    return sbi_check_cells(context, &(sbi_cells_t){name, rows, NULL}, &model->declared, SBI_ANY,
                           model->fit->data.columns);
}

sbdm_status_t sbdm_model_get_options(sbdm_context_t *context, const sbdm_model_t *model,
                                     sbdm_model_options_t *options) {
    SBI_TRY(sbi_require(context, "model", model));
    sbdm_model_options_t own = model->options;
    own.horizon = model->span.horizon;
    own.last_time = (model->fit ? model->fit->diffusion.span : model->span).last_time;
    return sbi_sized_write(context, "options", &own, options);
}

static sbdm_status_t require_record(sbdm_context_t *context, const sbdm_model_t *model) {
    SBI_TRY(sbi_require_fitted(context, model));
    if (model->pretrained)
        return SBI_FAIL(context, SBDM_NOT_READY, "a pretrained model has no record of a fit");
    return SBDM_OK;
}

sbdm_status_t sbdm_model_quality(sbdm_context_t *context, const sbdm_model_t *model,
                                 sbdm_quality_t *quality) {
    SBI_TRY(require_record(context, model));
    return sbi_sized_write(context, "quality", &model->fit->quality, quality);
}

sbdm_status_t sbdm_model_column_report(sbdm_context_t *context, const sbdm_model_t *model,
                                       int64_t column, sbdm_column_report_t *report) {
    SBI_TRY(require_record(context, model));
    const sbi_fit_t *fit = model->fit;
    SBI_TRY(sbi_check_integer(context, "column", column, 0, fit->data.columns - 1));
    sbdm_column_report_t own;
    sbi_table_describe_column(&fit->data, column, &own);
    own.distance = fit->quality.rows > 0 ? fit->distances[column] : NAN;
    return sbi_sized_write(context, "report", &own, report);
}

sbdm_status_t sbdm_model_training_report(sbdm_context_t *context, const sbdm_model_t *model,
                                         sbdm_training_report_t *report) {
    SBI_TRY(require_record(context, model));
    return sbi_sized_write(context, "report", &model->fit->record.report, report);
}

sbdm_status_t sbdm_model_loss_curve(sbdm_context_t *context, const sbdm_model_t *model,
                                    const sbdm_output_t *curve) {
    SBI_TRY(require_record(context, model));
    return sbi_write_loss_curve(context, &model->fit->record, curve);
}
