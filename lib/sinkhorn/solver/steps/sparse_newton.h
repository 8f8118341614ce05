/* A Newton step over every row and column, on the plan's largest entries (after Tang et al. 2024).
 *
 * Where a point has only a few partners, Sinkhorn's update moves it by a tiny share of what it
 * needs, since the partner moves back. The Hessian that shows this is the Laplacian of those
 * entries. The rest of each row and column goes on its diagonal, which can only shorten the step.
 */
#ifndef SBI_SINKHORN_SOLVER_STEPS_SPARSE_NEWTON_H
#define SBI_SINKHORN_SOLVER_STEPS_SPARSE_NEWTON_H

#include "sinkhorn/solver/groups.h"
#include "sinkhorn/solver/marginals.h"
#include "sinkhorn/solver/surrogate.h"

typedef struct {
    /* The caller sets these, and zeroes the rest. */
    sbdm_context_t *context;
    sbi_arena_t *memory;
    const sbi_marginals_t *marginals;
    const double *log_weights;
    int64_t memory_bytes;
    const sbi_surrogate_t *surrogate; /* that has the largest entries; or NULL */
    bool is_stale;                    /* the surrogate has changed */

    sbi_ranking_t ranking;
    double *ranked_at; /* the potential then, in the cost's units */
    double *column_masses;
} sbi_sparse_newton_t;

/* Finds the largest entries, unless those it has still serve. What it takes the first time, it
 * keeps. The caller then fills `column_masses`, as they are after the update. */
sbdm_status_t sbi_sparse_newton_prepare(sbi_sparse_newton_t *sparse, const double *potential);

typedef struct {
    const double *potential; /* of the pass */
    /* If the update came with a shift of each group: those, and the groups' masses after it. */
    const sbi_groups_t *groups;
    const double *shifts;
    const double *group_masses;
    double error;    /* of the pass */
    double rounding; /* in that */
} sbi_sparse_start_t;

/* `update` makes the columns' marginal exact, and gets the step added to it. */
sbdm_status_t sbi_sparse_newton_improve(const sbi_sparse_newton_t *sparse,
                                        const sbi_sparse_start_t *start, double *update);

#endif
