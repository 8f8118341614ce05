/* The network's options, construction and vtable. */
#include "approx/network.h"

#include "approx/network_fold.h"
#include "core/sized.h"
#include "linalg/product.h"
#include "random/noise.h"

#include <math.h>
#include <string.h>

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
    return sbi_check_real(context, "averaging", options->averaging, 0, 1e6);
}

/* The share of the weights that a step forgets. They last 100 epochs, so a small data set is
 * regularised more, but 1,000 steps at least: less shrinks them until one large step can wipe out
 * fine structure. One-hot inputs tell rows apart and have no fine structure. With a hundred or
 * more, held-out loss is least when weights last about √rows / 4 epochs. */
static double forgetting(const sbdm_shape_t *shape) {
    const double rows = (double)shape->training_rows,
                 epoch_steps = rows / (double)shape->batch_rows;
    const double share = fmin(1, (double)shape->indicators / 100);
    return fmax(1 / fmax(100 * epoch_steps, 1000), share / fmax(sqrt(rows) / 4 * epoch_steps, 12));
}

/* Makes the choices that the options leave to the shape. */
static sbdm_network_options_t resolve(sbdm_network_options_t options, const sbdm_shape_t *shape) {
    if (options.width == 0)
        options.width = (int32_t)sbi_clamp(sbi_round_up(3 * shape->outputs / 2, 32), 96, 512);
    if (options.blocks == 0)
        options.blocks = 3;
    if (options.learning_rate == 0)
        options.learning_rate = 0.007 * fmin(1, 128.0 / options.width);
    if (options.weight_decay < 0)
        options.weight_decay = shape->training_rows ? forgetting(shape) / options.learning_rate : 0;
    return options;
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

static void lay_out_layer(sbi_network_t *network, int layer) {
    for (sbi_source_t source = 0; source < SBI_SOURCES; source++) {
        sbi_weights_t weights =
            sbi_network_matrix(&network->options, &network->shape, layer, source);
        const int64_t padded_rows = sbi_round_up(weights.rows, SBI_PANEL);
        weights.offset = network->padded_count;
        weights.strides = sbi_packed_strides(network->kernels, padded_rows, weights.columns);
        network->weights[layer][source] = weights;
        network->padded_count += padded_rows * sbi_round_up(weights.columns, SBI_PANEL);
    }
}

/* Each source starts with about unit variance, but the time with no more than two inputs add. More
 * would drown the few directions that matter among many, and delay learning them. */
static float first_deviation(const sbi_network_t *network, sbi_source_t source, int64_t rows) {
    const float variance = source == SBI_FROM_TIME ? fminf(1, 2 / (float)network->shape.inputs) : 1;
    return sqrtf(variance / (float)rows);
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
                const float scale = first_deviation(network, source, w->rows);
                for (int64_t j = 0; j < w->columns; j++)
                    network->parameters.weights[w->offset + sbi_offset(w->strides, i, j)] =
                        scale * row[j];
            }
        }
    }
    memcpy(network->parameters.average, network->parameters.weights,
           (size_t)network->padded_count * sizeof(float));
}

static sbdm_status_t build(sbdm_context_t *context, sbi_network_t *network) {
    network->layers = 2 * network->options.blocks + 2;
    network->weights =
        sbi_take(context, &network->memory, network->layers, sizeof *network->weights);
    if (!network->weights)
        return SBDM_OUT_OF_MEMORY;
    for (int layer = 0; layer < network->layers; layer++)
        lay_out_layer(network, layer);
    /* The gap keeps the four arrays from competing for the same cache sets. */
    const int64_t gap = network->padded_count + (int64_t)17 * SBI_PANEL;
    float *all = sbi_take(context, &network->memory, 4 * gap, sizeof *all);
    float *row = sbi_scratch(context, network->options.width, sizeof *row);
    if (!all || !row)
        return SBDM_OUT_OF_MEMORY;
    network->parameters = (sbi_parameters_t){all, all + gap, all + 2 * gap, all + 3 * gap};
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
    return sbi_check_integer(context, "training_rows", shape->training_rows, 0, INT64_MAX);
}

static void destroy(void *instance) {
    if (instance)
        sbi_arena_free(&((sbi_network_t *)instance)->memory);
}

static sbdm_status_t create(sbdm_context_t *context, void *user, const sbdm_shape_t *given,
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
    network->options = resolve(options, &shape);
    sbi_mark_t mark = sbi_scratch_begin(context);
    const sbdm_status_t status = sbi_scratch_end(context, mark, build(context, network));
    if (status == SBDM_OK)
        *instance = network;
    else
        destroy(network);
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

sbdm_status_t sbdm_network_approximator(sbdm_context_t *context,
                                        const sbdm_network_options_t *options,
                                        sbdm_approximator_t *approximator) {
    sbdm_network_options_t checked;
    SBI_TRY(sbi_read_network_options(context, options, &checked));
    const sbdm_approximator_t slots = {
        .size = sizeof slots,
        .user = (void *)options,
        .concurrent = sbi_product_is_tuned(sbi_kernels(context->isa)),
        .evaluate = sbi_network_evaluate,
        .create = create,
        .destroy = destroy,
        .scratch_size = sbi_network_scratch_size,
        .train_step = sbi_network_train_step,
        .input_gradient = sbi_network_input_gradient,
        .state_size = sbi_network_state_size,
        .save = sbi_network_save,
        .load = sbi_network_load,
    };
    return sbi_sized_write(context, "approximator", &slots, approximator);
}
