/* Gaussian mixtures against the two-dimensional closed form. */
#include "models.h"

static const double WEIGHTS[] = {1, 3}, MEANS[2][2] = {{-1, 0.5}, {1.5, 0}};
static const double COVARIANCES[2][4] = {{0.5, 0.3, 0.3, 0.4}, {0.2, -0.1, -0.1, 1.1}};

static double log_density(double time, double x, double y) {
    const double a = exp(-time), noise = 1 - a * a;
    double density = 0;
    for (int k = 0; k < 2; k++) {
        const double *c = COVARIANCES[k], u = x - a * MEANS[k][0], v = y - a * MEANS[k][1];
        const double xx = a * a * c[0] + noise, xy = a * a * c[1], yy = a * a * c[3] + noise;
        const double det = xx * yy - xy * xy;
        density += WEIGHTS[k] / 4 * exp(-(yy * u * u - 2 * xy * u * v + xx * v * v) / (2 * det)) /
                   (2 * M_PI * sqrt(det));
    }
    return log(density);
}

static sbdm_mixture_t *plane_mixture(sbdm_context_t *context) {
    sbdm_mixture_t *mixture = NULL;
    assert_ok(sbdm_mixture_create(context, in64(WEIGHTS, 2, 1), in64(MEANS[0], 2, 2),
                                  in64(COVARIANCES[0], 4, 2), &mixture));
    return mixture;
}

static void the_density_matches(void **state) {
    sbdm_context_t *context = *state;
    sbdm_mixture_t *mixture = plane_mixture(context);
    double *points = normal_doubles(400), values[200];
    assert_ok(
        sbdm_mixture_log_density(context, mixture, in64(points, 200, 2), out64(values, 200, 1)));
    for (int64_t i = 0; i < 200; i++)
        assert_near(values[i], log_density(0, points[2 * i], points[2 * i + 1]), 1e-12);
    sbdm_mixture_destroy(mixture);
}

static void the_score_and_its_gradient_match_finite_differences(void **state) {
    sbdm_context_t *context = *state;
    sbdm_mixture_t *mixture = plane_mixture(context);
    sbdm_approximator_t slots = {.size = sizeof slots};
    size_t bytes = 0;
    assert_ok(sbdm_mixture_approximator(context, mixture, &slots));
    assert_ok(slots.scratch_size(mixture, 1, &bytes));
    for (int trial = 0; trial < 50; trial++) {
        float time = (float)uniform(), score[2], gradient[2];
        const float *p = normal_floats(2);
        const sbdm_batch_t batch = {sizeof batch,
                                    1,
                                    2,
                                    0,
                                    2,
                                    &time,
                                    p,
                                    NULL,
                                    score,
                                    memory((int64_t)bytes, 1),
                                    .cotangents = (float[]){1, 0},
                                    .input_gradients = gradient};
        assert_ok(slots.input_gradient(mixture, &batch));
        const double h = 1e-4;
        double f[3][3];
        for (int i = 0; i < 9; i++)
            f[i / 3][i % 3] =
                log_density(time, p[0] + h * (int)(i / 3 - 1), p[1] + h * (i % 3 - 1));
        assert_near(score[0], (f[2][1] - f[0][1]) / h + 2 * p[0], 1e-5);
        assert_near(score[1], (f[1][2] - f[1][0]) / h + 2 * p[1], 1e-5);
        assert_near(gradient[0], 2 * (f[2][1] - 2 * f[1][1] + f[0][1]) / (h * h) + 2, 1e-4);
        assert_near(gradient[1], (f[2][2] - f[2][0] - f[0][2] + f[0][0]) / (2 * h * h), 1e-4);
    }
    sbdm_mixture_destroy(mixture);
}

static void every_scheme_samples_a_mixture_from_its_exact_score(void **state) {
    sbdm_context_t *context = *state;
    enum {
        DRAWS = 6000
    };
    sbdm_mixture_t *mixture = NULL;
    sbdm_model_t *model = NULL;
    sbdm_approximator_t slots = {.size = sizeof slots};
    assert_ok(sbdm_mixture_create(context, in64((double[]){3, 7}, 2, 1),
                                  in64((double[]){-2, 1}, 2, 1), in64((double[]){0.16, 0.16}, 2, 1),
                                  &mixture));
    assert_ok(sbdm_mixture_approximator(context, mixture, &slots));
    assert_refused(sbdm_model_create_pretrained(context, &slots, 2, 0, NULL, &model),
                   "columns is 2");
    assert_ok(sbdm_model_create_pretrained(context, &slots, 1, 0, NULL, &model));
    double *samples = doubles(DRAWS);
    for (sbdm_scheme_t scheme = 0; scheme <= SBDM_SCHEME_EULER_MARUYAMA; scheme++) {
        const sbdm_sample_options_t options = {.size = sizeof options,
                                               .scheme = scheme,
                                               .steps =
                                                   scheme < SBDM_SCHEME_EXPONENTIAL ? 48 : 300};
        assert_ok(sbdm_model_sample(context, model, NULL, &options, out64(samples, DRAWS, 1)));
        assert_between(distance_from_two_modes(samples, DRAWS), 0, 0.025);
    }
    sbdm_model_destroy(model);
    sbdm_mixture_destroy(mixture);
}

static void bad_parameters_are_refused(void **state) {
    sbdm_context_t *context = *state;
    sbdm_mixture_t *mixture;
    const sbdm_input_t *mean = in64(MEANS[0], 1, 2), *fine = in64(COVARIANCES[0], 2, 2);
    assert_refused(
        sbdm_mixture_create(context, NULL, mean, in64((double[]){1, 2, 2, 1}, 2, 2), &mixture),
        "positive definite");
    assert_refused(
        sbdm_mixture_create(context, NULL, mean, in64((double[]){1, 0.5, 0, 1}, 2, 2), &mixture),
        "symmetric");
    assert_refused(sbdm_mixture_create(context, in64(&(double){-1}, 1, 1), mean, fine, &mixture),
                   "negative");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(the_density_matches),
                                       TEST(the_score_and_its_gradient_match_finite_differences),
                                       TEST(every_scheme_samples_a_mixture_from_its_exact_score),
                                       TEST(bad_parameters_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
