/* Finds the rows that repeat one another, wholly or nearly, as one person's visits do. */
#ifndef SBI_DATA_GROUPS_REPEATS_H
#define SBI_DATA_GROUPS_REPEATS_H

#include "data/groups/keys.h"

typedef struct {
    sbi_keyed_row_t *order; /* by a hash of the values, so that exact copies are together */
    int64_t *groups;        /* by row: a row that stands for its group */
    bool *unsure;           /* by row: it may well have repeats that were not found */
    int64_t count;          /* of groups */
    double copies;          /* rows for each independent one */
} sbi_repeats_t;

/* The caller gives the arrays, which are zeroed. Takes scratch, which the caller gives back. */
sbdm_status_t sbi_find_repeats(sbdm_context_t *context, const sbi_joined_t *table,
                               sbi_repeats_t *repeats);

#endif
