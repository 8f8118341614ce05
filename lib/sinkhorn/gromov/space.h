/* One side of a Gromov–Wasserstein problem: a symmetric matrix A over weighted points. It is held
 * whole, or as
 *
 *     A = U diag(λ) Uᵀ + p1ᵀ + 1pᵀ + μ = Φ G Φᵀ,   with Φ = [U, p, 1], and U and p centred.
 *
 * For squared distances, U is the centred points, λ is −2 and p their squared norms. */
#ifndef SBI_SINKHORN_GROMOV_SPACE_H
#define SBI_SINKHORN_GROMOV_SPACE_H

#include "linalg/multiply.h"

enum {
    SBI_MOST_AXES = 32 /* of a leading factor; a solve costs hardly more than with fewer */
};

typedef struct {
    int64_t count;
    const double *weights; /* they sum to 1 */
    double total;
    sbdm_input_t matrix; /* has data if A is held whole */
    int64_t rank;
    double *basis;         /* Φ */
    double *values;        /* λ, and then μ */
    sbdm_input_t features; /* may have no columns */
} sbi_space_t;

static inline int64_t sbi_space_width(const sbi_space_t *space) {
    return space->rank + 2;
}

static inline sbdm_input_t sbi_basis_of(const sbi_space_t *space) {
    return sbdm_input_f64(space->basis, space->count, sbi_space_width(space));
}

/* These take scratch, which the caller gives back. The first fills a space that has its weights. */
sbdm_status_t sbi_space_of_points(sbdm_context_t *context, const sbdm_input_t *points,
                                  sbi_space_t *space);
sbdm_status_t sbi_space_make_whole(sbdm_context_t *context, sbi_space_t *space);

/* The factor with the leading axes, by falling |λ|. They have variance 1, and lean to the positive
 * side. Says whether that is all of A. */
sbdm_status_t sbi_leading_factor(sbdm_context_t *context, const sbi_space_t *space,
                                 sbi_space_t *leading, bool *complete);

/* Σ_k A_ik² r_k for each point of a whole space. */
sbdm_status_t sbi_squares_times(sbdm_context_t *context, const sbi_space_t *space,
                                const double *masses, double *sums);

/* Multiplies by G, in place, a vector whose elements lie `step` apart. */
void sbi_apply_metric(const sbi_space_t *space, int64_t step, double *vector);

#endif
