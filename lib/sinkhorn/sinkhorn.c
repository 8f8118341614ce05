/* The solver's life, its solves, and the figures that it stores. */
#include "sinkhorn/sinkhorn_private.h"

#include "core/sized.h"
#include "sinkhorn/coupling.h"
#include "sinkhorn/passes/census.h"
#include "sinkhorn/solver/multiscale.h"

#include <float.h>

/* Of a warm start that is carried to points that have moved. */
static const double START_ACCURACY = 1e-5;

/* Of a cloud's variance. If its points have moved further, as in a fresh batch, the last solution
 * is a worse start than the usual one. */
static const double MOST_WARM_MOVEMENT = 0.02;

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
    sinkhorn_t *s = *solver;
    s->workspace.allocator = s->storage.allocator = s->entry_storage.allocator =
        s->memory.allocator;
    return SBDM_OK;
}

static void free_one(sinkhorn_t *solver) {
    if (!solver)
        return;
    sbi_arena_free(&solver->workspace);
    sbi_arena_free(&solver->storage);
    sbi_arena_free(&solver->entry_storage);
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
    SBI_TRY(sbi_check_integer(context, "metric", options->metric, SINKHORN_METRIC_SQUARED,
                              SINKHORN_METRIC_COSINE));
    if (options->cost && options->metric != SINKHORN_METRIC_SQUARED)
        return SBI_REFUSE(context, "the options have both a metric and a cost of the user's own");
    SBI_TRY(sbi_check_real(context, "gap", options->gap, 0, 1));
    SBI_TRY(sbi_check_real(context, "mass", options->mass, 0, DBL_MAX));
    if (options->mass > 0 && !(isinf(options->source_penalty) && isinf(options->target_penalty)))
        return SBI_REFUSE(context, "the options have both a mass and a penalty");
    SBI_TRY(sbi_check_real(context, "tolerance", options->tolerance, 0, 1));
    SBI_TRY(sbi_check_integer(context, "max_iterations", options->max_iterations, 2, INT64_MAX));
    SBI_TRY(sbi_check_integer(context, "memory_bytes", options->memory_bytes, 0, INT64_MAX));
    return sbi_check_integer(context, "method", options->method, SINKHORN_METHOD_ACCELERATED,
                             SINKHORN_METHOD_PLAIN_EXACT_TARGET);
}

/* A potential serves as it is only on points that have not moved. Otherwise it is extended to them,
 * if that is cheap. */
static sbdm_status_t carry_over(const sinkhorn_t *solver, sbi_request_t *r) {
    const sbi_problem_t *last = &solver->problem;
    sbi_problem_t *problem = r->problem;
    const bool same_target = sbi_same_points(&last->margins[1], &problem->margins[1]),
               same_source =
                   !same_target && sbi_same_points(&last->margins[0], &problem->margins[0]);
    r->known_side = same_source ? SINKHORN_SOURCE : SINKHORN_TARGET;
    if (!same_target && !same_source && sbi_is_fused(problem) && last->cost == problem->cost &&
        last->dimension == problem->dimension && last->balanced == problem->balanced)
        return sbi_refine_potential(r->ranks->context, r->memory, last, START_ACCURACY,
                                    SBDM_FLOAT64, SINKHORN_TARGET, problem);
    const sbi_margin_t *from = &last->margins[r->known_side],
                       *to = &problem->margins[r->known_side];
    for (int64_t j = 0; j < to->count; j++)
        to->potential[j] = from->potential[j] + (sbi_level(from, j) - to->offsets[j]);
    return SBDM_OK;
}

static void continue_from(const sinkhorn_t *solver, sbi_request_t *r) {
    const sbi_margin_t *m = r->problem->margins;
    r->warm = true;
    r->known_side = m[0].count >= m[1].count ? SINKHORN_TARGET : SINKHORN_SOURCE;
    for (int side = 0; side < 2; side++) {
        const sbi_margin_t *last = &solver->problem.margins[side];
        memcpy(m[side].potential, last->potential, (size_t)last->count * sizeof(double));
        /* A metric's offsets depend on one point each, but a matrix's on all of its costs. */
        for (int64_t i = 0; !sbi_is_metric(r->problem) && i < last->count; i++)
            m[side].potential[i] += last->offsets[i] - m[side].offsets[i];
        r->problem->margins[side].shift = last->shift;
    }
}

