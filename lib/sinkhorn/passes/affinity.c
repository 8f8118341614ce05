#include "sinkhorn/passes/affinity.h"

#include "linalg/product.h"
#include "sinkhorn/geometry/points.h"

#include <string.h>

enum {
    LEAST_BLOCK_ROWS = 12, /* whole tiles of the product kernel */
    BLOCK_VALUES = 1 << 18,
    PACK_COLUMNS = 256,
    LEAST_SHARED_VALUES = 1 << 15,
};

sbi_affinity_t sbi_affinity_of(const sbi_problem_t *problem, sinkhorn_side_t side,
                               sbdm_type_t type) {
    return (sbi_affinity_t){problem, side, problem->margins[side].active,
                            problem->margins[sbi_other(side)].active, .type = type};
}

void sbi_typed_gather(sbdm_type_t type, const void *from, const int32_t *places, int64_t count,
                      double padding, void *to) {
    if (type == SBDM_FLOAT32)
        for (int64_t j = 0; j < count; j++)
            ((float *)to)[j] = ((const float *)from)[places[j]];
    else
        for (int64_t j = 0; j < count; j++)
            ((double *)to)[j] = ((const double *)from)[places[j]];
    for (int64_t j = count; j % SBI_PANEL != 0; j++)
        sbi_typed_set(type, to, j, padding);
}

void sbi_typed_scatter(sbdm_type_t type, const void *from, const int32_t *places, int64_t count,
                       double factor, void *to) {
    if (type == SBDM_FLOAT32)
        for (int64_t j = 0; j < count; j++)
            ((float *)to)[places[j]] += (float)factor * ((const float *)from)[j];
    else
        for (int64_t j = 0; j < count; j++)
            ((double *)to)[places[j]] += factor * ((const double *)from)[j];
}

static sbdm_status_t pack_columns(void *argument, int64_t block, int worker) {
    const sbi_affinity_t *a = argument;
    const sinkhorn_side_t side = sbi_other(a->side);
    const int64_t d = a->problem->dimension, step = a->packed_strides.row;
    const sbdm_type_t type = a->type;
    double *point = sbi_worker_block(&a->work, worker);
    for (int64_t j = block * PACK_COLUMNS; j < sbi_min((block + 1) * PACK_COLUMNS, a->length);
         j++) {
        if (j < a->columns.count)
            sbi_read_coordinates(a->problem, side, &a->problem->margins[side].points,
                                 sbi_listed(a->columns, j), point);
        else
            memset(point, 0, (size_t)d * sizeof *point);
        void *column = sbi_typed_at(type, a->packed, sbi_offset(a->packed_strides, 0, j));
        for (int64_t k = 0; k < d; k++)
            sbi_typed_set(type, column, k * step, point[k]);
    }
    return SBDM_OK;
}

void sbi_row_coordinates(const sbi_affinity_t *a, int64_t place, double *coordinates) {
    sbi_read_coordinates(a->problem, a->side,
                         a->new_points ? a->new_points : &a->problem->margins[a->side].points,
                         sbi_listed(a->rows, place), coordinates);
}

double sbi_row_level(const sbi_affinity_t *a, int64_t place, double *work) {
    const sbi_margin_t *m = &a->problem->margins[a->side];
    if (!a->new_points)
        return sbi_level(m, sbi_listed(a->rows, place));
    if (!a->problem->cost->offset)
        return m->shift;
    sbi_row_coordinates(a, place, work);
    return a->problem->cost->offset(m, work, sbi_dot(a->problem->dimension, work, work)) + m->shift;
}

static void pack_rows(const sbi_affinity_t *a, int worker, const int64_t *places, int64_t count) {
    const int64_t d = a->problem->dimension;
    const sbdm_type_t type = a->type;
    const double factor = sbi_row_factor(a);
    double *point = sbi_worker_block(&a->work, worker);
    for (int64_t i = 0; i < count; i++) {
        void *packed = sbi_typed_at(type, sbi_worker_block(&a->points, worker), i * d);
        sbi_row_coordinates(a, places[i], point);
        for (int64_t k = 0; k < d; k++)
            sbi_typed_set(type, packed, k, factor * point[k]);
    }
}

