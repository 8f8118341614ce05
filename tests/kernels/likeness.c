/* Both measures of likeness against a plain loop. */
#include "support.h"
#include "variants.h"

static void distances_match_at_ragged_depths(void **state) {
    (void)state;
    enum {
        POINTS = 48
    };
    for (int v = 0; variant(v); v++) {
        for (int64_t depth = 1; depth < 40; depth += 3) {
            const float *probes = normal_floats(SBI_PROBES * depth),
                        *panels = normal_floats(POINTS * depth);
            float *floors = floats(SBI_PROBES * depth), squares[SBI_PROBES * POINTS],
                  logs[SBI_PROBES * POINTS];
            for (int64_t k = 0; k < SBI_PROBES * depth; k++)
                floors[k] = (float)pow(1e-6, uniform());
            variant(v)->likeness(&(sbi_likeness_t){depth, POINTS, panels, probes, NULL, squares});
            variant(v)->likeness(&(sbi_likeness_t){depth, POINTS, panels, probes, floors, logs});
            for (int64_t at = 0; at < COUNT(squares); at++) {
                const int64_t i = at / POINTS, j = at % POINTS;
                double square = 0, logarithm = 0;
                for (int64_t k = 0; k < depth; k++) {
                    const double gap = fmin(1, fabs((double)probes[i * depth + k] -
                                                    panels[(j / 16 * depth + k) * 16 + j % 16]));
                    square += gap * gap;
                    logarithm += log2(gap + floors[i * depth + k]);
                }
                assert_near(squares[at], square, 1e-6 * (1 + square));
                assert_between(logs[at], logarithm - 0.1 * (double)depth, logarithm + 1e-4);
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(distances_match_at_ragged_depths)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
