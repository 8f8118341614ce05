/* How far a few points are from each of many, where no column counts for more than 1. */
#include "kernels/variant.h"
#include "kernels/vector.h"

/* A positive float's bits are its logarithm to base 2, times 2^23, to within 0.09 and an offset. */
enum {
    LOG_SHIFT = 15,
    LOG_UNIT = 1 << (23 - LOG_SHIFT),
    LOG_OF_ONE = 127 * LOG_UNIT,
};

INLINE void compare(const sbi_likeness_t *l, bool logarithms, const float *columns, int64_t first) {
    vec_t squares[SBI_PROBES] = {0};
    signed_t logs[SBI_PROBES] = {0};
    for (int64_t k = 0; k < l->depth; k++) {
        const vec_t values = vec_load(columns + k * SBI_PANEL);
        UNROLL
        for (int i = 0; i < SBI_PROBES; i++) {
            const vec_t gap = vec_min(vec_splat(1), vec_abs(values - l->probes[i * l->depth + k]));
            if (logarithms)
                logs[i] += (signed_t)(gap + l->floors[i * l->depth + k]) >> LOG_SHIFT;
            else
                squares[i] = vec_fma(gap, gap, squares[i]);
        }
    }
    UNROLL
    for (int i = 0; i < SBI_PROBES; i++) {
        const signed_t sum = logs[i] - (int32_t)l->depth * LOG_OF_ONE;
        vec_store(l->distances + i * l->count + first,
                  logarithms ? __builtin_convertvector(sum, vec_t) / (float)LOG_UNIT : squares[i]);
    }
}

void KERNEL(likeness)(const sbi_likeness_t *l) {
    for (int64_t first = 0; first < l->count; first += LANES) {
        const float *columns =
            l->panels + first / SBI_PANEL * SBI_PANEL * l->depth + first % SBI_PANEL;
        if (l->floors)
            compare(l, true, columns, first);
        else
            compare(l, false, columns, first);
    }
}
