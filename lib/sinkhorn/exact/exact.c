#include "sinkhorn/exact/exact.h"

#include "sinkhorn/solver/feasibility.h"

#include <float.h>
#include <inttypes.h>

enum {
    ROW_ARCS = 16,
    COLUMN_ARCS = 6,
    KEPT_ARCS = 4, /* for each point, from one round to the next; a vertex has under one */
    MOST_ROUNDS = 200,
    ENTROPIC_ITERATIONS = 60,
    SUM_ROUNDINGS = 32, /* of a bound, beyond one for each column of the points */
};

/* The entropic stage ends where best partners hold this share, so that ROW_ARCS cover a row. Ties
 * keep that from happening, so it also ends at this share of a typical affinity. */
static const double ENOUGH_SHARPNESS = 0.15, LEAST_EPSILON = 1e-6;

/* Mass that it leaves misplaced has to be pushed far, one arc at a time. */
static const double ENTROPIC_TOLERANCE = 1e-2;

static const double PHASE_RATIO = 5; /* of one δ to the next */

/* A row may go this many ε below the last arc that it was given, at first. */
static const double FIRST_PATIENCE = 32;

/* Steps of δ that a price takes to use up that patience, at most, once arcs have proved too few. */
static const double MOST_BIDS = 512;

/* Of the mass: what rounding the weights can leave with no finite cost to take. */
static const double DUST = 1e-13;

typedef struct {
    const sbi_request_t *request;
    sinkhorn_side_t side; /* of the rows, which are the larger side */
    sbi_units_t units;
    sbi_auction_t flow;
    sbi_scan_t scans[2]; /* of the rows, and of the columns */
    sbi_ranking_t rankings[2];
    double *bias;
    double patience;
    double delta;
    double unplaced; /* the share of the mass that the flow lacks */
    double cost, lower, rounding;
    int64_t rounds;
} exact_t;

