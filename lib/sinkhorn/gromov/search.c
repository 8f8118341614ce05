#include "sinkhorn/gromov/search.h"

#include "core/calls.h"
#include "linalg/product.h"
#include "random/noise.h"
#include "sinkhorn/gromov/descent.h"
#include "sinkhorn/solver/groups.h"

#include <stdlib.h>

enum {
    FIRST_GROUPS = 64, /* an exact solve between them takes a tenth of a millisecond */
    LEVEL_RATIO = 4,
    MOST_GROUPS = 16384, /* their moments are then as good as the points' own */
    MOST_RIVAL_GROUPS = 256,
    GROUPING_AXES = SBI_PANEL / 2, /* and as many projections of the features */
    FLIPPED_AXES = 3,
    TURNED_AXES = 6,
    FIXED_STARTS = 2 + (1 << FLIPPED_AXES),
    STARTS = 32,
    RIVALS = 4,
    LEVEL_STEPS = 100,
};

/* Of the objective: the gain at which a rival ends, and the change within which two are the same.
 */
static const double RIVAL_TOLERANCE = 1e-3, SAME_SHARE = 0.05;

static const double SEARCH_GAP = 1e-4;

typedef struct {
    sbdm_context_t *context;
    const sbi_stage_t *fine;
    sbi_groups_t groups[2];
    sbi_stage_t stage;
    double tolerance;
    int64_t count;
    sbi_state_t states[STARTS];
    sinkhorn_t **solvers; /* by worker */
} search_t;

/* In the units of the tangent's cost, where a space meets its copy. */
static void describe(const sbi_stage_t *stage, const sbi_space_t *s, int64_t point, int64_t axes,
                     double *row) {
    const double *phi = s->basis + point * sbi_space_width(s);
    for (int64_t k = 0; k < axes; k++)
        row[k] = sqrt(2 * stage->alpha) * (k == 0 ? phi[s->rank] : s->values[k - 1] * phi[k - 1]);
    const int64_t d = s->features.columns;
    for (int64_t k = 0; k < d; k++)
        row[axes + k % GROUPING_AXES] += (sbi_mix((uint64_t)k) & 1 ? 1 : -1) *
                                         sqrt(1 - stage->alpha) *
                                         sbi_element(&s->features, point, k);
}

static sbdm_status_t begin_groups(search_t *job, int side) {
    const sbi_space_t *s = &job->fine->spaces[side];
    sbi_groups_t *g = &job->groups[side];
    const int64_t axes = sbi_min(s->rank + 1, GROUPING_AXES),
                  d = axes + sbi_min(s->features.columns, GROUPING_AXES);
    SBI_TRY(sbi_cloud_init(job->context, &job->context->scratch, s->count, d, &g->rows));
    memset(g->rows.values, 0, (size_t)(s->count * d) * sizeof(double));
    g->rows.count = 0;
    for (int64_t i = 0; i < s->count; i++) {
        if (s->weights[i] < SBI_LEAST_WEIGHT)
            continue;
        describe(job->fine, s, i, axes, g->rows.values + g->rows.count * d);
        g->rows.places[g->rows.count++] = i;
    }
    g->count = 1;
    g->groups = sbi_scratch(job->context, sbi_min(s->count, MOST_GROUPS), sizeof *g->groups);
    if (!g->groups)
        return SBDM_OUT_OF_MEMORY;
    g->groups[0].count = g->rows.count;
    return SBDM_OK;
}

/* Each group becomes one point, with the means of its basis and features. */
static sbdm_status_t merge(search_t *job, int side, int64_t most) {
    const sbi_space_t *s = &job->fine->spaces[side];
    sbi_groups_t *g = &job->groups[side];
    const int64_t count = sbi_min(most, g->rows.count), width = sbi_space_width(s),
                  d = s->features.columns;
    double *weights = sbi_scratch(job->context, count * (1 + width + d), sizeof *weights);
    if (!weights)
        return SBDM_OUT_OF_MEMORY;
    double *basis = weights + count, *features = basis + count * width;
    sbi_groups_refine(g, count);
    for (int64_t k = 0; k < count; k++) {
        const sbi_cloud_t rows = sbi_group_rows(g, k);
        for (int64_t i = 0; i < rows.count; i++)
            weights[k] += s->weights[rows.places[i]];
        for (int64_t i = 0; i < rows.count; i++) {
            const double share = s->weights[rows.places[i]] / weights[k];
            sbi_add_row_product(1, width, &share, s->basis + rows.places[i] * width,
                                basis + k * width);
            for (int64_t l = 0; l < d; l++)
                features[k * d + l] += share * sbi_element(&s->features, rows.places[i], l);
        }
    }
    job->stage.spaces[side] = (sbi_space_t){count,
                                            weights,
                                            s->total,
                                            .rank = s->rank,
                                            basis,
                                            s->values,
                                            sbdm_input_f64(features, count, d)};
    return SBDM_OK;
}

