/* Posteriors with known answers. Most have a standard normal θ, and x = θ + noise. */
#include "models.h"

#include "core/normal.h"

enum {
    N = 4000,
    DRAWS = 4000,
    STEPS = 800
};

static void destroy_posterior(void *posterior) {
    sbdm_posterior_destroy(posterior);
}

static sbdm_posterior_t *fit(sbdm_context_t *context, sbdm_posterior_options_t options,
                             const sbdm_input_t *theta, const sbdm_input_t *x, int64_t prior_rows) {
    const sbdm_model_options_t model = {.size = sizeof model, .network = &SMALL_NETWORK};
    const sbdm_training_options_t training = steps_of_training(STEPS);
    options.size = sizeof options;
    options.model = &model;
    sbdm_posterior_t *posterior;
    assert_ok(sbdm_posterior_create(context, &options, &posterior));
    until_the_end(posterior, destroy_posterior);
    assert_ok(sbdm_posterior_fit(context, posterior, theta, x, prior_rows, &training));
    return posterior;
}

static double *blurred(const double *theta, int64_t count, double noise) {
    double *x = doubles(count);
    for (int64_t i = 0; i < count; i++)
        x[i] = theta[i] + noise * normal();
    return x;
}

static sbdm_posterior_t *fit_line(sbdm_context_t *context, sbdm_route_t route, const double *theta,
                                  const double *x) {
    return fit(context, (sbdm_posterior_options_t){.route = route}, in64(theta, N, 1),
               in64(x, N, 1), 0);
}

static double *draws_of(sbdm_context_t *context, const sbdm_posterior_t *posterior,
                        const sbdm_input_t *seen, sbdm_inference_options_t options) {
    const int64_t columns = sbdm_model_columns(sbdm_posterior_model(posterior));
    double *draws = doubles(DRAWS * columns);
    options.size = sizeof options;
    options.trials = seen->rows;
    assert_ok(
        sbdm_posterior_sample(context, posterior, seen, &options, out64(draws, DRAWS, columns)));
    return draws;
}

static void assert_normal(const double *draws, double mean, double deviation) {
    assert_near(mean_of(draws, DRAWS, 1, 0), mean, 0.15 * deviation);
    assert_near(sqrt(covariance_of(draws, DRAWS, 1, 0, 0)), deviation, 0.08 * deviation);
}

static sbdm_posterior_report_t report_of(sbdm_context_t *context,
                                         const sbdm_posterior_t *posterior) {
    sbdm_posterior_report_t report = {.size = sizeof report};
    assert_ok(sbdm_posterior_report(context, posterior, &report));
    return report;
}

static void both_routes_give_the_closed_form(void **state) {
    sbdm_context_t *context = *state;
    const double *theta = normal_doubles(N), *x = blurred(theta, N, 0.5),
                 *truths = normal_doubles(300);
    for (sbdm_route_t route = SBDM_ROUTE_DIFFUSION; route <= SBDM_ROUTE_LIKELIHOOD; route++) {
        const sbdm_posterior_t *posterior = fit_line(context, route, theta, x);
        const sbdm_input_t *seen = in64(&(double){1}, 1, 1);
        double evidence, density;
        assert_normal(draws_of(context, posterior, seen,
                               (sbdm_inference_options_t){.log_evidence = out64(&evidence, 1, 1)}),
                      0.8, sqrt(0.2));
        assert_near(evidence, sbi_normal_log_density(1 / sqrt(1.25)) - log(1.25) / 2, 0.1);
        assert_ok(sbdm_posterior_log_density(context, posterior, in64(&(double){0.8}, 1, 1), seen,
                                             NULL, out64(&density, 1, 1)));
        assert_near(density, sbi_normal_log_density(0) - log(0.2) / 2, 0.1);
        sbdm_calibration_t check = {.size = sizeof check};
        assert_ok(sbdm_posterior_calibration(context, posterior, in64(truths, 300, 1),
                                             in64(blurred(truths, 300, 0.5), 300, 1), 50, NULL,
                                             NULL, &check));
        assert_near(check.coverage_90, 0.9, 0.06);
        assert_near(check.explained, 0.8, 0.06);
    }
}

static void trials_multiply(void **state) {
    enum {
        TRIALS = 25
    };
    const double *theta = normal_doubles(N), *seen = normal_with(TRIALS, 0.5, 1);
    const sbdm_posterior_t *posterior =
        fit_line(*state, SBDM_ROUTE_DIFFUSION, theta, blurred(theta, N, 1));
    const double *draws =
        draws_of(*state, posterior, in64(seen, TRIALS, 1), (sbdm_inference_options_t){0});
    assert_near(mean_of(draws, DRAWS, 1, 0), 0.5 * TRIALS / (TRIALS + 1), 0.06);
    assert_near(covariance_of(draws, DRAWS, 1, 0, 0) * (TRIALS + 1), 1, 0.15);
}

