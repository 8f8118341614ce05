#include "core/strata.h"

void sbi_spread_over_mass(int64_t length, const double *masses, int64_t count, int64_t *places) {
    double whole = 0;
    for (int64_t i = 0; i < length; i++)
        whole += masses[i];
    double sum = masses[0];
    for (int64_t k = 0, i = 0; k < count; k++) {
        /* Each lies at a scattered place in its share, so as not to fall in step with a period. */
        const double within = ((double)sbi_scattered_row(k + 1, 0, INT32_MAX) + 0.5) / INT32_MAX;
        while (i + 1 < length && sum < whole * ((double)k + within) / (double)count)
            sum += masses[++i];
        places[k] = i;
    }
}
