/* Rows of a Gibbs kernel, 2^z with z_ij = bias_j + shift_i + scale · A_ij. The affinity A is read
 * from memory, or formed on the way as a dot product of points. Compiled for both precisions. */
#include "kernels/elementary.h"
#include "kernels/variant.h"

typedef enum {
    PEAKS,
    WEIGHTS,
    WEIGHTS_AND_MOMENTS
} goal_t;

enum {
    STORED = 0, /* as a depth: the affinities are in memory */
    FLOOR = BY_TYPE(SBI_FLOOR_F32, SBI_FLOOR_F64),
    CEILING = 100,
    PREFETCH_BYTES = 1024,
};

/* One vector of z and of what it has added to the bias and shift, for each row. */
typedef struct {
    vec_t z[SBI_GIBBS_ROWS];
    vec_t base[SBI_GIBBS_ROWS];
} exponents_t;

typedef struct {
    vec_t scale;
    vec_t shifts[SBI_GIBBS_ROWS];
    vec_t points[SBI_GIBBS_ROWS][SBI_MAX_FUSED_DEPTH]; /* times the scale */
    const real_t *affinities[SBI_GIBBS_ROWS];
    const real_t *bias;
    const real_t *columns;
    sbi_strides_t strides;
} rows_t;

INLINE vec_t coordinates(const rows_t *r, int64_t j, int k) {
    return vec_load(r->columns + (j >> 4) * r->strides.panel + (j & (SBI_PANEL - 1)) +
                    k * r->strides.row);
}

INLINE exponents_t exponents(const rows_t *r, int64_t j, int rows, int depth) {
    exponents_t e;
    UNROLL
    for (int i = 0; i < rows; i++) {
        e.z[i] = e.base[i] = vec_load(r->bias + j) + r->shifts[i];
        if (depth == STORED)
            __builtin_prefetch(r->affinities[i] + j + PREFETCH_BYTES / sizeof(real_t));
        if (depth == STORED)
            e.z[i] = vec_fma(vec_load(r->affinities[i] + j), r->scale, e.z[i]);
    }
    for (int k = 0; k < depth; k++) {
        const vec_t coordinate = coordinates(r, j, k);
        UNROLL
        for (int i = 0; i < rows; i++)
            e.z[i] = vec_fma(r->points[i][k], coordinate, e.z[i]);
    }
    return e;
}

INLINE void prepare(const sbi_gibbs_t *g, int first, int rows, int depth, rows_t *r) {
    r->scale = vec_splat((real_t)g->scale);
    r->bias = g->bias;
    r->columns = g->columns;
    r->strides = g->column_strides;
    for (int i = 0; i < rows; i++) {
        const real_t *row = g->rows[first + i];
        r->shifts[i] = vec_splat((real_t)g->shifts[first + i]);
        r->affinities[i] = row;
        for (int k = 0; k < depth; k++)
            r->points[i][k] = vec_splat((real_t)(g->scale * row[k]));
    }
}

/* `rows` and `goal` are constants at every call, and so is `depth` where it is small. */
INLINE void visit(sbi_gibbs_t *g, int first, int rows, int depth, goal_t goal) {
    rows_t r;
    prepare(g, first, rows, depth, &r);
    vec_t totals[SBI_GIBBS_ROWS], moments[SBI_GIBBS_ROWS] = {0};
    for (int i = 0; i < rows; i++)
        totals[i] = vec_splat(goal == PEAKS ? -INFINITY : 0);
    const int64_t length = g->length, stride = g->weight_stride;
    real_t *weights = (real_t *)g->weights + first * stride;
    for (int64_t j = 0; j < length; j += LANES) {
        const exponents_t e = exponents(&r, j, rows, depth);
        UNROLL
        for (int i = 0; i < rows; i++) {
            if (goal == PEAKS) {
                totals[i] = vec_max(totals[i], e.z[i]);
                continue;
            }
            vec_t weight = vec_exp2(vec_min(vec_splat(CEILING), vec_max(vec_splat(FLOOR), e.z[i])));
            if (goal == WEIGHTS_AND_MOMENTS) {
                const bits_t alive = (bits_t)(e.z[i] > (real_t)FLOOR);
                weight = (vec_t)(alive & (bits_t)weight);
                /* Padding is −∞ in both, so it is cleared first: the difference would trap. */
                const vec_t affinity =
                    (vec_t)(alive & (bits_t)e.z[i]) - (vec_t)(alive & (bits_t)e.base[i]);
                moments[i] = vec_fma(weight, affinity, moments[i]);
            }
            totals[i] += weight;
            vec_store(weights + i * stride + j, weight);
        }
    }
    for (int i = 0; i < rows; i++) {
        g->totals[first + i] = goal == PEAKS ? vec_largest(totals[i]) : vec_sum(totals[i]);
        g->moments[first + i] = vec_sum(moments[i]);
    }
}

INLINE void visit_rows(sbi_gibbs_t *g, int depth, goal_t goal) {
    if (g->count == SBI_GIBBS_ROWS)
        visit(g, 0, SBI_GIBBS_ROWS, depth, goal);
    else
        for (int i = 0; i < g->count; i++)
            visit(g, i, 1, depth, goal);
}

INLINE void visit_at_depth(sbi_gibbs_t *g, goal_t goal) {
    if (g->depth == STORED)
        visit_rows(g, STORED, goal);
    else if (g->depth == 2)
        visit_rows(g, 2, goal);
    else if (g->depth == 3)
        visit_rows(g, 3, goal);
    else
        visit_rows(g, g->depth, goal);
}

void TYPED(peaks)(sbi_gibbs_t *rows) {
    visit_at_depth(rows, PEAKS);
}

void TYPED(weigh)(sbi_gibbs_t *rows) {
    visit_at_depth(rows, WEIGHTS);
}

void TYPED(weigh_exactly)(sbi_gibbs_t *rows) {
    visit_at_depth(rows, WEIGHTS_AND_MOMENTS);
}

void TYPED(bound)(const sbi_gibbs_t *row, const sbi_box_t *box) {
    const int depth = row->depth;
    rows_t r;
    prepare(row, 0, 1, depth, &r);
    vec_t radii[SBI_MAX_FUSED_DEPTH], partner[SBI_MAX_FUSED_DEPTH];
    for (int k = 0; k < depth; k++) {
        radii[k] = vec_splat((real_t)(row->scale * box->radii[k]));
        partner[k] = vec_splat((real_t)box->partner[k]);
    }
    const real_t *log_weights = box->log_weights;
    real_t *bounds = row->weights;
    for (int64_t j = 0, length = row->length; j < length; j += LANES) {
        vec_t bound = exponents(&r, j, 1, depth).z[0] - vec_load(log_weights + j);
        for (int k = 0; k < depth; k++)
            bound = vec_fma(radii[k], vec_abs(coordinates(&r, j, k) - partner[k]), bound);
        vec_store(bounds + j, bound);
    }
}
