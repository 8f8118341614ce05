#include "sinkhorn/passes/scan.h"

#include "linalg/product.h"

enum {
    LEAST_SHARED_PAIRS = 1 << 14,
    LEAST_TASKS = 8, /* where blocks of rows can be made small enough */
    /* Each part narrows all columns anew, and cuts through boxes that a shortcut could take whole.
     */
    SHORTCUT_PARTS = 16,
};

sbi_scan_t sbi_scan_of(sbdm_context_t *context, sbi_arena_t *memory, const sbi_problem_t *problem,
                       sinkhorn_side_t side) {
    return (sbi_scan_t){context, memory,
                        .softmax.affinity = sbi_affinity_of(problem, side, SBDM_FLOAT64)};
}

sbdm_status_t sbi_scan_open(sbi_scan_t *s) {
    const sbi_affinity_t *a = &s->softmax.affinity;
    const bool separable = s->accuracy > 0 && sbi_is_separable(a->problem) && !a->new_points;
    if (separable)
        s->softmax.affinity.type = SBDM_FLOAT64;
    SBI_TRY(sbi_softmax_init(s->context, s->memory, &s->softmax));
    if (separable)
        return sbi_separable_init(s->context, s->memory, a->problem, &s->separable);
    if (!sbi_can_truncate(a)) {
        /* Room for the whole side, so that a loop whose rows vary allocates only once. */
        const int64_t room = sbi_max(a->rows.count, a->problem->margins[a->side].count);
        SBI_TRY(sbi_cloud_init(s->context, s->memory, room, 0, &s->rows));
        s->rows.count = a->rows.count;
        return SBDM_OK;
    }
    SBI_TRY(sbi_cloud_of_rows(s->context, s->memory, a, &s->rows));
    s->part_count =
        sbi_cloud_divide(s->rows, s->accuracy > 0 ? SHORTCUT_PARTS : SBI_MOST_PARTS, s->parts);
    return SBDM_OK;
}

sbdm_status_t sbi_scan_open_at(sbi_scan_t *s, double epsilon) {
    const sbi_affinity_t *a = &s->softmax.affinity;
    const sbi_margin_t *m = &a->problem->margins[sbi_other(a->side)];
    const double log_scale = log(sbi_weight_scale(a->problem, sbi_other(a->side)));
    SBI_TRY(sbi_scan_open(s));
    sbi_mark_t mark = s->memory->top;
    double *bias = sbi_take_uncleared(s->context, s->memory, a->columns.count, sizeof *bias);
    if (!bias)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t j = 0; j < a->columns.count; j++) {
        const int64_t point = a->columns.indices[j];
        const double weight =
            a->columns.indices == m->active.indices ? m->masses[j] : m->weights[point];
        bias[j] = log(weight) + log_scale + m->potential[point] / epsilon;
    }
    sbi_softmax_aim(&s->softmax, epsilon, bias, NULL);
    sbi_arena_rewind(s->memory, mark, SIZE_MAX);
    return SBDM_OK;
}

int sbi_scan_workers(const sbi_scan_t *s) {
    return (int)sbi_clamp(sbi_divide_up(s->rows.count, SBI_GIBBS_ROWS), 1, s->context->threads);
}

typedef struct {
    const sbi_scan_t *scan;
    sbi_truncation_t truncation;
    const sbi_visitor_t *visitor;
    int64_t task_rows; /* 0 if the tasks are the scan's parts */
    sbi_tally_t tally;
} tiling_t;

static sbdm_status_t visit_and_report(void *owner, const sbi_tile_t *tile) {
    tiling_t *job = owner;
    SBI_TRY(job->visitor->visit(job->visitor->owner, tile));
    return job->scan->reports
               ? sbi_tally(job->scan->context, &job->tally, tile->rows.count, tile->worker)
               : SBDM_OK;
}

static sbi_shortcut_t shortcut_and_count(void *owner, const sbi_tile_t *tile, sbi_view_t *view) {
    tiling_t *job = owner;
    const sbi_shortcut_t outcome = job->visitor->shortcut(job->visitor->owner, tile, view);
    job->tally.done += outcome == SBI_DONE ? tile->rows.count : 0;
    return outcome;
}

static sbdm_status_t run_task(void *argument, int64_t task, int worker) {
    tiling_t *job = argument;
    const sbi_scan_t *s = job->scan;
    const int64_t first = task * job->task_rows;
    const sbi_visitor_t visitor = {visit_and_report,
                                   job->visitor->shortcut ? shortcut_and_count : NULL,
                                   job->visitor->roughest, job};
    SBI_TRY(sbi_visit_tiles(
        &job->truncation, &visitor, worker,
        job->task_rows
            ? sbi_cloud_part(s->rows, first, sbi_min(job->task_rows, s->rows.count - first))
            : s->parts[task],
        &(double){0}));
    return s->reports && visitor.shortcut ? sbi_tally(s->context, &job->tally, 0, worker) : SBDM_OK;
}

