/* Ranks that share a solve hold the same state and take the same decisions. They divide only a
 * sweep's rows, and sum what those give. */
#ifndef SBI_SINKHORN_SOLVER_RANKS_H
#define SBI_SINKHORN_SOLVER_RANKS_H

#include "core/context_private.h"

#include <sbdm/matrix.h>

typedef struct {
    sbdm_context_t *context;
    bool shared; /* false for a solve that works alone, which has nothing to agree on */
    bool parted; /* all know of a failure, so none waits for another */
} sbi_ranks_t;

/* Every rank learns whether any has failed, and gets one of their statuses. It comes before each
 * sum. `state` is any figure that they should have in common. After SBDM_CANCELLED they are still
 * together, to measure the last iterate. */
sbdm_status_t sbi_agree(sbi_ranks_t *ranks, sbdm_status_t status, double state);

/* The same, last of all, so that a rank that has failed meets the others wherever they are. */
sbdm_status_t sbi_leave(sbi_ranks_t *ranks, sbdm_status_t status, double state);

/* Sums an array over the ranks, in place. `buffer` has SBI_REDUCED_VALUES. */
enum {
    SBI_REDUCED_VALUES = 1 << 20
};
sbdm_status_t sbi_sum_over_ranks(sbi_ranks_t *ranks, sbdm_type_t type, void *values, int64_t count,
                                 double *buffer);

#endif
