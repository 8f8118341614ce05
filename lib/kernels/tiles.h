/* Dense products on a tile of registers: six rows by one cache line of columns, or by four with
 * AVX-512. The includer first defines its arithmetic: `spread` puts an element in every lane, and
 * `multiply_add` is as vec_fma. */
#ifndef SBI_KERNELS_TILES_H
#define SBI_KERNELS_TILES_H

#include "kernels/kernels.h"
#include "kernels/vector.h"

enum {
    LINE_VECTORS = 64 / VECTOR_BYTES,
    PANEL_LINES = PANEL_VECTORS / LINE_VECTORS,
    TILE_ROWS = 6,
    TILE_LINES = VECTOR_BYTES == 64 ? 4 : 1,
    ROW_LINES = 4, /* a lone row needs this many to hide the latency of a multiply-add */
    MAX_VECTORS = ROW_LINES * LINE_VECTORS,
};

INLINE int64_t line_count(const sbi_product_t *p) {
    return p->panels * PANEL_LINES;
}

/* A tile of more than one line starts on a panel, so offsets within it are the same anywhere. */
INLINE int64_t vector_offset(sbi_strides_t strides, int64_t row, int64_t vector) {
    return row * strides.row + vector / PANEL_VECTORS * strides.panel +
           vector % PANEL_VECTORS * LANES;
}

INLINE int64_t line_offset(sbi_strides_t strides, int64_t line) {
    return vector_offset(strides, 0, line * LINE_VECTORS);
}

/* `rows` and `lines` are constants at every call, so the sums live in registers. */
INLINE void tile(const sbi_product_t *p, int64_t row, int64_t line, int rows, int lines) {
    const int vectors = lines * LINE_VECTORS;
    vec_t sums[TILE_ROWS][MAX_VECTORS];
    const real_t *start =
        p->start ? (const real_t *)p->start + line_offset(p->start_strides, line) : NULL;
    UNROLL
    for (int i = 0; i < rows; i++) {
        UNROLL
        for (int j = 0; j < vectors; j++)
            sums[i][j] =
                start ? vec_load(start + vector_offset(p->start_strides, row + i, j)) : (vec_t){0};
    }

    const real_t *a = (const real_t *)p->a + row * p->a_row;
    const real_t *b = (const real_t *)p->b + line_offset(p->b_strides, line);
    const int64_t a_row = p->a_row, a_depth = p->a_depth, depth = p->depth;
    const sbi_strides_t b_strides = p->b_strides, c_strides = p->c_strides;
    for (int64_t k = 0; k < depth; k++) {
        UNROLL
        for (int i = 0; i < rows; i++) {
            const vec_t factor = spread(a + i * a_row + k * a_depth);
            UNROLL
            for (int j = 0; j < vectors; j++)
                sums[i][j] =
                    multiply_add(factor, vec_load(b + vector_offset(b_strides, k, j)), sums[i][j]);
        }
    }

    real_t *c = (real_t *)p->c + line_offset(c_strides, line);
    UNROLL
    for (int i = 0; i < rows; i++) {
        UNROLL
        for (int j = 0; j < vectors; j++)
            vec_store(c + vector_offset(c_strides, row + i, j), sums[i][j]);
    }
}

/* Spreads the fetch of the next lines of B over the tiles of this one. */
INLINE void prefetch_share(const sbi_product_t *p, int64_t next_line, int lines, int64_t *next_k,
                           int64_t share) {
    if (next_line + lines > line_count(p))
        return;
    const real_t *b = (const real_t *)p->b + line_offset(p->b_strides, next_line);
    for (const int64_t end = sbi_min(*next_k + share, p->depth); *next_k < end; ++*next_k)
        for (int j = 0; j < lines; j++)
            __builtin_prefetch(b + vector_offset(p->b_strides, *next_k, (int64_t)j * LINE_VECTORS),
                               0, 2);
}

INLINE void column_of_tiles(const sbi_product_t *p, int64_t line, int lines) {
    const int64_t share = sbi_min(32, p->depth * TILE_ROWS / p->rows + 1);
    int64_t row = 0, fetched = 0;
    /* Seven or eight rows run faster as two middling tiles than as a full and a thin one. */
    for (; p->rows - row == TILE_ROWS || p->rows - row > TILE_ROWS + 2; row += TILE_ROWS) {
        prefetch_share(p, line + lines, lines, &fetched, share);
        tile(p, row, line, TILE_ROWS, lines);
    }
    for (; p->rows - row >= 4 && p->rows - row != 5; row += 4)
        tile(p, row, line, 4, lines);
    if (p->rows - row == 5)
        tile(p, row, line, 5, lines);
    else if (p->rows - row == 3)
        tile(p, row, line, 3, lines);
    else if (p->rows - row == 2)
        tile(p, row, line, 2, lines);
}

static void many_rows(const sbi_product_t *p) {
    int64_t line = 0;
    for (; line + TILE_LINES <= line_count(p); line += TILE_LINES)
        column_of_tiles(p, line, TILE_LINES);
#if VECTOR_BYTES == 64
    for (; line + 2 <= line_count(p); line += 2)
        column_of_tiles(p, line, 2);
    if (line < line_count(p))
        column_of_tiles(p, line, 1);
#endif
}

static void one_row(const sbi_product_t *p) {
    int64_t line = 0;
    for (; line + ROW_LINES <= line_count(p); line += ROW_LINES)
        tile(p, 0, line, 1, ROW_LINES);
    for (; line < line_count(p); line++)
        tile(p, 0, line, 1, 1);
}

static void all_rows(const sbi_product_t *p) {
    if (p->rows == 1)
        one_row(p);
    else
        many_rows(p);
}

#ifndef SBI_DOUBLE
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

#endif

#endif
