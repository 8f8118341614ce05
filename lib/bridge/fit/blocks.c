/* A sample can follow the true plan only where each point has many partners. With few, as at a
 * small σ in many dimensions, the pairs are chance neighbours, which a network learns by heart. So
 * ε is raised until a point has enough. paths.h makes up for what that takes from the paths. */
#include "bridge/fit/blocks.h"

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
    plan->penalty = clouds->penalty;
    return sbi_coupling_partners(context, solver, &plan->partners);
}

/* Growth can stand in for a move, so then the target gets back its shift from the source. */
static sbdm_status_t gather(sbdm_context_t *context, const sbi_coupling_t *coupling, int side,
                            const sbi_members_t *members, sbdm_input_t *cloud) {
    const sbi_segment_t *segment = coupling->segment;
    const sbi_population_t *ends = segment->populations, *p = &ends[side];
    const int64_t d = p->columns, terms = p->conditioning->columns;
    float *points = sbi_scratch(context, members->count * (d + terms), sizeof *points);
    double *centres = sbi_scratch(context, 2 * d, sizeof *centres);
    if (!points || !centres)
        return SBDM_OUT_OF_MEMORY;
    *cloud = sbdm_input_f32(points, members->count, d + terms);
    const double variance = (double)d * (ends[0].variance + ends[1].variance) / 2,
                 scale =
                     sqrt(CONDITION_COST * variance / (double)sbi_max(1, terms)) / segment->unit;
    for (int64_t i = 0; i < members->count; i++, points += d + terms) {
        const int64_t row = members->rows[i];
        for (int64_t end = 0; coupling->growth_penalty > 0 && side == 1 && end < 2; end++)
            sbi_population_centre(&ends[end], p->conditions, row, centres + end * d);
        for (int64_t k = 0; k < d; k++)
            points[k] =
                (float)(p->rows[row * d + k] + (centres[d + k] - centres[k]) / segment->unit);
        for (int64_t k = 0; k < terms; k++)
            points[d + k] = (float)(scale * p->conditions.numbers[row * terms + k]);
    }
    return SBDM_OK;
}

/* Of the points, without their conditions. */
static double mean_cost(const sbi_clouds_t *clouds, const sbi_members_t sides[2], int64_t d) {
    double sum = 0;
    for (int64_t k = 0; k < d; k++) {
        double means[2] = {0};
        for (int side = 0; side < 2; side++) {
            for (int64_t i = 0; i < sides[side].count; i++) {
                const double x = sbi_element(&clouds->points[side], i, k);
                means[side] += sides[side].weights[i] * x;
                sum += sides[side].weights[i] * x * x;
            }
        }
        sum -= 2 * means[0] * means[1];
    }
    return fmax(sum, SBI_BRIDGE_EPSILON);
}

sbdm_status_t sbi_solve_block(sbdm_context_t *context, const sbi_coupling_t *coupling,
                              sinkhorn_t *solver, sbi_block_plan_t *plan) {
    const sbi_frame_t *frame = &coupling->segment->frames[DFM_FORWARD];
    sbdm_input_t weights[2];
    sbi_clouds_t clouds = {.weights = {weights, weights + 1}, .epsilon = plan->epsilon};
    double worth[2];
    for (int side = 0; side < 2; side++) {
        const sbi_members_t *m = &plan->sides[side];
        SBI_TRY(gather(context, coupling, side, m, &clouds.points[side]));
        weights[side] = sbdm_input_f64(m->weights, m->count, 1);
        worth[side] = 1 / sbi_dot(m->count, m->weights, m->weights);
    }
    clouds.penalty = coupling->growth_penalty * mean_cost(&clouds, plan->sides, frame->dimension);
    sinkhorn_options_t options = *coupling->sinkhorn;
    options.warm_start = 0;
    if (plan->epsilon > 0)
        return sbi_solve_clouds(context, solver, &clouds, &options, plan);

    /* A point has about e^(−information) of the other side as partners. The Gaussian plan's is the
     * first guess, and is then scaled by what was found. A few points need not share more than
     * their root. */
    const double points = sqrt(worth[0] * worth[1]),
                 wanted = fmax(log(points / ENOUGH_PARTNERS), fmax(log(points) / 2, 1));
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
