/* The plan's entries: in dense rows, as a sparse list, or each point's largest. */
#include "sinkhorn/passes/means.h"
#include "sinkhorn/passes/ranking.h"
#include "sinkhorn/passes/top_k.h"
#include "sinkhorn/plan/rows.h"

#include <float.h>
#include <stdatomic.h>
#include <string.h>

typedef struct {
    sbdm_context_t *context;
    const sbdm_output_t *out;
    sbi_per_worker_t rows;
} dense_t;

static sbdm_status_t write_dense(void *owner, const sbi_plan_row_t *row) {
    const dense_t *job = owner;
    double *values = memset(sbi_worker_block(&job->rows, row->worker), 0,
                            (size_t)job->out->columns * sizeof *values);
    for (int64_t k = 0; k < row->count; k++)
        values[sbi_partner(row, k)] = row->mass * row->normaliser * row->weights[k];
    return sbi_write_row(job->context, job->out, row->place, values);
}

static sbdm_status_t write_rows(sbdm_context_t *context, const sinkhorn_t *solver, int64_t first,
                                const sbdm_output_t *out) {
    dense_t job = {context, .out = out};
    const sbi_list_t rows = {out->rows, sbi_scratch(context, out->rows, sizeof(int64_t))};
    if (!rows.indices)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t i = 0; i < rows.count; i++)
        rows.indices[i] = first + i;
    SBI_TRY(sbi_per_worker(context, context->threads, out->columns, sizeof(double), &job.rows));
    sbi_scan_t scan = sbi_plan_scan(context, solver, SINKHORN_SOURCE);
    scan.softmax.affinity.rows = rows;
    scan.negligible = 0;
    SBI_TRY(sbi_open_plan_rows(solver, &scan));
    return sbi_visit_plan_rows(solver, &scan, write_dense, &job, NULL);
}

sbdm_status_t sinkhorn_plan(sbdm_context_t *context, const sinkhorn_t *solver, int64_t first_row,
                            const sbdm_output_t *rows) {
    SBI_TRY(sbi_require_solved(context, solver, SINKHORN_SOURCE));
    const sbi_margin_t *m = solver->problem.margins;
    SBI_TRY(sbi_check_output(context, "rows", rows, SBI_ANY, m[1].count));
    SBI_TRY(sbi_check_integer(context, "the number of rows", rows->rows, 1, m[0].count));
    SBI_TRY(sbi_check_integer(context, "first_row", first_row, 0, m[0].count - rows->rows));
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark, write_rows(context, solver, first_row, rows));
}

/* One pass finds the entries. Rows come in any order, so each takes the next room in a store, and
 * they are put in order once all are counted. */
typedef struct {
    double share;
    sbi_select_fn *select; /* NULL for held rows, which are short and have no padding */
    sbi_per_worker_t kept;
    int64_t room;
    _Atomic int64_t taken;
    int64_t *firsts, *counts; /* by row */
    int32_t *partners;
    double *masses;
} sparse_t;

/* Lists the places in the row that hold enough of it, and some mass. */
static int64_t keep_entries(const sparse_t *job, const sbi_plan_row_t *row, int32_t *kept) {
    const double unit = row->normaliser * row->mass;
    if (unit == 0)
        return 0;
    /* Rounding must not lose an entry that has just that share. */
    const double least =
        fmax(job->share * (1 - 4 * DBL_EPSILON) / row->normaliser, DBL_MIN / fmin(unit, 1));
    if (job->select)
        return job->select(sbi_round_up(row->count, SBI_PANEL), row->weights, least, NULL, 0, kept);
    int64_t count = 0;
    for (int32_t k = 0; k < row->count; k++)
        if (row->weights[k] >= least)
            kept[count++] = k;
    return count;
}

static sbdm_status_t store_row(void *owner, const sbi_plan_row_t *row) {
    sparse_t *job = owner;
    int32_t *kept = sbi_worker_block(&job->kept, row->worker);
    const int64_t count = keep_entries(job, row, kept),
                  first = atomic_fetch_add(&job->taken, count);
    job->firsts[row->place] = first;
    job->counts[row->place] = count;
    for (int64_t k = 0; k < count && first + count <= job->room; k++) {
        job->partners[first + k] = (int32_t)sbi_partner(row, kept[k]);
        job->masses[first + k] = row->mass * row->normaliser * row->weights[kept[k]];
    }
    return SBDM_OK;
}

static sbdm_status_t store_entries(sbdm_context_t *context, const sinkhorn_t *solver,
                                   sparse_t *job) {
    const sbi_margin_t *m = solver->problem.margins;
    job->room =
        sbi_min(job->room, sbi_is_exact(solver) ? solver->entries.count : m[0].count * m[1].count);
    job->firsts = sbi_scratch(context, m[0].count, sizeof *job->firsts);
    job->counts = sbi_scratch(context, m[0].count, sizeof *job->counts);
    job->partners =
        sbi_take_uncleared(context, &context->scratch, job->room, sizeof *job->partners);
    job->masses = sbi_take_uncleared(context, &context->scratch, job->room, sizeof *job->masses);
    if (!job->firsts || !job->counts || !job->partners || !job->masses)
        return SBDM_OUT_OF_MEMORY;
    SBI_TRY(sbi_per_worker(context, context->threads,
                           sbi_round_up(m[1].count, SBI_PANEL) + SBI_PANEL, sizeof(int32_t),
                           &job->kept));
    sbi_scan_t scan = sbi_plan_scan(context, solver, SINKHORN_SOURCE);
    scan.negligible = fmin(scan.negligible, job->share);
    SBI_TRY(sbi_open_plan_rows(solver, &scan));
    job->select = sbi_is_exact(solver) ? NULL : scan.softmax.affinity.typed->select;
    return sbi_visit_plan_rows(solver, &scan, store_row, job, NULL);
}

