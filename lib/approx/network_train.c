/* One training step, as two jobs. First the threads share the rows, and take them forward and
 * back. Then they share the weights: each tile's gradient is summed over the whole batch and
 * applied while it is in cache. No sum is split between threads, so their number changes no bit.
 * With a fold, the two layers in it wait for its gradient, and are a job of their own. */
#include "approx/network_fold_step.h"
#include "linalg/product.h"

#include <math.h>

enum {
    WARM_UP_STEPS = 100,
    MOST_PASS_ROWS = 128,
    LEAST_PASS_ROWS = 12,
    TILE_ROWS = 192, /* of a weight matrix */
    TILE_COLUMNS = 64,
};

static const double FIRST_DECAY = 0.9, SECOND_DECAY = 0.99;

typedef struct {
    int layer;
    sbi_source_t source;
    int64_t row, rows;
    int64_t column, columns;
} tile_t;

typedef struct {
    sbi_network_t *network;
    sbi_pass_t whole;
    int64_t pass_rows;
    float *row_losses;
    sbi_adamw_t adamw;
    sbi_fold_step_t folding;
    tile_t *tiles;
    int64_t waiting_tiles; /* the first ones, for the fold */
    sbi_per_worker_t gradients;
} step_t;

/* Turns a row of outputs into the gradient of the summed loss, over 2. Adam ignores that scale. */
static float compare_row(const sbdm_batch_t *batch, int64_t row, float *values) {
    const float *targets = batch->targets + row * batch->output_columns;
    const float *weights =
        batch->weight_columns ? batch->weights + row * batch->weight_columns : NULL;
    if (batch->row_loss)
        return batch->row_loss(batch->loss_user, targets, weights, values);
    float loss = 0;
    for (int64_t j = 0; j < batch->output_columns; j++) {
        const float weight = weights ? weights[batch->weight_columns > 1 ? j : 0] : 1;
        const float error = values[j] - targets[j];
        values[j] = weight * error;
        loss += values[j] * error;
    }
    return loss;
}

static sbdm_status_t pass_rows(void *argument, int64_t task, int worker) {
    (void)worker;
    const step_t *step = argument;
    sbi_pass_t pass = step->whole;
    pass.first = task * step->pass_rows;
    pass.rows = sbi_min(step->pass_rows, pass.batch->rows - pass.first);
    const sbi_activations_t outputs = sbi_pass_forward(&pass);
    for (int64_t i = 0; i < pass.rows; i++)
        step->row_losses[pass.first + i] =
            compare_row(pass.batch, pass.first + i, outputs.data + i * outputs.stride);
    sbi_pass_backward(&pass);
    return SBDM_OK;
}

static sbi_product_t gradient_of(const step_t *step, const tile_t *tile, int worker) {
    const sbi_network_t *network = step->network;
    const sbi_fold_step_t *folding = &step->folding;
    const bool folded = step->whole.fold && tile->layer == 1 && tile->source == SBI_FROM_BELOW;
    const sbi_activations_t input =
        folded ? folding->entry : sbi_pass_input(&step->whole, tile->layer, tile->source);
    const sbi_activations_t delta =
        folded ? folding->gradient : sbi_pass_delta(&step->whole, tile->layer);
    sbi_product_t gradient = {.rows = tile->rows,
                              .depth = folded ? folding->fold.weights.rows : step->whole.rows,
                              .panels = sbi_divide_up(tile->columns, SBI_PANEL),
                              .a = input.data + tile->row,
                              .a_row = 1,
                              .a_depth = input.stride,
                              .b = delta.data + tile->column,
                              .b_strides = {delta.stride, SBI_PANEL},
                              .c = sbi_worker_block(&step->gradients, worker),
                              .c_strides =
                                  sbi_packed_strides(network->kernels, tile->rows, tile->columns)};
    if (step->whole.fold && tile->layer == 0) {
        const sbi_activations_t start = folding->entry_gradient;
        const int64_t row = sbi_fold_row_of(network, tile->source) + tile->row;
        gradient.start = start.data + row * start.stride + tile->column;
        gradient.start_strides = (sbi_strides_t){start.stride, SBI_PANEL};
    }
    return gradient;
}

static sbdm_status_t update_tile(void *argument, int64_t task, int worker) {
    const step_t *step = argument;
    const sbi_network_t *network = step->network;
    const tile_t *tile = &step->tiles[task];
    const sbi_weights_t *weights = &network->weights[tile->layer][tile->source];
    const sbi_product_t gradient = gradient_of(step, tile, worker);
    sbi_product(network->kernels, &gradient);

    /* The tile is contiguous within each strip of columns that a row stride spans. */
    const int64_t strip = weights->strides.row;
    const sbi_parameters_t *all = &network->parameters;
    for (int64_t j = 0; j < tile->columns; j += strip) {
        const int64_t at =
            weights->offset + sbi_offset(weights->strides, tile->row, tile->column + j);
        network->kernels->adamw(&step->adamw, tile->rows * strip,
                                (const float *)gradient.c + sbi_offset(gradient.c_strides, 0, j),
                                (sbi_parameters_t){all->weights + at, all->first_moment + at,
                                                   all->second_moment + at, all->average + at});
    }
    return SBDM_OK;
}

static sbdm_status_t gather_or_update(void *argument, int64_t task, int worker) {
    const step_t *step = argument;
    if (task >= step->folding.parts)
        return update_tile(argument, step->waiting_tiles + task - step->folding.parts, worker);
    sbi_fold_step_gather(&step->folding, &step->whole, task);
    return SBDM_OK;
}

/* Counts the tiles, lists them unless `tiles` is NULL, and finds the largest. CBLAS gets whole
 * matrices. */
