#include "sinkhorn/affinity.h"

#include "linalg/product.h"

#include <string.h>

enum {
    FUSED_BLOCK_ROWS = 32,
    MOST_BLOCK_ROWS = 96,
    LEAST_BLOCK_ROWS = 12,
    BLOCK_VALUES = 1 << 18,
    CACHE_BLOCK_ROWS = 96,
    PACK_COLUMNS = 256,
};

static void read_centred(const sbdm_input_t *points, int64_t row, const double *centre,
                         double factor, double *values) {
    sbi_read_row(points, row, values);
    for (int64_t k = 0; k < points->columns; k++)
        values[k] = factor * (values[k] - centre[k]);
}

static sbdm_status_t pack_columns(void *argument, int64_t block, int worker) {
    const sbi_affinity_t *a = argument;
    const int64_t d = a->problem->dimension;
    double *point = sbi_worker_block(&a->work, worker);
    for (int64_t j = block * PACK_COLUMNS; j < sbi_min((block + 1) * PACK_COLUMNS, a->length);
         j++) {
        if (j < a->columns->active_count)
            read_centred(&a->columns->points, a->columns->active[j], a->columns->centre, 1, point);
        else
            memset(point, 0, (size_t)d * sizeof *point);
        void *column = sbi_typed_at(a->type, a->packed, sbi_offset(a->packed_strides, 0, j));
        for (int64_t k = 0; k < d; k++)
            sbi_typed_set(a->type, column, k * a->packed_strides.row, point[k]);
    }
    return SBDM_OK;
}

static double from_matrix(const sbi_affinity_t *a, int64_t row, int64_t column) {
    const int64_t other = a->columns->active[column];
    const double own_offset = a->problem->margins[a->side].offsets[row],
                 other_offset = a->columns->offsets[other];
    const double cost = sbi_cost_entry(a->problem, a->side, row, other);
    /* The source's offset goes first, as when the minima were found. */
    return a->side == SINKHORN_SOURCE ? (own_offset - cost) + other_offset
                                      : (other_offset - cost) + own_offset;
}

static void pack_rows(const sbi_affinity_t *a, int worker, const int64_t *rows, int64_t count) {
    const sbi_margin_t *own = &a->problem->margins[a->side];
    const int64_t d = a->problem->dimension;
    double *point = sbi_worker_block(&a->work, worker);
    for (int64_t i = 0; i < count; i++) {
        void *packed = sbi_typed_at(a->type, sbi_worker_block(&a->points, worker), i * d);
        read_centred(a->new_points ? a->new_points : &own->points, rows[i], own->centre, 2,
                     a->type == SBDM_FLOAT32 ? point : packed);
        if (a->type == SBDM_FLOAT32)
            sbi_narrow(d, point, packed);
    }
}

static void form_rows(const sbi_affinity_t *a, int worker, const int64_t *rows, int64_t count,
                      void *out) {
    if (a->problem->dimension == 0) {
        for (int64_t i = 0; i < count; i++)
            for (int64_t j = 0; j < a->length; j++)
                sbi_typed_set(a->type, out, i * a->stride + j,
                              j < a->columns->active_count ? from_matrix(a, rows[i], j) : 0);
        return;
    }
    pack_rows(a, worker, rows, count);
    const sbi_product_t product = {.in_double = a->type == SBDM_FLOAT64,
                                   .rows = count,
                                   .depth = a->problem->dimension,
                                   .panels = a->length / SBI_PANEL,
                                   .a = sbi_worker_block(&a->points, worker),
                                   .a_row = a->problem->dimension,
                                   .a_depth = 1,
                                   .b = a->packed,
                                   .b_strides = a->packed_strides,
                                   .c = out,
                                   .c_strides = {a->stride, SBI_PANEL}};
    sbi_product(a->kernels, &product);
}

static sbdm_status_t fill_cache(void *argument, int64_t block, int worker) {
    const sbi_affinity_t *a = argument;
    const int64_t first = block * CACHE_BLOCK_ROWS;
    const int64_t count = sbi_min(CACHE_BLOCK_ROWS, a->problem->margins[a->side].count - first);
    int64_t rows[CACHE_BLOCK_ROWS];
    for (int64_t i = 0; i < count; i++)
        rows[i] = first + i;
    form_rows(a, worker, rows, count, sbi_typed_at(a->type, a->cache, first * a->stride));
    return SBDM_OK;
}

