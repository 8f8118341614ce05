/* How an approximator is trained, and the record that training leaves. */
#ifndef SBDM_TRAINING_H
#define SBDM_TRAINING_H

#include <sbdm/table.h>

SBDM_BEGIN_DECLS

typedef struct sbdm_training_options {
    size_t size;
    uint64_t seed; /* of the weights and the examples; default 0 */
    /* The budget in steps. It is spent when either limit is reached. With both at 0, the steps are
     * chosen from the size of the data. A fit repeats exactly unless it has a limit in seconds. */
    int64_t steps;
    double seconds;     /* by the clock; 0 is no limit */
    int64_t batch_rows; /* 0, the default, chooses from 256 to 1024 */
    /* The share of rows held out, from 0 to 0.5, but no more than 2048; default 0.1. They depend on
     * the data alone. With none, the whole budget is spent and the last step is kept. */
    double validation_share;
    /* Wind up after this share of the budget without a better validation loss, but not before step
     * 500. Default 0.25; 1 spends the whole budget. The best checkpoint is kept either way: the
     * last one whose loss is the least, or above it only by chance. */
    double patience;
    int64_t explicit_zeros; /* set by _init; without it, every 0 above is the default */
    /* For a model or a course: weights, groups and held-out rows. May be NULL. */
    const sbdm_rows_t *rows;
} sbdm_training_options_t;

SBDM_API void sbdm_training_options_init(sbdm_training_options_t *options, size_t size);

typedef enum sbdm_stop {
    SBDM_STOP_NOTHING_TO_LEARN = 0,
    SBDM_STOP_STEPS = 1,
    SBDM_STOP_SECONDS = 2,
    SBDM_STOP_NO_IMPROVEMENT = 3,
    SBDM_STOP_CANCELLED = 4
} sbdm_stop_t;

/* A few words for why training stopped. The string is static. */
SBDM_API const char *sbdm_stop_string(sbdm_stop_t stop);

typedef struct sbdm_training_report {
    size_t size;
    sbdm_stop_t stop;
    int32_t reserved;
    int64_t steps;
    int64_t best_step;       /* whose weights were kept */
    int64_t checkpoints;     /* the rows of the loss curve */
    int64_t training_rows;   /* for a plan, pairs */
    int64_t validation_rows; /* with none, the two losses below are on training rows */
    double first_loss;       /* on validation rows, before any step */
    double best_loss;        /* on validation rows, at best_step */
    double seconds;
} sbdm_training_report_t;

SBDM_END_DECLS

#endif
