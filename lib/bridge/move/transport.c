#include "bridge/move/transport.h"

#include "bridge/move/drift.h"
#include "bridge/move/route.h"
#include "core/sized.h"
#include "process/times.h"
#include "random/noise.h"
#include "sampler/integrate.h"

#include <string.h>

static const dfm_transport_options_t DEFAULTS = {
    .size = sizeof DEFAULTS, .seed = SBDM_SEED_NEXT, .draws = 1, .explicit_zeros = 1};

/* Of a segment. Times that float32 tells apart no better than this were not rounded to it. */
static const double MOST_ROUNDING = 0.01;

/* Keeps a weight within float32. */
static const double MOST_LOG_WEIGHT = 80;

/* An integral along a path, by the trapezoid rule. Each step is first taken at its start. */
typedef struct {
    double sum;
    double last; /* of the integrand */
} integral_t;

typedef struct {
    integral_t log_weight;
    integral_t energy;
} account_t;

/* What a worker keeps beside its tile. */
typedef struct {
    double *row;     /* and room for three more */
    double *growths; /* by row */
    account_t *accounts;
    float *features;
    float *mean_drifts; /* in the frame */
    float *corrections; /* the last step's, likewise */
    float *flow_work;
} notes_t;

typedef struct {
    sbdm_context_t *context;
    const sbi_segment_t *segments;
    int64_t segment_count;
    const sbdm_input_t *points;
    sbi_conditions_t conditions;
    bool in_user_units; /* otherwise in the populations' */
    dfm_transport_options_t options;
    const sbdm_output_t *result;
    sbi_route_t route;
    sbi_tiling_t tiling;
    sbi_drift_t (*drifts)[2]; /* by leg: its own, and the opposite one for the flow */
    sbi_per_worker_t notes;
} job_t;

void dfm_transport_options_init(dfm_transport_options_t *options, size_t size) {
    sbi_sized_init(options, size, &DEFAULTS, sizeof DEFAULTS);
}

static const sbi_conditioning_t *conditioning_of(const job_t *job) {
    return job->segments->populations->conditioning;
}

static notes_t notes_of(const job_t *job, int worker) {
    const int64_t d = job->segments->dimension, rows = job->tiling.rows;
    double *row = sbi_worker_block(&job->notes, worker), *by_row = row + 4 * d;
    account_t *accounts = (account_t *)(by_row + rows);
    float *floats = (float *)(accounts + rows);
    return (notes_t){row,
                     by_row,
                     accounts,
                     floats + 4 * rows * d,
                     floats,
                     floats + rows * d,
                     floats + 2 * rows * d};
}

static int64_t point_of(const job_t *job, const sbi_sample_tile_t *tile, int64_t row) {
    return (tile->first + row) / job->options.draws;
}

static int64_t label_within(const job_t *job, const sbi_segment_t *segment, int64_t point) {
    return segment->populations[1].stand_ins[sbi_label_of(job->conditions, point)];
}

/* Writes where the mean is at an own time, and then how far it goes over the whole segment. */
static void follow_mean(const job_t *job, const sbi_segment_t *segment, int64_t point, double s,
                        double *mean) {
    double *way = mean + segment->dimension;
    sbi_population_centre(&segment->populations[job->route.direction], job->conditions, point,
                          mean);
    sbi_population_centre(&segment->populations[sbi_reverse(job->route.direction)], job->conditions,
                          point, way);
    for (int64_t k = 0; k < segment->dimension; k++) {
        const double end = way[k];
        way[k] -= mean[k];
        mean[k] = s < 1 ? mean[k] + s * way[k] : end;
    }
}

/* Puts the notes' row into the tile, at the start of a step. */
static void enter(const job_t *job, const sbi_sample_tile_t *tile, int64_t row, int64_t step) {
    const sbi_stride_t *stride = &job->route.strides[step];
    const sbi_drift_t *drift = job->drifts[stride->leg];
    const int64_t d = drift->segment->dimension;
    const notes_t n = notes_of(job, tile->worker);
    double *mean = n.row + d, *way = mean + d, *work = way + d;
    const int64_t point = point_of(job, tile, row);
    sbi_write_features(conditioning_of(job), label_within(job, drift->segment, point),
                       job->conditions, point,
                       n.features + row * sbi_feature_count(conditioning_of(job)));
    follow_mean(job, drift->segment, point, stride->from, mean);
    for (int64_t k = 0; job->in_user_units && k < d; k++) {
        n.row[k] = (n.row[k] - mean[k]) / drift->segment->unit;
        way[k] /= drift->segment->unit;
    }
    sbi_frame_enter(drift->frame, n.row, tile->state + row * d, work);
    if (job->options.energy)
        sbi_frame_enter(drift->frame, way, n.mean_drifts + row * d, work);
}

