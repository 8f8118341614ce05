#include "bridge/coupling.h"

#include "linalg/product.h"
#include "random/noise.h"
#include "sinkhorn/sinkhorn.h"

#include <string.h>

enum {
    PAIRS_PER_POINT = 64, /* the list's marginals then waver by an eighth, point by point */
    LEAST_PAIRS = 1 << 16,
    MOST_PAIRS = 1 << 23,
    PARTNER_SAMPLE = 256,
    AT_ONCE = 256,
};

typedef struct {
    int64_t columns;
    double log_partners[PARTNER_SAMPLE];
} census_t;

static sbdm_status_t count_partners(void *owner, const sbi_scan_block_t *block) {
    census_t *census = owner;
    for (int64_t i = 0; i < block->count; i++) {
        const double *weights = block->weights + i * block->stride;
        census->log_partners[block->first + i] = -log(sbi_dot(census->columns, weights, weights) *
                                                      sbi_square(block->summaries[i].normaliser));
    }
    return SBDM_OK;
}

sbdm_status_t sbi_couple_entropic(sbdm_context_t *context, const dfm_plan_t *plan,
                                  sbi_bridge_t *bridge) {
    const sbi_population_t *p = bridge->populations;
    const sbdm_input_t x = sbi_population_view(&p[0]), y = sbi_population_view(&p[1]);
    const sbdm_input_t a = sbdm_input_f64(p[0].weights, p[0].count, 1),
                       b = sbdm_input_f64(p[1].weights, p[1].count, 1);
    SBI_TRY(sinkhorn_create(context, &bridge->solver));
    const sbdm_status_t status =
        sinkhorn_solve_points(context, bridge->solver, &x, &y, &a, &b, 2, &plan->sinkhorn);
    if (status != SBDM_OK) {
        char cause[sizeof context->message];
        memcpy(cause, context->message, sizeof cause);
        return SBI_FAIL(context, status, "the entropic coupling failed: %s", cause);
    }
    sbi_arena_free(&bridge->solver->workspace);
    bridge->report.coupling_error = bridge->solver->result.marginal_error;

    int64_t rows[PARTNER_SAMPLE];
    census_t census = {.columns = bridge->solver->problem.margins[SINKHORN_TARGET].active_count};
    sbi_population_spread(&p[0], false, PARTNER_SAMPLE, rows);
    sbi_scan_t scan = sbi_scan_of(bridge->solver, SINKHORN_SOURCE);
    scan.rows = rows;
    scan.count = PARTNER_SAMPLE;
    scan.owner = &census;
    scan.visit = count_partners;
    SBI_TRY(sbi_run_scan(context, &scan));
    double sum = 0;
    for (int i = 0; i < PARTNER_SAMPLE; i++)
        sum += census.log_partners[i];
    bridge->report.partners = exp(sum / PARTNER_SAMPLE);
    return SBDM_OK;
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

sbdm_status_t sbi_list_pairs(sbdm_context_t *context, sbi_bridge_t *bridge, dfm_coupling_t coupling,
                             uint64_t seed, sbi_pairs_t *pairs) {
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
        return sinkhorn_draw_pairs(context, bridge->solver, seed, count, indices, indices + count);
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
                             const sbdm_output_t drawn[2]) {
    static const char *const names[] = {"the drawn source", "the drawn target"};
    SBI_TRY(sbi_check_callback(context, "draw", draw(user, first, &drawn[0], &drawn[1])));
    for (int side = 0; side < 2; side++) {
        const sbdm_input_t view = sbi_as_input(&drawn[side]);
        SBI_TRY(sbi_check_input(context, names[side], &view, SBI_ANY, SBI_ANY));
    }
    return SBDM_OK;
}
