#include "sinkhorn/geometry/tiles.h"

#include <inttypes.h>

enum {
    BLOCK_VALUES = 1 << 16, /* stay in L2 */
    LEAST_BLOCK_ROWS = 8,   /* a cache line, where the matrix is column-major */
    MOST_BLOCK_ROWS = 64,
    LEAST_SHARED_PAIRS = 1 << 15,
    SCALE_SAMPLES = 16,
};

/* Of the mean to the lower quartile. A cubed distance on a line has about 40. */
static const double MOST_SKEW = 100;

sbdm_status_t sbi_tile_reader_init(sbi_arena_t *memory, sbi_tile_reader_t *r) {
    const int64_t d = r->problem->dimension;
    const sbi_margin_t *other = &r->problem->margins[sbi_other(r->side)];
    r->concurrent = !r->problem->callback.tile || r->problem->callback.concurrent;
    r->column_points = sbi_take_uncleared(r->context, memory, r->columns.count * d, sizeof(double));
    if (!r->column_points)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t j = 0; sbi_has_points(r->problem) && j < r->columns.count; j++)
        sbi_read_row(&other->points, sbi_listed(r->columns, j), r->column_points + j * d);
    return sbi_per_worker_in(r->context, memory, r->concurrent ? r->context->threads : 1,
                             r->block_rows * (r->columns.count + d), sizeof(double), &r->blocks);
}

sbi_cost_tile_t sbi_lay_tile(const sbi_tile_reader_t *r, int worker, sbi_list_t rows) {
    const int64_t d = r->problem->dimension;
    const sbdm_input_t *own = r->new_points ? r->new_points : &r->problem->margins[r->side].points;
    double *points = sbi_worker_block(&r->blocks, worker);
    for (int64_t i = 0; sbi_has_points(r->problem) && i < rows.count; i++)
        sbi_read_row(own, sbi_listed(rows, i), points + i * d);
    sbi_cost_tile_t tile = {.costs = points + rows.count * d};
    tile.lists[r->side] = rows;
    tile.lists[sbi_other(r->side)] = r->columns;
    tile.points[r->side] = sbdm_input_f64(points, rows.count, d);
    tile.points[sbi_other(r->side)] = sbdm_input_f64(r->column_points, r->columns.count, d);
    return tile;
}

/* Refuses NaN, −∞ and values that would overflow, with their place. */
static sbdm_status_t check_tile(sbdm_context_t *context, const sbi_cost_tile_t *tile) {
    const int64_t columns = tile->lists[SINKHORN_TARGET].count;
    for (int64_t at = 0; at < tile->lists[SINKHORN_SOURCE].count * columns; at++) {
        const double entry = tile->costs[at];
        if (!(fabs(entry) < SBI_LARGEST_COST) && entry != INFINITY)
            return SBI_REFUSE_AT(context,
                                 sbi_at("cost",
                                        sbi_listed(tile->lists[SINKHORN_SOURCE], at / columns),
                                        sbi_listed(tile->lists[SINKHORN_TARGET], at % columns)),
                                 "cost is %.*g at row %" PRId64 ", column %" PRId64
                                 " (counting from 0); it must be +inf or finite, below 1e290",
                                 sbi_digits(fabs(entry), SBI_LARGEST_COST), entry,
                                 sbi_listed(tile->lists[SINKHORN_SOURCE], at / columns),
                                 sbi_listed(tile->lists[SINKHORN_TARGET], at % columns));
    }
    return SBDM_OK;
}

sbdm_status_t sbi_read_tile(const sbi_tile_reader_t *r, int worker, sbi_list_t rows,
                            sbi_cost_tile_t *tile) {
    *tile = sbi_lay_tile(r, worker, rows);
    SBI_TRY(r->problem->cost->tile(r->context, r->problem, tile));
    return r->new_points ? check_tile(r->context, tile) : SBDM_OK;
}

