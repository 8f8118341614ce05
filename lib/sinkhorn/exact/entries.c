#include "sinkhorn/exact/entries.h"

#include <string.h>

/* Leaves room for sums of two totals. */
static const int64_t MOST_UNITS = INT64_C(1) << 62;

/* What rounding leaves over goes to the heaviest point. */
static void count_side(const sbi_margin_t *m, int64_t total, int64_t *points, int64_t *active) {
    const sbi_list_t list = m->weighted;
    int64_t heaviest = list.indices[0], left = total;
    bool equal = true;
    for (int64_t k = 1; k < list.count; k++) {
        equal = equal && m->weights[list.indices[k]] == m->weights[heaviest];
        heaviest = m->weights[list.indices[k]] > m->weights[heaviest] ? list.indices[k] : heaviest;
    }
    for (int64_t k = 0; k < list.count; k++) {
        const int64_t i = list.indices[k];
        points[i] = equal ? total / list.count : sbi_max(1, llrint(m->weights[i] * (double)total));
        left -= points[i];
    }
    points[heaviest] += left;
    for (int64_t k = 0; k < list.count; k++)
        active[m->originals[list.indices[k]]] += points[list.indices[k]];
}

sbdm_status_t sbi_count_units(sbdm_context_t *context, sbi_arena_t *memory,
                              const sbi_problem_t *problem, sbi_units_t *units) {
    const sbi_margin_t *m = problem->margins;
    const int64_t pairs = m[0].weighted.count * m[1].weighted.count;
    units->total = MOST_UNITS / pairs * pairs;
    for (int side = 0; side < 2; side++) {
        units->points[side] = sbi_take(context, memory, 2 * m[side].count, sizeof(int64_t));
        if (!units->points[side])
            return SBDM_OUT_OF_MEMORY;
        units->active[side] = units->points[side] + m[side].count;
        count_side(&m[side], units->total, units->points[side], units->active[side]);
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

static int64_t share_out(const sbi_auction_t *flow, sinkhorn_side_t side, const sbi_units_t *units,
                         const members_t members[2], double unit, entry_t *list) {
    int64_t count = 0;
    for (const sbi_arc_t *arc = flow->arcs; arc < flow->arcs + flow->count; arc++) {
        int32_t *heads[2];
        heads[side] = &members[side].heads[arc->row];
        heads[sbi_other(side)] = &members[sbi_other(side)].heads[arc->column];
        for (int64_t left = arc->flow, amount; left > 0; left -= amount) {
            amount =
                sbi_min(left, sbi_min(units->points[0][*heads[0]], units->points[1][*heads[1]]));
            list[count++] = (entry_t){{*heads[0], *heads[1]}, (double)amount * unit};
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

sbdm_status_t sbi_entries_of_flow(sbdm_context_t *context, sbi_arena_t *memory,
                                  sbi_arena_t *storage, const sbi_problem_t *problem,
                                  sinkhorn_side_t side, const sbi_auction_t *flow,
                                  const sbi_units_t *units, sbi_entries_t *e) {
    const sbi_margin_t *m = problem->margins;
    int64_t most = m[0].count + m[1].count;
    for (int64_t k = 0; k < flow->count; k++)
        most += flow->arcs[k].flow > 0;
    members_t members[2];
    for (int s = 0; s < 2; s++)
        SBI_TRY(list_members(context, memory, &m[s], &members[s]));
    entry_t *list = sbi_take(context, memory, 2 * most, sizeof *list);
    if (!list)
        return SBDM_OUT_OF_MEMORY;
    entry_t *sorted = list + most;
    e->count =
        share_out(flow, side, units, members, sbi_plan_scale(problem) / (double)units->total, list);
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
