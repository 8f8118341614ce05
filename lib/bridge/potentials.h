/* A segment as a problem of entropic transport. */
#ifndef SBI_BRIDGE_POTENTIALS_H
#define SBI_BRIDGE_POTENTIALS_H

#include "bridge/plan_private.h"

/* In a segment's units, the Schrödinger bridge's ε = 2σ² is this. */
static const double SBI_BRIDGE_EPSILON = 2;

/* In units of the segment's noise. It points to `weights`. */
sbi_clouds_t sbi_segment_clouds(const sbi_segment_t *segment, sbdm_input_t weights[2]);

/* Gives the segment the potentials of a solver, or with none zeros, for the caller to fill. */
sbdm_status_t sbi_keep_potentials(sbdm_context_t *context, sbi_arena_t *memory,
                                  const sinkhorn_t *solver, sbi_segment_t *segment);

#endif