static void write_entries(const sparse_t *job, int64_t rows, int64_t *sources, int64_t *targets,
                          double *masses) {
    for (int64_t i = 0, at = 0; i < rows; i++) {
        for (int64_t k = job->firsts[i]; k < job->firsts[i] + job->counts[i]; k++, at++) {
            sources[at] = i;
            targets[at] = job->partners[k];
            masses[at] = job->masses[k];
        }
    }
}

sbdm_status_t sinkhorn_entries(sbdm_context_t *context, const sinkhorn_t *solver, double share,
                               int64_t capacity, int64_t *source_indices, int64_t *target_indices,
                               double *masses, int64_t *count) {
    SBI_TRY(sbi_require_solved(context, solver, SINKHORN_SOURCE));
    SBI_TRY(sbi_require(context, "count", count));
    SBI_TRY(sbi_check_real(context, "share", share, 0, 1));
    SBI_TRY(sbi_check_integer(context, "capacity", capacity, 0, INT64_MAX));
    if (capacity > 0 && !(source_indices && target_indices && masses))
        return SBI_REFUSE(context, "capacity is not 0, but an array for the entries is NULL");
    sparse_t job = {share, .room = capacity};
    sbi_mark_t mark = sbi_scratch_begin(context);
    const sbdm_status_t status = store_entries(context, solver, &job);
    *count = job.taken;
    if (status == SBDM_OK && *count <= capacity)
        write_entries(&job, solver->problem.margins[SINKHORN_SOURCE].count, source_indices,
                      target_indices, masses);
    return sbi_scratch_end(context, mark, status);
}

typedef struct {
    int64_t width;
    int64_t *partners;
    double *shares;
    sbi_scored_t *heap;
} best_t;

static sbdm_status_t rank_held_row(void *owner, const sbi_plan_row_t *row) {
    const best_t *job = owner;
    sbi_top_clear(job->heap, job->width);
    for (int64_t k = 0; k < row->count; k++)
        if (row->weights[k] > job->heap[0].score)
            sbi_top_replace(job->heap, job->width,
                            (sbi_scored_t){row->weights[k], sbi_partner(row, k)});
    sbi_top_sort(job->heap, job->width);
    for (int64_t k = 0, at = row->place * job->width; k < job->width; k++, at++) {
        job->partners[at] = job->heap[k].index;
        job->shares[at] = job->heap[k].index < 0 ? 0 : row->normaliser * job->heap[k].score;
    }
    return SBDM_OK;
}

/* Shares need each row's whole sum, which a ranking does not form. */
static sbdm_status_t find_shares(const sinkhorn_t *solver, const sbi_scan_t *ranked,
                                 const sbi_ranking_t *r, double *shares) {
    const sbi_affinity_t *a = &ranked->softmax.affinity;
    const double *bias = ranked->softmax.columns.bias, epsilon = a->problem->epsilon;
    sbi_scan_t scan = sbi_plan_scan(ranked->context, solver, a->side);
    scan.accuracy = solver->outcome.accuracy;
    SBI_TRY(sbi_scan_open_at(&scan, epsilon));
    SBI_TRY(sbi_scan_means(&scan, &(sbi_means_t){.log_sums = r->peaks}));
    for (int64_t at = 0; at < a->rows.count * r->width; at++)
        if (r->places[at] >= 0)
            shares[at] = exp(fmin(0, M_LN2 * bias[r->places[at]] + r->affinities[at] / epsilon -
                                         r->peaks[at / r->width]));
    return SBDM_OK;
}

static sbdm_status_t find_best(sbdm_context_t *context, const sinkhorn_t *solver,
                               sinkhorn_side_t side, best_t *job, const sbdm_output_t *shares) {
    const int64_t count = solver->problem.margins[side].count;
    job->shares = sbi_scratch(context, count * job->width, sizeof *job->shares);
    job->heap = sbi_scratch(context, job->width, sizeof *job->heap);
    if (!job->shares || !job->heap)
        return SBDM_OUT_OF_MEMORY;
    sbi_scan_t scan = sbi_plan_scan(context, solver, side);
    SBI_TRY(sbi_open_plan_rows(solver, &scan));
    if (sbi_is_exact(solver)) {
        SBI_TRY(sbi_visit_plan_rows(solver, &scan, rank_held_row, job, NULL));
    } else {
        sbi_ranking_t r = {.width = job->width};
        SBI_TRY(sbi_ranking_init(context, &context->scratch, count, &r));
        SBI_TRY(sbi_scan_ranking(&scan, &r));
        for (int64_t at = 0; at < count * r.width; at++)
            job->partners[at] =
                r.places[at] < 0 ? -1 : scan.softmax.affinity.columns.indices[r.places[at]];
        if (shares)
            SBI_TRY(find_shares(solver, &scan, &r, job->shares));
    }
    return shares ? sbi_write_table(context, "shares", shares, count, job->width, job->shares)
                  : SBDM_OK;
}

sbdm_status_t sinkhorn_best_partners(sbdm_context_t *context, const sinkhorn_t *solver,
                                     sinkhorn_side_t side, int64_t per_point, int64_t *partners,
                                     const sbdm_output_t *shares) {
    SBI_TRY(sbi_require_solved(context, solver, side));
    SBI_TRY(sbi_require(context, "partners", partners));
    const sbi_margin_t *m = solver->problem.margins;
    SBI_TRY(sbi_check_integer(context, "per_point", per_point, 1, m[sbi_other(side)].count));
    if (shares)
        SBI_TRY(sbi_check_output(context, "shares", shares, m[side].count, per_point));
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(
        context, mark,
        find_best(context, solver, side, &(best_t){per_point, .partners = partners}, shares));
}
