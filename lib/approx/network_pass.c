#include "approx/network_pass.h"

#include "linalg/product.h"

#include <math.h>
#include <string.h>

/* The arrays of a pass that are as wide as the network. There is a set for each block, and one
 * for the exit. Going forward only, the first three serve all. */
enum {
    STREAM, /* h in the first set, going forward; then the gradient in h, in each */
    NORMALIZED,
    GATED,
    FORWARD_ARRAYS,
    SLOPES = FORWARD_ARRAYS,
    EXPANDED_DELTA,
    ARRAYS,
    /* The exit has no gate, so its set has room for this. */
    SPARE = GATED,
};

static const sbi_activations_t NOTHING = {0};

static int64_t edge_stride(const sbi_network_t *network) {
    return sbi_spread_stride(sbi_max(network->shape.inputs, network->shape.outputs));
}

static int64_t scale_floats(const sbi_network_t *network, int64_t rows) {
    return (network->options.blocks + 1) * sbi_round_up(rows, SBI_PANEL);
}

/* The memory holds the time features, the outputs, the scales, and then the wide arrays. */
int64_t sbi_pass_floats(const sbi_network_t *network, int64_t rows, bool for_backward) {
    const int64_t arrays = for_backward ? (network->options.blocks + 1) * ARRAYS : FORWARD_ARRAYS;
    return rows * (SBI_PANEL + edge_stride(network) +
                   arrays * sbi_spread_stride(network->options.width)) +
           scale_floats(network, rows);
}

static sbi_activations_t rows_at(const sbi_pass_t *pass, int64_t offset, int64_t stride) {
    return (sbi_activations_t){pass->memory + offset + pass->first * stride, stride};
}

static sbi_activations_t edge(const sbi_pass_t *pass) {
    return rows_at(pass, pass->batch->rows * SBI_PANEL, edge_stride(pass->network));
}

static int64_t scales_offset(const sbi_pass_t *pass) {
    return pass->batch->rows * (SBI_PANEL + edge_stride(pass->network));
}

static float *scales(const sbi_pass_t *pass, int block) {
    return rows_at(pass, scales_offset(pass) + block * pass->batch->rows, 1).data;
}

static sbi_activations_t wide(const sbi_pass_t *pass, int block, int array) {
    const int64_t rows = pass->batch->rows,
                  stride = sbi_spread_stride(pass->network->options.width);
    const int64_t index = (pass->for_backward ? block * ARRAYS : 0) + array;
    return rows_at(pass,
                   scales_offset(pass) + scale_floats(pass->network, rows) + index * rows * stride,
                   stride);
}

static sbi_rows_t wide_shape(const sbi_pass_t *pass) {
    const int64_t width = pass->network->options.width;
    return (sbi_rows_t){pass->rows, width, sbi_spread_stride(width)};
}

static sbi_activations_t from_batch(const sbi_pass_t *pass, const float *rows, int64_t columns) {
    return (sbi_activations_t){(float *)rows + pass->first * columns, columns};
}

sbi_activations_t sbi_pass_input(const sbi_pass_t *pass, int layer, sbi_source_t source) {
    if (source == SBI_FROM_TIME)
        return rows_at(pass, 0, SBI_PANEL);
    if (source == SBI_FROM_CONDITION)
        return from_batch(pass, pass->batch->conditions, pass->batch->condition_columns);
    if (layer == 0)
        return from_batch(pass, pass->batch->inputs, pass->batch->input_columns);
    return wide(pass, (layer - 1) / 2, layer % 2 ? NORMALIZED : GATED);
}

sbi_activations_t sbi_pass_delta(const sbi_pass_t *pass, int layer) {
    if (layer == pass->network->layers - 1)
        return edge(pass);
    return wide(pass, layer / 2, layer % 2 ? EXPANDED_DELTA : STREAM);
}

