/* Products of factors rounded to bfloat16, summed in float32. Term k shares a lane with term k +
 * 16, in A and in B alike. So pairing is one operation on two vectors in any layout, and leaves a
 * product of half the depth for the usual tiles. */
#include "kernels/variant.h"
#include "kernels/vector.h"

/* A pair is no number, so no arithmetic may touch it. */
INLINE vec_t spread(const float *element) {
    word_t pair;
    memcpy(&pair, element, sizeof pair);
    return (vec_t)((bits_t){0} + pair);
}

INLINE vec_t multiply_add(vec_t a, vec_t b, vec_t c) {
    return vec_dot_pairs(a, b, c);
}

#include "kernels/tiles.h"

/* Blocks of both factors lie on the stack, 24 and 16 KiB at most. */
enum {
    PAIRS = 64,
    ROWS = 96,
    TERMS = 2 * PAIRS,
    GROUP = 2 * SBI_PANEL, /* terms that make one panel of pairs */
};

/* `high` is NULL past the last term. */
INLINE void pair_up(int64_t count, const float *low, const float *high, float *pairs) {
    int64_t i = 0;
    for (; i + LANES <= count; i += LANES)
        vec_store(pairs + i, vec_pair(vec_load(low + i), high ? vec_load(high + i) : (vec_t){0}));
    for (; i < count; i++) {
        const vec_t pair = vec_pair(vec_splat(low[i]), vec_splat(high ? high[i] : 0));
        memcpy(pairs + i, &pair, sizeof *pairs);
    }
}

/* For terms that run along a row, in panels `step` apart. */
INLINE void pair_along(int64_t depth, const float *row, int64_t step, float *pairs) {
    for (int64_t k = 0; k < depth; k += GROUP, row += 2 * step)
        pair_up(SBI_PANEL, row, k + SBI_PANEL < depth ? row + step : NULL, pairs + k / 2);
}

/* For terms that run down rows `step` apart, of `count` elements each. */
INLINE void pair_down(int64_t depth, const float *rows, int64_t step, int64_t count, float *pairs,
                      int64_t pair_step) {
    for (int64_t k = 0; k < depth; k += GROUP)
        for (int64_t i = 0; i < SBI_PANEL; i++)
            pair_up(count, rows + (k + i) * step,
                    k + SBI_PANEL < depth ? rows + (k + i + SBI_PANEL) * step : NULL,
                    pairs + (k / 2 + i) * pair_step);
}

static void pair_panel(const sbi_product_t *p, int64_t k, int64_t depth, int64_t panel,
                       float *pairs) {
    const sbi_strides_t s = p->b_strides;
    const float *b = p->b;
    if (!p->b_transposed) {
        pair_down(depth, b + k * s.row + panel * s.panel, s.row, SBI_PANEL, pairs, SBI_PANEL);
        return;
    }
    _Alignas(64) float rows[SBI_PANEL][PAIRS];
    for (int64_t j = 0; j < SBI_PANEL; j++)
        pair_along(depth, b + (panel * SBI_PANEL + j) * s.row + k / SBI_PANEL * s.panel, s.panel,
                   rows[j]);
    unfold_panel(rows[0], (sbi_strides_t){PAIRS, SBI_PANEL}, sbi_round_up(depth, GROUP) / 2, pairs);
}

/* `part` has its rows of A in pairs already. */
__attribute__((noinline)) static void all_panels(const sbi_product_t *p, int64_t k, int64_t depth,
                                                 sbi_product_t part) {
    _Alignas(64) float pairs[TILE_LINES][PAIRS * SBI_PANEL];
    const float *start = part.start;
    float *c = part.c;
    part.b = pairs[0];
    part.b_strides = (sbi_strides_t){SBI_PANEL, (int64_t)PAIRS * SBI_PANEL};
    for (int64_t panel = 0; panel < p->panels; panel += TILE_LINES) {
        part.panels = sbi_min(TILE_LINES, p->panels - panel);
        for (int64_t j = 0; j < part.panels; j++)
            pair_panel(p, k, depth, panel + j, pairs[j]);
        part.start = start ? start + panel * part.start_strides.panel : NULL;
        part.c = c + panel * part.c_strides.panel;
        all_rows(&part);
    }
}

void KERNEL(product_bf16)(const sbi_product_t *p) {
    _Alignas(64) float pairs[ROWS * PAIRS];
    const bool by_rows = p->a_depth == 1;
    const int64_t even_rows =
        sbi_round_up(sbi_divide_up(p->rows, sbi_divide_up(p->rows, ROWS)), TILE_ROWS);
    for (int64_t k = 0; k < p->depth; k += TERMS) {
        const int64_t depth = sbi_min(TERMS, p->depth - k);
        const float *start = k > 0 ? p->c : p->start;
        const sbi_strides_t start_strides = k > 0 ? p->c_strides : p->start_strides;
        for (int64_t row = 0; row < p->rows; row += even_rows) {
            const int64_t rows = sbi_min(even_rows, p->rows - row);
            const float *a = (const float *)p->a + row * p->a_row + k * p->a_depth;
            for (int64_t i = 0; by_rows && i < rows; i++)
                pair_along(depth, a + i * p->a_row, SBI_PANEL, pairs + i * PAIRS);
            if (!by_rows)
                pair_down(depth, a, p->a_depth, rows, pairs, ROWS);
            all_panels(p, k, depth,
                       (sbi_product_t){.rows = rows,
                                       .depth = sbi_round_up(depth, GROUP) / 2,
                                       .a = pairs,
                                       .a_row = by_rows ? PAIRS : 1,
                                       .a_depth = by_rows ? 1 : ROWS,
                                       .start = start ? start + row * start_strides.row : NULL,
                                       .start_strides = start_strides,
                                       .c = (float *)p->c + row * p->c_strides.row,
                                       .c_strides = p->c_strides});
        }
    }
}
