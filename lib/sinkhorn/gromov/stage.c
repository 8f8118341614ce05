#include "sinkhorn/gromov/stage.h"

#include "linalg/product.h"
#include "sinkhorn/geometry/cost.h"
#include "sinkhorn/plan/rows.h"

static bool is_whole(const sbi_stage_t *stage) {
    return stage->spaces[0].matrix.data;
}

/* Where a side's own moments start, after those of the pairs. With 2, where they all end. */
static int64_t place_of(const sbi_stage_t *stage, int side) {
    const sbi_space_t *s = stage->spaces;
    int64_t place =
        is_whole(stage) ? s[0].count * s[1].count : sbi_space_width(s) * sbi_space_width(s + 1);
    for (int before = 0; before < side; before++)
        place += is_whole(stage) ? s[before].count
                                 : sbi_space_width(s + before) * sbi_space_width(s + before);
    return place;
}

int64_t sbi_state_length(const sbi_stage_t *stage) {
    return place_of(stage, 2);
}

sbdm_status_t sbi_state_init(sbdm_context_t *context, const sbi_stage_t *stage,
                             sbi_state_t *state) {
    const int64_t length = sbi_state_length(stage);
    double *values = sbi_take_uncleared(context, &context->scratch, 2 * length, sizeof *values);
    if (!values)
        return SBDM_OUT_OF_MEMORY;
    *state = (sbi_state_t){values, values + length, INFINITY};
    return SBDM_OK;
}

static void apply_metrics(const sbi_space_t *left, const sbi_space_t *right, double *matrix) {
    const int64_t rows = sbi_space_width(left), columns = sbi_space_width(right);
    for (int64_t k = 0; k < rows; k++)
        sbi_apply_metric(right, 1, matrix + k * columns);
    for (int64_t l = 0; l < columns; l++)
        sbi_apply_metric(left, columns, matrix + l);
}

void sbi_take_slopes(const sbi_stage_t *stage, const sbi_state_t *state) {
    const sbi_space_t *s = stage->spaces;
    for (int64_t at = 0, pairs = place_of(stage, 0), end = place_of(stage, 2); at < end; at++)
        state->slopes[at] = (at < pairs ? -2 : 1) * state->moments[at];
    apply_metrics(s, s + 1, state->slopes);
    for (int side = 0; side < 2; side++)
        apply_metrics(s + side, s + side, state->slopes + place_of(stage, side));
}

/* Φᵀ diag(factor · masses) rows */
static sbdm_status_t sum_rows(sbdm_context_t *context, const sbi_space_t *s, const double *masses,
                              double factor, sbdm_input_t rows, double *sums) {
    const int64_t width = sbi_space_width(s);
    double *weighted =
        sbi_take_uncleared(context, &context->scratch, s->count * width, sizeof *weighted);
    if (!weighted)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t i = 0; i < s->count; i++)
        for (int64_t k = 0; k < width; k++)
            weighted[k * s->count + i] = factor * masses[i] * s->basis[i * width + k];
    return sbi_multiply(context, SBDM_FLOAT64, sbdm_input_f64(weighted, width, s->count), rows,
                        sums);
}

static sinkhorn_side_t narrower_side(const sbi_stage_t *stage) {
    return stage->spaces[0].rank <= stage->spaces[1].rank ? SINKHORN_SOURCE : SINKHORN_TARGET;
}

/* One pass gives W and one marginal, so it takes the side that the solve has not made exact. */
static sbdm_status_t measure_factors(sbdm_context_t *context, const sbi_stage_t *stage,
                                     const sinkhorn_t *solver, double unit, double *moments) {
    const sinkhorn_side_t exact = solver->outcome.exact_side, rows = sbi_other(exact);
    const sbi_space_t *s = stage->spaces;
    const int64_t widths[2] = {sbi_space_width(s), sbi_space_width(s + 1)};
    sbdm_input_t values = sbi_basis_of(s + exact);
    sbi_plan_means_t means[2] = {{.values = &values}, {.values = &values}};
    double *pairs = sbi_scratch(context, widths[0] * widths[1], sizeof *pairs);
    if (!pairs)
        return SBDM_OUT_OF_MEMORY;
    SBI_TRY(sbi_plan_means(context, solver, rows, &means[rows]));
    SBI_TRY(sum_rows(context, s + rows, means[rows].masses, unit,
                     sbdm_input_f64(means[rows].means, s[rows].count, widths[exact]), pairs));
    for (int64_t k = 0; k < widths[0]; k++)
        for (int64_t l = 0; l < widths[1]; l++)
            moments[k * widths[1] + l] =
                pairs[rows == SINKHORN_SOURCE ? k * widths[1] + l : l * widths[0] + k];
    values = sbdm_input_f64(s[rows].basis, s[rows].count, 0);
    if (!solver->problem.balanced)
        SBI_TRY(sbi_plan_means(context, solver, exact, &means[exact]));
    for (int side = 0; side < 2; side++) {
        const double *masses = means[side].masses;
        SBI_TRY(sum_rows(context, s + side, masses ? masses : s[side].weights, masses ? unit : 1,
                         sbi_basis_of(s + side), moments + place_of(stage, side)));
    }
    return SBDM_OK;
}

