/* Fits a model: units first, then the score. */
#include "approx/network.h"
#include "linalg/symmetric.h"
#include "score/denoising.h"
#include "score/model.h"

enum {
    MOST_WHITENED_COLUMNS = 2048, /* by default: the eigenvectors take seconds from here on */
    EPOCHS = 400,
    LEAST_STEPS = 2000,
    MOST_STEPS = 20000,
};

static sbi_scaling_t scaling_for(const sbdm_model_t *model, int64_t columns) {
    const sbdm_scaling_t asked = model->options.scaling;
    if (asked == SBDM_SCALING_NONE)
        return SBI_IDENTITY;
    if (asked == SBDM_SCALING_DEFAULT)
        return columns <= MOST_WHITENED_COLUMNS ? SBI_WHITEN : SBI_BY_COLUMN;
    return asked == SBDM_SCALING_WHITEN ? SBI_WHITEN : SBI_BY_COLUMN;
}

static sbdm_status_t to_model_units(sbdm_context_t *context, sbi_fit_t *fit, const char *name,
                                    const sbdm_input_t *rows, sbi_features_t condition,
                                    sbi_scaling_t scaling, sbi_transform_t *transform,
                                    sbi_features_t *encoded) {
    sbi_mark_t mark = sbi_scratch_begin(context);
    SBI_TRY(sbi_scratch_end(
        context, mark,
        sbi_transform_fit(context, &fit->memory, name, rows, condition, scaling, transform)));
    float *latent;
    SBI_TRY(sbi_transform_encode_all(context, transform, name, rows, condition, &latent));
    *encoded = (sbi_features_t){latent, transform->dimension};
    return SBDM_OK;
}

static sbdm_status_t learn(sbdm_context_t *context, const sbdm_model_t *model, sbi_fit_t *fit,
                           sbi_denoising_t *task, const sbdm_training_options_t *options) {
    sbdm_approximator_t slots = model->approximator;
    if (!model->options.approximator) {
        slots.size = sizeof slots;
        SBI_TRY(sbdm_network_approximator(context, &model->network, &slots));
    }
    const sbdm_shape_t shape = {.size = sizeof shape,
                                .inputs = task->data.columns,
                                .conditions = task->condition.columns,
                                .outputs = task->data.columns,
                                .batch_rows = options->batch_rows,
                                .training_rows = task->split.training.count,
                                .seed = options->seed};
    SBI_TRY(sbi_instance_create(context, &slots, &shape, &fit->instance));
    sbi_regression_t regression = sbi_denoising_regression(task);
    regression.default_steps =
        sbi_clamp(EPOCHS * shape.training_rows / shape.batch_rows, LEAST_STEPS, MOST_STEPS);
    return sbi_train(context, &fit->instance, &regression, options, &fit->record);
}

static sbdm_status_t build(sbdm_context_t *context, const sbdm_model_t *model, sbi_fit_t *fit,
                           const sbdm_input_t *data, const sbdm_input_t *condition,
                           const sbdm_training_options_t *options) {
    sbi_denoising_t task = {
        .kernels = sbi_kernels(context->isa), .seed = options->seed, .form = model->options.form};
    const sbi_scaling_t scaling = scaling_for(model, data->columns);
    if (scaling == SBI_WHITEN)
        SBI_TRY(sbi_check_integer(context, "the number of columns to whiten", data->columns, 1,
                                  SBI_MAX_ORDER));
    if (condition)
        SBI_TRY(to_model_units(context, fit, "condition", condition, (sbi_features_t){0},
                               scaling == SBI_IDENTITY ? SBI_IDENTITY : SBI_BY_COLUMN,
                               &fit->condition, &task.condition));
    SBI_TRY(to_model_units(context, fit, "data", data, task.condition, scaling, &fit->data,
                           &task.data));
    if (fit->data.dimension == 0) {
        fit->record.report = (sbdm_training_report_t){
            .size = sizeof fit->record.report, .checkpoints = 1, .training_rows = data->rows};
        return SBDM_OK;
    }
    SBI_TRY(sbi_split(context, data, condition, options, &task.split));
    sbi_levels_init(&task.levels, &model->options);
    return learn(context, model, fit, &task, options);
}

sbdm_status_t sbdm_model_fit(sbdm_context_t *context, sbdm_model_t *model, const sbdm_input_t *data,
                             const sbdm_input_t *condition, const sbdm_training_options_t *given) {
    sbdm_training_options_t options;
    SBI_TRY(sbi_require(context, "model", model));
    if (model->pretrained)
        return SBI_FAIL(context, SBDM_UNSUPPORTED, "a pretrained model cannot be fitted");
    SBI_TRY(sbi_read_training_options(context, given, &options));
    SBI_TRY(sbi_check_input(context, "data", data, SBI_ANY, SBI_ANY));
    if (condition)
        SBI_TRY(sbi_check_input(context, "condition", condition, data->rows, SBI_ANY));

    sbi_fit_t *fit = sbi_new_handle(context, sizeof *fit);
    if (!fit)
        return SBDM_OUT_OF_MEMORY;
    sbi_mark_t mark = sbi_scratch_begin(context);
    const sbdm_status_t status =
        sbi_scratch_end(context, mark, build(context, model, fit, data, condition, &options));
    if (status != SBDM_OK) {
        sbi_fit_destroy(fit);
        return status;
    }
    sbi_fit_destroy(model->fit);
    model->fit = fit;
    return fit->record.report.stop == SBDM_STOP_CANCELLED ? SBDM_CANCELLED : SBDM_OK;
}