static sbdm_status_t begin(void *owner, const sbi_sample_tile_t *tile) {
    const job_t *job = owner;
    const notes_t n = notes_of(job, tile->worker);
    for (int64_t i = 0; i < tile->rows; i++) {
        sbi_read_row(job->points, point_of(job, tile, i), n.row);
        enter(job, tile, i, 0);
        n.accounts[i] = (account_t){{0, 0}, {0, 0}};
    }
    return SBDM_OK;
}

static void decode(void *owner, const sbi_sample_tile_t *tile, int64_t row, int64_t steps_taken,
                   double *values) {
    const job_t *job = owner;
    if (steps_taken == 0) {
        sbi_read_row(job->points, point_of(job, tile, row), values);
        return;
    }
    const sbi_stride_t *stride = &job->route.strides[steps_taken - 1];
    const sbi_drift_t *drift = job->drifts[stride->leg];
    const int64_t d = drift->segment->dimension;
    double *mean = notes_of(job, tile->worker).row + d;
    sbi_frame_leave(drift->frame, tile->state + row * d, values, mean);
    follow_mean(job, drift->segment, point_of(job, tile, row), stride->to, mean);
    for (int64_t k = 0; job->in_user_units && k < d; k++)
        values[k] = mean[k] + drift->segment->unit * values[k];
}

/* The rates are the last that were evaluated. */
static sbdm_status_t write_growth(const job_t *job, const sbi_sample_tile_t *tile,
                                  int64_t steps_taken, double duration) {
    const dfm_transport_options_t *o = &job->options;
    const int64_t slot = job->route.slots[steps_taken],
                  rows_each = o->keep == SBDM_KEEP_PATH ? o->time_count : 1;
    const notes_t n = notes_of(job, tile->worker);
    for (int64_t i = 0; slot >= 0 && i < tile->rows; i++) {
        const int64_t row = (tile->first + i) * rows_each + slot;
        const double log_weight =
            fmax(-MOST_LOG_WEIGHT, fmin(n.accounts[i].log_weight.sum, MOST_LOG_WEIGHT));
        if (o->weights)
            SBI_TRY(sbi_write_row(job->context, o->weights, row, &(double){exp(log_weight)}));
        if (o->growth_rates)
            SBI_TRY(sbi_write_row(job->context, o->growth_rates, row,
                                  &(double){n.growths[i] / duration}));
    }
    return SBDM_OK;
}

static void complete(integral_t *integral, double step_before, double value) {
    integral->sum += step_before / 2 * (value - integral->last);
    integral->last = value;
}

/* Integrates the energy and the weights over a step whose field is in the tile. */
static sbdm_status_t keep_accounts(const job_t *job, const sbi_sample_tile_t *tile, int64_t step) {
    const sbi_stride_t *stride = &job->route.strides[step];
    const sbi_segment_t *segment = job->drifts[stride->leg]->segment;
    const int64_t d = segment->dimension;
    const double h = stride->to - stride->from, duration = sbi_duration(segment),
                 sign = job->route.direction == DFM_FORWARD ? 1 : -1;
    const bool last = step + 1 == job->route.step_count;
    const notes_t n = notes_of(job, tile->worker);
    for (int64_t i = 0; i < tile->rows; i++) {
        n.growths[i] += segment->log_growths[label_within(job, segment, point_of(job, tile, i))];
        double squares = 0;
        for (int64_t at = i * d; job->options.energy && at < (i + 1) * d; at++)
            squares += sbi_square(segment->unit * ((double)tile->values[at] + n.mean_drifts[at]));
        complete(&n.accounts[i].log_weight, stride->before, sign * n.growths[i]);
        complete(&n.accounts[i].energy, stride->before, squares / duration);
    }
    SBI_TRY(write_growth(job, tile, step, duration));
    for (int64_t i = 0; i < tile->rows; i++) {
        account_t *a = &n.accounts[i];
        a->log_weight.sum += h * a->log_weight.last;
        a->energy.sum += h * a->energy.last;
        if (last && job->options.energy)
            SBI_TRY(
                sbi_write_row(job->context, job->options.energy, tile->first + i, &a->energy.sum));
    }
    return last ? write_growth(job, tile, step + 1, duration) : SBDM_OK;
}