static int64_t list_tiles(const sbi_network_t *network, tile_t *tiles, int64_t *largest) {
    const bool tuned = sbi_product_is_tuned(network->kernels);
    int64_t count = 0;
    for (int layer = 0; layer < network->layers; layer++) {
        for (sbi_source_t source = 0; source < SBI_SOURCES; source++) {
            const sbi_weights_t *w = &network->weights[layer][source];
            const int64_t rows = tuned ? TILE_ROWS : w->rows;
            const int64_t columns = tuned ? TILE_COLUMNS : sbi_round_up(w->columns, SBI_PANEL);
            *largest = sbi_max(*largest, rows * columns);
            for (int64_t i = 0; i < w->rows; i += rows)
                for (int64_t j = 0; j < w->columns; j += columns, count++)
                    if (tiles)
                        tiles[count] = (tile_t){layer, source,
                                                i,     sbi_min(rows, w->rows - i),
                                                j,     sbi_min(columns, w->columns - j)};
        }
    }
    return count;
}

static sbi_network_age_t next_age(sbi_network_age_t age, double budget_spent) {
    return (sbi_network_age_t){
        age.steps + 1, budget_spent < age.budget_spent ? 1 : age.schedule_steps + 1, budget_spent};
}

static sbi_adamw_t schedule(const sbdm_network_options_t *options, sbi_network_age_t age) {
    const double k = (double)age.schedule_steps, steps = (double)age.steps;
    const double rate = options->learning_rate * fmin(1, k / WARM_UP_STEPS) * 0.5 *
                        (1 + cos(SBI_PI * age.budget_spent));
    const double correction = sqrt(1 - pow(SECOND_DECAY, steps)) / (1 - pow(FIRST_DECAY, steps));
    const double kept = options->averaging > 0 ? pow(1 - 1 / k, options->averaging) : 0;
    return (sbi_adamw_t){.first_decay = (float)FIRST_DECAY,
                         .second_decay = (float)SECOND_DECAY,
                         .step_size = (float)(rate * correction),
                         .epsilon = 1e-8f,
                         .shrink = (float)(1 - rate * options->weight_decay),
                         .average_share = (float)(1 - kept)};
}

static int64_t rows_per_pass(int64_t rows, int threads) {
    const int64_t passes = sbi_round_up(sbi_divide_up(rows, MOST_PASS_ROWS), threads);
    return sbi_max(sbi_divide_up(rows, passes), LEAST_PASS_ROWS);
}

static sbdm_status_t train(sbdm_context_t *context, sbi_network_t *network,
                           const sbdm_batch_t *batch, double *loss) {
    const bool tuned = sbi_product_is_tuned(network->kernels);
    const int64_t rows = batch->rows;
    int64_t largest_tile = 0;
    const int64_t tile_count = list_tiles(network, NULL, &largest_tile);
    step_t step = {
        .network = network,
        .whole = {network, batch, network->parameters.weights, true, NULL, 0, rows, NULL},
        .pass_rows = tuned ? rows_per_pass(rows, context->threads) : rows,
        .adamw = schedule(&network->options, next_age(network->age, batch->budget_spent))};
    step.whole.memory = sbi_take_uncleared(context, &context->scratch,
                                           sbi_pass_floats(network, rows, true), sizeof(float));
    step.row_losses = sbi_scratch(context, rows, sizeof *step.row_losses);
    step.tiles = sbi_scratch(context, tile_count, sizeof *step.tiles);
    if (!step.whole.memory || !step.row_losses || !step.tiles)
        return SBDM_OUT_OF_MEMORY;
    SBI_TRY(sbi_per_worker(context, tuned ? context->threads : 1, largest_tile, sizeof(float),
                           &step.gradients));
    list_tiles(network, step.tiles, &largest_tile);
    SBI_TRY(sbi_fold_step_begin(context, network, rows, &step.folding));
    step.whole.fold = step.folding.parts > 0 ? &step.folding.fold : NULL;
    while (step.whole.fold && step.tiles[step.waiting_tiles].layer <= 1)
        step.waiting_tiles++;

    SBI_TRY(sbi_parallel(context, tuned, sbi_divide_up(rows, step.pass_rows), pass_rows, &step));
    double total = 0;
    for (int64_t i = 0; i < rows; i++)
        total += step.row_losses[i];
    *loss = total / (double)(rows * (batch->row_loss ? 1 : batch->output_columns));
    if (!isfinite(total))
        return SBI_FAIL(context, SBDM_NOT_FINITE, "training diverged: the loss is not finite");
    network->age = next_age(network->age, batch->budget_spent);
    network->fold->current = false;
    SBI_TRY(sbi_parallel(context, tuned, step.folding.parts + tile_count - step.waiting_tiles,
                         gather_or_update, &step));
    return sbi_parallel(context, tuned, step.waiting_tiles, update_tile, &step);
}

sbdm_status_t sbi_network_train_step(sbdm_context_t *context, void *instance,
                                     const sbdm_batch_t *given, double *loss) {
    sbdm_batch_t batch;
    SBI_TRY(sbi_require(context, "loss", loss));
    if (!sbi_network_read_batch(instance, given, &batch) || !batch.targets)
        return SBI_REFUSE(
            context,
            "the batch lacks an array, or does not have the network's shape and 1 to 2^20 rows");
    if (batch.weight_columns != 0 &&
        (!batch.weights ||
         (batch.weight_columns != 1 && batch.weight_columns != batch.output_columns)))
        return SBI_REFUSE(context, "the batch needs one weight for each row or for each output");
    SBI_TRY(sbi_check_real(context, "budget_spent", batch.budget_spent, 0, 1));
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark, train(context, instance, &batch, loss));
}
