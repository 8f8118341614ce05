/* Training sees no held-out point, and is judged on pairs of two. With one known end, learning it
 * by heart would pass, and that is what draws paths away from the true law. */
#ifndef SBI_BRIDGE_FIT_DRIFT_POOLS_H
#define SBI_BRIDGE_FIT_DRIFT_POOLS_H

#include "bridge/fit/pairs/pairs.h"

/* A held-out point. Its pairs count as one row of the validation, since their losses go together.
 */
typedef struct {
    int64_t count; /* of its pairs that are kept */
    double weight;
} sbi_validation_point_t;

typedef struct {
    int64_t training_count;
    sbi_pair_t *training;
    int64_t point_count;
    sbi_validation_point_t *points;
    int64_t pairs_each;
    sbi_pair_t *validation; /* by point */
} sbi_pools_t;

/* In scratch. The validation points are of `side`, and `training` has room for at least
 * `least_room`. */
sbdm_status_t sbi_deal_pairs(sbdm_context_t *context, const sbi_pairs_t *source, int side,
                             int64_t least_room, sbi_pools_t *pools);

/* Pair k is point k's, modulo their number. With none, training pairs serve. */
sbi_pair_t sbi_validation_pair(const sbi_pools_t *pools, int64_t k, float *weight);

#endif
