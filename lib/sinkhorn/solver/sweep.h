/* Both of Sinkhorn's half-steps in one pass over the pairs. Each row of the kernel is formed,
 * normalised, and added to the sum for its group while it is in cache. */
#ifndef SBI_SINKHORN_SOLVER_SWEEP_H
#define SBI_SINKHORN_SOLVER_SWEEP_H

#include "sinkhorn/passes/truncation.h"
#include "sinkhorn/solver/groups.h"
#include "sinkhorn/solver/marginals.h"
#include "sinkhorn/solver/policy/policy.h"
#include "sinkhorn/solver/ranks.h"
#include "sinkhorn/solver/surrogate.h"

/* The plan with the rows of each group merged, in the working type. */
typedef struct {
    sbdm_type_t type;
    const sbi_typed_kernels_t *typed;
    sbi_rows_t shape; /* groups × padded columns */
    int64_t columns;
    bool shared; /* it is large enough for threads */
    void *values;
    double *masses; /* of each group */
    double *ones;   /* likewise */
    void *row;      /* of work */
} sbi_merged_plan_t;

enum {
    SBI_COLUMN_CHUNK = 1024
};

/* One chunk of Σ_k factors_k Q_kj, into the plan's row of work. Returns the chunk's end. */
int64_t sbi_combine_groups(const sbi_merged_plan_t *plan, const double *factors, int64_t chunk);

typedef struct {
    /* The caller sets these. */
    sbi_ranks_t *ranks;
    sbi_softmax_t *softmax;
    const sbi_groups_t *groups;
    sbi_marginals_t *marginals;
    /* If `divided`, this rank sweeps only the groups that start in this part of the cloud. */
    bool divided;
    int64_t first_row, end_row;
    bool has_surrogate;

    sbi_surrogate_t surrogate;
    sbi_truncation_t truncation;
    sbi_merged_plan_t plan;
    sbi_totals_t *group_totals;
    sbi_per_worker_t weights;
    double *buffer; /* for sums over ranks */
} sbi_sweep_t;

sbdm_status_t sbi_sweep_init(sbi_arena_t *memory, sbi_sweep_t *sweep);

/* Fills the marginals. It may reorder the rows within each group. */
sbdm_status_t sbi_sweep_run(sbi_sweep_t *sweep, sbi_kernel_use_t kernel, bool with_cost,
                            double negligible);

#endif