static bool is_like_last(const sinkhorn_t *solver, const sbi_problem_t *problem) {
    const sbi_problem_t *last = &solver->problem;
    const bool comparable = solver->solved && sbi_is_metric(problem) && sbi_is_metric(last) &&
                            problem->dimension == last->dimension;
    bool like = solver->solved && !solver->aligned;
    for (int side = 0; like && side < 2; side++) {
        const sbi_margin_t *m = &problem->margins[side];
        like = m->count == last->margins[side].count &&
               !(comparable && sbi_movement(m, &last->margins[side]) > MOST_WARM_MOVEMENT);
    }
    return like;
}

/* Gives the problem a potential for one side, if there is one to start from. */
static sbdm_status_t seed(const sinkhorn_t *solver, sbi_request_t *r) {
    const sbdm_input_t *given = r->options->initial_target_potential;
    const sbi_margin_t *m = r->problem->margins;
    r->warm = given || (r->options->warm_start && is_like_last(solver, r->problem));
    r->known_side = SINKHORN_TARGET;
    if (!given)
        return r->warm ? carry_over(solver, r) : SBDM_OK;
    SBI_TRY(sbi_check_input(r->ranks->context, "initial_target_potential", given, m[1].count, 1));
    for (int64_t j = 0; j < m[1].count; j++)
        m[1].potential[j] = sbi_element(given, j, 0) - m[1].offsets[j];
    return SBDM_OK;
}

/* Stores the problem, if this rank and all others have succeeded. A problem like the last one fits
 * in its blocks, so that copy cannot fail halfway. */
static sbdm_status_t store(sbi_ranks_t *ranks, sinkhorn_t *solver, sbdm_status_t status,
                           const sbi_problem_t *problem, double objective) {
    const bool fits =
        status == SBDM_OK && solver->solved && sbi_problems_alike(problem, &solver->problem);
    sbi_arena_t storage = {.allocator = solver->storage.allocator};
    sbi_problem_t copy;
    if (status == SBDM_OK && !fits)
        status = sbi_problem_copy(ranks->context, &storage, problem, &copy);
    const bool copied = status == SBDM_OK;
    status = sbi_leave(ranks, status, objective);
    if (!copied || status != SBDM_OK) {
        sbi_arena_free(&storage);
        return status;
    }
    if (fits) {
        sbi_arena_rewind(&solver->storage, NULL, SIZE_MAX);
        return sbi_problem_copy(ranks->context, &solver->storage, problem, &solver->problem);
    }
    sbi_arena_free(&solver->storage);
    solver->storage = storage;
    solver->problem = copy;
    return SBDM_OK;
}

static sbdm_status_t solve_entropic(const sinkhorn_t *solver, sbi_request_t *r,
                                    sbi_outcome_t *outcome) {
    sbi_problem_t *problem = r->problem;
    if (problem->epsilon == 0)
        return SBI_REFUSE(r->ranks->context,
                          "epsilon is 0; make it positive, or give a gap for the exact limit");
    if (r->options->relative_epsilon && problem->epsilon > 0) {
        double mean;
        SBI_TRY(sbi_mean_cost(r->ranks->context, r->memory, problem, &mean));
        problem->epsilon *= mean > 0 ? mean : 1;
    }
    SBI_TRY(sbi_check_epsilon(r->ranks->context, problem));
    if (!r->warm)
        SBI_TRY(seed(solver, r));
    return sbi_solve(r, outcome);
}

