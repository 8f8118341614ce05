/* The limit ε → 0, to a relative gap: a vertex of the plans, and potentials that prove its cost. */
#ifndef SBI_SINKHORN_EXACT_EXACT_H
#define SBI_SINKHORN_EXACT_EXACT_H

#include "sinkhorn/exact/entries.h"
#include "sinkhorn/solver/solve.h"

/* Takes the request's gap, and the entries from `storage`. Any status but SBDM_OK is a failure. The
 * problem ends with both duals, and an ε of 1, as a scale for ranking. */
sbdm_status_t sbi_solve_exactly(const sbi_request_t *given, sbi_arena_t *storage,
                                sinkhorn_result_t *result, sbi_entries_t *entries);

#endif
