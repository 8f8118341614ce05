#include "sinkhorn/passes/means.h"

#include "linalg/product.h"
#include "sinkhorn/geometry/points.h"
#include "sinkhorn/passes/interpolation.h"

/* Values less their mean, over their largest size, so that float32 holds them. */
typedef struct {
    int64_t count;
    double *table; /* a row for each column */
    double *origins, *scales, *spreads;
} values_t;

/* One pass, over some of the values' channels. */
typedef struct {
    const sbi_scan_t *scan;
    sbi_channels_t all; /* of all the columns */
    int64_t channels;
    bool by_product; /* the values are packed for one, and not a row for each channel */
    sbi_strides_t strides;
    sbi_per_worker_t work; /* the values that a tile has kept, or its products */
    sbi_interpolation_t interpolation;
} pass_t;

/* An active point has the weighted mean of its duplicates' values. */
static void merge_values(const sbi_problem_t *problem, sinkhorn_side_t side,
                         const sbdm_input_t *given, double *row, const values_t *v) {
    const sbi_margin_t *m = &problem->margins[side];
    for (int64_t j = 0; !given && j < m->active.count; j++)
        sbi_read_coordinates(problem, side, &m->points, m->active.indices[j],
                             v->table + j * v->count);
    for (int64_t k = 0; given && k < m->weighted.count; k++) {
        const int64_t point = m->weighted.indices[k], j = m->originals[point];
        sbi_read_row(given, point, row);
        sbi_add_row_product(1, v->count, &(double){m->weights[point] / m->masses[j]}, row,
                            v->table + j * v->count);
    }
}

static sbdm_status_t read_values(const sbi_scan_t *s, const sbdm_input_t *given, values_t *v) {
    const sbi_affinity_t *a = &s->softmax.affinity;
    const double *masses = a->problem->margins[sbi_other(a->side)].masses;
    const int64_t count = v->count = given ? given->columns : a->problem->dimension;
    v->table = sbi_take(s->context, s->memory, (a->columns.count + 4) * count, sizeof(double));
    if (!v->table)
        return SBDM_OUT_OF_MEMORY;
    v->origins = v->table + a->columns.count * count;
    v->scales = v->origins + count;
    v->spreads = v->scales + count;
    merge_values(a->problem, sbi_other(a->side), given, v->spreads + count, v);
    sbi_add_row_product(a->columns.count, count, masses, v->table, v->origins);
    for (int64_t j = 0; j < a->columns.count; j++) {
        for (int64_t k = 0; k < count; k++) {
            const double size = fabs(v->table[j * count + k] -= v->origins[k]);
            v->scales[k] = size > v->scales[k] ? size : v->scales[k];
            v->spreads[k] += masses[j] * size;
        }
    }
    for (int64_t k = 0; k < count; k++) {
        v->scales[k] = v->scales[k] > 0 ? v->scales[k] : 1;
        v->spreads[k] /= v->scales[k];
    }
    return SBDM_OK;
}

/* The values of a tile's columns, which the worker may have `gathered` for its earlier rows. */
static sbi_channels_t channels_of(const pass_t *p, const sbi_tile_t *tile, bool gathered) {
    const sbdm_type_t type = p->scan->softmax.affinity.type;
    sbi_channels_t kept = p->all;
    if (!tile->columns.places)
        return kept;
    void *room = sbi_worker_block(&p->work, tile->worker);
    kept.values = room;
    kept.value_stride = sbi_spread_stride(tile->columns.length);
    for (int64_t k = 0; !gathered && k < p->channels; k++)
        sbi_typed_gather(type, sbi_typed_at(type, p->all.values, k * p->all.value_stride),
                         tile->columns.places, tile->columns.count, 0,
                         sbi_typed_at(type, room, k * kept.value_stride));
    return kept;
}

static void multiply(const pass_t *p, const sbi_laws_t *laws) {
    const sbi_affinity_t *a = &p->scan->softmax.affinity;
    const int64_t padded = sbi_round_up(p->channels, SBI_PANEL);
    void *sums = sbi_worker_block(&p->work, laws->tile.worker);
    sbi_product(a->kernels, &(sbi_product_t){.in_double = a->type == SBDM_FLOAT64,
                                             .rows = laws->tile.rows.count,
                                             .depth = a->columns.count,
                                             .panels = padded / SBI_PANEL,
                                             .a = laws->weights,
                                             .a_row = laws->stride,
                                             .a_depth = 1,
                                             .b = p->all.values,
                                             .b_strides = p->strides,
                                             .c = sums,
                                             .c_strides = {padded, SBI_PANEL}});
    for (int64_t i = 0; i < laws->tile.rows.count; i++)
        for (int64_t k = 0; k < p->channels; k++)
            p->all.means[laws->tile.rows.places[i] * p->all.mean_stride + k] =
                laws->summaries[i].normaliser * sbi_typed_get(a->type, sums, i * padded + k);
}

