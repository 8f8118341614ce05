/* A solution's plan, row by row, whether it is formed from the potentials or held as entries. All
 * of these work in the context's scratch, which the caller gives back. */
#ifndef SBI_SINKHORN_PLAN_ROWS_H
#define SBI_SINKHORN_PLAN_ROWS_H

#include "sinkhorn/passes/scan.h"
#include "sinkhorn/sinkhorn_private.h"

/* A scan of every point of a side against the other's active ones, in double. It truncates as the
 * solution's tolerance allows, and reports its progress. */
sbi_scan_t sbi_plan_scan(sbdm_context_t *context, const sinkhorn_t *solver, sinkhorn_side_t side);

/* Lets a scan be as loose as the solve's own last pass was, which serves for means. */
void sbi_loosen_scan(const sinkhorn_t *solver, sbi_scan_t *scan);

/* The mass that the plan gives a point, from its row's log-sum. */
double sbi_row_mass(const sbi_problem_t *problem, sinkhorn_side_t side, int64_t point,
                    double log_sum);

typedef struct {
    int64_t place; /* among the scan's rows */
    int worker;
    double mass;
    double normaliser; /* what makes the weights sum to 1; 0 if it has no partner */
    int64_t count;
    const double *weights; /* of the partners that it can have, in ascending order */
    const int32_t *places;
    sbi_list_t columns;
} sbi_plan_row_t;

static inline int64_t sbi_partner(const sbi_plan_row_t *row, int64_t k) {
    return sbi_listed(row->columns, row->places ? row->places[k] : k);
}

/* Runs in a task. */
typedef sbdm_status_t sbi_plan_row_fn(void *owner, const sbi_plan_row_t *row);

/* Opens a scan of the side's own points, with duplicates told apart among its columns. */
sbdm_status_t sbi_open_plan_rows(const sinkhorn_t *solver, sbi_scan_t *scan);

/* Of `extras`, which may be NULL, only the shortcut and `roughest` count. */
sbdm_status_t sbi_visit_plan_rows(const sinkhorn_t *solver, const sbi_scan_t *scan,
                                  sbi_plan_row_fn *visit, void *owner,
                                  const sbi_law_visitor_t *extras);

/* For every point of a side: its mass, and the mean of `values` over its partners. */
typedef struct {
    const sbdm_input_t *values; /* as in sbi_means_t */
    bool weightless_too;        /* otherwise their means are left at 0 */
    double *masses;
    double *means;
} sbi_plan_means_t;

/* Sets the two arrays. */
sbdm_status_t sbi_plan_means(sbdm_context_t *context, const sinkhorn_t *solver,
                             sinkhorn_side_t side, sbi_plan_means_t *out);

#endif
