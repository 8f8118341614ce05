#include "table/columns/cells.h"

#include "core/sized.h"

#include <inttypes.h>
#include <stdlib.h>

/* About the year 30,000. Milliseconds for any day since 2001 are beyond it. */
static const double FURTHEST_DATE = 1e12;

void sbdm_column_init(sbdm_column_t *column, size_t size) {
    sbi_sized_init(column, size, NULL, 0);
}

const char *sbdm_column_kind_name(sbdm_column_kind_t kind) {
    static const char *const names[] = {"found",    "continuous", "integer",
                                        "category", "constant",   "few-valued",
                                        "mixed",    "derived",    "date"};
    return (size_t)kind < sizeof names / sizeof *names ? names[kind] : "unknown";
}

void sbi_read_cells(const sbi_cells_t *cells, int64_t row, double *values) {
    sbi_read_row(cells->view, row, values);
    for (int64_t j = 0; cells->missing && j < cells->view->columns; j++)
        values[j] = sbi_is_missing(cells, row, j) ? NAN : values[j];
}

static int compare_indices(const void *a, const void *b) {
    const sbdm_column_t *x = a, *y = b;
    return (x->index > y->index) - (x->index < y->index);
}

static sbdm_status_t settle_bounds(sbdm_context_t *context, sbdm_column_t *c) {
    const double lower = c->lower, upper = c->upper;
    if (c->kind == SBDM_COLUMN_INTEGER) {
        c->lower = ceil(lower);
        c->upper = floor(upper);
    }
    if (islessequal(c->lower, c->upper) && lower != INFINITY && upper != -INFINITY)
        return SBDM_OK;
    return SBI_REFUSE_AT(context, sbi_at(NULL, -1, c->index),
                         "the domain of column %" PRId64
                         " (counting from 0), from %g to %g, is empty",
                         c->index, lower, upper);
}

static sbdm_status_t read_column(sbdm_context_t *context, const char *name,
                                 const sbdm_column_t *given, int64_t place, sbdm_column_t *c) {
    *c = (sbdm_column_t){.size = sizeof *c};
    SBI_TRY(sbi_sized_read(context, name, (const char *)given + place * (int64_t)given->size, c));
    SBI_TRY(sbi_check_integer(context, "a column's index", c->index, 0, INT32_MAX));
    if (c->kind != SBDM_COLUMN_DATE)
        SBI_TRY(sbi_check_integer(context, "a column's declared kind", c->kind, SBDM_COLUMN_FOUND,
                                  SBDM_COLUMN_CATEGORY));
    if (c->lower == 0 && c->upper == 0) {
        c->lower = -INFINITY;
        c->upper = INFINITY;
    }
    c->gaps = c->gaps != 0;
    return settle_bounds(context, c);
}

sbdm_status_t sbi_read_declarations(sbdm_context_t *context, sbi_arena_t *memory, const char *name,
                                    const sbdm_column_t *columns, int64_t column_count,
                                    const sbdm_domain_t *domains, int64_t domain_count,
                                    sbi_declarations_t *result) {
    if (domains || domain_count != 0) {
        SBI_TRY(sbi_require(context, "domains", domains));
        SBI_TRY(sbi_check_integer(context, "domain_count", domain_count, 1, INT32_MAX));
        if (columns)
            return SBI_REFUSE(context, "give either domains or columns, which can say the same");
    } else if (columns || column_count != 0) {
        SBI_TRY(sbi_require(context, name, columns));
        SBI_TRY(sbi_check_integer(context, "the count of columns", column_count, 0, INT32_MAX));
    }
    const int64_t count = domains ? domain_count : column_count;
    sbdm_column_t *all = sbi_take(context, memory, count, sizeof *all);
    if (!all)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t j = 0; domains && j < count; j++) {
        all[j] = (sbdm_column_t){
            sizeof *all,     j, domains[j].integer ? SBDM_COLUMN_INTEGER : 0, 0, domains[j].lower,
            domains[j].upper};
        SBI_TRY(sbi_check_reserved(context, "a domain", domains[j].reserved));
        SBI_TRY(settle_bounds(context, &all[j]));
    }
    for (int64_t j = 0; columns && j < count; j++)
        SBI_TRY(read_column(context, name, columns, j, &all[j]));
    qsort(all, (size_t)count, sizeof *all, compare_indices);
    for (int64_t j = 1; j < count; j++)
        if (all[j].index == all[j - 1].index)
            return SBI_REFUSE_AT(context, sbi_at(name, -1, all[j].index),
                                 "%s declares column %" PRId64 " (counting from 0) twice", name,
                                 all[j].index);
    *result = (sbi_declarations_t){count, all};
    return SBDM_OK;
}

