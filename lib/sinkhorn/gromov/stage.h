/* Two spaces, and the loss of a plan between them. With r and c the plan's marginals,
 *
 *     L(P) = Σ (A_ik − B_jl)² P_ij P_kl = rᵀA²r + cᵀB²c − 2⟨P, APB⟩
 *
 * is a quadratic form in a few moments of P (Peyré, Cuturi and Solomon 2016; Scetbon, Peyré and
 * Cuturi 2022). The form's matrix takes the moments to their slopes, and L is their dot product:
 *
 *                  moments                              slopes
 *     whole        P, r, c                              −2APB, A²r, B²c
 *     factored     W = ΦᵀPΨ, R = Φᵀ diag(r) Φ, C        −2GWH, GRG, HCH
 *
 * Between factors, the gradient in P is a squared distance, so nothing is held for each pair. */
#ifndef SBI_SINKHORN_GROMOV_STAGE_H
#define SBI_SINKHORN_GROMOV_STAGE_H

#include "sinkhorn/gromov/space.h"
#include "sinkhorn/sinkhorn_private.h"

typedef struct {
    sbi_space_t spaces[2];       /* both whole, or both factors */
    const double *feature_costs; /* between whole spaces: for each pair, or NULL */
    double *work;                /* likewise */
    sbdm_type_t type;            /* of their products */
    double alpha;
    double epsilon;
    double scale; /* the loss of the independent coupling */
    sinkhorn_options_t options;
} sbi_stage_t;

typedef struct {
    double *moments;
    double *slopes;
    double objective; /* or a bound on it, or ∞ */
} sbi_state_t;

static inline bool sbi_is_balanced(const sinkhorn_options_t *o) {
    return isinf(o->source_penalty) && isinf(o->target_penalty) && o->mass == 0;
}

/* Of the moments. */
int64_t sbi_state_length(const sbi_stage_t *stage);

/* The rest take scratch. This one keeps it. */
sbdm_status_t sbi_state_init(sbdm_context_t *context, const sbi_stage_t *stage, sbi_state_t *state);

/* Of the independent coupling with that mass. */
sbdm_status_t sbi_state_of_independence(sbdm_context_t *context, const sbi_stage_t *stage,
                                        double mass, sbi_state_t *state);

/* Between factors: sets the slopes from the moments. */
void sbi_take_slopes(const sbi_stage_t *stage, const sbi_state_t *state);

/* Of the solver's plan, which has mass 1 if it is balanced. */
sbdm_status_t sbi_state_of_plan(sbdm_context_t *context, const sbi_stage_t *stage,
                                const sinkhorn_t *solver, sbi_state_t *state);

/* α L */
double sbi_loss(const sbi_stage_t *stage, const sbi_state_t *state);

/* α L of the difference of two plans, and a bound on its size in which nothing cancels. */
double sbi_loss_of_change(const sbi_stage_t *stage, const sbi_state_t *a, const sbi_state_t *b,
                          double *size);

/* Solves at the cost whose sum over a plan is the objective's tangent at those slopes. The solver's
 * objective is then that problem's, for a unit of mass if it is balanced. */
sbdm_status_t sbi_solve_tangent(sbdm_context_t *context, const sbi_stage_t *stage,
                                const double *slopes, const sinkhorn_options_t *options,
                                bool continues, sinkhorn_t *solver);

/* Σ P_ij |u_i − v_j|² over the features. */
sbdm_status_t sbi_feature_cost(sbdm_context_t *context, const sbi_stage_t *stage,
                               const sinkhorn_t *solver, double *cost);

#endif
