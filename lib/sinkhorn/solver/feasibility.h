/* Finds out that infinite costs leave a balanced problem no plan. */
#ifndef SBI_SINKHORN_SOLVER_FEASIBILITY_H
#define SBI_SINKHORN_SOLVER_FEASIBILITY_H

#include "sinkhorn/geometry/problem.h"

/* Refuses the problem if the active rows with the lowest log-sums hold more mass than all that they
 * can reach, by so much that no plan meets the tolerance. Takes from `memory`, and gives it back.
 */
sbdm_status_t sbi_check_feasible(sbdm_context_t *context, sbi_arena_t *memory,
                                 const sbi_problem_t *problem, sinkhorn_side_t side,
                                 const double *log_sums, double tolerance);

#endif
