#include "metrics/quality.h"

#include "metrics/detection.h"

#include <string.h>

enum {
    MADE,
    HELD_OUT,
    REAL,
    SETS,
    BINS = 4,
    MOST_ORDERED_PAIRS = 64 * 64, /* of columns */
};

/* In cells compared. Past it, some training rows stand for all, which finds fewer copies. */
static const double MOST_WORK = 4e9;

/* Of the held-out rows' median distance to a training row: any nearer is a near copy. */
static const double NEAR = 1.0 / 3;

typedef struct {
    sbdm_context_t *context;
    sbi_row_set_t sets[SETS];
    int64_t rows;
    double *distances[2]; /* by column, of the made rows and of the real ones */
    uint8_t *bins;        /* by column, set and row */
    sbi_embedding_t training;
    int64_t training_count;
    double *nearest; /* by made and then held-out row */
    sbi_per_worker_t work;
    sbi_tally_t tally;
} job_t;

sbdm_quality_t sbi_no_quality(void) {
    return (sbdm_quality_t){
        sizeof(sbdm_quality_t), 0, 0, NAN, NAN, NAN, NAN, NAN, NAN, NAN, 0, 0, NAN,
        .detection_auc = NAN};
}

double sbi_auc(int64_t count, const double *values, int64_t other_count, double *others) {
    sbi_sort(other_count, others);
    double below = 0;
    for (int64_t i = 0; i < count; i++)
        below += (double)(sbi_count_below(others, other_count, values[i], false) +
                          sbi_count_below(others, other_count, values[i], true)) /
                 2;
    return below / (double)count / (double)other_count;
}

/* A gap counts as the least value. */
static double value_at(sbi_row_set_t set, int64_t index, int64_t column) {
    const double value = sbi_set_at(set, index, column);
    return isnan(value) ? -INFINITY : value;
}

static double largest_gap(const double *a, int64_t a_count, const double *b, int64_t b_count) {
    double largest = 0;
    for (int64_t i = 0, j = 0; i < a_count && j < b_count;) {
        const double value = fmin(a[i], b[j]);
        while (i < a_count && a[i] == value)
            i++;
        while (j < b_count && b[j] == value)
            j++;
        largest = fmax(largest, fabs((double)i / (double)a_count - (double)j / (double)b_count));
    }
    return largest;
}

/* A bin ends at the value that fills it, and the rest share what is left. */
static void find_cuts(const double *sorted, int64_t count, double cuts[BINS - 1]) {
    for (int64_t k = 0, first = 0; k < BINS - 1; k++) {
        int64_t last = sbi_min(first + (count - first) / (BINS - k), count - 1);
        if (sorted[last] != sorted[first] &&
            sorted[last] == sorted[sbi_min(last + count / 8, count - 1)])
            while (sorted[last] == sorted[sbi_min(last + 1, count - 1)] && last > first)
                last--;
        cuts[k] = sorted[last];
        while (first < count - 1 && sorted[first] <= cuts[k])
            first++;
    }
}

static sbdm_status_t compare_column(void *argument, int64_t column, int worker) {
    const job_t *job = argument;
    double *sorted = sbi_worker_block(&job->work, worker), cuts[BINS - 1];
    for (int set = 0; set < SETS; set++) {
        for (int64_t i = 0; i < job->sets[set].count; i++)
            sorted[set * job->rows + i] = value_at(job->sets[set], i, column);
        sbi_sort(job->sets[set].count, sorted + set * job->rows);
    }
    const double *held = sorted + HELD_OUT * job->rows;
    job->distances[0][column] = largest_gap(sorted, job->rows, held, job->rows);
    job->distances[1][column] =
        largest_gap(sorted + REAL * job->rows, job->sets[REAL].count, held, job->rows);
    find_cuts(held, job->rows, cuts);
    for (int set = 0; set < SETS; set++) {
        for (int64_t i = 0; i < job->sets[set].count; i++) {
            const double value = value_at(job->sets[set], i, column);
            job->bins[(column * SETS + set) * job->rows + i] =
                (uint8_t)((value > cuts[0]) + (value > cuts[1]) + (value > cuts[2]));
        }
    }
    return SBDM_OK;
}

