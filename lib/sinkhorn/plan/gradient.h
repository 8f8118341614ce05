/* Gradients of the objective, by the envelope theorem. In point i it is Σ_j P_ij ∇C_ij, and in its
 * weight it is
 *
 *     (ρ + ε)(1 − e^{−f_i/ρ}) + ε(|b| − 1),
 *
 * which is f_i in a balanced problem. */
#ifndef SBI_SINKHORN_PLAN_GRADIENT_H
#define SBI_SINKHORN_PLAN_GRADIENT_H

#include "sinkhorn/sinkhorn_private.h"

/* `factor` times a solver's objective, as a function of one side. */
typedef struct {
    const sinkhorn_t *solver;
    sinkhorn_side_t side;
    double factor;
} sbi_objective_term_t;

/* Either output may be NULL. */
sbdm_status_t sbi_check_gradients(sbdm_context_t *context, const sinkhorn_t *solver,
                                  sinkhorn_side_t side, const sbdm_output_t *in_points,
                                  const sbdm_output_t *in_weights);

/* Of the terms' sum. `constant` is added to that in each weight. */
sbdm_status_t sbi_write_gradients(sbdm_context_t *context, const sbi_objective_term_t *terms,
                                  int count, double constant, const sbdm_output_t *in_points,
                                  const sbdm_output_t *in_weights);

#endif
