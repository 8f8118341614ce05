#include "table.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

double table_element(const sbdm_input_t *view, int64_t row, int64_t column) {
    const int64_t at =
        view->order == SBDM_ROW_MAJOR ? row * view->stride + column : row + column * view->stride;
    return view->type == SBDM_FLOAT32 ? ((const float *)view->data)[at]
                                      : ((const double *)view->data)[at];
}

/* One declaration for each column. The caller frees them. */
static sbdm_column_t *declare(const run_t *run, const char *option, int64_t count) {
    static const char *const answers[] = {"no", "yes", NULL};
    sbdm_column_t *columns = calloc((size_t)count + 1, sizeof *columns);
    if (!columns)
        quit(EXIT_FAILURE, "out of memory");
    for (int64_t j = 0; j < count; j++)
        columns[j] = (sbdm_column_t){sizeof *columns, j,
                                     .gaps = argument_choice(&run->arguments, "gaps", answers, 0)};
    const char *list = argument_text(&run->arguments, option);
    for (const char *next = list; next && *next;) {
        char *end;
        const int64_t j = strtoll(next, &end, 10);
        if (end == next || (*end && *end != ',') || j < 0 || j >= count)
            quit(EXIT_REFUSED,
                 "--%s is '%s', but must list columns from 0 to %" PRId64 ", with commas", option,
                 list, count - 1);
        columns[j].kind = SBDM_COLUMN_CATEGORY;
        next = end + (*end == ',');
    }
    return columns;
}

sbdm_model_t *table_model(const run_t *run, const sbdm_input_t *data,
                          const sbdm_input_t *condition) {
    const int64_t widths[2] = {data->columns, condition ? condition->columns : 0};
    sbdm_column_t *columns[2] = {declare(run, "categorical", widths[0]),
                                 declare(run, "condition-categorical", widths[1])};
    const sbdm_model_options_t options = {
        sizeof options, .columns = columns[0], .column_count = widths[0],
        .condition_columns = columns[1], .condition_column_count = widths[1]};
    sbdm_model_t *model;
    run_check(run, sbdm_model_create(run->context, &options, &model));
    free(columns[0]);
    free(columns[1]);
    return model;
}

sbdm_rows_t table_rows(run_t *run, int64_t count) {
    sbdm_rows_t rows = {sizeof rows, count, .weights = run_load(run, "weights")};
    const sbdm_input_t *groups = run_load(run, "groups");
    if (!groups)
        return rows;
    if (groups->rows != count || groups->columns != 1)
        quit(EXIT_REFUSED, "--groups needs one id for each row of the data");
    int64_t *ids = run_allocate(run, count, 1, SBDM_FLOAT64)->data;
    for (int64_t i = 0; i < count; i++) {
        const double id = table_element(groups, i, 0);
        if (id != rint(id) || fabs(id) > 0x1p53)
            quit(EXIT_REFUSED, "--groups is %g at row %" PRId64 ", but ids are whole numbers", id,
                 i);
        ids[i] = (int64_t)id;
    }
    rows.groups = ids;
    return rows;
}

static void describe_columns(const run_t *run, const sbdm_model_t *model) {
    cJSON *list = cJSON_AddArrayToObject(run->figures, "columns");
    for (int64_t j = 0; j < sbdm_model_columns(model); j++) {
        sbdm_column_report_t column = {.size = sizeof column};
        run_check(run, sbdm_model_column_report(run->context, model, j, &column));
        const run_t entry = {.figures = cJSON_CreateObject()};
        run_text(&entry, "kind", sbdm_column_kind_name(column.kind));
        run_count(&entry, "levels", column.levels);
        run_count(&entry, "modes", column.modes);
        run_figure(&entry, "distance", column.distance);
        cJSON_AddItemToArray(list, entry.figures);
    }
}

static void describe_rules(const run_t *run, const sbdm_model_t *model) {
    cJSON *list = cJSON_AddArrayToObject(run->figures, "rules");
    for (int64_t k = 0; k < sbdm_model_rule_count(model); k++) {
        char text[1024];
        size_t length;
        run_check(run, sbdm_model_rule_text(run->context, model, k, text, sizeof text, &length));
        cJSON_AddItemToArray(list, cJSON_CreateString(text));
    }
}

void table_describe_quality(const run_t *run, const sbdm_quality_t *q) {
    cJSON_AddBoolToObject(run->figures, "learned_nothing", q->learned_nothing);
    cJSON_AddBoolToObject(run->figures, "still_improving", q->still_improving);
    run_figure(run, "detection_auc", q->detection_auc);
    run_figure(run, "membership_auc", q->membership_auc);
    run_count(run, "groups", q->groups);
    run_count(run, "judged_rows", q->rows);
    run_count(run, "worst_column", q->worst_column);
    run_figure(run, "worst_distance", q->worst_distance);
    run_figure(run, "real_worst_distance", q->real_worst_distance);
    run_figure(run, "dependence_error", q->dependence_error);
    run_figure(run, "real_dependence_error", q->real_dependence_error);
    run_figure(run, "independent_dependence_error", q->independent_dependence_error);
    run_figure(run, "near_copies", q->near_copies);
    run_figure(run, "real_near_copies", q->real_near_copies);
}

void table_describe(const run_t *run, const sbdm_model_t *model) {
    sbdm_training_report_t report = {.size = sizeof report};
    sbdm_quality_t quality = {.size = sizeof quality};
    run_check(run, sbdm_model_training_report(run->context, model, &report));
    run_check(run, sbdm_model_quality(run->context, model, &quality));
    run_describe_training(run, &report);
    run_count(run, "sampler_steps", sbdm_model_default_steps(model));
    table_describe_quality(run, &quality);
    describe_columns(run, model);
    describe_rules(run, model);
}
