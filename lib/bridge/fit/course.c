#include "bridge/fit/course.h"

#include "bridge/fit/assess.h"
#include "bridge/fit/drift/matching.h"
#include "bridge/fit/growth.h"
#include "bridge/fit/pairs/penalty.h"
#include "bridge/fit/snapshots/lineage.h"
#include "bridge/fit/snapshots/outliers.h"
#include "bridge/fit/snapshots/sigma.h"
#include "core/cpu.h"
#include "metrics/quality.h"
#include "random/noise.h"
#include "train/phases.h"

enum {
    /* They are as accurate as the clock's full count of Euler steps, on modes down to a hundredth
     * of the spread. The drift from potentials has no second-order step. */
    SECOND_ORDER_STEPS = 18
};

/* Of the progress and of a budget in seconds: for reading the snapshots, for the frames, and for
 * the penalty and the totals of growth; and then, within a segment, for its coupling and for its
 * report. */
static const double READING_SHARE = 0.03, FRAME_SHARE = 0.02, PENALTY_SHARE = 0.02,
                    TOTALS_SHARE = 0.01;
static const double COUPLING_SHARE = 0.15, REPORT_SHARE = 0.06;

/* Of its even share of the seconds, a job gets at least this. */
static const double LEAST_TIME_SHARE = 0.2;

typedef struct {
    sbdm_context_t *context;
    const dfm_plan_t *plan;
    const sbi_course_request_t *request;
    sbi_course_t *course;
    sbi_phases_t phases;
} job_t;

sbdm_training_options_t sbi_share_budget(const sbdm_training_options_t *options, double start,
                                         int64_t jobs, int64_t done, uint64_t use) {
    sbdm_training_options_t share = *options;
    share.seed = sbi_derive_seed(options->seed, sbi_mix(use));
    if (options->seconds > 0)
        share.seconds = fmax((start + options->seconds - sbi_seconds()) / (double)(jobs - done),
                             LEAST_TIME_SHARE * options->seconds / (double)jobs);
    return share;
}

/* Paired snapshots share their weights and their held-out rows. The drift from potentials is made
 * of all the points, as they are. */
static sbdm_status_t read_snapshots(job_t *job) {
    sbdm_context_t *context = job->context;
    const sbi_course_request_t *r = job->request;
    sbi_snapshot_t *first = r->snapshots, *last = first + r->count - 1;
    const double share = READING_SHARE / (double)(2 * r->count);
    for (sbi_snapshot_t *s = first; s <= last; s++) {
        sbi_phases_next(&job->phases, share);
        if (sbi_is_paired(job->plan, r)) {
            s->population.weights = first->population.weights;
            s->population.held_out = last->population.held_out;
        }
        if (job->plan->options.method != DFM_METHOD_POTENTIALS)
            SBI_TRY(sbi_winsorise(context, s, &job->course->outliers));
    }
    sbi_mark_t mark = sbi_scratch_begin(context);
    SBI_TRY(sbi_trace_labels(context, &job->course->memory, r->parents, r->count, first));
    for (sbi_snapshot_t *s = first; s <= last; s++)
        SBI_TRY(
            sbi_scratch_end(context, mark, sbi_snapshot_centre(context, &job->course->memory, s)));
    const int64_t together = sbi_is_paired(job->plan, r) ? r->count : 1;
    for (sbi_snapshot_t *s = first; s <= last; s += together) {
        sbi_phases_next(&job->phases, share * (double)together);
        SBI_TRY(
            sbi_hold_out(context, &job->course->memory, r->options.validation_share, together, s));
    }
    return SBDM_OK;
}

static sbdm_status_t choose_sigma(const job_t *job) {
    const sbi_course_request_t *r = job->request;
    sbi_course_t *course = job->course;
    course->sigma_origin = job->plan->options.sigma ? DFM_SIGMA_GIVEN : DFM_SIGMA_ASSUMED;
    course->sigma =
        job->plan->options.sigma ? job->plan->sigma : sbi_assumed_sigma(r->count, r->snapshots);
    if (job->plan->options.sigma || r->coupling != DFM_COUPLING_ENTROPIC)
        return SBDM_OK;
    sbi_mark_t mark = sbi_scratch_begin(job->context);
    return sbi_scratch_end(job->context, mark,
                           sbi_estimate_sigma(job->context, r->count, r->snapshots, course));
}

static sbdm_status_t fit_frames(const job_t *job, int64_t index, bool all_rows) {
    sbdm_context_t *context = job->context;
    sbi_segment_t *s = &job->course->segments[index];
    const int64_t d = s->dimension;
    double *const roots[2] = {sbi_scratch(context, d * d, sizeof(double)),
                              sbi_scratch(context, d * d, sizeof(double))};
    if (!roots[0] || !roots[1])
        return SBDM_OUT_OF_MEMORY;
    for (int side = 0; side < 2; side++)
        SBI_TRY(sbi_covariance_root(context, &s->populations[side], all_rows,
                                    job->request->snapshots[index + side].copies, roots[side]));
    return sbi_frames_fit(context, &job->course->memory, d, roots, s->frames);
}

