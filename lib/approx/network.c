/* The network's options and construction. */
#include "approx/network.h"

#include "approx/network_fold.h"
#include "core/sized.h"
#include "linalg/product.h"
#include "random/noise.h"

#include <math.h>

enum {
    MAX_WIDTH = 16384,
    MAX_BLOCKS = 64,
    MAX_COLUMNS = 1 << 20,
};

static const sbdm_network_options_t DEFAULTS = {
    .size = sizeof DEFAULTS, .weight_decay = -1, .averaging = 17, .explicit_zeros = 1};

void sbdm_network_options_init(sbdm_network_options_t *options, size_t size) {
    sbi_sized_init(options, size, &DEFAULTS, sizeof DEFAULTS);
}

sbdm_status_t sbi_read_network_options(sbdm_context_t *context, const sbdm_network_options_t *given,
                                       sbdm_network_options_t *options) {
    SBI_TRY(sbi_read_options(context, "network options", given, &DEFAULTS, options,
                             &options->explicit_zeros));
    SBI_TRY(sbi_check_integer(context, "width", options->width, 0, MAX_WIDTH));
    SBI_TRY(sbi_check_integer(context, "blocks", options->blocks, 0, MAX_BLOCKS));
    SBI_TRY(sbi_check_real(context, "learning_rate", options->learning_rate, 0, 1e6));
    SBI_TRY(sbi_check_real(context, "weight_decay", options->weight_decay, -1, 1e6));
    SBI_TRY(sbi_check_integer(context, "optimizer", options->optimizer, SBDM_OPTIMIZER_DEFAULT,
                              SBDM_OPTIMIZER_ADAMW));
    SBI_TRY(sbi_check_integer(context, "activation", options->activation, SBDM_ACTIVATION_EVEN,
                              SBDM_ACTIVATION_SILU));
    return sbi_check_real(context, "averaging", options->averaging, 0, 1e6);
}

sbi_weights_t sbi_network_matrix(const sbdm_network_options_t *options, const sbdm_shape_t *shape,
                                 int layer, sbi_source_t source) {
    const bool has_side = layer % 2 == 1 || layer == 0;
    const int64_t rows[SBI_SOURCES] = {has_side ? SBI_TIME_FEATURES : 0,
                                       has_side ? shape->conditions : 0,
                                       layer == 0 ? shape->inputs : options->width};
    return (sbi_weights_t){rows[source], .columns = layer == 2 * options->blocks + 1
                                                        ? shape->outputs
                                                        : options->width};
}

/* Gives the offset after it. The last source is padded to whole panels, for transposed products. */
static int64_t lay_out_layer(sbi_network_t *network, int layer, int64_t offset) {
    sbi_weights_t *parts = network->weights[layer];
    int64_t rows = 0;
    for (sbi_source_t source = 0; source < SBI_SOURCES; source++) {
        parts[source] = sbi_network_matrix(&network->options, &network->shape, layer, source);
        rows += parts[source].rows;
    }
    const int64_t below = parts[SBI_FROM_BELOW].rows, columns = parts[SBI_FROM_BELOW].columns;
    const int64_t padded_rows = rows - below + sbi_round_up(below, SBI_PANEL);
    const sbi_strides_t strides = sbi_packed_strides(network->kernels, padded_rows, columns);
    network->matrices[layer] = (sbi_weights_t){rows, columns, offset, strides};
    for (int64_t source = 0, row = 0; source < SBI_SOURCES; row += parts[source++].rows) {
        parts[source].offset = offset + row * strides.row;
        parts[source].strides = strides;
    }
    return offset + padded_rows * sbi_round_up(columns, SBI_PANEL);
}

/* Each source starts with about unit variance, but the time with no more than two inputs add: more
 * would drown the few directions that matter among many. All blocks together add half the entry's.
 */
static float first_deviation(const sbi_network_t *network, int layer, sbi_source_t source) {
    const float variance = source == SBI_FROM_TIME ? fminf(1, 2 / (float)network->shape.inputs)
                           : layer > 0 && layer % 2 == 0 ? 0.5f / (float)network->options.blocks
                                                         : 1;
    return sqrtf(variance / (float)network->weights[layer][source].rows);
}