/* A coin with a uniform bias. The posterior is Beta(1 + heads, 1 + tails). */
static void trials_may_be_discrete(void **state) {
    enum {
        TRIALS = 100,
        HEADS = 20
    };
    double *theta = doubles(N), *x = doubles(N), *seen = doubles(TRIALS);
    for (int i = 0; i < N; i++) {
        theta[i] = uniform();
        x[i] = uniform() < theta[i];
    }
    for (int t = 0; t < TRIALS; t++)
        seen[t] = t < HEADS;
    const double *draws = draws_of(*state, fit_line(*state, SBDM_ROUTE_LIKELIHOOD, theta, x),
                                   in64(seen, TRIALS, 1), (sbdm_inference_options_t){0});
    const double mean = (HEADS + 1.0) / (TRIALS + 2),
                 deviation = sqrt(mean * (1 - mean) / (TRIALS + 3));
    assert_near(mean_of(draws, DRAWS, 1, 0), mean, deviation);
    assert_near(sqrt(covariance_of(draws, DRAWS, 1, 0, 0)), deviation, 0.3 * deviation);
}

/* A run succeeds with the chance Φ(θ), and its output is only noise. The posteriors are skew
 * normal. */
static void success_and_failure_are_evidence(void **state) {
    double *theta = normal_doubles(N), *x = normal_doubles(N);
    for (int i = 0; i < N; i++)
        x[i] = normal() < theta[i] ? x[i] : NAN;
    for (sbdm_route_t route = SBDM_ROUTE_DIFFUSION; route <= SBDM_ROUTE_LIKELIHOOD; route++) {
        const sbdm_posterior_t *posterior = fit_line(*state, route, theta, x);
        assert_near((double)report_of(*state, posterior).failed, N / 2.0, 150);
        for (int failed = 0; failed < 2; failed++)
            assert_normal(draws_of(*state, posterior, in64(&(double){failed ? NAN : 0}, 1, 1),
                                   (sbdm_inference_options_t){0}),
                          (1 - 2 * failed) / sqrt(M_PI), sqrt(1 - 1 / M_PI));
    }
}

static void a_second_round_needs_no_weights(void **state) {
    const sbdm_input_t *seen = in64(&(double){1}, 1, 1);
    const double noise = sqrt(0.125);
    double *theta = normal_doubles(N + DRAWS);
    const sbdm_posterior_t *first =
        fit_line(*state, SBDM_ROUTE_DIFFUSION, theta, blurred(theta, N, noise));
    const double *wider = draws_of(*state, first, seen, (sbdm_inference_options_t){.proposal = 1});
    assert_between(sqrt(covariance_of(wider, DRAWS, 1, 0, 0)) * 3, 1.4, 2.4);
    /* The posterior's own draws are the harder case. */
    memcpy(theta + N, draws_of(*state, first, seen, (sbdm_inference_options_t){0}),
           DRAWS * sizeof *theta);
    const double *x = blurred(theta, N + DRAWS, noise);
    for (sbdm_route_t route = SBDM_ROUTE_DIFFUSION; route <= SBDM_ROUTE_LIKELIHOOD; route++) {
        const sbdm_posterior_t *second = fit(*state, (sbdm_posterior_options_t){.route = route},
                                             in64(theta, N + DRAWS, 1), in64(x, N + DRAWS, 1), N);
        assert_normal(draws_of(*state, second, seen, (sbdm_inference_options_t){0}), 8.0 / 9,
                      1.0 / 3);
    }
}

static sbdm_status_t narrower_prior(void *user, const sbdm_potential_batch_t *batch) {
    (void)user;
    for (int64_t i = 0; i < batch->rows; i++)
        batch->potentials[i] = 2 * batch->points[i] * batch->points[i] + 100;
    return SBDM_OK;
}

static void the_users_prior_replaces_that_of_the_draws(void **state) {
    const sbdm_potential_t prior = {sizeof prior, .evaluate = narrower_prior};
    const double *theta = normal_doubles(N), *x = blurred(theta, N, 0.5);
    for (sbdm_route_t route = SBDM_ROUTE_DIFFUSION; route <= SBDM_ROUTE_LIKELIHOOD; route++) {
        const sbdm_posterior_t *posterior =
            fit(*state, (sbdm_posterior_options_t){.prior = &prior, .route = route},
                in64(theta, N, 1), in64(x, N, 1), 0);
        double evidence;
        assert_normal(draws_of(*state, posterior, in64(&(double){0.5}, 1, 1),
                               (sbdm_inference_options_t){.log_evidence = out64(&evidence, 1, 1)}),
                      0.25, sqrt(0.125));
        assert_near(evidence, sbi_normal_log_density(0.5 / sqrt(0.5)) - log(0.5) / 2, 0.1);
    }
}

