/* Sampling, for the library's own use. */
#ifndef SBI_MODEL_SAMPLE_H
#define SBI_MODEL_SAMPLE_H

#include "model/model_private.h"

typedef struct {
    const sbdm_input_t *condition;
    const sbi_cells_t *known; /* for an imputer, or NULL */
    int64_t draws;            /* consecutive samples that share a row of those two */
    const int64_t *rows;      /* that row, for each run of draws; NULL is each in turn */
    const sbdm_output_t *result;
} sbi_sampling_t;

/* The defaults, with a seed. */
sbdm_sample_options_t sbi_sample_options(uint64_t seed);

/* Makes a user's options name this scheme and these steps + 1 times. */
sbdm_status_t sbi_name_sampler(sbdm_context_t *context, sbdm_scheme_t scheme, const double *times,
                               int64_t steps, sbdm_sample_options_t *options);

/* Copies and checks a user's options, for a fitted model. */
sbdm_status_t sbi_read_sample_options(sbdm_context_t *context, const sbdm_model_t *model,
                                      const sbdm_sample_options_t *given,
                                      sbdm_sample_options_t *options);

/* Everything has been checked. */
sbdm_status_t sbi_sample(sbdm_context_t *context, const sbdm_model_t *model,
                         const sbdm_sample_options_t *options, const sbi_sampling_t *sampling);

#endif
