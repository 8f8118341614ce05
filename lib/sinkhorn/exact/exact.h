/* The limit ε → 0, to a relative gap.
 *
 * Entropic potentials show which few pairs can matter. A flow on those gives a plan with exact
 * marginals, and so an upper bound. Its prices and their c-transform over all pairs are feasible
 * duals, and so give a lower bound, and the pairs for another round if the two are still apart. */
#ifndef SBI_SINKHORN_EXACT_EXACT_H
#define SBI_SINKHORN_EXACT_EXACT_H

#include "sinkhorn/exact/entries.h"
#include "sinkhorn/solver/solve.h"

/* Takes the request's gap, and the entries from `storage`. Any status but SBDM_OK is a failure. The
 * problem ends with both duals, and an ε that is only a scale for ranking. */
sbdm_status_t sbi_solve_exactly(const sbi_request_t *request, sbi_arena_t *storage,
                                sinkhorn_result_t *result, sbi_entries_t *entries);

#endif