/* The prior is a ring, of which the first column is seen. */
static void a_prior_may_have_any_shape(void **state) {
    double *theta = normal_with((int64_t)2 * N, 0, 0.01), *x = doubles(N), upper = 0, inside = 0;
    for (int64_t i = 0; i < N; i++) {
        const double angle = 2 * M_PI * uniform();
        x[i] = (theta[2 * i] += cos(angle)) + 0.1 * normal();
        theta[2 * i + 1] += sin(angle);
    }
    const sbdm_posterior_t *posterior =
        fit(*state, (sbdm_posterior_options_t){0}, in64(theta, N, 2), in64(x, N, 1), 0);
    const double *draws =
        draws_of(*state, posterior, in64((double[]){0, 0}, 2, 1), (sbdm_inference_options_t){0});
    for (int64_t i = 0; i < DRAWS; i++) {
        upper += (draws[2 * i + 1] > 0) / (double)DRAWS;
        inside += (fabs(draws[2 * i + 1]) < 0.6) / (double)DRAWS;
    }
    assert_near(upper, 0.5, 0.08);
    assert_between(inside, 0, 0.02); /* a normal prior would give over half */
}

/* The first posterior has 16 modes, though its likelihood is simple. In the second, θ is a simple
 * function of x, and the likelihood has 16 modes. */
static void the_better_route_is_taken(void **state) {
    enum {
        D = 4
    };
    const double *theta = normal_doubles((int64_t)N * D);
    double *x = doubles((int64_t)N * D);
    for (int at = 0; at < N * D; at++)
        x[at] = theta[at] * theta[at] + 0.2 * normal();
    sbdm_posterior_report_t report = report_of(
        *state, fit(*state, (sbdm_posterior_options_t){0}, in64(theta, N, D), in64(x, N, D), 0));
    assert_true(report.route == SBDM_ROUTE_LIKELIHOOD && report.reason == SBDM_REASON_HELD_OUT &&
                report.gain > report.gain_error);
    report = report_of(
        *state, fit(*state, (sbdm_posterior_options_t){0}, in64(x, N, D), in64(theta, N, D), 0));
    assert_true(report.route == SBDM_ROUTE_DIFFUSION && report.gain < -report.gain_error);
}

/* Both outputs measure θ, and here they disagree. */
static void an_observation_that_nothing_explains_is_refused(void **state) {
    sbdm_context_t *context = *state;
    double *theta = normal_doubles(N), *x = doubles((int64_t)2 * N), drawn;
    for (int at = 0; at < 2 * N; at++)
        x[at] = theta[at / 2] + 0.1 * normal();
    for (sbdm_route_t route = SBDM_ROUTE_DIFFUSION; route <= SBDM_ROUTE_LIKELIHOOD; route++) {
        const sbdm_posterior_t *posterior = fit(context, (sbdm_posterior_options_t){.route = route},
                                                in64(theta, N, 1), in64(x, N, 2), 0);
        const sbdm_input_t *odd = in64((double[]){0.6, -0.6}, 1, 2);
        assert_ok(sbdm_posterior_sample(context, posterior, in64((double[]){0.25, -0.25}, 1, 2),
                                        NULL, out64(&drawn, 1, 1)));
        assert_refused(sbdm_posterior_sample(context, posterior, odd, NULL, out64(&drawn, 1, 1)),
                       "no parameter explains observation 0");
        assert_ok(sbdm_posterior_sample(
            context, posterior, odd,
            &(sbdm_inference_options_t){sizeof(sbdm_inference_options_t), .accept_outliers = 1},
            out64(&drawn, 1, 1)));
        assert_refused(sbdm_posterior_sample(context, posterior, in64((double[]){0, NAN}, 1, 2),
                                             NULL, out64(&drawn, 1, 1)),
                       "no failed simulation");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(both_routes_give_the_closed_form),
        TEST(trials_multiply),
        TEST(trials_may_be_discrete),
        TEST(success_and_failure_are_evidence),
        TEST(a_second_round_needs_no_weights),
        TEST(the_users_prior_replaces_that_of_the_draws),
        TEST(a_prior_may_have_any_shape),
        TEST(the_better_route_is_taken),
        TEST(an_observation_that_nothing_explains_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
