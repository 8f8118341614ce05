/* Training examples, and the randomness that they are made from. They come in pairs, which share
 * all of it but the sign of their noise. */
#ifndef SBI_TRAIN_EXAMPLES_H
#define SBI_TRAIN_EXAMPLES_H

#include "random/noise.h"

enum {
    SBI_DRAW_ROWS = 16
};

typedef struct {
    int64_t rows;
    float *times;
    float *inputs;
    float *conditions;
    float *targets;
    float *weights; /* 1 until they are written */
} sbi_examples_t;

typedef struct {
    int64_t index;   /* in the population */
    double quantile; /* of the time */
} sbi_choice_t;

/* Fills the inputs with z, −z, z′, −z′ and so on, and spoils the targets. */
void sbi_draw_antithetic(const sbi_kernels_t *kernels, uint64_t seed, sbi_stream_t stream,
                         int64_t first_pair, int64_t columns, const sbi_examples_t *examples);

/* A uniform choice for each pair in a draw. */
void sbi_choose_pairs(const sbi_kernels_t *kernels, uint64_t seed, int64_t first_pair,
                      int64_t population, sbi_choice_t choices[SBI_DRAW_ROWS / 2]);

#endif
