/* Fits a diffusion model, and draws from it. */
#include "table.h"

#include <inttypes.h>
#include <stdlib.h>

static const option_t OPTIONS[] = {
    {"data", "FILE", "the rows to learn", false},
    {"load", "FILE", "a saved model, in place of the data", false},
    {"save", "FILE", "where to save the model", false},
    {"count", "N", "how many samples to draw", true},
    {"condition", "FILE", "a condition for each row of the data", false},
    {"given", "FILE", "conditions, which share the samples equally", false},
    {"score", "FILE", "rows whose log-density to write; --given is their condition too", false},
    {"categorical", "LIST", "the columns that hold codes, as 0,3,5", false},
    {"gaps", "yes|no", "whether NaN is a gap, which samples then have too", false},
    {"condition-categorical", "LIST", "the condition's columns that hold codes", false},
    {"weights", "FILE", "one for each row of the data", false},
    {"groups", "FILE", "an id for each row, such as a person's", false},
    {"train-steps", "N", "a budget of training steps", false},
    {"train-seconds", "S", "a budget of training time", false},
    {"steps", "N", "of the sampler", false},
    {"scheme", "NAME", "sde, ode, exponential or euler", false},
    {"grid", "NAME", "default, noise-level or uniform", false},
    {0},
};

/* The library would refuse these too, but only after the fit. */
static void check_given(int64_t condition_columns, const sbdm_input_t *given, int64_t count) {
    if ((condition_columns > 0) != (given != NULL))
        quit(EXIT_REFUSED, "--condition and --given go together");
    if (given && (given->columns != condition_columns || count % given->rows != 0))
        quit(EXIT_REFUSED,
             "--given is %" PRId64 " × %" PRId64 ", but needs rows that divide %" PRId64
             ", and %" PRId64 " columns",
             given->rows, given->columns, count, condition_columns);
}

static sbdm_sample_options_t sample_options(const run_t *run) {
    static const char *const schemes[] = {"sde", "ode", "exponential", "euler", NULL};
    static const char *const grids[] = {"default", "noise-level", "uniform", NULL};
    sbdm_sample_options_t options;
    sbdm_sample_options_init(&options, sizeof options);
    options.seed = run->seed;
    options.steps = argument_integer(&run->arguments, "steps", 1, 1 << 20, options.steps);
    options.scheme =
        (sbdm_scheme_t)argument_choice(&run->arguments, "scheme", schemes, options.scheme);
    options.grid = (sbdm_grid_t)argument_choice(&run->arguments, "grid", grids, 0);
    return options;
}

static void score(run_t *run, const sbdm_model_t *model, const sbdm_input_t *rows,
                  const sbdm_input_t *given) {
    const sbdm_output_t *log_density = run_allocate(run, rows->rows, 1, SBDM_FLOAT64);
    const sbdm_flow_options_t options = {.size = sizeof options, .seed = run->seed};
    const double start = seconds_now();
    run_check(
        run, sbdm_model_log_density(run->context, model, rows, given, &options, log_density, NULL));
    run_figure(run, "score_seconds", seconds_now() - start);
    run_save_vector(run, "log_density", log_density);
}

static void generate(run_t *run) {
    const arguments_t *arguments = &run->arguments;
    const bool fits = run_must_fit(run, "data");
    const sbdm_input_t *data = run_load(run, "data"), *condition = run_load(run, "condition");
    sbdm_model_t *model = fits ? table_model(run, data, condition) : NULL;
    if (!fits)
        run_check(run,
                  sbdm_model_load(run->context, argument_text(arguments, "load"), NULL, &model));
    const sbdm_input_t *given = run_load(run, "given"), *scored = run_load(run, "score");
    const int64_t count = argument_integer(arguments, "count", 1, INT64_C(1) << 40, 0);
    const int64_t columns = data ? data->columns : sbdm_model_columns(model);
    const int64_t condition_columns =
        data && condition ? condition->columns : sbdm_model_condition_columns(model);
    check_given(condition_columns, given, count);
    if (scored && given && given->rows != 1 && given->rows != scored->rows)
        quit(EXIT_REFUSED, "--given needs one row, or one for each row of --score");
    if (scored && scored->columns != columns)
        quit(EXIT_REFUSED, "--score and the data have different numbers of columns");
    const sbdm_output_t *samples =
        run_allocate(run, count, columns, data ? data->type : SBDM_FLOAT64);
    sbdm_training_options_t training = run_training_options(run);
    const sbdm_rows_t rows = table_rows(run, data ? data->rows : 0);
    training.rows = &rows;
    const sbdm_sample_options_t sampling = sample_options(run);

    const double start = seconds_now();
    if (data)
        run_check(run, sbdm_model_fit(run->context, model, data, condition, &training));
    run_figure(run, "fit_seconds", seconds_now() - start);
    if (argument_text(arguments, "save"))
        run_check(run, sbdm_model_save(run->context, model, argument_text(arguments, "save")));
    const double fitted = seconds_now();
    run_check(run, sbdm_model_sample(run->context, model, given, &sampling, samples));
    run_figure(run, "sample_seconds", seconds_now() - fitted);
    run_save(run, "samples", samples);
    if (scored)
        score(run, model, scored, given);

    table_describe(run, model);
    sbdm_model_destroy(model);
}

const command_t GENERATE = {"generate", "fit a diffusion model and draw from it", OPTIONS, generate,
                            false};
