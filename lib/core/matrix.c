#include "core/matrix.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* With these limits, a row count times any small factor stays far from overflow. */
static const int64_t MAX_ELEMENTS = INT64_C(1) << 44;
static const int64_t MAX_COLUMNS = INT32_MAX;

sbdm_input_t sbdm_input_f32(const float *data, int64_t rows, int64_t columns) {
    return (sbdm_input_t){data, rows, columns, columns, SBDM_FLOAT32, 0};
}

sbdm_input_t sbdm_input_f64(const double *data, int64_t rows, int64_t columns) {
    return (sbdm_input_t){data, rows, columns, columns, SBDM_FLOAT64, 0};
}

sbdm_output_t sbdm_output_f32(float *data, int64_t rows, int64_t columns) {
    return (sbdm_output_t){data, rows, columns, columns, SBDM_FLOAT32, 0};
}

sbdm_output_t sbdm_output_f64(double *data, int64_t rows, int64_t columns) {
    return (sbdm_output_t){data, rows, columns, columns, SBDM_FLOAT64, 0};
}

static sbdm_status_t check_layout(sbdm_context_t *context, const char *name,
                                  const sbdm_input_t *view) {
    if (view->type != SBDM_FLOAT32 && view->type != SBDM_FLOAT64)
        return SBI_REFUSE(context, "%s has the unknown element type %d", name, (int)view->type);
    if (view->rows <= 0 || view->columns <= 0)
        return SBI_REFUSE(context, "%s is empty: it has %" PRId64 " rows and %" PRId64 " columns",
                          name, view->rows, view->columns);
    if (!view->data)
        return SBI_REFUSE(context, "%s has NULL data", name);
    if ((uintptr_t)view->data % sbi_type_size(view->type))
        return SBI_REFUSE(context, "%s is not aligned for its element type", name);
    if (view->stride < view->columns)
        return SBI_REFUSE(context, "%s has stride %" PRId64 ", less than its %" PRId64 " columns",
                          name, view->stride, view->columns);
    if (view->columns > MAX_COLUMNS || sbi_size_product(view->rows, view->stride) > MAX_ELEMENTS)
        return SBI_REFUSE(context, "%s is too large: the limits are 2^44 elements and 2^31 columns",
                          name);
    return SBDM_OK;
}

sbdm_status_t sbi_check_view(sbdm_context_t *context, const char *name, const sbdm_input_t *view,
                             int64_t rows, int64_t columns) {
    SBI_TRY(sbi_require(context, name, view));
    SBI_TRY(check_layout(context, name, view));
    if (rows != SBI_ANY && view->rows != rows)
        return SBI_REFUSE(context, "%s has %" PRId64 " rows, but needs %" PRId64, name, view->rows,
                          rows);
    if (columns != SBI_ANY && view->columns != columns)
        return SBI_REFUSE(context, "%s has %" PRId64 " columns, but needs %" PRId64, name,
                          view->columns, columns);
    return SBDM_OK;
}

sbdm_status_t sbi_check_output(sbdm_context_t *context, const char *name, const sbdm_output_t *view,
                               int64_t rows, int64_t columns) {
    SBI_TRY(sbi_require(context, name, view));
    const sbdm_input_t same = sbi_as_input(view);
    return sbi_check_view(context, name, &same, rows, columns);
}

/* The first column of a row that is not finite, or -1. The first loops vectorise. */
static int64_t find_non_finite(const sbdm_input_t *view, int64_t row) {
    int bad = 0;
    if (view->type == SBDM_FLOAT32) {
        const float *values = (const float *)view->data + row * view->stride;
        for (int64_t j = 0; j < view->columns; j++)
            bad |= !isfinite(values[j]);
    } else {
        const double *values = (const double *)view->data + row * view->stride;
        for (int64_t j = 0; j < view->columns; j++)
            bad |= !isfinite(values[j]);
    }
    for (int64_t j = 0; bad; j++)
        if (!isfinite(sbi_element(view, row, j)))
            return j;
    return -1;
}

