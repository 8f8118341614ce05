#include "sinkhorn/solver/iterate.h"

enum {
    /* Beside a surrogate, so few sweeps are full that shallower products cost less than a cache.
     * AVX-512 multiplies about four times as fast as the others do, from the same memory. */
    LEAST_CACHED_DEPTH = 25,
    LEAST_CACHED_DEPTH_AVX512 = 100,
};

/* Ranks divide the sweeps that truncation and interpolation cannot shorten much. */
static bool is_divided(const sbi_iterate_t *it) {
    return it->ranks->shared &&
           !(sbi_is_fused(it->problem) && it->problem->dimension <= SBI_MAX_NODE_DEPTH);
}

/* The start of the first group at or after a rank's share of the rows. Finer groups keep it. */
static int64_t first_row_of(const sbi_groups_t *g, int rank, int ranks) {
    int64_t first = g->rows.count;
    for (int64_t k = 0; k < g->count; k++)
        if (g->groups[k].first * ranks >= g->rows.count * rank)
            first = sbi_min(first, g->groups[k].first);
    return first;
}

static sbdm_status_t build_groups(sbi_iterate_t *it) {
    sbdm_context_t *context = it->ranks->context;
    sbi_arena_rewind(it->memory, it->before_groups, SIZE_MAX);
    if (it->action.groups > 0) {
        SBI_TRY(sbi_groups_init(context, it->memory, it->problem, it->side,
                                sbi_most_groups(&it->settings), &it->groups));
        sbi_groups_refine(&it->groups, it->action.groups);
        it->sweep = (sbi_sweep_t){it->ranks,
                                  &it->softmax,
                                  &it->groups,
                                  &it->marginals,
                                  .divided = is_divided(it),
                                  .has_surrogate = it->settings.has_surrogate};
    }
    if (it->sweep.divided) {
        it->sweep.first_row = first_row_of(&it->groups, context->rank, context->ranks);
        it->sweep.end_row = first_row_of(&it->groups, context->rank + 1, context->ranks);
    }
    it->before_type = it->memory->top;
    return SBDM_OK;
}

static sbdm_status_t build_softmax(sbi_iterate_t *it) {
    sbdm_context_t *context = it->ranks->context;
    sbi_affinity_t *a = &it->softmax.affinity;
    *a = sbi_affinity_of(it->problem, it->side, it->action.type);
    a->cache_budget = it->settings.memory_bytes -
                      (int64_t)sbi_group_bytes(sbi_most_groups(&it->settings), it->count);
    const bool avx512 = context->isa == SBDM_ISA_AVX512 || context->isa == SBDM_ISA_AVX512_BF16;
    if (it->action.kernel != SBI_FULL && sbi_is_metric(it->problem) &&
        it->problem->dimension < (avx512 ? LEAST_CACHED_DEPTH_AVX512 : LEAST_CACHED_DEPTH))
        a->cache_budget = 0;
    if (it->sweep.divided)
        a->wanted = (sbi_list_t){it->sweep.end_row - it->sweep.first_row,
                                 it->groups.rows.places + it->sweep.first_row};
    SBI_TRY(sbi_softmax_init(context, it->memory, &it->softmax));
    if (!it->settings.accelerated || it->sweep.divided || !sbi_can_truncate(a))
        return SBDM_OK;
    it->softmax.columns.floors = sbi_take(context, it->memory, a->length, sbi_type_size(a->type));
    return it->softmax.columns.floors ? SBDM_OK : SBDM_OUT_OF_MEMORY;
}

static sbdm_status_t build_for_type(sbi_iterate_t *it) {
    sbi_arena_rewind(it->memory, it->before_type, SIZE_MAX);
    SBI_TRY(it->action.groups > 0
                ? build_softmax(it)
                : sbi_half_steps_init(it->ranks->context, it->memory, it->action.type,
                                      &it->marginals, &it->half_steps));
    it->before_plan = it->memory->top;
    return SBDM_OK;
}

static sbdm_status_t build_plan(sbi_iterate_t *it) {
    sbi_arena_rewind(it->memory, it->before_plan, SIZE_MAX);
    it->sparse = (sbi_sparse_newton_t){it->ranks->context, it->memory, &it->marginals,
                                       it->log_weights, .memory_bytes = it->settings.memory_bytes};
    sbi_anderson_reset(&it->anderson);
    if (it->action.groups == 0)
        return SBDM_OK;
    sbi_groups_refine(&it->groups, it->action.groups);
    SBI_TRY(sbi_sweep_init(it->memory, &it->sweep));
    return it->settings.newton ? sbi_newton_init(it->ranks->context, it->memory, &it->sweep.plan,
                                                 it->marginals.sums, &it->newton)
                               : SBDM_OK;
}

