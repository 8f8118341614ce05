/* A sample can follow the true plan only where each point has many partners. With few, as at a
 * small σ in many dimensions, the pairs are chance neighbours, which a network learns by heart. So
 * ε is raised until a point has enough. paths.h makes up for what that takes from the paths. */
#include "bridge/fit/pairs/blocks.h"

#include "bridge/fit/pairs/shift.h"
#include "linalg/product.h"

#include <float.h>
#include <string.h>

enum {
    MOST_SOLVES = 4,
    BISECTIONS = 30,
};

/* The sample's own bias is about one over this. ε stays once the count is within the slack. */
static const double ENOUGH_PARTNERS = 32, PARTNER_SLACK = 2;

/* A deviation of all conditions costs this many times a population's variance, so that partners
 * differ by about a tenth of one. */
static const double CONDITION_COST = 4;

/* For the plan between conditions alone. ε is for one number, where it blurs by a seventh of a
 * deviation, and grows as the square of their count, so that a point keeps many partners. */
static const double CONDITION_EPSILON = 0.04, CONDITION_PENALTY = 4 * 0.04;

/* A point that is e^30 times as light as another is none of the plan, but still has partners. */
static const double LEAST_EXPONENT = -30;

double sbi_gaussian_cross(const sbi_frame_t *frame, int64_t axis, double epsilon) {
    const double own = frame->gains[axis] * frame->start_variances[axis], product = own * (own + 1),
                 quarter = epsilon / 4;
    return product / (sqrt(product + quarter * quarter) + quarter);
}

/* The mutual information of the two ends. */
static double gaussian_information(const sbi_frame_t *frame, double epsilon) {
    double sum = 0;
    for (int64_t k = 0; k < frame->dimension; k++)
        sum += log1p(2 * sbi_gaussian_cross(frame, k, epsilon) / epsilon) / 2;
    return sum;
}

static double epsilon_for(const sbi_frame_t *frame, double information) {
    double low = SBI_BRIDGE_EPSILON, high = low;
    while (gaussian_information(frame, high) > information)
        high = 2 * (low = high);
    for (int k = 0; k < BISECTIONS; k++) {
        const double middle = (low + high) / 2;
        *(gaussian_information(frame, middle) > information ? &low : &high) = middle;
    }
    return high;
}

sbdm_status_t sbi_solve_clouds(sbdm_context_t *context, sinkhorn_t *solver,
                               const sbi_clouds_t *clouds, const sinkhorn_options_t *options,
                               sbi_block_plan_t *plan) {
    const sbdm_status_t status = sbi_couple(context, solver, clouds, options);
    if (status != SBDM_OK) {
        char cause[sizeof context->message];
        memcpy(cause, context->message, sizeof cause);
        return SBI_FAIL(context, status, "the entropic coupling failed: %s", cause);
    }
    sinkhorn_result_t result = {.size = sizeof result};
    SBI_TRY(sinkhorn_result(context, solver, &result));
    plan->error = result.marginal_error;
    plan->penalty = clouds->penalties[1];
    return sbi_coupling_partners(context, solver, &plan->partners);
}

/* The first `d` columns of the members' points, and then their conditions at that scale. */
static sbdm_status_t gather(sbdm_context_t *context, const sbi_population_t *p,
                            const sbi_members_t *members, int64_t d, double scale,
                            sbdm_input_t *cloud) {
    const int64_t terms = p->conditioning->columns;
    float *points = sbi_scratch(context, members->count * (d + terms), sizeof *points);
    if (!points)
        return SBDM_OUT_OF_MEMORY;
    *cloud = sbdm_input_f32(points, members->count, d + terms);
    for (int64_t i = 0; i < members->count; i++, points += d + terms) {
        const int64_t row = members->rows[i];
        memcpy(points, p->rows + row * p->columns, (size_t)d * sizeof *points);
        for (int64_t k = 0; k < terms; k++)
            points[d + k] = (float)(scale * p->conditions.numbers[row * terms + k]);
    }
    return SBDM_OK;
}

/* Multiplies the weights by e^(factor·exponent), into scratch, so that they sum to 1 again. Leaves
 * the log of each ratio in the exponent's place. */
static sbdm_status_t tilt(sbdm_context_t *context, const sbi_members_t *members, double factor,
                          double *exponents, double **tilted) {
    double *weights = sbi_scratch(context, members->count, sizeof *weights), top = -INFINITY,
           total = 0;
    if (!weights)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t i = 0; i < members->count; i++)
        top = fmax(top, exponents[i] *= factor);
    for (int64_t i = 0; i < members->count; i++) {
        exponents[i] = fmax(exponents[i] - top, LEAST_EXPONENT);
        total += weights[i] = members->weights[i] * exp(exponents[i]);
    }
    for (int64_t i = 0; i < members->count; i++) {
        weights[i] /= total;
        exponents[i] -= log(total);
    }
    *tilted = weights;
    return SBDM_OK;
}

