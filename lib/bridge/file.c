/* Plans in files. Writing works on shallow copies, since describing assigns to every field. */
#include "approx/describe.h"
#include "bridge/potentials.h"
#include "bridge/ramps.h"
#include "linalg/symmetric.h"
#include "metrics/quality.h"
#include "table/describe.h"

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
    if (a->version == 1)
        return;
    o->save_points = (int32_t)sbi_archive_integer(a, "save_points", o->save_points != 0, 0, 1);
    o->growth = (int32_t)sbi_archive_integer(a, "growth", o->growth != 0, 0, 1);
    o->keep_pairs = (int32_t)sbi_archive_integer(a, "keep_pairs", o->keep_pairs != 0, 0, 1);
    o->growth_penalty = sbi_archive_real(a, "growth_penalty", SBI_F64, o->growth_penalty);
}

/* One segment, on its way in or out. */
typedef struct {
    sbi_archive_t *archive;
    const dfm_plan_t *plan;
    sbi_course_t *course;
    sbi_segment_t *segment;
    int64_t index;
    char section[16];
} part_t;

/* The first segment's names have no number. */
static const char *enter(part_t *part, const char *name) {
    if (part->index == 0)
        (void)snprintf(part->section, sizeof part->section, "%s", name);
    else
        (void)snprintf(part->section, sizeof part->section, "%d.%s", (int)part->index, name);
    sbi_archive_enter(part->archive, part->section, NULL);
    return part->section;
}

static void describe_points(sbi_archive_t *a, sbi_arena_t *memory, sbi_population_t *p) {
    const sbi_conditioning_t *c = p->conditioning;
    p->weights = sbi_archive_array(a, memory, "weights", SBI_F64, p->count, SBI_VECTOR, p->weights);
    p->rows = sbi_archive_array(a, memory, "points", SBI_F32, p->count, p->columns, p->rows);
    p->held_out =
        sbi_archive_array(a, memory, "held_out", SBI_U8, p->count, SBI_VECTOR, p->held_out);
    if (c->label_count > 0)
        p->conditions.labels = sbi_archive_array(a, memory, "labels", SBI_U8, p->count,
                                                 sizeof(int32_t), p->conditions.labels);
    if (c->columns > 0)
        p->conditions.numbers = sbi_archive_array(a, memory, "conditions", SBI_F32, p->count,
                                                  c->columns, p->conditions.numbers);
    double total = 0;
    for (int64_t i = 0; a->status == SBDM_OK && i < p->count; i++) {
        const int32_t label = sbi_label_of(p->conditions, i);
        total += p->weights[i];
        sbi_archive_expect(a, p->weights[i] >= 0 && ((const uint8_t *)p->held_out)[i] <= 1,
                           "weights");
        sbi_archive_expect(a,
                           label >= 0 && label < sbi_stratum_count(c) &&
                               (p->weights[i] == 0 || p->stand_ins[label] == label),
                           "labels");
    }
    sbi_archive_expect(a, fabs(total - 1) < 1e-6, "weights");
}

/* Before version 3, the labels shared one table. */
static double *describe_by_label(const part_t *part, const char *name, int64_t rows,
                                 int64_t columns, const double *values) {
    sbi_archive_t *a = part->archive;
    sbi_arena_t *memory = &part->course->memory;
    const int64_t strata = sbi_stratum_count(&part->course->conditioning),
                  each = rows * sbi_max(columns, 1);
    if (a->version > 2)
        return sbi_archive_array(a, memory, name, SBI_F64, strata * rows, columns, values);
    const double *shared = sbi_archive_array(a, memory, name, SBI_F64, rows, columns, NULL);
    if (!shared)
        return NULL;
    /* The copies can be larger than the whole file. */
    double *all = sbi_take(a->context, memory, strata * each, sizeof *all);
    if (!sbi_archive_check_memory(a, all))
        return NULL;
    for (int64_t at = 0; at < strata * each; at++)
        all[at] = shared[at % each];
    return all;
}

static void describe_stand_ins(sbi_archive_t *a, sbi_arena_t *memory, sbi_population_t *p) {
    const int64_t strata = sbi_stratum_count(p->conditioning);
    const bool stored = a->version > 2 && strata > 1;
    if (a->reading)
        p->stand_ins = sbi_archive_take(a, memory, strata, sizeof *p->stand_ins);
    if (stored && p->stand_ins)
        sbi_archive_field(a, "stand_ins", SBI_I64, strata, SBI_VECTOR, p->stand_ins);
    for (int64_t label = 0; a->reading && p->stand_ins && label < strata; label++) {
        p->stand_ins[label] = stored ? p->stand_ins[label] : label;
        sbi_archive_expect(a, p->stand_ins[label] >= SBI_ENDED && p->stand_ins[label] < strata,
                           "stand_ins");
    }
}

