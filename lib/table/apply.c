/* Takes rows through a fitted transform, and back. */
#include "linalg/product.h"
#include "random/noise.h"
#include "table/stages.h"

#include <inttypes.h>
#include <string.h>

void sbi_after_offsets(const sbi_transform_t *t, const sbdm_input_t *data, int64_t row,
                       double *values) {
    sbi_read_row(data, row, values);
    for (int64_t j = 0; j < t->columns; j++)
        values[j] = (values[j] - t->origin[j]) / t->unit[j];
}

static void add_predictions(const sbi_transform_t *t, double sign, double *values) {
    for (int64_t i = 0; i < t->related.count; i++) {
        double prediction = 0;
        for (int64_t j = 0; j < t->base.count; j++)
            prediction += t->relations[i * t->base.count + j] * values[t->base.columns[j]];
        values[t->related.columns[i]] += sign * prediction;
    }
}

static void add_trend(const sbi_transform_t *t, double sign, const float *condition,
                      double *values) {
    for (int64_t i = 0; i < t->trend_rows; i++)
        for (int64_t j = 0; j < t->varying.count; j++)
            values[j] += sign * condition[i] * t->trend[i * t->varying.count + j];
}

static void jitter(const sbi_transform_t *t, int64_t row, double *values) {
    for (int64_t j = 0; t->jitters && t->domains && j < t->columns; j++)
        if (t->domains[j].integer)
            values[j] +=
                (sbi_uniform((uint32_t)sbi_mix((uint64_t)(row * t->columns + j) + 1)) - 0.5) /
                (t->unit ? t->unit[j] : 1);
}

void sbi_after_relations(const sbi_transform_t *t, const sbdm_input_t *data, int64_t row,
                         double *values) {
    sbi_after_offsets(t, data, row, values);
    add_predictions(t, -1, values);
    jitter(t, row, values);
}

void sbi_after_columns(const sbi_transform_t *t, const sbdm_input_t *data, int64_t row,
                       double *values, double *work) {
    sbi_after_relations(t, data, row, work);
    for (int64_t j = 0; j < t->varying.count; j++)
        values[j] = sbi_column_forward(&t->maps[j], work[t->varying.columns[j]]);
}

void sbi_after_trend(const sbi_transform_t *t, const sbdm_input_t *data, int64_t row,
                     const float *condition, double *values, double *work) {
    sbi_after_columns(t, data, row, values, work);
    add_trend(t, -1, condition, values);
}

void sbi_transform_encode(const sbi_transform_t *t, const sbdm_input_t *data, int64_t row,
                          const float *condition, float *latent, double *work) {
    double *values = work + t->columns;
    if (t->scaling == SBI_IDENTITY) {
        sbi_read_row(data, row, values);
        jitter(t, row, values);
    } else {
        sbi_after_trend(t, data, row, condition, values, work);
    }
    if (t->scaling == SBI_WHITEN) {
        memset(work, 0, (size_t)t->dimension * sizeof *work);
        sbi_add_row_product(t->varying.count, t->dimension, values, t->whiten, work);
        values = work;
    }
    sbi_narrow(t->dimension, values, latent);
}

static void undo(const sbi_transform_t *t, const float *latent, const float *condition, bool snap,
                 double *values, double *work) {
    sbi_widen(t->dimension, latent, values);
    if (t->scaling == SBI_WHITEN) {
        memset(work, 0, (size_t)t->varying.count * sizeof *work);
        sbi_add_row_product(t->dimension, t->varying.count, values, t->colour, work);
        add_trend(t, 1, condition, work);
    } else {
        memcpy(work, values, (size_t)t->dimension * sizeof *work);
    }
    memset(values, 0, (size_t)t->columns * sizeof *values);
    for (int64_t j = 0; j < t->varying.count; j++)
        values[t->varying.columns[j]] = sbi_column_inverse(&t->maps[j], work[j]);
    /* The columns that others follow from are snapped first, so that relations still hold. */
    for (int64_t k = 0; snap && t->related.count > 0 && k < t->base.count; k++) {
        const int64_t j = t->base.columns[k];
        values[j] = (sbi_snap(&t->domains[j], SBDM_FLOAT64, values[j] * t->unit[j] + t->origin[j]) -
                     t->origin[j]) /
                    t->unit[j];
    }
    add_predictions(t, 1, values);
    for (int64_t j = 0; j < t->columns; j++)
        values[j] = values[j] * t->unit[j] + t->origin[j];
}

void sbi_transform_decode(const sbi_transform_t *t, const float *latent, const float *condition,
                          sbdm_type_t type, double *values, double *work) {
    const bool snap = t->domains && type != 0;
    if (t->scaling == SBI_IDENTITY)
        sbi_widen(t->dimension, latent, values);
    else
        undo(t, latent, condition, snap, values, work);
    /* Clamping must not hide a sample that has diverged. */
    for (int64_t j = 0; snap && j < t->columns; j++)
        values[j] = isfinite(values[j]) ? sbi_snap(&t->domains[j], type, values[j]) : values[j];
}

double sbi_transform_log_slope(const sbi_transform_t *t, const sbdm_input_t *data, int64_t row,
                               double *work) {
    if (t->scaling == SBI_IDENTITY)
        return 0;
    sbi_after_relations(t, data, row, work);
    double sum = t->log_determinant;
    for (int64_t k = 0; k < t->varying.count; k++) {
        const sbi_column_map_t *map = &t->maps[k];
        const int64_t j = t->varying.columns[k];
        const double bend = map->warped != 0 ? hypot(1, (work[j] - map->centre) / map->scale) : 1;
        sum -= log(t->unit[j]) + log(map->scale * map->deviation * bend);
    }
    return sum;
}

typedef struct {
    sbdm_context_t *context;
    const sbi_transform_t *transform;
    const char *name;
    const sbdm_input_t *data;
    sbi_features_t condition;
    float *latent;
    sbi_per_worker_t work;
} encoding_t;

static sbdm_status_t encode_block(void *argument, int64_t block, int worker) {
    const encoding_t *job = argument;
    const int64_t end = sbi_min((block + 1) * SBI_BLOCK_ROWS, job->data->rows);
    for (int64_t i = block * SBI_BLOCK_ROWS; i < end; i++) {
        float *latent = job->latent + i * job->transform->dimension;
        sbi_transform_encode(job->transform, job->data, i, sbi_feature_row(job->condition, i),
                             latent, sbi_worker_block(&job->work, worker));
        for (int64_t j = 0; j < job->transform->dimension; j++)
            if (!isfinite(latent[j]))
                return SBI_REFUSE(job->context, "%s is too large for float32 at row %" PRId64,
                                  job->name, i);
    }
    return SBDM_OK;
}

sbdm_status_t sbi_transform_encode_all(sbdm_context_t *context, const sbi_transform_t *transform,
                                       const char *name, const sbdm_input_t *data,
                                       sbi_features_t condition, float **latent) {
    *latent = sbi_take_uncleared(context, &context->scratch, data->rows * transform->dimension,
                                 sizeof **latent);
    if (!*latent)
        return SBDM_OUT_OF_MEMORY;
    encoding_t job = {context, transform, name, data, condition, *latent, {0}};
    SBI_TRY(sbi_per_worker(context, context->threads, sbi_transform_work(transform), sizeof(double),
                           &job.work));
    return sbi_parallel(context, true, sbi_divide_up(data->rows, SBI_BLOCK_ROWS), encode_block,
                        &job);
}
