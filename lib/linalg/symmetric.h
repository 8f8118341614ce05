/* Factorisations of symmetric matrices, through LAPACK. For the calling thread only. */
#ifndef SBI_LINALG_SYMMETRIC_H
#define SBI_LINALG_SYMMETRIC_H

#include "core/context_private.h"

/* Keeps the size of LAPACK's workspace within its 32-bit integers. */
enum {
    SBI_MAX_ORDER = 16384
};

/* Replaces the matrix with its eigenvectors, one a row, in order of rising eigenvalue. */
sbdm_status_t sbi_eigen(sbdm_context_t *context, int64_t order, double *matrix, double *values);

/* Replaces the matrix with its Cholesky factor, in a layout for sbi_cholesky_solve alone. False if
 * it is not positive definite. */
bool sbi_cholesky(int64_t order, double *matrix);

/* Solves in place for `count` right-hand sides, one a row. */
void sbi_cholesky_solve(int64_t order, const double *factor, int64_t count, double *sides);

/* Picks columns of a Gram matrix one by one, each time the one that those before explain least,
 * until no unexplained part is above `tolerance`. Marks them in `picked`. Destroys the matrix. */
sbdm_status_t sbi_pick_independent(sbdm_context_t *context, int64_t order, double *gram,
                                   double tolerance, bool *picked);

/* Writes the roots of a Gram matrix's diagonal, but at least `least`, and the matrix over those.
 * `correlations` may be `gram`. */
void sbi_correlate(int64_t order, const double *gram, double least, double *deviations,
                   double *correlations);

#endif
