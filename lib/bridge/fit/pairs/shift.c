/* The unbalanced objective is minimised over the shift too: solve, take the plan's mean
 * displacement out, and repeat. That is not convex, so it starts both from matched means and from
 * no move at all. */
#include "bridge/fit/pairs/shift.h"

#include "core/strata.h"
#include "linalg/product.h"
#include "train/phases.h"

#include <float.h>

enum {
    MOST_ROUNDS = 10
};

/* Of the spread, squared: a smaller change of the shift ends the search, and means farther apart
 * than the other leave too little overlap to start from. */
static const double SETTLED = 1e-4, FARTHEST = 4;

typedef struct {
    sbdm_context_t *context;
    sinkhorn_t *solver;
    sinkhorn_options_t options;
    int64_t dimension;
    int64_t count;       /* of the sample, on each side */
    double spread;       /* the mean squared distance, with the means matched */
    sbi_clouds_t sample; /* in float64 */
    double *targets;     /* its points */
    double *placed;      /* the shift that they have */
    double *marginal;
} search_t;

static void add_mean(const sbdm_input_t *points, const double *weights, int64_t d, double factor,
                     double *sum) {
    for (int64_t i = 0; i < points->rows; i++)
        for (int64_t k = 0; k < d; k++)
            sum[k] += factor * (weights ? weights[i] : 1) * sbi_element(points, i, k);
}

/* It has the mean of the whole side, so that its chance is no part of the shift. */
static sbdm_status_t draw_sample(search_t *s, const sbi_clouds_t *clouds, int side) {
    const sbdm_input_t *all = &clouds->points[side];
    const double *weights = clouds->weights[side]->data;
    const int64_t width = all->columns, count = s->count;
    int64_t places[SBI_SHIFT_POINTS];
    double *points = s->targets = sbi_scratch(s->context, (count + 1) * width, sizeof *points);
    if (!points)
        return SBDM_OUT_OF_MEMORY;
    double *error = points + count * width;
    sbi_spread_over_mass(all->rows, weights, count, places);
    for (int64_t i = 0; i < count; i++)
        sbi_read_row(all, places[i], points + i * width);
    s->sample.points[side] = sbdm_input_f64(points, count, width);
    add_mean(&s->sample.points[side], NULL, s->dimension, -1 / (double)count, error);
    add_mean(all, weights, s->dimension, 1, error);
    for (int64_t at = 0; at < count * width; at++)
        points[at] += error[at % width];
    return SBDM_OK;
}

static sbdm_status_t descend(search_t *s, double *shift, double *objective) {
    const int64_t d = s->dimension, width = s->sample.points->columns;
    const sbdm_output_t out = sbdm_output_f64(s->marginal, s->count, 1);
    s->options.warm_start = 0;
    for (int round = 0; round < MOST_ROUNDS; round++, s->options.warm_start = 1) {
        for (int64_t at = 0; at < s->count * d; at++)
            s->targets[at / d * width + at % d] += shift[at % d] - s->placed[at % d];
        memcpy(s->placed, shift, (size_t)d * sizeof *shift);
        SBI_TRY(sbi_couple(s->context, s->solver, &s->sample, &s->options));
        sinkhorn_result_t result = {.size = sizeof result};
        SBI_TRY(sinkhorn_result(s->context, s->solver, &result));
        *objective = result.objective;
        for (sinkhorn_side_t side = 0; side < 2; side++) {
            SBI_TRY(sinkhorn_potential(s->context, s->solver, side, &out));
            double total = DBL_MIN;
            for (int64_t i = 0; i < s->count; i++)
                total += s->marginal[i] = exp(-s->marginal[i] / s->sample.penalties[side]);
            add_mean(&s->sample.points[side], s->marginal, d,
                     (side == SINKHORN_SOURCE ? 1 : -1) / total, shift);
        }
        double change = 0;
        for (int64_t k = 0; k < d; k++)
            change += sbi_square(shift[k] - s->placed[k]);
        if (change < SETTLED * s->spread)
            break;
    }
    return SBDM_OK;
}