static const char *describe(double non_finite) {
    return isnan(non_finite) ? "NaN" : "infinite";
}

sbdm_status_t sbi_check_input(sbdm_context_t *context, const char *name, const sbdm_input_t *view,
                              int64_t rows, int64_t columns) {
    SBI_TRY(sbi_check_view(context, name, view, rows, columns));
    for (int64_t i = 0; i < view->rows; i++) {
        const int64_t j = find_non_finite(view, i);
        if (j >= 0)
            return SBI_REFUSE(context,
                              "%s is %s at row %" PRId64 ", column %" PRId64
                              " (counting from 0); values must be finite",
                              name, describe(sbi_element(view, i, j)), i, j);
    }
    return SBDM_OK;
}

sbdm_status_t sbi_read_weights(sbdm_context_t *context, const char *name, const sbdm_input_t *view,
                               int64_t rows, double *weights, double *total) {
    if (view)
        SBI_TRY(sbi_check_input(context, name, view, rows, 1));
    double sum = 0;
    for (int64_t i = 0; i < rows; i++) {
        weights[i] = view ? sbi_element(view, i, 0) : 1;
        if (weights[i] < 0)
            return SBI_REFUSE(context, "%s is negative at row %" PRId64 " (counting from 0): %g",
                              name, i, weights[i]);
        sum += weights[i];
    }
    if (sum == 0)
        return SBI_REFUSE(context, "%s has no mass: every weight is 0", name);
    if (isinf(sum))
        return SBI_REFUSE(context, "%s has a total mass that overflows", name);
    for (int64_t i = 0; i < rows; i++)
        weights[i] /= sum;
    *total = view ? sum : 1;
    return SBDM_OK;
}

static int compare(const void *a, const void *b) {
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

void sbi_sort(int64_t count, double *values) {
    qsort(values, (size_t)count, sizeof *values, compare);
}

void sbi_widen(int64_t count, const float *from, double *to) {
    for (int64_t i = 0; i < count; i++)
        to[i] = from[i];
}

void sbi_narrow(int64_t count, const double *from, float *to) {
    for (int64_t i = 0; i < count; i++)
        to[i] = (float)from[i];
}

void sbi_read_row(const sbdm_input_t *view, int64_t row, double *values) {
    if (view->type == SBDM_FLOAT32)
        sbi_widen(view->columns, (const float *)view->data + row * view->stride, values);
    else
        memcpy(values, (const double *)view->data + row * view->stride,
               (size_t)view->columns * sizeof *values);
}

sbdm_status_t sbi_write_row(sbdm_context_t *context, const sbdm_output_t *view, int64_t row,
                            const double *values) {
    if (view->type == SBDM_FLOAT32)
        sbi_narrow(view->columns, values, (float *)view->data + row * view->stride);
    else
        memcpy((double *)view->data + row * view->stride, values,
               (size_t)view->columns * sizeof *values);
    const sbdm_input_t same = sbi_as_input(view);
    const int64_t j = find_non_finite(&same, row);
    if (j < 0)
        return SBDM_OK;
    return SBI_FAIL(context, SBDM_NOT_FINITE,
                    "the result is %s at row %" PRId64 ", column %" PRId64,
                    isfinite(values[j]) ? "too large for float32" : describe(values[j]), row, j);
}

double sbi_largest_offset(const sbdm_input_t *view, int64_t column, double from) {
    double largest = 0;
    for (int64_t i = 0; i < view->rows; i++) {
        const double offset = fabs(sbi_element(view, i, column) - from);
        largest = offset > largest ? offset : largest; /* fmax here crashes GCC 12 for aarch64 */
    }
    return largest;
}

sbdm_status_t sbi_write_table(sbdm_context_t *context, const char *name, const sbdm_output_t *out,
                              int64_t rows, int64_t columns, const double *values) {
    SBI_TRY(sbi_check_output(context, name, out, rows, columns));
    for (int64_t i = 0; i < rows; i++)
        SBI_TRY(sbi_write_row(context, out, i, values + i * columns));
    return SBDM_OK;
}
