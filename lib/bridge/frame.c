#include "bridge/frame.h"

#include "linalg/product.h"
#include "linalg/shrinkage.h"
#include "linalg/symmetric.h"

#include <float.h>
#include <string.h>

enum {
    BLOCK_ROWS = 256
};

/* A gain below this share of the largest is rounding: the end does not vary along that axis. */
static const double LEAST_GAIN = 1e-14;

/* A coupling far from the Gaussian's leaves a correction of about this share of the end's variance.
 */
static const double CORRECTION_SHARE = 0.1;

/* The rows are float32, so a direction with less of the correlations has only their rounding. */
static const double LEAST_EIGENVALUE = 1e-13;

/* At any scale of the weights, which it gives with the number of rows that they are worth. */
static sbdm_status_t add_squares(sbdm_context_t *context, const sbi_population_t *p, bool all_rows,
                                 double *gram, double *total, double *worth) {
    const int64_t d = p->columns;
    double *block = sbi_scratch(context, BLOCK_ROWS * d, sizeof *block), squares = 0;
    if (!block)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t first = 0; first < p->count; first += BLOCK_ROWS) {
        const int64_t rows = sbi_min(BLOCK_ROWS, p->count - first);
        for (int64_t i = 0; i < rows; i++) {
            const double weight = all_rows || !p->held_out[first + i] ? p->weights[first + i] : 0;
            *total += weight;
            squares += weight * weight;
            for (int64_t k = 0; k < d; k++)
                block[i * d + k] = sqrt(weight) * p->rows[(first + i) * d + k];
        }
        sbi_add_gram(rows, d, block, gram);
        SBI_TRY(
            sbi_progress(context, SBDM_STAGE_TABLE, first, (double)first / (double)p->count, 0));
    }
    *worth = *total * *total / fmax(squares, DBL_MIN);
    return SBDM_OK;
}

static void scale_rows(int64_t d, const double *factors, double *matrix) {
    for (int64_t i = 0; i < d; i++)
        for (int64_t k = 0; k < d; k++)
            matrix[i * d + k] *= factors[i];
}

sbdm_status_t sbi_covariance_root(sbdm_context_t *context, const sbi_population_t *p, bool all_rows,
                                  double copies, double *root) {
    SBI_NO_SPECULATION
    const int64_t d = p->columns;
    double *deviations = sbi_scratch(context, 3 * d, sizeof *deviations), total = 0, worth;
    if (!deviations)
        return SBDM_OUT_OF_MEMORY;
    double *values = deviations + d, *work = values + d;
    memset(root, 0, (size_t)(d * d) * sizeof *root);
    SBI_TRY(add_squares(context, p, all_rows, root, &total, &worth));
    sbi_correlate(d, root, 0, deviations, root);
    SBI_TRY(sbi_eigen(context, d, root, values));
    for (int64_t k = 0; k < d; k++)
        values[k] = fmax(values[k], LEAST_EIGENVALUE * values[d - 1]);
    sbi_shrink_eigenvalues(
        d, worth / copies - (double)sbi_max(1, sbi_feature_count(p->conditioning)), values, work);
    for (int64_t k = 0; k < d; k++)
        values[k] = sqrt(values[k]);
    scale_rows(d, values, root);
    /* Shrinking moves the diagonal a little, and each column must keep its own spread. */
    memset(work, 0, (size_t)d * sizeof *work);
    for (int64_t at = 0; at < d * d; at++)
        work[at % d] += total * root[at] * root[at];
    for (int64_t at = 0; at < d * d; at++)
        root[at] *= deviations[at % d] > 0 ? deviations[at % d] / sqrt(work[at % d]) : 0;
    return SBDM_OK;
}

static void variances_along(int64_t d, const double *axes, const double *root, double *work,
                            double *variances) {
    sbi_dgemm(SBI_PLAIN, SBI_TRANSPOSED, d, d, d, axes, root, work);
    for (int64_t k = 0; k < d; k++)
        variances[k] = sbi_dot(d, work + k * d, work + k * d);
}

