#include "sinkhorn/solver/policy/policy.h"

#include "kernels/kernels.h"

enum {
    LEAST_GROUPS = 32,           /* as tasks */
    MOST_GROUPS = 8192,          /* a factorisation then takes seconds */
    FIRST_PLAN_VALUES = 1 << 22, /* of a merged plan, which each Newton step passes over */
    MOMENT_CYCLES = 100000000,   /* too few to be worth weighing */
    STALL_ITERATIONS = 10,       /* a window: Anderson's memory, and two more */
    HOPELESS_ITERATIONS = 200,
    CONFINED_ITERATIONS = 4, /* in a row, which mean that mass has a gap to cross */
    SURROGATE_PASSES = 30,   /* in a row, which cost as much as a full sweep or two */
    SWEEPS_TO_SOLVE = 10,    /* about what is left when half-steps stall */
};

static const double MOST_RESTART_SPAN = 1e9; /* of ε: 15 stages */
static const double RESTART_NATS = 100;      /* the range of the costs over a restart's first ε */
static const double LAST_STAGE_SLACK = 1.5;  /* a stage this near the last is skipped */
static const double SINGLE_NATS = 1e5;       /* float32 rounds larger exponents by over 1% */
static const double STALL_RATIO = 0.25;      /* what a window must take the error down to */
static const double PROGRESS_RATIO = 0.99;
static const double POOR_START = 1;   /* an error at which ε-scaling is quicker than going on */
static const double BEST_RATIO = 0.1; /* the most that an iteration is expected to gain */

/* An iteration that leaves more than SLOW_RATIO of the error, where best partners hold SHARP_SHARE
 * of the mass, is held up by single pairs and not by groups. */
static const double SLOW_RATIO = 0.5, SHARP_SHARE = 0.45;

/* Multiples of the rounding: both potentials round again when they are written out; an iteration
 * feels the second; and below the last it is not expected to. */
static const double WRITTEN_ROUNDINGS = 4, FELT_ROUNDINGS = 30, HOPELESS_ROUNDINGS = 100;

/* Shares of the tolerance: for float32's rounding, for truncation, and for interpolation. */
static const double SINGLE_SHARE = 0.6, TRUNCATION_SHARE = 0.01, FIRST_FINENESS = 0.15;

/* Far from the goal, interpolation goes by this share of the expected error instead. */
static const double ERROR_SHARE = 0.7;

/* What is truncated can be all that joins two clusters, so a restart keeps it. */
static const double MOST_NEGLIGIBLE = 1e-5, RESTART_NEGLIGIBLE = 1e-30;

/* A surrogate is solved to this share of the error that it was recorded at, or of the tolerance. At
 * a smaller ε its noise has no defects to make up for it, and it is worth only CARRIED_ERROR. */
static const double SURROGATE_RATIO = 0.01, SURROGATE_SHARE = 0.5, CARRIED_ERROR = 0.003;
static const double SURROGATE_SPAN =
    16; /* of ε: below it, rows have too few of the right entries */
static const double RECORDED_SHARPNESS = 0.03;   /* with less, sweeps converge in a few anyway */
static const double SLOW_SURROGATE_RATIO = 0.65; /* its passes cost less than a sparse step */
static const double POOR_RECORD = 0.7; /* an error at which it serves only at its own ε */

/* About 2√n groups make a Newton step cost a fraction of a sweep. */
static int64_t first_groups(const sbi_settings_t *s) {
    const int64_t count =
        sbi_min((int64_t)(2 * sqrt((double)s->rows)), FIRST_PLAN_VALUES / s->columns);
    return sbi_min(sbi_max(count / SBI_PANEL * SBI_PANEL, LEAST_GROUPS), s->rows);
}

double sbi_group_bytes(int64_t groups, int64_t columns) {
    return (double)(sizeof(double) + sizeof(float)) * (double)groups * (double)(columns + groups);
}

int64_t sbi_most_groups(const sbi_settings_t *s) {
    int64_t count = first_groups(s);
    while (s->newton && count < sbi_min(MOST_GROUPS, s->rows) &&
           sbi_group_bytes(count + SBI_PANEL, s->columns) <= (double)s->memory_bytes / 2)
        count += SBI_PANEL;
    return sbi_min(count, s->rows);
}

/* Of a few factorisations, at ten multiply-adds a cycle. */
static double newton_cycles(const sbi_settings_t *s, int64_t count) {
    const double groups = (double)count;
    return 4 * groups * groups * ((double)s->columns / 2 + groups / 3) / 10;
}

