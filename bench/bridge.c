/* Fits a bridge between two sets, or a course through several, and moves points along it. */
#include "npy.h"
#include "table.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define PLAN_OPTIONS                                                                               \
    {"load", "FILE", "a saved plan, in place of the points", false},                               \
        {"save", "FILE", "where to save the plan", false},                                         \
        {"save-points", "yes|no", "put the points in that file, for rounds after loading", false}, \
        {"from", "FILE", "the points to move", true},                                              \
        {"sigma", "S", "the noise; by default, from the data's scale", false},                     \
        {"method", "NAME", "matching, gaussian or potentials", false},                             \
        {"coupling", "NAME", "entropic, independent or paired", false},                            \
        {"rounds", "K", "alternating rounds after the first fit", false},                          \
        {"train-steps", "N", "a budget of steps for each training", false}, {                      \
        "train-seconds", "S", "a budget of time for the fit, and for each round", false            \
    }

static const option_t BRIDGE_OPTIONS[] = {
    {"x", "FILE", "source points", false},
    {"y", "FILE", "target points", false},
    {"a", "FILE", "source weights", false},
    {"b", "FILE", "target weights", false},
    {"time", "T", "also write the same paths at this time", false},
    PLAN_OPTIONS,
    {0},
};

static const option_t COURSE_OPTIONS[] = {
    {"points", "FILE", "the points of all times", false},
    {"times", "FILE", "the time of each", false},
    {"labels", "FILE", "a label for each", false},
    {"conditions", "FILE", "a row of numbers for each", false},
    {"weights", "FILE", "a weight for each", false},
    {"groups", "FILE", "an id for each, such as its donor's", false},
    {"growth", "auto|RHO", "let mass grow and die, under this penalty", false},
    {"totals", "FILE", "with growth, the population's size at each time", false},
    {"start", "T", "the time of the points to move", true},
    {"time", "T", "the time to move them to", true},
    {"from-labels", "FILE", "their labels", false},
    {"from-conditions", "FILE", "their conditions", false},
    PLAN_OPTIONS,
    {0},
};

/* Either the two sets with their weights, or a course. */
typedef struct {
    const sbdm_input_t *sets[4];
    dfm_course_t course;
    sbdm_rows_t rows;
    const char *growth;
} data_t;

static sbdm_status_t fit(run_t *run, const data_t *data, dfm_plan_t **plan) {
    static const char *const methods[] = {"matching", "gaussian", "potentials", NULL};
    static const char *const couplings[] = {"entropic", "independent", "paired", NULL};
    static const char *const answers[] = {"no", "yes", NULL};
    const arguments_t *arguments = &run->arguments;
    const double sigma = argument_real(arguments, "sigma", 0);
    const int64_t rounds = argument_integer(arguments, "rounds", 0, 1000000, 0);
    const sbdm_training_options_t training = run_training_options(run);
    const dfm_plan_options_t options = {
        .size = sizeof options,
        .sigma = argument_text(arguments, "sigma") ? &sigma : NULL,
        .method = (dfm_method_t)argument_choice(arguments, "method", methods, 0),
        .coupling = (dfm_coupling_t)argument_choice(arguments, "coupling", couplings, 0),
        .save_points = argument_choice(arguments, "save-points", answers, 0),
        .growth = data->growth != NULL,
        .growth_penalty = data->growth && strcmp(data->growth, "auto") != 0
                              ? argument_real(arguments, "growth", 0)
                              : 0};
    sbdm_training_options_t with_rows = training;
    with_rows.rows = &data->rows;
    const char *path = argument_text(arguments, "load");
    sbdm_status_t status = path ? dfm_plan_load(run->context, path, NULL, plan)
                                : dfm_plan_create(run->context, &options, plan);
    if (!path && status == SBDM_OK)
        status = data->course.points
                     ? dfm_plan_fit_course(run->context, *plan, &data->course, &with_rows)
                     : dfm_plan_fit(run->context, *plan, data->sets[0], data->sets[1],
                                    data->sets[2], data->sets[3], &training);
    for (int64_t round = 0; status == SBDM_OK && round < rounds; round++)
        status = dfm_plan_refine(run->context, *plan, DFM_ROUND_ALTERNATING, &training, NULL);
    return status;
}

static void describe(const run_t *run, const dfm_plan_t *plan) {
    dfm_report_t report = {.size = sizeof report};
    sbdm_quality_t quality = {.size = sizeof quality};
    sbdm_training_report_t training = {.size = sizeof training};
    run_check(run, dfm_plan_report(run->context, plan, &report));
    run_check(run, dfm_plan_quality(run->context, plan, report.worst_segment, &quality));
    run_figure(run, "sigma", report.sigma);
    run_count(run, "wild_rows", report.wild_rows);
    run_figure(run, "growth_penalty", report.growth_penalty);
    run_count(run, "worst_segment", report.worst_segment);
    run_figure(run, "coupling_error", report.coupling_error);
    run_figure(run, "partners", report.partners);
    run_figure(run, "target_distance", report.target_distance);
    run_figure(run, "gaussian_distance", report.gaussian_distance);
    table_describe_quality(run, &quality);
    if (dfm_plan_training_report(run->context, plan, DFM_FORWARD, &training) == SBDM_OK)
        run_describe_training(run, &training);
}

