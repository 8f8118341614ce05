/* The distances between sets, against plain loops and closed forms. */
#include "support.h"

static double mean_distance(const double *x, int64_t n, const double *y, int64_t m, int64_t d) {
    double total = 0;
    for (int64_t i = 0; i < n * m; i++) {
        double square = 0;
        for (int64_t k = 0; k < d; k++)
            square += pow(x[i / m * d + k] - y[i % m * d + k], 2);
        total += sqrt(square);
    }
    return total / (double)(n * (m - (x == y)));
}

static void the_energy_distance_matches_in_any_units(void **state) {
    sbdm_context_t *context = *state;
    static const double units[] = {1, 1e-100, 1e100, 1}, offsets[] = {0, 0, 0, 1e9};
    for (int trial = 0; trial < COUNT(units); trial++) {
        const int64_t n = 2 + 70 * trial, m = 131, d = 1 + 2 * trial;
        double *x = normal_doubles(n * d), *y = normal_doubles(m * d), distance = NAN;
        for (int64_t i = 0; i < n * d; i++)
            x[i] = offsets[trial] + units[trial] * x[i];
        for (int64_t i = 0; i < m * d; i++)
            y[i] = offsets[trial] + units[trial] * (2 * y[i] + 1);
        assert_ok(sbdm_energy_distance(context, in64(x, n, d), in64(y, m, d), &distance));
        assert_near(distance,
                    2 * mean_distance(x, n, y, m, d) - mean_distance(x, n, x, n, d) -
                        mean_distance(y, m, y, m, d),
                    1e-6 * units[trial]);
    }
}

static void on_a_line_slicing_matches_quantiles(void **state) {
    sbdm_context_t *context = *state;
    double distance = NAN;
    assert_ok(sbdm_sliced_wasserstein(context, in64((double[]){3, 0}, 2, 1),
                                      in64((double[]){1, 7, 0}, 3, 1), 5, 0, &distance));
    assert_near(distance, sqrt(1.0 / 6 + 4.0 / 6 + 16.0 / 3), 1e-12);
}

/* Both signs, every size, ties, and values that differ only in their last bits. */
static void slicing_sorts_any_values(void **state) {
    sbdm_context_t *context = *state;
    enum {
        N = 3000
    };
    double *rising = doubles(N), *shuffled = doubles(N), distance = NAN;
    for (int i = 0; i < N; i++)
        rising[i] = i < 1000   ? -exp((1000 - i) / 50.0)
                    : i < 1500 ? 0
                    : i < 2500 ? 1 + 1e-12 * i
                               : exp((i - 2499) / 25.0);
    for (int i = 0; i < N; i++)
        shuffled[i] = rising[(1000 + 1237 * i) % N];
    assert_ok(sbdm_sliced_wasserstein(context, in64(shuffled, N, 1), in64(rising, N, 1), 8, 0,
                                      &distance));
    assert_true(distance == 0);
}

static void a_translate_is_at_its_shift_over_the_root_of_the_dimension(void **state) {
    (void)state;
    enum {
        N = 200,
        D = 5,
        SIZE = N * D
    };
    double *x = normal_doubles(SIZE), *y = doubles(SIZE), distance = NAN;
    for (int i = 0; i < SIZE; i++)
        y[i] = x[i] + (i % D == 2 ? 3 : 0);
    for (sbdm_isa_t isa = SBDM_ISA_BEST; isa <= SBDM_ISA_PORTABLE; isa++) {
        sbdm_context_t *context = context_with(2, isa);
        assert_ok(
            sbdm_sliced_wasserstein(context, in64(x, N, D), in64(y, N, D), 3000, 1, &distance));
        assert_near(distance, 3 / sqrt(D), 0.05);
    }
}

static void bad_sets_are_refused(void **state) {
    sbdm_context_t *context = *state;
    double *x = doubles(6), distance;
    assert_refused(sbdm_energy_distance(context, in64(x, 1, 2), in64(x, 3, 2), &distance),
                   "two rows");
    assert_refused(sbdm_energy_distance(context, in64(x, 2, 3), in64(x, 3, 2), &distance),
                   "columns");
    assert_refused(sbdm_sliced_wasserstein(context, in64(x, 3, 2), in64(x, 3, 2), 0, 0, &distance),
                   "directions");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_energy_distance_matches_in_any_units), TEST(on_a_line_slicing_matches_quantiles),
        TEST(a_translate_is_at_its_shift_over_the_root_of_the_dimension),
        TEST(slicing_sorts_any_values), TEST(bad_sets_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
