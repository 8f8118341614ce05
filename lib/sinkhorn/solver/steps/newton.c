#include "sinkhorn/solver/steps/newton.h"

#include "linalg/product.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    MOST_STEPS = 4,
    MOST_HALVINGS = 8,
    GROUP_CHUNK = 16,
    MOST_RIDGES = 6, /* each a thousand times the last, from the rounding up to about 1 */
};

/* A search ends once the gradient has fallen this far: the next sweep knows better. */
static const double SEARCH_RATIO = 0.05;

/* A factor is kept, from sweep to sweep too, while each step takes the gradient down this far. */
static const double STALE_RATIO = 0.4;

/* A shift beyond this share of the trust region's radius was held back by it. */
static const double CONFINED_SHARE = 0.6;

/* Of a group's mass, more than float32's rounding leaves in its link to itself. */
static const double LINK_ROUNDING = 1e-4;

/* Beyond this many nats, pairs that were truncated, or at the kernel's floor, would start to count.
 */
static double trust_radius(const sbi_newton_t *newton) {
    const double limit = newton->plan->type == SBDM_FLOAT32 ? 15 : 150;
    return newton->truncated > 0 ? fmin(limit, -log(newton->truncated) / 2) : limit;
}

static double rounding(const sbi_newton_t *newton) {
    return newton->plan->type == SBDM_FLOAT32 ? FLT_EPSILON : DBL_EPSILON;
}

sbdm_status_t sbi_newton_init(sbdm_context_t *context, sbi_arena_t *memory,
                              const sbi_merged_plan_t *plan, const double *sums,
                              sbi_newton_t *newton) {
    const int64_t count = plan->shape.rows, padded = sbi_round_up(count, SBI_PANEL),
                  length = plan->shape.columns, stride = sbi_spread_stride(count);
    *newton = (sbi_newton_t){plan, sbi_kernels(context->isa), .sums = sums};
    double **by_column[] = {&newton->base, &newton->response, &newton->log_ratios,
                            &newton->trial_log_ratios};
    double **by_group[] = {&newton->shifts,     &newton->trial_shifts, &newton->growth,
                           &newton->row_masses, &newton->gradient,     &newton->step,
                           &newton->scales};
    double *next = sbi_take(context, memory, 4 * length + 7 * padded, sizeof *next);
    newton->factor = (sbi_system_t){
        count, stride, sbi_take_uncleared(context, memory, count * stride, sizeof(double))};
    newton->gram = sbi_take_uncleared(context, memory, padded * padded, sizeof *newton->gram);
    newton->normalised = sbi_take_uncleared(context, memory, padded * plan->shape.stride,
                                            sizeof *newton->normalised);
    if (!next || !newton->factor.values || !newton->gram || !newton->normalised)
        return SBDM_OUT_OF_MEMORY;
    for (int i = 0; i < 4; i++, next += length)
        *by_column[i] = next;
    for (int i = 0; i < 7; i++, next += padded)
        *by_group[i] = next;
    memset(newton->normalised + count * plan->shape.stride, 0,
           (size_t)((padded - count) * plan->shape.stride) * sizeof *newton->normalised);
    return SBDM_OK;
}

static sbdm_status_t compare_chunk(void *argument, int64_t chunk, int worker) {
    (void)worker;
    const sbi_newton_t *newton = argument;
    const sbi_merged_plan_t *q = newton->plan;
    for (int64_t j = chunk * SBI_COLUMN_CHUNK, end = sbi_combine_groups(q, newton->growth, chunk);
         j < end; j++)
        newton->trial_log_ratios[j] =
            log((sbi_typed_get(q->type, q->row, j) + SBI_LEAST_SUM) / newton->sums[j]);
    return SBDM_OK;
}

static sbdm_status_t over_groups(sbdm_context_t *context, sbi_newton_t *newton, sbi_task_fn task) {
    return sbi_parallel(context, newton->plan->shared,
                        sbi_divide_up(newton->plan->shape.rows, GROUP_CHUNK), task, newton);
}

/* What the trial shifts add to the dual objective, over ε. */
static sbdm_status_t try_shifts(sbdm_context_t *context, sbi_newton_t *newton, double *gain) {
    *gain = 0;
    for (int64_t k = 0; k < newton->plan->shape.rows; k++) {
        if (-newton->row_softness * newton->trial_shifts[k] > SBI_MOST_EXPONENT) {
            *gain = -INFINITY; /* the penalty would overflow */
            return SBDM_OK;
        }
        newton->growth[k] = exp(newton->trial_shifts[k]);
        *gain += newton->plan->masses[k] * sbi_bent(-newton->row_softness, newton->trial_shifts[k]);
    }
    SBI_TRY(sbi_parallel(context, newton->plan->shared,
                         sbi_divide_up(newton->plan->shape.columns, SBI_COLUMN_CHUNK),
                         compare_chunk, newton));
    for (int64_t j = 0; j < newton->plan->columns; j++)
        *gain -=
            newton->base[j] * sbi_bent(1 - newton->column_damping, newton->trial_log_ratios[j]);
    return SBDM_OK;
}

