#include "sinkhorn/solver/steps/laplacian.h"

#include "linalg/product.h"
#include "random/noise.h"

#include <string.h>

enum {
    MOST_ITERATIONS = 50,
    FILL = 4,         /* entries of the factor for each edge; beyond that, links go to the ground */
    MOST_DEGREE = 63, /* that the order tells apart */
};

/* Under the end that goes first, in a linked list. */
typedef struct {
    int32_t node;
    int32_t next;
    double weight;
} link_t;

/* Nodes are numbered in the order of their elimination. */
typedef struct {
    int64_t nodes;
    int32_t *ranks; /* of the graph's nodes */
    int32_t *heads;
    int32_t *slots; /* of each node among the current one's neighbours, if it is one */
    link_t *links;
    double *ground; /* and then the pivots */
    int64_t *ends;  /* of each node's entries */
    link_t *entries;
    int64_t capacity;
} factor_t;

/* By degree, and otherwise at random, since neighbours in a row would make a band of fill. */
static void order_nodes(const sbi_graph_t *g, const factor_t *f) {
    int32_t *degrees = f->slots, *shuffled = f->heads, starts[MOST_DEGREE + 2] = {0};
    for (int64_t e = 0; e < g->count; e++)
        for (int end = 0; end < 2; end++)
            degrees[g->edges[e].ends[end]] += degrees[g->edges[e].ends[end]] < MOST_DEGREE;
    for (int64_t v = 0; v < g->nodes; v++) {
        const uint64_t other = sbi_mix((uint64_t)v) % (uint64_t)(v + 1);
        shuffled[v] = shuffled[other];
        shuffled[other] = (int32_t)v;
        starts[degrees[v] + 1]++;
    }
    for (int degree = 0; degree < MOST_DEGREE; degree++)
        starts[degree + 1] += starts[degree];
    for (int64_t k = 0; k < g->nodes; k++)
        f->ranks[shuffled[k]] = starts[degrees[shuffled[k]]]++;
}

static void join(const factor_t *f, int32_t link, int32_t a, int32_t b, double weight) {
    const int32_t first = a < b ? a : b;
    f->links[link] = (link_t){a < b ? b : a, f->heads[first], weight};
    f->heads[first] = link;
}

/* Lists a node's neighbours once each, the lightest first. Each `next` is a link that is now free.
 */
static int64_t gather(const factor_t *f, int64_t node, link_t *list) {
    int64_t count = 0;
    for (int32_t at = f->heads[node]; at >= 0; at = f->links[at].next) {
        const link_t link = f->links[at];
        const int32_t slot = f->slots[link.node];
        if (slot < count && list[slot].node == link.node) {
            list[slot].weight += link.weight;
        } else {
            f->slots[link.node] = (int32_t)count;
            list[count++] = (link_t){link.node, at, link.weight};
        }
    }
    /* Shell's sort, since most lists are too short for a call to pay. */
    for (int64_t gap = count / 8 + 1; gap > 0; gap = gap > 1 ? gap / 3 + 1 : 0) {
        for (int64_t i = gap, k; i < count; i++) {
            const link_t held = list[i];
            for (k = i; k >= gap && list[k - gap].weight > held.weight; k -= gap)
                list[k] = list[k - gap];
            list[k] = held;
        }
    }
    return count;
}

/* Each neighbour is joined to one heavier one, drawn by weight, with the weight that it would have
 * had to them all. `sums` has room for their running total. */
static void eliminate(const factor_t *f, int64_t node, double *sums) {
    const int64_t first = node ? f->ends[node - 1] : 0;
    link_t *list = f->entries + first;
    const int64_t count = gather(f, node, list);
    const double ground = f->ground[node];
    double total = 0;
    for (int64_t k = 0; k < count; k++)
        sums[k] = total += list[k].weight;
    const double pivot = f->ground[node] = total + ground;
    const bool fits = first + count <= f->capacity;
    for (int64_t k = 0; k < count; k++) {
        const double share = list[k].weight / pivot, rest = total - sums[k];
        f->ground[list[k].node] += fits ? share * ground : list[k].weight;
        list[k].weight = share;
        if (!fits || k + 1 == count)
            continue;
        const double draw = sums[k] + rest * sbi_hashed_uniform((uint64_t)(first + k));
        int64_t other = k + 1;
        for (int64_t span = count - other; span > 1; span -= span / 2)
            other += sums[other + span / 2 - 1] < draw ? span / 2 : 0;
        join(f, list[k].next, list[k].node, list[other].node, share * rest);
    }
    f->ends[node] = first + (fits ? count : 0);
}

