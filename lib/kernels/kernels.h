/* The table of vector loops. There is one for each instruction set, all from the same source. */
#ifndef SBI_KERNELS_KERNELS_H
#define SBI_KERNELS_KERNELS_H

#include "core/base.h"

#include <sbdm/context.h>

/* Columns come in panels of 16 floats, a cache line, on every instruction set. */
enum {
    SBI_PANEL = 16
};

/* Element (i, j) lies at i·row + (j / 16)·panel + j % 16. With panel = 16 that is row-major. */
typedef struct {
    int64_t row;
    int64_t panel;
} sbi_strides_t;

/* C = start + A·B. Each element adds its terms in order of depth, whatever the shape. */
typedef struct {
    int64_t rows;
    int64_t depth;
    int64_t panels;
    const float *a; /* element (i, k) is at i·a_row + k·a_depth; one of the two strides is 1 */
    int64_t a_row;
    int64_t a_depth;
    const float *b;
    sbi_strides_t b_strides;
    bool b_transposed; /* `b` holds Bᵀ, padded to whole panels both ways */
    /* NULL for zero, C itself, or one row for all with a row stride of 0, which may be C's last */
    const float *start;
    sbi_strides_t start_strides;
    float *c;
    sbi_strides_t c_strides;
} sbi_product_t;

/* Rows that are padded with zeros to whole panels, and lie `stride` floats apart. */
typedef struct {
    int64_t rows;
    int64_t columns;
    int64_t stride;
} sbi_rows_t;

typedef struct {
    float first_decay;
    float second_decay;
    float step_size; /* the rate, with both bias corrections */
    float epsilon;
    float shrink;        /* 1 − rate × weight decay */
    float average_share; /* of the new weights in the average */
} sbi_adamw_t;

typedef struct {
    float *weights;
    float *first_moment;
    float *second_moment;
    float *average;
} sbi_parameters_t;

/* Row i, columns 4b to 4b + 3 come from the Philox counter (b, tag, first_row + i) and key seed. */
typedef struct {
    uint64_t seed;
    uint64_t first_row;
    uint32_t tag;
} sbi_counter_t;

typedef void sbi_product_fn(const sbi_product_t *product);

/* y = x / rms(x), and scales = 1 / rms(x). */
typedef void sbi_normalize_fn(sbi_rows_t shape, const float *x, float *y, float *scales);

/* dx += the gradient through that normalisation. */
typedef void sbi_normalize_back_fn(sbi_rows_t shape, const float *y, const float *scales,
                                   const float *dy, float *dx);

/* x ← silu(x), and slopes = silu′(x) unless it is NULL. */
typedef void sbi_silu_fn(sbi_rows_t shape, float *x, float *slopes);

/* x ← x · factors, by element. */
typedef void sbi_multiply_fn(sbi_rows_t shape, float *x, const float *factors);

/* `count` is a multiple of SBI_PANEL. */
typedef void sbi_adamw_fn(const sbi_adamw_t *step, int64_t count, const float *gradient,
                          sbi_parameters_t parameters);

/* Both write contiguous rows. */
typedef void sbi_random_bits_fn(sbi_counter_t at, int64_t rows, int64_t columns, uint32_t *bits);
typedef void sbi_normals_fn(sbi_counter_t at, int64_t rows, int64_t columns, float *normals);

typedef struct {
    sbi_product_fn *product; /* NULL where products go through CBLAS */
    sbi_normalize_fn *normalize;
    sbi_normalize_back_fn *normalize_back;
    sbi_silu_fn *silu;
    sbi_multiply_fn *multiply;
    sbi_adamw_fn *adamw;
    sbi_random_bits_fn *random_bits;
    sbi_normals_fn *normals;
} sbi_kernels_t;

const sbi_kernels_t *sbi_kernels(sbdm_isa_t isa);

#endif
