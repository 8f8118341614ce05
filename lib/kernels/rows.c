/* Sums, searches and maps on long rows. Compiled for both precisions. */
#include "kernels/elementary.h"
#include "kernels/variant.h"

enum {
    AT_ONCE = 4
};

INLINE void add_some(int count, int64_t length, const real_t *rows, int64_t stride,
                     const double *factors, real_t *sum) {
    vec_t scales[AT_ONCE];
    for (int i = 0; i < count; i++)
        scales[i] = vec_splat((real_t)factors[i]);
    for (int64_t j = 0; j < length; j += LANES) {
        vec_t total = vec_load(sum + j);
        UNROLL
        for (int i = 0; i < count; i++)
            total = vec_fma(scales[i], vec_load(rows + i * stride + j), total);
        vec_store(sum + j, total);
    }
}

void TYPED(add_rows)(sbi_rows_t shape, const void *rows, const double *factors, void *sum) {
    const real_t *row = rows;
    int64_t i = 0;
    for (; i + AT_ONCE <= shape.rows; i += AT_ONCE)
        add_some(AT_ONCE, shape.columns, row + i * shape.stride, shape.stride, factors + i, sum);
    for (; i < shape.rows; i++)
        add_some(1, shape.columns, row + i * shape.stride, shape.stride, factors + i, sum);
}

double TYPED(dot)(int64_t length, const void *a, const void *b) {
    enum {
        RUN = 1024
    }; /* short runs keep float32 sums accurate */
    const real_t *x = a, *y = b;
    double total = 0;
    for (int64_t run = 0; run < length; run += RUN) {
        vec_t sums[PANEL_VECTORS] = {0};
        for (int64_t j = run; j < sbi_min(run + RUN, length); j += SBI_PANEL) {
            UNROLL
            for (int64_t v = 0; v < PANEL_VECTORS; v++)
                sums[v] =
                    vec_fma(vec_load(x + j + v * LANES), vec_load(y + j + v * LANES), sums[v]);
        }
        for (int v = 1; v < PANEL_VECTORS; v++)
            sums[0] += sums[v];
        total += vec_sum(sums[0]);
    }
    return total;
}

void TYPED(rescale)(int64_t length, const void *row, double factor, const void *factors,
                    float *out) {
    typedef float narrow_t __attribute__((vector_size(LANES * sizeof(float))));
    const real_t *x = row, *y = factors;
    for (int64_t j = 0; j < length; j += LANES) {
        const vec_t value = vec_load(x + j) * (real_t)factor * vec_load(y + j);
        const vec_t kept = (vec_t)((bits_t)value & (bits_t)(value > (real_t)1e-18));
        const narrow_t narrow = __builtin_convertvector(kept, narrow_t);
        memcpy(out + j, &narrow, sizeof narrow);
    }
}

int64_t TYPED(select)(int64_t length, const void *values, double least, const void *floors,
                      double factor, int32_t *places) {
    const real_t *x = values, *offsets = floors;
    const vec_t bar = vec_splat((real_t)least);
    int64_t count = 0;
    for (int64_t j = 0; j < length; j += LANES)
        count += vec_list_at_least(
            vec_load(x + j),
            floors ? vec_fma(vec_splat((real_t)factor), vec_load(offsets + j), bar) : bar,
            (int32_t)j, places + count);
    return count;
}

#ifdef SBI_DOUBLE
int64_t KERNEL(best_sum)(int64_t length, const double *a, const double *b, double least,
                         int64_t first) {
    vec_t peaks[PANEL_VECTORS];
    for (int v = 0; v < PANEL_VECTORS; v++)
        peaks[v] = vec_splat(-INFINITY);
    for (int64_t j = 0; j < length; j += SBI_PANEL) {
        UNROLL
        for (int64_t v = 0; v < PANEL_VECTORS; v++)
            peaks[v] = vec_max(peaks[v], vec_load(a + j + v * LANES) + vec_load(b + j + v * LANES));
    }
    for (int v = 1; v < PANEL_VECTORS; v++)
        peaks[0] = vec_max(peaks[0], peaks[v]);
    if (!vec_any((bits_t)(peaks[0] > least)))
        return -1;
    const vec_t peak = vec_splat(vec_largest(peaks[0]));
    int32_t places[LANES] = {0};
    for (int64_t j = first;; j = j + LANES < length ? j + LANES : 0)
        if (vec_list_at_least(vec_load(a + j) + vec_load(b + j), peak, (int32_t)j, places))
            return places[0];
}

void KERNEL(powers)(int64_t length, void *values) {
    for (real_t *x = values; x < (real_t *)values + length; x += LANES)
        vec_store(x, vec_weight(vec_load(x)));
}
#endif

void TYPED(logs)(int64_t length, void *values) {
    for (real_t *x = values; x < (real_t *)values + length; x += LANES) {
        const vec_t value = vec_load(x);
        vec_store(x, vec_select((bits_t)(value > 0), vec_log2(value), vec_splat(-INFINITY)));
    }
}
