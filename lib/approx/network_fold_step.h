/* The fold F = E·A of network_fold.h, through a training step. The rows of the batch pass through F
 * in place of A. With G the gradient in F, the chain rule gives A the gradient Eᵀ·G, and adds G·Aᵀ
 * to that of E. So three products over the batch become two shorter ones, and three over F. */
#ifndef SBI_APPROX_NETWORK_FOLD_STEP_H
#define SBI_APPROX_NETWORK_FOLD_STEP_H

#include "approx/network_fold.h"
#include "approx/network_pass.h"

typedef struct {
    sbi_fold_t fold;
    int64_t parts;           /* of its rows, which tasks share; 0 if the step does without a fold */
    sbi_activations_t entry; /* E */
    sbi_activations_t gradient;       /* G */
    sbi_activations_t entry_gradient; /* G·Aᵀ */
} sbi_fold_step_t;

/* Folds the weights, in scratch memory, if that saves enough on a batch of this many rows. */
sbdm_status_t sbi_fold_step_begin(sbdm_context_t *context, const sbi_network_t *network,
                                  int64_t batch_rows, sbi_fold_step_t *step);

/* After the whole batch has gone back: fills one part of both gradients. */
void sbi_fold_step_gather(const sbi_fold_step_t *step, const sbi_pass_t *whole, int64_t part);

#endif
