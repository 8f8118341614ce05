/* sbdm_model_t from inside. */
#ifndef SBI_SCORE_MODEL_PRIVATE_H
#define SBI_SCORE_MODEL_PRIVATE_H

#include "approx/instance.h"
#include "score/gaps.h"
#include "score/levels.h"
#include "train/record.h"

#include <sbdm/model.h>

/* All that a fit makes. It replaces the one before only when it is whole. */
typedef struct {
    sbi_arena_t memory;
    sbi_transform_t data;
    sbi_transform_t condition; /* has no columns in an unconditional model */
    sbi_instance_t instance;   /* absent if the data has no dimension left */
    bool imputes;
    int64_t resumptions;
    double energies[SBI_LEVEL_BINS]; /* of the score, at the middle of each bin of noise levels */
    sbi_record_t record;
} sbi_fit_t;

struct sbdm_model {
    sbi_arena_t memory;
    sbdm_model_options_t options; /* with defaults resolved, and pointing into this struct */
    sbdm_network_options_t network;
    sbdm_approximator_t approximator;
    bool pretrained;
    sbi_fit_t *fit; /* NULL before the first */
};

/* The width of the approximator's condition. */
static inline int64_t sbi_feature_count(const sbi_fit_t *fit) {
    return fit->condition.dimension + (fit->imputes ? SBI_GAP_FEATURES * fit->data.dimension : 0);
}

/* Refuses data whose width is not the number of declared domains. */
sbdm_status_t sbi_check_domain_count(sbdm_context_t *context, const sbdm_model_t *model,
                                     int64_t columns);

/* Accepts NULL. */
void sbi_fit_destroy(sbi_fit_t *fit);

/* Refuses a NULL model, and fails with SBDM_NOT_READY if it has no fit. */
sbdm_status_t sbi_require_fitted(sbdm_context_t *context, const sbdm_model_t *model);

/* Checks that `condition` suits the model, and has one row or `rows`. */
sbdm_status_t sbi_check_condition(sbdm_context_t *context, const sbdm_model_t *model,
                                  const sbdm_input_t *condition, int64_t rows);

#endif
