/* The law of the noise levels that training draws, as a histogram over ln ς. */
#ifndef SBI_SCORE_LEVELS_H
#define SBI_SCORE_LEVELS_H

#include <sbdm/model.h>

enum {
    SBI_LEVEL_BINS = 32
};

typedef struct {
    const sbdm_model_options_t *options;
    double least; /* ln ς */
    double bin_width;
    double cumulative[SBI_LEVEL_BINS + 1];
} sbi_levels_t;

void sbi_levels_init(sbi_levels_t *levels, const sbdm_model_options_t *options);

/* Moves mass to where the model has found structure. `speeds` has the sum of |F|² in each bin. */
void sbi_levels_adapt(sbi_levels_t *levels, const double speeds[SBI_LEVEL_BINS]);

int sbi_levels_bin(const sbi_levels_t *levels, double log_level);

/* Each gives ln ς at a quantile. Validation covers the range evenly, and never adapts. */
double sbi_levels_for_training(const sbi_levels_t *levels, double quantile);
double sbi_levels_for_validation(const sbi_levels_t *levels, double quantile);

#endif
