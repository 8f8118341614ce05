/* A model as part of a file. */
#ifndef SBI_MODEL_FILE_H
#define SBI_MODEL_FILE_H

#include "model/model_private.h"

/* Reading creates *model, which the caller owns even after a failure. */
void sbi_describe_model(sbi_archive_t *archive, const sbdm_approximator_t *given,
                        sbdm_model_t **model);

#endif