/* Times the fit, saves the plan and describes it. `name` is the option that gives `points`. */
static dfm_plan_t *make_plan(run_t *run, const data_t *data, const char *name,
                             const sbdm_input_t *points, const sbdm_input_t *from) {
    if (run_must_fit(run, name) && points && from->columns != points->columns)
        quit(EXIT_REFUSED, "--from has %" PRId64 " columns, but --%s has %" PRId64, from->columns,
             name, points->columns);
    const double start = seconds_now();
    dfm_plan_t *plan;
    const sbdm_status_t status = fit(run, data, &plan);
    run_figure(run, "fit_seconds", seconds_now() - start);
    if (status != SBDM_OK)
        dfm_plan_destroy(plan);
    run_check(run, status);
    if (argument_text(&run->arguments, "save"))
        run_check(run, dfm_plan_save(run->context, plan, argument_text(&run->arguments, "save")));
    describe(run, plan);
    return plan;
}

/* A leg of no length moves nothing. */
static const sbdm_output_t *move(run_t *run, const dfm_plan_t *plan, const sbdm_input_t *points,
                                 double from, double to, dfm_transport_options_t options) {
    const sbdm_output_t *moved = run_allocate(run, points->rows, points->columns, points->type);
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

static void bridge(run_t *run) {
    const data_t data = {
        .sets = {run_load(run, "x"), run_load(run, "y"), run_load(run, "a"), run_load(run, "b")}};
    const sbdm_input_t *from = run_load(run, "from");
    const double time = argument_real(&run->arguments, "time", 0);
    if (!(time >= 0 && time <= 1))
        quit(EXIT_REFUSED, "--time is %g, but must be from 0 to 1", time);
    if (!data.sets[0] != !data.sets[1])
        quit(EXIT_REFUSED, "--x and --y go together");
    dfm_plan_t *plan = make_plan(run, &data, "x", data.sets[0], from);
    const double fitted = seconds_now();
    dfm_transport_options_t options;
    dfm_transport_options_init(&options, sizeof options);
    const sbdm_output_t *between = move(run, plan, from, 0, time, options);
    const sbdm_output_t *moved = move(run, plan, run_as_input(run, between), time, 1, options);
    run_figure(run, "transport_seconds", seconds_now() - fitted);
    run_save(run, "moved", moved);
    if (argument_text(&run->arguments, "time"))
        run_save(run, "moved_at", between);
    dfm_plan_destroy(plan);
}

/* Refuses before the fit what the transport would refuse after it. */
static void check_way(const run_t *run, const dfm_course_t *course,
                      const dfm_transport_options_t *o) {
    static const char *const names[] = {"start", "time"};
    if (!course->labels != !o->labels || !course->conditions != !o->conditions)
        quit(EXIT_REFUSED,
             "--labels goes with --from-labels, and --conditions with --from-conditions");
    double least = INFINITY, most = -INFINITY;
    for (int64_t i = 0; i < course->times->rows; i++) {
        least = fmin(least, table_element(course->times, i, 0));
        most = fmax(most, table_element(course->times, i, 0));
    }
    for (int k = 0; least < most && k < 2; k++) {
        const double time = argument_real(&run->arguments, names[k], 0);
        if (!(time >= least && time <= most))
            quit(EXIT_REFUSED, "--%s is %g, but the times run from %g to %g", names[k], time, least,
                 most);
    }
}

static void course(run_t *run) {
    data_t data = {.course = {sizeof data.course, run_load(run, "points"), run_load(run, "times"),
                              run_load(run, "labels"), run_load(run, "conditions"),
                              .totals = run_load(run, "totals")},
                   .growth = argument_text(&run->arguments, "growth")};
    const sbdm_input_t *from = run_load(run, "from"), *points = data.course.points;
    const sbdm_output_t *weights = run_allocate(run, from->rows, 1, SBDM_FLOAT64);
    dfm_transport_options_t options;
    dfm_transport_options_init(&options, sizeof options);
    options.labels = run_load(run, "from-labels");
    options.conditions = run_load(run, "from-conditions");
    options.weights = weights;
    if (!points != !data.course.times)
        quit(EXIT_REFUSED, "--points and --times go together");
    if (points) {
        data.rows = table_rows(run, points->rows);
        check_way(run, &data.course, &options);
    }
    dfm_plan_t *plan = make_plan(run, &data, "points", points, from);
    for (int64_t i = 0; i < from->rows; i++)
        ((double *)weights->data)[i] = 1;
    const double fitted = seconds_now();
    const sbdm_output_t *moved = move(run, plan, from, argument_real(&run->arguments, "start", 0),
                                      argument_real(&run->arguments, "time", 0), options);
    run_figure(run, "transport_seconds", seconds_now() - fitted);
    run_save(run, "moved", moved);
    run_save_vector(run, "weights", weights);
    dfm_plan_destroy(plan);
}

const command_t BRIDGE = {"bridge", "fit a bridge between two sets, and move points along it",
                          BRIDGE_OPTIONS, bridge, false};
const command_t COURSE = {"course", "fit a course through several times, and move points along it",
                          COURSE_OPTIONS, course, false};
