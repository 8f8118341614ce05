/* Splits the cost into offsets and an affinity, and checks its values on the way. Both calls also
 * set the problem's range, and find the mean finite |cost| unless that is NULL. */
#ifndef SBI_SINKHORN_OFFSETS_H
#define SBI_SINKHORN_OFFSETS_H

#include "sinkhorn/problem.h"

sbdm_status_t sbi_offsets_of_points(sbdm_context_t *context, sbi_arena_t *memory,
                                    sbi_problem_t *problem, double *mean_cost);

/* Also drops the points that can reach no weight from the active lists, where a penalty allows. */
sbdm_status_t sbi_offsets_of_matrix(sbdm_context_t *context, sbi_problem_t *problem,
                                    double *mean_cost);

/* Centres a point of that side in place, and gives its offset and squared length. */
double sbi_centre_point(const sbi_margin_t *margin, double *point, double *square);

#endif
