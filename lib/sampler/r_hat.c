#include "sampler/r_hat.h"

#include "core/moments.h"

#include <math.h>

double sbi_split_r_hat(const sbdm_input_t *draws, int64_t chains) {
    const int64_t length = draws->rows / chains, half = length / 2;
    if (half < 2)
        return NAN;
    double largest = 0;
    for (int64_t j = 0; j < draws->columns; j++) {
        sbi_moments_t means = {0};
        double within = 0;
        for (int64_t piece = 0; piece < 2 * chains; piece++) {
            const int64_t first = piece / 2 * length + piece % 2 * (length - half);
            sbi_moments_t moments = {0};
            for (int64_t i = first; i < first + half; i++)
                sbi_moments_add(&moments, sbi_element(draws, i, j));
            sbi_moments_add(&means, moments.mean);
            within += moments.squares / (moments.count - 1) / (double)(2 * chains);
        }
        const double between = means.squares / (means.count - 1);
        /* Chains that never move have not mixed. */
        largest =
            fmax(largest, within > 0 ? sqrt(1 - 1 / (double)half + between / within) : INFINITY);
    }
    return largest;
}
