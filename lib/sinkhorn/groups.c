/* The group with the most scatter is cut across its main axis, at its mean. So groups do not
 * straddle the gaps between clusters, across which mass moves slowest. */
#include "sinkhorn/groups.h"

#include <math.h>

enum {
    MOST_FEATURES = 16,
    DESCRIBED_ROWS = 256,
    OVERSIZE = 4, /* a group this many times the mean size is split first, to share out the work */
};

typedef struct {
    const sbi_affinity_t *affinity;
    sbi_groups_t *groups;
} describing_t;

sbdm_status_t sbi_groups_init(sbdm_context_t *context, sbi_arena_t *memory,
                              const sbi_problem_t *problem, sinkhorn_side_t side, int64_t most,
                              sbi_groups_t *g) {
    const sbi_margin_t *margin = &problem->margins[side];
    const int64_t d = problem->dimension;
    *g = (sbi_groups_t){problem, side, .row_count = margin->active_count, .count = 1,
                        .feature_count = (int)(d > 0 && d < MOST_FEATURES ? d : MOST_FEATURES)};
    g->rows = sbi_take_uncleared(context, memory, margin->count, sizeof *g->rows);
    g->groups = sbi_take_uncleared(context, memory, most, sizeof *g->groups);
    g->features =
        sbi_take_uncleared(context, memory, margin->count * g->feature_count, sizeof *g->features);
    if (!g->rows || !g->groups || !g->features)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t i = 0; i < g->row_count; i++)
        g->rows[i] = margin->active[i];
    g->groups[0] = (sbi_group_t){0, g->row_count, 0};
    return SBDM_OK;
}

/* A row's features are its coordinates, or else its affinities to a few scattered columns. */
static sbdm_status_t describe_block(void *argument, int64_t block, int worker) {
    (void)worker;
    const describing_t *job = argument;
    const sbi_affinity_t *a = job->affinity;
    const sbi_groups_t *g = job->groups;
    const sbi_margin_t *own = &g->problem->margins[g->side],
                       *other = &g->problem->margins[sbi_other(g->side)];
    const double range = g->problem->range > 0 ? g->problem->range : 1, radius = sqrt(range);
    int64_t columns[MOST_FEATURES];
    for (int k = 0; k < MOST_FEATURES; k++)
        columns[k] = sbi_scattered_row(k, MOST_FEATURES, other->active_count);
    for (int64_t i = block * DESCRIBED_ROWS;
         i < sbi_min((block + 1) * DESCRIBED_ROWS, g->row_count); i++) {
        for (int k = 0; k < g->feature_count; k++) {
            const double feature =
                g->feature_count == g->problem->dimension
                    ? (sbi_element(&own->points, g->rows[i], k) - own->centre[k]) / radius
                    : sbi_affinity_at(a, g->rows[i], columns[k]) / range;
            g->features[i * g->feature_count + k] = (float)(feature > -2 ? feature : -2);
        }
    }
    return SBDM_OK;
}

sbdm_status_t sbi_groups_describe(sbdm_context_t *context, const sbi_affinity_t *affinity,
                                  sbi_groups_t *groups) {
    describing_t job = {affinity, groups};
    return sbi_parallel(context, true, sbi_divide_up(groups->row_count, DESCRIBED_ROWS),
                        describe_block, &job);
}

/* (row − mean)·axis */
static float along(int count, const float *row, const float *mean, const float *axis) {
    float sum = 0;
    for (int k = 0; k < count; k++)
        sum += (row[k] - mean[k]) * axis[k];
    return sum;
}

/* Writes the mean, and the offset from it of the farthest row. Returns the scatter. */
static double measure(const sbi_groups_t *g, sbi_group_t group, float *mean, float *farthest) {
    const int d = g->feature_count;
    const float *rows = g->features + group.first * d;
    double sums[MOST_FEATURES] = {0}, scatter = 0;
    for (int64_t i = 0; i < group.count; i++)
        for (int k = 0; k < d; k++)
            sums[k] += rows[i * d + k];
    for (int k = 0; k < d; k++)
        mean[k] = (float)(sums[k] / (double)group.count);
    float largest = -1;
    for (int64_t i = 0; i < group.count; i++) {
        float square = 0;
        for (int k = 0; k < d; k++)
            square += (rows[i * d + k] - mean[k]) * (rows[i * d + k] - mean[k]);
        scatter += square;
        for (int k = 0; square > largest && k < d; k++)
            farthest[k] = rows[i * d + k] - mean[k];
        largest = square > largest ? square : largest;
    }
    return scatter;
}

