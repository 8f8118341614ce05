/* sinkhorn_t: entropic optimal transport between a source with weights a and a target with b,
 *
 *     minimise ⟨P, C⟩ + ε KL(P | a⊗b),   solved by   P_ij = a_i b_j exp((f_i + g_j − C_ij)/ε).
 *
 * A balanced problem gives P the marginals a and b. Its weights are first divided by their total,
 * and the plan, cost and objective are then multiplied by it. An unbalanced side pays ρ KL for its
 * marginal instead, and then all weights are taken as they are.
 *
 * Every call that reads a solution fails with SBDM_NOT_READY before the first solve. Those that
 * pass over the plan report progress, and may end with SBDM_CANCELLED. None of them holds the plan
 * in memory. While a solve reports 0 `done`, it is working on a smaller problem to start from. */
#ifndef SBDM_SINKHORN_H
#define SBDM_SINKHORN_H

#include <sbdm/context.h>
#include <sbdm/matrix.h>

SBDM_BEGIN_DECLS

typedef struct sinkhorn sinkhorn_t;

typedef enum sinkhorn_side {
    SINKHORN_SOURCE = 0, /* the rows of the plan */
    SINKHORN_TARGET = 1  /* its columns */
} sinkhorn_side_t;

typedef enum sinkhorn_method {
    SINKHORN_METHOD_ACCELERATED = 0,
    /* Plain alternating projections at ε itself. That side's marginal is exact at the end. */
    SINKHORN_METHOD_PLAIN_EXACT_SOURCE = 1,
    SINKHORN_METHOD_PLAIN_EXACT_TARGET = 2
} sinkhorn_method_t;

/* The cost between two points. */
typedef enum sinkhorn_metric {
    SINKHORN_METRIC_SQUARED = 0,   /* |x − y|² */
    SINKHORN_METRIC_EUCLIDEAN = 1, /* |x − y| */
    SINKHORN_METRIC_MANHATTAN = 2, /* Σ |x_k − y_k| */
    SINKHORN_METRIC_COSINE = 3     /* 1 − x·y / (|x| |y|); a point at the origin is refused */
} sinkhorn_metric_t;

/* Writes the cost of each source point, a row, to each target point. Costs may be negative or +∞,
 * and must depend on the two points alone. Here and below, views are contiguous rows of float64. */
typedef sbdm_status_t (*sinkhorn_tile_fn)(void *user, const sbdm_input_t *source,
                                          const sbdm_input_t *target, const sbdm_output_t *costs);

/* Writes the gradient of Σ_ij plan_ij C_ij in each point of `side`. */
typedef sbdm_status_t (*sinkhorn_tile_gradient_fn)(void *user, sinkhorn_side_t side,
                                                   const sbdm_input_t *source,
                                                   const sbdm_input_t *target,
                                                   const sbdm_input_t *plan,
                                                   const sbdm_output_t *gradient);

/* A cost of the user's own. The solver borrows `user` for as long as the solution is read. */
typedef struct sinkhorn_cost {
    size_t size;
    sinkhorn_tile_fn tile;
    sinkhorn_tile_gradient_fn gradient; /* may be NULL */
    void *user;
    int32_t concurrent; /* non-zero lets several threads call at once */
    int32_t reserved;
} sinkhorn_cost_t;

typedef struct sinkhorn_options {
    size_t size;
    /* The marginal error to reach. With 0, it is 1e-5 or as much less as it takes to get the cost
     * and the objective to 1e-4 of their size, or of ε if that is larger. */
    double tolerance;
    int64_t max_iterations;   /* at least 2, since the last one measures the plan; default 10000 */
    double source_penalty;    /* ρ, in the cost's units; the default, infinity, is a constraint */
    double target_penalty;    /* the same for the target's marginal */
    int64_t memory_bytes;     /* for cached costs and second-order steps; default 1 GiB */
    sinkhorn_method_t method; /* the iteration */
    /* Non-zero multiplies ε by the mean finite |cost|, unless that is 0. */
    int32_t relative_epsilon;
    /* Non-zero starts from the last solution, if it has the same sizes and its points are near. */
    int32_t warm_start;
    sinkhorn_metric_t metric;                     /* the cost between points */
    const sbdm_input_t *initial_target_potential; /* a g to start from, in place of that */
    int64_t explicit_zeros;      /* set by _init; without it, every 0 above is the default */
    const sinkhorn_cost_t *cost; /* in place of the metric */
    /* With ε = 0, asks for the exact limit: a sparse plan with exact marginals, whose cost is
     * within this share of the least. It takes no penalty, and needs no tolerance. */
    double gap;
    /* Not 0 asks for partial transport: the plan has this mass, and gives no point more than its
     * weight. The totals may then differ. It takes no penalty. */
    double mass;
} sinkhorn_options_t;

