/* An order of the rows in which halving a run cuts space in two: a k-d tree with no nodes. */
#ifndef SBI_SINKHORN_HALVING_H
#define SBI_SINKHORN_HALVING_H

#include "sinkhorn/groups.h"

/* How many rows of a run make its first half. The kernels like whole sets of rows. */
static inline int64_t sbi_first_half(int64_t count) {
    return sbi_round_up(count / 2, SBI_GIBBS_ROWS);
}

/* Orders each group, down to runs of at most `leaf` rows. That is at least twice SBI_GIBBS_ROWS. */
sbdm_status_t sbi_order_by_halves(sbdm_context_t *context, sbi_groups_t *groups, int64_t leaf);

#endif
