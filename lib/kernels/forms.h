/* What the kernels of affinities share. `form` is a constant at every call. */
#ifndef SBI_KERNELS_FORMS_H
#define SBI_KERNELS_FORMS_H

#include "kernels/kernels.h"
#include "kernels/vector.h"

/* Coordinate k of the columns from j on. */
INLINE vec_t coordinates(const void *columns, sbi_strides_t strides, int64_t j, int64_t k) {
    return vec_load((const real_t *)columns + (j >> 4) * strides.panel + (j & (SBI_PANEL - 1)) +
                    k * strides.row);
}

/* Distances come from differences, which do not cancel as dot products do. */
INLINE vec_t add_gap(sbi_form_t form, vec_t gap, vec_t sum) {
    return form == SBI_FORM_EUCLIDEAN ? vec_fma(gap, gap, sum) : sum + vec_abs(gap);
}

INLINE vec_t distance_of(sbi_form_t form, vec_t sum) {
    return form == SBI_FORM_EUCLIDEAN ? vec_sqrt(sum) : sum;
}

#endif
