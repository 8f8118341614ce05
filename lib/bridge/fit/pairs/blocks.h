/* The entropic plan between two blocks of points with one label. */
#ifndef SBI_BRIDGE_FIT_PAIRS_BLOCKS_H
#define SBI_BRIDGE_FIT_PAIRS_BLOCKS_H

#include "bridge/fit/pairs/pairs.h"

/* Names the coupling in the message of a failure, and otherwise sets the plan's error, partners and
 * penalty. */
sbdm_status_t sbi_solve_clouds(sbdm_context_t *context, sinkhorn_t *solver,
                               const sbi_clouds_t *clouds, const sinkhorn_options_t *options,
                               sbi_block_plan_t *plan);

/* Weighs the sources so that their conditions follow the targets': how many points a condition has
 * is the design of an experiment, and no part of the process. The solver is left with the plan
 * between the conditions. Takes scratch, which the caller gives back. */
sbdm_status_t sbi_match_conditions(sbdm_context_t *context, const sbi_coupling_t *coupling,
                                   sinkhorn_t *solver, sbi_block_plan_t *plan);

/* Leaves the solver with the block's plan. It chooses ε if that is 0. Takes scratch likewise. */
sbdm_status_t sbi_solve_block(sbdm_context_t *context, const sbi_coupling_t *coupling,
                              sinkhorn_t *solver, sbi_block_plan_t *plan);

/* By axis of the frame, E[x₀x₁] under the Gaussian plan at that ε. */
double sbi_gaussian_cross(const sbi_frame_t *frame, int64_t axis, double epsilon);

#endif
