#include "core/matrix.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* With these limits, a row count times any small factor stays far from overflow. */
static const int64_t MAX_ELEMENTS = INT64_C(1) << 44;
static const int64_t MAX_COLUMNS = INT32_MAX;

sbdm_input_t sbdm_input_f32(const float *data, int64_t rows, int64_t columns) {
    return (sbdm_input_t){data, rows, columns, columns, SBDM_FLOAT32, SBDM_ROW_MAJOR};
}

sbdm_input_t sbdm_input_f64(const double *data, int64_t rows, int64_t columns) {
    return (sbdm_input_t){data, rows, columns, columns, SBDM_FLOAT64, SBDM_ROW_MAJOR};
}

sbdm_output_t sbdm_output_f32(float *data, int64_t rows, int64_t columns) {
    return (sbdm_output_t){data, rows, columns, columns, SBDM_FLOAT32, SBDM_ROW_MAJOR};
}

sbdm_output_t sbdm_output_f64(double *data, int64_t rows, int64_t columns) {
    return (sbdm_output_t){data, rows, columns, columns, SBDM_FLOAT64, SBDM_ROW_MAJOR};
}

sbdm_input_t sbdm_input_column_major(const void *data, int64_t rows, int64_t columns,
                                     sbdm_type_t type) {
    return (sbdm_input_t){data, rows, columns, rows, type, SBDM_COLUMN_MAJOR};
}

sbdm_output_t sbdm_output_column_major(void *data, int64_t rows, int64_t columns,
                                       sbdm_type_t type) {
    return (sbdm_output_t){data, rows, columns, rows, type, SBDM_COLUMN_MAJOR};
}

/* A line is what lies contiguous: a row, or a column. */
static int64_t line_count(const sbdm_input_t *view) {
    return view->order == SBDM_ROW_MAJOR ? view->rows : view->columns;
}

static int64_t line_length(const sbdm_input_t *view) {
    return view->order == SBDM_ROW_MAJOR ? view->columns : view->rows;
}

static sbdm_status_t check_layout(sbdm_context_t *context, const char *name,
                                  const sbdm_input_t *view) {
    if (view->type != SBDM_FLOAT32 && view->type != SBDM_FLOAT64)
        return SBI_REFUSE(context, "%s has the unknown element type %d", name, (int)view->type);
    if (view->order != SBDM_ROW_MAJOR && view->order != SBDM_COLUMN_MAJOR)
        return SBI_REFUSE(context, "%s has the unknown order %d", name, (int)view->order);
    if (view->rows <= 0 || view->columns <= 0)
        return SBI_REFUSE(context, "%s is empty: it has %" PRId64 " rows and %" PRId64 " columns",
                          name, view->rows, view->columns);
    if (!view->data)
        return SBI_REFUSE(context, "%s has NULL data", name);
    if ((uintptr_t)view->data % sbi_type_size(view->type))
        return SBI_REFUSE(context, "%s is not aligned for its element type", name);
    if (view->stride < line_length(view))
        return SBI_REFUSE(context, "%s has stride %" PRId64 ", less than its %" PRId64 " %s", name,
                          view->stride, line_length(view),
                          view->order == SBDM_ROW_MAJOR ? "columns" : "rows");
    if (view->columns > MAX_COLUMNS ||
        sbi_size_product(line_count(view), view->stride) > MAX_ELEMENTS)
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

/* Of a row or a column, whichever is contiguous. The loops vectorise. */
static bool line_is_finite(const sbdm_input_t *view, int64_t line) {
    const int64_t length = line_length(view);
    int bad = 0;
    if (view->type == SBDM_FLOAT32) {
        const float *values = (const float *)view->data + line * view->stride;
        for (int64_t k = 0; k < length; k++)
            bad |= !isfinite(values[k]);
    } else {
        const double *values = (const double *)view->data + line * view->stride;
        for (int64_t k = 0; k < length; k++)
            bad |= !isfinite(values[k]);
    }
    return !bad;
}

/* The first column of a row that is not finite, or -1. */
static int64_t find_non_finite(const sbdm_input_t *view, int64_t row) {
    if (view->order == SBDM_ROW_MAJOR && line_is_finite(view, row))
        return -1;
    for (int64_t j = 0; j < view->columns; j++)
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
    bool finite = true;
    for (int64_t line = 0; finite && line < line_count(view); line++)
        finite = line_is_finite(view, line);
    for (int64_t i = 0; !finite && i < view->rows; i++) {
        const int64_t j = find_non_finite(view, i);
        if (j >= 0)
            return SBI_REFUSE_AT(context, sbi_at(name, i, j),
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
            return SBI_REFUSE_AT(context, sbi_at(name, i, -1),
                                 "%s is negative at row %" PRId64 " (counting from 0): %g", name, i,
                                 weights[i]);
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

int64_t sbi_count_below(const double *values, int64_t count, double value, bool or_equal) {
    int64_t low = 0;
    for (int64_t high = count; low < high;) {
        const int64_t middle = low + (high - low) / 2;
        if (values[middle] < value || (or_equal && values[middle] == value))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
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
    if (view->order == SBDM_COLUMN_MAJOR)
        for (int64_t j = 0; j < view->columns; j++)
            values[j] = sbi_element(view, row, j);
    else if (view->type == SBDM_FLOAT32)
        sbi_widen(view->columns, (const float *)view->data + row * view->stride, values);
    else
        memcpy(values, (const double *)view->data + row * view->stride,
               (size_t)view->columns * sizeof *values);
}

static void scatter_row(const sbdm_output_t *view, int64_t row, const double *values) {
    for (int64_t j = 0, at = row; j < view->columns; j++, at += view->stride) {
        if (view->type == SBDM_FLOAT32)
            ((float *)view->data)[at] = (float)values[j];
        else
            ((double *)view->data)[at] = values[j];
    }
}

void sbi_store_row(const sbdm_output_t *view, int64_t row, const double *values) {
    if (view->order == SBDM_COLUMN_MAJOR)
        scatter_row(view, row, values);
    else if (view->type == SBDM_FLOAT32)
        sbi_narrow(view->columns, values, (float *)view->data + row * view->stride);
    else
        memcpy((double *)view->data + row * view->stride, values,
               (size_t)view->columns * sizeof *values);
}

static sbdm_status_t fail_at(sbdm_context_t *context, int64_t row, int64_t column, double value) {
    return SBI_FAIL_AT(context, SBDM_NOT_FINITE, sbi_at(NULL, row, column),
                       "the result is %s at row %" PRId64 ", column %" PRId64 " (counting from 0)",
                       isfinite(value) ? "too large for float32" : "not finite", row, column);
}

sbdm_status_t sbi_write_row(sbdm_context_t *context, const sbdm_output_t *view, int64_t row,
                            const double *values) {
    sbi_store_row(view, row, values);
    const sbdm_input_t same = sbi_as_input(view);
    const int64_t j = find_non_finite(&same, row);
    return j < 0 ? SBDM_OK : fail_at(context, row, j, values[j]);
}

sbdm_status_t sbi_write_row_with_gaps(sbdm_context_t *context, const sbdm_output_t *view,
                                      int64_t row, const double *values) {
    sbi_store_row(view, row, values);
    const sbdm_input_t same = sbi_as_input(view);
    for (int64_t j = 0; j < view->columns; j++)
        if (isinf(sbi_element(&same, row, j)))
            return fail_at(context, row, j, values[j]);
    return SBDM_OK;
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
