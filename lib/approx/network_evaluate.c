/* The network's const slots, which run on the averaged weights. */
#include "approx/network_fold.h"
#include "approx/network_pass.h"

#include <string.h>

sbdm_status_t sbi_network_scratch_size(const void *instance, int64_t rows, size_t *bytes) {
    if (!instance || !bytes || rows <= 0 || rows > SBI_MAX_BATCH_ROWS)
        return SBDM_INVALID_ARGUMENT;
    *bytes = (size_t)sbi_pass_floats(instance, rows, true) * sizeof(float);
    return SBDM_OK;
}

static void copy_rows(int64_t rows, int64_t columns, const float *from, int64_t from_stride,
                      float *to, int64_t to_stride) {
    for (int64_t i = 0; i < rows; i++)
        memcpy(to + i * to_stride, from + i * from_stride, (size_t)columns * sizeof *to);
}

static sbdm_status_t run(const sbi_network_t *network, const sbdm_batch_t *given, bool backward) {
    sbdm_batch_t batch;
    if (!sbi_network_read_batch(network, given, &batch) || !batch.outputs || !batch.scratch ||
        (backward && (!batch.cotangents || !batch.input_gradients)))
        return SBDM_INVALID_ARGUMENT;
    const int64_t rows = batch.rows, inputs = batch.input_columns, outputs = batch.output_columns;
    const sbi_pass_t pass = {network,
                             &batch,
                             network->optimizer.average,
                             backward,
                             batch.scratch,
                             0,
                             rows,
                             backward ? NULL : sbi_fold_of(network)};
    if (!backward || !batch.same_inputs) {
        const sbi_activations_t result = sbi_pass_forward(&pass);
        copy_rows(rows, outputs, result.data, result.stride, batch.outputs, outputs);
    }
    if (backward) {
        const sbi_activations_t delta = sbi_pass_delta(&pass, network->layers - 1);
        copy_rows(rows, outputs, batch.cotangents, outputs, delta.data, delta.stride);
        sbi_pass_backward(&pass);
        const sbi_activations_t gradient = sbi_pass_input_gradient(&pass);
        copy_rows(rows, inputs, gradient.data, gradient.stride, batch.input_gradients, inputs);
    }
    return SBDM_OK;
}

sbdm_status_t sbi_network_evaluate(const void *instance, const sbdm_batch_t *batch) {
    return run(instance, batch, false);
}

sbdm_status_t sbi_network_input_gradient(const void *instance, const sbdm_batch_t *batch) {
    return run(instance, batch, true);
}
