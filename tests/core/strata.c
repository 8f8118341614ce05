/* Samples that follow weights. */
#include "core/strata.h"
#include "support.h"

enum {
    LENGTH = 4096
};

static void each_place_is_taken_as_often_as_its_mass_says(void **state) {
    (void)state;
    double *masses = doubles(LENGTH), *taken = doubles(LENGTH), whole = 0;
    int64_t *places = memory((int64_t)8 * LENGTH, sizeof *places);
    for (int64_t i = 0; i < LENGTH; i++)
        whole += masses[i] = i % 5 == 0 ? 0 : 3 * uniform();
    sbi_spread_over_mass(LENGTH, masses, (int64_t)8 * LENGTH, places);
    for (int64_t k = 0; k < (int64_t)8 * LENGTH; k++)
        taken[places[k]]++;
    for (int64_t i = 0; i < LENGTH; i++)
        assert_near(taken[i], 8 * LENGTH * masses[i] / whole, masses[i] > 0 ? 2 : 0);
}

static void rows_that_recur_with_a_period_get_their_share(void **state) {
    (void)state;
    double *masses = doubles(LENGTH);
    int64_t *places = memory(LENGTH, sizeof *places);
    for (int64_t i = 0; i < LENGTH; i++)
        masses[i] = 1;
    for (int64_t period = 1; period <= 8; period *= 2) {
        const int64_t count = LENGTH / period;
        double first_in_period = 0;
        sbi_spread_over_mass(LENGTH, masses, count, places);
        for (int64_t k = 0; k < count; k++) {
            assert_int_equal(places[k] / period, k);
            first_in_period += places[k] % period == 0;
        }
        assert_near(first_in_period, (double)count / (double)period, 4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(each_place_is_taken_as_often_as_its_mass_says),
                                       TEST(rows_that_recur_with_a_period_get_their_share)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
