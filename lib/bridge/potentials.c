#include "bridge/potentials.h"

sbi_clouds_t sbi_segment_clouds(const sbi_segment_t *segment, sbdm_input_t weights[2]) {
    sbi_clouds_t clouds = {.epsilon = SBI_BRIDGE_EPSILON};
    for (int side = 0; side < 2; side++) {
        const sbi_population_t *p = &segment->populations[side];
        clouds.points[side] = sbi_population_view(p);
        weights[side] = sbdm_input_f64(p->weights, p->count, 1);
        clouds.weights[side] = &weights[side];
    }
    return clouds;
}

sbdm_status_t sbi_keep_potentials(sbdm_context_t *context, sbi_arena_t *memory,
                                  const sinkhorn_t *solver, sbi_segment_t *segment) {
    sbdm_input_t weights[2];
    const sbi_clouds_t clouds = sbi_segment_clouds(segment, weights);
    return sbi_potentials_create(context, memory, &clouds, solver, &segment->potentials);
}
