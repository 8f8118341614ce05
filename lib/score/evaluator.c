#include "score/evaluator.h"

#include "approx/network.h"
#include "score/form.h"

#include <string.h>

/* Of the noise's spread, the finest scale in a score. It balances rounding and truncation. */
static const double DIFFERENCE_STEP = 1.0 / 256;

/* Gives the next part of a block, or with no block only measures. */
static void *carve(char *block, int64_t *used, int64_t count, size_t size) {
    void *part = block ? block + *used : NULL;
    *used += sbi_round_up(sbi_min(sbi_size_product(count, (int64_t)size), INT64_MAX / 32),
                          SBI_ALIGNMENT);
    return part;
}

static int64_t work_of(const sbi_fit_t *fit) {
    return sbi_max(sbi_table_work(&fit->data), sbi_table_work(&fit->condition));
}

static int64_t lay_out_desk(const sbi_fit_t *fit, int64_t rows, char *block, sbi_desk_t *desk) {
    const sbdm_shape_t *score = &fit->instance.shape, *states = &fit->state_instance.shape;
    const int64_t d = fit->data.dimension,
                  variables = sbi_max(fit->data.states.count, fit->condition.states.count);
    int64_t used = 0;
    desk->times = carve(block, &used, rows, sizeof(float));
    desk->given =
        carve(block, &used, rows * sbi_table_feature_count(&fit->condition), sizeof(float));
    desk->states = carve(block, &used, rows * fit->data.states.count, sizeof(sbi_state_t));
    desk->latent = carve(block, &used, fit->imputes ? rows * d : 0, sizeof(float));
    desk->spreads = carve(block, &used, fit->imputes ? rows * d : 0, sizeof(float));
    desk->roles = carve(block, &used, rows * d, 1);
    desk->conditions = carve(block, &used, rows * score->conditions, sizeof(float));
    desk->inputs =
        carve(block, &used,
              sbi_inputs_are_plain(fit) ? 0 : rows * sbi_max(2 * score->inputs, states->inputs),
              sizeof(float));
    desk->spare = carve(block, &used, rows * sbi_max(2 * d, states->outputs), sizeof(float));
    desk->shown = carve(block, &used, rows * variables, sizeof(sbi_state_t));
    desk->work = carve(block, &used, work_of(fit) + fit->data.columns, sizeof(double));
    return used;
}

sbdm_status_t sbi_evaluator_init_tiled(sbdm_context_t *context, const sbdm_model_t *model,
                                       const sbdm_input_t *condition, sbi_tiling_t tiling,
                                       sbi_evaluator_t *e) {
    const sbi_fit_t *fit = model->fit;
    *e = (sbi_evaluator_t){
        context, model, condition, tiling, sbi_scratch(context, tiling.workers, sizeof *e->desks),
        false};
    if (!e->desks)
        return SBDM_OUT_OF_MEMORY;
    sbi_per_worker_t blocks, scratch[2];
    SBI_TRY(sbi_per_worker(context, tiling.workers, lay_out_desk(fit, tiling.rows, NULL, e->desks),
                           1, &blocks));
    SBI_TRY(sbi_instance_scratch(context, &fit->instance, tiling, &scratch[0]));
    SBI_TRY(sbi_instance_scratch(context, &fit->state_instance, tiling, &scratch[1]));
    for (int worker = 0; worker < tiling.workers; worker++) {
        lay_out_desk(fit, tiling.rows, sbi_worker_block(&blocks, worker), &e->desks[worker]);
        e->desks[worker].scratch =
            sbi_worker_block(&scratch[scratch[1].stride > scratch[0].stride], worker);
    }
    return SBDM_OK;
}

sbdm_status_t sbi_evaluator_init(sbdm_context_t *context, const sbdm_model_t *model,
                                 const sbdm_input_t *condition, int64_t total_rows,
                                 sbi_evaluator_t *e) {
    return sbi_evaluator_init_tiled(
        context, model, condition,
        sbi_tiling(context, sbi_fit_is_concurrent(model->fit), total_rows), e);
}

sbi_row_t sbi_evaluator_row(const sbi_evaluator_t *e, int worker, int64_t i) {
    const sbi_fit_t *fit = e->model->fit;
    const sbi_desk_t *desk = &e->desks[worker];
    const int64_t d = fit->data.dimension;
    return (sbi_row_t){desk->given + i * sbi_table_feature_count(&fit->condition),
                       desk->states + i * fit->data.states.count, desk->roles + i * d,
                       desk->latent + (fit->imputes ? i * d : 0),
                       desk->spreads + (fit->imputes ? i * d : 0)};
}

double *sbi_evaluator_values(const sbi_evaluator_t *e, int worker) {
    return e->desks[worker].work + work_of(e->model->fit);
}

