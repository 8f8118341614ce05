#include "linalg/product.h"

#include "linalg/blas_lock.h"

#include <cblas.h>
#include <string.h>

void sbi_product(const sbi_kernels_t *kernels, const sbi_product_t *p) {
    if (p->low_precision && kernels->product_bf16 && !p->in_double && p->depth % SBI_PANEL == 0) {
        kernels->product_bf16(p);
        return;
    }
    if (sbi_product_is_tuned(kernels)) {
        (p->in_double ? kernels->f64.product : kernels->f32.product)(p);
        return;
    }
    const int64_t size = p->in_double ? sizeof(double) : sizeof(float);
    const int rows = (int)p->rows, columns = (int)(p->panels * SBI_PANEL), depth = (int)p->depth;
    if (p->start && p->start != p->c)
        for (int64_t i = 0; i < rows; i++)
            memmove((char *)p->c + i * p->c_strides.row * size,
                    (const char *)p->start + i * p->start_strides.row * size,
                    (size_t)(columns * size));
    const bool by_rows = p->a_depth == 1 && p->a_row >= depth;
    const int a_stride = (int)(by_rows ? p->a_row : p->a_depth), b_stride = (int)p->b_strides.row;
    const enum CBLAS_TRANSPOSE a_side = by_rows ? CblasNoTrans : CblasTrans;
    const enum CBLAS_TRANSPOSE b_side = p->b_transposed ? CblasTrans : CblasNoTrans;
    sbi_blas_lock();
    if (p->in_double)
        cblas_dgemm(CblasRowMajor, a_side, b_side, rows, columns, depth, 1, p->a, a_stride, p->b,
                    b_stride, p->start ? 1 : 0, p->c, (int)p->c_strides.row);
    else
        cblas_sgemm(CblasRowMajor, a_side, b_side, rows, columns, depth, 1, p->a, a_stride, p->b,
                    b_stride, p->start ? 1 : 0, p->c, (int)p->c_strides.row);
    sbi_blas_unlock();
}

void sbi_dgemm(sbi_side_t a_side, sbi_side_t b_side, int64_t rows, int64_t columns, int64_t depth,
               const double *a, const double *b, double *c) {
    if (rows == 0 || columns == 0)
        return;
    const bool flip_a = a_side == SBI_TRANSPOSED, flip_b = b_side == SBI_TRANSPOSED;
    sbi_blas_lock();
    cblas_dgemm(CblasRowMajor, flip_a ? CblasTrans : CblasNoTrans,
                flip_b ? CblasTrans : CblasNoTrans, (int)rows, (int)columns, (int)depth, 1, a,
                (int)sbi_max(1, flip_a ? rows : depth), b,
                (int)sbi_max(1, flip_b ? depth : columns), 0, c, (int)columns);
    sbi_blas_unlock();
}

void sbi_add_gram(int64_t rows, int64_t columns, const double *a, double *gram) {
    if (columns == 0)
        return;
    sbi_blas_lock();
    cblas_dsyrk(CblasRowMajor, CblasLower, CblasTrans, (int)columns, (int)rows, 1, a, (int)columns,
                1, gram, (int)columns);
    sbi_blas_unlock();
    for (int64_t i = 0; i < columns; i++)
        for (int64_t j = 0; j < i; j++)
            gram[j * columns + i] = gram[i * columns + j];
}

void sbi_add_row_product(int64_t rows, int64_t columns, const double *x, const double *a,
                         double *y) {
    int64_t i = 0;
    for (; i + 4 <= rows; i += 4, a += 4 * columns) {
        const double x0 = x[i], x1 = x[i + 1], x2 = x[i + 2], x3 = x[i + 3];
        for (int64_t j = 0; j < columns; j++)
            y[j] += (x0 * a[j] + x1 * a[columns + j]) +
                    (x2 * a[2 * columns + j] + x3 * a[3 * columns + j]);
    }
    for (; i < rows; i++, a += columns)
        for (int64_t j = 0; j < columns; j++)
            y[j] += x[i] * a[j];
}

double sbi_dot(int64_t count, const double *a, const double *b) {
    double sums[4] = {0};
    int64_t i = 0;
    for (; i + 4 <= count; i += 4)
        for (int j = 0; j < 4; j++)
            sums[j] += a[i + j] * b[i + j];
    for (; i < count; i++)
        sums[0] += a[i] * b[i];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}