/* Of the equivalent potentials, the one with mean 0 rounds least. Under a penalty, the shifts take
 * up the difference. */
static void enter_stage(sbi_iterate_t *it, double ratio) {
    sbi_margin_t *columns = sbi_columns_of(it), *rows = &it->problem->margins[it->side];
    const bool centres = it->problem->balanced || it->settings.newton;
    double mean = 0;
    for (int64_t j = 0; j < it->count; j++) {
        it->potential[j] = ratio * (it->extrapolated ? it->fallback[j] : it->potential[j]);
        mean += centres ? columns->masses[j] * it->potential[j] : 0;
    }
    for (int64_t j = 0; j < it->count; j++)
        it->potential[j] -= mean;
    if (centres && !it->problem->balanced)
        rows->shift = -(columns->shift += it->action.epsilon * mean);
    for (int64_t i = 0; i < rows->active.count; i++)
        it->marginals.log_sums[i] = NAN;
    it->marginals.epsilon = it->action.epsilon;
    sbi_anderson_reset(&it->anderson);
    it->newton.has_factor = it->extrapolated = it->confined = false;
}

sbdm_status_t sbi_iterate_begin(sbi_iterate_t *it, const sbi_action_t *action) {
    sbdm_context_t *context = it->ranks->context;
    const sbi_margin_t *columns = sbi_columns_of(it);
    const int64_t rows = it->settings.rows, count = it->count = columns->active.count;
    double *next = sbi_take_uncleared(context, it->memory, 7 * count + 2 * rows, sizeof *next);
    if (!next)
        return SBDM_OUT_OF_MEMORY;
    it->marginals = (sbi_marginals_t){it->problem, it->side, .log_sums = next, next + rows};
    next += 2 * rows;
    double **arrays[] = {&it->log_weights, &it->scales,         &it->potential,  &it->update,
                         &it->fallback,    &it->marginals.sums, &it->log_factors};
    for (int k = 0; k < 7; k++)
        *arrays[k] = next + k * count;
    const double log_scale = log(sbi_weight_scale(it->problem, sbi_other(it->side)));
    for (int64_t j = 0; j < count; j++) {
        it->log_weights[j] = log(columns->masses[j]) + log_scale;
        it->scales[j] = sqrt(columns->masses[j]);
        it->potential[j] = columns->potential[columns->active.indices[j]] / action->epsilon;
    }
    SBI_TRY(sbi_anderson_init(context, it->memory, it->settings.extrapolates ? count : 0,
                              &it->anderson));
    it->before_groups = it->memory->top;
    it->action = *action;
    enter_stage(it, 1);
    SBI_TRY(build_groups(it));
    SBI_TRY(build_for_type(it));
    return build_plan(it);
}

/* The defects must leave the total as it is. */
static void balance_defects(sbi_iterate_t *it) {
    const double *masses = sbi_columns_of(it)->masses;
    double total = 0;
    for (int64_t j = 0; j < it->count; j++)
        total += masses[j] * exp(it->log_factors[j]);
    for (int64_t j = 0; it->problem->balanced && j < it->count; j++)
        it->log_factors[j] -= log(total);
}

/* It is another at another ε. */
static void forget_noise(sbi_iterate_t *it) {
    for (int64_t j = 0; j < it->count; j++)
        it->log_factors[j] = sbi_is_left_out(it, j) ? it->log_factors[j] : 0;
    balance_defects(it);
}

sbdm_status_t sbi_iterate_configure(sbi_iterate_t *it, const sbi_action_t *action) {
    const sbi_action_t old = it->action;
    const bool regroups = (old.groups == 0) != (action->groups == 0),
               retypes = regroups || old.type != action->type ||
                         (old.kernel != SBI_FULL && action->kernel == SBI_FULL &&
                          it->softmax.affinity.supply == SBI_BY_BLOCKS);
    it->action = *action;
    if (old.epsilon != action->epsilon)
        enter_stage(it, old.epsilon / action->epsilon);
    if (old.epsilon != action->epsilon && action->kernel == SBI_SURROGATE)
        forget_noise(it);
    if (old.kernel == SBI_SURROGATE && action->kernel != SBI_SURROGATE)
        sbi_anderson_reset(&it->anderson);
    if (regroups)
        SBI_TRY(build_groups(it));
    if (retypes)
        SBI_TRY(build_for_type(it));
    return retypes || old.groups != action->groups ? build_plan(it) : SBDM_OK;
}

