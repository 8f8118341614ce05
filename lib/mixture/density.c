/* A mixture's log-density. */
#include "core/matrix.h"
#include "linalg/product.h"
#include "mixture/mixture_private.h"

#include <float.h>
#include <math.h>

enum {
    BLOCK_ROWS = 64
};

typedef struct {
    sbdm_context_t *context;
    const sbdm_mixture_t *mixture;
    const sbdm_input_t *points;
    const sbdm_output_t *log_density;
    sbi_per_worker_t work;
} density_t;

static double log_density_at(const sbdm_mixture_t *m, const sbdm_input_t *points, int64_t row,
                             double *offset) {
    const int64_t d = m->dimension;
    double peak = -DBL_MAX, total = 0;
    for (int64_t k = 0; k < m->components; k++) {
        for (int64_t j = 0; j < d; j++)
            offset[j] = sbi_element(points, row, j) - m->means[k * d + j];
        double value = sbi_log(m->weights[k]) + m->log_heights[k];
        for (int64_t i = 0; i < d; i++)
            value -= 0.5 * sbi_square(sbi_dot(d, m->roots + (k * d + i) * d, offset));
        total = value > peak ? total * exp(peak - value) + 1 : total + exp(value - peak);
        peak = fmax(peak, value);
    }
    return peak + log(total);
}

static sbdm_status_t score_block(void *argument, int64_t block, int worker) {
    const density_t *job = argument;
    for (int64_t i = block * BLOCK_ROWS; i < sbi_min((block + 1) * BLOCK_ROWS, job->points->rows);
         i++) {
        const double value =
            log_density_at(job->mixture, job->points, i, sbi_worker_block(&job->work, worker));
        SBI_TRY(sbi_write_row(job->context, job->log_density, i, &value));
    }
    return SBDM_OK;
}

sbdm_status_t sbdm_mixture_log_density(sbdm_context_t *context, const sbdm_mixture_t *mixture,
                                       const sbdm_input_t *points,
                                       const sbdm_output_t *log_density) {
    SBI_TRY(sbi_require(context, "mixture", mixture));
    SBI_TRY(sbi_check_input(context, "points", points, SBI_ANY, mixture->dimension));
    SBI_TRY(sbi_check_output(context, "log_density", log_density, points->rows, 1));
    density_t job = {context, mixture, points, log_density, {0}};
    sbi_mark_t mark = sbi_scratch_begin(context);
    sbdm_status_t status =
        sbi_per_worker(context, context->threads, mixture->dimension, sizeof(double), &job.work);
    if (status == SBDM_OK)
        status =
            sbi_parallel(context, true, sbi_divide_up(points->rows, BLOCK_ROWS), score_block, &job);
    return sbi_scratch_end(context, mark, status);
}
