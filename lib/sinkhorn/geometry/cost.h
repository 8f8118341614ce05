/* A cost, as the rest of the solver sees it.
 *
 * A cost either writes tiles of its values, or is a metric, whose tiles the kernels form from the
 * points' coordinates. Only a metric can be fused into a sweep, truncated and coarsened. */
#ifndef SBI_SINKHORN_GEOMETRY_COST_H
#define SBI_SINKHORN_GEOMETRY_COST_H

#include "sinkhorn/geometry/problem.h"

/* Some source points against some target points. */
typedef struct {
    sbi_list_t lists[2];
    sbdm_input_t points[2]; /* the listed ones as contiguous float64, if the problem has points */
    double *costs;          /* a contiguous row for each source point */
} sbi_cost_tile_t;

struct sbi_cost {
    /* Checks the costs. Sets the offsets, the range and the typical affinity. */
    sbdm_status_t (*split)(sbdm_context_t *context, sbi_arena_t *memory, sbi_problem_t *problem);

    /* NULL for a metric. */
    sbdm_status_t (*tile)(sbdm_context_t *context, const sbi_problem_t *problem,
                          const sbi_cost_tile_t *tile);

    /* A metric's affinity is minus the distance of the coordinates, or twice their dot product. */
    sbi_form_t form;

    /* A metric's cost between two points as they were given, to the rounding of the cost itself. */
    double (*pair)(int64_t dimension, const double *x, const double *y);

    /* The rest may be NULL. */

    /* In place: takes a point to where the form applies, and is false if it has no such place. */
    bool (*embed)(int64_t dimension, double *point);

    /* In place: takes a gradient at the embedded point to one at the point. */
    void (*pull_back)(int64_t dimension, const double *point, double *gradient);

    /* The offset of a point with those coordinates and that square; otherwise 0. */
    double (*offset)(const sbi_margin_t *margin, const double *coordinates, double square);

    /* About how much a point's mass costs if it goes anywhere; otherwise the range. */
    double (*reach)(const sbi_problem_t *problem, sinkhorn_side_t side, int64_t point);

    /* Over all pairs, from no more than a pass over the points. `work` has three rows. */
    double (*mean)(const sbi_problem_t *problem, double *work);

    /* Sets one side's potential to a start for a balanced problem; otherwise f or g is 0. */
    void (*guess)(const sbi_problem_t *problem, sinkhorn_side_t side, double epsilon);
};

extern const sbi_cost_t sbi_squared_cost, sbi_cosine_cost, sbi_euclidean_cost, sbi_manhattan_cost,
    sbi_matrix_cost, sbi_callback_cost;

/* A metric as a cost of the user's own, which is slow but cancels nothing. */
sinkhorn_cost_t sbi_pair_by_pair(const sbi_cost_t *metric);

static inline bool sbi_is_metric(const sbi_problem_t *problem) {
    return !problem->cost->tile;
}

static inline bool sbi_is_dot(const sbi_problem_t *problem) {
    return sbi_is_metric(problem) && problem->cost->form == SBI_FORM_DOT;
}

/* Whether a Gibbs kernel forms the affinities on its way. */
static inline bool sbi_is_fused(const sbi_problem_t *problem) {
    return sbi_is_metric(problem) && problem->dimension <= SBI_MAX_FUSED_DEPTH;
}

#endif
