#include "sinkhorn/exact/rounds.h"

#include "sinkhorn/exact/simplex.h"
#include "sinkhorn/solver/feasibility.h"

#include <float.h>

enum {
    SUM_ROUNDINGS = 32,  /* of a bound, beyond one for each column of the points */
    SPACED_ROWS = 16,    /* that the first margin goes by */
    ROW_CANDIDATES = 16, /* with fewer, more rounds are needed, and each is a pass over all pairs */
    COLUMN_CANDIDATES = 6, /* so that no column is left without an arc */
    RAISES_A_ROUND = 3,    /* of the margin; beyond those, the candidates are what is lacking */
    MOST_STORED_PAIRS = 1 << 20, /* pricing more is bound by memory */
};

/* The first margin, over the span of a row's priced arcs, and each next one over the last. */
static const double FIRST_MARGIN = 2, MARGIN_RATIO = 4;

/* Of the first margin: the least jitter, where the gap gives none. */
static const double LEAST_JITTER = 1e-6;

/* Of a branch's mass: what rounding the weights can leave with nowhere to go. */
static const double DUST = 1e-14;

/* Of the gap: what an arc must gain, and the jitter that spreads ties among the candidates. */
static const double GAIN_SHARE = 0.4;

/* Closer scores than this share of their size are a tie. */
static const double TIE = 1e-12;

typedef struct {
    const sbi_request_t *request;
    const sbi_units_t *units;
    sbi_simplex_t simplex;
    sbi_scan_t scans[2]; /* by side */
    sbi_ranking_t rankings[2];
    double *bias; /* with room for each node, as work */
    double margin, first_margin;
    double tolerance;
    bool placed;
    sbi_vertex_t *vertex;
} job_t;

static bool prices_all_pairs(const sbi_request_t *r) {
    const double pairs = sbi_pair_count(r->problem);
    return pairs <= MOST_STORED_PAIRS && sizeof(double) * pairs <= (double)r->options->memory_bytes;
}

static sbdm_status_t prepare(job_t *job) {
    const sbi_request_t *r = job->request;
    sbdm_context_t *context = r->ranks->context;
    sbi_simplex_t *s = &job->simplex;
    const bool stored = prices_all_pairs(r);
    SBI_TRY(sbi_simplex_init(r->memory, s));
    for (sinkhorn_side_t side = 0; side < 2; side++) {
        const int64_t count = r->problem->margins[side].active.count;
        memcpy(s->tree.masses + sbi_first_node(s, side), job->units->active[side],
               (size_t)count * sizeof(int64_t));
        s->tree.masses[sbi_dummy_node(s, side)] = job->units->kept[sbi_other(side)];
        if (stored && side != s->side)
            continue;
        job->scans[side] = sbi_scan_of(context, r->memory, r->problem, side);
        job->scans[side].softmax.affinity.stored = stored;
        job->rankings[side].width = stored            ? 1
                                    : side == s->side ? ROW_CANDIDATES
                                                      : COLUMN_CANDIDATES;
        SBI_TRY(sbi_scan_open(&job->scans[side]));
        SBI_TRY(sbi_ranking_init(context, r->memory, count, &job->rankings[side]));
        if (!stored)
            s->candidates[side] = job->rankings[side];
    }
    s->stored = stored ? &job->scans[s->side].softmax.affinity : NULL;
    job->bias =
        sbi_take_uncleared(context, r->memory, (int64_t)s->tree.root + 1, sizeof *job->bias);
    return job->bias ? SBDM_OK : SBDM_OUT_OF_MEMORY;
}

/* By the other side's potential in the problem. */
static sbdm_status_t rank(job_t *job, sinkhorn_side_t side) {
    const sbi_margin_t *other = &job->request->problem->margins[sbi_other(side)];
    for (int64_t j = 0; j < other->active.count; j++)
        job->bias[j] = other->potential[other->active.indices[j]];
    sbi_softmax_aim(&job->scans[side].softmax, 1, job->bias, NULL);
    job->rankings[side].jitter =
        job->simplex.stored ? 0 : fmax(job->tolerance, LEAST_JITTER * job->first_margin);
    return sbi_scan_ranking(&job->scans[side], &job->rankings[side]);
}

/* Of the potentials as the user sees them. */
static double highest(const sbi_margin_t *m) {
    double most = -INFINITY;
    for (int64_t k = 0; k < m->active.count; k++)
        most = fmax(most, m->offsets[m->active.indices[k]] + m->potential[m->active.indices[k]]);
    return most;
}

/* The dual objective of feasible potentials, less its rounding. What a side keeps costs nothing, so
 * its dummy has minus the highest potential. Without `potentials`, they are the offsets. */