static sbdm_status_t factorise(sbdm_context_t *context, sbi_arena_t *memory, const sbi_graph_t *g,
                               double *work, factor_t *f) {
    const int64_t n = g->nodes;
    *f = (factor_t){n, sbi_take(context, memory, 3 * n, sizeof(int32_t)),
                    .capacity = FILL * g->count};
    f->links = sbi_take_uncleared(context, memory, g->count + f->capacity + n, sizeof(link_t));
    f->ground = sbi_take_uncleared(context, memory, n, sizeof(double));
    f->ends = sbi_take_uncleared(context, memory, n, sizeof(int64_t));
    if (!f->ranks || !f->links || !f->ground || !f->ends)
        return SBDM_OUT_OF_MEMORY;
    f->heads = f->ranks + n;
    f->slots = f->heads + n;
    f->entries = f->links + g->count;
    order_nodes(g, f);
    for (int64_t v = 0; v < n; v++) {
        f->heads[v] = -1;
        f->ground[f->ranks[v]] = g->ground[v];
    }
    for (int64_t e = 0; e < g->count; e++)
        join(f, (int32_t)e, f->ranks[g->edges[e].ends[0]], f->ranks[g->edges[e].ends[1]],
             g->edges[e].weight);
    for (int64_t v = 0; v < n; v++)
        eliminate(f, v, work);
    return SBDM_OK;
}

static void precondition(const factor_t *f, const double *residual, double *restrict work,
                         double *result) {
    for (int64_t v = 0; v < f->nodes; v++)
        work[f->ranks[v]] = residual[v];
    for (int64_t v = 0, at = 0; v < f->nodes; v++)
        for (const double own = work[v]; at < f->ends[v]; at++)
            work[f->entries[at].node] += f->entries[at].weight * own;
    for (int64_t v = f->nodes - 1; v >= 0; v--) {
        double sum = work[v] / f->ground[v];
        for (int64_t at = v ? f->ends[v - 1] : 0; at < f->ends[v]; at++)
            sum += f->entries[at].weight * work[f->entries[at].node];
        work[v] = sum;
    }
    for (int64_t v = 0; v < f->nodes; v++)
        result[v] = work[f->ranks[v]];
}

/* By differences along the edges, in which a weak one is not lost beside a strong one. */
static void multiply(const sbi_graph_t *g, const double *x, double *restrict result) {
    for (int64_t v = 0; v < g->nodes; v++)
        result[v] = g->ground[v] * x[v];
    for (const sbi_edge_t *e = g->edges; e < g->edges + g->count; e++) {
        const double flow = e->weight * (x[e->ends[0]] - x[e->ends[1]]);
        result[e->ends[0]] += flow;
        result[e->ends[1]] -= flow;
    }
}

sbdm_status_t sbi_laplacian_solve(sbdm_context_t *context, sbi_arena_t *memory,
                                  const sbi_graph_t *g, const double *side, double reduction,
                                  double *solution) {
    const int64_t n = g->nodes;
    sbi_mark_t mark = memory->top;
    double *residual = sbi_take(context, memory, 4 * n, sizeof *residual);
    if (!residual)
        return SBDM_OUT_OF_MEMORY;
    double *direction = residual + n, *image = direction + n, *work = image + n;
    factor_t factor;
    SBI_TRY(factorise(context, memory, g, work, &factor));
    memcpy(residual, side, (size_t)n * sizeof *side);
    memset(solution, 0, (size_t)n * sizeof *side);
    double enough = 0, before = INFINITY;
    for (int iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
        precondition(&factor, residual, work, image);
        const double energy = sbi_dot(n, residual, image);
        enough = iteration ? enough : sbi_square(reduction) * energy;
        if (!(energy > enough))
            break;
        for (int64_t v = 0; v < n; v++)
            direction[v] = image[v] + energy / before * direction[v];
        multiply(g, direction, image);
        const double curvature = sbi_dot(n, direction, image);
        if (!(curvature > 0))
            break;
        sbi_add_row_product(1, n, &(double){energy / curvature}, direction, solution);
        sbi_add_row_product(1, n, &(double){-energy / curvature}, image, residual);
        before = energy;
    }
    sbi_arena_rewind(memory, mark, SIZE_MAX);
    return SBDM_OK;
}
