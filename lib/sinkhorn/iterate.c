#include "sinkhorn/iterate.h"

#include "sinkhorn/scan.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    LEAST_GROUPS = 32,
    MOST_GROUPS = 8192,
    FIRST_PLAN_VALUES = 1 << 22,
    MOMENT_CYCLES = 100000000,
};

static const sbi_margin_t *columns_of(const sbi_iterate_t *it) {
    return &it->problem->margins[sbi_other(it->side)];
}

/* About 2√n groups make a Newton step cost a fraction of a sweep. */
static int64_t first_group_count(const sbi_iterate_t *it) {
    const int64_t rows = it->problem->margins[it->side].count;
    const int64_t count =
        sbi_min((int64_t)(2 * sqrt((double)rows)), FIRST_PLAN_VALUES / columns_of(it)->count);
    return sbi_max(count / SBI_PANEL * SBI_PANEL, LEAST_GROUPS);
}

static int64_t most_groups(const sbi_iterate_t *it) {
    int64_t count = first_group_count(it);
    while (sbi_iterate_is_newton(it) && count < MOST_GROUPS &&
           sbi_coarse_bytes(count + SBI_PANEL, columns_of(it)->count) <=
               (double)it->memory_bytes / 2)
        count += SBI_PANEL;
    return count;
}

static sbdm_status_t build_plan(sbi_iterate_t *it) {
    sbi_arena_rewind(it->memory, it->before_plan, SIZE_MAX);
    SBI_TRY(sbi_sweep_init(it->context, it->memory, &it->sweep));
    SBI_TRY(sbi_coarse_init(it->context, it->memory, &it->sweep.plan, sbi_iterate_is_newton(it),
                            &it->coarse));
    sbi_anderson_reset(&it->anderson);
    return SBDM_OK;
}

static sbdm_status_t build_softmax(sbi_iterate_t *it, sbdm_type_t type) {
    const int64_t rows = it->problem->margins[it->side].count;
    const double reserved = sbi_coarse_bytes(sbi_min(it->most_groups, rows), columns_of(it)->count);
    sbi_arena_rewind(it->memory, it->before_softmax, SIZE_MAX);
    it->softmax.affinity = (sbi_affinity_t){it->problem, it->side, .type = type,
                                            .cache_budget = it->memory_bytes - (int64_t)reserved};
    SBI_TRY(sbi_softmax_init(it->context, it->memory, &it->softmax));
    it->before_plan = it->memory->top;
    return SBDM_OK;
}

sbdm_status_t sbi_iterate_init(sbi_iterate_t *it, sbdm_type_t type) {
    sbdm_context_t *context = it->context;
    const sbi_margin_t *rows = &it->problem->margins[it->side], *columns = columns_of(it);
    const int64_t room = columns->count, most = most_groups(it);
    it->count = columns->active_count;
    it->most_groups = sbi_min(most, rows->active_count);
    double *arrays = sbi_take(context, it->memory, 5 * room + 2 * rows->count, sizeof *arrays);
    it->starved = sbi_take_uncleared(context, it->memory, room, sizeof *it->starved);
    if (!arrays || !it->starved)
        return SBDM_OUT_OF_MEMORY;
    it->log_weights = arrays;
    it->scales = arrays + room;
    it->potential = arrays + 2 * room;
    it->update = arrays + 3 * room;
    it->image = arrays + 4 * room;
    it->drift = arrays + 5 * room + rows->count;
    it->sweep =
        (sbi_sweep_t){&it->softmax, &it->groups, arrays + 5 * room, .log_weights = it->log_weights};
    const double log_scale = log(sbi_weight_scale(it->problem, sbi_other(it->side)));
    for (int64_t j = 0; j < it->count; j++) {
        it->log_weights[j] = log(columns->weights[columns->active[j]]) + log_scale;
        it->scales[j] = sqrt(columns->weights[columns->active[j]]);
    }
    SBI_TRY(sbi_anderson_init(context, it->memory, it->count, &it->anderson));
    SBI_TRY(sbi_groups_init(context, it->memory, it->problem, it->side, sbi_min(most, rows->count),
                            &it->groups));
    it->before_softmax = it->memory->top;
    SBI_TRY(build_softmax(it, type));
    SBI_TRY(sbi_groups_describe(context, &it->softmax.affinity, &it->groups));
    sbi_groups_refine(&it->groups, NULL, sbi_min(first_group_count(it), it->most_groups));
    return build_plan(it);
}

/* Of a balanced problem's equivalent potentials, the one with mean 0 rounds least. */
static void centre(sbi_iterate_t *it) {
    double mean = 0;
    for (int64_t j = 0; it->problem->balanced && j < it->count; j++)
        mean += sbi_square(it->scales[j]) * it->potential[j];
    for (int64_t j = 0; j < it->count; j++)
        it->potential[j] -= mean;
}

void sbi_iterate_start(sbi_iterate_t *it, double epsilon) {
    const sbi_margin_t *columns = columns_of(it);
    it->epsilon = epsilon;
    for (int64_t j = 0; j < it->count; j++)
        it->potential[j] = columns->potential[columns->active[j]] / epsilon;
}

