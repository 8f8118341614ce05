/* The iteration on the columns' potential, and the memory that it works in. The side whose marginal
 * each sweep makes exact is called the rows. */
#ifndef SBI_SINKHORN_ITERATE_H
#define SBI_SINKHORN_ITERATE_H

#include "sinkhorn/anderson.h"
#include "sinkhorn/coarse.h"

/* What one sweep shows of the current potential. */
typedef struct {
    sbi_sweep_totals_t totals;
    double error;
    double dual;       /* the objective over ε, less a constant */
    double dual_noise; /* a change in it smaller than this means nothing */
    double magnitude;  /* of the exponents that carry the mass, in nats */
    bool exact;        /* totals.cost is known */
} sbi_reading_t;

typedef struct {
    /* The caller sets these. */
    sbdm_context_t *context;
    sbi_arena_t *memory;
    sbi_problem_t *problem;
    sinkhorn_side_t side; /* of the rows */
    bool accelerated;
    int64_t memory_bytes;

    double epsilon;
    int64_t most_groups;
    sbi_mark_t before_softmax;
    sbi_mark_t before_plan;
    sbi_groups_t groups;
    sbi_softmax_t softmax;
    sbi_sweep_t sweep;
    sbi_coarse_t coarse;
    sbi_anderson_t anderson;

    /* By active column. Potentials are reduced, and in nats. */
    int64_t count;
    double *log_weights;
    double *scales; /* roots of the weights */
    double *potential;
    double *update;
    double *image; /* the last sound potential after its update, which is never worse */
    int64_t *starved;

    double *drift; /* by point of the rows: its log-sum when marked, and then how far that moved */

    sbi_reading_t reading;
    sbi_reading_t sound; /* of the last potential that was not thrown away */
    bool speculative;    /* the potential came from extrapolation */
    bool sieving;        /* it has paid so far, at this ε */
    bool confined;       /* the last update wanted to go further than it could */
} sbi_iterate_t;

sbdm_status_t sbi_iterate_init(sbi_iterate_t *iterate, sbdm_type_t type);

/* Takes up the columns' potential from the problem. Setting ε comes next. */
void sbi_iterate_start(sbi_iterate_t *iterate, double epsilon);

/* Writes both potentials to the problem, as of the last sweep. */
void sbi_iterate_publish(const sbi_iterate_t *iterate);

void sbi_iterate_set_epsilon(sbi_iterate_t *iterate, double epsilon);
sbdm_status_t sbi_iterate_use_double(sbi_iterate_t *iterate);

void sbi_iterate_mark(sbi_iterate_t *iterate);

/* Makes the groups finer, if they are below most_groups. An iteration that stalls creeps along the
 * directions that its groups lack, so it parts the rows that have drifted apart since the mark. */
sbdm_status_t sbi_iterate_refine(sbi_iterate_t *iterate);

/* About how many sweeps a few Newton steps would take with those groups; 0 if that is a moment. */
double sbi_iterate_refinement_cost(const sbi_iterate_t *iterate);

/* Sweeps, and fills `reading`. The sweep may leave out a `negligible` share of the mass, and the
 * reading's error then allows for it. */
sbdm_status_t sbi_iterate_read(sbi_iterate_t *iterate, bool exact, double negligible);

/* After a reading: if an extrapolation has made things worse, goes back and says so. */
bool sbi_iterate_retreat(sbi_iterate_t *iterate);

/* After a sound reading: moves the potential on. */
sbdm_status_t sbi_iterate_advance(sbi_iterate_t *iterate, double tolerance);

/* A symmetric problem's potentials are equal, and averaging them converges at any ε. */
static inline bool sbi_iterate_averages(const sbi_iterate_t *iterate) {
    return iterate->accelerated && iterate->problem->symmetric;
}

/* Whether it takes Newton steps over groups, and comes down through ε. */
static inline bool sbi_iterate_is_newton(const sbi_iterate_t *iterate) {
    return iterate->accelerated && !iterate->problem->symmetric;
}

static inline sbdm_type_t sbi_iterate_type(const sbi_iterate_t *iterate) {
    return iterate->softmax.affinity.type;
}

#endif
