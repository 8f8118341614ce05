/* Fits a bridge between two sets, and moves points along it. */
#include "npy.h"
#include "run.h"

#include <inttypes.h>
#include <string.h>

static const option_t OPTIONS[] = {
    {"x", "FILE", "source points", false},
    {"y", "FILE", "target points", false},
    {"load", "FILE", "a saved plan, in place of the points", false},
    {"save", "FILE", "where to save the plan", false},
    {"from", "FILE", "the points to move", true},
    {"sigma", "S", "the noise; by default, from the data's scale", false},
    {"time", "T", "also write the same paths at this time", false},
    {"a", "FILE", "source weights", false},
    {"b", "FILE", "target weights", false},
    {"method", "NAME", "matching, gaussian or potentials", false},
    {"coupling", "NAME", "entropic, independent or paired", false},
    {"rounds", "K", "alternating rounds after the first fit", false},
    {"train-steps", "N", "a budget of steps for each training", false},
    {"train-seconds", "S", "a budget of time for each training", false},
    {0},
};

static sbdm_status_t fit(run_t *run, const sbdm_input_t *const sets[4], dfm_plan_t **plan) {
    static const char *const methods[] = {"matching", "gaussian", "potentials", NULL};
    static const char *const couplings[] = {"entropic", "independent", "paired", NULL};
    const arguments_t *arguments = &run->arguments;
    const double sigma = argument_real(arguments, "sigma", 0);
    const int64_t rounds = argument_integer(arguments, "rounds", 0, 1000000, 0);
    const sbdm_training_options_t training = run_training_options(run);
    dfm_plan_options_t options;
    dfm_plan_options_init(&options, sizeof options);
    options.sigma = argument_text(arguments, "sigma") ? &sigma : NULL;
    options.method = (dfm_method_t)argument_choice(arguments, "method", methods, 0);
    options.coupling = (dfm_coupling_t)argument_choice(arguments, "coupling", couplings, 0);
    const bool fitting = run_must_fit(run, "x");
    sbdm_status_t status =
        fitting ? dfm_plan_create(run->context, &options, plan)
                : dfm_plan_load(run->context, argument_text(arguments, "load"), NULL, plan);
    if (fitting && status == SBDM_OK)
        status = dfm_plan_fit(run->context, *plan, sets[0], sets[1], sets[2], sets[3], &training);
    for (int64_t round = 0; status == SBDM_OK && round < rounds; round++)
        status = dfm_plan_refine(run->context, *plan, DFM_ROUND_ALTERNATING, &training, NULL);
    return status;
}

/* A leg of no length moves nothing. */
static const sbdm_output_t *move(run_t *run, const dfm_plan_t *plan, const sbdm_input_t *points,
                                 double from, double to) {
    const sbdm_output_t *moved = run_allocate(run, points->rows, points->columns, points->type);
    dfm_transport_options_t options;
    dfm_transport_options_init(&options, sizeof options);
    options.seed = run->seed;
    options.times = (const double[]){from, to};
    options.time_count = 2;
    if (from == to)
        memcpy(moved->data, points->data,
               (size_t)(points->rows * points->columns) * npy_element_size(points->type));
    else
        run_check(run, dfm_plan_transport(run->context, plan, points, &options, moved));
    return moved;
}

static void describe(const run_t *run, const dfm_plan_t *plan) {
    dfm_report_t report = {.size = sizeof report};
    sbdm_training_report_t training = {.size = sizeof training};
    run_check(run, dfm_plan_report(run->context, plan, &report));
    run_figure(run, "sigma", report.sigma);
    run_figure(run, "coupling_error", report.coupling_error);
    run_figure(run, "partners", report.partners);
    run_figure(run, "target_distance", report.target_distance);
    run_figure(run, "gaussian_distance", report.gaussian_distance);
    if (dfm_plan_training_report(run->context, plan, DFM_FORWARD, &training) == SBDM_OK)
        run_describe_training(run, &training);
}

static void bridge(run_t *run) {
    const sbdm_input_t *const sets[] = {run_load(run, "x"), run_load(run, "y"), run_load(run, "a"),
                                        run_load(run, "b")};
    const sbdm_input_t *from = run_load(run, "from");
    const double time = argument_real(&run->arguments, "time", 0);
    if (!(time >= 0 && time <= 1))
        quit(EXIT_REFUSED, "--time is %g, but must be from 0 to 1", time);
    if (!sets[0] != !sets[1])
        quit(EXIT_REFUSED, "--x and --y go together");
    if (sets[0] && from->columns != sets[0]->columns)
        quit(EXIT_REFUSED, "--from has %" PRId64 " columns, but --x has %" PRId64, from->columns,
             sets[0]->columns);

    const double start = seconds_now();
    dfm_plan_t *plan;
    const sbdm_status_t status = fit(run, sets, &plan);
    run_figure(run, "fit_seconds", seconds_now() - start);
    if (status != SBDM_OK)
        dfm_plan_destroy(plan);
    run_check(run, status);
    if (argument_text(&run->arguments, "save"))
        run_check(run, dfm_plan_save(run->context, plan, argument_text(&run->arguments, "save")));
    const double fitted = seconds_now();
    const sbdm_output_t *between = move(run, plan, from, 0, time);
    const sbdm_output_t *moved = move(run, plan, run_as_input(run, between), time, 1);
    run_figure(run, "transport_seconds", seconds_now() - fitted);
    run_save(run, "moved", moved);
    if (argument_text(&run->arguments, "time"))
        run_save(run, "moved_at", between);
    describe(run, plan);
    dfm_plan_destroy(plan);
}

const command_t BRIDGE = {"bridge", "fit a bridge between two sets, and move points along it",
                          OPTIONS, bridge, false};
