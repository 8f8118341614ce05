/* What a pass over the plan leaves. It makes the rows' marginal exact for the columns' potential,
 * and measures the columns'. Rows and columns go by their places among the active points. */
#ifndef SBI_SINKHORN_SOLVER_MARGINALS_H
#define SBI_SINKHORN_SOLVER_MARGINALS_H

#include "sinkhorn/passes/softmax.h"

enum {
    /* Far from the solution a penalty can ask for any mass. Beyond this many nats it counts as
     * infinite, which leaves 1e48 for its factors before they overflow. */
    SBI_MOST_LOG_MASS = 600,
    SBI_MOST_EXPONENT = 500, /* of a factor, which leaves room for any mass that it multiplies */
    SBI_UNIT_NATS = 50,      /* masses further than this from their unit are counted again */
};

/* Stands for a column's sum of 0, so that it has a logarithm. */
static const double SBI_LEAST_SUM = 1e-290;

typedef struct {
    double mass;
    double log_peak; /* the log of the largest mass of a row */
    double dual;     /* the rows' part of the dual objective, over ε */
    double size;     /* the sum of mass · |log-sum|, which sets the rounding error */
    double cost;     /* Σ P_ij (p_i − A_ij), if it was asked for */
    double work;     /* in pairs, with truncation's own counted in */
    double sampled;  /* the mass of a sample of rows */
    double best;     /* what those send to their best partners */
} sbi_totals_t;

typedef struct {
    const sbi_problem_t *problem;
    sinkhorn_side_t side; /* of the rows */
    double epsilon;
    double log_unit;  /* masses are in units of its exponential, to keep them in range */
    double *log_sums; /* by row; each pass's are the next one's guesses */
    double *masses;   /* by row, and next in memory */
    double *sums;     /* by column */
    sbi_totals_t totals;
} sbi_marginals_t;

/* (e^{rate·x} − 1)/rate, which is x at rate 0: what a penalised side gains by a move x. */
static inline double sbi_bent(double rate, double x) {
    return rate == 0 ? x : expm1(rate * x) / rate;
}

/* A point's part of the dual objective, over ε and its weight, for a reduced potential in nats. A
 * constrained side leaves out its offset, which adds only a constant. */
static inline double sbi_dual_term(const sbi_margin_t *margin, double epsilon, int64_t point,
                                   double potential) {
    if (isinf(margin->penalty))
        return margin->shift == 0 ? potential : potential + margin->shift / epsilon;
    const double log_growth = -(sbi_level(margin, point) + epsilon * potential) / margin->penalty;
    return log_growth > SBI_MOST_LOG_MASS ? -INFINITY
                                          : -margin->penalty / epsilon * expm1(log_growth);
}

/* Notes a row's log-sum and its mass, which it returns, and adds the row to `totals`. */
static inline double sbi_account_row(const sbi_marginals_t *m, int64_t place, double log_sum,
                                     double mean_affinity, sbi_totals_t *totals) {
    const sbi_margin_t *own = &m->problem->margins[m->side];
    const int64_t point = own->active.indices[place];
    const double weight = own->masses[place] * sbi_weight_scale(m->problem, m->side);
    double term = -log_sum, mass = weight;
    if (!m->problem->balanced) {
        const double level = sbi_level(own, point), gain = m->epsilon * log_sum - level;
        const bool capped = own->cap < INFINITY;
        const double log_mass = log(weight) + (capped ? fmin(gain / m->epsilon, 0)
                                                      : gain / (own->penalty + m->epsilon));
        term = capped ? fmin(-gain / m->epsilon, 0)
                      : sbi_dual_term(own, m->epsilon, point,
                                      sbi_damping(own, m->epsilon) * (term - level / own->penalty));
        totals->log_peak = fmax(totals->log_peak, log_mass);
        mass = exp(fmin(log_mass - m->log_unit, SBI_UNIT_NATS + 1));
    }
    totals->mass += mass;
    totals->dual += weight * term;
    totals->size += mass * fabs(log_sum);
    totals->cost += mass * (own->offsets[point] - mean_affinity);
    m->log_sums[place] = log_sum;
    return m->masses[place] = mass;
}

/* If the masses were out of range, takes a better unit and says so. */
static inline bool sbi_change_unit(sbi_marginals_t *m) {
    if (m->problem->balanced || fabs(sbi_log(m->totals.mass)) < SBI_UNIT_NATS)
        return false;
    m->log_unit = m->totals.log_peak;
    return true;
}

#endif
