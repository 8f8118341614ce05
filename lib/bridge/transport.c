#include "bridge/transport.h"

#include "bridge/drift.h"
#include "bridge/route.h"
#include "core/sized.h"
#include "process/times.h"
#include "random/noise.h"
#include "sampler/integrate.h"

#include <string.h>

static const double WHOLE_WAY[] = {0, 1};
static const dfm_transport_options_t DEFAULTS = {.size = sizeof DEFAULTS,
                                                 .seed = SBDM_SEED_NEXT,
                                                 .draws = 1,
                                                 .steps = SBI_BRIDGE_STEPS,
                                                 .explicit_zeros = 1};

typedef struct {
    sbdm_context_t *context;
    const sbi_bridge_t *bridge;
    const sbdm_input_t *points;
    bool in_user_units; /* otherwise in the populations' */
    dfm_transport_options_t options;
    sbi_route_t route;
    sbi_tiling_t tiling;
    sbi_drift_t drift;
    sbi_drift_t opposite; /* for the flow */
    float *mean_drift;    /* the mean's velocity, in the frame */
    sbi_per_worker_t rows;
    sbi_per_worker_t opposite_tiles;
    sbi_per_worker_t energies;
} job_t;

void dfm_transport_options_init(dfm_transport_options_t *options, size_t size) {
    sbi_sized_init(options, size, &DEFAULTS, sizeof DEFAULTS);
}

static double mean_at(const job_t *job, double s, int64_t k) {
    const double from = job->bridge->populations[job->route.direction].mean[k];
    const double to = job->bridge->populations[sbi_reverse(job->route.direction)].mean[k];
    return s < 1 ? from + s * (to - from) : to;
}

static sbdm_status_t begin(void *owner, const sbi_tile_t *tile) {
    const job_t *job = owner;
    const int64_t d = job->bridge->dimension;
    double *row = sbi_worker_block(&job->rows, tile->worker);
    for (int64_t i = 0; i < tile->rows; i++) {
        sbi_read_row(job->points, (tile->first + i) / job->options.draws, row);
        for (int64_t k = 0; job->in_user_units && k < d; k++)
            row[k] = (row[k] - mean_at(job, job->route.times[0], k)) / job->bridge->sigma;
        sbi_frame_enter(job->drift.frame, row, tile->state + i * d, row + d);
    }
    memset(sbi_worker_block(&job->energies, tile->worker), 0, (size_t)tile->rows * sizeof(double));
    return SBDM_OK;
}

static void decode(void *owner, const sbi_tile_t *tile, int64_t row, int64_t steps_taken,
                   double *values) {
    const job_t *job = owner;
    const int64_t d = job->bridge->dimension;
    if (steps_taken == 0) {
        sbi_read_row(job->points, (tile->first + row) / job->options.draws, values);
        return;
    }
    sbi_frame_leave(job->drift.frame, tile->state + row * d, values,
                    sbi_worker_block(&job->rows, tile->worker));
    for (int64_t k = 0; job->in_user_units && k < d; k++)
        values[k] = mean_at(job, job->route.times[steps_taken], k) + job->bridge->sigma * values[k];
}

static void change_frame(const job_t *job, int worker, const sbi_frame_t *from,
                         const sbi_frame_t *to, int64_t rows, const float *given, float *result) {
    const int64_t d = job->bridge->dimension;
    double *row = sbi_worker_block(&job->rows, worker);
    for (int64_t i = 0; i < rows; i++) {
        sbi_frame_leave(from, given + i * d, row, row + d);
        sbi_frame_enter(to, row, result + i * d, row + d);
    }
}

/* The flow's velocity is half the difference of the two drifts. The opposite one is singular where
 * this one starts, so there it is taken a moment later. */
static sbdm_status_t turn_to_flow(const job_t *job, const sbi_tile_t *tile, double s) {
    const int64_t count = tile->rows * job->bridge->dimension;
    float *points = sbi_worker_block(&job->opposite_tiles, tile->worker), *values = points + count;
    const double opposite_time = fmin(1 - s, 1 - job->opposite.frame->clock.last_step / 4);
    change_frame(job, tile->worker, job->drift.frame, job->opposite.frame, tile->rows, tile->state,
                 points);
    SBI_TRY(sbi_drift_evaluate(&job->opposite, tile->worker, tile->rows, opposite_time, points,
                               values));
    change_frame(job, tile->worker, job->opposite.frame, job->drift.frame, tile->rows, values,
                 values);
    for (int64_t i = 0; i < count; i++)
        tile->values[i] = 0.5f * (tile->values[i] - values[i]);
    return SBDM_OK;
}

