/* For each row i, the weights exp(bias_j + A_ij/ε) over the columns, and the log of their sum.
 * Divided by that sum, they are the row's law. */
#ifndef SBI_SINKHORN_PASSES_SOFTMAX_H
#define SBI_SINKHORN_PASSES_SOFTMAX_H

#include "sinkhorn/passes/cloud.h"

/* All the columns, or those that truncation has kept, as the kernels read them. */
typedef struct {
    int64_t count;
    int64_t length; /* padded to whole panels */
    void *bias;     /* in base 2 */
    void *coordinates;
    sbi_strides_t strides;
    void *floors;    /* see truncation.h; or NULL */
    int32_t *places; /* NULL for all */
} sbi_columns_t;

static inline int64_t sbi_column_place(const sbi_columns_t *columns, int64_t j) {
    return columns->places ? columns->places[j] : j;
}

typedef struct {
    sbi_affinity_t affinity;
    double epsilon;
    sbi_columns_t columns;
} sbi_softmax_t;

/* Some rows, and the columns that matter to them. */
typedef struct {
    sbi_cloud_t rows;
    sbi_columns_t columns;
    int worker;
} sbi_tile_t;

typedef struct {
    /* On entry a guess, or NaN. It is −∞ for a row with no finite cost, whose weights are 0. */
    double log_sum;
    double normaliser;    /* what makes the stored weights sum to 1 */
    double mean_affinity; /* under those weights, if `exact` */
} sbi_row_summary_t;

/* The caller has set the first fields of the affinity. */
sbdm_status_t sbi_softmax_init(sbdm_context_t *context, sbi_arena_t *memory,
                               sbi_softmax_t *softmax);

/* The bias is the sum of two values for each column, in nats. Either may be NULL, for zeros. */
void sbi_softmax_aim(sbi_softmax_t *softmax, double epsilon, const double *log_weights,
                     const double *potential);

/* A kernel's arguments, but for the rows and their shifts. */
sbi_gibbs_t sbi_softmax_gibbs(const sbi_softmax_t *softmax, const sbi_columns_t *columns,
                              void *weights);

/* The same with up to SBI_GIBBS_ROWS of a tile's rows, from `first` on. They must be loaded. */
sbi_gibbs_t sbi_tile_gibbs(const sbi_softmax_t *softmax, const sbi_tile_t *tile, int64_t first,
                           void *weights);

/* Weighs those rows. Unless `exact`, weights that vanish are left at a tiny floor. */
void sbi_softmax_rows(const sbi_softmax_t *softmax, sbi_gibbs_t *gibbs, bool exact,
                      sbi_row_summary_t *summaries);

#endif
