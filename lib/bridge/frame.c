#include "bridge/frame.h"

#include "linalg/product.h"
#include "linalg/symmetric.h"

#include <string.h>

enum {
    BLOCK_ROWS = 256
};

/* A gain below this share of the largest is rounding: the end does not vary along that axis. */
static const double LEAST_GAIN = 1e-14;

/* A coupling far from the Gaussian's leaves a correction of about this share of the end's variance.
 */
static const double CORRECTION_SHARE = 0.1;

static void find_covariance(const sbi_population_t *p, double *block, double *covariance) {
    const int64_t d = p->columns;
    for (int64_t first = 0; first < p->count; first += BLOCK_ROWS) {
        const int64_t rows = sbi_min(BLOCK_ROWS, p->count - first);
        for (int64_t i = 0; i < rows; i++)
            for (int64_t k = 0; k < d; k++)
                block[i * d + k] = sqrt(p->weights[first + i]) * p->rows[(first + i) * d + k];
        sbi_add_gram(rows, d, block, covariance);
    }
}

static void scale_rows(int64_t d, const double *factors, double *matrix) {
    for (int64_t i = 0; i < d; i++)
        for (int64_t k = 0; k < d; k++)
            matrix[i * d + k] *= factors[i];
}

static void variances_along(int64_t d, const double *axes, const double *covariance, double *work,
                            double *variances) {
    sbi_dgemm(SBI_PLAIN, SBI_PLAIN, d, d, d, axes, covariance, work);
    for (int64_t k = 0; k < d; k++)
        variances[k] = fmax(0, sbi_dot(d, work + k * d, axes + k * d));
}

/* With RᵀR = B and R A Rᵀ = VᵀΛV, M is (VR)ᵀ φ(Λ) VR. `work` holds three matrices. */
static sbdm_status_t find_axes(sbdm_context_t *context, const double *start, const double *end,
                               double *work, sbi_frame_t *f) {
    const int64_t d = f->dimension;
    double *root = work, *inner = work + d * d, *product = work + 2 * d * d, *values = f->gains;
    memcpy(root, end, (size_t)(d * d) * sizeof *root);
    SBI_TRY(sbi_eigen(context, d, root, values));
    for (int64_t k = 0; k < d; k++)
        values[k] = sqrt(fmax(0, values[k]));
    scale_rows(d, values, root);
    sbi_dgemm(SBI_PLAIN, SBI_PLAIN, d, d, d, root, start, product);
    sbi_dgemm(SBI_PLAIN, SBI_TRANSPOSED, d, d, d, product, root, inner);
    SBI_TRY(sbi_eigen(context, d, inner, values));
    for (int64_t k = 0; k < d; k++)
        values[k] = 1 / sqrt(sqrt(fmax(0, values[k]) + 0.25) + 0.5);
    sbi_dgemm(SBI_PLAIN, SBI_PLAIN, d, d, d, inner, root, product);
    scale_rows(d, values, product);
    sbi_add_gram(d, d, product, f->axes);
    return sbi_eigen(context, d, f->axes, f->gains);
}

static sbdm_status_t fit(sbdm_context_t *context, sbi_arena_t *memory, int64_t d,
                         const double *start, const double *end, double *work, sbi_frame_t *f) {
    double *arrays = sbi_take(context, memory, (2 * d + 3) * d, sizeof *arrays);
    if (!arrays)
        return SBDM_OUT_OF_MEMORY;
    *f = (sbi_frame_t){d,      arrays + 3 * d, arrays + (3 + d) * d,
                       arrays, arrays + d,     .end_variances = arrays + 2 * d};
    SBI_TRY(find_axes(context, start, end, work, f));
    variances_along(d, f->axes, start, work, f->start_variances);
    variances_along(d, f->axes, end, work, f->end_variances);
    double mean_gain = 0, mean_variance = 0;
    for (int64_t k = 0; k < d; k++) {
        if (f->gains[k] <= LEAST_GAIN * f->gains[d - 1])
            f->gains[k] = f->end_variances[k] = 0;
        mean_gain += f->gains[k] / (double)d;
        mean_variance += f->end_variances[k] / (double)d;
        for (int64_t j = 0; j < d; j++)
            f->transposed[j * d + k] = f->axes[k * d + j];
    }
    /* Paths fan out within 1/M of the start, and feel the end's shape within its variance of it.
     * No scale counts for more than the whole way. */
    f->clock = sbi_clock(1 / fmax(mean_gain, 1), mean_variance);
    return SBDM_OK;
}

