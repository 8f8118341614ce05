/* Samples that follow weights, with no noise. */
#ifndef SBI_CORE_STRATA_H
#define SBI_CORE_STRATA_H

#include "core/base.h"

/* Writes `count` places among `length`, in rising order: one from each equal share of the mass. The
 * masses are at any scale, and not all 0. */
void sbi_spread_over_mass(int64_t length, const double *masses, int64_t count, int64_t *places);

#endif
