#include "sinkhorn/exact/exact.h"

#include "sinkhorn/exact/rounds.h"
#include "sinkhorn/passes/ranking.h"
#include "sinkhorn/solver/policy/settings.h"

#include <float.h>

enum {
    ENTROPIC_ITERATIONS = 60,
    /* Of both sides. With fewer it saves little, and among ties it costs more than all pivots. */
    LEAST_STARTED_POINTS = 2400,
};

/* The entropic start ends where best partners hold this share, so that candidates cover a row. Ties
 * keep that from happening, so it also ends at this share of a typical affinity. */
static const double ENOUGH_SHARPNESS = 0.15, LEAST_EPSILON = 1e-6;

/* Mass that it leaves misplaced has to be pushed far, one pivot at a time. */
static const double ENTROPIC_TOLERANCE = 1e-2;

/* Of a typical cost in the plan. Bounds that are as close meet, however small the gap or the cost.
 */
static const double ROUNDING_SHARE = 1e-11;

/* Of a typical affinity: the squared distance that rounding leaves between a point and its copy. */
static const double POINT_ROUNDING = 1e-29;

/* Gives the known side a potential. */
static sbdm_status_t start(const sbi_request_t *r, int64_t *iterations) {
    sbi_problem_t *problem = r->problem;
    const sbi_margin_t *columns = &problem->margins[r->known_side];
    if (problem->margins[0].active.count + problem->margins[1].active.count <
            LEAST_STARTED_POINTS ||
        problem->typical_affinity == 0) {
        if (problem->balanced && problem->cost->guess && problem->typical_affinity > 0)
            problem->cost->guess(problem, r->known_side, 0);
        for (int64_t j = 0; !problem->balanced && j < columns->count; j++)
            columns->potential[j] = -columns->offsets[j];
        return SBDM_OK;
    }
    sinkhorn_options_t options = *r->options;
    options.method = SINKHORN_METHOD_ACCELERATED;
    options.tolerance = ENTROPIC_TOLERANCE;
    options.max_iterations = ENTROPIC_ITERATIONS;
    problem->epsilon = LEAST_EPSILON * problem->typical_affinity;
    SBI_TRY(sbi_check_epsilon(r->ranks->context, problem));
    sbi_outcome_t outcome;
    sbi_mark_t mark = r->memory->top;
    SBI_TRY(sbi_solve(&(sbi_request_t){r->ranks, r->memory, problem, &options,
                                       .enough_sharpness = ENOUGH_SHARPNESS},
                      &outcome));
    sbi_arena_rewind(r->memory, mark, SIZE_MAX);
    *iterations = outcome.result.iterations;
    return outcome.status == SBDM_CANCELLED ? SBDM_CANCELLED : SBDM_OK;
}

/* Gives the listed points their c-transform against `partners`. */
static sbdm_status_t transform(const sbi_request_t *r, sinkhorn_side_t side, sbi_list_t points,
                               sbi_list_t partners) {
    sbi_scan_t scan = sbi_scan_of(r->ranks->context, r->memory, r->problem, side);
    sbi_ranking_t best;
    sbi_mark_t mark = r->memory->top;
    scan.softmax.affinity.rows = points;
    scan.softmax.affinity.columns = partners;
    SBI_TRY(sbi_c_transform(&scan, &best));
    for (int64_t k = 0; k < points.count; k++)
        r->problem->margins[side].potential[points.indices[k]] = best.peaks[k];
    sbi_arena_rewind(r->memory, mark, SIZE_MAX);
    return SBDM_OK;
}

/* A point without weight has the c-transform of the other side's duals. The target's come second,
 * and so respect those of the weightless sources too. */
static sbdm_status_t complete_potentials(const sbi_request_t *r) {
    const sbi_margin_t *m = r->problem->margins;
    for (sinkhorn_side_t side = 0; side < 2; side++) {
        sbi_copy_to_duplicates(&m[side]);
        if (m[side].weighted.count == m[side].count)
            continue;
        sbi_list_t left = {
            0, sbi_take_uncleared(r->ranks->context, r->memory, m[side].count, sizeof(int64_t))};
        if (!left.indices)
            return SBDM_OUT_OF_MEMORY;
        for (int64_t i = 0; i < m[side].count; i++)
            if (m[side].originals[i] < 0)
                left.indices[left.count++] = i;
        SBI_TRY(transform(r, side, left,
                          side == SINKHORN_SOURCE ? m[1].active : (sbi_list_t){m[0].count, NULL}));
    }
    return SBDM_OK;
}

/* From the points themselves, so that a copy costs exactly nothing. */
static void price_flows(const sbi_problem_t *problem, const sbi_units_t *units, double *work,
                        sbi_vertex_t *v) {
    const int64_t d = problem->dimension;
    v->cost = 0;
    for (sbi_arc_flow_t *flow = v->flows; flow < v->flows + v->count; flow++) {
        for (int side = 0; side < 2; side++) {
            const sbi_margin_t *m = &problem->margins[side];
            sbi_read_row(&m->points, m->active.indices[flow->places[side]], work + side * d);
        }
        flow->cost = problem->cost->pair(d, work, work + d);
        v->cost += (double)flow->units / (double)units->moved * flow->cost;
    }
    v->rounding = DBL_EPSILON * v->cost * ((double)d + sqrt((double)v->count));
}

