/* The bounds and whole numbers that a user declares for columns. */
#ifndef SBI_TRANSFORM_DOMAIN_H
#define SBI_TRANSFORM_DOMAIN_H

#include "core/matrix.h"

#include <sbdm/model.h>

/* Checks the declarations, and copies them into `memory`. */
sbdm_status_t sbi_read_domains(sbdm_context_t *context, sbi_arena_t *memory,
                               const sbdm_domain_t *given, int64_t count,
                               const sbdm_domain_t **result);

/* Refuses a value outside its domain, unless `missing` marks it. */
sbdm_status_t sbi_check_domains(sbdm_context_t *context, const char *name,
                                const sbdm_domain_t *domains, const sbdm_input_t *data,
                                const uint8_t *missing);

/* The nearest value in the domain, which stays there when it is stored in that type. */
double sbi_snap(const sbdm_domain_t *domain, sbdm_type_t type, double value);

#endif
