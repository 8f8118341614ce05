/* Mixtures fitted by EM. */
#include "models.h"

enum {
    ROWS = 4000
};

static void the_components_and_their_number_are_recovered_in_any_units(void **state) {
    sbdm_context_t *context = *state;
    double *table = doubles((int64_t)ROWS * 2), *first = two_modes(ROWS), weights[2], means[2][2],
           covariances[2][4], value;
    for (int64_t i = 0; i < ROWS; i++) {
        table[2 * i] = 1e-9 * first[i];
        table[2 * i + 1] = 1e12 + 1e6 * normal();
    }
    sbdm_mixture_t *mixture = NULL;
    assert_ok(sbdm_mixture_fit(context, in64(table, ROWS, 2), NULL, &mixture));
    assert_int_equal(sbdm_mixture_components(until_the_end(mixture, destroy_mixture)), 2);
    assert_ok(sbdm_mixture_parameters(context, mixture, out64(weights, 2, 1), out64(means[0], 2, 2),
                                      out64(covariances[0], 4, 2)));
    for (int k = 0; k < 2; k++) {
        assert_near(weights[k], means[k][0] < 0 ? 0.3 : 0.7, 0.005);
        assert_near(means[k][0], means[k][0] < 0 ? -2e-9 : 1e-9, 4e-11);
        assert_near(covariances[k][0], 0.16e-18, 0.02e-18);
        assert_near(covariances[k][3], 1e12, 0.12e12);
    }
    assert_ok(sbdm_mixture_log_density(context, mixture, in64((double[]){1e-9, 1e12}, 1, 2),
                                       out64(&value, 1, 1)));
    assert_near(value, log(0.7 / (2 * M_PI * 0.4e-9 * 1e6)), 0.06);
}

static void one_component_has_the_sample_moments(void **state) {
    sbdm_context_t *context = *state;
    const double *values = normal_with(100, 3, 2);
    sbdm_mixture_options_t options;
    sbdm_mixture_options_init(&options, sizeof options);
    options.components = 1;
    sbdm_mixture_t *mixture = NULL;
    double mean, variance;
    assert_ok(sbdm_mixture_fit(context, in64(values, 100, 1), &options, &mixture));
    assert_ok(sbdm_mixture_parameters(context, until_the_end(mixture, destroy_mixture), NULL,
                                      out64(&mean, 1, 1), out64(&variance, 1, 1)));
    assert_near(mean, 3, 1e-9);
    assert_near(variance, 2 * (1 + 1e-6), 1e-9);
}

static void duplicates_constants_and_few_rows_give_a_finite_density(void **state) {
    sbdm_context_t *context = *state;
    for (int64_t rows = 1; rows < 40; rows += 6) {
        double *table = doubles(rows * 5), *values = doubles(rows);
        for (int64_t i = 0; i < rows * 5; i++)
            table[i] = (double)(i / 5 % 3 * (i % 5));
        sbdm_mixture_t *mixture = NULL;
        assert_ok(sbdm_mixture_fit(context, in64(table, rows, 5), NULL, &mixture));
        assert_ok(sbdm_mixture_log_density(context, until_the_end(mixture, destroy_mixture),
                                           in64(table, rows, 5), out64(values, rows, 1)));
        assert_true(values[0] > 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_components_and_their_number_are_recovered_in_any_units),
        TEST(one_component_has_the_sample_moments),
        TEST(duplicates_constants_and_few_rows_give_a_finite_density)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
