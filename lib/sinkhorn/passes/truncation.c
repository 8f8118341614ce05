#include "sinkhorn/passes/truncation.h"

#include "linalg/product.h"
#include "sinkhorn/passes/top_k.h"

enum {
    LEAST_COLUMNS = 1024,
    NARROWING_ROWS = 6, /* about as many rows take as long as narrowing their columns */
    LEAST_ROWS = 12,    /* so fewer are not worth it */
    LEAF_ROWS = 64,
    /* Each copy on a worker's stack is at most three quarters of the last, plus padding. Above
     * LONG_COPY it is at most half, since then memory counts for more than time. */
    LONG_COPY = 1 << 16,
    STACK_PADDING = 80 * 2 * SBI_PANEL,
};

/* A box that changes no weight by more bits than this would keep its columns if it were halved. */
static const double SMOOTH_BITS = 1;

/* A failed shortcut lowers the roughness that is tried by what one cut in three dimensions takes
 * off, and each success lets it creep back. */
static const double ROUGHNESS_DROP = 0.72, ROUGHNESS_RISE = 1.1;

/* One task's descent. */
typedef struct {
    const sbi_truncation_t *truncation;
    const sbi_visitor_t *visitor;
    void *bounds;
    int32_t *kept;
    sbi_scored_t *top;
    double roughest;
    double work;
} walk_t;

bool sbi_can_truncate(const sbi_affinity_t *a) {
    return sbi_is_fused(a->problem) && !a->stored && a->columns.count >= LEAST_COLUMNS;
}

static int64_t copy_bytes(const sbi_affinity_t *a, int64_t stride) {
    return stride * ((a->problem->dimension + 2) * (int64_t)sbi_type_size(a->type) +
                     (int64_t)sizeof(int32_t));
}

static int64_t top_bytes(const sbi_truncation_t *t) {
    return sbi_round_up(t->best * (int64_t)sizeof(sbi_scored_t), SBI_ALIGNMENT);
}

sbdm_status_t sbi_truncation_init(sbdm_context_t *context, sbi_arena_t *memory, int workers,
                                  sbi_truncation_t *t) {
    const sbi_affinity_t *a = &t->softmax->affinity;
    const int64_t bytes =
        top_bytes(t) +
        copy_bytes(a, 2 * a->stride + 3 * sbi_min(a->stride, LONG_COPY) + STACK_PADDING);
    return sbi_per_worker_in(context, memory, workers, sbi_can_truncate(a) ? bytes : 0, 1,
                             &t->stacks);
}

sbi_gibbs_t sbi_view_gibbs(const sbi_softmax_t *softmax, const sbi_tile_t *tile,
                           const sbi_view_t *view, void *weights) {
    sbi_gibbs_t gibbs = sbi_softmax_gibbs(softmax, &tile->columns, weights);
    gibbs.rows[0] = view->row;
    gibbs.shifts[0] = view->shift;
    return gibbs;
}

static void frame(const sbi_affinity_t *a, const sbi_extent_t *extent, sbi_view_t *view) {
    const double factor = sbi_row_factor(a);
    *view = (sbi_view_t){.roughness = INFINITY, .axis = extent->longest};
    for (int64_t k = 0; k < a->problem->dimension; k++) {
        sbi_typed_set(a->type, view->row, k, factor * (extent->least[k] + extent->most[k]) / 2);
        view->centre[k] = sbi_typed_get(a->type, view->row, k) / factor;
        view->radii[k] =
            fmax(extent->most[k] - view->centre[k], view->centre[k] - extent->least[k]);
        view->box.radii[k] = factor * view->radii[k];
    }
}

/* In bits, the most by which moving within the box changes the ratio of two weights. */
static double distance_slack(const sbi_gibbs_t *g, const sbi_view_t *view) {
    double radius = 0;
    for (int k = 0; k < g->depth; k++)
        radius =
            g->form == SBI_FORM_MANHATTAN ? radius + view->radii[k] : hypot(radius, view->radii[k]);
    return 2 * g->scale * radius;
}

static const void *axis_of(sbdm_type_t type, const sbi_columns_t *columns, int64_t k) {
    return sbi_typed_at(type, columns->coordinates, k * columns->strides.row);
}

