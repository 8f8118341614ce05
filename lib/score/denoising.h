/* Denoising score matching, as a regression. */
#ifndef SBI_SCORE_DENOISING_H
#define SBI_SCORE_DENOISING_H

#include "data/split.h"
#include "score/diffusion.h"
#include "train/regression.h"

/* One use of a row, which two examples share. */
typedef struct {
    int worker;
    int64_t row;
    uint64_t key; /* for any randomness */
    bool validating;
} sbi_visit_t;

/* The caller sets the fields up to `prepare`. Training keeps the diffusion's last time and energies
 * current. */
typedef struct {
    sbi_diffusion_t *diffusion;
    const sbdm_model_options_t *options; /* for the times to train at */
    const sbi_split_t *split;
    uint64_t seed;
    void *owner;
    /* Writes what is given of a row, and returns its point. It runs as a task. */
    const float *(*read)(const void *owner, sbi_visit_t visit, sbi_given_t given);
    sbdm_status_t (*prepare)(void *owner, int64_t examples_so_far); /* as in a regression */

    const sbi_kernels_t *kernels;
    sbi_levels_t validation; /* never changes */
    sbi_levels_t training;
    sbi_per_worker_t work;
} sbi_denoising_t;

/* The regression borrows `task`, and lacks its numbers of rows. Takes scratch. */
sbdm_status_t sbi_denoising(sbdm_context_t *context, sbi_denoising_t *task,
                            sbi_regression_t *regression);

#endif
