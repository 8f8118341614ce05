/* The Markovian projection keeps the interpolant's marginals, so at time s its paths have
 *
 *     E|X|² = (1 − s)² E|x₀|² + s² E|x₁|² + s(1 − s)(2 E[x₀·x₁] + d).
 *
 * A network's small errors add up along a path, mostly to a loss of spread. So paths are simulated
 * step by step, and where they miss that value by more than chance, the drift gains a term κ·x that
 * makes up the rest. */
#include "bridge/calibrate.h"

#include "bridge/transport.h"
#include "core/moments.h"

enum {
    PATHS_PER_POINT = 4,
    LEAST_PATHS = 256,
    MOST_PATHS = 24000,
};

static const double STANDARD_ERRORS = 1.5;

/* What the rows must be multiplied by to come within chance of that mean square. */
static double dilation_for(int64_t count, int64_t d, const float *rows, double wanted) {
    sbi_moments_t squares = {0};
    for (int64_t i = 0; i < count; i++) {
        double square = 0;
        for (int64_t k = 0; k < d; k++)
            square += sbi_square(rows[i * d + k]);
        sbi_moments_add(&squares, square);
    }
    const double mean = squares.mean, slack = STANDARD_ERRORS * sbi_standard_error(&squares);
    return mean > 0 ? sqrt(fmin(fmax(mean, wanted - slack), wanted + slack) / mean) : 1;
}

static sbdm_status_t calibrate(sbdm_context_t *context, const sbi_bridge_t *bridge,
                               dfm_direction_t direction, double cross, uint64_t seed,
                               sbi_correction_t *correction) {
    const sbi_population_t *from = &bridge->populations[direction];
    const int64_t d = bridge->dimension,
                  count = sbi_clamp(PATHS_PER_POINT * from->count, LEAST_PATHS, MOST_PATHS);
    float *rows = sbi_population_sample(context, from, false, count),
          *moved = sbi_scratch(context, count * d, sizeof *moved);
    if (!rows || !moved)
        return SBDM_OUT_OF_MEMORY;
    const double start = sbi_total_variance(bridge, direction),
                 end = sbi_total_variance(bridge, sbi_reverse(direction));
    const sbi_clock_t *clock = &bridge->frames[direction].clock;
    for (int k = 0; k < SBI_BRIDGE_STEPS; k++) {
        const double before = clock->times[k], s = clock->times[k + 1];
        SBI_TRY(sbi_move(context, bridge, direction, before, s, seed, count, rows, moved));
        const double wanted =
            sbi_square(1 - s) * start + s * s * end + s * (1 - s) * (2 * cross + (double)d);
        /* A linear term can mend small errors only. */
        const double limit = 2 * (s - before) * (1 + 1 / sqrt(1 - before));
        const double gain =
            fmin(fmax(dilation_for(count, d, moved, fmax(0, wanted)) - 1, -limit), limit);
        correction->dilations[k] = (float)(gain / (s - before));
        for (int64_t i = 0; i < count * d; i++)
            rows[i] = moved[i] + (float)gain * rows[i];
    }
    return SBDM_OK;
}

sbdm_status_t sbi_calibrate(sbdm_context_t *context, const sbi_bridge_t *bridge,
                            dfm_direction_t direction, const sbi_pairs_t *pairs, uint64_t seed,
                            sbi_correction_t *correction) {
    sbi_bridge_t corrected = *bridge;
    corrected.corrections[direction] = correction;
    const sbdm_progress_fn progress = context->progress;
    context->progress = NULL;
    const sbdm_status_t status =
        calibrate(context, &corrected, direction, pairs->cross, seed, correction);
    context->progress = progress;
    return status;
}
