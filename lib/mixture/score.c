/* A mixture's score at noising time t, when component k is N(a μ_k, a² Σ_k + s² I).
 * With w_k its share of a point and g_k its own score there,
 *
 *     ∇log p = Σ w_k g_k = g        ∇²log p = Σ w_k (g_k g_kᵀ − precision_k) − g gᵀ
 */
#include "core/matrix.h"
#include "core/sized.h"
#include "linalg/product.h"
#include "mixture/mixture_private.h"
#include "process/ou.h"

#include <string.h>

typedef struct {
    const sbdm_mixture_t *mixture;
    sbi_ou_t at;
    double *log_heights; /* of each weighted component at its mean */
    double *shares;
    double *gradients; /* components × dimension */
    double *point;
    double *vector;
    double *score;
    double *curvature;
} work_t;

static int64_t work_doubles(const sbdm_mixture_t *m) {
    return m->components * (m->dimension + 2) + 4 * m->dimension;
}

static work_t lay_out(const sbdm_mixture_t *m, double *memory) {
    const int64_t d = m->dimension;
    double *vectors = memory + m->components * (d + 2);
    return (work_t){
        m,       {0, 0},      memory,          memory + m->components, memory + 2 * m->components,
        vectors, vectors + d, vectors + 2 * d, vectors + 3 * d};
}

static double variance(const work_t *w, int64_t k, int64_t axis) {
    return sbi_square(w->at.a) * w->mixture->variances[k * w->mixture->dimension + axis] +
           sbi_square(w->at.s);
}

static void set_time(work_t *w, double time) {
    w->at = sbi_ou_at(time);
    for (int64_t k = 0; k < w->mixture->components; k++) {
        w->log_heights[k] = sbi_log(w->mixture->weights[k]);
        for (int64_t i = 0; i < w->mixture->dimension; i++)
            w->log_heights[k] -= 0.5 * log(2 * SBI_PI * variance(w, k, i));
    }
}

/* sum += scale · precision_k · vector */
static void add_precision_times(const work_t *w, int64_t k, double scale, double *sum) {
    const int64_t d = w->mixture->dimension;
    for (int64_t i = 0; i < d; i++) {
        const double *axis = w->mixture->axes + (k * d + i) * d;
        const double along = scale * sbi_dot(d, axis, w->vector) / variance(w, k, i);
        sbi_add_row_product(1, d, &along, axis, sum);
    }
}

/* Fills the shares, gradients and score at the point. */
static void visit(const work_t *w) {
    const int64_t count = w->mixture->components, d = w->mixture->dimension;
    memset(w->gradients, 0, (size_t)(count * d) * sizeof(double));
    double largest = -INFINITY, total = 0;
    for (int64_t k = 0; k < count; k++) {
        for (int64_t j = 0; j < d; j++)
            w->vector[j] = w->point[j] - w->at.a * w->mixture->means[k * d + j];
        add_precision_times(w, k, -1, w->gradients + k * d);
        w->shares[k] = w->log_heights[k] + 0.5 * sbi_dot(d, w->vector, w->gradients + k * d);
        largest = fmax(largest, w->shares[k]);
    }
    for (int64_t k = 0; k < count; k++)
        total += w->shares[k] = exp(w->shares[k] - largest);
    for (int64_t k = 0; k < count; k++)
        w->shares[k] /= total;
    memset(w->score, 0, (size_t)d * sizeof(double));
    sbi_add_row_product(count, d, w->shares, w->gradients, w->score);
}

/* After a visit: the curvature becomes ∇²log p · vector. */
static void bend(const work_t *w) {
    const int64_t d = w->mixture->dimension;
    const double mean_slope = sbi_dot(d, w->score, w->vector);
    memset(w->curvature, 0, (size_t)d * sizeof(double));
    for (int64_t k = 0; k < w->mixture->components; k++) {
        const double *gradient = w->gradients + k * d;
        const double along = w->shares[k] * (sbi_dot(d, gradient, w->vector) - mean_slope);
        sbi_add_row_product(1, d, &along, gradient, w->curvature);
        add_precision_times(w, k, -w->shares[k], w->curvature);
    }
}

static sbdm_status_t run(const sbdm_mixture_t *mixture, const sbdm_batch_t *given, bool gradient) {
    sbdm_batch_t own = {.size = sizeof own};
    const sbdm_batch_t *batch = &own;
    if (!mixture || !given || !sbi_sized_copy(given, &own) || !batch->times || !batch->inputs ||
        !batch->outputs || !batch->scratch || batch->input_columns != mixture->dimension ||
        batch->output_columns != mixture->dimension ||
        (gradient && (!batch->cotangents || !batch->input_gradients)))
        return SBDM_INVALID_ARGUMENT;
    const int64_t d = mixture->dimension;
    work_t w = lay_out(mixture, batch->scratch);
    for (int64_t i = 0; i < batch->rows; i++) {
        if (i == 0 || batch->times[i] != batch->times[i - 1])
            set_time(&w, batch->times[i]);
        sbi_widen(d, batch->inputs + i * d, w.point);
        visit(&w);
        for (int64_t j = 0; j < d; j++)
            batch->outputs[i * d + j] = (float)(2 * (w.score[j] + w.point[j]));
        if (!gradient)
            continue;
        sbi_widen(d, batch->cotangents + i * d, w.vector);
        bend(&w);
        for (int64_t j = 0; j < d; j++)
            batch->input_gradients[i * d + j] = (float)(2 * (w.curvature[j] + w.vector[j]));
    }
    return SBDM_OK;
}

static sbdm_status_t evaluate(const void *instance, const sbdm_batch_t *batch) {
    return run(instance, batch, false);
}

static sbdm_status_t input_gradient(const void *instance, const sbdm_batch_t *batch) {
    return run(instance, batch, true);
}

static sbdm_status_t scratch_size(const void *instance, int64_t rows, size_t *bytes) {
    (void)rows;
    if (!instance || !bytes)
        return SBDM_INVALID_ARGUMENT;
    *bytes = (size_t)work_doubles(instance) * sizeof(double);
    return SBDM_OK;
}

/* The mixture is its own instance, so this only checks the shape. */
static sbdm_status_t create(sbdm_context_t *context, void *user, const sbdm_shape_t *shape,
                            void **instance) {
    const sbdm_mixture_t *mixture = user;
    SBI_TRY(sbi_require(context, "mixture", mixture));
    SBI_TRY(sbi_require(context, "shape", shape));
    SBI_TRY(sbi_require(context, "instance", instance));
    SBI_TRY(sbi_check_integer(context, "columns", shape->inputs, mixture->dimension,
                              mixture->dimension));
    SBI_TRY(sbi_check_integer(context, "condition_columns", shape->conditions, 0, 0));
    *instance = user;
    return SBDM_OK;
}

sbdm_status_t sbdm_mixture_approximator(sbdm_context_t *context, const sbdm_mixture_t *mixture,
                                        sbdm_approximator_t *approximator) {
    SBI_TRY(sbi_require(context, "mixture", mixture));
    const sbdm_approximator_t slots = {.size = sizeof slots,
                                       .user = (void *)mixture,
                                       .concurrent = 1,
                                       .evaluate = evaluate,
                                       .create = create,
                                       .scratch_size = scratch_size,
                                       .input_gradient = input_gradient};
    return sbi_sized_write(context, "approximator", &slots, approximator);
}
