/* The network's state as bytes, the same for every instruction set: its sbi_network_age_t, then the
 * average, the weights and the two moments, each as sbi_network_export lays it out, and then the
 * optimizer's bases. */
#include "approx/network.h"

#include <string.h>

enum {
    ARRAYS = 4
};

int64_t sbi_network_weight_count(const sbdm_network_options_t *options, const sbdm_shape_t *shape) {
    int64_t count = 0;
    for (int layer = 0; layer < 2 * options->blocks + 2; layer++) {
        for (sbi_source_t source = 0; source < SBI_SOURCES; source++) {
            const sbi_weights_t weights = sbi_network_matrix(options, shape, layer, source);
            count += weights.rows * weights.columns;
        }
    }
    return count;
}

static char *copy_bytes(void *own, char *state, size_t bytes, bool saving) {
    if (bytes > 0)
        memcpy(saving ? state : own, saving ? own : state, bytes);
    return state + bytes;
}

static char *copy_array(const sbi_network_t *network, float *array, char *state, bool saving) {
    for (const sbi_weights_t *w = network->matrices; w < network->matrices + network->layers; w++)
        for (int64_t i = 0; i < w->rows; i++)
            for (int64_t j = 0; j < w->columns; j += SBI_PANEL)
                state =
                    copy_bytes(array + w->offset + sbi_offset(w->strides, i, j), state,
                               (size_t)sbi_min(SBI_PANEL, w->columns - j) * sizeof(float), saving);
    return state;
}

void sbi_network_export(const sbi_network_t *network, float *weights) {
    copy_array(network, network->optimizer.average, (char *)weights, true);
}

void sbi_network_import(sbi_network_t *network, const float *weights) {
    copy_array(network, network->optimizer.average, (char *)weights, false);
    copy_array(network, network->optimizer.weights, (char *)weights, false);
    network->fold->current = false;
}

void sbi_network_restart(sbi_network_t *network) {
    sbi_optimizer_restart(&network->optimizer);
    network->age = (sbi_network_age_t){0};
}

static size_t state_bytes(const sbi_network_t *network, bool with_bases) {
    const int64_t floats = ARRAYS * sbi_network_weight_count(&network->options, &network->shape) +
                           (with_bases ? network->optimizer.basis_floats : 0);
    return sizeof network->age + (size_t)floats * sizeof(float);
}

sbdm_status_t sbi_network_state_size(const void *instance, size_t *bytes) {
    const sbi_network_t *network = instance;
    if (!network || !bytes)
        return SBDM_INVALID_ARGUMENT;
    *bytes = state_bytes(network, network->optimizer.rotates);
    return SBDM_OK;
}

static void copy(sbi_network_t *network, char *state, bool with_bases, bool saving) {
    const sbi_optimizer_t *o = &network->optimizer;
    float *arrays[ARRAYS] = {o->average, o->weights, o->first_moment, o->second_moment};
    state = copy_bytes(&network->age, state, sizeof network->age, saving);
    for (int array = 0; array < ARRAYS; array++)
        state = copy_array(network, arrays[array], state, saving);
    if (with_bases)
        copy_bytes(o->bases, state, (size_t)o->basis_floats * sizeof(float), saving);
}

sbdm_status_t sbi_network_save(const void *instance, void *state, size_t bytes) {
    sbi_network_t *network = (sbi_network_t *)instance;
    if (!network || !state || bytes != state_bytes(network, network->optimizer.rotates))
        return SBDM_INVALID_ARGUMENT;
    copy(network, state, network->optimizer.rotates, true);
    return SBDM_OK;
}

/* Of a state that the other optimizer left, only the average is of use. */
sbdm_status_t sbi_network_load(void *instance, const void *state, size_t bytes) {
    sbi_network_t *network = instance;
    if (!network || !state ||
        (bytes != state_bytes(network, false) && bytes != state_bytes(network, true)))
        return SBDM_INVALID_ARGUMENT;
    const bool is_own = bytes == state_bytes(network, network->optimizer.rotates);
    copy(network, (char *)state, is_own && network->optimizer.rotates, false);
    if (!is_own)
        sbi_network_restart(network);
    network->fold->current = false;
    return SBDM_OK;
}
