/* Kernel truncation (Schmitzer 2019): halves a cloud of rows again and again, and each time drops
 * the columns that no row in the box can need.
 *
 * In the dot form a log-sum is convex in the row's point. So with c the centre of the box and ȳ the
 * mean partner of c, every x in it has
 *
 *     P(j | x) ≤ P(j | c) exp(2 (x − c)·(y_j − ȳ)/ε).
 *
 * For a distance, the triangle inequality puts exp(2 |x − c|/ε) in place of the last factor. */
#ifndef SBI_SINKHORN_PASSES_TRUNCATION_H
#define SBI_SINKHORN_PASSES_TRUNCATION_H

#include "sinkhorn/passes/softmax.h"

/* A tile's box, as seen from its centre. */
typedef struct {
    double centre[SBI_MAX_FUSED_DEPTH];
    double radii[SBI_MAX_FUSED_DEPTH];
    double row[SBI_MAX_FUSED_DEPTH]; /* the centre as a kernel reads it, in the working type */
    sbi_box_t box;
    double shift;     /* brings the centre's weights to a sum near 1 */
    double roughness; /* the bits by which the largest bound exceeds the centre's largest weight */
    int axis;         /* to halve it across: its longest, unless a shortcut knows better */
} sbi_view_t;

typedef enum {
    SBI_DECLINED,
    SBI_TOO_ROUGH, /* it was tried, so that boxes as rough should not be */
    SBI_DONE
} sbi_shortcut_t;

/* What is done with the tiles. Both run in a task. */
typedef struct {
    /* Gets each row once, in loaded blocks. */
    sbdm_status_t (*visit)(void *owner, const sbi_tile_t *tile);
    /* May deal with a whole box in the dot form, if it is at most `roughest`; or NULL. */
    sbi_shortcut_t (*shortcut)(void *owner, const sbi_tile_t *tile, sbi_view_t *view);
    double roughest;
    void *owner;
} sbi_visitor_t;

typedef struct {
    /* The caller sets these. With neither `negligible` nor `best`, every column is kept. */
    const sbi_softmax_t *softmax;
    /* No row loses more than this share of its mass. If the columns have floors, which are the log₂
     * of shares that sum to 1, no column loses more than this share of its own either. */
    double negligible;
    /* Or: each row keeps its `best` columns, and those within `margin` bits of them. In double. */
    int64_t best;
    double margin;

    sbi_per_worker_t stacks;
} sbi_truncation_t;

/* Whether that affinity's columns can be truncated, and are enough for it to pay. */
bool sbi_can_truncate(const sbi_affinity_t *affinity);

sbdm_status_t sbi_truncation_init(sbdm_context_t *context, sbi_arena_t *memory, int workers,
                                  sbi_truncation_t *truncation);

/* For a task. It reorders the rows, whose values are their coordinates if anything is dropped.
 * Adds to `work` about as many pairs as take as long as it did. */
sbdm_status_t sbi_visit_tiles(const sbi_truncation_t *truncation, const sbi_visitor_t *visitor,
                              int worker, sbi_cloud_t rows, double *work);

/* A kernel's arguments for the centre of a view. */
sbi_gibbs_t sbi_view_gibbs(const sbi_softmax_t *softmax, const sbi_tile_t *tile,
                           const sbi_view_t *view, void *weights);

#endif
