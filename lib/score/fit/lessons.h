/* What a fit learns from, and the two regressions that it makes of it. */
#ifndef SBI_SCORE_FIT_LESSONS_H
#define SBI_SCORE_FIT_LESSONS_H

#include "data/split.h"
#include "score/inputs.h"
#include "train/regression.h"

typedef struct {
    sbdm_context_t *context;
    const sbdm_model_t *model; /* with the fit that is being made */
    const sbi_kernels_t *kernels;
    uint64_t seed;
    sbi_joined_t table; /* the user's rows */
    sbi_split_t split;
    sbi_encoded_t data;
    sbi_features_t condition;
    sbi_per_worker_t work; /* for sbi_lesson_row */
    int64_t examples;      /* trained on so far */
    double training_share; /* of the default, that the last network had or needed */

    /* The score's. */
    sbi_levels_t levels;
    double energies[SBI_LEVEL_BINS]; /* at the last checkpoint */
    bool *refilled;                  /* by row; NULL if no cell is missing */
    int64_t next_refill;             /* among the training rows */
} sbi_lessons_t;

/* A row of the data with every dimension drawn, copied into a worker's space. */
sbi_row_t sbi_lesson_row(const sbi_lessons_t *lessons, int worker, int64_t row);

/* Each borrows the lessons. The caller sets the numbers of rows. */
sbi_regression_t sbi_denoising(sbi_lessons_t *lessons);
sbi_regression_t sbi_revealing(sbi_lessons_t *lessons);

/* Fits an imputer's loadings. Takes scratch. */
sbdm_status_t sbi_fit_guesses(const sbi_lessons_t *lessons);

/* A `prepare` for denoising: draws the missing cells of some rows from the model so far. */
sbdm_status_t sbi_refill(void *lessons, int64_t examples_so_far);

/* Makes the fit's networks, or takes those of an `earlier` fit further, and writes its record. */
sbdm_status_t sbi_learn(sbi_lessons_t *lessons, const sbi_fit_t *earlier,
                        const sbdm_training_options_t *options);

/* Chooses the fit's own sampler, and compares its samples with the held-out rows. Takes scratch. */
sbdm_status_t sbi_assess_fit(const sbi_lessons_t *lessons);

#endif
