/* Models, plans and posteriors as safetensors files. On the same build and instruction set, one
 * that is loaded gives the same bits as the one that was saved.
 *
 * With a user's approximator, its state is saved if it has `save`, and the same class must be given
 * back on loading, or the call is refused. Otherwise `approximator` is NULL. Saving fails with
 * SBDM_NOT_READY before a fit, and with SBDM_UNSUPPORTED if trained state cannot be saved. Loading
 * fails with SBDM_BAD_FILE; the caller owns the result, which is NULL after a failure. Calls with a
 * path also fail with SBDM_SYSTEM_ERROR. The result borrows the approximator's `user`, and a slot
 * that fails ends the call with its status. */
#ifndef SBDM_FILES_H
#define SBDM_FILES_H

#include <sbdm/model.h>
#include <sbdm/plan.h>
#include <sbdm/posterior.h>

SBDM_BEGIN_DECLS

/* Saving is atomic: whatever happens, the path has either the old file or all of the new one. A
 * plan's file holds no point, unless it has the option `save_points` or its drift is from
 * potentials. */
SBDM_API sbdm_status_t sbdm_model_save(sbdm_context_t *context, const sbdm_model_t *model,
                                       const char *path);
SBDM_API sbdm_status_t dfm_plan_save(sbdm_context_t *context, const dfm_plan_t *plan,
                                     const char *path);

SBDM_API sbdm_status_t sbdm_model_load(sbdm_context_t *context, const char *path,
                                       const sbdm_approximator_t *approximator,
                                       sbdm_model_t **model);
SBDM_API sbdm_status_t dfm_plan_load(sbdm_context_t *context, const char *path,
                                     const sbdm_approximator_t *approximator, dfm_plan_t **plan);

/* The same bytes through memory. *bytes gets their number. A NULL buffer asks for that alone, and
 * one with too little capacity is refused. */
SBDM_API sbdm_status_t sbdm_model_serialize(sbdm_context_t *context, const sbdm_model_t *model,
                                            void *buffer, size_t capacity, size_t *bytes);
SBDM_API sbdm_status_t dfm_plan_serialize(sbdm_context_t *context, const dfm_plan_t *plan,
                                          void *buffer, size_t capacity, size_t *bytes);

SBDM_API sbdm_status_t sbdm_model_deserialize(sbdm_context_t *context, const void *buffer,
                                              size_t bytes, const sbdm_approximator_t *approximator,
                                              sbdm_model_t **model);
SBDM_API sbdm_status_t dfm_plan_deserialize(sbdm_context_t *context, const void *buffer,
                                            size_t bytes, const sbdm_approximator_t *approximator,
                                            dfm_plan_t **plan);

/* The same for a posterior. A user's prior must be given back too, and otherwise `prior` is NULL.
 */
SBDM_API sbdm_status_t sbdm_posterior_save(sbdm_context_t *context,
                                           const sbdm_posterior_t *posterior, const char *path);
SBDM_API sbdm_status_t sbdm_posterior_load(sbdm_context_t *context, const char *path,
                                           const sbdm_approximator_t *approximator,
                                           const sbdm_potential_t *prior,
                                           sbdm_posterior_t **posterior);
SBDM_API sbdm_status_t sbdm_posterior_serialize(sbdm_context_t *context,
                                                const sbdm_posterior_t *posterior, void *buffer,
                                                size_t capacity, size_t *bytes);
SBDM_API sbdm_status_t sbdm_posterior_deserialize(sbdm_context_t *context, const void *buffer,
                                                  size_t bytes,
                                                  const sbdm_approximator_t *approximator,
                                                  const sbdm_potential_t *prior,
                                                  sbdm_posterior_t **posterior);

typedef enum sbdm_file_kind {
    SBDM_FILE_MODEL = 1,
    SBDM_FILE_PLAN = 2,
    SBDM_FILE_POSTERIOR = 3
} sbdm_file_kind_t;

/* Tell which call loads a file. They check its header and its length, but not its data. */
SBDM_API sbdm_status_t sbdm_file_kind(sbdm_context_t *context, const char *path,
                                      sbdm_file_kind_t *kind);
SBDM_API sbdm_status_t sbdm_serialized_kind(sbdm_context_t *context, const void *buffer,
                                            size_t bytes, sbdm_file_kind_t *kind);

SBDM_END_DECLS

#endif
