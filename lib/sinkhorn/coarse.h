/* The columns' update, improved by shifting each group of rows as a whole.
 *
 * With Q the merged plan, a shift u_k of group k's potential gives column j the mass
 * c_j = Σ_k Q_kj e^{u_k}, and the columns answer with v_j = κ log(wanted_j / c_j). The dual
 * objective is then a concave function of u alone, which Newton steps raise. At u = 0 this is the
 * plain Sinkhorn update. With one row in each group, it is Newton's method on the whole problem. */
#ifndef SBI_SINKHORN_COARSE_H
#define SBI_SINKHORN_COARSE_H

#include "sinkhorn/elimination.h"
#include "sinkhorn/sweep.h"

typedef struct {
    const sbi_merged_plan_t *plan;
    const sbi_kernels_t *kernels;
    bool shared;           /* the plan is large enough for threads */
    double row_softness;   /* ε/ρ, which is 0 for a constraint */
    double column_damping; /* κ */
    double negligible;     /* that the sweep went by */

    double *sums;                          /* c at u = 0 */
    double *base;                          /* each column's mass after the plain update */
    double *response;                      /* e^v at u = 0 */
    double *log_ratios, *trial_log_ratios; /* log c(u)/c(0) */
    void *typed_row;                       /* one row of work in the plan's type */

    double *shifts, *trial_shifts, *growth, *row_masses, *gradient, *step; /* by group */
    double *scales; /* that the factor was made with */
    sbi_system_t factor;
    bool has_factor;
    float *normalised; /* groups × columns */
    float *gram;
} sbi_coarse_t;

/* The memory that a merged plan and its Newton steps take. */
double sbi_coarse_bytes(int64_t groups, int64_t columns);

/* Without `newton`, only sbi_coarse_sum may follow. */
sbdm_status_t sbi_coarse_init(sbdm_context_t *context, sbi_arena_t *memory,
                              const sbi_merged_plan_t *plan, bool newton, sbi_coarse_t *coarse);

/* Fills `sums`, after a sweep. */
sbdm_status_t sbi_coarse_sum(sbdm_context_t *context, sbi_coarse_t *coarse);

/* `update` holds v at u = 0, and gets v at the best u found. The search ends once the groups'
 * marginal error is `enough`. `confined` tells whether the limit on u held it back. */
sbdm_status_t sbi_coarse_improve(sbdm_context_t *context, sbi_coarse_t *coarse, double enough,
                                 double *update, bool *confined);

#endif
