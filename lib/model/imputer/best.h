/* The best single value for each missing cell: the median of some draws, or their most common
 * category. */
#ifndef SBI_MODEL_IMPUTER_BEST_H
#define SBI_MODEL_IMPUTER_BEST_H

#include "model/sample.h"

enum {
    SBI_MOST_BEST_OF = 1024
};

/* As sbi_sample, for an imputation. */
sbdm_status_t sbi_impute_best(sbdm_context_t *context, const sbdm_model_t *model,
                              const sbdm_sample_options_t *options, const sbi_sampling_t *sampling);

#endif
