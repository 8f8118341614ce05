/* Sinkhorn's two half-steps as two scans, for the geometries in which a scan costs far less than
 * the pairs do: grids, and large smooth problems in few dimensions. */
#ifndef SBI_SINKHORN_SOLVER_HALVES_H
#define SBI_SINKHORN_SOLVER_HALVES_H

#include "sinkhorn/passes/scan.h"
#include "sinkhorn/solver/marginals.h"

typedef struct {
    sbi_marginals_t *marginals;
    sbi_scan_t rows, columns;
    double *row_bias;
    double *column_log_sums;
} sbi_halves_t;

sbdm_status_t sbi_halves_init(sbdm_context_t *context, sbi_arena_t *memory, sbdm_type_t type,
                              sbi_marginals_t *marginals, sbi_halves_t *halves);

/* Fills the marginals, for the columns' log-weights and potential. */
sbdm_status_t sbi_halves_run(sbi_halves_t *halves, const double *log_weights,
                             const double *potential, bool with_cost, double accuracy);

/* After that: the marginal error that interpolation and rounding have added, from a sample of rows
 * and columns that are summed pair by pair in double. It is their mean plus two standard errors. */
sbdm_status_t sbi_halves_probe(const sbi_halves_t *halves, const double *log_weights,
                               const double *potential, double *error);

#endif
