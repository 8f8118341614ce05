/* A Gaussian mixture from its parameters. */
#include "mixture/mixture_private.h"

#include "core/matrix.h"
#include "linalg/symmetric.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* In a correlation. It allows for a covariance that was summed in float32. */
static const double MOST_ASYMMETRY = 1e-5;

sbdm_status_t sbi_precision_root(sbdm_context_t *context, int64_t d, double *matrix, double *work,
                                 double *log_height) {
    double *units = work, *values = work + d;
    *log_height = 0;
    for (int64_t i = 0; i < d; i++) {
        units[i] = sqrt(matrix[i * d + i]);
        *log_height -= log(units[i] * sqrt(2 * SBI_PI));
    }
    for (int64_t i = 0; isfinite(*log_height) && i < d * d; i++)
        matrix[i] = matrix[i] / units[i / d] / units[i % d];
    if (isfinite(*log_height))
        SBI_TRY(sbi_eigen(context, d, matrix, values));
    if (!isfinite(*log_height) || !(values[0] > 0)) {
        *log_height = NAN;
        return SBDM_OK;
    }
    for (int64_t i = 0; i < d; i++) {
        *log_height -= 0.5 * log(values[i]);
        for (int64_t j = 0; j < d; j++)
            matrix[i * d + j] /= sqrt(values[i]) * units[j];
    }
    return SBDM_OK;
}

static sbdm_status_t read_covariance(sbdm_context_t *context, const sbdm_input_t *covariances,
                                     int64_t k, sbdm_mixture_t *mixture) {
    const int64_t d = mixture->dimension;
    double *matrix = mixture->axes + k * d * d, *variances = mixture->variances + k * d;
    for (int64_t i = 0; i < d; i++)
        sbi_read_row(covariances, k * d + i, matrix + i * d);
    for (int64_t i = 0; i < d; i++)
        for (int64_t j = 0; j < i; j++)
            if (fabs(matrix[i * d + j] - matrix[j * d + i]) >
                MOST_ASYMMETRY * sqrt(fabs(matrix[i * d + i] * matrix[j * d + j])))
                return SBI_REFUSE(context,
                                  "covariance %" PRId64 " is not symmetric at row %" PRId64
                                  ", column %" PRId64 " (counting from 0)",
                                  k, i, j);
    const size_t bytes = (size_t)(d * d) * sizeof *matrix;
    memcpy(mixture->covariances + k * d * d, matrix, bytes);
    /* The variances have a spare row, so that two are free here. */
    SBI_TRY(sbi_precision_root(context, d, memcpy(mixture->roots + k * d * d, matrix, bytes),
                               variances, &mixture->log_heights[k]));
    if (isnan(mixture->log_heights[k]))
        return SBI_REFUSE(context,
                          "covariance %" PRId64 " (counting from 0) is not positive definite", k);
    SBI_TRY(sbi_eigen(context, d, matrix, variances));
    for (int64_t i = 0; i < d; i++)
        variances[i] = fmax(variances[i], 0);
    return SBDM_OK;
}

static sbdm_status_t read_parameters(sbdm_context_t *context, const sbdm_input_t *weights,
                                     const sbdm_input_t *means, const sbdm_input_t *covariances,
                                     sbdm_mixture_t *m) {
    const int64_t count = m->components = means->rows, d = m->dimension = means->columns;
    m->weights = sbi_take(context, &m->memory, count * (2 + 2 * d + 3 * d * d) + d, sizeof(double));
    if (!m->weights)
        return SBDM_OUT_OF_MEMORY;
    m->log_heights = m->weights + count;
    m->means = m->log_heights + count;
    m->covariances = m->means + count * d;
    m->roots = m->covariances + count * d * d;
    m->axes = m->roots + count * d * d;
    m->variances = m->axes + count * d * d;
    double total;
    SBI_TRY(sbi_read_weights(context, "weights", weights, count, m->weights, &total));
    for (int64_t k = 0; k < count; k++) {
        sbi_read_row(means, k, m->means + k * d);
        SBI_TRY(read_covariance(context, covariances, k, m));
    }
    return SBDM_OK;
}

sbdm_status_t sbdm_mixture_create(sbdm_context_t *context, const sbdm_input_t *weights,
                                  const sbdm_input_t *means, const sbdm_input_t *covariances,
                                  sbdm_mixture_t **result) {
    if (result)
        *result = NULL;
    SBI_TRY(sbi_require(context, "mixture", result));
    SBI_TRY(sbi_check_input(context, "means", means, SBI_ANY, SBI_ANY));
    SBI_TRY(sbi_check_input(context, "covariances", covariances, means->rows * means->columns,
                            means->columns));
    SBI_TRY(sbi_check_integer(context, "the number of columns", means->columns, 1, SBI_MAX_ORDER));
    sbdm_mixture_t *mixture = sbi_new_handle(context, sizeof *mixture);
    if (!mixture)
        return SBDM_OUT_OF_MEMORY;
    const sbdm_status_t status = read_parameters(context, weights, means, covariances, mixture);
    if (status == SBDM_OK)
        *result = mixture;
    else
        sbdm_mixture_destroy(mixture);
    return status;
}

void sbdm_mixture_destroy(sbdm_mixture_t *mixture) {
    if (mixture)
        sbi_arena_free(&mixture->memory);
}

int64_t sbdm_mixture_components(const sbdm_mixture_t *mixture) {
    return mixture ? mixture->components : 0;
}

int64_t sbdm_mixture_columns(const sbdm_mixture_t *mixture) {
    return mixture ? mixture->dimension : 0;
}

sbdm_status_t sbdm_mixture_parameters(sbdm_context_t *context, const sbdm_mixture_t *mixture,
                                      const sbdm_output_t *weights, const sbdm_output_t *means,
                                      const sbdm_output_t *covariances) {
    SBI_TRY(sbi_require(context, "mixture", mixture));
    const sbdm_mixture_t *m = mixture;
    if (weights)
        SBI_TRY(sbi_write_table(context, "weights", weights, m->components, 1, m->weights));
    if (means)
        SBI_TRY(sbi_write_table(context, "means", means, m->components, m->dimension, m->means));
    return covariances ? sbi_write_table(context, "covariances", covariances,
                                         m->components * m->dimension, m->dimension, m->covariances)
                       : SBDM_OK;
}
