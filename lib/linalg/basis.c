#include "linalg/basis.h"

#include <string.h>

/* Of the trace, added to the diagonal. It is well above float32's rounding, so a direction that has
 * had no term stays where it is. */
static const float RIDGE = 4e-6f;

/* Any less, and scaling to a trace of 1 would overflow, or meet subnormal numbers. */
static const double LEAST_TRACE = 1e-20;

int64_t sbi_basis_floats(int64_t order) {
    return 3 * order * sbi_spread_stride(order);
}

sbi_basis_t sbi_basis_in(int64_t order, float *memory) {
    const int64_t stride = sbi_spread_stride(order), size = order * stride;
    for (int64_t i = 0; i < order; i++)
        memory[size + i * (stride + 1)] = memory[2 * size + i * (stride + 1)] = 1;
    return (sbi_basis_t){order, stride, memory, memory + size, memory + 2 * size};
}

/* to = a·b, or to += a·b, all with the basis's stride. */
static void multiply(const sbi_kernels_t *kernels, const sbi_basis_t *basis, int64_t rows,
                     int64_t depth, int64_t columns, const float *a, const float *b, bool add,
                     float *to) {
    const sbi_strides_t strides = {basis->stride, SBI_PANEL};
    sbi_product(kernels, &(sbi_product_t){.rows = rows,
                                          .depth = depth,
                                          .panels = sbi_divide_up(columns, SBI_PANEL),
                                          .a = a,
                                          .a_row = basis->stride,
                                          .a_depth = 1,
                                          .b = b,
                                          .b_strides = strides,
                                          .start = add ? to : NULL,
                                          .start_strides = strides,
                                          .c = to,
                                          .c_strides = strides});
}

/* Makes a panel of rows orthonormal, and orthogonal to the finished ones before `first`. */
static void gram_schmidt(const sbi_kernels_t *kernels, const sbi_basis_t *basis, int64_t first,
                         int64_t count, float *overlaps) {
    const int64_t stride = basis->stride, length = sbi_round_up(basis->order, SBI_PANEL);
    float *panel = basis->rows + first * stride;
    if (first > 0) {
        multiply(kernels, basis, count, basis->order, first, panel, basis->columns, false,
                 overlaps);
        for (int64_t i = 0; i < count; i++)
            for (int64_t j = 0; j < first; j++)
                overlaps[i * stride + j] = -overlaps[i * stride + j];
        multiply(kernels, basis, count, first, basis->order, overlaps, basis->rows, true, panel);
    }
    for (int64_t i = 0; i < count; i++) {
        float *row = panel + i * stride;
        double factors[SBI_PANEL];
        for (int64_t j = 0; j < i; j++)
            factors[j] = -kernels->f32.dot(length, panel + j * stride, row);
        kernels->f32.add_rows((sbi_rows_t){i, length, stride}, panel, factors, row);
        const float scale = (float)(1 / sqrt(kernels->f32.dot(length, row, row) + 1e-30));
        for (int64_t j = 0; j < length; j++)
            row[j] *= scale;
    }
}

void sbi_basis_refresh(const sbi_kernels_t *kernels, const sbi_basis_t *basis, float kept,
                       float *work) {
    const int64_t n = basis->order, stride = basis->stride;
    double trace = 0;
    for (int64_t i = 0; i < n; i++)
        trace += basis->gram[i * (stride + 1)];
    if (!isfinite(trace) || trace < LEAST_TRACE) {
        memset(basis->gram, 0, (size_t)(n * stride) * sizeof(float));
        return;
    }
    const float scale = (float)(1 / trace);
    for (int64_t i = 0; i < n * stride; i++) {
        work[i] = scale * basis->gram[i];
        basis->gram[i] *= kept;
    }
    for (int64_t i = 0; i < n; i++)
        work[i * (stride + 1)] += RIDGE;
    const float *before =
        memcpy(work + n * stride, basis->rows, (size_t)(n * stride) * sizeof(float));
    multiply(kernels, basis, n, n, n, before, work, false, basis->rows);
    for (int64_t first = 0; first < n; first += SBI_PANEL) {
        const int64_t count = sbi_min(SBI_PANEL, n - first);
        /* The second pass removes what rounding leaves of the first. */
        for (int pass = 0; pass < 2; pass++)
            gram_schmidt(kernels, basis, first, count, work);
        for (int64_t j = 0; j < n; j++)
            for (int64_t i = first; i < first + count; i++)
                basis->columns[j * stride + i] = basis->rows[i * stride + j];
    }
}
