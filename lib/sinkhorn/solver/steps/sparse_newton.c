#include "sinkhorn/solver/steps/sparse_newton.h"

#include "sinkhorn/solver/steps/laplacian.h"

enum {
    MOST_WIDTH = 16,
    LEAST_WIDTH = 2,
    ENTRY_BYTES = 128, /* in the ranking, the graph and its factor */
    MOST_HALVINGS = 6,
};

/* The ranking is stale once the potential has moved by this many nats more here than there. */
static const double STALE_NATS = 6;

/* An entry below this share of its row, times the error, carries too little of it to be worth an
 * edge. */
static const double LEAST_ENTRY = 0.3;

/* Nor does one matter that is below this share of what the ranking has missed of the row. */
static const double REST_SHARE = 0.25;

/* A row whose entries hold less of it is served by Sinkhorn's update. */
static const double LEAST_COVER = 0.5;

/* In nats. A weak entry that has to grow is then never overshot by much. */
static const double TRUST_RADIUS = 3;

static const double REDUCTION = 0.03; /* as far as one step of a bent problem is worth solving */

/* The plan after the update: its large entries, and the rest of each row and column. Nodes are
 * numbered as they turn up, and a column's move has the opposite sign. */
typedef struct {
    const sbi_sparse_newton_t *sparse;
    const sbi_sparse_start_t *start;
    const double *update;
    double softness[2]; /* ε/ρ, of rows and of columns */
    sbi_graph_t graph;
    int32_t *column_nodes;
    int32_t *owners; /* of each node: its column, or −1 for a row */
    double *wanted, *listed, *rest, *residuals, *moves;
} model_t;

static sbdm_status_t allocate(sbi_sparse_newton_t *s, int64_t rows, int64_t columns) {
    s->ranking.width = sbi_clamp(sbi_min(s->memory_bytes / 2 / ENTRY_BYTES, INT32_MAX) / rows,
                                 LEAST_WIDTH, MOST_WIDTH);
    SBI_TRY(sbi_ranking_init(s->context, s->memory, rows, &s->ranking));
    s->ranked_at = sbi_take(s->context, s->memory, 2 * columns, sizeof(double));
    if (!s->ranked_at)
        return SBDM_OUT_OF_MEMORY;
    s->column_masses = s->ranked_at + columns;
    return SBDM_OK;
}

sbdm_status_t sbi_sparse_newton_prepare(sbi_sparse_newton_t *s, const double *potential) {
    const sbi_marginals_t *m = s->marginals;
    sbi_scan_t scan = sbi_scan_of(s->context, s->memory, m->problem, m->side);
    const sbi_affinity_t *a = &scan.softmax.affinity;
    double least = INFINITY, most = -INFINITY;
    for (int64_t j = 0; s->ranked_at && j < a->columns.count; j++) {
        least = fmin(least, m->epsilon * potential[j] - s->ranked_at[j]);
        most = fmax(most, m->epsilon * potential[j] - s->ranked_at[j]);
    }
    if (s->ranked_at && !s->is_stale && most - least < STALE_NATS * m->epsilon)
        return SBDM_OK;
    if (!s->ranked_at)
        SBI_TRY(allocate(s, a->rows.count, a->columns.count));
    for (int64_t j = 0; j < a->columns.count; j++)
        s->ranked_at[j] = m->epsilon * potential[j];
    s->is_stale = false;
    if (s->surrogate)
        return sbi_surrogate_rank(s->context, s->surrogate, &s->ranking);
    sbi_mark_t mark = s->memory->top;
    SBI_TRY(sbi_scan_open(&scan));
    sbi_softmax_aim(&scan.softmax, m->epsilon, s->log_weights, potential);
    SBI_TRY(sbi_scan_ranking(&scan, &s->ranking));
    sbi_arena_rewind(s->memory, mark, SIZE_MAX);
    return SBDM_OK;
}

static int32_t add_node(model_t *q, int32_t owner, double wanted, double rest) {
    const int64_t node = q->graph.nodes++;
    q->owners[node] = owner;
    q->wanted[node] = wanted;
    q->listed[node] = 0;
    q->rest[node] = rest;
    return (int32_t)node;
}

/* Adds a row's entries. Returns their mass before the update, and adds that after it to `after`. */
static double add_row(model_t *q, int64_t row, double shift, double *after) {
    const sbi_sparse_newton_t *s = q->sparse;
    const sbi_marginals_t *m = s->marginals;
    const double mass = m->masses[row];
    const int32_t *places = s->ranking.places + row * s->ranking.width;
    double exponents[MOST_WIDTH], shares[MOST_WIDTH], ranked = 0, cover = 0;
    int64_t count = 0;
    for (; count < s->ranking.width && places[count] >= 0; count++) {
        const int32_t j = places[count];
        exponents[count] = s->ranking.affinities[row * s->ranking.width + count] / m->epsilon +
                           s->log_weights[j] + q->start->potential[j] - m->log_sums[row];
        ranked += shares[count] =
            exponents[count] > -SBI_MOST_EXPONENT ? exp(fmin(exponents[count], 0)) : 0;
    }
    const double least = fmax(LEAST_ENTRY * fmin(1, q->start->error), REST_SHARE * (1 - ranked));
    for (int64_t k = 0; k < count; k++)
        cover += shares[k] > least ? shares[k] : 0;
    if (cover < LEAST_COVER || mass < SBI_LEAST_WEIGHT * m->totals.mass)
        return 0;
    const int32_t node =
        add_node(q, -1, mass * exp(fmin(-q->softness[0] * shift, SBI_MOST_EXPONENT)),
                 mass * fmax(0, 1 - cover));
    for (int64_t k = 0; k < count; k++) {
        const int32_t j = places[k];
        if (shares[k] <= least)
            continue;
        const double weight =
            fmin(mass * exp(fmin(exponents[k] + shift + q->update[j], SBI_MOST_EXPONENT)),
                 s->column_masses[j]);
        if (weight < SBI_LEAST_WEIGHT * mass)
            continue;
        if (q->column_nodes[j] < 0)
            q->column_nodes[j] = add_node(q, j, s->column_masses[j], 0);
        q->graph.edges[q->graph.count++] = (sbi_edge_t){{node, q->column_nodes[j]}, weight};
        q->listed[node] += weight;
        q->listed[q->column_nodes[j]] += weight;
    }
    *after += q->listed[node];
    return mass * fmin(cover, 1);
}

