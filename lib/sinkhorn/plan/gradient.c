#include "sinkhorn/plan/gradient.h"

#include "sinkhorn/geometry/points.h"
#include "sinkhorn/plan/rows.h"

/* Adds one term's gradient in the points to `sums`. */
typedef struct {
    sbi_objective_term_t term;
    sbi_scan_t scan;
    double *sums;
    sbi_per_worker_t work;
} job_t;

static void add_row(const job_t *job, int64_t point, double scale, const double *gradient) {
    const int64_t d = job->term.solver->problem.dimension;
    for (int64_t k = 0; k < d; k++)
        job->sums[point * d + k] += job->term.factor * scale * gradient[k];
}

/* In the dot form it is 2 (x − ȳ) times the mass, with ȳ the mean partner. */
static sbdm_status_t add_from_means(job_t *job) {
    const sbi_problem_t *problem = &job->term.solver->problem;
    const sbi_margin_t *m = &problem->margins[job->term.side];
    const int64_t d = problem->dimension;
    double *point = sbi_scratch(job->scan.context, d, sizeof *point);
    if (!point)
        return SBDM_OUT_OF_MEMORY;
    sbi_plan_means_t partners = {0};
    SBI_TRY(sbi_plan_means(job->scan.context, job->term.solver, job->term.side, &partners));
    for (int64_t i = 0; i < m->count; i++) {
        double *gradient = partners.means + i * d;
        sbi_read_coordinates(problem, job->term.side, &m->points, i, point);
        for (int64_t k = 0; k < d; k++)
            gradient[k] = (point[k] - gradient[k]) + m->gap[k];
        if (problem->cost->pull_back) {
            sbi_read_row(&m->points, i, point);
            problem->cost->pull_back(d, point, gradient);
        }
        add_row(job, i, 2 * partners.masses[i], gradient);
    }
    return SBDM_OK;
}

/* For a distance, a worker's block has the kernel's sums, the row's point and its pull. */
static void add_pull(const job_t *job, int worker, int64_t point, double scale, sbi_gibbs_t gibbs) {
    const sbi_affinity_t *a = &job->scan.softmax.affinity;
    const int64_t d = a->problem->dimension;
    char *work = sbi_worker_block(&job->work, worker);
    double *coordinates = (double *)(work + d * SBI_ALIGNMENT);
    sbi_row_coordinates(a, point, coordinates);
    gibbs.depth = (int)d;
    gibbs.form = a->problem->cost->form;
    gibbs.rows[0] = coordinates;
    sbi_kernels(job->scan.context->isa)->pull(&gibbs, work, coordinates + d);
    add_row(job, point, scale, coordinates + d);
}

/* The tile's costs are the plan's masses. For the user's cost, a worker's block has the result. */
static sbdm_status_t add_from_callback(const job_t *job, int worker, const sbi_cost_tile_t *tile) {
    const sinkhorn_cost_t *cost = &job->term.solver->problem.callback;
    const sbi_list_t rows = tile->lists[job->term.side];
    const int64_t d = tile->points[0].columns;
    double *gradients = sbi_worker_block(&job->work, worker);
    const sbdm_input_t plan =
        sbdm_input_f64(tile->costs, tile->lists[0].count, tile->lists[1].count);
    const sbdm_output_t out = sbdm_output_f64(gradients, rows.count, d);
    SBI_TRY(sbi_check_callback(job->scan.context, "the cost's gradient",
                               cost->gradient(cost->user, job->term.side, &tile->points[0],
                                              &tile->points[1], &plan, &out)));
    for (int64_t i = 0; i < rows.count; i++)
        add_row(job, rows.indices[i], 1, gradients + i * d);
    return SBDM_OK;
}

static sbdm_status_t add_from_laws(void *owner, const sbi_laws_t *laws) {
    const job_t *job = owner;
    const sbi_affinity_t *a = &job->scan.softmax.affinity;
    const sbi_list_t rows = {laws->tile.rows.count, laws->tile.rows.places};
    sbi_cost_tile_t tile = {0};
    if (!sbi_is_metric(a->problem))
        tile = sbi_lay_tile(&a->reader, laws->tile.worker, rows);
    for (int64_t i = 0; i < rows.count; i++) {
        double *weights = (double *)laws->weights + i * laws->stride;
        const double scale =
            laws->summaries[i].normaliser *
            sbi_row_mass(a->problem, a->side, rows.indices[i], laws->summaries[i].log_sum);
        if (!tile.costs)
            add_pull(job, laws->tile.worker, rows.indices[i], scale,
                     sbi_softmax_gibbs(&job->scan.softmax, &laws->tile.columns, weights));
        for (int64_t j = 0; tile.costs && j < a->columns.count; j++)
            tile.costs[a->side == SINKHORN_SOURCE ? i * a->columns.count + j : j * rows.count + i] =
                scale * weights[j];
    }
    return tile.costs ? add_from_callback(job, laws->tile.worker, &tile) : SBDM_OK;
}