static sbdm_status_t weigh_groups(void *argument, int64_t chunk, int worker) {
    (void)worker;
    const sbi_newton_t *newton = argument;
    const sbi_merged_plan_t *q = newton->plan;
    for (int64_t k = chunk * GROUP_CHUNK; k < sbi_min((chunk + 1) * GROUP_CHUNK, q->shape.rows);
         k++) {
        const void *row = sbi_typed_at(q->type, q->values, k * q->shape.stride);
        newton->row_masses[k] =
            exp(newton->shifts[k]) * q->typed->dot(q->shape.columns, row, newton->plan->row);
        newton->gradient[k] =
            q->masses[k] * exp(-newton->row_softness * newton->shifts[k]) - newton->row_masses[k];
    }
    return SBDM_OK;
}

static double response(const sbi_newton_t *newton, int64_t j) {
    return newton->log_ratios[j] == 0
               ? newton->response[j]
               : newton->response[j] * exp(-newton->column_damping * newton->log_ratios[j]);
}

/* Also gives the gradient's 1-norm. */
static sbdm_status_t find_gradient(sbdm_context_t *context, sbi_newton_t *newton, double *size) {
    for (int64_t j = 0; j < newton->plan->shape.columns; j++)
        sbi_typed_set(newton->plan->type, newton->plan->row, j,
                      j < newton->plan->columns ? response(newton, j) : 0);
    SBI_TRY(over_groups(context, newton, weigh_groups));
    *size = 0;
    for (int64_t k = 0; k < newton->plan->shape.rows; k++)
        *size += fabs(newton->gradient[k]);
    return SBDM_OK;
}

static sbdm_status_t normalise_groups(void *argument, int64_t chunk, int worker) {
    (void)worker;
    const sbi_newton_t *newton = argument;
    const sbi_merged_plan_t *q = newton->plan;
    for (int64_t k = chunk * GROUP_CHUNK; k < sbi_min((chunk + 1) * GROUP_CHUNK, q->shape.rows);
         k++)
        q->typed->rescale(q->shape.columns, sbi_typed_at(q->type, q->values, k * q->shape.stride),
                          exp(newton->shifts[k]) * newton->scales[k], newton->plan->row,
                          newton->normalised + k * q->shape.stride);
    return SBDM_OK;
}

/* A strip of columns of the lower triangle. The longest and shortest alternate, to even the work.
 */
static sbdm_status_t gram_strip(void *argument, int64_t task, int worker) {
    (void)worker;
    const sbi_newton_t *newton = argument;
    const sbi_rows_t shape = newton->plan->shape;
    const int64_t padded = sbi_round_up(shape.rows, SBI_PANEL), strips = padded / SBI_PANEL;
    const bool whole = !sbi_product_is_tuned(newton->kernels);
    const int64_t first = (task % 2 ? strips - 1 - task / 2 : task / 2) * SBI_PANEL;
    const sbi_product_t product = {.rows = shape.rows - first,
                                   .depth = shape.columns,
                                   .panels = whole ? strips : 1,
                                   .a = newton->normalised + first * shape.stride,
                                   .a_row = shape.stride,
                                   .a_depth = 1,
                                   .b = newton->normalised + first * shape.stride,
                                   .b_strides = {shape.stride, SBI_PANEL},
                                   .b_transposed = true,
                                   .c = newton->gram + first * padded + first,
                                   .c_strides = {padded, SBI_PANEL}};
    sbi_product(newton->kernels, &product);
    return SBDM_OK;
}

/* The Hessian is a graph Laplacian plus a diagonal, scaled by the groups' masses. Its diagonal is
 * summed from the links, so float32 links suffice however weak they are. Adding |gradient|/radius
 * to the diagonal keeps every step within the trust region, and fades near the optimum. */
static void assemble(const sbi_newton_t *newton, double ridge) {
    const int64_t count = newton->plan->shape.rows, padded = sbi_round_up(count, SBI_PANEL);
    const int64_t stride = newton->factor.stride;
    const double kappa = newton->column_damping;
    double *hessian = newton->factor.values;
    double *links = memset(newton->step, 0, (size_t)count * sizeof *links);
    for (int64_t k = 0; k < count; k++) {
        const double root = 1 / newton->scales[k];
        for (int64_t l = 0; l < k; l++) {
            const double link = newton->gram[k * padded + l];
            hessian[k * stride + l] = hessian[l * stride + k] = -kappa * link;
            links[k] += link / newton->scales[l];
            links[l] += link * root;
        }
    }
    for (int64_t k = 0; k < count; k++) {
        const double per_mass = sbi_square(newton->scales[k]),
                     mass = newton->row_masses[k] * per_mass;
        /* A very light group's links may have been flushed to zero. */
        const double degree =
            fmax(links[k] * newton->scales[k], mass - newton->gram[k * padded + k] - LINK_ROUNDING);
        hessian[k * stride + k] = kappa * degree + (1 - kappa) * mass + ridge +
                                  newton->row_softness * (mass + newton->gradient[k] * per_mass) +
                                  fabs(newton->gradient[k]) * per_mass / trust_radius(newton);
    }
}

