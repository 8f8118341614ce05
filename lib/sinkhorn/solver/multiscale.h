/* A smaller problem like a given one, to start from (Mérigot 2011; Schmitzer 2019): each run of
 * neighbours is merged into its mean. */
#ifndef SBI_SINKHORN_SOLVER_MULTISCALE_H
#define SBI_SINKHORN_SOLVER_MULTISCALE_H

#include "sinkhorn/geometry/cost.h"

enum {
    SBI_LEAST_MERGED_POINTS = 2048 /* a smaller side stays as it is */
};

typedef struct {
    sbi_problem_t problem; /* with its ε raised to where the plan's blur covers a run */
    int32_t *parents[2];   /* by active point of the fine problem: the place of its run */
    bool ragged;           /* it is mostly tails, so it could not keep them and be merged further */
} sbi_coarsening_t;

/* With `keep_tails`, which needs the dot form, runs are shorter where points are sparse. Passes by
 * half-steps rely on that, since they move a lone point's potential by only about ε each. */
sbdm_status_t sbi_coarsen(sbdm_context_t *context, sbi_arena_t *memory, const sbi_problem_t *fine,
                          bool keep_tails, sbi_coarsening_t *coarse);

/* In many dimensions no points are neighbours, so a balanced problem at a metric starts from a
 * sample. */
sbdm_status_t sbi_subsample(sbdm_context_t *context, sbi_arena_t *memory, const sbi_problem_t *fine,
                            double epsilon, sbi_problem_t *coarse);

/* Gives the active points of a side the potential that the coarse solution has there. */
sbdm_status_t sbi_refine_potential(sbdm_context_t *context, sbi_arena_t *memory,
                                   const sbi_problem_t *coarse, double accuracy, sbdm_type_t type,
                                   sinkhorn_side_t side, sbi_problem_t *fine);

#endif
