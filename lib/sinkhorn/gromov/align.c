/* Gromov–Wasserstein transport (Mémoli 2011; fused, Vayer et al. 2019). It descends between the
 * spaces' leading factors, from the start that a search finds, and then between the spaces
 * themselves if those have more to them. */
#include "core/sized.h"
#include "linalg/product.h"
#include "sinkhorn/coupling.h"
#include "sinkhorn/gromov/descent.h"
#include "sinkhorn/gromov/search.h"

#include <float.h>
#include <inttypes.h>

enum {
    MIRRORED_ROWS = 32,           /* a block and its mirror image stay in cache */
    LEAST_SINGLE_PAIRS = 1 << 18, /* with fewer, products in double take a millisecond or two */
    MOST_CHEAP_PAIRS = 1 << 16,   /* a descent between so few takes no longer than the search */
};

/* Of the two entries: what rounding can leave between a float32 matrix and its transpose. */
static const double MOST_ASYMMETRY = 1e-5;

/* Float32 holds products of costs for a scale within this factor of 1. It rounds the loss to 1e-7
 * of the scale, so it serves for one above that share of it. */
static const double SINGLE_RANGE = 1e15, LEAST_SINGLE_LOSS = 1e-2;

/* Of the loss. If more lies beyond the leading factors, as in a random graph, the search has seen
 * too little to be trusted. */
static const double MOST_UNSEEN = 0.3;

/* For each step. A descent leaves the plan further from its end than these do. */
static const double DEFAULT_TOLERANCE = 1e-4, DEFAULT_GAP = 1e-6;

static const sinkhorn_align_options_t DEFAULTS = {.size = sizeof DEFAULTS,
                                                  .alpha = 0.5,
                                                  .least_gain = 1e-4,
                                                  .max_steps = 1000,
                                                  .explicit_zeros = 1};

void sinkhorn_align_options_init(sinkhorn_align_options_t *options, size_t size) {
    sbi_sized_init(options, size, &DEFAULTS, sizeof DEFAULTS);
}

typedef struct {
    const sbdm_input_t *given[2], *weights[2];
    bool of_points;
    sinkhorn_align_options_t options;
    sbi_stage_t stage, leading;
    bool complete; /* the leading stage is all of it */
    double unseen; /* the share of the loss that it lacks */
    sinkhorn_t *solver, *rival;
    sbi_state_t state;
    sbi_descent_t descent;
    sbdm_progress_t progress;
} job_t;

static sbdm_status_t check_symmetry(sbdm_context_t *context, const char *name,
                                    const sbdm_input_t *a) {
    double size = 0;
    for (int64_t k = 0; k < a->columns; k++)
        size += fabs(sbi_element(a, 0, k)) / (double)a->columns;
    for (int64_t first = 0; first < a->rows; first += MIRRORED_ROWS) {
        for (int64_t k = first; k < a->rows; k++) {
            for (int64_t i = first; i < sbi_min(first + MIRRORED_ROWS, k); i++) {
                const double above = sbi_element(a, i, k), below = sbi_element(a, k, i);
                if (above != below && fabs(above - below) > MOST_ASYMMETRY * (fabs(above) + size))
                    return SBI_REFUSE(context,
                                      "%s must be symmetric, but is %g at (%" PRId64 ", %" PRId64
                                      ") and %g at (%" PRId64 ", %" PRId64 "), counting from 0",
                                      name, above, i, k, below, k, i);
            }
        }
    }
    return SBDM_OK;
}

static sbdm_status_t read_space(sbdm_context_t *context, job_t *job, sinkhorn_side_t side) {
    static const char *const names[][2] = {{"source_weights", "source_features"},
                                           {"target_weights", "target_features"}};
    const sbdm_input_t *given = job->given[side], *features = side == SINKHORN_SOURCE
                                                                  ? job->options.source_features
                                                                  : job->options.target_features;
    sbi_space_t *s = &job->stage.spaces[side];
    SBI_TRY(sbi_require(context, sbi_side_name(side), given));
    SBI_TRY(sbi_check_input(context, sbi_side_name(side), given, SBI_ANY,
                            job->of_points ? SBI_ANY : given->rows));
    SBI_TRY(sbi_check_integer(context, "the number of points", s->count = given->rows, 1,
                              SBI_MAX_POINTS));
    double *weights = sbi_scratch(context, s->count, sizeof *weights);
    if (!weights)
        return SBDM_OUT_OF_MEMORY;
    SBI_TRY(sbi_read_weights(context, names[side][0], job->weights[side], s->count, weights,
                             &s->total));
    s->weights = weights;
    if (job->options.source_features || job->options.target_features) {
        SBI_TRY(sbi_check_input(context, names[side][1], features, s->count,
                                side == SINKHORN_SOURCE ? SBI_ANY
                                                        : job->stage.spaces->features.columns));
        s->features = *features;
    }
    if (job->of_points)
        return sbi_space_of_points(context, given, s);
    s->matrix = given->order == SBDM_ROW_MAJOR ? *given : sbi_transposed(*given);
    return check_symmetry(context, sbi_side_name(side), given);
}

