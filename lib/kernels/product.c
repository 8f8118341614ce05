/* Dense products on a tile of registers: six rows by one panel, or by four with AVX-512. */
#include "kernels/variant.h"
#include "kernels/vector.h"

enum {
    PANEL_VECTORS = SBI_PANEL / LANES,
    TILE_ROWS = 6,
    TILE_PANELS = VECTOR_BYTES == 64 ? 4 : 1,
    ROW_PANELS = 4, /* a lone row needs this many to hide the latency of a multiply-add */
    MAX_VECTORS = ROW_PANELS * PANEL_VECTORS,
    DEPTH_BLOCK = 256, /* keeps a panel of B in L1 while the rows of A pass over it */
};

INLINE int64_t vector_offset(sbi_strides_t strides, int64_t row, int vector) {
    return row * strides.row + vector / PANEL_VECTORS * strides.panel +
           (int64_t)(vector % PANEL_VECTORS) * LANES;
}

/* `rows` and `panels` are constants at every call, so the sums live in registers. */
INLINE void tile(const sbi_product_t *p, int64_t row, int64_t panel, int rows, int panels) {
    const int vectors = panels * PANEL_VECTORS;
    vec_t sums[TILE_ROWS][MAX_VECTORS];
    const float *start = p->start ? p->start + panel * p->start_strides.panel : NULL;
    UNROLL
    for (int i = 0; i < rows; i++) {
        UNROLL
        for (int j = 0; j < vectors; j++)
            sums[i][j] =
                start ? vec_load(start + vector_offset(p->start_strides, row + i, j)) : (vec_t){0};
    }

    const float *a = p->a + row * p->a_row, *b = p->b + panel * p->b_strides.panel;
    const int64_t a_row = p->a_row, a_depth = p->a_depth, depth = p->depth;
    const sbi_strides_t b_strides = p->b_strides, c_strides = p->c_strides;
    for (int64_t k = 0; k < depth; k++) {
        UNROLL
        for (int i = 0; i < rows; i++) {
            const vec_t factor = vec_splat(a[i * a_row + k * a_depth]);
            UNROLL
            for (int j = 0; j < vectors; j++)
                sums[i][j] =
                    vec_fma(factor, vec_load(b + vector_offset(b_strides, k, j)), sums[i][j]);
        }
    }

    float *c = p->c + panel * c_strides.panel;
    UNROLL
    for (int i = 0; i < rows; i++) {
        UNROLL
        for (int j = 0; j < vectors; j++)
            vec_store(c + vector_offset(c_strides, row + i, j), sums[i][j]);
    }
}

/* Spreads the fetch of the next panels of B over the tiles of this one. */
INLINE void prefetch_share(const sbi_product_t *p, int64_t next_panel, int panels, int64_t *next_k,
                           int64_t share) {
    if (next_panel + panels > p->panels)
        return;
    const float *b = p->b + next_panel * p->b_strides.panel;
    for (const int64_t end = sbi_min(*next_k + share, p->depth); *next_k < end; ++*next_k)
        for (int j = 0; j < panels; j++)
            __builtin_prefetch(b + vector_offset(p->b_strides, *next_k, j * PANEL_VECTORS), 0, 2);
}

INLINE void column_of_tiles(const sbi_product_t *p, int64_t panel, int panels) {
    const int64_t share = sbi_min(32, p->depth * TILE_ROWS / p->rows + 1);
    int64_t row = 0, fetched = 0;
    /* Seven or eight rows run faster as two middling tiles than as a full and a thin one. */
    for (; p->rows - row == TILE_ROWS || p->rows - row > TILE_ROWS + 2; row += TILE_ROWS) {
        prefetch_share(p, panel + panels, panels, &fetched, share);
        tile(p, row, panel, TILE_ROWS, panels);
    }
    for (; p->rows - row >= 4 && p->rows - row != 5; row += 4)
        tile(p, row, panel, 4, panels);
    if (p->rows - row == 5)
        tile(p, row, panel, 5, panels);
    else if (p->rows - row == 3)
        tile(p, row, panel, 3, panels);
    else if (p->rows - row == 2)
        tile(p, row, panel, 2, panels);
}

