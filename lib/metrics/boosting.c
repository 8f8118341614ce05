#include "metrics/boosting.h"

#include <math.h>
#include <string.h>

enum {
    FOLDS = 4, /* of neighbouring rows, since a person's tend to be together */
    DEPTH = 5,
    LEAST_LEAF = 20,
    LEAST_ROUNDS = 20,
    MOST_ROUNDS = 60,
    CELLS_TIMES_ROUNDS = 1 << 24, /* about a tenth of a second */
};

/* The rate times the rounds, and the ridge on a leaf's value. */
static const float TOTAL_RATE = 10, RIDGE = 1;

typedef struct {
    float slope, curvature, count;
    float padding; /* makes a sum of two one vector addition */
} sums_t;

typedef struct {
    sbdm_context_t *context;
    const sbi_binned_t *data;
    int64_t rounds;
    double *scores;
    double *gains; /* by fold */
    sbi_per_worker_t work;
    sbi_tally_t tally;
} job_t;

typedef struct {
    const sbi_binned_t *data;
    float rate;
    sums_t *terms;     /* by row; 0 for one that is held out */
    sums_t *histogram; /* by feature and bin */
    float *scores;
    int32_t *order;
    double *gains;
} fold_t;

typedef struct {
    int64_t first, count; /* in the order */
    int depth;
} node_t;

typedef struct {
    int64_t feature;
    int bin; /* the last that goes left */
    float gain;
} split_t;

static sums_t add(sums_t a, sums_t b) {
    return (sums_t){a.slope + b.slope, a.curvature + b.curvature, a.count + b.count,
                    a.padding + b.padding};
}

static float worth(float slope, float curvature) {
    return slope * slope / (curvature + RIDGE);
}

static split_t best_split(const fold_t *f, node_t node, sums_t all) {
    const int64_t features = f->data->features;
    memset(f->histogram, 0, (size_t)(features * SBI_BINS) * sizeof *f->histogram);
    for (int64_t i = node.first; i < node.first + node.count; i++) {
        const sums_t term = f->terms[f->order[i]];
        const uint8_t *bins = f->data->bins + f->order[i] * features;
        for (int64_t j = 0; term.count > 0 && j < features; j++)
            f->histogram[j * SBI_BINS + bins[j]] = add(f->histogram[j * SBI_BINS + bins[j]], term);
    }
    const float unsplit = worth(all.slope, all.curvature);
    split_t best = {.gain = 0};
    for (int64_t j = 0; j < features; j++) {
        sums_t left = {0};
        for (int bin = 0; bin < SBI_BINS; bin++) {
            left = add(left, f->histogram[j * SBI_BINS + bin]);
            if (all.count - left.count < LEAST_LEAF)
                break;
            const float gain = worth(left.slope, left.curvature) +
                               worth(all.slope - left.slope, all.curvature - left.curvature) -
                               unsplit;
            if (gain > best.gain && left.count >= LEAST_LEAF)
                best = (split_t){j, bin, gain};
        }
    }
    return best;
}

/* Gives how many rows go left. */
static int64_t divide(const fold_t *f, node_t node, split_t split) {
    int64_t left = 0;
    for (int64_t i = node.first; i < node.first + node.count; i++)
        if (f->data->bins[f->order[i] * f->data->features + split.feature] <= split.bin)
            sbi_swap_entries(f->order, sizeof *f->order, i, node.first + left++);
    return left;
}

/* The held-out rows go down the tree with the others, so it is never stored. */
static void add_tree(const fold_t *f) {
    node_t stack[DEPTH + 1] = {{0, f->data->rows, 0}};
    for (int open = 1; open > 0;) {
        const node_t node = stack[--open];
        sums_t all = {0};
        for (int64_t i = node.first; i < node.first + node.count; i++)
            all = add(all, f->terms[f->order[i]]);
        const split_t split = node.depth < DEPTH && all.count >= 2 * LEAST_LEAF
                                  ? best_split(f, node, all)
                                  : (split_t){.gain = 0};
        if (split.gain > 0) {
            const int64_t left = divide(f, node, split);
            stack[open++] = (node_t){node.first, left, node.depth + 1};
            stack[open++] = (node_t){node.first + left, node.count - left, node.depth + 1};
            f->gains[split.feature] += split.gain;
            continue;
        }
        for (int64_t i = node.first; i < node.first + node.count; i++)
            f->scores[f->order[i]] += f->rate * all.slope / (all.curvature + RIDGE);
    }
}

static sbdm_status_t run_fold(void *argument, int64_t fold, int worker) {
    job_t *job = argument;
    const int64_t rows = job->data->rows, first = rows / 2 * fold / FOLDS * 2,
                  end = rows / 2 * (fold + 1) / FOLDS * 2;
    sums_t *terms = sbi_worker_block(&job->work, worker), *histogram = terms + rows;
    float *scores =
        memset(histogram + job->data->features * SBI_BINS, 0, (size_t)rows * sizeof *scores);
    const fold_t f = {job->data,
                      TOTAL_RATE / (float)job->rounds,
                      terms,
                      histogram,
                      scores,
                      (int32_t *)(scores + rows),
                      job->gains + fold * job->data->features};
    for (int64_t round = 0; round < job->rounds; round++) {
        for (int64_t i = 0; i < rows; i++) {
            const float chance = 1 / (1 + expf(-fmaxf(scores[i], -30)));
            terms[i] = i >= first && i < end
                           ? (sums_t){0}
                           : (sums_t){(float)(i % 2) - chance, chance * (1 - chance), 1, 0};
            f.order[i] = (int32_t)i;
        }
        add_tree(&f);
        SBI_TRY(sbi_tally(job->context, &job->tally, 1, worker));
    }
    for (int64_t i = first; i < end; i++)
        job->scores[i] = scores[i];
    return SBDM_OK;
}

sbdm_status_t sbi_cross_validate(sbdm_context_t *context, const sbi_binned_t *data, double *scores,
                                 double *gains) {
    const int64_t rounds =
        sbi_clamp(CELLS_TIMES_ROUNDS / (data->rows * data->features), LEAST_ROUNDS, MOST_ROUNDS);
    job_t job = {context,
                 data,
                 rounds,
                 scores,
                 sbi_scratch(context, FOLDS * data->features, sizeof(double)),
                 .tally = {SBDM_STAGE_DISTANCE, FOLDS * rounds, 0}};
    if (!job.gains)
        return SBDM_OUT_OF_MEMORY;
    SBI_TRY(sbi_per_worker(context, (int)sbi_min(context->threads, FOLDS),
                           2 * data->rows + data->features * SBI_BINS, sizeof(sums_t), &job.work));
    SBI_TRY(sbi_parallel(context, true, FOLDS, run_fold, &job));
    for (int64_t at = 0; at < FOLDS * data->features; at++)
        gains[at % data->features] += job.gains[at];
    return SBDM_OK;
}
