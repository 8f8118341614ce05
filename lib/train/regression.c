#include "train/regression.h"

#include "core/cpu.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* A validation loss this many times that of a zero output is no longer just a bad fit, unless it
 * is still below the targets' usual size of 1. */
static const double DIVERGED = 100;

typedef struct {
    sbdm_context_t *context;
    sbi_instance_t *instance;
    const sbi_regression_t *regression;
    sbi_record_t *record;
    sbi_history_t history;
    double start_time;

    sbi_examples_t batch;
    sbi_examples_t validation;
    sbi_examples_t stand_in; /* for the batch, where its loss comes as targets */
    float *outputs;
    double loss_limit;
    int64_t loss_rows;
    double *row_losses;
    double *example_losses;

    bool can_go_back; /* and has held-out rows to judge by */
    sbi_mark_t before_state;
    void *best_state;
    size_t state_bytes;
    double least_loss;

    double *least_row_losses;
    double *first_row_losses;
    double loss_sum; /* since the last checkpoint */
} loop_t;

static int64_t weight_columns(const loop_t *loop) {
    return loop->regression->weights_by_element ? loop->instance->shape.outputs : 1;
}

static sbdm_status_t take_examples(const loop_t *loop, int64_t rows, sbi_examples_t *e) {
    sbdm_context_t *context = loop->context;
    const sbdm_shape_t *shape = &loop->instance->shape;
    e->rows = rows;
    e->times = sbi_scratch(context, rows, sizeof(float));
    e->inputs = sbi_scratch(context, rows * shape->inputs, sizeof(float));
    e->conditions = sbi_scratch(context, rows * shape->conditions, sizeof(float));
    e->targets = sbi_scratch(context, rows * shape->outputs, sizeof(float));
    e->weights = sbi_scratch(context, rows * weight_columns(loop), sizeof(float));
    if (!e->times || !e->inputs || !e->conditions || !e->targets || !e->weights)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t i = 0; i < rows * weight_columns(loop); i++)
        e->weights[i] = 1;
    return SBDM_OK;
}

static sbdm_batch_t batch_of(const loop_t *loop, const sbi_examples_t *examples) {
    sbdm_batch_t batch = sbi_instance_batch(loop->context, loop->instance, examples->rows);
    batch.times = examples->times;
    batch.inputs = examples->inputs;
    batch.conditions = batch.condition_columns ? examples->conditions : NULL;
    return batch;
}

static double example_loss(const loop_t *loop, int64_t i) {
    const sbi_regression_t *regression = loop->regression;
    const int64_t columns = loop->instance->shape.outputs;
    const float *targets = loop->validation.targets + i * columns,
                *weights = loop->validation.weights + i * weight_columns(loop);
    float *outputs = loop->outputs + i * columns;
    if (regression->row_loss)
        return regression->row_loss(regression->owner, targets, weights, outputs);
    double squares = 0;
    for (int64_t j = 0; j < columns; j++)
        squares += weights[regression->weights_by_element ? j : 0] *
                   sbi_square((double)outputs[j] - targets[j]);
    return squares / (double)columns;
}

static sbdm_status_t judge_examples(void *argument, int64_t part, int worker) {
    (void)worker;
    const loop_t *loop = argument;
    for (int64_t i = part * SBI_DRAW_ROWS;
         i < sbi_min((part + 1) * SBI_DRAW_ROWS, loop->validation.rows); i++)
        loop->example_losses[i] = example_loss(loop, i) / (double)loop->validation.rows;
    return SBDM_OK;
}

/* Also splits the loss by validation row. */
static double validation_loss(loop_t *loop) {
    (void)sbi_parallel(loop->context, loop->instance->slots.concurrent,
                       sbi_divide_up(loop->validation.rows, SBI_DRAW_ROWS), judge_examples, loop);
    memset(loop->row_losses, 0, (size_t)loop->loss_rows * sizeof *loop->row_losses);
    double total = 0;
    for (int64_t i = 0; i < loop->validation.rows; i++) {
        loop->row_losses[i / 2 % loop->loss_rows] += loop->example_losses[i];
        total += loop->example_losses[i];
    }
    return total;
}

