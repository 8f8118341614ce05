#include "bridge/drift.h"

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

/* The drift points at where a path is expected to end. */
static sbdm_status_t from_potentials(const sbi_drift_t *drift, int64_t rows, double s,
                                     const float *points, float *values) {
    const int64_t d = drift->bridge->dimension;
    double *plain = sbi_scratch(drift->context, (2 * rows + 1) * d, sizeof *plain);
    if (!plain)
        return SBDM_OUT_OF_MEMORY;
    double *ends = plain + rows * d, *work = ends + rows * d;
    for (int64_t i = 0; i < rows; i++)
        sbi_frame_leave(drift->frame, points + i * d, plain + i * d, work);
    const sbdm_input_t view = sbdm_input_f64(plain, rows, d);
    SBI_TRY(sbi_expected_ends(drift->context, drift->bridge->potentials,
                              drift->direction == DFM_FORWARD ? SINKHORN_SOURCE : SINKHORN_TARGET,
                              s, &view, ends));
    for (int64_t at = 0; at < rows * d; at++)
        ends[at] = (ends[at] - plain[at]) / (1 - s);
    for (int64_t i = 0; i < rows; i++)
        sbi_frame_enter(drift->frame, ends + i * d, values + i * d, work);
    return SBDM_OK;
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
