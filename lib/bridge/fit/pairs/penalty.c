#include "bridge/fit/pairs/penalty.h"

#include "bridge/fit/pairs/coupling.h"
#include "random/noise.h"
#include "train/phases.h"

#include <float.h>

enum {
    CANDIDATES = 6,
    SAMPLE_POINTS = 640,
    SAMPLE_PAIRS = 2 * SAMPLE_POINTS,
    MOST_TIMES = 6, /* to be predicted */
};

/* The first is the default. */
static const sbi_growth_t GROWTHS[CANDIDATES] = {{0.3, false}, {0.1, false}, {1, false},
                                                 {10, false},  {0.3, true},  {0.1, true}};

/* Which penalty predicts one time best by up to about this share says little of the next time. */
static const double SCATTER = 0.1;

static const double DISTANCE_GAP = 0.005;

typedef struct {
    sbdm_context_t *context;
    sinkhorn_t *solver;
    sbi_coupling_t coupling;
    sbi_phases_t phases;
    double share;              /* of the work, for each prediction */
    double scores[CANDIDATES]; /* sums of log-distances */
} job_t;

static sbdm_status_t sample(sbdm_context_t *context, const sbi_population_t *from, double scale,
                            sbi_population_t *to) {
    SBI_TRY(sbi_population_sample(context, from, from->weights, SAMPLE_POINTS, to));
    for (int64_t i = 0; i < to->count * to->columns; i++)
        to->rows[i] = (float)(scale * to->rows[i]);
    return SBDM_OK;
}

/* The distance from a share s of the way along the pairs' bridges to the real points. */
static sbdm_status_t predict(job_t *job, double s, const sbdm_input_t *real, double *distance) {
    sbdm_context_t *context = job->context;
    const sbi_segment_t *wide = job->coupling.segment;
    const int64_t d = wide->dimension;
    sbi_pairs_t pairs;
    SBI_TRY(sbi_list_pairs(context, &job->coupling, &pairs));
    double *points = sbi_scratch(context, (pairs.count + 1) * (d + 1), sizeof *points), total = 0;
    float *noise = sbi_scratch(context, pairs.count * d, sizeof *noise);
    if (!points || !noise)
        return SBDM_OUT_OF_MEMORY;
    double *weights = points + pairs.count * d, *end = weights + pairs.count;
    sbi_kernels(context->isa)
        ->normals(sbi_counter(job->coupling.seed, SBI_STREAM_PROCESS, 0, 0), pairs.count, d, noise);
    for (int64_t i = 0; i < pairs.count; i++) {
        sbi_population_restore(&pairs.ends[0], wide->unit, pairs.list[i].rows[0], points + i * d);
        sbi_population_restore(&pairs.ends[1], wide->unit, pairs.list[i].rows[1], end);
        for (int64_t k = 0; k < d; k++)
            points[i * d + k] += s * (end[k] - points[i * d + k]) +
                                 wide->unit * sqrt(s * (1 - s)) * noise[i * d + k];
        total += weights[i] = sbi_pair_weight(pairs.list[i], s);
    }
    for (int64_t i = 0; i < pairs.count; i++)
        weights[i] /= total;
    *distance = 1;
    if (pairs.count == 0) /* the two samples share no label */
        return SBDM_OK;
    const sbdm_input_t masses = sbdm_input_f64(weights, pairs.count, 1);
    return sbi_wasserstein(
        context, job->solver,
        &(sbi_clouds_t){{sbdm_input_f64(points, pairs.count, d), *real}, .weights = {&masses}},
        DISTANCE_GAP, distance);
}

/* Of the time at which `after` starts. */
static sbdm_status_t score_time(job_t *job, const sbi_segment_t *after) {
    sbdm_context_t *context = job->context;
    const sbi_segment_t *before = after - 1;
    const int64_t d = after->dimension;
    sbi_segment_t wide = sbi_duration(before) > sbi_duration(after) ? *before : *after;
    sbi_population_t middle;
    wide.times[0] = before->times[0];
    wide.times[1] = after->times[1];
    wide.unit = hypot(before->unit, after->unit);
    SBI_TRY(
        sample(context, &before->populations[0], before->unit / wide.unit, &wide.populations[0]));
    SBI_TRY(sample(context, &after->populations[1], after->unit / wide.unit, &wide.populations[1]));
    SBI_TRY(sample(context, &after->populations[0], 1, &middle));
    double *points = sbi_scratch(context, SAMPLE_POINTS * d, sizeof *points);
    if (!points)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t i = 0; i < SAMPLE_POINTS; i++)
        sbi_population_restore(&middle, after->unit, i, points + i * d);
    const sbdm_input_t real = sbdm_input_f64(points, SAMPLE_POINTS, d);
    const double s = sbi_duration(before) / sbi_duration(&wide);
    job->coupling.segment = &wide;
    for (int k = 0; k < CANDIDATES; k++) {
        double distance;
        job->coupling.growth = GROWTHS[k];
        sbi_phases_next(&job->phases, job->share);
        sbi_mark_t mark = sbi_scratch_begin(context);
        SBI_TRY(sbi_scratch_end(context, mark, predict(job, s, &real, &distance)));
        job->scores[k] += log(fmax(distance, DBL_MIN));
    }
    job->coupling.segment = NULL;
    return SBDM_OK;
}

sbdm_status_t sbi_choose_growth(sbdm_context_t *context, const sinkhorn_options_t *options,
                                uint64_t seed, sbi_course_t *course) {
    const int64_t inner = course->segment_count - 1, times = sbi_min(inner, MOST_TIMES);
    job_t job = {
        context,
        .coupling = {options, .kind = DFM_COUPLING_ENTROPIC, .pairs = SAMPLE_PAIRS, .seed = seed},
        .share = 1 / (double)(CANDIDATES * sbi_max(times, 1))};
    sbdm_status_t status = sinkhorn_create(context, &job.solver);
    sbi_phases_begin(context, &job.phases, 0, 0);
    for (int64_t k = 0; status == SBDM_OK && k < times; k++) {
        sbi_mark_t mark = sbi_scratch_begin(context);
        status = sbi_scratch_end(
            context, mark,
            score_time(&job, course->segments + 1 + (2 * k + 1) * inner / (2 * times)));
    }
    sinkhorn_destroy(job.solver);
    int best = 0;
    job.scores[0] -= SCATTER * sqrt((double)times);
    for (int k = 1; k < CANDIDATES; k++)
        best = job.scores[k] < job.scores[best] ? k : best;
    course->growth = GROWTHS[best];
    return sbi_phases_end(context, &job.phases, status);
}
