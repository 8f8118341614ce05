/* A user's potential. */
#ifndef SBI_SAMPLER_POTENTIAL_H
#define SBI_SAMPLER_POTENTIAL_H

#include "core/sized.h"

#include <sbdm/langevin.h>

static inline sbdm_status_t sbi_read_potential(sbdm_context_t *context, const char *name,
                                               const sbdm_potential_t *given,
                                               sbdm_potential_t *own) {
    *own = (sbdm_potential_t){.size = sizeof *own};
    SBI_TRY(sbi_sized_read(context, name, given, own));
    SBI_TRY(sbi_check_reserved(context, name, own->reserved));
    return own->evaluate ? SBDM_OK : SBI_REFUSE(context, "%s is NULL, or has no evaluate", name);
}

/* Tasks may call it if the potential is concurrent. */
static inline sbdm_status_t sbi_evaluate_potential(sbdm_context_t *context, const char *name,
                                                   const sbdm_potential_t *potential,
                                                   sbdm_potential_batch_t batch) {
    batch.size = sizeof batch;
    return sbi_check_callback(context, name, potential->evaluate(potential->user, &batch));
}

#endif