/* For each axis of the source, the next of the target whose λ has the same sign. Counts the pairs.
 */
static int pair_axes(const sbi_space_t *s, int64_t pairs[SBI_MOST_AXES][2]) {
    int64_t next[2] = {0, 0};
    int count = 0;
    for (int64_t k = 0; k < s[0].rank; k++) {
        const bool positive = s[0].values[k] > 0;
        while (next[positive] < s[1].rank && (s[1].values[next[positive]] > 0) != positive)
            next[positive]++;
        if (next[positive] < s[1].rank) {
            pairs[count][0] = k;
            pairs[count++][1] = next[positive]++;
        }
    }
    return count;
}

/* A product of reflections in random planes, of an even or an odd number by turns. */
static void turn_at_random(int start, int order, double turn[TURNED_AXES][TURNED_AXES]) {
    uint64_t counter = (uint64_t)start << 32;
    for (int k = 0; k < order; k++)
        turn[k][k] = 1;
    for (int reflection = 0; reflection < 2 * order + start % 2; reflection++) {
        double normal[TURNED_AXES];
        for (int k = 0; k < order; k++)
            normal[k] = sbi_hashed_uniform(++counter) - 0.5;
        for (int k = 0; k < order; k++)
            sbi_add_row_product(
                1, order,
                &(double){-2 * sbi_dot(order, normal, turn[k]) / sbi_dot(order, normal, normal)},
                normal, turn[k]);
    }
}

/* Adds to the moments of independence a correlation between the axes: none, then each with its
 * pair, then the leading ones with all signs, and then those turned at random. */
static void correlate(const sbi_stage_t *stage, int start, double mass, const sbi_state_t *state) {
    const int64_t width = sbi_space_width(&stage->spaces[1]);
    int64_t pairs[SBI_MOST_AXES][2];
    const int count = pair_axes(stage->spaces, pairs),
              order = (int)sbi_min(count, start < FIXED_STARTS ? FLIPPED_AXES
                                                               : 2 + start / 2 % (TURNED_AXES - 1));
    double turn[TURNED_AXES][TURNED_AXES] = {{0}};
    for (int k = 0; start == 1 && k < count; k++)
        state->moments[pairs[k][0] * width + pairs[k][1]] = mass;
    for (int k = 0; start > 1 && k < order; k++)
        turn[k][k] = (start - 2) >> k & 1 ? -1 : 1;
    if (start >= FIXED_STARTS)
        turn_at_random(start, order, turn);
    for (int k = 0; start > 1 && k < order; k++)
        for (int l = 0; l < order; l++)
            state->moments[pairs[k][0] * width + pairs[l][1]] = mass * turn[k][l];
    sbi_take_slopes(stage, state);
}

static sbdm_status_t descend_one(sbdm_context_t *context, void *argument, int64_t call,
                                 int worker) {
    search_t *job = argument;
    sbi_descent_t descent = {job->tolerance, .max_steps = LEVEL_STEPS};
    if (!job->solvers[worker])
        SBI_TRY(sinkhorn_create(context, &job->solvers[worker]));
    job->states[call].objective = INFINITY;
    return sbi_descend(context, &job->stage, job->solvers[worker], &job->states[call], &descent);
}

/* Descends from each state, and keeps the best `most` that differ, in order. */
static sbdm_status_t compete(search_t *job, int64_t most) {
    sbi_state_t *states = job->states;
    SBI_TRY(sbi_parallel_calls(job->context, sbi_product_is_tuned(sbi_kernels(job->context->isa)),
                               job->count, descend_one, job));
    int64_t kept = 0;
    for (int64_t k = 0; k < job->count && kept < most; k++) {
        int64_t best = k;
        for (int64_t l = k + 1; l < job->count; l++)
            best = states[l].objective < states[best].objective ? l : best;
        const sbi_state_t next = states[best];
        states[best] = states[k];
        double change = INFINITY;
        for (int64_t l = 0; l < kept && change > SAME_SHARE * fabs(next.objective); l++)
            sbi_loss_of_change(&job->stage, &next, &states[l], &change);
        if (change > SAME_SHARE * fabs(next.objective))
            states[kept++] = next;
    }
    job->count = kept;
    return SBDM_OK;
}

