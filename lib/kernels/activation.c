/* The network's steps between its products. They run over the padding too, which stays zero. */
#include "kernels/elementary.h"
#include "kernels/variant.h"

enum {
    AT_ONCE = 4
};

static const float RMS_FLOOR = 1e-6f;

INLINE int64_t padded(sbi_rows_t shape) {
    return (shape.columns + SBI_PANEL - 1) & -SBI_PANEL;
}

/* Narrow rows make short loops, so the kernels take AT_ONCE rows at once. `rows` is a constant at
 * every call, and a row's result does not depend on it. */
INLINE void dots(int rows, sbi_rows_t shape, const float *a, const float *b, float *totals) {
    vec_t sums[AT_ONCE][PANEL_VECTORS] = {0};
    for (int64_t j = 0; j < shape.columns; j += SBI_PANEL) {
        UNROLL
        for (int i = 0; i < rows; i++) {
            UNROLL
            for (int64_t v = 0; v < PANEL_VECTORS; v++) {
                const int64_t at = i * shape.stride + j + v * LANES;
                sums[i][v] = vec_fma(vec_load(a + at), vec_load(b + at), sums[i][v]);
            }
        }
    }
    UNROLL
    for (int i = 0; i < rows; i++) {
        UNROLL
        for (int v = 1; v < PANEL_VECTORS; v++)
            sums[i][0] += sums[i][v];
        totals[i] = vec_sum(sums[i][0]);
    }
}

INLINE void scale_rows(int rows, sbi_rows_t shape, const float *x, const float *scales, float *y) {
    vec_t factors[AT_ONCE];
    UNROLL
    for (int i = 0; i < rows; i++)
        factors[i] = vec_splat(scales[i]);
    for (int64_t j = 0; j < padded(shape); j += LANES) {
        UNROLL
        for (int64_t i = 0; i < rows; i++)
            vec_store(y + i * shape.stride + j, vec_load(x + i * shape.stride + j) * factors[i]);
    }
}

void KERNEL(normalize)(sbi_rows_t shape, const float *x, float *y, float *scales) {
    const float per_column = 1.0f / (float)shape.columns;
    const int64_t stride = shape.stride;
    int64_t i = 0;
    for (; i + AT_ONCE <= shape.rows; i += AT_ONCE)
        dots(AT_ONCE, shape, x + i * stride, x + i * stride, scales + i);
    for (; i < shape.rows; i++)
        dots(1, shape, x + i * stride, x + i * stride, scales + i);
    for (i = 0; i + LANES <= shape.rows; i += LANES)
        vec_store(scales + i, 1 / vec_sqrt(vec_load(scales + i) * per_column + RMS_FLOOR));
    for (; i < shape.rows; i++)
        scales[i] = 1 / sqrtf(scales[i] * per_column + RMS_FLOOR);
    if (!y)
        return;
    for (i = 0; i + AT_ONCE <= shape.rows; i += AT_ONCE)
        scale_rows(AT_ONCE, shape, x + i * stride, scales + i, y + i * stride);
    for (; i < shape.rows; i++)
        scale_rows(1, shape, x + i * stride, scales + i, y + i * stride);
}

INLINE void normalize_rows_back(int rows, sbi_rows_t shape, const float *y, const float *scales,
                                const float *dy, float *dx) {
    const float per_column = 1.0f / (float)shape.columns;
    float products[AT_ONCE];
    vec_t along[AT_ONCE], factors[AT_ONCE];
    dots(rows, shape, y, dy, products);
    UNROLL
    for (int i = 0; i < rows; i++) {
        along[i] = vec_splat(-products[i] * per_column);
        factors[i] = vec_splat(scales[i]);
    }
    for (int64_t j = 0; j < padded(shape); j += LANES) {
        UNROLL
        for (int i = 0; i < rows; i++) {
            const int64_t at = i * shape.stride + j;
            const vec_t across = vec_fma(along[i], vec_load(y + at), vec_load(dy + at));
            vec_store(dx + at, vec_fma(factors[i], across, vec_load(dx + at)));
        }
    }
}

void KERNEL(normalize_back)(sbi_rows_t shape, const float *y, const float *scales, const float *dy,
                            float *dx) {
    int64_t i = 0, at = 0;
    for (; i + AT_ONCE <= shape.rows; i += AT_ONCE, at += AT_ONCE * shape.stride)
        normalize_rows_back(AT_ONCE, shape, y + at, scales + i, dy + at, dx + at);
    for (; i < shape.rows; i++, at += shape.stride)
        normalize_rows_back(1, shape, y + at, scales + i, dy + at, dx + at);
}

/* Clamped so that neither the result nor what is made from it is subnormal, which is slow. */
INLINE vec_t sigmoid(vec_t x, float height) {
    const vec_t power = vec_min(vec_splat(40), vec_max(vec_splat(-40), x * -1.44269504f));
    return height / (1 + vec_exp2(power));
}

/* `even` is a constant at every call. tanh(x/2) is 2·sigmoid(x) − 1. */
INLINE void activate(sbi_rows_t shape, bool even, float *x, float *slopes) {
    for (int64_t row = 0; row < shape.rows * shape.stride; row += shape.stride) {
        for (int64_t j = row; j < row + padded(shape); j += LANES) {
            const vec_t input = vec_load(x + j), rise = sigmoid(input, even ? 2 : 1);
            const vec_t silu = input * rise;
            vec_store(x + j, even ? vec_fma(input, rise, -input) : silu);
            if (slopes)
                vec_store(
                    slopes + j,
                    even ? vec_fma(silu, vec_fma(rise, vec_splat(-0.5f), vec_splat(1)), rise - 1)
                         : vec_fma(silu, 1 - rise, rise));
        }
    }
}

void KERNEL(activate)(sbi_rows_t shape, bool even, float *x, float *slopes) {
    if (even)
        activate(shape, true, x, slopes);
    else
        activate(shape, false, x, slopes);
}

void KERNEL(multiply)(sbi_rows_t shape, float *x, const float *factors) {
    for (int64_t row = 0; row < shape.rows * shape.stride; row += shape.stride)
        for (int64_t j = row; j < row + padded(shape); j += LANES)
            vec_store(x + j, vec_load(x + j) * vec_load(factors + j));
}