void sbi_evaluator_read_condition(const sbi_evaluator_t *e, int worker, int64_t i, int64_t row) {
    const sbi_fit_t *fit = e->model->fit;
    const sbi_desk_t *desk = &e->desks[worker];
    const int64_t d = fit->data.dimension, variables = fit->data.states.count;
    memset(desk->roles + i * d, SBI_DRAWN, (size_t)d);
    for (int64_t k = 0; k < variables; k++)
        desk->states[i * variables + k] = SBI_HIDDEN;
    if (!e->condition)
        return;
    float *features = desk->given + i * sbi_table_feature_count(&fit->condition);
    sbi_encoding_t encoding = {&(sbi_cells_t){.view = e->condition},
                               e->condition->rows == 1 ? 0 : row, .states = desk->shown,
                               .work = desk->work};
    sbi_table_encode(&fit->condition, &encoding, NULL, features);
    sbi_state_features(&fit->condition.states, desk->shown, features + fit->condition.dimension);
}

static sbi_misfit_t read_cells(const sbi_evaluator_t *e, int worker, int64_t i,
                               const sbi_cells_t *cells, int64_t row, float *latent,
                               double *log_slope) {
    const sbi_table_t *table = &e->model->fit->data;
    const sbi_desk_t *desk = &e->desks[worker];
    sbi_encoding_t encoding = {
        cells, row, false, desk->states + i * table->states.count, log_slope, .work = desk->work};
    return sbi_table_encode(table, &encoding, sbi_evaluator_row(e, worker, i).condition, latent);
}

sbi_misfit_t sbi_evaluator_read_row(const sbi_evaluator_t *e, int worker, int64_t i,
                                    const sbdm_input_t *rows, int64_t row, float *latent,
                                    double *log_slope) {
    return read_cells(e, worker, i, &(sbi_cells_t){.view = rows}, row, latent, log_slope);
}

void sbi_evaluator_read_known(const sbi_evaluator_t *e, int worker, int64_t i,
                              const sbi_cells_t *cells, int64_t row) {
    const sbi_fit_t *fit = e->model->fit;
    const sbi_desk_t *desk = &e->desks[worker];
    const int64_t d = fit->data.dimension;
    read_cells(e, worker, i, cells, row, desk->latent + i * d, NULL);
    for (int64_t k = 0; k < d; k++)
        if (!sbi_is_missing(cells, row, sbi_column_of(&fit->data, k)))
            desk->roles[i * d + k] = SBI_KNOWN;
    sbi_mark_numberless(fit, sbi_evaluator_row(e, worker, i).states, desk->roles + i * d);
}

void sbi_evaluator_settle(const sbi_evaluator_t *e, int worker, int64_t i) {
    const sbi_fit_t *fit = e->model->fit;
    const sbi_desk_t *desk = &e->desks[worker];
    const sbi_row_t row = sbi_evaluator_row(e, worker, i);
    if (fit->data.dimension == 0)
        return;
    sbi_mark_numberless(fit, row.states, desk->roles + i * fit->data.dimension);
    sbi_write_score_conditions(fit, &row, desk->conditions + i * fit->instance.shape.conditions);
}

void sbi_evaluator_swap_rows(const sbi_evaluator_t *e, int worker, int64_t i, int64_t j) {
    const sbi_fit_t *fit = e->model->fit;
    const sbi_desk_t *desk = &e->desks[worker];
    sbi_swap_entries(desk->roles, (size_t)fit->data.dimension, i, j);
    sbi_swap_entries(desk->states, (size_t)fit->data.states.count * sizeof *desk->states, i, j);
    sbi_swap_entries(desk->conditions, (size_t)fit->instance.shape.conditions * sizeof(float), i,
                     j);
}

/* Copies the rows, with 0 in every dimension that is not drawn. */
static void keep_drawn(const sbi_evaluator_t *e, int worker, int64_t rows, const float *from,
                       float *to) {
    const uint8_t *roles = e->desks[worker].roles;
    for (int64_t i = 0; i < rows * e->model->fit->data.dimension; i++)
        to[i] = roles[i] == SBI_DRAWN ? from[i] : 0;
}

static void write_inputs(const sbi_evaluator_t *e, int worker, int64_t rows, sbi_times_t times,
                         const float *points) {
    const sbi_fit_t *fit = e->model->fit;
    const sbi_desk_t *desk = &e->desks[worker];
    const bool plain = sbi_inputs_are_plain(fit);
    double level = 0;
    for (int64_t i = 0; i < rows; i++) {
        if (i == 0 || times.by_row) {
            level = e->model->pretrained ? 0 : sbi_level_at(times.values[i]);
            desk->times[i] =
                e->model->pretrained ? (float)times.values[i] : sbi_time_coordinate(log(level));
        } else {
            desk->times[i] = desk->times[0];
        }
        const sbi_row_t row = sbi_evaluator_row(e, worker, i);
        if (!plain)
            sbi_write_score_inputs(fit, &row, points + i * fit->data.dimension, level,
                                   desk->inputs + i * fit->instance.shape.inputs);
    }
}

