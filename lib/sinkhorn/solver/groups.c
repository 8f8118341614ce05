/* The group with the most scatter is cut across its main axis, at its mean. So groups do not
 * straddle the gaps between clusters, across which mass moves slowest. */
#include "sinkhorn/solver/groups.h"

enum {
    MOST_FEATURES = SBI_PANEL,
    OVERSIZE = 4, /* a group this many times the mean size is split first, to share out the work */
};

/* In units of the costs' range. It stands for an infinite cost. */
static const double LEAST_FEATURE = -2;

typedef struct {
    sbi_affinity_t affinity;
    sbi_cloud_t rows;
} describing_t;

static sbdm_status_t describe_block(void *argument, int64_t block, int worker) {
    const describing_t *job = argument;
    const sbi_affinity_t *a = &job->affinity;
    const int64_t first = block * a->block_rows;
    const sbi_cloud_t rows =
        sbi_cloud_part(job->rows, first, sbi_min(a->block_rows, job->rows.count - first));
    const double unit = 1 / fmax(a->problem->range, 1 / SBI_LARGEST_COST);
    SBI_TRY(sbi_affinity_load(a, worker, rows.places, rows.count));
    for (int64_t i = 0; i < rows.count; i++) {
        const double *affinities = sbi_affinity_row(a, worker, rows.places, i);
        for (int k = 0; k < MOST_FEATURES; k++)
            rows.values[i * MOST_FEATURES + k] = fmax(LEAST_FEATURE, unit * affinities[k]);
    }
    return SBDM_OK;
}

static sbdm_status_t describe(sbdm_context_t *context, sbi_arena_t *memory, describing_t *job) {
    sbi_affinity_t *a = &job->affinity;
    int64_t columns[MOST_FEATURES];
    for (int k = 0; k < MOST_FEATURES; k++)
        columns[k] = a->columns.indices[sbi_scattered_row(k, MOST_FEATURES, a->columns.count)];
    a->columns = (sbi_list_t){MOST_FEATURES, columns};
    sbi_mark_t mark = memory->top;
    SBI_TRY(sbi_affinity_init(context, memory, a));
    SBI_TRY(sbi_parallel(context, a->concurrent, sbi_divide_up(a->rows.count, a->block_rows),
                         describe_block, job));
    sbi_arena_rewind(memory, mark, SIZE_MAX);
    a->columns.indices = NULL;
    return SBDM_OK;
}

sbdm_status_t sbi_groups_init(sbdm_context_t *context, sbi_arena_t *memory,
                              const sbi_problem_t *problem, sinkhorn_side_t side, int64_t most,
                              sbi_groups_t *g) {
    describing_t job = {.affinity = sbi_affinity_of(problem, side, SBDM_FLOAT64)};
    g->groups = sbi_take_uncleared(context, memory, most, sizeof *g->groups);
    if (!g->groups)
        return SBDM_OUT_OF_MEMORY;
    g->count = 1;
    g->groups[0] = (sbi_group_t){0, job.affinity.rows.count, 0};
    if (sbi_is_metric(problem) && problem->dimension <= MOST_FEATURES)
        return sbi_cloud_of_rows(context, memory, &job.affinity, &g->rows);
    SBI_TRY(sbi_cloud_init(context, memory, job.affinity.rows.count, MOST_FEATURES, &g->rows));
    job.rows = g->rows;
    return describe(context, memory, &job);
}

/* (row − mean)·axis */
static double along(int64_t count, const double *row, const double *mean, const double *axis) {
    double sum = 0;
    for (int64_t k = 0; k < count; k++)
        sum += (row[k] - mean[k]) * axis[k];
    return sum;
}

/* Writes the mean, and the offset from it of the farthest row. Returns the scatter. */
static double measure(sbi_cloud_t rows, double *restrict mean, double *restrict farthest) {
    const int64_t d = rows.dimension;
    double scatter = 0, largest = -1;
    for (int64_t k = 0; k < d; k++)
        mean[k] = 0;
    for (int64_t i = 0; i < rows.count; i++)
        for (int64_t k = 0; k < d; k++)
            mean[k] += rows.values[i * d + k];
    for (int64_t k = 0; k < d; k++)
        mean[k] /= (double)rows.count;
    for (const double *row = rows.values; row < rows.values + rows.count * d; row += d) {
        double square = 0;
        for (int64_t k = 0; k < d; k++)
            square += sbi_square(row[k] - mean[k]);
        scatter += square;
        for (int64_t k = 0; square > largest && k < d; k++)
            farthest[k] = row[k] - mean[k];
        largest = square > largest ? square : largest;
    }
    return scatter;
}

/* One step of power iteration from the farthest row is near enough to the main axis. */
static void split(sbi_groups_t *g, int64_t index) {
    const sbi_cloud_t rows = sbi_group_rows(g, index);
    const int64_t d = rows.dimension;
    double mean[MOST_FEATURES] = {0}, start[MOST_FEATURES] = {0}, axis[MOST_FEATURES] = {0};
    const double scatter = measure(rows, mean, start);
    for (int64_t i = 0; i < rows.count && scatter > 0; i++) {
        const double reach = along(d, rows.values + i * d, mean, start) / scatter;
        for (int64_t k = 0; k < d; k++)
            axis[k] += reach * (rows.values[i * d + k] - mean[k]);
    }
    int64_t middle = 0;
    for (int64_t i = 0; i < rows.count; i++)
        if (along(d, rows.values + i * d, mean, axis) < 0)
            sbi_cloud_swap(rows, i, middle++);
    middle = middle == 0 || middle == rows.count ? rows.count / 2 : middle;
    sbi_group_t *group = &g->groups[index], *added = &g->groups[g->count++];
    *added = (sbi_group_t){group->first + middle, rows.count - middle,
                           measure(sbi_cloud_part(rows, middle, rows.count - middle), mean, start)};
    *group =
        (sbi_group_t){group->first, middle, measure(sbi_cloud_part(rows, 0, middle), mean, start)};
}

void sbi_groups_refine(sbi_groups_t *g, int64_t count) {
    if (count == g->rows.count) {
        for (g->count = 0; g->count < count; g->count++)
            g->groups[g->count] = (sbi_group_t){g->count, 1, 0};
        return;
    }
    const int64_t oversize = OVERSIZE * sbi_divide_up(g->rows.count, count);
    while (g->count < count) {
        int64_t next = 0;
        double urgency = -1;
        for (int64_t k = 0; k < g->count; k++) {
            const double own = g->groups[k].count > oversize ? INFINITY : g->groups[k].scatter;
            if (g->groups[k].count > 1 && own > urgency) {
                urgency = own;
                next = k;
            }
        }
        split(g, next);
    }
}