/* In the exact limit, entry by entry: each is a tile of one pair, or a panel with one column. */
static sbdm_status_t add_from_entries(void *owner, const sbi_plan_row_t *row) {
    const job_t *job = owner;
    const sbi_problem_t *problem = &job->term.solver->problem;
    const sinkhorn_side_t side = job->term.side, other = sbi_other(side);
    const int64_t d = problem->dimension;
    double *own = sbi_worker_block(&job->work, 1), *partner = own + d, *panel = partner + d;
    sbi_read_row(&problem->margins[side].points, row->place, own);
    for (int64_t k = 0; k < row->count; k++) {
        double weights[SBI_PANEL] = {row->weights[k]};
        if (sbi_is_metric(problem)) {
            sbi_read_coordinates(problem, other, &problem->margins[other].points, row->places[k],
                                 partner);
            for (int64_t at = 0; at < d * SBI_PANEL; at++)
                panel[at] = partner[at / SBI_PANEL];
            add_pull(job, 0, row->place, 1,
                     (sbi_gibbs_t){.length = SBI_PANEL,
                                   .columns = panel,
                                   .column_strides = {SBI_PANEL, 0},
                                   .weights = weights});
            continue;
        }
        sbi_read_row(&problem->margins[other].points, row->places[k], partner);
        sbi_cost_tile_t tile = {{{.count = 1}, {.count = 1}}, .costs = weights};
        tile.lists[side].indices = &(int64_t){row->place};
        tile.points[side] = sbdm_input_f64(own, 1, d);
        tile.points[other] = sbdm_input_f64(partner, 1, d);
        SBI_TRY(add_from_callback(job, 0, &tile));
    }
    return SBDM_OK;
}

static sbdm_status_t add_term(sbdm_context_t *context, sbi_objective_term_t term, double *sums) {
    const sbi_problem_t *problem = &term.solver->problem;
    job_t job = {term, sbi_plan_scan(context, term.solver, term.side), .sums = sums};
    if (sbi_is_dot(problem))
        return add_from_means(&job);
    SBI_TRY(sbi_per_worker(context, (int)sbi_max(context->threads, 2),
                           SBI_MOST_BLOCK_ROWS * problem->dimension, sizeof(double), &job.work));
    if (sbi_is_exact(term.solver))
        return sbi_visit_plan_rows(term.solver, &job.scan, add_from_entries, &job, NULL);
    SBI_TRY(sbi_scan_open_at(&job.scan, problem->epsilon));
    return sbi_scan_laws(&job.scan, &(sbi_law_visitor_t){add_from_laws, &job,
                                                         .whole_blocks = !sbi_is_metric(problem)});
}

static sbdm_status_t write_in_points(sbdm_context_t *context, const sbi_objective_term_t *terms,
                                     int count, const sbdm_output_t *out) {
    double *sums = sbi_scratch(context, out->rows * out->columns, sizeof *sums);
    if (!sums)
        return SBDM_OUT_OF_MEMORY;
    for (int t = 0; t < count; t++) {
        sbi_mark_t mark = sbi_scratch_begin(context);
        SBI_TRY(sbi_scratch_end(context, mark, add_term(context, terms[t], sums)));
    }
    return sbi_write_table(context, "in_points", out, out->rows, out->columns, sums);
}

static double in_weight(const sbi_objective_term_t *term, int64_t point) {
    const sbi_problem_t *problem = &term->solver->problem;
    const sbi_margin_t *m = &problem->margins[term->side];
    const double potential = sbi_level(m, point) + m->potential[point], epsilon = problem->epsilon;
    const double own =
        isinf(m->penalty) ? potential : -(m->penalty + epsilon) * expm1(-potential / m->penalty);
    return term->factor * (own + epsilon * (sbi_weight_scale(problem, sbi_other(term->side)) - 1));
}

sbdm_status_t sbi_check_gradients(sbdm_context_t *context, const sinkhorn_t *solver,
                                  sinkhorn_side_t side, const sbdm_output_t *in_points,
                                  const sbdm_output_t *in_weights) {
    SBI_TRY(in_points ? sbi_require_points(context, solver, side)
                      : sbi_require_solved(context, solver, side));
    const sbi_problem_t *problem = &solver->problem;
    const int64_t count = problem->margins[side].count;
    if (in_points && !sbi_is_metric(problem) && !problem->callback.gradient)
        return SBI_FAIL(context, SBDM_UNSUPPORTED, "the options' cost has no gradient");
    if (in_weights && (problem->mass > 0 || solver->aligned))
        return SBI_FAIL(context, SBDM_UNSUPPORTED, "%s has no gradient in the weights",
                        solver->aligned ? "an alignment" : "partial transport");
    if (in_points)
        SBI_TRY(sbi_check_output(context, "in_points", in_points, count, problem->dimension));
    return in_weights ? sbi_check_output(context, "in_weights", in_weights, count, 1) : SBDM_OK;
}

sbdm_status_t sbi_write_gradients(sbdm_context_t *context, const sbi_objective_term_t *terms,
                                  int count, double constant, const sbdm_output_t *in_points,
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
    SBI_TRY(sbi_check_gradients(context, solver, side, in_points, in_weights));
    return sbi_write_gradients(context, &(sbi_objective_term_t){solver, side, 1}, 1, 0, in_points,
                               in_weights);
}
