/* libFuzzer target: the reader of models and plans, and then one use of whatever it accepts. */
#include <sbdm/sbdm.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
    MOST_COLUMNS = 16
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Without this, almost no mutation of the data would get past the checksum. */
static void mend_checksum(char *file, size_t size) {
    static const char key[] = "\"crc32\":\"";
    uint64_t header;
    char *place = memmem(file, size, key, sizeof key - 1), text[9];
    if (!place || place + sizeof key + 8 > file + size)
        return;
    memcpy(&header, file, sizeof header);
    if (header > size - 8)
        return;
    (void)snprintf(text, sizeof text, "%08x",
                   (unsigned)crc32_z(0, (Bytef *)file + 8 + header, size - 8 - header));
    for (int i = 0; i < 8; i++)
        place[sizeof key - 1 + i] = text[i];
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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static sbdm_context_t *context;
    if (!context &&
        sbdm_context_create(&(sbdm_context_options_t){sizeof(sbdm_context_options_t), .threads = 1},
                            &context) != SBDM_OK)
        abort();
    char *file = malloc(size + !size);
    if (!file)
        abort();
    mend_checksum(memcpy(file, data, size), size);
    sbdm_model_t *model;
    dfm_plan_t *plan;
    sbdm_model_deserialize(context, file, size, NULL, &model);
    dfm_plan_deserialize(context, file, size, NULL, &plan);
    free(file);
    use(context, model, plan);
    sbdm_model_destroy(model);
    dfm_plan_destroy(plan);
    return 0;
}