static double dual_value(const job_t *job, bool potentials) {
    const sbi_problem_t *problem = job->request->problem;
    const double moved = (double)job->units->moved;
    double value = 0, size = sbi_is_metric(problem) ? problem->typical_affinity : 0;
    for (sinkhorn_side_t side = 0; side < 2; side++) {
        const sbi_margin_t *m = &problem->margins[side];
        const double kept = (double)job->units->kept[side] / moved,
                     scale = problem->balanced ? 1 : m->total / problem->mass;
        for (int64_t k = 0; k < m->active.count; k++) {
            const int64_t i = m->active.indices[k];
            const double potential = potentials ? m->potential[i] : 0;
            value += scale * m->masses[k] * (m->offsets[i] + potential);
            size += scale * m->masses[k] * (fabs(m->offsets[i]) + fabs(potential));
        }
        value -= kept > 0 ? kept * highest(m) : 0;
    }
    return value - DBL_EPSILON * size *
                       ((double)(SUM_ROUNDINGS + problem->dimension) +
                        sqrt((double)job->simplex.tree.root));
}

/* Gives the rows their c-transform, and takes the bound. */
static sbdm_status_t bound(job_t *job, double most_row_potential) {
    const sbi_problem_t *problem = job->request->problem;
    const sinkhorn_side_t side = job->simplex.side;
    const sbi_margin_t *rows = &problem->margins[side];
    sbi_vertex_t *v = job->vertex;
    SBI_TRY(rank(job, side));
    for (int64_t k = 0; k < rows->active.count; k++) {
        const int64_t i = rows->active.indices[k];
        rows->potential[i] =
            fmin(-job->rankings[side].peaks[k], most_row_potential - rows->offsets[i]);
    }
    v->lower = dual_value(job, true);
    if (sbi_is_metric(problem))
        v->lower = fmax(v->lower, 0);
    else /* the offsets alone give one too */
        v->lower = fmax(v->lower,
                        problem->balanced ? dual_value(job, false) : problem->margins->offsets[0]);
    job->tolerance =
        GAIN_SHARE * job->request->options->gap * (job->placed ? fabs(v->cost) : fmax(v->lower, 0));
    return SBDM_OK;
}

static int64_t priced_arcs(const job_t *job) {
    const sbi_simplex_t *s = &job->simplex;
    return s->stored ? s->stored->columns.count : s->candidates[s->side].width;
}

/* How far a row's second choice is behind its first, or ∞ if they all tie. */
static double spacing(const job_t *job, int64_t row) {
    const sbi_simplex_t *s = &job->simplex;
    const sbi_ranking_t *r = &job->rankings[s->side];
    const double *affinities =
        s->stored ? sbi_affinity_row(s->stored, 0, &row, 0) : r->affinities + row * r->width;
    const int32_t *places = s->stored ? NULL : r->places + row * r->width;
    double least = INFINITY;
    for (int64_t k = 0; k < priced_arcs(job); k++) {
        const double bias = !places         ? job->bias[k]
                            : places[k] < 0 ? 0
                                            : job->bias[places[k]],
                     behind = r->peaks[row] - (affinities[k] + bias);
        if (behind > TIE * (fabs(r->peaks[row]) + fabs(bias)) && behind < least)
            least = behind;
    }
    return least;
}

/* A margin that is too small costs only a few raises, so it goes by the lower quartile. */
static double first_margin(const job_t *job) {
    const sbi_problem_t *problem = job->request->problem;
    const int64_t rows = problem->margins[job->simplex.side].active.count,
                  count = sbi_min(rows, SPACED_ROWS);
    double spacings[SPACED_ROWS];
    for (int64_t k = 0; k < count; k++)
        spacings[k] = spacing(job, sbi_scattered_row(k, count, rows));
    sbi_sort(count, spacings);
    const double typical = spacings[count / 4] < INFINITY ? spacings[count / 4] : spacings[0];
    return typical < INFINITY   ? FIRST_MARGIN * (double)priced_arcs(job) * typical
           : problem->range > 0 ? TIE * problem->range
                                : 1;
}

static void raise_margin(job_t *job, double margin) {
    const sbi_tree_t *t = &job->simplex.tree;
    for (int32_t v = 0; v < t->first_row; v++)
        t->caps[v] += margin - job->margin;
    job->margin = margin;
}

static sbdm_status_t begin(job_t *job) {
    sbi_simplex_t *s = &job->simplex;
    const sbi_margin_t *m = job->request->problem->margins;
    job->first_margin = job->request->problem->range;
    SBI_TRY(bound(job, INFINITY));
    for (sinkhorn_side_t side = 0; side < 2; side++) {
        for (int64_t k = 0; k < m[side].active.count; k++)
            s->tree.caps[sbi_first_node(s, side) + k] =
                m[side].potential[m[side].active.indices[k]];
        s->tree.caps[sbi_dummy_node(s, sbi_other(side))] = -highest(&m[side]);
    }
    sbi_tree_plant(&s->tree);
    /* No arc enters for less than the tolerance, which a part that all costs share can raise. */
    job->first_margin = fmax(first_margin(job), FIRST_MARGIN * job->tolerance);
    raise_margin(job, job->first_margin);
    return SBDM_OK;
}

