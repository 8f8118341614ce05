/* A basis of the network simplex (Dantzig 1951; Ahuja, Magnanti and Orlin 1993, chapter 11): a
 * spanning tree that carries all the flow, and the potentials that make its arcs tight.
 *
 * Mass flows from rows to columns. A root takes what a row has not sent and gives what a column
 * lacks, so every tree is feasible. Only arcs toward the root are ever empty, which rules out
 * cycling on ties (Cunningham 1976). Masses are whole numbers, so that marginals are exact.
 *
 * An arc's gain is its affinity plus the potentials at both ends. A pivot changes those of a whole
 * subtree, which in a large tree takes far longer than its cycle. So they are left stale for a
 * batch of pivots, each of which takes its true gain from its cycle. */
#ifndef SBI_SINKHORN_EXACT_BASIS_H
#define SBI_SINKHORN_EXACT_BASIS_H

#include "core/context_private.h"

/* With the arc to its parent. */
typedef struct {
    double affinity;
    int64_t flow;
    int32_t parent;
    uint32_t visit; /* the last walk that passed it */
} sbi_node_t;

typedef struct {
    int32_t first_row; /* the nodes before it are columns */
    int32_t root;      /* the last */
    sbi_node_t *nodes;
    int64_t *masses; /* a node without any is in no tree */
    double *caps;    /* the potential at which a node's arc to the root is tight */
    /* As of the last refresh. */
    double *potentials; /* 0 at the root, and −∞ outside the tree */
    int32_t count;
    int32_t *order; /* of the tree's nodes but the root, with parents before children */

    int32_t *paths[2];
    uint32_t visits;
} sbi_tree_t;

typedef struct {
    int32_t from; /* a row or the root */
    int32_t to;   /* a column or the root */
    double affinity;
} sbi_arc_t;

/* The caller has set the first two fields, and then fills the masses and the caps. */
sbdm_status_t sbi_tree_init(sbdm_context_t *context, sbi_arena_t *memory, sbi_tree_t *tree);

/* Hangs every node on the root. */
void sbi_tree_plant(sbi_tree_t *tree);

/* After pivots, or a change of the caps. */
void sbi_tree_refresh(sbi_tree_t *tree);

/* Takes in the arc, if it gains more than the tolerance and its cycle's rounding, so that rounding
 * cannot make the pivots circle either. */
bool sbi_tree_pivot(sbi_tree_t *tree, sbi_arc_t arc, double tolerance);

/* Whether each branch of the root exchanges at most that share of its mass with it. The tree is
 * fresh, and `work` has room for each node. */
bool sbi_tree_is_balanced(const sbi_tree_t *tree, double share, double *work);

#endif