static sbdm_status_t read_options(sbdm_context_t *context, const sinkhorn_options_t *given,
                                  const sinkhorn_align_options_t *alignment, job_t *job) {
    sinkhorn_options_t *o = &job->stage.options;
    SBI_TRY(sbi_read_sinkhorn_options(context, given, o));
    SBI_TRY(sbi_read_options(context, "align options", alignment, &DEFAULTS, &job->options,
                             &job->options.explicit_zeros));
    SBI_TRY(sbi_check_real(context, "alpha", job->options.alpha, 0, 1));
    SBI_TRY(sbi_check_real(context, "least_gain", job->options.least_gain, 0, 1));
    SBI_TRY(sbi_check_integer(context, "max_steps", job->options.max_steps, 1, INT64_MAX));
    SBI_TRY(sbi_check_real(context, "epsilon", job->stage.epsilon, 0, SBI_LARGEST_COST));
    if (o->cost || o->metric != SINKHORN_METRIC_SQUARED || o->initial_target_potential)
        return SBI_REFUSE(context, "an alignment takes no metric, cost or initial potential; give "
                                   "it matrices for other costs");
    job->stage.alpha = job->options.source_features ? job->options.alpha : 1;
    o->tolerance = o->tolerance > 0 ? o->tolerance : DEFAULT_TOLERANCE;
    o->gap = job->stage.epsilon == 0 && o->gap == 0 ? DEFAULT_GAP : o->gap;
    return SBDM_OK;
}

/* Σ a_i b_j |u_i − v_j|² */
static double mean_feature_cost(const sbi_space_t *s) {
    double sum = 0;
    for (int64_t k = 0; k < s->features.columns; k++) {
        double mean = 0;
        for (int64_t i = 0; i < s->count; i++)
            mean += s->weights[i] * sbi_element(&s->features, i, k);
        for (int side = 0; side < 2; side++)
            for (int64_t i = 0; i < s[side].count; i++)
                sum += s[side].weights[i] * sbi_square(sbi_element(&s[side].features, i, k) - mean);
    }
    return sum;
}

/* Wide points have more moments than pairs, and so are held as matrices. */
static sbdm_status_t factor(sbdm_context_t *context, job_t *job) {
    sbi_stage_t *stage = &job->stage;
    sbi_space_t *s = stage->spaces, leading[2];
    bool complete[2];
    for (int side = 0; side < 2; side++)
        SBI_TRY(sbi_leading_factor(context, s + side, leading + side, complete + side));
    job->complete = complete[0] && complete[1];
    for (int side = 0; side < 2; side++)
        if (!job->complete && sbi_max(s[0].rank, s[1].rank) > sbi_max(s[0].count, s[1].count))
            SBI_TRY(sbi_space_make_whole(context, s + side));
    job->leading = (sbi_stage_t){{leading[0], leading[1]}, .alpha = stage->alpha};
    SBI_TRY(sbi_state_init(context, &job->leading, &job->state));
    SBI_TRY(sbi_state_of_independence(context, &job->leading, 1, &job->state));
    stage->scale =
        fmax(sbi_loss(&job->leading, &job->state), 0) + (1 - stage->alpha) * mean_feature_cost(s);
    stage->epsilon *= stage->options.relative_epsilon && stage->scale > 0 ? stage->scale : 1;
    stage->options.relative_epsilon = stage->options.warm_start = 0;
    job->leading = *stage;
    memcpy(job->leading.spaces, leading, sizeof leading);
    return SBDM_OK;
}