SBDM_API void sinkhorn_options_init(sinkhorn_options_t *options, size_t size);

/* The caller owns *solver, which is NULL after a failure. */
SBDM_API sbdm_status_t sinkhorn_create(sbdm_context_t *context, sinkhorn_t **solver);

/* Accepts NULL. */
SBDM_API void sinkhorn_destroy(sinkhorn_t *solver);

/* Solves between two clouds of points, at the options' cost. Weights are vectors, or NULL for
 * equal ones that sum to 1. The solver copies the problem, and keeps its memory for the next one.
 * After SBDM_NOT_CONVERGED or SBDM_CANCELLED, the last iterate is readable with its true error.
 * In the exact limit, those leave the previous solution. Fails with SBDM_NOT_FINITE if the answer
 * overflows. */
SBDM_API sbdm_status_t sinkhorn_solve_points(sbdm_context_t *context, sinkhorn_t *solver,
                                             const sbdm_input_t *source, const sbdm_input_t *target,
                                             const sbdm_input_t *source_weights,
                                             const sbdm_input_t *target_weights, double epsilon,
                                             const sinkhorn_options_t *options);

/* The same for a matrix with a row for each source point. Costs may be negative or +∞. A pattern
 * of +∞ that leaves no plan within the tolerance is SBDM_INFEASIBLE. */
SBDM_API sbdm_status_t sinkhorn_solve_cost(sbdm_context_t *context, sinkhorn_t *solver,
                                           const sbdm_input_t *cost,
                                           const sbdm_input_t *source_weights,
                                           const sbdm_input_t *target_weights, double epsilon,
                                           const sinkhorn_options_t *options);

/* Evenly spaced cells, counted with the last axis fastest. The first lies at the origin. */
typedef struct sinkhorn_grid {
    size_t size;
    int64_t axes; /* 1 to 3 */
    int64_t cells[3];
    double spacings[3]; /* with 0, the axis runs from 0 to 1 */
} sinkhorn_grid_t;

/* The same between two histograms, with a weight for each cell. The cells are the points of both
 * sides. */
SBDM_API sbdm_status_t sinkhorn_solve_grid(sbdm_context_t *context, sinkhorn_t *solver,
                                           const sinkhorn_grid_t *grid,
                                           const sbdm_input_t *source_weights,
                                           const sbdm_input_t *target_weights, double epsilon,
                                           const sinkhorn_options_t *options);

typedef struct sinkhorn_align_options {
    size_t size;
    /* Both or neither: a row for each point, in a space that the sides share. */
    const sbdm_input_t *source_features;
    const sbdm_input_t *target_features;
    double alpha;           /* with features, the weight of the distortion; default 0.5 */
    double least_gain;      /* of a step, over the objective; default 1e-4 */
    int64_t max_steps;      /* default 1000 */
    int64_t explicit_zeros; /* set by _init; without it, every 0 above is the default */
} sinkhorn_align_options_t;

SBDM_API void sinkhorn_align_options_init(sinkhorn_align_options_t *options, size_t size);

/* Gromov–Wasserstein transport between clouds that need not share a space. With A and B the squared
 * distances within each, and u and v their features, it seeks the least of
 *
 *     α Σ (A_ik − B_jl)² P_ij P_kl + (1 − α) Σ |u_i − v_j|² P_ij + ε KL(P | a⊗b),
 *
 * where α is 1 without features. The transport cost is the first two terms. That is not convex, and
 * the plan is the best that many starts lead to. ε may be 0, with no gap, and the default tolerance
 * is 1e-4. The options' penalties or mass apply, and a relative ε is a share of the cost of a⊗b. A
 * warm start descends from the plan that the solver holds, whatever made it. `done` counts steps,
 * and ranks do not share them. SBDM_CANCELLED leaves the previous solution. */
SBDM_API sbdm_status_t sinkhorn_align_points(sbdm_context_t *context, sinkhorn_t *solver,
                                             const sbdm_input_t *source, const sbdm_input_t *target,
                                             const sbdm_input_t *source_weights,
                                             const sbdm_input_t *target_weights, double epsilon,
                                             const sinkhorn_options_t *options,
                                             const sinkhorn_align_options_t *align_options);

