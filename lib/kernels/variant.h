/* The kernels of one instruction set. The build names it in SBI_VARIANT. */
#ifndef SBI_KERNELS_VARIANT_H
#define SBI_KERNELS_VARIANT_H

#include "kernels/kernels.h"

#define JOIN_NAME(name, variant) sbi_##name##_##variant
#define EXPAND_NAME(name, variant) JOIN_NAME(name, variant)
#define KERNEL(name) EXPAND_NAME(name, SBI_VARIANT)

sbi_product_fn KERNEL(product);
sbi_normalize_fn KERNEL(normalize);
sbi_normalize_back_fn KERNEL(normalize_back);
sbi_silu_fn KERNEL(silu);
sbi_multiply_fn KERNEL(multiply);
sbi_adamw_fn KERNEL(adamw);
sbi_random_bits_fn KERNEL(random_bits);
sbi_normals_fn KERNEL(normals);

#endif
