/* Sinkhorn's two half-steps as two scans, for the geometries in which a scan costs far less than
 * the pairs do: grids, and large smooth problems in few dimensions. */
#ifndef SBI_SINKHORN_SOLVER_HALF_STEPS_H
#define SBI_SINKHORN_SOLVER_HALF_STEPS_H

#include "sinkhorn/passes/scan.h"
#include "sinkhorn/solver/marginals.h"

typedef struct {
    sbi_marginals_t *marginals;
    sbi_scan_t rows, columns;
    double *row_bias;
    double *column_log_sums;
    double lost; /* the share of the mass on which the two scans disagreed */
} sbi_half_steps_t;

sbdm_status_t sbi_half_steps_init(sbdm_context_t *context, sbi_arena_t *memory, sbdm_type_t type,
                                  sbi_marginals_t *marginals, sbi_half_steps_t *half_steps);

/* Fills the marginals, for the columns' log-weights and potential. */
sbdm_status_t sbi_half_steps_run(sbi_half_steps_t *half_steps, const double *log_weights,
                                 const double *potential, bool with_cost, double accuracy);

/* After that: the marginal error that interpolation and rounding have added, from a sample of rows
 * and columns that are summed pair by pair in double. It is their mean plus two standard errors. */
sbdm_status_t sbi_half_steps_probe(const sbi_half_steps_t *half_steps, const double *log_weights,
                                   const double *potential, double *error);

#endif
