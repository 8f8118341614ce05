/* A pivoted Cholesky factor of the correlations picks a base, and least squares gives the rest. */
#include "table/rules/relations.h"

#include "linalg/product.h"
#include "linalg/symmetric.h"

enum {
    BLOCK_ROWS = 256,
    ROWS_FOR_TRIMMING = 20, /* a column; with fewer, every row has much leverage */
    MOST_TRIMMED_COLUMNS = 256,
};

/* The share of a column's variance that may be left unexplained. */
static const double NEARLY_LINEAR = 1e-4;

/* Scaling a row keeps its relations, so one that reaches past this many spreads is scaled back.
 * Otherwise a single outlier would make all columns look alike. */
static const double TAME_REACH = 10;

/* Added to the correlations' diagonal, so that an exact relation gives no row any leverage. */
static const double RIDGE = 1e-9;

/* The rows in spreads from their weighted mean, each times its weight. */
static void lay_out(const sbi_search_t *s, const sbi_relations_t *r, const int64_t *rows,
                    int64_t count, double *weights, double *table) {
    double total = 0;
    for (int64_t j = 0; j < r->order; j++) {
        const sbi_summary_t *summary = &s->summaries[r->columns[j]];
        for (int64_t i = 0; i < count; i++)
            table[i * r->order + j] =
                (summary->values[rows[i]] - summary->median) / summary->spread;
    }
    double *means = memset(r->deviations, 0, (size_t)r->order * sizeof *means);
    for (int64_t i = 0; i < count; i++) {
        double reach = TAME_REACH;
        for (int64_t j = i * r->order; j < (i + 1) * r->order; j++)
            reach = fabs(table[j]) > reach ? fabs(table[j]) : reach;
        weights[i] = TAME_REACH / reach;
        total += sbi_square(weights[i]);
        for (int64_t j = 0; j < r->order; j++)
            means[j] += sbi_square(weights[i]) * table[i * r->order + j];
    }
    for (int64_t i = 0; i < count; i++)
        for (int64_t j = 0; j < r->order; j++)
            table[i * r->order + j] =
                (table[i * r->order + j] - means[j] / total) * weights[i] / sqrt(total);
}

static sbdm_status_t pick_base(sbdm_context_t *context, const sbi_relations_t *r,
                               const double *gram, double *work, bool *is_base) {
    const int64_t order = r->order;
    sbi_correlate(order, gram, 1e-150, r->deviations, work);
    return sbi_pick_independent(context, order, work, NEARLY_LINEAR, is_base);
}

/* `work` gets the base's Gram matrix, and then the slopes. False if rounding defeats it. */
static bool solve(const sbi_relations_t *r, const double *gram, const bool *is_base, double *work) {
    const int64_t order = r->order, base = order - r->count;
    double *slopes = work + base * base, *next_base = work, *next_related = slopes;
    for (int64_t i = 0; i < order; i++)
        for (int64_t j = 0; j < order; j++)
            if (is_base[j])
                *(is_base[i] ? next_base++ : next_related++) = gram[i * order + j];
    if (!sbi_cholesky(base, work))
        return false;
    sbi_cholesky_solve(base, work, r->count, slopes);
    for (int64_t k = 0; k < r->count; k++)
        for (int64_t j = 0; j < order; j++)
            r->coefficients[k * order + j] = is_base[j] ? -*slopes++ : j == r->targets[k];
    return true;
}

/* The Gram matrix cannot tell a total from an end that follows its start by a moment. */
static sbdm_status_t measure(sbdm_context_t *context, const sbi_relations_t *r, const double *table,
                             int64_t count) {
    double *residuals = sbi_scratch(context, r->count * count, sizeof *residuals);
    if (!residuals)
        return SBDM_OUT_OF_MEMORY;
    sbi_dgemm(SBI_PLAIN, SBI_TRANSPOSED, r->count, count, r->order, r->coefficients, table,
              residuals);
    for (int64_t k = 0; k < r->count; k++)
        r->residuals[k] = sqrt(sbi_dot(count, residuals + k * count, residuals + k * count));
    return SBDM_OK;
}