/* Four times as many groups while that costs little, and then half as many again. */
static int64_t finer_groups(const sbi_settings_t *s, int64_t groups) {
    const int64_t leap = sbi_min(4 * groups, sbi_most_groups(s));
    return newton_cycles(s, leap) < MOMENT_CYCLES
               ? leap
               : sbi_min(sbi_round_up(3 * groups / 2, SBI_PANEL), leap);
}

static bool is_last_stage(const sbi_settings_t *s, const sbi_history_t *h) {
    return h->next.epsilon == s->epsilon ||
           (s->enough_sharpness > 0 && h->least_error < SBI_STAGE_TOLERANCE &&
            h->kept.sharpness >= s->enough_sharpness);
}

static bool single_may_finish(const sbi_settings_t *s, const sbi_history_t *h) {
    return s->double_is_dear && h->kept.rounding[0] < SINGLE_SHARE * h->tolerance;
}

static double allowance(const sbi_settings_t *s, const sbi_history_t *h) {
    const bool single =
        h->next.type == SBDM_FLOAT32 && (h->status == SBI_STOPPED || single_may_finish(s, h));
    if (s->only_starts)
        return 0;
    return h->kept.measured +
           (single ? h->kept.rounding[0] : WRITTEN_ROUNDINGS * h->kept.rounding[1]);
}

static double stage_tolerance(const sbi_settings_t *s, const sbi_history_t *h) {
    if (is_last_stage(s, h))
        return h->tolerance - allowance(s, h);
    return h->restarted ? fmax(h->tolerance, SBI_REACHABLE_ROUNDINGS * h->kept.rounding[1])
                        : SBI_STAGE_TOLERANCE;
}

static double negligible(const sbi_history_t *h) {
    return h->restarted ? RESTART_NEGLIGIBLE
                        : fmin(MOST_NEGLIGIBLE, TRUNCATION_SHARE * h->tolerance);
}

static void begin_window(sbi_history_t *h) {
    h->least_error = h->window_error = INFINITY;
    h->window_start = h->least_at = h->passes;
}

static void enter_stage(const sbi_settings_t *s, sbi_history_t *h, double epsilon) {
    h->next.epsilon = epsilon < LAST_STAGE_SLACK * s->epsilon ? s->epsilon : epsilon;
    if (s->typical_affinity >= SINGLE_NATS * h->next.epsilon)
        h->next.type = SBDM_FLOAT64;
    h->next.negligible = negligible(h);
    begin_window(h);
    h->confined_run = 0;
}

static void restart(const sbi_settings_t *s, sbi_history_t *h) {
    h->restarted = true;
    h->next.type = SBDM_FLOAT64;
    enter_stage(
        s, h, fmax(h->next.epsilon, fmin(s->range / RESTART_NATS, MOST_RESTART_SPAN * s->epsilon)));
}

/* Dearer means may not help, so they wait until stalling has cost as much as they would. A pair of
 * a sweep takes about one cycle, or four in double. */
static void treat_stall(const sbi_settings_t *s, sbi_history_t *h) {
    sbi_action_t *next = &h->next;
    const bool finest = next->groups == sbi_most_groups(s);
    const bool has_cheaper_means = s->newton && !next->sparse && single_may_finish(s, h);
    if (finest || (h->least_error < FELT_ROUNDINGS * h->kept.rounding[0] && !has_cheaper_means))
        next->type = SBDM_FLOAT64;
    if (!s->newton || next->groups == s->rows) {
        if (s->extrapolates && !h->restarted)
            restart(s, h);
        return;
    }
    const int64_t finer = next->groups ? finer_groups(s, next->groups) : first_groups(s);
    const double cycles = newton_cycles(s, finer),
                 sweep = h->kept.work * (next->type == SBDM_FLOAT32 ? 1 : 4);
    const double wait = next->groups == 0        ? SWEEPS_TO_SOLVE * s->sweep_in_half_steps
                        : cycles < MOMENT_CYCLES ? 0
                                                 : cycles / sweep;
    next->sparse = next->groups > 0 || h->stalled_iterations > 0 || next->sparse;
    h->stalled_iterations += STALL_ITERATIONS;
    if ((double)h->stalled_iterations >= wait) {
        h->stalled_iterations = 0;
        next->groups = finer;
    }
}

/* Mass that has a gap to cross needs pairs that a surrogate has not sampled. */
static void escalate(const sbi_settings_t *s, sbi_history_t *h, const sbi_statistics_t *r) {
    h->confined_run = r->confined ? h->confined_run + 1 : 0;
    if (h->next.kernel == SBI_SURROGATE && h->confined_run + 1 >= CONFINED_ITERATIONS) {
        h->surrogate_failed = true;
    } else if (!h->restarted && h->confined_run >= CONFINED_ITERATIONS && h->next.groups > 0) {
        restart(s, h);
    } else if (h->passes - h->window_start >= STALL_ITERATIONS) {
        const bool stalled = h->least_error > STALL_RATIO * h->window_error;
        h->window_start = h->passes;
        h->window_error = h->least_error;
        if (stalled)
            treat_stall(s, h);
    }
}

