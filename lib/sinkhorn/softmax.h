/* For each row i, the weights exp(bias_j + A_ij/ε) over the columns, and the log of their sum. */
#ifndef SBI_SINKHORN_SOFTMAX_H
#define SBI_SINKHORN_SOFTMAX_H

#include "sinkhorn/affinity.h"

typedef struct {
    sbi_affinity_t affinity;
    double epsilon;
    void *bias; /* in base 2 */
} sbi_softmax_t;

typedef struct {
    /* On entry a guess, or NaN. It is −∞ for a row with no finite cost, whose weights are 0. */
    double log_sum;
    double normaliser;    /* what makes the stored weights sum to 1 */
    double mean_affinity; /* under those weights, if `exact` */
} sbi_row_summary_t;

/* The caller has set the first fields of the affinity. */
sbdm_status_t sbi_softmax_init(sbdm_context_t *context, sbi_arena_t *memory,
                               sbi_softmax_t *softmax);

/* `log_weights` and `potential` have a value for each column, in nats. The bias is their sum. */
void sbi_softmax_aim(sbi_softmax_t *softmax, double epsilon, const double *log_weights,
                     const double *potential);

/* A kernel's arguments, but for the rows and their shifts. */
sbi_gibbs_t sbi_softmax_gibbs(const sbi_softmax_t *softmax, int count, void *weights);

/* Weighs up to SBI_GIBBS_ROWS of the rows that the worker has loaded, from `first` on. The weights
 * lie the affinity's stride apart. Unless `exact`, those that vanish are left at a tiny floor. */
void sbi_softmax_rows(const sbi_softmax_t *softmax, int worker, const int64_t *rows, int64_t first,
                      int count, bool exact, sbi_row_summary_t *summaries, void *weights);

#endif