static sbdm_status_t start(const sbi_request_t *r, int64_t *iterations) {
    sinkhorn_options_t options = *r->options;
    options.method = SINKHORN_METHOD_ACCELERATED;
    options.tolerance = ENTROPIC_TOLERANCE;
    options.max_iterations = ENTROPIC_ITERATIONS;
    sbi_problem_t *problem = r->problem;
    const double scale = problem->typical_affinity > 0 ? problem->typical_affinity : problem->range;
    problem->epsilon = scale > 0 ? LEAST_EPSILON * scale : 1;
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

static sbdm_status_t prepare(exact_t *x) {
    sbdm_context_t *context = x->request->ranks->context;
    sbi_arena_t *memory = x->request->memory;
    const sbi_problem_t *problem = x->request->problem;
    const sbi_margin_t *columns = &problem->margins[sbi_other(x->side)];
    const int64_t n = problem->margins[x->side].active.count, m = columns->active.count;
    SBI_TRY(sbi_count_units(context, memory, problem, &x->units));
    x->flow =
        (sbi_auction_t){n, m, x->units.active[x->side], x->units.active[sbi_other(x->side)],
                        .capacity = (ROW_ARCS + KEPT_ARCS) * n + (COLUMN_ARCS + KEPT_ARCS) * m};
    SBI_TRY(
        sbi_check_integer(context, "the arcs of the exact limit", x->flow.capacity, 0, INT32_MAX));
    SBI_TRY(sbi_auction_init(context, memory, &x->flow));
    for (int64_t j = 0; j < m; j++)
        x->flow.prices[j] = -columns->potential[columns->active.indices[j]];
    for (int k = 0; k < 2; k++) {
        x->scans[k] = sbi_scan_of(context, memory, problem, k ? sbi_other(x->side) : x->side);
        x->rankings[k].width = k ? COLUMN_ARCS : ROW_ARCS;
        SBI_TRY(sbi_scan_open(&x->scans[k]));
        SBI_TRY(sbi_ranking_init(context, memory, k ? m : n, &x->rankings[k]));
    }
    x->bias = sbi_take_uncleared(context, memory, n, sizeof *x->bias);
    x->delta = problem->epsilon;
    x->patience = FIRST_PATIENCE * problem->epsilon;
    x->unplaced = 1;
    return x->bias ? SBDM_OK : SBDM_OUT_OF_MEMORY;
}

/* Also sets the duals in the problem, and the lower bound that they give. */
static sbdm_status_t rank_rows(exact_t *x) {
    const sbi_problem_t *problem = x->request->problem;
    const sbi_auction_t *f = &x->flow;
    const double epsilon = problem->epsilon;
    for (int64_t j = 0; j < f->columns; j++)
        x->bias[j] = -f->prices[j] / epsilon;
    sbi_softmax_aim(&x->scans[0].softmax, epsilon, x->bias, NULL);
    x->rankings[0].jitter = x->rankings[1].jitter = x->delta / epsilon / PHASE_RATIO;
    SBI_TRY(sbi_scan_ranking(&x->scans[0], &x->rankings[0]));
    double size = sbi_is_dot(problem) ? problem->typical_affinity : 0;
    x->lower = 0;
    for (sinkhorn_side_t side = 0; side < 2; side++) {
        const sbi_margin_t *m = &problem->margins[side];
        for (int64_t k = 0; k < m->active.count; k++) {
            const int64_t i = m->active.indices[k];
            m->potential[i] = side == x->side ? -epsilon * x->rankings[0].peaks[k] : -f->prices[k];
            x->lower += m->masses[k] * (m->offsets[i] + m->potential[i]);
            size += m->masses[k] * (fabs(m->offsets[i]) + fabs(m->potential[i]));
        }
    }
    x->rounding =
        DBL_EPSILON * size * ((double)(SUM_ROUNDINGS + problem->dimension) + sqrt((double)f->rows));
    x->lower = sbi_is_metric(problem) ? fmax(x->lower - x->rounding, 0) : x->lower - x->rounding;
    return SBDM_OK;
}

static sbdm_status_t renew_arcs(exact_t *x) {
    const sbi_ranking_t *r = &x->rankings[0];
    sbi_auction_t *f = &x->flow;
    for (int64_t i = 0; i < f->rows; i++) {
        int64_t last = (i + 1) * r->width - 1;
        while (r->places[last] < 0)
            last--;
        f->least_profits[i] = r->affinities[last] - f->prices[r->places[last]] - x->patience;
        x->bias[i] = -r->peaks[i];
    }
    /* A column that is among no row's best needs arcs too, and a heavy row more than its own. */
    const bool by_columns = x->unplaced > DUST;
    if (by_columns) {
        sbi_softmax_aim(&x->scans[1].softmax, x->request->problem->epsilon, x->bias, NULL);
        SBI_TRY(sbi_scan_ranking(&x->scans[1], &x->rankings[1]));
    }
    sbi_auction_set_arcs(f, r, by_columns ? &x->rankings[1] : NULL);
    return SBDM_OK;
}

static double cost_of_flow(const exact_t *x) {
    const sbi_margin_t *rows = &x->request->problem->margins[x->side],
                       *columns = &x->request->problem->margins[sbi_other(x->side)];
    double sum = 0;
    for (const sbi_arc_t *arc = x->flow.arcs; arc < x->flow.arcs + x->flow.count; arc++)
        if (arc->flow > 0)
            sum += (double)arc->flow / (double)x->units.total *
                   (rows->offsets[rows->active.indices[arc->row]] +
                    columns->offsets[columns->active.indices[arc->column]] - arc->affinity);
    return sbi_is_metric(x->request->problem) ? fmax(sum, 0) : sum;
}

/* A smaller δ would not move the largest price. */
static double least_delta(const exact_t *x) {
    double largest = x->patience;
    for (int64_t j = 0; j < x->flow.columns; j++)
        largest = fmax(largest, fabs(x->flow.prices[j]));
    for (int64_t i = 0; i < x->flow.rows; i++)
        largest = fmax(largest, fabs(x->flow.least_profits[i]));
    return SUM_ROUNDINGS * DBL_EPSILON * (largest + x->request->problem->range);
}

/* Phases of falling δ, down to where a flow on these arcs is within the gap of their best. */
static sbdm_status_t push_flow(exact_t *x) {
    sbi_ranks_t *ranks = x->request->ranks;
    const double floor = least_delta(x);
    for (;;) {
        x->delta = fmax(x->delta, floor);
        sbi_auction_begin(&x->flow, x->delta);
        for (bool more = true; more;) {
            more = sbi_auction_advance(&x->flow, x->delta);
            SBI_TRY(sbi_agree(
                ranks, sbi_progress(ranks->context, SBDM_STAGE_SINKHORN, x->rounds + 1, 0, 0),
                x->delta));
        }
        x->unplaced = (double)sbi_auction_end(&x->flow) / (double)x->units.total;
        x->cost = cost_of_flow(x);
        const double goal = fmax(x->request->options->gap * fabs(x->cost) / 2, floor);
        if (x->unplaced > DUST || x->delta <= goal * (1 + 1 / PHASE_RATIO))
            return SBDM_OK;
        x->delta = fmax(x->delta / PHASE_RATIO, goal);
    }
}

static double upper_bound(const exact_t *x) {
    return x->cost + x->rounding + x->unplaced * x->request->problem->range;
}

static bool is_close(const exact_t *x) {
    const double gap = x->request->options->gap * fabs(x->cost);
    return x->unplaced <= DUST && (upper_bound(x) - x->lower <= gap ||
                                   x->cost - x->lower <= 2 * x->rounding + 2 * least_delta(x));
}

static sbdm_status_t run_rounds(exact_t *x) {
    sbdm_context_t *context = x->request->ranks->context;
    const sbi_problem_t *problem = x->request->problem;
    for (;; x->rounds++) {
        SBI_TRY(rank_rows(x));
        if (is_close(x))
            return SBDM_OK;
        if (x->rounds > 0 && x->unplaced > DUST) {
            x->patience *= 2;
            x->delta = fmax(x->delta, x->patience / MOST_BIDS);
            if (problem->has_infinity)
                SBI_TRY(sbi_check_feasible(context, x->request->memory, problem, x->side,
                                           x->rankings[0].peaks, DUST));
        } else if (x->rounds > 0) {
            /* Arcs that were missing gain about as much as the bounds are apart. */
            x->delta = fmax(x->delta / 2, (x->cost - x->lower) / PHASE_RATIO);
        }
        if (x->rounds == MOST_ROUNDS ||
            x->patience > fmax(problem->range, problem->epsilon) / DBL_EPSILON)
            return SBI_FAIL(context, SBDM_NOT_CONVERGED,
                            "after %" PRId64 " rounds, the least cost is only known to lie between "
                            "%.9g and %.9g",
                            x->rounds, x->lower, upper_bound(x));
        SBI_TRY(renew_arcs(x));
        SBI_TRY(push_flow(x));
    }
}

/* A point without weight has the c-transform of the other side's duals. */
static sbdm_status_t complete_side(const sbi_request_t *r, sinkhorn_side_t side) {
    const sbi_margin_t *m = &r->problem->margins[side];
    sbi_scan_t scan = sbi_scan_of(r->ranks->context, r->memory, r->problem, side);
    sbi_list_t left = {0, sbi_take_uncleared(scan.context, r->memory, m->count, sizeof(int64_t))};
    if (!left.indices)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t i = 0; i < m->count; i++)
        if (m->originals[i] < 0)
            left.indices[left.count++] = i;
    sbi_copy_to_duplicates(m);
    if (left.count == 0)
        return SBDM_OK;
    sbi_ranking_t best;
    scan.softmax.affinity.rows = left;
    SBI_TRY(sbi_c_transform(&scan, &best));
    for (int64_t k = 0; k < left.count; k++)
        m->potential[left.indices[k]] = best.peaks[k];
    return SBDM_OK;
}

sbdm_status_t sbi_solve_exactly(const sbi_request_t *r, sbi_arena_t *storage,
                                sinkhorn_result_t *result, sbi_entries_t *entries) {
    const sbi_problem_t *problem = r->problem;
    exact_t x = {r, .side = problem->margins[0].active.count >= problem->margins[1].active.count
                                ? SINKHORN_SOURCE
                                : SINKHORN_TARGET};
    *result = sbi_result_of(problem);
    SBI_TRY(start(r, &result->iterations));
    SBI_TRY(prepare(&x));
    SBI_TRY(run_rounds(&x));
    for (sinkhorn_side_t side = 0; side < 2; side++)
        SBI_TRY(complete_side(r, side));
    result->iterations += x.rounds + 1;
    result->marginal_error = 2 * x.unplaced;
    result->tolerance = 2 * DUST;
    result->mass = sbi_plan_scale(problem);
    result->transport_cost = result->objective = result->mass * x.cost;
    result->lower_bound = result->mass * fmin(x.lower, x.cost);
    result->upper_bound = result->mass * upper_bound(&x);
    return sbi_entries_of_flow(r->ranks->context, r->memory, storage, problem, x.side, &x.flow,
                               &x.units, entries);
}
