/* Running moments and extremes, by Welford's update. */
#ifndef SBI_CORE_MOMENTS_H
#define SBI_CORE_MOMENTS_H

#include "core/base.h"

#include <math.h>

typedef struct {
    double count;
    double mean;
    double squares; /* of deviations from the mean */
    double least;
    double most;
} sbi_moments_t;

static inline void sbi_moments_add(sbi_moments_t *moments, double value) {
    const double surprise = value - moments->mean;
    if (moments->count == 0 || value < moments->least)
        moments->least = value;
    if (moments->count == 0 || value > moments->most)
        moments->most = value;
    moments->count += 1;
    moments->mean += surprise / moments->count;
    moments->squares += surprise * (value - moments->mean);
}

/* Of the mean of two values or more. */
static inline double sbi_standard_error(const sbi_moments_t *moments) {
    return sqrt(moments->squares / (moments->count - 1) / moments->count);
}

#endif
