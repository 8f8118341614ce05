/* Fits a diffusion model, and draws from it. */
#include "run.h"

#include <inttypes.h>
#include <stdlib.h>

static const option_t OPTIONS[] = {
    {"data", "FILE", "the rows to learn", true},
    {"count", "N", "how many samples to draw", true},
    {"condition", "FILE", "a condition for each row of the data", false},
    {"given", "FILE", "a condition for each sample, or one for all", false},
    {"train-steps", "N", "a budget of training steps", false},
    {"train-seconds", "S", "a budget of training time", false},
    {"steps", "N", "of the sampler", false},
    {0},
};

/* The library would refuse these too, but only after the fit. */
static void check_given(const sbdm_input_t *condition, const sbdm_input_t *given, int64_t count) {
    if (!condition != !given)
        quit(EXIT_REFUSED, "--condition and --given go together");
    if (given &&
        (given->columns != condition->columns || (given->rows != count && given->rows != 1)))
        quit(EXIT_REFUSED,
             "--given is %" PRId64 " × %" PRId64 ", but needs 1 or %" PRId64 " rows of %" PRId64
             " columns",
             given->rows, given->columns, count, condition->columns);
}

static void generate(run_t *run) {
    const arguments_t *arguments = &run->arguments;
    const sbdm_input_t *data = run_load(run, "data");
    const sbdm_input_t *condition = run_load(run, "condition"), *given = run_load(run, "given");
    const int64_t count = argument_integer(arguments, "count", 1, INT64_C(1) << 40, 0);
    check_given(condition, given, count);
    const sbdm_output_t *samples = run_allocate(run, count, data->columns, data->type);

    sbdm_training_options_t training;
    sbdm_training_options_init(&training, sizeof training);
    training.seed = run->seed;
    training.steps = argument_integer(arguments, "train-steps", 1, INT64_MAX, 0);
    training.seconds = argument_real(arguments, "train-seconds", 0);
    sbdm_sample_options_t sampling;
    sbdm_sample_options_init(&sampling, sizeof sampling);
    sampling.seed = run->seed;
    sampling.steps = argument_integer(arguments, "steps", 1, 1 << 20, sampling.steps);

    const double start = seconds_now();
    sbdm_model_t *model;
    run_check(run, sbdm_model_create(run->context, NULL, &model));
    run_check(run, sbdm_model_fit(run->context, model, data, condition, &training));
    const double fitted = seconds_now();
    run_check(run, sbdm_model_sample(run->context, model, given, &sampling, samples));
    run_figure(run, "fit_seconds", fitted - start);
    run_figure(run, "sample_seconds", seconds_now() - fitted);
    run_save(run, "samples", samples);

    sbdm_training_report_t report = {.size = sizeof report};
    run_check(run, sbdm_model_report(run->context, model, &report));
    run_count(run, "steps", report.steps);
    run_count(run, "best_step", report.best_step);
    run_figure(run, "first_loss", report.first_loss);
    run_figure(run, "best_loss", report.best_loss);
    run_text(run, "stop", sbdm_stop_string(report.stop));
    sbdm_model_destroy(model);
}

const command_t GENERATE = {"generate", "fit a diffusion model and draw from it", OPTIONS,
                            generate};
