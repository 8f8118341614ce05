/* An imputer's first guess. The numbers are taken to be a few standard normal factors times their
 * loadings, plus noise of their own. That gives each unknown number a mean and a spread, whichever
 * are known, and the network has only the rest to learn. Alone, it would need many times as long to
 * learn the regression for every pattern of gaps. */
#ifndef SBI_MODEL_IMPUTER_FACTORS_H
#define SBI_MODEL_IMPUTER_FACTORS_H

#include "model/row.h"

enum {
    SBI_FACTORS = 16
};

typedef struct {
    float weights[SBI_FACTORS];
    float variance; /* of its own noise */
} sbi_loading_t;

/* Writes the mean of each drawn number into `latent`, and its deviation over that with nothing
 * known. With no loadings, those are 0 and 1. */
void sbi_guess(const sbi_loading_t *loadings, int64_t count, const uint8_t *roles, float *latent,
               float *spreads);

/* By EM, on rows of `count` numbers of which the SBI_KNOWN ones are read. Takes scratch. */
sbdm_status_t sbi_fit_factors(sbdm_context_t *context, int64_t rows, int64_t count,
                              const float *latent, const uint8_t *roles, sbi_loading_t *loadings);

#endif
