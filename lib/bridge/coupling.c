#include "bridge/coupling.h"

#include "linalg/product.h"
#include "random/noise.h"
#include "sinkhorn/sinkhorn_private.h"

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

/* In units of σ, ε = 2σ² is 2. */
static sbi_statement_t statement_of(const sbi_bridge_t *bridge, sbdm_input_t views[4]) {
    for (int side = 0; side < 2; side++) {
        views[side] = sbi_population_view(&bridge->populations[side]);
        views[2 + side] = sbdm_input_f64(bridge->populations[side].weights, views[side].rows, 1);
    }
    return (sbi_statement_t){{&views[0], &views[1]}, NULL, {&views[2], &views[3]}, 2};
}

sbdm_status_t sbi_pose_entropic(sbdm_context_t *context, sbi_bridge_t *bridge) {
    sbdm_input_t views[4];
    const sbi_statement_t statement = statement_of(bridge, views);
    sinkhorn_options_t options;
    sinkhorn_options_init(&options, sizeof options);
    return sbi_problem_read(context, &bridge->memory, &statement, &options, &bridge->problem);
}

sbdm_status_t sbi_couple_entropic(sbdm_context_t *context, const dfm_plan_t *plan,
                                  sinkhorn_t *solver, sbi_bridge_t *bridge) {
    sbdm_input_t views[4];
    const sbi_statement_t s = statement_of(bridge, views);
    const sbdm_status_t status =
        sinkhorn_solve_points(context, solver, s.points[0], s.points[1], s.weights[0], s.weights[1],
                              s.epsilon, &plan->sinkhorn);
    if (status != SBDM_OK) {
        char cause[sizeof context->message];
        memcpy(cause, context->message, sizeof cause);
        return SBI_FAIL(context, status, "the entropic coupling failed: %s", cause);
    }
    bridge->report.coupling_error = solver->result.marginal_error;

    int64_t rows[PARTNER_SAMPLE];
    census_t census = {.columns = solver->problem.margins[SINKHORN_TARGET].active_count};
    sbi_population_spread(&bridge->populations[0], false, PARTNER_SAMPLE, rows);
    sbi_scan_t scan = sbi_scan_of(solver, SINKHORN_SOURCE);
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
