/* A distance is the sum of log₂(1 + gap / floor) over the columns. Each floor is learned, as twice
 * the usual gap to a nearest row. So a column that is new at each visit counts for little. */
#include "data/groups/valley.h"

#include <float.h>

enum {
    ROUNDS = 2, /* of learning the floors */
    BINS = 1024,
    /* Groups in fewer columns than this can as well be clusters, and need more evidence. */
    MANY_COLUMNS = 5,
};

/* Columns in which strangers tie more often than this make steps, which are no valleys. They get a
 * floor under which their gaps vanish. */
static const double MOST_TIES = 0.5 / SBI_LEAST_PEOPLE;
static const float IGNORED = 1024;

/* A column with this share of its cells missing is ignored too. */
static const double MOST_MISSING = 0.5;

static const double FLOOR_GAPS = 2;

/* A valley reaches this share of its distance to each side, and holds at most the second share of
 * the pairs that lie below its middle. */
static const double VALLEY_WIDTH = 0.1, VALLEY_DEPTH = 0.25;

/* People are many or tight, and clusters are few and loose. The evidence is log₂ of their number,
 * plus this weight times the bits by which a column is tighter within them than between. The least
 * is that of a dozen groups with a tenth of the spread, or of 100 with two fifths. */
static const double TIGHTNESS_WEIGHT = 1.5, LEAST_EVIDENCE = 8.5;

typedef struct {
    const sbi_kernels_t *kernels;
    const sbi_embedding_t *embedding;
    const sbi_keyed_row_t *order;
    int64_t rows;
    int64_t probes;
    float *floors;     /* SBI_PROBES times over */
    float per_bit;     /* bins, in the root of the distance */
    int64_t *nearest;  /* by probe: the nearest row that is no exact copy */
    double *distances; /* by probe: the bin of that */
    sbi_per_worker_t work;
    sbi_per_worker_t counts;
} job_t;

static int64_t probe_row(const job_t *job, int64_t probe) {
    return job->order[sbi_min(probe, job->probes - 1) * job->rows / job->probes].row;
}

static sbdm_status_t compare(void *argument, int64_t task, int worker) {
    const job_t *job = argument;
    const sbi_embedding_t *e = job->embedding;
    float *distances = sbi_worker_block(&job->work, worker),
          *points = distances + SBI_PROBES * e->count;
    int64_t *counts = sbi_worker_block(&job->counts, worker);
    for (int64_t at = 0; at < SBI_PROBES * e->depth; at++)
        points[at] =
            sbi_embedded(e, probe_row(job, task * SBI_PROBES + at / e->depth), at % e->depth);
    job->kernels->likeness(
        &(sbi_likeness_t){e->depth, e->count, e->panels, points, job->floors, distances});
    for (int64_t probe = task * SBI_PROBES; probe < sbi_min((task + 1) * SBI_PROBES, job->probes);
         probe++, distances += e->count) {
        const float own = distances[probe_row(job, probe)];
        float least = FLT_MAX;
        for (int64_t i = 0; i < job->rows; i++) {
            const float distance = distances[i] - own;
            counts[sbi_min((int64_t)(sqrtf(distance) * job->per_bit), BINS - 1)]++;
            if (distance > 0 && distance < least) {
                least = distance;
                job->nearest[probe] = i;
            }
        }
        counts[0]--;
        job->distances[probe] = sqrtf(least) * job->per_bit;
    }
    return SBDM_OK;
}

/* Leaves the number of pairs below each bin in the first worker's counts. */
static sbdm_status_t compare_all(sbdm_context_t *context, job_t *job, double fraction) {
    const int64_t d = job->embedding->depth;
    double most = 0;
    for (int64_t j = 0; j < d; j++)
        most += log2(1 + 1 / (double)job->floors[j]);
    job->per_bit = (float)(BINS / sqrt(most));
    for (int64_t at = d; at < SBI_PROBES * d; at++)
        job->floors[at] = job->floors[at - d];
    memset(job->counts.base, 0, (size_t)(job->counts.stride * context->threads));
    SBI_TRY(sbi_parallel(context, true, sbi_divide_up(job->probes, SBI_PROBES), compare, job));
    int64_t *below = sbi_worker_block(&job->counts, 0);
    for (int64_t bin = 0, total = 0; bin < BINS; bin++) {
        const int64_t before = total;
        for (int worker = 0; worker < context->threads; worker++)
            total += ((const int64_t *)sbi_worker_block(&job->counts, worker))[bin];
        below[bin] = before;
    }
    return sbi_progress(context, SBDM_STAGE_TABLE, job->probes, fraction, 0);
}

