#include "sinkhorn/halving.h"

#include <math.h>

static int widest_feature(const sbi_groups_t *g, int64_t first, int64_t count) {
    const int d = g->feature_count;
    int widest = 0;
    float width = 0;
    for (int k = 0; k < d; k++) {
        float least = INFINITY, most = -INFINITY;
        for (int64_t i = first; i < first + count; i++) {
            const float feature = g->features[i * d + k];
            least = feature < least ? feature : least;
            most = feature > most ? feature : most;
        }
        widest = most - least > width ? k : widest;
        width = most - least > width ? most - least : width;
    }
    return widest;
}

/* Hoare's selection: no row before `middle` ends up with a larger feature than one from it on. */
static void select_rows(const sbi_groups_t *g, int feature, int64_t low, int64_t middle,
                        int64_t high) {
    const float *keys = g->features + feature;
    const int d = g->feature_count;
    for (int64_t round = 1; low < high; round++) {
        const float pivot = keys[(low + sbi_scattered_row(round, 0, high - low + 1)) * d];
        int64_t i = low, j = high;
        while (i <= j) {
            while (keys[i * d] < pivot)
                i++;
            while (keys[j * d] > pivot)
                j--;
            if (i <= j)
                sbi_groups_swap(g, i++, j--);
        }
        low = j < middle ? i : low;
        high = middle < i ? j : high;
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is the log of the count. */
static void order_run(const sbi_groups_t *g, int64_t first, int64_t count, int64_t leaf) {
    if (count <= leaf)
        return;
    const int64_t half = sbi_first_half(count);
    select_rows(g, widest_feature(g, first, count), first, first + half, first + count - 1);
    order_run(g, first, half, leaf);
    order_run(g, first + half, count - half, leaf);
}

typedef struct {
    const sbi_groups_t *groups;
    int64_t leaf;
} ordering_t;

static sbdm_status_t order_group(void *argument, int64_t index, int worker) {
    (void)worker;
    const ordering_t *job = argument;
    const sbi_group_t group = job->groups->groups[index];
    order_run(job->groups, group.first, group.count, job->leaf);
    return SBDM_OK;
}

sbdm_status_t sbi_order_by_halves(sbdm_context_t *context, sbi_groups_t *groups, int64_t leaf) {
    return sbi_parallel(context, true, groups->count, order_group, &(ordering_t){groups, leaf});
}