static sbdm_status_t take_feature_costs(sbdm_context_t *context, sbi_stage_t *stage) {
    const sbi_space_t *s = stage->spaces;
    const int64_t n = s[0].count, m = s[1].count, d = s->features.columns;
    double *costs = sbi_scratch(context, n * m + (n + m) * (d + 2), sizeof *costs);
    if (!costs)
        return SBDM_OUT_OF_MEMORY;
    double *rows[2] = {costs + n * m, costs + n * m + n * (d + 2)};
    for (int side = 0; side < 2; side++) {
        for (int64_t i = 0; i < s[side].count; i++) {
            double *row = rows[side] + i * (d + 2);
            for (int64_t k = 0; k < d; k++) {
                const double u =
                    sbi_element(&s[side].features, i, k) - sbi_element(&s->features, 0, k);
                row[k] = side == SINKHORN_SOURCE ? u : -2 * u;
                row[d + side] += u * u;
            }
            row[d + 1 - side] = 1;
        }
    }
    stage->feature_costs = costs;
    return sbi_multiply(context, SBDM_FLOAT64, sbdm_input_f64(rows[0], n, d + 2),
                        sbi_transposed(sbdm_input_f64(rows[1], m, d + 2)), costs);
}

/* Goes over from the leading factors to the spaces themselves, with the solver's plan. */
static sbdm_status_t take_all(sbdm_context_t *context, job_t *job) {
    sbi_stage_t *stage = &job->stage;
    const sbi_space_t *s = stage->spaces;
    const double loss = sbi_loss(&job->leading, &job->state);
    stage->type =
        s[0].count * s[1].count >= LEAST_SINGLE_PAIRS && stage->scale < SINGLE_RANGE &&
                loss > fmax(1 / SINGLE_RANGE,
                            LEAST_SINGLE_LOSS *
                                sbi_square(job->leading.spaces->values[job->leading.spaces->rank]))
            ? SBDM_FLOAT32
            : SBDM_FLOAT64;
    stage->work = sbi_take_uncleared(context, &context->scratch,
                                     s->matrix.data ? s[0].count * s[1].count : 0, sizeof(double));
    if (!stage->work)
        return SBDM_OUT_OF_MEMORY;
    if (s->matrix.data && s->features.columns > 0)
        SBI_TRY(take_feature_costs(context, stage));
    SBI_TRY(sbi_state_init(context, stage, &job->state));
    SBI_TRY(sbi_state_of_plan(context, stage, job->solver, &job->state));
    job->unseen = 1 - loss / fmax(sbi_loss(stage, &job->state), DBL_MIN);
    job->descent.continues = job->descent.finishes = true;
    return sbi_descend(context, stage, job->solver, &job->state, &job->descent);
}

/* The usual start, which the search has tried only between groups and factors. */
static sbdm_status_t try_independence(sbdm_context_t *context, job_t *job,
                                      const sbi_stage_t *stage) {
    sbi_descent_t descent = job->descent;
    sbi_state_t state;
    descent.continues = false;
    SBI_TRY(sinkhorn_create(context, &job->rival));
    SBI_TRY(sbi_state_init(context, stage, &state));
    SBI_TRY(sbi_state_of_independence(context, stage, job->solver->outcome.result.mass, &state));
    SBI_TRY(sbi_descend(context, stage, job->rival, &state, &descent));
    if (descent.objective < job->descent.objective && descent.converged &&
        job->rival->outcome.status == SBDM_OK) {
        sinkhorn_t *beaten = job->solver;
        job->solver = job->rival;
        job->rival = beaten;
        job->state = state;
        job->descent = descent;
    }
    return SBDM_OK;
}

/* The solver's figures are those of the last tangent problem, for a unit of mass if balanced. */
static sbdm_status_t conclude(sbdm_context_t *context, job_t *job, const sbi_stage_t *stage) {
    sinkhorn_t *solver = job->solver;
    sinkhorn_result_t *r = &solver->outcome.result;
    const double total = solver->problem.balanced ? stage->spaces->total : 1;
    sbi_stage_t structure = *stage;
    double features;
    structure.alpha = 1;
    if (job->state.objective != job->descent.objective)
        SBI_TRY(sbi_state_of_plan(context, stage, solver, &job->state));
    SBI_TRY(sbi_feature_cost(context, stage, solver, &features));
    const double distortion = fmax(sbi_loss(&structure, &job->state), 0),
                 regulariser = stage->epsilon > 0
                                   ? job->descent.objective - stage->alpha * distortion -
                                         (1 - stage->alpha) * features
                                   : 0;
    r->distortion = total * total * distortion;
    r->transport_cost = stage->alpha * r->distortion + (1 - stage->alpha) * total * features;
    r->objective = r->transport_cost + total * regulariser;
    r->mass *= total;
    r->columns = 0;
    r->iterations = job->descent.iterations;
    r->lower_bound = -INFINITY;
    r->upper_bound = INFINITY;
    for (int side = 0; side < 2; side++) {
        solver->problem.margins[side].total *= total;
        for (int64_t k = 0; k < solver->entries.count; k++)
            solver->entries.masses[side][k] *= total;
    }
    solver->aligned = true;
    return SBDM_OK;
}

