/* An approximator's class with one instance of it. Failures leave a message that names the slot. */
#ifndef SBI_APPROX_INSTANCE_H
#define SBI_APPROX_INSTANCE_H

#include "core/tiling.h"

#include <sbdm/network.h>

typedef struct {
    sbdm_approximator_t slots;
    sbdm_shape_t shape;
    void *self;
    bool owned; /* made by `create` */
} sbi_instance_t;

/* Copies and checks a user's vtable. */
sbdm_status_t sbi_read_approximator(sbdm_context_t *context, const sbdm_approximator_t *given,
                                    bool to_be_trained, sbdm_approximator_t *slots);

/* The user's class, or if that is NULL the built-in network, which borrows those options. */
sbdm_status_t sbi_choose_class(sbdm_context_t *context, const sbdm_approximator_t *users,
                               const sbdm_network_options_t *network, sbdm_approximator_t *slots);

/* NULL is the built-in network. */
static inline bool sbi_takes_any_shape(const sbdm_approximator_t *users) {
    return !users || users->abilities & SBDM_ABILITY_ANY_SHAPE;
}

sbdm_status_t sbi_instance_create(sbdm_context_t *context, const sbdm_approximator_t *slots,
                                  const sbdm_shape_t *shape, sbi_instance_t *instance);

/* Saves the state into scratch. The instance has those slots. */
sbdm_status_t sbi_instance_save(sbdm_context_t *context, const sbi_instance_t *instance,
                                void **state, size_t *bytes);
sbdm_status_t sbi_instance_load(sbdm_context_t *context, sbi_instance_t *instance,
                                const void *state, size_t bytes);

/* A new instance that knows what `from` does. It keeps that one's hints for size. */
sbdm_status_t sbi_instance_clone(sbdm_context_t *context, const sbdm_approximator_t *slots,
                                 const sbi_instance_t *from, sbdm_shape_t shape,
                                 sbi_instance_t *to);

/* Accepts a zeroed instance. */
void sbi_instance_destroy(sbi_instance_t *instance);

/* A batch with the instance's widths, for the caller to point at its arrays. */
sbdm_batch_t sbi_instance_batch(sbdm_context_t *context, const sbi_instance_t *instance,
                                int64_t rows);

/* Whether a batch that could do with low precision may have it. */
static inline bool sbi_may_round(const sbdm_context_t *context) {
    return context->isa == SBDM_ISA_AVX512_BF16;
}

/* Takes scratch for the const slots from the context. */
sbdm_status_t sbi_instance_scratch(sbdm_context_t *context, const sbi_instance_t *instance,
                                   sbi_tiling_t tiling, sbi_per_worker_t *scratch);

sbdm_status_t sbi_instance_evaluate(sbdm_context_t *context, const sbi_instance_t *instance,
                                    const sbdm_batch_t *batch);

/* The same for a batch of any size, in tiles and on the context's threads. Not for tasks. */
sbdm_status_t sbi_instance_evaluate_all(sbdm_context_t *context, const sbi_instance_t *instance,
                                        const sbdm_batch_t *batch);

sbdm_status_t sbi_instance_train(sbdm_context_t *context, sbi_instance_t *instance,
                                 const sbdm_batch_t *batch, double *loss);

#endif
