/* The kernels of one instruction set. The build names it in SBI_VARIANT. */
#ifndef SBI_KERNELS_VARIANT_H
#define SBI_KERNELS_VARIANT_H

#include "kernels/kernels.h"

#define JOIN_NAME(name, variant) sbi_##name##_##variant
#define EXPAND_NAME(name, variant) JOIN_NAME(name, variant)
#define KERNEL(name) EXPAND_NAME(name, SBI_VARIANT)

#ifdef SBI_DOUBLE
#define TYPED(name) KERNEL(name##_f64)
#else
#define TYPED(name) KERNEL(name##_f32)
#endif
#define IN_BOTH(name) KERNEL(name##_f32), KERNEL(name##_f64)

sbi_product_fn IN_BOTH(product), KERNEL(product_bf16);
sbi_gibbs_fn IN_BOTH(peaks), IN_BOTH(score), IN_BOTH(weigh), IN_BOTH(weigh_exactly);
sbi_bound_fn IN_BOTH(bound);
sbi_node_sums_fn IN_BOTH(node_sums);
sbi_distances_fn IN_BOTH(distances);
sbi_pull_fn KERNEL(pull);
sbi_select_fn IN_BOTH(select);
sbi_best_sum_fn KERNEL(best_sum);
sbi_map_fn KERNEL(powers), IN_BOTH(logs);
sbi_add_rows_fn IN_BOTH(add_rows);
sbi_dot_fn IN_BOTH(dot);
sbi_rescale_fn IN_BOTH(rescale);
sbi_normalize_fn KERNEL(normalize);
sbi_normalize_back_fn KERNEL(normalize_back);
sbi_activate_fn KERNEL(activate);
sbi_multiply_fn KERNEL(multiply);
sbi_adam_fn KERNEL(adam);
sbi_descend_fn KERNEL(descend);
sbi_random_bits_fn KERNEL(random_bits);
sbi_normals_fn KERNEL(normals);
sbi_distance_sum_fn KERNEL(distance_sum);
sbi_likeness_fn KERNEL(likeness);
sbi_sinusoids_fn KERNEL(sinusoids);

#endif
