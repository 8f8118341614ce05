/* Rows of a Gibbs kernel, 2^z with z_ij = bias_j + shift_i + scale · A_ij. The affinity A is read
 * from memory, or formed on the way from points. Compiled for both precisions. */
#include "kernels/elementary.h"
#include "kernels/forms.h"
#include "kernels/variant.h"

typedef enum {
    PEAKS,
    SCORES,
    WEIGHTS,
    WEIGHTS_AND_MOMENTS
} goal_t;

enum {
    STORED = 0, /* as a depth: the affinities are in memory */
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
    vec_t points[SBI_GIBBS_ROWS][SBI_MAX_FUSED_DEPTH]; /* times the scale, in the dot form */
    const real_t *affinities[SBI_GIBBS_ROWS];
    const real_t *bias;
    const real_t *columns;
    sbi_strides_t strides;
} rows_t;

INLINE exponents_t exponents(const rows_t *r, int64_t j, int rows, int depth, sbi_form_t form) {
    exponents_t e;
    vec_t gaps[SBI_GIBBS_ROWS] = {0};
    UNROLL
    for (int i = 0; i < rows; i++) {
        e.z[i] = e.base[i] = vec_load(r->bias + j) + r->shifts[i];
        if (depth == STORED)
            __builtin_prefetch(r->affinities[i] + j + PREFETCH_BYTES / sizeof(real_t));
        if (depth == STORED)
            e.z[i] = vec_fma(vec_load(r->affinities[i] + j), r->scale, e.z[i]);
    }
    for (int k = 0; k < depth; k++) {
        const vec_t coordinate = coordinates(r->columns, r->strides, j, k);
        UNROLL
        for (int i = 0; i < rows; i++) {
            if (form == SBI_FORM_DOT)
                e.z[i] = vec_fma(r->points[i][k], coordinate, e.z[i]);
            else
                gaps[i] = add_gap(form, r->points[i][k] - coordinate, gaps[i]);
        }
    }
    UNROLL
    for (int i = 0; i < rows; i++)
        if (form != SBI_FORM_DOT)
            e.z[i] = vec_fma(distance_of(form, gaps[i]), -r->scale, e.z[i]);
    return e;
}

INLINE void prepare(const sbi_gibbs_t *g, int first, int rows, int depth, rows_t *r) {
    const double factor = g->form == SBI_FORM_DOT ? g->scale : 1;
    r->scale = vec_splat((real_t)g->scale);
    r->bias = g->bias;
    r->columns = g->columns;
    r->strides = g->column_strides;
    for (int i = 0; i < rows; i++) {
        const real_t *row = g->rows[first + i];
        r->shifts[i] = vec_splat((real_t)g->shifts[first + i]);
        r->affinities[i] = row;
        for (int k = 0; k < depth; k++)
            r->points[i][k] = vec_splat((real_t)(factor * row[k]));
    }
}

/* `rows`, `form` and `goal` are constants at every call, and so is `depth` where it is small. */
INLINE void visit(sbi_gibbs_t *g, int first, int rows, int depth, sbi_form_t form, goal_t goal) {
    rows_t r;
    prepare(g, first, rows, depth, &r);
    vec_t totals[SBI_GIBBS_ROWS], moments[SBI_GIBBS_ROWS] = {0};
    for (int i = 0; i < rows; i++)
        totals[i] = vec_splat(goal < WEIGHTS ? -INFINITY : 0);
    const int64_t length = g->length, stride = g->weight_stride;
    real_t *weights = goal == PEAKS ? NULL : (real_t *)g->weights + first * stride;
    for (int64_t j = 0; j < length; j += LANES) {
        const exponents_t e = exponents(&r, j, rows, depth, form);
        UNROLL
        for (int i = 0; i < rows; i++) {
            vec_t weight = goal < WEIGHTS ? e.z[i] : vec_weight(e.z[i]);
            if (goal == WEIGHTS_AND_MOMENTS) {
                const bits_t alive = (bits_t)(e.z[i] > (real_t)WEIGHT_FLOOR);
                weight = (vec_t)(alive & (bits_t)weight);
                /* Padding is −∞ in both, so it is cleared first: the difference would trap. */
                const vec_t affinity =
                    (vec_t)(alive & (bits_t)e.z[i]) - (vec_t)(alive & (bits_t)e.base[i]);
                moments[i] = vec_fma(weight, affinity, moments[i]);
            }
            totals[i] = goal < WEIGHTS ? vec_max(totals[i], weight) : totals[i] + weight;
            if (goal != PEAKS)
                vec_store(weights + i * stride + j, weight);
        }
    }
    for (int i = 0; i < rows; i++) {
        g->totals[first + i] = goal < WEIGHTS ? vec_largest(totals[i]) : vec_sum(totals[i]);
        g->moments[first + i] = vec_sum(moments[i]);
    }
}

INLINE void visit_rows(sbi_gibbs_t *g, int depth, sbi_form_t form, goal_t goal) {
    if (g->count == SBI_GIBBS_ROWS)
        visit(g, 0, SBI_GIBBS_ROWS, depth, form, goal);
    else
        for (int i = 0; i < g->count; i++)
            visit(g, i, 1, depth, form, goal);
}

INLINE void visit_in_form(sbi_gibbs_t *g, goal_t goal) {
    if (g->depth == STORED)
        visit_rows(g, STORED, SBI_FORM_DOT, goal);
    else if (g->form == SBI_FORM_EUCLIDEAN)
        visit_rows(g, g->depth, SBI_FORM_EUCLIDEAN, goal);
    else if (g->form == SBI_FORM_MANHATTAN)
        visit_rows(g, g->depth, SBI_FORM_MANHATTAN, goal);
    else if (g->depth == 2)
        visit_rows(g, 2, SBI_FORM_DOT, goal);
    else if (g->depth == 3)
        visit_rows(g, 3, SBI_FORM_DOT, goal);
    else
        visit_rows(g, g->depth, SBI_FORM_DOT, goal);
}

void TYPED(peaks)(sbi_gibbs_t *rows) {
    visit_in_form(rows, PEAKS);
}

void TYPED(score)(sbi_gibbs_t *rows) {
    visit_in_form(rows, SCORES);
}

void TYPED(weigh)(sbi_gibbs_t *rows) {
    visit_in_form(rows, WEIGHTS);
}

void TYPED(weigh_exactly)(sbi_gibbs_t *rows) {
    visit_in_form(rows, WEIGHTS_AND_MOMENTS);
}

void TYPED(bound)(sbi_gibbs_t *row, const sbi_box_t *box) {
    const int depth = row->depth;
    rows_t r;
    prepare(row, 0, 1, depth, &r);
    vec_t radii[SBI_MAX_FUSED_DEPTH], partner[SBI_MAX_FUSED_DEPTH], largest = vec_splat(-INFINITY);
    for (int k = 0; k < depth; k++) {
        radii[k] = vec_splat((real_t)(row->scale * box->radii[k]));
        partner[k] = vec_splat((real_t)box->partner[k]);
    }
    real_t *bounds = row->weights;
    for (int64_t j = 0, length = row->length; j < length; j += LANES) {
        vec_t bound = exponents(&r, j, 1, depth, SBI_FORM_DOT).z[0];
        for (int k = 0; k < depth; k++)
            bound = vec_fma(radii[k], vec_abs(coordinates(r.columns, r.strides, j, k) - partner[k]),
                            bound);
        largest = vec_max(largest, bound);
        vec_store(bounds + j, bound);
    }
    row->totals[0] = vec_largest(largest);
}