static void choose_supply(sbi_affinity_t *a) {
    const int64_t d = a->problem->dimension, rows = a->problem->margins[a->side].count;
    const int64_t cache_bytes = sbi_size_product(rows * a->stride, (int64_t)sbi_type_size(a->type));
    a->supply = d > 0 && d <= SBI_MAX_FUSED_DEPTH ? SBI_FUSED
                : cache_bytes <= a->cache_budget  ? SBI_CACHED
                                                  : SBI_BY_BLOCKS;
    a->block_rows = FUSED_BLOCK_ROWS;
    /* A product wants many rows for each pass over the packed points. */
    if (a->supply == SBI_BY_BLOCKS)
        a->block_rows = sbi_clamp(sbi_max(BLOCK_VALUES / a->length, d / 2) / LEAST_BLOCK_ROWS, 1,
                                  MOST_BLOCK_ROWS / LEAST_BLOCK_ROWS) *
                        LEAST_BLOCK_ROWS;
    a->concurrent = a->supply != SBI_BY_BLOCKS || d == 0 || sbi_product_is_tuned(a->kernels);
}

sbdm_status_t sbi_affinity_init(sbdm_context_t *context, sbi_arena_t *memory, sbi_affinity_t *a) {
    const int64_t d = a->problem->dimension, rows = a->problem->margins[a->side].count;
    const size_t size = sbi_type_size(a->type);
    a->kernels = sbi_kernels(context->isa);
    a->typed = a->type == SBDM_FLOAT32 ? &a->kernels->f32 : &a->kernels->f64;
    a->columns = &a->problem->margins[sbi_other(a->side)];
    a->length = sbi_round_up(a->columns->active_count, SBI_PANEL);
    a->stride = sbi_spread_stride(a->length);
    a->packed_strides = sbi_packed_strides(a->kernels, d, a->length);
    choose_supply(a);

    const bool cached = a->supply == SBI_CACHED;
    a->packed = sbi_take_uncleared(context, memory, d * a->length, size);
    a->cache = sbi_take_uncleared(context, memory, cached ? rows * a->stride : 0, size);
    if (!a->packed || !a->cache)
        return SBDM_OUT_OF_MEMORY;
    const int64_t block_values = a->supply == SBI_BY_BLOCKS ? a->block_rows * a->stride : 0;
    SBI_TRY(sbi_per_worker_in(context, memory, context->threads, block_values, size, &a->blocks));
    SBI_TRY(sbi_per_worker_in(context, memory, context->threads,
                              (cached ? CACHE_BLOCK_ROWS : a->block_rows) * d, size, &a->points));
    SBI_TRY(sbi_per_worker_in(context, memory, context->threads, d, sizeof(double), &a->work));
    if (d > 0)
        SBI_TRY(sbi_parallel(context, a->supply != SBI_FUSED,
                             sbi_divide_up(a->length, PACK_COLUMNS), pack_columns, a));
    if (!cached)
        return SBDM_OK;
    return sbi_parallel(context, d == 0 || sbi_product_is_tuned(a->kernels),
                        sbi_divide_up(rows, CACHE_BLOCK_ROWS), fill_cache, a);
}

void sbi_affinity_load(const sbi_affinity_t *a, int worker, const int64_t *rows, int64_t count) {
    if (a->supply == SBI_FUSED)
        pack_rows(a, worker, rows, count);
    else if (a->supply == SBI_BY_BLOCKS)
        form_rows(a, worker, rows, count, sbi_worker_block(&a->blocks, worker));
}

const void *sbi_affinity_row(const sbi_affinity_t *a, int worker, const int64_t *rows,
                             int64_t index) {
    if (a->supply == SBI_CACHED)
        return sbi_typed_at(a->type, a->cache, rows[index] * a->stride);
    if (a->supply == SBI_FUSED)
        return sbi_typed_at(a->type, sbi_worker_block(&a->points, worker),
                            index * a->problem->dimension);
    return sbi_typed_at(a->type, sbi_worker_block(&a->blocks, worker), index * a->stride);
}

double sbi_affinity_at(const sbi_affinity_t *a, int64_t row, int64_t column) {
    if (a->supply == SBI_CACHED)
        return sbi_typed_get(a->type, a->cache, row * a->stride + column);
    if (a->problem->dimension == 0)
        return from_matrix(a, row, column);
    const sbi_margin_t *own = &a->problem->margins[a->side];
    double sum = 0;
    for (int64_t k = 0; k < a->problem->dimension; k++)
        sum += (sbi_element(&own->points, row, k) - own->centre[k]) *
               sbi_typed_get(a->type, a->packed, sbi_offset(a->packed_strides, k, column));
    return 2 * sum;
}
