#include "sinkhorn/solver/multiscale.h"

#include "core/strata.h"
#include "sinkhorn/passes/means.h"

enum {
    RUN_POINTS = 22,    /* at most, which makes about 14 */
    SAMPLED_ONE_IN = 8, /* a sample's solve then costs a fraction of one full sweep */
};

static const double BLUR_RATIO = 2; /* of the plan's variance to a run's */

/* A run with more than this many times the typical variance counts as having that, so that the
 * tails of a cloud do not set ε for all of it. */
static const double MOST_VARIANCE_RATIO = 30;

/* A run is in the tails if it varies this many times more than the coarse plan can blur. */
static const double TAIL_RATIO = 2;

/* Runs are numbered by the position of their first point in the cloud. */
typedef struct {
    const sbi_margin_t *margin;
    sbi_cloud_t cloud;
    sbi_cloud_t parts[SBI_MOST_PARTS];
    int64_t longest;
    int32_t *lengths; /* of the run that starts at each position */
} runs_t;

/* NOLINTNEXTLINE(misc-no-recursion): sbi_cloud_halve bounds the depth. */
static void find_runs(const runs_t *runs, sbi_cloud_t rows, int depth) {
    if (rows.count <= runs->longest) {
        runs->lengths[rows.places - runs->cloud.places] = (int32_t)rows.count;
        return;
    }
    const sbi_extent_t extent = sbi_cloud_extent(rows);
    sbi_cloud_t halves[2];
    sbi_cloud_halve(rows, &extent, extent.longest, depth, halves);
    find_runs(runs, halves[0], depth + 1);
    find_runs(runs, halves[1], depth + 1);
}

static sbdm_status_t cut_part(void *argument, int64_t part, int worker) {
    (void)worker;
    const runs_t *runs = argument;
    find_runs(runs, runs->parts[part], 0);
    return SBDM_OK;
}

/* Writes its mean and its weight, and returns its variance. */
static double merge_run(const sbi_margin_t *m, sbi_cloud_t run, double *mean, double *weight) {
    double variance = 0;
    *weight = 0;
    for (int64_t i = 0; i < run.count; i++)
        *weight += m->masses[run.places[i]];
    for (int64_t k = 0; k < run.dimension; k++) {
        double sum = 0, squares = 0;
        for (int64_t i = 0; i < run.count; i++) {
            const double x = run.values[i * run.dimension + k] - run.values[k];
            sum += m->masses[run.places[i]] / *weight * x;
            squares += m->masses[run.places[i]] / *weight * x * x;
        }
        mean[k] = m->centre[k] + run.values[k] + sum;
        variance += squares - sum * sum;
    }
    return variance;
}

static double typical_variance(int64_t count, const double *weights, const double *variances) {
    double logs = 0, mass = 0, sum = 0;
    for (int64_t k = 0; k < count; k++) {
        logs += variances[k] > 0 ? weights[k] * log(variances[k]) : 0;
        mass += variances[k] > 0 ? weights[k] : 0;
    }
    const double most = mass > 0 ? MOST_VARIANCE_RATIO * exp(logs / mass) : 0;
    for (int64_t k = 0; k < count; k++)
        sum += weights[k] * fmin(variances[k], most);
    return sum;
}

/* The ε whose blur is a run's size. Between Gaussians, a point's partners on a side vary by ε/2
 * times the ratio of the deviations along each axis. At a distance, ε is itself a length. */
static double blurring(const sbi_problem_t *fine, sinkhorn_side_t side, double variance) {
    const double along_axis = variance / (double)fine->dimension;
    return sbi_is_dot(fine) ? 2 * along_axis * sqrt(fine->margins[sbi_other(side)].spread) /
                                  sqrt(fine->margins[side].spread)
                            : sqrt(along_axis) / 4;
}

typedef struct {
    int64_t count;
    double *points, *weights, *variances;
    int32_t *parents;
    double variance; /* of a typical point about the mean of its run */
    bool ragged;
} merged_t;

/* Cuts any run again whose variance is above `widest`. */
static void merge_runs(runs_t runs, double widest, merged_t *merged) {
    int64_t k = 0;
    for (int64_t first = 0; first < runs.cloud.count;) {
        const sbi_cloud_t run = sbi_cloud_part(runs.cloud, first, runs.lengths[first]);
        merged->variances[k] =
            merge_run(runs.margin, run, merged->points + k * run.dimension, merged->weights + k);
        if (merged->variances[k] > widest && run.count > 1) {
            runs.longest = run.count - 1;
            find_runs(&runs, run, 0);
            continue;
        }
        for (int64_t i = 0; i < run.count; i++)
            merged->parents[run.places[i]] = (int32_t)k;
        first += run.count;
        k++;
    }
    merged->count = k;
}