/* 1, u, and the sine and cosine of u, 2u, 4u and 8u. */
static void time_features(float u, float *features) {
    float sine = sinf(u), cosine = cosf(u);
    features[0] = 1;
    features[1] = u;
    for (int i = 2; i < SBI_TIME_FEATURES; i += 2) {
        features[i] = sine;
        features[i + 1] = cosine;
        const float doubled = 2 * sine * cosine;
        cosine = (cosine - sine) * (cosine + sine);
        sine = doubled;
    }
}

static sbi_product_t product_with(const sbi_pass_t *pass, const sbi_weights_t *weights,
                                  sbi_activations_t from, sbi_activations_t to) {
    return (sbi_product_t){.rows = pass->rows,
                           .depth = weights->rows,
                           .panels = sbi_divide_up(weights->columns, SBI_PANEL),
                           .a = from.data,
                           .a_row = from.stride,
                           .a_depth = 1,
                           .b = pass->parameters + weights->offset,
                           .b_strides = weights->strides,
                           .c = to.data,
                           .c_strides = {to.stride, SBI_PANEL}};
}

static void run_product(const sbi_pass_t *pass, sbi_product_t product, sbi_activations_t start) {
    product.start = start.data;
    product.start_strides = (sbi_strides_t){start.stride, SBI_PANEL};
    sbi_product(pass->network->kernels, &product);
}

/* Adds the terms of the sources before `end` to `start`, which may be empty. Returns where the sum
 * lies. With one time for all rows, its term is found once. The sums keep their order, and so their
 * bits. */
static sbi_activations_t add_terms(const sbi_pass_t *pass, int layer, sbi_source_t end,
                                   bool one_time, sbi_activations_t start, sbi_activations_t to) {
    for (sbi_source_t source = 0; source < end; source++) {
        const sbi_weights_t *weights = &pass->network->weights[layer][source];
        if (weights->rows == 0)
            continue;
        sbi_product_t product =
            product_with(pass, weights, sbi_pass_input(pass, layer, source), to);
        product.low_precision = sbi_pass_may_round(pass, layer, source);
        sbi_activations_t sum = to;
        if (source == SBI_FROM_TIME && one_time) {
            sum = (sbi_activations_t){to.data + (pass->rows - 1) * to.stride, 0};
            product.rows = 1;
            product.c = sum.data;
        }
        run_product(pass, product, start);
        start = sum;
    }
    return start;
}

static void apply_layer(const sbi_pass_t *pass, int layer, bool one_time, bool add,
                        sbi_activations_t to) {
    add_terms(pass, layer, SBI_SOURCES, one_time, add ? to : NOTHING, to);
}

static bool has_one_time(const sbi_pass_t *pass) {
    const float *times = pass->batch->times + pass->first;
    return memcmp(times, times + 1, (size_t)(pass->rows - 1) * sizeof *times) == 0;
}

static void scale_row(int64_t count, float factor, const float *restrict from, float *restrict to) {
    for (int64_t j = 0; j < count; j++)
        to[j] = factor * from[j];
}

/* Puts what the entry read, times the row's scale, where the fold reads. */
static void scale_entry_inputs(const sbi_pass_t *pass, bool one_time, sbi_activations_t to) {
    const float *factors = scales(pass, 0);
    int64_t column = 0;
    for (sbi_source_t source = 0; source < SBI_SOURCES; source++) {
        const int64_t count = pass->network->weights[0][source].rows;
        if (count == 0)
            continue;
        const sbi_activations_t from = sbi_pass_input(pass, 0, source);
        const int64_t stride = source == SBI_FROM_TIME && one_time ? 0 : from.stride;
        for (int64_t i = 0; i < pass->rows; i++)
            scale_row(count, factors[i], from.data + i * stride, to.data + i * to.stride + column);
        column += count;
    }
}

