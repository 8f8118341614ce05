/* Every decision of a training run: its size, when it looks at held-out rows, when it stops, and
 * which checkpoint it keeps. All are pure functions. */
#ifndef SBI_TRAIN_POLICY_H
#define SBI_TRAIN_POLICY_H

#include "core/base.h"

#include <sbdm/approximator.h>
#include <sbdm/training.h>

typedef struct {
    int64_t rows;  /* independent ones; 0 is endless */
    double length; /* with no budget in the options, the share of the default that it gets */
    double noise;  /* it needs this many times the examples for each weight that a score does */
    int threads;
    int64_t abilities;
} sbi_problem_t;

/* Sets the shape's `batch_rows`, `steps` and `weights`. */
sbdm_shape_t sbi_size_run(sbi_problem_t problem, const sbdm_training_options_t *options,
                          sbdm_shape_t shape);

/* Even, and fewer for a wide shape. */
int64_t sbi_validation_examples(const sbdm_shape_t *shape);

/* A run so far. A share is one of its budget. */
typedef struct {
    int64_t step_budget; /* either may be 0, for no limit */
    double seconds_budget;
    double patience; /* 1 is endless */
    int64_t steps;
    double seconds;
    int64_t checkpoint_step;
    double checkpoint_share;
    double best_share;   /* at the last checkpoint that was kept, or had the least loss */
    double cooling_from; /* the share at which patience ran out, or 0 */
} sbi_history_t;

/* What the approximator is told. While cooling down, it passes faster than the budget does. */
double sbi_share_spent(const sbi_history_t *history);

bool sbi_checkpoint_is_due(const sbi_history_t *history);

/* At a checkpoint. */
bool sbi_starts_cooling(const sbi_history_t *history);

/* Once the share spent is 1. */
sbdm_stop_t sbi_reason_to_stop(const sbi_history_t *history);

/* A checkpoint's held-out loss, less that of an earlier one. */
typedef struct {
    double change;
    double standard_error;
} sbi_change_t;

typedef struct {
    sbi_change_t from_least; /* among the earlier ones */
    sbi_change_t from_first;
    int64_t rows;         /* held out */
    bool must_prove_gain; /* these are as in sbi_regression_t */
    bool must_learn;
} sbi_checkpoint_t;

/* Whether it replaces the one that is kept. */
bool sbi_keeps(const sbi_checkpoint_t *checkpoint);

#endif
