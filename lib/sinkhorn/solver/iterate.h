/* The columns' potential, and the memory that it is measured and moved in. The side whose marginal
 * each pass makes exact is called the rows. */
#ifndef SBI_SINKHORN_SOLVER_ITERATE_H
#define SBI_SINKHORN_SOLVER_ITERATE_H

#include "sinkhorn/solver/half_steps.h"
#include "sinkhorn/solver/policy/policy.h"
#include "sinkhorn/solver/steps/anderson.h"
#include "sinkhorn/solver/steps/newton.h"
#include "sinkhorn/solver/steps/sparse_newton.h"

typedef struct sbi_iterate {
    /* The caller sets these. */
    sbi_ranks_t *ranks;
    sbi_arena_t *memory;
    sbi_problem_t *problem;
    sinkhorn_side_t side; /* of the rows */
    sbi_settings_t settings;
    /* The solved problem that it started from, and the column there that each of its own was merged
     * into; or NULL. */
    struct sbi_iterate *coarser;
    const int32_t *parents;

    /* By active column. Potentials are reduced, and in nats. */
    int64_t count;
    double *log_weights;
    double *scales; /* roots of the weights */
    double *potential;
    double *update;
    double *fallback; /* the last potential that was kept, after a step that is sure to gain */
    /* On the masses that the columns should have: the defects that make up for the surrogate's
     * noise, or the shares that a partial plan gives them. */
    double *log_factors;
    bool on_surrogate; /* the marginals are its own */
    bool extrapolated;
    bool confined;

    sbi_action_t action;
    sbi_marginals_t marginals;
    double truncated; /* the share of the mass that the last pass could leave out */
    sbi_anderson_t anderson;
    /* Each mark is below what a new action builds anew. */
    sbi_mark_t before_groups;
    sbi_groups_t groups;
    sbi_mark_t before_type;
    sbi_softmax_t softmax;
    sbi_half_steps_t half_steps;
    sbi_mark_t before_plan;
    sbi_sweep_t sweep;
    sbi_newton_t newton;
    sbi_sparse_newton_t sparse;
} sbi_iterate_t;

static inline sbi_margin_t *sbi_columns_of(const sbi_iterate_t *it) {
    return &it->problem->margins[sbi_other(it->side)];
}

/* Takes up the columns' potential from the problem. */
sbdm_status_t sbi_iterate_begin(sbi_iterate_t *it, const sbi_action_t *action);

/* Makes ready for a pass with that action. */
sbdm_status_t sbi_iterate_configure(sbi_iterate_t *it, const sbi_action_t *action);

/* Fills the marginals. */
sbdm_status_t sbi_iterate_pass(sbi_iterate_t *it);

/* After a full sweep, goes over to the surrogate. Its defects give it the same error at this
 * potential, so that the two agree on the solution (Stetter 1978). */
sbdm_status_t sbi_iterate_calibrate(sbi_iterate_t *it);

/* Writes both potentials to the problem's active points, as of the last pass. */
void sbi_iterate_publish(const sbi_iterate_t *it);

static inline double sbi_log_factor(const sbi_iterate_t *it, int64_t j) {
    return it->on_surrogate || it->problem->mass > 0 ? it->log_factors[j] : 0;
}

static inline bool sbi_is_left_out(const sbi_iterate_t *it, int64_t j) {
    return it->on_surrogate && it->log_factors[j] < -SBI_MOST_LOG_MASS / 2.0;
}

/* The log of the mass that a column should have, in the marginals' unit. */
static inline double sbi_log_wanted(const sbi_iterate_t *it, int64_t j) {
    const sbi_margin_t *m = sbi_columns_of(it);
    const double log_weight = it->log_weights[j] - it->marginals.log_unit + sbi_log_factor(it, j);
    if (isinf(m->penalty))
        return log_weight;
    return log_weight -
           (sbi_level(m, m->active.indices[j]) + it->action.epsilon * it->potential[j]) /
               m->penalty;
}

static inline double sbi_wanted(const sbi_iterate_t *it, int64_t j) {
    return it->problem->balanced && !it->on_surrogate
               ? sbi_columns_of(it)->masses[j]
               : exp(fmin(sbi_log_wanted(it, j), SBI_MOST_LOG_MASS));
}

/* The log of their sum. */
double sbi_log_total_wanted(const sbi_iterate_t *it);

#endif