static sbi_change_t change_from(const loop_t *loop, const double *earlier, double change) {
    double variance = 0;
    for (int64_t i = 0; i < loop->loss_rows; i++)
        variance += sbi_square(loop->row_losses[i] - earlier[i] - change / (double)loop->loss_rows);
    return (sbi_change_t){change, sqrt(variance)};
}

static bool is_kept(const loop_t *loop, double loss) {
    const sbdm_training_report_t *report = &loop->record->report;
    return report->steps == 0 ||
           sbi_keeps(&(sbi_checkpoint_t){
               change_from(loop, loop->least_row_losses, loss - loop->least_loss),
               change_from(loop, loop->first_row_losses, loss - report->first_loss),
               loop->loss_rows, loop->regression->must_prove_gain && loop->can_go_back,
               loop->regression->must_learn});
}

static sbdm_status_t diverged(const loop_t *loop, const char *which, double loss) {
    return SBI_FAIL(loop->context, SBDM_NOT_FINITE,
                    "training diverged: the %s loss is %g at step %" PRId64, which, loss,
                    loop->record->report.steps);
}

static sbdm_status_t keep_if_best(loop_t *loop, double loss) {
    sbdm_training_report_t *report = &loop->record->report;
    if (report->steps == 0)
        memcpy(loop->first_row_losses, loop->row_losses, (size_t)loop->loss_rows * sizeof(double));
    const bool best = is_kept(loop, loss);
    if (loss < loop->least_loss && (report->steps > 0 || !loop->regression->must_learn)) {
        loop->least_loss = loss;
        memcpy(loop->least_row_losses, loop->row_losses, (size_t)loop->loss_rows * sizeof(double));
    }
    if (best || loss == loop->least_loss)
        loop->history.best_share = loop->history.checkpoint_share;
    if (best || !loop->can_go_back) {
        report->best_loss = loss;
        report->best_step = report->steps;
    }
    if (!best || !loop->can_go_back)
        return SBDM_OK;
    sbi_scratch_end(loop->context, loop->before_state, SBDM_OK);
    return sbi_instance_save(loop->context, loop->instance, &loop->best_state, &loop->state_bytes);
}

static sbdm_status_t checkpoint(loop_t *loop) {
    sbdm_training_report_t *report = &loop->record->report;
    sbdm_batch_t batch = batch_of(loop, &loop->validation);
    batch.outputs = loop->outputs;
    SBI_TRY(sbi_instance_evaluate_all(loop->context, loop->instance, &batch));
    const double loss = validation_loss(loop);
    if (report->steps == 0) {
        report->first_loss = loss;
        loop->loss_limit = fmax(loop->loss_limit, DIVERGED * loss);
    }
    if (!isfinite(loss) || loss > loop->loss_limit)
        return diverged(loop, "validation", loss);
    if (loop->regression->review)
        loop->regression->review(loop->regression->owner, &loop->validation, loop->outputs);

    const int64_t steps = report->steps - loop->history.checkpoint_step;
    double *point = loop->record->curve[report->checkpoints++];
    point[0] = (double)report->steps;
    point[1] = steps ? loop->loss_sum / (double)steps : loss;
    point[2] = loss;
    loop->loss_sum = 0;
    loop->history.checkpoint_step = report->steps;
    loop->history.checkpoint_share = sbi_share_spent(&loop->history);
    return keep_if_best(loop, loss);
}

static sbdm_status_t draw_part(void *argument, int64_t part, int worker) {
    const loop_t *loop = argument;
    const sbi_examples_t *all = &loop->batch;
    const int64_t i = part * SBI_DRAW_ROWS;
    const sbi_examples_t examples =
        sbi_some_examples(all, &loop->instance->shape, weight_columns(loop), i,
                          sbi_min(SBI_DRAW_ROWS, all->rows - i));
    const int64_t first = loop->record->report.steps * sbi_round_up(all->rows, 2) + i;
    loop->regression->draw(loop->regression->owner, worker, first, &examples);
    return SBDM_OK;
}

