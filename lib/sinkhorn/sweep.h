/* One pass over all pairs. It makes the rows' marginal exact for the columns' potential, and adds
 * each row of that plan, while it is in cache, to the sum for its group. */
#ifndef SBI_SINKHORN_SWEEP_H
#define SBI_SINKHORN_SWEEP_H

#include "sinkhorn/groups.h"
#include "sinkhorn/softmax.h"

/* The plan with the rows of each group merged, in the working type. */
/* Far from the solution a penalty can ask for any mass. Beyond this many nats it counts as
 * infinite, which leaves 1e48 for its factors before they overflow. */
enum {
    SBI_MOST_LOG_MASS = 600
};

typedef struct {
    sbdm_type_t type;
    const sbi_typed_kernels_t *typed;
    sbi_rows_t shape; /* groups × padded columns */
    int64_t columns;
    void *values;
    double *masses; /* of each group */
} sbi_merged_plan_t;

typedef struct {
    double mass;
    double log_peak; /* the log of the largest mass of a row */
    double dual;     /* the rows' part of the dual objective, over ε */
    double size;     /* the sum of mass · |log-sum|, which sets the rounding error */
    double cost;     /* Σ P_ij (p_i − A_ij), if `exact` */
    double work;     /* in pairs, with the sieve's own counted in */
} sbi_sweep_totals_t;

typedef struct {
    const sbi_softmax_t *softmax;
    sbi_groups_t *groups;
    double *log_sums;          /* by point; each sweep's are the next one's guesses */
    const double *log_weights; /* of the columns */
    double negligible;         /* see sieve.h; with 0, no pair is left out */
    double log_unit;           /* masses are in units of its exponential, to keep them in range */
    sbi_merged_plan_t plan;
    sbi_sweep_totals_t *group_totals;
    sbi_per_worker_t weights;
    sbi_per_worker_t sieves;
} sbi_sweep_t;

/* Whether sweeps can leave out negligible pairs. */
bool sbi_sweep_can_sieve(const sbi_sweep_t *sweep);

/* The caller has set the first four fields. It may reorder the rows within each group. */
sbdm_status_t sbi_sweep_init(sbdm_context_t *context, sbi_arena_t *memory, sbi_sweep_t *sweep);

sbdm_status_t sbi_sweep_run(sbdm_context_t *context, sbi_sweep_t *sweep, bool exact,
                            sbi_sweep_totals_t *totals);

/* A point's part of the dual objective, over ε and its weight, for a potential in nats. A
 * constrained side leaves out its offset, which adds only a constant. */
double sbi_dual_term(const sbi_margin_t *margin, double epsilon, double offset, double potential);

#endif
