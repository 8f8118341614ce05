#include "sinkhorn/solver/half_steps.h"

#include "core/moments.h"
#include "core/strata.h"
#include "linalg/product.h"
#include "sinkhorn/passes/means.h"

enum {
    PROBES = 128
};

/* Truncation loses under a thousandth of its bound, so that may be well above the accuracy. The
 * probe measures what it does lose. */
static const double NEGLIGIBLE_RATIO = 50, MOST_NEGLIGIBLE = 0.5;

sbdm_status_t sbi_half_steps_init(sbdm_context_t *context, sbi_arena_t *memory, sbdm_type_t type,
                                  sbi_marginals_t *m, sbi_half_steps_t *h) {
    const int64_t rows = m->problem->margins[m->side].active.count,
                  columns = m->problem->margins[sbi_other(m->side)].active.count;
    h->marginals = m;
    h->row_bias = sbi_take_uncleared(context, memory, rows + columns, sizeof(double));
    if (!h->row_bias)
        return SBDM_OUT_OF_MEMORY;
    h->column_log_sums = h->row_bias + rows;
    for (int64_t j = 0; j < columns; j++)
        h->column_log_sums[j] = NAN;
    for (int half = 0; half < 2; half++) {
        sbi_scan_t *scan = half ? &h->columns : &h->rows;
        *scan = sbi_scan_of(context, memory, m->problem, half ? sbi_other(m->side) : m->side);
        scan->softmax.affinity.type = type;
        scan->accuracy = 1;
        SBI_TRY(sbi_scan_open(scan));
    }
    return SBDM_OK;
}

/* In the dot form, the mean affinity is that to the mean partner. */
static void account_rows(const sbi_half_steps_t *h, const double *partners) {
    sbi_marginals_t *m = h->marginals;
    const sbi_affinity_t *a = &h->rows.softmax.affinity;
    const int64_t d = m->problem->dimension;
    sbi_totals_t totals = {.log_peak = -INFINITY};
    for (int64_t i = 0; i < a->rows.count; i++) {
        double point[SBI_MAX_NODE_DEPTH] = {0};
        if (partners)
            sbi_row_coordinates(a, i, point);
        sbi_account_row(m, i, m->log_sums[i],
                        partners ? 2 * sbi_dot(d, point, partners + i * d) : 0, &totals);
    }
    m->totals = totals;
}

static sbdm_status_t scan_rows(sbi_half_steps_t *h, bool with_cost) {
    sbi_scan_t *s = &h->rows;
    sbi_marginals_t *m = h->marginals;
    sbi_means_t means = {.log_sums = m->log_sums};
    sbi_mark_t mark = s->memory->top;
    /* The last pass takes other blocks than the rest, and the two sets should not pile up. */
    const size_t kept_bytes = with_cost && sbi_is_huge(m->problem) ? 0 : SIZE_MAX;
    sbi_arena_rewind(s->memory, mark, kept_bytes);
    if (with_cost) {
        means.means = sbi_take_uncleared(s->context, s->memory,
                                         s->softmax.affinity.rows.count * m->problem->dimension,
                                         sizeof(double));
        if (!means.means)
            return SBDM_OUT_OF_MEMORY;
    }
    SBI_TRY(sbi_scan_means(s, &means));
    account_rows(h, means.means);
    if (sbi_change_unit(m))
        account_rows(h, means.means);
    sbi_arena_rewind(s->memory, mark, kept_bytes);
    return SBDM_OK;
}

sbdm_status_t sbi_half_steps_run(sbi_half_steps_t *h, const double *log_weights,
                                 const double *potential, bool with_cost, double accuracy) {
    const sbi_marginals_t *m = h->marginals;
    h->rows.accuracy = h->columns.accuracy = accuracy;
    h->rows.negligible = h->columns.negligible = fmin(NEGLIGIBLE_RATIO * accuracy, MOST_NEGLIGIBLE);
    sbi_softmax_aim(&h->rows.softmax, m->epsilon, log_weights, potential);
    SBI_TRY(scan_rows(h, with_cost));
    for (int64_t i = 0; i < h->rows.softmax.affinity.rows.count; i++)
        h->row_bias[i] = sbi_log(m->masses[i]) - m->log_sums[i];
    sbi_softmax_aim(&h->columns.softmax, m->epsilon, h->row_bias, NULL);
    SBI_TRY(sbi_scan_means(&h->columns, &(sbi_means_t){.log_sums = h->column_log_sums}));
    const int64_t count = h->columns.softmax.affinity.rows.count;
    double total = 0;
    for (int64_t j = 0; j < count; j++)
        total += m->sums[j] =
            SBI_LEAST_SUM +
            exp(fmin(log_weights[j] + potential[j] + h->column_log_sums[j], SBI_MOST_LOG_MASS));
    /* No potential could make up for a wrong total: steps would drift along (f + c, g − c). */
    const double ratio = m->totals.mass / total;
    h->lost = fabs(1 - fmin(ratio, 2));
    for (int64_t j = 0; j < count; j++)
        m->sums[j] = fmax(ratio * m->sums[j], SBI_LEAST_SUM);
    return SBDM_OK;
}

static sbdm_status_t probe(const sbi_scan_t *from, const double *log_weights,
                           const double *potential, const double *masses, const double *log_sums,
                           double *error) {
    const sbi_affinity_t *a = &from->softmax.affinity;
    int64_t places[PROBES], rows[PROBES];
    double exact[PROBES];
    sbi_spread_over_mass(a->rows.count, masses, PROBES, places);
    for (int k = 0; k < PROBES; k++) {
        rows[k] = a->rows.indices[places[k]];
        exact[k] = log_sums[places[k]];
    }
    sbi_mark_t mark = from->memory->top;
    sbi_scan_t scan = sbi_scan_of(from->context, from->memory, a->problem, a->side);
    scan.softmax.affinity.rows = (sbi_list_t){PROBES, rows};
    SBI_TRY(sbi_scan_open(&scan));
    sbi_softmax_aim(&scan.softmax, from->softmax.epsilon, log_weights, potential);
    SBI_TRY(sbi_scan_means(&scan, &(sbi_means_t){.log_sums = exact}));
    sbi_arena_rewind(from->memory, mark, SIZE_MAX);
    sbi_moments_t misses = {0};
    for (int k = 0; k < PROBES; k++)
        sbi_moments_add(&misses, fabs(expm1(fmin(exact[k] - log_sums[places[k]], 1))));
    *error += misses.mean + 2 * sbi_standard_error(&misses);
    return SBDM_OK;
}

sbdm_status_t sbi_half_steps_probe(const sbi_half_steps_t *h, const double *log_weights,
                                   const double *potential, double *error) {
    const sbi_marginals_t *m = h->marginals;
    *error = 0;
    SBI_TRY(probe(&h->rows, log_weights, potential, m->masses, m->log_sums, error));
    return probe(&h->columns, h->row_bias, NULL, m->sums, h->column_log_sums, error);
}