static void many_rows(const sbi_product_t *p) {
    int64_t panel = 0;
    for (; panel + TILE_PANELS <= p->panels; panel += TILE_PANELS)
        column_of_tiles(p, panel, TILE_PANELS);
#if VECTOR_BYTES == 64
    for (; panel + 2 <= p->panels; panel += 2)
        column_of_tiles(p, panel, 2);
    if (panel < p->panels)
        column_of_tiles(p, panel, 1);
#endif
}

static void one_row(const sbi_product_t *p) {
    int64_t panel = 0;
    for (; panel + ROW_PANELS <= p->panels; panel += ROW_PANELS)
        tile(p, 0, panel, 1, ROW_PANELS);
    for (; panel < p->panels; panel++)
        tile(p, 0, panel, 1, 1);
}

typedef float four_t __attribute__((vector_size(16), aligned(4), may_alias));

INLINE void transpose_four(const float *from, int64_t from_stride, float *to) {
    four_t in[4], mixed[4];
    UNROLL
    for (int64_t i = 0; i < 4; i++)
        in[i] = *(const four_t *)(from + i * from_stride);
    UNROLL
    for (int i = 0; i < 4; i += 2) {
        mixed[i] = (four_t){in[i][0], in[i + 1][0], in[i][1], in[i + 1][1]};
        mixed[i + 1] = (four_t){in[i][2], in[i + 1][2], in[i][3], in[i + 1][3]};
    }
    UNROLL
    for (int64_t i = 0; i < 2; i++) {
        const four_t top = mixed[i], bottom = mixed[i + 2];
        *(four_t *)(to + 2 * i * SBI_PANEL) = (four_t){top[0], top[1], bottom[0], bottom[1]};
        *(four_t *)(to + (2 * i + 1) * SBI_PANEL) = (four_t){top[2], top[3], bottom[2], bottom[3]};
    }
}

/* Makes one panel of B from 16 rows of Bᵀ, and fetches the next 16 rows meanwhile. */
static void unfold_panel(const float *rows, sbi_strides_t strides, int64_t depth, float *panel) {
    for (int64_t k = 0; k < depth; k += SBI_PANEL, rows += strides.panel) {
        for (int64_t j = 0; j < SBI_PANEL; j += 4) {
            UNROLL
            for (int64_t i = 0; i < SBI_PANEL; i += 4) {
                __builtin_prefetch(rows + (SBI_PANEL + j + i / 4) * strides.row, 0, 2);
                transpose_four(rows + j * strides.row + i, strides.row,
                               panel + (k + i) * SBI_PANEL + j);
            }
        }
    }
}

static void all_rows(const sbi_product_t *p) {
    if (p->rows == 1)
        one_row(p);
    else
        many_rows(p);
}

static void all_rows_transposed(const sbi_product_t *p) {
    _Alignas(64) float unfolded[TILE_PANELS][DEPTH_BLOCK * SBI_PANEL];
    sbi_product_t part = *p;
    part.b = unfolded[0];
    part.b_strides = (sbi_strides_t){SBI_PANEL, (int64_t)DEPTH_BLOCK * SBI_PANEL};
    for (int64_t panel = 0; panel < p->panels; panel += TILE_PANELS) {
        part.panels = sbi_min(TILE_PANELS, p->panels - panel);
        for (int64_t j = 0; j < part.panels; j++)
            unfold_panel(p->b + (panel + j) * SBI_PANEL * p->b_strides.row, p->b_strides, p->depth,
                         unfolded[j]);
        part.start = p->start ? p->start + panel * p->start_strides.panel : NULL;
        part.c = p->c + panel * p->c_strides.panel;
        all_rows(&part);
    }
}

void KERNEL(product)(const sbi_product_t *product) {
    const int64_t block =
        product->rows == 1 && !product->b_transposed ? product->depth : DEPTH_BLOCK;
    sbi_product_t part = *product;
    for (int64_t k = 0; k < product->depth; k += block) {
        part.depth = sbi_min(block, product->depth - k);
        part.a = product->a + k * product->a_depth;
        if (product->b_transposed) {
            part.b = product->b + k / SBI_PANEL * product->b_strides.panel;
            all_rows_transposed(&part);
        } else {
            part.b = product->b + k * product->b_strides.row;
            all_rows(&part);
        }
        part.start = part.c;
        part.start_strides = part.c_strides;
    }
}
