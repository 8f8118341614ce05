/* The report on quality, for any two tables. */
#include "core/sized.h"
#include "metrics/quality.h"
#include "random/noise.h"

#include <inttypes.h>
#include <sbdm/metrics.h>

enum {
    MOST_ROWS = 4096
};

/* Evenly spaced, and then shuffled: a sorted table would otherwise put each part in a fold of its
 * own. */
static sbdm_status_t pick_rows(sbdm_context_t *context, int64_t count, sbi_row_set_t *set) {
    const sbi_cells_t *cells = set->table->cells;
    int64_t *rows = sbi_scratch(context, count, sizeof *rows);
    if (!rows)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t i = 0; i < count; i++) {
        const int64_t first = i * cells->view->rows / count,
                      end = (i + 1) * cells->view->rows / count;
        rows[i] = first + (int64_t)(sbi_mix((uint64_t)i) % (uint64_t)(end - first));
        for (int64_t j = 0; j < cells->view->columns; j++)
            if (isinf(sbi_cell_at(cells, rows[i], j)))
                return SBI_REFUSE_AT(context, sbi_at(cells->name, rows[i], j),
                                     "%s is infinite at row %" PRId64 ", column %" PRId64
                                     " (counting from 0)",
                                     cells->name, rows[i], j);
        sbi_swap_entries(rows, sizeof *rows, i,
                         (int64_t)(sbi_mix(~(uint64_t)i) % (uint64_t)(i + 1)));
    }
    *set = (sbi_row_set_t){set->table, rows, count};
    return SBDM_OK;
}

static sbdm_status_t compare(sbdm_context_t *context, const sbdm_input_t *real,
                             const sbdm_input_t *synthetic, const sbdm_column_t *columns,
                             int64_t column_count, sbdm_quality_t *quality) {
    SBI_TRY(sbi_check_view(context, "real", real, SBI_ANY, SBI_ANY));
    SBI_TRY(sbi_check_view(context, "synthetic", synthetic, SBI_ANY, real->columns));
    const int64_t count = sbi_min(sbi_min(real->rows, synthetic->rows), MOST_ROWS);
    SBI_TRY(
        sbi_check_integer(context, "the number of rows", count, SBI_LEAST_QUALITY_ROWS, MOST_ROWS));
    sbi_declarations_t declared;
    SBI_TRY(sbi_read_declarations(context, &context->scratch, "columns", columns, column_count,
                                  NULL, 0, &declared));
    SBI_TRY(sbi_check_width(context, "data", &declared, real->columns));
    const sbi_joined_t tables[] = {{{{"real", real, NULL}}, {declared}},
                                   {{{"synthetic", synthetic, NULL}}, {declared}}};
    sbi_comparison_t c = {.made.table = &tables[1], .held_out.table = &tables[0]};
    SBI_TRY(pick_rows(context, count, &c.held_out));
    SBI_TRY(pick_rows(context, count, &c.made));
    c.real = c.held_out;
    sbdm_quality_t own = sbi_no_quality();
    double *distances = sbi_scratch(context, real->columns, sizeof *distances);
    if (!distances)
        return SBDM_OUT_OF_MEMORY;
    SBI_TRY(sbi_measure_quality(context, &c, &own, distances));
    own.real_worst_distance = own.real_dependence_error = NAN;
    return sbi_sized_write(context, "quality", &own, quality);
}

sbdm_status_t sbdm_compare(sbdm_context_t *context, const sbdm_input_t *real,
                           const sbdm_input_t *synthetic, const sbdm_column_t *columns,
                           int64_t column_count, sbdm_quality_t *quality) {
    if (!context)
        return SBDM_INVALID_ARGUMENT;
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark,
                           compare(context, real, synthetic, columns, column_count, quality));
}
