/* Distances between points of any dimension, and their gradients. Compiled for both precisions. */
#include "kernels/forms.h"
#include "kernels/variant.h"

enum {
    TILE_ROWS = 4,
    TILE_VECTORS = (int)LANES < SBI_PANEL ? 2 : 1,
};

INLINE void tile(sbi_form_t form, const sbi_product_t *p, int64_t first, int rows, int64_t j) {
    const real_t *a = (const real_t *)p->a + first * p->a_row;
    vec_t sums[TILE_ROWS][TILE_VECTORS] = {0};
    for (int64_t k = 0; k < p->depth; k++) {
        UNROLL
        for (int i = 0; i < rows; i++) {
            UNROLL
            for (int64_t v = 0; v < TILE_VECTORS; v++)
                sums[i][v] = add_gap(
                    form, coordinates(p->b, p->b_strides, j + v * LANES, k) - a[i * p->a_row + k],
                    sums[i][v]);
        }
    }
    UNROLL
    for (int i = 0; i < rows; i++) {
        UNROLL
        for (int64_t v = 0; v < TILE_VECTORS; v++)
            vec_store((real_t *)p->c + (first + i) * p->c_strides.row + j + v * LANES,
                      -distance_of(form, sums[i][v]));
    }
}

INLINE void all_tiles(sbi_form_t form, const sbi_product_t *p) {
    for (int64_t j = 0; j < p->panels * SBI_PANEL; j += (int64_t)TILE_VECTORS * LANES) {
        int64_t i = 0;
        for (; i + TILE_ROWS <= p->rows; i += TILE_ROWS)
            tile(form, p, i, TILE_ROWS, j);
        for (; i < p->rows; i++)
            tile(form, p, i, 1, j);
    }
}

void TYPED(distances)(sbi_form_t form, const sbi_product_t *product) {
    const sbi_product_t p = *product;
    if (form == SBI_FORM_EUCLIDEAN)
        all_tiles(SBI_FORM_EUCLIDEAN, &p);
    else
        all_tiles(SBI_FORM_MANHATTAN, &p);
}

#ifdef SBI_DOUBLE
INLINE void pull_of(sbi_form_t form, const sbi_gibbs_t *g, vec_t *sums) {
    const real_t *x = g->rows[0];
    for (int64_t j = 0; j < g->length; j += LANES) {
        vec_t weight = vec_load((const real_t *)g->weights + j), squares = {0};
        if (form == SBI_FORM_EUCLIDEAN) {
            for (int k = 0; k < g->depth; k++)
                squares =
                    add_gap(form, x[k] - coordinates(g->columns, g->column_strides, j, k), squares);
            weight /= vec_select((bits_t)(squares > 0), vec_sqrt(squares), vec_splat(1));
        }
        for (int k = 0; k < g->depth; k++) {
            const vec_t gap = x[k] - coordinates(g->columns, g->column_strides, j, k);
            if (form == SBI_FORM_EUCLIDEAN)
                sums[k] = vec_fma(weight, gap, sums[k]);
            else
                sums[k] += (vec_t)((bits_t)weight & (bits_t)(gap > 0)) -
                           (vec_t)((bits_t)weight & (bits_t)(gap < 0));
        }
    }
}

void KERNEL(pull)(const sbi_gibbs_t *row, void *work, double *pull) {
    const sbi_gibbs_t g = *row;
    vec_t *sums = memset(work, 0, (size_t)g.depth * sizeof *sums);
    if (g.form == SBI_FORM_EUCLIDEAN)
        pull_of(SBI_FORM_EUCLIDEAN, &g, sums);
    else
        pull_of(SBI_FORM_MANHATTAN, &g, sums);
    for (int k = 0; k < g.depth; k++)
        pull[k] = vec_sum(sums[k]);
}
#endif
