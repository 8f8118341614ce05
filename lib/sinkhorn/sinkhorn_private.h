/* sinkhorn_t from inside. */
#ifndef SBI_SINKHORN_SINKHORN_PRIVATE_H
#define SBI_SINKHORN_SINKHORN_PRIVATE_H

#include "sinkhorn/scan.h"

struct sinkhorn {
    sbi_arena_t memory;
    sbi_arena_t workspace; /* a solve's, kept for the next */
    sbi_arena_t storage;   /* the last solution's */
    bool solved;
    sbi_problem_t problem;
    sinkhorn_options_t options;
    sinkhorn_result_t result;
    sinkhorn_t *selves[2]; /* each side against itself, for the divergence */
    bool has_selves;       /* they belong to this solution */
};

sbdm_status_t sbi_read_sinkhorn_options(sbdm_context_t *context, const sinkhorn_options_t *given,
                                        sinkhorn_options_t *options);

/* Refuses a NULL solver or an unknown side, and fails with SBDM_NOT_READY before a solve. */
sbdm_status_t sbi_require_solved(sbdm_context_t *context, const sinkhorn_t *solver,
                                 sinkhorn_side_t side);

/* The same, and fails with SBDM_UNSUPPORTED after a cost matrix. */
sbdm_status_t sbi_require_points(sbdm_context_t *context, const sinkhorn_t *solver,
                                 sinkhorn_side_t side);

/* A scan of all the points of a side, for the caller to complete. */
sbi_scan_t sbi_scan_of(const sinkhorn_t *solver, sinkhorn_side_t side);

/* Runs it in the context's scratch. */
sbdm_status_t sbi_run_scan(sbdm_context_t *context, const sbi_scan_t *scan);

/* The mass that the plan gives a point, from its row's log-sum. */
double sbi_row_mass(const sbi_problem_t *problem, sinkhorn_side_t side, int64_t row,
                    double log_sum);

#endif
