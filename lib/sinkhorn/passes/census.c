#include "sinkhorn/passes/census.h"

#include "core/strata.h"
#include "linalg/product.h"

typedef struct {
    const sbi_scan_t *scan;
    double *figures; /* two for each row */
} job_t;

static sbdm_status_t sum_costs(void *owner, const sbi_laws_t *laws) {
    const job_t *job = owner;
    const sbi_margin_t *m = job->scan->softmax.affinity.problem->margins;
    for (int64_t i = 0; i < laws->tile.rows.count; i++) {
        const int64_t row = laws->tile.rows.places[i];
        const double *affinities = (const double *)laws->weights + i * laws->stride;
        double sum = 0, finite = 0;
        for (int64_t j = 0; j < m[1].count; j++) {
            const double size = fabs(m[0].offsets[row] + m[1].offsets[j] - affinities[j]);
            sum += size < INFINITY ? size : 0;
            finite += size < INFINITY;
        }
        job->figures[2 * row] = sum;
        job->figures[2 * row + 1] = finite;
    }
    return SBDM_OK;
}

sbdm_status_t sbi_mean_cost(sbdm_context_t *context, sbi_arena_t *memory,
                            const sbi_problem_t *problem, double *mean) {
    sbi_mark_t mark = memory->top;
    if (problem->cost->mean) {
        double *work = sbi_take_uncleared(context, memory, 3 * problem->dimension, sizeof *work);
        if (!work)
            return SBDM_OUT_OF_MEMORY;
        *mean = problem->cost->mean(problem, work);
    } else {
        sbi_scan_t scan = sbi_scan_of(context, memory, problem, SINKHORN_SOURCE);
        job_t job = {&scan,
                     sbi_take(context, memory, problem->margins[0].count, 2 * sizeof(double))};
        if (!job.figures)
            return SBDM_OUT_OF_MEMORY;
        scan.softmax.affinity.rows = (sbi_list_t){problem->margins[0].count, NULL};
        scan.softmax.affinity.columns = (sbi_list_t){problem->margins[1].count, NULL};
        SBI_TRY(sbi_scan_open(&scan));
        /* With no bias and this ε, a score is an affinity. */
        sbi_softmax_aim(&scan.softmax, M_LOG2E, NULL, NULL);
        SBI_TRY(sbi_scan_scores(&scan, 0, 0, sum_costs, &job));
        double sum = 0, finite = 0;
        for (int64_t i = 0; i < problem->margins[0].count; i++) {
            sum += job.figures[2 * i];
            finite += job.figures[2 * i + 1];
        }
        *mean = sum / fmax(finite, 1);
    }
    sbi_arena_rewind(memory, mark, SIZE_MAX);
    return SBDM_OK;
}

static sbdm_status_t count_partners(void *owner, const sbi_laws_t *laws) {
    double *log_partners = owner;
    for (int64_t i = 0; i < laws->tile.rows.count; i++) {
        const double *weights = (const double *)laws->weights + i * laws->stride;
        log_partners[laws->tile.rows.places[i]] =
            -log(sbi_dot(laws->tile.columns.count, weights, weights) *
                 sbi_square(laws->summaries[i].normaliser));
    }
    return SBDM_OK;
}

sbdm_status_t sbi_count_partners(sbi_scan_t *s, double epsilon, int64_t count, bool by_mass,
                                 double *partners) {
    const sbi_margin_t *m = &s->softmax.affinity.problem->margins[s->softmax.affinity.side];
    sbi_mark_t mark = s->memory->top;
    int64_t *rows = sbi_take_uncleared(s->context, s->memory, count, sizeof *rows);
    double *log_partners = sbi_take(s->context, s->memory, count, sizeof *log_partners), sum = 0;
    if (!rows || !log_partners)
        return SBDM_OUT_OF_MEMORY;
    sbi_spread_over_mass(m->active.count, m->masses, count, rows);
    for (int64_t i = 0; i < count; i++)
        rows[i] = m->active.indices[rows[i]];
    s->softmax.affinity.rows = (sbi_list_t){count, rows};
    SBI_TRY(sbi_scan_open_at(s, epsilon));
    if (!by_mass) {
        const sbi_affinity_t *a = &s->softmax.affinity;
        const double *potential = a->problem->margins[sbi_other(a->side)].potential;
        for (int64_t j = 0; j < a->columns.count; j++)
            sbi_typed_set(a->type, s->softmax.columns.bias, j,
                          M_LOG2E / epsilon * potential[sbi_listed(a->columns, j)]);
    }
    SBI_TRY(sbi_scan_laws(s, &(sbi_law_visitor_t){count_partners, .owner = log_partners}));
    for (int64_t i = 0; i < count; i++)
        sum += log_partners[i];
    *partners = exp(sum / (double)count);
    sbi_arena_rewind(s->memory, mark, SIZE_MAX);
    return SBDM_OK;
}
