/* The three ways to give a plan its data. Each checks it, and makes snapshots of it. */
#include "bridge/fit/course.h"
#include "bridge/fit/growth.h"
#include "bridge/fit/pairs/coupling.h"
#include "core/cpu.h"
#include "core/sized.h"
#include "data/dataset.h"
#include "linalg/symmetric.h"

#include <inttypes.h>

enum {
    DRAWN_POPULATION = 1 << 14
};

typedef struct {
    sbdm_context_t *context;
    const dfm_plan_t *plan;
    sbi_course_t *course;
    sbi_course_request_t request;
} job_t;

typedef sbdm_status_t (*read_fn)(job_t *job, const void *data);

static sbdm_status_t take_snapshots(job_t *job, int64_t count) {
    sbi_snapshot_t *s = job->request.snapshots = sbi_scratch(job->context, count, sizeof *s);
    job->request.count = count;
    for (int64_t k = 0; s && k < count; k++)
        s[k] = (sbi_snapshot_t){(double)k, .population.conditioning = &job->course->conditioning};
    return s ? SBDM_OK : SBDM_OUT_OF_MEMORY;
}

/* With `keep_pairs`, it also makes the first points everybody's condition. */
static sbdm_status_t check_pairs(job_t *job) {
    sbdm_context_t *context = job->context;
    sbi_course_t *course = job->course;
    sbi_snapshot_t *first = job->request.snapshots, *end = first + job->request.count;
    for (const sbi_snapshot_t *s = first + 1; s < end; s++) {
        if (s->points.rows != first->points.rows)
            return SBI_REFUSE(context,
                              "paired data needs equal counts, but time %g has %" PRId64
                              " rows and time %g has %" PRId64,
                              first->time, first->points.rows, s->time, s->points.rows);
        for (int64_t i = 0; i < s->points.rows; i++)
            if (sbi_label_of(s->population.conditions, i) !=
                sbi_label_of(first->population.conditions, i))
                return SBI_REFUSE(context,
                                  "pair %" PRId64 " (counting from 0) has another label at time %g",
                                  i, s->time);
    }
    if (!job->plan->options.keep_pairs)
        return SBDM_OK;
    if (course->conditioning.label_count + course->conditioning.encoder.columns > 0 ||
        job->request.draw)
        return SBI_REFUSE(context, "keep_pairs takes no labels, no conditions and no drawn pairs");
    sbi_conditions_t starts;
    SBI_TRY(sbi_conditioning_fit(context, &course->memory, NULL, &first->points, 0,
                                 &course->conditioning));
    SBI_TRY(sbi_read_conditions(context, &course->memory, &course->conditioning, first->points.rows,
                                NULL, &first->points, &starts));
    for (sbi_snapshot_t *s = first; s < end; s++)
        s->population.conditions = starts;
    return SBDM_OK;
}

static sbdm_status_t build(job_t *job, read_fn read, const void *data) {
    SBI_TRY(read(job, data));
    SBI_TRY(sbi_check_integer(job->context, "the number of columns",
                              job->request.snapshots->points.columns, 1, SBI_MAX_ORDER));
    if (sbi_is_paired(job->plan, &job->request))
        SBI_TRY(check_pairs(job));
    return sbi_fit_course(job->context, job->plan, &job->request, job->course);
}

static sbdm_status_t fit(sbdm_context_t *context, dfm_plan_t *plan, read_fn read, const void *data,
                         const sbdm_training_options_t *options, bool takes_rows) {
    SBI_TRY(sbi_require(context, "plan", plan));
    job_t job = {context, plan,
                 .request = {.coupling = plan->options.coupling, .start = sbi_seconds()}};
    SBI_TRY(sbi_read_training_options(context, options, takes_rows, &job.request.options));
    job.course = sbi_new_handle(context, sizeof *job.course);
    if (!job.course)
        return SBDM_OUT_OF_MEMORY;
    sbi_mark_t mark = sbi_scratch_begin(context);
    const sbdm_status_t status = sbi_scratch_end(context, mark, build(&job, read, data));
    const bool keeps = status == SBDM_OK || (status == SBDM_CANCELLED && job.course->segments &&
                                             job.course->segments->corrections[DFM_FORWARD]);
    sbi_course_destroy(keeps ? plan->course : job.course);
    if (keeps)
        plan->course = job.course;
    return status == SBDM_OK ? sbi_check_weights(context, plan->course) : status;
}

