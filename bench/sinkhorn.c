/* Solves one transport problem, and writes its potentials; and barycentres. */
#include "run.h"

#include <math.h>
#include <stdlib.h>

static const option_t OPTIONS[] = {
    {"x", "FILE", "source points", false},
    {"y", "FILE", "target points", false},
    {"cost", "FILE", "a cost matrix, in place of the points", false},
    {"grid", "H,W[,D]", "cells from 0 to 1 on each axis, in place of the points", false},
    {"metric", "NAME", "squared, euclidean, manhattan or cosine", false},
    {"a", "FILE", "source weights", false},
    {"b", "FILE", "target weights", false},
    {"eps", "E", "the regularisation", false},
    {"gap", "G", "in place of --eps: the exact limit, to this relative gap", false},
    {"map", "SIDE", "source or target: write the mean partner of each of its points", false},
    {"eps-scale", "KIND", "absolute, or relative to the mean cost", false},
    {"tol", "T", "the marginal error to reach", false},
    {"rho-x", "R", "a penalty in place of the source's constraint", false},
    {"rho-y", "R", "the same for the target", false},
    {"mass", "M", "move only this much", false},
    {"method", "NAME", "accelerated, plain-source or plain-target", false},
    {"max-iterations", "N", "default 10000", false},
    {"memory", "BYTES", "for cached costs and second-order steps", false},
    {0},
};

static sinkhorn_options_t read_options(const arguments_t *arguments) {
    static const char *const scales[] = {"absolute", "relative", NULL};
    static const char *const methods[] = {"accelerated", "plain-source", "plain-target", NULL};
    static const char *const metrics[] = {"squared", "euclidean", "manhattan", "cosine", NULL};
    sinkhorn_options_t o;
    sinkhorn_options_init(&o, sizeof o);
    o.relative_epsilon = argument_choice(arguments, "eps-scale", scales, 0);
    o.method = (sinkhorn_method_t)argument_choice(arguments, "method", methods, 0);
    o.metric = (sinkhorn_metric_t)argument_choice(arguments, "metric", metrics, 0);
    o.gap = argument_real(arguments, "gap", 0);
    o.mass = argument_real(arguments, "mass", 0);
    o.tolerance = argument_real(arguments, "tol", 0);
    o.source_penalty = argument_real(arguments, "rho-x", INFINITY);
    o.target_penalty = argument_real(arguments, "rho-y", INFINITY);
    o.max_iterations =
        argument_integer(arguments, "max-iterations", 2, INT64_MAX, o.max_iterations);
    o.memory_bytes = argument_integer(arguments, "memory", 0, INT64_MAX, o.memory_bytes);
    return o;
}

/* Has no axes if the option is absent. */
static sinkhorn_grid_t read_grid(const arguments_t *arguments) {
    sinkhorn_grid_t grid = {.size = sizeof grid};
    const char *whole = argument_text(arguments, "grid");
    for (const char *text = whole; text;) {
        char *end;
        const long long cells = strtoll(text, &end, 10);
        if (end == text || (*end != ',' && *end != 0) || grid.axes == 3)
            quit(EXIT_REFUSED, "--grid needs one to three whole numbers, not '%s'", whole);
        grid.cells[grid.axes++] = cells;
        text = *end ? end + 1 : NULL;
    }
    return grid;
}

static void write_map(run_t *run, const sinkhorn_t *solver, const sinkhorn_result_t *result) {
    static const char *const sides[] = {"source", "target", NULL};
    const int side = argument_choice(&run->arguments, "map", sides, -1);
    if (side < 0)
        return;
    const sbdm_output_t *mapped =
        run_allocate(run, side ? result->target_count : result->source_count,
                     result->columns ? result->columns : 1, SBDM_FLOAT64);
    const double start = seconds_now();
    run_check(run,
              sinkhorn_extend(run->context, solver, (sinkhorn_side_t)side, NULL, NULL, mapped));
    run_figure(run, "map_seconds", seconds_now() - start);
    run_save(run, "mapped", mapped);
}

/* The harness's arrays are floats, so the indices are widened where they lie. */
static void write_entries(run_t *run, const sinkhorn_t *solver, const sinkhorn_result_t *result) {
    static const char *const names[] = {"rows", "columns", "masses"};
    int64_t count;
    run_check(run, sinkhorn_entries(run->context, solver, 0, 0, NULL, NULL, NULL, &count));
    const sbdm_output_t *arrays[3];
    for (int k = 0; k < 3; k++)
        arrays[k] = run_allocate(run, count, 1, SBDM_FLOAT64);
    run_check(run, sinkhorn_entries(run->context, solver, 0, count, arrays[0]->data,
                                    arrays[1]->data, arrays[2]->data, &count));
    for (int k = 0; k < 3; k++) {
        for (int64_t at = 0; k < 2 && at < count; at++)
            ((double *)arrays[k]->data)[at] = (double)((const int64_t *)arrays[k]->data)[at];
        run_save_vector(run, names[k], arrays[k]);
    }
    run_figure(run, "lower_bound", result->lower_bound);
    run_figure(run, "upper_bound", result->upper_bound);
}

