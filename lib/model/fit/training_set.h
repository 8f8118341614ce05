/* The rows that a fit learns from. */
#ifndef SBI_MODEL_FIT_TRAINING_SET_H
#define SBI_MODEL_FIT_TRAINING_SET_H

#include "data/split.h"
#include "model/model_private.h"

typedef struct {
    sbdm_context_t *context;
    const sbdm_model_t *model; /* with the fit that is being made */
    uint64_t seed;
    sbi_joined_t table; /* the user's rows */
    sbi_split_t split;
    sbi_encoded_t data;
    sbi_features_t condition;
    sbi_per_worker_t work; /* for sbi_copy_row */
} sbi_training_set_t;

/* In floats. */
static inline int64_t sbi_row_work(const sbi_table_t *table) {
    return table->states.count + 3 * table->dimension;
}

/* A row with every dimension drawn and no latent values, in a worker's space. */
static inline sbi_row_t sbi_copy_row(const sbi_training_set_t *set, int worker, int64_t row) {
    const sbi_table_t *table = &set->model->fit->data;
    const int64_t count = table->states.count, d = table->dimension;
    float *latent = sbi_worker_block(&set->work, worker);
    sbi_state_t *states =
        memcpy(latent + 2 * d, set->data.states + row * count, (size_t)count * sizeof *states);
    return (sbi_row_t){sbi_feature_row(set->condition, row), states,
                       memset(states + count, SBI_DRAWN, (size_t)d), latent, latent + d};
}

#endif
