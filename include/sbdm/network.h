/* The built-in approximator, a residual network:
 *
 *     h = W·x + C·e                       e: ten features of the time, then the condition
 *     h += B·f(A·rms(h) + C·e)            for each block
 *     output = O·rms(h) + C·e             the last layer starts at zero
 *
 * It trains with a rate that warms up and decays over the batches' `budget_spent`, and
 * evaluates a running average of its weights. When that falls, training starts again from the
 * average. It expects times, inputs and targets of order 1. */
#ifndef SBDM_NETWORK_H
#define SBDM_NETWORK_H

#include <sbdm/approximator.h>

SBDM_BEGIN_DECLS

typedef enum sbdm_optimizer {
    SBDM_OPTIMIZER_DEFAULT = 0, /* SOAP, unless batches are too small to pay for it */
    SBDM_OPTIMIZER_SOAP = 1,    /* AdamW in the eigenbases of each matrix's gradients */
    SBDM_OPTIMIZER_ADAMW = 2    /* cheaper steps, but more of them */
} sbdm_optimizer_t;

typedef enum sbdm_activation {
    SBDM_ACTIVATION_EVEN = 0, /* f(x) = x·tanh(x/2), which learns products of inputs sooner */
    SBDM_ACTIVATION_SILU = 1  /* f(x) = x·sigmoid(x) */
} sbdm_activation_t;

typedef struct sbdm_network_options {
    size_t size;
    int32_t width;          /* at most 16384; 0 chooses from the shape */
    int32_t blocks;         /* at most 64; 0 chooses from the shape */
    double learning_rate;   /* at its peak; 0 chooses from the width */
    double weight_decay;    /* a step shrinks weights by rate × decay; −1 (default) chooses */
    double averaging;       /* step k keeps (1 − 1/k)^averaging of it; default 17, and 0 is off */
    int64_t explicit_zeros; /* set by _init; without it, every 0 above is the default */
    sbdm_optimizer_t optimizer;   /* by default, chosen from the batch */
    sbdm_activation_t activation; /* within each block */
} sbdm_network_options_t;

SBDM_API void sbdm_network_options_init(sbdm_network_options_t *options, size_t size);

/* Fills every slot of `approximator`, whose `size` the caller has set. It borrows `options`, which
 * its `create` reads. An instance keeps the context's allocator and instruction set, and its const
 * slots are safe from many threads. A batch has at most 2^20 rows. A training step whose loss is
 * not finite fails with SBDM_NOT_FINITE, and changes nothing. */
SBDM_API sbdm_status_t sbdm_network_approximator(sbdm_context_t *context,
                                                 const sbdm_network_options_t *options,
                                                 sbdm_approximator_t *approximator);

SBDM_END_DECLS

#endif
