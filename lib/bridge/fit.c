/* Fits a plan: populations, frames, coupling, and then a correction in each direction asked for. */
#include "bridge/assess.h"
#include "bridge/cross.h"
#include "bridge/matching.h"
#include "linalg/symmetric.h"
#include "train/split.h"

#include <inttypes.h>
#include <string.h>

enum {
    DRAWN_POPULATION = 1 << 14
};

static const double DEFAULT_VARIANCE_SHARE = 0.1;

typedef struct {
    const sbdm_input_t *points[2];
    const sbdm_input_t *weights[2];
    dfm_coupling_t coupling;
    dfm_draw_fn draw;
    void *user;
    sbdm_training_options_t options;
} request_t;

static sbdm_status_t hold_out(sbdm_context_t *context, const request_t *request, int side,
                              sbi_population_t *population) {
    sbi_split_t split;
    const sbi_joined_t points = {.cells = {{.view = request->points[side]}}};
    SBI_TRY(
        sbi_split(context, &points, &(sbdm_rows_t){0}, request->options.validation_share, &split));
    for (int64_t i = 0; i < split.validation.count; i++)
        population->held_out[split.validation.rows[i]] = true;
    return SBDM_OK;
}

static sbdm_status_t read_populations(sbdm_context_t *context, const dfm_plan_t *plan,
                                      const request_t *request, sbi_bridge_t *bridge) {
    static const char *const names[] = {"source_weights", "target_weights"};
    sbi_population_t *p = bridge->populations;
    for (int side = 0; side < 2; side++)
        SBI_TRY(sbi_population_measure(context, &bridge->memory, names[side], request->points[side],
                                       request->weights[side], &p[side]));
    const double variance = DEFAULT_VARIANCE_SHARE * (p[0].variance + p[1].variance) / 2;
    bridge->sigma = plan->options.sigma ? plan->sigma : variance > 0 ? sqrt(variance) : 1;
    for (int side = 0; side < 2; side++) {
        SBI_TRY(sbi_population_convert(context, &p[side], bridge->sigma, request->points[side],
                                       p[side].rows));
        SBI_TRY(hold_out(context, request, side, &p[side]));
    }
    return sbi_frames_fit(context, &bridge->memory, p, bridge->frames);
}

static bool was_cancelled(const sbi_bridge_t *bridge) {
    for (int direction = 0; direction < 2; direction++)
        if (bridge->corrections[direction] &&
            bridge->corrections[direction]->record.report.stop == SBDM_STOP_CANCELLED)
            return true;
    return false;
}

static sbdm_status_t couple(sbdm_context_t *context, const dfm_plan_t *plan,
                            const request_t *request, sinkhorn_t *solver, sbi_bridge_t *bridge,
                            sbi_pairs_t *pairs) {
    const bool entropic = request->coupling == DFM_COUPLING_ENTROPIC;
    if (entropic || bridge->method == DFM_METHOD_POTENTIALS)
        SBI_TRY(sbi_couple_entropic(context, plan, solver, bridge));
    if (bridge->method == DFM_METHOD_POTENTIALS)
        return sbi_keep_potentials(context, solver, bridge);
    SBI_TRY(
        sbi_list_pairs(context, solver, bridge, request->coupling, request->options.seed, pairs));
    pairs->cross = sbi_cross_of_pairs(bridge, pairs);
    return entropic ? sbi_debias_cross(context, plan, solver, bridge, request->options.seed,
                                       &pairs->cross)
                    : SBDM_OK;
}

static sbdm_status_t learn(sbdm_context_t *context, const dfm_plan_t *plan,
                           const request_t *request, sbi_bridge_t *bridge) {
    sbi_pairs_t pairs;
    sinkhorn_t *solver;
    SBI_TRY(sinkhorn_create(context, &solver));
    const sbdm_status_t status = couple(context, plan, request, solver, bridge, &pairs);
    sinkhorn_destroy(solver);
    if (status != SBDM_OK || bridge->method == DFM_METHOD_POTENTIALS)
        return status;
    pairs.draw = request->draw;
    pairs.user = request->user;
    const dfm_direction_t last = plan->options.both_directions ? DFM_BACKWARD : DFM_FORWARD;
    for (dfm_direction_t direction = DFM_FORWARD; direction <= last && !was_cancelled(bridge);
         direction++)
        SBI_TRY(sbi_match(context, plan, bridge, direction, &pairs, &request->options,
                          &bridge->corrections[direction]));
    return SBDM_OK;
}

