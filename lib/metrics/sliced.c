/* The sliced Wasserstein distance. On a line, the best plan matches quantiles. */
#include "core/matrix.h"
#include "linalg/product.h"
#include "random/noise.h"

#include <math.h>
#include <sbdm/metrics.h>
#include <string.h>

enum {
    BLOCK_ROWS = 96,
    /* Three digits cover the sign, the exponent and 21 bits more, which leaves few ties. */
    DIGIT_BITS = 11,
    DIGITS = 3,
    BUCKETS = 1 << DIGIT_BITS,
    LEAST_RADIX_COUNT = 128, /* fewer values do not pay for the buckets */
};

/* One panel of directions at a time. */
typedef struct {
    const sbi_kernels_t *kernels;
    const sbdm_input_t *sets[2];
    double *directions;     /* columns × SBI_PANEL */
    double *projections[2]; /* a run for each direction */
    double squares[SBI_PANEL];
    sbi_per_worker_t work;
    sbi_per_worker_t spares; /* each as long as the larger set */
} job_t;

static sbdm_status_t project_block(void *argument, int64_t task, int worker) {
    const job_t *job = argument;
    const sbdm_input_t *set = job->sets[task % 2];
    const int64_t d = set->columns, first = task / 2 * BLOCK_ROWS,
                  rows = sbi_min(BLOCK_ROWS, set->rows - first);
    if (rows <= 0)
        return SBDM_OK;
    double *points = sbi_worker_block(&job->work, worker), *along = points + BLOCK_ROWS * d;
    for (int64_t i = 0; i < rows; i++)
        for (int64_t k = 0; k < d; k++)
            points[i * d + k] = sbi_element(set, first + i, k) - sbi_element(job->sets[0], 0, k);
    const sbi_strides_t one_panel = {SBI_PANEL, SBI_PANEL};
    const sbi_product_t product = {.in_double = true,
                                   .rows = rows,
                                   .depth = d,
                                   .panels = 1,
                                   .a = points,
                                   .a_row = d,
                                   .a_depth = 1,
                                   .b = job->directions,
                                   .b_strides = one_panel,
                                   .c = along,
                                   .c_strides = one_panel};
    sbi_product(job->kernels, &product);
    for (int64_t v = 0; v < SBI_PANEL; v++)
        for (int64_t i = 0; i < rows; i++)
            job->projections[task % 2][v * set->rows + first + i] = along[i * SBI_PANEL + v];
    return SBDM_OK;
}

/* The leading bits of a value, as an integer that rises with it. */
static uint64_t key_of(double value) {
    const uint64_t bits = sbi_bits_of(value);
    return (bits ^ (-(bits >> 63) | UINT64_C(1) << 63)) >> (64 - DIGITS * DIGIT_BITS);
}

/* Sorting is nearly all of the work, and a radix sort takes a tenth of qsort's time. */
static void sort(int64_t count, double *values, double *spare) {
    if (count < LEAST_RADIX_COUNT) {
        sbi_sort(count, values);
        return;
    }
    double *from = values, *to = spare;
    for (int shift = 0; shift < DIGITS * DIGIT_BITS; shift += DIGIT_BITS) {
        int64_t places[BUCKETS + 1] = {0};
        for (int64_t i = 0; i < count; i++)
            places[(key_of(from[i]) >> shift) % BUCKETS + 1]++;
        for (int bucket = 1; bucket < BUCKETS; bucket++)
            places[bucket] += places[bucket - 1];
        for (int64_t i = 0; i < count; i++)
            to[places[(key_of(from[i]) >> shift) % BUCKETS]++] = from[i];
        from = to;
        to = from == spare ? values : spare;
    }
    memmove(values, from, (size_t)count * sizeof *values);
    for (int64_t first = 0, end; first < count; first = end) {
        bool in_order = true;
        for (end = first + 1; end < count && key_of(values[end]) == key_of(values[first]); end++)
            in_order &= values[end - 1] <= values[end];
        if (!in_order)
            sbi_sort(end - first, values + first);
    }
}

