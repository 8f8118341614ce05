#include "bridge/move/drift.h"

sbi_tiling_t sbi_drift_tiling(const sbdm_context_t *context, const sbi_segment_t *first,
                              int64_t total_rows) {
    const sbi_correction_t *forward = first->corrections[DFM_FORWARD];
    return sbi_tiling(context, forward ? forward->instance.slots.concurrent : !first->potentials,
                      total_rows);
}

sbdm_status_t sbi_drift_init(sbdm_context_t *context, const sbi_segment_t *segment,
                             dfm_direction_t direction, sbi_tiling_t tiling, bool for_flow,
                             sbi_drift_t *drift) {
    const sbi_correction_t *c = segment->corrections[direction];
    const int64_t d = segment->dimension,
                  each_row = c ? 1 + d + c->instance.shape.inputs + c->instance.shape.outputs : 0;
    *drift =
        (sbi_drift_t){context, segment, direction, &segment->frames[direction], .correction = c};
    SBI_TRY(sbi_per_worker(context, tiling.workers, 3 * d + tiling.rows * each_row, sizeof(float),
                           &drift->work));
    if (for_flow || (c && c->home != direction))
        SBI_TRY(sbi_turn_init(context, drift->frame, tiling.workers, tiling.rows, &drift->turn));
    if (!c)
        return SBDM_OK;
    drift->clock = sbi_correction_clock(c, segment);
    return sbi_instance_scratch(context, &c->instance, tiling, &drift->scratch);
}

/* The drift points at where a path is expected to end. */
static sbdm_status_t from_potentials(const sbi_drift_t *drift, const sbi_drift_query_t *q) {
    const int64_t d = drift->segment->dimension, rows = q->rows;
    double *plain = sbi_scratch(drift->context, (2 * rows + 1) * d, sizeof *plain);
    if (!plain)
        return SBDM_OUT_OF_MEMORY;
    double *ends = plain + rows * d, *work = ends + rows * d;
    for (int64_t i = 0; i < rows; i++)
        sbi_frame_leave(drift->frame, q->points + i * d, plain + i * d, work);
    const sbdm_input_t view = sbdm_input_f64(plain, rows, d);
    SBI_TRY(sbi_expected_ends(drift->context, drift->segment->potentials,
                              drift->direction == DFM_FORWARD ? SINKHORN_SOURCE : SINKHORN_TARGET,
                              q->s, &view, ends));
    for (int64_t at = 0; at < rows * d; at++)
        ends[at] = (ends[at] - plain[at]) / (1 - q->s);
    for (int64_t i = 0; i < rows; i++)
        sbi_frame_enter(drift->frame, ends + i * d, q->values + i * d, work);
    return SBDM_OK;
}

static sbdm_status_t add_correction(const sbi_drift_t *drift, const sbi_drift_query_t *q) {
    const sbi_correction_t *c = drift->correction;
    const int64_t d = drift->segment->dimension, width = c->instance.shape.outputs;
    const bool at_home = c->home == drift->direction;
    const double home_time = at_home ? q->s : 1 - q->s;
    float *scales = (float *)sbi_worker_block(&drift->work, q->worker) + d, *times = scales + d,
          *turned = times + q->rows, *inputs = turned + q->rows * d,
          *outputs = inputs + q->rows * c->instance.shape.inputs;
    if (!at_home)
        sbi_turn(&drift->turn, q->worker, q->rows, q->points, turned);
    const float *points = at_home ? q->points : turned,
                coordinate = sbi_clock_coordinate(&drift->clock, home_time);
    sbi_frame_input_scales(&drift->segment->frames[c->home], &c->departures[c->home], home_time,
                           scales);
    const sbi_kernels_t *kernels = sbi_kernels(drift->context->isa);
    for (int64_t i = 0; i < q->rows; i++) {
        times[i] = coordinate;
        sbi_write_inputs(kernels, c, points + i * d, scales, inputs + i * c->instance.shape.inputs);
    }
    sbdm_batch_t batch = sbi_instance_batch(drift->context, &c->instance, q->rows);
    batch.times = times;
    batch.inputs = inputs;
    batch.conditions = batch.condition_columns ? q->features : NULL;
    batch.outputs = outputs;
    batch.scratch = sbi_worker_block(&drift->scratch, q->worker);
    SBI_TRY(sbi_instance_evaluate(drift->context, &c->instance, &batch));

    sbi_frame_output_scales(drift->frame, &c->departures[drift->direction], q->s, scales);
    for (int64_t i = 0; i < q->rows; i++) {
        const float *head = outputs + i * width + (at_home ? 0 : d);
        for (int64_t k = 0; k < d; k++)
            q->values[i * d + k] += scales[k] * head[k];
        if (q->growths && c->growth_scale > 0)
            q->growths[i] += c->growth_scale * outputs[(i + 1) * width - 1];
    }
    return SBDM_OK;
}