/* The median over the probes: to their nearest rows, or else to strangers. */
static double usual_gap(const job_t *job, int64_t column, bool to_nearest, double *gaps) {
    for (int64_t probe = 0; probe < job->probes; probe++) {
        const int64_t other =
            to_nearest ? job->nearest[probe] : probe_row(job, (probe + 1) % job->probes);
        gaps[probe] = fabs((double)sbi_embedded(job->embedding, probe_row(job, probe), column) -
                           sbi_embedded(job->embedding, other, column));
    }
    sbi_sort(job->probes, gaps);
    return fmin(fmax(gaps[job->probes / 2], job->embedding->axes[column].least_gap), 1);
}

static bool is_fine(const sbi_column_scale_t *axis) {
    double ties = 0;
    for (int64_t i = 0, first = 0; i < axis->sample_count; i++) {
        first = axis->sample[i] == axis->sample[first] ? first : i;
        ties += 2 * (double)(i - first);
    }
    return !axis->is_category && axis->gap_share < MOST_MISSING &&
           ties <= MOST_TIES * sbi_square((double)axis->sample_count);
}

/* The bin of the emptiest valley that most probes have a row below, or 0. */
static int64_t find_bottom(job_t *job) {
    const int64_t *below = sbi_worker_block(&job->counts, 0);
    sbi_sort(job->probes, job->distances);
    int64_t best = 0, first = 0;
    double least = VALLEY_DEPTH;
    for (int64_t bin = (int64_t)fmin(job->distances[job->probes / 2] + 1, BINS); bin < BINS;
         bin++) {
        const int64_t low = (int64_t)((double)bin * sqrt(1 - VALLEY_WIDTH)),
                      high = (int64_t)ceil((double)bin * sqrt(1 + VALLEY_WIDTH));
        if (high >= BINS || below[bin] * SBI_LEAST_PEOPLE > job->probes * job->rows)
            break;
        const double depth = (double)(below[high] - below[low]) / (double)sbi_max(below[bin], 1);
        first = depth < least ? bin : first;
        best = depth < least || (depth == least && below[bin] == below[first]) ? bin : best;
        least = fmin(least, depth);
    }
    return (first + best) / 2;
}

static double copies_below(const job_t *job, int64_t bin) {
    return 1 +
           (double)((const int64_t *)sbi_worker_block(&job->counts, 0))[bin] / (double)job->probes;
}

static double evidence_of(const job_t *job, int64_t bottom, double *gaps) {
    double bits = 0, squares = DBL_MIN;
    for (int64_t j = 0; j < job->embedding->depth; j++) {
        const double own =
            job->floors[j] == IGNORED
                ? 0
                : fmax(0, log2(usual_gap(job, j, false, gaps) / usual_gap(job, j, true, gaps)));
        bits += own;
        squares += own * own;
    }
    /* The columns count by how tight they are. */
    const double columns = bits * bits / squares, tightness = squares / fmax(bits, DBL_MIN),
                 people = (double)job->rows / copies_below(job, bottom);
    return (log2(people) + TIGHTNESS_WEIGHT * tightness) *
           fmin(1, (columns - 1) / (MANY_COLUMNS - 1));
}

sbdm_status_t sbi_find_valley(sbdm_context_t *context, const sbi_embedding_t *e,
                              const sbi_keyed_row_t *order, int64_t rows, int64_t probes,
                              sbi_valley_t *valley) {
    *valley = (sbi_valley_t){0};
    job_t job = {sbi_kernels(context->isa),
                 e,
                 order,
                 rows,
                 probes,
                 .floors = sbi_scratch(context, SBI_PROBES * e->depth, sizeof(float)),
                 .nearest = sbi_scratch(context, probes, sizeof(int64_t)),
                 .distances = sbi_scratch(context, 2 * probes, sizeof(double))};
    if (!job.floors || !job.nearest || !job.distances)
        return SBDM_OUT_OF_MEMORY;
    double *gaps = job.distances + probes;
    SBI_TRY(sbi_per_worker(context, context->threads, SBI_PROBES * (e->count + e->depth),
                           sizeof(float), &job.work));
    SBI_TRY(sbi_per_worker(context, context->threads, BINS, sizeof(int64_t), &job.counts));
    for (int64_t j = 0; j < e->depth; j++)
        job.floors[j] = is_fine(&e->axes[j]) ? e->axes[j].least_gap : IGNORED;
    for (int round = 0; round < ROUNDS; round++) {
        SBI_TRY(compare_all(context, &job, (double)round / ROUNDS));
        for (int64_t j = 0; j < e->depth; j++)
            if (job.floors[j] != IGNORED)
                job.floors[j] = (float)(FLOOR_GAPS * usual_gap(&job, j, true, gaps));
    }
    SBI_TRY(compare_all(context, &job, 1));
    const int64_t bottom = find_bottom(&job);
    if (bottom > 0 && evidence_of(&job, bottom, gaps) >= LEAST_EVIDENCE)
        *valley = (sbi_valley_t){job.floors, (float)sbi_square((double)bottom / job.per_bit),
                                 copies_below(&job, bottom)};
    return SBDM_OK;
}
