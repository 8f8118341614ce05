#include "kernels/variant.h"

const sbi_kernels_t KERNEL(table) = {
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
    .silu = KERNEL(silu),
    .multiply = KERNEL(multiply),
    .adamw = KERNEL(adamw),
    .random_bits = KERNEL(random_bits),
    .normals = KERNEL(normals),
    .distance_sum = KERNEL(distance_sum),
    .likeness = KERNEL(likeness),
};