static sbdm_status_t add_energy(const job_t *job, const sbi_tile_t *tile, int64_t step) {
    const int64_t d = job->bridge->dimension;
    const double weight =
        (job->route.times[step + 1] - job->route.times[step]) * sbi_square(job->bridge->sigma);
    double *energies = sbi_worker_block(&job->energies, tile->worker);
    for (int64_t i = 0; i < tile->rows; i++) {
        for (int64_t k = 0; k < d; k++)
            energies[i] +=
                weight * sbi_square((double)tile->values[i * d + k] + job->mean_drift[k]);
        if (step + 1 == job->route.step_count)
            SBI_TRY(
                sbi_write_row(job->context, job->options.energy, tile->first + i, &energies[i]));
    }
    return SBDM_OK;
}

static sbdm_status_t field(void *owner, const sbi_tile_t *tile, int64_t step) {
    const job_t *job = owner;
    const double s = job->route.times[step];
    SBI_TRY(
        sbi_drift_evaluate(&job->drift, tile->worker, tile->rows, s, tile->state, tile->values));
    if (job->options.deterministic)
        SBI_TRY(turn_to_flow(job, tile, s));
    return job->options.energy ? add_energy(job, tile, step) : SBDM_OK;
}

/* The route's direction has been set. */
static sbdm_status_t prepare(job_t *job, int64_t samples) {
    sbdm_context_t *context = job->context;
    const int64_t d = job->bridge->dimension;
    const dfm_direction_t direction = job->route.direction;
    const sbi_tiling_t tiling = job->tiling = sbi_drift_tiling(context, job->bridge, samples);
    SBI_TRY(sbi_drift_init(context, job->bridge, direction, tiling, &job->drift));
    SBI_TRY(sbi_per_worker(context, tiling.workers, 2 * d, sizeof(double), &job->rows));
    SBI_TRY(sbi_per_worker(context, tiling.workers, tiling.rows, sizeof(double), &job->energies));
    job->mean_drift = sbi_scratch(context, d, sizeof *job->mean_drift);
    if (!job->mean_drift)
        return SBDM_OUT_OF_MEMORY;
    double *row = sbi_worker_block(&job->rows, 0);
    for (int64_t k = 0; k < d; k++)
        row[k] = (mean_at(job, 1, k) - mean_at(job, 0, k)) / job->bridge->sigma;
    sbi_frame_enter(job->drift.frame, row, job->mean_drift, row + d);
    if (!job->options.deterministic)
        return SBDM_OK;
    SBI_TRY(sbi_drift_init(context, job->bridge, sbi_reverse(direction), tiling, &job->opposite));
    return sbi_per_worker(context, tiling.workers, 2 * tiling.rows * d, sizeof(float),
                          &job->opposite_tiles);
}

static sbdm_status_t run(job_t *job, const sbdm_output_t *result) {
    const dfm_transport_options_t *options = &job->options;
    const int64_t samples = job->points->rows * options->draws;
    SBI_TRY(sbi_route(job->context, job->bridge, options, &job->route));
    SBI_TRY(prepare(job, samples));
    uint64_t start_bits;
    memcpy(&start_bits, &job->route.times[0], sizeof start_bits);
    const sbi_integration_t integration = {
        .steps = job->route.steps,
        .step_count = job->route.step_count,
        .noise_scales = job->route.noise_scales,
        .dimension = job->bridge->dimension,
        .seed = sbi_derive_seed(options->seed, 2 * start_bits + job->route.direction),
        .first_sample = options->first_sample,
        .result = result,
        .samples = samples,
        .rows_per_sample = result->rows / samples,
        .slots = job->route.slots,
        .tiling = job->tiling,
        .owner = job,
        .begin = begin,
        .field = field,
        .decode = decode};
    return sbi_integrate(job->context, &integration);
}

sbdm_status_t sbi_move(sbdm_context_t *context, const sbi_bridge_t *bridge,
                       dfm_direction_t direction, double from, double to, uint64_t seed,
                       int64_t count, const float *starts, float *ends) {
    const sbdm_input_t points = sbdm_input_f32(starts, count, bridge->dimension);
    const sbdm_output_t result = sbdm_output_f32(ends, count, bridge->dimension);
    job_t job = {context, bridge, &points, .options = DEFAULTS};
    job.options.seed = seed;
    job.options.times =
        (const double[]){sbi_own_time(direction, from), sbi_own_time(direction, to)};
    job.options.time_count = 2;
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark, run(&job, &result));
}

