/* Built-in problems for each handle, timed once each, as a table. */
#include "run.h"

#include <inttypes.h>

static const option_t OPTIONS[] = {
    {"scale", "N", "multiplies the rows of each problem; default 1", false},
    {0},
};

/* Eight Gaussian clusters, whose centres depend on the stream alone. */
static const sbdm_input_t *clusters(run_t *run, int64_t rows, int64_t columns, int32_t stream) {
    enum {
        CLUSTERS = 8
    };
    const sbdm_output_t *points = run_allocate(run, rows + CLUSTERS, columns, SBDM_FLOAT32);
    const sbdm_noise_options_t noise = {.size = sizeof noise, .seed = run->seed, .stream = stream};
    run_check(run, sbdm_noise_normal(run->context, &noise, points));
    float *values = points->data;
    for (int64_t i = (int64_t)CLUSTERS * columns; i < points->rows * columns; i++)
        values[i] = 0.4f * values[i] + values[i % (CLUSTERS * columns)];
    return run_as_input(run, points);
}

static void print_row(const char *job, const sbdm_input_t *data, double seconds, const char *figure,
                      double value) {
    run_clear_progress();
    printf("%-28s %8" PRId64 " %7" PRId64 " %10.3f   %s %.3g\n", job, data->rows, data->columns,
           seconds, figure, value);
    (void)fflush(stdout);
}

static void print_distance(const run_t *run, const char *job, double seconds,
                           const sbdm_input_t *made, const sbdm_input_t *real) {
    sbdm_input_t sets[2] = {*made, *real};
    for (int i = 0; i < 2; i++)
        sets[i].rows = sets[i].rows < 4000 ? sets[i].rows : 4000;
    double distance;
    run_check(run, sbdm_energy_distance(run->context, &sets[0], &sets[1], &distance));
    print_row(job, made, seconds, "energy distance", distance);
}

static void time_model(run_t *run, const sbdm_input_t *data) {
    const sbdm_output_t *samples = run_allocate(run, data->rows, data->columns, SBDM_FLOAT32);
    const sbdm_training_options_t training = run_training_options(run);
    sbdm_training_report_t report = {.size = sizeof report};
    sbdm_model_t *model;
    run_check(run, sbdm_model_create(run->context, NULL, &model));
    double start = seconds_now();
    run_check(run, sbdm_model_fit(run->context, model, data, NULL, &training));
    run_check(run, sbdm_model_training_report(run->context, model, &report));
    print_row("model: fit", data, seconds_now() - start, "steps", (double)report.steps);
    start = seconds_now();
    run_check(run, sbdm_model_sample(run->context, model, NULL, NULL, samples));
    print_distance(run, "model: sample", seconds_now() - start, run_as_input(run, samples), data);
    sbdm_model_destroy(model);
}

static void time_plan(run_t *run, const sbdm_input_t *source, const sbdm_input_t *target) {
    const sbdm_output_t *moved = run_allocate(run, source->rows, source->columns, SBDM_FLOAT32);
    const sbdm_training_options_t training = run_training_options(run);
    dfm_report_t report = {.size = sizeof report};
    dfm_plan_t *plan;
    run_check(run, dfm_plan_create(run->context, NULL, &plan));
    double start = seconds_now();
    run_check(run, dfm_plan_fit(run->context, plan, source, target, NULL, NULL, &training));
    run_check(run, dfm_plan_report(run->context, plan, &report));
    print_row("plan: fit", source, seconds_now() - start, "partners", report.partners);
    start = seconds_now();
    run_check(run, dfm_plan_transport(run->context, plan, source, NULL, moved));
    print_distance(run, "plan: transport", seconds_now() - start, run_as_input(run, moved), target);
    dfm_plan_destroy(plan);
}

static void time_solver(run_t *run, const char *job, int64_t rows, int64_t columns,
                        double epsilon) {
    const sbdm_input_t *source = clusters(run, rows, columns, 0),
                       *target = clusters(run, rows, columns, 1);
    sinkhorn_options_t options;
    sinkhorn_options_init(&options, sizeof options);
    options.relative_epsilon = 1;
    options.tolerance = 1e-4;
    sinkhorn_result_t result = {.size = sizeof result};
    sinkhorn_t *solver;
    const double start = seconds_now();
    run_check(run, sinkhorn_create(run->context, &solver));
    run_check(run, sinkhorn_solve_points(run->context, solver, source, target, NULL, NULL, epsilon,
                                         &options));
    run_check(run, sinkhorn_result(run->context, solver, &result));
    print_row(job, source, seconds_now() - start, "iterations", (double)result.iterations);
    sinkhorn_destroy(solver);
}

static void suite(run_t *run) {
    const int64_t rows = 4000 * argument_integer(&run->arguments, "scale", 1, 1000, 1) - 8;
    printf("libsbdm %s, %s, %d threads, %s\n\n%-28s %8s %7s %10s\n", sbdm_version(),
           sbdm_isa_name(sbdm_context_isa(run->context)), sbdm_context_threads(run->context),
           sbdm_blas_name(), "job", "rows", "columns", "seconds");
    time_solver(run, "sinkhorn: eps 1% of cost", rows, 2, 0.01);
    time_solver(run, "sinkhorn: eps 0.1% of cost", rows, 3, 0.001);
    time_solver(run, "sinkhorn: eps 1% of cost", rows, 50, 0.01);
    const sbdm_input_t *source = clusters(run, rows, 10, 0);
    time_model(run, source);
    time_plan(run, source, clusters(run, rows, 10, 1));
}

const command_t SUITE = {"suite", "time built-in problems; also what runs with no subcommand",
                         OPTIONS, suite, true};