sbdm_status_t sbi_frames_fit(sbdm_context_t *context, sbi_arena_t *memory,
                             const sbi_population_t populations[2], sbi_frame_t frames[2]) {
    const int64_t d = populations[0].columns;
    double *covariances = sbi_scratch(context, 2 * d * d, sizeof *covariances);
    double *work = sbi_scratch(context, sbi_max(3 * d, BLOCK_ROWS) * d, sizeof *work);
    if (!covariances || !work)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t side = 0; side < 2; side++)
        find_covariance(&populations[side], work, covariances + side * d * d);
    for (int64_t side = 0; side < 2; side++)
        SBI_TRY(fit(context, memory, d, covariances + side * d * d,
                    covariances + (1 - side) * d * d, work, &frames[side]));
    return SBDM_OK;
}

void sbi_frame_enter(const sbi_frame_t *f, const double *plain, float *rotated, double *work) {
    memset(work, 0, (size_t)f->dimension * sizeof *work);
    sbi_add_row_product(f->dimension, f->dimension, plain, f->transposed, work);
    sbi_narrow(f->dimension, work, rotated);
}

void sbi_frame_leave(const sbi_frame_t *f, const float *rotated, double *plain, double *work) {
    sbi_widen(f->dimension, rotated, work);
    memset(plain, 0, (size_t)f->dimension * sizeof *plain);
    sbi_add_row_product(f->dimension, f->dimension, work, f->axes, plain);
}

typedef struct {
    const sbi_frame_t *frame;
    const sbdm_input_t *rows;
    float *rotated;
    sbi_per_worker_t work;
} rotation_t;

static sbdm_status_t rotate_block(void *argument, int64_t block, int worker) {
    const rotation_t *job = argument;
    const int64_t d = job->frame->dimension;
    double *row = sbi_worker_block(&job->work, worker);
    for (int64_t i = block * BLOCK_ROWS; i < sbi_min((block + 1) * BLOCK_ROWS, job->rows->rows);
         i++) {
        sbi_read_row(job->rows, i, row);
        sbi_frame_enter(job->frame, row, job->rotated + i * d, row + d);
    }
    return SBDM_OK;
}

sbdm_status_t sbi_frame_enter_all(sbdm_context_t *context, const sbi_frame_t *frame,
                                  const sbdm_input_t *rows, float *rotated) {
    rotation_t job = {frame, rows, rotated, {0}};
    sbi_mark_t mark = sbi_scratch_begin(context);
    SBI_TRY(
        sbi_per_worker(context, context->threads, 2 * frame->dimension, sizeof(double), &job.work));
    return sbi_scratch_end(
        context, mark,
        sbi_parallel(context, true, sbi_divide_up(rows->rows, BLOCK_ROWS), rotate_block, &job));
}

/* The input scale undoes the path's variance. The output scale is the spread of the regression's
 * target, which is M/(g (1 − s)) under the Gaussian bridge, and so 0 along a constant axis. */
void sbi_frame_terms(const sbi_frame_t *f, double s, sbi_frame_terms_t terms) {
    SBI_NO_SPECULATION
    const double left = 1 - s, floor = fmin(f->clock.first_step, f->clock.last_step);
    for (int64_t k = 0; k < f->dimension; k++) {
        const double gain = f->gains[k], start = f->start_variances[k], end = f->end_variances[k];
        const double per_growth = 1 / sbi_frame_growth(f, k, s);
        const double variance =
            left * left * start + s * s * end + s * left * (2 * gain * start + 1);
        terms.slopes[k] = (float)((gain - 1) * per_growth);
        terms.input_scales[k] = 1 / sqrtf((float)(variance + floor));
        terms.output_scales[k] = sqrtf((float)(gain * per_growth / left + CORRECTION_SHARE * end));
    }
}
