/* A user's table, with what has been said about its rows. */
#ifndef SBI_DATA_DATASET_H
#define SBI_DATA_DATASET_H

#include "table/embedding.h"

typedef struct {
    sbi_joined_t table;
    sbdm_rows_t rows;
    sbdm_input_t copies[3]; /* that the views point to once rows have been dropped */
} sbi_dataset_t;

/* Checks and copies a user's struct, which may be NULL, for data with that many rows. */
sbdm_status_t sbi_read_rows(sbdm_context_t *context, const sbdm_rows_t *given, int64_t count,
                            sbdm_rows_t *rows);

/* Checks the weights. If any is 0, the dataset becomes a copy in scratch without those rows, so
 * that they have no say in what is found. */
sbdm_status_t sbi_drop_weightless(sbdm_context_t *context, sbi_dataset_t *dataset);

#endif
