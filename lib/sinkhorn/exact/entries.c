#include "sinkhorn/exact/entries.h"

#include <string.h>

/* Of a side. It leaves room for a dummy point, and for sums. */
static const int64_t MOST_UNITS = INT64_C(1) << 61;

/* The weights do not sum to 1 exactly. That difference is spread over them all, and the few units
 * that are then left go to the heaviest point. */
static void count_side(const sbi_margin_t *m, int64_t total, int64_t *points, int64_t *active) {
    const sbi_list_t list = m->weighted;
    int64_t heaviest = list.indices[0], left = total;
    const double usable = sbi_weighted_mass(m) / m->total;
    bool equal = true;
    for (int64_t k = 1; k < list.count; k++) {
        equal = equal && m->weights[list.indices[k]] == m->weights[heaviest];
        heaviest = m->weights[list.indices[k]] > m->weights[heaviest] ? list.indices[k] : heaviest;
    }
    for (int pass = 0; pass < 2; pass++) {
        const double shared = (double)left / usable;
        const int64_t each = left / list.count;
        for (int64_t k = 0; k < list.count; k++) {
            const int64_t i = list.indices[k], before = points[i];
            points[i] = sbi_max(1, before + (equal ? each : llrint(m->weights[i] * shared)));
            left -= points[i] - before;
        }
    }
    points[heaviest] += left;
    for (int64_t k = 0; k < list.count; k++)
        active[m->originals[list.indices[k]]] += points[list.indices[k]];
}

sbdm_status_t sbi_count_units(sbdm_context_t *context, sbi_arena_t *memory,
                              const sbi_problem_t *problem, sbi_units_t *units) {
    const sbi_margin_t *m = problem->margins;
    const int64_t pairs = m[0].weighted.count * m[1].weighted.count,
                  most = sbi_max(MOST_UNITS / pairs, 1) * pairs;
    const double largest = problem->balanced ? m[0].total : fmax(m[0].total, m[1].total);
    int64_t totals[2] = {most, most};
    *units = (sbi_units_t){largest / (double)most, .moved = most};
    if (!problem->balanced) {
        units->moved = sbi_max(1, llrint(problem->mass / units->unit));
        for (int side = 0; side < 2; side++) {
            const double usable = sbi_weighted_mass(&m[side]);
            totals[side] = sbi_max(llrint(usable / units->unit), 2 * m[side].count);
            units->moved = sbi_min(units->moved, totals[side]);
        }
    }
    for (int side = 0; side < 2; side++) {
        units->points[side] = sbi_take(context, memory, 2 * m[side].count, sizeof(int64_t));
        if (!units->points[side])
            return SBDM_OUT_OF_MEMORY;
        units->active[side] = units->points[side] + m[side].count;
        units->kept[side] = totals[side] - units->moved;
        count_side(&m[side], totals[side], units->points[side], units->active[side]);
    }
    return SBDM_OK;
}

typedef struct {
    int32_t points[2];
    double mass;
} entry_t;

/* For each active point, its duplicates that still have units, as a linked list. */
typedef struct {
    int32_t *heads;
    int32_t *next;
} members_t;

static sbdm_status_t list_members(sbdm_context_t *context, sbi_arena_t *memory,
                                  const sbi_margin_t *m, members_t *members) {
    members->heads = sbi_take(context, memory, 2 * m->count, sizeof(int32_t));
    if (!members->heads)
        return SBDM_OUT_OF_MEMORY;
    members->next = members->heads + m->count;
    for (int64_t i = m->count - 1; i >= 0; i--) {
        if (m->originals[i] >= 0) {
            members->next[i] = members->heads[m->originals[i]];
            members->heads[m->originals[i]] = (int32_t)i;
        }
    }
    return SBDM_OK;
}

static int64_t share_out(int64_t flow_count, const sbi_arc_flow_t *flows, const sbi_units_t *units,
                         const members_t members[2], entry_t *list) {
    int64_t count = 0;
    for (const sbi_arc_flow_t *flow = flows; flow < flows + flow_count; flow++) {
        int32_t *heads[2] = {&members[0].heads[flow->places[0]],
                             &members[1].heads[flow->places[1]]};
        for (int64_t left = flow->units, amount; left > 0; left -= amount) {
            amount =
                sbi_min(left, sbi_min(units->points[0][*heads[0]], units->points[1][*heads[1]]));
            list[count++] = (entry_t){{*heads[0], *heads[1]}, (double)amount * units->unit};
            for (int s = 0; s < 2; s++)
                if ((units->points[s][*heads[s]] -= amount) == 0)
                    *heads[s] = members[s].next[*heads[s]];
        }
    }
    return count;
}

/* A stable sort by one side's points. `firsts` has two more than those. */
static void sort_by(int side, int64_t points, int64_t count, const entry_t *from, entry_t *to,
                    int64_t *firsts) {
    memset(firsts, 0, (size_t)(points + 2) * sizeof *firsts);
    for (int64_t k = 0; k < count; k++)
        firsts[from[k].points[side] + 2]++;
    for (int64_t i = 0; i < points; i++)
        firsts[i + 2] += firsts[i + 1];
    for (int64_t k = 0; k < count; k++)
        to[firsts[from[k].points[side] + 1]++] = from[k];
}

sbdm_status_t sbi_entries_of_flows(sbdm_context_t *context, sbi_arena_t *memory,
                                   sbi_arena_t *storage, const sbi_problem_t *problem,
                                   int64_t count, const sbi_arc_flow_t *flows,
                                   const sbi_units_t *units, sbi_entries_t *e) {
    const sbi_margin_t *m = problem->margins;
    const int64_t most = m[0].count + m[1].count + count;
    members_t members[2];
    for (int s = 0; s < 2; s++)
        SBI_TRY(list_members(context, memory, &m[s], &members[s]));
    entry_t *list = sbi_take(context, memory, 2 * most, sizeof *list);
    if (!list)
        return SBDM_OUT_OF_MEMORY;
    entry_t *sorted = list + most;
    e->count = share_out(count, flows, units, members, list);
    for (int s = 0; s < 2; s++) {
        e->firsts[s] = sbi_take(context, storage, m[s].count + 2, sizeof(int64_t));
        e->partners[s] = sbi_take(context, storage, e->count, sizeof(int32_t));
        e->masses[s] = sbi_take(context, storage, e->count, sizeof(double));
        if (!e->firsts[s] || !e->partners[s] || !e->masses[s])
            return SBDM_OUT_OF_MEMORY;
    }
    for (int s = 0; s < 2; s++) {
        sort_by(1 - s, m[1 - s].count, e->count, list, sorted, e->firsts[1 - s]);
        sort_by(s, m[s].count, e->count, sorted, list, e->firsts[s]);
        for (int64_t k = 0; k < e->count; k++) {
            e->partners[s][k] = list[k].points[1 - s];
            e->masses[s][k] = list[k].mass;
        }
    }
    return SBDM_OK;
}
