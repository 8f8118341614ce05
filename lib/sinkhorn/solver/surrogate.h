/* A sparse stand-in for the kernel, which a full sweep records. Each row keeps its entries above a
 * bar (Schmitzer 2019), and of the others a sample in proportion to their size, raised to the bar
 * (Li, Yu, Li and Meng 2023). So it has the kernel's slow modes at every scale, and is unbiased at
 * other potentials and at a smaller ε too. */
#ifndef SBI_SINKHORN_SOLVER_SURROGATE_H
#define SBI_SINKHORN_SOLVER_SURROGATE_H

#include "sinkhorn/passes/ranking.h"

enum {
    SBI_SURROGATE_WIDTH =
        192 /* the room of a row. With much less, weak links between clusters go unsampled. */
};

typedef struct {
    const sbi_softmax_t *softmax;
    int32_t *counts; /* by row */
    int32_t *places;
    /* In the working type. */
    void *affinities;
    void *boosts;   /* the log₂ of how many entries each stands for */
    void *uniforms; /* twice as many as columns; each row draws from its own place on */
    double *ones;
    sbi_per_worker_t work;
} sbi_surrogate_t;

/* The caller has set the softmax. */
sbdm_status_t sbi_surrogate_init(sbdm_context_t *context, sbi_arena_t *memory,
                                 sbi_surrogate_t *surrogate);

/* From one of a tile's rows that have just been weighed. */
void sbi_surrogate_record(const sbi_surrogate_t *surrogate, const sbi_tile_t *tile, int64_t place,
                          const sbi_gibbs_t *gibbs, int index);

/* A kernel's arguments for a row's entries, as the softmax is aimed. */
sbi_gibbs_t sbi_surrogate_gibbs(const sbi_surrogate_t *surrogate, int worker, int64_t place);

/* Each row's best among them, a panel at most. It gives no peaks. */
sbdm_status_t sbi_surrogate_rank(sbdm_context_t *context, const sbi_surrogate_t *surrogate,
                                 const sbi_ranking_t *ranking);

#endif
