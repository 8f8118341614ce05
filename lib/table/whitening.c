/* Takes out the linear trend in the condition, and decorrelates what is left. */
#include "linalg/product.h"
#include "linalg/symmetric.h"
#include "table/stages.h"

enum {
    ROWS_PER_TREND_TERM = 30,
    MOST_TREND_TERMS = 2048,
};

/* A trend smears a column's edges and lattice, so it must explain this share of the variance. It
 * is there for a spread too small, beside the condition's effect, for the network to resolve. */
static const double LEAST_EXPLAINED = 0.75;

/* Keeps one-hot conditions, whose columns sum to a constant, solvable. */
static const double RIDGE = 1e-8;

/* Standardised columns do not vary in a direction with less variance than this. */
static const double LEAST_VARIANCE = 1e-12;

/* The mean products of [row, first `extra` columns of its condition], with any trend taken out. */
static double *second_moments(sbdm_context_t *context, const sbi_transform_t *t,
                              const sbdm_input_t *data, sbi_features_t condition, int64_t extra) {
    const int64_t order = t->varying.count + extra;
    double *moments = sbi_scratch(context, order * order, sizeof *moments);
    double *block = sbi_scratch(context, SBI_BLOCK_ROWS * order, sizeof *block);
    double *work = sbi_scratch(context, t->columns, sizeof *work);
    if (!moments || !block || !work)
        return NULL;
    for (int64_t first = 0; first < data->rows; first += SBI_BLOCK_ROWS) {
        const int64_t rows = sbi_min(SBI_BLOCK_ROWS, data->rows - first);
        for (int64_t i = 0; i < rows; i++) {
            const float *features = sbi_feature_row(condition, first + i);
            sbi_after_trend(t, data, first + i, features, block + i * order, work);
            sbi_widen(extra, features, block + i * order + t->varying.count);
        }
        sbi_add_gram(rows, order, block, moments);
    }
    for (int64_t i = 0; i < order * order; i++)
        moments[i] /= (double)data->rows;
    return moments;
}

static sbdm_status_t fit_trend(sbdm_context_t *context, sbi_arena_t *memory,
                               const sbdm_input_t *data, sbi_features_t condition,
                               sbi_transform_t *t) {
    const int64_t terms = condition.columns, columns = t->varying.count, order = columns + terms;
    const double *moments = second_moments(context, t, data, condition, terms);
    double *factor = sbi_scratch(context, terms * terms, sizeof *factor);
    double *slopes = sbi_scratch(context, terms, sizeof *slopes);
    t->trend = sbi_take(context, memory, terms * columns, sizeof *t->trend);
    if (!moments || !factor || !slopes || !t->trend)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t i = 0; i < terms; i++)
        for (int64_t j = 0; j < terms; j++)
            factor[i * terms + j] = moments[(columns + i) * order + columns + j] + (i == j) * RIDGE;
    if (!sbi_cholesky(terms, factor))
        return SBDM_OK;
    for (int64_t j = 0; j < columns; j++) {
        const double *covariances = moments + j * order + columns;
        for (int64_t i = 0; i < terms; i++)
            slopes[i] = covariances[i];
        sbi_cholesky_solve(terms, factor, 1, slopes);
        if (sbi_dot(terms, slopes, covariances) < LEAST_EXPLAINED)
            continue;
        t->trend_rows = terms;
        for (int64_t i = 0; i < terms; i++)
            t->trend[i * columns + j] = slopes[i];
    }
    return SBDM_OK;
}

sbdm_status_t sbi_fit_whitening(sbdm_context_t *context, sbi_arena_t *memory,
                                const sbdm_input_t *data, sbi_features_t condition,
                                sbi_transform_t *t) {
    const int64_t columns = t->varying.count;
    if (condition.columns > 0 && condition.columns <= MOST_TREND_TERMS &&
        data->rows >= ROWS_PER_TREND_TERM * condition.columns)
        SBI_TRY(fit_trend(context, memory, data, condition, t));
    double *axes = second_moments(context, t, data, condition, 0);
    double *variances = sbi_scratch(context, columns, sizeof *variances);
    if (!axes || !variances)
        return SBDM_OUT_OF_MEMORY;
    SBI_TRY(sbi_eigen(context, columns, axes, variances));

    t->dimension = 0;
    for (int64_t k = 0; k < columns; k++)
        t->dimension += variances[k] > LEAST_VARIANCE * fmax(1, variances[columns - 1]);
    t->whiten = sbi_take(context, memory, columns * t->dimension, sizeof *t->whiten);
    t->colour = sbi_take(context, memory, columns * t->dimension, sizeof *t->colour);
    if (!t->whiten || !t->colour)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t k = 0; k < t->dimension; k++) {
        const double *axis = axes + (columns - 1 - k) * columns;
        const double deviation = sqrt(variances[columns - 1 - k]);
        t->log_determinant -= log(deviation);
        for (int64_t j = 0; j < columns; j++) {
            t->whiten[j * t->dimension + k] = axis[j] / deviation;
            t->colour[k * columns + j] = axis[j] * deviation;
        }
    }
    return SBDM_OK;
}
