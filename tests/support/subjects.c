#include "subjects.h"

enum {
    ROWS = 64,
    COLUMNS = 4
};

const char *const SUBJECT_NAMES[SUBJECTS] = {"model", "imputer", "plan", "potentials"};

static const sbdm_network_options_t NETWORK = {sizeof NETWORK, 6, 1, 0.05, -1, 17};
static const sbdm_training_options_t TRAINING = {sizeof TRAINING, .steps = 6, .batch_rows = 32,
                                                 .patience = 1};

typedef struct {
    double rows[ROWS][COLUMNS];
    double condition[ROWS];
    uint8_t missing[ROWS][COLUMNS];
} table_t;

static table_t table(void) {
    table_t t = {0};
    for (int i = 0; i < ROWS; i++) {
        t.condition[i] = i % 2;
        t.rows[i][0] = 10 * t.condition[i] + i % 3;
        t.rows[i][1] = exp(6 * pow(i / (double)ROWS, 3));
        t.rows[i][2] = t.rows[i][0] + t.rows[i][1];
        t.rows[i][3] = 7;
        t.missing[i][i % COLUMNS] = i % 5 < 2;
    }
    return t;
}

sbdm_status_t subject_create(sbdm_context_t *context, int kind, subject_t *subject) {
    static const sbdm_domain_t domains[COLUMNS] = {
        {0, 12, 1, 0}, {0, INFINITY, 0, 0}, {0, INFINITY, 0, 0}, {7, 7, 0, 0}};
    const sbdm_model_options_t model = {sizeof model, &NETWORK,
                                        .domains = kind == IMPUTER ? domains : NULL,
                                        .domain_count = kind == IMPUTER ? COLUMNS : 0};
    const dfm_plan_options_t plan = {sizeof plan, .network = &NETWORK, .both_directions = 1,
                                     .method = kind == MATCHING_PLAN ? DFM_METHOD_MATCHING
                                                                     : DFM_METHOD_POTENTIALS};
    *subject = (subject_t){0};
    return kind <= IMPUTER ? sbdm_model_create(context, &model, &subject->model)
                           : dfm_plan_create(context, &plan, &subject->plan);
}

sbdm_status_t subject_fit(sbdm_context_t *context, int kind, subject_t subject) {
    const table_t t = table();
    const sbdm_input_t rows = sbdm_input_f64(t.rows[0], ROWS, COLUMNS),
                       condition = sbdm_input_f64(t.condition, ROWS, 1);
    const sbdm_input_t source = sbdm_input_f64(t.rows[0], 12, COLUMNS),
                       target = sbdm_input_f64(t.rows[12], 15, COLUMNS);
    if (kind == WHITENED_MODEL)
        return sbdm_model_fit(context, subject.model, &rows, &condition, &TRAINING);
    if (kind == IMPUTER)
        return sbdm_model_fit_imputer(context, subject.model, &rows, t.missing[0], NULL, &TRAINING);
    return dfm_plan_fit(context, subject.plan, &source, &target, NULL, NULL, &TRAINING);
}

sbdm_status_t subject_use(sbdm_context_t *context, int kind, subject_t subject,
                          double values[SUBJECT_VALUES]) {
    const table_t t = table();
    const sbdm_input_t rows = sbdm_input_f64(t.rows[0], 4, COLUMNS),
                       condition = sbdm_input_f64(t.condition, 4, 1);
    const sbdm_output_t result = sbdm_output_f64(values, 4, COLUMNS);
    const sbdm_sample_options_t sampling = {
        .size = sizeof sampling, .steps = 5, .scheme = SBDM_SCHEME_EXPONENTIAL};
    const dfm_transport_options_t flow = {.size = sizeof flow,
                                          .draws = 1,
                                          .steps = 8,
                                          .times = (const double[]){0.1, 0.9},
                                          .time_count = 2,
                                          .deterministic = 1};
    if (kind == WHITENED_MODEL)
        return sbdm_model_sample(context, subject.model, &condition, &sampling, &result);
    if (kind == IMPUTER)
        return sbdm_model_impute(context, subject.model, &rows, t.missing[0], NULL, &sampling,
                                 &result);
    return dfm_plan_transport(context, subject.plan, &rows, &flow, &result);
}

sbdm_status_t subject_train_further(sbdm_context_t *context, int kind, subject_t subject) {
    const table_t t = table();
    const sbdm_input_t rows = sbdm_input_f64(t.rows[0], ROWS, COLUMNS),
                       condition = sbdm_input_f64(t.condition, ROWS, 1);
    if (kind <= IMPUTER)
        return sbdm_model_resume(context, subject.model, &rows, kind ? t.missing[0] : NULL,
                                 kind ? NULL : &condition, &TRAINING);
    return kind == MATCHING_PLAN
               ? dfm_plan_refine(context, subject.plan, DFM_ROUND_ALTERNATING, &TRAINING, NULL)
               : subject_fit(context, kind, subject);
}

sbdm_status_t subject_serialize(sbdm_context_t *context, subject_t subject, void *buffer,
                                size_t capacity, size_t *bytes) {
    return subject.model ? sbdm_model_serialize(context, subject.model, buffer, capacity, bytes)
                         : dfm_plan_serialize(context, subject.plan, buffer, capacity, bytes);
}

sbdm_status_t subject_deserialize(sbdm_context_t *context, int kind, const void *buffer,
                                  size_t bytes, subject_t *subject) {
    *subject = (subject_t){0};
    return kind <= IMPUTER ? sbdm_model_deserialize(context, buffer, bytes, NULL, &subject->model)
                           : dfm_plan_deserialize(context, buffer, bytes, NULL, &subject->plan);
}

void subject_destroy(subject_t subject) {
    sbdm_model_destroy(subject.model);
    dfm_plan_destroy(subject.plan);
}

subject_t fitted_subject(sbdm_context_t *context, int kind) {
    subject_t subject;
    assert_ok(subject_create(context, kind, &subject));
    assert_ok(subject_fit(context, kind, subject));
    return subject;
}