/* Both fill the walk's bounds, and return the least that a column needs. */
static double bound_by_mass(const walk_t *w, const sbi_tile_t *tile, sbi_view_t *view) {
    const sbi_softmax_t *softmax = w->truncation->softmax;
    const sbi_affinity_t *a = &softmax->affinity;
    sbi_gibbs_t g = sbi_view_gibbs(softmax, tile, view, w->bounds);
    a->typed->peaks(&g);
    if (!isfinite(g.totals[0]))
        return -INFINITY;
    const double peak = g.totals[0];
    g.shifts[0] = -rint(peak);
    a->typed->weigh(&g);
    const double total = g.totals[0];
    for (int k = 0; g.form == SBI_FORM_DOT && k < g.depth; k++) {
        double rounded;
        sbi_typed_set(a->type, &rounded, 0,
                      a->typed->dot(g.length, w->bounds, axis_of(a->type, &tile->columns, k)) /
                          total);
        view->box.partner[k] = sbi_typed_get(a->type, &rounded, 0);
    }
    view->shift = g.shifts[0] - rint(log2(total));
    double least = log2(w->truncation->negligible * total) + view->shift - g.shifts[0];
    g.shifts[0] = view->shift;
    if (g.form == SBI_FORM_DOT) {
        a->typed->bound(&g, &view->box);
        view->roughness = g.totals[0] - (peak + view->shift);
    } else {
        a->typed->score(&g);
        least -= view->roughness = distance_slack(&g, view);
    }
    /* The columns that go at each level, over those that were there, sum to below ln m. */
    return tile->columns.floors
               ? least
               : least - log2((double)tile->columns.count * log((double)a->columns.count));
}

/* Here the centre's best partner stands for ȳ, and bounds hold from both sides. */
static double bound_by_rank(const walk_t *w, const sbi_tile_t *tile, sbi_view_t *view) {
    const sbi_truncation_t *t = w->truncation;
    const sbi_typed_kernels_t *typed = t->softmax->affinity.typed;
    const double *bounds = w->bounds;
    sbi_gibbs_t g = sbi_view_gibbs(t->softmax, tile, view, w->bounds);
    typed->score(&g);
    if (g.form == SBI_FORM_DOT) {
        typed->select(g.length, bounds, g.totals[0], NULL, 0, w->kept);
        sbi_box_t inward;
        for (int k = 0; k < g.depth; k++) {
            inward.radii[k] = -view->box.radii[k];
            inward.partner[k] = view->box.partner[k] =
                ((const double *)axis_of(SBDM_FLOAT64, &tile->columns, k))[w->kept[0]];
        }
        typed->bound(&g, &inward);
    }
    sbi_top_clear(w->top, t->best);
    for (int64_t j = 0; j < tile->columns.count; j++)
        if (bounds[j] > w->top[0].score)
            sbi_top_replace(w->top, t->best, (sbi_scored_t){bounds[j], j});
    if (g.form == SBI_FORM_DOT)
        typed->bound(&g, &view->box);
    return w->top[0].score - t->margin - (g.form == SBI_FORM_DOT ? 0 : distance_slack(&g, view));
}

/* Returns the end of the copy. */
static char *copy_kept(const walk_t *w, int64_t count, char *room, sbi_columns_t *columns) {
    const sbi_affinity_t *a = &w->truncation->softmax->affinity;
    const int64_t d = a->problem->dimension, stride = sbi_spread_stride(count);
    const sbi_columns_t from = *columns;
    *columns = (sbi_columns_t){count,
                               sbi_round_up(count, SBI_PANEL),
                               sbi_typed_at(a->type, room, d * stride),
                               room,
                               {stride, SBI_PANEL},
                               from.floors ? sbi_typed_at(a->type, room, (d + 1) * stride) : NULL,
                               sbi_typed_at(a->type, room, (d + 2) * stride)};
    for (int64_t k = 0; k < d; k++)
        sbi_typed_gather(a->type, axis_of(a->type, &from, k), w->kept, count, 0,
                         sbi_typed_at(a->type, room, k * stride));
    sbi_typed_gather(a->type, from.bias, w->kept, count, -INFINITY, columns->bias);
    if (from.floors)
        sbi_typed_gather(a->type, from.floors, w->kept, count, 0, columns->floors);
    for (int64_t j = 0; j < count; j++)
        columns->places[j] = (int32_t)sbi_column_place(&from, w->kept[j]);
    return room + copy_bytes(a, stride);
}

