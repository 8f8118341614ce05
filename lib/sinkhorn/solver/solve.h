/* A whole solve of an entropic problem. */
#ifndef SBI_SINKHORN_SOLVER_SOLVE_H
#define SBI_SINKHORN_SOLVER_SOLVE_H

#include "sinkhorn/geometry/problem.h"
#include "sinkhorn/solver/ranks.h"

typedef struct {
    sbi_ranks_t *ranks;
    sbi_arena_t *memory;
    sbi_problem_t *problem;
    const sinkhorn_options_t *options; /* for the tolerance, gap, limits and method */
    bool warm; /* the problem holds a potential to start from, for `known_side` */
    sinkhorn_side_t known_side;
    /* If not 0, the potentials only start another method. The solve then ends at the first ε at
     * which best partners hold this share, and leaves that ε in the problem. */
    double enough_sharpness;
} sbi_request_t;

typedef struct {
    /* SBDM_OK, or with their message SBDM_NOT_CONVERGED or SBDM_CANCELLED. */
    sbdm_status_t status;
    sinkhorn_result_t result;
    sbdm_type_t type;           /* of the last pass, which is enough for reading the plan too */
    double accuracy;            /* likewise; 0 if it summed pair by pair */
    double rounding;            /* the marginal error that double precision can hide */
    sinkhorn_side_t exact_side; /* whose marginal is met to rounding */
} sbi_outcome_t;

/* Unless it fails, the problem ends with both potentials, whatever the outcome. */
sbdm_status_t sbi_solve(const sbi_request_t *request, sbi_outcome_t *outcome);

#endif
