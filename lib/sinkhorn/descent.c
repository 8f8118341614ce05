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

static bool at_final_epsilon(const sbi_descent_t *descent) {
    return descent->it.epsilon == descent->it.problem->epsilon;
}

static void enter_stage(sbi_descent_t *descent, double epsilon) {
    const double final = descent->it.problem->epsilon;
    sbi_iterate_set_epsilon(&descent->it, epsilon < 1.5 * final ? final : epsilon);
    descent->previous_error = descent->least_error = descent->window_error = INFINITY;
    descent->window_start = descent->least_at = descent->iterations;
    descent->confined_run = 0;
}

double sbi_first_epsilon(const sbi_iterate_t *it) {
    const double epsilon = it->problem->epsilon;
    const double smooth = it->problem->typical_affinity / FIRST_STAGE_NATS;
    return sbi_iterate_is_newton(it) ? fmin(fmax(epsilon, smooth), 1e12 * epsilon) : epsilon;
}

sbdm_status_t sbi_descent_begin(sbi_descent_t *descent, double epsilon) {
    SBI_TRY(sbi_iterate_init(&descent->it, sbi_first_type(descent->it.problem)));
    sbi_iterate_start(&descent->it, epsilon);
    enter_stage(descent, epsilon);
    return SBDM_OK;
}

static double stage_tolerance(const sbi_descent_t *descent) {
    if (at_final_epsilon(descent))
        return descent->tolerance - sbi_accepted_error(&descent->it, descent->tolerance);
    return descent->careful
               ? fmax(descent->tolerance,
                      8 * sbi_hidden_error(&descent->it, SBDM_FLOAT64, &descent->it.reading))
               : SBI_STAGE_TOLERANCE;
}

/* What the sieve leaves out can be all that joins two clusters, so a careful descent keeps it. */
static double negligible(const sbi_descent_t *descent) {
    return descent->careful ? 1e-30 : fmin(1e-5, descent->tolerance / 100);
}

static sbdm_status_t start_over_carefully(sbi_descent_t *descent) {
    const sbi_problem_t *problem = descent->it.problem;
    descent->careful = true;
    SBI_TRY(sbi_iterate_use_double(&descent->it));
    enter_stage(descent,
                fmax(descent->it.epsilon, fmin(problem->range / 100, 1e9 * problem->epsilon)));
    return SBDM_OK;
}

/* Between an update and the next sweep: turns to stronger means if these are not doing. */
static sbdm_status_t escalate(sbi_descent_t *descent) {
    sbi_iterate_t *it = &descent->it;
    descent->confined_run = it->confined ? descent->confined_run + 1 : 0;
    if (!descent->careful && descent->confined_run >= CONFINED_ITERATIONS)
        return start_over_carefully(descent);
    if (descent->iterations - descent->window_start == STALL_ITERATIONS / 2)
        sbi_iterate_mark(it);
    if (descent->iterations - descent->window_start < STALL_ITERATIONS)
        return SBDM_OK;
    const bool stalled = descent->least_error > STALL_RATIO * descent->window_error;
    descent->window_start = descent->iterations;
    descent->window_error = descent->least_error;
    if (!stalled)
        return SBDM_OK;
    if (descent->least_error < 30 * sbi_hidden_error(it, SBDM_FLOAT32, &it->sound) ||
        it->groups.count == it->most_groups)
        SBI_TRY(sbi_iterate_use_double(it));
    if (sbi_iterate_is_newton(it) && !descent->careful && it->groups.count == it->groups.row_count)
        return start_over_carefully(descent);
    /* Finer groups may not help, so they wait until stalling has cost as much as they would. */
    descent->stalled_iterations += STALL_ITERATIONS;
    if ((double)descent->stalled_iterations < sbi_iterate_refinement_cost(it))
        return SBDM_OK;
    descent->stalled_iterations = 0;
    return sbi_iterate_refine(it);
}