/* A row that breaks a relation is nearly alone in that direction, so it has much leverage. Lists
 * the rows without those that have most, and gives their number. `work` holds a matrix and the
 * table. */
static int64_t trim(const sbi_relations_t *r, const double *table, const int64_t *rows,
                    int64_t count, double *work, int64_t *kept) {
    const int64_t order = r->order;
    double *gram = memset(work, 0, (size_t)(order * order) * sizeof *work),
           *solved = work + order * order;
    sbi_add_gram(count, order, table, gram);
    for (int64_t j = 0; j < order; j++)
        gram[j * (order + 1)] = (1 + RIDGE) * gram[j * (order + 1)] + DBL_MIN;
    memcpy(kept, rows, (size_t)count * sizeof *kept);
    if (!sbi_cholesky(order, gram))
        return count;
    sbi_cholesky_solve(order, gram, count,
                       memcpy(solved, table, (size_t)(count * order) * sizeof *table));
    double *leverages = solved + count * order, *sorted = leverages + count;
    for (int64_t i = 0; i < count; i++)
        sorted[i] = leverages[i] = sbi_dot(order, table + i * order, solved + i * order);
    sbi_sort(count, sorted);
    const double most = sorted[(int64_t)((1 - SBI_MOST_MISTAKES) * (double)count)];
    int64_t left = 0;
    for (int64_t i = 0; i < count; i++)
        if (leverages[i] <= most)
            kept[left++] = rows[i];
    return left;
}

sbdm_status_t sbi_find_relations(const sbi_search_t *search, const int64_t *rows, int64_t row_count,
                                 sbi_relations_t *r) {
    sbdm_context_t *context = search->context;
    const int64_t order = r->order;
    double *table = sbi_scratch(context, row_count * (order + 1), sizeof *table);
    double *gram = sbi_scratch(context, 2 * order * order, sizeof *gram);
    bool *is_base = sbi_scratch(context, order, sizeof *is_base);
    r->deviations = sbi_scratch(context, 2 * order, sizeof *r->deviations);
    r->targets = sbi_scratch(context, order, sizeof *r->targets);
    if (!table || !gram || !is_base || !r->deviations || !r->targets)
        return SBDM_OUT_OF_MEMORY;
    r->residuals = r->deviations + order;
    lay_out(search, r, rows, row_count, table + row_count * order, table);
    if (row_count >= ROWS_FOR_TRIMMING * order && order <= MOST_TRIMMED_COLUMNS) {
        double *work = sbi_scratch(context, (order + row_count) * (order + 2), sizeof *work);
        int64_t *kept = sbi_scratch(context, row_count, sizeof *kept);
        if (!work || !kept)
            return SBDM_OUT_OF_MEMORY;
        row_count = trim(r, table, rows, row_count, work, kept);
        lay_out(search, r, kept, row_count, table + row_count * order, table);
    }
    for (int64_t first = 0; first < row_count; first += BLOCK_ROWS) {
        sbi_add_gram(sbi_min(BLOCK_ROWS, row_count - first), order, table + first * order, gram);
        SBI_TRY(
            sbi_progress(context, SBDM_STAGE_TABLE, first, (double)first / (double)row_count, 0));
    }
    SBI_TRY(pick_base(context, r, gram, gram + order * order, is_base));
    r->count = 0;
    for (int64_t j = 0; j < order; j++)
        if (!is_base[j])
            r->targets[r->count++] = j;
    r->coefficients = sbi_scratch(context, r->count * order, sizeof *r->coefficients);
    if (!r->coefficients)
        return SBDM_OUT_OF_MEMORY;
    if (r->count > 0 && !solve(r, gram, is_base, gram + order * order))
        r->count = 0;
    return measure(context, r, table, row_count);
}
