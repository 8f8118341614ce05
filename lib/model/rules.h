/* The rules of a model as its user sees them: declared, listed, and in words. */
#ifndef SBI_MODEL_RULES_H
#define SBI_MODEL_RULES_H

#include "model/model_private.h"

/* Checks those of the options, and points the options at a copy in `memory`. */
sbdm_status_t sbi_copy_declared_rules(sbdm_context_t *context, sbi_arena_t *memory,
                                      sbdm_model_options_t *options);

/* Refuses one that does not suit this table. */
sbdm_status_t sbi_check_declared_rules(sbdm_context_t *context, const sbdm_model_options_t *options,
                                       const sbi_joined_t *table);

#endif
