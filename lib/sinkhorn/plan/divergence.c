/* The Sinkhorn divergence (Feydy et al. 2019; with penalties, Séjourné et al. 2019). */
#include "sinkhorn/geometry/cost.h"
#include "sinkhorn/plan/gradient.h"
#include "sinkhorn/solver/policy/policy.h"

#include <float.h>

enum {
    MOST_REFINEMENTS = 4,
    /* Multiples of the rounding: a tolerance that is surely met, and what a sum of terms hides. */
    SURE_ROUNDINGS = 32,
    SUM_ROUNDINGS = 8,
};

/* Of the divergence, the most that the errors of its terms may come to. */
static const double ERROR_SHARE = 0.01;

/* The user's cost may have changed behind its pointer. */
static bool still_serves(const sinkhorn_t *self, const sinkhorn_t *solver, sinkhorn_side_t side) {
    const sbi_problem_t *a = &self->problem, *b = &solver->problem;
    const bool same_cost =
        a->cost == b->cost && (sbi_is_metric(a) || self->solves == solver->solves);
    return self->solved && self->outcome.status == SBDM_OK && same_cost &&
           a->epsilon == b->epsilon && self->options.tolerance == solver->options.tolerance &&
           sbi_same_margins(&a->margins[0], &b->margins[side]);
}

static sbdm_status_t solve_self(sbdm_context_t *context, sinkhorn_t *solver, sinkhorn_side_t side) {
    const sbi_problem_t *problem = &solver->problem;
    const sbi_margin_t *m = &problem->margins[side];
    if (!solver->selves[side])
        SBI_TRY(sinkhorn_create(context, &solver->selves[side]));
    sinkhorn_t *self = solver->selves[side];
    if (still_serves(self, solver, side))
        return SBDM_OK;
    double *weights = sbi_scratch(context, m->count, sizeof *weights);
    if (!weights)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t i = 0; i < m->count; i++)
        weights[i] = m->weights[i] * m->total;
    const sbdm_input_t view = sbdm_input_f64(weights, m->count, 1);
    const sbi_statement_t statement = {problem->cost,
                                       {&m->points, &m->points},
                                       .grid = problem->grid.axes ? &problem->grid : NULL,
                                       .callback =
                                           sbi_is_metric(problem) ? NULL : &problem->callback,
                                       .weights = {&view, &view},
                                       .penalties = {m->penalty, m->penalty},
                                       .epsilon = problem->epsilon};
    sinkhorn_options_t options = solver->options;
    options.relative_epsilon = 0;
    SBI_TRY(sbi_solve_statement(context, self, &statement, &options, false));
    /* Scaling the weights and back has rounded them. */
    for (int both = 0; both < 2; both++) {
        self->problem.margins[both].total = m->total;
        for (int64_t i = 0; i < m->count; i++)
            self->problem.margins[both].weights[i] = m->weights[i];
    }
    self->solves = solver->solves;
    return SBDM_OK;
}

static double excess_mass(const sbi_problem_t *problem, sinkhorn_side_t side) {
    return sbi_weight_scale(problem, side) - sbi_weight_scale(problem, sbi_other(side));
}

static double value_of(const sinkhorn_t *solver) {
    const double selves =
        solver->selves[0]->outcome.result.objective + solver->selves[1]->outcome.result.objective;
    return solver->outcome.result.objective - selves / 2 +
           solver->problem.epsilon / 2 * sbi_square(excess_mass(&solver->problem, SINKHORN_SOURCE));
}

/* The objective is the dual's value. It is off by ε times the marginal error where that lies in
 * single pairs or in rounding, and by its square times the costs where it is spread out. */
static double error_bound(const sinkhorn_t *term, double error) {
    return term->outcome.result.mass * error *
           (term->problem.epsilon + error * term->problem.typical_affinity);
}

/* Between nearly equal clouds the terms cancel, and what is left of their errors can outweigh the
 * divergence. So they are solved on, as far as it needs or rounding allows. */
