/* The standard normal law's distribution function, and its inverse. */
#ifndef SBI_CORE_NORMAL_H
#define SBI_CORE_NORMAL_H

#include "core/base.h"

#include <math.h>

static inline double sbi_normal_below(double z) {
    return 0.5 * erfc(-z * sqrt(0.5));
}

static inline double sbi_normal_log_density(double z) {
    return -0.5 * (z * z + log(2 * SBI_PI));
}

/* For a share from 1e-300 to below 1, within 1e-7. It starts from formula 26.2.23 of Abramowitz and
 * Stegun, which is within 5e-4, and takes one step of Halley's method. */
static inline double sbi_normal_quantile(double share) {
    const double tail = fmin(share, 1 - share), t = sqrt(-2 * log(tail));
    double z = (2.515517 + t * (0.802853 + t * 0.010328)) /
                   (1 + t * (1.432788 + t * (0.189269 + t * 0.001308))) -
               t;
    const double step = (sbi_normal_below(z) - tail) * exp(-sbi_normal_log_density(z));
    z -= step / (1 + z * step / 2);
    return share < 0.5 ? z : -z;
}

#endif
