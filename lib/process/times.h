/* Checks that simulators and samplers share. */
#ifndef SBI_PROCESS_TIMES_H
#define SBI_PROCESS_TIMES_H

#include "core/context_private.h"

#include <sbdm/process.h>

typedef enum {
    SBI_RISING,
    SBI_FALLING
} sbi_direction_t;

/* Refuses a grid that is not strictly monotone, or that leaves [least, most]. */
sbdm_status_t sbi_check_times(sbdm_context_t *context, const double *times, int64_t count,
                              sbi_direction_t direction, double least, double most);

sbdm_status_t sbi_check_sigma(sbdm_context_t *context, double sigma);

/* How many rows of a result each sample fills, and how many samples `result` therefore holds. */
sbdm_status_t sbi_count_samples(sbdm_context_t *context, const sbdm_output_t *result,
                                sbdm_keep_t keep, int64_t step_count, int64_t *rows_per_sample,
                                int64_t *samples);

#endif