static sbdm_status_t refine_terms(sbdm_context_t *context, sinkhorn_t *solver) {
    sinkhorn_t *terms[] = {solver, solver->selves[0], solver->selves[1]};
    for (int round = 0; round < MOST_REFINEMENTS; round++) {
        const double allowed = ERROR_SHARE / 2 * fabs(value_of(solver));
        for (int t = 0; t < 3; t++) {
            const double error = terms[t]->outcome.result.marginal_error,
                         least =
                             fmax(SURE_ROUNDINGS * terms[t]->outcome.rounding, SBI_LEAST_TOLERANCE);
            double tolerance = error;
            while (tolerance > least && error_bound(terms[t], tolerance) > allowed)
                tolerance = fmax(tolerance / 10, least);
            if (tolerance < error)
                SBI_TRY(sbi_refine_solution(context, terms[t], tolerance));
        }
    }
    return SBDM_OK;
}

static sbdm_status_t solve_terms(sbdm_context_t *context, sinkhorn_t *solver) {
    SBI_TRY(sbi_require_points(context, solver, SINKHORN_SOURCE));
    const sbi_margin_t *m = solver->problem.margins;
    if (sbi_is_exact(solver))
        return SBI_FAIL(context, SBDM_UNSUPPORTED,
                        "the exact limit has no bias to take out: use its objective");
    if (solver->problem.mass > 0)
        return SBI_FAIL(context, SBDM_UNSUPPORTED, "partial transport has no divergence");
    if (m[0].penalty != m[1].penalty)
        return SBI_FAIL(context, SBDM_UNSUPPORTED,
                        "the divergence needs equal penalties, but they are %g and %g",
                        m[0].penalty, m[1].penalty);
    if (solver->outcome.status != SBDM_OK)
        SBI_TRY(sbi_refine_solution(context, solver, solver->options.tolerance));
    for (sinkhorn_side_t side = 0; side < 2; side++) {
        sbi_mark_t mark = sbi_scratch_begin(context);
        SBI_TRY(sbi_scratch_end(context, mark, solve_self(context, solver, side)));
    }
    return refine_terms(context, solver);
}

/* At a metric it is never negative, so what rounding leaves below 0 is 0. */
sbdm_status_t sinkhorn_divergence(sbdm_context_t *context, sinkhorn_t *solver, double *divergence) {
    SBI_TRY(sbi_require(context, "divergence", divergence));
    SBI_TRY(solve_terms(context, solver));
    const sinkhorn_result_t *r = &solver->outcome.result;
    const double value = value_of(solver),
                 hidden = 2 * error_bound(solver, r->marginal_error) +
                          SUM_ROUNDINGS * DBL_EPSILON * r->mass * solver->problem.range;
    *divergence = sbi_is_metric(&solver->problem) && value < 0 && value >= -hidden ? 0 : value;
    return SBDM_OK;
}

sbdm_status_t sinkhorn_divergence_gradient(sbdm_context_t *context, sinkhorn_t *solver,
                                           sinkhorn_side_t side, const sbdm_output_t *in_points,
                                           const sbdm_output_t *in_weights) {
    SBI_TRY(sbi_check_gradients(context, solver, side, in_points, in_weights));
    SBI_TRY(solve_terms(context, solver));
    const sinkhorn_t *self = solver->selves[side];
    /* The two halves of a symmetric plan give the same gradient in the points. */
    const sbi_objective_term_t halves[] = {
        {solver, side, 1}, {self, SINKHORN_SOURCE, -0.5}, {self, SINKHORN_TARGET, -0.5}};
    const sbi_objective_term_t whole[] = {{solver, side, 1}, {self, SINKHORN_SOURCE, -1}};
    const bool symmetric = self->problem.symmetric;
    SBI_TRY(sbi_write_gradients(context, symmetric ? whole : halves, symmetric ? 2 : 3, 0,
                                in_points, NULL));
    return sbi_write_gradients(context, halves, 3,
                               solver->problem.epsilon * excess_mass(&solver->problem, side), NULL,
                               in_weights);
}
