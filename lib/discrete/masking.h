/* Learning to fill in hidden states, as a regression with the loss of cross-entropy. */
#ifndef SBI_DISCRETE_MASKING_H
#define SBI_DISCRETE_MASKING_H

#include "data/split.h"
#include "discrete/discrete.h"
#include "table/whitening.h"
#include "train/regression.h"

/* The caller sets all but the work. */
typedef struct {
    const sbi_discrete_t *discrete;
    const sbi_split_t *split;
    uint64_t seed;
    const sbi_state_t *states; /* by row; a missing one is hidden */
    sbi_features_t conditions;
    /* If given, any of the states may be known in use, and this writes the covariates that go with
     * those shown. It runs as a task. */
    void (*write_covariates)(const void *owner, int worker, int64_t row, uint64_t key,
                             const sbi_state_t *shown, float *covariates);
    const void *owner;
    sbi_per_worker_t work;
} sbi_masking_t;

/* The regression borrows `task`, and lacks its numbers of rows. Takes scratch. */
sbdm_status_t sbi_masking(sbdm_context_t *context, sbi_masking_t *task,
                          sbi_regression_t *regression);

#endif
