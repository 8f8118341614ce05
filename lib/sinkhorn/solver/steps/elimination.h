/* Symmetric positive definite systems, solved on our own kernels.
 *
 * LAPACK would do, but every call to it holds the process-wide lock, and the solver has such a
 * system in each iteration. Conjugate gradients would not: at small ε the Newton system is a graph
 * Laplacian whose links span thirty decades. */
#ifndef SBI_SINKHORN_SOLVER_STEPS_ELIMINATION_H
#define SBI_SINKHORN_SOLVER_STEPS_ELIMINATION_H

#include "core/context_private.h"
#include "kernels/kernels.h"

typedef struct {
    int64_t order;
    int64_t stride; /* in whole panels */
    double *values;
} sbi_system_t;

/* Replaces the matrix, of which both triangles are given, with its factor. False if it is not
 * positive definite. The result does not depend on the number of threads. */
bool sbi_system_factor(sbdm_context_t *context, sbi_system_t system);

/* Solves in place. `side` is padded with zeros to whole panels. */
void sbi_system_solve(const sbi_kernels_t *kernels, sbi_system_t factor, double *side);

#endif
