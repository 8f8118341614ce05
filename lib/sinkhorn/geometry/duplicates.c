/* Equal points have one potential, so they are solved for once, with the sum of their weights. */
#include "sinkhorn/geometry/points.h"

#include "random/noise.h"

#include <string.h>

enum {
    LEAST_SHARED_POINTS = 1 << 12,
    HASHED_COLUMNS = 16, /* beside the square, which depends on them all */
};

typedef struct {
    sbi_problem_t *problem;
    int32_t *slots[2]; /* of a hash table: a place in the active list plus 1, or 0 */
    int64_t sizes[2];
} merging_t;

static uint64_t mix_in(uint64_t hash, double value) {
    return sbi_mix(hash + sbi_bits_of(value + 0.0)); /* −0 equals 0 */
}

/* Points on a sphere, or rows of a few flags, share their squares. So columns are hashed too: a
 * few at first, and all once those have led to another point with the same square. */
static uint64_t hash_of(const sbi_margin_t *m, int64_t point, bool thorough) {
    const int64_t d = m->points.columns, count = thorough ? d : sbi_min(d, HASHED_COLUMNS);
    uint64_t hash = mix_in(thorough, m->squares[point]);
    for (int64_t k = 0; k < count; k++)
        hash = mix_in(hash, sbi_element(&m->points, point, k * d / count));
    return hash;
}

static bool are_equal(const sbi_margin_t *m, int64_t a, int64_t b) {
    return m->squares[a] == m->squares[b] && m->offsets[a] == m->offsets[b] &&
           sbi_same_point(&m->points, a, &m->points, b);
}

/* The slot that holds the point's equal, or else the free one for it. */
static int32_t *find_slot(const sbi_margin_t *m, int32_t *slots, int64_t size, int64_t point) {
    uint64_t at = hash_of(m, point, false);
    for (bool thorough = false;;) {
        int32_t *slot = &slots[at & (uint64_t)(size - 1)];
        if (*slot == 0 || are_equal(m, m->active.indices[*slot - 1], point))
            return slot;
        const bool rehashes =
            !thorough && m->squares[m->active.indices[*slot - 1]] == m->squares[point];
        at = rehashes ? hash_of(m, point, true) : at + 1;
        thorough |= rehashes;
    }
}

static sbdm_status_t merge_side(void *argument, int64_t side, int worker) {
    (void)worker;
    const merging_t *job = argument;
    sbi_margin_t m = job->problem->margins[side];
    memset(m.originals, -1, (size_t)m.count * sizeof *m.originals);
    for (int64_t k = 0; k < m.weighted.count; k++) {
        const int64_t i = m.weighted.indices[k];
        int32_t unshared = 0;
        int32_t *slot =
            job->sizes[side] ? find_slot(&m, job->slots[side], job->sizes[side], i) : &unshared;
        if (*slot == 0) {
            m.active.indices[m.active.count++] = i;
            *slot = (int32_t)m.active.count;
        }
        m.originals[i] = *slot - 1;
        m.masses[*slot - 1] += m.weights[i];
    }
    job->problem->margins[side].active.count = m.active.count;
    return SBDM_OK;
}

sbdm_status_t sbi_merge_duplicates(sbdm_context_t *context, sbi_arena_t *memory,
                                   sbi_problem_t *problem) {
    const bool may_repeat = sbi_has_points(problem) && problem->grid.axes == 0;
    merging_t job = {.problem = problem};
    for (int side = 0; may_repeat && side < 2; side++) {
        for (job.sizes[side] = 2; job.sizes[side] < 2 * problem->margins[side].count;)
            job.sizes[side] *= 2;
        job.slots[side] = sbi_take(context, memory, job.sizes[side], sizeof(int32_t));
        if (!job.slots[side])
            return SBDM_OUT_OF_MEMORY;
    }
    return sbi_parallel(context, job.sizes[0] + job.sizes[1] >= LEAST_SHARED_POINTS, 2, merge_side,
                        &job);
}

void sbi_copy_to_duplicates(const sbi_margin_t *m) {
    for (int64_t i = 0; m->active.count < m->weighted.count && i < m->count; i++)
        if (m->originals[i] >= 0)
            m->potential[i] = m->potential[m->active.indices[m->originals[i]]];
}