/* What puts the targets back where they were seen, on average. */
static void find_anchor(const sbi_segment_t *segment, const sbi_members_t *targets, double *centre,
                        double *anchor) {
    const sbi_population_t *p = segment->populations;
    for (int64_t j = 0; j < targets->count; j++) {
        sbi_population_centre(&p[0], p[1].conditions, targets->rows[j], centre);
        sbi_population_centre(&p[1], p[1].conditions, targets->rows[j], centre + p->columns);
        for (int64_t k = 0; k < p->columns; k++)
            anchor[k] += targets->weights[j] * (centre[p->columns + k] - centre[k]) / segment->unit;
    }
}

static sbdm_status_t search(search_t *s, const sbi_coupling_t *coupling, const sbi_clouds_t *clouds,
                            const sbi_block_plan_t *plan) {
    const int64_t d = s->dimension;
    double *anchor = sbi_scratch(s->context, 4 * d + SBI_SHIFT_POINTS, sizeof *anchor),
           objectives[2] = {0, INFINITY};
    if (!anchor)
        return SBDM_OUT_OF_MEMORY;
    s->placed = anchor + 3 * d;
    s->marginal = s->placed + d;
    find_anchor(coupling->segment, &plan->sides[1], anchor + d, anchor);
    const bool overlaps = sbi_dot(d, anchor, anchor) < FARTHEST * s->spread;
    if (!(coupling->growth.is_anchored && overlaps)) {
        for (int side = 0; side < 2; side++) {
            SBI_TRY(draw_sample(s, clouds, side));
            add_mean(&clouds->points[side], clouds->weights[side]->data, d, side ? -1 : 1,
                     plan->shift);
        }
        SBI_TRY(descend(s, plan->shift, &objectives[0]));
        if (overlaps)
            SBI_TRY(descend(s, anchor, &objectives[1]));
        if (objectives[0] <= objectives[1])
            return SBDM_OK;
    }
    memcpy(plan->shift, anchor, (size_t)d * sizeof *anchor);
    return SBDM_OK;
}

static double spread_of(const sbi_clouds_t *clouds, const sbi_members_t sides[2], int64_t d) {
    double sum = 0;
    for (int side = 0; side < 2; side++)
        for (int64_t at = 0; at < sides[side].count * d; at++)
            sum += sides[side].weights[at / d] *
                   sbi_square(sbi_element(&clouds->points[side], at / d, at % d));
    return fmax(sum, SBI_BRIDGE_EPSILON);
}

sbdm_status_t sbi_shift_target(sbdm_context_t *context, const sbi_coupling_t *coupling,
                               sinkhorn_t *solver, double epsilon, const sbi_block_plan_t *plan,
                               sbi_clouds_t *clouds) {
    const int64_t d = coupling->segment->dimension;
    const double spread = spread_of(clouds, plan->sides, d),
                 penalty = coupling->growth.penalty * spread;
    search_t s = {
        context,
        solver,
        *coupling->sinkhorn,
        d,
        sbi_min(SBI_SHIFT_POINTS, 2 * sbi_max(plan->sides[0].count, plan->sides[1].count)),
        spread,
        .sample = {.epsilon = epsilon, .penalties = {penalty, penalty}}};
    clouds->penalties[0] = clouds->penalties[1] = penalty;
    if (plan->epsilon == 0) {
        sbi_phases_t phases;
        sbi_phases_begin(context, &phases, 0, SBI_NEGLIGIBLE_SHARE);
        SBI_TRY(sbi_phases_end(context, &phases, search(&s, coupling, clouds, plan)));
    }
    const sbdm_input_t *targets = &clouds->points[1];
    for (int64_t at = 0; at < targets->rows * d; at++)
        ((float *)targets->data)[at / d * targets->columns + at % d] += (float)plan->shift[at % d];
    return SBDM_OK;
}
