#include "kernels/variant.h"

#ifdef SBI_BF16
const sbi_kernels_t KERNEL(table_bf16) = {
    .product_bf16 = KERNEL(product_bf16),
#else
const sbi_kernels_t KERNEL(table) = {
#endif
#ifndef SBI_PORTABLE
    .f32.product = KERNEL(product_f32),
    .f64.product = KERNEL(product_f64),
#endif
    .f32.peaks = KERNEL(peaks_f32),
    .f64.peaks = KERNEL(peaks_f64),
    .f32.weigh = KERNEL(weigh_f32),
    .f64.weigh = KERNEL(weigh_f64),
    .f32.weigh_exactly = KERNEL(weigh_exactly_f32),
    .f64.weigh_exactly = KERNEL(weigh_exactly_f64),
    .f32.bound = KERNEL(bound_f32),
    .f64.bound = KERNEL(bound_f64),
    .f32.add_rows = KERNEL(add_rows_f32),
    .f64.add_rows = KERNEL(add_rows_f64),
    .f32.dot = KERNEL(dot_f32),
    .f64.dot = KERNEL(dot_f64),
    .f32.rescale = KERNEL(rescale_f32),
    .f64.rescale = KERNEL(rescale_f64),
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
};
