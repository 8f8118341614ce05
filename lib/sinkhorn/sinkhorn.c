/* The solver's life, its solves, and the figures that it stores. */
#include "sinkhorn/sinkhorn_private.h"

#include "core/sized.h"
#include "sinkhorn/solve.h"

#include <math.h>

static const sinkhorn_options_t DEFAULTS = {.size = sizeof DEFAULTS,
                                            .max_iterations = 10000,
                                            .source_penalty = INFINITY,
                                            .target_penalty = INFINITY,
                                            .memory_bytes = INT64_C(1) << 30,
                                            .explicit_zeros = 1};

void sinkhorn_options_init(sinkhorn_options_t *options, size_t size) {
    sbi_sized_init(options, size, &DEFAULTS, sizeof DEFAULTS);
}

sbdm_status_t sinkhorn_create(sbdm_context_t *context, sinkhorn_t **solver) {
    if (solver)
        *solver = NULL;
    SBI_TRY(sbi_require(context, "solver", solver));
    *solver = sbi_new_handle(context, sizeof **solver);
    if (!*solver)
        return SBDM_OUT_OF_MEMORY;
    (*solver)->workspace.allocator = (*solver)->storage.allocator = (*solver)->memory.allocator;
    return SBDM_OK;
}

static void free_one(sinkhorn_t *solver) {
    if (!solver)
        return;
    sbi_arena_free(&solver->workspace);
    sbi_arena_free(&solver->storage);
    sbi_arena_free(&solver->memory);
}

void sinkhorn_destroy(sinkhorn_t *solver) {
    for (int side = 0; solver && side < 2; side++)
        free_one(solver->selves[side]);
    free_one(solver);
}

sbdm_status_t sbi_read_sinkhorn_options(sbdm_context_t *context, const sinkhorn_options_t *given,
                                        sinkhorn_options_t *options) {
    SBI_TRY(sbi_read_options(context, "sinkhorn options", given, &DEFAULTS, options,
                             &options->explicit_zeros));
    SBI_TRY(sbi_check_reserved(context, "sinkhorn options", options->reserved));
    SBI_TRY(sbi_check_real(context, "tolerance", options->tolerance, 0, 1));
    SBI_TRY(sbi_check_integer(context, "max_iterations", options->max_iterations, 2, INT64_MAX));
    SBI_TRY(sbi_check_integer(context, "memory_bytes", options->memory_bytes, 0, INT64_MAX));
    return sbi_check_integer(context, "method", options->method, SINKHORN_METHOD_ACCELERATED,
                             SINKHORN_METHOD_PLAIN_EXACT_TARGET);
}

/* Gives the problem a potential for the target, if there is one to start from. */
static sbdm_status_t seed(sbdm_context_t *context, const sinkhorn_t *solver,
                          const sinkhorn_options_t *options, sbi_problem_t *problem, bool *warm) {
    const sbdm_input_t *given = options->initial_target_potential;
    const sbi_margin_t *target = &problem->margins[SINKHORN_TARGET],
                       *last = &solver->problem.margins[SINKHORN_TARGET];
    if (given)
        SBI_TRY(sbi_check_input(context, "initial_target_potential", given, target->count, 1));
    *warm = given || (options->warm_start && solver->solved && last->count == target->count &&
                      solver->result.source_count == problem->margins[SINKHORN_SOURCE].count);
    for (int64_t j = 0; *warm && j < target->count; j++)
        target->potential[j] = given ? sbi_element(given, j, 0) - target->offsets[j]
                                     : last->potential[j] + (last->offsets[j] - target->offsets[j]);
    return SBDM_OK;
}

/* A problem like the last one fits in its blocks, so that copy cannot fail halfway. */
static sbdm_status_t store(sbdm_context_t *context, sinkhorn_t *solver,
                           const sbi_problem_t *problem) {
    if (solver->solved && sbi_problems_alike(problem, &solver->problem)) {
        sbi_arena_rewind(&solver->storage, NULL, SIZE_MAX);
        return sbi_problem_copy(context, &solver->storage, problem, &solver->problem);
    }
    sbi_arena_t storage = {.allocator = solver->storage.allocator};
    sbi_problem_t copy;
    const sbdm_status_t status = sbi_problem_copy(context, &storage, problem, &copy);
    sbi_arena_free(status == SBDM_OK ? &solver->storage : &storage);
    if (status == SBDM_OK) {
        solver->storage = storage;
        solver->problem = copy;
    }
    return status;
}