sbdm_status_t sbi_drift_evaluate(const sbi_drift_t *drift, const sbi_drift_query_t *q) {
    for (int64_t i = 0; q->growths && i < q->rows; i++)
        q->growths[i] = 0;
    if (drift->segment->potentials) {
        sbi_mark_t mark = sbi_scratch_begin(drift->context);
        return sbi_scratch_end(drift->context, mark, from_potentials(drift, q));
    }
    const sbi_correction_t *c = drift->correction;
    const int64_t d = drift->segment->dimension;
    float *slopes = sbi_worker_block(&drift->work, q->worker);
    sbi_frame_slopes(drift->frame, c ? &c->departures[drift->direction] : NULL, q->s, q->step,
                     slopes);
    if (c && c->dilations) {
        const float dilation = c->dilations[sbi_clock_step(&drift->frame->clock, q->s)];
        for (int64_t k = 0; k < d; k++)
            slopes[k] += drift->frame->gains[k] > 0 ? dilation : 0;
    }
    for (int64_t i = 0; i < q->rows * d; i += d)
        for (int64_t k = 0; k < d; k++)
            q->values[i + k] = slopes[k] * q->points[i + k];
    return c ? add_correction(drift, q) : SBDM_OK;
}

/* An Euler step has the right mean, since g·c is a martingale, but misses how the correction c
 * answers the step's own noise. The trapezoid rule has that: it adds ½h (c′/g − c/g′) to x/g, where
 * a prime is the step's end. Past the time that is left, it would overshoot. */
void sbi_drift_complete_step(const sbi_drift_t *drift, const sbi_drift_query_t *q, double before,
                             float *corrections) {
    const int64_t d = drift->segment->dimension;
    if (!drift->correction || drift->segment->steps == 0)
        return;
    float *slopes = sbi_worker_block(&drift->work, q->worker), *new_gains = slopes + d,
          *old_gains = new_gains + d;
    for (int64_t k = 0; k < d; k++) {
        const double gain = q->step > 0 ? fmin(before, 1 - q->s) / 2 / q->step *
                                              sbi_frame_growth(drift->frame, k, q->s + q->step)
                                        : 0;
        new_gains[k] = (float)(gain / sbi_frame_growth(drift->frame, k, q->s - before));
        old_gains[k] = (float)(gain / sbi_frame_growth(drift->frame, k, q->s));
    }
    for (int64_t i = 0; i < q->rows * d; i += d) {
        for (int64_t k = 0; k < d; k++) {
            const float c = q->values[i + k] - slopes[k] * q->points[i + k];
            q->values[i + k] +=
                before > 0 ? new_gains[k] * c - old_gains[k] * corrections[i + k] : 0;
            corrections[i + k] = c;
        }
    }
}

/* It is half the difference of the two drifts. The opposite one is singular where this one starts,
 * so there it is taken a moment later. */
sbdm_status_t sbi_flow_evaluate(const sbi_drift_t drifts[2], const sbi_drift_query_t *q,
                                float *work) {
    const int64_t count = q->rows * drifts->segment->dimension;
    sbi_drift_query_t opposite = *q;
    opposite.s = fmin(1 - q->s, 1 - drifts[1].frame->clock.last_step / 4);
    opposite.points = work;
    opposite.values = work + count;
    opposite.growths = NULL;
    SBI_TRY(sbi_drift_evaluate(&drifts[0], q));
    sbi_turn(&drifts[0].turn, q->worker, q->rows, q->points, work);
    SBI_TRY(sbi_drift_evaluate(&drifts[1], &opposite));
    sbi_turn(&drifts[1].turn, q->worker, q->rows, opposite.values, work);
    for (int64_t i = 0; i < count; i++)
        q->values[i] = 0.5f * (q->values[i] - work[i]);
    return SBDM_OK;
}