static bool is_worse(const sbi_statistics_t *statistics, const sbi_statistics_t *kept) {
    if (!isfinite(statistics->dual) || !isfinite(statistics->error))
        return true;
    const double gain = statistics->dual - kept->dual, noise = kept->dual_noise;
    return !(gain > noise || (gain >= -noise && statistics->error < 2 * kept->error));
}

/* Rounding moves no mass far, so float32's may come on top of the error that the cost allows. */
static double cost_tolerance(const sbi_settings_t *s, const sbi_history_t *h) {
    const double widened = fmin(SBI_DEFAULT_TOLERANCE, h->kept.tolerance + h->kept.rounding[0]);
    const bool single = s->double_is_dear && h->next.type == SBDM_FLOAT32 &&
                        h->kept.rounding[0] < SINGLE_SHARE * widened;
    return single ? widened : h->kept.tolerance;
}

/* Returns the share of the error that the last iteration left, or 0 at the start of a stage. */
static double record(const sbi_settings_t *s, sbi_history_t *h, const sbi_statistics_t *r) {
    SBI_NO_SPECULATION
    const bool comparable = h->least_error < INFINITY && h->kept.error > 0;
    const double before = h->kept.error;
    const bool returns = h->next.kernel != SBI_SURROGATE && h->full_at < h->passes;
    const double work = h->next.kernel == SBI_SURROGATE ? h->kept.work : r->work;
    h->passes++;
    h->roll_back = !returns && r->extrapolated && is_worse(r, &h->kept);
    if (!h->roll_back)
        h->kept = *r;
    h->kept.work = work;
    if (returns) {
        h->surrogate_failed |=
            r->error > 2 * before &&
            r->error >
                (h->full_epsilon == h->next.epsilon ? SLOW_RATIO * h->full_error : POOR_RECORD);
        begin_window(h);
    }
    if (h->next.kernel != SBI_SURROGATE) {
        h->iterations++;
        h->full_at = h->passes;
        h->full_epsilon = h->next.epsilon;
        h->full_error = h->kept.error;
    }
    if (s->tolerance == 0 && h->next.epsilon == s->epsilon && h->kept.tolerance > 0)
        h->tolerance = cost_tolerance(s, h);
    if (h->kept.error < PROGRESS_RATIO * h->least_error) {
        h->least_error = h->kept.error;
        h->least_at = h->passes;
        h->window_error = h->window_error == INFINITY ? h->least_error : h->window_error;
    }
    h->allowance = allowance(s, h);
    return comparable && !returns ? h->kept.error / before : 0;
}

/* Chooses the next pass's precision, and whether it should be fit to be the last. */
static void prepare_pass(const sbi_settings_t *s, sbi_history_t *h, double ratio) {
    sbi_action_t *next = &h->next;
    const bool begun = h->least_error < INFINITY;
    const double expected = h->kept.error * fmin(1, ratio > 0 ? fmax(ratio, BEST_RATIO) : 1);
    const double goal = is_last_stage(s, h) || h->restarted ? h->tolerance : SBI_STAGE_TOLERANCE;
    next->with_cost =
        !s->only_starts && is_last_stage(s, h) && begun && expected < stage_tolerance(s, h);
    if (!single_may_finish(s, h) &&
        (next->with_cost || (begun && h->kept.error < h->kept.rounding[0])))
        next->type = SBDM_FLOAT64;
    if ((h->kept.measured > h->tolerance / 2 || h->kept.lost > h->kept.error / 4) && !h->roll_back)
        h->fineness /= 4;
    next->accuracy = h->fineness * fmax(goal, ERROR_SHARE * (begun ? fmin(expected, 1) : 0));
    next->sparse = next->sparse && next->groups < s->rows;
    /* Truncation goes on for as long as it pays, at this ε. */
    if (next->negligible > 0)
        next->negligible =
            begun && h->kept.work > (double)s->rows * (double)s->columns ? 0 : negligible(h);
}