/* From the plan, which the moments start with. */
static sbdm_status_t complete_whole(sbdm_context_t *context, const sbi_stage_t *stage,
                                    const sbi_state_t *state) {
    const sbi_space_t *s = stage->spaces;
    const int64_t n = s[0].count, m = s[1].count;
    double *plan = state->moments, *masses[2] = {plan + n * m, plan + n * m + n},
           *ones = stage->work;
    memset(masses[1], 0, (size_t)m * sizeof *plan);
    for (int64_t j = 0; j < m; j++)
        ones[j] = 1;
    for (int64_t i = 0; i < n; i++) {
        masses[0][i] = sbi_dot(m, plan + i * m, ones);
        sbi_add_row_product(1, m, ones, plan + i * m, masses[1]);
    }
    SBI_TRY(
        sbi_multiply(context, stage->type, sbdm_input_f64(plan, n, m), s[1].matrix, stage->work));
    SBI_TRY(sbi_multiply(context, stage->type, s[0].matrix, sbdm_input_f64(stage->work, n, m),
                         state->slopes));
    for (int64_t at = 0; at < n * m; at++)
        state->slopes[at] *= -2;
    for (int side = 0; side < 2; side++)
        SBI_TRY(sbi_squares_times(context, s + side, masses[side],
                                  state->slopes + place_of(stage, side)));
    return SBDM_OK;
}

static sbdm_status_t measure_whole(sbdm_context_t *context, const sbi_stage_t *stage,
                                   const sinkhorn_t *solver, double unit,
                                   const sbi_state_t *state) {
    const sbdm_output_t rows =
        sbdm_output_f64(state->moments, stage->spaces[0].count, stage->spaces[1].count);
    SBI_TRY(sinkhorn_plan(context, solver, 0, &rows));
    for (int64_t at = 0; unit != 1 && at < rows.rows * rows.columns; at++)
        state->moments[at] *= unit;
    return complete_whole(context, stage, state);
}

static sbdm_status_t measure_independence(sbdm_context_t *context, const sbi_stage_t *stage,
                                          double mass, const sbi_state_t *state) {
    const sbi_space_t *s = stage->spaces;
    memset(state->moments, 0, (size_t)place_of(stage, 0) * sizeof(double));
    if (is_whole(stage)) {
        for (int64_t i = 0; i < s[0].count; i++)
            sbi_add_row_product(1, s[1].count, &(double){mass * s[0].weights[i]}, s[1].weights,
                                state->moments + i * s[1].count);
        return complete_whole(context, stage, state);
    }
    state->moments[place_of(stage, 0) - 1] = mass;
    for (int side = 0; side < 2; side++)
        SBI_TRY(sum_rows(context, s + side, s[side].weights, mass, sbi_basis_of(s + side),
                         state->moments + place_of(stage, side)));
    sbi_take_slopes(stage, state);
    return SBDM_OK;
}

sbdm_status_t sbi_state_of_independence(sbdm_context_t *context, const sbi_stage_t *stage,
                                        double mass, sbi_state_t *state) {
    sbi_mark_t mark = sbi_scratch_begin(context);
    state->objective = INFINITY;
    return sbi_scratch_end(context, mark, measure_independence(context, stage, mass, state));
}

sbdm_status_t sbi_state_of_plan(sbdm_context_t *context, const sbi_stage_t *stage,
                                const sinkhorn_t *solver, sbi_state_t *state) {
    const double unit = 1 / sbi_plan_scale(&solver->problem);
    sbi_mark_t mark = sbi_scratch_begin(context);
    if (is_whole(stage))
        return sbi_scratch_end(context, mark, measure_whole(context, stage, solver, unit, state));
    SBI_TRY(sbi_scratch_end(context, mark,
                            measure_factors(context, stage, solver, unit, state->moments)));
    sbi_take_slopes(stage, state);
    return SBDM_OK;
}

double sbi_loss(const sbi_stage_t *stage, const sbi_state_t *state) {
    return stage->alpha * sbi_dot(sbi_state_length(stage), state->moments, state->slopes);
}

