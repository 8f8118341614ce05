/* A sample covariance spreads its eigenvalues too far, and with fewer rows than columns it has none
 * outside the rows' span. This estimates the true variance along each of its eigenvectors, by the
 * quadratic-inverse shrinkage of Ledoit and Wolf (Bernoulli, 2022). With many rows it changes
 * nothing, however small an eigenvalue is. */
#ifndef SBI_LINALG_SHRINKAGE_H
#define SBI_LINALG_SHRINKAGE_H

#include "core/base.h"

#include <math.h>

/* Among the `count` eigenvalues that the rows can resolve, of `order`. */
static inline double sbi_shrunk_eigenvalue(const double *values, int64_t count, double value,
                                           int64_t order, double ratio) {
    const double bandwidth = pow(sbi_square(fmin(ratio, 1 / ratio)) / (double)order, 0.35);
    double real = 0, imaginary = 0;
    for (int64_t j = 0; j < count; j++) {
        const double gap = 1 - values[j] / value, size = gap * gap + bandwidth * bandwidth;
        real += gap / size / (double)count;
        imaginary += bandwidth / size / (double)count;
    }
    const double share = fmin(ratio, 1);
    return value / (sbi_square(1 - share + share * real) + sbi_square(share * imaginary));
}

/* The eigenvalues are positive and rising. `work` has room for them. */
static inline void sbi_shrink_eigenvalues(int64_t order, double freedom, double *values,
                                          double *work) {
    SBI_NO_SPECULATION
    const double ratio = (double)order / fmax(freedom, 1);
    const int64_t count = sbi_clamp((int64_t)freedom, 1, order), unseen = order - count;
    for (int64_t k = unseen; k < order; k++)
        work[k] = sbi_shrunk_eigenvalue(values + unseen, count, values[k], order, ratio);
    /* With about as many rows as columns, the least estimates are erratic. So those beyond half the
     * rows share what the others leave of the trace, or what they are given, if that is more. */
    const int64_t pooled = order - sbi_clamp((int64_t)(freedom / 2), 0, order);
    double left = 0, given = 0;
    for (int64_t k = 0; k < order; k++) {
        left += values[k] - (k < pooled ? 0 : work[k]);
        given += k < pooled ? (k < unseen ? values[k] : work[k]) : 0;
    }
    for (int64_t k = 0; k < order; k++)
        values[k] = k < pooled ? fmax(left, given) / (double)pooled : work[k];
}

#endif
