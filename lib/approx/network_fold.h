/* The entry and the first block's expansion as one matrix. With u all that the entry E reads,
 *
 *     rms(u·E)·A = (u / |u·E|)·(E·A),
 *
 * which is a shorter product wherever u has fewer values than the network is wide. It serves
 * evaluation alone. */
#ifndef SBI_APPROX_NETWORK_FOLD_H
#define SBI_APPROX_NETWORK_FOLD_H

#include "approx/network.h"

/* Leaves the fold without rows if it would save nothing. */
sbdm_status_t sbi_fold_init(sbdm_context_t *context, sbi_network_t *network);

/* The fold of the averaged weights, or NULL if the network has none. Safe from many threads. */
const sbi_fold_t *sbi_fold_of(const sbi_network_t *network);

#endif