double sbi_loss_of_change(const sbi_stage_t *stage, const sbi_state_t *a, const sbi_state_t *b,
                          double *size) {
    double sum = 0, sizes = 0;
    for (int64_t at = 0, end = sbi_state_length(stage); at < end; at++) {
        const double term = (a->moments[at] - b->moments[at]) * (a->slopes[at] - b->slopes[at]);
        sum += term;
        sizes += fabs(term);
    }
    *size = stage->alpha * sizes;
    return stage->alpha * sum;
}

/* The tangent's cost for a pair is a matrix's entry, or a squared distance plus a surcharge for
 * each of its points. */
typedef struct {
    sbdm_input_t views[2];
    double *points[2];
    double *surcharges[2];
} tangent_t;

static void pose_whole(const sbi_stage_t *stage, const double *slopes, tangent_t *t) {
    const int64_t n = stage->spaces[0].count, m = stage->spaces[1].count;
    const double factor = 2 * stage->alpha;
    double *costs = stage->work;
    for (int64_t i = 0; i < n; i++)
        for (int64_t j = 0; j < m; j++)
            costs[i * m + j] =
                factor * (slopes[i * m + j] + slopes[n * m + i] + slopes[n * m + n + j]);
    if (stage->feature_costs)
        sbi_add_row_product(1, n * m, &(double){1 - stage->alpha}, stage->feature_costs, costs);
    t->views[0] = sbdm_input_f64(costs, n, m);
}

/* Of a column of a row-major matrix. */
static double deviation(const sbi_space_t *s, const double *column, int64_t step, double *mean) {
    double variance = 0;
    *mean = 0;
    for (int64_t i = 0; i < s->count; i++)
        *mean += s->weights[i] * column[i * step];
    for (int64_t i = 0; i < s->count; i++)
        variance += s->weights[i] * sbi_square(column[i * step] - *mean);
    return sqrt(variance);
}

/* Writes φ_i·z_j, for φ on the narrower side, as |x_i − y_j|² and surcharges. Each axis is scaled
 * so that the two sides spread alike, which the solver's starts and groups count on. */
static void split_product(const sbi_stage_t *stage, const double *z, const tangent_t *t) {
    const sinkhorn_side_t narrow = narrower_side(stage), wide = sbi_other(narrow);
    const sbi_space_t *own = &stage->spaces[narrow], *other = &stage->spaces[wide];
    const int64_t width = sbi_space_width(own), d = t->views[0].columns;
    for (int64_t k = 0; k < width - 1; k++) {
        double mean;
        const double spread = deviation(own, own->basis + k, width, &mean),
                     other_spread = deviation(other, z + k, width, &mean),
                     scale = spread > 0 ? sqrt(other_spread / (2 * spread)) : 0,
                     other_scale = scale > 0 ? -0.5 / scale : 0;
        for (int64_t i = 0; i < own->count; i++) {
            const double phi = own->basis[i * width + k],
                         x = t->points[narrow][i * d + k] = scale * phi;
            t->surcharges[narrow][i] += phi * mean - x * x;
        }
        for (int64_t j = 0; j < other->count; j++) {
            const double y = t->points[wide][j * d + k] = other_scale * (z[j * width + k] - mean);
            t->surcharges[wide][j] -= y * y;
        }
    }
    for (int64_t j = 0; j < other->count; j++)
        t->surcharges[wide][j] += z[(j + 1) * width - 1];
}

/* Its features as the last coordinates, and the slope in its own marginal. */
static sbdm_status_t pose_side(sbdm_context_t *context, const sbi_stage_t *stage, int side,
                               const double *slopes, int64_t d, tangent_t *t) {
    const sbi_space_t *s = &stage->spaces[side];
    const int64_t width = sbi_space_width(s), features = s->features.columns;
    double *product =
        sbi_take_uncleared(context, &context->scratch, s->count * (width + d), sizeof *product);
    if (!product)
        return SBDM_OUT_OF_MEMORY;
    t->points[side] = product + s->count * width;
    t->views[side] = sbdm_input_f64(t->points[side], s->count, d);
    SBI_TRY(sbi_multiply(context, SBDM_FLOAT64, sbi_basis_of(s),
                         sbdm_input_f64(slopes + place_of(stage, side), width, width), product));
    for (int64_t i = 0; i < s->count; i++) {
        t->surcharges[side][i] =
            2 * stage->alpha * sbi_dot(width, product + i * width, s->basis + i * width);
        for (int64_t k = 0; k < features; k++)
            t->points[side][(i + 1) * d - features + k] =
                sqrt(1 - stage->alpha) * sbi_element(&s->features, i, k);
    }
    return SBDM_OK;
}

