/* sbdm_posterior_t from inside. */
#ifndef SBI_POSTERIOR_POSTERIOR_PRIVATE_H
#define SBI_POSTERIOR_POSTERIOR_PRIVATE_H

#include "model/model_private.h"
#include "posterior/likelihood.h"

#include <sbdm/posterior.h>

/* All that a fit makes. */
typedef struct {
    sbi_arena_t memory;
    sbdm_model_t *model;
    sbi_prior_t prior;
    sbi_likelihood_t *likelihood; /* or NULL */
    sbdm_posterior_report_t report;
} sbi_inference_t;

struct sbdm_posterior {
    sbi_arena_t memory;
    sbdm_model_t *blank;    /* holds the model's options, and is never fitted */
    sbdm_potential_t prior; /* has no `evaluate` unless it is the user's */
    sbdm_route_t route;
    sbi_inference_t *fit; /* NULL before the first */
};

/* The class of a likelihood's members, or NULL for the built-in network. */
static inline const sbdm_approximator_t *sbi_member_class(const sbdm_model_t *model) {
    return sbi_takes_any_shape(model->options.approximator) ? model->options.approximator : NULL;
}

/* An empty one, or NULL with the message set. */
sbi_inference_t *sbi_inference_create(sbdm_context_t *context, const sbdm_posterior_t *posterior);

/* Accepts NULL. */
void sbi_inference_destroy(sbi_inference_t *fit);

/* Refuses a NULL posterior, and fails with SBDM_NOT_READY if it has no fit. */
sbdm_status_t sbi_require_posterior(sbdm_context_t *context, const sbdm_posterior_t *posterior);

#endif
