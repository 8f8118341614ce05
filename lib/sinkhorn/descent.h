/* Takes the iteration down through ε to the tolerance, by the cheapest means that work. */
#ifndef SBI_SINKHORN_DESCENT_H
#define SBI_SINKHORN_DESCENT_H

#include "sinkhorn/iterate.h"

static const double SBI_STAGE_RATIO = 4;        /* of one stage's ε to the next one's */
static const double SBI_STAGE_TOLERANCE = 0.04; /* on the way down */

typedef struct {
    /* The caller sets these, and the iteration's own first fields. */
    sbi_iterate_t it;
    double tolerance;
    bool tightens; /* the tolerance, to what the cost needs */
    bool rough;    /* the result only starts a larger problem */
    int64_t max_iterations;

    int64_t iterations;
    bool careful;
    double previous_error;
    double least_error;  /* at this ε */
    double window_error; /* the least, as of the start of the window */
    int64_t window_start;
    int64_t least_at;
    int64_t stalled_iterations;
    int confined_run;
} sbi_descent_t;

/* The ε at which a poor start does no harm. */
double sbi_first_epsilon(const sbi_iterate_t *iterate);

/* Takes up the columns' potential from the problem. */
sbdm_status_t sbi_descent_begin(sbi_descent_t *descent, double epsilon);

/* With SBDM_OK, ends on a reading of the current potential. A `warm` start that turns out poor goes
 * up to the first ε. SBDM_NOT_CONVERGED comes with no message. */
sbdm_status_t sbi_descent_run(sbi_descent_t *descent, bool warm);

/* After a run that was cut short: reads the potential as it is, at the problem's own ε. */
sbdm_status_t sbi_descent_settle(sbi_descent_t *descent);

#endif