static sbdm_batch_t batch_of(const sbi_evaluator_t *e, int worker, int64_t rows,
                             const float *points, float *outputs) {
    const sbi_desk_t *desk = &e->desks[worker];
    sbdm_batch_t batch = sbi_instance_batch(e->context, &e->model->fit->instance, rows);
    batch.times = desk->times;
    batch.inputs = sbi_inputs_are_plain(e->model->fit) ? points : desk->inputs;
    batch.conditions = batch.condition_columns ? desk->conditions : NULL;
    batch.outputs = outputs;
    batch.rough = e->rough;
    batch.scratch = desk->scratch;
    return batch;
}

/* The relative score is linear in the point and the approximator's output, and so is its
 * derivative. */
static void to_relative_score(const sbi_evaluator_t *e, int worker, int64_t rows, sbi_times_t times,
                              const float *points, float *outputs) {
    const int64_t length = (times.by_row ? 1 : rows) * e->model->fit->data.dimension;
    for (int64_t run = 0; run < (times.by_row ? rows : 1); run++) {
        const sbi_ou_t at = sbi_ou_at(times.values[run]);
        const sbi_velocity_t form = sbi_velocity_from(e->model->options.form, at);
        const float from_point = (float)(2 * form.point * at.a / at.s),
                    from_output = (float)(2 * form.output * at.a / at.s);
        for (int64_t i = run * length; i < (run + 1) * length; i++)
            outputs[i] = from_point * points[i] + from_output * outputs[i];
    }
    if (!sbi_inputs_are_plain(e->model->fit))
        keep_drawn(e, worker, rows, outputs, outputs);
}

sbdm_status_t sbi_evaluator_score(const sbi_evaluator_t *e, int worker, int64_t rows,
                                  sbi_times_t times, const float *points, float *scores) {
    if (e->model->fit->data.dimension == 0)
        return SBDM_OK;
    write_inputs(e, worker, rows, times, points);
    const sbdm_batch_t batch = batch_of(e, worker, rows, points, scores);
    SBI_TRY(sbi_instance_evaluate(e->context, &e->model->fit->instance, &batch));
    to_relative_score(e, worker, rows, times, points, scores);
    return SBDM_OK;
}

static sbdm_status_t derive_exactly(const sbi_evaluator_t *e, int worker, int64_t rows,
                                    sbi_times_t times, const float *points, bool again,
                                    const float *directions, float *products) {
    const sbi_fit_t *fit = e->model->fit;
    const sbi_desk_t *desk = &e->desks[worker];
    const int64_t d = fit->data.dimension, width = fit->instance.shape.inputs;
    const bool plain = sbi_inputs_are_plain(fit);
    if (!again)
        write_inputs(e, worker, rows, times, points);
    sbdm_batch_t batch = batch_of(e, worker, rows, points, desk->spare + rows * d);
    /* A user's approximator may pass the batch on, with scratch that it has used since. */
    batch.same_inputs = again && fit->instance.slots.input_gradient == sbi_network_input_gradient;
    if (!plain)
        keep_drawn(e, worker, rows, directions, desk->spare);
    batch.cotangents = plain ? directions : desk->spare;
    batch.input_gradients = plain ? products : desk->inputs + rows * width;
    SBI_TRY(sbi_check_callback(e->context, "the approximator's input_gradient",
                               fit->instance.slots.input_gradient(fit->instance.self, &batch)));
    for (int64_t i = 0; !plain && i < rows; i++)
        sbi_pull_back_inputs(fit, desk->roles + i * d, batch.inputs + i * width,
                             batch.input_gradients + i * width, products + i * d);
    to_relative_score(e, worker, rows, times, directions, products);
    return SBDM_OK;
}

/* A power of two is added to a float32 point without rounding, unless the point is huge. */
static float difference_step(sbi_times_t times, int64_t row) {
    return ldexpf(1, ilogb(DIFFERENCE_STEP * sbi_ou_at(times.values[times.by_row ? row : 0]).s));
}

sbdm_status_t sbi_evaluator_derivative(const sbi_evaluator_t *e, int worker, int64_t rows,
                                       sbi_times_t times, const float *points, bool again,
                                       const float *directions, float *products) {
    if (e->model->fit->instance.slots.input_gradient)
        return derive_exactly(e, worker, rows, times, points, again, directions, products);
    const int64_t d = e->model->fit->data.dimension;
    float *moved = e->desks[worker].spare, *behind = moved + rows * d;
    for (int side = -1; side <= 1; side += 2) {
        for (int64_t i = 0; i < rows; i++) {
            const float step = (float)side * difference_step(times, i);
            for (int64_t j = i * d; j < (i + 1) * d; j++)
                moved[j] = points[j] + step * directions[j];
        }
        SBI_TRY(sbi_evaluator_score(e, worker, rows, times, moved, side < 0 ? behind : products));
    }
    for (int64_t i = 0; i < rows; i++) {
        const float span = 2 * difference_step(times, i);
        for (int64_t j = i * d; j < (i + 1) * d; j++)
            products[j] = (products[j] - behind[j]) / span;
    }
    return SBDM_OK;
}
