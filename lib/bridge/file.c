/* Plans in files. Writing works on shallow copies, since describing assigns to every field. */
#include "approx/describe.h"
#include "bridge/coupling.h"
#include "linalg/symmetric.h"

#include <sbdm/files.h>

static const char KIND[] = "plan";
static const char *const SIDES[] = {"source", "target"}, *const DIRECTIONS[] = {"forward",
                                                                                "backward"};

typedef struct {
    const sbdm_approximator_t *given;
    dfm_plan_t *plan;
} loading_t;

/* Points the options into `plan`, which need hold nothing else. */
static void describe_options(sbi_archive_t *a, dfm_plan_t *plan) {
    dfm_plan_options_t *o = &plan->options;
    sinkhorn_options_t *s = &plan->sinkhorn;
    sbi_archive_enter(a, "options", NULL);
    o->size = sizeof *o;
    o->method = (dfm_method_t)sbi_archive_integer(a, "method", o->method, 0, DFM_METHOD_POTENTIALS);
    o->coupling =
        (dfm_coupling_t)sbi_archive_integer(a, "coupling", o->coupling, 0, DFM_COUPLING_PAIRED);
    o->both_directions =
        (int32_t)sbi_archive_integer(a, "both_directions", o->both_directions != 0, 0, 1);
    plan->sigma = sbi_archive_real(a, "sigma", SBI_F64, plan->sigma);
    o->sigma = plan->sigma != 0 ? &plan->sigma : NULL;
    sbi_describe_network_options(a, &plan->network);
    o->network = &plan->network;
    s->tolerance = sbi_archive_real(a, "sinkhorn_tolerance", SBI_ANY_F64, s->tolerance);
    s->max_iterations =
        sbi_archive_integer(a, "sinkhorn_max_iterations", s->max_iterations, INT64_MIN, INT64_MAX);
    s->memory_bytes =
        sbi_archive_integer(a, "sinkhorn_memory_bytes", s->memory_bytes, INT64_MIN, INT64_MAX);
    s->method =
        (sinkhorn_method_t)sbi_archive_integer(a, "sinkhorn_method", s->method, 0, UINT32_MAX);
    o->sinkhorn = s;
}

static void describe_population(sbi_archive_t *a, sbi_arena_t *memory, int64_t d,
                                sbi_population_t *p) {
    p->columns = d;
    p->count = sbi_archive_integer(a, "count", p->count, 1, INT64_MAX);
    p->variance = sbi_archive_real(a, "variance", SBI_F64, p->variance);
    p->mean = sbi_archive_array(a, memory, "mean", SBI_F64, d, SBI_VECTOR, p->mean);
    p->weights = sbi_archive_array(a, memory, "weights", SBI_F64, p->count, SBI_VECTOR, p->weights);
    p->rows = sbi_archive_array(a, memory, "points", SBI_F32, p->count, d, p->rows);
    p->held_out =
        sbi_archive_array(a, memory, "held_out", SBI_U8, p->count, SBI_VECTOR, p->held_out);
    double total = 0;
    for (int64_t i = 0; p->weights && p->held_out && i < p->count; i++) {
        total += p->weights[i];
        sbi_archive_expect(a, p->weights[i] >= 0 && ((const uint8_t *)p->held_out)[i] <= 1,
                           "weights");
    }
    sbi_archive_expect(a, fabs(total - 1) < 1e-6 && p->variance >= 0, "weights");
}

static void describe_frame(sbi_archive_t *a, sbi_arena_t *memory, int64_t d, sbi_frame_t *f) {
    f->dimension = d;
    f->axes = sbi_archive_array(a, memory, "axes", SBI_F64, d, d, f->axes);
    f->transposed = sbi_archive_array(a, memory, "transposed_axes", SBI_F64, d, d, f->transposed);
    f->gains = sbi_archive_array(a, memory, "gains", SBI_F64, d, SBI_VECTOR, f->gains);
    f->start_variances =
        sbi_archive_array(a, memory, "start_variances", SBI_F64, d, SBI_VECTOR, f->start_variances);
    f->end_variances =
        sbi_archive_array(a, memory, "end_variances", SBI_F64, d, SBI_VECTOR, f->end_variances);
    const double steps_squared = SBI_BRIDGE_STEPS * SBI_BRIDGE_STEPS;
    const double first = sbi_archive_real(a, "first_step", SBI_F64, f->clock.first_step);
    f->clock =
        sbi_clock(steps_squared * first,
                  steps_squared * sbi_archive_real(a, "last_step", SBI_F64, f->clock.last_step));
}

static void describe_correction(sbi_archive_t *a, const dfm_plan_t *plan, sbi_bridge_t *bridge,
                                dfm_direction_t direction) {
    const bool trains = bridge->method == DFM_METHOD_MATCHING;
    if (!sbi_archive_integer(a, "has_correction", bridge->corrections[direction] != NULL,
                             trains && direction == DFM_FORWARD, trains) ||
        a->status != SBDM_OK)
        return;
    sbi_correction_t *correction = a->reading ? sbi_new_handle(a->context, sizeof *correction)
                                              : sbi_scratch(a->context, 1, sizeof *correction);
    if (!correction) {
        a->status = SBDM_OUT_OF_MEMORY;
        return;
    }
    if (bridge->corrections[direction])
        *correction = *bridge->corrections[direction];
    bridge->corrections[direction] = correction;
    sbi_archive_field(a, "dilations", SBI_F32, SBI_BRIDGE_STEPS, SBI_VECTOR, correction->dilations);
    sbi_describe_record(a, DIRECTIONS[direction], &correction->record);
    correction->instance.shape.inputs = correction->instance.shape.outputs = bridge->dimension;
    sbi_describe_instance(a, DIRECTIONS[direction], plan->options.approximator, true,
                          &correction->instance);
}

