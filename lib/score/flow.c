/* In u = ln ς the flow is dX/du = −½ s² r, and structure at any scale is about one unit wide. A
 * path that runs between two modes turns sharply, though, so each row adapts its own steps. They
 * are Dormand and Prince's pair of orders 5 and 4, whose last slope is the next step's first.
 *
 * A fitted score is not known below last_time. There the flow only scales by a, which makes the
 * density that of the data blurred by that much noise. A pretrained one takes an Euler step. */
#include "score/flow.h"

#include "core/matrix.h"
#include "core/sized.h"
#include "process/ou.h"
#include "random/noise.h"

#include <string.h>

enum {
    MOST_EXACT_DIMENSIONS = 16,
    DEFAULT_PROBES = 8,
    STAGES = 6,
};

/* Each worker has this many arrays of states. */
enum {
    STATE,
    TRIAL,
    FIRST_SLOPE,
    NEXT_SLOPE = FIRST_SLOPE + STAGES,
    STATES
};

/* And this many tiles of floats, and then the probes. */
enum {
    POINTS,
    SCORES,
    PRODUCTS,
    PROBES
};

/* Of one step. A whole path errs by a few times as much, which is far below a fit's own error, or
 * that of random probes. */
static const double TOLERANCE = 1e-5, DENSITY_TOLERANCE = 1e-4, PROBED_TOLERANCE = 1e-3;
static const double LONGEST_STEP = 1, SHORTEST_STEP = 1e-3;

void sbdm_flow_options_init(sbdm_flow_options_t *options, size_t size) {
    sbi_sized_init(options, size, NULL, 0);
}

sbdm_status_t sbi_flow_read_options(sbdm_context_t *context, const sbdm_flow_options_t *given,
                                    int64_t d, bool with_divergence, sbi_flow_t *flow) {
    sbdm_flow_options_t *o = &flow->options;
    *o = (sbdm_flow_options_t){.size = sizeof *o};
    SBI_TRY(sbi_sized_read(context, "options", given, o));
    SBI_TRY(sbi_check_first_sample(context, o->first_sample));
    SBI_TRY(sbi_check_real(context, "tolerance", o->tolerance, 0, 1));
    if (o->probes != 0)
        SBI_TRY(sbi_check_integer(context, "probes", o->probes, d > 1 ? 2 : 1, SBI_MAX_STEPS));
    if (o->probes == 0)
        o->probes = d <= MOST_EXACT_DIMENSIONS ? d : DEFAULT_PROBES;
    flow->exact = o->probes >= d;
    if (o->tolerance == 0)
        o->tolerance = !with_divergence ? TOLERANCE
                       : flow->exact    ? DENSITY_TOLERANCE
                                        : PROBED_TOLERANCE;
    o->probes = with_divergence ? sbi_min(o->probes, d) : 0;
    return SBDM_OK;
}

sbdm_status_t sbi_flow_init(const sbi_evaluator_t *evaluator, sbi_flow_t *flow) {
    sbdm_context_t *context = evaluator->context;
    const sbi_tiling_t tiling = evaluator->tiling;
    const int64_t d = evaluator->diffusion->dimension;
    flow->evaluator = evaluator;
    SBI_TRY(sbi_per_worker(context, tiling.workers, STATES * tiling.rows * sbi_flow_stride(flow),
                           sizeof(double), &flow->states));
    SBI_TRY(
        sbi_per_worker(context, tiling.workers, 3 * tiling.rows, sizeof(double), &flow->clocks));
    SBI_TRY(sbi_per_worker(context, tiling.workers, tiling.rows, sizeof(int64_t), &flow->origins));
    return sbi_per_worker(
        context, tiling.workers,
        sbi_size_product(PROBES + (flow->exact ? 1 : flow->options.probes), tiling.rows * d),
        sizeof(float), &flow->floats);
}

typedef struct {
    const sbi_flow_t *flow;
    int worker;
    int64_t room; /* in each array, in rows */
    int64_t rows; /* that are still on their way; those that have arrived lie behind them */
    int64_t dimension;
    float *floats;
    double *states;
    double *places, *steps, *times; /* by row; the first two are in u */
} tile_t;

static float *floats_of(const tile_t *tile, int64_t which) {
    return tile->floats + which * tile->room * tile->dimension;
}

/* Random signs stay the same along a path, so each probe gives one estimate of the whole integral.
 */
static void draw_probes(const tile_t *tile, int64_t first) {
    const sbdm_flow_options_t *o = &tile->flow->options;
    for (int64_t p = 0; p < o->probes; p++) {
        float *probe = floats_of(tile, PROBES + p);
        sbi_kernels(tile->flow->evaluator->context->isa)
            ->normals(sbi_counter(o->seed, SBI_STREAM_DIRECTIONS, o->first_sample + first, p),
                      tile->rows, tile->dimension, probe);
        for (int64_t i = 0; i < tile->rows * tile->dimension; i++)
            probe[i] = probe[i] < 0 ? -1 : 1;
    }
}

