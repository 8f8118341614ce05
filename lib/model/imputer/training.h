/* How an imputer learns: from rows of which random cells are known, and whose missing cells are
 * left out or drawn. */
#ifndef SBI_MODEL_IMPUTER_TRAINING_H
#define SBI_MODEL_IMPUTER_TRAINING_H

#include "discrete/masking.h"
#include "model/fit/training_set.h"
#include "score/denoising.h"

/* Gives the set's fit its imputer. Takes scratch. */
sbdm_status_t sbi_fit_imputer(const sbi_training_set_t *set);

typedef struct {
    sbi_training_set_t *set;
    bool *refilled;      /* by row; NULL if no cell is missing */
    int64_t next_refill; /* among the training rows */
} sbi_imputer_training_t;

/* Takes scratch. */
sbdm_status_t sbi_imputer_training_init(sbi_training_set_t *set, sbi_imputer_training_t *training);

/* Each sets the callbacks, which borrow `training`. */
void sbi_imputer_masking(const sbi_imputer_training_t *training, sbi_masking_t *masking);
void sbi_imputer_denoising(sbi_imputer_training_t *training, sbi_denoising_t *denoising);

#endif
