/* The two halves of AdamW (Loshchilov and Hutter, arXiv:1711.05101), between which SOAP turns. */
#include "kernels/variant.h"
#include "kernels/vector.h"

/* Swaps rows and panels where that puts the inner loop along the parameters' memory. */
INLINE sbi_patch_t in_memory_order(sbi_patch_t p) {
    if (p.strides.row <= p.strides.panel)
        return p;
    return (sbi_patch_t){p.panels,
                         p.rows,
                         {p.strides.panel, p.strides.row},
                         p.values,
                         {p.value_strides.panel, p.value_strides.row}};
}

/* A moment that decays for long enough becomes subnormal, and that is slow on many CPUs. */
INLINE vec_t flush_tiny(vec_t x) {
    const float least = 1e-30f;
    return (vec_t)((bits_t)x & ~(bits_t)(vec_abs(x) < least));
}

void KERNEL(adam)(const sbi_adam_t *step, sbi_patch_t patch, float *first, float *second) {
    const sbi_patch_t p = in_memory_order(patch);
    const vec_t first_share = vec_splat(1 - step->first_decay);
    const vec_t second_share = vec_splat(1 - step->second_decay);
    const vec_t epsilon = vec_splat(step->epsilon);
    for (int64_t panel = 0; panel < p.panels; panel++) {
        for (int64_t i = 0; i < p.rows; i++) {
            float *values = p.values + panel * p.value_strides.panel + i * p.value_strides.row;
            const int64_t at = panel * p.strides.panel + i * p.strides.row;
            UNROLL
            for (int64_t j = 0; j < SBI_PANEL; j += LANES) {
                const vec_t g = vec_load(values + j);
                vec_t mean = vec_load(first + at + j), square = vec_load(second + at + j);
                mean = flush_tiny(vec_fma(first_share, g - mean, mean));
                square = flush_tiny(vec_fma(second_share, g * g - square, square));
                vec_store(first + at + j, mean);
                vec_store(second + at + j, square);
                vec_store(values + j, mean / (vec_sqrt(square) + epsilon));
            }
        }
    }
}

void KERNEL(descend)(const sbi_adam_t *step, sbi_patch_t patch, float *weights, float *average) {
    const sbi_patch_t p = in_memory_order(patch);
    const vec_t descent = vec_splat(-step->step_size), shrink = vec_splat(step->shrink);
    const vec_t average_share = vec_splat(step->average_share);
    for (int64_t panel = 0; panel < p.panels; panel++) {
        for (int64_t i = 0; i < p.rows; i++) {
            const float *values =
                p.values + panel * p.value_strides.panel + i * p.value_strides.row;
            const int64_t at = panel * p.strides.panel + i * p.strides.row;
            UNROLL
            for (int64_t j = 0; j < SBI_PANEL; j += LANES) {
                const vec_t moved =
                    vec_fma(descent, vec_load(values + j), vec_load(weights + at + j) * shrink);
                const vec_t mean = vec_load(average + at + j);
                vec_store(weights + at + j, moved);
                vec_store(average + at + j, vec_fma(average_share, moved - mean, mean));
            }
        }
    }
}
