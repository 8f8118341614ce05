/* All that a bridge needs of entropic transport, beyond the public calls. Its cost is the squared
 * distance. */
#ifndef SBI_SINKHORN_COUPLING_H
#define SBI_SINKHORN_COUPLING_H

#include "core/context_private.h"

#include <sbdm/sinkhorn.h>

/* Copies and checks a user's options, which may be NULL. */
sbdm_status_t sbi_read_sinkhorn_options(sbdm_context_t *context, const sinkhorn_options_t *given,
                                        sinkhorn_options_t *options);

/* Two weighted clouds, by side. */
typedef struct {
    sbdm_input_t points[2];
    const sbdm_input_t *weights[2]; /* NULL for equal ones */
    double epsilon;
    double penalties[2]; /* on the marginals; 0 is a constraint */
} sbi_clouds_t;

/* As sinkhorn_solve_points with checked options, but the context's ranks have no part in it. */
sbdm_status_t sbi_couple(sbdm_context_t *context, sinkhorn_t *solver, const sbi_clouds_t *clouds,
                         const sinkhorn_options_t *options);

/* The cost of the best balanced plan at the Euclidean distance, to within that share. It ignores ε
 * and the penalties. */
sbdm_status_t sbi_wasserstein(sbdm_context_t *context, sinkhorn_t *solver,
                              const sbi_clouds_t *clouds, double gap, double *distance);

/* How many partners a typical source point has. */
sbdm_status_t sbi_coupling_partners(sbdm_context_t *context, const sinkhorn_t *solver,
                                    double *partners);

/* The potentials of a balanced problem, which outlive its solver. */
typedef struct sbi_potentials sbi_potentials_t;

/* They borrow the clouds' points. They are those of `solver`, or zeros if that is NULL. */
sbdm_status_t sbi_potentials_create(sbdm_context_t *context, sbi_arena_t *memory,
                                    const sbi_clouds_t *clouds, const sinkhorn_t *solver,
                                    sbi_potentials_t **potentials);

/* One value for each point of a side, as a file holds them. */
double *sbi_potentials_values(const sbi_potentials_t *potentials, sinkhorn_side_t side);

/* Where points that left `side` a share s of the way ago are expected to end: the mean of the other
 * side's y_j under the weights b_j exp(g_j/ε − |x − y_j|²/(ε(1 − s))). It runs its own jobs, and
 * takes scratch, which the caller gives back. */
sbdm_status_t sbi_expected_ends(sbdm_context_t *context, const sbi_potentials_t *potentials,
                                sinkhorn_side_t side, double s, const sbdm_input_t *points,
                                double *ends);

/* For each of `points`, the row of the nearest in `cloud`. Takes scratch likewise. */
sbdm_status_t sbi_nearest_points(sbdm_context_t *context, const sbdm_input_t *cloud,
                                 const sbdm_input_t *points, int64_t *rows);

#endif
