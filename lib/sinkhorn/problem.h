/* A checked transport problem, with its cost split as C_ij = p_i + q_j − A_ij.
 *
 * The offsets p and q take all that is large. What is left, the affinity A, is small enough to
 * compute with: 2 (x − x̄)·(y − ȳ) for points, and for a matrix, minus its excess over the row and
 * column minima. Potentials are kept reduced, as f − p and g − q, for the same reason. */
#ifndef SBI_SINKHORN_PROBLEM_H
#define SBI_SINKHORN_PROBLEM_H

#include "core/matrix.h"

#include <sbdm/sinkhorn.h>

typedef struct {
    int64_t count;
    sbdm_input_t points; /* no data beside a cost matrix */
    double *centre;
    double *gap; /* from the other side's centre to this one */
    double squared_gap;
    double *squares; /* each point's squared distance from the centre */
    double spread;   /* their mean */
    double *weights; /* they sum to 1 */
    double total;    /* of the weights as they were given */
    double penalty;
    double *offsets;
    /* The points that have weight and a finite cost to some such point. Only they are solved for.
     */
    int64_t active_count;
    int64_t *active;
    double *potential; /* reduced, in the cost's units */
} sbi_margin_t;

typedef struct {
    sbi_margin_t margins[2]; /* by sinkhorn_side_t */
    sbdm_input_t cost;       /* no data beside points */
    int64_t dimension;       /* 0 for a matrix */
    double epsilon;
    double range;            /* no two finite costs differ by more */
    double typical_affinity; /* how far apart affinities usually are */
    bool balanced;
    bool has_infinity;
    bool symmetric; /* both sides have the same points, weights and penalty */
} sbi_problem_t;

typedef struct {
    const sbdm_input_t *points[2];
    const sbdm_input_t *cost;
    const sbdm_input_t *weights[2];
    double epsilon;
} sbi_statement_t;

static inline sinkhorn_side_t sbi_other(sinkhorn_side_t side) {
    return side == SINKHORN_SOURCE ? SINKHORN_TARGET : SINKHORN_SOURCE;
}

static inline const char *sbi_side_name(sinkhorn_side_t side) {
    return side == SINKHORN_SOURCE ? "source" : "target";
}

/* The cost between point `own` of that side and point `other` of the other, in a matrix. */
static inline double sbi_cost_entry(const sbi_problem_t *problem, sinkhorn_side_t side, int64_t own,
                                    int64_t other) {
    return side == SINKHORN_SOURCE ? sbi_element(&problem->cost, own, other)
                                   : sbi_element(&problem->cost, other, own);
}

/* What multiplies a side's weights in the formula of the plan. */
static inline double sbi_weight_scale(const sbi_problem_t *problem, sinkhorn_side_t side) {
    return problem->balanced ? 1 : problem->margins[side].total;
}

/* What multiplies the plan, the cost and the objective at the end. */
static inline double sbi_plan_scale(const sbi_problem_t *problem) {
    return problem->balanced ? problem->margins[SINKHORN_SOURCE].total : 1;
}

/* ρ/(ρ + ε), which damps the update of a penalised side's potential. */
static inline double sbi_damping(const sbi_margin_t *margin, double epsilon) {
    return 1 / (1 + epsilon / margin->penalty);
}

/* The problem borrows the statement's views, and takes its arrays from `memory`. */
sbdm_status_t sbi_problem_read(sbdm_context_t *context, sbi_arena_t *memory,
                               const sbi_statement_t *statement, const sinkhorn_options_t *options,
                               sbi_problem_t *problem);

/* Whether sbi_problem_copy takes the same blocks for both. */
bool sbi_problems_alike(const sbi_problem_t *a, const sbi_problem_t *b);

/* The copy borrows nothing. */
sbdm_status_t sbi_problem_copy(sbdm_context_t *context, sbi_arena_t *memory,
                               const sbi_problem_t *problem, sbi_problem_t *copy);

#endif
