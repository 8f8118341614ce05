/* What grids and schemes share. */
#ifndef SBI_SAMPLER_SCHEME_H
#define SBI_SAMPLER_SCHEME_H

#include "core/base.h"
#include "process/ou.h"

#include <sbdm/sampler.h>

enum {
    SBI_GRID_POWER = 7
};

/* The score changes at an even pace in ς^{1/7} (Karras et al., arXiv:2206.00364). The default grid
 * is uniform in it, and second-order schemes extrapolate in it. */
static inline double sbi_grid_coordinate(double time) {
    return pow(sbi_level_at(time), 1.0 / SBI_GRID_POWER);
}

/* Second-order steps whose field is the denoised point, for step_count + 1 falling times. They are
 * DPM-Solver++(2M) (Lu et al., arXiv:2211.01095), and do alike at any centre and scale of the data.
 */
void sbi_denoiser_steps(bool has_noise, const double *times, int64_t step_count,
                        sbdm_step_t *steps);

#endif