static sbdm_status_t solve_exact(const sbi_request_t *r, sbi_arena_t *storage,
                                 sbi_outcome_t *outcome, sbi_entries_t *entries) {
    if (r->problem->epsilon != 0)
        return SBI_REFUSE(r->ranks->context,
                          "epsilon is %g, but a gap asks for the exact limit, where it is 0",
                          r->problem->epsilon);
    if (!r->problem->balanced && r->problem->mass == 0)
        return SBI_FAIL(r->ranks->context, SBDM_UNSUPPORTED, "the exact limit takes no penalty");
    *outcome = (sbi_outcome_t){.type = SBDM_FLOAT64};
    return sbi_solve_exactly(r, storage, &outcome->result, entries);
}

sbdm_status_t sbi_solve_statement(sbdm_context_t *context, sinkhorn_t *solver,
                                  const sbi_statement_t *statement,
                                  const sinkhorn_options_t *options, bool shared) {
    sbi_ranks_t ranks = {context, .shared = shared && context->reduce};
    sbi_problem_t problem;
    sbi_request_t request = {&ranks, &solver->workspace, &problem, .options = options};
    sbi_outcome_t outcome = {0};
    sbi_entries_t entries = {0};
    sbi_arena_t entry_storage = {.allocator = solver->memory.allocator};
    sbi_arena_rewind(&solver->workspace, NULL, SIZE_MAX);
    sbdm_status_t status = sbi_problem_read(context, &solver->workspace, statement, &problem);
    sbi_mark_t posed = solver->workspace.top;
    if (status == SBDM_OK && statement->continues)
        continue_from(solver, &request);
    if (status == SBDM_OK)
        status = options->gap > 0 ? solve_exact(&request, &entry_storage, &outcome, &entries)
                                  : solve_entropic(solver, &request, &outcome);
    const bool huge = status == SBDM_OK && sbi_is_huge(&problem);
    if (huge)
        sbi_arena_rewind(&solver->workspace, posed, 0);
    if (!statement->only_figures)
        status = store(&ranks, solver, status, &problem, outcome.result.objective);
    if (huge)
        sbi_arena_free(&solver->workspace);
    sbi_arena_free(status == SBDM_OK ? &solver->entry_storage : &entry_storage);
    SBI_TRY(status);
    solver->entry_storage = entry_storage;
    solver->entries = entries;
    solver->solved = !statement->only_figures;
    solver->aligned = false;
    solver->solves++;
    solver->outcome = outcome;
    solver->options = *options;
    solver->options.initial_target_potential = NULL;
    solver->options.cost = NULL;
    return outcome.status;
}

sbdm_status_t sbi_refine_solution(sbdm_context_t *context, sinkhorn_t *solver, double tolerance) {
    sinkhorn_options_t options = solver->options;
    options.tolerance = tolerance;
    sbi_problem_t problem;
    sbi_outcome_t outcome;
    sbi_arena_rewind(&solver->workspace, NULL, SIZE_MAX);
    SBI_TRY(sbi_problem_copy(context, &solver->workspace, &solver->problem, &problem));
    sbi_ranks_t alone = {.context = context};
    SBI_TRY(sbi_solve(&(sbi_request_t){&alone, &solver->workspace, &problem, &options, true,
                                       .known_side = SINKHORN_TARGET},
                      &outcome));
    SBI_TRY(store(&alone, solver, outcome.status, &problem, 0));
    outcome.result.iterations += solver->outcome.result.iterations;
    solver->outcome = outcome;
    return SBDM_OK;
}

sbdm_status_t sbi_complete_statement(sbdm_context_t *context, const sinkhorn_options_t *given,
                                     sinkhorn_options_t *options, sbi_statement_t *statement) {
    static const sbi_cost_t *const metrics[] = {&sbi_squared_cost, &sbi_euclidean_cost,
                                                &sbi_manhattan_cost, &sbi_cosine_cost};
    SBI_TRY(sbi_read_sinkhorn_options(context, given, options));
    if (statement->matrix && (options->cost || options->metric != SINKHORN_METRIC_SQUARED))
        return SBI_REFUSE(context, "a cost matrix takes no metric and no cost in the options");
    statement->cost = statement->matrix ? &sbi_matrix_cost
                      : options->cost   ? &sbi_callback_cost
                                        : metrics[options->metric];
    statement->callback = options->cost;
    statement->mass = options->mass;
    statement->penalties[SINKHORN_SOURCE] = options->source_penalty;
    statement->penalties[SINKHORN_TARGET] = options->target_penalty;
    return SBDM_OK;
}

