/* The network's state as bytes, the same for every instruction set: its sbi_network_age_t,
 * then the average, the weights and the two moments. Each of those four is every layer's matrices
 * in order of source, as unpadded float32 rows. */
#include "approx/network.h"

#include "linalg/product.h"

#include <string.h>

enum {
    ARRAYS = 4
};

size_t sbi_network_state_bytes(const sbdm_network_options_t *options, const sbdm_shape_t *shape) {
    int64_t count = 0;
    for (int layer = 0; layer < 2 * options->blocks + 2; layer++) {
        for (sbi_source_t source = 0; source < SBI_SOURCES; source++) {
            const sbi_weights_t weights = sbi_network_matrix(options, shape, layer, source);
            count += weights.rows * weights.columns;
        }
    }
    return sizeof(sbi_network_age_t) + ARRAYS * (size_t)count * sizeof(float);
}

sbdm_status_t sbi_network_state_size(const void *instance, size_t *bytes) {
    const sbi_network_t *network = instance;
    if (!network || !bytes)
        return SBDM_INVALID_ARGUMENT;
    *bytes = sbi_network_state_bytes(&network->options, &network->shape);
    return SBDM_OK;
}

static char *copy_matrix(const sbi_weights_t *weights, float *array, char *state, bool saving) {
    for (int64_t i = 0; i < weights->rows; i++) {
        for (int64_t j = 0; j < weights->columns; j += SBI_PANEL) {
            void *panel = array + weights->offset + sbi_offset(weights->strides, i, j);
            const size_t bytes = (size_t)sbi_min(SBI_PANEL, weights->columns - j) * sizeof(float);
            memcpy(saving ? state : panel, saving ? panel : state, bytes);
            state += bytes;
        }
    }
    return state;
}

static sbdm_status_t copy(const sbi_network_t *network, char *state, size_t bytes, bool saving) {
    size_t expected;
    SBI_TRY(sbi_network_state_size(network, &expected));
    if (!state || bytes != expected)
        return SBDM_INVALID_ARGUMENT;
    const sbi_parameters_t *p = &network->parameters;
    float *arrays[ARRAYS] = {p->average, p->weights, p->first_moment, p->second_moment};
    state += sizeof network->age;
    for (int array = 0; array < ARRAYS; array++)
        for (int layer = 0; layer < network->layers; layer++)
            for (int source = 0; source < SBI_SOURCES; source++)
                state = copy_matrix(&network->weights[layer][source], arrays[array], state, saving);
    return SBDM_OK;
}

sbdm_status_t sbi_network_save(const void *instance, void *state, size_t bytes) {
    const sbi_network_t *network = instance;
    SBI_TRY(copy(network, state, bytes, true));
    memcpy(state, &network->age, sizeof network->age);
    return SBDM_OK;
}

sbdm_status_t sbi_network_load(void *instance, const void *state, size_t bytes) {
    sbi_network_t *network = instance;
    SBI_TRY(copy(network, (char *)state, bytes, false));
    memcpy(&network->age, state, sizeof network->age);
    network->fold->current = false;
    return SBDM_OK;
}
