/* The stages of a fit, once it has its tables. Each takes scratch, which the caller gives back. */
#ifndef SBI_MODEL_FIT_STAGES_H
#define SBI_MODEL_FIT_STAGES_H

#include "model/fit/training_set.h"

/* Chooses the projections that get Fourier features. */
sbdm_status_t sbi_choose_features(const sbi_training_set_t *set);

/* Makes the fit's approximators, or takes those of an `earlier` fit further, and writes its record.
 * Adds up the examples that they were trained on. */
sbdm_status_t sbi_learn(sbi_training_set_t *set, const sbi_fit_t *earlier,
                        const sbdm_training_options_t *options, int64_t *examples);

/* Chooses the fit's own sampler, and makes the report on its quality. */
sbdm_status_t sbi_assess_fit(const sbi_training_set_t *set, int64_t examples);

#endif
