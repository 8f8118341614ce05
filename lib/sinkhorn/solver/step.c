/* A step is Sinkhorn's update, v_j = κ log(wanted_j / sum_j) with κ = ρ/(ρ + ε) (Chizat et al.
 * 2018), and then whatever removes its slow modes: a translation, Newton steps over groups and over
 * the largest entries, and Anderson's extrapolation. */
#include "sinkhorn/solver/step.h"

#include "sinkhorn/passes/means.h"

#include <string.h>

enum {
    /* A sum within these many bits of the kernel's floor may be made of it. In double, the margin
     * also covers the lightest weights. */
    FLOOR_MARGIN_F32 = 30,
    FLOOR_MARGIN_F64 = 330,
    SHORTFALL_NATS = 10, /* by which a column there must want more, to be worth a pass */
};

/* A Newton step over groups ends at these shares of the tolerance, or of the error. It does not
 * chase rounding, which it would magnify. */
static const double TOLERANCE_SHARE = 0.02, ERROR_SHARE = 1e-3;

/* Of its mass, the most that a coarse column is asked to give up. */
static const double MOST_LOSS = 0.9;

/* With unequal totals the best (f − c, g + c) lies about ρ away, and has a closed form (Séjourné,
 * Vialard and Peyré 2022). It scales the plan as a whole, so only the unit changes. */
static void translate(sbi_iterate_t *it) {
    sbi_margin_t *rows = &it->problem->margins[it->side], *columns = sbi_columns_of(it);
    const double row_rate = 1 / (rows->penalty + it->action.epsilon),
                 move = (sbi_log_total_wanted(it) - log(it->marginals.totals.mass)) /
                        (row_rate + 1 / columns->penalty);
    rows->shift = -(columns->shift += move);
    it->marginals.log_unit += move * row_rate;
}

/* A column whose sum is down at the kernel's floor, or at what truncation leaves out, cannot tell
 * how far it has to move. Such columns get their exact update from a pass of their own. */
static sbdm_status_t update_underflowed(sbi_iterate_t *it, bool *any) {
    const sbi_margin_t *columns = sbi_columns_of(it);
    const double *sums = it->marginals.sums,
                 least =
                     ldexp(1, it->action.type == SBDM_FLOAT32 ? SBI_FLOOR_F32 + FLOOR_MARGIN_F32
                                                              : SBI_FLOOR_F64 + FLOOR_MARGIN_F64),
                 far_below = log(least) + SHORTFALL_NATS, unseen = -sbi_log(it->truncated);
    const double damping = sbi_damping(columns, it->action.epsilon);
    sbi_mark_t mark = it->memory->top;
    sbi_scan_t scan = sbi_scan_of(it->ranks->context, it->memory, it->problem, sbi_other(it->side));
    sbi_list_t underflowed = {
        0, sbi_take_uncleared(scan.context, it->memory, it->count, sizeof(int64_t))};
    if (!underflowed.indices)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t j = 0; j < it->count; j++)
        if (it->update[j] > damping * unseen ||
            (sums[j] < least && sbi_log_wanted(it, j) > far_below))
            underflowed.indices[underflowed.count++] = columns->active.indices[j];
    *any = underflowed.count > 0;
    if (*any)
        sbi_iterate_publish(it);
    scan.softmax.affinity.rows = underflowed;
    SBI_TRY(sbi_project(&scan, it->action.epsilon, columns->potential));
    for (int64_t k = 0; k < underflowed.count; k++) {
        const int64_t point = underflowed.indices[k], j = columns->originals[point];
        it->update[j] = columns->potential[point] / it->action.epsilon - it->potential[j];
    }
    sbi_arena_rewind(it->memory, mark, SIZE_MAX);
    return SBDM_OK;
}

/* A symmetric problem's potentials are equal, and a metric's kernel is positive definite. So the
 * rows' answer to an error in the potential is between 0 and −1 times it, and going two thirds of
 * the way leaves at most a third, at any ε (after Feydy et al. 2019). */
static void average(sbi_iterate_t *it) {
    const sbi_margin_t *rows = &it->problem->margins[it->side], *columns = sbi_columns_of(it);
    const double epsilon = it->action.epsilon;
    for (int64_t j = 0; j < it->count; j++) {
        const double level = sbi_level(rows, rows->active.indices[j]),
                     answer = sbi_soft_minimum(rows, epsilon, level, it->marginals.log_sums[j]) +
                              (level - sbi_level(columns, columns->active.indices[j]));
        it->potential[j] += 2.0 / 3 * (answer / epsilon - it->potential[j]);
    }
}

/* A pass by half-steps has no groups, and a long sweep has room for only a few. */
static bool uses_own_groups(const sbi_iterate_t *it) {
    return it->action.groups > 0 &&
           !(it->coarser && it->coarser->action.groups > it->action.groups);
}

/* Improves the update by a Newton step over groups: its own, or those of the coarser problem, from
 * which it asks the same change of mass, as multigrid does.
 * NOLINTNEXTLINE(misc-no-recursion): each level has a fraction of the points of the last. */