/* The rest of each row is taken to change as that of its whole group has, which is known. */
static void add_group(model_t *q, int64_t index) {
    const sbi_sparse_start_t *start = q->start;
    const sbi_cloud_t rows = sbi_group_rows(start->groups, index);
    const int64_t first = q->graph.nodes;
    double rest = SBI_LEAST_SUM, listed = 0;
    for (int64_t i = 0; i < rows.count; i++)
        rest += q->sparse->marginals->masses[rows.places[i]] -
                add_row(q, rows.places[i], start->shifts[index], &listed);
    const double now = fmax(0, start->group_masses[index] - listed);
    for (int64_t node = first; node < q->graph.nodes; node++)
        q->rest[node] = q->rest[node] / rest * now;
}

/* Adding |residual| / radius to the diagonal keeps every move within the radius. */
static void assemble(const model_t *q) {
    for (int64_t v = 0; v < q->graph.nodes; v++) {
        const bool column = q->owners[v] >= 0;
        if (column)
            q->rest[v] = fmax(0, q->wanted[v] - q->listed[v]);
        q->residuals[v] = column ? 0 : q->wanted[v] - q->listed[v] - q->rest[v];
        q->graph.ground[v] = q->rest[v] + fabs(q->residuals[v]) / TRUST_RADIUS + SBI_LEAST_SUM +
                             (q->softness[column] + q->start->rounding) * q->wanted[v];
    }
}

/* What that share of the moves adds to the model's dual objective, over ε. Leaves in `listed` each
 * node's change of mass. */
static double try_moves(const model_t *q, double share) {
    double gain = 0;
    for (int64_t v = 0; v < q->graph.nodes; v++) {
        const bool column = q->owners[v] >= 0;
        const double move = column ? -share * q->moves[v] : share * q->moves[v];
        if (fmax(move, -q->softness[column] * move) > SBI_MOST_EXPONENT / 2.0)
            return -INFINITY;
        q->listed[v] = q->rest[v] * expm1(move);
        gain += q->wanted[v] * sbi_bent(-q->softness[column], move) - q->listed[v];
    }
    for (const sbi_edge_t *e = q->graph.edges; e < q->graph.edges + q->graph.count; e++) {
        const double change =
            e->weight * expm1(share * (q->moves[e->ends[0]] - q->moves[e->ends[1]]));
        q->listed[e->ends[1]] += change;
        gain -= change;
    }
    return gain;
}

/* Ends with Sinkhorn's update on the model, which makes the columns exact again. */
static void take_step(const model_t *q, double *update) {
    double share = 1;
    for (int halvings = 0; !(try_moves(q, share) > 0); halvings++) {
        if (halvings == MOST_HALVINGS)
            return;
        share /= 2;
    }
    for (int64_t v = 0; v < q->graph.nodes; v++)
        if (q->owners[v] >= 0 && q->listed[v] > -q->wanted[v])
            update[q->owners[v]] +=
                (-share * q->moves[v] - log1p(q->listed[v] / q->wanted[v])) / (1 + q->softness[1]);
}

sbdm_status_t sbi_sparse_newton_improve(const sbi_sparse_newton_t *s,
                                        const sbi_sparse_start_t *start, double *update) {
    const sbi_marginals_t *m = s->marginals;
    const sbi_margin_t *rows = &m->problem->margins[m->side],
                       *columns = &m->problem->margins[sbi_other(m->side)];
    const int64_t most = rows->active.count + columns->active.count;
    model_t q = {s, start, update,
                 .softness = {m->epsilon / rows->penalty, m->epsilon / columns->penalty}};
    sbi_mark_t mark = s->memory->top;
    q.graph.edges = sbi_take_uncleared(s->context, s->memory, rows->active.count * s->ranking.width,
                                       sizeof(sbi_edge_t));
    q.owners = sbi_take_uncleared(s->context, s->memory, 2 * most, sizeof(int32_t));
    double *next = sbi_take_uncleared(s->context, s->memory, 6 * most, sizeof *next);
    if (!q.graph.edges || !q.owners || !next)
        return SBDM_OUT_OF_MEMORY;
    double **arrays[] = {&q.wanted, &q.listed, &q.rest, &q.residuals, &q.moves, &q.graph.ground};
    for (int k = 0; k < 6; k++)
        *arrays[k] = next + k * most;
    q.column_nodes = q.owners + most;
    for (int64_t j = 0; j < columns->active.count; j++)
        q.column_nodes[j] = -1;
    for (int64_t k = 0; start->groups && k < start->groups->count; k++)
        add_group(&q, k);
    for (int64_t i = 0; !start->groups && i < rows->active.count; i++)
        add_row(&q, i, 0, &(double){0});
    assemble(&q);
    SBI_TRY(sbi_laplacian_solve(s->context, s->memory, &q.graph, q.residuals, REDUCTION, q.moves));
    take_step(&q, update);
    sbi_arena_rewind(s->memory, mark, SIZE_MAX);
    return SBDM_OK;
}
