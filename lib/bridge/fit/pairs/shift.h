/* Growth must be what movement cannot explain. A cloud that only moves is also its own far side
 * growing and its near side dying, so the coupling lets a label move as a whole at no cost. */
#ifndef SBI_BRIDGE_FIT_PAIRS_SHIFT_H
#define SBI_BRIDGE_FIT_PAIRS_SHIFT_H

#include "bridge/fit/pairs/pairs.h"

enum {
    SBI_SHIFT_POINTS = 384 /* of each side, to search on */
};

/* Sets the penalties of a block's clouds, and adds the shift to the target's points, which are
 * float32 in scratch. `epsilon` is for the search. Takes scratch, which the caller gives back. */
sbdm_status_t sbi_shift_target(sbdm_context_t *context, const sbi_coupling_t *coupling,
                               sinkhorn_t *solver, double epsilon, const sbi_block_plan_t *plan,
                               sbi_clouds_t *clouds);

#endif
