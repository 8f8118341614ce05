/* Times the built-in network inside a real fit, and then inside real sampling calls. */
#include "run.h"

#include <math.h>

enum {
    DATA_ROWS = 10000,
    REPEATS = 5, /* each figure is the best of this many, after one to warm up */
};

static const option_t OPTIONS[] = {
    {"dim", "D", "columns of the data", true},
    {"width", "W", "of the network", true},
    {"blocks", "L", "residual blocks", true},
    {"batch", "B", "rows in a training step", true},
    {"count", "N", "samples in the timed batch", true},
    {"steps", "K", "stochastic steps for each sample", true},
    {0},
};

typedef struct {
    int64_t lap_steps;
    double lap_start;
    double best_lap;
} stopwatch_t;

/* Ends the fit after the last lap, so that the learning rate is still high throughout. */
static int32_t time_laps(void *user, const sbdm_progress_t *progress) {
    stopwatch_t *watch = user;
    if (progress->stage != SBDM_STAGE_TRAINING || progress->done % watch->lap_steps != 0)
        return 0;
    const double now = seconds_now();
    if (progress->done > watch->lap_steps)
        watch->best_lap = fmin(watch->best_lap, now - watch->lap_start);
    watch->lap_start = now;
    return progress->done == (REPEATS + 1) * watch->lap_steps;
}

static double time_training(run_t *run, sbdm_model_t *model, int64_t columns, double weights) {
    const sbdm_output_t *data = run_allocate(run, DATA_ROWS, columns, SBDM_FLOAT32);
    const sbdm_noise_options_t noise = {
        .size = sizeof noise, .seed = run->seed, .explicit_zeros = 1};
    run_check(run, sbdm_noise_uniform(run->context, &noise, data));
    sbdm_training_options_t options;
    sbdm_training_options_init(&options, sizeof options);
    options.seed = run->seed;
    options.batch_rows = argument_integer(&run->arguments, "batch", 2, 1 << 20, 0);
    options.validation_share = 0; /* keeps the last weights, never the zeros of the start */
    stopwatch_t watch = {.best_lap = INFINITY};
    watch.lap_steps = (int64_t)fmin(200, fmax(10, 2e10 / (weights * (double)options.batch_rows)));
    options.steps = 100 * watch.lap_steps;

    sbdm_context_set_progress(run->context, time_laps, &watch);
    const sbdm_status_t status =
        sbdm_model_fit(run->context, model, run_as_input(run, data), NULL, &options);
    sbdm_context_set_progress(run->context, NULL, NULL);
    run_check(run, status == SBDM_CANCELLED ? SBDM_OK : status);
    return watch.best_lap / (double)watch.lap_steps;
}

static double time_sampling(run_t *run, const sbdm_model_t *model, int64_t count) {
    const sbdm_output_t *samples =
        run_allocate(run, count, sbdm_model_columns(model), SBDM_FLOAT32);
    sbdm_sample_options_t options;
    sbdm_sample_options_init(&options, sizeof options);
    options.seed = run->seed;
    options.steps = argument_integer(&run->arguments, "steps", 1, 1 << 20, 0);
    double best = INFINITY;
    for (int repeat = 0; repeat <= REPEATS; repeat++) {
        const double start = seconds_now();
        run_check(run, sbdm_model_sample(run->context, model, NULL, &options, samples));
        if (repeat > 0)
            best = fmin(best, seconds_now() - start);
    }
    return best;
}

static void time_network(run_t *run) {
    const int64_t columns = argument_integer(&run->arguments, "dim", 1, 1 << 20, 0);
    const int64_t count = argument_integer(&run->arguments, "count", 1, INT64_C(1) << 40, 0);
    sbdm_network_options_t network;
    sbdm_network_options_init(&network, sizeof network);
    network.width = (int32_t)argument_integer(&run->arguments, "width", 1, INT32_MAX, 0);
    network.blocks = (int32_t)argument_integer(&run->arguments, "blocks", 1, INT32_MAX, 0);
    sbdm_model_options_t options;
    sbdm_model_options_init(&options, sizeof options);
    options.network = &network;
    sbdm_model_t *model;

    const double weights =
        2.0 * network.width * ((double)columns + (double)network.blocks * network.width);
    network.optimizer = SBDM_OPTIMIZER_SOAP;
    run_check(run, sbdm_model_create(run->context, &options, &model));
    run_figure(run, "soap_step_seconds", time_training(run, model, columns, weights));
    sbdm_model_destroy(model);
    /* This step is the work that a framework's is. */
    network.optimizer = SBDM_OPTIMIZER_ADAMW;
    run_check(run, sbdm_model_create(run->context, &options, &model));
    run_figure(run, "train_step_seconds", time_training(run, model, columns, weights));
    run_figure(run, "sample_seconds", time_sampling(run, model, count));
    run_figure(run, "one_sample_seconds", time_sampling(run, model, 1));
    sbdm_model_destroy(model);
}

const command_t NETWORK = {"network", "time the built-in network, with AdamW and with SOAP",
                           OPTIONS, time_network, false};
