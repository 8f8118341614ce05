/* sbdm_model_t from inside. It factors a row's law as p(states) · p(numbers | states). One network
 * reveals the states one after another, and the score network then draws the numbers. */
#ifndef SBI_SCORE_MODEL_PRIVATE_H
#define SBI_SCORE_MODEL_PRIVATE_H

#include "approx/instance.h"
#include "score/factors.h"
#include "score/levels.h"
#include "table/table.h"
#include "train/record.h"

#include <sbdm/model.h>

enum {
    SBI_MOST_OWN_STEPS = 32
};

/* A model's own sampler, which follows the probability flow. */
typedef struct {
    int64_t count; /* 0 if it has none, and samples by the standard scheme */
    sbdm_step_t steps[SBI_MOST_OWN_STEPS];
} sbi_pace_t;

/* All that a fit makes. It replaces the one before only when it is whole. */
typedef struct {
    sbi_arena_t memory;
    sbi_arena_t tables; /* their memory, which passes to a fit that resumes this one */
    sbi_table_t data;
    sbi_table_t condition;         /* has no columns in an unconditional model */
    sbi_instance_t instance;       /* of the score; absent if the data has no numbers */
    sbi_instance_t state_instance; /* absent if it has no states */
    bool imputes;
    sbi_loading_t *loadings; /* an imputer's, by dimension, with the tables; or NULL */
    bool waves;              /* see inputs.h */
    int64_t resumptions;
    double energies[SBI_LEVEL_BINS]; /* of the score, at the middle of each bin of noise levels */
    sbi_pace_t pace;
    sbi_record_t record;
    sbdm_quality_t quality;
    double *distances; /* by column, if the quality has rows */
} sbi_fit_t;

struct sbdm_model {
    sbi_arena_t memory;
    sbdm_model_options_t options; /* with defaults resolved, and pointing into this struct */
    sbdm_network_options_t network;
    sbdm_approximator_t approximator;
    sbi_declarations_t declared;
    sbi_declarations_t declared_condition;
    int64_t domain_count; /* if those were given as domains, which say how wide the data is */
    bool pretrained;
    sbi_fit_t *fit; /* NULL before the first */
};

static inline bool sbi_fit_is_concurrent(const sbi_fit_t *fit) {
    return (fit->data.dimension == 0 || fit->instance.slots.concurrent) &&
           (fit->data.states.count == 0 || fit->state_instance.slots.concurrent);
}

/* Refuses widths that do not suit what is declared. */
sbdm_status_t sbi_check_widths(sbdm_context_t *context, const sbdm_model_t *model, int64_t columns,
                               int64_t condition_columns);

/* An empty fit, or NULL with the message set. */
sbi_fit_t *sbi_fit_create(sbdm_context_t *context);

/* Accepts NULL. */
void sbi_fit_destroy(sbi_fit_t *fit);

/* Refuses a NULL model, and fails with SBDM_NOT_READY if it has no fit. */
sbdm_status_t sbi_require_fitted(sbdm_context_t *context, const sbdm_model_t *model);

/* Each checks that `condition` suits the model, and has one row or `rows`. The second also refuses
 * values that training says nothing of. */
sbdm_status_t sbi_check_condition_shape(sbdm_context_t *context, const sbdm_model_t *model,
                                        const sbdm_input_t *condition, int64_t rows);
sbdm_status_t sbi_check_condition(sbdm_context_t *context, const sbdm_model_t *model,
                                  const sbdm_input_t *condition, int64_t rows);

/* Checks rows like the data's, which may have its gaps. */
sbdm_status_t sbi_check_rows(sbdm_context_t *context, const sbdm_model_t *model, const char *name,
                             const sbdm_input_t *rows);

#endif
