/* AdamW (Loshchilov and Hutter, arXiv:1711.05101) and the running average, in one pass. */
#include "kernels/variant.h"
#include "kernels/vector.h"

/* A moment that decays for long enough becomes subnormal, and that is slow on many CPUs. */
INLINE vec_t flush_tiny(vec_t x, float least) {
    return (vec_t)((bits_t)x & ~(bits_t)(vec_abs(x) < least));
}

void KERNEL(adamw)(const sbi_adamw_t *step, int64_t count, const float *gradient,
                   sbi_parameters_t p) {
    const vec_t first_share = vec_splat(1 - step->first_decay);
    const vec_t second_share = vec_splat(1 - step->second_decay);
    const vec_t descent = vec_splat(-step->step_size), epsilon = vec_splat(step->epsilon);
    const vec_t shrink = vec_splat(step->shrink), average_share = vec_splat(step->average_share);
    for (int64_t i = 0; i < count; i += LANES) {
        const vec_t g = vec_load(gradient + i);
        vec_t first = vec_load(p.first_moment + i), second = vec_load(p.second_moment + i);
        first = flush_tiny(vec_fma(first_share, g - first, first), 1e-30f);
        second = flush_tiny(vec_fma(second_share, g * g - second, second), 1e-30f);
        const vec_t direction = first / (vec_sqrt(second) + epsilon);
        const vec_t weights = vec_fma(descent, direction, vec_load(p.weights + i) * shrink);
        const vec_t average = vec_load(p.average + i);
        vec_store(p.first_moment + i, first);
        vec_store(p.second_moment + i, second);
        vec_store(p.weights + i, weights);
        vec_store(p.average + i, vec_fma(average_share, weights - average, average));
    }
}
