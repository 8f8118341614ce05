#include "score/evaluator.h"

#include "score/form.h"
#include "score/gaps.h"

#include <string.h>

/* Of the noise's spread, the finest scale in a score. It balances rounding and truncation. */
static const double DIFFERENCE_STEP = 1.0 / 256;

sbdm_status_t sbi_evaluator_init_tiled(sbdm_context_t *context, const sbdm_model_t *model,
                                       const sbdm_input_t *condition, sbi_tiling_t tiling,
                                       sbi_evaluator_t *e) {
    const sbi_fit_t *fit = model->fit;
    const int64_t work = fit->data.columns + sbi_max(sbi_transform_work(&fit->data),
                                                     sbi_transform_work(&fit->condition));
    *e = (sbi_evaluator_t){context, model,      condition,
                           tiling,  .draws = 1, .feature_count = sbi_feature_count(fit)};
    SBI_TRY(sbi_per_worker(context, tiling.workers, tiling.rows, sizeof(float), &e->times));
    SBI_TRY(sbi_per_worker(context, tiling.workers, tiling.rows * e->feature_count, sizeof(float),
                           &e->features));
    SBI_TRY(sbi_per_worker(context, tiling.workers, 2 * tiling.rows * fit->data.dimension,
                           sizeof(float), &e->spare));
    SBI_TRY(sbi_per_worker(context, tiling.workers, work, sizeof(double), &e->work));
    return sbi_instance_scratch(context, &fit->instance, tiling, &e->scratch);
}

sbdm_status_t sbi_evaluator_init(sbdm_context_t *context, const sbdm_model_t *model,
                                 const sbdm_input_t *condition, int64_t total_rows,
                                 sbi_evaluator_t *e) {
    return sbi_evaluator_init_tiled(
        context, model, condition,
        sbi_tiling(context, model->fit->instance.slots.concurrent, total_rows), e);
}

float *sbi_evaluator_condition(const sbi_evaluator_t *e, int worker, int64_t row) {
    return (float *)sbi_worker_block(&e->features, worker) + row * e->feature_count;
}

void sbi_evaluator_begin(const sbi_evaluator_t *e, int worker, int64_t first, int64_t rows) {
    const sbi_fit_t *fit = e->model->fit;
    double *work = sbi_worker_block(&e->work, worker);
    memset(sbi_evaluator_condition(e, worker, 0), 0,
           (size_t)(rows * e->feature_count) * sizeof(float));
    for (int64_t i = 0; i < rows; i++) {
        float *features = sbi_evaluator_condition(e, worker, i);
        const int64_t row = (first + i) / e->draws;
        if (e->condition)
            sbi_transform_encode(&fit->condition, e->condition, e->condition->rows == 1 ? 0 : row,
                                 NULL, features, work);
        if (e->known)
            sbi_describe_gaps(&fit->data, e->known, e->missing, row,
                              features + fit->condition.dimension, work);
    }
}

/* Copies the rows, with 0 in every known cell. */
static void blank_known(const sbi_evaluator_t *e, int worker, int64_t rows, const float *from,
                        float *to) {
    const int64_t d = e->model->fit->data.dimension;
    for (int64_t i = 0; i < rows; i++) {
        const float *known = sbi_evaluator_condition(e, worker, i) +
                             e->model->fit->condition.dimension + SBI_GAP_KNOWN * d;
        for (int64_t k = 0; k < d; k++)
            to[i * d + k] = known[k] != 0 ? 0 : from[i * d + k];
    }
}

static sbdm_batch_t batch_at(const sbi_evaluator_t *e, int worker, int64_t rows, sbi_times_t times,
                             const float *points, float *outputs) {
    float *coordinates = sbi_worker_block(&e->times, worker);
    for (int64_t i = 0; i < rows; i++)
        coordinates[i] = i > 0 && !times.by_row ? coordinates[0]
                         : e->model->pretrained
                             ? (float)times.values[i]
                             : sbi_time_coordinate(log(sbi_level_at(times.values[i])));
    sbdm_batch_t batch = sbi_instance_batch(&e->model->fit->instance, rows);
    batch.times = coordinates;
    batch.inputs = points;
    batch.conditions = batch.condition_columns ? sbi_evaluator_condition(e, worker, 0) : NULL;
    batch.outputs = outputs;
    batch.scratch = sbi_worker_block(&e->scratch, worker);
    return batch;
}

/* The relative score is linear in the point and the approximator's output, and so is its
 * derivative. */
static void to_relative_score(const sbi_evaluator_t *e, int64_t rows, sbi_times_t times,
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
}

sbdm_status_t sbi_evaluator_score(const sbi_evaluator_t *e, int worker, int64_t rows,
                                  sbi_times_t times, const float *points, float *scores) {
    if (e->model->fit->data.dimension == 0)
        return SBDM_OK;
    sbdm_batch_t batch = batch_at(e, worker, rows, times, points, scores);
    if (e->known) {
        blank_known(e, worker, rows, points, sbi_worker_block(&e->spare, worker));
        batch.inputs = sbi_worker_block(&e->spare, worker);
    }
    SBI_TRY(sbi_instance_evaluate(e->context, &e->model->fit->instance, &batch));
    to_relative_score(e, rows, times, points, scores);
    if (e->known)
        blank_known(e, worker, rows, scores, scores);
    return SBDM_OK;
}

/* A power of two is added to a float32 point without rounding, unless the point is huge. */
static float difference_step(sbi_times_t times, int64_t row) {
    return ldexpf(1, ilogb(DIFFERENCE_STEP * sbi_ou_at(times.values[times.by_row ? row : 0]).s));
}

sbdm_status_t sbi_evaluator_derivative(const sbi_evaluator_t *e, int worker, int64_t rows,
                                       sbi_times_t times, const float *points,
                                       const float *directions, float *products) {
    const sbi_instance_t *instance = &e->model->fit->instance;
    const int64_t d = e->model->fit->data.dimension;
    float *moved = sbi_worker_block(&e->spare, worker), *behind = moved + rows * d;
    if (instance->slots.input_gradient) {
        sbdm_batch_t batch = batch_at(e, worker, rows, times, points, behind);
        batch.cotangents = directions;
        batch.input_gradients = products;
        SBI_TRY(sbi_check_callback(e->context, "the approximator's input_gradient",
                                   instance->slots.input_gradient(instance->self, &batch)));
        to_relative_score(e, rows, times, directions, products);
        return SBDM_OK;
    }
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
