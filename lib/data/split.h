/* Holds rows out for validation. */
#ifndef SBI_DATA_SPLIT_H
#define SBI_DATA_SPLIT_H

#include "table/embedding.h"

#include <sbdm/training.h>

typedef struct {
    const int64_t *rows;
    int64_t count;
    const double *cumulative; /* of their weights, or NULL if those are equal */
} sbi_subset_t;

typedef struct {
    sbi_subset_t training;
    sbi_subset_t validation; /* may be empty */
    const double *weights;   /* by row, or NULL */
    const int64_t *groups;   /* by row */
    int64_t group_count;
    double copies; /* rows for each independent one */
    /* The last of the validation rows are heavy training rows, with this share of their weight. */
    int64_t lent;
    double lent_share;
} sbi_split_t;

/* A subset can be drawn from only if it has some weight. The arrays are scratch. */
sbdm_status_t sbi_split(sbdm_context_t *context, const sbi_joined_t *table,
                        const sbdm_rows_t *about, double validation_share, sbi_split_t *split);

/* The row at a share of the subset's weight, which is given over 2^64. */
int64_t sbi_row_at(const sbi_subset_t *subset, uint64_t share);

/* Row `index` of `count` that are spread evenly by weight. A subset's order is as good as random.
 */
static inline int64_t sbi_row_among(const sbi_subset_t *subset, int64_t index, int64_t count) {
    return sbi_row_at(subset, (uint64_t)(2 * index + 1) * (UINT64_MAX / (uint64_t)(2 * count)));
}

/* Golden-ratio steps visit every row about as often as its weight says, over any stretch. Random
 * draws would leave their noise in the shares that a network learns. */
static inline int64_t sbi_training_row(const sbi_split_t *split, uint64_t seed, uint64_t draw) {
    return sbi_row_at(&split->training, (seed + draw) * SBI_GOLDEN);
}

/* The weight of one of its rows, over their mean. */
double sbi_subset_weight(const sbi_subset_t *subset, int64_t index);

/* The rows that checkpoints are judged on. */
static inline const sbi_subset_t *sbi_judged_rows(const sbi_split_t *split) {
    return split->validation.count ? &split->validation : &split->training;
}

#endif