static sbdm_status_t refactor(sbdm_context_t *context, sbi_newton_t *newton) {
    const sbi_merged_plan_t *q = newton->plan;
    const int64_t count = q->shape.rows;
    for (int64_t j = 0; j < q->columns; j++)
        sbi_typed_set(q->type, newton->plan->row, j,
                      sqrt(response(newton, j)) * exp(-newton->log_ratios[j] / 2) /
                          sqrt(newton->sums[j]));
    for (int64_t k = 0; k < count; k++)
        newton->scales[k] = 1 / sqrt(newton->row_masses[k] + fmax(0, newton->gradient[k]) + 1e-200);
    SBI_TRY(over_groups(context, newton, normalise_groups));
    const bool tuned = sbi_product_is_tuned(newton->kernels);
    SBI_TRY(sbi_parallel(context, tuned && newton->plan->shared,
                         tuned ? sbi_divide_up(count, SBI_PANEL) : 1, gram_strip, newton));
    newton->has_factor = false;
    for (int attempt = 0; attempt < MOST_RIDGES && !newton->has_factor; attempt++) {
        assemble(newton, 100 * rounding(newton) * pow(1000, attempt));
        newton->has_factor = sbi_system_factor(context, newton->factor);
    }
    return SBDM_OK;
}

/* Returns the share of the step that stays within the trust region. */
static double find_step(const sbi_newton_t *newton) {
    const int64_t count = newton->plan->shape.rows;
    for (int64_t k = 0; k < count; k++)
        newton->step[k] = newton->gradient[k] * newton->scales[k];
    sbi_system_solve(newton->kernels, newton->factor, newton->step);
    double share = 1;
    for (int64_t k = 0; k < count; k++) {
        newton->step[k] *= newton->scales[k];
        const double room =
            trust_radius(newton) - (newton->step[k] > 0 ? newton->shifts[k] : -newton->shifts[k]);
        if (share * fabs(newton->step[k]) > room)
            share = fmax(0, room) / fabs(newton->step[k]);
    }
    return share;
}

static void swap(double **a, double **b) {
    double *kept = *a;
    *a = *b;
    *b = kept;
}

/* Halves the step until the gain does not fall. `share` becomes 0 if that never happens. */
static sbdm_status_t search(sbdm_context_t *context, sbi_newton_t *newton, double slack,
                            double *share, double *gain) {
    for (int halvings = 0; halvings < MOST_HALVINGS; halvings++) {
        for (int64_t k = 0; k < newton->plan->shape.rows; k++)
            newton->trial_shifts[k] = newton->shifts[k] + *share * newton->step[k];
        double trial;
        SBI_TRY(try_shifts(context, newton, &trial));
        if (trial >= *gain - slack && isfinite(trial)) {
            swap(&newton->shifts, &newton->trial_shifts);
            swap(&newton->log_ratios, &newton->trial_log_ratios);
            *gain = trial;
            return SBDM_OK;
        }
        *share /= 2;
    }
    *share = 0;
    return SBDM_OK;
}

sbdm_status_t sbi_newton_improve(sbdm_context_t *context, sbi_newton_t *newton, double enough,
                                 double *update, bool *confined) {
    const sbi_merged_plan_t *q = newton->plan;
    double mass = 0, gain = 0, size;
    for (int64_t j = 0; j < q->columns; j++) {
        newton->response[j] = exp(update[j] < SBI_MOST_EXPONENT ? update[j] : SBI_MOST_EXPONENT);
        mass += newton->base[j] = newton->sums[j] * newton->response[j];
        newton->log_ratios[j] = 0;
    }
    memset(newton->shifts, 0, (size_t)q->shape.rows * sizeof *newton->shifts);
    SBI_TRY(find_gradient(context, newton, &size));
    enough = fmax(enough, SEARCH_RATIO * size);
    for (int steps = 0; steps < MOST_STEPS && size > enough; steps++) {
        const bool fresh = !newton->has_factor;
        if (fresh)
            SBI_TRY(refactor(context, newton));
        if (!newton->has_factor)
            break;
        const double allowed = find_step(newton), before = size;
        double share = allowed;
        SBI_TRY(search(context, newton, 4 * rounding(newton) * mass, &share, &gain));
        SBI_TRY(find_gradient(context, newton, &size));
        newton->has_factor = size < STALE_RATIO * before;
        if (fresh && (share == 0 || (allowed < 1 && share == allowed)))
            break;
    }
    *confined = false;
    for (int64_t k = 0; k < q->shape.rows; k++)
        *confined = *confined || fabs(newton->shifts[k]) > CONFINED_SHARE * trust_radius(newton);
    for (int64_t j = 0; j < q->columns; j++)
        update[j] -= newton->column_damping * newton->log_ratios[j];
    return SBDM_OK;
}