static void describe_population(const part_t *part, sbi_population_t *p) {
    sbi_archive_t *a = part->archive;
    sbi_arena_t *memory = &part->course->memory;
    const sbi_conditioning_t *c = p->conditioning = &part->course->conditioning;
    const int64_t d = p->columns = part->segment->dimension;
    const bool needs_points = part->segment->method == DFM_METHOD_POTENTIALS;
    p->count = sbi_archive_integer(a, "count",
                                   needs_points || part->plan->options.save_points ? p->count : 0,
                                   needs_points, INT32_MAX);
    p->variance = sbi_archive_real(a, "variance", SBI_F64, p->variance);
    sbi_archive_expect(a, p->variance >= 0, "variance");
    p->means = sbi_archive_array(a, memory, "mean", SBI_F64, sbi_stratum_count(c) * d, SBI_VECTOR,
                                 p->means);
    if (c->columns > 0)
        p->slopes = describe_by_label(part, "slopes", c->columns, d, p->slopes);
    describe_stand_ins(a, memory, p);
    if (p->count > 0)
        describe_points(a, memory, p);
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
    const double first = sbi_archive_real(a, "first_step", SBI_F64, f->clock.first_step);
    f->clock =
        sbi_clock_with_steps(first, sbi_archive_real(a, "last_step", SBI_F64, f->clock.last_step));
}

static void describe_departures(sbi_archive_t *a, const sbi_segment_t *segment,
                                const sbi_correction_t *c) {
    static const char *const names[2][2] = {{"forward_widths", "forward_deficits"},
                                            {"backward_widths", "backward_deficits"}};
    for (int way = 0; way < 2; way++) {
        const sbi_departure_t *own = &c->departures[way];
        sbi_archive_field(a, names[way][0], SBI_F64, segment->dimension, SBI_VECTOR, own->widths);
        sbi_archive_field(a, names[way][1], SBI_F64, segment->dimension, SBI_VECTOR, own->deficits);
        for (int64_t k = 0; k < segment->dimension; k++)
            sbi_archive_expect(a, own->widths[k] >= 0, names[way][0]);
    }
}

/* Version 2 had only directions, at the balanced height. */
static void read_directions(sbi_archive_t *a, sbi_correction_t *c) {
    const int64_t count = sbi_archive_integer(a, "view_count", 0, 0, SBI_MOST_PROJECTIONS);
    const float *directions = sbi_archive_array(a, &a->context->scratch, "views", SBI_F32, count,
                                                c->fourier.dimension, NULL);
    if (directions)
        sbi_archive_check(
            a, sbi_fourier_set_directions(a->context, &c->memory, directions, count, &c->fourier));
    c->fourier.height = sbi_balanced_height(&c->fourier);
}

/* Its features went by projection, and in each octave the cosine came first. */
static void reorder_features(sbi_archive_t *a, sbi_correction_t *c) {
    const int64_t d = c->fourier.dimension, count = c->fourier.direction_count,
                  each = 2 * c->fourier.octaves;
    int64_t *places = sbi_scratch(a->context, d + each * count, sizeof *places);
    if (!sbi_archive_check_memory(a, places))
        return;
    for (int64_t i = 0; i < d + each * count; i++)
        places[i] = i < d ? i : d + ((i - d) % each ^ 1) * count + (i - d) / each;
    sbi_reorder_inputs(a, places, &c->instance);
}

enum {
    NO_CORRECTION,
    OWN_CORRECTION,
    SHARED_CORRECTION /* the forward one's second head */
};

