/* The plan's options, life and reports. */
#include "bridge/plan_private.h"

#include "approx/network.h"
#include "core/sized.h"
#include "process/times.h"

static const double COUPLING_TOLERANCE = 3e-3;
static const double MOST_PENALTY = 1e9; /* which leaves no growth */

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

static sbdm_status_t check_extras(sbdm_context_t *context, const dfm_plan_options_t *o) {
    const bool matches = o->method == DFM_METHOD_MATCHING;
    SBI_TRY(sbi_check_real(context, "growth_penalty", o->growth_penalty, 0, MOST_PENALTY));
    if (o->growth_penalty > 0 && !o->growth)
        return SBI_REFUSE(context, "growth_penalty is set, but growth is not");
    if (o->growth && !(matches && o->coupling == DFM_COUPLING_ENTROPIC))
        return SBI_REFUSE(context, "growth needs matching, with the entropic coupling");
    if (o->keep_pairs && !(matches && o->coupling == DFM_COUPLING_PAIRED))
        return SBI_REFUSE(context, "keep_pairs needs matching, with the paired coupling");
    return SBDM_OK;
}

static sbdm_status_t configure(sbdm_context_t *context, dfm_plan_t *plan,
                               const dfm_plan_options_t *given) {
    dfm_plan_options_t *o = &plan->options;
    o->size = sizeof *o;
    SBI_TRY(sbi_sized_read(context, "options", given, o));
    SBI_TRY(sbi_check_integer(context, "method", o->method, DFM_METHOD_MATCHING,
                              DFM_METHOD_POTENTIALS));
    SBI_TRY(sbi_check_integer(context, "coupling", o->coupling, DFM_COUPLING_ENTROPIC,
                              DFM_COUPLING_PAIRED));
    SBI_TRY(check_extras(context, o));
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

void sbi_course_destroy(sbi_course_t *course) {
    if (!course)
        return;
    for (int64_t k = 0; k < course->segment_count; k++)
        sbi_drop_corrections(&course->segments[k], NULL);
    sbi_arena_free(&course->memory);
}

void dfm_plan_destroy(dfm_plan_t *plan) {
    if (!plan)
        return;
    sbi_course_destroy(plan->course);
    sbi_arena_free(&plan->memory);
}

/* A segment with no correction at all has both Gaussian drifts. */
static bool has_backward(const sbi_course_t *course) {
    for (const sbi_segment_t *s = course->segments; s < course->segments + course->segment_count;
         s++)
        if (s->corrections[DFM_FORWARD] && !s->corrections[DFM_BACKWARD])
            return false;
    return true;
}

sbdm_status_t sbi_require_drift(sbdm_context_t *context, const dfm_plan_t *plan,
                                dfm_direction_t direction) {
    SBI_TRY(sbi_require(context, "plan", plan));
    SBI_TRY(sbi_check_integer(context, "direction", direction, DFM_FORWARD, DFM_BACKWARD));
    if (!plan->course)
        return SBI_FAIL(context, SBDM_NOT_READY, "the plan has not been fitted");
    if (direction == DFM_BACKWARD && !has_backward(plan->course))
        return SBI_FAIL(context, SBDM_UNSUPPORTED,
                        "the plan has no backward drift; an alternating round gives it one, and so "
                        "does a fit with the option both_directions");
    return SBDM_OK;
}

static const sbi_segment_t *worst_segment(const sbi_course_t *course) {
    SBI_NO_SPECULATION
    const sbi_segment_t *worst = course->segments;
    for (const sbi_segment_t *s = worst; s < course->segments + course->segment_count; s++)
        if (s->quality.rows > 0 &&
            (worst->quality.rows == 0 ||
             s->quality.worst_distance - s->quality.real_worst_distance >
                 worst->quality.worst_distance - worst->quality.real_worst_distance))
            worst = s;
    return worst;
}

sbdm_status_t dfm_plan_report(sbdm_context_t *context, const dfm_plan_t *plan,
                              dfm_report_t *report) {
    SBI_TRY(sbi_require_drift(context, plan, DFM_FORWARD));
    const sbi_course_t *course = plan->course;
    const sbi_segment_t *worst = worst_segment(course);
    const dfm_report_t own = {.size = sizeof own,
                              .columns = worst->dimension,
                              .rounds = course->rounds,
                              .has_backward = has_backward(course),
                              .sigma = course->sigma,
                              .coupling_error = worst->coupling_error,
                              .partners = worst->partners,
                              .target_distance = worst->target_distance,
                              .gaussian_distance = worst->gaussian_distance,
                              .times = course->segment_count + 1,
                              .worst_segment = worst - course->segments,
                              .labels = course->conditioning.label_count,
                              .condition_columns = course->conditioning.encoder.columns,
                              .wild_rows = course->outliers,
                              .growth_penalty = course->growth.penalty,
                              .effective_share = course->effective_share,
                              .sigma_origin = course->sigma_origin};
    return sbi_sized_write(context, "report", &own, report);
}

sbdm_status_t dfm_plan_times(sbdm_context_t *context, const dfm_plan_t *plan,
                             const sbdm_output_t *times) {
    SBI_TRY(sbi_require_drift(context, plan, DFM_FORWARD));
    const sbi_course_t *course = plan->course;
    double values[SBI_MOST_TIMES] = {course->segments->times[0]};
    for (int64_t k = 0; k < course->segment_count; k++)
        values[k + 1] = course->segments[k].times[1];
    return sbi_write_table(context, "times", times, course->segment_count + 1, 1, values);
}

sbdm_status_t dfm_plan_quality(sbdm_context_t *context, const dfm_plan_t *plan, int64_t segment,
                               sbdm_quality_t *quality) {
    SBI_TRY(sbi_require_drift(context, plan, DFM_FORWARD));
    SBI_TRY(sbi_check_integer(context, "segment", segment, 0, plan->course->segment_count - 1));
    return sbi_sized_write(context, "quality", &plan->course->segments[segment].quality, quality);
}

static sbdm_status_t find_record(sbdm_context_t *context, const dfm_plan_t *plan,
                                 dfm_direction_t direction, const sbi_record_t **record) {
    SBI_TRY(sbi_require_drift(context, plan, direction));
    const sbi_correction_t *correction = worst_segment(plan->course)->corrections[direction];
    if (!correction)
        return SBI_FAIL(context, SBDM_UNSUPPORTED, "the plan has trained nothing");
    *record = &correction->record;
    return SBDM_OK;
}

sbdm_status_t dfm_plan_training_report(sbdm_context_t *context, const dfm_plan_t *plan,
                                       dfm_direction_t direction, sbdm_training_report_t *report) {
    const sbi_record_t *record;
    SBI_TRY(find_record(context, plan, direction, &record));
    return sbi_sized_write(context, "report", &record->report, report);
}

sbdm_status_t dfm_plan_loss_curve(sbdm_context_t *context, const dfm_plan_t *plan,
                                  dfm_direction_t direction, const sbdm_output_t *curve) {
    const sbi_record_t *record;
    SBI_TRY(find_record(context, plan, direction, &record));
    return sbi_write_loss_curve(context, record, curve);
}