static sbdm_status_t field(void *owner, const sbi_sample_tile_t *tile, int64_t step) {
    const job_t *job = owner;
    const sbi_stride_t *stride = &job->route.strides[step];
    const notes_t n = notes_of(job, tile->worker);
    for (int64_t i = 0; step > 0 && stride[-1].leg != stride->leg && i < tile->rows; i++) {
        decode(owner, tile, i, step, n.row);
        enter(job, tile, i, step);
    }
    const bool flows = job->options.deterministic;
    const sbi_drift_query_t query = {
        tile->worker, tile->rows, stride->from, flows ? 0 : stride->to - stride->from,
        tile->state,  n.features, tile->values, n.growths};
    SBI_TRY(flows ? sbi_flow_evaluate(job->drifts[stride->leg], &query, n.flow_work)
                  : sbi_drift_evaluate(job->drifts[stride->leg], &query));
    SBI_TRY(keep_accounts(job, tile, step));
    if (!flows && job->route.steps)
        sbi_drift_complete_step(job->drifts[stride->leg], &query, stride->before, n.corrections);
    return SBDM_OK;
}

static sbdm_status_t check_labels_last(const job_t *job) {
    const sbi_route_t *r = &job->route;
    const sbi_segment_t *latest =
        sbi_leg_segment(r, r->direction == DFM_FORWARD ? r->leg_count - 1 : 0);
    for (int64_t i = 0; job->conditions.labels && i < job->points->rows; i++)
        if (label_within(job, latest, i) == SBI_ENDED)
            return SBI_REFUSE(job->context, "label %.17g was not seen as late as time %g",
                              conditioning_of(job)->labels[job->conditions.labels[i]],
                              latest->times[1]);
    return SBDM_OK;
}

/* The route has been laid out. */
static sbdm_status_t prepare(job_t *job, int64_t samples) {
    sbdm_context_t *context = job->context;
    const int64_t d = job->segments->dimension;
    const dfm_direction_t direction = job->route.direction;
    const bool flows = job->options.deterministic;
    SBI_TRY(check_labels_last(job));
    job->tiling = sbi_drift_tiling(context, job->segments, samples);
    job->drifts = sbi_scratch(context, job->route.leg_count, sizeof *job->drifts);
    if (!job->drifts)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t leg = 0; leg < job->route.leg_count; leg++)
        for (int k = 0; k <= flows; k++)
            SBI_TRY(sbi_drift_init(context, sbi_leg_segment(&job->route, leg),
                                   k ? sbi_reverse(direction) : direction, job->tiling, flows,
                                   &job->drifts[leg][k]));
    /* As notes_of lays them out. */
    const int64_t floats_each = (int64_t)((sizeof(double) + sizeof(account_t)) / sizeof(float)) +
                                4 * d + sbi_feature_count(conditioning_of(job));
    return sbi_per_worker(context, job->tiling.workers, 8 * d + job->tiling.rows * floats_each,
                          sizeof(float), &job->notes);
}

static sbdm_status_t run(job_t *job) {
    const dfm_transport_options_t *options = &job->options;
    const int64_t samples = job->points->rows * options->draws;
    SBI_TRY(sbi_route(job->context, job->segments, job->segment_count, options, &job->route));
    SBI_TRY(prepare(job, samples));
    const uint64_t start_bits = sbi_bits_of(job->route.strides->from);
    const uint64_t place = sbi_mix((uint64_t)(job->route.first - job->segments));
    const sbi_integration_t integration = {
        .steps = job->route.steps,
        .step_count = job->route.step_count,
        .noise_scales = job->route.noise_scales,
        .dimension = job->segments->dimension,
        .seed = sbi_derive_seed(options->seed, place + 2 * start_bits + job->route.direction),
        .first_sample = options->first_sample,
        .result = job->result,
        .samples = samples,
        .rows_per_sample = job->result->rows / samples,
        .slots = job->route.slots,
        .tiling = job->tiling,
        .owner = job,
        .begin = begin,
        .field = field,
        .decode = decode};
    return sbi_integrate(job->context, &integration);
}

sbdm_status_t sbi_move(sbdm_context_t *context, const sbi_segment_t *segment,
                       dfm_direction_t direction, uint64_t seed, const sbi_population_t *starts,
                       sbi_population_t *ends) {
    *ends = segment->populations[sbi_reverse(direction)];
    ends->count = starts->count;
    ends->held_out = starts->held_out;
    ends->conditions = starts->conditions;
    ends->growth_rates = NULL;
    ends->rows = sbi_scratch(context, ends->count * ends->columns, sizeof *ends->rows);
    ends->weights = sbi_scratch(context, ends->count, sizeof *ends->weights);
    if (!ends->rows || !ends->weights)
        return SBDM_OUT_OF_MEMORY;
    const sbdm_input_t points = sbi_population_view(starts);
    const sbdm_output_t result = sbdm_output_f32(ends->rows, ends->count, ends->columns),
                        weights = sbdm_output_f64(ends->weights, ends->count, 1);
    job_t job = {context,          segment, 1, &points, starts->conditions, .options = DEFAULTS,
                 .result = &result};
    job.options.seed = seed;
    job.options.times =
        (const double[]){segment->times[direction], segment->times[sbi_reverse(direction)]};
    job.options.time_count = 2;
    job.options.weights = &weights;
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark, run(&job));
}

