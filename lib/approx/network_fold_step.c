#include "approx/network_fold_step.h"

#include "linalg/product.h"

#include <string.h>

enum {
    LEAST_PART_ROWS = 6,
    ARRAYS = 4,
};

typedef struct {
    const sbi_network_t *network;
    const sbi_fold_step_t *step;
} folding_t;

static int64_t first_row(const sbi_fold_step_t *step, int64_t part) {
    return step->fold.weights.rows * part / step->parts;
}

/* One part of `from` times A, or its transpose. */
static void times_expansion(const sbi_network_t *network, const sbi_fold_step_t *step, int64_t part,
                            const float *from, bool transposed, float *to) {
    const sbi_weights_t *expansion = &network->weights[1][SBI_FROM_BELOW];
    const int64_t first = first_row(step, part), stride = step->entry.stride;
    const sbi_product_t product = {.rows = first_row(step, part + 1) - first,
                                   .depth = expansion->rows,
                                   .panels = sbi_divide_up(expansion->columns, SBI_PANEL),
                                   .a = from + first * stride,
                                   .a_row = stride,
                                   .a_depth = 1,
                                   .b = network->optimizer.weights + expansion->offset,
                                   .b_strides = expansion->strides,
                                   .b_transposed = transposed,
                                   .c = to + first * stride,
                                   .c_strides = {stride, SBI_PANEL}};
    sbi_product(network->kernels, &product);
}

static void copy_entry_row(const sbi_network_t *network, int64_t row, float *to) {
    const sbi_weights_t *entry = network->matrices;
    const float *weights = network->optimizer.weights + entry->offset;
    for (int64_t j = 0; j < entry->columns; j += SBI_PANEL)
        memcpy(to + j, weights + sbi_offset(entry->strides, row, j), SBI_PANEL * sizeof *to);
}

static sbdm_status_t fold_part(void *argument, int64_t part, int worker) {
    (void)worker;
    const folding_t *job = argument;
    const sbi_fold_step_t *step = job->step;
    for (int64_t row = first_row(step, part); row < first_row(step, part + 1); row++)
        copy_entry_row(job->network, row, step->entry.data + row * step->entry.stride);
    times_expansion(job->network, step, part, step->entry.data, false, step->fold.values);
    return SBDM_OK;
}

sbdm_status_t sbi_fold_step_begin(sbdm_context_t *context, const sbi_network_t *network,
                                  int64_t batch_rows, sbi_fold_step_t *step) {
    const int64_t rows = network->matrices[0].rows, width = network->options.width;
    *step = (sbi_fold_step_t){0};
    if (2 * batch_rows * rows + 3 * rows * width > 2 * batch_rows * width)
        return SBDM_OK;
    const int64_t stride = sbi_spread_stride(width), size = rows * stride;
    float *memory = sbi_take_uncleared(context, &context->scratch, ARRAYS * size, sizeof *memory);
    if (!memory)
        return SBDM_OUT_OF_MEMORY;
    const bool tuned = sbi_product_is_tuned(network->kernels);
    *step = (sbi_fold_step_t){{{rows, width, 0, {stride, SBI_PANEL}}, .values = memory},
                              tuned ? sbi_min(context->threads, rows / LEAST_PART_ROWS) : 1,
                              {memory + size, stride},
                              {memory + 2 * size, stride},
                              {memory + 3 * size, stride}};
    return sbi_parallel(context, tuned, step->parts, fold_part, &(folding_t){network, step});
}

void sbi_fold_step_gather(const sbi_fold_step_t *step, const sbi_pass_t *whole, int64_t part) {
    const sbi_activations_t input = sbi_pass_fold_input(whole), delta = sbi_pass_delta(whole, 1);
    const int64_t first = first_row(step, part), stride = step->gradient.stride;
    const sbi_product_t product = {.rows = first_row(step, part + 1) - first,
                                   .depth = whole->rows,
                                   .panels = sbi_divide_up(step->fold.weights.columns, SBI_PANEL),
                                   .a = input.data + first,
                                   .a_row = 1,
                                   .a_depth = input.stride,
                                   .b = delta.data,
                                   .b_strides = {delta.stride, SBI_PANEL},
                                   .c = step->gradient.data + first * stride,
                                   .c_strides = {stride, SBI_PANEL}};
    sbi_product(whole->network->kernels, &product);
    times_expansion(whole->network, step, part, step->gradient.data, true,
                    step->entry_gradient.data);
}
