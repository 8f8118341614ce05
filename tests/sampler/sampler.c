/* The sampling loop over a user's field. */
#include "support.h"

#include <pthread.h>

enum {
    SAMPLES = 20000
};

/* v = t − 2x */
static sbdm_status_t restoring(void *user, const sbdm_field_batch_t *batch) {
    if (user && !pthread_equal(*(pthread_t *)user, pthread_self()))
        return SBDM_UNSUPPORTED;
    for (int64_t i = 0; i < batch->rows * batch->columns; i++)
        batch->values[i] = (float)batch->time - 2 * batch->points[i];
    return SBDM_OK;
}

static sbdm_status_t failing(void *user, const sbdm_field_batch_t *batch) {
    (void)user;
    return batch->first_row + batch->rows == SAMPLES ? SBDM_CALLBACK_FAILED
                                                     : restoring(NULL, batch);
}

static const sbdm_field_t RESTORING = {sizeof RESTORING, restoring, NULL, 1, 0};

static void a_path_follows_the_table_of_steps(void **state) {
    sbdm_context_t *context = *state;
    const sbdm_step_t steps[] = {{1, 0.5, 0.25, 0, 0}, {3, 2, 1, -0.5, 0}};
    const sbdm_sampler_options_t options = {.size = sizeof options, .keep = SBDM_KEEP_PATH};
    const double start[] = {4, -2}, expected[] = {4, 0.25, 6.5, -2, 0.25, 0.5};
    double paths[6];
    assert_ok(sbdm_sampler_run(context, &RESTORING, steps, 2, in64(start, 2, 1), &options,
                               out64(paths, 6, 1)));
    assert_memory_equal(paths, expected, sizeof paths);
}

static void drift_steps_give_the_moments_of_euler_maruyama(void **state) {
    sbdm_context_t *context = *state;
    const double times[] = {0, 0.1, 0.3, 0.4};
    sbdm_step_t steps[3];
    double *ends = doubles(SAMPLES), mean = 0, variance = 1;
    assert_ok(sbdm_drift_steps(context, 0.7, times, 4, steps));
    assert_ok(sbdm_sampler_run(context, &RESTORING, steps, 3, NULL, NULL, out64(ends, SAMPLES, 1)));
    for (int k = 0; k < 3; k++) {
        const double h = times[k + 1] - times[k];
        mean += h * (times[k] - 2 * mean);
        variance = pow(1 - 2 * h, 2) * variance + 0.49 * h;
    }
    assert_near(mean_of(ends, SAMPLES, 1, 0), mean, 0.015);
    assert_near(covariance_of(ends, SAMPLES, 1, 0, 0), variance, 0.04 * variance);
}

static void a_field_that_is_not_concurrent_stays_on_the_calling_thread(void **state) {
    sbdm_context_t *context = *state;
    pthread_t caller = pthread_self();
    const sbdm_field_t serial = {sizeof serial, restoring, &caller, 0, 0};
    const sbdm_step_t step = {1, 1, 0.1, 0, 0.5};
    const sbdm_sampler_options_t same = {sizeof same, .seed = 1};
    float *alone = floats(SAMPLES), *shared = floats(SAMPLES);
    assert_ok(sbdm_sampler_run(context, &serial, &step, 1, NULL, &same, out32(alone, SAMPLES, 1)));
    assert_ok(
        sbdm_sampler_run(context, &RESTORING, &step, 1, NULL, &same, out32(shared, SAMPLES, 1)));
    assert_memory_equal(alone, shared, SAMPLES * sizeof *alone);
}

static void failures_are_statuses(void **state) {
    sbdm_context_t *context = *state;
    const sbdm_output_t *ends = out32(floats(SAMPLES), SAMPLES, 1);
    const sbdm_step_t tame = {0, 1, 0.1, 0, 0}, wild[] = {{0, 1e30, 0, 0, 0}, {0, 1e30, 0, 0, 0}};
    const sbdm_field_t broken = {sizeof broken, failing, NULL, 1, 0};
    assert_fails(sbdm_sampler_run(context, &broken, &tame, 1, NULL, NULL, ends),
                 SBDM_CALLBACK_FAILED, "the field");
    assert_fails(sbdm_sampler_run(context, &RESTORING, wild, 2, NULL, NULL, ends), SBDM_NOT_FINITE,
                 "row");
    assert_refused(sbdm_sampler_run(context, NULL, &tame, 1, NULL, NULL, ends), "field");

    int64_t reports_left = 1;
    context = context_with(1, SBDM_ISA_BEST);
    sbdm_context_set_progress(context, cancel_after, &reports_left);
    assert_fails(sbdm_sampler_run(context, &RESTORING, &tame, 1, NULL, NULL, ends), SBDM_CANCELLED,
                 "cancelled");
    assert_int_equal(reports_left, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_path_follows_the_table_of_steps),
        TEST(drift_steps_give_the_moments_of_euler_maruyama),
        TEST(a_field_that_is_not_concurrent_stays_on_the_calling_thread),
        TEST(failures_are_statuses)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