/* The same for any symmetric matrices A and B. */
SBDM_API sbdm_status_t sinkhorn_align_costs(sbdm_context_t *context, sinkhorn_t *solver,
                                            const sbdm_input_t *source, const sbdm_input_t *target,
                                            const sbdm_input_t *source_weights,
                                            const sbdm_input_t *target_weights, double epsilon,
                                            const sinkhorn_options_t *options,
                                            const sinkhorn_align_options_t *align_options);

typedef struct sinkhorn_figures {
    size_t size;
    int64_t source_count;
    int64_t target_count;
    int64_t columns;    /* of the points; 0 for a cost matrix */
    int64_t iterations; /* sweeps of the whole problem */
    double epsilon;     /* in the cost's units */
    double tolerance;   /* that the solve aimed for */
    /* |P1 − a|₁ + |Pᵀ1 − b|₁ over the plan's mass; a penalised side has a·e^{−f/ρ} for a. */
    double marginal_error;
    double transport_cost; /* ⟨P, C⟩ */
    double objective;
    double mass; /* of the plan */
    /* In the exact limit, the least cost of any plan lies between these. Otherwise they are
     * infinite. */
    double lower_bound;
    double upper_bound;
    double distortion; /* of an alignment's plan, Σ (A_ik − B_jl)² P_ij P_kl; otherwise 0 */
} sinkhorn_result_t;

SBDM_API sbdm_status_t sinkhorn_result(sbdm_context_t *context, const sinkhorn_t *solver,
                                       sinkhorn_result_t *result);

/* Problems between clouds of any sizes. Each array has `count` elements. */
typedef struct sinkhorn_batch {
    size_t size;
    int64_t count;
    const sbdm_input_t *sources;
    const sbdm_input_t *targets;
    const sbdm_input_t *source_weights; /* NULL for equal ones */
    const sbdm_input_t *target_weights;
    sinkhorn_t *const *solvers; /* different ones, which get the solutions; or NULL */
} sinkhorn_batch_t;

/* Solves each problem as sinkhorn_solve_points would, and spreads them over the threads. Writes a
 * result for each, all of the first one's size, and its sinkhorn_divergence. Either array may be
 * NULL. A message names the first problem that failed. After SBDM_NOT_CONVERGED, all are written.
 * `done` counts problems, and ranks do not share them. */
SBDM_API sbdm_status_t sinkhorn_solve_many(sbdm_context_t *context, const sinkhorn_batch_t *batch,
                                           double epsilon, const sinkhorn_options_t *options,
                                           sinkhorn_result_t *results, double *divergences);

/* Writes f or g, one value for each point of that side. */
SBDM_API sbdm_status_t sinkhorn_potential(sbdm_context_t *context, const sinkhorn_t *solver,
                                          sinkhorn_side_t side, const sbdm_output_t *potential);

/* Writes as many rows of P as `rows` has, from `first_row` on. */
SBDM_API sbdm_status_t sinkhorn_plan(sbdm_context_t *context, const sinkhorn_t *solver,
                                     int64_t first_row, const sbdm_output_t *rows);

/* Lists the entries of P that hold at least `share` of their row, which is from 0 to 1, ordered by
 * row and then by column. Sets *count, and writes them if they fit in `capacity`. With a capacity
 * of 0, the arrays may be NULL. Outside the exact limit, a share of 0 lists nearly every pair. */
SBDM_API sbdm_status_t sinkhorn_entries(sbdm_context_t *context, const sinkhorn_t *solver,
                                        double share, int64_t capacity, int64_t *source_indices,
                                        int64_t *target_indices, double *masses, int64_t *count);

/* Writes the `per_point` partners, up to all of the other side, that get most from each point of
 * `side`, point by point and best first, and their shares of its mass unless `shares` is NULL.
 * Where there are no more, they are −1 and 0. In the exact limit, between as many points of equal
 * weight, the best partners are a one-to-one matching. */
SBDM_API sbdm_status_t sinkhorn_best_partners(sbdm_context_t *context, const sinkhorn_t *solver,
                                              sinkhorn_side_t side, int64_t per_point,
                                              int64_t *partners, const sbdm_output_t *shares);

/* Writes P·values for the source, or Pᵀ·values for the target. So `result` has a row for each
 * point of `side`, and `values` for each point of the other. */
