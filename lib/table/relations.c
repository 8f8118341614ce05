/* Finds the columns that are linear in others, before a warp can bend the relation.
 *
 * The Gram matrix shows which columns are nearly so, but it cannot tell a total from an end time
 * that follows its start by a moment. The residuals can: one at the level of rounding is dropped,
 * and any other is modelled as a column of its own. */
#include "linalg/product.h"
#include "linalg/symmetric.h"
#include "table/stages.h"

#include <float.h>

/* The share of a column's variance that may be left unexplained. */
static const double NEARLY_LINEAR = 1e-4;

/* What solving for the relation can add to a residual, in units of the columns' spreads. */
static const double SOLVE_ERROR = 1e-12;

/* The least that a term of an inexact relation adds, in units of its residual. */
static const double LEAST_TERM = 3;

typedef struct {
    const sbdm_input_t *data;
    sbi_transform_t *transform;
    double *gram; /* of the varying columns */
    double *row;
    bool *is_base; /* by varying column */
} search_t;

/* Scaling a row keeps its relations. Without it, one wild row would make all columns look alike. */
static double read_tamed(const search_t *search, int64_t row) {
    sbi_after_offsets(search->transform, search->data, row, search->row);
    double largest = 10;
    for (int64_t j = 0; j < search->data->columns; j++)
        if (fabs(search->row[j]) > largest)
            largest = fabs(search->row[j]);
    return 10 / largest;
}

static sbdm_status_t pick_base(sbdm_context_t *context, const search_t *search) {
    const sbi_column_set_t *varying = &search->transform->varying;
    const int64_t order = varying->count;
    double *block = sbi_scratch(context, SBI_BLOCK_ROWS * order, sizeof *block);
    double *correlation = sbi_scratch(context, order * order, sizeof *correlation);
    if (!block || !correlation)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t first = 0; first < search->data->rows; first += SBI_BLOCK_ROWS) {
        const int64_t rows = sbi_min(SBI_BLOCK_ROWS, search->data->rows - first);
        for (int64_t i = 0; i < rows; i++) {
            const double weight = read_tamed(search, first + i);
            for (int64_t j = 0; j < order; j++)
                block[i * order + j] = weight * search->row[varying->columns[j]];
        }
        sbi_add_gram(rows, order, block, search->gram);
    }
    for (int64_t i = 0; i < order; i++)
        for (int64_t j = 0; j < order; j++)
            correlation[i * order + j] = i == j ? 1
                                                : search->gram[i * order + j] /
                                                      sqrt(search->gram[i * order + i]) /
                                                      sqrt(search->gram[j * order + j]);
    return sbi_pick_independent(context, order, correlation, NEARLY_LINEAR, search->is_base);
}

/* Least squares of each related column on the base. False if rounding defeats it. */
static bool solve(const search_t *search, double *base_gram) {
    const sbi_transform_t *t = search->transform;
    double *next_base = base_gram, *next_related = t->relations;
    for (int64_t i = 0; i < t->varying.count; i++)
        for (int64_t j = 0; j < t->varying.count; j++)
            if (search->is_base[j])
                *(search->is_base[i] ? next_base++ : next_related++) =
                    search->gram[i * t->varying.count + j];
    if (!sbi_cholesky(t->base.count, base_gram))
        return false;
    sbi_cholesky_solve(t->base.count, base_gram, t->related.count, t->relations);
    return true;
}

/* `noise` gets the most that rounding can put in each column, and `residuals` what is there. */
static void measure(const search_t *search, double *noise, double *residuals) {
    const sbi_transform_t *t = search->transform;
    const double rounding = 4 * (search->data->type == SBDM_FLOAT32 ? FLT_EPSILON : DBL_EPSILON);
    for (int64_t i = 0; i < search->data->rows; i++) {
        const double weight = read_tamed(search, i);
        for (int64_t j = 0; j < t->columns; j++)
            noise[j] +=
                sbi_square(weight * (rounding * fabs(sbi_element(search->data, i, j)) / t->unit[j] +
                                     SOLVE_ERROR));
        sbi_after_relations(t, search->data, i, search->row);
        for (int64_t j = 0; j < t->related.count; j++)
            residuals[j] += sbi_square(weight * search->row[t->related.columns[j]]);
    }
}

/* Terms that are small beside the residual are chance, and would lend it other columns' tails. */
static void prune(const search_t *search, double residual, double *terms) {
    const int64_t order = search->transform->varying.count;
    for (int64_t j = 0; j < order; j++) {
        if (!search->is_base[j])
            continue;
        if (fabs(*terms) * sqrt(search->gram[j * order + j]) < LEAST_TERM * residual)
            *terms = 0;
        terms++;
    }
}

static sbdm_status_t drop_exact(sbdm_context_t *context, const search_t *search) {
    sbi_transform_t *t = search->transform;
    double *noise = sbi_scratch(context, t->columns, sizeof *noise);
    double *residuals = sbi_scratch(context, t->related.count, sizeof *residuals);
    if (!noise || !residuals)
        return SBDM_OUT_OF_MEMORY;
    measure(search, noise, residuals);
    int64_t kept = 0, related = 0;
    for (int64_t j = 0; j < t->varying.count; j++) {
        const int64_t column = t->varying.columns[j];
        bool exact = false;
        if (!search->is_base[j]) {
            double bound = sqrt(noise[column]);
            for (int64_t k = 0; k < t->base.count; k++)
                bound += fabs(t->relations[related * t->base.count + k]) *
                         sqrt(noise[t->base.columns[k]]);
            exact = sqrt(residuals[related]) <= bound;
            if (!exact)
                prune(search, sqrt(residuals[related]), t->relations + related * t->base.count);
            related++;
        }
        if (!exact)
            t->varying.columns[kept++] = column;
    }
    t->varying.count = kept;
    return SBDM_OK;
}

sbdm_status_t sbi_fit_relations(sbdm_context_t *context, sbi_arena_t *memory,
                                const sbdm_input_t *data, sbi_transform_t *t) {
    const int64_t order = t->varying.count;
    search_t search = {.data = data, .transform = t};
    search.gram = sbi_scratch(context, order * order, sizeof *search.gram);
    search.row = sbi_scratch(context, t->columns, sizeof *search.row);
    search.is_base = sbi_scratch(context, order, sizeof *search.is_base);
    t->base.columns = sbi_take(context, memory, order, sizeof *t->base.columns);
    t->related.columns = sbi_take(context, memory, order, sizeof *t->related.columns);
    if (!search.gram || !search.row || !search.is_base || !t->base.columns || !t->related.columns)
        return SBDM_OUT_OF_MEMORY;
    SBI_TRY(pick_base(context, &search));
    for (int64_t j = 0; j < order; j++) {
        sbi_column_set_t *set = search.is_base[j] ? &t->base : &t->related;
        set->columns[set->count++] = t->varying.columns[j];
    }
    if (t->related.count == 0)
        return SBDM_OK;

    t->relations =
        sbi_take(context, memory, t->related.count * t->base.count, sizeof *t->relations);
    double *base_gram = sbi_scratch(context, t->base.count * t->base.count, sizeof *base_gram);
    if (!t->relations || !base_gram)
        return SBDM_OUT_OF_MEMORY;
    if (solve(&search, base_gram))
        return drop_exact(context, &search);
    t->related.count = 0; /* whitening still sets the null directions aside */
    return SBDM_OK;
}