static void describe_bridge(sbi_archive_t *a, const dfm_plan_t *plan, sbi_bridge_t *bridge) {
    dfm_report_t *r = &bridge->report;
    sbi_archive_enter(a, "bridge", NULL);
    bridge->method = plan->options.method;
    bridge->dimension = sbi_archive_integer(a, "columns", bridge->dimension, 1, SBI_MAX_ORDER);
    bridge->sigma = sbi_archive_real(a, "sigma", SBI_F64, bridge->sigma);
    sbi_archive_expect(a, bridge->sigma > 0, "sigma");
    r->rounds = sbi_archive_integer(a, "rounds", r->rounds, 0, INT64_MAX / 4);
    r->coupling_error = sbi_archive_real(a, "coupling_error", SBI_F64, r->coupling_error);
    r->partners = sbi_archive_real(a, "partners", SBI_ANY_F64, r->partners);
    r->target_distance = sbi_archive_real(a, "target_distance", SBI_ANY_F64, r->target_distance);
    r->gaussian_distance =
        sbi_archive_real(a, "gaussian_distance", SBI_ANY_F64, r->gaussian_distance);
    for (dfm_direction_t side = 0; side < 2; side++) {
        sbi_archive_enter(a, SIDES[side], NULL);
        describe_population(a, &bridge->memory, bridge->dimension, &bridge->populations[side]);
        sbi_archive_enter(a, DIRECTIONS[side], NULL);
        describe_frame(a, &bridge->memory, bridge->dimension, &bridge->frames[side]);
        describe_correction(a, plan, bridge, side);
    }
    if (bridge->method != DFM_METHOD_POTENTIALS || a->status != SBDM_OK ||
        (a->reading && !sbi_archive_check(a, sbi_keep_potentials(a->context, NULL, bridge))))
        return;
    for (int side = 0; side < 2; side++) {
        sbi_archive_enter(a, SIDES[side], NULL);
        sbi_archive_field(a, "potential", SBI_F64, bridge->populations[side].count, SBI_VECTOR,
                          sbi_potentials_values(bridge->potentials, (sinkhorn_side_t)side));
    }
}

static void write_plan(sbi_archive_t *a, void *object) {
    dfm_plan_t plan = *(const dfm_plan_t *)object;
    sbi_bridge_t bridge = *plan.bridge;
    describe_options(a, &plan);
    sbi_describe_ownership(a, plan.options.approximator != NULL, NULL);
    describe_bridge(a, &plan, &bridge);
}

static void read_plan(sbi_archive_t *a, void *object) {
    loading_t *loading = object;
    dfm_plan_t stored = {0};
    sinkhorn_options_init(&stored.sinkhorn, sizeof stored.sinkhorn);
    describe_options(a, &stored);
    if (sbi_describe_ownership(a, false, loading->given) && a->status == SBDM_OK) {
        a->status = sbi_read_approximator(a->context, loading->given, true, &stored.approximator);
        stored.options.approximator = &stored.approximator;
    }
    if (a->status != SBDM_OK ||
        !sbi_archive_check(a, dfm_plan_create(a->context, &stored.options, &loading->plan)))
        return;
    loading->plan->bridge = sbi_new_handle(a->context, sizeof(sbi_bridge_t));
    if (loading->plan->bridge)
        describe_bridge(a, loading->plan, loading->plan->bridge);
    else
        a->status = SBDM_OUT_OF_MEMORY;
}

static sbdm_status_t save(sbdm_context_t *context, const dfm_plan_t *plan, sbi_place_t place) {
    SBI_TRY(sbi_require_drift(context, plan, DFM_FORWARD));
    return sbi_archive_write(context, KIND, place, write_plan, (void *)plan);
}

static sbdm_status_t load(sbdm_context_t *context, sbi_place_t place,
                          const sbdm_approximator_t *approximator, dfm_plan_t **plan) {
    if (plan)
        *plan = NULL;
    SBI_TRY(sbi_require(context, "plan", plan));
    loading_t loading = {approximator, NULL};
    const sbdm_status_t status = sbi_archive_read(context, KIND, place, read_plan, &loading);
    if (status == SBDM_OK)
        *plan = loading.plan;
    else
        dfm_plan_destroy(loading.plan);
    return status;
}

sbdm_status_t dfm_plan_save(sbdm_context_t *context, const dfm_plan_t *plan, const char *path) {
    return save(context, plan, (sbi_place_t){.by_path = true, .path = path});
}

sbdm_status_t dfm_plan_serialize(sbdm_context_t *context, const dfm_plan_t *plan, void *buffer,
                                 size_t capacity, size_t *bytes) {
    return save(context, plan,
                (sbi_place_t){.buffer = buffer, .capacity = capacity, .bytes = bytes});
}

sbdm_status_t dfm_plan_load(sbdm_context_t *context, const char *path,
                            const sbdm_approximator_t *approximator, dfm_plan_t **plan) {
    return load(context, (sbi_place_t){.by_path = true, .path = path}, approximator, plan);
}

sbdm_status_t dfm_plan_deserialize(sbdm_context_t *context, const void *buffer, size_t bytes,
                                   const sbdm_approximator_t *approximator, dfm_plan_t **plan) {
    return load(context, (sbi_place_t){.buffer = (void *)buffer, .capacity = bytes}, approximator,
                plan);
}
