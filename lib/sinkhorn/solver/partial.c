#include "sinkhorn/solver/partial.h"

#include <stdlib.h>

typedef struct {
    double key; /* in nats */
    double weight;
} column_t;

static int by_key(const void *a, const void *b) {
    const double x = ((const column_t *)a)->key, y = ((const column_t *)b)->key;
    return (x > y) - (x < y);
}

/* The least Σ c_j key_j over masses c within the weights that total `mass`. */
static double cheapest(int64_t count, const column_t *sorted, double mass) {
    double sum = 0;
    for (int64_t j = 0; j < count && mass > 0; j++) {
        sum += fmin(mass, sorted[j].weight) * sorted[j].key;
        mass -= sorted[j].weight;
    }
    return sum;
}

/* The λ at which Σ weight_j min(1, e^{λ − key_j}) is the mass. Between two keys, that is the weight
 * of the columns before them plus e^λ times a sum over the rest. `work` has room for each. */
static double water_level(int64_t count, const column_t *sorted, double mass, double *work) {
    for (int64_t j = count - 1; j >= 0; j--)
        work[j] = sorted[j].weight +
                  (j + 1 < count ? work[j + 1] * exp(sorted[j].key - sorted[j + 1].key) : 0);
    int64_t j = 0;
    for (; j + 1 < count && mass > work[j]; j++)
        mass -= sorted[j].weight;
    return sorted[j].key + log(fmin(1, mass / work[j]));
}

sbdm_status_t sbi_cap_columns(sbi_iterate_t *it, double *dual) {
    sbi_margin_t *m = sbi_columns_of(it);
    const double epsilon = it->action.epsilon, mass = it->problem->mass;
    double *keys = it->log_factors;
    sbi_mark_t mark = it->memory->top;
    column_t *columns =
        sbi_take_uncleared(it->ranks->context, it->memory, it->count, sizeof *columns);
    if (!columns)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t j = 0; j < it->count; j++) {
        keys[j] = it->potential[j] + sbi_level(m, m->active.indices[j]) / epsilon;
        columns[j] = (column_t){keys[j], m->total * m->masses[j]};
    }
    qsort(columns, (size_t)it->count, sizeof *columns, by_key);
    *dual = cheapest(it->count, columns, mass);
    for (int64_t j = 0; j < it->count; j++) {
        keys[j] += it->log_weights[j] - it->marginals.log_unit - log(it->marginals.sums[j]);
        columns[j] = (column_t){keys[j], m->total * m->masses[j]};
    }
    qsort(columns, (size_t)it->count, sizeof *columns, by_key);
    const double level = water_level(it->count, columns, mass, it->update);
    for (int64_t j = 0; j < it->count; j++)
        it->log_factors[j] = fmin(0, level - keys[j]);
    m->cap = epsilon * level;
    sbi_arena_rewind(it->memory, mark, SIZE_MAX);
    return SBDM_OK;
}
