/* A Gaussian mixture from its parameters. */
#include "score/mixture.h"

#include "core/matrix.h"
#include "linalg/symmetric.h"

#include <inttypes.h>
#include <math.h>

static sbdm_status_t read_covariance(sbdm_context_t *context, const sbdm_input_t *covariances,
                                     int64_t k, sbdm_mixture_t *mixture) {
    const int64_t d = mixture->dimension;
    double *matrix = mixture->axes + k * d * d, *variances = mixture->variances + k * d;
    for (int64_t i = 0; i < d; i++)
        sbi_read_row(covariances, k * d + i, matrix + i * d);
    for (int64_t i = 0; i < d; i++)
        for (int64_t j = 0; j < i; j++)
            if (fabs(matrix[i * d + j] - matrix[j * d + i]) >
                1e-5 * sqrt(fabs(matrix[i * d + i] * matrix[j * d + j])))
                return SBI_REFUSE(context,
                                  "covariance %" PRId64 " is not symmetric at row %" PRId64
                                  ", column %" PRId64,
                                  k, i, j);
    SBI_TRY(sbi_eigen(context, d, matrix, variances));
    if (!(variances[0] > 0))
        return SBI_REFUSE(
            context, "covariance %" PRId64 " is not positive definite: it has the eigenvalue %g", k,
            variances[0]);
    return SBDM_OK;
}

static sbdm_status_t read_parameters(sbdm_context_t *context, const sbdm_input_t *weights,
                                     const sbdm_input_t *means, const sbdm_input_t *covariances,
                                     sbdm_mixture_t *m) {
    const int64_t count = m->components = means->rows, d = m->dimension = means->columns;
    m->weights = sbi_take(context, &m->memory, count, sizeof(double));
    m->means = sbi_take(context, &m->memory, count * d, sizeof(double));
    m->variances = sbi_take(context, &m->memory, count * d, sizeof(double));
    m->axes = sbi_take(context, &m->memory, count * d * d, sizeof(double));
    if (!m->weights || !m->means || !m->variances || !m->axes)
        return SBDM_OUT_OF_MEMORY;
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
