/* Small models and data that several tests fit. */
#ifndef TESTS_MODELS_H
#define TESTS_MODELS_H

#include "support.h"

static const sbdm_network_options_t SMALL_NETWORK = {
    sizeof SMALL_NETWORK, 48, 2, 0, -1, 17, 1, 0, 0};

static inline sbdm_training_options_t steps_of_training(int64_t steps) {
    sbdm_training_options_t options;
    sbdm_training_options_init(&options, sizeof options);
    options.steps = steps;
    return options;
}

static inline sbdm_model_t *small_model(sbdm_context_t *context) {
    const sbdm_model_options_t options = {.size = sizeof options, .network = &SMALL_NETWORK};
    sbdm_model_t *model = NULL;
    assert_ok(sbdm_model_create(context, &options, &model));
    return model;
}

/* In the data's own units, where no map of a column does the network's work for it. */
static inline sbdm_model_t *unscaled_model(sbdm_context_t *context) {
    const sbdm_model_options_t options = {sizeof options, &SMALL_NETWORK,
                                          .scaling = SBDM_SCALING_NONE, .horizon = 3};
    sbdm_model_t *model = NULL;
    assert_ok(sbdm_model_create(context, &options, &model));
    return model;
}

static inline sbdm_model_t *fitted_model(sbdm_context_t *context, const sbdm_input_t *data,
                                         const sbdm_input_t *condition, int64_t steps) {
    sbdm_model_t *model = small_model(context);
    sbdm_training_options_t options = steps_of_training(steps);
    if (steps < 500)
        options.validation_share = 0; /* so short a fit could otherwise keep its zero start */
    assert_ok(sbdm_model_fit(context, model, data, condition, &options));
    return model;
}

static inline double *samples_of(sbdm_context_t *context, const sbdm_model_t *model,
                                 const sbdm_input_t *condition, int64_t count) {
    const int64_t columns = sbdm_model_columns(model);
    double *samples = doubles(count * columns);
    const sbdm_sample_options_t seed_0 = {sizeof seed_0, .scheme = SBDM_SCHEME_DEFAULT,
                                          .explicit_zeros = 1};
    assert_ok(
        sbdm_model_sample(context, model, condition, &seed_0, out64(samples, count, columns)));
    return samples;
}

static inline void destroy_model(void *model) {
    sbdm_model_destroy(model);
}

static inline void destroy_mixture(void *mixture) {
    sbdm_mixture_destroy(mixture);
}

/* A mixture with its exact score as a model. Both are released when the test ends. */
typedef struct {
    sbdm_mixture_t *mixture;
    sbdm_approximator_t score;
    sbdm_model_t *model;
} exact_t;

static inline exact_t exact_model(sbdm_context_t *context, const sbdm_input_t *weights,
                                  const sbdm_input_t *means, const sbdm_input_t *covariances,
                                  const sbdm_model_options_t *options) {
    exact_t e = {.score.size = sizeof e.score};
    assert_ok(sbdm_mixture_create(context, weights, means, covariances, &e.mixture));
    assert_ok(
        sbdm_mixture_approximator(context, until_the_end(e.mixture, destroy_mixture), &e.score));
    assert_ok(
        sbdm_model_create_pretrained(context, &e.score, means->columns, 0, options, &e.model));
    until_the_end(e.model, destroy_model);
    return e;
}

/* Normal draws with exactly this mean and variance. */
static inline double *normal_with(int64_t count, double mean, double variance) {
    double *values = normal_doubles(count);
    const double centre = mean_of(values, count, 1, 0),
                 scale = sqrt(variance / covariance_of(values, count, 1, 0, 0));
    for (int64_t i = 0; i < count; i++)
        values[i] = mean + scale * (values[i] - centre);
    return values;
}

/* 0.3 N(−2, 0.4²) + 0.7 N(1, 0.4²) */
static inline double *two_modes(int64_t count) {
    double *values = doubles(count);
    for (int64_t i = 0; i < count; i++)
        values[i] = (i % 10 < 3 ? -2 : 1) + 0.4 * normal();
    return values;
}

/* The Kolmogorov distance from that law. The Gaussian with its moments is at 0.23. */
static inline double distance_from_two_modes(const double *values, int64_t count) {
    double largest = 0;
    for (int step = -70; step <= 50; step++) {
        const double x = step / 20.0, scale = 0.4 * M_SQRT2;
        double below = 0;
        for (int64_t i = 0; i < count; i++)
            below += values[i] < x;
        const double truth = 0.15 * erfc((-2 - x) / scale) + 0.35 * erfc((1 - x) / scale);
        largest = fmax(largest, fabs(below / (double)count - truth));
    }
    return largest;
}

#endif
