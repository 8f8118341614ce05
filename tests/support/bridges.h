/* Small plans that several tests fit. */
#ifndef TESTS_BRIDGES_H
#define TESTS_BRIDGES_H

#include "models.h"

static inline void destroy_plan(void *plan) {
    dfm_plan_destroy(plan);
}

/* At σ = 1 unless the options say otherwise. It is released when the test ends. */
static inline dfm_plan_t *small_plan(sbdm_context_t *context, dfm_plan_options_t options) {
    const double one = 1;
    options.size = sizeof options;
    options.network = &SMALL_NETWORK;
    options.sigma = options.sigma ? options.sigma : &one;
    dfm_plan_t *plan = NULL;
    assert_ok(dfm_plan_create(context, &options, &plan));
    return until_the_end(plan, destroy_plan);
}

static inline dfm_plan_t *fitted_plan(sbdm_context_t *context, dfm_plan_options_t options,
                                      const sbdm_input_t *source, const sbdm_input_t *target,
                                      int64_t steps) {
    dfm_plan_t *plan = small_plan(context, options);
    const sbdm_training_options_t training = steps_of_training(steps);
    assert_ok(dfm_plan_fit(context, plan, source, target, NULL, NULL, &training));
    return plan;
}

static inline dfm_transport_options_t along(const double *times, int64_t count) {
    dfm_transport_options_t options;
    dfm_transport_options_init(&options, sizeof options);
    options.times = times;
    options.time_count = count;
    options.keep = SBDM_KEEP_PATH;
    return options;
}

/* Each row holds one draw's whole path. */
static inline double *paths_of(sbdm_context_t *context, const dfm_plan_t *plan,
                               const sbdm_input_t *points, dfm_transport_options_t options) {
    const int64_t rows = points->rows * options.draws * options.time_count;
    double *paths = doubles(rows * points->columns);
    assert_ok(
        dfm_plan_transport(context, plan, points, &options, out64(paths, rows, points->columns)));
    return paths;
}

static inline sbdm_quality_t plan_quality(sbdm_context_t *context, const dfm_plan_t *plan,
                                          int64_t segment) {
    sbdm_quality_t quality = {.size = sizeof quality};
    assert_ok(dfm_plan_quality(context, plan, segment, &quality));
    return quality;
}

static inline dfm_report_t plan_report(sbdm_context_t *context, const dfm_plan_t *plan) {
    dfm_report_t report = {.size = sizeof report};
    assert_ok(dfm_plan_report(context, plan, &report));
    return report;
}

static inline double gaussian_cross(double a, double b, double sigma) {
    return 0.5 * (sqrt(4 * a * b + pow(sigma, 4)) - sigma * sigma);
}

static inline dfm_plan_t *small_course_plan(sbdm_context_t *context, dfm_plan_options_t options,
                                            dfm_course_t course, int64_t steps) {
    dfm_plan_t *plan = small_plan(context, options);
    const sbdm_training_options_t training = steps_of_training(steps);
    assert_ok(dfm_plan_fit_course(context, plan, &course, &training));
    return plan;
}

#endif
