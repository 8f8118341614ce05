/* A solve starts quick: in float32, with few groups, and with a loose tolerance at each ε on the
 * way down. It turns to double as the tolerance nears, and to finer groups when progress stalls. If
 * mass turns out to be stranded, it goes down through ε once more, and solves each stage in full.
 */
#include "sinkhorn/solve.h"

#include "sinkhorn/feasibility.h"
#include "sinkhorn/iterate.h"
#include "sinkhorn/scan.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

enum {
    STALL_ITERATIONS = 10,
    HOPELESS_ITERATIONS = 200,
    CONFINED_ITERATIONS = 4,
    FEASIBILITY_INTERVAL = 4,
    SCALE_SAMPLES = 256,
};

static const double STAGE_RATIO = 4, STAGE_TOLERANCE = 0.04;
static const double FIRST_STAGE_NATS = 50; /* a typical affinity over the first ε */
static const double STALL_RATIO = 0.25;    /* what STALL_ITERATIONS must take the error down to */
static const double DEFAULT_TOLERANCE = 1e-5, COST_TOLERANCE = 5e-5, LEAST_TOLERANCE = 1e-13;

typedef struct {
    sbi_iterate_t it;
    const sinkhorn_options_t *options;
    double tolerance;
    double typical_affinity;
    int64_t iterations;
    bool careful;
    double previous_error;
    double least_error;  /* at this ε */
    double window_error; /* the least, STALL_ITERATIONS ago */
    int64_t window_start;
    int64_t least_at;
    int64_t stalled_iterations;
    int confined_run;
} solve_t;

static bool at_final_epsilon(const solve_t *s) {
    return s->it.epsilon == s->it.problem->epsilon;
}

/* How far apart affinities typically are. Points give a bound; a matrix is sampled. */
static double typical_affinity(const sbi_problem_t *problem) {
    const sbi_margin_t *m = problem->margins;
    if (problem->dimension > 0)
        return 2 * sqrt(m[0].spread) * sqrt(m[1].spread);
    double sum = 0, finite = 0;
    for (int k = 0; k < SCALE_SAMPLES; k++) {
        const int64_t i = m[0].active[k * m[0].active_count / SCALE_SAMPLES];
        const int64_t j = m[1].active[sbi_scattered_row(k, 0, m[1].active_count)];
        const double excess = sbi_element(&problem->cost, i, j) - m[0].offsets[i] - m[1].offsets[j];
        sum += excess < INFINITY ? excess : 0;
        finite += excess < INFINITY;
    }
    return finite > 0 ? sum / finite : 0;
}

/* The marginal error that rounding can hide. A product of depth d rounds about √d times more. */
static double noise(const solve_t *s, sbdm_type_t type, double magnitude) {
    const double depth = (double)s->it.problem->dimension;
    const double products = sqrt(depth) / 4 * s->typical_affinity / s->it.epsilon;
    return (type == SBDM_FLOAT32 ? FLT_EPSILON : DBL_EPSILON) / 2 *
           (fmax(magnitude, products) + 16);
}

/* Float32 holds neither a wide range of weights nor masses that a penalty makes vanish. */
static sbdm_type_t first_type(const solve_t *s) {
    const sbi_problem_t *problem = s->it.problem;
    for (int side = 0; side < 2; side++)
        for (int64_t i = 0; i < problem->margins[side].active_count; i++)
            if (problem->margins[side].weights[problem->margins[side].active[i]] < 0x1p-26)
                return SBDM_FLOAT64;
    const bool in_range =
        problem->range < 1e18 && problem->epsilon > 1e-18 && problem->epsilon < 1e18;
    return problem->balanced && in_range && s->typical_affinity < 1e5 * problem->epsilon
               ? SBDM_FLOAT32
               : SBDM_FLOAT64;
}

/* Forming the affinities again in double can cost more than the whole solve. Then float32 has the
 * last word, if its noise is well within the tolerance, and that noise is added to the error. */
static double accepted_noise(const solve_t *s) {
    const double hidden = noise(s, SBDM_FLOAT32, s->it.sound.magnitude);
    const bool accepted = sbi_iterate_type(&s->it) == SBDM_FLOAT32 &&
                          s->it.problem->dimension > SBI_MAX_FUSED_DEPTH &&
                          hidden < s->tolerance / 3;
    return accepted ? hidden : 0;
}

