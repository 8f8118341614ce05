#include "subjects.h"

enum {
    ROWS = 64,
    RAW_ROWS = 520,
    COLUMNS = 4
};

const char *const SUBJECT_NAMES[SUBJECTS] = {"table",      "model",  "imputer",  "plan",
                                             "potentials", "course", "posterior"};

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
    if (kind == POSTERIOR)
        return sbdm_posterior_create(context,
                                     &(sbdm_posterior_options_t){sizeof(sbdm_posterior_options_t),
                                                                 &model,
                                                                 .route = SBDM_ROUTE_LIKELIHOOD},
                                     &subject->posterior);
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

static double parameter(int i) {
    return sin(1.7 * i) + 0.3 * sin(i * i);
}

static sbdm_status_t fit_posterior(sbdm_context_t *context, sbdm_posterior_t *posterior) {
    double parameters[ROWS], outputs[ROWS][2];
    for (int i = 0; i < ROWS; i++) {
        parameters[i] = parameter(i);
        outputs[i][0] = i % 9 == 0 ? NAN : parameters[i] + cos(3.1 * i);
        outputs[i][1] = -parameters[i] + cos(i * i);
    }
    const sbdm_input_t views[] = {sbdm_input_f64(parameters, ROWS, 1),
                                  sbdm_input_f64(outputs[0], ROWS, 2)};
    sbdm_training_options_t training = TRAINING;
    training.steps = 2;
    return sbdm_posterior_fit(context, posterior, views, views + 1, ROWS - 8, &training);
}

/* Differences of log-densities are free of the sampler's chance, which rounding can change. */
static sbdm_status_t use_posterior(sbdm_context_t *context, const sbdm_posterior_t *posterior,
                                   double values[SUBJECT_VALUES]) {
    double parameters[SUBJECT_VALUES];
    for (int i = 0; i < SUBJECT_VALUES; i++)
        parameters[i] = parameter(i) / 2;
    const sbdm_input_t points = sbdm_input_f64(parameters, SUBJECT_VALUES, 1),
                       trials = sbdm_input_f64((const double[]){0.5, -0.2, NAN, 0}, 2, 2);
    const sbdm_output_t result = sbdm_output_f64(values, SUBJECT_VALUES, 1);
    const sbdm_inference_options_t options = {sizeof options, .trials = 2, .particles = 16,
                                              .explicit_zeros = 1};
    const sbdm_status_t status =
        sbdm_posterior_log_density(context, posterior, &points, &trials, &options, &result);
    for (int i = SUBJECT_VALUES - 1; status == SBDM_OK && i >= 0; i--)
        values[i] -= values[0];
    return status;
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
    if (kind == POSTERIOR)
        return fit_posterior(context, subject.posterior);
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
    if (kind == POSTERIOR)
        return use_posterior(context, subject.posterior, values);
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
    if (subject.posterior)
        return sbdm_posterior_serialize(context, subject.posterior, buffer, capacity, bytes);
    return subject.model ? sbdm_model_serialize(context, subject.model, buffer, capacity, bytes)
                         : dfm_plan_serialize(context, subject.plan, buffer, capacity, bytes);
}

sbdm_status_t subject_deserialize(sbdm_context_t *context, int kind, const void *buffer,
                                  size_t bytes, subject_t *subject) {
    *subject = (subject_t){0};
    if (kind == POSTERIOR)
        return sbdm_posterior_deserialize(context, buffer, bytes, NULL, NULL, &subject->posterior);
    return kind <= IMPUTER ? sbdm_model_deserialize(context, buffer, bytes, NULL, &subject->model)
                           : dfm_plan_deserialize(context, buffer, bytes, NULL, &subject->plan);
}

sbdm_status_t subject_save(sbdm_context_t *context, subject_t subject, const char *path) {
    return subject.model  ? sbdm_model_save(context, subject.model, path)
           : subject.plan ? dfm_plan_save(context, subject.plan, path)
                          : sbdm_posterior_save(context, subject.posterior, path);
}

sbdm_status_t subject_load(sbdm_context_t *context, int kind, const char *path,
                           subject_t *subject) {
    *subject = (subject_t){0};
    return kind <= IMPUTER    ? sbdm_model_load(context, path, NULL, &subject->model)
           : kind < POSTERIOR ? dfm_plan_load(context, path, NULL, &subject->plan)
                              : sbdm_posterior_load(context, path, NULL, NULL, &subject->posterior);
}

void subject_destroy(subject_t subject) {
    sbdm_posterior_destroy(subject.posterior);
    sbdm_model_destroy(subject.model);
    dfm_plan_destroy(subject.plan);
}

subject_t fitted_subject(sbdm_context_t *context, int kind) {
    subject_t subject;
    assert_ok(subject_create(context, kind, &subject));
    assert_ok(subject_fit(context, kind, subject));
    return subject;
}
