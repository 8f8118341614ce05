#include "sinkhorn/plan/rows.h"

#include "linalg/product.h"
#include "sinkhorn/geometry/points.h"
#include "sinkhorn/passes/means.h"

#include <string.h>

/* Of the solution's tolerance, what reading it may leave out of a row. */
static const double NEGLIGIBLE_SHARE = 0.01, MOST_NEGLIGIBLE = 1e-5;

sbi_scan_t sbi_plan_scan(sbdm_context_t *context, const sinkhorn_t *solver, sinkhorn_side_t side) {
    sbi_scan_t scan = sbi_scan_of(context, &context->scratch, &solver->problem, side);
    scan.softmax.affinity.rows = (sbi_list_t){solver->problem.margins[side].count, NULL};
    scan.negligible = fmin(NEGLIGIBLE_SHARE * solver->outcome.result.tolerance, MOST_NEGLIGIBLE);
    scan.reports = true;
    return scan;
}

void sbi_loosen_scan(const sinkhorn_t *solver, sbi_scan_t *scan) {
    scan->softmax.affinity.type = solver->outcome.type;
    scan->accuracy = solver->outcome.accuracy;
    scan->negligible = fmax(scan->negligible, scan->accuracy);
}

double sbi_row_mass(const sbi_problem_t *problem, sinkhorn_side_t side, int64_t point,
                    double log_sum) {
    const sbi_margin_t *m = &problem->margins[side];
    const double weight =
        sbi_plan_scale(problem) * sbi_weight_scale(problem, side) * m->weights[point];
    return weight > 0 ? weight * exp(m->potential[point] / problem->epsilon + log_sum) : 0;
}

/* A point whose marginal is fixed has this log-sum, to the solution's tolerance. */
static double guess_log_sum(const sbi_problem_t *problem, sinkhorn_side_t side, int64_t point) {
    const sbi_margin_t *m = &problem->margins[side];
    return isinf(m->penalty) ? -m->potential[point] / problem->epsilon : NAN;
}

typedef struct {
    const sbi_affinity_t *affinity;
    sbi_plan_row_fn *visit;
    void *owner;
    const sbi_law_visitor_t *extras;
} job_t;

static sbdm_status_t visit_laws(void *owner, const sbi_laws_t *laws) {
    const job_t *job = owner;
    const sbi_affinity_t *a = job->affinity;
    for (int64_t i = 0; i < laws->tile.rows.count; i++) {
        const int64_t place = laws->tile.rows.places[i];
        const sbi_plan_row_t row = {place,
                                    laws->tile.worker,
                                    sbi_row_mass(a->problem, a->side, sbi_listed(a->rows, place),
                                                 laws->summaries[i].log_sum),
                                    laws->summaries[i].normaliser,
                                    laws->tile.columns.count,
                                    (const double *)laws->weights + i * laws->stride,
                                    laws->tile.columns.places,
                                    a->columns};
        SBI_TRY(job->visit(job->owner, &row));
    }
    return SBDM_OK;
}

static sbi_shortcut_t pass_shortcut(void *owner, const sbi_tile_t *tile, sbi_view_t *view) {
    const job_t *job = owner;
    return job->extras->shortcut(job->owner, tile, view);
}

static sbi_plan_row_t held_row(const sbi_entries_t *e, sinkhorn_side_t side, int64_t point) {
    SBI_NO_SPECULATION
    const int64_t first = e->firsts[side][point];
    sbi_plan_row_t row = {.count = e->firsts[side][point + 1] - first,
                          .weights = e->masses[side] + first,
                          .places = e->partners[side] + first};
    for (int64_t k = 0; k < row.count; k++)
        row.mass += row.weights[k];
    row.normaliser = row.mass > 0 ? 1 / row.mass : 0;
    return row;
}

sbdm_status_t sbi_open_plan_rows(const sinkhorn_t *solver, sbi_scan_t *scan) {
    sbi_affinity_t *a = &scan->softmax.affinity;
    a->columns = solver->problem.margins[sbi_other(a->side)].weighted;
    return sbi_is_exact(solver) ? SBDM_OK : sbi_scan_open_at(scan, solver->problem.epsilon);
}

