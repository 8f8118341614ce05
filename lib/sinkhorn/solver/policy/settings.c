#include "sinkhorn/solver/policy/settings.h"

#include "sinkhorn/passes/interpolation.h"
#include "sinkhorn/passes/separable.h"
#include "sinkhorn/solver/multiscale.h"

enum {
    START_ITERATIONS = 200,
    LEAST_MERGED_PAIRS = 1 << 19, /* fewer are solved as quickly as they are merged */
    DEAR_PAIRS = 1 << 22,         /* a last sweep in double then takes milliseconds */
    KEPT_PER_PARTNER = 40,        /* about as many columns survive truncation */
    /* With fewer, a box has too few rows to be worth interpolating. */
    LEAST_INTERPOLATED_PARTNERS = 64,
    LEAST_SWEEP_IN_HALF_STEPS = 4, /* they take more iterations than sweeps do */
    /* A surrogate's entry takes as long as some ten pairs of a sweep. */
    LEAST_SURROGATE_COLUMNS = 3000,
};

static const double FIRST_STAGE_NATS = 50;  /* a typical affinity over the first ε */
static const double MOST_STAGE_SPAN = 1e12; /* of ε: 20 stages */

/* By dimension: an iteration by interpolation takes about as long as these many pairs a point. */
static const double INTERPOLATION_PAIRS[SBI_MAX_NODE_DEPTH] = {200, 500, 750};

/* Float32 adds a lighter point to no sum, and holds the squares of no wider numbers. */
static const double LEAST_SINGLE_WEIGHT = 0x1p-26, SINGLE_RANGE = 1e15;

/* Float32 cannot hold masses that a penalty makes vanish, either. */
static bool single_fits(const sbi_problem_t *problem) {
    bool fits = problem->balanced && problem->range < SINGLE_RANGE &&
                problem->epsilon > 1 / SINGLE_RANGE && problem->epsilon < SINGLE_RANGE;
    for (int side = 0; side < 2; side++)
        for (int64_t i = 0; fits && i < problem->margins[side].active.count; i++)
            fits = problem->margins[side].masses[i] >= LEAST_SINGLE_WEIGHT;
    return fits;
}

static double half_step_work(const sbi_problem_t *problem, const sbi_settings_t *s) {
    if (!s->accelerated || s->ragged || s->enough_sharpness > 0 || !sbi_can_interpolate(problem))
        return INFINITY;
    if (sbi_is_separable(problem))
        return 2 * sbi_separable_work(problem);
    return INTERPOLATION_PAIRS[problem->dimension - 1] * (double)(s->rows + s->columns);
}

static sbi_start_t choose_start(const sbi_problem_t *problem, const sbi_settings_t *s) {
    if (!s->extrapolates || !sbi_is_metric(problem) || problem->surcharged)
        return SBI_START_GIVEN;
    if (!sbi_is_fused(problem))
        return s->has_surrogate && !s->warm && problem->balanced &&
                       sbi_first_epsilon(s) > s->epsilon
                   ? SBI_START_SAMPLED
                   : SBI_START_GIVEN;
    const bool large = sbi_max(s->rows, s->columns) >= SBI_LEAST_MERGED_POINTS &&
                       sbi_pair_count(problem) >= LEAST_MERGED_PAIRS;
    return large && problem->margins[0].spread > 0 && problem->margins[1].spread > 0 &&
                   (!s->warm || sbi_half_steps_may_pay(s))
               ? SBI_START_MERGED
               : SBI_START_GIVEN;
}

void sbi_settings_complete(const sbi_problem_t *problem, sinkhorn_side_t side, sbi_settings_t *s) {
    s->epsilon = problem->epsilon;
    s->rows = problem->margins[side].active.count;
    s->columns = problem->margins[sbi_other(side)].active.count;
    s->range = problem->range;
    s->typical_affinity = problem->typical_affinity;
    s->extrapolates = s->accelerated && !problem->symmetric;
    s->newton = s->extrapolates && problem->mass == 0; /* a cap has no second derivative */
    s->single_fits = single_fits(problem);
    s->double_is_dear = (sbi_has_points(problem) && !sbi_is_fused(problem)) ||
                        sbi_pair_count(problem) >= DEAR_PAIRS;
    s->has_surrogate = s->newton && s->columns >= LEAST_SURROGATE_COLUMNS && !sbi_is_fused(problem);
    s->half_step_work = half_step_work(problem, s);
    s->start = choose_start(problem, s);
}

double sbi_first_epsilon(const sbi_settings_t *s) {
    const double smooth =
        fmin(s->typical_affinity / FIRST_STAGE_NATS, MOST_STAGE_SPAN * s->epsilon);
    return s->extrapolates ? fmax(s->epsilon, smooth) : s->epsilon;
}

bool sbi_half_steps_may_pay(const sbi_settings_t *s) {
    return (double)s->rows * (double)s->columns > LEAST_SWEEP_IN_HALF_STEPS * s->half_step_work;
}

void sbi_choose_passes(const sbi_problem_t *problem, double partners, sbi_settings_t *s) {
    const bool separable = sbi_is_separable(problem);
    const double rows = (double)s->rows, columns = (double)s->columns,
                 ratio = rows * fmin(columns, KEPT_PER_PARTNER * partners) / s->half_step_work,
                 fewest = partners * fmin(1, rows / columns);
    if (ratio > LEAST_SWEEP_IN_HALF_STEPS && (separable || fewest >= LEAST_INTERPOLATED_PARTNERS))
        s->sweep_in_half_steps = ratio;
    s->single_fits &= !(separable && s->sweep_in_half_steps > 0);
}

bool sbi_is_corrected(const sbi_settings_t *s, double coarse_epsilon) {
    return s->start == SBI_START_MERGED && coarse_epsilon == s->epsilon;
}

bool sbi_start_settings(const sbi_settings_t *s, double epsilon, sbi_settings_t *smaller) {
    const double wanted = fmax(s->tolerance, SBI_DEFAULT_TOLERANCE);
    const bool corrects = sbi_half_steps_may_pay(s) || sbi_is_corrected(s, epsilon);
    *smaller = (sbi_settings_t){corrects               ? fmin(wanted, SBI_COARSE_TOLERANCE)
                                : epsilon > s->epsilon ? SBI_STAGE_TOLERANCE
                                                       : fmax(wanted, SBI_COARSE_TOLERANCE),
                                START_ITERATIONS, s->memory_bytes, .accelerated = true,
                                .only_starts = true};
    return corrects || epsilon <= sbi_first_epsilon(s);
}
