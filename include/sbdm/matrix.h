/* Views of the caller's arrays. A point is a row, which is also Julia's d×n matrix.
 * A vector of n values is an n×1 view. An output must not overlap an input. */
#ifndef SBDM_MATRIX_H
#define SBDM_MATRIX_H

#include <sbdm/api.h>

SBDM_BEGIN_DECLS

typedef enum sbdm_type {
    SBDM_FLOAT32 = 1,
    SBDM_FLOAT64 = 2
} sbdm_type_t;

typedef enum sbdm_order {
    SBDM_ROW_MAJOR = 0,   /* element (i, j) is at i·stride + j, and stride ≥ columns */
    SBDM_COLUMN_MAJOR = 1 /* it is at i + j·stride, and stride ≥ rows, as in R and Fortran */
} sbdm_order_t;

/* An array that the library reads. */
typedef struct sbdm_input {
    const void *data;
    int64_t rows;
    int64_t columns;
    int64_t stride; /* in elements */
    sbdm_type_t type;
    int32_t order; /* an sbdm_order_t */
} sbdm_input_t;

/* An array that the library fills. Its shape says how much is wanted. */
typedef struct sbdm_output {
    void *data;
    int64_t rows;
    int64_t columns;
    int64_t stride;
    sbdm_type_t type;
    int32_t order;
} sbdm_output_t;

/* Views of contiguous rows. The call that receives a view checks it. */
SBDM_API sbdm_input_t sbdm_input_f32(const float *data, int64_t rows, int64_t columns);
SBDM_API sbdm_input_t sbdm_input_f64(const double *data, int64_t rows, int64_t columns);
SBDM_API sbdm_output_t sbdm_output_f32(float *data, int64_t rows, int64_t columns);
SBDM_API sbdm_output_t sbdm_output_f64(double *data, int64_t rows, int64_t columns);

/* Views of contiguous columns. A point is still a row. */
SBDM_API sbdm_input_t sbdm_input_column_major(const void *data, int64_t rows, int64_t columns,
                                              sbdm_type_t type);
SBDM_API sbdm_output_t sbdm_output_column_major(void *data, int64_t rows, int64_t columns,
                                                sbdm_type_t type);

SBDM_END_DECLS

#endif
