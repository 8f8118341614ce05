/* The table of steps that sampling takes. */
#ifndef SBI_SCORE_STEPS_H
#define SBI_SCORE_STEPS_H

#include "score/evaluator.h"

typedef struct {
    const sbdm_step_t *steps;
    int64_t count;
    bool on_denoised; /* the field is the denoised point, and not the relative score */
    bool is_own;      /* the diffusion's own schedule */
} sbi_sampler_t;

static inline int64_t sbi_named_steps(const sbdm_sample_options_t *options) {
    return options->steps ? options->steps : SBI_STANDARD_STEPS;
}

/* For options that have been checked. Takes scratch, which the caller gives back. */
sbdm_status_t sbi_choose_sampler(sbdm_context_t *context, const sbi_diffusion_t *diffusion,
                                 sbi_span_t span, const sbdm_sample_options_t *options,
                                 sbi_sampler_t *sampler);

/* The field of one of its steps, on a worker's tile. */
sbdm_status_t sbi_sampler_field(const sbi_sampler_t *sampler, int64_t step,
                                const sbi_evaluator_t *evaluator, int worker, int64_t rows,
                                const float *points, float *values);

#endif
