/* Partial transport (Caffarelli and McCann 2010; Benamou et al. 2015) has the dual objective
 *
 *     Σ_i a_i f_i + Σ_j b_j (g_j − λ) + λ m − ε Σ_ij P_ij,     with f ≤ 0 and g ≤ λ.
 *
 * So a point's update is Sinkhorn's, up to a cap, at which it keeps some of its weight. The
 * columns' cap λ is set along with their update, so that the plan has the mass m. */
#ifndef SBI_SINKHORN_SOLVER_PARTIAL_H
#define SBI_SINKHORN_SOLVER_PARTIAL_H

#include "sinkhorn/solver/iterate.h"

/* After a pass: sets the columns' cap, and the factors on their weights that it leaves them. Gives
 * their part of the dual objective, over ε. */
sbdm_status_t sbi_cap_columns(sbi_iterate_t *it, double *dual);

#endif