/* With RᵀR = B and R A Rᵀ = VᵀΛV, M is (VR)ᵀ φ(Λ) VR. `work` holds two matrices. */
static sbdm_status_t find_axes(sbdm_context_t *context, const double *start, const double *end,
                               double *work, sbi_frame_t *f) {
    const int64_t d = f->dimension;
    double *inner = memset(work, 0, (size_t)(d * d) * sizeof *work), *product = work + d * d,
           *values = f->gains;
    sbi_dgemm(SBI_PLAIN, SBI_TRANSPOSED, d, d, d, start, end, product);
    sbi_add_gram(d, d, product, inner);
    SBI_TRY(sbi_eigen(context, d, inner, values));
    SBI_TRY(sbi_progress(context, SBDM_STAGE_TABLE, d, 1, 0));
    for (int64_t k = 0; k < d; k++)
        values[k] = 1 / sqrt(sqrt(fmax(0, values[k]) + 0.25) + 0.5);
    sbi_dgemm(SBI_PLAIN, SBI_PLAIN, d, d, d, inner, end, product);
    scale_rows(d, values, product);
    sbi_add_gram(d, d, product, f->axes);
    SBI_TRY(sbi_eigen(context, d, f->axes, f->gains));
    return sbi_progress(context, SBDM_STAGE_TABLE, d, 1, 0);
}

