/* Unregularised transport on a sparse set of arcs, by pushes and relabels (Goldberg and Tarjan
 * 1990), which on equal weights is the auction algorithm (Bertsekas 1988).
 *
 * Each column has a price and each row a profit, and an arc's gain is its affinity less both. A
 * flow is within δ if no arc with room gains more than δ, and none with flow less than −δ. Masses
 * are whole numbers, so that marginals are exact. */
#ifndef SBI_SINKHORN_EXACT_AUCTION_H
#define SBI_SINKHORN_EXACT_AUCTION_H

#include "sinkhorn/passes/ranking.h"

typedef struct {
    double affinity;
    int64_t flow;
    int32_t row, column;
    int32_t next; /* among its column's arcs that have flow */
    bool listed;  /* there */
} sbi_arc_t;

typedef struct {
    /* The caller sets these. */
    int64_t rows, columns;
    const int64_t *supplies, *demands;
    int64_t capacity; /* of arcs, below 2^31 */

    int64_t count;
    sbi_arc_t *arcs; /* row by row */
    sbi_arc_t *spare;
    int64_t *firsts;
    double *profits, *prices;
    double *least_profits; /* below which a row waits for arcs that it lacks */
    int64_t *excesses;     /* of the rows, and then of the columns */
    int32_t *heads;
    int32_t *queue; /* a ring of rows and columns */
    bool *queued;
    int64_t front, waiting;
} sbi_auction_t;

/* With no arcs, and prices for the caller to set. */
sbdm_status_t sbi_auction_init(sbdm_context_t *context, sbi_arena_t *memory, sbi_auction_t *flow);

/* Keeps the arcs that have flow, and adds each row's best columns, and each column's best rows
 * unless `by_column` is NULL. */
void sbi_auction_set_arcs(sbi_auction_t *flow, const sbi_ranking_t *by_row,
                          const sbi_ranking_t *by_column);

/* Takes back the flow that is not within δ. */
void sbi_auction_begin(sbi_auction_t *flow, double delta);

/* Does a bounded amount of work, and says whether there is more. */
bool sbi_auction_advance(sbi_auction_t *flow, double delta);

/* Raises the prices as far as the flow allows. Returns the mass that rows still hold. */
int64_t sbi_auction_end(sbi_auction_t *flow);

#endif
