/* Tempering, against integrals in closed form. */
#include "models.h"

#include "core/normal.h"

enum {
    N = 4000,
    D = 3
};

static const double BROAD = 4, NARROW = 0.1, NARROW_SHARE = 0.3, FAR = 5;

static double log_normal(const double *point, double mean, double deviation) {
    double sum = 0;
    for (int k = 0; k < D; k++)
        sum += sbi_normal_log_density((point[k] - (k == 0) * mean) / deviation) - log(deviation);
    return sum;
}

/* Seven times a density, whose second mode fills 1/64,000 of the start's volume. */
static sbdm_status_t two_unequal_modes(void *user, const sbdm_potential_batch_t *batch) {
    (void)user;
    for (int64_t i = 0; i < batch->rows; i++) {
        const double a = log(1 - NARROW_SHARE) + log_normal(batch->points + i * D, -FAR, 0.3),
                     b = log(NARROW_SHARE) + log_normal(batch->points + i * D, FAR, NARROW);
        batch->potentials[i] = -log(7) - fmax(a, b) - log1p(exp(-fabs(a - b)));
    }
    return SBDM_OK;
}

static sbdm_status_t broad(void *user, const sbdm_potential_batch_t *batch) {
    (void)user;
    for (int64_t i = 0; i < batch->rows; i++)
        batch->potentials[i] = -log_normal(batch->points + i * D, 0, BROAD);
    return SBDM_OK;
}

static void a_narrow_far_mode_gets_its_share(void **state) {
    sbdm_context_t *context = *state;
    const sbdm_potential_t target = {sizeof target, two_unequal_modes, .concurrent = 1},
                           reference = {sizeof reference, broad, .concurrent = 1};
    const sbdm_input_t *start = in64(normal_with((int64_t)N * D, 0, BROAD * BROAD), N, D);
    for (int has_reference = 0; has_reference < 2; has_reference++) {
        const sbdm_tempering_options_t options = {sizeof options,
                                                  .reference = has_reference ? &reference : NULL};
        sbdm_tempering_report_t report = {.size = sizeof report};
        double *draws = doubles((int64_t)N * D), share = 0, squares = 0;
        assert_ok(
            sbdm_tempering_run(context, &target, start, &options, out64(draws, N, D), &report));
        for (const double *x = draws; x < draws + (int64_t)N * D; x += D) {
            share += (x[0] > 0) / (double)N;
            squares += x[0] > 0 ? x[1] * x[1] / N : 0;
        }
        assert_near(share, NARROW_SHARE, 0.04);
        assert_near(sqrt(squares / share), NARROW, 0.1 * NARROW);
        assert_near(report.log_evidence, log(7), 0.25);
        assert_between(report.effective_size, N / 8.0, N);
    }
}

/* Uniform on the part of the unit ball where the first column is above `*user`. */
static sbdm_status_t cut_ball(void *user, const sbdm_potential_batch_t *batch) {
    for (int64_t i = 0; i < batch->rows; i++) {
        const double *x = batch->points + i * D;
        batch->potentials[i] =
            x[0] > *(const double *)user && hypot(hypot(x[0], x[1]), x[2]) < 1 ? 0 : INFINITY;
    }
    return SBDM_OK;
}

static void a_wall_is_kept_and_an_empty_target_fails(void **state) {
    sbdm_context_t *context = *state;
    double cut = 0, *draws = doubles((int64_t)N * D);
    const sbdm_potential_t target = {sizeof target, cut_ball, .user = &cut};
    const sbdm_input_t *start = in64(normal_with((int64_t)N * D, 0, 0.5), N, D);
    sbdm_tempering_report_t report = {.size = sizeof report};
    assert_ok(sbdm_tempering_run(context, &target, start, NULL, out64(draws, N, D), &report));
    assert_near(report.log_evidence, log(2 * M_PI / 3), 0.1);
    assert_near(mean_of(draws, N, D, 0), 3.0 / 8, 0.02);
    cut = 2;
    assert_fails(sbdm_tempering_run(context, &target, start, NULL, out64(draws, N, D), NULL),
                 SBDM_NOT_FINITE, "any particle");
    assert_refused(
        sbdm_tempering_run(context, &target, in64(draws, 5, D), NULL, out64(draws, N, D), NULL),
        "rows in start");
}

/* On [0, 10], the rate `*user` times the point. A rate of 0 is the uniform law. */
static sbdm_status_t slope(void *user, const sbdm_potential_batch_t *batch) {
    const double rate = *(const double *)user;
    for (int64_t i = 0; i < batch->rows; i++) {
        const double x = batch->points[i];
        batch->potentials[i] = x < 0 || x > 10 ? INFINITY : rate > 0 ? rate * x : log(10);
    }
    return SBDM_OK;
}

static void a_sorted_start_gives_the_same_evidence(void **state) {
    sbdm_context_t *context = *state;
    const sbdm_potential_t target = {sizeof target, slope, .user = &(double){1}},
                           flat = {sizeof flat, slope, .user = &(double){0}};
    double *start = doubles(N), drawn;
    for (int i = 0; i < N; i++)
        start[i] = 10 * (i + 0.5) / N;
    const sbdm_tempering_options_t options = {sizeof options, .reference = &flat};
    sbdm_tempering_report_t report = {.size = sizeof report};
    assert_ok(sbdm_tempering_run(context, &target, in64(start, N, 1), &options, out64(&drawn, 1, 1),
                                 &report));
    assert_near(report.log_evidence, log1p(-exp(-10)), 0.05);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_narrow_far_mode_gets_its_share),
                                       TEST(a_sorted_start_gives_the_same_evidence),
                                       TEST(a_wall_is_kept_and_an_empty_target_fails)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