/* The table of a pair, less the product of its margins. A shift pairs each row with another. */
static void associate(const job_t *job, int set, int64_t j, int64_t k, int64_t shift,
                      double table[BINS][BINS]) {
    const uint8_t *a = job->bins + (j * SETS + set) * job->rows,
                  *b = job->bins + (k * SETS + set) * job->rows;
    const double rows = (double)job->sets[set].count;
    int counts[BINS][BINS] = {0}, margins[2][BINS] = {0};
    for (int64_t i = 0; i < job->sets[set].count; i++)
        counts[a[i]][b[i >= shift ? i - shift : i - shift + job->sets[set].count]]++;
    for (int cell = 0; cell < BINS * BINS; cell++) {
        margins[0][cell / BINS] += counts[cell / BINS][cell % BINS];
        margins[1][cell % BINS] += counts[cell / BINS][cell % BINS];
    }
    for (int x = 0; x < BINS; x++)
        for (int y = 0; y < BINS; y++)
            table[x][y] = (counts[x][y] - (double)margins[0][x] * margins[1][y] / rows) / rows;
}

/* Each pair has a column of the data first. The held-out rows, shifted, are the independent ones.
 */
static void compare_pairs(const job_t *job, int64_t data_columns, int64_t columns,
                          sbdm_quality_t *q) {
    const int64_t all = data_columns * columns, tried = sbi_min(all, MOST_ORDERED_PAIRS);
    double errors[SETS] = {0}, pairs = 0;
    for (int64_t i = 0; i < tried; i++) {
        const int64_t pair = sbi_scattered_row(i, tried, all), j = pair / columns,
                      k = pair % columns;
        if (k <= j)
            continue;
        double truth[BINS][BINS], table[BINS][BINS];
        associate(job, HELD_OUT, j, k, 0, truth);
        for (int set = 0; set < SETS; set++) {
            associate(job, set, j, k, set == HELD_OUT ? job->rows / 2 : 0, table);
            for (int cell = 0; cell < BINS * BINS; cell++)
                errors[set] +=
                    fabs(truth[cell / BINS][cell % BINS] - table[cell / BINS][cell % BINS]) / 2;
        }
        pairs++;
    }
    q->dependence_error = errors[MADE] / fmax(pairs, 1);
    q->real_dependence_error = errors[REAL] / fmax(pairs, 1);
    q->independent_dependence_error = errors[HELD_OUT] / fmax(pairs, 1);
}

static sbdm_status_t find_nearest(void *argument, int64_t task, int worker) {
    job_t *job = argument;
    const sbi_embedding_t *e = &job->training;
    float *distances = sbi_worker_block(&job->work, worker),
          *points = distances + SBI_PROBES * e->count;
    int64_t probes[SBI_PROBES];
    for (int64_t i = 0; i < SBI_PROBES; i++) {
        probes[i] = sbi_min(task * SBI_PROBES + i, 2 * job->rows - 1);
        sbi_embed_row(e, job->sets[probes[i] / job->rows], probes[i] % job->rows,
                      points + i * e->depth, NULL);
    }
    sbi_kernels(job->context->isa)
        ->likeness(&(sbi_likeness_t){e->depth, e->count, e->panels, points, NULL, distances});
    float least[SBI_PROBES];
    for (int64_t i = 0; i < SBI_PROBES; i++)
        least[i] = distances[i * e->count];
    for (int64_t j = 1; j < job->training_count; j++)
        for (int64_t i = 0; i < SBI_PROBES; i++)
            least[i] =
                distances[i * e->count + j] < least[i] ? distances[i * e->count + j] : least[i];
    for (int64_t i = 0; i < SBI_PROBES; i++)
        job->nearest[probes[i]] = sqrtf(least[i]);
    return sbi_tally(job->context, &job->tally, 1, worker);
}

static sbdm_status_t count_copies(job_t *job, sbi_row_set_t training, int64_t columns,
                                  sbdm_quality_t *q) {
    sbdm_context_t *context = job->context;
    const int64_t rows = job->rows;
    training.count = sbi_clamp((int64_t)(MOST_WORK / (double)(2 * rows * (columns + SBI_PANEL))), 1,
                               training.count);
    job->training_count = training.count;
    SBI_TRY(sbi_embed(context, training, columns, &job->training));
    SBI_TRY(sbi_per_worker(context, context->threads, SBI_PROBES * (job->training.count + columns),
                           sizeof(float), &job->work));
    job->tally.stage = SBDM_STAGE_DISTANCE;
    job->tally.total = sbi_divide_up(2 * rows, SBI_PROBES);
    SBI_TRY(sbi_parallel(context, true, job->tally.total, find_nearest, job));
    sbi_sort(rows, job->nearest + rows);
    const double near = NEAR * job->nearest[rows + rows / 2];
    q->near_copies = q->real_near_copies = 0;
    for (int64_t i = 0; i < rows; i++) {
        q->near_copies += (job->nearest[i] <= near) / (double)rows;
        q->real_near_copies += (job->nearest[rows + i] <= near) / (double)rows;
    }
    return SBDM_OK;
}

