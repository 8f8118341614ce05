#include "bridge/drift.h"

#include "sinkhorn/sinkhorn_private.h"

sbi_tiling_t sbi_drift_tiling(const sbdm_context_t *context, const sbi_bridge_t *bridge,
                              int64_t total_rows) {
    const sbi_correction_t *forward = bridge->corrections[DFM_FORWARD];
    return sbi_tiling(context,
                      forward ? forward->instance.slots.concurrent
                              : bridge->method != DFM_METHOD_POTENTIALS,
                      total_rows);
}

sbdm_status_t sbi_drift_init(sbdm_context_t *context, const sbi_bridge_t *bridge,
                             dfm_direction_t direction, sbi_tiling_t tiling, sbi_drift_t *drift) {
    const sbi_correction_t *correction = bridge->corrections[direction];
    const int64_t d = bridge->dimension;
    *drift = (sbi_drift_t){context, bridge, direction, &bridge->frames[direction],
                           .instance = correction ? &correction->instance : NULL};
    SBI_TRY(sbi_per_worker(context, tiling.workers, (tiling.rows + 3) * d + tiling.rows,
                           sizeof(float), &drift->work));
    return correction ? sbi_instance_scratch(context, drift->instance, tiling, &drift->scratch)
                      : SBDM_OK;
}

typedef struct {
    const sbi_frame_t *frame;
    const double *points;
    double left; /* 1 − s */
    float *values;
} pull_t;

static sbdm_status_t write_pull(void *owner, const sbi_scan_block_t *block) {
    const pull_t *pull = owner;
    const int64_t d = pull->frame->dimension;
    for (int64_t i = 0; i < block->count; i++) {
        for (int64_t k = 0; k < d; k++)
            block->work[k] =
                (block->means[i * block->mean_stride + k] - pull->points[block->rows[i] * d + k]) /
                pull->left;
        sbi_frame_enter(pull->frame, block->work, pull->values + block->rows[i] * d,
                        block->work + d);
    }
    return SBDM_OK;
}

/* The drift points at the mean of the end points y_j under the weights
 * q_j exp(g_j/ε − |x − y_j|²/(ε(1 − s))), which is a row of a plan at ε(1 − s). */
static sbdm_status_t from_potentials(const sbi_drift_t *drift, int64_t rows, double s,
                                     const float *points, float *values) {
    const int64_t d = drift->bridge->dimension;
    const sinkhorn_side_t side =
        drift->direction == DFM_FORWARD ? SINKHORN_SOURCE : SINKHORN_TARGET;
    sbi_problem_t problem = drift->bridge->problem;
    sbi_margin_t *ends = &problem.margins[sbi_other(side)];
    double *potential =
        sbi_scratch(drift->context, ends->count + (rows + 2) * d, sizeof *potential);
    if (!potential)
        return SBDM_OUT_OF_MEMORY;
    double *centre = potential + ends->count, *work = centre + d, *plain = work + d;
    for (int64_t j = 0; j < ends->count; j++)
        potential[j] = (1 - s) * ends->potential[j] - s * ends->squares[j];
    for (int64_t k = 0; k < d; k++)
        centre[k] = (1 - s) * problem.margins[side].centre[k] + s * ends->centre[k];
    ends->potential = potential;
    problem.margins[side].centre = centre;
    for (int64_t i = 0; i < rows; i++)
        sbi_frame_leave(drift->frame, points + i * d, plain + i * d, work);
    const sbdm_input_t view = sbdm_input_f64(plain, rows, d);
    pull_t pull = {drift->frame, plain, 1 - s, values};
    const sbi_scan_t scan = {&problem,
                             side,
                             problem.epsilon * (1 - s),
                             &view,
                             .count = rows,
                             .values = &ends->points,
                             .work_count = 2 * d,
                             .quiet = true,
                             .owner = &pull,
                             .visit = write_pull};
    return sbi_run_scan(drift->context, &scan);
}

static sbdm_status_t correct(const sbi_drift_t *drift, int worker, int64_t rows, double s,
                             const float *input_scales, const float *points, float *values) {
    const int64_t d = drift->bridge->dimension;
    float *inputs = (float *)sbi_worker_block(&drift->work, worker) + 3 * d,
          *times = inputs + rows * d;
    const float coordinate = sbi_clock_coordinate(&drift->frame->clock, s);
    for (int64_t i = 0; i < rows; i++) {
        times[i] = coordinate;
        for (int64_t k = 0; k < d; k++)
            inputs[i * d + k] = points[i * d + k] * input_scales[k];
    }
    sbdm_batch_t batch = sbi_instance_batch(drift->context, drift->instance, rows);
    batch.times = times;
    batch.inputs = inputs;
    batch.outputs = values;
    batch.scratch = sbi_worker_block(&drift->scratch, worker);
    return sbi_instance_evaluate(drift->context, drift->instance, &batch);
}

sbdm_status_t sbi_drift_evaluate(const sbi_drift_t *drift, int worker, int64_t rows, double s,
                                 const float *points, float *values) {
    if (drift->bridge->method == DFM_METHOD_POTENTIALS) {
        sbi_mark_t mark = sbi_scratch_begin(drift->context);
        return sbi_scratch_end(drift->context, mark,
                               from_potentials(drift, rows, s, points, values));
    }
    const int64_t d = drift->bridge->dimension;
    float *work = sbi_worker_block(&drift->work, worker);
    const sbi_frame_terms_t terms = {work, work + d, work + 2 * d};
    sbi_frame_terms(drift->frame, s, terms);
    if (drift->instance) {
        const float dilation = drift->bridge->corrections[drift->direction]
                                   ->dilations[sbi_clock_step(&drift->frame->clock, s)];
        for (int64_t k = 0; k < d; k++)
            terms.slopes[k] += drift->frame->gains[k] > 0 ? dilation : 0;
        SBI_TRY(correct(drift, worker, rows, s, terms.input_scales, points, values));
    }
    for (int64_t i = 0; i < rows * d; i += d)
        for (int64_t k = 0; k < d; k++)
            values[i + k] = terms.slopes[k] * points[i + k] +
                            (drift->instance ? terms.output_scales[k] * values[i + k] : 0);
    return SBDM_OK;
}
