/* The conditional gradient method, with the entropy and the penalties kept whole (Bredies, Lorenz
 * and Maass 2009). A step solves at the tangent of the loss, and goes as far towards that plan as
 * pays. Between squared distances the loss of a balanced plan is concave, and it goes all the way.
 */
#ifndef SBI_SINKHORN_GROMOV_DESCENT_H
#define SBI_SINKHORN_GROMOV_DESCENT_H

#include "sinkhorn/gromov/stage.h"

typedef struct {
    double tolerance; /* of the objective: the gain at which it ends */
    int64_t max_steps;
    bool continues;            /* the solver has a plan between the same points */
    bool finishes;             /* the last plan must meet the stage's options */
    sbdm_progress_t *progress; /* that it keeps up to date; or NULL */

    int64_t steps;
    int64_t iterations;
    bool converged;
    double objective; /* of the solver's plan */
} sbi_descent_t;

/* The state ends as the last mixture of plans, and the solver with the best plan. */
sbdm_status_t sbi_descend(sbdm_context_t *context, const sbi_stage_t *stage, sinkhorn_t *solver,
                          sbi_state_t *state, sbi_descent_t *descent);

#endif