void sbi_iterate_publish(const sbi_iterate_t *it) {
    const sbi_margin_t *rows = &it->problem->margins[it->side], *columns = columns_of(it);
    for (int64_t j = 0; j < it->count; j++)
        columns->potential[columns->active[j]] = it->epsilon * it->potential[j];
    for (int64_t i = 0; i < rows->active_count; i++) {
        const int64_t row = rows->active[i];
        rows->potential[row] =
            sbi_soft_minimum(rows, it->epsilon, rows->offsets[row], it->sweep.log_sums[row]);
    }
}

void sbi_iterate_set_epsilon(sbi_iterate_t *it, double epsilon) {
    const double ratio = it->epsilon / epsilon;
    it->epsilon = epsilon;
    for (int64_t j = 0; j < it->count; j++)
        it->potential[j] = ratio * (it->speculative ? it->image[j] : it->potential[j]);
    for (int64_t i = 0; i < it->groups.row_count; i++)
        it->sweep.log_sums[it->groups.rows[i]] = NAN;
    centre(it);
    sbi_anderson_reset(&it->anderson);
    it->coarse.has_factor = it->speculative = it->confined = false;
    it->sieving = it->accelerated && sbi_sweep_can_sieve(&it->sweep);
}

sbdm_status_t sbi_iterate_use_double(sbi_iterate_t *it) {
    if (sbi_iterate_type(it) == SBDM_FLOAT64)
        return SBDM_OK;
    SBI_TRY(build_softmax(it, SBDM_FLOAT64));
    return build_plan(it);
}

/* Of a few factorisations, at ten multiply-adds a cycle. */
static double newton_cycles(const sbi_iterate_t *it, int64_t count) {
    const double groups = (double)count;
    return 4 * groups * groups * ((double)it->count / 2 + groups / 3) / 10;
}

/* Four times as many groups while that costs little, and then half as many again. */
static int64_t finer_count(const sbi_iterate_t *it) {
    const int64_t leap = sbi_min(4 * it->groups.count, it->most_groups);
    const int64_t step = sbi_min(sbi_round_up(3 * it->groups.count / 2, SBI_PANEL), leap);
    return newton_cycles(it, leap) < MOMENT_CYCLES ? leap : step;
}

/* A pair of a sweep takes about one cycle, or four in double. */
double sbi_iterate_refinement_cost(const sbi_iterate_t *it) {
    const double sweep = it->sound.totals.work * (sbi_iterate_type(it) == SBDM_FLOAT32 ? 1 : 4);
    const double cycles = newton_cycles(it, finer_count(it));
    return cycles < MOMENT_CYCLES ? 0 : cycles / sweep;
}

void sbi_iterate_mark(sbi_iterate_t *it) {
    memcpy(it->drift, it->sweep.log_sums,
           (size_t)it->problem->margins[it->side].count * sizeof *it->drift);
}

sbdm_status_t sbi_iterate_refine(sbi_iterate_t *it) {
    if (it->groups.count == it->most_groups)
        return SBDM_OK;
    for (int64_t i = 0; i < it->groups.row_count; i++) {
        const int64_t row = it->groups.rows[i];
        const double drift = it->sweep.log_sums[row] - it->drift[row];
        it->drift[row] = isfinite(drift) ? drift : 0;
    }
    sbi_groups_refine(&it->groups, it->drift, finer_count(it));
    return build_plan(it);
}

/* The log of the mass that a column should have, in the sweep's unit. */
static double log_wanted(const sbi_iterate_t *it, int64_t j) {
    const sbi_margin_t *columns = columns_of(it);
    const double potential = columns->offsets[columns->active[j]] + it->epsilon * it->potential[j];
    return it->log_weights[j] - potential / columns->penalty - it->sweep.log_unit;
}

sbdm_status_t sbi_iterate_read(sbi_iterate_t *it, bool exact, double negligible) {
    const sbi_margin_t *columns = columns_of(it);
    sbi_reading_t r = {.exact = exact};
    sbi_softmax_aim(&it->softmax, it->epsilon, it->log_weights, it->potential);
    it->coarse.negligible = it->sweep.negligible = it->sieving ? negligible : 0;
    SBI_TRY(sbi_sweep_run(it->context, &it->sweep, exact, &r.totals));
    it->sieving = it->sieving && r.totals.work < (double)(it->groups.row_count * it->count);
    SBI_TRY(sbi_coarse_sum(it->context, &it->coarse));

    const double scale = sbi_weight_scale(it->problem, sbi_other(it->side));
    const double mass =
        it->sweep.log_unit > SBI_MOST_LOG_MASS ? INFINITY : r.totals.mass * exp(it->sweep.log_unit);
    double size = r.totals.size;
    r.dual = r.totals.dual - mass;
    for (int64_t j = 0; j < it->count; j++) {
        const double weight = columns->weights[columns->active[j]], sum = it->coarse.sums[j];
        r.error +=
            fabs(sum - (it->problem->balanced ? weight
                                              : exp(fmin(log_wanted(it, j), SBI_MOST_LOG_MASS))));
        r.dual += scale * weight *
                  sbi_dual_term(columns, it->epsilon, columns->offsets[columns->active[j]],
                                it->potential[j]);
        size += sum * fabs(it->potential[j]);
    }
    r.error = r.error / r.totals.mass + 2 * it->sweep.negligible;
    r.magnitude = size / r.totals.mass;
    const double rounding =
        sbi_iterate_type(it) == SBDM_FLOAT32 ? FLT_EPSILON / 4 : 16 * DBL_EPSILON;
    r.dual_noise = rounding * (mass * (r.magnitude + 16) + fabs(r.dual)) + it->sweep.negligible;
    it->reading = r;
    return SBDM_OK;
}

