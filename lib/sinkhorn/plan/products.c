/* The plan's products, and its extension to new points. */
#include "sinkhorn/geometry/points.h"
#include "sinkhorn/passes/means.h"
#include "sinkhorn/passes/ranking.h"
#include "sinkhorn/plan/rows.h"

static sbdm_status_t apply(sbdm_context_t *context, const sinkhorn_t *solver, sinkhorn_side_t side,
                           const sbdm_input_t *values, const sbdm_output_t *result) {
    sbi_plan_means_t m = {.values = values};
    SBI_TRY(sbi_plan_means(context, solver, side, &m));
    for (int64_t i = 0; i < result->rows; i++)
        for (int64_t k = 0; k < result->columns; k++)
            m.means[i * result->columns + k] *= m.masses[i];
    return sbi_write_table(context, "result", result, result->rows, result->columns, m.means);
}

sbdm_status_t sinkhorn_apply(sbdm_context_t *context, const sinkhorn_t *solver,
                             sinkhorn_side_t side, const sbdm_input_t *values,
                             const sbdm_output_t *result) {
    SBI_TRY(sbi_require_solved(context, solver, side));
    const sbi_margin_t *m = solver->problem.margins;
    SBI_TRY(sbi_check_input(context, "values", values, m[sbi_other(side)].count, SBI_ANY));
    SBI_TRY(sbi_check_output(context, "result", result, m[side].count, values->columns));
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark, apply(context, solver, side, values, result));
}

/* The solve's precision was judged on its own points, and serves for those not far beyond them. */
static bool lies_near(const sbi_affinity_t *a, double *work) {
    const double reach = 2 * a->problem->margins[a->side].radius;
    bool near = sbi_is_metric(a->problem);
    for (int64_t i = 0; near && i < a->rows.count; i++) {
        sbi_row_coordinates(a, i, work);
        for (int64_t k = 0; k < a->problem->dimension; k++)
            near = near && fabs(work[k]) <= reach;
    }
    return near;
}

/* Both give reduced potentials, and the means unless those are NULL. */
static sbdm_status_t extend_softly(const sinkhorn_t *solver, sbi_scan_t *scan, double *work,
                                   double *potential, double *means) {
    const sbi_affinity_t *a = &scan->softmax.affinity;
    const sbi_problem_t *problem = &solver->problem;
    if (lies_near(a, work))
        sbi_loosen_scan(solver, scan);
    for (int64_t i = 0; i < a->rows.count; i++)
        potential[i] = NAN;
    SBI_TRY(sbi_scan_open_at(scan, problem->epsilon));
    SBI_TRY(sbi_scan_means(
        scan, &(sbi_means_t){potential, means, &problem->margins[sbi_other(a->side)].points}));
    for (int64_t i = 0; i < a->rows.count; i++)
        potential[i] = sbi_soft_minimum(&problem->margins[a->side], problem->epsilon,
                                        sbi_row_level(a, i, work), potential[i]);
    return SBDM_OK;
}

static sbdm_status_t extend_exactly(sbi_scan_t *scan, double *potential, double *means) {
    const sbi_affinity_t *a = &scan->softmax.affinity;
    sbi_ranking_t best;
    SBI_TRY(sbi_c_transform(scan, &best));
    for (int64_t i = 0; i < a->rows.count; i++) {
        potential[i] = best.peaks[i];
        if (means && best.places[i] >= 0)
            sbi_read_row(&a->problem->margins[sbi_other(a->side)].points,
                         a->columns.indices[best.places[i]], means + i * a->problem->dimension);
    }
    return SBDM_OK;
}

static sbdm_status_t extend_to_new(sbdm_context_t *context, const sinkhorn_t *solver,
                                   sinkhorn_side_t side, const sbdm_input_t *points,
                                   const sbdm_output_t *potential, const sbdm_output_t *mapped) {
    const int64_t count = points->rows, d = points->columns;
    double *values = sbi_scratch(context, count + d, sizeof *values),
           *means = sbi_scratch(context, mapped ? count * d : 0, sizeof *means);
    if (!values || !means)
        return SBDM_OUT_OF_MEMORY;
    double *work = values + count;
    SBI_TRY(sbi_check_embedding(context, &solver->problem, "points", points, work));
    sbi_scan_t scan = sbi_plan_scan(context, solver, side);
    scan.softmax.affinity.new_points = points;
    scan.softmax.affinity.rows.count = count;
    SBI_TRY(sbi_is_exact(solver)
                ? extend_exactly(&scan, values, mapped ? means : NULL)
                : extend_softly(solver, &scan, work, values, mapped ? means : NULL));
    for (int64_t i = 0; potential && i < count; i++)
        SBI_TRY(
            sbi_write_row(context, potential, i,
                          &(double){values[i] + sbi_row_level(&scan.softmax.affinity, i, work)}));
    return mapped ? sbi_write_table(context, "mapped", mapped, count, d, means) : SBDM_OK;
}

/* In the exact limit a point is in no entry if it has no weight, or if a partial plan moves none of
 * it. It then goes as a new point does. */
static sbdm_status_t map_own(sbdm_context_t *context, const sinkhorn_t *solver,
                             sinkhorn_side_t side, const sbdm_output_t *mapped) {
    const sbi_margin_t *own = &solver->problem.margins[side];
    const bool apart =
        sbi_is_exact(solver) && (own->weighted.count < own->count || solver->problem.mass > 0);
    if (apart)
        SBI_TRY(extend_to_new(context, solver, side, &own->points, NULL, mapped));
    sbi_plan_means_t m = {&solver->problem.margins[sbi_other(side)].points, .weightless_too = true};
    SBI_TRY(sbi_plan_means(context, solver, side, &m));
    for (int64_t i = 0; i < own->count; i++)
        if (!apart || m.masses[i] > 0)
            SBI_TRY(sbi_write_row(context, mapped, i, m.means + i * mapped->columns));
    return SBDM_OK;
}

sbdm_status_t sinkhorn_extend(sbdm_context_t *context, const sinkhorn_t *solver,
                              sinkhorn_side_t side, const sbdm_input_t *points,
                              const sbdm_output_t *potential, const sbdm_output_t *mapped) {
    SBI_TRY(sbi_require_points(context, solver, side));
    if (points)
        SBI_TRY(sbi_check_input(context, "points", points, SBI_ANY, solver->problem.dimension));
    const int64_t count = points ? points->rows : solver->problem.margins[side].count;
    if (potential)
        SBI_TRY(points ? sbi_check_output(context, "potential", potential, count, 1)
                       : sinkhorn_potential(context, solver, side, potential));
    if (mapped)
        SBI_TRY(sbi_check_output(context, "mapped", mapped, count, solver->problem.dimension));
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark,
                           points ? extend_to_new(context, solver, side, points, potential, mapped)
                           : mapped ? map_own(context, solver, side, mapped)
                                    : SBDM_OK);
}