typedef struct {
    const sbdm_input_t *points[2];
    const sbdm_input_t *weights[2];
} two_sets_t;

static sbdm_status_t read_two_sets(job_t *job, const void *data) {
    static const char *const names[] = {"source_weights", "target_weights"};
    sbdm_context_t *context = job->context;
    const two_sets_t *sets = data;
    SBI_TRY(sbi_check_input(context, "source", sets->points[0], SBI_ANY, SBI_ANY));
    SBI_TRY(sbi_check_input(context, "target", sets->points[1], SBI_ANY, sets->points[0]->columns));
    if (sbi_is_paired(job->plan, &job->request) && sets->weights[1])
        return SBI_REFUSE(
            context,
            "pairs take their weights from source_weights, so target_weights must be NULL");
    SBI_TRY(take_snapshots(job, 2));
    for (int side = 0; side < 2; side++) {
        sbi_snapshot_t *s = &job->request.snapshots[side];
        s->points = *sets->points[side];
        SBI_TRY(
            sbi_snapshot_weigh(context, &job->course->memory, names[side], sets->weights[side], s));
    }
    return SBDM_OK;
}

sbdm_status_t dfm_plan_fit(sbdm_context_t *context, dfm_plan_t *plan, const sbdm_input_t *source,
                           const sbdm_input_t *target, const sbdm_input_t *source_weights,
                           const sbdm_input_t *target_weights,
                           const sbdm_training_options_t *options) {
    return fit(context, plan, read_two_sets,
               &(two_sets_t){{source, target}, {source_weights, target_weights}}, options, false);
}

typedef struct {
    int64_t columns;
    dfm_draw_fn draw;
    void *user;
} supply_t;

static sbdm_status_t read_supply(job_t *job, const void *data) {
    const supply_t *supply = data;
    if (!supply->draw)
        return SBI_REFUSE(job->context, "draw is NULL");
    if (job->plan->options.growth)
        return SBI_REFUSE(job->context, "growth needs the entropic coupling, and not drawn pairs");
    SBI_TRY(sbi_check_integer(job->context, "columns", supply->columns, 1, SBI_MAX_ORDER));
    sbdm_input_t drawn[2];
    SBI_TRY(sbi_draw_pairs(job->context, supply->draw, supply->user, 0, DRAWN_POPULATION,
                           supply->columns, drawn));
    job->request.coupling = DFM_COUPLING_PAIRED;
    job->request.draw = supply->draw;
    job->request.user = supply->user;
    return read_two_sets(job, &(two_sets_t){.points = {drawn, drawn + 1}});
}

sbdm_status_t dfm_plan_fit_drawn(sbdm_context_t *context, dfm_plan_t *plan, int64_t columns,
                                 dfm_draw_fn draw, void *user,
                                 const sbdm_training_options_t *options) {
    return fit(context, plan, read_supply, &(supply_t){columns, draw, user}, options, false);
}

/* A checked course, by row. */
typedef struct {
    dfm_course_t given;
    sbdm_rows_t about;
    double *weights;
    sbi_conditions_t conditions;
} table_t;

static sbdm_status_t gather_snapshot(job_t *job, const table_t *t, sbi_snapshot_t *s) {
    sbdm_context_t *context = job->context;
    const sbi_conditioning_t *conditioning = &job->course->conditioning;
    const int64_t d = t->given.points->columns;
    int64_t count = 0;
    for (int64_t i = 0; i < t->about.count; i++)
        count += sbi_element(t->given.times, i, 0) == s->time;
    double *points = sbi_scratch(context, count * (d + 1), sizeof *points), total = 0;
    int64_t *groups = sbi_scratch(context, count, sizeof *groups);
    uint8_t *held_out = sbi_scratch(context, count, sizeof *held_out);
    if (!points || !groups || !held_out)
        return SBDM_OUT_OF_MEMORY;
    double *weights = points + count * d, **rates = &s->population.growth_rates;
    if (t->given.growth_rates &&
        !(*rates = sbi_take(context, &job->course->memory, count, sizeof **rates)))
        return SBDM_OUT_OF_MEMORY;
    SBI_TRY(sbi_conditions_init(context, &job->course->memory, conditioning, count,
                                &s->population.conditions));
    for (int64_t i = 0, k = 0; i < t->about.count; i++) {
        if (sbi_element(t->given.times, i, 0) != s->time)
            continue;
        sbi_read_row(t->given.points, i, points + k * d);
        sbi_copy_condition(conditioning, t->conditions, i, s->population.conditions, k);
        total += weights[k] = t->weights[i];
        if (t->given.growth_rates)
            (*rates)[k] = sbi_element(t->given.growth_rates, i, 0);
        groups[k] = t->about.groups ? t->about.groups[i] : 0;
        held_out[k++] = t->about.held_out && t->about.held_out[i];
    }
    if (total == 0)
        return SBI_REFUSE(context, "every point at time %.17g has a weight of 0", s->time);
    s->points = sbdm_input_f64(points, count, d);
    s->about = (sbdm_rows_t){.groups = t->about.groups ? groups : NULL,
                             .held_out = t->about.held_out ? held_out : NULL};
    const sbdm_input_t view = sbdm_input_f64(weights, count, 1);
    return sbi_snapshot_weigh(context, &job->course->memory, "weights", &view, s);
}

