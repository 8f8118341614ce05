/* The loop that trains an approximator on examples that its owner makes. */
#ifndef SBI_TRAIN_REGRESSION_H
#define SBI_TRAIN_REGRESSION_H

#include "approx/instance.h"
#include "train/examples.h"
#include "train/policy.h"
#include "train/record.h"

typedef struct {
    void *owner;
    bool weights_by_element; /* and not by row */
    int64_t training_rows;
    int64_t validation_rows; /* with none, the last step is kept */
    /* The untrained approximator is good already, and stays unless a gain on it is beyond chance.
     */
    bool must_prove_gain;
    /* Or else it is known to be wrong, and sees too little of a row to learn it by heart. A few
     * held-out rows then only stop it on clear evidence. */
    bool must_learn;
    /* As in sbdm_batch_t, with the owner as its user. NULL is the squared error. */
    float (*row_loss)(const void *owner, const float *targets, const float *weights,
                      float *outputs);
    /* Runs before each step, on the calling thread. May be NULL. */
    sbdm_status_t (*prepare)(void *owner, int64_t examples_so_far);
    /* Writes examples first to first + rows of an endless sequence; `first` is even, and the rows
     * at most SBI_DRAW_ROWS. It runs as a task. */
    void (*draw)(const void *owner, int worker, int64_t first, const sbi_examples_t *examples);
    /* Called once, so that every checkpoint is judged on the same noise. Examples 2k and 2k + 1
     * come from validation row k, modulo their number. */
    void (*draw_validation)(const void *owner, const sbi_examples_t *examples);
    /* Sees the outputs for those examples at each checkpoint. May be NULL. */
    void (*review)(void *owner, const sbi_examples_t *examples, const float *outputs);
} sbi_regression_t;

/* A run of examples for that shape, each of which has `weight_columns` weights. */
static inline sbi_examples_t sbi_some_examples(const sbi_examples_t *all, const sbdm_shape_t *shape,
                                               int64_t weight_columns, int64_t first,
                                               int64_t rows) {
    return (sbi_examples_t){rows,
                            all->times + first,
                            all->inputs + first * shape->inputs,
                            all->conditions + first * shape->conditions,
                            all->targets + first * shape->outputs,
                            all->weights + first * weight_columns};
}

/* The record of a fit that took no step. */
void sbi_record_no_steps(sbi_record_t *record, sbdm_stop_t stop, int64_t training_rows);

/* An approximator to be made, or taken further. */
typedef struct {
    const sbdm_approximator_t *users; /* or NULL for the built-in network, with these options */
    const sbdm_network_options_t *network;
    const sbi_instance_t *earlier; /* or NULL */
    sbi_problem_t problem;         /* without its threads and abilities */
    sbdm_shape_t shape;            /* without what sbi_size_run sets */
} sbi_learner_t;

sbdm_status_t sbi_make_learner(sbdm_context_t *context, sbi_learner_t learner,
                               const sbdm_training_options_t *options, sbi_instance_t *instance);

/* The instance's shape gives the batch, and the steps if the options have no budget.
 * Leaves the instance at its best checkpoint. Being cancelled is no failure here: the report's
 * `stop` says so, and the caller keeps the fit and then returns SBDM_CANCELLED. */
sbdm_status_t sbi_train(sbdm_context_t *context, sbi_instance_t *instance,
                        const sbi_regression_t *regression, const sbdm_training_options_t *options,
                        sbi_record_t *record);

#endif