static const float *probe_of(const tile_t *tile, int64_t p) {
    if (!tile->flow->exact)
        return floats_of(tile, PROBES + p);
    float *axis =
        memset(floats_of(tile, PROBES), 0, (size_t)(tile->rows * tile->dimension) * sizeof(float));
    for (int64_t i = 0; i < tile->rows; i++)
        axis[i * tile->dimension + p] = 1;
    return axis;
}

/* The slope in u at the tile's times: of the point, and of each probe's integral of vᵀ ∇r v. Those
 * cost most of the time, and are 0 unless `with_probes`. */
static sbdm_status_t find_slope(const tile_t *tile, const double *state, bool with_probes,
                                double *slope) {
    const sbi_times_t time = {tile->times, true};
    const sbi_evaluator_t *evaluator = tile->flow->evaluator;
    const int64_t d = tile->dimension, stride = sbi_flow_stride(tile->flow);
    float *points = floats_of(tile, POINTS), *scores = floats_of(tile, SCORES),
          *products = floats_of(tile, PRODUCTS);
    for (int64_t i = 0; i < tile->rows; i++)
        sbi_narrow(d, state + i * stride, points + i * d);
    const int64_t probes = with_probes ? tile->flow->options.probes : 0;
    if (probes == 0) {
        memset(slope, 0, (size_t)(tile->rows * stride) * sizeof *slope);
        SBI_TRY(sbi_evaluator_score(evaluator, tile->worker, tile->rows, time, points, scores));
    }
    for (int64_t p = 0; p < probes; p++) {
        const float *probe = probe_of(tile, p);
        SBI_TRY(sbi_evaluator_derivative(evaluator, tile->worker, tile->rows, time, points,
                                         p == 0 ? scores : NULL, probe, products));
        for (int64_t i = 0; i < tile->rows; i++) {
            double sum = 0;
            for (int64_t j = i * d; j < (i + 1) * d; j++)
                sum += (double)probe[j] * products[j];
            slope[i * stride + d + p] = sum;
        }
    }
    for (int64_t i = 0; i < tile->rows; i++) {
        const double factor = 0.5 * expm1(-2 * tile->times[i]);
        sbi_widen(d, scores + i * d, slope + i * stride);
        for (int64_t j = i * stride; j < (i + 1) * stride; j++)
            slope[j] *= factor;
    }
    return SBDM_OK;
}

static double *states_of(const tile_t *tile, int64_t which) {
    return tile->states + which * tile->room * sbi_flow_stride(tile->flow);
}

static void set_times(const tile_t *tile, double share_of_step) {
    for (int64_t i = 0; i < tile->rows; i++)
        tile->times[i] = sbi_time_at_level(exp(tile->places[i] + share_of_step * tile->steps[i]));
}

/* Fills each stage's slope. The last trial is the next state. */
static sbdm_status_t try_steps(const tile_t *tile) {
    static const double places[STAGES] = {1.0 / 5, 3.0 / 10, 4.0 / 5, 8.0 / 9, 1, 1};
    static const double weights[STAGES][STAGES] = {
        {1.0 / 5},
        {3.0 / 40, 9.0 / 40},
        {44.0 / 45, -56.0 / 15, 32.0 / 9},
        {19372.0 / 6561, -25360.0 / 2187, 64448.0 / 6561, -212.0 / 729},
        {9017.0 / 3168, -355.0 / 33, 46732.0 / 5247, 49.0 / 176, -5103.0 / 18656},
        {35.0 / 384, 0, 500.0 / 1113, 125.0 / 192, -2187.0 / 6784, 11.0 / 84}};
    const int64_t stride = sbi_flow_stride(tile->flow);
    double *trial = states_of(tile, TRIAL);
    for (int stage = 0; stage < STAGES; stage++) {
        memcpy(trial, tile->states, (size_t)(tile->rows * stride) * sizeof *trial);
        for (int k = 0; k <= stage; k++) {
            const double *slope = states_of(tile, FIRST_SLOPE + k);
            for (int64_t i = 0; i < tile->rows; i++)
                for (int64_t j = i * stride; j < (i + 1) * stride; j++)
                    trial[j] += weights[stage][k] * tile->steps[i] * slope[j];
        }
        set_times(tile, places[stage]);
        /* The first of these has no weight in either order, and no stage reads the integrals. */
        SBI_TRY(find_slope(tile, trial, stage > 0, states_of(tile, FIRST_SLOPE + stage + 1)));
    }
    return SBDM_OK;
}