/* What one worker has seen, from the rows that have weight. */
typedef struct {
    double least, most;
    bool has_infinity;
    double minima[]; /* by column */
} extremes_t;

typedef struct {
    sbi_tile_reader_t reader;
    sbi_per_worker_t extremes;
} splitting_t;

/* A minimum is over the other side's weighted points, and is +∞ if none can be reached. */
static void take_row(const sbi_problem_t *problem, int64_t i, const double *costs, extremes_t *e) {
    const sbi_margin_t *rows = &problem->margins[SINKHORN_SOURCE],
                       *columns = &problem->margins[SINKHORN_TARGET];
    double minimum = INFINITY, maximum = -INFINITY;
    bool has_infinity = false;
    for (int64_t j = 0; j < columns->weighted.count; j++) {
        const double entry = costs[columns->weighted.indices[j]];
        minimum = entry < minimum ? entry : minimum;
        maximum = entry > maximum && entry < INFINITY ? entry : maximum;
        has_infinity |= entry == INFINITY;
    }
    rows->offsets[i] = minimum;
    if (rows->weights[i] < SBI_LEAST_WEIGHT)
        return;
    e->has_infinity |= has_infinity;
    e->least = fmin(e->least, minimum);
    e->most = fmax(e->most, maximum);
    for (int64_t j = 0; j < columns->count && minimum < INFINITY; j++)
        e->minima[j] = costs[j] - minimum < e->minima[j] ? costs[j] - minimum : e->minima[j];
}

static sbdm_status_t take_block(void *argument, int64_t block, int worker) {
    const splitting_t *job = argument;
    const sbi_tile_reader_t *r = &job->reader;
    const int64_t first = block * r->block_rows;
    int64_t indices[MOST_BLOCK_ROWS];
    const sbi_list_t rows = {sbi_min(r->block_rows, r->problem->margins[0].count - first), indices};
    for (int64_t i = 0; i < rows.count; i++)
        indices[i] = first + i;
    sbi_cost_tile_t tile;
    SBI_TRY(sbi_read_tile(r, worker, rows, &tile));
    SBI_TRY(check_tile(r->context, &tile));
    for (int64_t i = 0; i < rows.count; i++)
        take_row(r->problem, first + i, tile.costs + i * r->columns.count,
                 sbi_worker_block(&job->extremes, worker));
    return SBDM_OK;
}

static sbdm_status_t find_minima(sbi_arena_t *memory, splitting_t *job, sbi_problem_t *problem) {
    const sbi_tile_reader_t *r = &job->reader;
    const int64_t rows = problem->margins[0].count, columns = r->columns.count;
    const bool shared = r->concurrent && rows * columns >= LEAST_SHARED_PAIRS;
    const int workers = shared ? r->context->threads : 1;
    SBI_TRY(sbi_per_worker_in(r->context, memory, workers,
                              (int64_t)sizeof(extremes_t) + columns * (int64_t)sizeof(double), 1,
                              &job->extremes));
    double least = INFINITY, most = -INFINITY, *minima = problem->margins[1].offsets;
    for (int worker = 0; worker < workers; worker++) {
        extremes_t *e = sbi_worker_block(&job->extremes, worker);
        *e = (extremes_t){least, most, false};
        for (int64_t j = 0; j < columns; j++)
            minima[j] = e->minima[j] = INFINITY;
    }
    SBI_TRY(sbi_parallel(r->context, shared, sbi_divide_up(rows, r->block_rows), take_block, job));
    for (int worker = 0; worker < workers; worker++) {
        const extremes_t *e = sbi_worker_block(&job->extremes, worker);
        least = fmin(least, e->least);
        most = fmax(most, e->most);
        problem->has_infinity |= e->has_infinity;
        for (int64_t j = 0; j < columns; j++)
            minima[j] = fmin(minima[j], e->minima[j]);
    }
    problem->range = fmax(0, most - least);
    return SBDM_OK;
}

