#include "metrics/detection.h"

#include "metrics/boosting.h"
#include "metrics/quality.h"
#include "table/calendar.h"
#include "table/columns/lattice.h"

enum {
    LEAST_ROWS = 64,    /* a side, for trees to have leaves */
    MOST_COLUMNS = 128, /* a wider table is judged by a spread of them */
    MOST_PAIRS = 30,    /* the most strongly related */
    MANY_VALUES = 8,    /* a column with fewer is not combined */
    FINER = 100,        /* digits beyond the real rows' last are seen too */
    MOST_FEATURES = 5 * MOST_COLUMNS + 4 * MOST_PAIRS,
};

/* Standard errors above a half, below which an AUC is chance. */
static const double SIGNIFICANT = 3;

/* Of a pair's size. What is less in a sum or a difference is rounding. */
static const double ROUNDING = 0x1p-40;

typedef struct {
    int64_t index;
    sbdm_column_kind_t kind;
    double *values; /* real and made rows in turn */
    double *ranks;  /* of the real ones, centred and of length 1; NULL if it is not combined */
    double scale;   /* that makes them whole, or 0 */
} column_t;

typedef struct {
    sbdm_clue_t clue;
    const column_t *first, *second;
    double modulus;  /* of the last digits */
    double strength; /* of a pair */
} feature_t;

typedef struct {
    int64_t rows; /* of both sets */
    int64_t count;
    feature_t features[MOST_FEATURES];
    uint8_t *bins;
    sbi_per_worker_t work;
} job_t;

static double without_rounding(double value, double size) {
    if (!isnormal(size * ROUNDING) || !isfinite(value))
        return value;
    const double unit = ldexp(ROUNDING, ilogb(size));
    return rint(value / unit) * unit;
}

static double value_of(const feature_t *f, int64_t row) {
    static const sbdm_part_t parts[] = {[SBDM_CLUE_DAY] = SBDM_PART_DAY,
                                        [SBDM_CLUE_WEEKDAY] = SBDM_PART_WEEKDAY,
                                        [SBDM_CLUE_HOUR] = SBDM_PART_HOUR,
                                        [SBDM_CLUE_MINUTE] = SBDM_PART_MINUTE};
    const double x = f->first->values[row], y = f->second->values[row],
                 scale = fmax(f->first->scale, f->second->scale);
    switch (f->clue) {
    case SBDM_CLUE_LAST_DIGITS:
        return isfinite(x * scale * FINER) ? fmod(fabs(rint(x * scale * FINER)), f->modulus * FINER)
                                           : NAN;
    case SBDM_CLUE_DIFFERENCE:
    case SBDM_CLUE_SUM: {
        const double sum = f->clue == SBDM_CLUE_SUM ? x / 2 + y / 2 : x / 2 - y / 2;
        return f->first->scale > 0 && f->second->scale > 0
                   ? rint(2 * sum * scale)
                   : without_rounding(sum, fmax(fabs(x), fabs(y)));
    }
    case SBDM_CLUE_PRODUCT:
        return isnormal(x) && isnormal(y)
                   ? copysign(1, x) * copysign(exp2((log2(fabs(x)) + log2(fabs(y))) / 4), y)
                   : x * y * 0;
    case SBDM_CLUE_RATIO:
        return isnormal(x) && isnormal(y)
                   ? copysign(1, x) * copysign(exp2((log2(fabs(x)) - log2(fabs(y))) / 4), y)
               : y == 0 ? NAN
                        : x * y * 0;
    default:
        return sbi_date_part(parts[f->clue], x);
    }
}

/* One fewer than the distinct values, if there are any. */
static int64_t count_rises(int64_t count, const double *sorted) {
    int64_t rises = 0;
    for (int64_t i = 1; i < count; i++)
        rises += sorted[i] != sorted[i - 1];
    return rises;
}

/* A gap has the first bin. The others go by rank, or one for each value if there are few. */
static sbdm_status_t bin_feature(void *argument, int64_t index, int worker) {
    const job_t *job = argument;
    double *values = sbi_worker_block(&job->work, worker), *sorted = values + job->rows,
           cuts[SBI_BINS];
    int64_t present = 0, count = 0;
    for (int64_t i = 0; i < job->rows; i++) {
        sorted[present] = values[i] = value_of(&job->features[index], i);
        present += !isnan(values[i]);
    }
    sbi_sort(present, sorted);
    const bool has_few = count_rises(present, sorted) < SBI_BINS - 1;
    for (int64_t i = 1, last = 0; i < present && count < SBI_BINS - 2; i++) {
        const int64_t full = sbi_divide_up(present - last, SBI_BINS - 1 - count);
        if (sorted[i] != sorted[i - 1] &&
            (has_few || i - last >= full || sorted[sbi_min(i + full, present - 1)] == sorted[i]))
            cuts[count++] = sorted[last = i];
    }
    for (int64_t i = 0; i < job->rows; i++)
        job->bins[i * job->count + index] =
            isnan(values[i]) ? 0 : (uint8_t)(1 + sbi_count_below(cuts, count, values[i], true));
    return SBDM_OK;
}

static void add_feature(job_t *job, sbdm_clue_t clue, const column_t *first, const column_t *second,
                        double modulus) {
    job->features[job->count++] = (feature_t){clue, first, second, .modulus = modulus};
}