/* `subject` is what the costs come from. */
static sbdm_status_t solve(sbdm_context_t *context, sinkhorn_t *solver, const char *name,
                           const void *subject, sbi_statement_t statement,
                           const sinkhorn_options_t *given) {
    sinkhorn_options_t options;
    sbdm_status_t status = sbi_require(context, "solver", solver);
    if (status == SBDM_OK)
        status = sbi_require(context, name, subject);
    if (status == SBDM_OK)
        status = sbi_complete_statement(context, given, &options, &statement);
    if (status == SBDM_OK)
        return sbi_solve_statement(context, solver, &statement, &options, true);
    return sbi_leave(&(sbi_ranks_t){context, .shared = context && context->reduce}, status, 0);
}

sbdm_status_t sinkhorn_solve_points(sbdm_context_t *context, sinkhorn_t *solver,
                                    const sbdm_input_t *source, const sbdm_input_t *target,
                                    const sbdm_input_t *source_weights,
                                    const sbdm_input_t *target_weights, double epsilon,
                                    const sinkhorn_options_t *options) {
    return solve(context, solver, "source", source,
                 (sbi_statement_t){.points = {source, target},
                                   .weights = {source_weights, target_weights},
                                   .epsilon = epsilon},
                 options);
}

sbdm_status_t sinkhorn_solve_cost(sbdm_context_t *context, sinkhorn_t *solver,
                                  const sbdm_input_t *cost, const sbdm_input_t *source_weights,
                                  const sbdm_input_t *target_weights, double epsilon,
                                  const sinkhorn_options_t *options) {
    return solve(context, solver, "cost", cost,
                 (sbi_statement_t){.matrix = cost,
                                   .weights = {source_weights, target_weights},
                                   .epsilon = epsilon},
                 options);
}

sbdm_status_t sinkhorn_solve_grid(sbdm_context_t *context, sinkhorn_t *solver,
                                  const sinkhorn_grid_t *grid, const sbdm_input_t *source_weights,
                                  const sbdm_input_t *target_weights, double epsilon,
                                  const sinkhorn_options_t *options) {
    return solve(context, solver, "grid", grid,
                 (sbi_statement_t){
                     .grid = grid, .weights = {source_weights, target_weights}, .epsilon = epsilon},
                 options);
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
    if (solver->aligned)
        return SBI_FAIL(context, SBDM_UNSUPPORTED,
                        "this needs points in one space, but two spaces were aligned; apply the "
                        "plan to the other side's points");
    if (!sbi_has_points(&solver->problem))
        return SBI_FAIL(context, SBDM_UNSUPPORTED,
                        "this needs points, but a cost matrix was solved");
    return SBDM_OK;
}

sbdm_status_t sinkhorn_result(sbdm_context_t *context, const sinkhorn_t *solver,
                              sinkhorn_result_t *result) {
    SBI_TRY(sbi_require_solved(context, solver, SINKHORN_SOURCE));
    return sbi_sized_write(context, "result", &solver->outcome.result, result);
}

sbdm_status_t sinkhorn_potential(sbdm_context_t *context, const sinkhorn_t *solver,
                                 sinkhorn_side_t side, const sbdm_output_t *potential) {
    SBI_TRY(sbi_require_solved(context, solver, side));
    const sbi_margin_t *m = &solver->problem.margins[side];
    SBI_TRY(sbi_check_output(context, "potential", potential, m->count, 1));
    for (int64_t i = 0; i < m->count; i++)
        SBI_TRY(sbi_write_row(context, potential, i, &(double){sbi_level(m, i) + m->potential[i]}));
    return SBDM_OK;
}
