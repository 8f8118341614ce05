#include "kernels/variant.h"

#define BOTH(name) .f32.name = KERNEL(name##_f32), .f64.name = KERNEL(name##_f64)

#ifdef SBI_BF16
const sbi_kernels_t KERNEL(table_bf16) = {
    .product_bf16 = KERNEL(product_bf16),
#else
const sbi_kernels_t KERNEL(table) = {
#endif
#ifndef SBI_PORTABLE
    BOTH(product),
#endif
    BOTH(peaks),
    BOTH(score),
    BOTH(weigh),
    BOTH(weigh_exactly),
    BOTH(bound),
    BOTH(node_sums),
    BOTH(distances),
    BOTH(select),
    BOTH(logs),
    BOTH(add_rows),
    BOTH(dot),
    BOTH(rescale),
    .normalize = KERNEL(normalize),
    .normalize_back = KERNEL(normalize_back),
    .activate = KERNEL(activate),
    .multiply = KERNEL(multiply),
    .adam = KERNEL(adam),
    .descend = KERNEL(descend),
    .random_bits = KERNEL(random_bits),
    .normals = KERNEL(normals),
    .distance_sum = KERNEL(distance_sum),
    .likeness = KERNEL(likeness),
    .sinusoids = KERNEL(sinusoids),
    .pull = KERNEL(pull),
    .best_sum = KERNEL(best_sum),
    .powers = KERNEL(powers),
};
