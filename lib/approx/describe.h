/* Approximators in files. */
#ifndef SBI_APPROX_DESCRIBE_H
#define SBI_APPROX_DESCRIBE_H

#include "approx/instance.h"
#include "store/archive.h"

void sbi_describe_network_options(sbi_archive_t *archive, sbdm_network_options_t *options);

/* Whether the file's approximator is a user's. Reading refuses a `given` that does not agree. */
bool sbi_describe_ownership(sbi_archive_t *archive, bool is_users,
                            const sbdm_approximator_t *given);

/* Reading creates the instance, of `users` or else of the built-in network, with the widths in its
 * shape, which the caller has set. */
void sbi_describe_instance(sbi_archive_t *archive, const char *section,
                           const sbdm_approximator_t *users, bool trained,
                           sbi_instance_t *instance);

/* For a migration: a built-in network's input i is to be at places[i]. */
void sbi_reorder_inputs(sbi_archive_t *archive, const int64_t *places, sbi_instance_t *instance);

#endif
