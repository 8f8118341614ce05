/* Couples a segment's two populations. */
#ifndef SBI_BRIDGE_FIT_PAIRS_COUPLING_H
#define SBI_BRIDGE_FIT_PAIRS_COUPLING_H

#include "bridge/fit/pairs/pairs.h"

/* Lists pairs of the segment's populations, in scratch. */
sbdm_status_t sbi_list_pairs(sbdm_context_t *context, const sbi_coupling_t *coupling,
                             sbi_pairs_t *pairs);

/* Solves one whole problem at the bridge's own ε, and keeps its potentials and figures. */
sbdm_status_t sbi_solve_potentials(sbdm_context_t *context, sbi_arena_t *memory,
                                   const sinkhorn_options_t *options, sbi_segment_t *segment);

/* Calls a user's `draw` for `count` pairs, into scratch, and checks them. */
sbdm_status_t sbi_draw_pairs(sbdm_context_t *context, dfm_draw_fn draw, void *user, int64_t first,
                             int64_t count, int64_t columns, sbdm_input_t drawn[2]);

#endif
