/* A partition of the active rows into groups of rows that are alike. It can be made finer. */
#ifndef SBI_SINKHORN_GROUPS_H
#define SBI_SINKHORN_GROUPS_H

#include "sinkhorn/affinity.h"

typedef struct {
    int64_t first; /* in the list of rows */
    int64_t count;
    double scatter; /* the sum of squared distances of its features, or keys, from their mean */
} sbi_group_t;

typedef struct {
    const sbi_problem_t *problem;
    sinkhorn_side_t side;
    int64_t row_count;
    int64_t *rows; /* group by group */
    int64_t count;
    sbi_group_t *groups;
    int feature_count;
    float *features; /* of each row, in the same order */
} sbi_groups_t;

/* Starts with one group, and room for `most`. */
sbdm_status_t sbi_groups_init(sbdm_context_t *context, sbi_arena_t *memory,
                              const sbi_problem_t *problem, sinkhorn_side_t side, int64_t most,
                              sbi_groups_t *groups);

/* Finds what the rows are compared by. It comes before the first split. Points that a Gibbs kernel
 * can fuse need no affinity. */
sbdm_status_t sbi_groups_describe(sbdm_context_t *context, const sbi_affinity_t *affinity,
                                  sbi_groups_t *groups);

/* Splits groups until there are `count`, which is at most the number of rows. Rows are told apart
 * by their features, or else by finite `keys`, one for each point. */
void sbi_groups_refine(sbi_groups_t *groups, const double *keys, int64_t count);

/* Exchanges two places in the list of rows. */
void sbi_groups_swap(const sbi_groups_t *groups, int64_t i, int64_t j);

#endif
