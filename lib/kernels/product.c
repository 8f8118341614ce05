/* Dense products, in blocks of depth. Compiled for both precisions. */
#include "kernels/variant.h"
#include "kernels/vector.h"

INLINE vec_t spread(const real_t *element) {
    return vec_splat(*element);
}

INLINE vec_t multiply_add(vec_t a, vec_t b, vec_t c) {
    return vec_fma(a, b, c);
}

#include "kernels/tiles.h"

enum {
    DEPTH_BLOCK = 288, /* keeps a strip of B in L1 while the rows of A pass over it */
    /* Bᵀ is unfolded on the stack, of which a host's thread may have only 128 KiB. */
    UNFOLDED_BYTES = 24 << 10,
    UNFOLDED_DEPTH = UNFOLDED_BYTES / (TILE_LINES * 64),
};

#ifndef SBI_DOUBLE
static void all_rows_transposed(const sbi_product_t *p) {
    _Alignas(64) float unfolded[TILE_LINES][UNFOLDED_DEPTH * SBI_PANEL];
    sbi_product_t part = *p;
    part.b = unfolded[0];
    part.b_strides = (sbi_strides_t){SBI_PANEL, (int64_t)UNFOLDED_DEPTH * SBI_PANEL};
    for (int64_t panel = 0; panel < p->panels; panel += TILE_LINES) {
        part.panels = sbi_min(TILE_LINES, p->panels - panel);
        for (int64_t j = 0; j < part.panels; j++)
            unfold_panel((const float *)p->b + (panel + j) * SBI_PANEL * p->b_strides.row,
                         p->b_strides, p->depth, unfolded[j]);
        part.start = p->start ? (const float *)p->start + panel * p->start_strides.panel : NULL;
        part.c = (float *)p->c + panel * p->c_strides.panel;
        all_rows(&part);
    }
}
#endif

/* Even blocks, since each costs a pass over C. */
static int64_t block_depth(const sbi_product_t *p) {
    const int64_t most = p->b_transposed ? sbi_min(UNFOLDED_DEPTH, DEPTH_BLOCK) : DEPTH_BLOCK;
    if (p->depth <= most || (p->rows == 1 && !p->b_transposed))
        return p->depth;
    return sbi_round_up(sbi_divide_up(p->depth, sbi_divide_up(p->depth, most)), SBI_PANEL);
}

void TYPED(product)(const sbi_product_t *product) {
    const int64_t block = block_depth(product);
    sbi_product_t part = *product;
    for (int64_t k = 0; k < product->depth; k += block) {
        part.depth = sbi_min(block, product->depth - k);
        part.a = (const real_t *)product->a + k * product->a_depth;
        if (!product->b_transposed) {
            part.b = (const real_t *)product->b + k * product->b_strides.row;
            all_rows(&part);
        }
#ifndef SBI_DOUBLE
        else {
            part.b = (const float *)product->b + k / SBI_PANEL * product->b_strides.panel;
            all_rows_transposed(&part);
        }
#endif
        part.start = part.c;
        part.start_strides = part.c_strides;
    }
}
