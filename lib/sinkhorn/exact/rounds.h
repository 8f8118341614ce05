/* The network simplex from given potentials, in rounds.
 *
 * A point's arc to the root caps its potential: a row's at where it started, and a column's at that
 * plus a margin. Only mass with short ways to go moves within a small margin, so the tree's
 * branches stay short and its potentials stay near the start (du Merle et al. 1999). The margin
 * grows until the root carries nothing. So a huge cost touches no potential unless the plan needs
 * it.
 *
 * After each round, the c-transform of the columns' potential over all pairs gives a lower bound,
 * and the candidates for the next round. */
#ifndef SBI_SINKHORN_EXACT_ROUNDS_H
#define SBI_SINKHORN_EXACT_ROUNDS_H

#include "sinkhorn/exact/entries.h"
#include "sinkhorn/solver/solve.h"

/* A plan, and what proves it. Costs are for a unit of its mass. */
typedef struct {
    int64_t count;
    sbi_arc_flow_t *flows; /* with room for one at each active point */
    double unplaced;       /* the share of the mass that they lack, which is only rounding */
    double cost;
    double rounding; /* of that */
    double lower;
    int64_t rounds;
} sbi_vertex_t;

/* Starts from the potential of the request's known side, which is the smaller, and ends with both.
 * It stops when the bounds meet, or when no arc gains. */
sbdm_status_t sbi_find_vertex(const sbi_request_t *request, const sbi_units_t *units,
                              sbi_vertex_t *vertex);

static inline bool sbi_bounds_meet(const sbi_vertex_t *v, double gap) {
    return fabs(v->cost - v->lower) + v->rounding <= gap * fabs(v->cost);
}

#endif