/* The potential between Gaussians with the clouds' spreads. Anything else starts from g = 0. */
static void guess_potential(const sbi_iterate_t *it) {
    const sbi_problem_t *problem = it->problem;
    const sbi_margin_t *rows = &problem->margins[it->side],
                       *columns = &problem->margins[sbi_other(it->side)];
    const double d = (double)problem->dimension, blur = d * it->epsilon / 2;
    const double product = 2 * sqrt(rows->spread) * sqrt(columns->spread);
    const double slope = 2 * rows->spread / (hypot(product, blur) + blur);
    const bool gaussian = problem->balanced && it->accelerated;
    for (int64_t j = 0; j < columns->count; j++) {
        const double square = columns->squares[j];
        columns->potential[j] = !gaussian ? -columns->offsets[j] : square > 0 ? -slope * square : 0;
    }
}

static void enter_stage(solve_t *s, double epsilon) {
    const double final = s->it.problem->epsilon;
    sbi_iterate_set_epsilon(&s->it, epsilon < 1.5 * final ? final : epsilon);
    s->previous_error = s->least_error = s->window_error = INFINITY;
    s->window_start = s->least_at = s->iterations;
    s->confined_run = 0;
}

static double first_epsilon(const solve_t *s) {
    const double epsilon = s->it.problem->epsilon;
    return s->it.accelerated
               ? fmin(fmax(epsilon, s->typical_affinity / FIRST_STAGE_NATS), 1e12 * epsilon)
               : epsilon;
}

static sbdm_status_t start(solve_t *s, bool warm) {
    sbi_iterate_t *it = &s->it;
    const sbi_problem_t *problem = it->problem;
    const sbi_margin_t *source = &problem->margins[SINKHORN_SOURCE];
    it->epsilon = warm ? problem->epsilon : first_epsilon(s);
    if (!warm)
        guess_potential(it);
    else if (it->side == SINKHORN_TARGET)
        SBI_TRY(sbi_project(it->context, it->memory, problem, SINKHORN_SOURCE, it->epsilon,
                            source->active, source->active_count));
    SBI_TRY(sbi_iterate_init(it, first_type(s)));
    sbi_iterate_start(it, it->epsilon);
    enter_stage(s, it->epsilon);
    return SBDM_OK;
}

static void summarise(const solve_t *s, sinkhorn_result_t *result) {
    const sbi_iterate_t *it = &s->it;
    const sbi_problem_t *problem = it->problem;
    const sbi_margin_t *m = problem->margins, *columns = &m[sbi_other(it->side)];
    double cost = it->reading.totals.cost;
    for (int64_t j = 0; j < it->count; j++)
        cost += it->coarse.sums[j] * columns->offsets[columns->active[j]];
    double objective = it->epsilon * (it->reading.dual +
                                      sbi_weight_scale(problem, 0) * sbi_weight_scale(problem, 1));
    for (sinkhorn_side_t side = 0; side < 2; side++) {
        /* A constrained side adds its offsets, and a penalised one ρ for the weight it cannot use.
         */
        for (int64_t i = 0, next = 0; i < m[side].count; i++) {
            const bool active = next < m[side].active_count && m[side].active[next] == i;
            const double price = isinf(m[side].penalty) ? m[side].offsets[i]
                                 : active               ? 0
                                                        : m[side].penalty;
            objective += sbi_weight_scale(problem, side) * m[side].weights[i] * price;
            next += active;
        }
    }
    const double unit = sbi_plan_scale(problem) * exp(it->sweep.log_unit);
    *result =
        (sinkhorn_result_t){.size = sizeof *result,
                            .source_count = m[0].count,
                            .target_count = m[1].count,
                            .columns = problem->dimension,
                            .iterations = s->iterations,
                            .epsilon = it->epsilon,
                            .tolerance = s->tolerance,
                            .marginal_error = it->reading.error + accepted_noise(s),
                            .transport_cost = unit * (problem->dimension ? fmax(cost, 0) : cost),
                            .objective = sbi_plan_scale(problem) * objective,
                            .mass = unit * it->reading.totals.mass};
}

/* Misplaced mass can change the cost by its amount times the range of the costs, or of the
 * potential, which chains of finite costs can make wider. */
static void tighten_default_tolerance(solve_t *s) {
    const sbi_iterate_t *it = &s->it;
    sinkhorn_result_t now;
    summarise(s, &now);
    double least = INFINITY, most = -INFINITY;
    for (int64_t j = 0; it->problem->has_infinity && j < it->count; j++) {
        least = fmin(least, it->potential[j]);
        most = fmax(most, it->potential[j]);
    }
    const double range = fmax(it->problem->range, it->epsilon * (most - least));
    const double size = it->reading.exact ? fmin(fabs(now.transport_cost), fabs(now.objective))
                                          : fabs(now.objective);
    const double wanted = COST_TOLERANCE * fmax(size / now.mass, it->epsilon) / range;
    const double reachable =
        fmax(LEAST_TOLERANCE, 8 * noise(s, SBDM_FLOAT64, it->reading.magnitude));
    s->tolerance = fmin(DEFAULT_TOLERANCE, fmax(wanted, reachable));
}