static sbdm_status_t visit_all(const sbi_scan_t *s, sbi_truncation_t truncation, bool concurrent,
                               const sbi_visitor_t *visitor) {
    const sbi_affinity_t *a = &s->softmax.affinity;
    tiling_t job = {s, truncation, visitor, .tally = {SBDM_STAGE_PLAN, s->rows.count, 0}};
    job.truncation.softmax = &s->softmax;
    int64_t tasks = s->part_count;
    /* A few rows are spread too widely for their box to drop anything. */
    if (tasks > 1 && (truncation.negligible > 0 || truncation.best > 0)) {
        SBI_TRY(sbi_truncation_init(s->context, s->memory, (int)sbi_min(s->context->threads, tasks),
                                    &job.truncation));
    } else {
        job.truncation.negligible = 0;
        job.truncation.best = 0;
        job.task_rows = sbi_clamp(sbi_round_up(s->rows.count / LEAST_TASKS, SBI_GIBBS_ROWS),
                                  SBI_GIBBS_ROWS, a->block_rows);
        tasks = sbi_divide_up(s->rows.count, job.task_rows);
    }
    const bool shared =
        concurrent && a->concurrent && s->rows.count * a->length >= LEAST_SHARED_PAIRS;
    return sbi_parallel(s->context, shared, tasks, run_task, &job);
}

typedef struct {
    const sbi_scan_t *scan;
    const sbi_law_visitor_t *visitor;
    bool scores;
    int64_t block_rows;
    sbi_per_worker_t weights;
} weighing_t;

static void weigh(const weighing_t *job, sbi_gibbs_t *gibbs, const int64_t *places,
                  sbi_row_summary_t *summaries) {
    const sbi_softmax_t *softmax = &job->scan->softmax;
    const double *guesses = job->visitor->guesses;
    if (job->scores)
        softmax->affinity.typed->score(gibbs);
    for (int i = 0; i < gibbs->count; i++)
        summaries[i].log_sum = job->scores ? gibbs->totals[i] : guesses ? guesses[places[i]] : NAN;
    if (!job->scores)
        sbi_softmax_rows(softmax, gibbs, !job->visitor->floored, summaries);
}

static sbdm_status_t weigh_tile(void *owner, const sbi_tile_t *tile) {
    const weighing_t *job = owner;
    const sbi_softmax_t *softmax = &job->scan->softmax;
    sbi_row_summary_t summaries[SBI_MOST_BLOCK_ROWS];
    sbi_laws_t laws = {*tile, summaries, sbi_worker_block(&job->weights, tile->worker),
                       sbi_spread_stride(tile->columns.length), 0};
    for (int64_t first = 0; first < tile->rows.count; first += job->block_rows) {
        laws.first = first;
        laws.tile.rows =
            sbi_cloud_part(tile->rows, first, sbi_min(job->block_rows, tile->rows.count - first));
        for (int64_t i = 0; i < laws.tile.rows.count; i += SBI_GIBBS_ROWS) {
            sbi_gibbs_t gibbs =
                sbi_tile_gibbs(softmax, tile, first + i,
                               sbi_typed_at(softmax->affinity.type, laws.weights, i * laws.stride));
            weigh(job, &gibbs, laws.tile.rows.places + i, summaries + i);
        }
        SBI_TRY(job->visitor->visit(job->visitor->owner, &laws));
    }
    return SBDM_OK;
}

static sbi_shortcut_t pass_shortcut(void *owner, const sbi_tile_t *tile, sbi_view_t *view) {
    const sbi_law_visitor_t *visitor = ((const weighing_t *)owner)->visitor;
    return visitor->shortcut(visitor->owner, tile, view);
}

static sbdm_status_t weigh_all(weighing_t *job, sbi_truncation_t truncation) {
    enum {
        FUSED_BLOCK_ROWS = 12 /* whole tiles of the product kernel */
    };
    const sbi_scan_t *s = job->scan;
    const sbi_affinity_t *a = &s->softmax.affinity;
    const sbi_law_visitor_t *v = job->visitor;
    job->block_rows = !v->whole_blocks         ? SBI_GIBBS_ROWS
                      : a->supply == SBI_FUSED ? FUSED_BLOCK_ROWS
                                               : a->block_rows;
    sbi_mark_t mark = s->memory->top;
    SBI_TRY(sbi_per_worker_in(s->context, s->memory, sbi_scan_workers(s),
                              job->block_rows * a->stride, sbi_type_size(a->type), &job->weights));
    SBI_TRY(visit_all(
        s, truncation, !v->serial,
        &(sbi_visitor_t){weigh_tile, v->shortcut ? pass_shortcut : NULL, v->roughest, job}));
    sbi_arena_rewind(s->memory, mark, SIZE_MAX);
    return SBDM_OK;
}

sbdm_status_t sbi_scan_laws(const sbi_scan_t *scan, const sbi_law_visitor_t *visitor) {
    return weigh_all(&(weighing_t){scan, .visitor = visitor},
                     (sbi_truncation_t){.negligible = scan->negligible});
}

sbdm_status_t sbi_scan_scores(const sbi_scan_t *scan, int64_t best, double margin,
                              sbi_laws_fn *visit, void *owner) {
    return weigh_all(
        &(weighing_t){scan, &(sbi_law_visitor_t){visit, .owner = owner}, .scores = true},
        (sbi_truncation_t){.best = best, .margin = margin});
}
