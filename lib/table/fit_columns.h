/* Fits each of a table's columns. */
#ifndef SBI_TABLE_FIT_COLUMNS_H
#define SBI_TABLE_FIT_COLUMNS_H

#include "table/rules/search.h"
#include "table/table.h"

/* Writes what a slot is fitted to in every row. That of a column which rules leave only some rows
 * of is the whole column. `work` is the table's. */
void sbi_read_slot(const sbi_table_t *table, const sbi_joined_t *cells, int64_t slot,
                   double *values, double *work);

/* Fills the supports and the maps, but for their shares. Takes scratch. */
sbdm_status_t sbi_fit_columns(const sbi_search_t *search, const sbi_table_request_t *request,
                              sbi_table_t *table);

#endif
