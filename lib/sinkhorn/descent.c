/* A descent starts quick: in float32, with few groups, and with a loose tolerance at each ε on the
 * way down. It turns to double as the tolerance nears, and to finer groups when progress stalls. If
 * mass turns out to be stranded, it goes down through ε once more, and solves each stage in full.
 */
#include "sinkhorn/descent.h"

#include "sinkhorn/feasibility.h"
#include "sinkhorn/precision.h"

#include <math.h>

enum {
    STALL_ITERATIONS = 10,
    HOPELESS_ITERATIONS = 200,
    CONFINED_ITERATIONS = 4,
    FEASIBILITY_INTERVAL = 4,
};

static const double FIRST_STAGE_NATS = 50; /* a typical affinity over the first ε */
static const double STALL_RATIO = 0.25;    /* what STALL_ITERATIONS must take the error down to */

static bool at_final_epsilon(const sbi_descent_t *s) {
    return s->it.epsilon == s->it.problem->epsilon;
}

static void enter_stage(sbi_descent_t *s, double epsilon) {
    const double final = s->it.problem->epsilon;
    sbi_iterate_set_epsilon(&s->it, epsilon < 1.5 * final ? final : epsilon);
    s->previous_error = s->least_error = s->window_error = INFINITY;
    s->window_start = s->least_at = s->iterations;
    s->confined_run = 0;
}

double sbi_first_epsilon(const sbi_iterate_t *it) {
    const double epsilon = it->problem->epsilon;
    const double smooth = it->problem->typical_affinity / FIRST_STAGE_NATS;
    return sbi_iterate_is_newton(it) ? fmin(fmax(epsilon, smooth), 1e12 * epsilon) : epsilon;
}

sbdm_status_t sbi_descent_begin(sbi_descent_t *s, double epsilon) {
    SBI_TRY(sbi_iterate_init(&s->it, sbi_first_type(s->it.problem)));
    sbi_iterate_start(&s->it, epsilon);
    enter_stage(s, epsilon);
    return SBDM_OK;
}

static double stage_tolerance(const sbi_descent_t *s) {
    if (at_final_epsilon(s))
        return s->tolerance - sbi_accepted_error(&s->it, s->tolerance);
    return s->careful
               ? fmax(s->tolerance, 8 * sbi_hidden_error(&s->it, SBDM_FLOAT64, &s->it.reading))
               : SBI_STAGE_TOLERANCE;
}

/* What the sieve leaves out can be all that joins two clusters, so a careful descent keeps it. */
static double negligible(const sbi_descent_t *s) {
    return s->careful ? 1e-30 : fmin(1e-5, s->tolerance / 100);
}

static sbdm_status_t start_over_carefully(sbi_descent_t *s) {
    const sbi_problem_t *problem = s->it.problem;
    s->careful = true;
    SBI_TRY(sbi_iterate_use_double(&s->it));
    enter_stage(s, fmax(s->it.epsilon, fmin(problem->range / 100, 1e9 * problem->epsilon)));
    return SBDM_OK;
}

/* Between an update and the next sweep: turns to stronger means if these are not doing. */
static sbdm_status_t escalate(sbi_descent_t *s) {
    sbi_iterate_t *it = &s->it;
    s->confined_run = it->confined ? s->confined_run + 1 : 0;
    if (!s->careful && s->confined_run >= CONFINED_ITERATIONS)
        return start_over_carefully(s);
    if (s->iterations - s->window_start == STALL_ITERATIONS / 2)
        sbi_iterate_mark(it);
    if (s->iterations - s->window_start < STALL_ITERATIONS)
        return SBDM_OK;
    const bool stalled = s->least_error > STALL_RATIO * s->window_error;
    s->window_start = s->iterations;
    s->window_error = s->least_error;
    if (!stalled)
        return SBDM_OK;
    if (s->least_error < 30 * sbi_hidden_error(it, SBDM_FLOAT32, &it->sound) ||
        it->groups.count == it->most_groups)
        SBI_TRY(sbi_iterate_use_double(it));
    if (sbi_iterate_is_newton(it) && !s->careful && it->groups.count == it->groups.row_count)
        return start_over_carefully(s);
    /* Finer groups may not help, so they wait until stalling has cost as much as they would. */
    s->stalled_iterations += STALL_ITERATIONS;
    if ((double)s->stalled_iterations < sbi_iterate_refinement_cost(it))
        return SBDM_OK;
    s->stalled_iterations = 0;
    return sbi_iterate_refine(it);
}

