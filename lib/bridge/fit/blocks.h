/* The entropic plan between two blocks of points with one label. */
#ifndef SBI_BRIDGE_FIT_BLOCKS_H
#define SBI_BRIDGE_FIT_BLOCKS_H

#include "bridge/fit/pairs.h"

typedef struct {
    int64_t count;
    int64_t *rows;   /* of the population */
    double *weights; /* they sum to 1 */
} sbi_members_t;

typedef struct {
    sbi_members_t sides[2];
    /* Solving fills these. ε is chosen unless it is set. */
    double epsilon;
    double error;
    double partners;
    double penalty; /* in the cost's units, or 0 */
} sbi_block_plan_t;

/* Names the coupling in the message of a failure, and otherwise fills the last three. */
sbdm_status_t sbi_solve_clouds(sbdm_context_t *context, sinkhorn_t *solver,
                               const sbi_clouds_t *clouds, const sinkhorn_options_t *options,
                               sbi_block_plan_t *plan);

/* Takes scratch, which the caller gives back. */
sbdm_status_t sbi_solve_block(sbdm_context_t *context, const sbi_coupling_t *coupling,
                              sinkhorn_t *solver, sbi_block_plan_t *plan);

/* By axis of the frame, E[x₀x₁] under the Gaussian plan at that ε. */
double sbi_gaussian_cross(const sbi_frame_t *frame, int64_t axis, double epsilon);

#endif