static sbdm_status_t sum_directly(void *owner, const sbi_laws_t *laws) {
    const pass_t *p = owner;
    const sbi_affinity_t *a = &p->scan->softmax.affinity;
    const sbi_tile_t *tile = &laws->tile;
    for (int64_t i = 0; i < tile->rows.count; i++)
        p->all.log_sums[tile->rows.places[i]] = laws->summaries[i].log_sum;
    if (p->by_product) {
        multiply(p, laws);
        return SBDM_OK;
    }
    const sbi_channels_t c = channels_of(p, tile, laws->first > 0);
    for (int64_t i = 0; i < tile->rows.count; i++)
        for (int64_t k = 0; k < p->channels; k++)
            c.means[tile->rows.places[i] * c.mean_stride + k] =
                laws->summaries[i].normaliser *
                a->typed->dot(tile->columns.length,
                              sbi_typed_at(a->type, laws->weights, i * laws->stride),
                              sbi_typed_at(a->type, c.values, k * c.value_stride));
    return SBDM_OK;
}

static sbi_shortcut_t interpolate(void *owner, const sbi_tile_t *tile, sbi_view_t *view) {
    const pass_t *p = owner;
    if (!sbi_interpolation_pays(&p->interpolation, tile))
        return SBI_DECLINED;
    const sbi_channels_t c = channels_of(p, tile, false);
    return sbi_interpolate(&p->interpolation, tile, view, &c) ? SBI_DONE : SBI_TOO_ROUGH;
}

static sbdm_status_t pack_values(pass_t *p, const values_t *v, int64_t first) {
    const sbi_scan_t *s = p->scan;
    const sbi_affinity_t *a = &s->softmax.affinity;
    const sbdm_type_t type = a->type;
    const int64_t padded = p->by_product ? sbi_round_up(p->channels, SBI_PANEL) : p->channels;
    void *packed = sbi_take(s->context, s->memory, padded * a->stride, sbi_type_size(type));
    if (!packed)
        return SBDM_OUT_OF_MEMORY;
    p->all.values = packed;
    p->all.value_stride = a->stride;
    p->strides = sbi_packed_strides(a->kernels, a->columns.count, padded);
    for (int64_t j = 0; v->table && j < a->columns.count; j++)
        for (int64_t k = 0; k < p->channels; k++)
            sbi_typed_set(type, packed,
                          p->by_product ? sbi_offset(p->strides, j, k) : k * a->stride + j,
                          v->table[j * v->count + first + k] / v->scales[first + k]);
    return sbi_per_worker_in(s->context, s->memory, sbi_scan_workers(s),
                             padded * (p->by_product ? SBI_MOST_BLOCK_ROWS : a->stride),
                             sbi_type_size(type), &p->work);
}

static sbdm_status_t run_pass(pass_t *p, const values_t *v, int64_t first) {
    const sbi_scan_t *s = p->scan;
    const sbi_affinity_t *a = &s->softmax.affinity;
    sbi_law_visitor_t visitor = {sum_directly,
                                 p,
                                 p->by_product && !sbi_product_is_tuned(a->kernels),
                                 p->by_product,
                                 !p->by_product,
                                 p->all.log_sums,
                                 .roughest = SBI_ROUGHEST_BOX};
    sbi_mark_t mark = s->memory->top;
    SBI_TRY(pack_values(p, v, first));
    if (s->accuracy > 0 && s->part_count > 1 && sbi_can_interpolate(a->problem)) {
        p->interpolation = (sbi_interpolation_t){&s->softmax, p->channels, .accuracy = s->accuracy};
        SBI_TRY(
            sbi_interpolation_init(s->context, s->memory, sbi_scan_workers(s), &p->interpolation));
        visitor.shortcut = interpolate;
    }
    SBI_TRY(sbi_scan_laws(s, &visitor));
    sbi_arena_rewind(s->memory, mark, SIZE_MAX);
    return SBDM_OK;
}

