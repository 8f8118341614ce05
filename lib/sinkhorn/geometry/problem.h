/* A checked transport problem, with its cost split as C_ij = p_i + q_j − A_ij.
 *
 * The offsets p and q take all that is large. What is left, the affinity A, is small enough to
 * compute with. Potentials are kept reduced, as f − p and g − q, for the same reason. */
#ifndef SBI_SINKHORN_GEOMETRY_PROBLEM_H
#define SBI_SINKHORN_GEOMETRY_PROBLEM_H

#include "core/matrix.h"
#include "kernels/kernels.h"

#include <sbdm/sinkhorn.h>

enum {
    SBI_MAX_POINTS = INT32_MAX - SBI_PANEL, /* places are 32-bit, padding included */
    SBI_HUGE_POINTS = 1 << 18,              /* of both sides */
};

/* A smaller share of the mass counts as none: its products would be subnormal. */
static const double SBI_LEAST_WEIGHT = 1e-60;

/* Any more, and sums of costs could overflow. */
static const double SBI_LARGEST_COST = 1e290;

/* The exponential of minus this is 0 in double. */
static const double SBI_VANISHING_NATS = 746;

/* Indices of points. With no `indices`, they are 0 to count − 1. */
typedef struct {
    int64_t count;
    int64_t *indices;
} sbi_list_t;

static inline int64_t sbi_listed(sbi_list_t list, int64_t place) {
    return list.indices ? list.indices[place] : place;
}

typedef struct {
    int64_t count;
    sbdm_input_t points; /* no data beside a cost matrix */
    double *centre;      /* the origin of its coordinates */
    double *gap;         /* from the other side's centre to this one */
    double squared_gap;
    double *squares; /* each point's squared distance from the centre */
    double spread;   /* their mean */
    double radius;   /* the root of their largest, among points that have weight */
    double *weights; /* they sum to 1 */
    double total;    /* of the weights as they were given */
    double penalty;
    double cap; /* on the whole potential; infinite unless the plan is partial */
    double *offsets;
    /* The points that have weight and a finite cost to some such point. */
    sbi_list_t weighted;
    /* Those without their duplicates, whose weights they carry. Only they are solved for. */
    sbi_list_t active;
    double *masses;     /* by place in `active` */
    int32_t *originals; /* by point: the place in `active` of its equal, or −1 if not weighted */
    double *potential;  /* reduced, in the cost's units */
    /* Added to the whole potential, and taken from the other side's. A penalty can call for one
     * so large that it would swamp the reduced potential. */
    double shift;
} sbi_margin_t;

typedef struct sbi_cost sbi_cost_t;

typedef struct {
    sbi_margin_t margins[2]; /* by sinkhorn_side_t */
    const sbi_cost_t *cost;
    int64_t dimension; /* the points' columns */
    sbdm_input_t matrix;
    sinkhorn_cost_t callback;
    sinkhorn_grid_t grid; /* of the points, with every spacing set; or with no axes */
    double epsilon;
    double mass;             /* of a partial plan, whose problem is not balanced; otherwise 0 */
    double range;            /* no two finite costs differ by more */
    double typical_affinity; /* how far apart affinities usually are */
    bool balanced;
    bool has_infinity;
    bool surcharged; /* the offsets hold more than the cost gave them */
    bool symmetric;  /* at a metric, both sides have the same active points, masses and penalty */
} sbi_problem_t;

/* A problem as it was given. It has either points, a matrix or a grid. */
typedef struct {
    const sbi_cost_t *cost;
    const sbdm_input_t *points[2];
    const sbdm_input_t *matrix;
    const sinkhorn_grid_t *grid;
    const sinkhorn_cost_t *callback;
    const sbdm_input_t *weights[2];
    double penalties[2];
    double epsilon;
    double mass;
    const double *surcharges[2]; /* NULL, or what each point adds to all of its costs */
    bool only_figures;           /* are wanted, so the solver is left with no solution */
    bool continues;              /* from the solver's reduced potential, as it is */
} sbi_statement_t;

static inline sinkhorn_side_t sbi_other(sinkhorn_side_t side) {
    return side == SINKHORN_SOURCE ? SINKHORN_TARGET : SINKHORN_SOURCE;
}

static inline const char *sbi_side_name(sinkhorn_side_t side) {
    return side == SINKHORN_SOURCE ? "source" : "target";
}

