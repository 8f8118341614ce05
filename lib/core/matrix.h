/* Checks of the caller's views, and access to their rows in either type and order. */
#ifndef SBI_CORE_MATRIX_H
#define SBI_CORE_MATRIX_H

#include "core/context_private.h"

#include <sbdm/matrix.h>

enum {
    SBI_ANY = -1
};

/* Each refuses a malformed view, or one of another shape. A size may be SBI_ANY. */
sbdm_status_t sbi_check_view(sbdm_context_t *context, const char *name, const sbdm_input_t *view,
                             int64_t rows, int64_t columns);
sbdm_status_t sbi_check_output(sbdm_context_t *context, const char *name, const sbdm_output_t *view,
                               int64_t rows, int64_t columns);

/* As sbi_check_view, and also refuses NaN and infinity, with their place. */
sbdm_status_t sbi_check_input(sbdm_context_t *context, const char *name, const sbdm_input_t *view,
                              int64_t rows, int64_t columns);

/* Checks `rows` weights, or NULL for equal ones. Writes them scaled to sum to 1, and their total,
 * which is 1 for NULL. */
sbdm_status_t sbi_read_weights(sbdm_context_t *context, const char *name, const sbdm_input_t *view,
                               int64_t rows, double *weights, double *total);

static inline size_t sbi_type_size(sbdm_type_t type) {
    return type == SBDM_FLOAT32 ? sizeof(float) : sizeof(double);
}

/* In elements from `data`. Code that reads `data` by any other rule is wrong for one order. */
static inline int64_t sbi_element_index(const sbdm_input_t *view, int64_t row, int64_t column) {
    return view->order == SBDM_ROW_MAJOR ? row * view->stride + column
                                         : row + column * view->stride;
}

static inline double sbi_element(const sbdm_input_t *view, int64_t row, int64_t column) {
    const int64_t at = sbi_element_index(view, row, column);
    return view->type == SBDM_FLOAT32 ? (double)((const float *)view->data)[at]
                                      : ((const double *)view->data)[at];
}

static inline sbdm_input_t sbi_as_input(const sbdm_output_t *view) {
    return (sbdm_input_t){view->data,   view->rows, view->columns,
                          view->stride, view->type, view->order};
}

static inline sbdm_input_t sbi_some_rows(const sbdm_input_t *view, int64_t first, int64_t count) {
    sbdm_input_t part = *view;
    part.data = (const char *)view->data +
                (size_t)sbi_element_index(view, first, 0) * sbi_type_size(view->type);
    part.rows = count;
    return part;
}

static inline sbdm_output_t sbi_some_output_rows(const sbdm_output_t *view, int64_t first,
                                                 int64_t count) {
    const sbdm_input_t whole = sbi_as_input(view);
    sbdm_output_t part = *view;
    part.data = (void *)sbi_some_rows(&whole, first, count).data;
    part.rows = count;
    return part;
}

void sbi_read_row(const sbdm_input_t *view, int64_t row, double *values);

/* Fails with SBDM_NOT_FINITE unless every value is finite in the view's type. */
sbdm_status_t sbi_write_row(sbdm_context_t *context, const sbdm_output_t *view, int64_t row,
                            const double *values);

/* The same, but NaN is a gap. */
sbdm_status_t sbi_write_row_with_gaps(sbdm_context_t *context, const sbdm_output_t *view,
                                      int64_t row, const double *values);

/* With no check. */
void sbi_store_row(const sbdm_output_t *view, int64_t row, const double *values);

/* Checks that the output has that shape, and fills it from contiguous rows. */
sbdm_status_t sbi_write_table(sbdm_context_t *context, const char *name, const sbdm_output_t *out,
                              int64_t rows, int64_t columns, const double *values);

void sbi_sort(int64_t count, double *values);

/* Of some rising values, how many are below `value`, or also equal to it. */
int64_t sbi_count_below(const double *values, int64_t count, double value, bool or_equal);

void sbi_widen(int64_t count, const float *from, double *to);

/* A value beyond float32's range becomes infinite. */
void sbi_narrow(int64_t count, const double *from, float *to);

/* How far a column reaches from a value. */
double sbi_largest_offset(const sbdm_input_t *view, int64_t column, double from);

#endif