/* Truncated tiles gather their own values, a few channels at a time. */
static sbdm_status_t over_tiles(const sbi_scan_t *s, const sbi_means_t *out, const values_t *v) {
    const bool by_product =
        v->count > SBI_MOST_CHANNELS && (s->part_count < 2 || s->negligible == 0);
    int64_t first = 0;
    do {
        pass_t pass = {s,
                       {.log_sums = out->log_sums, .mean_stride = v->count},
                       by_product ? v->count : sbi_min(SBI_MOST_CHANNELS, v->count - first),
                       .by_product = by_product};
        if (out->means) {
            pass.all.spreads = v->spreads + first;
            pass.all.means = out->means + first;
        }
        SBI_TRY(run_pass(&pass, v, first));
        first += pass.channels;
    } while (first < v->count);
    return SBDM_OK;
}

/* A grid sums only what is positive, so a value v goes in as a factor 2 + v. */
static sbdm_status_t along_axes(sbi_scan_t *s, const sbi_means_t *out, const values_t *v) {
    const sbi_affinity_t *a = &s->softmax.affinity;
    const double *own = a->problem->margins[a->side].offsets,
                 *other = a->problem->margins[sbi_other(a->side)].offsets,
                 *bias = s->softmax.columns.bias, epsilon = s->softmax.epsilon;
    double *inputs =
        sbi_take_uncleared(s->context, s->memory, a->columns.count + a->rows.count, sizeof *inputs);
    if (!inputs)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t k = -1; k < v->count; k++) {
        double *sums = k < 0 ? out->log_sums : inputs + a->columns.count;
        for (int64_t j = 0; j < a->columns.count; j++)
            inputs[j] = bias[j] + M_LOG2E / epsilon * other[sbi_listed(a->columns, j)] +
                        (k < 0 ? 0 : log2(2 + v->table[j * v->count + k] / v->scales[k]));
        SBI_TRY(sbi_separable_sum(s->context, &s->separable, epsilon, a->columns, inputs, a->rows,
                                  sums));
        for (int64_t i = 0; k >= 0 && i < a->rows.count; i++)
            out->means[i * v->count + k] = exp2(sums[i] - out->log_sums[i]) - 2;
    }
    for (int64_t i = 0; i < a->rows.count; i++)
        out->log_sums[i] = M_LN2 * out->log_sums[i] + 1 / epsilon * own[sbi_listed(a->rows, i)];
    return s->reports ? sbi_progress(s->context, SBDM_STAGE_PLAN, a->rows.count, 1, 0) : SBDM_OK;
}

sbdm_status_t sbi_scan_means(sbi_scan_t *s, const sbi_means_t *out) {
    sbi_mark_t mark = s->memory->top;
    values_t v = {0};
    if (out->means)
        SBI_TRY(read_values(s, out->values, &v));
    SBI_TRY(s->separable.axes ? along_axes(s, out, &v) : over_tiles(s, out, &v));
    for (int64_t i = 0; out->means && i < s->softmax.affinity.rows.count; i++)
        for (int64_t k = 0; k < v.count; k++)
            out->means[i * v.count + k] = v.origins[k] + v.scales[k] * out->means[i * v.count + k];
    sbi_arena_rewind(s->memory, mark, SIZE_MAX);
    return SBDM_OK;
}

sbdm_status_t sbi_project(sbi_scan_t *s, double epsilon, double *potential) {
    const sbi_affinity_t *a = &s->softmax.affinity;
    const sbi_margin_t *m = &a->problem->margins[a->side];
    if (a->rows.count == 0)
        return SBDM_OK;
    sbi_mark_t mark = s->memory->top;
    double *log_sums = sbi_take_uncleared(s->context, s->memory,
                                          a->rows.count + a->problem->dimension, sizeof *log_sums);
    if (!log_sums)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t i = 0; i < a->rows.count; i++)
        log_sums[i] = NAN;
    SBI_TRY(sbi_scan_open_at(s, epsilon));
    SBI_TRY(sbi_scan_means(s, &(sbi_means_t){.log_sums = log_sums}));
    for (int64_t i = 0; i < a->rows.count; i++)
        potential[sbi_listed(a->rows, i)] = sbi_soft_minimum(
            m, epsilon, sbi_row_level(a, i, log_sums + a->rows.count), log_sums[i]);
    sbi_arena_rewind(s->memory, mark, SIZE_MAX);
    return SBDM_OK;
}
