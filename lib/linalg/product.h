/* Dense products. CBLAS takes 32-bit sizes: callers keep within them by working on blocks of rows
 * and by the limits that they put on columns. It runs its own threads, so no task may call it. */
#ifndef SBI_LINALG_PRODUCT_H
#define SBI_LINALG_PRODUCT_H

#include "kernels/kernels.h"

/* Whether sbi_product stays off CBLAS, so that tasks may call it. */
static inline bool sbi_product_is_tuned(const sbi_kernels_t *kernels) {
    return kernels->f32.product != NULL;
}

/* The layout in which sbi_product wants B: panel by panel if tuned, and otherwise row-major. */
static inline sbi_strides_t sbi_packed_strides(const sbi_kernels_t *kernels, int64_t rows,
                                               int64_t columns) {
    return sbi_product_is_tuned(kernels)
               ? (sbi_strides_t){SBI_PANEL, rows * SBI_PANEL}
               : (sbi_strides_t){sbi_round_up(columns, SBI_PANEL), SBI_PANEL};
}

/* An odd number of panels, so that a column of rows spreads over all cache sets. */
static inline int64_t sbi_spread_stride(int64_t columns) {
    return sbi_round_up(columns, SBI_PANEL) | SBI_PANEL;
}

static inline int64_t sbi_offset(sbi_strides_t strides, int64_t row, int64_t column) {
    return row * strides.row + column / SBI_PANEL * strides.panel + column % SBI_PANEL;
}

void sbi_product(const sbi_kernels_t *kernels, const sbi_product_t *product);

typedef enum {
    SBI_PLAIN,
    SBI_TRANSPOSED
} sbi_side_t;

/* C = op(A) op(B), on contiguous rows. C is rows × columns. */
void sbi_dgemm(sbi_side_t a_side, sbi_side_t b_side, int64_t rows, int64_t columns, int64_t depth,
               const double *a, const double *b, double *c);

/* gram += AᵀA, in both triangles. */
void sbi_add_gram(int64_t rows, int64_t columns, const double *a, double *gram);

/* y += xᵀA for one row x, with one order of summation. Tasks may call it. */
void sbi_add_row_product(int64_t rows, int64_t columns, const double *x, const double *a,
                         double *y);

double sbi_dot(int64_t count, const double *a, const double *b);

#endif