static sbdm_status_t solve(sbdm_context_t *context, sinkhorn_t *solver,
                           const sbi_statement_t *statement, const sinkhorn_options_t *given) {
    sinkhorn_options_t options;
    sbi_problem_t problem;
    sinkhorn_result_t result;
    bool warm;
    SBI_TRY(sbi_require(context, "solver", solver));
    SBI_TRY(sbi_read_sinkhorn_options(context, given, &options));
    sbi_arena_rewind(&solver->workspace, NULL, SIZE_MAX);
    SBI_TRY(sbi_problem_read(context, &solver->workspace, statement, &options, &problem));
    SBI_TRY(seed(context, solver, &options, &problem, &warm));
    const sbdm_status_t status =
        sbi_solve(context, &solver->workspace, &problem, &options, warm, &result);
    if (status != SBDM_OK && status != SBDM_NOT_CONVERGED && status != SBDM_CANCELLED)
        return status;
    SBI_TRY(store(context, solver, &problem));
    solver->solved = true;
    solver->has_selves = false;
    solver->result = result;
    solver->options = options;
    solver->options.initial_target_potential = NULL;
    return status;
}

sbdm_status_t sinkhorn_solve_points(sbdm_context_t *context, sinkhorn_t *solver,
                                    const sbdm_input_t *source, const sbdm_input_t *target,
                                    const sbdm_input_t *source_weights,
                                    const sbdm_input_t *target_weights, double epsilon,
                                    const sinkhorn_options_t *options) {
    const sbi_statement_t statement = {
        {source, target}, NULL, {source_weights, target_weights}, epsilon};
    return solve(context, solver, &statement, options);
}

sbdm_status_t sinkhorn_solve_cost(sbdm_context_t *context, sinkhorn_t *solver,
                                  const sbdm_input_t *cost, const sbdm_input_t *source_weights,
                                  const sbdm_input_t *target_weights, double epsilon,
                                  const sinkhorn_options_t *options) {
    SBI_TRY(sbi_require(context, "cost", cost));
    const sbi_statement_t statement = {
        {NULL, NULL}, cost, {source_weights, target_weights}, epsilon};
    return solve(context, solver, &statement, options);
}

sbdm_status_t sbi_require_solved(sbdm_context_t *context, const sinkhorn_t *solver,
                                 sinkhorn_side_t side) {
    SBI_TRY(sbi_require(context, "solver", solver));
    SBI_TRY(sbi_check_integer(context, "side", side, SINKHORN_SOURCE, SINKHORN_TARGET));
    return solver->solved ? SBDM_OK
                          : SBI_FAIL(context, SBDM_NOT_READY, "nothing has been solved yet");
}

sbdm_status_t sbi_require_points(sbdm_context_t *context, const sinkhorn_t *solver,
                                 sinkhorn_side_t side) {
    SBI_TRY(sbi_require_solved(context, solver, side));
    if (solver->problem.dimension == 0)
        return SBI_FAIL(context, SBDM_UNSUPPORTED,
                        "this needs points, but a cost matrix was solved");
    return SBDM_OK;
}

sbi_scan_t sbi_scan_of(const sinkhorn_t *solver, sinkhorn_side_t side) {
    return (sbi_scan_t){&solver->problem, side, solver->problem.epsilon,
                        .count = solver->problem.margins[side].count};
}

sbdm_status_t sbi_run_scan(sbdm_context_t *context, const sbi_scan_t *scan) {
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark, sbi_scan(context, &context->scratch, scan));
}

double sbi_row_mass(const sbi_problem_t *problem, sinkhorn_side_t side, int64_t row,
                    double log_sum) {
    const sbi_margin_t *m = &problem->margins[side];
    const double weight =
        sbi_plan_scale(problem) * sbi_weight_scale(problem, side) * m->weights[row];
    return weight > 0 ? weight * exp(m->potential[row] / problem->epsilon + log_sum) : 0;
}

sbdm_status_t sinkhorn_result(sbdm_context_t *context, const sinkhorn_t *solver,
                              sinkhorn_result_t *result) {
    SBI_TRY(sbi_require_solved(context, solver, SINKHORN_SOURCE));
    return sbi_sized_write(context, "result", &solver->result, result);
}

sbdm_status_t sinkhorn_potential(sbdm_context_t *context, const sinkhorn_t *solver,
                                 sinkhorn_side_t side, const sbdm_output_t *potential) {
    SBI_TRY(sbi_require_solved(context, solver, side));
    const sbi_margin_t *m = &solver->problem.margins[side];
    SBI_TRY(sbi_check_output(context, "potential", potential, m->count, 1));
    for (int64_t i = 0; i < m->count; i++)
        SBI_TRY(sbi_write_row(context, potential, i, &(double){m->offsets[i] + m->potential[i]}));
    return SBDM_OK;
}
