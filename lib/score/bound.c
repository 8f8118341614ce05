/* With the target T = s x − a z, the bound exceeds the standard normal's log-density by the
 * integral of a² E[|T|² − |T − F|²] over ln ς. */
#include "score/bound.h"

#include "core/normal.h"
#include "process/ou.h"
#include "random/noise.h"

sbdm_status_t sbi_add_bounds(const sbi_evaluator_t *e, int worker, int64_t rows,
                             const float *points, float *work, double *bounds) {
    const int64_t d = e->diffusion->dimension, size = rows * d;
    const sbi_levels_t levels = sbi_levels(e->span);
    float *noised = work, *scores = work + size, *noise = scores + size;
    for (int draw = 0; d > 0 && draw < 2 * SBI_LEVEL_BINS; draw++) {
        const double level = exp(sbi_bin_middle(&levels, draw / 2)), sign = draw % 2 ? -1 : 1;
        const sbi_ou_t at = sbi_ou_at_level(level);
        sbi_kernels(e->context->isa)
            ->normals(sbi_counter(0, SBI_STREAM_VALIDATION, 0, draw / 2), 1, d, noise);
        for (int64_t i = 0; i < size; i++)
            noised[i] = (float)(at.a * points[i] + at.s * sign * noise[i % d]);
        SBI_TRY(sbi_evaluator_score(e, worker, rows,
                                    (sbi_times_t){&(double){sbi_time_at_level(level)}, false},
                                    noised, scores));
        for (int64_t i = 0; i < size; i++) {
            const double velocity = level / 2 * scores[i],
                         target = at.s * points[i] - at.a * sign * noise[i % d];
            bounds[i / d] +=
                at.a * at.a * velocity * (2 * target - velocity) * levels.bin_width / 2;
        }
    }
    const uint8_t *drawn = sbi_evaluator_given(e, worker, 0).drawn;
    for (int64_t i = 0; i < size; i++)
        bounds[i / d] += drawn[i] ? sbi_normal_log_density(points[i]) : 0;
    return SBDM_OK;
}
