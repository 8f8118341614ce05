/* The loop that trains an approximator on examples that its owner makes. */
#ifndef SBI_TRAIN_REGRESSION_H
#define SBI_TRAIN_REGRESSION_H

#include "approx/instance.h"
#include "train/record.h"

typedef struct {
    int64_t rows;
    float *times;
    float *inputs;
    float *conditions;
    float *targets;
    float *weights; /* one for each row, 1 until it is written */
} sbi_examples_t;

typedef struct {
    void *owner;
    int64_t default_steps;
    int64_t training_rows;
    int64_t validation_rows; /* with none, the last step is kept */
    /* Writes examples first to first + rows of an endless sequence; `first` is even. It runs as a
     * task. */
    void (*draw)(const void *owner, int64_t first, const sbi_examples_t *examples);
    /* Called once, so that every checkpoint is judged on the same noise. Examples 2k and 2k + 1
     * come from validation row k, modulo their number. */
    void (*draw_validation)(const void *owner, const sbi_examples_t *examples);
    /* Sees the outputs for those examples at each checkpoint. May be NULL. */
    void (*review)(void *owner, const sbi_examples_t *examples, const float *outputs);
} sbi_regression_t;

/* Leaves the instance at its best checkpoint. Being cancelled is no failure here: the report's
 * `stop` says so, and the caller keeps the fit and then returns SBDM_CANCELLED. */
sbdm_status_t sbi_train(sbdm_context_t *context, sbi_instance_t *instance,
                        const sbi_regression_t *regression, const sbdm_training_options_t *options,
                        sbi_record_t *record);

#endif