static void describe_correction(part_t *part, dfm_direction_t direction) {
    sbi_archive_t *a = part->archive;
    sbi_segment_t *segment = part->segment;
    sbi_correction_t *c = segment->corrections[direction],
                     *forward = segment->corrections[DFM_FORWARD];
    const bool backward = direction == DFM_BACKWARD, old = a->version == 1;
    const int64_t most = segment->method != DFM_METHOD_MATCHING || (backward && !forward)
                             ? NO_CORRECTION
                         : backward && forward->heads == 2 ? SHARED_CORRECTION
                                                           : OWN_CORRECTION;
    const int64_t kind = sbi_archive_integer(a, "has_correction",
                                             !c                         ? NO_CORRECTION
                                             : backward && c == forward ? SHARED_CORRECTION
                                                                        : OWN_CORRECTION,
                                             0, most);
    if (kind == SHARED_CORRECTION)
        segment->corrections[direction] = forward;
    if (kind != OWN_CORRECTION || a->status != SBDM_OK)
        return;
    const int heads = old ? 1 : (int)sbi_archive_integer(a, "heads", c ? c->heads : 0, 1, 2);
    const double growth_scale =
        old ? 0 : sbi_archive_real(a, "growth_scale", SBI_F64, c ? c->growth_scale : 0);
    sbi_correction_t *copy =
        a->reading
            ? sbi_correction_create(a->context, segment, heads == 2 ? DFM_FORWARD : direction,
                                    heads, growth_scale)
            : sbi_scratch(a->context, 1, sizeof *copy);
    if (!copy) {
        a->status = SBDM_OUT_OF_MEMORY;
        return;
    }
    if (c)
        *copy = *c;
    else
        segment->corrections[direction] = copy;
    if (a->version == 2)
        read_directions(a, copy);
    if (a->version > 2) {
        sbi_describe_fourier(a, &copy->memory, &copy->fourier);
        copy->is_confined = sbi_archive_integer(a, "is_confined", copy->is_confined, 0, 1);
    }
    if (a->reading)
        sbi_correction_lay_out(copy, segment);
    if (!old)
        describe_departures(a, segment, copy);
    if (old || sbi_archive_integer(a, "has_dilations", copy->dilations != NULL, 0, 1))
        copy->dilations = sbi_archive_array(a, &copy->memory, "dilations", SBI_F32,
                                            SBI_BRIDGE_STEPS, SBI_VECTOR, copy->dilations);
    sbi_describe_record(a, part->section, &copy->record);
    sbi_describe_instance(a, part->section, part->plan->options.approximator, true,
                          &copy->instance);
    if (a->version == 2 && copy->fourier.direction_count > 0 &&
        sbi_archive_expect(a, !part->plan->options.approximator, "view_count"))
        reorder_features(a, copy);
}

static void describe_figures(part_t *part) {
    sbi_archive_t *a = part->archive;
    sbi_segment_t *s = part->segment;
    enter(part, "bridge");
    s->coupling_error = sbi_archive_real(a, "coupling_error", SBI_F64, s->coupling_error);
    s->partners = sbi_archive_real(a, "partners", SBI_ANY_F64, s->partners);
    s->target_distance = sbi_archive_real(a, "target_distance", SBI_ANY_F64, s->target_distance);
    s->gaussian_distance =
        sbi_archive_real(a, "gaussian_distance", SBI_ANY_F64, s->gaussian_distance);
    if (a->reading) {
        s->quality = sbi_no_quality();
        s->times[1] = 1;
    }
    if (a->version > 1) {
        sbi_archive_field(a, "times", SBI_F64, 2, SBI_VECTOR, s->times);
        s->log_growths = describe_by_label(part, "log_growth", 1, SBI_VECTOR, s->log_growths);
        if (a->version > 2)
            s->steps = sbi_archive_integer(a, "steps", s->steps, 0, SBI_BRIDGE_STEPS);
        sbi_describe_quality(a, enter(part, "quality"), s->dimension,
                             sbi_given_columns(&part->course->conditioning), &s->quality);
    } else {
        s->log_growths = sbi_archive_take(a, &part->course->memory, 1, sizeof *s->log_growths);
    }
    const bool follows = !a->reading || part->index == 0 || s[-1].times[1] == s->times[0];
    if (sbi_archive_expect(a, follows && isfinite(sbi_duration(s)) && sbi_duration(s) > 0, "times"))
        s->unit = part->course->sigma * sqrt(sbi_duration(s));
}

static void describe_segment(part_t *part) {
    sbi_archive_t *a = part->archive;
    sbi_segment_t *s = part->segment;
    sbi_arena_t *memory = &part->course->memory;
    describe_figures(part);
    for (dfm_direction_t side = 0; side < 2; side++) {
        enter(part, SIDES[side]);
        describe_population(part, &s->populations[side]);
        enter(part, DIRECTIONS[side]);
        describe_frame(a, memory, s->dimension, &s->frames[side]);
        describe_correction(part, side);
    }
    for (int64_t label = 0; a->status == SBDM_OK && label < part->course->conditioning.label_count;
         label++)
        sbi_archive_expect(a,
                           s->populations[0].stand_ins[label] != SBI_ENDED ||
                               s->populations[1].stand_ins[label] == SBI_ENDED,
                           "stand_ins");
    if (a->status != SBDM_OK ||
        (a->reading && !sbi_archive_check(a, sbi_frames_link(a->context, memory, s->frames))) ||
        s->method != DFM_METHOD_POTENTIALS ||
        (a->reading && !sbi_archive_check(a, sbi_keep_potentials(a->context, memory, NULL, s))))
        return;
    for (int side = 0; side < 2; side++) {
        enter(part, SIDES[side]);
        sbi_archive_field(a, "potential", SBI_F64, s->populations[side].count, SBI_VECTOR,
                          sbi_potentials_values(s->potentials, (sinkhorn_side_t)side));
    }
}