static sbdm_status_t match_quantiles(void *argument, int64_t direction, int worker) {
    job_t *job = argument;
    const int64_t n = job->sets[0]->rows, m = job->sets[1]->rows;
    double *x = job->projections[0] + direction * n, *y = job->projections[1] + direction * m;
    sort(n, x, sbi_worker_block(&job->spares, worker));
    sort(m, y, sbi_worker_block(&job->spares, worker));
    /* What is left of each point, in shares of 1 / nm. */
    int64_t x_left = m, y_left = n;
    double total = 0;
    for (int64_t i = 0, j = 0; i < n;) {
        const int64_t moved = sbi_min(x_left, y_left);
        total += (double)moved * sbi_square(x[i] - y[j]);
        i += x_left == moved;
        j += y_left == moved;
        x_left = x_left == moved ? m : x_left - moved;
        y_left = y_left == moved ? n : y_left - moved;
    }
    job->squares[direction] = total / (double)n / (double)m;
    return SBDM_OK;
}

static void draw_directions(const job_t *job, uint64_t seed, int64_t first, float *normals) {
    const int64_t d = job->sets[0]->columns;
    job->kernels->normals(sbi_counter(seed, SBI_STREAM_DIRECTIONS, first, 0), SBI_PANEL, d,
                          normals);
    for (int64_t v = 0; v < SBI_PANEL; v++) {
        double square = 1e-300;
        for (int64_t k = 0; k < d; k++)
            square += sbi_square(normals[v * d + k]);
        for (int64_t k = 0; k < d; k++)
            job->directions[k * SBI_PANEL + v] = normals[v * d + k] / sqrt(square);
    }
}

static sbdm_status_t slice(sbdm_context_t *context, job_t *job, int64_t directions, uint64_t seed,
                           double *distance) {
    const int64_t d = job->sets[0]->columns, n = job->sets[0]->rows, m = job->sets[1]->rows;
    float *normals = sbi_scratch(context, SBI_PANEL * d, sizeof *normals);
    job->directions = sbi_scratch(context, SBI_PANEL * (d + n + m), sizeof(double));
    if (!normals || !job->directions)
        return SBDM_OUT_OF_MEMORY;
    job->projections[0] = job->directions + SBI_PANEL * d;
    job->projections[1] = job->projections[0] + SBI_PANEL * n;
    SBI_TRY(sbi_per_worker(context, context->threads, BLOCK_ROWS * (d + SBI_PANEL), sizeof(double),
                           &job->work));
    SBI_TRY(sbi_per_worker(context, (int)sbi_min(context->threads, SBI_PANEL), sbi_max(n, m),
                           sizeof(double), &job->spares));
    double total = 0;
    for (int64_t first = 0; first < directions; first += SBI_PANEL) {
        const int64_t count = sbi_min(SBI_PANEL, directions - first);
        draw_directions(job, seed, first, normals);
        SBI_TRY(sbi_parallel(context, sbi_product_is_tuned(job->kernels),
                             2 * sbi_divide_up(sbi_max(n, m), BLOCK_ROWS), project_block, job));
        SBI_TRY(sbi_parallel(context, true, count, match_quantiles, job));
        for (int64_t v = 0; v < count; v++)
            total += job->squares[v];
        SBI_TRY(sbi_progress(context, SBDM_STAGE_DISTANCE, first + count,
                             (double)(first + count) / (double)directions, 0));
    }
    *distance = sqrt(total / (double)directions);
    return isfinite(*distance) ? SBDM_OK
                               : SBI_FAIL(context, SBDM_NOT_FINITE, "the distance overflows");
}

sbdm_status_t sbdm_sliced_wasserstein(sbdm_context_t *context, const sbdm_input_t *x,
                                      const sbdm_input_t *y, int64_t directions, uint64_t seed,
                                      double *distance) {
    SBI_TRY(sbi_require(context, "distance", distance));
    SBI_TRY(sbi_check_input(context, "x", x, SBI_ANY, SBI_ANY));
    SBI_TRY(sbi_check_input(context, "y", y, SBI_ANY, x->columns));
    SBI_TRY(sbi_check_integer(context, "directions", directions, 1, INT32_MAX));
    seed = sbi_take_seed(context, seed, 0);
    job_t job = {sbi_kernels(context->isa), {x, y}, .squares = {0}};
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark, slice(context, &job, directions, seed, distance));
}
