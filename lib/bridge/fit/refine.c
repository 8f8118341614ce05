/* Diffusion Schrödinger bridge matching (Shi, De Bortoli, Campbell and Doucet, arXiv:2303.16852).
 */
#include "bridge/fit/assess.h"
#include "bridge/fit/course.h"
#include "bridge/fit/drift/matching.h"
#include "bridge/fit/starts.h"
#include "bridge/move/transport.h"
#include "core/cpu.h"
#include "core/sized.h"
#include "train/phases.h"

#include <sbdm/metrics.h>
#include <string.h>

enum {
    PATHS_PER_POINT = 4,
    LEAST_PATHS = 1024,
    MOST_PATHS = 40000,
    COMPARED_PATHS = 2048,
};

/* Of the progress: for the paths within a projection, and for the figures within a segment. */
static const double PATH_SHARE = 0.3, REPORT_SHARE = 0.06;

typedef struct {
    sbdm_context_t *context;
    const dfm_plan_t *plan;
    sbdm_training_options_t options;
    double start;
    int64_t projections; /* in all */
    int64_t done;
    sbi_phases_t phases;
    dfm_round_report_t report;
} job_t;

static sbdm_status_t sample_end(sbdm_context_t *context, const sbi_segment_t *segment, int side,
                                int64_t count, sbi_population_t *sample) {
    const sbi_population_t *p = segment->populations;
    sbi_matched_t matched;
    SBI_TRY(
        sbi_sample_matched(context, p, (double *[]){p[0].weights, p[1].weights}, count, &matched));
    *sample = matched.ends[side];
    return sample->count > 0
               ? SBDM_OK
               : SBI_REFUSE(context, "no label has weight at both time %g and time %g",
                            segment->times[0], segment->times[1]);
}

/* Simulates a segment from one population, and gives it a drift in either direction that is learned
 * from those paths. */
static sbdm_status_t project(job_t *job, sbi_segment_t *segment, dfm_direction_t simulated,
                             dfm_direction_t learned) {
    sbdm_context_t *context = job->context;
    const sbi_population_t *from = &segment->populations[simulated];
    const int64_t count =
        sbi_clamp(PATHS_PER_POINT * from->count, LEAST_PATHS, sbi_max(MOST_PATHS, from->count));
    const double share = (1 - REPORT_SHARE) / (double)job->projections, start = sbi_seconds();
    sbdm_training_options_t options = sbi_share_budget(
        &job->options, job->start, job->projections, job->done,
        (uint64_t)((job->plan->course->rounds + 1) * 2 * SBI_MOST_TIMES + job->done));
    job->done++;
    sbi_population_t ends[2];
    sbi_pairs_t pairs = {ends, count, .list = sbi_scratch(context, count, sizeof(sbi_pair_t))};
    if (!pairs.list)
        return SBDM_OUT_OF_MEMORY;
    for (int32_t k = 0; k < count; k++)
        pairs.list[k] = (sbi_pair_t){{k, k}, 0};
    sbi_phases_next(&job->phases, share * PATH_SHARE);
    SBI_TRY(sample_end(context, segment, simulated, count, &ends[simulated]));
    SBI_TRY(sbi_move(context, segment, simulated, options.seed, &ends[simulated],
                     &ends[sbi_reverse(simulated)]));
    sbi_phases_next(&job->phases, share * (1 - PATH_SHARE));
    options = sbi_share_budget(&options, start, 1, 0, 0);
    sbi_correction_t *made;
    SBI_TRY(sbi_match(context, job->plan, segment, learned, &pairs, &options, &made));
    segment->corrections[learned] = made;
    return made->record.report.stop == SBDM_STOP_CANCELLED ? SBDM_CANCELLED : SBDM_OK;
}

/* NaN is no figure. Clang's own fmax would raise an exception on it. */
static double larger(double a, double b) {
    SBI_NO_SPECULATION
    return isnan(a) ? b : isnan(b) || a > b ? a : b;
}

static sbdm_status_t compare(job_t *job, const sbi_segment_t *old, const sbi_segment_t *new) {
    SBI_NO_SPECULATION
    sbdm_context_t *context = job->context;
    const int64_t d = new->dimension, count = COMPARED_PATHS *d;
    sbi_population_t starts, before, after;
    SBI_TRY(sample_end(context, new, 0, COMPARED_PATHS, &starts));
    SBI_TRY(sbi_move(context, old, DFM_FORWARD, 0, &starts, &before));
    SBI_TRY(sbi_move(context, new, DFM_FORWARD, 0, &starts, &after));
    double squares = 0, change, backward = NAN;
    for (int64_t i = 0; i < count; i++)
        squares += sbi_square((double)after.rows[i] - before.rows[i]);
    const double variance = new->populations[1].variance / sbi_square(new->unit);
    /* Alternate rows have independent noise, which the estimate needs to be unbiased. */
    const sbdm_input_t even = {before.rows, COMPARED_PATHS / 2, d,
                               2 * d,       SBDM_FLOAT32,       SBDM_ROW_MAJOR},
                       odd = {after.rows + d, COMPARED_PATHS / 2, d,
                              2 * d,          SBDM_FLOAT32,       SBDM_ROW_MAJOR};
    SBI_TRY(sbdm_energy_distance(context, &even, &odd, &change));
    if (new->corrections[DFM_BACKWARD])
        SBI_TRY(sbi_held_out_distance(context, new, DFM_BACKWARD, &backward));
    dfm_round_report_t *r = &job->report;
    r->coupling_change =
        larger(r->coupling_change, variance > 0 ? sqrt(squares / (double)count / variance) : 0);
    r->marginal_change = larger(r->marginal_change, change * new->unit);
    r->target_distance = larger(r->target_distance, new->target_distance);
    r->source_distance = larger(r->source_distance, backward);
    return SBDM_OK;
}