static double stage_tolerance(const solve_t *s) {
    if (at_final_epsilon(s))
        return s->tolerance - accepted_noise(s);
    return s->careful ? fmax(s->tolerance, 8 * noise(s, SBDM_FLOAT64, s->it.reading.magnitude))
                      : STAGE_TOLERANCE;
}

static sbdm_status_t start_over_carefully(solve_t *s) {
    const sbi_problem_t *problem = s->it.problem;
    s->careful = true;
    SBI_TRY(sbi_iterate_use_double(&s->it));
    enter_stage(s, fmax(s->it.epsilon, fmin(problem->range / 100, 1e9 * problem->epsilon)));
    return SBDM_OK;
}

/* Between an update and the next sweep: turns to stronger means if these are not doing. */
static sbdm_status_t escalate(solve_t *s) {
    sbi_iterate_t *it = &s->it;
    s->confined_run = it->confined ? s->confined_run + 1 : 0;
    if (!s->careful && s->confined_run >= CONFINED_ITERATIONS)
        return start_over_carefully(s);
    if (s->iterations - s->window_start < STALL_ITERATIONS)
        return SBDM_OK;
    const bool stalled = s->least_error > STALL_RATIO * s->window_error;
    s->window_start = s->iterations;
    s->window_error = s->least_error;
    if (!stalled)
        return SBDM_OK;
    if (s->least_error < 30 * noise(s, SBDM_FLOAT32, it->sound.magnitude) ||
        it->groups.count == it->most_groups)
        SBI_TRY(sbi_iterate_use_double(it));
    if (it->accelerated && !s->careful && it->groups.count == it->groups.row_count)
        return start_over_carefully(s);
    /* Finer groups may not help, so they wait until stalling has cost as much as they would. */
    s->stalled_iterations += STALL_ITERATIONS;
    if ((double)s->stalled_iterations < sbi_iterate_refinement_cost(it))
        return SBDM_OK;
    s->stalled_iterations = 0;
    return sbi_iterate_refine(it);
}

/* Chooses the next sweep's precision, and whether it should be fit to be the last. */
static sbdm_status_t prepare_sweep(solve_t *s, bool *exact) {
    const double error = s->it.sound.error, hidden = noise(s, SBDM_FLOAT32, s->it.sound.magnitude);
    const double expected = error * fmin(1, fmax(error / s->previous_error, 0.1));
    *exact = at_final_epsilon(s) && s->least_error < INFINITY && expected < stage_tolerance(s);
    s->previous_error = error;
    if (accepted_noise(s) == 0 && (*exact || error < hidden))
        return sbi_iterate_use_double(&s->it);
    return SBDM_OK;
}

static bool is_certain(const solve_t *s) {
    return s->it.reading.exact &&
           (sbi_iterate_type(&s->it) == SBDM_FLOAT64 || accepted_noise(s) > 0);
}

static sbdm_status_t report_progress(const solve_t *s) {
    const double error = s->it.sound.error;
    const double fraction =
        at_final_epsilon(s) ? log(fmin(1, s->least_error)) / log(fmin(0.5, s->tolerance)) : 0;
    return sbi_progress(s->it.context, SBDM_STAGE_SINKHORN, s->iterations,
                        fmin(1, fmax(0, fraction)), error);
}

/* Keeps the record of errors, and fails if there is cause to stop. */
static sbdm_status_t review(solve_t *s) {
    const sbi_iterate_t *it = &s->it;
    if (it->sound.error < 0.99 * s->least_error) {
        s->least_error = it->sound.error;
        s->least_at = s->iterations;
        if (s->window_error == INFINITY)
            s->window_error = s->least_error;
    }
    SBI_TRY(report_progress(s));
    if (it->problem->has_infinity && it->problem->balanced &&
        s->iterations % FEASIBILITY_INTERVAL == 0)
        SBI_TRY(sbi_check_feasible(it->context, it->memory, it->problem, it->side,
                                   it->sweep.log_sums, s->tolerance));
    const bool hopeless = s->iterations - s->least_at > HOPELESS_ITERATIONS &&
                          s->least_error < 100 * noise(s, SBDM_FLOAT64, it->sound.magnitude);
    return hopeless || s->iterations + 1 >= s->options->max_iterations ? SBDM_NOT_CONVERGED
                                                                       : SBDM_OK;
}

