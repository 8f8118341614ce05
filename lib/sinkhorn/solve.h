/* A whole solve: its start, its descent and its result. */
#ifndef SBI_SINKHORN_SOLVE_H
#define SBI_SINKHORN_SOLVE_H

#include "sinkhorn/problem.h"

/* With `warm`, the problem holds a potential for the target to start from. The problem ends with
 * both potentials, also after SBDM_NOT_CONVERGED and SBDM_CANCELLED. */
sbdm_status_t sbi_solve(sbdm_context_t *context, sbi_arena_t *memory, sbi_problem_t *problem,
                        const sinkhorn_options_t *options, bool warm, sinkhorn_result_t *result);

#endif