sbdm_status_t sbi_visit_plan_rows(const sinkhorn_t *solver, const sbi_scan_t *scan,
                                  sbi_plan_row_fn *visit, void *owner,
                                  const sbi_law_visitor_t *extras) {
    const sbi_affinity_t *a = &scan->softmax.affinity;
    if (!sbi_is_exact(solver)) {
        /* Room for the whole side, so that a loop whose rows vary allocates only once. */
        double *guesses =
            sbi_scratch(scan->context, a->problem->margins[a->side].count, sizeof *guesses);
        if (!guesses)
            return SBDM_OUT_OF_MEMORY;
        for (int64_t place = 0; place < a->rows.count; place++)
            guesses[place] = guess_log_sum(a->problem, a->side, sbi_listed(a->rows, place));
        return sbi_scan_laws(scan,
                             &(sbi_law_visitor_t){visit_laws, &(job_t){a, visit, owner, extras},
                                                  .guesses = guesses,
                                                  .shortcut = extras ? pass_shortcut : NULL,
                                                  .roughest = extras ? extras->roughest : 0});
    }
    for (int64_t place = 0; place < a->rows.count; place++) {
        sbi_plan_row_t row = held_row(&solver->entries, a->side, sbi_listed(a->rows, place));
        row.place = place;
        SBI_TRY(visit(owner, &row));
    }
    return SBDM_OK;
}

/* `work` has room for a row of the values. */
static void held_means(const sinkhorn_t *solver, sinkhorn_side_t side, int64_t width, double *work,
                       const sbi_plan_means_t *out) {
    const sbi_problem_t *problem = &solver->problem;
    const sinkhorn_side_t other = sbi_other(side);
    for (int64_t i = 0; i < problem->margins[side].count; i++) {
        const sbi_plan_row_t row = held_row(&solver->entries, side, i);
        out->masses[i] = row.mass;
        for (int64_t k = 0; k < row.count; k++) {
            if (out->values)
                sbi_read_row(out->values, row.places[k], work);
            else
                sbi_read_coordinates(problem, other, &problem->margins[other].points, row.places[k],
                                     work);
            sbi_add_row_product(1, width, &(double){row.normaliser * row.weights[k]}, work,
                                out->means + i * width);
        }
    }
}

/* Duplicates are left out of the scan, and then copy their originals. Its results come in the
 * order of the points, so they can be spread out in place, from the last. */
static sbdm_status_t formed_means(sbi_scan_t *scan, int64_t width, const sbi_plan_means_t *out) {
    const sbi_affinity_t *a = &scan->softmax.affinity;
    const sbi_margin_t *m = &a->problem->margins[a->side];
    const size_t bytes = (size_t)width * sizeof(double);
    sbi_list_t rows = {0, sbi_scratch(scan->context, m->count, sizeof(int64_t))};
    if (!rows.indices)
        return SBDM_OUT_OF_MEMORY;
    double *log_sums = out->masses;
    for (int64_t i = 0; i < m->count; i++) {
        if (m->originals[i] < 0 ? out->weightless_too : m->active.indices[m->originals[i]] == i) {
            log_sums[rows.count] = guess_log_sum(a->problem, a->side, i);
            rows.indices[rows.count++] = i;
        }
    }
    scan->softmax.affinity.rows = rows;
    SBI_TRY(sbi_scan_open_at(scan, a->problem->epsilon));
    SBI_TRY(sbi_scan_means(scan, &(sbi_means_t){log_sums, out->means, out->values}));
    for (int64_t i = m->count - 1, k = rows.count - 1; i >= 0; i--) {
        const bool scanned = k >= 0 && rows.indices[k] == i;
        log_sums[i] = scanned ? log_sums[k] : -INFINITY;
        if (scanned)
            memmove(out->means + i * width, out->means + k-- * width, bytes);
        else
            memset(out->means + i * width, 0, bytes);
    }
    for (int64_t i = m->count - 1; i >= 0; i--) {
        const int64_t original = m->originals[i] < 0 ? i : m->active.indices[m->originals[i]];
        memmove(out->means + i * width, out->means + original * width, bytes);
        out->masses[i] = sbi_row_mass(a->problem, a->side, i, log_sums[original]);
    }
    return SBDM_OK;
}

sbdm_status_t sbi_plan_means(sbdm_context_t *context, const sinkhorn_t *solver,
                             sinkhorn_side_t side, sbi_plan_means_t *out) {
    const int64_t count = solver->problem.margins[side].count,
                  width = out->values ? out->values->columns : solver->problem.dimension;
    out->masses = sbi_scratch(context, count, sizeof(double));
    out->means = sbi_scratch(context, sbi_size_product(count + 1, width), sizeof(double));
    if (!out->masses || !out->means)
        return SBDM_OUT_OF_MEMORY;
    if (sbi_is_exact(solver)) {
        held_means(solver, side, width, out->means + count * width, out);
        return SBDM_OK;
    }
    sbi_scan_t scan = sbi_plan_scan(context, solver, side);
    sbi_loosen_scan(solver, &scan);
    /* The solve's precision was judged on the points that have weight. */
    if (out->weightless_too && solver->problem.margins[side].weighted.count < count)
        scan.softmax.affinity.type = SBDM_FLOAT64;
    return formed_means(&scan, width, out);
}
