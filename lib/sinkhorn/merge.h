/* A smaller problem like a given one: each run of neighbours on one side is merged into its mean.
 */
#ifndef SBI_SINKHORN_MERGE_H
#define SBI_SINKHORN_MERGE_H

#include "sinkhorn/problem.h"

/* Whether that side has points enough, and in few enough dimensions. */
bool sbi_can_merge(const sbi_problem_t *problem, sinkhorn_side_t side);

/* Its ε is raised to where the plan's blur covers a run. It borrows the other side's points. */
sbdm_status_t sbi_merge(sbdm_context_t *context, sbi_arena_t *memory, const sbi_problem_t *problem,
                        sinkhorn_side_t side, sbi_problem_t *merged);

#endif