static sbdm_status_t judge(const sbi_request_t *r, const sbi_units_t *units, sbi_vertex_t *v,
                           bool *met) {
    const sbi_problem_t *problem = r->problem;
    *met = sbi_bounds_meet(v, r->options->gap);
    if (*met)
        return SBDM_OK;
    double *work =
        sbi_take(r->ranks->context, r->memory, v->count + 2 * problem->dimension + 1, sizeof *work);
    if (!work)
        return SBDM_OUT_OF_MEMORY;
    if (sbi_is_metric(problem) && !problem->surcharged)
        price_flows(problem, units, work, v);
    int64_t count = 0;
    for (int64_t k = 0; k < v->count; k++)
        if (v->flows[k].cost != 0)
            work[count++] = fabs(v->flows[k].cost);
    sbi_sort(count, work);
    *met = sbi_bounds_meet(v, r->options->gap) ||
           fabs(v->cost - v->lower) + v->rounding <=
               (count ? ROUNDING_SHARE * work[count / 2] : 0) +
                   POINT_ROUNDING * problem->typical_affinity * sbi_is_dot(problem);
    return SBDM_OK;
}

static void carry_potential(const sbi_margin_t *from, const sbi_margin_t *to) {
    for (int64_t i = 0; i < from->count; i++)
        to->potential[i] = from->potential[i] + (from->offsets[i] - to->offsets[i]);
}

/* A far point rounds all of a metric's affinities, and a wide margin the potentials. So the simplex
 * starts again from where it ended, on costs that are taken pair by pair. */
static sbdm_status_t polish(const sbi_request_t *r, const sbi_units_t *units, sbi_vertex_t *v) {
    sbi_problem_t *problem = r->problem, precise;
    sbi_request_t again = *r;
    if (!sbi_is_metric(problem))
        return sbi_find_vertex(r, units, v);
    SBI_TRY(sbi_problem_copy(r->ranks->context, r->memory, problem, &precise));
    precise.cost = &sbi_callback_cost;
    precise.callback = sbi_pair_by_pair(problem->cost);
    SBI_TRY(precise.cost->split(r->ranks->context, r->memory, &precise));
    carry_potential(&problem->margins[r->known_side], &precise.margins[r->known_side]);
    again.problem = &precise;
    SBI_TRY(sbi_find_vertex(&again, units, v));
    v->lower = fmax(v->lower, 0);
    for (int side = 0; side < 2; side++)
        carry_potential(&precise.margins[side], &problem->margins[side]);
    return SBDM_OK;
}

static sbdm_status_t find_plan(const sbi_request_t *r, const sbi_units_t *units, sbi_vertex_t *v) {
    sbi_mark_t mark = r->memory->top;
    bool met;
    SBI_TRY(sbi_find_vertex(r, units, v));
    SBI_TRY(judge(r, units, v, &met));
    sbi_arena_rewind(r->memory, mark, SIZE_MAX);
    if (met || r->problem->surcharged)
        return SBDM_OK;
    SBI_TRY(polish(r, units, v));
    SBI_TRY(judge(r, units, v, &met));
    const int digits = sbi_digits(v->lower, v->cost + v->rounding);
    const double mass = units->unit * (double)units->moved;
    return met ? SBDM_OK
               : SBI_FAIL(r->ranks->context, SBDM_NOT_CONVERGED,
                          "the costs and weights span too many orders for this gap: rounding "
                          "leaves the least cost between %.*g and %.*g",
                          digits, mass * v->lower, digits, mass * (v->cost + v->rounding));
}

sbdm_status_t sbi_solve_exactly(const sbi_request_t *given, sbi_arena_t *storage,
                                sinkhorn_result_t *result, sbi_entries_t *entries) {
    sbdm_context_t *context = given->ranks->context;
    sbi_problem_t *problem = given->problem;
    const sbi_margin_t *m = problem->margins;
    sbi_request_t r = *given;
    sbi_units_t units;
    *result = sbi_result_of(problem);
    r.known_side = m[0].active.count >= m[1].active.count ? SINKHORN_TARGET : SINKHORN_SOURCE;
    if (!r.warm)
        SBI_TRY(start(&r, &result->iterations));
    problem->epsilon = 1;
    if (r.warm && r.known_side != given->known_side)
        SBI_TRY(transform(&r, r.known_side, m[r.known_side].active, m[given->known_side].active));
    sbi_vertex_t v = {.flows = sbi_take_uncleared(context, r.memory,
                                                  m[0].active.count + m[1].active.count,
                                                  sizeof *v.flows)};
    if (!v.flows)
        return SBDM_OUT_OF_MEMORY;
    SBI_TRY(sbi_count_units(context, r.memory, problem, &units));
    SBI_TRY(find_plan(&r, &units, &v));
    SBI_TRY(complete_potentials(&r));
    result->iterations += v.rounds;
    result->marginal_error = 2 * v.unplaced;
    result->tolerance = fmax(result->marginal_error, SBI_LEAST_TOLERANCE);
    result->mass = problem->balanced ? sbi_plan_scale(problem) : problem->mass;
    result->transport_cost = result->objective = result->mass * v.cost;
    result->lower_bound = result->mass * fmin(v.lower, v.cost);
    result->upper_bound = result->mass * (v.cost + v.rounding);
    return sbi_entries_of_flows(context, r.memory, storage, problem, v.count, v.flows, &units,
                                entries);
}
