/* A pass over the laws of chosen rows. It is opened once, and may then be aimed and run any number
 * of times. Results go by the rows' places. */
#ifndef SBI_SINKHORN_PASSES_SCAN_H
#define SBI_SINKHORN_PASSES_SCAN_H

#include "sinkhorn/passes/separable.h"
#include "sinkhorn/passes/truncation.h"

typedef struct {
    /* The caller sets these, and the first fields of the softmax's affinity. */
    sbdm_context_t *context;
    sbi_arena_t *memory; /* what a run takes, it gives back */
    sbi_softmax_t softmax;
    double negligible; /* the share of a row's mass that may be left out */
    /* The error allowed in a log-sum, or in a mean over the values' spread. With 0, they are
     * summed pair by pair. */
    double accuracy;
    bool reports; /* its progress */

    sbi_cloud_t rows;
    int64_t part_count; /* 0 if it cannot truncate */
    sbi_cloud_t parts[SBI_MOST_PARTS];
    sbi_separable_t separable; /* has axes if it applies */
} sbi_scan_t;

/* Between the active points of both sides, in double and in full, for the caller to change. */
sbi_scan_t sbi_scan_of(sbdm_context_t *context, sbi_arena_t *memory, const sbi_problem_t *problem,
                       sinkhorn_side_t side);

/* sbi_softmax_aim comes next. */
sbdm_status_t sbi_scan_open(sbi_scan_t *scan);

/* Opens it, and aims it by the columns' weights and their potential in the problem. The columns are
 * the active points or the weighted ones. */
sbdm_status_t sbi_scan_open_at(sbi_scan_t *scan, double epsilon);

/* The workers that a run can use. */
int sbi_scan_workers(const sbi_scan_t *scan);

/* A few rows of a tile, with their weights. */
typedef struct {
    sbi_tile_t tile;
    const sbi_row_summary_t *summaries;
    void *weights; /* in the working type; the visitor may overwrite them */
    int64_t stride;
    int64_t first; /* if not 0, the worker's last visit had the same columns */
} sbi_laws_t;

/* Runs in a task. */
typedef sbdm_status_t sbi_laws_fn(void *owner, const sbi_laws_t *laws);

typedef struct {
    sbi_laws_fn *visit;
    void *owner;
    bool serial;           /* the visitor must stay on the calling thread */
    bool whole_blocks;     /* it wants many rows at once, for a product or a callback */
    bool floored;          /* weights that vanish may be left at a tiny floor, which is quicker */
    const double *guesses; /* of the log-sums, which may be NaN; or NULL */
    /* As in sbi_visitor_t. */
    sbi_shortcut_t (*shortcut)(void *owner, const sbi_tile_t *tile, sbi_view_t *view);
    double roughest;
} sbi_law_visitor_t;

sbdm_status_t sbi_scan_laws(const sbi_scan_t *scan, const sbi_law_visitor_t *visitor);

/* The same with the exponents bias_j + A_ij/ε, in bits, for weights, and their largest for a
 * log-sum. With `best`, a row may lack the columns that are more than `margin` below its best so
 * many. In double. */
sbdm_status_t sbi_scan_scores(const sbi_scan_t *scan, int64_t best, double margin,
                              sbi_laws_fn *visit, void *owner);

#endif
