/* One pass of a batch through the network, forward and back. */
#ifndef SBI_APPROX_NETWORK_PASS_H
#define SBI_APPROX_NETWORK_PASS_H

#include "approx/network.h"

/* Rows of floats, `stride` apart. */
typedef struct {
    float *data;
    int64_t stride;
} sbi_activations_t;

typedef struct {
    const sbi_network_t *network;
    const sbdm_batch_t *batch;
    const float *parameters; /* the weights or their average */
    bool for_backward;       /* every block keeps its activations; otherwise they share */
    float *memory;           /* sbi_pass_floats of them, for the whole batch */
    int64_t first;           /* the rows of the batch that this pass covers */
    int64_t rows;
    const sbi_fold_t *fold; /* or NULL, as it is for a pass that goes back */
} sbi_pass_t;

int64_t sbi_pass_floats(const sbi_network_t *network, int64_t rows, bool for_backward);

/* The batch's own values are never rounded: that would blur them by nearly the least noise level.
 */
static inline bool sbi_pass_may_round(const sbi_pass_t *pass, int layer, sbi_source_t source) {
    return pass->batch->rough && layer > 0 && source == SBI_FROM_BELOW;
}

/* What a layer read from one source, and the gradient in what it wrote. */
sbi_activations_t sbi_pass_input(const sbi_pass_t *pass, int layer, sbi_source_t source);
sbi_activations_t sbi_pass_delta(const sbi_pass_t *pass, int layer);

/* Returns the outputs. They lie where the exit's delta goes, and the caller turns them into it. */
sbi_activations_t sbi_pass_forward(const sbi_pass_t *pass);

/* From the exit's delta to every other layer's. */
void sbi_pass_backward(const sbi_pass_t *pass);

/* After that: the gradient in the inputs. */
sbi_activations_t sbi_pass_input_gradient(const sbi_pass_t *pass);

#endif