/* `memory` has room for its values and its ranks. */
static void add_column(job_t *job, const sbi_row_set_t sets[2], double *memory, column_t *c) {
    const int64_t count = job->rows / 2;
    double *sorted = sbi_worker_block(&job->work, 0), *ranks = memory + job->rows,
           squares = DBL_MIN;
    int64_t present = 0;
    c->values = memory;
    for (int64_t i = 0; i < job->rows; i++) {
        sorted[present] = c->values[i] = sbi_set_at(sets[i % 2], i / 2, c->index);
        present += i % 2 == 0 && !isnan(c->values[i]);
    }
    add_feature(job, SBDM_CLUE_VALUE, c, c, 0);
    sbi_sort(present, sorted);
    if (c->kind == SBDM_COLUMN_CATEGORY || count_rises(present, sorted) < MANY_VALUES)
        return;
    const sbi_lattice_t lattice = sbi_find_lattice(sorted, present, 0);
    c->scale = lattice.step > 0 ? lattice.scale : 0;
    for (sbdm_clue_t clue = SBDM_CLUE_DAY; c->kind == SBDM_COLUMN_DATE && clue <= SBDM_CLUE_MINUTE;
         clue++)
        add_feature(job, clue, c, c, 0);
    for (int modulus = 10; c->kind != SBDM_COLUMN_DATE && c->scale > 0 && modulus <= 100;
         modulus *= 10)
        add_feature(job, SBDM_CLUE_LAST_DIGITS, c, c, modulus);
    for (int64_t i = 0; i < count; i++) {
        const double value = c->values[2 * i];
        ranks[i] = isnan(value) ? 0
                                : (double)(sbi_count_below(sorted, present, value, false) +
                                           sbi_count_below(sorted, present, value, true) - present);
        squares += ranks[i] * ranks[i];
    }
    for (int64_t i = 0; i < count; i++)
        ranks[i] /= sqrt(squares);
    c->ranks = ranks;
}

static void add_pairs(job_t *job, const column_t *columns, int64_t count) {
    feature_t best[MOST_PAIRS + 1];
    int64_t found = 0;
    for (const column_t *a = columns; a < columns + count; a++) {
        for (const column_t *b = a + 1; a->ranks && b < columns + count; b++) {
            if (!b->ranks || (a->kind == SBDM_COLUMN_DATE) != (b->kind == SBDM_COLUMN_DATE))
                continue;
            double product = 0;
            for (int64_t i = 0; i < job->rows / 2; i++)
                product += a->ranks[i] * b->ranks[i];
            int64_t place = found;
            for (; place > 0 && best[place - 1].strength < fabs(product); place--)
                best[place] = best[place - 1];
            best[place] = (feature_t){.first = a, .second = b, .strength = fabs(product)};
            found = sbi_min(found + 1, MOST_PAIRS);
        }
    }
    for (const feature_t *pair = best; pair < best + found; pair++)
        for (sbdm_clue_t clue = SBDM_CLUE_DIFFERENCE;
             clue <=
             (pair->first->kind == SBDM_COLUMN_DATE ? SBDM_CLUE_DIFFERENCE : SBDM_CLUE_RATIO);
             clue++)
            add_feature(job, clue, pair->first, pair->second, 0);
}

static sbdm_status_t judge(sbdm_context_t *context, const job_t *job, sbdm_quality_t *q) {
    const int64_t count = job->rows / 2;
    double *scores = sbi_scratch(context, 2 * job->rows + job->count, sizeof *scores);
    if (!scores)
        return SBDM_OUT_OF_MEMORY;
    double *by_set = scores + job->rows, *gains = by_set + job->rows;
    SBI_TRY(sbi_cross_validate(context, &(sbi_binned_t){job->rows, job->count, job->bins}, scores,
                               gains));
    for (int64_t i = 0; i < job->rows; i++)
        by_set[i % 2 * count + i / 2] = scores[i];
    q->detection_auc = sbi_auc(count, by_set + count, count, by_set);
    if (q->detection_auc - 0.5 < SIGNIFICANT / sqrt(6 * (double)count))
        return SBDM_OK;
    int64_t best = 0;
    for (int64_t k = 1; k < job->count; k++)
        best = gains[k] > gains[best] ? k : best;
    q->clue = job->features[best].clue;
    q->clue_column = job->features[best].first->index;
    q->clue_other = job->features[best].second->index;
    return SBDM_OK;
}

sbdm_status_t sbi_detect(sbdm_context_t *context, sbi_row_set_t real, sbi_row_set_t made,
                         sbdm_quality_t *q) {
    if (real.count < LEAST_ROWS)
        return SBDM_OK;
    const int64_t width = sbi_joined_columns(real.table), count = sbi_min(width, MOST_COLUMNS);
    job_t *job = sbi_scratch(context, 1, sizeof *job);
    column_t *columns = sbi_scratch(context, count, sizeof *columns);
    double *memory = sbi_scratch(context, count * 3 * real.count, sizeof *memory);
    if (!job || !columns || !memory)
        return SBDM_OUT_OF_MEMORY;
    job->rows = 2 * real.count;
    SBI_TRY(sbi_per_worker(context, context->threads, 2 * job->rows, sizeof(double), &job->work));
    for (int64_t k = 0; k < count; k++) {
        columns[k].index = k * width / count;
        columns[k].kind = sbi_joined_kind(real.table, columns[k].index);
        add_column(job, (const sbi_row_set_t[]){real, made}, memory + k * 3 * real.count,
                   &columns[k]);
    }
    add_pairs(job, columns, count);
    job->bins = sbi_scratch(context, job->rows * job->count, sizeof *job->bins);
    if (!job->bins)
        return SBDM_OUT_OF_MEMORY;
    SBI_TRY(sbi_parallel(context, true, job->count, bin_feature, job));
    return judge(context, job, q);
}