static sbdm_status_t align(sbdm_context_t *context, const sinkhorn_t *last, job_t *job) {
    const sbi_space_t *s = job->stage.spaces;
    for (sinkhorn_side_t side = 0; side < 2; side++)
        SBI_TRY(read_space(context, job, side));
    if (sbi_is_balanced(&job->stage.options))
        SBI_TRY(sbi_check_totals(context, job->weights, s[0].total, s[1].total, 0));
    const bool warm = job->stage.options.warm_start && last->solved &&
                      last->problem.margins[0].count == s[0].count &&
                      last->problem.margins[1].count == s[1].count;
    SBI_TRY(factor(context, job));
    SBI_TRY(sinkhorn_create(context, &job->solver));
    SBI_TRY(warm ? sbi_state_of_plan(context, &job->leading, last, &job->state)
                 : sbi_search(context, &job->leading, job->options.least_gain, &job->state));
    job->descent = (sbi_descent_t){job->options.least_gain, job->options.max_steps,
                                   .finishes = job->complete, .progress = &job->progress};
    SBI_TRY(sbi_descend(context, &job->leading, job->solver, &job->state, &job->descent));
    if (!job->complete)
        SBI_TRY(take_all(context, job));
    const sbi_stage_t *stage = job->complete ? &job->leading : &job->stage;
    if (!warm && (s[0].count * s[1].count <= MOST_CHEAP_PAIRS || job->unseen > MOST_UNSEEN))
        SBI_TRY(try_independence(context, job, stage));
    return conclude(context, job, stage);
}

/* Gives the user's solver the solution, and leaves its old one to be destroyed. */
static sbdm_status_t hand_over(sbdm_context_t *context, const job_t *job, sinkhorn_t *solver) {
    const sinkhorn_t old = *solver;
    *solver = *job->solver;
    *job->solver = old;
    job->solver->memory = solver->memory;
    solver->memory = old.memory;
    solver->solves = old.solves + 1;
    const sinkhorn_result_t *r = &solver->outcome.result;
    if (solver->outcome.status != SBDM_OK)
        return SBI_FAIL(context, SBDM_NOT_CONVERGED,
                        "the marginal error of the last step is %.3g, above the tolerance %.3g",
                        r->marginal_error, r->tolerance);
    return job->descent.converged
               ? SBDM_OK
               : SBI_FAIL(context, SBDM_NOT_CONVERGED,
                          "the objective still falls after %" PRId64 " steps", job->descent.steps);
}

static sbdm_status_t run(sbdm_context_t *context, sinkhorn_t *solver, job_t *job,
                         const sinkhorn_options_t *options,
                         const sinkhorn_align_options_t *alignment) {
    SBI_TRY(sbi_require(context, "solver", solver));
    SBI_TRY(read_options(context, options, alignment, job));
    sbi_mark_t mark = sbi_scratch_begin(context);
    job->progress = (sbdm_progress_t){sizeof job->progress, .stage = SBDM_STAGE_SINKHORN};
    context->outer_progress = &job->progress;
    sbdm_status_t status = sbi_scratch_end(context, mark, align(context, solver, job));
    context->outer_progress = NULL;
    if (status == SBDM_OK)
        status = hand_over(context, job, solver);
    sinkhorn_destroy(job->solver);
    sinkhorn_destroy(job->rival);
    return status;
}

sbdm_status_t sinkhorn_align_points(sbdm_context_t *context, sinkhorn_t *solver,
                                    const sbdm_input_t *source, const sbdm_input_t *target,
                                    const sbdm_input_t *source_weights,
                                    const sbdm_input_t *target_weights, double epsilon,
                                    const sinkhorn_options_t *options,
                                    const sinkhorn_align_options_t *align_options) {
    job_t job = {
        {source, target}, {source_weights, target_weights}, true, .stage = {.epsilon = epsilon}};
    return run(context, solver, &job, options, align_options);
}

sbdm_status_t sinkhorn_align_costs(sbdm_context_t *context, sinkhorn_t *solver,
                                   const sbdm_input_t *source, const sbdm_input_t *target,
                                   const sbdm_input_t *source_weights,
                                   const sbdm_input_t *target_weights, double epsilon,
                                   const sinkhorn_options_t *options,
                                   const sinkhorn_align_options_t *align_options) {
    job_t job = {
        {source, target}, {source_weights, target_weights}, false, .stage = {.epsilon = epsilon}};
    return run(context, solver, &job, options, align_options);
}