/* Checks the points, and the outputs with `rows_each` for each. Reads the conditions into scratch.
 */
static sbdm_status_t take_points(job_t *job, const dfm_plan_t *plan, double time,
                                 int64_t rows_each) {
    sbdm_context_t *context = job->context;
    const dfm_transport_options_t *o = &job->options;
    job->segments = plan->course->segments;
    job->segment_count = plan->course->segment_count;
    job->in_user_units = true;
    SBI_TRY(sbi_check_input(context, "points", job->points, SBI_ANY, job->segments->dimension));
    const int64_t rows = sbi_size_product(job->points->rows, rows_each);
    if (o->weights)
        SBI_TRY(sbi_check_output(context, "weights", o->weights, rows, 1));
    if (o->growth_rates)
        SBI_TRY(sbi_check_output(context, "growth_rates", o->growth_rates, rows, 1));
    const bool own_starts =
        plan->options.keep_pairs && !o->conditions && time == job->segments->times[0];
    return sbi_read_conditions(context, &context->scratch, conditioning_of(job), job->points->rows,
                               o->labels, own_starts ? job->points : o->conditions,
                               &job->conditions);
}

/* Gives the course's own time for one that differs from it by rounding to float32. */
static double snap(const sbi_course_t *course, double time) {
    for (const sbi_segment_t *s = course->segments;
         isfinite(time) && s < course->segments + course->segment_count; s++)
        for (int end = 0; end < 2; end++)
            if (fabs(time - s->times[end]) < MOST_ROUNDING * sbi_duration(s) &&
                sbi_same_float(time, s->times[end]))
                return s->times[end];
    return time;
}

static sbdm_status_t read_times(sbdm_context_t *context, const sbi_course_t *course,
                                dfm_transport_options_t *o) {
    const double whole_way[] = {course->segments->times[0],
                                course->segments[course->segment_count - 1].times[1]};
    if (!o->times && o->time_count != 0)
        return SBI_REFUSE(context, "times is NULL, but time_count is not 0");
    const double *given = o->times ? o->times : whole_way;
    o->time_count = o->times ? o->time_count : 2;
    SBI_TRY(sbi_check_integer(context, "time_count", o->time_count, 2, SBI_MAX_STEPS / 2));
    double *times = sbi_scratch(context, o->time_count, sizeof *times);
    if (!times)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t k = 0; k < o->time_count; k++)
        times[k] = snap(course, given[k]);
    o->times = times;
    return sbi_check_times(context, times, o->time_count,
                           isless(times[1], times[0]) ? SBI_FALLING : SBI_RISING, whole_way[0],
                           whole_way[1]);
}

sbdm_status_t sbi_read_transport_options(sbdm_context_t *context,
                                         const dfm_transport_options_t *given,
                                         dfm_transport_options_t *o) {
    SBI_TRY(sbi_read_options(context, "options", given, &DEFAULTS, o, &o->explicit_zeros));
    return sbi_check_first_sample(context, o->first_sample);
}

static sbdm_status_t transport(job_t *job, const dfm_plan_t *plan,
                               const dfm_transport_options_t *given) {
    sbdm_context_t *context = job->context;
    dfm_transport_options_t *o = &job->options;
    SBI_TRY(sbi_read_transport_options(context, given, o));
    SBI_TRY(read_times(context, plan->course, o));
    const bool backward = o->times[1] < o->times[0];
    SBI_TRY(sbi_check_integer(context, "steps", o->steps, 0,
                              (SBI_MAX_STEPS - o->time_count) / plan->course->segment_count));
    SBI_TRY(sbi_check_integer(context, "draws", o->draws, 1, INT32_MAX));
    SBI_TRY(sbi_check_integer(context, "keep", o->keep, SBDM_KEEP_END, SBDM_KEEP_PATH));
    SBI_TRY(sbi_require_drift(context, plan,
                              backward || o->deterministic ? DFM_BACKWARD : DFM_FORWARD));
    const int64_t rows_each = o->draws * (o->keep == SBDM_KEEP_PATH ? o->time_count : 1);
    SBI_TRY(take_points(job, plan, o->times[0], rows_each));
    SBI_TRY(sbi_check_output(context, "result", job->result,
                             sbi_size_product(job->points->rows, rows_each), job->points->columns));
    if (o->energy)
        SBI_TRY(sbi_check_output(context, "energy", o->energy, job->points->rows * o->draws, 1));
    o->seed = sbi_take_seed(context, o->seed, o->first_sample);
    return run(job);
}

