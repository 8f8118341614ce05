/* Sums of a Gibbs kernel at a tensor grid of rows. The kernel is a product over the axes, so a
 * column takes an exponential for each node of an axis, and one multiply-add for each of the grid.
 * Compiled for both precisions. */
#include "kernels/elementary.h"
#include "kernels/forms.h"
#include "kernels/variant.h"

enum {
    CHUNK = SBI_NODE_CHUNK,
    AXES = SBI_MAX_NODE_DEPTH,
    TILE_MIDDLE = 2,
    TILE_LAST = 4,
    /* Each of a term's four factors is held above this power of 2, and the term is raised by
     * HEADROOM, so that none is subnormal. */
    LEAST_POWER = BY_TYPE(-44, -200),
    HEADROOM = 60,
};

/* A chunk of columns. Axes that the points lack come first, with one node and a factor of 1. */
typedef struct {
    int orders[AXES];
    vec_t *factors[AXES]; /* order × CHUNK, each at most 1 */
    vec_t *bounds;
    int64_t vectors;
} chunk_t;

INLINE vec_t floored_power(vec_t x) {
    return vec_exp2(vec_max(vec_splat(LEAST_POWER), x));
}

INLINE void find_factors(const sbi_gibbs_t *g, const sbi_box_t *box, const sbi_nodes_t *nodes,
                         int64_t first, const chunk_t *c) {
    for (int64_t v = 0; v < c->vectors; v++) {
        const int64_t j = first + v * LANES;
        vec_t z = vec_load((const real_t *)g->bias + j) + (real_t)g->shifts[0];
        for (int k = 0; k < g->depth; k++) {
            const vec_t y = coordinates(g->columns, g->column_strides, j, k);
            const vec_t slope = (y - (real_t)box->partner[k]) * (real_t)(g->scale * box->radii[k]);
            const vec_t reach = vec_abs(slope);
            z = vec_fma(vec_splat((real_t)(g->scale * ((const real_t *)g->rows[0])[k])), y, z);
            z += reach;
            vec_t *factors = c->factors[AXES - g->depth + k] + v;
            for (int64_t a = 0; a < nodes->order; a++)
                factors[a * CHUNK] =
                    floored_power(vec_fma(slope, vec_splat((real_t)nodes->nodes[a]), -reach));
        }
        const bits_t alive = (bits_t)(z > (real_t)LEAST_POWER);
        c->bounds[v] = (vec_t)(alive & (bits_t)floored_power(z)) * (real_t)(1ULL << HEADROOM);
    }
}

/* `rows` is a constant at every call. */
INLINE void add_tile(int rows, const chunk_t *c, const vec_t *weights, const vec_t *middle,
                     const vec_t *last, vec_t *sums) {
    vec_t tile[TILE_MIDDLE][TILE_LAST] = {0};
    for (int64_t v = 0; v < c->vectors; v++) {
        UNROLL
        for (int64_t b = 0; b < rows; b++) {
            const vec_t weight = weights[v] * middle[b * CHUNK + v];
            UNROLL
            for (int64_t k = 0; k < TILE_LAST; k++)
                tile[b][k] = vec_fma(weight, last[k * CHUNK + v], tile[b][k]);
        }
    }
    UNROLL
    for (int64_t b = 0; b < rows; b++) {
        UNROLL
        for (int64_t k = 0; k < TILE_LAST; k++)
            sums[b * c->orders[2] + k] += tile[b][k];
    }
}

INLINE void add_channel(const chunk_t *c, const real_t *values, vec_t *sums) {
    for (int64_t a = 0; a < c->orders[0]; a++) {
        vec_t weights[CHUNK];
        for (int64_t v = 0; v < c->vectors; v++) {
            weights[v] = c->bounds[v] * c->factors[0][a * CHUNK + v];
            if (values)
                weights[v] *= vec_load(values + v * LANES);
        }
        for (int64_t b = 0; b < c->orders[1]; b += TILE_MIDDLE) {
            for (int64_t k = 0; k < c->orders[2]; k += TILE_LAST) {
                const vec_t *middle = c->factors[1] + b * CHUNK, *last = c->factors[2] + k * CHUNK;
                vec_t *corner = sums + (a * c->orders[1] + b) * c->orders[2] + k;
                if (c->orders[1] == 1)
                    add_tile(1, c, weights, middle, last, corner);
                else
                    add_tile(TILE_MIDDLE, c, weights, middle, last, corner);
            }
        }
    }
}

void TYPED(node_sums)(const sbi_gibbs_t *row, const sbi_box_t *box, const sbi_nodes_t *nodes) {
    chunk_t c = {.bounds = nodes->work};
    vec_t *sums = c.bounds + CHUNK;
    int64_t count = 1;
    for (int k = 0; k < AXES; k++) {
        c.orders[k] = k < AXES - row->depth ? 1 : nodes->order;
        c.factors[k] = sums;
        for (int v = 0; v < CHUNK; v++)
            c.factors[k][v] = vec_splat(1);
        sums += (int64_t)c.orders[k] * CHUNK;
        count *= c.orders[k];
    }
    memset(sums, 0, (size_t)(nodes->channels * count) * sizeof *sums);
    for (int64_t first = 0; first < row->length; first += (int64_t)CHUNK * LANES) {
        c.vectors = sbi_min(CHUNK, (row->length - first) / LANES);
        find_factors(row, box, nodes, first, &c);
        add_channel(&c, NULL, sums);
        for (int64_t k = 1; k < nodes->channels; k++)
            add_channel(&c, (const real_t *)nodes->values + (k - 1) * nodes->value_stride + first,
                        sums + k * count);
    }
    for (int64_t i = 0; i < nodes->channels * count; i++)
        nodes->sums[i] = vec_sum(sums[i]) / (double)(1ULL << HEADROOM);
}