/* Lists the flows, and gives the columns their potential. */
static void read_tree(job_t *job) {
    const sbi_simplex_t *s = &job->simplex;
    const sbi_tree_t *t = &s->tree;
    const sinkhorn_side_t side = s->side, other = sbi_other(side);
    const sbi_margin_t *rows = &s->problem->margins[side], *columns = &s->problem->margins[other];
    sbi_vertex_t *v = job->vertex;
    double size = 0;
    v->count = 0;
    v->cost = v->unplaced = 0;
    for (int32_t at = 0; at < t->root; at++) {
        const sbi_node_t *node = &t->nodes[at];
        const int64_t row = sbi_max(at, node->parent) - t->first_row,
                      column = sbi_min(at, node->parent);
        const double share = (double)node->flow / (double)job->units->moved;
        v->unplaced += node->parent == t->root ? share / 2 : 0;
        if (node->flow == 0 || row >= rows->active.count || column >= columns->active.count)
            continue;
        const double p = rows->offsets[rows->active.indices[row]],
                     q = columns->offsets[columns->active.indices[column]];
        sbi_arc_flow_t *flow = &v->flows[v->count++];
        *flow = (sbi_arc_flow_t){.units = node->flow, .cost = (p - node->affinity) + q};
        flow->places[side] = (int32_t)row;
        flow->places[other] = (int32_t)column;
        v->cost += share * flow->cost;
        size += share * (fabs(p) + fabs(q) + fabs(node->affinity));
    }
    size += sbi_is_metric(s->problem) ? s->problem->typical_affinity + job->margin : 0;
    v->rounding = DBL_EPSILON * size * (double)(SUM_ROUNDINGS + s->problem->dimension);
    for (int64_t j = 0; j < columns->active.count; j++)
        columns->potential[columns->active.indices[j]] = t->potentials[j];
}

/* No chain of finite costs is worth more. */
static double largest_margin(const job_t *job) {
    return MARGIN_RATIO * (double)job->simplex.tree.root *
           fmax(job->request->problem->range, job->first_margin);
}

static sbdm_status_t run_round(job_t *job, int64_t *pivots) {
    sbi_simplex_t *s = &job->simplex;
    if (!s->stored && !job->placed)
        SBI_TRY(rank(job, sbi_other(s->side)));
    for (int raises = 0;; raises++) {
        SBI_TRY(sbi_simplex_run(s, job->tolerance, pivots));
        job->placed = sbi_tree_is_balanced(&s->tree, DUST, job->bias);
        if (job->placed || job->margin > largest_margin(job) ||
            (!s->stored && raises == RAISES_A_ROUND))
            break;
        raise_margin(job, MARGIN_RATIO * job->margin);
    }
    read_tree(job);
    const int32_t dummy = sbi_dummy_node(s, sbi_other(s->side));
    return bound(job, s->tree.masses[dummy] > 0 ? -s->tree.potentials[dummy] : INFINITY);
}

static sbdm_status_t refuse(const job_t *job) {
    const sbi_request_t *r = job->request;
    const sinkhorn_side_t side = job->simplex.side;
    if (r->problem->balanced)
        SBI_TRY(sbi_check_feasible(r->ranks->context, r->memory, r->problem, side,
                                   job->rankings[side].peaks, 0));
    return SBI_FAIL(r->ranks->context, SBDM_INFEASIBLE,
                    "no feasible plan: a share of %.3g of the mass has no finite cost to take",
                    job->vertex->unplaced);
}

sbdm_status_t sbi_find_vertex(const sbi_request_t *r, const sbi_units_t *units, sbi_vertex_t *v) {
    job_t job = {r, units, {r->ranks, r->problem, .side = sbi_other(r->known_side)}, .vertex = v};
    SBI_TRY(prepare(&job));
    SBI_TRY(begin(&job));
    for (;;) {
        int64_t pivots = 0;
        const double tolerance = job.tolerance;
        job.simplex.round = v->rounds++;
        SBI_TRY(sbi_simplex_report(&job.simplex));
        SBI_TRY(run_round(&job, &pivots));
        const bool optimal =
            (pivots == 0 || job.simplex.stored) && job.tolerance > tolerance / 2 - DBL_MIN;
        if (job.placed && (optimal || sbi_bounds_meet(v, r->options->gap)))
            return SBDM_OK;
        if (optimal && job.margin > largest_margin(&job))
            return refuse(&job);
    }
}
