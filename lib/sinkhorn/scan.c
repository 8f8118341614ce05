#include "sinkhorn/scan.h"

#include "linalg/product.h"

#include <math.h>

enum {
    MOST_BLOCK_ROWS = 96,
    WEIGHT_VALUES = 1 << 16, /* in a block, where nothing calls for more rows */
};

typedef struct {
    sbdm_context_t *context;
    const sbi_scan_t *scan;
    sbi_softmax_t softmax;
    int64_t block_rows;
    double *packed_values;
    sbi_strides_t value_strides;
    int64_t mean_stride;
    sbi_per_worker_t weights;
    sbi_per_worker_t means;
    sbi_per_worker_t work;
    sbi_tally_t tally;
} job_t;

static void take_means(const job_t *job, const sbi_scan_block_t *block, double *means) {
    const sbi_affinity_t *a = &job->softmax.affinity;
    const sbi_product_t product = {.in_double = true,
                                   .rows = block->count,
                                   .depth = a->columns->active_count,
                                   .panels = job->mean_stride / SBI_PANEL,
                                   .a = block->weights,
                                   .a_row = block->stride,
                                   .a_depth = 1,
                                   .b = job->packed_values,
                                   .b_strides = job->value_strides,
                                   .c = means,
                                   .c_strides = {job->mean_stride, SBI_PANEL}};
    sbi_product(a->kernels, &product);
    for (int64_t i = 0; i < block->count; i++)
        for (int64_t k = 0; k < job->mean_stride; k++)
            means[i * job->mean_stride + k] *= block->summaries[i].normaliser;
}

static sbdm_status_t scan_block(void *argument, int64_t index, int worker) {
    job_t *job = argument;
    const sbi_scan_t *scan = job->scan;
    const int64_t first = index * job->block_rows,
                  count = sbi_min(job->block_rows, scan->count - first);
    int64_t rows[MOST_BLOCK_ROWS];
    sbi_row_summary_t summaries[MOST_BLOCK_ROWS];
    for (int64_t i = 0; i < count; i++) {
        rows[i] = scan->rows ? scan->rows[first + i] : scan->first_row + first + i;
        summaries[i].log_sum = NAN;
    }
    double *means = sbi_worker_block(&job->means, worker);
    const sbi_scan_block_t block = {first,
                                    count,
                                    rows,
                                    summaries,
                                    sbi_worker_block(&job->weights, worker),
                                    job->softmax.affinity.stride,
                                    means,
                                    job->mean_stride,
                                    sbi_worker_block(&job->work, worker)};
    sbi_affinity_load(&job->softmax.affinity, worker, rows, count);
    for (int64_t i = 0; i < count; i += SBI_GIBBS_ROWS)
        sbi_softmax_rows(&job->softmax, worker, rows, i, (int)sbi_min(SBI_GIBBS_ROWS, count - i),
                         true, summaries + i, block.weights + i * block.stride);
    if (scan->values)
        take_means(job, &block, means);
    SBI_TRY(scan->visit(scan->owner, &block));
    return scan->quiet ? SBDM_OK : sbi_tally(job->context, &job->tally, count, worker);
}

static sbdm_status_t pack_values(sbi_arena_t *memory, job_t *job) {
    const sbi_scan_t *scan = job->scan;
    const sbi_affinity_t *a = &job->softmax.affinity;
    const int64_t count = a->columns->active_count;
    job->mean_stride = sbi_round_up(scan->values->columns, SBI_PANEL);
    job->value_strides = sbi_packed_strides(a->kernels, count, scan->values->columns);
    job->packed_values = sbi_take(job->context, memory, count * job->mean_stride, sizeof(double));
    if (!job->packed_values)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t j = 0; j < count; j++)
        for (int64_t k = 0; k < scan->values->columns; k++)
            job->packed_values[sbi_offset(job->value_strides, j, k)] =
                sbi_element(scan->values, a->columns->active[j], k) -
                (scan->value_origin ? scan->value_origin[k] : 0);
    return SBDM_OK;
}