/* `next` is a shallow copy of the old segment, which gets the corrections that the round makes. */
static sbdm_status_t refine_segment(job_t *job, dfm_round_t round, const sbi_segment_t *old,
                                    sbi_segment_t *next) {
    const bool alternating = round == DFM_ROUND_ALTERNATING;
    if (alternating)
        SBI_TRY(project(job, next, DFM_FORWARD, DFM_BACKWARD));
    SBI_TRY(project(job, next, alternating ? DFM_BACKWARD : DFM_FORWARD, DFM_FORWARD));
    sbi_correction_t *forward = next->corrections[DFM_FORWARD];
    if (!alternating)
        next->corrections[DFM_BACKWARD] = forward->heads == 2 ? forward : NULL;
    sbi_phases_next(&job->phases, REPORT_SHARE / (double)job->plan->course->segment_count);
    SBI_TRY(sbi_assess(job->context, next));
    return compare(job, old, next);
}

static sbdm_status_t run_round(job_t *job, dfm_round_t round, sbi_course_t *course) {
    sbdm_context_t *context = job->context;
    const size_t bytes = (size_t)course->segment_count * sizeof(sbi_segment_t);
    sbi_segment_t *next = sbi_scratch(context, course->segment_count, sizeof *next);
    if (!next)
        return SBDM_OUT_OF_MEMORY;
    memcpy(next, course->segments, bytes);
    sbdm_status_t status = SBDM_OK;
    sbi_mark_t mark = sbi_scratch_begin(context);
    for (int64_t k = 0; status == SBDM_OK && k < course->segment_count; k++)
        status = sbi_scratch_end(context, mark,
                                 refine_segment(job, round, course->segments + k, next + k));
    const sbi_segment_t *kept = status == SBDM_OK ? next : course->segments,
                        *dropped = status == SBDM_OK ? course->segments : next;
    for (int64_t k = 0; k < course->segment_count; k++)
        sbi_drop_corrections(dropped + k, kept + k);
    SBI_TRY(status);
    memcpy(course->segments, next, bytes);
    course->rounds++;
    return SBDM_OK;
}

static sbdm_status_t check_refinable(sbdm_context_t *context, const dfm_plan_t *plan) {
    const char *cause =
        plan->options.method != DFM_METHOD_MATCHING ? "rounds need the method DFM_METHOD_MATCHING"
        : plan->options.growth
            ? "rounds keep every point's mass, so they cannot refine a plan with growth"
        : plan->options.approximator && !plan->approximator.create
            ? "a round needs new instances, but the approximator has no create"
        : plan->course->segments->populations->count == 0
            ? "the plan was saved without its points; fit it with the option save_points"
            : NULL;
    return cause ? SBI_FAIL(context, SBDM_UNSUPPORTED, "%s", cause) : SBDM_OK;
}

sbdm_status_t dfm_plan_refine(sbdm_context_t *context, dfm_plan_t *plan, dfm_round_t round,
                              const sbdm_training_options_t *options, dfm_round_report_t *report) {
    job_t job = {context, plan, .start = sbi_seconds(),
                 .report = {sizeof job.report, NAN, NAN, NAN, NAN}};
    SBI_TRY(sbi_require_drift(context, plan, DFM_FORWARD));
    SBI_TRY(
        sbi_check_integer(context, "round", round, DFM_ROUND_ALTERNATING, DFM_ROUND_FORWARD_ONLY));
    SBI_TRY(sbi_read_training_options(context, options, false, &job.options));
    if (report)
        SBI_TRY(sbi_sized_write(context, "report", &job.report, report));
    SBI_TRY(check_refinable(context, plan));
    job.projections = plan->course->segment_count * (round == DFM_ROUND_ALTERNATING ? 2 : 1);
    sbi_phases_begin(context, &job.phases, 0, 0);
    sbi_mark_t mark = sbi_scratch_begin(context);
    SBI_TRY(sbi_phases_end(context, &job.phases,
                           sbi_scratch_end(context, mark, run_round(&job, round, plan->course))));
    return report ? sbi_sized_write(context, "report", &job.report, report) : SBDM_OK;
}
