#include "bridge/assess.h"

#include "bridge/transport.h"

#include <sbdm/metrics.h>

enum {
    MOVED_POINTS = 2048
};

static sbdm_status_t assess(sbdm_context_t *context, const sbi_bridge_t *bridge,
                            dfm_direction_t direction, sbi_assessment_t *assessment) {
    const sbi_population_t *from = &bridge->populations[direction],
                           *to = &bridge->populations[sbi_reverse(direction)];
    int64_t held = 0;
    for (int64_t i = 0; i < to->count; i++)
        held += to->held_out[i] && to->weights[i] > 0;
    const int64_t count = sbi_clamp(4 * from->count, 256, MOVED_POINTS);
    const float *starts = sbi_population_sample(context, from, false, count);
    float *ends = sbi_scratch(context, count * bridge->dimension, sizeof *ends);
    if (!starts || !ends)
        return SBDM_OUT_OF_MEMORY;
    SBI_TRY(sbi_move(context, bridge, direction, 0, 1, 0, count, starts, ends));
    *assessment = (sbi_assessment_t){sbdm_input_f32(ends, count, bridge->dimension), NAN};
    if (held < 2)
        return SBDM_OK;
    const sbdm_input_t real =
        sbdm_input_f32(sbi_population_sample(context, to, true, held), held, bridge->dimension);
    if (!real.data)
        return SBDM_OUT_OF_MEMORY;
    SBI_TRY(sbdm_energy_distance(context, &assessment->ends, &real, &assessment->distance));
    assessment->distance *= bridge->sigma;
    return SBDM_OK;
}

sbdm_status_t sbi_assess(sbdm_context_t *context, const sbi_bridge_t *bridge,
                         dfm_direction_t direction, sbi_assessment_t *assessment) {
    const sbdm_progress_fn progress = context->progress;
    context->progress = NULL;
    const sbdm_status_t status = assess(context, bridge, direction, assessment);
    context->progress = progress;
    return status;
}