static void form_from_points(const sbi_affinity_t *a, int worker, const int64_t *places,
                             int64_t count, void *out) {
    pack_rows(a, worker, places, count);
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
    if (sbi_is_dot(a->problem))
        sbi_product(a->kernels, &product);
    else
        a->typed->distances(a->problem->cost->form, &product);
}

/* A new point has no offset. The source's goes first, as when the minima were found. */
static sbdm_status_t form_from_tile(const sbi_affinity_t *a, int worker, const int64_t *places,
                                    int64_t count, void *out) {
    const double *own = a->problem->margins[a->side].offsets,
                 *other = a->problem->margins[sbi_other(a->side)].offsets;
    const sbi_list_t columns = a->columns;
    const sbdm_type_t type = a->type;
    int64_t rows[SBI_MOST_BLOCK_ROWS];
    for (int64_t i = 0; i < count; i++)
        rows[i] = sbi_listed(a->rows, places[i]);
    sbi_cost_tile_t tile;
    SBI_TRY(sbi_read_tile(&a->reader, worker, (sbi_list_t){count, rows}, &tile));
    for (int64_t i = 0; i < count; i++) {
        const double offset = a->new_points ? 0 : own[rows[i]];
        void *row = sbi_typed_at(type, out, i * a->stride);
        if (a->side == SINKHORN_SOURCE)
            for (int64_t j = 0; j < columns.count; j++)
                sbi_typed_set(type, row, j,
                              (offset - tile.costs[i * columns.count + j]) +
                                  other[sbi_listed(columns, j)]);
        else
            for (int64_t j = 0; j < columns.count; j++)
                sbi_typed_set(type, row, j,
                              (other[sbi_listed(columns, j)] - tile.costs[j * count + i]) + offset);
        for (int64_t j = columns.count; j < a->length; j++)
            sbi_typed_set(type, row, j, 0);
    }
    return SBDM_OK;
}

static sbdm_status_t form_rows(const sbi_affinity_t *a, int worker, const int64_t *places,
                               int64_t count, void *out) {
    if (!sbi_is_metric(a->problem))
        return form_from_tile(a, worker, places, count, out);
    form_from_points(a, worker, places, count, out);
    return SBDM_OK;
}

static sbdm_status_t fill_block(void *argument, int64_t block, int worker) {
    const sbi_affinity_t *a = argument;
    const int64_t first = block * a->block_rows,
                  count = sbi_min(a->block_rows, a->wanted.count - first);
    int64_t places[SBI_MOST_BLOCK_ROWS];
    for (int64_t i = 0; i < count; i++) {
        places[i] = sbi_listed(a->wanted, first + i);
        a->slots[places[i]] = (int32_t)(first + i);
    }
    return form_rows(a, worker, places, count, sbi_typed_at(a->type, a->cache, first * a->stride));
}

static sbdm_status_t fill_cache(sbdm_context_t *context, sbi_arena_t *memory, sbi_affinity_t *a) {
    a->cache =
        sbi_take_uncleared(context, memory, a->wanted.count * a->stride, sbi_type_size(a->type));
    a->slots = sbi_take_uncleared(context, memory, a->rows.count, sizeof *a->slots);
    if (!a->cache || !a->slots)
        return SBDM_OUT_OF_MEMORY;
    SBI_TRY(sbi_parallel(context, a->concurrent, sbi_divide_up(a->wanted.count, a->block_rows),
                         fill_block, a));
    a->concurrent = true;
    return SBDM_OK;
}