static sbdm_status_t pose_factors(sbdm_context_t *context, const sbi_stage_t *stage,
                                  const double *slopes, tangent_t *t) {
    const sinkhorn_side_t narrow = narrower_side(stage);
    const sbi_space_t *s = stage->spaces, *wide = s + sbi_other(narrow);
    const int64_t width = sbi_space_width(s + narrow);
    const sbdm_input_t pairs = sbdm_input_f64(slopes, sbi_space_width(s), sbi_space_width(s + 1));
    for (int side = 0; side < 2; side++)
        SBI_TRY(pose_side(context, stage, side, slopes, width - 1 + s->features.columns, t));
    double *z = sbi_take_uncleared(context, &context->scratch, wide->count * width, sizeof *z);
    if (!z)
        return SBDM_OUT_OF_MEMORY;
    SBI_TRY(sbi_multiply(context, SBDM_FLOAT64, sbi_basis_of(wide),
                         narrow == SINKHORN_TARGET ? pairs : sbi_transposed(pairs), z));
    for (int64_t at = 0; at < wide->count * width; at++)
        z[at] *= 2 * stage->alpha;
    split_product(stage, z, t);
    return SBDM_OK;
}

/* They change no balanced plan, so that is solved without them, which is quicker. */
static void add_surcharges(const tangent_t *t, sinkhorn_t *solver) {
    for (int side = 0; side < 2; side++) {
        const sbi_margin_t *m = &solver->problem.margins[side];
        sbi_add_row_product(1, m->count, &(double){1}, t->surcharges[side], m->offsets);
        solver->outcome.result.objective += sbi_dot(m->count, m->weights, t->surcharges[side]);
    }
}

static sbdm_status_t solve_tangent(sbdm_context_t *context, const sbi_stage_t *stage,
                                   const double *slopes, const sinkhorn_options_t *options,
                                   sbi_statement_t statement, sinkhorn_t *solver) {
    const bool balanced = sbi_is_balanced(options), whole = is_whole(stage);
    tangent_t t = {0};
    sbdm_input_t weights[2];
    for (int side = 0; side < 2; side++) {
        const sbi_space_t *s = &stage->spaces[side];
        double *given = sbi_scratch(context, 2 * s->count, sizeof *given);
        if (!given)
            return SBDM_OUT_OF_MEMORY;
        sbi_add_row_product(1, s->count, &(double){balanced ? 1 : s->total}, s->weights, given);
        weights[side] = sbdm_input_f64(given, s->count, 1);
        t.surcharges[side] = given + s->count;
        statement.weights[side] = weights + side;
        statement.points[side] = whole ? NULL : t.views + side;
        statement.surcharges[side] = balanced || whole ? NULL : t.surcharges[side];
    }
    statement.matrix = whole ? t.views : NULL;
    statement.cost = whole ? &sbi_matrix_cost : &sbi_squared_cost;
    if (whole)
        pose_whole(stage, slopes, &t);
    else
        SBI_TRY(pose_factors(context, stage, slopes, &t));
    const int64_t solves = solver->solves;
    const sbdm_status_t status = sbi_solve_statement(context, solver, &statement, options, false);
    if (solver->solves == solves || status == SBDM_CANCELLED)
        return status;
    if (balanced)
        add_surcharges(&t, solver);
    return SBDM_OK;
}

sbdm_status_t sbi_solve_tangent(sbdm_context_t *context, const sbi_stage_t *stage,
                                const double *slopes, const sinkhorn_options_t *options,
                                bool continues, sinkhorn_t *solver) {
    const sbi_statement_t statement = {
        .penalties = {options->source_penalty, options->target_penalty},
        .epsilon = stage->epsilon,
        .mass = options->mass,
        .continues = continues};
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark,
                           solve_tangent(context, stage, slopes, options, statement, solver));
}

/* |u − v|² = (u − o)·(u − v) + (v − o)·(v − u), for any origin o. */
sbdm_status_t sbi_feature_cost(sbdm_context_t *context, const sbi_stage_t *stage,
                               const sinkhorn_t *solver, double *cost) {
    const sbi_space_t *s = stage->spaces;
    const int64_t d = s->features.columns;
    *cost = 0;
    for (sinkhorn_side_t side = 0; d > 0 && side < 2; side++) {
        sbi_plan_means_t partners = {.values = &s[sbi_other(side)].features};
        SBI_TRY(sbi_plan_means(context, solver, side, &partners));
        for (int64_t i = 0; i < s[side].count; i++) {
            for (int64_t k = 0; k < d; k++) {
                const double own = sbi_element(&s[side].features, i, k);
                *cost += partners.masses[i] * (own - sbi_element(&s->features, 0, k)) *
                         (own - partners.means[i * d + k]);
            }
        }
    }
    *cost = fmax(*cost, 0);
    return SBDM_OK;
}
