/* A mixture's log-density, and draws from it. */
#include "core/matrix.h"
#include "linalg/product.h"
#include "mixture/mixture_private.h"
#include "random/noise.h"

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

double sbi_mixture_log_density(const sbdm_mixture_t *mixture, const double *point, double *work) {
    const int64_t d = mixture->dimension;
    double peak = -DBL_MAX, total = 0, *shares = work, *offset = work + mixture->components;
    for (int64_t k = 0; k < mixture->components; k++) {
        for (int64_t j = 0; j < d; j++)
            offset[j] = point[j] - mixture->means[k * d + j];
        shares[k] = mixture->log_heights[k];
        for (int64_t i = 0; i < d; i++)
            shares[k] -= 0.5 * sbi_square(sbi_dot(d, mixture->roots + (k * d + i) * d, offset));
        peak = mixture->weights[k] > 0 && shares[k] > peak ? shares[k] : peak;
    }
    for (int64_t k = 0; k < mixture->components; k++)
        total += shares[k] = mixture->weights[k] > 0 && shares[k] - peak > -SBI_NEGLIGIBLE_NATS
                                 ? mixture->weights[k] * exp(shares[k] - peak)
                                 : 0;
    for (int64_t k = 0; total > 0 && k < mixture->components; k++)
        shares[k] /= total;
    return peak + sbi_log(total);
}

static sbdm_status_t score_block(void *argument, int64_t block, int worker) {
    const density_t *job = argument;
    for (int64_t i = block * BLOCK_ROWS; i < sbi_min((block + 1) * BLOCK_ROWS, job->points->rows);
         i++) {
        double *point = sbi_worker_block(&job->work, worker);
        sbi_read_row(job->points, i, point);
        const double value =
            sbi_mixture_log_density(job->mixture, point, point + job->points->columns);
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
        sbi_per_worker(context, context->threads, mixture->dimension + sbi_mixture_work(mixture),
                       sizeof(double), &job.work);
    if (status == SBDM_OK)
        status =
            sbi_parallel(context, true, sbi_divide_up(points->rows, BLOCK_ROWS), score_block, &job);
    return sbi_scratch_end(context, mark, status);
}

int64_t sbi_pick_component(const sbdm_mixture_t *mixture, const double *shares, double uniform) {
    int64_t k = 0;
    while (k + 1 < mixture->components && uniform >= shares[k])
        uniform -= shares[k++];
    return k;
}

/* With RᵀR the inverse of Σ, the noise times RΣ has the covariance Σ. */
void sbi_add_component_noise(const sbdm_mixture_t *mixture, int64_t component, double scale,
                             const float *noise, double *work, double *point) {
    const int64_t d = mixture->dimension;
    for (int64_t i = 0; i < d; i++) {
        work[i] = scale * noise[i];
        work[d + i] = 0;
    }
    sbi_add_row_product(d, d, work, mixture->roots + component * d * d, work + d);
    sbi_add_row_product(d, d, work + d, mixture->covariances + component * d * d, point);
}

sbdm_status_t sbi_mixture_draw(sbdm_context_t *context, const sbdm_mixture_t *mixture,
                               uint64_t seed, int64_t count, double **points) {
    const int64_t d = mixture->dimension;
    float *noise = sbi_scratch(context, count * d, sizeof *noise);
    if (!noise ||
        !(*points = sbi_scratch(context, count * d + sbi_mixture_work(mixture), sizeof **points)))
        return SBDM_OUT_OF_MEMORY;
    sbi_kernels(context->isa)->normals(sbi_counter(seed, SBI_STREAM_START, 0, 0), count, d, noise);
    for (int64_t i = 0; i < count; i++) {
        const int64_t k = sbi_pick_component(
            mixture, mixture->weights,
            sbi_uniform((uint32_t)((sbi_mix(seed) + (uint64_t)i) * SBI_GOLDEN >> 32)));
        sbi_add_component_noise(
            mixture, k, 1, noise + i * d, *points + count * d,
            memcpy(*points + i * d, mixture->means + k * d, (size_t)d * sizeof **points));
    }
    return SBDM_OK;
}
