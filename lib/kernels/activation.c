/* The network's steps between its products. They run over the padding too, which stays zero. */
#include "kernels/elementary.h"
#include "kernels/variant.h"

static const float RMS_FLOOR = 1e-6f;

INLINE int64_t padded(sbi_rows_t shape) {
    return (shape.columns + SBI_PANEL - 1) & -SBI_PANEL;
}

INLINE float dot(int64_t count, const float *a, const float *b) {
    vec_t sums[SBI_PANEL / LANES] = {0};
    for (int64_t j = 0; j < count; j += SBI_PANEL) {
        UNROLL
        for (int64_t v = 0; v < SBI_PANEL / LANES; v++)
            sums[v] = vec_fma(vec_load(a + j + v * LANES), vec_load(b + j + v * LANES), sums[v]);
    }
    UNROLL
    for (int v = 1; v < SBI_PANEL / LANES; v++)
        sums[0] += sums[v];
    return vec_sum(sums[0]);
}

void KERNEL(normalize)(sbi_rows_t shape, const float *x, float *y, float *scales) {
    const float per_column = 1.0f / (float)shape.columns;
    /* Separate loops let the rows' square roots overlap. */
    for (int64_t i = 0; i < shape.rows; i++)
        scales[i] = dot(shape.columns, x + i * shape.stride, x + i * shape.stride);
    for (int64_t i = 0; i < shape.rows; i++)
        scales[i] = 1 / sqrtf(scales[i] * per_column + RMS_FLOOR);
    for (int64_t i = 0; i < shape.rows; i++, x += shape.stride, y += shape.stride) {
        const vec_t scale = vec_splat(scales[i]);
        for (int64_t j = 0; j < padded(shape); j += LANES)
            vec_store(y + j, vec_load(x + j) * scale);
    }
}

void KERNEL(normalize_back)(sbi_rows_t shape, const float *y, const float *scales, const float *dy,
                            float *dx) {
    const float per_column = 1.0f / (float)shape.columns;
    for (int64_t i = 0; i < shape.rows; i++) {
        const int64_t row = i * shape.stride;
        const vec_t along = vec_splat(-dot(shape.columns, y + row, dy + row) * per_column);
        const vec_t scale = vec_splat(scales[i]);
        for (int64_t j = row; j < row + padded(shape); j += LANES) {
            const vec_t across = vec_fma(along, vec_load(y + j), vec_load(dy + j));
            vec_store(dx + j, vec_fma(scale, across, vec_load(dx + j)));
        }
    }
}

/* Clamped so that neither the result nor what is made from it is subnormal, which is slow. */
INLINE vec_t sigmoid(vec_t x) {
    const vec_t power = vec_min(vec_splat(40), vec_max(vec_splat(-40), x * -1.44269504f));
    return 1 / (1 + vec_exp2(power));
}

void KERNEL(silu)(sbi_rows_t shape, float *x, float *slopes) {
    for (int64_t row = 0; row < shape.rows * shape.stride; row += shape.stride) {
        for (int64_t j = row; j < row + padded(shape); j += LANES) {
            const vec_t input = vec_load(x + j), gate = sigmoid(input), output = input * gate;
            vec_store(x + j, output);
            if (slopes)
                vec_store(slopes + j, vec_fma(output, 1 - gate, gate));
        }
    }
}

void KERNEL(multiply)(sbi_rows_t shape, float *x, const float *factors) {
    for (int64_t row = 0; row < shape.rows * shape.stride; row += shape.stride)
        for (int64_t j = row; j < row + padded(shape); j += LANES)
            vec_store(x + j, vec_load(x + j) * vec_load(factors + j));
}
