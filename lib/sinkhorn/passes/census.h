/* Figures of a problem that take a pass over some of its rows. Each gives back what it takes. */
#ifndef SBI_SINKHORN_PASSES_CENSUS_H
#define SBI_SINKHORN_PASSES_CENSUS_H

#include "sinkhorn/passes/scan.h"

/* The mean finite |cost| over all pairs, or 0 if there is none. */
sbdm_status_t sbi_mean_cost(sbdm_context_t *context, sbi_arena_t *memory,
                            const sbi_problem_t *problem, double *mean);

/* How many partners a typical row has: the geometric mean of 1 / Σ_j P(j | i)² over `count` rows,
 * by the other side's potential in the problem. Unless `by_mass`, light partners count as much as
 * heavy ones, as they do for truncation. The scan is not open yet. */
sbdm_status_t sbi_count_partners(sbi_scan_t *scan, double epsilon, int64_t count, bool by_mass,
                                 double *partners);

#endif
