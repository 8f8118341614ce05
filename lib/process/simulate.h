/* Runs a process whose transitions are affine and Gaussian. */
#ifndef SBI_PROCESS_SIMULATE_H
#define SBI_PROCESS_SIMULATE_H

#include "core/context_private.h"

#include <sbdm/process.h>

/* X ← state · X + (1 − state) · end + noise · Z */
typedef struct {
    double state;
    double noise;
} sbi_transition_t;

typedef struct sbi_process {
    const sbdm_input_t *start;
    const sbdm_input_t *end; /* NULL for 0 */
    double sigma;
    const double *times;
    int64_t time_count;
    sbi_transition_t (*transition)(const struct sbi_process *process, sbdm_transition_t kind,
                                   double from, double to);
} sbi_process_t;

sbdm_status_t sbi_read_process_options(sbdm_context_t *context, const sbdm_process_options_t *given,
                                       sbdm_process_options_t *options);

/* The caller has checked all of the process but its start. */
sbdm_status_t sbi_simulate(sbdm_context_t *context, const sbi_process_t *process,
                           const sbdm_process_options_t *options, const sbdm_output_t *result);

#endif
