/* Denoising score matching, as examples for the regression loop. */
#ifndef SBI_SCORE_DENOISING_H
#define SBI_SCORE_DENOISING_H

#include "kernels/kernels.h"
#include "score/levels.h"
#include "table/transform.h"
#include "train/regression.h"
#include "train/split.h"

typedef struct {
    const sbi_kernels_t *kernels;
    uint64_t seed;
    sbdm_form_t form;
    sbi_features_t data; /* in the model's units */
    sbi_features_t condition;
    const sbi_transform_t *gaps_of; /* the data's transform, for an imputer; otherwise NULL */
    const uint8_t *missing;
    double energies[SBI_LEVEL_BINS]; /* at the last checkpoint */
    sbi_split_t split;
    sbi_levels_t levels;
} sbi_denoising_t;

/* Borrows `denoising`. The caller sets default_steps. */
sbi_regression_t sbi_denoising_regression(sbi_denoising_t *denoising);

#endif
