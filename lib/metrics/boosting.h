/* Gradient-boosted trees on binned features (Friedman 2001), just large enough to tell two sets of
 * rows apart. */
#ifndef SBI_METRICS_BOOSTING_H
#define SBI_METRICS_BOOSTING_H

#include "core/context_private.h"

enum {
    SBI_BINS = 64
};

/* Rows 2i and 2i + 1 are the i-th of each set. */
typedef struct {
    int64_t rows;
    int64_t features;
    const uint8_t *bins; /* by row */
} sbi_binned_t;

/* Scores every row by trees that did not train on it, higher for the second set. Adds what each
 * feature gained to `gains`. Takes scratch. */
sbdm_status_t sbi_cross_validate(sbdm_context_t *context, const sbi_binned_t *data, double *scores,
                                 double *gains);

#endif