sbdm_column_t sbi_declared(const sbi_declarations_t *d, int64_t column) {
    const sbdm_column_t none = {sizeof none, column, .lower = -INFINITY, .upper = INFINITY};
    const sbdm_column_t *found =
        d->count ? bsearch(&none, d->columns, (size_t)d->count, sizeof none, compare_indices)
                 : NULL;
    return found ? *found : none;
}

sbdm_status_t sbi_check_width(sbdm_context_t *context, const char *name,
                              const sbi_declarations_t *d, int64_t columns) {
    if (d->count == 0 || d->columns[d->count - 1].index < columns)
        return SBDM_OK;
    return SBI_REFUSE_AT(context, sbi_at(name, -1, d->columns[d->count - 1].index),
                         "column %" PRId64
                         " (counting from 0) is declared, but the %s has only %" PRId64,
                         d->columns[d->count - 1].index, name, columns);
}

sbdm_status_t sbi_check_cells(sbdm_context_t *context, const sbi_cells_t *cells,
                              const sbi_declarations_t *d, int64_t rows, int64_t columns) {
    const sbdm_input_t *view = cells->view;
    SBI_TRY(sbi_check_view(context, cells->name, view, rows, columns));
    for (int64_t i = 0; i < view->rows; i++) {
        for (int64_t j = 0; j < view->columns; j++) {
            const double value = sbi_element(view, i, j);
            if (isfinite(value) || sbi_is_missing(cells, i, j) ||
                (isnan(value) && sbi_declared(d, j).gaps))
                continue;
            return SBI_REFUSE_AT(
                context, sbi_at(cells->name, i, j),
                "%s is %s at row %" PRId64 ", column %" PRId64 " (counting from 0)%s", cells->name,
                isnan(value) ? "NaN" : "infinite", i, j,
                cells->missing ? ", which is not marked as missing"
                : isnan(value)
                    ? "; values must be finite, unless the column is declared to have gaps"
                    : "; values must be finite");
        }
    }
    return SBDM_OK;
}

sbdm_status_t sbi_check_declared(sbdm_context_t *context, const sbi_cells_t *cells,
                                 const sbi_declarations_t *d) {
    const bool narrow = cells->view->type == SBDM_FLOAT32;
    for (int64_t i = 0; d->count > 0 && i < cells->view->rows; i++) {
        for (const sbdm_column_t *c = d->columns; c < d->columns + d->count; c++) {
            const double value = sbi_cell_at(cells, i, c->index);
            const bool whole = c->kind == SBDM_COLUMN_INTEGER;
            if (c->kind == SBDM_COLUMN_DATE && isgreater(fabs(value), FURTHEST_DATE))
                return SBI_REFUSE_AT(context, sbi_at(cells->name, i, c->index),
                                     "%s is %.17g at row %" PRId64 ", column %" PRId64
                                     " (counting from 0), too large for a date in seconds",
                                     cells->name, value, i, c->index);
            if (isnan(value) || (value >= (narrow ? (float)c->lower : c->lower) &&
                                 value <= (narrow ? (float)c->upper : c->upper) &&
                                 (!whole || value == rint(value))))
                continue;
            return SBI_REFUSE_AT(context, sbi_at(cells->name, i, c->index),
                                 "%s is %.17g at row %" PRId64 ", column %" PRId64
                                 " (counting from 0), but that column is "
                                 "declared to hold %s from %g to %g",
                                 cells->name, value, i, c->index,
                                 whole ? "whole numbers" : "values", c->lower, c->upper);
        }
    }
    return SBDM_OK;
}