static sbdm_status_t merge_side(sbdm_context_t *context, sbi_arena_t *memory,
                                const sbi_problem_t *fine, sinkhorn_side_t side, bool keep_tails,
                                merged_t *merged) {
    const sbi_margin_t *m = &fine->margins[side];
    const int64_t n = m->active.count;
    const sbi_affinity_t rows = sbi_affinity_of(fine, side, SBDM_FLOAT64);
    merged->parents = sbi_take_uncleared(context, memory, n, sizeof(int32_t));
    merged->weights = sbi_take_uncleared(context, memory, n, sizeof(double));
    merged->points = sbi_take_uncleared(context, memory, n * fine->dimension, sizeof(double));
    sbi_mark_t mark = memory->top;
    merged->variances = sbi_take_uncleared(context, memory, n, sizeof(double));
    runs_t runs = {m, .longest = n >= SBI_LEAST_MERGED_POINTS ? RUN_POINTS : 1,
                   .lengths = sbi_take_uncleared(context, memory, n, sizeof(int32_t))};
    if (!merged->parents || !merged->weights || !merged->points || !merged->variances ||
        !runs.lengths)
        return SBDM_OUT_OF_MEMORY;
    SBI_TRY(sbi_cloud_of_rows(context, memory, &rows, &runs.cloud));
    const int64_t parts = sbi_cloud_divide(
        runs.cloud, sbi_min(n / SBI_LEAST_MERGED_POINTS + 1, SBI_MOST_PARTS / 4), runs.parts);
    SBI_TRY(sbi_parallel(context, true, parts, cut_part, &runs));
    merge_runs(runs, INFINITY, merged);
    const int64_t even_count = merged->count;
    merged->variance = typical_variance(merged->count, merged->weights, merged->variances);
    if (keep_tails)
        merge_runs(runs,
                   TAIL_RATIO * fmax(merged->variance,
                                     fine->epsilon / (BLUR_RATIO * blurring(fine, side, 1))),
                   merged);
    merged->ragged = merged->count > 2 * even_count;
    for (int64_t k = 0; k < merged->count; k++)
        merged->weights[k] *= sbi_weight_scale(fine, side);
    sbi_arena_rewind(memory, mark, SIZE_MAX);
    return SBDM_OK;
}

sbdm_status_t sbi_coarsen(sbdm_context_t *context, sbi_arena_t *memory, const sbi_problem_t *fine,
                          bool keep_tails, sbi_coarsening_t *coarse) {
    sbdm_input_t points[2], weights[2];
    sbi_statement_t statement = {fine->cost,
                                 {points, points + 1},
                                 .weights = {weights, weights + 1},
                                 .epsilon = fine->epsilon,
                                 .mass = fine->mass};
    for (sinkhorn_side_t side = 0; side < 2; side++) {
        merged_t merged;
        SBI_TRY(merge_side(context, memory, fine, side, keep_tails, &merged));
        coarse->parents[side] = merged.parents;
        coarse->ragged |= merged.ragged;
        points[side] = sbdm_input_f64(merged.points, merged.count, fine->dimension);
        weights[side] = sbdm_input_f64(merged.weights, merged.count, 1);
        statement.penalties[side] = fine->margins[side].penalty;
        statement.epsilon =
            fmin(fmax(statement.epsilon, BLUR_RATIO * blurring(fine, side, merged.variance)),
                 SBI_LARGEST_COST);
    }
    SBI_TRY(sbi_problem_read(context, memory, &statement, &coarse->problem));
    coarse->problem.symmetric = false;
    for (int side = 0; side < 2; side++) {
        const int32_t *originals = coarse->problem.margins[side].originals;
        for (int64_t i = 0; i < fine->margins[side].active.count; i++)
            coarse->parents[side][i] = (int32_t)sbi_max(originals[coarse->parents[side][i]], 0);
    }
    return SBDM_OK;
}

sbdm_status_t sbi_subsample(sbdm_context_t *context, sbi_arena_t *memory, const sbi_problem_t *fine,
                            double epsilon, sbi_problem_t *coarse) {
    const int64_t d = fine->dimension;
    sbdm_input_t points[2];
    for (sinkhorn_side_t side = 0; side < 2; side++) {
        const sbi_margin_t *m = &fine->margins[side];
        const int64_t count = sbi_divide_up(m->active.count, SAMPLED_ONE_IN);
        int64_t *places = sbi_take_uncleared(context, memory, count, sizeof *places);
        double *rows = sbi_take_uncleared(context, memory, count * d, sizeof *rows);
        if (!places || !rows)
            return SBDM_OUT_OF_MEMORY;
        sbi_spread_over_mass(m->active.count, m->masses, count, places);
        for (int64_t k = 0; k < count; k++)
            sbi_read_row(&m->points, m->active.indices[places[k]], rows + k * d);
        points[side] = sbdm_input_f64(rows, count, d);
    }
    SBI_TRY(sbi_problem_read(context, memory,
                             &(sbi_statement_t){fine->cost,
                                                {points, points + 1},
                                                .penalties = {INFINITY, INFINITY},
                                                .epsilon = epsilon},
                             coarse));
    coarse->symmetric = false;
    return SBDM_OK;
}

sbdm_status_t sbi_refine_potential(sbdm_context_t *context, sbi_arena_t *memory,
                                   const sbi_problem_t *coarse, double accuracy, sbdm_type_t type,
                                   sinkhorn_side_t side, sbi_problem_t *fine) {
    sbi_margin_t *m = &fine->margins[side];
    sbi_scan_t scan = sbi_scan_of(context, memory, coarse, side);
    sbi_affinity_t *a = &scan.softmax.affinity;
    a->new_points = &m->points;
    a->rows = m->active;
    a->type = type;
    scan.negligible = scan.accuracy = accuracy;
    SBI_TRY(sbi_project(&scan, coarse->epsilon, m->potential));
    /* A symmetric solve averages the two potentials, so they need one level. */
    m->shift = fine->symmetric ? 0 : coarse->margins[side].shift;
    fine->margins[sbi_other(side)].shift = -m->shift;
    double *point = sbi_take_uncleared(context, memory, fine->dimension, sizeof *point);
    if (!point)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t j = 0; j < m->active.count; j++) {
        m->potential[m->active.indices[j]] +=
            sbi_row_level(a, j, point) - sbi_level(m, m->active.indices[j]);
    }
    return SBDM_OK;
}
