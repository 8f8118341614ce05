/* The network simplex: pivots on each point's best arc in turn, until none gains.
 *
 * The tree has a node for each active point. Partial transport adds a dummy point to each side,
 * which takes at no cost what the other side keeps. */
#ifndef SBI_SINKHORN_EXACT_SIMPLEX_H
#define SBI_SINKHORN_EXACT_SIMPLEX_H

#include "sinkhorn/exact/basis.h"
#include "sinkhorn/passes/ranking.h"
#include "sinkhorn/solver/ranks.h"

typedef struct {
    sbi_ranks_t *ranks;
    const sbi_problem_t *problem;
    sinkhorn_side_t side; /* of the rows, which are the larger side */
    sbi_tree_t tree;
    /* The arcs that it prices are all pairs, if their affinities are stored. Otherwise they are
     * each point's best partners, by side. */
    const sbi_affinity_t *stored;
    sbi_ranking_t candidates[2];
    int64_t round; /* for reports */
} sbi_simplex_t;

/* The caller has set the first three fields. */
sbdm_status_t sbi_simplex_init(sbi_arena_t *memory, sbi_simplex_t *simplex);

/* That of the side's first active point. The others follow. */
static inline int32_t sbi_first_node(const sbi_simplex_t *s, sinkhorn_side_t side) {
    return side == s->side ? s->tree.first_row : 0;
}

static inline int32_t sbi_dummy_node(const sbi_simplex_t *s, sinkhorn_side_t side) {
    return (side == s->side ? s->tree.root : s->tree.first_row) - 1;
}

/* Until no arc gains more than `tolerance`. Adds to the count of pivots. */
sbdm_status_t sbi_simplex_run(sbi_simplex_t *simplex, double tolerance, int64_t *pivots);

sbdm_status_t sbi_simplex_report(const sbi_simplex_t *simplex);

#endif
