/* Each row's best columns, by their exponents bias_j + A_ij/ε. */
#ifndef SBI_SINKHORN_PASSES_RANKING_H
#define SBI_SINKHORN_PASSES_RANKING_H

#include "sinkhorn/passes/scan.h"

typedef struct {
    int64_t width;
    /* Each pair's exponent is raised by a fixed, scattered share of this many nats, so that rows
     * whose columns tie do not all choose the same. */
    double jitter;
    /* `width` for each row, the best first. Where no more are finite, the place is −1. */
    int32_t *places;
    double *affinities;
    double *peaks; /* each row's largest exponent, with no jitter */
} sbi_ranking_t;

/* The caller has set the width. */
sbdm_status_t sbi_ranking_init(sbdm_context_t *context, sbi_arena_t *memory, int64_t rows,
                               sbi_ranking_t *ranking);

/* The scan is in double. */
sbdm_status_t sbi_scan_ranking(const sbi_scan_t *scan, const sbi_ranking_t *ranking);

/* Opens a scan, and finds each row's one best column by the potential in the problem alone. For a
 * peak it gives the row's reduced c-transform, or 0 if it has no finite cost. The ranking comes
 * from the scan's memory. */
sbdm_status_t sbi_c_transform(sbi_scan_t *scan, sbi_ranking_t *ranking);

#endif