static sbdm_status_t build(sbdm_context_t *context, const dfm_plan_t *plan,
                           const request_t *request, sbi_bridge_t *bridge) {
    bridge->method = DFM_METHOD_GAUSSIAN;
    bridge->dimension = request->points[0]->columns;
    sbi_assessment_t assessment;
    sbi_mark_t mark = sbi_scratch_begin(context);
    SBI_TRY(read_populations(context, plan, request, bridge));
    SBI_TRY(sbi_scratch_end(context, mark, sbi_assess(context, bridge, DFM_FORWARD, &assessment)));
    bridge->report.gaussian_distance = bridge->report.target_distance = assessment.distance;
    bridge->report.partners = INFINITY;
    bridge->method = plan->options.method;
    if (bridge->method == DFM_METHOD_GAUSSIAN)
        return SBDM_OK;
    SBI_TRY(learn(context, plan, request, bridge));
    SBI_TRY(sbi_assess(context, bridge, DFM_FORWARD, &assessment));
    bridge->report.target_distance = assessment.distance;
    return SBDM_OK;
}

static sbdm_status_t fit(sbdm_context_t *context, dfm_plan_t *plan, const request_t *request) {
    sbi_bridge_t *bridge = sbi_new_handle(context, sizeof *bridge);
    if (!bridge)
        return SBDM_OUT_OF_MEMORY;
    sbi_mark_t mark = sbi_scratch_begin(context);
    const sbdm_status_t status =
        sbi_scratch_end(context, mark, build(context, plan, request, bridge));
    if (status != SBDM_OK) {
        sbi_bridge_destroy(bridge);
        return status;
    }
    sbi_bridge_destroy(plan->bridge);
    plan->bridge = bridge;
    return was_cancelled(bridge) ? SBDM_CANCELLED : SBDM_OK;
}

sbdm_status_t dfm_plan_fit(sbdm_context_t *context, dfm_plan_t *plan, const sbdm_input_t *source,
                           const sbdm_input_t *target, const sbdm_input_t *source_weights,
                           const sbdm_input_t *target_weights,
                           const sbdm_training_options_t *options) {
    SBI_TRY(sbi_require(context, "plan", plan));
    request_t request = {
        {source, target}, {source_weights, target_weights}, .coupling = plan->options.coupling};
    SBI_TRY(sbi_read_training_options(context, options, false, &request.options));
    SBI_TRY(sbi_check_input(context, "source", source, SBI_ANY, SBI_ANY));
    SBI_TRY(sbi_check_input(context, "target", target, SBI_ANY, source->columns));
    SBI_TRY(sbi_check_integer(context, "the number of columns", source->columns, 1, SBI_MAX_ORDER));
    if (plan->options.method == DFM_METHOD_MATCHING && request.coupling == DFM_COUPLING_PAIRED) {
        if (source->rows != target->rows)
            return SBI_REFUSE(context,
                              "paired data needs equal counts, but the source has %" PRId64
                              " rows and the target %" PRId64,
                              source->rows, target->rows);
        if (target_weights)
            return SBI_REFUSE(
                context,
                "pairs take their weights from source_weights, so target_weights must be NULL");
        request.weights[1] = source_weights;
    }
    return fit(context, plan, &request);
}

static sbdm_status_t fit_drawn(sbdm_context_t *context, dfm_plan_t *plan, int64_t columns,
                               request_t request) {
    sbdm_input_t drawn[2];
    SBI_TRY(
        sbi_draw_pairs(context, request.draw, request.user, 0, DRAWN_POPULATION, columns, drawn));
    request.points[0] = &drawn[0];
    request.points[1] = &drawn[1];
    return fit(context, plan, &request);
}

sbdm_status_t dfm_plan_fit_drawn(sbdm_context_t *context, dfm_plan_t *plan, int64_t columns,
                                 dfm_draw_fn draw, void *user,
                                 const sbdm_training_options_t *options) {
    SBI_TRY(sbi_require(context, "plan", plan));
    if (!draw)
        return SBI_REFUSE(context, "draw is NULL");
    request_t request = {.coupling = DFM_COUPLING_PAIRED, .draw = draw, .user = user};
    SBI_TRY(sbi_read_training_options(context, options, false, &request.options));
    SBI_TRY(sbi_check_integer(context, "columns", columns, 1, SBI_MAX_ORDER));
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark, fit_drawn(context, plan, columns, request));
}
