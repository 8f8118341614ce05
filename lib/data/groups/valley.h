/* Finds people whose rows differ a little, where most rows have such repeats. Distances between
 * rows then fall into two heaps, with a valley between those of one person and those of strangers.
 */
#ifndef SBI_DATA_GROUPS_VALLEY_H
#define SBI_DATA_GROUPS_VALLEY_H

#include "data/groups/keys.h"

/* Two rows are one person's if the likeness kernel, with these floors, puts them less than the
 * limit further apart than either is from itself. */
typedef struct {
    float *floors; /* by column, SBI_PROBES times over; NULL if there are no such people */
    float limit;
    double copies; /* rows for each person, about */
} sbi_valley_t;

/* It compares `probes` rows, spread over `order`, with all. The floors are in scratch. */
sbdm_status_t sbi_find_valley(sbdm_context_t *context, const sbi_embedding_t *embedding,
                              const sbi_keyed_row_t *order, int64_t rows, int64_t probes,
                              sbi_valley_t *valley);

#endif
