#include "data/dataset.h"

#include "core/sized.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    sbdm_context_t *context;
    const double *weights;
    int64_t count;
    int64_t kept;
} sieve_t;

void sbdm_rows_init(sbdm_rows_t *rows, size_t size) {
    sbi_sized_init(rows, size, NULL, 0);
}

sbdm_status_t sbi_read_rows(sbdm_context_t *context, const sbdm_rows_t *given, int64_t count,
                            sbdm_rows_t *rows) {
    *rows = (sbdm_rows_t){.size = sizeof *rows, .count = count};
    SBI_TRY(sbi_sized_read(context, "rows", given, rows));
    if (rows->count != count)
        return SBI_REFUSE(context,
                          "rows has a count of %" PRId64 ", but the data has %" PRId64 " rows",
                          rows->count, count);
    return SBDM_OK;
}

/* Gives NULL for NULL, and sets *failed if there is no memory. */
static const void *sift_array(const sieve_t *s, const void *array, size_t row_bytes, bool *failed) {
    char *copy = array ? sbi_scratch(s->context, s->kept, row_bytes) : NULL;
    *failed |= array && !copy;
    for (int64_t i = 0, kept = 0; copy && i < s->count; i++)
        if (s->weights[i] > 0)
            memcpy(copy + (size_t)kept++ * row_bytes, (const char *)array + (size_t)i * row_bytes,
                   row_bytes);
    return copy;
}

static sbdm_status_t sift_view(const sieve_t *s, const sbdm_input_t **view, sbdm_input_t *copy) {
    if (!*view)
        return SBDM_OK;
    const int64_t columns = (*view)->columns;
    double *row = sbi_scratch(s->context, columns, sizeof *row);
    const sbdm_output_t kept = {
        sbi_scratch(s->context, s->kept * columns, sbi_type_size((*view)->type)),
        s->kept,
        columns,
        columns,
        (*view)->type,
        SBDM_ROW_MAJOR};
    if (!row || !kept.data)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t i = 0, next = 0; i < s->count; i++) {
        sbi_read_row(*view, i, row);
        if (s->weights[i] > 0)
            sbi_store_row(&kept, next++, row);
    }
    *copy = sbi_as_input(&kept);
    *view = copy;
    return SBDM_OK;
}

sbdm_status_t sbi_drop_weightless(sbdm_context_t *context, sbi_dataset_t *d) {
    if (!d->rows.weights)
        return SBDM_OK;
    double *weights = sbi_scratch(context, d->rows.count, sizeof *weights), total;
    if (!weights)
        return SBDM_OUT_OF_MEMORY;
    SBI_TRY(sbi_read_weights(context, "weights", d->rows.weights, d->rows.count, weights, &total));
    sieve_t sieve = {context, weights, d->rows.count, 0};
    for (int64_t i = 0; i < sieve.count; i++)
        sieve.kept += weights[i] > 0;
    if (sieve.kept == sieve.count)
        return SBDM_OK;
    sbi_cells_t *cells = d->table.cells;
    bool failed = false;
    cells[0].missing =
        sift_array(&sieve, cells[0].missing, (size_t)cells[0].view->columns, &failed);
    d->rows.groups = sift_array(&sieve, d->rows.groups, sizeof *d->rows.groups, &failed);
    d->rows.held_out = sift_array(&sieve, d->rows.held_out, 1, &failed);
    d->rows.count = sieve.kept;
    cells[0].name = "data, without its rows of weight 0,";
    cells[1].name = "condition, without its rows of weight 0,";
    if (failed)
        return SBDM_OUT_OF_MEMORY;
    SBI_TRY(sift_view(&sieve, &cells[0].view, &d->copies[0]));
    SBI_TRY(sift_view(&sieve, &cells[1].view, &d->copies[1]));
    return sift_view(&sieve, &d->rows.weights, &d->copies[2]);
}
