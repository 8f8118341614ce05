/* The columns' update, improved by shifting each group of rows as a whole.
 *
 * With Q the merged plan, a shift u_k of group k's potential gives column j the mass
 * c_j = Σ_k Q_kj e^{u_k}, and the columns answer with v_j = κ log(wanted_j / c_j). The dual
 * objective is then a concave function of u alone, which Newton steps raise. At u = 0 this is the
 * plain Sinkhorn update. With one row in each group, it is Newton's method on the whole problem
 * (Brauer et al. 2017). */
#ifndef SBI_SINKHORN_SOLVER_STEPS_NEWTON_H
#define SBI_SINKHORN_SOLVER_STEPS_NEWTON_H

#include "sinkhorn/solver/steps/elimination.h"
#include "sinkhorn/solver/sweep.h"

typedef struct {
    const sbi_merged_plan_t *plan;
    const sbi_kernels_t *kernels;
    double row_softness;   /* ε/ρ, which is 0 for a constraint */
    double column_damping; /* κ */
    double truncated;      /* the share of the mass that the sweep could leave out */

    const double *sums;                    /* c at u = 0 */
    double *base;                          /* each column's mass after the plain update */
    double *response;                      /* e^v at u = 0 */
    double *log_ratios, *trial_log_ratios; /* log c(u)/c(0) */

    double *shifts, *trial_shifts, *growth, *row_masses, *gradient, *step; /* by group */
    double *scales; /* that the factor was made with */
    sbi_system_t factor;
    bool has_factor;
    float *normalised; /* groups × columns */
    float *gram;
} sbi_newton_t;

sbdm_status_t sbi_newton_init(sbdm_context_t *context, sbi_arena_t *memory,
                              const sbi_merged_plan_t *plan, const double *sums,
                              sbi_newton_t *newton);

/* `update` holds v at u = 0, and gets v at the best u found. The search ends once the groups'
 * marginal error is `enough`. `confined` tells whether the trust region held it back. */
sbdm_status_t sbi_newton_improve(sbdm_context_t *context, sbi_newton_t *newton, double enough,
                                 double *update, bool *confined);

#endif