/* Chooses the next sweep's precision, and whether it should be fit to be the last. */
static sbdm_status_t prepare_sweep(sbi_descent_t *s, bool *exact) {
    const double error = s->it.sound.error,
                 hidden = sbi_hidden_error(&s->it, SBDM_FLOAT32, &s->it.sound);
    const double expected = error * fmin(1, fmax(error / s->previous_error, 0.1));
    *exact = !s->rough && at_final_epsilon(s) && s->least_error < INFINITY &&
             expected < stage_tolerance(s);
    s->previous_error = error;
    if (sbi_accepted_error(&s->it, s->tolerance) == 0 && (*exact || error < hidden))
        return sbi_iterate_use_double(&s->it);
    return SBDM_OK;
}

static bool is_certain(const sbi_descent_t *s) {
    return s->it.reading.exact && sbi_accepted_error(&s->it, s->tolerance) > 0;
}

static sbdm_status_t report_progress(const sbi_descent_t *s) {
    const double error = s->it.sound.error;
    if (s->rough)
        return sbi_progress(s->it.context, SBDM_STAGE_SINKHORN, 0, 0, error);
    const double fraction =
        at_final_epsilon(s) ? log(fmin(1, s->least_error)) / log(fmin(0.5, s->tolerance)) : 0;
    return sbi_progress(s->it.context, SBDM_STAGE_SINKHORN, s->iterations,
                        fmin(1, fmax(0, fraction)), error);
}

/* Keeps the record of errors, and fails if there is cause to stop. */
static sbdm_status_t review(sbi_descent_t *s) {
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
                          s->least_error < 100 * sbi_hidden_error(it, SBDM_FLOAT64, &it->sound);
    return hopeless || s->iterations + 1 >= s->max_iterations ? SBDM_NOT_CONVERGED : SBDM_OK;
}

sbdm_status_t sbi_descent_run(sbi_descent_t *s, bool warm) {
    sbi_iterate_t *it = &s->it;
    for (bool exact = false;;) {
        SBI_TRY(sbi_iterate_read(it, exact, negligible(s)));
        s->iterations++;
        const bool retreated = sbi_iterate_retreat(it);
        if (!isfinite(it->sound.error))
            return SBI_FAIL(it->context, SBDM_NOT_FINITE,
                            "the plan overflows: the costs are too large beside epsilon");
        if (!retreated && s->tightens && at_final_epsilon(s) && it->reading.error < 1e-2)
            s->tolerance = sbi_tolerance_for_cost(it);
        const bool met = !retreated && it->reading.error <= stage_tolerance(s);
        if (met && at_final_epsilon(s) && (s->rough || is_certain(s)))
            return SBDM_OK;
        SBI_TRY(review(s));

        if (!retreated)
            SBI_TRY(sbi_iterate_advance(it, stage_tolerance(s)));
        if (met && !at_final_epsilon(s))
            enter_stage(s, it->epsilon / SBI_STAGE_RATIO);
        else if (warm && s->iterations == 1 && it->sound.error > 1)
            enter_stage(s, sbi_first_epsilon(it));
        else
            SBI_TRY(escalate(s));
        SBI_TRY(prepare_sweep(s, &exact));
    }
}

sbdm_status_t sbi_descent_settle(sbi_descent_t *s) {
    SBI_TRY(sbi_iterate_use_double(&s->it));
    s->it.speculative = false;
    enter_stage(s, s->it.problem->epsilon);
    s->iterations++;
    SBI_TRY(sbi_iterate_read(&s->it, true, negligible(s)));
    s->it.sound = s->it.reading;
    return SBDM_OK;
}
