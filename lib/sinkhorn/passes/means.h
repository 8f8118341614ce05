/* Each row's log-sum, and the means of values under its law, by the quickest way that the scan
 * allows: along the axes of a grid, by interpolation, or pair by pair. */
#ifndef SBI_SINKHORN_PASSES_MEANS_H
#define SBI_SINKHORN_PASSES_MEANS_H

#include "sinkhorn/passes/scan.h"

typedef struct {
    double *log_sums; /* on entry guesses, or NaN */
    /* With `means`, the values are a row for each point of the columns' side, or if NULL those
     * points' coordinates. The columns are the active points. */
    double *means;
    const sbdm_input_t *values;
} sbi_means_t;

sbdm_status_t sbi_scan_means(sbi_scan_t *scan, const sbi_means_t *out);

/* Opens a scan, and writes the reduced potentials that make its rows' marginal exact, by their
 * indices. Gives back what it took. */
sbdm_status_t sbi_project(sbi_scan_t *scan, double epsilon, double *potential);

#endif