/* About what a penalised plan keeps, if it has that loss at a mass of 1. From too much mass, the
 * first step would lose nearly all of it, and the start with it. */
static double likely_mass(const sbi_stage_t *stage, double loss) {
    const double penalties[2] = {stage->options.source_penalty, stage->options.target_penalty};
    if (isinf(penalties[0]) || isinf(penalties[1]))
        return stage->spaces[isinf(penalties[0]) ? 0 : 1].total;
    const double full = sqrt(stage->spaces[0].total) * sqrt(stage->spaces[1].total);
    return full / (1 + 2 * full * fmax(loss, 0) / (penalties[0] + penalties[1] + stage->epsilon));
}

/* The starts first descend in the exact limit, which is quickest, and takes no penalty. */
static sbdm_status_t search_first_level(search_t *job) {
    sbi_stage_t *stage = &job->stage;
    const sinkhorn_options_t *given = &job->fine->options;
    const bool penalised = !sbi_is_balanced(given) && given->mass == 0;
    const double mass = given->mass > 0 ? given->mass : 1;
    stage->epsilon = 0;
    stage->options.gap = SEARCH_GAP;
    stage->options.source_penalty = stage->options.target_penalty = INFINITY;
    for (job->count = 0; job->count < STARTS; job->count++) {
        sbi_state_t *state = &job->states[job->count];
        SBI_TRY(sbi_state_init(job->context, stage, state));
        if (job->count == 0)
            SBI_TRY(sbi_state_of_independence(job->context, stage, mass, state));
        else
            memcpy(state->moments, job->states->moments,
                   (size_t)sbi_state_length(stage) * sizeof(double));
        correlate(stage, (int)job->count, mass, state);
    }
    SBI_TRY(compete(job, penalised ? STARTS : RIVALS));
    stage->epsilon = job->fine->epsilon;
    stage->options = *given;
    for (int64_t k = 0; penalised && k < job->count; k++) {
        const double kept = likely_mass(stage, sbi_loss(stage, &job->states[k]));
        for (int64_t at = 0; at < sbi_state_length(stage); at++)
            job->states[k].moments[at] *= kept;
        sbi_take_slopes(stage, &job->states[k]);
    }
    return penalised ? compete(job, RIVALS) : SBDM_OK;
}

static sbdm_status_t search(search_t *job, double tolerance) {
    for (int side = 0; side < 2; side++) {
        SBI_TRY(begin_groups(job, side));
        SBI_TRY(merge(job, side, FIRST_GROUPS));
    }
    SBI_TRY(search_first_level(job));
    const int64_t points = sbi_max(job->groups[0].rows.count, job->groups[1].rows.count);
    for (int64_t groups = (int64_t)LEVEL_RATIO * FIRST_GROUPS;
         groups <= MOST_GROUPS && (job->count > 1 || 3 * groups <= points); groups *= LEVEL_RATIO) {
        for (int side = 0; side < 2; side++)
            SBI_TRY(merge(job, side, groups));
        job->tolerance = groups > MOST_RIVAL_GROUPS ? tolerance : RIVAL_TOLERANCE;
        SBI_TRY(compete(job, 1));
    }
    return SBDM_OK;
}

sbdm_status_t sbi_search(sbdm_context_t *context, const sbi_stage_t *stage, double tolerance,
                         sbi_state_t *start) {
    search_t job = {context, stage, .stage = *stage, RIVAL_TOLERANCE,
                    .solvers = sbi_scratch(context, context->threads, sizeof(sinkhorn_t *))};
    if (!job.solvers)
        return SBDM_OUT_OF_MEMORY;
    const sbdm_status_t status = search(&job, tolerance);
    for (int worker = 0; worker < context->threads; worker++)
        sinkhorn_destroy(job.solvers[worker]);
    SBI_TRY(status);
    memcpy(start->moments, job.states->moments,
           2 * (size_t)sbi_state_length(stage) * sizeof(double));
    start->objective = INFINITY;
    return SBDM_OK;
}
