/* A path has the label and the conditions of its later end, since a treatment may begin on the way.
 * This finds earlier points for such paths to start from. */
#ifndef SBI_BRIDGE_FIT_STARTS_H
#define SBI_BRIDGE_FIT_STARTS_H

#include "bridge/population.h"

/* Samples of an earlier and a later population, in scratch, whose rows have the same labels and
 * conditions. */
typedef struct {
    sbi_population_t ends[2]; /* with no points if no label has weight at both */
    int64_t *origins;         /* the earlier one's rows */
} sbi_matched_t;

/* The weights, one for each point of the two, are at any scale. */
sbdm_status_t sbi_sample_matched(sbdm_context_t *context, const sbi_population_t populations[2],
                                 double *const weights[2], int64_t count, sbi_matched_t *matched);

#endif
