/* sinkhorn_t from inside. */
#ifndef SBI_SINKHORN_SINKHORN_PRIVATE_H
#define SBI_SINKHORN_SINKHORN_PRIVATE_H

#include "sinkhorn/exact/exact.h"

struct sinkhorn {
    sbi_arena_t memory;
    sbi_arena_t workspace;     /* a solve's, kept for the next */
    sbi_arena_t storage;       /* the last solution's */
    sbi_arena_t entry_storage; /* and its entries', in the exact limit */
    bool solved;
    bool aligned;   /* its problem is only the last tangent of an alignment */
    int64_t solves; /* so far; in a side's own solver, its owner's when it was solved */
    sbi_problem_t problem;
    sinkhorn_options_t options; /* without their pointers */
    sbi_outcome_t outcome;
    sbi_entries_t entries;
    sinkhorn_t *selves[2]; /* each side against itself, for the divergence */
};

static inline bool sbi_is_exact(const sinkhorn_t *solver) {
    return solver->entries.count > 0;
}

/* Reads a user's options, and gives the statement their cost, mass and penalties. */
sbdm_status_t sbi_complete_statement(sbdm_context_t *context, const sinkhorn_options_t *given,
                                     sinkhorn_options_t *options, sbi_statement_t *statement);

/* The options are checked, and their cost and penalties give way to the statement's. Unless
 * `shared`, the context's ranks have no part in it. */
sbdm_status_t sbi_solve_statement(sbdm_context_t *context, sinkhorn_t *solver,
                                  const sbi_statement_t *statement,
                                  const sinkhorn_options_t *options, bool shared);

/* Goes on from the solution that it has, alone, to a finer tolerance. */
sbdm_status_t sbi_refine_solution(sbdm_context_t *context, sinkhorn_t *solver, double tolerance);

/* Refuses a NULL solver or an unknown side, and fails with SBDM_NOT_READY before a solve. */
sbdm_status_t sbi_require_solved(sbdm_context_t *context, const sinkhorn_t *solver,
                                 sinkhorn_side_t side);

/* The same, and fails with SBDM_UNSUPPORTED after a cost matrix or an alignment. */
sbdm_status_t sbi_require_points(sbdm_context_t *context, const sinkhorn_t *solver,
                                 sinkhorn_side_t side);

#endif
