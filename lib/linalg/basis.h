/* Tracks the eigenvectors of a sum of Gram matrices as terms are added, by orthogonal iteration.
 * Unlike LAPACK it needs only products, so tasks can run many at once, and it moves little when the
 * sum does. */
#ifndef SBI_LINALG_BASIS_H
#define SBI_LINALG_BASIS_H

#include "linalg/product.h"

/* Three matrices of `order` rows that lie `stride` apart, padded with zeros to whole panels. */
typedef struct {
    int64_t order;
    int64_t stride;
    float *gram;    /* which the owner adds to */
    float *rows;    /* an eigenvector in each, the leading ones first */
    float *columns; /* the transpose of that */
} sbi_basis_t;

int64_t sbi_basis_floats(int64_t order);

/* The axes, in that many zeroed floats. */
sbi_basis_t sbi_basis_in(int64_t order, float *memory);

/* One iteration, after which the Gram matrix keeps the share `kept`. `work` has as many floats as
 * the basis. */
void sbi_basis_refresh(const sbi_kernels_t *kernels, const sbi_basis_t *basis, float kept,
                       float *work);

#endif