/* Returns the room that is left. */
static char *narrow(walk_t *w, sbi_tile_t *tile, sbi_view_t *view, char *room) {
    const sbi_columns_t *columns = &tile->columns;
    const double least =
        w->truncation->best ? bound_by_rank(w, tile, view) : bound_by_mass(w, tile, view);
    w->work += (double)(NARROWING_ROWS * columns->length);
    if (!isfinite(least))
        return room;
    const int64_t count = w->truncation->softmax->affinity.typed->select(
        columns->length, w->bounds, least, columns->floors, 1, w->kept);
    const bool pays =
        count > 0 && 4 * count <= (columns->count > LONG_COPY ? 2 : 3) * columns->count;
    return pays ? copy_kept(w, count, room, &tile->columns) : room;
}

static sbdm_status_t visit_blocks(walk_t *w, const sbi_tile_t *tile) {
    const sbi_affinity_t *a = &w->truncation->softmax->affinity;
    sbi_tile_t block = *tile;
    for (int64_t first = 0; first < tile->rows.count; first += a->block_rows) {
        block.rows =
            sbi_cloud_part(tile->rows, first, sbi_min(a->block_rows, tile->rows.count - first));
        SBI_TRY(sbi_affinity_load(a, tile->worker, block.rows.places, block.rows.count));
        SBI_TRY(w->visitor->visit(w->visitor->owner, &block));
    }
    w->work += (double)tile->rows.count * (double)tile->columns.length;
    return SBDM_OK;
}

static bool takes_shortcut(walk_t *w, const sbi_tile_t *tile, sbi_view_t *view) {
    if (!w->visitor->shortcut || !(view->roughness <= w->roughest))
        return false;
    const sbi_shortcut_t outcome = w->visitor->shortcut(w->visitor->owner, tile, view);
    if (outcome == SBI_TOO_ROUGH)
        w->roughest = fmax(ROUGHNESS_DROP * view->roughness, SMOOTH_BITS);
    if (outcome == SBI_DONE)
        w->roughest = fmin(ROUGHNESS_RISE * w->roughest, w->visitor->roughest);
    return outcome == SBI_DONE;
}

/* NOLINTNEXTLINE(misc-no-recursion): sbi_cloud_halve bounds the depth. */
static sbdm_status_t descend(walk_t *w, sbi_tile_t tile, char *room, int depth) {
    if (tile.rows.count < LEAST_ROWS)
        return visit_blocks(w, &tile);
    const sbi_extent_t extent = sbi_cloud_extent(tile.rows);
    sbi_view_t view;
    frame(&w->truncation->softmax->affinity, &extent, &view);
    room = narrow(w, &tile, &view, room);
    if (takes_shortcut(w, &tile, &view))
        return SBDM_OK;
    if (tile.rows.count <= LEAF_ROWS || (view.roughness < SMOOTH_BITS && !w->visitor->shortcut))
        return visit_blocks(w, &tile);
    sbi_cloud_t halves[2];
    sbi_cloud_halve(tile.rows, &extent, view.axis, depth, halves);
    for (int half = 0; half < 2; half++) {
        tile.rows = halves[half];
        SBI_TRY(descend(w, tile, room, depth + 1));
    }
    return SBDM_OK;
}

sbdm_status_t sbi_visit_tiles(const sbi_truncation_t *t, const sbi_visitor_t *visitor, int worker,
                              sbi_cloud_t rows, double *work) {
    const sbi_affinity_t *a = &t->softmax->affinity;
    const sbi_tile_t all = {rows, t->softmax->columns, worker};
    walk_t w = {t, visitor, .roughest = visitor->roughest};
    if ((t->negligible > 0 || t->best > 0) && sbi_can_truncate(a)) {
        char *stack = sbi_worker_block(&t->stacks, worker);
        w.top = (sbi_scored_t *)stack;
        w.bounds = stack + top_bytes(t);
        w.kept = sbi_typed_at(a->type, w.bounds, a->stride);
        SBI_TRY(descend(&w, all, (char *)(w.kept + a->stride), 0));
    } else {
        SBI_TRY(visit_blocks(&w, &all));
    }
    *work += w.work;
    return SBDM_OK;
}
