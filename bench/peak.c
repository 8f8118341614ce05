/* The most multiply-adds that one core can do. Compiled for each instruction set, as kernels are.
 */
#include "kernels/variant.h"
#include "kernels/vector.h"

double KERNEL(spin)(int64_t repeats, float *result);

/* Returns how many floating-point operations it did. */
double KERNEL(spin)(int64_t repeats, float *result) {
    enum {
        CHAINS = 12
    };
    vec_t sums[CHAINS];
    for (int i = 0; i < CHAINS; i++)
        sums[i] = vec_splat(*result + (float)i);
    for (int64_t repeat = 0; repeat < repeats; repeat++) {
        UNROLL
        for (int i = 0; i < CHAINS; i++)
            sums[i] = vec_fma(sums[i], vec_splat(0.999f), vec_splat(1e-3f));
    }
    for (int i = 0; i < CHAINS; i++)
        *result += vec_sum(sums[i]);
    return 2.0 * CHAINS * LANES * (double)repeats;
}