static void apply_fold(const sbi_pass_t *pass, bool one_time, sbi_activations_t to) {
    const sbi_activations_t scaled = wide(pass, 0, NORMALIZED);
    sbi_product_t product = product_with(pass, &pass->fold->weights, scaled, to);
    product.b = pass->fold->values;
    scale_entry_inputs(pass, one_time, scaled);
    run_product(pass, product, add_terms(pass, 1, SBI_FROM_BELOW, one_time, NOTHING, to));
}

sbi_activations_t sbi_pass_forward(const sbi_pass_t *pass) {
    const sbi_kernels_t *kernels = pass->network->kernels;
    const bool one_time = !pass->for_backward && has_one_time(pass);
    float *features = sbi_pass_input(pass, 0, SBI_FROM_TIME).data;
    for (int64_t i = 0; i < (one_time ? 1 : pass->rows); i++)
        time_features(pass->batch->times[pass->first + i], features + i * SBI_PANEL);

    const sbi_rows_t shape = wide_shape(pass);
    const sbi_activations_t stream = wide(pass, 0, STREAM);
    const int blocks = pass->network->options.blocks;
    apply_layer(pass, 0, one_time, false, stream);
    for (int b = 0; b < blocks; b++) {
        const sbi_activations_t gated = wide(pass, b, GATED);
        const bool folded = b == 0 && pass->fold;
        kernels->normalize(shape, stream.data, folded ? NULL : wide(pass, b, NORMALIZED).data,
                           scales(pass, b));
        if (folded)
            apply_fold(pass, one_time, gated);
        else
            apply_layer(pass, 2 * b + 1, one_time, false, gated);
        kernels->activate(shape, pass->network->options.activation == SBDM_ACTIVATION_EVEN,
                          gated.data, pass->for_backward ? wide(pass, b, SLOPES).data : NULL);
        apply_layer(pass, 2 * b + 2, one_time, true, stream);
    }
    kernels->normalize(shape, stream.data, wide(pass, blocks, NORMALIZED).data,
                       scales(pass, blocks));
    apply_layer(pass, 2 * blocks + 1, one_time, false, edge(pass));
    return edge(pass);
}

/* The gradient in what a layer read from below. */
static void pull_back(const sbi_pass_t *pass, int layer, sbi_activations_t to) {
    const sbi_weights_t *weights = &pass->network->weights[layer][SBI_FROM_BELOW];
    sbi_product_t product = product_with(pass, weights, sbi_pass_delta(pass, layer), to);
    product.b_transposed = true;
    product.low_precision = sbi_pass_may_round(pass, layer, SBI_FROM_BELOW);
    product.depth = weights->columns;
    product.panels = sbi_divide_up(weights->rows, SBI_PANEL);
    sbi_product(pass->network->kernels, &product);
}

void sbi_pass_backward(const sbi_pass_t *pass) {
    const sbi_kernels_t *kernels = pass->network->kernels;
    const sbi_rows_t shape = wide_shape(pass);
    const size_t bytes = (size_t)(shape.rows * shape.stride) * sizeof(float);
    const int blocks = pass->network->options.blocks;
    const sbi_activations_t spare = wide(pass, blocks, SPARE);
    for (int b = blocks; b >= 0; b--) {
        float *stream_delta = wide(pass, b, STREAM).data;
        if (b == blocks) {
            memset(stream_delta, 0, bytes);
        } else {
            const sbi_activations_t expanded = wide(pass, b, EXPANDED_DELTA);
            pull_back(pass, 2 * b + 2, expanded);
            kernels->multiply(shape, expanded.data, wide(pass, b, SLOPES).data);
            memcpy(stream_delta, wide(pass, b + 1, STREAM).data, bytes);
        }
        pull_back(pass, 2 * b + 1, spare);
        kernels->normalize_back(shape, wide(pass, b, NORMALIZED).data, scales(pass, b), spare.data,
                                stream_delta);
    }
}

sbi_activations_t sbi_pass_input_gradient(const sbi_pass_t *pass) {
    pull_back(pass, 0, edge(pass));
    return edge(pass);
}
