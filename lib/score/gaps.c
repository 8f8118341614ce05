#include "score/gaps.h"

#include <inttypes.h>

sbdm_status_t sbi_check_with_gaps(sbdm_context_t *context, const char *name,
                                  const sbdm_input_t *rows, int64_t columns,
                                  const uint8_t *missing) {
    if (!missing)
        return sbi_check_input(context, name, rows, SBI_ANY, columns);
    SBI_TRY(sbi_check_view(context, name, rows, SBI_ANY, columns));
    for (int64_t i = 0; i < rows->rows; i++)
        for (int64_t j = 0; j < rows->columns; j++)
            if (!missing[i * rows->columns + j] && !isfinite(sbi_element(rows, i, j)))
                return SBI_REFUSE(context,
                                  "%s is %s at row %" PRId64 ", column %" PRId64
                                  " (counting from 0), which is not marked as missing",
                                  name, isnan(sbi_element(rows, i, j)) ? "NaN" : "infinite", i, j);
    return SBDM_OK;
}

sbdm_status_t sbi_fill_gaps(sbdm_context_t *context, const sbdm_input_t *rows,
                            const uint8_t *missing, sbdm_input_t *filled) {
    const int64_t n = rows->rows, d = rows->columns;
    double *values = sbi_scratch(context, n * d, sizeof *values),
           *present = sbi_scratch(context, n, sizeof *present);
    if (!values || !present)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t j = 0; j < d; j++) {
        int64_t count = 0;
        for (int64_t i = 0; i < n; i++)
            if (!missing[i * d + j])
                present[count++] = sbi_element(rows, i, j);
        if (count == 0)
            return SBI_REFUSE(
                context, "column %" PRId64 " of the data (counting from 0) is missing in every row",
                j);
        for (int64_t i = 0; i < n; i++)
            values[i * d + j] = missing[i * d + j] ? present[sbi_scattered_row(i + j * n, 0, count)]
                                                   : sbi_element(rows, i, j);
    }
    *filled = sbdm_input_f64(values, n, d);
    return SBDM_OK;
}

void sbi_describe_gaps(const sbi_transform_t *t, const sbdm_input_t *rows, const uint8_t *missing,
                       int64_t row, float *features, double *work) {
    const int64_t d = t->dimension;
    missing += row * t->columns;
    for (int64_t j = 0; j < t->columns; j++)
        work[j] = missing[j] ? 0 : sbi_element(rows, row, j);
    const sbdm_input_t one = sbdm_input_f64(work, 1, t->columns);
    sbi_transform_encode(t, &one, 0, NULL, features + SBI_GAP_VALUES * d, work + t->columns);
    for (int64_t k = 0; k < d; k++) {
        const bool known = !missing[sbi_column_of(t, k)];
        features[SBI_GAP_VALUES * d + k] = known ? features[SBI_GAP_VALUES * d + k] : 0;
        features[SBI_GAP_KNOWN * d + k] = known;
    }
}
