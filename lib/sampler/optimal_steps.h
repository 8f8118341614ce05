/* Tables of a few steps that follow a finely traced flow. */
#ifndef SBI_SAMPLER_OPTIMAL_STEPS_H
#define SBI_SAMPLER_OPTIMAL_STEPS_H

#include "core/context_private.h"

#include <sbdm/sampler.h>

/* Some samples' path: their points and relative scores at each of steps + 1 times. */
typedef struct {
    int64_t steps;
    const double *times;
    int64_t stride; /* of a node's values, which are padded with zeros to whole panels */
    float *points;
    float *scores;
} sbi_trace_t;

typedef struct sbi_optimal_steps sbi_optimal_steps_t;

/* For up to `most_steps`, which are fewer than the trace's. Borrows the trace, and takes scratch,
 * which the caller gives back. */
sbdm_status_t sbi_find_optimal_steps(sbdm_context_t *context, const sbi_trace_t *trace,
                                     int64_t most_steps, sbi_optimal_steps_t **optimal);

/* Writes the best table of that many steps. It starts below the horizon if nothing moves above. */
void sbi_write_optimal_steps(const sbi_optimal_steps_t *search, int64_t count, sbdm_step_t *steps);

#endif
