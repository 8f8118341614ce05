/* Sinkhorn's algorithm (Sinkhorn 1964; Cuturi 2013) alternates
 *
 *     f_i ← −ε log Σ_j b_j exp((g_j − C_ij)/ε),     g_j ← −ε log Σ_i a_i exp((f_i − C_ij)/ε).
 *
 * Here only the columns' potential is kept. A pass makes the first update and measures what the
 * second would be (statistics.h). The policy judges that (policy.h), and a step makes the second
 * update, improved (step.h). A large problem starts from a smaller one (multiscale.h). */
#include "sinkhorn/solver/solve.h"

#include "sinkhorn/passes/census.h"
#include "sinkhorn/passes/means.h"
#include "sinkhorn/solver/feasibility.h"
#include "sinkhorn/solver/multiscale.h"
#include "sinkhorn/solver/statistics.h"
#include "sinkhorn/solver/step.h"

#include <inttypes.h>

enum {
    FEASIBILITY_INTERVAL = 4,
    CENSUS_ROWS = 32,
};

/* A column that holds less than this share of an even one's mass is hardly seen by the error. */
static const double UNSEEN_SHARE = 1e-6;

/* Above this marginal error, such a column keeps the potential that the iteration gave it. */
static const double SETTLED_ERROR = 1e-2;

typedef struct {
    sbi_iterate_t it;
    sbi_history_t history;
    bool cancelled;
} level_t;

/* Being cancelled is no failure, while the last iterate can still be measured. */
static sbdm_status_t report(level_t *level) {
    const sbi_iterate_t *it = &level->it;
    const sbi_history_t *h = &level->history;
    const sbdm_status_t status =
        sbi_agree(it->ranks,
                  sbi_progress(it->ranks->context, SBDM_STAGE_SINKHORN,
                               it->settings.only_starts ? 0 : h->iterations,
                               sbi_policy_fraction(&it->settings, h), h->kept.error),
                  h->kept.error);
    level->cancelled = status == SBDM_CANCELLED && !it->ranks->parted;
    return level->cancelled ? SBDM_OK : status;
}

static sbdm_status_t judge(level_t *level) {
    sbi_iterate_t *it = &level->it;
    sbi_statistics_t statistics;
    SBI_TRY(sbi_iterate_configure(it, &level->history.next));
    SBI_TRY(sbi_iterate_measure(it, &statistics));
    level->history = sbi_policy_next(&it->settings, level->history, &statistics);
    if (!isfinite(level->history.kept.error))
        return SBI_FAIL(it->ranks->context, SBDM_NOT_FINITE,
                        "the plan overflows: the costs are too large beside epsilon");
    if (level->history.roll_back)
        sbi_iterate_roll_back(it);
    return SBDM_OK;
}

static sbdm_status_t iterate(level_t *level) {
    sbi_iterate_t *it = &level->it;
    const sbi_history_t *h = &level->history;
    while (!level->cancelled) {
        SBI_TRY(judge(level));
        if (h->status == SBI_CONVERGED)
            break;
        SBI_TRY(report(level));
        if (it->problem->has_infinity && it->problem->balanced &&
            h->iterations % FEASIBILITY_INTERVAL == 0)
            SBI_TRY(sbi_check_feasible(it->ranks->context, it->memory, it->problem, it->side,
                                       it->marginals.log_sums, h->tolerance));
        if (h->status == SBI_STOPPED)
            break;
        if (!h->roll_back && !level->cancelled)
            SBI_TRY(sbi_iterate_step(it, h));
    }
    return SBDM_OK;
}

static sbdm_status_t choose_passes(sbi_iterate_t *it) {
    double partners;
    sbi_scan_t scan = sbi_scan_of(it->ranks->context, it->memory, it->problem, it->side);
    SBI_TRY(sbi_count_partners(&scan, it->settings.epsilon, CENSUS_ROWS, false, &partners));
    sbi_choose_passes(it->problem, partners, &it->settings);
    return SBDM_OK;
}

static void guess_potential(const sbi_iterate_t *it, double epsilon) {
    const sbi_margin_t *columns = sbi_columns_of(it);
    if (it->problem->balanced && it->settings.newton && it->problem->cost->guess)
        it->problem->cost->guess(it->problem, sbi_other(it->side), epsilon);
    else
        for (int64_t j = 0; j < columns->count; j++)
            columns->potential[j] = -columns->offsets[j];
}

/* NOLINTBEGIN(misc-no-recursion): each level has a fraction of the points of the last. */
static sbdm_status_t solve_level(level_t *level);