static void choose_supply(sbi_affinity_t *a) {
    const int64_t cache_bytes =
        sbi_size_product(a->wanted.count * a->stride, (int64_t)sbi_type_size(a->type));
    const bool fits = a->cache_budget > 0 && cache_bytes <= a->cache_budget;
    a->supply = a->stored                  ? SBI_CACHED
                : sbi_is_fused(a->problem) ? SBI_FUSED
                : fits                     ? SBI_CACHED
                                           : SBI_BY_BLOCKS;
    a->block_rows = SBI_MOST_BLOCK_ROWS;
    /* A block should stay in cache, but a product wants many rows for each pass over the points. */
    if (a->supply == SBI_BY_BLOCKS || !sbi_is_metric(a->problem))
        a->block_rows = sbi_clamp(sbi_max(BLOCK_VALUES / a->length, a->problem->dimension / 2) /
                                      LEAST_BLOCK_ROWS * LEAST_BLOCK_ROWS,
                                  LEAST_BLOCK_ROWS, SBI_MOST_BLOCK_ROWS);
}

static sbdm_status_t prepare_points(sbdm_context_t *context, sbi_arena_t *memory,
                                    sbi_affinity_t *a) {
    const int64_t d = a->problem->dimension;
    const size_t size = sbi_type_size(a->type);
    const bool multiplies = a->supply != SBI_FUSED && sbi_is_dot(a->problem);
    a->concurrent = !multiplies || sbi_product_is_tuned(a->kernels);
    a->packed_strides = a->supply == SBI_FUSED ? (sbi_strides_t){a->stride, SBI_PANEL}
                                               : sbi_packed_strides(a->kernels, d, a->length);
    a->packed = sbi_take_uncleared(context, memory, d * a->stride, size);
    if (!a->packed)
        return SBDM_OUT_OF_MEMORY;
    SBI_TRY(
        sbi_per_worker_in(context, memory, context->threads, a->block_rows * d, size, &a->points));
    SBI_TRY(sbi_per_worker_in(context, memory, context->threads, d, sizeof(double), &a->work));
    return sbi_parallel(context, d * a->length >= LEAST_SHARED_VALUES,
                        sbi_divide_up(a->length, PACK_COLUMNS), pack_columns, a);
}

sbdm_status_t sbi_affinity_init(sbdm_context_t *context, sbi_arena_t *memory, sbi_affinity_t *a) {
    a->kernels = sbi_kernels(context->isa);
    a->typed = a->type == SBDM_FLOAT32 ? &a->kernels->f32 : &a->kernels->f64;
    a->length = sbi_round_up(a->columns.count, SBI_PANEL);
    a->stride = sbi_spread_stride(a->length);
    if (!a->wanted.indices)
        a->wanted.count = a->rows.count;
    choose_supply(a);
    if (sbi_is_metric(a->problem)) {
        SBI_TRY(prepare_points(context, memory, a));
    } else {
        a->reader = (sbi_tile_reader_t){context,       a->problem, a->side,
                                        a->new_points, a->columns, .block_rows = a->block_rows};
        SBI_TRY(sbi_tile_reader_init(memory, &a->reader));
        a->concurrent = a->reader.concurrent;
    }
    if (a->supply == SBI_CACHED)
        return fill_cache(context, memory, a);
    return sbi_per_worker_in(context, memory, context->threads,
                             a->supply == SBI_BY_BLOCKS ? a->block_rows * a->stride : 0,
                             sbi_type_size(a->type), &a->blocks);
}

sbdm_status_t sbi_affinity_load(const sbi_affinity_t *a, int worker, const int64_t *places,
                                int64_t count) {
    if (a->supply == SBI_BY_BLOCKS)
        return form_rows(a, worker, places, count, sbi_worker_block(&a->blocks, worker));
    if (a->supply == SBI_FUSED)
        pack_rows(a, worker, places, count);
    return SBDM_OK;
}

const void *sbi_affinity_row(const sbi_affinity_t *a, int worker, const int64_t *places,
                             int64_t index) {
    if (a->supply == SBI_CACHED)
        return sbi_typed_at(a->type, a->cache, a->slots[places[index]] * a->stride);
    if (a->supply == SBI_FUSED)
        return sbi_typed_at(a->type, sbi_worker_block(&a->points, worker),
                            index * a->problem->dimension);
    return sbi_typed_at(a->type, sbi_worker_block(&a->blocks, worker), index * a->stride);
}