static bool is_worse(const sbi_reading_t *reading, const sbi_reading_t *sound) {
    if (!isfinite(reading->dual) || !isfinite(reading->error))
        return true;
    const double gain = reading->dual - sound->dual, noise = sound->dual_noise;
    return !(gain > noise || (gain >= -noise && reading->error < 2 * sound->error));
}

bool sbi_iterate_retreat(sbi_iterate_t *it) {
    if (!it->speculative || !is_worse(&it->reading, &it->sound)) {
        it->sound = it->reading;
        return false;
    }
    memcpy(it->potential, it->image, (size_t)it->count * sizeof *it->potential);
    sbi_anderson_reset(&it->anderson);
    it->speculative = false;
    return true;
}

/* A column whose sum is down at the kernel's floor, or at what the sieve leaves out, cannot tell
 * how far it has to move. Such columns get their exact update from a pass of their own. Gives how
 * many there were. */
static sbdm_status_t feed_starved(sbi_iterate_t *it, int64_t *count) {
    const sbi_margin_t *columns = columns_of(it);
    const double least =
        ldexp(1, (sbi_iterate_type(it) == SBDM_FLOAT32 ? SBI_FLOOR_F32 : SBI_FLOOR_F64 + 300) + 30);
    *count = 0;
    for (int64_t j = 0; j < it->count; j++) {
        const double sum = it->coarse.sums[j],
                     unseen = it->sweep.negligible * sbi_square(it->scales[j]);
        if (sum < unseen || (sum < least && log_wanted(it, j) > log(least) + 10))
            it->starved[(*count)++] = columns->active[j];
    }
    if (*count == 0)
        return SBDM_OK;
    sbi_iterate_publish(it);
    SBI_TRY(sbi_project(it->context, it->memory, it->problem, sbi_other(it->side), it->epsilon,
                        it->starved, *count));
    for (int64_t j = 0, next = 0; j < it->count && next < *count; j++)
        if (columns->active[j] == it->starved[next])
            it->update[j] =
                columns->potential[it->starved[next++]] / it->epsilon - it->potential[j];
    return SBDM_OK;
}

/* A Gaussian kernel is positive definite, so the rows' answer to an error in the potential is
 * between 0 and −1 times it. Going two thirds of the way leaves at most a third. */
static void average(sbi_iterate_t *it) {
    const sbi_margin_t *m = columns_of(it);
    for (int64_t j = 0; j < it->count; j++) {
        const int64_t i = m->active[j];
        const double answer =
            sbi_soft_minimum(m, it->epsilon, m->offsets[i], it->sweep.log_sums[i]);
        it->potential[j] += 2.0 / 3 * (answer / it->epsilon - it->potential[j]);
    }
}

sbdm_status_t sbi_iterate_advance(sbi_iterate_t *it, double tolerance) {
    if (sbi_iterate_averages(it)) {
        average(it);
        return SBDM_OK;
    }
    const double damping = sbi_damping(columns_of(it), it->epsilon);
    for (int64_t j = 0; j < it->count; j++)
        it->update[j] = damping * (log_wanted(it, j) - log(it->coarse.sums[j]));
    int64_t starved;
    SBI_TRY(feed_starved(it, &starved));
    const bool accelerate = it->accelerated && starved == 0;
    if (accelerate) {
        it->coarse.row_softness = it->epsilon / it->problem->margins[it->side].penalty;
        it->coarse.column_damping = damping;
        const double enough =
            it->reading.totals.mass * fmax(0.02 * tolerance, 1e-3 * it->reading.error);
        SBI_TRY(sbi_coarse_improve(it->context, &it->coarse, enough, it->update, &it->confined));
    }
    for (int64_t j = 0; j < it->count; j++)
        it->potential[j] = it->image[j] = it->potential[j] + it->update[j];
    /* Far from the solution the map is too bent to extrapolate, and Newton's method needs no help.
     */
    if (!accelerate || it->reading.error > 0.5 || it->groups.count == it->groups.row_count)
        sbi_anderson_reset(&it->anderson);
    it->speculative = accelerate && sbi_anderson_propose(it->context, &it->anderson, it->image,
                                                         it->update, it->scales, it->potential);
    return SBDM_OK;
}
