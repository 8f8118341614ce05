#include "subjects.h"

enum {
    ROWS = 64,
    RAW_ROWS = 520,
    COLUMNS = 4
};

const char *const SUBJECT_NAMES[SUBJECTS] = {"table", "model",      "imputer",
                                             "plan",  "potentials", "course"};

static const sbdm_network_options_t NETWORK = {sizeof NETWORK, 6, 1, 0.05, -1, 17, 1, 0, 0};
static const sbdm_training_options_t TRAINING = {sizeof TRAINING, .steps = 6, .batch_rows = 32,
                                                 .patience = 1, .explicit_zeros = 1};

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

static sbdm_status_t fit_raw(sbdm_context_t *context, sbdm_model_t *model, bool resumes) {
    double rows[RAW_ROWS][COLUMNS];
    for (int i = 0; i < RAW_ROWS; i++) {
        rows[i][0] = i % 130;
        rows[i][1] = i % 130 % 3;
        rows[i][2] = i % 7 == 0 ? 0 : i * 37 % 1009 / 100.0;
        rows[i][3] = i % 11 == 0 ? NAN : rows[i][2] + i * 101 % 997 / 7.0;
    }
    const sbdm_input_t data = sbdm_input_f64(rows[0], RAW_ROWS, COLUMNS);
    sbdm_training_options_t training = TRAINING;
    training.validation_share = resumes ? 0 : 0.02; /* so that resuming keeps its last step */
    return resumes ? sbdm_model_resume(context, model, &data, NULL, NULL, &training)
                   : sbdm_model_fit(context, model, &data, NULL, &training);
}

sbdm_status_t subject_create(sbdm_context_t *context, int kind, subject_t *subject) {
    static const sbdm_domain_t domains[COLUMNS] = {
        {0, 12, 1, 0}, {0, INFINITY, 0, 0}, {0, INFINITY, 0, 0}, {7, 7, 0, 0}};
    static const sbdm_column_t declared[] = {{sizeof *declared, 0, .kind = SBDM_COLUMN_CATEGORY},
                                             {sizeof *declared, 3, .gaps = 1}};
    const sbdm_model_options_t model = {sizeof model,
                                        &NETWORK,
                                        .columns = kind == RAW_TABLE ? declared : NULL,
                                        .column_count = kind == RAW_TABLE ? 2 : 0,
                                        .domains = kind == IMPUTER ? domains : NULL,
                                        .domain_count = kind == IMPUTER ? COLUMNS : 0};
    const dfm_plan_options_t plan = {sizeof plan,
                                     .network = &NETWORK,
                                     .method = kind == POTENTIALS_PLAN ? DFM_METHOD_POTENTIALS
                                                                       : DFM_METHOD_MATCHING,
                                     .save_points = kind == MATCHING_PLAN,
                                     .growth = kind == COURSE_PLAN,
                                     .growth_penalty = kind == COURSE_PLAN ? 1 : 0};
    *subject = (subject_t){0};
    return kind <= IMPUTER ? sbdm_model_create(context, &model, &subject->model)
                           : dfm_plan_create(context, &plan, &subject->plan);
}

static sbdm_status_t fit_course(sbdm_context_t *context, dfm_plan_t *plan, const table_t *t) {
    double times[ROWS];
    for (int i = 0; i < ROWS; i++)
        times[i] = i < 20 ? 0 : i < 40 ? 0.25 : 2;
    const sbdm_input_t views[] = {sbdm_input_f64(t->rows[0], ROWS, COLUMNS),
                                  sbdm_input_f64(times, ROWS, 1),
                                  sbdm_input_f64(t->condition, ROWS, 1),
                                  {t->rows[0], ROWS, 1, COLUMNS, SBDM_FLOAT64, SBDM_ROW_MAJOR},
                                  sbdm_input_f64((const double[]){1, 2, 5}, 3, 1)};
    const dfm_course_t course = {sizeof course, views,     views + 1,
                                 views + 2,     views + 3, .totals = views + 4};
    return dfm_plan_fit_course(context, plan, &course, &TRAINING);
}

sbdm_status_t subject_fit(sbdm_context_t *context, int kind, subject_t subject) {
    const table_t t = table();
    const sbdm_input_t rows = sbdm_input_f64(t.rows[0], ROWS, COLUMNS),
                       condition = sbdm_input_f64(t.condition, ROWS, 1);
    const sbdm_input_t source = sbdm_input_f64(t.rows[0], 12, COLUMNS),
                       target = sbdm_input_f64(t.rows[12], 15, COLUMNS);
    if (kind == RAW_TABLE)
        return fit_raw(context, subject.model, false);
    if (kind == WHITENED_MODEL)
        return sbdm_model_fit(context, subject.model, &rows, &condition, &TRAINING);
    if (kind == IMPUTER)
        return sbdm_model_fit_imputer(context, subject.model, &rows, t.missing[0], NULL, &TRAINING);
    if (kind == COURSE_PLAN)
        return fit_course(context, subject.plan, &t);
    return dfm_plan_fit(context, subject.plan, &source, &target, NULL, NULL, &TRAINING);
}

sbdm_status_t subject_use(sbdm_context_t *context, int kind, subject_t subject,
                          double values[SUBJECT_VALUES]) {
    const table_t t = table();
    const sbdm_input_t rows = sbdm_input_f64(t.rows[0], 4, COLUMNS),
                       condition = sbdm_input_f64(t.condition, 4, 1);
    const sbdm_output_t result = sbdm_output_f64(values, 4, COLUMNS);
    const sbdm_sample_options_t sampling = {.size = sizeof sampling,
                                            .steps = 5,
                                            .scheme = SBDM_SCHEME_EXPONENTIAL,
                                            .explicit_zeros = 1};
    const sbdm_input_t first_column = {t.rows[0], 4, 1, COLUMNS, SBDM_FLOAT64, SBDM_ROW_MAJOR};
    const dfm_transport_options_t flow = {.size = sizeof flow,
                                          .draws = 1,
                                          .steps = 8,
                                          .times = (const double[]){0.1, 0.9},
                                          .time_count = 2,
                                          .deterministic = 1,
                                          .labels = kind == COURSE_PLAN ? &condition : NULL,
                                          .conditions = kind == COURSE_PLAN ? &first_column : NULL};
    if (kind < IMPUTER)
        return sbdm_model_sample(context, subject.model, kind == RAW_TABLE ? NULL : &condition,
                                 &sampling, &result);
    if (kind == IMPUTER)
        return sbdm_model_impute(context, subject.model, &rows, t.missing[0], NULL, &sampling,
                                 &result);
    return dfm_plan_transport(context, subject.plan, &rows, &flow, &result);
}

sbdm_status_t subject_train_further(sbdm_context_t *context, int kind, subject_t subject) {
    const table_t t = table();
    const sbdm_input_t rows = sbdm_input_f64(t.rows[0], ROWS, COLUMNS),
                       condition = sbdm_input_f64(t.condition, ROWS, 1);
    if (kind == RAW_TABLE)
        return fit_raw(context, subject.model, true);
    if (kind <= IMPUTER)
        return sbdm_model_resume(context, subject.model, &rows,
                                 kind == IMPUTER ? t.missing[0] : NULL,
                                 kind == IMPUTER ? NULL : &condition, &TRAINING);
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