static bool gives_loss_as_targets(const loop_t *loop) {
    return loop->regression->row_loss && !(loop->instance->slots.abilities & SBDM_ABILITY_ROW_LOSS);
}

/* At the output o, a loss with the gradient g pulls as does a weight of |g| on the target
 * o − sign g. */
static sbdm_status_t train_on_stand_in(const loop_t *loop, sbdm_batch_t batch, double *loss) {
    const sbi_examples_t *e = &loop->stand_in;
    const int64_t columns = batch.output_columns;
    sbdm_batch_t query = batch_of(loop, &loop->batch);
    query.outputs = e->targets;
    SBI_TRY(sbi_instance_evaluate_all(loop->context, loop->instance, &query));
    float *gradients = memcpy(e->weights, e->targets, (size_t)(e->rows * columns) * sizeof(float));
    *loss = 0;
    for (int64_t i = 0; i < e->rows * columns; i += columns)
        *loss +=
            batch.row_loss(batch.loss_user, batch.targets + i, batch.weights + i, gradients + i) /
            (double)e->rows;
    for (int64_t i = 0; i < e->rows * columns; i++) {
        e->targets[i] -= copysignf(1, gradients[i]);
        e->weights[i] = fabsf(gradients[i]);
    }
    batch.targets = e->targets;
    batch.weights = e->weights;
    batch.row_loss = NULL;
    batch.loss_user = NULL;
    return sbi_instance_train(loop->context, loop->instance, &batch, &(double){0});
}

static sbdm_status_t take_step(loop_t *loop, double *loss) {
    if (loop->regression->prepare)
        SBI_TRY(loop->regression->prepare(loop->regression->owner,
                                          loop->record->report.steps * loop->batch.rows));
    /* Beside an approximator that runs its own threads, ours stay asleep. */
    SBI_TRY(sbi_parallel(loop->context, loop->instance->slots.concurrent,
                         sbi_divide_up(loop->batch.rows, SBI_DRAW_ROWS), draw_part, loop));
    sbdm_batch_t batch = batch_of(loop, &loop->batch);
    batch.targets = loop->batch.targets;
    batch.weights = loop->batch.weights;
    batch.weight_columns = weight_columns(loop);
    batch.budget_spent = sbi_share_spent(&loop->history);
    batch.rough = sbi_may_round(loop->context);
    batch.row_loss = loop->regression->row_loss;
    batch.loss_user = batch.row_loss ? loop->regression->owner : NULL;
    SBI_TRY(gives_loss_as_targets(loop)
                ? train_on_stand_in(loop, batch, loss)
                : sbi_instance_train(loop->context, loop->instance, &batch, loss));
    loop->history.steps = ++loop->record->report.steps;
    loop->history.seconds = sbi_seconds() - loop->start_time;
    loop->loss_sum += *loss;
    return isfinite(*loss) ? SBDM_OK : diverged(loop, "training", *loss);
}

/* Ends with the report's `stop` set, unless it fails. */
static sbdm_status_t iterate(loop_t *loop) {
    sbdm_training_report_t *report = &loop->record->report;
    sbi_history_t *history = &loop->history;
    SBI_TRY(checkpoint(loop));
    while (report->stop == SBDM_STOP_NOTHING_TO_LEARN) {
        double loss = 0;
        SBI_TRY(take_step(loop, &loss));
        const double spent = sbi_share_spent(history);
        if (sbi_progress(loop->context, SBDM_STAGE_TRAINING, report->steps, spent, loss) != SBDM_OK)
            report->stop = SBDM_STOP_CANCELLED;
        else if (spent >= 1)
            report->stop = sbi_reason_to_stop(history);
        else if (!sbi_checkpoint_is_due(history))
            continue;
        SBI_TRY(checkpoint(loop));
        if (sbi_starts_cooling(history))
            history->cooling_from = spent;
    }
    return SBDM_OK;
}

