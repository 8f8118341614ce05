/* Draws from the density ∝ exp(−U) by steps X ← X − h ∇U(X) + √(2h) Z, on many chains at once. */
#ifndef SBDM_LANGEVIN_H
#define SBDM_LANGEVIN_H

#include <sbdm/context.h>
#include <sbdm/matrix.h>

SBDM_BEGIN_DECLS

typedef struct sbdm_potential_batch {
    size_t size;
    int64_t first_row; /* where the batch starts among the chains */
    int64_t rows;
    int64_t columns;
    const double *points; /* rows × columns, contiguous */
    double *potentials;   /* U at each, to be written; +∞ or NaN marks a point as impossible */
    double *gradients;    /* ∇U, likewise */
} sbdm_potential_batch_t;

typedef struct sbdm_potential {
    size_t size;
    /* Any status but SBDM_OK ends the run with that status. */
    sbdm_status_t (*evaluate)(void *user, const sbdm_potential_batch_t *batch);
    void *user;
    int32_t concurrent; /* non-zero lets the context's threads call it at once */
    int32_t reserved;
} sbdm_potential_t;

typedef struct sbdm_langevin_options {
    size_t size;
    uint64_t seed;        /* default SBDM_SEED_NEXT */
    int64_t first_sample; /* the index of the first chain, in a job that is split */
    int64_t warm_up;      /* steps before the first draw; default 1000 */
    int64_t thinning;     /* steps from one draw to the next; default 1 */
    /* With 0, the warm-up finds the h that has `acceptance` over all chains, by adjusted steps.
     * That takes 50 steps or more, and depends on the chains of the call, so a split job should
     * give h. */
    double step_size;
    double acceptance;  /* 0 is 0.574, or 0.99 if unadjusted, which keeps that bias small */
    int32_t unadjusted; /* non-zero takes every step, with no Metropolis test, and is biased */
    int32_t reserved;
    int64_t explicit_zeros; /* set by _init; without it, every 0 above is the default */
} sbdm_langevin_options_t;

typedef struct sbdm_langevin_report {
    size_t size;
    double step_size;
    double acceptance; /* after the warm-up; if unadjusted, what a test would have accepted */
    /* The largest split R-hat of a column. Above about 1.01, the chains have not mixed. NaN with
     * fewer than four draws a chain. */
    double r_hat;
    int64_t impossible_moves; /* rejected after the warm-up because U or ∇U was not finite */
} sbdm_langevin_report_t;

SBDM_API void sbdm_potential_init(sbdm_potential_t *potential, size_t size);
SBDM_API void sbdm_langevin_options_init(sbdm_langevin_options_t *options, size_t size);

/* Runs a chain from each row of `start`. The rows of `draws` go by chain and then by draw, so their
 * number sets the length. `report` may be NULL. Each step is reported as sampling.
 * Fails with SBDM_NOT_FINITE if a start, or an unadjusted step, is impossible, with SBDM_CANCELLED,
 * or with the potential's status. */
SBDM_API sbdm_status_t sbdm_langevin_run(sbdm_context_t *context, const sbdm_potential_t *potential,
                                         const sbdm_input_t *start,
                                         const sbdm_langevin_options_t *options,
                                         const sbdm_output_t *draws,
                                         sbdm_langevin_report_t *report);

SBDM_END_DECLS

#endif