static sbdm_status_t correct(sbi_iterate_t *it, double enough) {
    sbi_iterate_t *coarse = it->coarser;
    if (uses_own_groups(it)) {
        it->newton.row_softness = it->action.epsilon / it->problem->margins[it->side].penalty;
        it->newton.column_damping = sbi_damping(sbi_columns_of(it), it->action.epsilon);
        it->newton.truncated = it->truncated;
        return sbi_newton_improve(it->ranks->context, &it->newton,
                                  enough * it->marginals.totals.mass, it->update, &it->confined);
    }
    if (!coarse)
        return SBDM_OK;
    double *asked = memset(coarse->fallback, 0, (size_t)coarse->count * sizeof *asked);
    const double unit = coarse->marginals.totals.mass / it->marginals.totals.mass;
    for (int64_t j = 0; j < it->count; j++)
        asked[it->parents[j]] +=
            unit * it->marginals.sums[j] * expm1(fmin(it->update[j], SBI_MOST_LOG_MASS));
    for (int64_t k = 0; k < coarse->count; k++) {
        const double sum = coarse->marginals.sums[k];
        coarse->update[k] = asked[k] = log(fmax(sum + asked[k], (1 - MOST_LOSS) * sum)) - log(sum);
    }
    SBI_TRY(correct(coarse, enough));
    for (int64_t j = 0; j < it->count; j++)
        it->update[j] += coarse->update[it->parents[j]] - asked[it->parents[j]];
    return SBDM_OK;
}

static sbdm_status_t correct_sparsely(sbi_iterate_t *it, const sbi_statistics_t *statistics) {
    const double softness = it->action.epsilon / sbi_columns_of(it)->penalty;
    const bool grouped = it->action.groups > 0;
    SBI_TRY(sbi_sparse_newton_prepare(&it->sparse, it->potential));
    for (int64_t j = 0; j < it->count; j++)
        it->sparse.column_masses[j] =
            exp(fmin(sbi_log_wanted(it, j) - softness * it->update[j], SBI_MOST_LOG_MASS));
    return sbi_sparse_newton_improve(
        &it->sparse,
        &(sbi_sparse_start_t){it->potential, grouped ? &it->groups : NULL,
                              grouped ? it->newton.shifts : NULL,
                              grouped ? it->newton.row_masses : NULL, statistics->error,
                              statistics->rounding[it->action.type == SBDM_FLOAT64]},
        it->update);
}

static void keep_fallback(sbi_iterate_t *it) {
    for (int64_t j = 0; j < it->count; j++)
        it->fallback[j] = it->potential[j] + it->update[j];
}

sbdm_status_t sbi_iterate_step(sbi_iterate_t *it, const sbi_history_t *h) {
    const bool sweeps = it->action.groups > 0;
    it->coarser = sweeps && h->next.sparse ? NULL : it->coarser;
    const bool grouped = uses_own_groups(it);
    if (it->settings.accelerated && it->problem->symmetric) {
        average(it);
        return SBDM_OK;
    }
    if (h->next.kernel == SBI_SURROGATE && !it->on_surrogate)
        SBI_TRY(sbi_iterate_calibrate(it));
    if (it->settings.newton && !it->problem->balanced)
        translate(it);
    const double damping = sbi_damping(sbi_columns_of(it), it->action.epsilon);
    for (int64_t j = 0; j < it->count; j++)
        it->update[j] = sbi_is_left_out(it, j)
                            ? 0
                            : damping * (sbi_log_wanted(it, j) - log(it->marginals.sums[j]));
    bool underflowed = false;
    if (sweeps && !it->on_surrogate)
        SBI_TRY(update_underflowed(it, &underflowed));
    keep_fallback(it);
    const bool accelerates = it->settings.accelerated && !underflowed;
    const double enough = fmax(TOLERANCE_SHARE * h->next.tolerance, ERROR_SHARE * h->kept.error),
                 noise = h->kept.rounding[it->action.type == SBDM_FLOAT64];
    if (accelerates && it->settings.newton)
        SBI_TRY(correct(it, fmax(enough, noise)));
    if (accelerates && grouped)
        keep_fallback(it);
    if (accelerates && h->next.sparse)
        SBI_TRY(correct_sparsely(it, &h->kept));
    for (int64_t j = 0; j < it->count; j++)
        it->potential[j] += it->update[j];
    /* Newton's method on single rows needs no help. */
    if ((h->next.sparse && grouped) || !accelerates || h->next.sparse != it->action.sparse ||
        h->kept.error > SBI_MOST_EXTRAPOLATED_ERROR ||
        (it->settings.newton && it->action.groups == it->settings.rows))
        sbi_anderson_reset(&it->anderson);
    it->extrapolated =
        accelerates && (sbi_anderson_extrapolate(it->ranks->context, &it->anderson, it->update,
                                                 it->scales, it->potential) ||
                        h->next.sparse || !grouped);
    if (it->extrapolated && !it->settings.newton)
        sbi_anderson_confine(&it->anderson, it->scales, it->potential);
    return SBDM_OK;
}

void sbi_iterate_roll_back(sbi_iterate_t *it) {
    memcpy(it->potential, it->fallback, (size_t)it->count * sizeof *it->potential);
    sbi_anderson_reset(&it->anderson);
    it->extrapolated = false;
    it->coarser = NULL; /* one that has misled goes on doing so */
}