static sbdm_status_t aim(sbi_arena_t *memory, job_t *job) {
    const sbi_margin_t *columns = job->softmax.affinity.columns;
    const double scale = sbi_weight_scale(job->scan->problem, sbi_other(job->scan->side));
    double *log_weights =
        sbi_take_uncleared(job->context, memory, columns->active_count, 2 * sizeof(double));
    if (!log_weights)
        return SBDM_OUT_OF_MEMORY;
    double *potential = log_weights + columns->active_count;
    for (int64_t j = 0; j < columns->active_count; j++) {
        log_weights[j] = log(columns->weights[columns->active[j]]) + log(scale);
        potential[j] = columns->potential[columns->active[j]] / job->scan->epsilon;
    }
    sbi_softmax_aim(&job->softmax, job->scan->epsilon, log_weights, potential);
    return SBDM_OK;
}

static sbdm_status_t run(sbdm_context_t *context, sbi_arena_t *memory, const sbi_scan_t *scan) {
    job_t job = {
        context, scan, .tally = {SBDM_STAGE_PLAN, scan->count, 0},
        .softmax.affinity = {scan->problem, scan->side, scan->new_points, .type = SBDM_FLOAT64}};
    const sbi_affinity_t *a = &job.softmax.affinity;
    SBI_TRY(sbi_softmax_init(context, memory, &job.softmax));
    SBI_TRY(aim(memory, &job));
    if (scan->values)
        SBI_TRY(pack_values(memory, &job));
    job.block_rows = a->block_rows;
    if (a->supply == SBI_FUSED)
        job.block_rows = sbi_clamp(WEIGHT_VALUES / a->length / 12 * 12, 12, a->block_rows);
    const int64_t rows = sbi_min(job.block_rows, scan->count);
    const int workers = context->threads;
    SBI_TRY(sbi_per_worker_in(context, memory, workers, rows * a->stride, sizeof(double),
                              &job.weights));
    SBI_TRY(sbi_per_worker_in(context, memory, workers, rows * job.mean_stride, sizeof(double),
                              &job.means));
    SBI_TRY(
        sbi_per_worker_in(context, memory, workers, scan->work_count, sizeof(double), &job.work));
    const bool concurrent = a->concurrent && (!scan->values || sbi_product_is_tuned(a->kernels));
    return sbi_parallel(context, concurrent, sbi_divide_up(scan->count, job.block_rows), scan_block,
                        &job);
}

sbdm_status_t sbi_scan(sbdm_context_t *context, sbi_arena_t *memory, const sbi_scan_t *scan) {
    sbi_mark_t mark = memory->top;
    const sbdm_status_t status = scan->count > 0 ? run(context, memory, scan) : SBDM_OK;
    sbi_arena_rewind(memory, mark, SIZE_MAX);
    return status;
}

double sbi_soft_minimum(const sbi_margin_t *margin, double epsilon, double offset, double log_sum) {
    /* With no finite cost the potential is +∞. This one is finite, and leaves no mass either. */
    if (log_sum == -INFINITY)
        return isinf(margin->penalty) ? 0 : 746 * margin->penalty;
    return -sbi_damping(margin, epsilon) * epsilon * (log_sum + offset / margin->penalty);
}

static sbdm_status_t set_potentials(void *owner, const sbi_scan_block_t *block) {
    const sbi_scan_t *scan = owner;
    const sbi_margin_t *margin = &scan->problem->margins[scan->side];
    for (int64_t i = 0; i < block->count; i++)
        margin->potential[block->rows[i]] = sbi_soft_minimum(
            margin, scan->epsilon, margin->offsets[block->rows[i]], block->summaries[i].log_sum);
    return SBDM_OK;
}

sbdm_status_t sbi_project(sbdm_context_t *context, sbi_arena_t *memory,
                          const sbi_problem_t *problem, sinkhorn_side_t side, double epsilon,
                          const int64_t *rows, int64_t count) {
    sbi_scan_t scan = {problem,        side,          epsilon,        .rows = rows,
                       .count = count, .quiet = true, .owner = &scan, .visit = set_potentials};
    return sbi_scan(context, memory, &scan);
}