sbdm_status_t sbi_match_conditions(sbdm_context_t *context, const sbi_coupling_t *coupling,
                                   sinkhorn_t *solver, sbi_block_plan_t *plan) {
    const sbi_population_t *p = coupling->segment->populations;
    const double breadth = sbi_square((double)p->conditioning->encoder.dimension);
    sbdm_input_t weights[2];
    sbi_clouds_t clouds = {.weights = {weights, weights + 1},
                           .epsilon = CONDITION_EPSILON * breadth,
                           .penalties = {CONDITION_PENALTY * breadth, 0}};
    for (int side = 0; side < 2; side++) {
        SBI_TRY(gather(context, p + side, &plan->sides[side], 0, 1, &clouds.points[side]));
        weights[side] = sbdm_input_f64(plan->sides[side].weights, plan->sides[side].count, 1);
    }
    sinkhorn_options_t options = *coupling->sinkhorn;
    options.warm_start = 0;
    SBI_TRY(sbi_solve_clouds(context, solver, &clouds, &options, plan));
    double *f = sbi_scratch(context, plan->sides->count, sizeof *f);
    if (!f)
        return SBDM_OUT_OF_MEMORY;
    const sbdm_output_t out = sbdm_output_f64(f, plan->sides->count, 1);
    SBI_TRY(sinkhorn_potential(context, solver, SINKHORN_SOURCE, &out));
    return tilt(context, plan->sides, -1 / clouds.penalties[0], f, &plan->sides->weights);
}

/* A point has about e^(−information) of the other side as partners. A few points need not share
 * more than their root. */
static double wanted_information(double points) {
    return fmax(log(points / ENOUGH_PARTNERS), fmax(log(points) / 2, 1));
}

/* Gives the sources the weights that their guessed rates would, and shifts the target. */
static sbdm_status_t allow_growth(sbdm_context_t *context, const sbi_coupling_t *coupling,
                                  sinkhorn_t *solver, sbi_block_plan_t *plan, sbi_clouds_t *clouds,
                                  sbdm_input_t *source_weights) {
    const sbi_segment_t *s = coupling->segment;
    const sbi_members_t *sources = plan->sides;
    const double *rates = s->populations->growth_rates;
    if (rates) {
        double *weights;
        if (!(plan->log_priors = sbi_scratch(context, sources->count, sizeof(double))))
            return SBDM_OUT_OF_MEMORY;
        for (int64_t i = 0; i < sources->count; i++)
            plan->log_priors[i] = rates[sources->rows[i]];
        SBI_TRY(tilt(context, sources, sbi_duration(s), plan->log_priors, &weights));
        source_weights->data = weights;
    }
    const double epsilon = epsilon_for(s->frames, wanted_information(SBI_SHIFT_POINTS));
    return sbi_shift_target(context, coupling, solver, epsilon, plan, clouds);
}

sbdm_status_t sbi_solve_block(sbdm_context_t *context, const sbi_coupling_t *coupling,
                              sinkhorn_t *solver, sbi_block_plan_t *plan) {
    const sbi_frame_t *frame = &coupling->segment->frames[DFM_FORWARD];
    sbdm_input_t weights[2];
    sbi_clouds_t clouds = {.weights = {weights, weights + 1}, .epsilon = plan->epsilon};
    const sbi_population_t *p = coupling->segment->populations;
    const double variance = (double)p->columns * (p[0].variance + p[1].variance) / 2,
                 numbers = (double)sbi_max(1, p->conditioning->encoder.dimension),
                 scale = sqrt(CONDITION_COST * variance / numbers) / coupling->segment->unit;
    double worth[2];
    for (int side = 0; side < 2; side++) {
        const sbi_members_t *m = &plan->sides[side];
        SBI_TRY(gather(context, p + side, m, p->columns, scale, &clouds.points[side]));
        weights[side] = sbdm_input_f64(m->weights, m->count, 1);
        worth[side] = 1 / sbi_dot(m->count, m->weights, m->weights);
    }
    if (coupling->growth.penalty > 0)
        SBI_TRY(allow_growth(context, coupling, solver, plan, &clouds, weights));
    sinkhorn_options_t options = *coupling->sinkhorn;
    options.warm_start = 0;
    if (plan->epsilon > 0)
        return sbi_solve_clouds(context, solver, &clouds, &options, plan);

    /* The Gaussian plan's information is the first guess, and is then scaled by what was found. */
    const double wanted = wanted_information(sqrt(worth[0] * worth[1]));
    double guess = wanted;
    for (int solves = 0; solves < MOST_SOLVES; solves++) {
        clouds.epsilon = epsilon_for(frame, guess);
        if (clouds.epsilon == plan->epsilon)
            break;
        SBI_TRY(sbi_solve_clouds(context, solver, &clouds, &options, plan));
        plan->epsilon = clouds.epsilon;
        const double found = log(worth[1] / plan->partners);
        if (fabs(found - wanted) < log(PARTNER_SLACK))
            break;
        guess = gaussian_information(frame, clouds.epsilon) * wanted / fmax(found, wanted / 4) +
                DBL_MIN;
        options.warm_start = 1;
    }
    return SBDM_OK;
}
