/* What rounding allows, and what accuracy calls for. */
#ifndef SBI_SINKHORN_PRECISION_H
#define SBI_SINKHORN_PRECISION_H

#include "sinkhorn/iterate.h"

static const double SBI_DEFAULT_TOLERANCE = 1e-5;

/* The type that a solve starts in. */
sbdm_type_t sbi_first_type(const sbi_problem_t *problem);

/* The marginal error that rounding in that type can hide in a reading. */
double sbi_hidden_error(const sbi_iterate_t *iterate, sbdm_type_t type,
                        const sbi_reading_t *reading);

/* What the reported error allows for rounding; 0 if this type cannot have the last word. Float32
 * has it if forming the affinities again would be dear, and it hides little beside the tolerance.
 */
double sbi_accepted_error(const sbi_iterate_t *iterate, double tolerance);

/* The default tolerance, or as much less as the cost needs, going by the last reading. */
double sbi_tolerance_for_cost(const sbi_iterate_t *iterate);

#endif
