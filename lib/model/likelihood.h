/* Log-densities, for the library's own use. */
#ifndef SBI_MODEL_LIKELIHOOD_H
#define SBI_MODEL_LIKELIHOOD_H

#include "model/model_private.h"

/* As sbdm_model_log_density, but a quick and noisy lower bound, for rows that need no checks. */
sbdm_status_t sbi_bound_log_density(sbdm_context_t *context, const sbdm_model_t *model,
                                    const sbdm_input_t *points, const sbdm_input_t *condition,
                                    const sbdm_output_t *bounds);

#endif
