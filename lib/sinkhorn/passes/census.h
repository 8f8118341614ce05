/* Figures of a problem that take a pass over some of its rows. Each gives back what it takes. */
#ifndef SBI_SINKHORN_PASSES_CENSUS_H
#define SBI_SINKHORN_PASSES_CENSUS_H

#include "sinkhorn/passes/scan.h"

/* The mean finite |cost| over all pairs, or 0 if there is none. */
sbdm_status_t sbi_mean_cost(sbdm_context_t *context, sbi_arena_t *memory,
                            const sbi_problem_t *problem, double *mean);

/* The largest |Σ_j amounts_j C_ij| over a few scattered rows, for amounts by active column that
 * sum to about 0. It is about what they would cost to put right. */
sbdm_status_t sbi_cost_of_amounts(sbdm_context_t *context, sbi_arena_t *memory,
                                  const sbi_problem_t *problem, sinkhorn_side_t side,
                                  const double *amounts, double *cost);

/* How many partners a typical row has: the geometric mean of 1 / Σ_j P(j | i)² over `count` rows,
 * by the other side's potential in the problem. The scan is not open yet. */
sbdm_status_t sbi_count_partners(sbi_scan_t *scan, double epsilon, int64_t count, double *partners);

#endif