static sbdm_status_t check_course(job_t *job, const dfm_course_t *given, table_t *t) {
    sbdm_context_t *context = job->context;
    dfm_course_t *c = &t->given;
    c->size = sizeof *c;
    SBI_TRY(sbi_require(context, "course", given));
    SBI_TRY(sbi_sized_read(context, "course", given, c));
    SBI_TRY(sbi_check_input(context, "points", c->points, SBI_ANY, SBI_ANY));
    const int64_t count = c->points->rows;
    SBI_TRY(sbi_check_input(context, "times", c->times, count, 1));
    if (c->labels)
        SBI_TRY(sbi_check_input(context, "labels", c->labels, count, 1));
    if (c->conditions) {
        SBI_TRY(sbi_check_input(context, "conditions", c->conditions, count, SBI_ANY));
        SBI_TRY(sbi_check_integer(context, "the columns of conditions", c->conditions->columns, 1,
                                  SBI_MAX_ORDER));
    }
    if ((c->labels || c->conditions) && job->plan->options.method != DFM_METHOD_MATCHING)
        return SBI_REFUSE(context, "labels and conditions need the method DFM_METHOD_MATCHING");
    if ((c->totals || c->growth_rates) && !job->plan->options.growth)
        return SBI_REFUSE(context, "%s are given, but the plan lacks the option growth",
                          c->totals ? "totals" : "growth_rates");
    if (c->growth_rates)
        SBI_TRY(sbi_check_input(context, "growth_rates", c->growth_rates, count, 1));
    job->request.parents = c->parents;
    SBI_TRY(sbi_read_rows(context, job->request.options.rows, count, &t->about));
    t->weights = sbi_scratch(context, count, sizeof *t->weights);
    if (!t->weights)
        return SBDM_OUT_OF_MEMORY;
    return sbi_read_weights(context, "weights", t->about.weights, count, t->weights, &(double){0});
}

static sbdm_status_t read_course(job_t *job, const void *data) {
    sbdm_context_t *context = job->context;
    table_t t = {0};
    double *times;
    int64_t count;
    SBI_TRY(check_course(job, data, &t));
    SBI_TRY(sbi_distinct_values(context, &context->scratch, "times", t.given.times, SBI_MOST_TIMES,
                                &times, &count));
    if (count < 2)
        return SBI_REFUSE(
            context, "every point has the time %g, but a course needs two times or more", *times);
    if (t.given.totals)
        SBI_TRY(sbi_check_input(context, "totals", t.given.totals, count, 1));
    SBI_TRY(sbi_conditioning_fit(context, &job->course->memory, t.given.labels, t.given.conditions,
                                 count, &job->course->conditioning));
    SBI_TRY(sbi_read_conditions(context, &context->scratch, &job->course->conditioning,
                                t.about.count, t.given.labels, t.given.conditions, &t.conditions));
    SBI_TRY(take_snapshots(job, count));
    for (int64_t k = 0; k < count; k++) {
        sbi_snapshot_t *s = &job->request.snapshots[k];
        s->time = times[k];
        s->total = t.given.totals ? sbi_element(t.given.totals, k, 0) : 0;
        if (t.given.totals && s->total <= 0)
            return SBI_REFUSE(context, "totals is %g for time %g, but must be positive", s->total,
                              s->time);
        SBI_TRY(gather_snapshot(job, &t, s));
    }
    return SBDM_OK;
}

sbdm_status_t dfm_plan_fit_course(sbdm_context_t *context, dfm_plan_t *plan,
                                  const dfm_course_t *course,
                                  const sbdm_training_options_t *options) {
    return fit(context, plan, read_course, course, options, true);
}