static sbdm_status_t set_up_segment(const job_t *job, int64_t index) {
    const sbi_snapshot_t *ends = job->request->snapshots + index;
    sbi_segment_t *s = &job->course->segments[index];
    *s = (sbi_segment_t){job->plan->options.method,
                         ends->points.columns,
                         {ends[0].time, ends[1].time},
                         .steps = job->plan->options.method == DFM_METHOD_POTENTIALS
                                      ? SBI_BRIDGE_STEPS
                                      : SECOND_ORDER_STEPS,
                         .partners = INFINITY,
                         .target_distance = NAN,
                         .gaussian_distance = NAN,
                         .quality = sbi_no_quality()};
    s->quality.groups = ends[1].groups;
    s->unit = job->course->sigma * sqrt(sbi_duration(s));
    if (!(s->unit > 0 && isfinite(s->unit)))
        return SBI_REFUSE(job->context, "sigma gives a noise of %g from time %g to %g", s->unit,
                          s->times[0], s->times[1]);
    for (int side = 0; side < 2; side++) {
        sbi_population_t *p = &s->populations[side];
        *p = ends[side].population;
        p->rows = sbi_take_uncleared(job->context, &job->course->memory, p->count * p->columns,
                                     sizeof(float));
        if (!p->rows)
            return SBDM_OUT_OF_MEMORY;
        SBI_TRY(sbi_population_convert(job->context, p, s->unit, &ends[side].points, p->conditions,
                                       p->weights, p->rows));
    }
    SBI_TRY(sbi_set_log_growths(job->context, &job->course->memory, job->plan->options.growth, ends,
                                s));
    return fit_frames(job, index, false);
}

static sbdm_status_t learn_segment(job_t *job, int64_t index, double share) {
    const sbi_course_request_t *r = job->request;
    const dfm_plan_t *plan = job->plan;
    sbi_segment_t *s = &job->course->segments[index];
    const double start = sbi_seconds();
    sbdm_training_options_t options =
        sbi_share_budget(&r->options, r->start, job->course->segment_count, index, (uint64_t)index);
    sbi_pairs_t pairs;
    sbi_phases_next(&job->phases, share * COUPLING_SHARE);
    SBI_TRY(sbi_list_pairs(job->context,
                           &(sbi_coupling_t){&plan->sinkhorn, s, r->coupling, job->course->growth,
                                             .seconds = COUPLING_SHARE * options.seconds,
                                             .seed = options.seed},
                           &pairs));
    pairs.draw = r->draw;
    pairs.user = r->user;
    s->coupling_error = pairs.error;
    s->partners = pairs.partners;
    options.seconds *= 1 - REPORT_SHARE;
    const int trainings =
        !sbi_takes_any_shape(plan->options.approximator) && plan->options.both_directions ? 2 : 1;
    for (int k = 0; k < trainings; k++) {
        const sbdm_training_options_t own = sbi_share_budget(&options, start, trainings, k, 0);
        sbi_phases_next(&job->phases, share * (1 - COUPLING_SHARE - REPORT_SHARE) / trainings);
        SBI_TRY(
            sbi_match(job->context, plan, s, (dfm_direction_t)k, &pairs, &own, &s->corrections[k]));
        if (s->corrections[k]->heads == 2)
            s->corrections[DFM_BACKWARD] = s->corrections[k];
        if (s->corrections[k]->record.report.stop == SBDM_STOP_CANCELLED)
            return SBDM_CANCELLED;
    }
    return SBDM_OK;
}

/* The Gaussian bridge is judged without the held-out rows, and then takes them in. */
static sbdm_status_t fit_segment(job_t *job, int64_t index, double share) {
    sbi_segment_t *s = &job->course->segments[index];
    if (s->method == DFM_METHOD_MATCHING)
        SBI_TRY(learn_segment(job, index, share));
    else
        sbi_phases_next(&job->phases, share * (1 - REPORT_SHARE));
    if (s->method == DFM_METHOD_POTENTIALS)
        SBI_TRY(sbi_solve_potentials(job->context, &job->course->memory, &job->plan->sinkhorn, s));
    sbi_phases_next(&job->phases, share * REPORT_SHARE);
    SBI_TRY(sbi_assess(job->context, s));
    return s->method == DFM_METHOD_GAUSSIAN ? fit_frames(job, index, true) : SBDM_OK;
}

static sbdm_status_t run(job_t *job) {
    sbdm_context_t *context = job->context;
    const dfm_plan_t *plan = job->plan;
    sbi_course_t *course = job->course;
    const int64_t count = job->request->count - 1;
    SBI_TRY(read_snapshots(job));
    SBI_TRY(choose_sigma(job));
    course->segments = sbi_take(context, &course->memory, count, sizeof *course->segments);
    if (!course->segments)
        return SBDM_OUT_OF_MEMORY;
    course->segment_count = count;
    sbi_mark_t mark = sbi_scratch_begin(context);
    for (int64_t k = 0; k < count; k++) {
        sbi_phases_next(&job->phases, FRAME_SHARE / (double)count);
        SBI_TRY(sbi_scratch_end(context, mark, set_up_segment(job, k)));
    }
    sbi_phases_next(&job->phases, PENALTY_SHARE);
    course->growth.penalty = plan->options.growth_penalty;
    course->effective_share = plan->options.growth ? NAN : 1;
    if (plan->options.growth && course->growth.penalty == 0)
        SBI_TRY(sbi_choose_growth(context, &plan->sinkhorn, job->request->options.seed, course));
    const double share =
        (1 - READING_SHARE - FRAME_SHARE - PENALTY_SHARE - TOTALS_SHARE) / (double)count;
    for (int64_t k = 0; k < count; k++)
        SBI_TRY(sbi_scratch_end(context, mark, fit_segment(job, k, share)));
    sbi_phases_next(&job->phases, TOTALS_SHARE);
    return plan->options.growth ? sbi_meet_totals(context, course) : SBDM_OK;
}

sbdm_status_t sbi_fit_course(sbdm_context_t *context, const dfm_plan_t *plan,
                             const sbi_course_request_t *request, sbi_course_t *course) {
    job_t job = {context, plan, request, .course = course};
    sbi_phases_begin(context, &job.phases, 0, 0);
    return sbi_phases_end(context, &job.phases, run(&job));
}
