/* Fits a transform: its offsets and column maps here, and the other stages through their files. */
#include "table/stages.h"

#include <inttypes.h>

enum {
    SAMPLE_ROWS = 2048,
    SAMPLE_VALUES = 1 << 22,
    LEAST_SAMPLE_ROWS = 128,
    LEAST_ROWS_TO_WARP = 32,
};

typedef struct {
    sbdm_context_t *context;
    const char *name;
    const sbdm_input_t *data;
    sbi_transform_t *transform;
    int64_t sample_rows;
    double *sample; /* a run of sample_rows values for each column */
    double *row;
    double *work;
    sbi_moments_t *moments;
} fit_t;

void sbi_transform_identity(sbi_transform_t *transform, int64_t columns,
                            const sbdm_domain_t *domains) {
    *transform = (sbi_transform_t){SBI_IDENTITY, columns, columns, .domains = domains};
}

static int64_t sampled_row(const fit_t *fit, int64_t index) {
    return sbi_scattered_row(index, fit->sample_rows, fit->data->rows);
}

static void gather_sample(const fit_t *fit) {
    for (int64_t i = 0; i < fit->sample_rows; i++) {
        sbi_after_relations(fit->transform, fit->data, sampled_row(fit, i), fit->row);
        for (int64_t j = 0; j < fit->data->columns; j++)
            fit->sample[j * fit->sample_rows + i] = fit->row[j];
    }
}

/* The origin is a typical row of the data, so every linear relation passes through it. */
static void fit_offsets(const fit_t *fit) {
    sbi_transform_t *t = fit->transform;
    for (int64_t j = 0; j < t->columns; j++)
        t->unit[j] = 1;
    gather_sample(fit);
    for (int64_t j = 0; j < t->columns; j++) {
        const sbi_bulk_t bulk =
            sbi_column_bulk(fit->sample + j * fit->sample_rows, fit->sample_rows);
        const double spread =
            bulk.spread > 0 ? bulk.spread : sbi_largest_offset(fit->data, j, bulk.median);
        t->origin[j] = bulk.median;
        if (spread > 0) {
            t->unit[j] = spread;
            t->varying.columns[t->varying.count++] = j;
        }
    }
    int64_t typical = 0;
    double least = INFINITY;
    for (int64_t i = 0; i < fit->sample_rows; i++) {
        sbi_after_offsets(t, fit->data, sampled_row(fit, i), fit->row);
        double distance = 0;
        for (int64_t j = 0; j < t->columns; j++)
            distance += fabs(fit->row[j]);
        if (distance < least) {
            least = distance;
            typical = sampled_row(fit, i);
        }
    }
    sbi_read_row(fit->data, typical, t->origin);
}

static sbdm_status_t check_range(const fit_t *fit) {
    const sbi_transform_t *t = fit->transform;
    for (int64_t i = 0; i < fit->data->rows; i++) {
        sbi_after_offsets(t, fit->data, i, fit->row);
        for (int64_t j = 0; j < t->columns; j++)
            if (!(fabs(fit->row[j]) <= 1e100 && isfinite(t->unit[j])))
                return SBI_REFUSE(fit->context,
                                  "%s is %g at row %" PRId64 ", column %" PRId64
                                  ", too far from the rest of that column to compute with",
                                  fit->name, sbi_element(fit->data, i, j), i, j);
    }
    return SBDM_OK;
}

static void measure_columns(const fit_t *fit) {
    const sbi_transform_t *t = fit->transform;
    for (int64_t j = 0; j < t->varying.count; j++)
        fit->moments[j] = (sbi_moments_t){0};
    for (int64_t i = 0; i < fit->data->rows; i++) {
        sbi_after_columns(t, fit->data, i, fit->row, fit->work);
        for (int64_t j = 0; j < t->varying.count; j++)
            sbi_moments_add(&fit->moments[j], fit->row[j]);
    }
}

static void fit_columns(const fit_t *fit) {
    sbi_transform_t *t = fit->transform;
    for (int64_t j = 0; j < t->varying.count; j++)
        t->maps[j] = (sbi_column_map_t){.scale = 1, .deviation = 1};
    measure_columns(fit);
    gather_sample(fit);
    const bool may_warp = fit->data->rows >= LEAST_ROWS_TO_WARP;
    for (int64_t j = 0; j < t->varying.count; j++)
        t->maps[j] = sbi_column_choose(fit->sample + t->varying.columns[j] * fit->sample_rows,
                                       fit->sample_rows, &fit->moments[j], may_warp);
    measure_columns(fit);
    for (int64_t j = 0; j < t->varying.count; j++) {
        t->maps[j].mean = fit->moments[j].mean;
        t->maps[j].deviation = sqrt(fit->moments[j].squares / fit->moments[j].count);
    }
    t->dimension = t->varying.count;
}

sbdm_status_t sbi_transform_fit(sbdm_context_t *context, sbi_arena_t *memory, const char *name,
                                const sbdm_input_t *data, sbi_features_t condition,
                                sbi_scaling_t scaling, sbi_transform_t *t) {
    const int64_t columns = data->columns;
    if (scaling == SBI_IDENTITY)
        return SBDM_OK;
    t->scaling = scaling;
    t->origin = sbi_take(context, memory, columns, sizeof *t->origin);
    t->unit = sbi_take(context, memory, columns, sizeof *t->unit);
    t->varying.columns = sbi_take(context, memory, columns, sizeof *t->varying.columns);
    t->maps = sbi_take(context, memory, columns, sizeof *t->maps);
    const int64_t sample_rows =
        sbi_min(data->rows, sbi_clamp(SAMPLE_VALUES / columns, LEAST_SAMPLE_ROWS, SAMPLE_ROWS));
    fit_t fit = {context, name, data, t, .sample_rows = sample_rows};
    fit.sample = sbi_scratch(context, sample_rows * columns, sizeof *fit.sample);
    fit.row = sbi_scratch(context, columns, sizeof *fit.row);
    fit.work = sbi_scratch(context, columns, sizeof *fit.work);
    fit.moments = sbi_scratch(context, columns, sizeof *fit.moments);
    if (!t->origin || !t->unit || !t->varying.columns || !t->maps || !fit.sample || !fit.row ||
        !fit.work || !fit.moments)
        return SBDM_OUT_OF_MEMORY;

    fit_offsets(&fit);
    SBI_TRY(check_range(&fit));
    if (scaling == SBI_WHITEN && t->varying.count > 1)
        SBI_TRY(sbi_fit_relations(context, memory, data, t));
    t->jitters = true;
    fit_columns(&fit);
    return scaling == SBI_WHITEN ? sbi_fit_whitening(context, memory, data, condition, t) : SBDM_OK;
}