/* Lowers `epsilon` to where the coarse solution serves. A warm start keeps its own potential. */
static sbdm_status_t solve_coarser(level_t *level, double *epsilon) {
    sbi_iterate_t *it = &level->it;
    sbdm_context_t *context = it->ranks->context;
    sbi_coarsening_t *coarse = sbi_take(context, it->memory, 1, sizeof *coarse);
    level_t *below = sbi_take(context, it->memory, 1, sizeof *below);
    if (!coarse || !below)
        return SBDM_OUT_OF_MEMORY;
    SBI_TRY(sbi_coarsen(context, it->memory, it->problem, sbi_half_steps_may_pay(&it->settings),
                        coarse));
    const double blurred = coarse->problem.epsilon;
    below->it = (sbi_iterate_t){it->ranks, it->memory, &coarse->problem, .side = it->side};
    if (!sbi_start_settings(&it->settings, blurred, &below->it.settings))
        return SBDM_OK;
    below->it.settings.ragged = coarse->ragged;
    SBI_TRY(solve_level(below));
    level->cancelled = below->cancelled;
    if (below->cancelled || below->history.roll_back || below->it.action.epsilon != blurred)
        return SBDM_OK;
    it->coarser = &below->it;
    it->parents = coarse->parents[sbi_other(it->side)];
    if (it->settings.warm)
        return SBDM_OK;
    sbi_iterate_publish(&below->it);
    *epsilon = fmax(it->problem->epsilon, blurred / SBI_STAGE_RATIO);
    return sbi_refine_potential(context, it->memory, &coarse->problem, SBI_COARSE_TOLERANCE / 10,
                                SBDM_FLOAT64, sbi_other(it->side), it->problem);
}

static sbdm_status_t solve_sample(level_t *level, double epsilon) {
    sbi_iterate_t *it = &level->it;
    sbi_problem_t sample;
    SBI_TRY(sbi_subsample(it->ranks->context, it->memory, it->problem, epsilon, &sample));
    level_t below = {.it = {it->ranks, it->memory, &sample, .side = it->side}};
    sbi_start_settings(&it->settings, epsilon, &below.it.settings);
    SBI_TRY(solve_level(&below));
    level->cancelled = below.cancelled;
    if (below.history.status != SBI_CONVERGED)
        return SBDM_OK;
    it->settings.start_sharpness = below.history.kept.sharpness;
    sbi_iterate_publish(&below.it);
    return sbi_refine_potential(it->ranks->context, it->memory, &sample, 0, below.it.action.type,
                                sbi_other(it->side), it->problem);
}

static sbdm_status_t solve_level(level_t *level) {
    sbi_iterate_t *it = &level->it;
    sbi_settings_complete(it->problem, it->side, &it->settings);
    double epsilon = it->settings.warm ? it->problem->epsilon : sbi_first_epsilon(&it->settings);
    if (!it->settings.warm)
        guess_potential(it, epsilon);
    sbi_mark_t mark = it->memory->top;
    if (it->settings.start == SBI_START_MERGED)
        SBI_TRY(solve_coarser(level, &epsilon));
    else if (it->settings.start == SBI_START_SAMPLED)
        SBI_TRY(solve_sample(level, epsilon));
    if (sbi_half_steps_may_pay(&it->settings))
        SBI_TRY(choose_passes(it));
    if (it->settings.sweep_in_half_steps == 0 &&
        !(it->coarser && sbi_is_corrected(&it->settings, it->coarser->action.epsilon))) {
        it->coarser = NULL;
        sbi_arena_rewind(it->memory, mark, SIZE_MAX);
    }
    level->history = sbi_policy_begin(&it->settings, epsilon);
    SBI_TRY(sbi_iterate_begin(it, &level->history.next));
    return iterate(level);
}
/* NOLINTEND(misc-no-recursion) */

/* Points that the iteration left out, or could not see for their lightness, get exact potentials.
 */
static sbdm_status_t complete_side(const sbi_iterate_t *it, sinkhorn_side_t side,
                                   const sbi_outcome_t *outcome) {
    const sbi_margin_t *m = &it->problem->margins[side];
    sbi_scan_t scan = sbi_scan_of(it->ranks->context, it->memory, it->problem, side);
    sbi_list_t left = {0, sbi_take_uncleared(scan.context, it->memory, m->count, sizeof(int64_t))};
    if (!left.indices)
        return SBDM_OUT_OF_MEMORY;
    const bool sees_all = side == it->side || !it->settings.accelerated ||
                          outcome->result.marginal_error > SETTLED_ERROR;
    const double least = UNSEEN_SHARE * it->marginals.totals.mass / (double)it->count;
    for (int64_t i = 0; i < m->count; i++) {
        const int64_t place = m->originals[i];
        if (place < 0 ||
            (!sees_all && m->active.indices[place] == i && it->marginals.sums[place] <= least))
            left.indices[left.count++] = i;
    }
    scan.softmax.affinity.rows = left;
    scan.accuracy = outcome->accuracy;
    scan.negligible = outcome->accuracy > 0 ? outcome->accuracy : it->truncated;
    SBI_TRY(sbi_project(&scan, it->action.epsilon, m->potential));
    sbi_copy_to_duplicates(m);
    return SBDM_OK;
}

