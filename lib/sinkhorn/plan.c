/* The plan's rows, its products, and its extension to new points. */
#include "sinkhorn/offsets.h"
#include "sinkhorn/sinkhorn_private.h"

#include <string.h>

typedef struct {
    sbdm_context_t *context;
    sbi_scan_t scan;
    const sbdm_output_t *result;
    const sbdm_output_t *potential;
} job_t;

static sbdm_status_t run(job_t *job, sbdm_status_t (*visit)(void *, const sbi_scan_block_t *),
                         int64_t work_count) {
    job->scan.owner = job;
    job->scan.visit = visit;
    job->scan.work_count = work_count;
    return sbi_run_scan(job->context, &job->scan);
}

static double mass_of(const job_t *job, const sbi_scan_block_t *block, int64_t i) {
    return sbi_row_mass(job->scan.problem, job->scan.side, block->rows[i],
                        block->summaries[i].log_sum);
}

static sbdm_status_t write_plan(void *owner, const sbi_scan_block_t *block) {
    const job_t *job = owner;
    const sbi_margin_t *columns = &job->scan.problem->margins[SINKHORN_TARGET];
    memset(block->work, 0, (size_t)columns->count * sizeof *block->work);
    for (int64_t i = 0; i < block->count; i++) {
        const double scale = mass_of(job, block, i) * block->summaries[i].normaliser;
        for (int64_t j = 0; j < columns->active_count; j++)
            block->work[columns->active[j]] = scale * block->weights[i * block->stride + j];
        SBI_TRY(sbi_write_row(job->context, job->result, block->first + i, block->work));
    }
    return SBDM_OK;
}

sbdm_status_t sinkhorn_plan(sbdm_context_t *context, const sinkhorn_t *solver, int64_t first_row,
                            const sbdm_output_t *rows) {
    SBI_TRY(sbi_require_solved(context, solver, SINKHORN_SOURCE));
    const int64_t count = solver->result.source_count;
    SBI_TRY(sbi_check_output(context, "rows", rows, SBI_ANY, solver->result.target_count));
    SBI_TRY(sbi_check_integer(context, "the number of rows", rows->rows, 1, count));
    SBI_TRY(sbi_check_integer(context, "first_row", first_row, 0, count - rows->rows));
    job_t job = {context, sbi_scan_of(solver, SINKHORN_SOURCE), .result = rows};
    job.scan.first_row = first_row;
    job.scan.count = rows->rows;
    return run(&job, write_plan, rows->columns);
}

static sbdm_status_t write_products(void *owner, const sbi_scan_block_t *block) {
    const job_t *job = owner;
    for (int64_t i = 0; i < block->count; i++) {
        const double mass = mass_of(job, block, i);
        for (int64_t k = 0; k < job->result->columns; k++)
            block->work[k] = mass * block->means[i * block->mean_stride + k];
        SBI_TRY(sbi_write_row(job->context, job->result, block->rows[i], block->work));
    }
    return SBDM_OK;
}

sbdm_status_t sinkhorn_apply(sbdm_context_t *context, const sinkhorn_t *solver,
                             sinkhorn_side_t side, const sbdm_input_t *values,
                             const sbdm_output_t *result) {
    SBI_TRY(sbi_require_solved(context, solver, side));
    const sbi_margin_t *m = solver->problem.margins;
    SBI_TRY(sbi_check_input(context, "values", values, m[sbi_other(side)].count, SBI_ANY));
    SBI_TRY(sbi_check_output(context, "result", result, m[side].count, values->columns));
    job_t job = {context, sbi_scan_of(solver, side), .result = result};
    job.scan.values = values;
    return run(&job, write_products, values->columns);
}

static sbdm_status_t write_extension(void *owner, const sbi_scan_block_t *block) {
    const job_t *job = owner;
    const sbi_scan_t *scan = &job->scan;
    for (int64_t i = 0; i < block->count; i++) {
        if (job->potential) {
            sbi_read_row(scan->new_points, block->rows[i], block->work);
            double square;
            const double offset =
                sbi_centre_point(&scan->problem->margins[scan->side], block->work, &square);
            const double potential =
                offset + sbi_soft_minimum(&scan->problem->margins[scan->side], scan->epsilon,
                                          offset, block->summaries[i].log_sum);
            SBI_TRY(sbi_write_row(job->context, job->potential, block->rows[i], &potential));
        }
        if (job->result) {
            for (int64_t k = 0; k < job->result->columns; k++)
                block->work[k] = scan->value_origin[k] + block->means[i * block->mean_stride + k];
            SBI_TRY(sbi_write_row(job->context, job->result, block->rows[i], block->work));
        }
    }
    return SBDM_OK;
}

sbdm_status_t sinkhorn_extend(sbdm_context_t *context, const sinkhorn_t *solver,
                              sinkhorn_side_t side, const sbdm_input_t *points,
                              const sbdm_output_t *potential, const sbdm_output_t *mapped) {
    SBI_TRY(sbi_require_points(context, solver, side));
    const sbi_margin_t *partners = &solver->problem.margins[sbi_other(side)];
    SBI_TRY(sbi_check_input(context, "points", points, SBI_ANY, solver->problem.dimension));
    if (potential)
        SBI_TRY(sbi_check_output(context, "potential", potential, points->rows, 1));
    if (mapped)
        SBI_TRY(sbi_check_output(context, "mapped", mapped, points->rows, points->columns));
    job_t job = {context, sbi_scan_of(solver, side), mapped, potential};
    job.scan.new_points = points;
    job.scan.count = points->rows;
    job.scan.values = mapped ? &partners->points : NULL;
    job.scan.value_origin = partners->centre;
    return run(&job, write_extension, points->columns);
}
