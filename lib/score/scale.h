/* Finds the noise levels at which a pretrained score has its structure, by following a few samples
 * down from the horizon. */
#ifndef SBI_SCORE_SCALE_H
#define SBI_SCORE_SCALE_H

#include "score/evaluator.h"

/* The rows of the one tile that it needs. */
int64_t sbi_scale_probes(const sbi_diffusion_t *diffusion);

/* That tile has been given. Widens the span at each end that the options leave open, and sets its
 * onset and finest time. Takes scratch. */
sbdm_status_t sbi_find_scale(const sbi_evaluator_t *evaluator, const sbdm_model_options_t *options,
                             sbi_span_t *span);

#endif