static sbdm_status_t fit(sbdm_context_t *context, sbi_arena_t *memory, int64_t d,
                         const double *start, const double *end, double *work, sbi_frame_t *f) {
    double *arrays = sbi_take(context, memory, (2 * d + 3) * d, sizeof *arrays);
    if (!arrays)
        return SBDM_OUT_OF_MEMORY;
    *f = (sbi_frame_t){d,
                       arrays + 3 * d,
                       arrays + (3 + d) * d,
                       .gains = arrays,
                       .start_variances = arrays + d,
                       .end_variances = arrays + 2 * d};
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

sbdm_status_t sbi_frames_fit(sbdm_context_t *context, sbi_arena_t *memory, int64_t d,
                             double *const roots[2], sbi_frame_t frames[2]) {
    double *work = sbi_scratch(context, 2 * d * d, sizeof *work);
    if (!work)
        return SBDM_OUT_OF_MEMORY;
    for (int side = 0; side < 2; side++)
        SBI_TRY(fit(context, memory, d, roots[side], roots[1 - side], work, &frames[side]));
    return sbi_frames_link(context, memory, frames);
}

/* Not by BLAS, whose rounding can depend on its threads: a file does not hold the turns. */
static sbdm_status_t link_axis(void *argument, int64_t k, int worker) {
    (void)worker;
    const sbi_frame_t *frames = argument;
    const int64_t d = frames->dimension;
    sbi_add_row_product(d, d, frames[0].axes + k * d, frames[1].transposed, frames[0].turn + k * d);
    for (int64_t j = 0; j < d; j++)
        frames[1].turn[j * d + k] = frames[0].turn[k * d + j];
    return SBDM_OK;
}

sbdm_status_t sbi_frames_link(sbdm_context_t *context, sbi_arena_t *memory, sbi_frame_t frames[2]) {
    const int64_t d = frames->dimension;
    frames[0].turn = sbi_take(context, memory, 2 * d * d, sizeof(double));
    if (!frames[0].turn)
        return SBDM_OUT_OF_MEMORY;
    frames[1].turn = frames[0].turn + d * d;
    return sbi_parallel(context, d > BLOCK_ROWS, d, link_axis, frames);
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

sbdm_status_t sbi_turn_init(sbdm_context_t *context, const sbi_frame_t *from, int workers,
                            int64_t most_rows, sbi_turn_t *turn) {
    const int64_t d = from->dimension, padded = sbi_round_up(d, SBI_PANEL);
    *turn = (sbi_turn_t){from, sbi_kernels(context->isa),
                         .packed = sbi_scratch(context, d * padded, sizeof(float))};
    if (!turn->packed)
        return SBDM_OUT_OF_MEMORY;
    const sbi_strides_t strides = sbi_packed_strides(turn->kernels, d, d);
    for (int64_t k = 0; k < d; k++)
        for (int64_t j = 0; j < d; j++)
            turn->packed[sbi_offset(strides, k, j)] = (float)from->turn[k * d + j];
    return sbi_per_worker(context, workers, (most_rows + 4) * padded, sizeof(float), &turn->work);
}

void sbi_turn(const sbi_turn_t *turn, int worker, int64_t rows, const float *given, float *turned) {
    const int64_t d = turn->from->dimension, padded = sbi_round_up(d, SBI_PANEL);
    void *work = sbi_worker_block(&turn->work, worker);
    if (!sbi_product_is_tuned(turn->kernels)) {
        for (int64_t i = 0; i < rows; i++) {
            double *sums = memset(work, 0, (size_t)d * sizeof *sums);
            sbi_widen(d, given + i * d, sums + d);
            sbi_add_row_product(d, d, sums + d, turn->from->turn, sums);
            sbi_narrow(d, sums, turned + i * d);
        }
        return;
    }
    sbi_product(turn->kernels,
                &(sbi_product_t){.rows = rows,
                                 .depth = d,
                                 .panels = padded / SBI_PANEL,
                                 .a = given,
                                 .a_row = d,
                                 .a_depth = 1,
                                 .b = turn->packed,
                                 .b_strides = sbi_packed_strides(turn->kernels, d, d),
                                 .c = work,
                                 .c_strides = {padded, SBI_PANEL}});
    for (int64_t i = 0; i < rows; i++)
        memcpy(turned + i * d, (float *)work + i * padded, (size_t)d * sizeof *turned);
}

/* The Gaussian bridge's, kept from 0 by the shortest step. */
static double variance_at(const sbi_frame_t *f, int64_t k, double s) {
    const double left = 1 - s, start = f->start_variances[k];
    return left * left * start + s * s * f->end_variances[k] +
           s * left * (2 * f->gains[k] * start + 1) + fmin(f->clock.first_step, f->clock.last_step);
}

/* A linear drift that takes the variance along V has the slope (V′ − 1)/2V. What a deficit changes
 * in that is taken at the middle of the step. */
void sbi_frame_slopes(const sbi_frame_t *f, const sbi_departure_t *departure, double s, double step,
                      float *slopes) {
    const double middle = s + step / 2, left = 1 - middle;
    for (int64_t k = 0; k < f->dimension; k++) {
        double slope = (f->gains[k] - 1) / sbi_frame_growth(f, k, s);
        if (departure) {
            const double start = f->start_variances[k], deficit = departure->deficits[k],
                         variance = variance_at(f, k, middle);
            const double rise = 2 * (middle * f->end_variances[k] - left * start) +
                                (left - middle) * (2 * f->gains[k] * start + 1) - 1;
            const double extra = (rise - 2 * (left - middle) * deficit) /
                                     (2 * (variance - 2 * middle * left * deficit)) -
                                 rise / (2 * variance);
            slope += extra * (1 + step * (slope + extra / 2));
        }
        slopes[k] = (float)slope;
    }
}

/* They undo the paths' variance. */
void sbi_frame_input_scales(const sbi_frame_t *f, const sbi_departure_t *departure, double s,
                            float *scales) {
    for (int64_t k = 0; k < f->dimension; k++)
        scales[k] =
            1 / sqrtf((float)(variance_at(f, k, s) - 2 * s * (1 - s) * departure->deficits[k]));
}

/* They are the spread of the regression's target. That is M/(g (1 − s)) under the Gaussian bridge,
 * and so 0 along a constant axis. Wider paths add to it at both ends. */
void sbi_frame_output_scales(const sbi_frame_t *f, const sbi_departure_t *departure, double s,
                             float *scales) {
    const double left = 1 - s, ends = 1 / (4 * (s + f->clock.first_step) * left);
    for (int64_t k = 0; k < f->dimension; k++) {
        const double width = departure->widths[k];
        scales[k] = sqrtf((float)(f->gains[k] / (sbi_frame_growth(f, k, s) * left) +
                                  CORRECTION_SHARE * f->end_variances[k] +
                                  ends * width * width / (1 + width)));
    }
}
