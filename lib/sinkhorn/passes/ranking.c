#include "sinkhorn/passes/ranking.h"

#include "random/noise.h"
#include "sinkhorn/passes/top_k.h"

#include <float.h>

enum {
    LONGEST_RUN = 512
};

typedef struct {
    const sbi_scan_t *scan;
    const sbi_ranking_t *ranking;
    sbi_per_worker_t heaps;
} job_t;

sbdm_status_t sbi_ranking_init(sbdm_context_t *context, sbi_arena_t *memory, int64_t rows,
                               sbi_ranking_t *r) {
    r->places = sbi_take_uncleared(context, memory, rows * r->width, sizeof *r->places);
    r->affinities = sbi_take_uncleared(context, memory, rows * r->width, sizeof *r->affinities);
    r->peaks = sbi_take_uncleared(context, memory, rows, sizeof *r->peaks);
    return r->places && r->affinities && r->peaks ? SBDM_OK : SBDM_OUT_OF_MEMORY;
}

/* Runs of doubling length, so that the bar rises early, and vectors pass over most of the rest. */
static void find_top(const job_t *job, const sbi_columns_t *columns, int64_t row,
                     const double *scores, double peak, sbi_scored_t *heap) {
    const sbi_ranking_t *r = job->ranking;
    const double jitter = M_LOG2E * r->jitter;
    double bar = r->width == 1 ? peak - jitter : -DBL_MAX;
    int32_t kept[LONGEST_RUN + 1];
    sbi_top_clear(heap, r->width);
    for (int64_t first = 0, length; first < columns->length; first += length) {
        length = sbi_min(sbi_clamp(first, SBI_PANEL, LONGEST_RUN), columns->length - first);
        const int64_t count = job->scan->softmax.affinity.typed->select(
            length, scores + first, fmax(bar, -DBL_MAX), NULL, 0, kept);
        for (int64_t k = 0; k < count; k++) {
            const int64_t j = first + kept[k];
            const uint64_t pair = (uint64_t)row << 32 | (uint64_t)sbi_column_place(columns, j);
            const double score = scores[j] + jitter * sbi_hashed_uniform(pair);
            if (score > heap[0].score)
                sbi_top_replace(heap, r->width, (sbi_scored_t){score, j});
        }
        bar = fmax(bar, heap[0].score - jitter);
    }
    sbi_top_sort(heap, r->width);
}

static sbdm_status_t rank_rows(void *owner, const sbi_laws_t *laws) {
    const job_t *job = owner;
    const sbi_ranking_t *r = job->ranking;
    const sbi_affinity_t *a = &job->scan->softmax.affinity;
    const sbi_columns_t *columns = &laws->tile.columns;
    const double *bias = columns->bias, unit = M_LN2 * job->scan->softmax.epsilon;
    sbi_scored_t *heap = sbi_worker_block(&job->heaps, laws->tile.worker);
    for (int64_t i = 0; i < laws->tile.rows.count; i++) {
        const int64_t row = laws->tile.rows.places[i];
        const double *scores = (const double *)laws->weights + i * laws->stride;
        /* Those in memory have not been rounded by the bias. */
        const double *stored =
            a->supply == SBI_FUSED
                ? NULL
                : sbi_affinity_row(a, laws->tile.worker, laws->tile.rows.places - laws->first,
                                   laws->first + i);
        find_top(job, columns, row, scores, laws->summaries[i].log_sum, heap);
        r->peaks[row] = M_LN2 * laws->summaries[i].log_sum;
        for (int64_t k = 0; k < r->width; k++) {
            const int64_t j = heap[k].index;
            r->places[row * r->width + k] = (int32_t)(j < 0 ? -1 : sbi_column_place(columns, j));
            r->affinities[row * r->width + k] = j < 0    ? -INFINITY
                                                : stored ? stored[j]
                                                         : unit * (scores[j] - bias[j]);
        }
    }
    return SBDM_OK;
}

sbdm_status_t sbi_scan_ranking(const sbi_scan_t *scan, const sbi_ranking_t *ranking) {
    job_t job = {scan, .ranking = ranking};
    sbi_mark_t mark = scan->memory->top;
    SBI_TRY(sbi_per_worker_in(scan->context, scan->memory, sbi_scan_workers(scan), ranking->width,
                              sizeof(sbi_scored_t), &job.heaps));
    SBI_TRY(sbi_scan_scores(scan, ranking->width, M_LOG2E * ranking->jitter, rank_rows, &job));
    sbi_arena_rewind(scan->memory, mark, SIZE_MAX);
    return SBDM_OK;
}

sbdm_status_t sbi_c_transform(sbi_scan_t *s, sbi_ranking_t *r) {
    const sbi_affinity_t *a = &s->softmax.affinity;
    const double *potential = a->problem->margins[sbi_other(a->side)].potential,
                 epsilon = a->problem->epsilon;
    *r = (sbi_ranking_t){.width = 1};
    SBI_TRY(sbi_ranking_init(s->context, s->memory, a->rows.count, r));
    double *bias = sbi_take_uncleared(s->context, s->memory, a->columns.count, sizeof *bias);
    if (!bias)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t j = 0; j < a->columns.count; j++)
        bias[j] = potential[sbi_listed(a->columns, j)] / epsilon;
    SBI_TRY(sbi_scan_open(s));
    sbi_softmax_aim(&s->softmax, epsilon, bias, NULL);
    SBI_TRY(sbi_scan_ranking(s, r));
    for (int64_t i = 0; i < a->rows.count; i++)
        r->peaks[i] = r->places[i] < 0 ? 0 : -epsilon * r->peaks[i];
    return SBDM_OK;
}
