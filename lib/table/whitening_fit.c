/* The whitening is the inverse of the symmetric root of the correlations, which is continuous in
 * the data where eigenvectors are not, and keeps each dimension close to its column. */
#include "core/matrix.h"
#include "linalg/product.h"
#include "linalg/shrinkage.h"
#include "linalg/symmetric.h"
#include "table/whitening.h"

#include <math.h>

enum {
    ROWS_PER_TREND_TERM = 30,
    MOST_TREND_TERMS = 2048,
    BLOCK_ROWS = 256,
    /* With more rows than these, what the whitening leaves is soon learned. */
    ROWS_PER_COLUMN = 8,
    MOST_ROWS = 1 << 16,
    MOST_VALUES = 1 << 23,
};

/* A trend smears a column's edges and lattice, so it must explain this share of the variance. It
 * is there for a spread too small, beside the condition's effect, for the network to resolve. */
static const double LEAST_EXPLAINED = 0.75;

/* Keeps one-hot conditions, whose columns sum to a constant, solvable. */
static const double RIDGE = 1e-8;

/* The numbers are float32, so a direction with less variance than this has only their rounding. */
static const double LEAST_VARIANCE = 1e-12;

bool sbi_trend_is_affordable(int64_t rows, int64_t terms) {
    return terms > 0 && terms <= MOST_TREND_TERMS && rows >= ROWS_PER_TREND_TERM * terms;
}

sbdm_status_t sbi_fit_trend(sbdm_context_t *context, int64_t rows, int64_t terms,
                            const double *features, int64_t columns, const double *values,
                            double least_explained, double *slopes) {
    double *factor = sbi_scratch(context, terms * terms, sizeof *factor);
    double *products = sbi_scratch(context, (2 * terms + 1) * columns, sizeof *products);
    if (!factor || !products)
        return SBDM_OUT_OF_MEMORY;
    double *solved = products + terms * columns, *squares = solved + terms * columns, trace = 0;
    sbi_add_gram(rows, terms, features, factor);
    for (int64_t i = 0; i < terms; i++)
        trace += factor[i * terms + i];
    for (int64_t i = 0; i < terms; i++)
        factor[i * terms + i] += RIDGE * trace / (double)terms;
    if (!sbi_cholesky(terms, factor))
        return SBDM_OK;
    sbi_dgemm(SBI_TRANSPOSED, SBI_PLAIN, columns, terms, rows, values, features, products);
    memcpy(solved, products, (size_t)(terms * columns) * sizeof *solved);
    sbi_cholesky_solve(terms, factor, columns, solved);
    for (int64_t i = 0; i < rows; i++)
        for (int64_t j = 0; j < columns; j++)
            squares[j] += sbi_square(values[i * columns + j]);
    for (int64_t j = 0; j < columns; j++)
        if (sbi_dot(terms, solved + j * terms, products + j * terms) > least_explained * squares[j])
            for (int64_t i = 0; i < terms; i++)
                slopes[i * columns + j] = solved[j * terms + i];
    return SBDM_OK;
}

/* Training rows, each times the root of its share of the weight. */
typedef struct {
    sbi_number_source_t source;
    sbi_features_t condition;
    const sbi_weighted_rows_t *all;
    int64_t order;
    int64_t rows;
    double total; /* of their weights */
    double effective_rows;
    double *numbers;
    double *features;
    double *deviations; /* by number: 1, unless it has a trend */
} design_t;

static int64_t row_at(const design_t *d, int64_t index, double *weight) {
    const int64_t row = d->all->training[sbi_scattered_row(index, d->rows, d->all->training_count)];
    *weight = d->all->weights ? d->all->weights[row] : 1;
    return row;
}

static sbdm_status_t gather_block(void *argument, int64_t block, int worker) {
    const design_t *d = argument;
    const int64_t terms = d->condition.columns;
    for (int64_t i = block * BLOCK_ROWS; i < sbi_min((block + 1) * BLOCK_ROWS, d->rows); i++) {
        double weight;
        const int64_t row = row_at(d, i, &weight);
        const double root = sqrt(weight / d->total);
        d->source.read(d->source.owner, worker, row, d->numbers + i * d->order);
        for (int64_t j = 0; j < d->order; j++)
            d->numbers[i * d->order + j] *= root;
        for (int64_t j = 0; j < terms; j++)
            d->features[i * terms + j] = root * sbi_feature_row(d->condition, row)[j];
    }
    return SBDM_OK;
}

static sbdm_status_t gather(sbdm_context_t *context, design_t *d) {
    const int64_t terms = d->condition.columns, order = d->order, count = d->all->training_count;
    d->rows = sbi_min(count, sbi_max(sbi_max(ROWS_PER_COLUMN * order, ROWS_PER_TREND_TERM * terms),
                                     sbi_min(MOST_ROWS, MOST_VALUES / (order + terms))));
    d->numbers = sbi_scratch(context, d->rows * (order + terms) + order, sizeof *d->numbers);
    if (!d->numbers)
        return SBDM_OUT_OF_MEMORY;
    d->features = d->numbers + d->rows * order;
    d->deviations = d->features + d->rows * terms;
    double squares = 0, weight;
    for (int64_t i = 0; i < d->rows; i++) {
        row_at(d, i, &weight);
        d->total += weight;
    }
    for (int64_t i = 0; i < d->rows; i++) {
        row_at(d, i, &weight);
        squares += sbi_square(weight / d->total);
    }
    d->effective_rows = fmin(1 / squares, (double)count / d->all->copies);
    for (int64_t j = 0; j < order; j++)
        d->deviations[j] = 1;
    return sbi_parallel(context, true, sbi_divide_up(d->rows, BLOCK_ROWS), gather_block, d);
}

