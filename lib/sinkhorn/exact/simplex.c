#include "sinkhorn/exact/simplex.h"

enum {
    /* A batch prices about so many arcs a node, which take as long as refreshing the tree does. */
    STORED_ARCS_A_NODE = 32,
    CANDIDATES_A_NODE = 4,
    NODES_A_REPORT = 1 << 19, /* refreshed, with their batches: some milliseconds */
};

typedef struct {
    sbi_arc_t arc;
    double gain;
} best_t;

sbdm_status_t sbi_simplex_init(sbi_arena_t *memory, sbi_simplex_t *s) {
    const sbi_margin_t *m = s->problem->margins;
    const int64_t first_row = sbi_round_up(m[sbi_other(s->side)].active.count, SBI_PANEL) + 1,
                  root = first_row + m[s->side].active.count + 1;
    SBI_TRY(sbi_check_integer(s->ranks->context, "the points of the exact limit", root, 0,
                              SBI_MAX_POINTS));
    s->tree = (sbi_tree_t){(int32_t)first_row, .root = (int32_t)root};
    return sbi_tree_init(s->ranks->context, memory, &s->tree);
}

static inline void offer(const sbi_tree_t *t, int32_t node, int32_t partner, double affinity,
                         best_t *best) {
    const double gain = affinity + t->potentials[partner] + t->potentials[node];
    if (gain > best->gain)
        *best = (best_t){node >= t->first_row ? (sbi_arc_t){node, partner, affinity}
                                              : (sbi_arc_t){partner, node, affinity},
                         gain};
}

/* Rows with ties take different ones. */
static inline void search_row(const sbi_simplex_t *s, int32_t node, best_t *best) {
    const sbi_affinity_t *a = s->stored;
    const int64_t place = node - s->tree.first_row;
    const double *row = (const double *)a->cache + place * a->stride;
    const int64_t column = a->kernels->best_sum(
        a->length, row, s->tree.potentials, best->gain - s->tree.potentials[node],
        sbi_scattered_row(place, 0, a->length / SBI_PANEL) * SBI_PANEL);
    if (column >= 0)
        offer(&s->tree, node, (int32_t)column, row[column], best);
}

/* Pivots on a node's best arc: to the root, to the other side's dummy, or to a partner. */
static inline bool improve(sbi_simplex_t *s, sinkhorn_side_t side, int32_t node, double tolerance) {
    const sbi_margin_t *m = &s->problem->margins[side];
    const sbi_ranking_t *r = &s->candidates[side];
    const int64_t place = node - sbi_first_node(s, side);
    const int32_t first = sbi_first_node(s, sbi_other(side));
    best_t best = {.gain = tolerance};
    offer(&s->tree, node, s->tree.root, -s->tree.caps[node], &best);
    if (place < m->active.count) {
        if (s->problem->mass > 0)
            offer(&s->tree, node, sbi_dummy_node(s, sbi_other(side)),
                  m->offsets[m->active.indices[place]], &best);
        if (s->stored && side == s->side)
            search_row(s, node, &best);
        for (int64_t at = place * r->width; at < (place + 1) * r->width && r->places[at] >= 0; at++)
            offer(&s->tree, node, first + r->places[at], r->affinities[at], &best);
    }
    return best.gain > tolerance && sbi_tree_pivot(&s->tree, best.arc, tolerance);
}

/* Takes that one of so many parts of each side. Returns the pivots. */
static int64_t run_batch(sbi_simplex_t *s, int64_t part, int64_t parts, double tolerance) {
    int64_t pivots = 0;
    for (sinkhorn_side_t side = 0; side < 2; side++) {
        const int64_t count = s->problem->margins[side].active.count;
        for (int64_t k = part * count / parts, end = (part + 1) * count / parts; k < end; k++)
            pivots += improve(s, side, sbi_first_node(s, side) + (int32_t)k, tolerance);
        pivots += part == 0 && improve(s, side, sbi_dummy_node(s, side), tolerance);
    }
    return pivots;
}

sbdm_status_t sbi_simplex_run(sbi_simplex_t *s, double tolerance, int64_t *pivots) {
    const int64_t rows = s->problem->margins[s->side].active.count, nodes = s->tree.root,
                  parts = s->stored
                              ? sbi_divide_up(rows * s->stored->length, STORED_ARCS_A_NODE * nodes)
                              : sbi_divide_up(rows * s->candidates[s->side].width,
                                              CANDIDATES_A_NODE * nodes);
    sbi_tree_refresh(&s->tree);
    for (int64_t batch = 0, idle = 0; idle < parts; batch++) {
        const int64_t made = run_batch(s, batch % parts, parts, tolerance);
        *pivots += made;
        idle = made ? 0 : idle + 1;
        if (made)
            sbi_tree_refresh(&s->tree);
        if ((batch + 1) % sbi_divide_up(NODES_A_REPORT, nodes) == 0)
            SBI_TRY(sbi_simplex_report(s));
    }
    return SBDM_OK;
}

sbdm_status_t sbi_simplex_report(const sbi_simplex_t *s) {
    return sbi_agree(s->ranks,
                     sbi_progress(s->ranks->context, SBDM_STAGE_SINKHORN, s->round + 1, 0, 0),
                     (double)s->round);
}