/* With SBDM_OK, ends on a reading of the current potential. */
static sbdm_status_t iterate(solve_t *s, bool warm) {
    sbi_iterate_t *it = &s->it;
    for (bool exact = false;;) {
        SBI_TRY(sbi_iterate_read(it, exact));
        s->iterations++;
        const bool retreated = sbi_iterate_retreat(it);
        if (!isfinite(it->sound.error))
            return SBI_FAIL(it->context, SBDM_NOT_FINITE,
                            "the plan overflows: the costs are too large beside epsilon");
        if (!retreated && s->options->tolerance == 0 && at_final_epsilon(s) &&
            it->reading.error < 1e-2)
            tighten_default_tolerance(s);
        const bool met = !retreated && it->reading.error <= stage_tolerance(s);
        if (met && at_final_epsilon(s) && is_certain(s))
            return SBDM_OK;
        SBI_TRY(review(s));

        if (!retreated)
            SBI_TRY(sbi_iterate_advance(it, stage_tolerance(s)));
        if (met && !at_final_epsilon(s))
            enter_stage(s, it->epsilon / STAGE_RATIO);
        else if (warm && s->iterations == 1 && it->sound.error > 1)
            enter_stage(s, first_epsilon(s));
        else
            SBI_TRY(escalate(s));
        SBI_TRY(prepare_sweep(s, &exact));
    }
}

/* Points that the iteration left out, or could not see for their lightness, get exact potentials.
 */
static sbdm_status_t complete_potentials(const sbi_iterate_t *it) {
    const sbi_problem_t *problem = it->problem;
    sbi_iterate_publish(it);
    for (sinkhorn_side_t side = 0; side < 2; side++) {
        const sbi_margin_t *m = &problem->margins[side];
        int64_t *left = sbi_take_uncleared(it->context, it->memory, m->count, sizeof *left),
                count = 0;
        if (!left)
            return SBDM_OUT_OF_MEMORY;
        for (int64_t i = 0, j = 0; i < m->count; i++) {
            const bool active = j < m->active_count && m->active[j] == i;
            const bool seen = active && (side == it->side || !it->accelerated ||
                                         it->coarse.sums[j] * (double)it->count >
                                             1e-6 * it->reading.totals.mass ||
                                         it->reading.error > 1e-2);
            if (!seen)
                left[count++] = i;
            j += active;
        }
        SBI_TRY(sbi_project(it->context, it->memory, problem, side, it->epsilon, left, count));
    }
    return SBDM_OK;
}

static sinkhorn_side_t rows_for(const sbi_problem_t *problem, sinkhorn_method_t method) {
    if (method != SINKHORN_METHOD_ACCELERATED)
        return method == SINKHORN_METHOD_PLAIN_EXACT_SOURCE ? SINKHORN_SOURCE : SINKHORN_TARGET;
    /* Newton steps are cheapest over the smaller side. */
    return problem->margins[SINKHORN_SOURCE].count > 2 * problem->margins[SINKHORN_TARGET].count
               ? SINKHORN_TARGET
               : SINKHORN_SOURCE;
}

sbdm_status_t sbi_solve(sbdm_context_t *context, sbi_arena_t *memory, sbi_problem_t *problem,
                        const sinkhorn_options_t *options, bool warm, sinkhorn_result_t *result) {
    solve_t s = {.it = {context, memory, problem, rows_for(problem, options->method),
                        options->method == SINKHORN_METHOD_ACCELERATED,
                        .memory_bytes = options->memory_bytes},
                 .options = options,
                 .tolerance = options->tolerance > 0 ? options->tolerance : DEFAULT_TOLERANCE,
                 .typical_affinity = typical_affinity(problem)};
    SBI_TRY(start(&s, warm));
    sbdm_status_t status = iterate(&s, warm);
    if (status == SBDM_NOT_CONVERGED || status == SBDM_CANCELLED) {
        /* What is returned is measured as it is, at the problem's own ε. */
        SBI_TRY(sbi_iterate_use_double(&s.it));
        s.it.speculative = false;
        enter_stage(&s, problem->epsilon);
        SBI_TRY(sbi_iterate_read(&s.it, true));
        s.iterations++;
        if (status == SBDM_NOT_CONVERGED && s.it.reading.error <= s.tolerance)
            status = SBDM_OK;
    } else if (status != SBDM_OK) {
        return status;
    }
    summarise(&s, result);
    if (!isfinite(result->marginal_error + result->transport_cost + result->objective))
        return SBI_FAIL(context, SBDM_NOT_FINITE, "the plan's mass or cost overflows");
    SBI_TRY(complete_potentials(&s.it));
    if (status != SBDM_NOT_CONVERGED)
        return status;
    return SBI_FAIL(context, status,
                    "the marginal error is %.3g after %" PRId64
                    " iterations, above the tolerance %.3g%s",
                    result->marginal_error, s.iterations, s.tolerance,
                    s.iterations < options->max_iterations
                        ? ", which rounding puts out of reach at this epsilon"
                        : "");
}