static sbdm_status_t read_options(sbdm_context_t *context, const dfm_plan_t *plan,
                                  const dfm_transport_options_t *given,
                                  dfm_transport_options_t *o) {
    SBI_TRY(sbi_read_options(context, "options", given, &DEFAULTS, o, &o->explicit_zeros));
    SBI_TRY(sbi_check_first_sample(context, o->first_sample));
    if (!o->times && o->time_count == 0) {
        o->times = WHOLE_WAY;
        o->time_count = 2;
    }
    const bool backward = o->times && o->time_count >= 2 && o->times[1] < o->times[0];
    SBI_TRY(sbi_check_times(context, o->times, o->time_count, backward ? SBI_FALLING : SBI_RISING,
                            0, 1));
    SBI_TRY(sbi_check_integer(context, "steps", o->steps, 1, SBI_MAX_STEPS - o->time_count));
    SBI_TRY(sbi_check_integer(context, "draws", o->draws, 1, INT32_MAX));
    SBI_TRY(sbi_check_integer(context, "keep", o->keep, SBDM_KEEP_END, SBDM_KEEP_PATH));
    return sbi_require_drift(context, plan,
                             backward || o->deterministic ? DFM_BACKWARD : DFM_FORWARD);
}

sbdm_status_t dfm_plan_transport(sbdm_context_t *context, const dfm_plan_t *plan,
                                 const sbdm_input_t *points, const dfm_transport_options_t *options,
                                 const sbdm_output_t *result) {
    job_t job = {context, .points = points, .in_user_units = true};
    SBI_TRY(read_options(context, plan, options, &job.options));
    job.bridge = plan->bridge;
    SBI_TRY(sbi_check_input(context, "points", points, SBI_ANY, job.bridge->dimension));
    const int64_t samples = sbi_size_product(points->rows, job.options.draws);
    const int64_t rows_each = job.options.keep == SBDM_KEEP_PATH ? job.options.time_count : 1;
    SBI_TRY(sbi_check_output(context, "result", result, sbi_size_product(samples, rows_each),
                             points->columns));
    if (job.options.energy)
        SBI_TRY(sbi_check_output(context, "energy", job.options.energy, samples, 1));
    job.options.seed = sbi_take_seed(context, job.options.seed, job.options.first_sample);
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark, run(&job, result));
}

typedef struct {
    job_t job;
    const sbdm_output_t *result;
    sbi_per_worker_t tiles;
} probe_t;

static sbdm_status_t probe_tile(void *argument, int64_t index, int worker) {
    probe_t *probe = argument;
    job_t *job = &probe->job;
    const int64_t d = job->bridge->dimension, first = index * job->tiling.rows;
    const int64_t rows = sbi_min(job->tiling.rows, job->points->rows - first);
    float *state = sbi_worker_block(&probe->tiles, worker);
    const sbi_tile_t tile = {first, rows, worker, state, state + rows * d};
    SBI_TRY(begin(job, &tile));
    SBI_TRY(field(job, &tile, 0));
    double *row = sbi_worker_block(&job->rows, worker);
    for (int64_t i = 0; i < rows; i++) {
        sbi_frame_leave(job->drift.frame, tile.values + i * d, row, row + d);
        for (int64_t k = 0; k < d; k++)
            row[k] = job->bridge->sigma * row[k] + (mean_at(job, 1, k) - mean_at(job, 0, k));
        SBI_TRY(sbi_write_row(job->context, probe->result, first + i, row));
    }
    return SBDM_OK;
}

static sbdm_status_t run_probe(probe_t *probe) {
    job_t *job = &probe->job;
    SBI_TRY(prepare(job, job->points->rows));
    SBI_TRY(sbi_per_worker(job->context, job->tiling.workers,
                           2 * job->tiling.rows * job->bridge->dimension, sizeof(float),
                           &probe->tiles));
    return sbi_parallel(job->context, job->tiling.concurrent, job->tiling.count, probe_tile, probe);
}

sbdm_status_t dfm_plan_drift(sbdm_context_t *context, const dfm_plan_t *plan,
                             dfm_direction_t direction, double time, const sbdm_input_t *points,
                             const sbdm_output_t *drift) {
    SBI_TRY(sbi_require_drift(context, plan, direction));
    SBI_TRY(sbi_check_real(context, "time", time, 0, 1));
    double s = sbi_own_time(direction, time);
    if (s == 1)
        return SBI_REFUSE(context, "time is %g, where this drift ends and is singular", time);
    SBI_TRY(sbi_check_input(context, "points", points, SBI_ANY, plan->bridge->dimension));
    SBI_TRY(sbi_check_output(context, "drift", drift, points->rows, points->columns));
    probe_t probe = {
        {context, plan->bridge, points, true, DEFAULTS, .route = {direction, .times = &s}},
        .result = drift};
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark, run_probe(&probe));
}
