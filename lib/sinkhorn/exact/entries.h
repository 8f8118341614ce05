/* A plan that is held as its entries, and the whole numbers that its masses are found in. */
#ifndef SBI_SINKHORN_EXACT_ENTRIES_H
#define SBI_SINKHORN_EXACT_ENTRIES_H

#include "sinkhorn/exact/auction.h"

/* By side, each point's partners in ascending order, and the masses that they get. */
typedef struct {
    int64_t count;
    int64_t *firsts[2];
    int32_t *partners[2];
    double *masses[2];
} sbi_entries_t;

typedef struct {
    int64_t total;
    int64_t *points[2]; /* by point */
    int64_t *active[2]; /* by active point, with its duplicates' */
} sbi_units_t;

/* Equal weights get equal units, so that between as many points a flow is a matching. */
sbdm_status_t sbi_count_units(sbdm_context_t *context, sbi_arena_t *memory,
                              const sbi_problem_t *problem, sbi_units_t *units);

/* Shares a flow between active points out among their duplicates, which uses up the points' units.
 * The entries come from `storage`. */
sbdm_status_t sbi_entries_of_flow(sbdm_context_t *context, sbi_arena_t *memory,
                                  sbi_arena_t *storage, const sbi_problem_t *problem,
                                  sinkhorn_side_t side, const sbi_auction_t *flow,
                                  const sbi_units_t *units, sbi_entries_t *entries);

#endif
