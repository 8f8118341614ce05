/* A user's rows, with what has been declared about their columns. */
#ifndef SBI_TABLE_COLUMNS_CELLS_H
#define SBI_TABLE_COLUMNS_CELLS_H

#include "core/matrix.h"

#include <math.h>
#include <sbdm/model.h>

/* Declarations in order of column, each with infinite bounds for none. */
typedef struct {
    int64_t count;
    sbdm_column_t *columns;
} sbi_declarations_t;

typedef struct {
    const char *name;
    const sbdm_input_t *view;
    const uint8_t *missing; /* a byte for each cell, or NULL */
} sbi_cells_t;

static inline bool sbi_is_missing(const sbi_cells_t *cells, int64_t row, int64_t column) {
    return cells->missing && cells->missing[row * cells->view->columns + column];
}

static inline bool sbi_has_missing(const sbi_cells_t *cells, int64_t row) {
    for (int64_t j = 0; j < cells->view->columns; j++)
        if (sbi_is_missing(cells, row, j))
            return true;
    return false;
}

/* Both give NaN for a missing cell. */
static inline double sbi_cell_at(const sbi_cells_t *cells, int64_t row, int64_t column) {
    return sbi_is_missing(cells, row, column) ? NAN : sbi_element(cells->view, row, column);
}

void sbi_read_cells(const sbi_cells_t *cells, int64_t row, double *values);

/* Checks a user's declarations, and copies them into `memory`. Each domain declares its column. */
sbdm_status_t sbi_read_declarations(sbdm_context_t *context, sbi_arena_t *memory, const char *name,
                                    const sbdm_column_t *columns, int64_t column_count,
                                    const sbdm_domain_t *domains, int64_t domain_count,
                                    sbi_declarations_t *result);

/* What is declared of a column, which may be nothing. */
sbdm_column_t sbi_declared(const sbi_declarations_t *declarations, int64_t column);

/* Refuses declarations about columns that a table of this width lacks. */
sbdm_status_t sbi_check_width(sbdm_context_t *context, const char *name,
                              const sbi_declarations_t *declarations, int64_t columns);

/* Checks the view, and refuses infinity, and NaN that is neither missing nor a declared gap. */
sbdm_status_t sbi_check_cells(sbdm_context_t *context, const sbi_cells_t *cells,
                              const sbi_declarations_t *declarations, int64_t rows,
                              int64_t columns);

/* Refuses a value that its declaration rules out. */
sbdm_status_t sbi_check_declared(sbdm_context_t *context, const sbi_cells_t *cells,
                                 const sbi_declarations_t *declarations);

#endif
