/* Holds rows out for validation. */
#ifndef SBI_TRAIN_SPLIT_H
#define SBI_TRAIN_SPLIT_H

#include "core/matrix.h"

#include <sbdm/training.h>

typedef struct {
    const int64_t *rows;
    int64_t count;
} sbi_subset_t;

typedef struct {
    sbi_subset_t training;
    sbi_subset_t validation; /* may be empty */
} sbi_split_t;

/* Splits the rows of `data`, each joined to its row of `companion` unless that is NULL. The lists
 * are scratch. */
sbdm_status_t sbi_split(sbdm_context_t *context, const sbdm_input_t *data,
                        const sbdm_input_t *companion, const sbdm_training_options_t *options,
                        sbi_split_t *split);

#endif
