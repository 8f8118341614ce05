/* Fits to raw tables. With one step of training, a model is just its table: the columns' own laws,
 * their correlations and their rules. */
#ifndef TESTS_TABLES_H
#define TESTS_TABLES_H

#include "models.h"

static inline sbdm_column_t category(int64_t index) {
    return (sbdm_column_t){sizeof(sbdm_column_t), index, .kind = SBDM_COLUMN_CATEGORY};
}

static inline sbdm_column_t date(int64_t index) {
    return (sbdm_column_t){sizeof(sbdm_column_t), index, .kind = SBDM_COLUMN_DATE};
}

static inline sbdm_column_t with_gaps(int64_t index) {
    return (sbdm_column_t){sizeof(sbdm_column_t), index, .gaps = 1};
}

/* Released when the test ends, as are the models below. */
static inline sbdm_model_t *model_with(sbdm_context_t *context, sbdm_model_options_t options) {
    options.size = sizeof options;
    options.network = &SMALL_NETWORK;
    sbdm_model_t *model = NULL;
    assert_ok(sbdm_model_create(context, &options, &model));
    return until_the_end(model, destroy_model);
}

static inline sbdm_model_t *declared_model(sbdm_context_t *context, const sbdm_column_t *columns,
                                           int64_t count) {
    return model_with(context, (sbdm_model_options_t){.columns = columns, .column_count = count});
}

static inline sbdm_model_t *fit_with(sbdm_context_t *context, sbdm_model_options_t options,
                                     const sbdm_input_t *data, const sbdm_input_t *condition) {
    sbdm_model_t *model = model_with(context, options);
    const sbdm_training_options_t training = steps_of_training(1);
    assert_ok(sbdm_model_fit(context, model, data, condition, &training));
    return model;
}

static inline sbdm_model_t *fit_declared(sbdm_context_t *context, const sbdm_input_t *data,
                                         const sbdm_column_t *columns, int64_t count,
                                         int64_t steps) {
    sbdm_model_t *model = declared_model(context, columns, count);
    const sbdm_training_options_t options = steps_of_training(steps);
    assert_ok(sbdm_model_fit(context, model, data, NULL, &options));
    return model;
}

static inline sbdm_model_t *fit_table(sbdm_context_t *context, const double *table, int64_t rows,
                                      int64_t columns) {
    return fit_declared(context, in64(table, rows, columns), NULL, 0, 1);
}

/* A few steps of the sampler are enough for a model that is so nearly Gaussian. */
static inline double *quick_samples(sbdm_context_t *context, const sbdm_model_t *model,
                                    int64_t count) {
    const int64_t columns = sbdm_model_columns(model);
    const sbdm_sample_options_t options = {
        .size = sizeof options, .steps = 8, .scheme = SBDM_SCHEME_SECOND_ORDER_ODE};
    double *samples = doubles(count * columns);
    assert_ok(sbdm_model_sample(context, model, NULL, &options, out64(samples, count, columns)));
    return samples;
}

static inline sbdm_column_report_t column_of(sbdm_context_t *context, const sbdm_model_t *model,
                                             int64_t column) {
    sbdm_column_report_t report = {.size = sizeof report};
    assert_ok(sbdm_model_column_report(context, model, column, &report));
    return report;
}

static inline sbdm_quality_t quality_of(sbdm_context_t *context, const sbdm_model_t *model) {
    sbdm_quality_t quality = {.size = sizeof quality};
    assert_ok(sbdm_model_quality(context, model, &quality));
    return quality;
}

static inline double log_density_of(sbdm_context_t *context, const sbdm_model_t *model,
                                    const double *row) {
    double value = 0;
    assert_ok(sbdm_model_log_density(context, model, in64(row, 1, sbdm_model_columns(model)), NULL,
                                     NULL, out64(&value, 1, 1), NULL));
    return value;
}

/* Of a column's values, those from `least` to `most`. */
static inline double share_within(const double *table, int64_t rows, int64_t columns, int64_t j,
                                  double least, double most) {
    int64_t count = 0;
    for (int64_t i = 0; i < rows; i++)
        count += isgreaterequal(table[i * columns + j], least) &&
                 islessequal(table[i * columns + j], most);
    return (double)count / (double)rows;
}

static inline double exponential(void) {
    return -log(uniform());
}

static inline double below(int count) {
    return floor(count * uniform());
}

typedef void make_fn(double *row);
typedef bool holds_fn(const double *row);

static inline double *rows_from(make_fn *make, int64_t rows, int64_t columns) {
    double *table = doubles(rows * columns);
    for (int64_t i = 0; i < rows; i++)
        make(table + i * columns);
    return table;
}

static inline double share_that(holds_fn *holds, const double *table, int64_t rows,
                                int64_t columns) {
    int64_t count = 0;
    for (int64_t i = 0; i < rows; i++)
        count += holds(table + i * columns);
    return (double)count / (double)rows;
}

/* Released when the test ends. */
static inline sbdm_model_t *through_a_file(sbdm_context_t *context, const sbdm_model_t *model) {
    size_t bytes;
    assert_ok(sbdm_model_serialize(context, model, NULL, 0, &bytes));
    void *file = memory((int64_t)bytes, 1);
    assert_ok(sbdm_model_serialize(context, model, file, bytes, &bytes));
    sbdm_model_t *loaded = NULL;
    assert_ok(sbdm_model_deserialize(context, file, bytes, NULL, &loaded));
    return until_the_end(loaded, destroy_model);
}

#endif
