/* One training step. First the threads share the rows, and take them forward and back. Then the
 * optimizer's tasks share the weights, and each sums its own gradient over the whole batch. No sum
 * is split between threads, so their number changes no bit. */
#include "approx/network_pass.h"

#include <math.h>

enum {
    WARM_UP_STEPS = 100,
    MOST_PASS_ROWS = 128,
    LEAST_PASS_ROWS = 6,
};

static const double FIRST_DECAY = 0.85, SECOND_DECAY = 0.99;

/* The rate is level at first, and falls over this last share of the budget. The power leaves time
 * at low rates, which sharp structure needs. */
static const double FALLING_SHARE = 0.8, FALLING_POWER = 1.5;

typedef struct {
    sbi_pass_t whole;
    int64_t pass_rows;
    float *row_losses;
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

/* For a window within one source, whose rows start at `source_row` of the layer's. */
static void source_gradient(const step_t *step, sbi_window_t w, sbi_source_t source,
                            int64_t source_row, float *values, sbi_strides_t strides) {
    const sbi_activations_t input = sbi_pass_input(&step->whole, w.matrix, source),
                            delta = sbi_pass_delta(&step->whole, w.matrix);
    const sbi_product_t gradient = {.low_precision =
                                        sbi_pass_may_round(&step->whole, w.matrix, source),
                                    .rows = w.rows,
                                    .depth = step->whole.rows,
                                    .panels = sbi_divide_up(w.columns, SBI_PANEL),
                                    .a = input.data + w.row - source_row,
                                    .a_row = 1,
                                    .a_depth = input.stride,
                                    .b = delta.data + w.column,
                                    .b_strides = {delta.stride, SBI_PANEL},
                                    .c = values,
                                    .c_strides = strides};
    sbi_product(step->whole.network->kernels, &gradient);
}

static void gradient(const void *owner, sbi_window_t window, float *values, sbi_strides_t strides) {
    const step_t *step = owner;
    const sbi_weights_t *sources = step->whole.network->weights[window.matrix];
    int64_t first = 0;
    for (sbi_source_t source = 0; source < SBI_SOURCES; first += sources[source++].rows) {
        sbi_window_t part = window;
        part.row = sbi_max(window.row, first);
        part.rows = sbi_min(window.row + window.rows, first + sources[source].rows) - part.row;
        if (part.rows > 0)
            source_gradient(step, part, source, first,
                            values + (part.row - window.row) * strides.row, strides);
    }
}

static sbi_adam_t schedule(const sbdm_network_options_t *options, sbi_network_age_t age) {
    const double k = (double)age.steps;
    const double rate = options->learning_rate * fmin(1, k / WARM_UP_STEPS) *
                        pow(fmin(1, (1 - age.budget_spent) / FALLING_SHARE), FALLING_POWER);
    const double correction = sqrt(1 - pow(SECOND_DECAY, k)) / (1 - pow(FIRST_DECAY, k));
    const double kept = options->averaging > 0 ? pow(1 - 1 / k, options->averaging) : 0;
    return (sbi_adam_t){.first_decay = (float)FIRST_DECAY,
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
    step_t step = {.whole = {network, batch, network->optimizer.weights, true, NULL, 0, rows, NULL},
                   .pass_rows = tuned ? rows_per_pass(rows, context->threads) : rows};
    step.whole.memory = sbi_take_uncleared(context, &context->scratch,
                                           sbi_pass_floats(network, rows, true), sizeof(float));
    step.row_losses = sbi_scratch(context, rows, sizeof *step.row_losses);
    if (!step.whole.memory || !step.row_losses)
        return SBDM_OUT_OF_MEMORY;
    SBI_TRY(sbi_parallel(context, tuned, sbi_divide_up(rows, step.pass_rows), pass_rows, &step));
    double total = 0;
    for (int64_t i = 0; i < rows; i++)
        total += step.row_losses[i];
    *loss = total / (double)(rows * (batch->row_loss ? 1 : batch->output_columns));
    if (!isfinite(total))
        return SBI_FAIL(context, SBDM_NOT_FINITE, "training diverged: the loss is not finite");

    const sbi_network_age_t age = {network->age.steps + 1, .budget_spent = batch->budget_spent};
    const sbi_update_t update = {schedule(&network->options, age), age.steps, &step, gradient};
    SBI_TRY(sbi_optimizer_step(context, &network->optimizer, &update));
    network->age = age;
    network->fold->current = false;
    return SBDM_OK;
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
    sbi_network_t *network = instance;
    if (batch.budget_spent < network->age.budget_spent)
        sbi_network_restart(network);
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark, train(context, network, &batch, loss));
}
