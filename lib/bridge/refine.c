/* Diffusion Schrödinger bridge matching (Shi, De Bortoli, Campbell and Doucet, arXiv:2303.16852).
 */
#include "bridge/assess.h"
#include "bridge/cross.h"
#include "bridge/matching.h"
#include "bridge/transport.h"
#include "core/sized.h"
#include "random/noise.h"

#include <sbdm/metrics.h>

enum {
    PATHS_PER_POINT = 4,
    LEAST_PATHS = 1024,
    MOST_PATHS = 40000,
};

/* Simulates the bridge from one population, and learns a drift in either direction from its paths.
 */
static sbdm_status_t project(sbdm_context_t *context, const dfm_plan_t *plan,
                             const sbi_bridge_t *bridge, dfm_direction_t simulated,
                             dfm_direction_t learned, const sbdm_training_options_t *options,
                             sbi_correction_t **correction) {
    const sbi_population_t *from = &bridge->populations[simulated];
    const int64_t count =
        sbi_clamp(PATHS_PER_POINT * from->count, LEAST_PATHS, sbi_max(MOST_PATHS, from->count));
    int64_t *members = sbi_scratch(context, 2 * count, sizeof *members);
    const float *starts = sbi_population_sample(context, from, false, count);
    float *ends = sbi_scratch(context, count * bridge->dimension, sizeof *ends);
    if (!members || !starts || !ends)
        return SBDM_OUT_OF_MEMORY;
    sbi_population_spread(from, false, count, members);
    SBI_TRY(sbi_move(context, bridge, simulated, 0, 1,
                     sbi_derive_seed(options->seed, (uint64_t)bridge->report.rounds), count, starts,
                     ends));

    sbi_pairs_t pairs = {count, .indices = {members + count, members + count}, .owner = simulated,
                         .members = members};
    for (int64_t k = 0; k < count; k++)
        members[count + k] = k;
    pairs.rows[simulated] = sbdm_input_f32(starts, count, bridge->dimension);
    pairs.rows[sbi_reverse(simulated)] = sbdm_input_f32(ends, count, bridge->dimension);
    pairs.cross = sbi_cross_of_pairs(bridge, &pairs);
    SBI_TRY(sbi_match(context, plan, bridge, learned, &pairs, options, correction));
    return (*correction)->record.report.stop == SBDM_STOP_CANCELLED ? SBDM_CANCELLED : SBDM_OK;
}

static sbdm_status_t compare(sbdm_context_t *context, const sbi_bridge_t *old,
                             const sbi_bridge_t *new, dfm_round_report_t *report) {
    sbi_assessment_t before, after, backward = {.distance = NAN};
    SBI_TRY(sbi_assess(context, old, DFM_FORWARD, &before));
    SBI_TRY(sbi_assess(context, new, DFM_FORWARD, &after));
    if (new->corrections[DFM_BACKWARD])
        SBI_TRY(sbi_assess(context, new, DFM_BACKWARD, &backward));
    *report = (dfm_round_report_t){sizeof *report, .target_distance = after.distance,
                                   .source_distance = backward.distance};
    const int64_t count = after.ends.rows * after.ends.columns;
    const float *from = before.ends.data, *to = after.ends.data;
    double squares = 0;
    for (int64_t i = 0; i < count; i++)
        squares += sbi_square((double)to[i] - from[i]);
    const double variance = new->populations[DFM_BACKWARD].variance / sbi_square(new->sigma);
    report->coupling_change = variance > 0 ? sqrt(squares / (double)count / variance) : 0;

    /* Alternate rows have independent noise, which the estimate needs to be unbiased. */
    before.ends.rows = after.ends.rows /= 2;
    before.ends.stride = after.ends.stride *= 2;
    after.ends.data = to + after.ends.columns;
    SBI_TRY(sbdm_energy_distance(context, &before.ends, &after.ends, &report->marginal_change));
    report->marginal_change *= new->sigma;
    return SBDM_OK;
}

/* `next` is a shallow copy of the bridge, and `made` gets the corrections that the round makes. */
static sbdm_status_t run_round(sbdm_context_t *context, const dfm_plan_t *plan, dfm_round_t round,
                               const sbdm_training_options_t *options, sbi_bridge_t *next,
                               sbi_correction_t *made[2], dfm_round_report_t *report) {
    const bool alternating = round == DFM_ROUND_ALTERNATING;
    next->report.rounds++;
    if (alternating)
        SBI_TRY(
            project(context, plan, next, DFM_FORWARD, DFM_BACKWARD, options, &made[DFM_BACKWARD]));
    next->corrections[DFM_BACKWARD] = made[DFM_BACKWARD];
    SBI_TRY(project(context, plan, next, alternating ? DFM_BACKWARD : DFM_FORWARD, DFM_FORWARD,
                    options, &made[DFM_FORWARD]));
    next->corrections[DFM_FORWARD] = made[DFM_FORWARD];
    dfm_round_report_t own;
    SBI_TRY(compare(context, plan->bridge, next, &own));
    next->report.target_distance = own.target_distance;
    return report ? sbi_sized_write(context, "report", &own, report) : SBDM_OK;
}

sbdm_status_t dfm_plan_refine(sbdm_context_t *context, dfm_plan_t *plan, dfm_round_t round,
                              const sbdm_training_options_t *given, dfm_round_report_t *report) {
    sbdm_training_options_t options;
    SBI_TRY(sbi_require_drift(context, plan, DFM_FORWARD));
    SBI_TRY(
        sbi_check_integer(context, "round", round, DFM_ROUND_ALTERNATING, DFM_ROUND_FORWARD_ONLY));
    SBI_TRY(sbi_read_training_options(context, given, false, &options));
    if (report)
        SBI_TRY(sbi_sized_write(context, "report", &(dfm_round_report_t){.size = sizeof *report},
                                report));
    sbi_bridge_t *bridge = plan->bridge, next = *bridge;
    if (bridge->method != DFM_METHOD_MATCHING)
        return SBI_FAIL(context, SBDM_UNSUPPORTED, "rounds need the method DFM_METHOD_MATCHING");
    if (plan->options.approximator && !plan->approximator.create)
        return SBI_FAIL(context, SBDM_UNSUPPORTED,
                        "a round needs new instances, but the approximator has no create");

    sbi_correction_t *made[2] = {NULL, NULL};
    sbi_mark_t mark = sbi_scratch_begin(context);
    const sbdm_status_t status = sbi_scratch_end(
        context, mark, run_round(context, plan, round, &options, &next, made, report));
    for (int direction = 0; direction < 2; direction++)
        sbi_correction_destroy(status == SBDM_OK ? bridge->corrections[direction]
                                                 : made[direction]);
    if (status == SBDM_OK)
        *bridge = next;
    return status;
}