static sinkhorn_side_t rows_for(const sbi_request_t *r) {
    const sinkhorn_method_t method = r->options->method;
    const int64_t n = r->problem->margins[0].active.count, m = r->problem->margins[1].active.count;
    if (method != SINKHORN_METHOD_ACCELERATED)
        return method == SINKHORN_METHOD_PLAIN_EXACT_SOURCE ? SINKHORN_SOURCE : SINKHORN_TARGET;
    if (r->warm && r->known_side == SINKHORN_SOURCE && m <= 2 * n)
        return SINKHORN_TARGET;
    /* Newton steps are cheapest over the smaller side. */
    return n > 2 * m ? SINKHORN_TARGET : SINKHORN_SOURCE;
}

static sbdm_status_t explain(const level_t *level, const sinkhorn_result_t *r) {
    sbdm_context_t *context = level->it.ranks->context;
    const int digits = sbi_digits(r->marginal_error, r->tolerance);
    return SBI_FAIL(context, SBDM_NOT_CONVERGED,
                    "the marginal error is %.*g after %" PRId64
                    " iterations, above the tolerance %.*g%s",
                    digits, r->marginal_error, r->iterations, digits, r->tolerance,
                    r->iterations < level->it.settings.max_iterations
                        ? ", which rounding puts out of reach at this epsilon"
                        : "");
}

static sbdm_status_t conclude(level_t *level, sbi_outcome_t *outcome) {
    sbi_iterate_t *it = &level->it;
    const sbi_history_t *h = &level->history;
    if (h->status != SBI_CONVERGED) {
        it->extrapolated = false;
        level->history = sbi_policy_settle(&it->settings, level->history);
        SBI_TRY(judge(level));
    }
    it->problem->epsilon = it->action.epsilon;
    *outcome = (sbi_outcome_t){SBDM_OK,
                               sbi_summary(it, &h->kept),
                               it->action.type,
                               it->action.groups > 0 ? 0 : h->fineness * h->tolerance,
                               h->kept.rounding[1],
                               it->side};
    sinkhorn_result_t *r = &outcome->result;
    r->iterations = h->iterations;
    r->tolerance = h->tolerance;
    r->marginal_error += h->allowance;
    if (!isfinite(r->marginal_error + r->transport_cost + r->objective))
        return SBI_FAIL(it->ranks->context, SBDM_NOT_FINITE, "the plan's mass or cost overflows");
    sbi_iterate_publish(it);
    sbi_arena_rewind(it->memory, it->before_groups, SIZE_MAX);
    for (sinkhorn_side_t side = 0; side < 2; side++)
        SBI_TRY(complete_side(it, side, outcome));
    if (level->cancelled || h->status != SBI_CONVERGED)
        outcome->status = level->cancelled ? SBDM_CANCELLED : explain(level, r);
    return SBDM_OK;
}

sbdm_status_t sbi_solve(const sbi_request_t *r, sbi_outcome_t *outcome) {
    level_t level = {
        .it = {r->ranks, r->memory, r->problem, rows_for(r),
               .settings = {.tolerance = r->options->tolerance,
                            .max_iterations = r->options->max_iterations,
                            .memory_bytes = r->options->memory_bytes,
                            .accelerated = r->options->method == SINKHORN_METHOD_ACCELERATED,
                            .warm = r->warm,
                            .only_starts = r->enough_sharpness > 0,
                            .enough_sharpness = r->enough_sharpness}}};
    if (r->warm && r->known_side == level.it.side) {
        const sinkhorn_side_t columns = sbi_other(level.it.side);
        sbi_scan_t scan = sbi_scan_of(r->ranks->context, r->memory, r->problem, columns);
        scan.negligible = scan.accuracy = SBI_DEFAULT_TOLERANCE;
        SBI_TRY(sbi_project(&scan, r->problem->epsilon, r->problem->margins[columns].potential));
    }
    SBI_TRY(solve_level(&level));
    return conclude(&level, outcome);
}
