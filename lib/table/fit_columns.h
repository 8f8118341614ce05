/* Fits each of a table's columns. */
#ifndef SBI_TABLE_FIT_COLUMNS_H
#define SBI_TABLE_FIT_COLUMNS_H

#include "table/rules/search.h"
#include "table/table.h"

/* What the model sees of a cell, or NaN. `row` has room for a row. */
double sbi_modelled_value(const sbi_search_t *search, int64_t index, int64_t column, double *row);

/* Fills the supports and the maps, but for their shares. Takes scratch. */
sbdm_status_t sbi_fit_columns(const sbi_search_t *search, const sbi_table_request_t *request,
                              sbi_table_t *table);

#endif