void sbi_groups_swap(const sbi_groups_t *g, int64_t i, int64_t j) {
    const int64_t row = g->rows[i];
    g->rows[i] = g->rows[j];
    g->rows[j] = row;
    float *a = g->features + i * g->feature_count, *b = g->features + j * g->feature_count;
    for (int k = 0; k < g->feature_count; k++) {
        const float feature = a[k];
        a[k] = b[k];
        b[k] = feature;
    }
}

/* Returns the new group, which has the rows from `middle` on, or half if that is none or all. */
static sbi_group_t *cut(sbi_groups_t *g, sbi_group_t *group, int64_t middle) {
    const int64_t end = group->first + group->count;
    if (middle == group->first || middle == end)
        middle = group->first + group->count / 2;
    group->count = middle - group->first;
    g->groups[g->count] = (sbi_group_t){middle, end - middle, 0};
    return &g->groups[g->count++];
}

/* One step of power iteration from the farthest row is near enough to the main axis. */
static void split_by_features(sbi_groups_t *g, sbi_group_t *group) {
    const int d = g->feature_count;
    float mean[MOST_FEATURES] = {0}, start[MOST_FEATURES] = {0}, axis[MOST_FEATURES] = {0};
    const double scatter = measure(g, *group, mean, start);
    const int64_t end = group->first + group->count;
    for (int64_t i = group->first; i < end && scatter > 0; i++) {
        const float reach = (float)(along(d, g->features + i * d, mean, start) / scatter);
        for (int k = 0; k < d; k++)
            axis[k] += reach * (g->features[i * d + k] - mean[k]);
    }
    int64_t middle = group->first;
    for (int64_t i = group->first; i < end; i++)
        if (along(d, g->features + i * d, mean, axis) < 0)
            sbi_groups_swap(g, i, middle++);
    sbi_group_t *added = cut(g, group, middle);
    added->scatter = measure(g, *added, mean, start);
    group->scatter = measure(g, *group, mean, start);
}

/* Sets the group's scatter, and returns the mean. */
static double measure_keys(const sbi_groups_t *g, const double *keys, sbi_group_t *group) {
    const int64_t *rows = g->rows + group->first;
    double mean = 0;
    for (int64_t i = 0; i < group->count; i++)
        mean += keys[rows[i]] / (double)group->count;
    group->scatter = 0;
    for (int64_t i = 0; i < group->count; i++)
        group->scatter += sbi_square(keys[rows[i]] - mean);
    return mean;
}

static void split_by_keys(sbi_groups_t *g, const double *keys, sbi_group_t *group) {
    const double mean = measure_keys(g, keys, group);
    int64_t middle = group->first;
    for (int64_t i = group->first; i < group->first + group->count; i++)
        if (keys[g->rows[i]] < mean)
            sbi_groups_swap(g, i, middle++);
    measure_keys(g, keys, cut(g, group, middle));
    measure_keys(g, keys, group);
}

void sbi_groups_refine(sbi_groups_t *g, const double *keys, int64_t count) {
    if (count == g->row_count) {
        for (g->count = 0; g->count < count; g->count++)
            g->groups[g->count] = (sbi_group_t){g->count, 1, 0};
        return;
    }
    for (int64_t k = 0; keys && k < g->count; k++)
        measure_keys(g, keys, &g->groups[k]);
    const int64_t oversize = OVERSIZE * sbi_divide_up(g->row_count, count);
    while (g->count < count) {
        sbi_group_t *next = g->groups;
        double urgency = -1;
        for (sbi_group_t *group = g->groups; group < g->groups + g->count; group++) {
            const double own = !keys && group->count > oversize ? INFINITY : group->scatter;
            if (group->count > 1 && own > urgency) {
                urgency = own;
                next = group;
            }
        }
        if (keys)
            split_by_keys(g, keys, next);
        else
            split_by_features(g, next);
    }
}
