#include "score/evaluator.h"

#include "score/form.h"

sbdm_status_t sbi_evaluator_init(sbdm_context_t *context, const sbdm_model_t *model,
                                 const sbdm_input_t *condition, int64_t total_rows,
                                 sbi_evaluator_t *e) {
    const sbi_fit_t *fit = model->fit;
    const sbi_tiling_t tiling = sbi_tiling(context, fit->instance.slots.concurrent, total_rows);
    const int64_t work =
        sbi_max(sbi_transform_work(&fit->data), sbi_transform_work(&fit->condition));
    *e = (sbi_evaluator_t){context, model, condition, .tiling = tiling};
    SBI_TRY(sbi_per_worker(context, tiling.workers, tiling.rows, sizeof(float), &e->times));
    SBI_TRY(sbi_per_worker(context, tiling.workers, tiling.rows * fit->condition.dimension,
                           sizeof(float), &e->conditions));
    SBI_TRY(sbi_per_worker(context, tiling.workers, work, sizeof(double), &e->work));
    return sbi_instance_scratch(context, &fit->instance, tiling, &e->scratch);
}

float *sbi_evaluator_condition(const sbi_evaluator_t *e, int worker, int64_t row) {
    return (float *)sbi_worker_block(&e->conditions, worker) +
           row * e->model->fit->condition.dimension;
}

void sbi_evaluator_begin(const sbi_evaluator_t *e, int worker, int64_t first, int64_t rows) {
    for (int64_t i = 0; e->condition && i < rows; i++)
        sbi_transform_encode(
            &e->model->fit->condition, e->condition, e->condition->rows == 1 ? 0 : first + i, NULL,
            sbi_evaluator_condition(e, worker, i), sbi_worker_block(&e->work, worker));
}

sbdm_status_t sbi_evaluator_score(const sbi_evaluator_t *e, int worker, int64_t rows, double time,
                                  const float *points, float *scores) {
    const sbi_instance_t *instance = &e->model->fit->instance;
    if (e->model->fit->data.dimension == 0)
        return SBDM_OK;
    const sbi_ou_t at = sbi_ou_at(time);
    const double level = at.s / at.a;
    const float coordinate = e->model->pretrained ? (float)time : sbi_time_coordinate(log(level));
    float *times = sbi_worker_block(&e->times, worker);
    for (int64_t i = 0; i < rows; i++)
        times[i] = coordinate;

    sbdm_batch_t batch = sbi_instance_batch(instance, rows);
    batch.times = times;
    batch.inputs = points;
    batch.conditions = batch.condition_columns ? sbi_evaluator_condition(e, worker, 0) : NULL;
    batch.outputs = scores;
    batch.scratch = sbi_worker_block(&e->scratch, worker);
    SBI_TRY(sbi_instance_evaluate(e->context, instance, &batch));

    const sbi_velocity_t form = sbi_velocity_from(e->model->options.form, at);
    const float from_point = (float)(2 * form.point / level);
    const float from_output = (float)(2 * form.output / level);
    for (int64_t i = 0; i < rows * batch.output_columns; i++)
        scores[i] = from_point * points[i] + from_output * scores[i];
    return SBDM_OK;
}