double sbi_log_total_wanted(const sbi_iterate_t *it) {
    double peak = -INFINITY, total = 0;
    for (int64_t j = 0; j < it->count; j++)
        peak = fmax(peak, sbi_log_wanted(it, j));
    for (int64_t j = 0; j < it->count; j++)
        total += exp(sbi_log_wanted(it, j) - peak);
    return peak + log(total);
}

/* A column's floor is its share of the mass that all should have. */
static void set_floors(sbi_iterate_t *it) {
    const double log_total = it->problem->balanced ? 0 : sbi_log_total_wanted(it);
    for (int64_t j = 0; j < it->count; j++)
        sbi_typed_set(it->action.type, it->softmax.columns.floors, j,
                      M_LOG2E * (sbi_log_wanted(it, j) - log_total));
}

sbdm_status_t sbi_iterate_pass(sbi_iterate_t *it) {
    const sbi_action_t *s = &it->action;
    it->on_surrogate = s->kernel == SBI_SURROGATE;
    it->truncated =
        s->groups > 0 && !it->on_surrogate && it->softmax.columns.floors ? s->negligible : 0;
    if (s->groups == 0)
        return sbi_half_steps_run(&it->half_steps, it->log_weights, it->potential, s->with_cost,
                                  s->accuracy);
    sbi_softmax_aim(&it->softmax, s->epsilon, it->log_weights, it->potential);
    if (it->problem->mass > 0)
        memset(it->log_factors, 0, (size_t)it->count * sizeof *it->log_factors);
    if (it->truncated > 0)
        set_floors(it);
    it->sparse.surrogate =
        s->kernel != SBI_FULL && !it->sweep.divided ? &it->sweep.surrogate : NULL;
    it->sparse.is_stale |= it->sparse.surrogate && s->kernel == SBI_RECORDING;
    return sbi_sweep_run(&it->sweep, s->kernel, s->with_cost, it->truncated);
}

/* A column that has too little keeps its shortfall, and one that has too much its ratio, so that
 * neither asks for much more than it should. One with no entry makes its own step, and is left out.
 */
sbdm_status_t sbi_iterate_calibrate(sbi_iterate_t *it) {
    double *ratios = it->update, *sums = it->marginals.sums;
    const double damping = sbi_damping(sbi_columns_of(it), it->action.epsilon);
    for (int64_t j = 0; j < it->count; j++)
        ratios[j] = log(sums[j]) - sbi_log_wanted(it, j);
    SBI_TRY(sbi_sweep_run(&it->sweep, SBI_SURROGATE, false, 0));
    for (int64_t j = 0; j < it->count; j++) {
        const double own = log(sums[j]) - sbi_log_wanted(it, j);
        if (sums[j] <= SBI_LEAST_SUM) {
            it->potential[j] -= damping * fmax(ratios[j], -SBI_UNIT_NATS);
            it->log_factors[j] = -SBI_MOST_LOG_MASS;
        } else {
            it->log_factors[j] = ratios[j] >= 0
                                     ? own - ratios[j]
                                     : log(exp(fmin(own, SBI_MOST_LOG_MASS)) - expm1(ratios[j]));
        }
    }
    balance_defects(it);
    it->on_surrogate = true;
    it->truncated = 0;
    return SBDM_OK;
}

void sbi_iterate_publish(const sbi_iterate_t *it) {
    const sbi_margin_t *rows = &it->problem->margins[it->side], *columns = sbi_columns_of(it);
    const double epsilon = it->action.epsilon;
    for (int64_t j = 0; j < it->count; j++)
        columns->potential[columns->active.indices[j]] = epsilon * it->potential[j];
    for (int64_t i = 0; i < rows->active.count; i++) {
        const int64_t point = rows->active.indices[i];
        rows->potential[point] =
            sbi_soft_minimum(rows, epsilon, sbi_level(rows, point), it->marginals.log_sums[i]);
    }
}