sbdm_status_t dfm_plan_transport(sbdm_context_t *context, const dfm_plan_t *plan,
                                 const sbdm_input_t *points, const dfm_transport_options_t *options,
                                 const sbdm_output_t *result) {
    SBI_TRY(sbi_require_drift(context, plan, DFM_FORWARD));
    job_t job = {context, .points = points, .result = result};
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark, transport(&job, plan, options));
}

/* A probe is a route of one step, of no length. */
typedef struct {
    job_t job;
    sbi_stride_t stride;
    int64_t slots[2];
    sbi_per_worker_t tiles;
} probe_t;

static sbdm_status_t probe_tile(void *argument, int64_t index, int worker) {
    probe_t *probe = argument;
    job_t *job = &probe->job;
    const sbi_segment_t *segment = job->route.first;
    const int64_t d = segment->dimension, first = index * job->tiling.rows;
    const int64_t rows = sbi_min(job->tiling.rows, job->points->rows - first);
    float *state = sbi_worker_block(&probe->tiles, worker);
    const sbi_sample_tile_t tile = {first, rows, worker, state, state + rows * d};
    SBI_TRY(begin(job, &tile));
    SBI_TRY(field(job, &tile, 0));
    double *row = notes_of(job, worker).row, *way = row + 2 * d;
    for (int64_t i = 0; i < rows; i++) {
        sbi_frame_leave(job->drifts[0]->frame, tile.values + i * d, row, row + d);
        follow_mean(job, segment, first + i, 0, row + d);
        for (int64_t k = 0; k < d; k++)
            row[k] = (segment->unit * row[k] + way[k]) / sbi_duration(segment);
        SBI_TRY(sbi_write_row(job->context, job->result, first + i, row));
    }
    return SBDM_OK;
}

static sbdm_status_t run_probe(probe_t *probe, const dfm_plan_t *plan, double time) {
    job_t *job = &probe->job;
    SBI_TRY(take_points(job, plan, time, 1));
    SBI_TRY(sbi_check_output(job->context, "drift", job->result, job->points->rows,
                             job->points->columns));
    SBI_TRY(prepare(job, job->points->rows));
    SBI_TRY(sbi_per_worker(job->context, job->tiling.workers,
                           2 * job->tiling.rows * job->points->columns, sizeof(float),
                           &probe->tiles));
    return sbi_parallel(job->context, job->tiling.concurrent, job->tiling.count, probe_tile, probe);
}

sbdm_status_t dfm_plan_field(sbdm_context_t *context, const dfm_plan_t *plan,
                             dfm_direction_t direction, double time, const sbdm_input_t *points,
                             const sbdm_input_t *labels, const sbdm_input_t *conditions,
                             const sbdm_output_t *drift, const sbdm_output_t *growth_rates) {
    SBI_TRY(sbi_require_drift(context, plan, direction));
    const sbi_course_t *course = plan->course;
    time = snap(course, time);
    SBI_TRY(sbi_check_real(context, "time", time, course->segments->times[0],
                           course->segments[course->segment_count - 1].times[1]));
    double s;
    const sbi_segment_t *segment =
        sbi_segment_at(course->segments, course->segment_count, direction, time, &s);
    if (s >= 1)
        return SBI_REFUSE(context, "time is %g, where this drift ends and is singular", time);
    probe_t probe = {{context, .points = points, .options = DEFAULTS, .result = drift},
                     {0, s, s, 0},
                     .slots = {0, -1}};
    probe.job.options.labels = labels;
    probe.job.options.conditions = conditions;
    probe.job.options.growth_rates = growth_rates;
    probe.job.route = (sbi_route_t){direction, segment, 1, 1, &probe.stride, .slots = probe.slots};
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark, run_probe(&probe, plan, time));
}

sbdm_status_t dfm_plan_drift(sbdm_context_t *context, const dfm_plan_t *plan,
                             dfm_direction_t direction, double time, const sbdm_input_t *points,
                             const sbdm_output_t *drift) {
    return dfm_plan_field(context, plan, direction, time, points, NULL, NULL, drift, NULL);
}