static sbdm_status_t prepare(loop_t *loop) {
    sbdm_context_t *context = loop->context;
    const sbi_instance_t *instance = loop->instance;
    const int64_t batch_rows = instance->shape.batch_rows,
                  examples = sbi_validation_examples(&instance->shape);
    SBI_TRY(take_examples(loop, batch_rows, &loop->batch));
    if (gives_loss_as_targets(loop))
        SBI_TRY(take_examples(loop, batch_rows, &loop->stand_in));
    SBI_TRY(take_examples(loop, examples, &loop->validation));
    loop->outputs = sbi_scratch(context, examples * instance->shape.outputs, sizeof(float));
    loop->loss_rows = sbi_clamp(loop->regression->validation_rows, 1, examples / 2);
    loop->row_losses = sbi_scratch(context, loop->loss_rows, sizeof(double));
    loop->least_row_losses = sbi_scratch(context, 2 * loop->loss_rows, sizeof(double));
    loop->example_losses = sbi_scratch(context, examples, sizeof(double));
    if (!loop->outputs || !loop->row_losses || !loop->least_row_losses || !loop->example_losses)
        return SBDM_OUT_OF_MEMORY;
    loop->first_row_losses = loop->least_row_losses + loop->loss_rows;
    loop->regression->draw_validation(loop->regression->owner, &loop->validation);
    loop->loss_limit = fmax(1, DIVERGED * validation_loss(loop));

    loop->can_go_back = instance->slots.save && loop->regression->validation_rows > 0;
    loop->before_state = sbi_scratch_begin(context);
    return SBDM_OK;
}

static sbdm_status_t train(loop_t *loop) {
    sbdm_training_report_t *report = &loop->record->report;
    SBI_TRY(prepare(loop));
    SBI_TRY(iterate(loop));
    if (report->best_step != report->steps)
        SBI_TRY(
            sbi_instance_load(loop->context, loop->instance, loop->best_state, loop->state_bytes));
    report->seconds = sbi_seconds() - loop->start_time;
    return SBDM_OK;
}

/* Without `create`, the instance also serves the handle's earlier fit, which a failure must spare.
 */
static sbdm_status_t train_or_undo(loop_t *loop) {
    if (loop->instance->owned || !loop->instance->slots.save)
        return train(loop);
    void *state;
    size_t bytes;
    SBI_TRY(sbi_instance_save(loop->context, loop->instance, &state, &bytes));
    const sbdm_status_t status = train(loop);
    if (status != SBDM_OK)
        SBI_TRY(sbi_instance_load(loop->context, loop->instance, state, bytes));
    return status;
}

void sbi_record_no_steps(sbi_record_t *record, sbdm_stop_t stop, int64_t training_rows) {
    record->report = (sbdm_training_report_t){.size = sizeof record->report,
                                              .stop = stop,
                                              .checkpoints = 1,
                                              .training_rows = training_rows};
}

sbdm_status_t sbi_make_learner(sbdm_context_t *context, sbi_learner_t l,
                               const sbdm_training_options_t *options, sbi_instance_t *instance) {
    sbdm_approximator_t slots;
    SBI_TRY(sbi_choose_class(context, l.users, l.network, &slots));
    l.problem.threads = context->threads;
    l.problem.abilities = slots.abilities;
    const sbdm_shape_t shape = sbi_size_run(l.problem, options, l.shape);
    return l.earlier ? sbi_instance_clone(context, &slots, l.earlier, shape, instance)
                     : sbi_instance_create(context, &slots, &shape, instance);
}

sbdm_status_t sbi_train(sbdm_context_t *context, sbi_instance_t *instance,
                        const sbi_regression_t *regression, const sbdm_training_options_t *options,
                        sbi_record_t *record) {
    record->report = (sbdm_training_report_t){.size = sizeof record->report,
                                              .training_rows = regression->training_rows,
                                              .validation_rows = regression->validation_rows};
    const bool has_budget = options->steps > 0 || options->seconds > 0;
    loop_t loop = {context,
                   instance,
                   regression,
                   record,
                   {has_budget ? options->steps : instance->shape.steps, options->seconds,
                    .patience = regression->validation_rows > 0 ? options->patience : 1},
                   .start_time = sbi_seconds(),
                   .least_loss = INFINITY};
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark, train_or_undo(&loop));
}