sbi_history_t sbi_policy_begin(const sbi_settings_t *s, double epsilon) {
    sbi_history_t h = {
        .next = {.type = s->single_fits ? SBDM_FLOAT32 : SBDM_FLOAT64,
                 .groups = s->sweep_in_half_steps > 0 ? 0 : first_groups(s),
                 .kernel = s->has_surrogate && s->start_sharpness >= 2 * RECORDED_SHARPNESS
                               ? SBI_RECORDING
                               : SBI_FULL},
        .tolerance = s->tolerance > 0 ? s->tolerance : SBI_DEFAULT_TOLERANCE,
        .fineness = FIRST_FINENESS};
    enter_stage(s, &h, epsilon);
    prepare_pass(s, &h, 0);
    return h;
}

static bool may_finish(const sbi_settings_t *s, const sbi_history_t *h) {
    if (h->next.kernel == SBI_SURROGATE)
        return false;
    return s->only_starts ||
           (h->kept.with_cost && (h->next.type == SBDM_FLOAT64 || single_may_finish(s, h)));
}

static bool is_hopeless(const sbi_history_t *h) {
    return h->passes - h->least_at > HOPELESS_ITERATIONS &&
           h->least_error < HOPELESS_ROUNDINGS * h->kept.rounding[1];
}

/* The surrogate serves until it is solved as far as it can be believed. */
static void choose_kernel(const sbi_settings_t *s, sbi_history_t *h, const sbi_action_t *before) {
    sbi_action_t *next = &h->next;
    const bool last = is_last_stage(s, h);
    const double believed = next->epsilon == h->full_epsilon ? SURROGATE_RATIO * h->full_error
                                                             : CARRIED_ERROR,
                 goal = last ? fmax(SURROGATE_SHARE * next->tolerance, believed) : next->tolerance;
    const bool solved = next->epsilon == before->epsilon && h->kept.error <= goal,
               recorded = before->kernel != SBI_FULL && next->type == before->type &&
                          next->groups == before->groups,
               in_span = next->epsilon <= h->full_epsilon &&
                         SURROGATE_SPAN * next->epsilon >= h->full_epsilon;
    next->kernel =
        !s->has_surrogate || h->surrogate_failed || h->restarted ||
                (before->kernel != SBI_SURROGATE && h->kept.sharpness < RECORDED_SHARPNESS)
            ? SBI_FULL
        : recorded && in_span && !solved && h->passes - h->full_at < SURROGATE_PASSES
            ? SBI_SURROGATE
            : SBI_RECORDING;
    next->with_cost &= next->kernel != SBI_SURROGATE;
    next->with_cost |= next->kernel == SBI_RECORDING && before->kernel == SBI_SURROGATE &&
                       !s->only_starts && last && single_may_finish(s, h);
}

sbi_history_t sbi_policy_next(const sbi_settings_t *s, sbi_history_t h, const sbi_statistics_t *r) {
    const bool settling = h.status == SBI_STOPPED;
    const double ratio = record(s, &h, r);
    if (!isfinite(h.kept.error))
        return h;
    h.next.tolerance = stage_tolerance(s, &h);
    const bool met = !h.roll_back && h.kept.error <= h.next.tolerance, last = is_last_stage(s, &h);
    if (met && last && may_finish(s, &h))
        h.status = SBI_CONVERGED;
    else if (settling || is_hopeless(&h) || h.iterations + 1 >= s->max_iterations)
        h.status = SBI_STOPPED;
    if (h.status != SBI_RUNNING)
        return h;

    h.next.sparse |= s->newton && !met &&
                     ratio > (h.next.kernel == SBI_SURROGATE ? SLOW_SURROGATE_RATIO : SLOW_RATIO) &&
                     h.kept.sharpness > SHARP_SHARE;
    const sbi_action_t before = h.next;
    const bool trusted = before.kernel != SBI_SURROGATE || h.full_error < POOR_RECORD;
    if (met && !last && trusted)
        enter_stage(s, &h, h.next.epsilon / SBI_STAGE_RATIO);
    else if (s->warm && h.passes == 1 && h.kept.error > POOR_START)
        enter_stage(s, &h, sbi_first_epsilon(s));
    else
        escalate(s, &h, r);
    prepare_pass(s, &h, ratio);
    choose_kernel(s, &h, &before);
    return h;
}

sbi_history_t sbi_policy_settle(const sbi_settings_t *s, sbi_history_t h) {
    h.status = SBI_STOPPED;
    h.next.type = s->double_is_dear ? h.next.type : SBDM_FLOAT64;
    h.next.kernel = SBI_FULL;
    h.next.with_cost = true;
    enter_stage(s, &h, s->epsilon);
    return h;
}

double sbi_policy_fraction(const sbi_settings_t *s, const sbi_history_t *h) {
    if (s->only_starts || !is_last_stage(s, h))
        return 0;
    return fmin(1, fmax(0, sbi_log(fmin(1, h->least_error)) / log(fmin(0.5, h->tolerance))));
}
