#include "sinkhorn/gromov/descent.h"

enum {
    LOOSE_ITERATIONS = 100
};

/* A marginal error e changes the loss of a step by about e² of the scale. So a solve is as loose as
 * this share of the root of the last change allows, and never looser than the second. */
static const double ERROR_SHARE = 0.1, LOOSEST = 0.01;

/* Within this ratio of the tolerance, the next step may be the last. */
static const double LAST_RATIO = 10;

/* Of the scale: a gain that is rounding, where the objective is 0. */
static const double LEAST_GAIN = 1e-12;

static sinkhorn_options_t loosened(const sbi_stage_t *stage, double change) {
    sinkhorn_options_t options = stage->options;
    const double share = change < stage->scale ? change / stage->scale : 1;
    options.max_iterations = sbi_min(options.max_iterations, LOOSE_ITERATIONS);
    options.tolerance = fmax(options.tolerance, fmin(ERROR_SHARE * sqrt(share), LOOSEST));
    return options;
}

typedef struct {
    sbdm_context_t *context;
    const sbi_stage_t *stage;
    sinkhorn_t *solver;
    sbi_descent_t *descent;
    sbi_state_t now, next;
    double change; /* of the last step: its gain, or its size if that is less */
    /* In the exact limit a mixture is no plan that the solver can hold, so the slopes that gave the
     * best one are kept. */
    double *best_slopes;
    double best;
} job_t;

/* With Δ the change of plan, and `gap` what the tangent gains by it, a share t of it gains at least
 * t·gap − t²·αL(Δ). */
static void move(job_t *job) {
    const sbi_stage_t *stage = job->stage;
    sbi_state_t *now = &job->now, *next = &job->next;
    double size;
    const double tangent = job->solver->outcome.result.objective - sbi_loss(stage, now),
                 bend = sbi_loss_of_change(stage, now, next, &size),
                 gap = fmax(now->objective - tangent, 0);
    job->descent->objective = next->objective = tangent + bend;
    if (job->best_slopes && next->objective < job->best) {
        job->best = next->objective;
        memcpy(job->best_slopes, now->slopes, (size_t)sbi_state_length(stage) * sizeof(double));
    }
    if (gap >= 2 * bend) {
        const sbi_state_t last = *now;
        *now = *next;
        *next = last;
        job->change = fmin(gap - bend, size);
        return;
    }
    const double share = gap / (2 * bend);
    for (int64_t at = 0, end = sbi_state_length(stage); at < end; at++) {
        now->moments[at] += share * (next->moments[at] - now->moments[at]);
        now->slopes[at] += share * (next->slopes[at] - now->slopes[at]);
    }
    now->objective -= share * gap / 2;
    job->change = job->best_slopes ? share * gap / 2 : fmin(gap, size);
}

static sbdm_status_t descend(job_t *job) {
    const sbi_stage_t *stage = job->stage;
    sbi_descent_t *d = job->descent;
    const sinkhorn_result_t *r = &job->solver->outcome.result;
    double allowed = d->finishes ? INFINITY : 0;
    for (d->steps = 0, d->converged = false; !d->converged && d->steps < d->max_steps; d->steps++) {
        const bool strict =
            d->finishes && (job->change <= LAST_RATIO * allowed || d->steps + 1 == d->max_steps);
        const sinkhorn_options_t options = strict ? stage->options : loosened(stage, job->change);
        SBI_TRY(sbi_solve_tangent(job->context, stage, job->now.slopes, &options,
                                  d->continues || d->steps > 0, job->solver));
        SBI_TRY(sbi_state_of_plan(job->context, stage, job->solver, &job->next));
        move(job);
        d->iterations += r->iterations;
        allowed = fmax(d->tolerance * fabs(job->now.objective),
                       stage->scale * fmax(LEAST_GAIN, strict ? sbi_square(r->tolerance) : 0));
        d->converged = job->change <= allowed && (strict || !d->finishes || stage->epsilon == 0);
        if (d->progress) {
            d->progress->done++;
            d->progress->error = r->marginal_error;
        }
    }
    if (!job->best_slopes || d->objective <= job->best + allowed)
        return SBDM_OK;
    d->objective = job->best;
    return sbi_solve_tangent(job->context, stage, job->best_slopes, &stage->options, true,
                             job->solver);
}

static sbdm_status_t run(job_t *job, sbi_state_t *state) {
    const size_t bytes = (size_t)sbi_state_length(job->stage) * sizeof(double);
    SBI_TRY(sbi_state_init(job->context, job->stage, &job->next));
    if (job->stage->epsilon == 0 && !(job->best_slopes = sbi_scratch(job->context, 1, bytes)))
        return SBDM_OUT_OF_MEMORY;
    SBI_TRY(descend(job));
    if (job->now.moments != state->moments)
        memcpy(state->moments, job->now.moments, 2 * bytes);
    state->objective = job->now.objective;
    return SBDM_OK;
}

sbdm_status_t sbi_descend(sbdm_context_t *context, const sbi_stage_t *stage, sinkhorn_t *solver,
                          sbi_state_t *state, sbi_descent_t *descent) {
    job_t job = {context, stage, solver, descent, *state, .change = INFINITY, .best = INFINITY};
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark, run(&job, state));
}
