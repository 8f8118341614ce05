/* The plan's options, life and reports. */
#include "bridge/plan_private.h"

#include "approx/network.h"
#include "core/sized.h"
#include "process/times.h"

static const double COUPLING_TOLERANCE = 3e-3;

void dfm_plan_options_init(dfm_plan_options_t *options, size_t size) {
    sbi_sized_init(options, size, NULL, 0);
}

static sbdm_status_t read_sinkhorn_options(sbdm_context_t *context, const sinkhorn_options_t *given,
                                           sinkhorn_options_t *own) {
    SBI_TRY(sbi_read_sinkhorn_options(context, given, own));
    if (own->source_penalty != INFINITY || own->target_penalty != INFINITY ||
        own->relative_epsilon || own->initial_target_potential || own->metric || own->cost ||
        own->gap != 0)
        return SBI_REFUSE(context, "a bridge's sinkhorn options cannot have penalties, a relative "
                                   "epsilon, an initial potential, another cost or a gap");
    if (own->tolerance == 0)
        own->tolerance = COUPLING_TOLERANCE;
    return SBDM_OK;
}

static sbdm_status_t configure(sbdm_context_t *context, dfm_plan_t *plan,
                               const dfm_plan_options_t *given) {
    dfm_plan_options_t *o = &plan->options;
    o->size = sizeof *o;
    SBI_TRY(sbi_sized_read(context, "options", given, o));
    SBI_TRY(sbi_check_reserved(context, "options", o->reserved));
    SBI_TRY(sbi_check_integer(context, "method", o->method, DFM_METHOD_MATCHING,
                              DFM_METHOD_POTENTIALS));
    SBI_TRY(sbi_check_integer(context, "coupling", o->coupling, DFM_COUPLING_ENTROPIC,
                              DFM_COUPLING_PAIRED));
    if (o->sigma) {
        plan->sigma = *o->sigma;
        o->sigma = &plan->sigma;
        SBI_TRY(sbi_check_sigma(context, plan->sigma));
    }
    SBI_TRY(sbi_read_network_options(context, o->network, &plan->network));
    o->network = &plan->network;
    SBI_TRY(read_sinkhorn_options(context, o->sinkhorn, &plan->sinkhorn));
    o->sinkhorn = &plan->sinkhorn;
    if (!o->approximator)
        return SBDM_OK;
    SBI_TRY(sbi_read_approximator(context, o->approximator, true, &plan->approximator));
    o->approximator = &plan->approximator;
    if (o->both_directions && !plan->approximator.create)
        return SBI_REFUSE(
            context, "both_directions needs two instances, but the approximator has no create");
    return SBDM_OK;
}

sbdm_status_t dfm_plan_create(sbdm_context_t *context, const dfm_plan_options_t *options,
                              dfm_plan_t **result) {
    if (result)
        *result = NULL;
    SBI_TRY(sbi_require(context, "plan", result));
    dfm_plan_t *plan = sbi_new_handle(context, sizeof *plan);
    if (!plan)
        return SBDM_OUT_OF_MEMORY;
    const sbdm_status_t status = configure(context, plan, options);
    if (status == SBDM_OK)
        *result = plan;
    else
        dfm_plan_destroy(plan);
    return status;
}

sbdm_status_t dfm_plan_get_options(sbdm_context_t *context, const dfm_plan_t *plan,
                                   dfm_plan_options_t *options) {
    SBI_TRY(sbi_require(context, "plan", plan));
    return sbi_sized_write(context, "options", &plan->options, options);
}

void sbi_correction_destroy(sbi_correction_t *correction) {
    if (!correction)
        return;
    sbi_instance_destroy(&correction->instance);
    sbi_arena_free(&correction->memory);
}

void sbi_bridge_destroy(sbi_bridge_t *bridge) {
    if (!bridge)
        return;
    sbi_correction_destroy(bridge->corrections[DFM_FORWARD]);
    sbi_correction_destroy(bridge->corrections[DFM_BACKWARD]);
    sbi_arena_free(&bridge->memory);
}

void dfm_plan_destroy(dfm_plan_t *plan) {
    if (!plan)
        return;
    sbi_bridge_destroy(plan->bridge);
    sbi_arena_free(&plan->memory);
}

static bool has_drift(const sbi_bridge_t *bridge, dfm_direction_t direction) {
    return bridge->method != DFM_METHOD_MATCHING || bridge->corrections[direction];
}

sbdm_status_t sbi_require_drift(sbdm_context_t *context, const dfm_plan_t *plan,
                                dfm_direction_t direction) {
    SBI_TRY(sbi_require(context, "plan", plan));
    SBI_TRY(sbi_check_integer(context, "direction", direction, DFM_FORWARD, DFM_BACKWARD));
    if (!plan->bridge)
        return SBI_FAIL(context, SBDM_NOT_READY, "the plan has not been fitted");
    if (!has_drift(plan->bridge, direction))
        return SBI_FAIL(context, SBDM_UNSUPPORTED,
                        "the plan has no backward drift; fit it with the option both_directions");
    return SBDM_OK;
}

sbdm_status_t dfm_plan_report(sbdm_context_t *context, const dfm_plan_t *plan,
                              dfm_report_t *report) {
    SBI_TRY(sbi_require_drift(context, plan, DFM_FORWARD));
    dfm_report_t own = plan->bridge->report;
    own.size = sizeof own;
    own.columns = plan->bridge->dimension;
    own.sigma = plan->bridge->sigma;
    own.has_backward = has_drift(plan->bridge, DFM_BACKWARD);
    return sbi_sized_write(context, "report", &own, report);
}

static sbdm_status_t require_record(sbdm_context_t *context, const dfm_plan_t *plan,
                                    dfm_direction_t direction) {
    SBI_TRY(sbi_require_drift(context, plan, direction));
    return plan->bridge->corrections[direction]
               ? SBDM_OK
               : SBI_FAIL(context, SBDM_UNSUPPORTED, "this method trains nothing");
}

sbdm_status_t dfm_plan_training_report(sbdm_context_t *context, const dfm_plan_t *plan,
                                       dfm_direction_t direction, sbdm_training_report_t *report) {
    SBI_TRY(require_record(context, plan, direction));
    return sbi_sized_write(context, "report", &plan->bridge->corrections[direction]->record.report,
                           report);
}

sbdm_status_t dfm_plan_loss_curve(sbdm_context_t *context, const dfm_plan_t *plan,
                                  dfm_direction_t direction, const sbdm_output_t *curve) {
    SBI_TRY(require_record(context, plan, direction));
    return sbi_write_loss_curve(context, &plan->bridge->corrections[direction]->record, curve);
}