static sbdm_status_t remove_trend(sbdm_context_t *context, sbi_arena_t *memory, int64_t terms,
                                  const design_t *d, sbi_whitening_t *w) {
    w->trend = sbi_take(context, memory, terms * w->order, sizeof *w->trend);
    if (!w->trend)
        return SBDM_OUT_OF_MEMORY;
    SBI_TRY(sbi_fit_trend(context, d->rows, terms, d->features, w->order, d->numbers,
                          LEAST_EXPLAINED, w->trend));
    for (int64_t j = 0; j < w->order; j++) {
        bool has_trend = false;
        for (int64_t k = 0; k < terms; k++)
            has_trend |= w->trend[k * w->order + j] != 0;
        if (!has_trend)
            continue;
        w->trend_rows = terms;
        double squares = 0;
        for (int64_t i = 0; i < d->rows; i++) {
            double *number = &d->numbers[i * w->order + j];
            for (int64_t k = 0; k < terms; k++)
                *number -= d->features[i * terms + k] * w->trend[k * w->order + j];
            squares += sbi_square(*number);
        }
        d->deviations[j] = sqrt(fmax(squares, sbi_square(LEAST_VARIANCE)));
    }
    return SBDM_OK;
}

static sbdm_status_t correlate(sbdm_context_t *context, const design_t *d, int64_t order,
                               double *correlations, double *work) {
    for (int64_t first = 0; first < d->rows; first += BLOCK_ROWS) {
        sbi_add_gram(sbi_min(BLOCK_ROWS, d->rows - first), order, d->numbers + first * order,
                     correlations);
        SBI_TRY(sbi_progress(context, SBDM_STAGE_TABLE, first, (double)first / (double)d->rows, 0));
    }
    sbi_correlate(order, correlations, LEAST_VARIANCE, work, correlations);
    return SBDM_OK;
}

/* The matrix with these axes, and those variances to a power. */
static sbdm_status_t power_of(sbdm_context_t *context, int64_t order, const double *axes,
                              const double *variances, double power, double *work, double *result) {
    for (int64_t k = 0; k < order; k++) {
        const double factor = pow(variances[k], power / 2);
        for (int64_t j = 0; j < order; j++)
            work[k * order + j] = factor * axes[k * order + j];
    }
    sbi_add_gram(order, order, work, result);
    return sbi_progress(context, SBDM_STAGE_TABLE, order, 1, 0);
}

/* Shrinking moves the diagonal a little, and each column must keep its own spread. */
static void set_deviations(sbi_whitening_t *w, const double *deviations, double *factors) {
    const int64_t order = w->order;
    for (int64_t j = 0; j < order; j++) {
        factors[j] =
            deviations[j] / sqrt(sbi_dot(order, w->colour + j * order, w->colour + j * order));
        w->log_determinant -= log(factors[j]);
    }
    for (int64_t i = 0; i < order; i++) {
        for (int64_t j = 0; j < order; j++) {
            w->colour[i * order + j] *= factors[j];
            w->whiten[i * order + j] /= factors[i];
        }
    }
}

sbdm_status_t sbi_whitening_fit(sbdm_context_t *context, sbi_arena_t *memory,
                                sbi_number_source_t source, sbi_features_t condition,
                                const sbi_weighted_rows_t *rows, sbi_whitening_t *w) {
    const int64_t order = w->rank = w->order;
    if (!sbi_trend_is_affordable(rows->training_count, condition.columns))
        condition.columns = 0;
    design_t design = {source, condition, rows, .order = order};
    SBI_TRY(gather(context, &design));
    if (condition.columns > 0)
        SBI_TRY(remove_trend(context, memory, condition.columns, &design, w));
    double *axes = sbi_scratch(context, 2 * order * order + order, sizeof *axes);
    w->whiten = sbi_take(context, memory, 2 * order * order, sizeof *w->whiten);
    if (!axes || !w->whiten)
        return SBDM_OUT_OF_MEMORY;
    w->colour = w->whiten + order * order;
    double *work = axes + order * order, *variances = work + order * order;
    SBI_TRY(correlate(context, &design, order, axes, work));
    SBI_TRY(sbi_eigen(context, order, axes, variances));
    for (int64_t k = 0; k < order; k++)
        variances[k] = fmax(variances[k], LEAST_VARIANCE * variances[order - 1]);
    sbi_shrink_eigenvalues(order, design.effective_rows - 1, variances, work);
    for (int64_t k = 0; k < order; k++)
        w->log_determinant -= log(variances[k]) / 2;
    SBI_TRY(power_of(context, order, axes, variances, 0.5, work, w->colour));
    SBI_TRY(power_of(context, order, axes, variances, -0.5, work, w->whiten));
    set_deviations(w, design.deviations, work);
    return SBDM_OK;
}
