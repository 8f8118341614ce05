/* Updates matrices of weights from their gradients, by SOAP or by plain AdamW. */
#ifndef SBI_APPROX_OPTIMIZER_H
#define SBI_APPROX_OPTIMIZER_H

#include "core/context_private.h"
#include "linalg/basis.h"

/* A matrix with a row for each input. */
typedef struct {
    int64_t rows;
    int64_t columns;
    int64_t offset; /* into each array of parameters */
    sbi_strides_t strides;
} sbi_weights_t;

/* Part of a matrix. It starts on a whole panel. */
typedef struct {
    int matrix;
    int64_t row, rows;
    int64_t column, columns;
} sbi_window_t;

typedef struct sbi_weight_block sbi_weight_block_t;

typedef struct {
    const sbi_kernels_t *kernels;
    const sbi_weights_t *matrices;
    bool rotates; /* SOAP */
    int64_t block_count;
    sbi_weight_block_t *blocks;
    float *weights;
    float *average;
    float *first_moment;
    float *second_moment;
    float *bases;         /* of all blocks, laid out alike on every instruction set */
    int64_t basis_floats; /* that SOAP has, or would have */
    int64_t floats;       /* in each array of parameters */
} sbi_optimizer_t;

/* All parameters start at zero. It borrows the matrices, which span `floats`. */
sbdm_status_t sbi_optimizer_init(sbdm_context_t *context, sbi_arena_t *memory,
                                 const sbi_weights_t *matrices, int count, int64_t floats,
                                 bool rotates, sbi_optimizer_t *optimizer);

/* Takes the average as the weights, and forgets all gradients. */
void sbi_optimizer_restart(const sbi_optimizer_t *optimizer);

typedef struct {
    sbi_adam_t adam;
    int64_t step; /* from 1 */
    const void *owner;
    /* Writes a window's gradient, in whole panels. It runs as a task. */
    void (*gradient)(const void *owner, sbi_window_t window, float *values, sbi_strides_t strides);
} sbi_update_t;

/* Takes scratch, which the caller gives back. If that fails, nothing has changed. */
sbdm_status_t sbi_optimizer_step(sbdm_context_t *context, const sbi_optimizer_t *optimizer,
                                 const sbi_update_t *update);

#endif