/* Takes the row's step if it was accurate, and chooses its next one, which is 0 at the end. */
static void review_step(const tile_t *tile, int64_t row, double end) {
    static const double weights[STAGES + 1] = {
        71.0 / 57600, 0, -71.0 / 16695, 71.0 / 1920, -17253.0 / 339200, 22.0 / 525, -1.0 / 40};
    const int64_t stride = sbi_flow_stride(tile->flow), at = row * stride;
    const double *next_slope = states_of(tile, NEXT_SLOPE) + at;
    const double step = fabs(tile->steps[row]), spread = sbi_ou_at(tile->times[row]).s;
    double squares = 0, divergence = 0;
    for (int64_t j = 0; j < stride; j++) {
        double miss = 0;
        for (int k = 0; k <= STAGES; k++)
            miss += weights[k] * states_of(tile, FIRST_SLOPE + k)[at + j];
        squares += j < tile->dimension ? sbi_square(miss / spread) : 0;
        divergence += j < tile->dimension ? 0 : miss;
    }
    divergence /= tile->flow->exact ? 1 : fmax(1, (double)tile->flow->options.probes);
    const double error =
        step * sqrt(squares + divergence * divergence) / tile->flow->options.tolerance;
    /* A row that is not finite runs on to its end, and fails there. */
    if (!(error > 1) || step <= SHORTEST_STEP) {
        memcpy(tile->states + at, states_of(tile, TRIAL) + at, (size_t)stride * sizeof(double));
        memcpy(states_of(tile, FIRST_SLOPE) + at, next_slope, (size_t)stride * sizeof(double));
        tile->places[row] =
            step >= fabs(end - tile->places[row]) ? end : tile->places[row] + tile->steps[row];
    }
    const double wanted = step * fmax(0.2, 0.85 / fmax(pow(error, 0.2), 0.85 / 3)),
                 left = end - tile->places[row];
    tile->steps[row] =
        copysign(fmin(fabs(left), fmin(LONGEST_STEP, fmax(SHORTEST_STEP, wanted))), left);
}

static void swap_rows(const tile_t *tile, int64_t i, int64_t j) {
    const size_t bytes = (size_t)sbi_flow_stride(tile->flow) * sizeof(double);
    sbi_swap_entries(states_of(tile, STATE), bytes, i, j);
    sbi_swap_entries(states_of(tile, FIRST_SLOPE), bytes, i, j);
    sbi_swap_entries(tile->places, sizeof(double), i, j);
    sbi_swap_entries(tile->steps, sizeof(double), i, j);
    for (int64_t p = 0; !tile->flow->exact && p < tile->flow->options.probes; p++)
        sbi_swap_entries(floats_of(tile, PROBES + p), (size_t)tile->dimension * sizeof(float), i,
                         j);
    sbi_evaluator_swap_rows(tile->flow->evaluator, tile->worker, i, j);
}

/* From time 0 to last_time with a sign of 1, and back with −1. The rows stand at last_time. */
static sbdm_status_t cross_the_gap(const tile_t *tile, double sign) {
    const sbi_evaluator_t *e = tile->flow->evaluator;
    const int64_t stride = sbi_flow_stride(tile->flow);
    const double time = e->span.last_time, scale = exp(-sign * time),
                 span = sign * time / -expm1(-2 * time);
    double *states = tile->states, *slope = states_of(tile, FIRST_SLOPE);
    set_times(tile, 0);
    if (e->diffusion->pretrained)
        SBI_TRY(find_slope(tile, states, true, slope));
    for (int64_t i = 0; i < tile->rows * stride; i++)
        states[i] = e->diffusion->pretrained       ? states[i] + span * slope[i]
                    : i % stride < tile->dimension ? scale * states[i]
                                                   : states[i];
    return SBDM_OK;
}

double sbi_flow_log_scale(const sbi_flow_t *flow, int64_t numbers) {
    const sbi_evaluator_t *e = flow->evaluator;
    return e->diffusion->pretrained ? 0 : -(double)numbers * e->span.last_time;
}

sbdm_status_t sbi_flow_run(const sbi_flow_t *flow, int worker, int64_t first, int64_t rows,
                           bool to_noise) {
    const sbi_evaluator_t *e = flow->evaluator;
    double *clocks = sbi_worker_block(&flow->clocks, worker);
    int64_t *origins = sbi_worker_block(&flow->origins, worker);
    tile_t tile = {flow,
                   worker,
                   rows,
                   rows,
                   e->diffusion->dimension,
                   sbi_worker_block(&flow->floats, worker),
                   sbi_flow_state(flow, worker),
                   clocks,
                   clocks + rows,
                   clocks + 2 * rows};
    const double ends[2] = {log(sbi_level_at(e->span.last_time)),
                            log(sbi_level_at(e->span.horizon))};
    const double start = ends[!to_noise], end = ends[to_noise];
    for (int64_t i = 0; i < rows; i++) {
        tile.places[i] = start;
        tile.steps[i] = copysign(fmin(fabs(end - start), LONGEST_STEP / 2), end - start);
    }
    if (!flow->exact)
        draw_probes(&tile, first);
    if (to_noise)
        SBI_TRY(cross_the_gap(&tile, 1));
    set_times(&tile, 0);
    SBI_TRY(find_slope(&tile, tile.states, true, states_of(&tile, FIRST_SLOPE)));
    while (tile.rows > 0) {
        SBI_TRY(try_steps(&tile));
        for (int64_t i = tile.rows - 1; i >= 0; i--) {
            review_step(&tile, i, end);
            if (tile.steps[i] == 0) {
                origins[--tile.rows] = i;
                swap_rows(&tile, i, tile.rows);
            }
        }
    }
    for (; tile.rows < rows; tile.rows++)
        swap_rows(&tile, origins[tile.rows], tile.rows);
    return to_noise ? SBDM_OK : cross_the_gap(&tile, -1);
}
