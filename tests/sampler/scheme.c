/* For Gaussian data every step is affine, so the law of a scheme's output is known exactly. */
#include "support.h"

enum {
    MAX_STEPS = 512
};

static const double MEAN = 1, VARIANCE = 0.25;

typedef struct {
    double mean;
    double variance;
} law_t;

static law_t noised(double time) {
    return (law_t){exp(-time) * MEAN, 1 + exp(-2 * time) * (VARIANCE - 1)};
}

/* Carries the joint law of the state x and the previous field value v through the steps. */
static law_t output_law(sbdm_context_t *context, sbdm_scheme_t scheme, const double *times,
                        int step_count, law_t x) {
    sbdm_step_t steps[MAX_STEPS];
    assert_ok(sbdm_score_steps(context, scheme, times, step_count + 1, steps));
    law_t v = {0, 0};
    double cross = 0;
    for (int k = 0; k < step_count; k++) {
        const law_t p = noised(steps[k].time);
        const double slope = 2 - 2 / p.variance, intercept = 2 * p.mean / p.variance;
        const double from_x = steps[k].state + steps[k].field * slope,
                     from_v = steps[k].previous_field;
        const law_t next = {from_x * x.mean + from_v * v.mean + steps[k].field * intercept,
                            from_x * from_x * x.variance + 2 * from_x * from_v * cross +
                                from_v * from_v * v.variance + steps[k].noise * steps[k].noise};
        cross = slope * (from_x * x.variance + from_v * cross);
        v = (law_t){slope * x.mean + intercept, slope * slope * x.variance};
        x = next;
    }
    return x;
}

static double kl(law_t p, law_t q) {
    return 0.5 *
           (log(q.variance / p.variance) + (p.variance + pow(p.mean - q.mean, 2)) / q.variance - 1);
}

static void the_exponential_scheme_has_its_exact_kl_values(void **state) {
    sbdm_context_t *context = *state;
    static const double known[] = {1.845698e-1, 8.035885e-2, 2.679189e-2, 7.524082e-3, 1.964265e-3};
    for (int i = 0; i < COUNT(known); i++) {
        const int steps = 10 << i;
        double times[MAX_STEPS + 1];
        assert_ok(sbdm_time_grid(context, SBDM_GRID_UNIFORM, 4, 0, steps, times));
        const law_t output =
            output_law(context, SBDM_SCHEME_EXPONENTIAL, times, steps, (law_t){0, 1});
        assert_near(kl(noised(0), output), known[i], 1e-6 * known[i]);
    }
}

/* From the true law at the horizon to the last positive time. */
static double weak_error(sbdm_context_t *context, sbdm_scheme_t scheme, int steps, bool uneven) {
    double times[MAX_STEPS + 2];
    assert_ok(sbdm_time_grid(context, SBDM_GRID_NOISE_LEVEL, 3, 0.01, steps + 1, times));
    for (int k = 1; uneven && k < steps; k += 2)
        times[k] += 0.5 * (times[k + 1] - times[k]);
    const law_t output = output_law(context, scheme, times, steps, noised(3)), truth = noised(0.01);
    return fabs(output.mean - truth.mean) + fabs(output.variance - truth.variance);
}

static void each_scheme_converges_at_its_order_on_any_grid(void **state) {
    static const double orders[] = {[SBDM_SCHEME_SECOND_ORDER_SDE] = 2,
                                    [SBDM_SCHEME_SECOND_ORDER_ODE] = 2,
                                    [SBDM_SCHEME_EXPONENTIAL] = 1,
                                    [SBDM_SCHEME_EULER_MARUYAMA] = 1};
    for (sbdm_scheme_t scheme = 0; scheme < COUNT(orders); scheme++)
        for (int uneven = 0; orders[scheme] > 0 && uneven < 2; uneven++)
            assert_near(log2(weak_error(*state, scheme, 256, uneven) /
                             weak_error(*state, scheme, 512, uneven)),
                        orders[scheme], 0.1);
}

static void the_last_step_denoises(void **state) {
    const law_t p = noised(0.3);
    const law_t output = output_law(*state, SBDM_SCHEME_SECOND_ORDER_SDE, (double[]){0.3, 0}, 1, p);
    assert_near(output.mean, MEAN, 1e-14);
    assert_near(output.variance, exp(-0.6) * VARIANCE * VARIANCE / p.variance, 1e-14);
}

static void a_long_horizon_loses_no_precision(void **state) {
    sbdm_context_t *context = *state;
    sbdm_step_t step;
    assert_ok(
        sbdm_score_steps(context, SBDM_SCHEME_SECOND_ORDER_ODE, (double[]){40, 39}, 2, &step));
    assert_near(step.field, (M_E - 1) / 2, 1e-12);
    assert_ok(
        sbdm_score_steps(context, SBDM_SCHEME_SECOND_ORDER_SDE, (double[]){40, 39}, 2, &step));
    assert_near(step.field, sinh(1), 1e-12);
}

static void bad_grids_are_refused(void **state) {
    sbdm_context_t *context = *state;
    sbdm_step_t steps[2];
    double times[3];
    assert_refused(sbdm_score_steps(context, 0, (double[]){0, 1}, 2, steps), "must decrease");
    assert_refused(sbdm_score_steps(context, 0, (double[]){1, -1}, 2, steps), "times[1]");
    assert_refused(sbdm_score_steps(context, (sbdm_scheme_t)9, (double[]){1, 0}, 2, steps),
                   "scheme");
    assert_refused(sbdm_drift_steps(context, -1, (double[]){0, 1}, 2, steps), "sigma");
    assert_refused(sbdm_time_grid(context, SBDM_GRID_NOISE_LEVEL, 1, 2, 2, times), "last_time");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_exponential_scheme_has_its_exact_kl_values),
        TEST(each_scheme_converges_at_its_order_on_any_grid), TEST(the_last_step_denoises),
        TEST(a_long_horizon_loses_no_precision), TEST(bad_grids_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
