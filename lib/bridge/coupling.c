#include "bridge/coupling.h"

#include "linalg/product.h"
#include "random/noise.h"

#include <string.h>

enum {
    PAIRS_PER_POINT = 64, /* the list's marginals then waver by an eighth, point by point */
    LEAST_PAIRS = 1 << 16,
    MOST_PAIRS = 1 << 23,
    AT_ONCE = 256,
};

/* In units of σ, ε = 2σ² is 2. */
static sbi_clouds_t clouds_of(const sbi_bridge_t *bridge, sbdm_input_t weights[2]) {
    sbi_clouds_t clouds = {.epsilon = 2};
    for (int side = 0; side < 2; side++) {
        const sbi_population_t *p = &bridge->populations[side];
        clouds.points[side] = sbi_population_view(p);
        weights[side] = sbdm_input_f64(p->weights, p->count, 1);
        clouds.weights[side] = &weights[side];
    }
    return clouds;
}

sbdm_status_t sbi_keep_potentials(sbdm_context_t *context, const sinkhorn_t *solver,
                                  sbi_bridge_t *bridge) {
    sbdm_input_t weights[2];
    const sbi_clouds_t clouds = clouds_of(bridge, weights);
    return sbi_potentials_create(context, &bridge->memory, &clouds, solver, &bridge->potentials);
}

sbdm_status_t sbi_couple_entropic(sbdm_context_t *context, const dfm_plan_t *plan,
                                  sinkhorn_t *solver, sbi_bridge_t *bridge) {
    sbdm_input_t weights[2];
    const sbi_clouds_t clouds = clouds_of(bridge, weights);
    const sbdm_status_t status = sbi_couple(context, solver, &clouds, &plan->sinkhorn);
    if (status != SBDM_OK) {
        char cause[sizeof context->message];
        memcpy(cause, context->message, sizeof cause);
        return SBI_FAIL(context, status, "the entropic coupling failed: %s", cause);
    }
    sinkhorn_result_t result = {.size = sizeof result};
    SBI_TRY(sinkhorn_result(context, solver, &result));
    bridge->report.coupling_error = result.marginal_error;
    return sbi_coupling_partners(context, solver, &bridge->report.partners);
}

static void shuffle(const sbi_kernels_t *kernels, uint64_t seed, int64_t count, int64_t *indices) {
    uint32_t bits[AT_ONCE][2];
    for (int64_t i = 0; i < count; i++) {
        if (i % AT_ONCE == 0)
            kernels->random_bits(sbi_counter(seed, SBI_STREAM_COUPLING, i, 0), AT_ONCE, 2, bits[0]);
        const int64_t other = sbi_uniform_index(bits[i % AT_ONCE], i + 1), kept = indices[i];
        indices[i] = indices[other];
        indices[other] = kept;
    }
}

sbdm_status_t sbi_list_pairs(sbdm_context_t *context, const sinkhorn_t *solver,
                             sbi_bridge_t *bridge, dfm_coupling_t coupling, uint64_t seed,
                             sbi_pairs_t *pairs) {
    const sbi_population_t *p = bridge->populations;
    const int64_t points = sbi_max(p[0].count, p[1].count);
    const int64_t count =
        coupling == DFM_COUPLING_PAIRED && !p[0].weighted
            ? points
            : sbi_clamp(PAIRS_PER_POINT * points, LEAST_PAIRS, sbi_max(MOST_PAIRS, 4 * points));
    int64_t *indices = sbi_scratch(context, 2 * count, sizeof *indices);
    if (!indices)
        return SBDM_OUT_OF_MEMORY;
    *pairs = (sbi_pairs_t){count,
                           {sbi_population_view(&p[0]), sbi_population_view(&p[1])},
                           {indices, indices + count},
                           .owner = SBI_ANY};
    if (coupling == DFM_COUPLING_ENTROPIC)
        return sinkhorn_draw_pairs(context, solver, seed, count, indices, indices + count);
    for (int side = 0; side < 2; side++)
        sbi_population_spread(&p[side], false, count, pairs->indices[side]);
    bridge->report.partners = 1;
    if (coupling == DFM_COUPLING_INDEPENDENT) {
        shuffle(sbi_kernels(context->isa), seed, count, pairs->indices[1]);
        bridge->report.partners = 1 / sbi_dot(p[1].count, p[1].weights, p[1].weights);
    }
    return SBDM_OK;
}

sbdm_status_t sbi_draw_pairs(sbdm_context_t *context, dfm_draw_fn draw, void *user, int64_t first,
                             int64_t count, int64_t columns, sbdm_input_t drawn[2]) {
    static const char *const names[] = {"the drawn source", "the drawn target"};
    double *values = sbi_scratch(context, count * columns, 2 * sizeof *values);
    if (!values)
        return SBDM_OUT_OF_MEMORY;
    const sbdm_output_t outputs[2] = {sbdm_output_f64(values, count, columns),
                                      sbdm_output_f64(values + count * columns, count, columns)};
    SBI_TRY(sbi_check_callback(context, "draw", draw(user, first, &outputs[0], &outputs[1])));
    for (int side = 0; side < 2; side++) {
        drawn[side] = sbi_as_input(&outputs[side]);
        SBI_TRY(sbi_check_input(context, names[side], &drawn[side], SBI_ANY, SBI_ANY));
    }
    return SBDM_OK;
}
