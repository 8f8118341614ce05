/* The energy distance (Székely and Rizzo), from mean distances over all pairs. */
#include "core/matrix.h"
#include "kernels/kernels.h"

#include <math.h>
#include <sbdm/metrics.h>

enum {
    BLOCK_ROWS = 64,
    CHUNK_VALUES = 1 << 15, /* of the columns, which stay in cache while a block passes over them */
};

typedef struct {
    sbdm_context_t *context;
    const sbdm_input_t *rows;
    const sbdm_input_t *columns;
    double *origin;
    double unit;
    float *panels;
    double *sums; /* by block */
    sbi_per_worker_t points;
    sbi_tally_t *tally;
} job_t;

static float reduced(const job_t *job, const sbdm_input_t *view, int64_t i, int64_t k) {
    return (float)((sbi_element(view, i, k) - job->origin[k]) / job->unit);
}

static sbdm_status_t sum_block(void *argument, int64_t block, int worker) {
    const job_t *job = argument;
    const int64_t d = job->rows->columns, first = block * BLOCK_ROWS;
    const int64_t rows = sbi_min(BLOCK_ROWS, job->rows->rows - first);
    const int64_t chunk = sbi_round_up(sbi_divide_up(CHUNK_VALUES, d), SBI_PANEL);
    sbi_distance_sum_fn *sum = sbi_kernels(job->context->isa)->distance_sum;
    float *points = sbi_worker_block(&job->points, worker);
    for (int64_t i = 0; i < rows * d; i++)
        points[i] = reduced(job, job->rows, first + i / d, i % d);
    /* Within one set, the pairs before the block count twice, and those after it not at all. */
    const bool within = job->rows == job->columns;
    const int64_t end = within ? first : job->columns->rows;
    double total = 0;
    for (int64_t j = 0; j < end; j += chunk)
        total += sum(rows, points, d, job->panels + j * d, sbi_min(chunk, end - j));
    job->sums[block] =
        within ? 2 * total + sum(rows, points, d, job->panels + first * d, rows) : total;
    return sbi_tally(job->context, job->tally, rows, worker);
}

/* Float32 is accurate about a typical point, and in a unit that keeps squares in range. */
static void choose_frame(job_t *job) {
    double largest = 0;
    for (int64_t k = 0; k < job->rows->columns; k++) {
        const double a = sbi_element(job->columns, 0, k),
                     b = sbi_element(job->columns, job->columns->rows / 2, k);
        job->origin[k] = fmax(
            fmin(a, b), fmin(fmax(a, b), sbi_element(job->columns, job->columns->rows - 1, k)));
        largest = fmax(largest, fmax(sbi_largest_offset(job->rows, k, job->origin[k]),
                                     sbi_largest_offset(job->columns, k, job->origin[k])));
    }
    job->unit = largest > 0 ? 0x1p-40 * largest : 1;
}

static sbdm_status_t mean_distance(job_t *job, double *mean) {
    sbdm_context_t *context = job->context;
    const int64_t d = job->rows->columns, count = job->columns->rows;
    const int64_t blocks = sbi_divide_up(job->rows->rows, BLOCK_ROWS);
    job->origin = sbi_scratch(context, d, sizeof *job->origin);
    job->panels = sbi_scratch(context, sbi_round_up(count, SBI_PANEL) * d, sizeof *job->panels);
    job->sums = sbi_scratch(context, blocks, sizeof *job->sums);
    if (!job->origin || !job->panels || !job->sums)
        return SBDM_OUT_OF_MEMORY;
    SBI_TRY(sbi_per_worker(context, context->threads, BLOCK_ROWS * d, sizeof(float), &job->points));
    choose_frame(job);
    for (int64_t j = 0; j < count; j++)
        for (int64_t k = 0; k < d; k++)
            job->panels[(j / SBI_PANEL * d + k) * SBI_PANEL + j % SBI_PANEL] =
                reduced(job, job->columns, j, k);
    SBI_TRY(sbi_parallel(context, true, blocks, sum_block, job));
    double total = 0;
    for (int64_t block = 0; block < blocks; block++)
        total += job->sums[block];
    *mean =
        total / (double)job->rows->rows / (double)(count - (job->rows == job->columns)) * job->unit;
    return SBDM_OK;
}

sbdm_status_t sbdm_energy_distance(sbdm_context_t *context, const sbdm_input_t *x,
                                   const sbdm_input_t *y, double *distance) {
    SBI_TRY(sbi_require(context, "distance", distance));
    SBI_TRY(sbi_check_input(context, "x", x, SBI_ANY, SBI_ANY));
    SBI_TRY(sbi_check_input(context, "y", y, SBI_ANY, x->columns));
    if (x->rows < 2 || y->rows < 2)
        return SBI_REFUSE(context, "the energy distance needs two rows in each set");
    const sbdm_input_t sets[2] = {*x, *y};
    sbi_tally_t tally = {SBDM_STAGE_DISTANCE, 2 * x->rows + y->rows, 0};
    double means[3] = {0};
    for (int pair = 0; pair < 3; pair++) {
        job_t job = {context, &sets[pair / 2], &sets[(pair + 1) / 2], .tally = &tally};
        sbi_mark_t mark = sbi_scratch_begin(context);
        SBI_TRY(sbi_scratch_end(context, mark, mean_distance(&job, &means[pair])));
    }
    *distance = (means[1] - means[0]) + (means[1] - means[2]);
    return isfinite(*distance) ? SBDM_OK
                               : SBI_FAIL(context, SBDM_NOT_FINITE, "the distance overflows");
}
