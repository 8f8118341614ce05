/* Products of views in any type and order, on the context's threads. */
#ifndef SBI_LINALG_MULTIPLY_H
#define SBI_LINALG_MULTIPLY_H

#include "core/matrix.h"

static inline sbdm_input_t sbi_transposed(sbdm_input_t view) {
    return (sbdm_input_t){
        view.data, view.columns,
        view.rows, view.stride,
        view.type, view.order == SBDM_ROW_MAJOR ? SBDM_COLUMN_MAJOR : SBDM_ROW_MAJOR};
}

/* C = A·B, in contiguous rows. `type` is that of the arithmetic. */
sbdm_status_t sbi_multiply(sbdm_context_t *context, sbdm_type_t type, sbdm_input_t a,
                           sbdm_input_t b, double *c);

#endif