sbdm_status_t sbi_measure_quality(sbdm_context_t *context, const sbi_comparison_t *c,
                                  sbdm_quality_t *q, double *distances) {
    const int64_t rows = c->made.count, columns = sbi_joined_columns(c->made.table),
                  data_columns = c->made.table->cells[0].view->columns;
    job_t job = {context, {c->made, c->held_out, c->real}, .rows = rows};
    job.nearest = sbi_scratch(context, 2 * (rows + columns), sizeof *job.nearest);
    job.bins = sbi_scratch(context, columns * SETS * rows, sizeof *job.bins);
    if (!job.nearest || !job.bins)
        return SBDM_OUT_OF_MEMORY;
    job.distances[0] = job.nearest + 2 * rows;
    job.distances[1] = job.distances[0] + columns;
    SBI_TRY(sbi_per_worker(context, context->threads, SETS * rows, sizeof(double), &job.work));
    SBI_TRY(sbi_parallel(context, true, columns, compare_column, &job));
    if (c->training.count > 0)
        SBI_TRY(count_copies(&job, c->training, data_columns, q));
    SBI_TRY(sbi_detect(context, c->held_out, c->made, q));
    compare_pairs(&job, data_columns, columns, q);
    memcpy(distances, job.distances[0], (size_t)data_columns * sizeof *distances);
    q->rows = rows;
    q->worst_column = 0;
    q->real_worst_distance = 0;
    for (int64_t j = 0; j < data_columns; j++) {
        q->worst_column = distances[j] > distances[q->worst_column] ? j : q->worst_column;
        q->real_worst_distance = fmax(q->real_worst_distance, job.distances[1][j]);
    }
    q->worst_distance = distances[q->worst_column];
    return SBDM_OK;
}

void sbi_describe_quality(sbi_archive_t *a, const char *section, int64_t columns,
                          int64_t given_columns, sbdm_quality_t *q) {
    const struct {
        const char *name;
        double *value;
    } figures[] = {{"worst_distance", &q->worst_distance},
                   {"real_worst_distance", &q->real_worst_distance},
                   {"dependence_error", &q->dependence_error},
                   {"real_dependence_error", &q->real_dependence_error},
                   {"independent_dependence_error", &q->independent_dependence_error},
                   {"near_copies", &q->near_copies},
                   {"real_near_copies", &q->real_near_copies}};
    sbi_archive_enter(a, section, NULL);
    q->rows = sbi_archive_integer(a, "rows", q->rows, 0, INT32_MAX);
    q->worst_column = sbi_archive_integer(a, "worst_column", q->worst_column, 0, columns - 1);
    q->learned_nothing =
        (int32_t)sbi_archive_integer(a, "learned_nothing", q->learned_nothing, 0, 1);
    q->still_improving =
        (int32_t)sbi_archive_integer(a, "still_improving", q->still_improving, 0, 1);
    for (size_t k = 0; k < sizeof figures / sizeof *figures; k++)
        sbi_archive_field(a, figures[k].name, SBI_ANY_F64, 1, SBI_VECTOR, figures[k].value);
    if (a->version < 3)
        return;
    q->membership_auc = sbi_archive_real(a, "membership_auc", SBI_ANY_F64, q->membership_auc);
    q->groups = sbi_archive_integer(a, "groups", q->groups, 0, INT64_MAX);
    q->detection_auc = sbi_archive_real(a, "detection_auc", SBI_ANY_F64, q->detection_auc);
    q->clue = (sbdm_clue_t)sbi_archive_integer(a, "clue", q->clue, 0, SBDM_CLUE_RATIO);
    q->clue_column =
        sbi_archive_integer(a, "clue_column", q->clue_column, 0, columns + given_columns - 1);
    q->clue_other =
        sbi_archive_integer(a, "clue_other", q->clue_other, 0, columns + given_columns - 1);
}
