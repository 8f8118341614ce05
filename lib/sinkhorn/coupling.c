#include "sinkhorn/coupling.h"

#include "sinkhorn/passes/census.h"
#include "sinkhorn/passes/means.h"
#include "sinkhorn/passes/ranking.h"
#include "sinkhorn/plan/rows.h"

#include <string.h>

enum {
    CENSUS_ROWS = 256
};

struct sbi_potentials {
    sbi_problem_t problem;
};

static sbi_statement_t statement_of(const sbi_clouds_t *c) {
    return (sbi_statement_t){&sbi_squared_cost,
                             {&c->points[0], &c->points[1]},
                             .weights = {c->weights[0], c->weights[1]},
                             .penalties = {c->penalties[0] > 0 ? c->penalties[0] : INFINITY,
                                           c->penalties[1] > 0 ? c->penalties[1] : INFINITY},
                             .epsilon = c->epsilon};
}

sbdm_status_t sbi_couple(sbdm_context_t *context, sinkhorn_t *solver, const sbi_clouds_t *clouds,
                         const sinkhorn_options_t *options) {
    const sbi_statement_t statement = statement_of(clouds);
    return sbi_solve_statement(context, solver, &statement, options, false);
}

sbdm_status_t sbi_wasserstein(sbdm_context_t *context, sinkhorn_t *solver,
                              const sbi_clouds_t *clouds, double gap, double *distance) {
    sbi_statement_t statement =
        statement_of(&(sbi_clouds_t){{clouds->points[0], clouds->points[1]},
                                     .weights = {clouds->weights[0], clouds->weights[1]}});
    statement.cost = &sbi_euclidean_cost;
    sinkhorn_options_t options;
    sinkhorn_options_init(&options, sizeof options);
    options.gap = gap;
    SBI_TRY(sbi_solve_statement(context, solver, &statement, &options, false));
    *distance = solver->outcome.result.transport_cost;
    return SBDM_OK;
}

sbdm_status_t sbi_coupling_partners(sbdm_context_t *context, const sinkhorn_t *solver,
                                    double *partners) {
    sbi_scan_t scan = sbi_plan_scan(context, solver, SINKHORN_SOURCE);
    scan.softmax.affinity.columns = solver->problem.margins[SINKHORN_TARGET].weighted;
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(
        context, mark,
        sbi_count_partners(&scan, solver->problem.epsilon, CENSUS_ROWS, true, partners));
}

sbdm_status_t sbi_potentials_create(sbdm_context_t *context, sbi_arena_t *memory,
                                    const sbi_clouds_t *clouds, const sinkhorn_t *solver,
                                    sbi_potentials_t **potentials) {
    const sbi_statement_t statement = statement_of(clouds);
    *potentials = sbi_take(context, memory, 1, sizeof **potentials);
    if (!*potentials)
        return SBDM_OUT_OF_MEMORY;
    SBI_TRY(sbi_problem_read(context, memory, &statement, &(*potentials)->problem));
    sbi_arena_rewind(memory, memory->top, 0);
    for (sinkhorn_side_t side = 0; solver && side < 2; side++)
        memcpy(sbi_potentials_values(*potentials, side), solver->problem.margins[side].potential,
               (size_t)clouds->points[side].rows * sizeof(double));
    return SBDM_OK;
}

double *sbi_potentials_values(const sbi_potentials_t *potentials, sinkhorn_side_t side) {
    return potentials->problem.margins[side].potential;
}

/* That is a row of a plan at ε(1 − s), from a side whose centre has gone a share s of the way. */
sbdm_status_t sbi_expected_ends(sbdm_context_t *context, const sbi_potentials_t *potentials,
                                sinkhorn_side_t side, double s, const sbdm_input_t *points,
                                double *ends) {
    sbi_problem_t problem = potentials->problem;
    sbi_margin_t *own = &problem.margins[side], *other = &problem.margins[sbi_other(side)];
    double *potential =
        sbi_scratch(context, other->count + problem.dimension + points->rows, sizeof *potential);
    if (!potential)
        return SBDM_OUT_OF_MEMORY;
    double *centre = potential + other->count, *log_sums = centre + problem.dimension;
    for (int64_t j = 0; j < other->count; j++)
        potential[j] = (1 - s) * other->potential[j] - s * other->squares[j];
    for (int64_t k = 0; k < problem.dimension; k++)
        centre[k] = (1 - s) * own->centre[k] + s * other->centre[k];
    for (int64_t i = 0; i < points->rows; i++)
        log_sums[i] = NAN;
    other->potential = potential;
    own->centre = centre;
    sbi_scan_t scan = sbi_scan_of(context, &context->scratch, &problem, side);
    scan.softmax.affinity.new_points = points;
    scan.softmax.affinity.rows = (sbi_list_t){points->rows, NULL};
    SBI_TRY(sbi_scan_open_at(&scan, problem.epsilon * (1 - s)));
    return sbi_scan_means(&scan, &(sbi_means_t){log_sums, ends, &other->points});
}

/* That is the best partner under a potential of 0. */
sbdm_status_t sbi_nearest_points(sbdm_context_t *context, const sbdm_input_t *cloud,
                                 const sbdm_input_t *points, int64_t *rows) {
    sbi_potentials_t *zeros;
    SBI_TRY(sbi_potentials_create(context, &context->scratch,
                                  &(sbi_clouds_t){{*cloud, *cloud}, .epsilon = 1}, NULL, &zeros));
    const sbi_margin_t *known = &zeros->problem.margins[SINKHORN_TARGET];
    for (int64_t j = 0; j < known->count; j++)
        known->potential[j] = -known->squares[j];
    sbi_scan_t scan = sbi_scan_of(context, &context->scratch, &zeros->problem, SINKHORN_SOURCE);
    scan.softmax.affinity.new_points = points;
    scan.softmax.affinity.rows = (sbi_list_t){points->rows, NULL};
    sbi_ranking_t best;
    SBI_TRY(sbi_c_transform(&scan, &best));
    for (int64_t i = 0; i < points->rows; i++)
        rows[i] = sbi_listed(scan.softmax.affinity.columns, sbi_max(best.places[i], 0));
    return SBDM_OK;
}
