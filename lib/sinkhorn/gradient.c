/* The divergence, and gradients by the envelope theorem. In point i the objective's gradient is
 * 2 Σ_j P_ij (x_i − y_j), and in its weight it is
 *
 *     (ρ + ε)(1 − e^{−f_i/ρ}) + ε(|b| − 1),
 *
 * which is f_i in a balanced problem. */
#include "sinkhorn/sinkhorn_private.h"

#include <math.h>

/* The gradient of `factor` times a solver's objective, in one side. */
typedef struct {
    const sinkhorn_t *solver;
    sinkhorn_side_t side;
    double factor;
    double *sums; /* of the gradient in the points */
} term_t;

static sbdm_status_t add_block(void *owner, const sbi_scan_block_t *block) {
    const term_t *term = owner;
    const sbi_problem_t *problem = &term->solver->problem;
    const sbdm_input_t *points = &problem->margins[term->side].points;
    const double *origin = problem->margins[sbi_other(term->side)].centre;
    for (int64_t i = 0; i < block->count; i++) {
        const int64_t row = block->rows[i];
        const double scale =
            2 * term->factor * sbi_row_mass(problem, term->side, row, block->summaries[i].log_sum);
        for (int64_t k = 0; k < problem->dimension; k++)
            term->sums[row * problem->dimension + k] +=
                scale * ((sbi_element(points, row, k) - origin[k]) -
                         block->means[i * block->mean_stride + k]);
    }
    return SBDM_OK;
}

static sbdm_status_t write_in_points(sbdm_context_t *context, term_t *terms, int count,
                                     const sbdm_output_t *out) {
    double *sums = sbi_scratch(context, out->rows * out->columns, sizeof *sums);
    if (!sums)
        return SBDM_OUT_OF_MEMORY;
    for (term_t *term = terms; term < terms + count; term++) {
        const sbi_margin_t *partners = &term->solver->problem.margins[sbi_other(term->side)];
        sbi_scan_t scan = sbi_scan_of(term->solver, term->side);
        scan.values = &partners->points;
        scan.value_origin = partners->centre;
        scan.owner = term;
        scan.visit = add_block;
        term->sums = sums;
        SBI_TRY(sbi_run_scan(context, &scan));
    }
    for (int64_t i = 0; i < out->rows; i++)
        SBI_TRY(sbi_write_row(context, out, i, sums + i * out->columns));
    return SBDM_OK;
}

static double in_weight(const term_t *term, int64_t row) {
    const sbi_problem_t *problem = &term->solver->problem;
    const sbi_margin_t *m = &problem->margins[term->side];
    const double potential = m->offsets[row] + m->potential[row], epsilon = problem->epsilon;
    const double own =
        isinf(m->penalty) ? potential : -(m->penalty + epsilon) * expm1(-potential / m->penalty);
    return term->factor * (own + epsilon * (sbi_weight_scale(problem, sbi_other(term->side)) - 1));
}

static sbdm_status_t check_outputs(sbdm_context_t *context, const sinkhorn_t *solver,
                                   sinkhorn_side_t side, const sbdm_output_t *in_points,
                                   const sbdm_output_t *in_weights) {
    SBI_TRY(in_points ? sbi_require_points(context, solver, side)
                      : sbi_require_solved(context, solver, side));
    const int64_t count = solver->problem.margins[side].count;
    if (in_points)
        SBI_TRY(
            sbi_check_output(context, "in_points", in_points, count, solver->problem.dimension));
    return in_weights ? sbi_check_output(context, "in_weights", in_weights, count, 1) : SBDM_OK;
}

static sbdm_status_t write_gradients(sbdm_context_t *context, term_t *terms, int count,
                                     double constant, const sbdm_output_t *in_points,
                                     const sbdm_output_t *in_weights) {
    for (int64_t i = 0; in_weights && i < in_weights->rows; i++) {
        double sum = constant;
        for (int t = 0; t < count; t++)
            sum += in_weight(&terms[t], i);
        SBI_TRY(sbi_write_row(context, in_weights, i, &sum));
    }
    if (!in_points)
        return SBDM_OK;
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark, write_in_points(context, terms, count, in_points));
}

sbdm_status_t sinkhorn_gradient(sbdm_context_t *context, const sinkhorn_t *solver,
                                sinkhorn_side_t side, const sbdm_output_t *in_points,
                                const sbdm_output_t *in_weights) {
    SBI_TRY(check_outputs(context, solver, side, in_points, in_weights));
    return write_gradients(context, &(term_t){solver, side, 1, NULL}, 1, 0, in_points, in_weights);
}

static sbdm_status_t solve_self(sbdm_context_t *context, sinkhorn_t *solver, sinkhorn_side_t side) {
    const sbi_margin_t *m = &solver->problem.margins[side];
    double *weights = sbi_scratch(context, m->count, sizeof *weights);
    if (!weights)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t i = 0; i < m->count; i++)
        weights[i] = m->weights[i] * m->total;
    const sbdm_input_t view = sbdm_input_f64(weights, m->count, 1);
    sinkhorn_options_t options = solver->options;
    options.relative_epsilon = 0;
    if (!solver->selves[side])
        SBI_TRY(sinkhorn_create(context, &solver->selves[side]));
    return sinkhorn_solve_points(context, solver->selves[side], &m->points, &m->points, &view,
                                 &view, solver->problem.epsilon, &options);
}

static sbdm_status_t solve_selves(sbdm_context_t *context, sinkhorn_t *solver) {
    SBI_TRY(sbi_require_points(context, solver, SINKHORN_SOURCE));
    for (sinkhorn_side_t side = 0; side < 2 && !solver->has_selves; side++) {
        sbi_mark_t mark = sbi_scratch_begin(context);
        SBI_TRY(sbi_scratch_end(context, mark, solve_self(context, solver, side)));
    }
    solver->has_selves = true;
    return SBDM_OK;
}

static double excess_mass(const sbi_problem_t *problem, sinkhorn_side_t side) {
    return sbi_weight_scale(problem, side) - sbi_weight_scale(problem, sbi_other(side));
}

sbdm_status_t sinkhorn_divergence(sbdm_context_t *context, sinkhorn_t *solver, double *divergence) {
    SBI_TRY(sbi_require(context, "divergence", divergence));
    SBI_TRY(solve_selves(context, solver));
    const double selves = solver->selves[0]->result.objective + solver->selves[1]->result.objective;
    *divergence =
        solver->result.objective - selves / 2 +
        solver->problem.epsilon / 2 * sbi_square(excess_mass(&solver->problem, SINKHORN_SOURCE));
    return SBDM_OK;
}

sbdm_status_t sinkhorn_divergence_gradient(sbdm_context_t *context, sinkhorn_t *solver,
                                           sinkhorn_side_t side, const sbdm_output_t *in_points,
                                           const sbdm_output_t *in_weights) {
    SBI_TRY(check_outputs(context, solver, side, in_points, in_weights));
    SBI_TRY(solve_selves(context, solver));
    term_t terms[] = {{solver, side, 1, NULL},
                      {solver->selves[side], SINKHORN_SOURCE, -0.5, NULL},
                      {solver->selves[side], SINKHORN_TARGET, -0.5, NULL}};
    const double constant = solver->problem.epsilon * excess_mass(&solver->problem, side);
    return write_gradients(context, terms, 3, constant, in_points, in_weights);
}
