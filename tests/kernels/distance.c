/* Sums of distances against a plain loop. */
#include "support.h"
#include "variants.h"

static void sums_match_at_ragged_sizes(void **state) {
    (void)state;
    for (int v = 0; variant(v); v++) {
        for (int64_t rows = 1; rows < 10; rows++) {
            const int64_t depth = 1 + (int64_t)(9 * uniform()),
                          count = 1 + (int64_t)(47 * uniform());
            const float *points = normal_floats(rows * depth), *panels = normal_floats(48 * depth);
            double truth = 0;
            for (int64_t i = 0; i < rows; i++) {
                for (int64_t j = 0; j < count; j++) {
                    double square = 0;
                    for (int64_t k = 0; k < depth; k++)
                        square += pow((double)points[i * depth + k] -
                                          panels[(j / 16 * depth + k) * 16 + j % 16],
                                      2);
                    truth += sqrt(square);
                }
            }
            assert_near(variant(v)->distance_sum(rows, points, depth, panels, count), truth,
                        3e-7 * truth);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(sums_match_at_ragged_sizes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
