#include "sinkhorn/exact/basis.h"

#include <float.h>

/* Of a sum's size: its own rounding, and that of the affinities in it. */
static const double ROUNDING = 4 * DBL_EPSILON;

sbdm_status_t sbi_tree_init(sbdm_context_t *context, sbi_arena_t *memory, sbi_tree_t *t) {
    const int64_t count = (int64_t)t->root + 1;
    t->nodes = sbi_take(context, memory, count, sizeof *t->nodes);
    t->masses = sbi_take(context, memory, count, sizeof *t->masses);
    t->potentials = sbi_take(context, memory, 2 * count, sizeof *t->potentials);
    t->order = sbi_take_uncleared(context, memory, 3 * count, sizeof *t->order);
    if (!t->nodes || !t->masses || !t->potentials || !t->order)
        return SBDM_OUT_OF_MEMORY;
    t->caps = t->potentials + count;
    t->paths[0] = t->order + count;
    t->paths[1] = t->order + 2 * count;
    return SBDM_OK;
}

void sbi_tree_plant(sbi_tree_t *t) {
    for (int32_t v = 0; v < t->root; v++) {
        t->potentials[v] = -INFINITY;
        t->nodes[v] = (sbi_node_t){.flow = t->masses[v], .parent = t->root};
        if (t->masses[v] > 0)
            t->order[t->count++] = v;
    }
    t->nodes[t->root].parent = t->root;
}

static uint32_t begin_walk(sbi_tree_t *t) {
    if (++t->visits > 0)
        return t->visits;
    for (int32_t v = 0; v <= t->root; v++)
        t->nodes[v].visit = 0;
    return t->visits = 1;
}

/* The last order still holds for most nodes. */
void sbi_tree_refresh(sbi_tree_t *t) {
    sbi_node_t *nodes = t->nodes;
    const uint32_t visit = nodes[t->root].visit = begin_walk(t);
    int32_t *old = t->order, *order = t->order = t->paths[1], *path = t->paths[0], count = 0;
    t->paths[1] = old;
    for (int32_t k = 0; k < t->count; k++) {
        int32_t length = 0, above = old[k];
        for (; nodes[above].visit != visit; above = nodes[above].parent)
            path[length++] = above;
        double potential = t->potentials[above];
        while (length > 0) {
            const int32_t v = order[count++] = path[--length];
            if (nodes[v].parent == t->root)
                nodes[v].affinity = -t->caps[v];
            nodes[v].visit = visit;
            t->potentials[v] = potential = -nodes[v].affinity - potential;
        }
    }
}

/* Lists the nodes from each end of the arc up to where their ways meet, without that one. */
static void find_cycle(sbi_tree_t *t, sbi_arc_t arc, int32_t lengths[2]) {
    sbi_node_t *nodes = t->nodes;
    const uint32_t visit = begin_walk(t);
    int32_t at[2] = {arc.from, arc.to};
    lengths[0] = lengths[1] = 0;
    for (int end = 0;; end = !end) {
        const int32_t v = at[end];
        if (v < 0)
            continue;
        if (nodes[v].visit == visit) {
            while (t->paths[!end][--lengths[!end]] != v)
                ;
            return;
        }
        nodes[v].visit = visit;
        t->paths[end][lengths[end]++] = v;
        at[end] = v == t->root ? -1 : nodes[v].parent;
    }
}

/* What one end's path gives the cycle. Rows above `from` and columns above `to` lose flow, and they
 * are every other node. Of the emptiest, the last from the apex on would leave. */
typedef struct {
    double gain, size;
    int64_t least;
    int32_t leaving; /* its place in the path */
} path_t;

static inline path_t read_path(const sbi_tree_t *t, int end, int32_t length) {
    path_t p = {.least = INT64_MAX};
    const int32_t *path = t->paths[end];
    for (int32_t k = 0; k < length; k += 2) {
        const sbi_node_t *losing = &t->nodes[path[k]];
        const bool leaves = end ? losing->flow <= p.least : losing->flow < p.least;
        p.least = leaves ? losing->flow : p.least;
        p.leaving = leaves ? k : p.leaving;
        p.gain += (k + 1 < length ? t->nodes[path[k + 1]].affinity : 0) - losing->affinity;
        p.size += fabs(p.gain) + fabs(losing->affinity);
    }
    return p;
}

bool sbi_tree_pivot(sbi_tree_t *t, sbi_arc_t arc, double tolerance) {
    int32_t lengths[2];
    find_cycle(t, arc, lengths);
    const path_t paths[2] = {read_path(t, 0, lengths[0]), read_path(t, 1, lengths[1])};
    if (arc.affinity + paths[0].gain + paths[1].gain <=
        tolerance + ROUNDING * (paths[0].size + paths[1].size))
        return false;
    const int cut = paths[1].least <= paths[0].least;
    const int64_t flow = paths[cut].least;
    for (int end = 0; flow > 0 && end < 2; end++)
        for (int32_t k = 0; k < lengths[end]; k++)
            t->nodes[t->paths[end][k]].flow += k % 2 ? flow : -flow;
    /* The path turns over, up to the arc that leaves. */
    sbi_node_t carried = {arc.affinity, flow, .parent = cut ? arc.from : arc.to};
    for (int32_t k = 0; k <= paths[cut].leaving; k++) {
        const int32_t v = t->paths[cut][k];
        const sbi_node_t old = t->nodes[v];
        t->nodes[v] = carried;
        carried = old;
        carried.parent = v;
    }
    return true;
}

bool sbi_tree_is_balanced(const sbi_tree_t *t, double share, double *work) {
    memset(work, 0, ((size_t)t->root + 1) * sizeof *work);
    for (int32_t k = t->count - 1; k >= 0; k--) {
        const int32_t v = t->order[k];
        const double mass = work[v] + (double)t->masses[v];
        if (t->nodes[v].parent == t->root && (double)t->nodes[v].flow > share * mass)
            return false;
        work[t->nodes[v].parent] += mass;
    }
    return true;
}