static inline bool sbi_has_points(const sbi_problem_t *problem) {
    return problem->margins[SINKHORN_SOURCE].points.data != NULL;
}

static inline double sbi_pair_count(const sbi_problem_t *problem) {
    return (double)problem->margins[0].active.count * (double)problem->margins[1].active.count;
}

/* What a point's potential has beyond its reduced one. */
static inline double sbi_level(const sbi_margin_t *margin, int64_t point) {
    return margin->offsets[point] + margin->shift;
}

/* Of the weighted points, as it was given. */
double sbi_weighted_mass(const sbi_margin_t *margin);

/* What multiplies a side's weights in the formula of the plan. */
static inline double sbi_weight_scale(const sbi_problem_t *problem, sinkhorn_side_t side) {
    return problem->balanced ? 1 : problem->margins[side].total;
}

/* Then its workspace is not kept: allocating that is nothing beside the solve. */
static inline bool sbi_is_huge(const sbi_problem_t *problem) {
    return problem->margins[0].count + problem->margins[1].count > SBI_HUGE_POINTS;
}

/* What multiplies the plan, the cost and the objective at the end. */
static inline double sbi_plan_scale(const sbi_problem_t *problem) {
    return problem->balanced ? problem->margins[SINKHORN_SOURCE].total : 1;
}

/* ρ/(ρ + ε), which damps the update of a penalised side's potential. */
static inline double sbi_damping(const sbi_margin_t *margin, double epsilon) {
    return 1 / (1 + epsilon / margin->penalty);
}

/* The reduced potential that a row's log-sum gives it. With no finite cost that is +∞; the one
 * given is finite, and leaves no mass either. */
static inline double sbi_soft_minimum(const sbi_margin_t *margin, double epsilon, double level,
                                      double log_sum) {
    if (margin->cap < INFINITY)
        return fmin(-epsilon * log_sum, margin->cap - level);
    if (log_sum == -INFINITY)
        return isinf(margin->penalty) ? 0 : SBI_VANISHING_NATS * margin->penalty - level;
    return -sbi_damping(margin, epsilon) * epsilon * (log_sum + level / margin->penalty);
}

/* With the figures that need no solution. */
static inline sinkhorn_result_t sbi_result_of(const sbi_problem_t *problem) {
    return (sinkhorn_result_t){.size = sizeof(sinkhorn_result_t),
                               .source_count = problem->margins[SINKHORN_SOURCE].count,
                               .target_count = problem->margins[SINKHORN_TARGET].count,
                               .columns = problem->dimension,
                               .epsilon = problem->epsilon,
                               .lower_bound = -INFINITY,
                               .upper_bound = INFINITY};
}

/* The problem borrows the statement's views, and takes its arrays from `memory`. Its ε is the
 * caller's to check. */
sbdm_status_t sbi_problem_read(sbdm_context_t *context, sbi_arena_t *memory,
                               const sbi_statement_t *statement, sbi_problem_t *problem);

/* Refuses totals that cannot give a partial plan that mass, or with 0 a balanced one. */
sbdm_status_t sbi_check_totals(sbdm_context_t *context, const sbdm_input_t *const weights[2],
                               double source, double target, double mass);

/* Refuses an ε that is not positive, or is too extreme for the problem's cost. */
sbdm_status_t sbi_check_epsilon(sbdm_context_t *context, const sbi_problem_t *problem);

/* Gives each duplicate the potential of its original. */
void sbi_copy_to_duplicates(const sbi_margin_t *margin);

bool sbi_same_points(const sbi_margin_t *a, const sbi_margin_t *b);

/* The variance of the points' moves over their own, from a sample. A shift of them all is none. */
double sbi_movement(const sbi_margin_t *now, const sbi_margin_t *before);

/* The same points, weights and penalty. */
bool sbi_same_margins(const sbi_margin_t *a, const sbi_margin_t *b);

/* Whether sbi_problem_copy takes the same blocks for both. */
bool sbi_problems_alike(const sbi_problem_t *a, const sbi_problem_t *b);

/* The copy borrows nothing. */
sbdm_status_t sbi_problem_copy(sbdm_context_t *context, sbi_arena_t *memory,
                               const sbi_problem_t *problem, sbi_problem_t *copy);

#endif
