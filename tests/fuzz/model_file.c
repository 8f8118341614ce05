/* libFuzzer target: the reader of models, plans and posteriors, and then one use of whatever it
 * accepts. */
#include "store/safetensors.h"

#include <sbdm/sbdm.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_COLUMNS = 16
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Without this, almost no mutation of the data would get past the checksum. */
static void mend_checksum(sbdm_context_t *context, char *file, size_t size) {
    sbi_archive_t archive = {context, .reading = true};
    sbi_mark_t mark = sbi_scratch_begin(context);
    if (sbi_parse_header(&archive, file, (int64_t)size) == SBDM_OK && *archive.checksum) {
        char right[SBI_CHECKSUM_BYTES];
        archive.data = file + size - archive.data_bytes;
        sbi_checksum(&archive, right);
        char *stored = memmem(file, size, archive.checksum, sizeof right - 1);
        if (stored)
            memcpy(stored, right, sizeof right - 1);
    }
    sbi_scratch_end(context, mark, SBDM_OK);
}

static void use(sbdm_context_t *context, const sbdm_model_t *model, const dfm_plan_t *plan) {
    static const double zeros[MOST_COLUMNS];
    double values[MOST_COLUMNS];
    dfm_report_t report = {.size = sizeof report};
    const int64_t columns = dfm_plan_report(context, plan, &report) == SBDM_OK
                                ? report.columns
                                : sbdm_model_columns(model);
    if (columns > MOST_COLUMNS || sbdm_model_condition_columns(model) > MOST_COLUMNS)
        return;
    const sbdm_input_t point = sbdm_input_f64(zeros, 1, columns),
                       condition = sbdm_input_f64(zeros, 1, sbdm_model_condition_columns(model));
    const sbdm_output_t result = sbdm_output_f64(values, 1, columns);
    const sbdm_sample_options_t options = {
        .size = sizeof options, .steps = 3, .scheme = SBDM_SCHEME_EXPONENTIAL};
    sbdm_model_sample(context, model, condition.columns ? &condition : NULL, &options, &result);
    dfm_plan_transport(context, plan, &point, NULL, &result);
}

static void use_posterior(sbdm_context_t *context, const sbdm_posterior_t *posterior) {
    static const double zeros[MOST_COLUMNS];
    double values[MOST_COLUMNS];
    const sbdm_model_t *model = sbdm_posterior_model(posterior);
    const sbdm_input_t seen = sbdm_input_f64(zeros, 1, sbdm_model_condition_columns(model));
    const sbdm_output_t drawn = sbdm_output_f64(values, 1, sbdm_model_columns(model));
    const sbdm_inference_options_t options = {.size = sizeof options, .particles = 16};
    if (seen.columns <= MOST_COLUMNS && drawn.columns <= MOST_COLUMNS)
        sbdm_posterior_sample(context, posterior, &seen, &options, &drawn);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static sbdm_context_t *context;
    if (!context &&
        sbdm_context_create(&(sbdm_context_options_t){sizeof(sbdm_context_options_t), .threads = 1},
                            &context) != SBDM_OK)
        abort();
    char *file = malloc(size + !size);
    if (!file)
        abort();
    mend_checksum(context, memcpy(file, data, size), size);
    sbdm_model_t *model;
    dfm_plan_t *plan;
    sbdm_model_deserialize(context, file, size, NULL, &model);
    dfm_plan_deserialize(context, file, size, NULL, &plan);
    sbdm_posterior_t *posterior;
    sbdm_posterior_deserialize(context, file, size, NULL, NULL, &posterior);
    free(file);
    use_posterior(context, posterior);
    sbdm_posterior_destroy(posterior);
    use(context, model, plan);
    sbdm_model_destroy(model);
    dfm_plan_destroy(plan);
    return 0;
}