SBDM_API sbdm_status_t sinkhorn_apply(sbdm_context_t *context, const sinkhorn_t *solver,
                                      sinkhorn_side_t side, const sbdm_input_t *values,
                                      const sbdm_output_t *result);

/* Draws `count` independent pairs of indices from the plan, to within its marginal error. Here and
 * below, the seed may be SBDM_SEED_NEXT. */
SBDM_API sbdm_status_t sinkhorn_draw_pairs(sbdm_context_t *context, const sinkhorn_t *solver,
                                           uint64_t seed, int64_t count, int64_t *source_indices,
                                           int64_t *target_indices);

/* Draws `per_point` independent partners for each point of `side`, and writes their indices point
 * by point. A point with no partner at finite cost gets −1, as does one in the exact limit that is
 * weightless or stays unmoved. */
SBDM_API sbdm_status_t sinkhorn_draw_partners(sbdm_context_t *context, const sinkhorn_t *solver,
                                              sinkhorn_side_t side, uint64_t seed,
                                              int64_t per_point, int64_t *partners);

/* The calls from here on need points, and fail with SBDM_UNSUPPORTED after an alignment. So they
 * do after a cost matrix, except for the gradient in the weights. */

/* Treats `points` as weightless members of `side`. Writes their potential, and the mean of their
 * partners, which is the barycentric map. Either output may be NULL. So may `points`, for the
 * side's own. */
SBDM_API sbdm_status_t sinkhorn_extend(sbdm_context_t *context, const sinkhorn_t *solver,
                                       sinkhorn_side_t side, const sbdm_input_t *points,
                                       const sbdm_output_t *potential, const sbdm_output_t *mapped);

/* The objective's gradient in one side's points and weights. Either output may be NULL. In a
 * balanced problem, the gradient in the weights is defined up to a constant, and a partial one has
 * none. */
SBDM_API sbdm_status_t sinkhorn_gradient(sbdm_context_t *context, const sinkhorn_t *solver,
                                         sinkhorn_side_t side, const sbdm_output_t *in_points,
                                         const sbdm_output_t *in_weights);

/* OT(a, b) − ½ OT(a, a) − ½ OT(b, b) on the objective, plus (ε/2)(|a| − |b|)² if unbalanced, and
 * its gradient at fixed ε. They solve each side against itself, and keep that for as long as the
 * side stays the same. They go on with a solve that did not finish, or whose error is large beside
 * the divergence. They fail as a solve does, and with SBDM_UNSUPPORTED in the exact limit or if the
 * two penalties differ. */
SBDM_API sbdm_status_t sinkhorn_divergence(sbdm_context_t *context, sinkhorn_t *solver,
                                           double *divergence);
SBDM_API sbdm_status_t sinkhorn_divergence_gradient(sbdm_context_t *context, sinkhorn_t *solver,
                                                    sinkhorn_side_t side,
                                                    const sbdm_output_t *in_points,
                                                    const sbdm_output_t *in_weights);

typedef struct sinkhorn_barycentre_options {
    size_t size;
    const sbdm_input_t *weights; /* one for each histogram; NULL for equal ones */
    /* The weighted mean of the marginal errors. The default is 1e-5, or 1e-3 if debiased, since
     * going further then mostly adds ripples. */
    double tolerance;
    int64_t max_iterations; /* default 10000 */
    /* Non-zero takes out the blur of ε, by minimising divergences. A cost matrix must then be
     * symmetric. */
    int32_t debias;
    int32_t reserved;
} sinkhorn_barycentre_options_t;

SBDM_API void sinkhorn_barycentre_options_init(sinkhorn_barycentre_options_t *options, size_t size);

/* The histogram whose plans from the given ones, one a row, have the least weighted mean of
 * ⟨P, C⟩ + ε Σ P log P. The bins are either the cells of `grid`, at the squared distance, or the
 * rows of `cost`, whose columns are the barycentre's bins; the other is NULL. Each histogram is
 * divided by its total, and the barycentre sums to 1. It is also written after SBDM_NOT_CONVERGED
 * and SBDM_CANCELLED. */
SBDM_API sbdm_status_t sinkhorn_barycentre(sbdm_context_t *context, const sinkhorn_grid_t *grid,
                                           const sbdm_input_t *cost, const sbdm_input_t *histograms,
                                           double epsilon,
                                           const sinkhorn_barycentre_options_t *options,
                                           const sbdm_output_t *barycentre);

SBDM_END_DECLS

#endif