static sbdm_status_t drop_unreachable(sbdm_context_t *context, sinkhorn_side_t side,
                                      sbi_problem_t *problem) {
    sbi_margin_t *m = &problem->margins[side];
    int64_t kept = 0;
    for (int64_t k = 0; k < m->weighted.count; k++) {
        const int64_t i = m->weighted.indices[k];
        if (m->offsets[i] < INFINITY)
            m->weighted.indices[kept++] = i;
        else if ((isinf(m->penalty) && problem->mass == 0) ||
                 (kept == 0 && k + 1 == m->weighted.count))
            return SBI_FAIL(context, SBDM_INFEASIBLE,
                            "no feasible plan: %s point %" PRId64 " (counting from 0) has "
                            "weight, but infinite cost to every point that has weight",
                            sbi_side_name(side), i);
    }
    m->weighted.count = kept;
    for (int64_t i = 0; i < m->count; i++)
        m->offsets[i] = m->offsets[i] < INFINITY ? m->offsets[i] : 0;
    return SBDM_OK;
}

/* A partial plan may leave out a point whose every cost is huge, and an offset as large would round
 * its potential away. So all pairs get the least cost. */
static void level_offsets(const sbi_margin_t *m) {
    double least = INFINITY;
    for (int64_t k = 0; k < m[0].weighted.count; k++)
        least = fmin(least, m[0].offsets[m[0].weighted.indices[k]]);
    for (int side = 0; side < 2; side++)
        for (int64_t i = 0; i < m[side].count; i++)
            m[side].offsets[i] = side == SINKHORN_SOURCE ? least : 0;
}

/* The mean, unless costs that only bar pairs have made it far larger than the lower quartile. */
static sbdm_status_t sample_affinities(const sbi_tile_reader_t *r, sbi_problem_t *problem) {
    const sbi_margin_t *m = problem->margins;
    const int64_t rows = sbi_min(SCALE_SAMPLES, m[0].weighted.count),
                  step = sbi_divide_up(m[1].weighted.count, SCALE_SAMPLES);
    double sum = 0, finite = 0, sample[SCALE_SAMPLES * SCALE_SAMPLES];
    int64_t count = 0;
    for (int64_t k = 0; k < rows; k++) {
        int64_t *i = &m[0].weighted.indices[sbi_scattered_row(k, rows, m[0].weighted.count)];
        sbi_cost_tile_t tile;
        SBI_TRY(sbi_read_tile(r, 0, (sbi_list_t){1, i}, &tile));
        for (int64_t place = 0; place < m[1].weighted.count; place++) {
            const int64_t j = m[1].weighted.indices[place];
            const double excess = tile.costs[j] - m[0].offsets[*i] - m[1].offsets[j];
            sum += excess < INFINITY ? excess : 0;
            finite += excess < INFINITY;
            if (place % step == k % step && excess > 0 && excess < INFINITY)
                sample[count++] = excess;
        }
    }
    sbi_sort(count, sample);
    problem->typical_affinity =
        fmin(sum / finite, count ? MOST_SKEW * sample[count / 4] : INFINITY);
    return SBDM_OK;
}

sbdm_status_t sbi_split_by_minima(sbdm_context_t *context, sbi_arena_t *memory,
                                  sbi_problem_t *problem) {
    const int64_t columns = problem->margins[SINKHORN_TARGET].count;
    splitting_t job = {.reader = {context, problem, SINKHORN_SOURCE, .columns = {columns, NULL},
                                  .block_rows = sbi_clamp(BLOCK_VALUES / columns, LEAST_BLOCK_ROWS,
                                                          MOST_BLOCK_ROWS)}};
    SBI_TRY(sbi_tile_reader_init(memory, &job.reader));
    SBI_TRY(find_minima(memory, &job, problem));
    for (sinkhorn_side_t side = 0; side < 2; side++)
        SBI_TRY(drop_unreachable(context, side, problem));
    if (problem->mass > 0)
        level_offsets(problem->margins);
    return sample_affinities(&job.reader, problem);
}
