#include "linalg/multiply.h"

#include "linalg/product.h"

#include <float.h>

enum {
    BLOCK_ROWS = 48,   /* whole tiles of the product kernel */
    BLOCK_DEPTH = 512, /* so that a block of A stays in cache, and one of B takes little memory */
    LEAST_SHARED_TERMS = 1 << 21,
};

typedef struct {
    const sbi_kernels_t *kernels;
    sbdm_type_t type;
    sbdm_input_t a, b;
    double *c;
    int64_t first, depth; /* of the block of B that is packed */
    void *packed;
    sbi_strides_t strides;
    sbi_per_worker_t blocks;
} job_t;

/* Part of a row. Float32 gets 0 for what would be subnormal, and slow. */
static void read_run(const sbdm_input_t *view, int64_t row, int64_t first, int64_t count,
                     sbdm_type_t type, void *to) {
    double values[BLOCK_DEPTH], *wide = type == SBDM_FLOAT64 ? to : values;
    sbdm_input_t run = *view;
    run.data = (const char *)view->data +
               sbi_element_index(view, row, first) * (int64_t)sbi_type_size(view->type);
    run.columns = count;
    sbi_read_row(&run, 0, wide);
    for (int64_t k = 0; type == SBDM_FLOAT32 && k < count; k++) {
        const float value = (float)wide[k];
        ((float *)to)[k] = fabsf(value) < FLT_MIN ? 0 : value;
    }
}

static sbdm_status_t pack_panel(void *argument, int64_t panel, int worker) {
    (void)worker;
    const job_t *job = argument;
    const int64_t size = (int64_t)sbi_type_size(job->type), first = panel * SBI_PANEL,
                  count = sbi_min(SBI_PANEL, job->b.columns - first);
    for (int64_t k = 0; k < job->depth; k++) {
        char *to = (char *)job->packed + sbi_offset(job->strides, k, first) * size;
        if (count < SBI_PANEL)
            memset(to, 0, (size_t)(SBI_PANEL * size));
        read_run(&job->b, job->first + k, first, count, job->type, to);
    }
    return SBDM_OK;
}

static sbdm_status_t add_block(void *argument, int64_t block, int worker) {
    const job_t *job = argument;
    const int64_t size = (int64_t)sbi_type_size(job->type), first = block * BLOCK_ROWS,
                  rows = sbi_min(BLOCK_ROWS, job->a.rows - first), columns = job->b.columns,
                  stride = sbi_spread_stride(columns);
    char *out = sbi_worker_block(&job->blocks, worker), *a = out + rows * stride * size;
    for (int64_t i = 0; i < rows; i++)
        read_run(&job->a, first + i, job->first, job->depth, job->type, a + i * job->depth * size);
    sbi_product(job->kernels,
                &(sbi_product_t){job->type == SBDM_FLOAT64, .rows = rows, .depth = job->depth,
                                 .panels = sbi_divide_up(columns, SBI_PANEL), .a = a,
                                 .a_row = job->depth, .a_depth = 1, .b = job->packed,
                                 .b_strides = job->strides, .c = out,
                                 .c_strides = {stride, SBI_PANEL}});
    for (int64_t i = 0; i < rows; i++) {
        double *c = job->c + (first + i) * columns;
        if (job->first == 0)
            memset(c, 0, (size_t)columns * sizeof *c);
        for (int64_t j = 0; job->type == SBDM_FLOAT32 && j < columns; j++)
            c[j] += ((float *)out)[i * stride + j];
        for (int64_t j = 0; job->type == SBDM_FLOAT64 && j < columns; j++)
            c[j] += ((double *)out)[i * stride + j];
    }
    return SBDM_OK;
}

static sbdm_status_t multiply(sbdm_context_t *context, job_t *job) {
    const int64_t rows = job->a.rows, columns = job->b.columns, stride = sbi_spread_stride(columns),
                  depth = sbi_min(BLOCK_DEPTH, job->b.rows);
    const size_t size = sbi_type_size(job->type);
    const bool shared = sbi_product_is_tuned(job->kernels) &&
                        (double)rows * (double)(depth * stride) >= LEAST_SHARED_TERMS;
    job->packed = sbi_take_uncleared(context, &context->scratch, depth * stride, size);
    if (!job->packed)
        return SBDM_OUT_OF_MEMORY;
    SBI_TRY(sbi_per_worker(context, shared ? context->threads : 1,
                           sbi_min(BLOCK_ROWS, rows) * (stride + depth), size, &job->blocks));
    for (; job->first < job->b.rows; job->first += depth) {
        job->depth = sbi_min(depth, job->b.rows - job->first);
        job->strides = sbi_packed_strides(job->kernels, job->depth, columns);
        SBI_TRY(sbi_parallel(context, shared, sbi_divide_up(columns, SBI_PANEL), pack_panel, job));
        SBI_TRY(sbi_parallel(context, shared, sbi_divide_up(rows, BLOCK_ROWS), add_block, job));
        if (shared && context->outer_progress)
            SBI_TRY(sbi_progress(context, context->outer_progress->stage, 0, 0, 0));
    }
    return SBDM_OK;
}

sbdm_status_t sbi_multiply(sbdm_context_t *context, sbdm_type_t type, sbdm_input_t a,
                           sbdm_input_t b, double *c) {
    job_t job = {sbi_kernels(context->isa), type, a, b, .c = c};
    if (b.rows == 0)
        memset(c, 0, (size_t)(a.rows * b.columns) * sizeof *c);
    if (a.rows == 0 || b.rows == 0 || b.columns == 0)
        return SBDM_OK;
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark, multiply(context, &job));
}
