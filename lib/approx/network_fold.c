#include "approx/network_fold.h"

#include "linalg/product.h"

sbdm_status_t sbi_fold_init(sbdm_context_t *context, sbi_network_t *network) {
    const int64_t width = network->options.width;
    const int64_t rows = network->matrices[0].rows;
    sbi_fold_t *fold = sbi_take(context, &network->memory, 1, sizeof *fold);
    if (!fold)
        return SBDM_OUT_OF_MEMORY;
    network->fold = fold;
    if (rows >= width)
        return SBDM_OK;
    fold->weights =
        (sbi_weights_t){rows, width, 0, sbi_packed_strides(network->kernels, rows, width)};
    fold->lock = SBI_MUTEX_INITIALIZER;
    fold->values =
        sbi_take(context, &network->memory, rows * sbi_round_up(width, SBI_PANEL), sizeof(float));
    return fold->values ? SBDM_OK : SBDM_OUT_OF_MEMORY;
}

/* A row of the entry is contiguous only within a panel, so the product goes panel by panel. */
static void refresh(const sbi_network_t *network) {
    const sbi_weights_t *entry = network->matrices,
                        *expansion = &network->weights[1][SBI_FROM_BELOW];
    float *rows = network->fold->values;
    const sbi_strides_t strides = network->fold->weights.strides;
    const float *average = network->optimizer.average;
    for (int64_t k = 0; k < expansion->rows; k += SBI_PANEL) {
        const sbi_product_t product = {
            .rows = entry->rows,
            .depth = sbi_min(SBI_PANEL, expansion->rows - k),
            .panels = sbi_divide_up(expansion->columns, SBI_PANEL),
            .a = average + entry->offset + sbi_offset(entry->strides, 0, k),
            .a_row = entry->strides.row,
            .a_depth = 1,
            .b = average + expansion->offset + sbi_offset(expansion->strides, k, 0),
            .b_strides = expansion->strides,
            .start = k > 0 ? rows : NULL,
            .start_strides = strides,
            .c = rows,
            .c_strides = strides};
        sbi_product(network->kernels, &product);
    }
    network->fold->current = true;
}

/* Training changes the average at every step and seldom evaluates it, so the first reader folds. */
const sbi_fold_t *sbi_fold_of(const sbi_network_t *network) {
    sbi_fold_t *fold = network->fold;
    if (!fold->values)
        return NULL;
    if (!fold->current) {
        sbi_mutex_lock(&fold->lock);
        if (!fold->current)
            refresh(network);
        sbi_mutex_unlock(&fold->lock);
    }
    return fold;
}
