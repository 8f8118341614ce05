/* A cloud against itself has equal potentials on both sides, which are far quicker to find. */
#include "sinkhorn/geometry/points.h"

#include "random/noise.h"

#include <stdlib.h>

/* Totals that were summed in another order differ by less. */
static const double SUM_ROUNDING = 1e-12;

typedef struct {
    uint64_t hash;
    int64_t point;
} hashed_t;

static bool are_alike(double a, double b) {
    return fabs(a - b) <= SUM_ROUNDING * a;
}

static bool are_twins(const sbi_margin_t m[2], int64_t i, int64_t j) {
    return sbi_same_point(&m[0].points, i, &m[1].points, j) &&
           are_alike(m[0].masses[m[0].originals[i]], m[1].masses[m[1].originals[j]]);
}

static int by_hash(const void *a, const void *b) {
    const uint64_t x = ((const hashed_t *)a)->hash, y = ((const hashed_t *)b)->hash;
    return (x > y) - (x < y);
}

static void sort_by_hash(const sbi_margin_t *m, hashed_t *list) {
    for (int64_t i = 0; i < m->active.count; i++) {
        list[i] = (hashed_t){.point = m->active.indices[i]};
        for (int64_t k = 0; k < m->points.columns; k++)
            list[i].hash = sbi_mix(list[i].hash + 1 +
                                   sbi_bits_of(sbi_element(&m->points, list[i].point, k) + 0.0));
    }
    qsort(list, (size_t)m->active.count, sizeof *list, by_hash);
}

static void reorder_target(sbi_margin_t m[2], const hashed_t *sources, hashed_t *targets) {
    for (int64_t k = 0; k < m->active.count; k++)
        m[1].active.indices[m[0].originals[sources[k].point]] = targets[k].point;
    for (int64_t k = 0; k < m->active.count; k++) {
        targets[m[1].originals[m[1].active.indices[k]]].point = k; /* by old place, the new one */
        m[1].masses[k] = m[0].masses[k];
    }
    for (int64_t j = 0; j < m[1].count; j++)
        if (m[1].originals[j] >= 0)
            m[1].originals[j] = (int32_t)targets[m[1].originals[j]].point;
}

sbdm_status_t sbi_find_symmetry(sbdm_context_t *context, sbi_arena_t *memory,
                                sbi_problem_t *problem) {
    sbi_margin_t *m = problem->margins;
    const int64_t count = m[0].active.count;
    problem->symmetric = sbi_same_margins(&m[0], &m[1]);
    if (problem->symmetric || problem->grid.axes || count != m[1].active.count ||
        m[0].penalty != m[1].penalty || !are_alike(m[0].total, m[1].total))
        return SBDM_OK;
    bool same = false;
    for (int64_t j = 0; !same && j < count; j++)
        same = are_twins(m, m[0].active.indices[0], m[1].active.indices[j]);
    if (!same)
        return SBDM_OK;
    hashed_t *lists = sbi_take_uncleared(context, memory, 2 * count, sizeof *lists);
    if (!lists)
        return SBDM_OUT_OF_MEMORY;
    for (int side = 0; side < 2; side++)
        sort_by_hash(&m[side], lists + side * count);
    for (int64_t k = 0; same && k < count; k++)
        same = are_twins(m, lists[k].point, lists[count + k].point);
    if (same)
        reorder_target(m, lists, lists + count);
    problem->symmetric = same;
    return SBDM_OK;
}