static void describe_conditioning(sbi_archive_t *a, sbi_arena_t *memory, sbi_conditioning_t *c) {
    sbi_archive_enter(a, "conditions", NULL);
    c->label_count = sbi_archive_integer(a, "label_count", c->label_count, 0, SBI_MOST_LABELS);
    if (c->label_count > 0)
        c->labels =
            sbi_archive_array(a, memory, "labels", SBI_F64, c->label_count, SBI_VECTOR, c->labels);
    if (a->version == 2)
        sbi_read_standardisation(a, memory, &c->encoder);
    else
        sbi_describe_table(a, memory, "conditions", 0, &(sbi_declarations_t){0}, &c->encoder);
    if (!sbi_archive_expect(a,
                            c->encoder.scaling != SBI_WHITEN && c->encoder.states.count == 0 &&
                                c->encoder.dimension <= SBI_MAX_ORDER,
                            "columns"))
        return;
    if (a->version == 2) {
        sbi_archive_check(a, sbi_straight_ramps(a->context, memory, c));
        return;
    }
    sbi_archive_enter(a, "conditions", NULL);
    c->columns = sbi_archive_integer(a, "ramp_count", c->columns, c->encoder.dimension,
                                     SBI_MOST_RAMPS * c->encoder.dimension);
    if (c->columns > 0)
        c->ramps = sbi_archive_array(a, memory, "ramps", SBI_ANY_F64, c->columns,
                                     sizeof *c->ramps / sizeof(double), c->ramps);
    for (int64_t k = 0; a->status == SBDM_OK && k < c->columns; k++)
        sbi_archive_expect(a,
                           isgreaterequal(c->ramps[k].number, 0) &&
                               c->ramps[k].number < (double)c->encoder.dimension,
                           "ramps");
}

static void describe_course(sbi_archive_t *a, const dfm_plan_t *plan, sbi_course_t *course) {
    int64_t count = 1;
    sbi_archive_enter(a, "bridge", NULL);
    const int64_t d = sbi_archive_integer(
        a, "columns", a->reading ? 0 : course->segments->dimension, 1, SBI_MAX_ORDER);
    course->sigma = sbi_archive_real(a, "sigma", SBI_F64, course->sigma);
    sbi_archive_expect(a, course->sigma > 0, "sigma");
    course->rounds = sbi_archive_integer(a, "rounds", course->rounds, 0, INT64_MAX / 4);
    if (a->version > 2) {
        course->sigma_origin = (dfm_sigma_origin_t)sbi_archive_integer(
            a, "sigma_origin", course->sigma_origin, 0, DFM_SIGMA_ESTIMATED);
        course->effective_share =
            sbi_archive_real(a, "effective_share", SBI_ANY_F64, course->effective_share);
    } else {
        course->sigma_origin = plan->options.sigma ? DFM_SIGMA_GIVEN : DFM_SIGMA_ASSUMED;
        course->effective_share = plan->options.growth ? NAN : 1;
    }
    if (a->version > 1) {
        count = sbi_archive_integer(a, "segments", course->segment_count, 1, SBI_MOST_TIMES - 1);
        course->outliers = sbi_archive_integer(a, "wild_rows", course->outliers, 0, INT64_MAX);
        course->growth.penalty =
            sbi_archive_real(a, "growth_penalty", SBI_F64, course->growth.penalty);
        describe_conditioning(a, &course->memory, &course->conditioning);
    }
    if (a->reading) {
        course->segments = sbi_take(a->context, &course->memory, count, sizeof(sbi_segment_t));
        course->segment_count = sbi_archive_check_memory(a, course->segments) ? count : 0;
    }
    for (int64_t k = 0; a->status == SBDM_OK && k < course->segment_count; k++) {
        sbi_segment_t copy = course->segments[k],
                      *segment = a->reading ? course->segments + k : &copy;
        segment->method = plan->options.method;
        segment->dimension = d;
        describe_segment(&(part_t){a, plan, course, segment, .index = k});
    }
}

static void write_plan(sbi_archive_t *a, void *object) {
    dfm_plan_t plan = *(const dfm_plan_t *)object;
    sbi_course_t course = *plan.course;
    describe_options(a, &plan);
    sbi_describe_ownership(a, plan.options.approximator != NULL, NULL);
    describe_course(a, &plan, &course);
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
    /* Only another fit would use the solver's options, and it checks them then. */
    stored.options.sinkhorn = NULL;
    if (a->status != SBDM_OK ||
        !sbi_archive_check(a, dfm_plan_create(a->context, &stored.options, &loading->plan)))
        return;
    loading->plan->sinkhorn = stored.sinkhorn;
    loading->plan->course = sbi_new_handle(a->context, sizeof(sbi_course_t));
    if (sbi_archive_check_memory(a, loading->plan->course))
        describe_course(a, loading->plan, loading->plan->course);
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
