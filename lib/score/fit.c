/* Fits a model: units first, then the score. */
#include "linalg/symmetric.h"
#include "random/noise.h"
#include "score/denoising.h"
#include "score/model_private.h"

#include <string.h>

/* By default. The eigenvectors take seconds from here on. */
enum {
    MOST_WHITENED_COLUMNS = 2048
};

typedef struct {
    const sbdm_input_t *data;
    const uint8_t *missing;
    const sbdm_input_t *condition;
    bool imputes;
    bool resumes;
    sbdm_training_options_t options;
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

/* Fits the transform first, unless training is being resumed. */
static sbdm_status_t to_model_units(sbdm_context_t *context, sbi_fit_t *fit, const char *name,
                                    const sbdm_input_t *rows, sbi_features_t condition,
                                    sbi_scaling_t scaling, sbi_transform_t *transform,
                                    sbi_features_t *encoded) {
    sbi_mark_t mark = sbi_scratch_begin(context);
    if (fit->resumptions == 0)
        SBI_TRY(sbi_scratch_end(
            context, mark,
            sbi_transform_fit(context, &fit->memory, name, rows, condition, scaling, transform)));
    float *latent;
    transform->jitters = true;
    SBI_TRY(sbi_transform_encode_all(context, transform, name, rows, condition, &latent));
    transform->jitters = false;
    *encoded = (sbi_features_t){latent, transform->dimension};
    return SBDM_OK;
}

static sbdm_status_t learn(sbdm_context_t *context, const sbdm_model_t *model, sbi_fit_t *fit,
                           sbi_denoising_t *task, const sbdm_training_options_t *options) {
    const sbdm_shape_t shape = {.size = sizeof shape,
                                .inputs = task->data.columns,
                                .conditions = sbi_feature_count(fit),
                                .outputs = task->data.columns,
                                .batch_rows = options->batch_rows,
                                .training_rows = task->split.training.count,
                                .seed = options->seed};
    if (fit->resumptions > 0)
        SBI_TRY(sbi_instance_clone(context, model->options.approximator, &model->fit->instance,
                                   &shape, &fit->instance));
    else
        SBI_TRY(sbi_instance_for(context, model->options.approximator, &model->network, &shape,
                                 &fit->instance));
    sbi_regression_t regression = sbi_denoising_regression(task);
    regression.default_steps = sbi_default_steps(&shape);
    SBI_TRY(sbi_train(context, &fit->instance, &regression, options, &fit->record));
    memcpy(fit->energies, task->energies, sizeof fit->energies);
    return SBDM_OK;
}

static sbdm_status_t build(sbdm_context_t *context, const sbdm_model_t *model, sbi_fit_t *fit,
                           const request_t *request) {
    const sbdm_input_t *condition = request->condition;
    sbdm_input_t data = *request->data;
    sbi_denoising_t task = {.kernels = sbi_kernels(context->isa),
                            .seed = request->options.seed + sbi_mix((uint64_t)fit->resumptions),
                            .form = model->options.form,
                            .gaps_of = request->imputes ? &fit->data : NULL,
                            .missing = request->missing};
    const sbi_scaling_t scaling = scaling_for(model, request);
    if (scaling == SBI_WHITEN)
        SBI_TRY(sbi_check_integer(context, "the number of columns to whiten", data.columns, 1,
                                  SBI_MAX_ORDER));
    if (request->missing)
        SBI_TRY(sbi_fill_gaps(context, request->data, request->missing, &data));
    if (condition)
        SBI_TRY(to_model_units(context, fit, "condition", condition, (sbi_features_t){0},
                               scaling == SBI_IDENTITY ? SBI_IDENTITY : SBI_BY_COLUMN,
                               &fit->condition, &task.condition));
    SBI_TRY(to_model_units(context, fit, "data", &data, task.condition, scaling, &fit->data,
                           &task.data));
    if (fit->data.dimension == 0) {
        fit->record.report = (sbdm_training_report_t){
            .size = sizeof fit->record.report, .checkpoints = 1, .training_rows = data.rows};
        return SBDM_OK;
    }
    SBI_TRY(sbi_split(context, &data, condition, &request->options, &task.split));
    sbi_levels_init(&task.levels, &model->options);
    return learn(context, model, fit, &task, &request->options);
}

static sbdm_status_t check(sbdm_context_t *context, const sbdm_model_t *model,
                           const request_t *request) {
    SBI_TRY(sbi_require(context, "model", model));
    if (model->pretrained)
        return SBI_FAIL(context, SBDM_UNSUPPORTED, "a pretrained model cannot be fitted");
    if (request->imputes && model->options.scaling == SBDM_SCALING_WHITEN)
        return SBI_REFUSE(
            context, "an imputer cannot whiten, which would mix known columns with missing ones");
    SBI_TRY(sbi_check_with_gaps(context, "data", request->data, SBI_ANY, request->missing));
    SBI_TRY(sbi_check_domain_count(context, model, request->data->columns));
    SBI_TRY(sbi_check_domains(context, "data", model->options.domains, request->data,
                              request->missing));
    return request->condition ? sbi_check_input(context, "condition", request->condition,
                                                request->data->rows, SBI_ANY)
                              : SBDM_OK;
}

/* A resumed fit borrows the transforms of the one before. */
static void begin_fit(const sbdm_model_t *model, const request_t *request, sbi_fit_t *fit) {
    fit->imputes = request->imputes;
    sbi_transform_identity(&fit->data, request->data->columns, model->options.domains);
    sbi_transform_identity(&fit->condition, request->condition ? request->condition->columns : 0,
                           NULL);
    if (request->resumes) {
        fit->data = model->fit->data;
        fit->condition = model->fit->condition;
        fit->resumptions = model->fit->resumptions + 1;
    }
}

static sbdm_status_t check_and_fit(sbdm_context_t *context, sbdm_model_t *model, request_t *request,
                                   const sbdm_training_options_t *options) {
    SBI_TRY(sbi_read_training_options(context, options, &request->options));
    SBI_TRY(check(context, model, request));
    sbi_fit_t *fit = sbi_new_handle(context, sizeof *fit);
    if (!fit)
        return SBDM_OUT_OF_MEMORY;
    begin_fit(model, request, fit);
    sbi_mark_t mark = sbi_scratch_begin(context);
    const sbdm_status_t status =
        sbi_scratch_end(context, mark, build(context, model, fit, request));
    if (status != SBDM_OK) {
        sbi_fit_destroy(fit);
        return status;
    }
    if (request->resumes) {
        /* The old fit holds the transforms, so it takes in the new one, which is destroyed instead.
         */
        const sbi_fit_t old = *model->fit;
        *model->fit = *fit;
        model->fit->memory = old.memory;
        fit->instance = old.instance;
        sbi_fit_t *kept = model->fit;
        model->fit = fit;
        fit = kept;
    }
    sbi_fit_destroy(model->fit);
    model->fit = fit;
    return fit->record.report.stop == SBDM_STOP_CANCELLED ? SBDM_CANCELLED : SBDM_OK;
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
    SBI_TRY(sbi_check_condition(context, model, condition, data->rows));
    if (missing && !model->fit->imputes)
        return SBI_REFUSE(context, "only an imputer can learn from rows with missing cells");
    return check_and_fit(
        context, model,
        &(request_t){data, missing, condition, model->fit->imputes, .resumes = true}, options);
}
