/* Compares generated rows with held-out ones: column by column, pair by pair, and by how near they
 * come to training rows. <sbdm/table.h> defines the figures. */
#ifndef SBI_METRICS_QUALITY_H
#define SBI_METRICS_QUALITY_H

#include "store/archive.h"
#include "table/embedding.h"

enum {
    SBI_LEAST_QUALITY_ROWS = 8,
    SBI_MOST_QUALITY_ROWS = 1024,
    /* A draw costs as much as 20 examples, so this keeps the report under a twentieth of a fit. */
    SBI_EXAMPLES_PER_QUALITY_ROW = 400,
};

typedef struct {
    sbi_row_set_t made;
    sbi_row_set_t held_out; /* as many */
    sbi_row_set_t real;     /* as many training rows, or fewer */
    sbi_row_set_t training; /* may have no rows */
} sbi_comparison_t;

/* A report of no rows. */
sbdm_quality_t sbi_no_quality(void);

/* The chance that one of the values is above one of the others, which it sorts. A tie counts half.
 */
double sbi_auc(int64_t count, const double *values, int64_t other_count, double *others);

/* Fills the figures, and a distance for each column of the data. Takes scratch. */
sbdm_status_t sbi_measure_quality(sbdm_context_t *context, const sbi_comparison_t *comparison,
                                  sbdm_quality_t *quality, double *distances);

void sbi_describe_quality(sbi_archive_t *archive, const char *section, int64_t columns,
                          int64_t given_columns, sbdm_quality_t *quality);

#endif