/* The exit stays zero. */
static void randomise(sbi_network_t *network, float *row) {
    for (int layer = 0; layer < network->layers - 1; layer++) {
        for (sbi_source_t source = 0; source < SBI_SOURCES; source++) {
            const sbi_weights_t *w = &network->weights[layer][source];
            for (int64_t i = 0; i < w->rows; i++) {
                const sbi_counter_t at = sbi_counter(network->shape.seed, SBI_STREAM_WEIGHTS, i,
                                                     layer * SBI_SOURCES + (int)source);
                network->kernels->normals(at, 1, w->columns, row);
                const float scale = first_deviation(network, layer, source);
                for (int64_t j = 0; j < w->columns; j++) {
                    const int64_t place = w->offset + sbi_offset(w->strides, i, j);
                    network->optimizer.average[place] = network->optimizer.weights[place] =
                        scale * row[j];
                }
            }
        }
    }
}

static sbdm_status_t build(sbdm_context_t *context, sbi_network_t *network) {
    const int layers = network->layers = 2 * network->options.blocks + 2;
    network->matrices = sbi_take(context, &network->memory, layers, sizeof *network->matrices);
    network->weights = sbi_take(context, &network->memory, layers, sizeof *network->weights);
    float *row = sbi_scratch(context, network->options.width, sizeof *row);
    if (!network->matrices || !network->weights || !row)
        return SBDM_OUT_OF_MEMORY;
    int64_t floats = 0;
    for (int layer = 0; layer < layers; layer++)
        floats = lay_out_layer(network, layer, floats);
    SBI_TRY(sbi_optimizer_init(context, &network->memory, network->matrices, layers, floats,
                               network->options.optimizer == SBDM_OPTIMIZER_SOAP,
                               &network->optimizer));
    randomise(network, row);
    return sbi_fold_init(context, network);
}

static sbdm_status_t read_shape(sbdm_context_t *context, const sbdm_shape_t *given,
                                sbdm_shape_t *shape) {
    *shape = (sbdm_shape_t){.size = sizeof *shape};
    SBI_TRY(sbi_require(context, "shape", given));
    SBI_TRY(sbi_sized_read(context, "shape", given, shape));
    SBI_TRY(sbi_check_integer(context, "inputs", shape->inputs, 1, MAX_COLUMNS));
    SBI_TRY(sbi_check_integer(context, "conditions", shape->conditions, 0, MAX_COLUMNS));
    SBI_TRY(sbi_check_integer(context, "outputs", shape->outputs, 1, MAX_COLUMNS));
    SBI_TRY(sbi_check_integer(context, "batch_rows", shape->batch_rows, 1, SBI_MAX_BATCH_ROWS));
    SBI_TRY(sbi_check_integer(context, "indicators", shape->indicators, 0, shape->inputs));
    SBI_TRY(sbi_check_integer(context, "steps", shape->steps, 0, INT64_MAX));
    SBI_TRY(sbi_check_integer(context, "weights", shape->weights, 0, INT64_MAX));
    SBI_TRY(sbi_check_integer(context, "rank", shape->rank, 0, shape->outputs));
    return sbi_check_integer(context, "training_rows", shape->training_rows, 0, INT64_MAX);
}

void sbi_network_destroy(void *instance) {
    if (instance)
        sbi_arena_free(&((sbi_network_t *)instance)->memory);
}

sbdm_status_t sbi_network_create(sbdm_context_t *context, void *user, const sbdm_shape_t *given,
                                 void **instance) {
    sbdm_shape_t shape;
    sbdm_network_options_t options;
    SBI_TRY(sbi_require(context, "instance", instance));
    SBI_TRY(read_shape(context, given, &shape));
    SBI_TRY(sbi_read_network_options(context, user, &options));
    sbi_network_t *network = sbi_new_handle(context, sizeof *network);
    if (!network)
        return SBDM_OUT_OF_MEMORY;
    network->kernels = sbi_kernels(context->isa);
    network->shape = shape;
    network->options = sbi_choose_network(options, &shape);
    sbi_mark_t mark = sbi_scratch_begin(context);
    const sbdm_status_t status = sbi_scratch_end(context, mark, build(context, network));
    if (status == SBDM_OK)
        *instance = network;
    else
        sbi_network_destroy(network);
    return status;
}

bool sbi_network_read_batch(const sbi_network_t *network, const sbdm_batch_t *given,
                            sbdm_batch_t *batch) {
    *batch = (sbdm_batch_t){.size = sizeof *batch};
    return network && given && sbi_sized_copy(given, batch) && batch->rows > 0 &&
           batch->rows <= SBI_MAX_BATCH_ROWS && batch->input_columns == network->shape.inputs &&
           batch->condition_columns == network->shape.conditions &&
           batch->output_columns == network->shape.outputs && batch->times && batch->inputs &&
           (batch->conditions || batch->condition_columns == 0);
}