/* Chooses the next sweep's precision, and whether it should be fit to be the last. */
static sbdm_status_t prepare_sweep(sbi_descent_t *descent, bool *exact) {
    SBI_NO_SPECULATION
    const double error = descent->it.sound.error,
                 hidden = sbi_hidden_error(&descent->it, SBDM_FLOAT32, &descent->it.sound);
    const double expected = error < descent->previous_error
                                ? error * fmax(error / descent->previous_error, 0.1)
                                : error;
    *exact = !descent->rough && at_final_epsilon(descent) && descent->least_error < INFINITY &&
             expected < stage_tolerance(descent);
    descent->previous_error = error;
    if (sbi_accepted_error(&descent->it, descent->tolerance) == 0 && (*exact || error < hidden))
        return sbi_iterate_use_double(&descent->it);
    return SBDM_OK;
}

static bool is_certain(const sbi_descent_t *descent) {
    return descent->it.reading.exact && sbi_accepted_error(&descent->it, descent->tolerance) > 0;
}

static sbdm_status_t report_progress(const sbi_descent_t *descent) {
    const double error = descent->it.sound.error;
    if (descent->rough)
        return sbi_progress(descent->it.context, SBDM_STAGE_SINKHORN, 0, 0, error);
    const double fraction = at_final_epsilon(descent) ? sbi_log(fmin(1, descent->least_error)) /
                                                            log(fmin(0.5, descent->tolerance))
                                                      : 0;
    return sbi_progress(descent->it.context, SBDM_STAGE_SINKHORN, descent->iterations,
                        fmin(1, fmax(0, fraction)), error);
}

/* Keeps the record of errors, and fails if there is cause to stop. */
static sbdm_status_t review(sbi_descent_t *descent) {
    const sbi_iterate_t *it = &descent->it;
    if (it->sound.error < 0.99 * descent->least_error) {
        descent->least_error = it->sound.error;
        descent->least_at = descent->iterations;
        if (descent->window_error == INFINITY)
            descent->window_error = descent->least_error;
    }
    SBI_TRY(report_progress(descent));
    if (it->problem->has_infinity && it->problem->balanced &&
        descent->iterations % FEASIBILITY_INTERVAL == 0)
        SBI_TRY(sbi_check_feasible(it->context, it->memory, it->problem, it->side,
                                   it->sweep.log_sums, descent->tolerance));
    const bool hopeless =
        descent->iterations - descent->least_at > HOPELESS_ITERATIONS &&
        descent->least_error < 100 * sbi_hidden_error(it, SBDM_FLOAT64, &it->sound);
    return hopeless || descent->iterations + 1 >= descent->max_iterations ? SBDM_NOT_CONVERGED
                                                                          : SBDM_OK;
}

sbdm_status_t sbi_descent_run(sbi_descent_t *descent, bool warm) {
    sbi_iterate_t *it = &descent->it;
    for (bool exact = false;;) {
        SBI_TRY(sbi_iterate_read(it, exact, negligible(descent)));
        descent->iterations++;
        const bool retreated = sbi_iterate_retreat(it);
        if (!isfinite(it->sound.error))
            return SBI_FAIL(it->context, SBDM_NOT_FINITE,
                            "the plan overflows: the costs are too large beside epsilon");
        if (!retreated && descent->tightens && at_final_epsilon(descent) &&
            it->reading.error < 1e-2)
            descent->tolerance = sbi_tolerance_for_cost(it);
        const bool met = !retreated && it->reading.error <= stage_tolerance(descent);
        if (met && at_final_epsilon(descent) && (descent->rough || is_certain(descent)))
            return SBDM_OK;
        SBI_TRY(review(descent));

        if (!retreated)
            SBI_TRY(sbi_iterate_advance(it, stage_tolerance(descent)));
        if (met && !at_final_epsilon(descent))
            enter_stage(descent, it->epsilon / SBI_STAGE_RATIO);
        else if (warm && descent->iterations == 1 && it->sound.error > 1)
            enter_stage(descent, sbi_first_epsilon(it));
        else
            SBI_TRY(escalate(descent));
        SBI_TRY(prepare_sweep(descent, &exact));
    }
}

sbdm_status_t sbi_descent_settle(sbi_descent_t *descent) {
    SBI_TRY(sbi_iterate_use_double(&descent->it));
    descent->it.speculative = false;
    enter_stage(descent, descent->it.problem->epsilon);
    descent->iterations++;
    SBI_TRY(sbi_iterate_read(&descent->it, true, negligible(descent)));
    descent->it.sound = descent->it.reading;
    return SBDM_OK;
}
