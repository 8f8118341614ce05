#include "kernels/variant.h"

const sbi_kernels_t KERNEL(table) = {
#ifndef SBI_PORTABLE
    .product = KERNEL(product),
#endif
    .normalize = KERNEL(normalize),
    .normalize_back = KERNEL(normalize_back),
    .silu = KERNEL(silu),
    .multiply = KERNEL(multiply),
    .adamw = KERNEL(adamw),
    .random_bits = KERNEL(random_bits),
    .normals = KERNEL(normals),
};
