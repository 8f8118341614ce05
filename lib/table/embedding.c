#include "table/embedding.h"

#include "random/noise.h"

#include <string.h>

enum {
    MOST_DEPTH = 1 << 14, /* keeps the kernel's sums within 32 bits */
    SAMPLE_ROWS = 512,
    BLOCK_ROWS = 16 * SBI_PANEL,
};

/* Whole numbers below this are exact in a float. Gaps lie just beyond it. */
static const float FURTHEST = 0x1p23f;

/* A value in more than this share of the rows is no one person's. */
static const double COMMON = 1.0 / 30;

/* Equal codes say little, since one category often fixes several others. */
static const float CATEGORY_FLOOR = 0.1f;

/* Below this, float32 has rounded the gap. */
static const float LEAST_FLOOR = 1e-6f;

typedef struct {
    sbi_row_set_t set;
    const sbi_embedding_t *embedding;
} job_t;

static sbdm_status_t fit_axis(void *argument, int64_t column, int worker) {
    (void)worker;
    const job_t *job = argument;
    sbi_column_scale_t *axis = &job->embedding->axes[column];
    const int64_t rows = sbi_min(SAMPLE_ROWS, job->set.count);
    double *sample = axis->sample, least_gap = INFINITY;
    for (int64_t i = 0; i < rows; i++) {
        sample[axis->sample_count] =
            sbi_set_at(job->set, sbi_scattered_row(i, rows, job->set.count), column) / 4;
        axis->sample_count += !isnan(sample[axis->sample_count]);
    }
    const int64_t count = axis->sample_count;
    sbi_sort(count, sample);
    axis->is_category = sbi_joined_kind(job->set.table, column) == SBDM_COLUMN_CATEGORY;
    axis->gap_share = 1 - (double)count / (double)rows;
    axis->centre = count ? sample[count / 2] : 0;
    for (int64_t tail = count / 4; count > 0 && axis->unit == 0; tail /= 2) {
        axis->unit = 2 * (sample[count - 1 - tail] - sample[tail]);
        if (tail == 0)
            break;
    }
    axis->unit = axis->unit > 0 ? axis->unit : fmax(fabs(axis->centre), 1e-300);
    for (int64_t i = 1; i < count; i++)
        if (sample[i] > sample[i - 1])
            least_gap = fmin(least_gap, sample[i] - sample[i - 1]);
    axis->least_gap = fmaxf((float)(fmin(least_gap, axis->unit) / axis->unit), LEAST_FLOOR);
    return SBDM_OK;
}

/* Values are quartered throughout, so that no difference of two overflows. */
static float place_on(const sbi_column_scale_t *axis, double value) {
    if (isnan(value))
        return FURTHEST + 2;
    if (axis->is_category)
        return (float)(sbi_mix(sbi_bits_of(value + 0.0)) % (uint64_t)FURTHEST);
    const double offset = value / 4 - axis->centre;
    return fabs(offset) / FURTHEST < axis->unit ? (float)(offset / axis->unit)
           : offset < 0                         ? -FURTHEST
                                                : FURTHEST;
}

static double share_of(const sbi_column_scale_t *axis, double value) {
    if (isnan(value))
        return axis->gap_share;
    int64_t ends[2];
    for (int side = 0; side < 2; side++)
        ends[side] = sbi_count_below(axis->sample, axis->sample_count, value / 4, side);
    return (double)(ends[1] - ends[0]) / (double)sbi_max(axis->sample_count, 1);
}

void sbi_embed_row(const sbi_embedding_t *e, sbi_row_set_t set, int64_t index, float *point,
                   float *floors) {
    for (int64_t j = 0; j < e->depth; j++) {
        const sbi_column_scale_t *axis = &e->axes[j];
        const double value = sbi_set_at(set, index, j);
        point[j] = place_on(axis, value);
        if (!floors)
            continue;
        const double share = share_of(axis, value);
        const bool is_code =
            !axis->is_category && !isnan(value) &&
            (value == 0 || axis->sample_count == 0 || value / 4 <= axis->sample[0] ||
             value / 4 >= axis->sample[axis->sample_count - 1]);
        floors[j] =
            is_code ? 1
                    : fmaxf(axis->is_category || isnan(value) ? CATEGORY_FLOOR : axis->least_gap,
                            share >= COMMON ? (float)share : 0);
    }
}

static sbdm_status_t embed_block(void *argument, int64_t block, int worker) {
    (void)worker;
    const job_t *job = argument;
    const sbi_embedding_t *e = job->embedding;
    for (int64_t i = block * BLOCK_ROWS; i < sbi_min((block + 1) * BLOCK_ROWS, e->count); i++) {
        float *point = e->panels + i / SBI_PANEL * SBI_PANEL * e->depth + i % SBI_PANEL;
        for (int64_t j = 0; j < e->depth; j++)
            point[j * SBI_PANEL] =
                i < job->set.count ? place_on(&e->axes[j], sbi_set_at(job->set, i, j)) : 0;
    }
    return SBDM_OK;
}

sbdm_status_t sbi_embed(sbdm_context_t *context, sbi_row_set_t set, int64_t columns,
                        sbi_embedding_t *e) {
    const int64_t rows = sbi_min(SAMPLE_ROWS, set.count);
    *e = (sbi_embedding_t){sbi_min(columns, MOST_DEPTH),
                           .count = sbi_round_up(set.count, SBI_PANEL)};
    e->axes = sbi_scratch(context, e->depth, sizeof *e->axes);
    double *samples = sbi_scratch(context, e->depth * rows, sizeof *samples);
    e->panels =
        sbi_take_uncleared(context, &context->scratch, e->count * e->depth, sizeof *e->panels);
    if (!e->axes || !samples || !e->panels)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t j = 0; j < e->depth; j++)
        e->axes[j].sample = samples + j * rows;
    job_t job = {set, e};
    SBI_TRY(sbi_parallel(context, true, e->depth, fit_axis, &job));
    return sbi_parallel(context, true, sbi_divide_up(e->count, BLOCK_ROWS), embed_block, &job);
}
