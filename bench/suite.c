/* Built-in problems for each handle, timed once each, as a table. */
#include "run.h"

#include <inttypes.h>

enum {
    ROWS = 4000,
    CLUSTERS = 8,
};

static const option_t OPTIONS[] = {
    {"scale", "N", "multiplies the rows of each problem, and the samples; default 1", false},
    {"widen", "N", "multiplies the columns; default 1", false},
    {"only", "NAME", "smooth, sharp, wide, model or plan; default all", false},
    {0},
};

typedef enum {
    SMOOTH,
    SHARP,
    WIDE,
    MODEL,
    PLAN,
    ALL
} problem_t;

typedef struct {
    run_t *run;
    meter_t meter;
    int64_t rows;
    int64_t widening;
    const sbdm_input_t *source, *target;
    double start;
} suite_t;

/* Gaussian clusters. The first rows are their centres, so those do not depend on the size. */
static const sbdm_input_t *clusters(run_t *run, int64_t rows, int64_t columns, int32_t stream) {
    const sbdm_output_t *points = run_allocate(run, rows, columns, SBDM_FLOAT32);
    const sbdm_noise_options_t noise = {
        .size = sizeof noise, .seed = run->seed, .stream = stream, .explicit_zeros = 1};
    run_check(run, sbdm_noise_normal(run->context, &noise, points));
    float *values = points->data;
    for (int64_t i = CLUSTERS * columns; i < rows * columns; i++)
        values[i] = 0.4f * values[i] + values[i % (CLUSTERS * columns)];
    return run_as_input(run, points);
}

static void start_job(suite_t *s) {
    s->meter.most = s->meter.held;
    s->start = seconds_now();
}

/* A new context has no scratch memory left from the job before. */
static void start_problem(suite_t *s, int64_t columns) {
    s->source = clusters(s->run, s->rows, s->widening * columns, 0);
    s->target = clusters(s->run, s->rows, s->widening * columns, 1);
    run_restart(s->run, &s->meter);
    start_job(s);
}

static void end_job(const suite_t *s, const char *job) {
    const double seconds = seconds_now() - s->start;
    run_clear_progress();
    printf("%-28s %8" PRId64 " %7" PRId64 " %9.3f %7.1f   ", job, s->rows, s->source->columns,
           seconds, 1e-6 * (double)s->meter.most);
}

static void print_figure(const char *name, double value) {
    printf("%s %.3g\n", name, value);
    (void)fflush(stdout);
}

static void print_distance(run_t *run, const sbdm_output_t *made, const sbdm_input_t *real) {
    sbdm_input_t sets[2] = {*run_as_input(run, made), *real};
    sets[0].rows = sets[1].rows = ROWS;
    sbdm_context_set_progress(run->context, NULL, NULL); /* it would write over the row */
    double distance;
    run_check(run, sbdm_energy_distance(run->context, &sets[0], &sets[1], &distance));
    print_figure("energy distance", distance);
}

static void time_model(suite_t *s, int64_t columns) {
    run_t *run = s->run;
    const sbdm_training_options_t training = run_training_options(run);
    sbdm_training_report_t report = {.size = sizeof report};
    sbdm_model_t *model;
    start_problem(s, columns);
    run_check(run, sbdm_model_create(run->context, NULL, &model));
    run_check(run, sbdm_model_fit(run->context, model, s->source, NULL, &training));
    end_job(s, "model: fit");
    run_check(run, sbdm_model_training_report(run->context, model, &report));
    print_figure("steps", (double)report.steps);

    const sbdm_output_t *samples = run_allocate(run, s->rows, s->source->columns, SBDM_FLOAT32);
    run_restart(run, &s->meter);
    start_job(s);
    run_check(run, sbdm_model_sample(run->context, model, NULL, NULL, samples));
    end_job(s, "model: sample");
    print_distance(run, samples, s->source);
    sbdm_model_destroy(model);
}

static void time_plan(suite_t *s, int64_t columns) {
    run_t *run = s->run;
    const sbdm_training_options_t training = run_training_options(run);
    dfm_report_t report = {.size = sizeof report};
    dfm_plan_t *plan;
    start_problem(s, columns);
    run_check(run, dfm_plan_create(run->context, NULL, &plan));
    run_check(run, dfm_plan_fit(run->context, plan, s->source, s->target, NULL, NULL, &training));
    end_job(s, "plan: fit");
    run_check(run, dfm_plan_report(run->context, plan, &report));
    print_figure("partners", report.partners);

    const sbdm_output_t *moved = run_allocate(run, s->rows, s->source->columns, SBDM_FLOAT32);
    run_restart(run, &s->meter);
    start_job(s);
    run_check(run, dfm_plan_transport(run->context, plan, s->source, NULL, moved));
    end_job(s, "plan: transport");
    print_distance(run, moved, s->target);
    dfm_plan_destroy(plan);
}

static void time_solver(suite_t *s, const char *job, int64_t columns, double epsilon) {
    run_t *run = s->run;
    sinkhorn_options_t options;
    sinkhorn_options_init(&options, sizeof options);
    options.relative_epsilon = 1;
    options.tolerance = 1e-4;
    sinkhorn_result_t result = {.size = sizeof result};
    sinkhorn_t *solver;
    start_problem(s, columns);
    run_check(run, sinkhorn_create(run->context, &solver));
    run_check(run, sinkhorn_solve_points(run->context, solver, s->source, s->target, NULL, NULL,
                                         epsilon, &options));
    end_job(s, job);
    run_check(run, sinkhorn_result(run->context, solver, &result));
    print_figure("iterations", (double)result.iterations);
    sinkhorn_destroy(solver);
}

static void suite(run_t *run) {
    static const char *const names[] = {"smooth", "sharp", "wide", "model", "plan", "all", NULL};
    const problem_t only = (problem_t)argument_choice(&run->arguments, "only", names, ALL);
    suite_t s = {run, .rows = ROWS * argument_integer(&run->arguments, "scale", 1, 1000, 1),
                 .widening = argument_integer(&run->arguments, "widen", 1, 1000, 1)};
    printf("libsbdm %s, %s, %d threads, %s\n\n%-28s %8s %7s %9s %7s\n", sbdm_version(),
           sbdm_isa_name(sbdm_context_isa(run->context)), sbdm_context_threads(run->context),
           sbdm_blas_name(), "job", "rows", "columns", "seconds", "MB");
    if (only == ALL || only == SMOOTH)
        time_solver(&s, "sinkhorn: smooth, eps 1%", 2, 0.01);
    if (only == ALL || only == SHARP)
        time_solver(&s, "sinkhorn: sharp, eps 0.1%", 3, 0.001);
    if (only == ALL || only == WIDE)
        time_solver(&s, "sinkhorn: wide, eps 1%", 50, 0.01);
    if (only == ALL || only == MODEL)
        time_model(&s, 10);
    if (only == ALL || only == PLAN)
        time_plan(&s, 10);
    run_restart(run, NULL); /* the meter ends here */
}

const command_t SUITE = {"suite", "time built-in problems; also what runs with no subcommand",
                         OPTIONS, suite, true};
