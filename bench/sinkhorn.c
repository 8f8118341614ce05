/* Solves one transport problem, and writes its potentials. */
#include "run.h"

#include <math.h>

static const option_t OPTIONS[] = {
    {"x", "FILE", "source points", false},
    {"y", "FILE", "target points", false},
    {"cost", "FILE", "a cost matrix, in place of the points", false},
    {"a", "FILE", "source weights", false},
    {"b", "FILE", "target weights", false},
    {"eps", "E", "the regularisation", true},
    {"eps-scale", "KIND", "absolute, or relative to the mean cost", false},
    {"tol", "T", "the marginal error to reach", false},
    {"rho-x", "R", "a penalty in place of the source's constraint", false},
    {"rho-y", "R", "the same for the target", false},
    {"method", "NAME", "accelerated, plain-source or plain-target", false},
    {"max-iterations", "N", "default 10000", false},
    {"memory", "BYTES", "for cached costs and second-order steps", false},
    {0},
};

static sinkhorn_options_t read_options(const arguments_t *arguments) {
    static const char *const scales[] = {"absolute", "relative", NULL};
    static const char *const methods[] = {"accelerated", "plain-source", "plain-target", NULL};
    sinkhorn_options_t o;
    sinkhorn_options_init(&o, sizeof o);
    o.relative_epsilon = argument_choice(arguments, "eps-scale", scales, 0);
    o.method = (sinkhorn_method_t)argument_choice(arguments, "method", methods, 0);
    o.tolerance = argument_real(arguments, "tol", 0);
    o.source_penalty = argument_real(arguments, "rho-x", INFINITY);
    o.target_penalty = argument_real(arguments, "rho-y", INFINITY);
    o.max_iterations =
        argument_integer(arguments, "max-iterations", 2, INT64_MAX, o.max_iterations);
    o.memory_bytes = argument_integer(arguments, "memory", 0, INT64_MAX, o.memory_bytes);
    return o;
}

static void solve(run_t *run) {
    const sbdm_input_t *x = run_load(run, "x"), *y = run_load(run, "y"),
                       *cost = run_load(run, "cost");
    const sbdm_input_t *a = run_load(run, "a"), *b = run_load(run, "b");
    if (cost ? x || y : !x || !y)
        quit(EXIT_REFUSED, "sinkhorn needs either --x and --y, or --cost");
    const sinkhorn_options_t options = read_options(&run->arguments);
    const double epsilon = argument_real(&run->arguments, "eps", 0);
    const sbdm_output_t *f = run_allocate(run, cost ? cost->rows : x->rows, 1, SBDM_FLOAT64);
    const sbdm_output_t *g = run_allocate(run, cost ? cost->columns : y->rows, 1, SBDM_FLOAT64);

    const double start = seconds_now();
    sinkhorn_t *solver;
    sinkhorn_result_t result = {.size = sizeof result};
    run_check(run, sinkhorn_create(run->context, &solver));
    const sbdm_status_t status =
        cost ? sinkhorn_solve_cost(run->context, solver, cost, a, b, epsilon, &options)
             : sinkhorn_solve_points(run->context, solver, x, y, a, b, epsilon, &options);
    if (status != SBDM_NOT_CONVERGED) /* which leaves the last iterate to be written */
        run_check(run, status);
    run_check(run, sinkhorn_result(run->context, solver, &result));
    run_check(run, sinkhorn_potential(run->context, solver, SINKHORN_SOURCE, f));
    run_check(run, sinkhorn_potential(run->context, solver, SINKHORN_TARGET, g));
    run_figure(run, "seconds", seconds_now() - start);

    run_count(run, "iterations", result.iterations);
    run_figure(run, "marginal_error", result.marginal_error);
    run_figure(run, "transport_cost", result.transport_cost);
    run_figure(run, "objective", result.objective);
    run_figure(run, "epsilon", result.epsilon);
    run_figure(run, "mass", result.mass);
    run_save_vector(run, "f", f);
    run_save_vector(run, "g", g);
    sinkhorn_destroy(solver);
    run_check(run, status);
}

const command_t SINKHORN = {"sinkhorn", "solve an entropic transport problem", OPTIONS, solve,
                            false};
