/* One pass, in double precision, over the conditional laws of chosen rows. */
#ifndef SBI_SINKHORN_SCAN_H
#define SBI_SINKHORN_SCAN_H

#include "sinkhorn/softmax.h"

typedef struct {
    int64_t first; /* among the rows of the scan */
    int64_t count;
    const int64_t *rows;
    const sbi_row_summary_t *summaries;
    double *weights; /* count × stride, over the active columns; the visitor may overwrite them */
    int64_t stride;
    const double *means; /* of the scan's values under each row's law, mean_stride apart */
    int64_t mean_stride;
    double *work; /* the scan's work_count doubles */
} sbi_scan_block_t;

typedef struct {
    const sbi_problem_t *problem; /* has the potential of the other side */
    sinkhorn_side_t side;
    double epsilon;
    const sbdm_input_t *new_points; /* the rows, in place of that side's own; or NULL */
    const int64_t *rows;            /* NULL for consecutive ones from first_row */
    int64_t first_row;
    int64_t count;
    const sbdm_input_t *values; /* a row for each point of the other side; or NULL */
    const double *value_origin; /* taken from each of those rows; or NULL */
    int64_t work_count;
    bool quiet; /* reports no progress */
    void *owner;
    sbdm_status_t (*visit)(void *owner, const sbi_scan_block_t *block); /* runs as a task */
} sbi_scan_t;

/* Takes from `memory`, and gives it back. */
sbdm_status_t sbi_scan(sbdm_context_t *context, sbi_arena_t *memory, const sbi_scan_t *scan);

/* The reduced potential that a row's log-sum gives it. */
double sbi_soft_minimum(const sbi_margin_t *margin, double epsilon, double offset, double log_sum);

/* Sets the potential of the listed points of a side, from that of the other side. */
sbdm_status_t sbi_project(sbdm_context_t *context, sbi_arena_t *memory,
                          const sbi_problem_t *problem, sinkhorn_side_t side, double epsilon,
                          const int64_t *rows, int64_t count);

#endif
