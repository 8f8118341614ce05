/* The variational bound on a log-density, which costs a small part of what the flow does. */
#ifndef SBI_SCORE_BOUND_H
#define SBI_SCORE_BOUND_H

#include "score/evaluator.h"

/* Adds it for each point of a worker's tile, as estimated from noise that all points share. `work`
 * has room for the points three times. */
sbdm_status_t sbi_add_bounds(const sbi_evaluator_t *evaluator, int worker, int64_t rows,
                             const float *points, float *work, double *bounds);

#endif