static void solve(run_t *run) {
    sbdm_context_t *context = run->context;
    const sbdm_input_t *x = run_load(run, "x"), *y = run_load(run, "y"),
                       *cost = run_load(run, "cost");
    const sbdm_input_t *a = run_load(run, "a"), *b = run_load(run, "b");
    const sinkhorn_grid_t grid = read_grid(&run->arguments);
    if (!x != !y || (x != NULL) + (cost != NULL) + (grid.axes > 0) != 1)
        quit(EXIT_REFUSED, "sinkhorn needs either --x and --y, or --cost, or --grid");
    if (!argument_text(&run->arguments, "eps") == !argument_text(&run->arguments, "gap"))
        quit(EXIT_REFUSED, "sinkhorn needs either --eps or --gap");
    const sinkhorn_options_t options = read_options(&run->arguments);
    const double epsilon = argument_real(&run->arguments, "eps", 0), start = seconds_now();
    sinkhorn_t *solver;
    sinkhorn_result_t result = {.size = sizeof result};
    run_check(run, sinkhorn_create(context, &solver));
    const sbdm_status_t status =
        cost ? sinkhorn_solve_cost(context, solver, cost, a, b, epsilon, &options)
        : x  ? sinkhorn_solve_points(context, solver, x, y, a, b, epsilon, &options)
             : sinkhorn_solve_grid(context, solver, &grid, a, b, epsilon, &options);
    if (status != SBDM_NOT_CONVERGED || options.gap > 0) /* or there is a last iterate to write */
        run_check(run, status);
    run_check(run, sinkhorn_result(context, solver, &result));
    const sbdm_output_t *f = run_allocate(run, result.source_count, 1, SBDM_FLOAT64),
                        *g = run_allocate(run, result.target_count, 1, SBDM_FLOAT64);
    run_check(run, sinkhorn_potential(context, solver, SINKHORN_SOURCE, f));
    run_check(run, sinkhorn_potential(context, solver, SINKHORN_TARGET, g));
    run_figure(run, "seconds", seconds_now() - start);

    run_count(run, "iterations", result.iterations);
    run_figure(run, "marginal_error", result.marginal_error);
    run_figure(run, "transport_cost", result.transport_cost);
    run_figure(run, "objective", result.objective);
    run_figure(run, "epsilon", result.epsilon);
    run_figure(run, "mass", result.mass);
    run_save_vector(run, "f", f);
    run_save_vector(run, "g", g);
    write_map(run, solver, &result);
    if (options.gap > 0)
        write_entries(run, solver, &result);
    sinkhorn_destroy(solver);
    run_check(run, status);
}

const command_t SINKHORN = {"sinkhorn", "solve a transport problem", OPTIONS, solve, false};

static const option_t BARYCENTRE_OPTIONS[] = {
    {"histograms", "FILE", "one a row", true},
    {"grid", "H,W[,D]", "their cells, from 0 to 1 on each axis", false},
    {"cost", "FILE", "a cost matrix, in place of the grid", false},
    {"weights", "FILE", "one for each histogram", false},
    {"eps", "E", "the regularisation", true},
    {"debias", "yes|no", "take out its blur; default no", false},
    {"tol", "T", "the marginal error to reach", false},
    {"max-iterations", "N", "default 10000", false},
    {0},
};

static void average(run_t *run) {
    static const char *const answers[] = {"no", "yes", NULL};
    const arguments_t *arguments = &run->arguments;
    const sbdm_input_t *histograms = run_load(run, "histograms"), *cost = run_load(run, "cost");
    const sinkhorn_grid_t grid = read_grid(arguments);
    const sinkhorn_barycentre_options_t options = {
        sizeof options, run_load(run, "weights"), argument_real(arguments, "tol", 0),
        argument_integer(arguments, "max-iterations", 1, INT64_MAX, 0),
        .debias = argument_choice(arguments, "debias", answers, 0)};
    const sbdm_output_t *barycentre =
        run_allocate(run, cost ? cost->columns : histograms->columns, 1, SBDM_FLOAT64);
    const double start = seconds_now();
    const sbdm_status_t status =
        sinkhorn_barycentre(run->context, grid.axes ? &grid : NULL, cost, histograms,
                            argument_real(arguments, "eps", 0), &options, barycentre);
    if (status != SBDM_NOT_CONVERGED)
        run_check(run, status);
    run_figure(run, "seconds", seconds_now() - start);
    run_save_vector(run, "barycentre", barycentre);
    run_check(run, status);
}

const command_t BARYCENTRE = {"barycentre", "average histograms by transport", BARYCENTRE_OPTIONS,
                              average, false};
