/* A partition of the active rows into groups of rows that are alike. It can be made finer. */
#ifndef SBI_SINKHORN_SOLVER_GROUPS_H
#define SBI_SINKHORN_SOLVER_GROUPS_H

#include "sinkhorn/passes/cloud.h"

typedef struct {
    int64_t first; /* in the cloud */
    int64_t count;
    double scatter; /* the sum of squared distances of its features from their mean */
} sbi_group_t;

typedef struct {
    /* Group by group. A row's features are its coordinates if it has few, or else its affinities to
     * a few scattered columns. */
    sbi_cloud_t rows;
    int64_t count;
    sbi_group_t *groups;
} sbi_groups_t;

/* Starts with one group, and room for `most`. */
sbdm_status_t sbi_groups_init(sbdm_context_t *context, sbi_arena_t *memory,
                              const sbi_problem_t *problem, sinkhorn_side_t side, int64_t most,
                              sbi_groups_t *groups);

/* Splits groups until there are `count`, which is at most the number of rows. */
void sbi_groups_refine(sbi_groups_t *groups, int64_t count);

static inline sbi_cloud_t sbi_group_rows(const sbi_groups_t *groups, int64_t index) {
    return sbi_cloud_part(groups->rows, groups->groups[index].first, groups->groups[index].count);
}

#endif
