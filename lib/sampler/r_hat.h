/* The split R-hat of Gelman et al., Bayesian Data Analysis, third edition. */
#ifndef SBI_SAMPLER_R_HAT_H
#define SBI_SAMPLER_R_HAT_H

#include "core/matrix.h"

/* The largest over the columns, for rows that go by chain and then by draw. */
double sbi_split_r_hat(const sbdm_input_t *draws, int64_t chains);

#endif
