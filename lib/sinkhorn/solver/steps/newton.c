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

/* The exponential of this leaves room for any mass that multiplies it. */
static const double MOST_EXPONENT = 500;

/* A shift beyond this share of the trust region's radius was held back by it. */
static const double CONFINED_SHARE = 0.6;

/* Of a group's mass, more than float32's rounding leaves in its link to itself. */
static const double LINK_ROUNDING = 1e-4;

/* Beyond this many nats, pairs that were truncated, or at the kernel's floor, would start to count.
 */
static double trust_radius(const sbi_newton_t *c) {
    const double limit = c->plan->type == SBDM_FLOAT32 ? 15 : 150;
    return c->truncated > 0 ? fmin(limit, -log(c->truncated) / 2) : limit;
}

static double rounding(const sbi_newton_t *c) {
    return c->plan->type == SBDM_FLOAT32 ? FLT_EPSILON : DBL_EPSILON;
}

sbdm_status_t sbi_newton_init(sbdm_context_t *context, sbi_arena_t *memory,
                              const sbi_merged_plan_t *plan, const double *sums, sbi_newton_t *c) {
    const int64_t count = plan->shape.rows, padded = sbi_round_up(count, SBI_PANEL),
                  length = plan->shape.columns, stride = sbi_spread_stride(count);
    *c = (sbi_newton_t){plan, sbi_kernels(context->isa), .sums = sums};
    double **by_column[] = {&c->base, &c->response, &c->log_ratios, &c->trial_log_ratios};
    double **by_group[] = {&c->shifts,   &c->trial_shifts, &c->growth, &c->row_masses,
                           &c->gradient, &c->step,         &c->scales};
    double *next = sbi_take(context, memory, 4 * length + 7 * padded, sizeof *next);
    c->factor = (sbi_system_t){count, stride,
                               sbi_take_uncleared(context, memory, count * stride, sizeof(double))};
    c->gram = sbi_take_uncleared(context, memory, padded * padded, sizeof *c->gram);
    c->normalised =
        sbi_take_uncleared(context, memory, padded * plan->shape.stride, sizeof *c->normalised);
    if (!next || !c->factor.values || !c->gram || !c->normalised)
        return SBDM_OUT_OF_MEMORY;
    for (int i = 0; i < 4; i++, next += length)
        *by_column[i] = next;
    for (int i = 0; i < 7; i++, next += padded)
        *by_group[i] = next;
    memset(c->normalised + count * plan->shape.stride, 0,
           (size_t)((padded - count) * plan->shape.stride) * sizeof *c->normalised);
    return SBDM_OK;
}

static sbdm_status_t compare_chunk(void *argument, int64_t chunk, int worker) {
    (void)worker;
    const sbi_newton_t *c = argument;
    const sbi_merged_plan_t *q = c->plan;
    for (int64_t j = chunk * SBI_COLUMN_CHUNK, end = sbi_combine_groups(q, c->growth, chunk);
         j < end; j++)
        c->trial_log_ratios[j] =
            log((sbi_typed_get(q->type, q->row, j) + SBI_LEAST_SUM) / c->sums[j]);
    return SBDM_OK;
}

static sbdm_status_t over_groups(sbdm_context_t *context, sbi_newton_t *c, sbi_task_fn task) {
    return sbi_parallel(context, c->plan->shared, sbi_divide_up(c->plan->shape.rows, GROUP_CHUNK),
                        task, c);
}

/* What the trial shifts add to the dual objective, over ε. */
static sbdm_status_t try_shifts(sbdm_context_t *context, sbi_newton_t *c, double *gain) {
    *gain = 0;
    for (int64_t k = 0; k < c->plan->shape.rows; k++) {
        if (-c->row_softness * c->trial_shifts[k] > MOST_EXPONENT) {
            *gain = -INFINITY; /* the penalty would overflow */
            return SBDM_OK;
        }
        c->growth[k] = exp(c->trial_shifts[k]);
        *gain += c->plan->masses[k] * sbi_bent(-c->row_softness, c->trial_shifts[k]);
    }
    SBI_TRY(sbi_parallel(context, c->plan->shared,
                         sbi_divide_up(c->plan->shape.columns, SBI_COLUMN_CHUNK), compare_chunk,
                         c));
    for (int64_t j = 0; j < c->plan->columns; j++)
        *gain -= c->base[j] * sbi_bent(1 - c->column_damping, c->trial_log_ratios[j]);
    return SBDM_OK;
}

static sbdm_status_t weigh_groups(void *argument, int64_t chunk, int worker) {
    (void)worker;
    const sbi_newton_t *c = argument;
    const sbi_merged_plan_t *q = c->plan;
    for (int64_t k = chunk * GROUP_CHUNK; k < sbi_min((chunk + 1) * GROUP_CHUNK, q->shape.rows);
         k++) {
        const void *row = sbi_typed_at(q->type, q->values, k * q->shape.stride);
        c->row_masses[k] = exp(c->shifts[k]) * q->typed->dot(q->shape.columns, row, c->plan->row);
        c->gradient[k] = q->masses[k] * exp(-c->row_softness * c->shifts[k]) - c->row_masses[k];
    }
    return SBDM_OK;
}

static double response(const sbi_newton_t *c, int64_t j) {
    return c->log_ratios[j] == 0 ? c->response[j]
                                 : c->response[j] * exp(-c->column_damping * c->log_ratios[j]);
}

/* Also gives the gradient's 1-norm. */
static sbdm_status_t find_gradient(sbdm_context_t *context, sbi_newton_t *c, double *size) {
    for (int64_t j = 0; j < c->plan->shape.columns; j++)
        sbi_typed_set(c->plan->type, c->plan->row, j, j < c->plan->columns ? response(c, j) : 0);
    SBI_TRY(over_groups(context, c, weigh_groups));
    *size = 0;
    for (int64_t k = 0; k < c->plan->shape.rows; k++)
        *size += fabs(c->gradient[k]);
    return SBDM_OK;
}

static sbdm_status_t normalise_groups(void *argument, int64_t chunk, int worker) {
    (void)worker;
    const sbi_newton_t *c = argument;
    const sbi_merged_plan_t *q = c->plan;
    for (int64_t k = chunk * GROUP_CHUNK; k < sbi_min((chunk + 1) * GROUP_CHUNK, q->shape.rows);
         k++)
        q->typed->rescale(q->shape.columns, sbi_typed_at(q->type, q->values, k * q->shape.stride),
                          exp(c->shifts[k]) * c->scales[k], c->plan->row,
                          c->normalised + k * q->shape.stride);
    return SBDM_OK;
}

/* A strip of columns of the lower triangle. The longest and shortest alternate, to even the work.
 */
static sbdm_status_t gram_strip(void *argument, int64_t task, int worker) {
    (void)worker;
    const sbi_newton_t *c = argument;
    const sbi_rows_t shape = c->plan->shape;
    const int64_t padded = sbi_round_up(shape.rows, SBI_PANEL), strips = padded / SBI_PANEL;
    const bool whole = !sbi_product_is_tuned(c->kernels);
    const int64_t first = (task % 2 ? strips - 1 - task / 2 : task / 2) * SBI_PANEL;
    const sbi_product_t product = {.rows = shape.rows - first,
                                   .depth = shape.columns,
                                   .panels = whole ? strips : 1,
                                   .a = c->normalised + first * shape.stride,
                                   .a_row = shape.stride,
                                   .a_depth = 1,
                                   .b = c->normalised + first * shape.stride,
                                   .b_strides = {shape.stride, SBI_PANEL},
                                   .b_transposed = true,
                                   .c = c->gram + first * padded + first,
                                   .c_strides = {padded, SBI_PANEL}};
    sbi_product(c->kernels, &product);
    return SBDM_OK;
}

/* The Hessian is a graph Laplacian plus a diagonal, scaled by the groups' masses. Its diagonal is
 * summed from the links, so float32 links suffice however weak they are. Adding |gradient|/radius
 * to the diagonal keeps every step within the trust region, and fades near the optimum. */
static void assemble(const sbi_newton_t *c, double ridge) {
    const int64_t count = c->plan->shape.rows, padded = sbi_round_up(count, SBI_PANEL);
    const int64_t stride = c->factor.stride;
    const double kappa = c->column_damping;
    double *hessian = c->factor.values;
    double *links = memset(c->step, 0, (size_t)count * sizeof *links);
    for (int64_t k = 0; k < count; k++) {
        const double root = 1 / c->scales[k];
        for (int64_t l = 0; l < k; l++) {
            const double link = c->gram[k * padded + l];
            hessian[k * stride + l] = hessian[l * stride + k] = -kappa * link;
            links[k] += link / c->scales[l];
            links[l] += link * root;
        }
    }
    for (int64_t k = 0; k < count; k++) {
        const double per_mass = sbi_square(c->scales[k]), mass = c->row_masses[k] * per_mass;
        /* A very light group's links may have been flushed to zero. */
        const double degree =
            fmax(links[k] * c->scales[k], mass - c->gram[k * padded + k] - LINK_ROUNDING);
        hessian[k * stride + k] = kappa * degree + (1 - kappa) * mass + ridge +
                                  c->row_softness * (mass + c->gradient[k] * per_mass) +
                                  fabs(c->gradient[k]) * per_mass / trust_radius(c);
    }
}

static sbdm_status_t refactor(sbdm_context_t *context, sbi_newton_t *c) {
    const sbi_merged_plan_t *q = c->plan;
    const int64_t count = q->shape.rows;
    for (int64_t j = 0; j < q->columns; j++)
        sbi_typed_set(q->type, c->plan->row, j,
                      sqrt(response(c, j)) * exp(-c->log_ratios[j] / 2) / sqrt(c->sums[j]));
    for (int64_t k = 0; k < count; k++)
        c->scales[k] = 1 / sqrt(c->row_masses[k] + fmax(0, c->gradient[k]) + 1e-200);
    SBI_TRY(over_groups(context, c, normalise_groups));
    const bool tuned = sbi_product_is_tuned(c->kernels);
    SBI_TRY(sbi_parallel(context, tuned && c->plan->shared,
                         tuned ? sbi_divide_up(count, SBI_PANEL) : 1, gram_strip, c));
    c->has_factor = false;
    for (int attempt = 0; attempt < MOST_RIDGES && !c->has_factor; attempt++) {
        assemble(c, 100 * rounding(c) * pow(1000, attempt));
        c->has_factor = sbi_system_factor(context, c->factor);
    }
    return SBDM_OK;
}

/* Returns the share of the step that stays within the trust region. */
static double find_step(const sbi_newton_t *c) {
    const int64_t count = c->plan->shape.rows;
    for (int64_t k = 0; k < count; k++)
        c->step[k] = c->gradient[k] * c->scales[k];
    sbi_system_solve(c->kernels, c->factor, c->step);
    double share = 1;
    for (int64_t k = 0; k < count; k++) {
        c->step[k] *= c->scales[k];
        const double room = trust_radius(c) - (c->step[k] > 0 ? c->shifts[k] : -c->shifts[k]);
        if (share * fabs(c->step[k]) > room)
            share = fmax(0, room) / fabs(c->step[k]);
    }
    return share;
}

static void swap(double **a, double **b) {
    double *kept = *a;
    *a = *b;
    *b = kept;
}

/* Halves the step until the gain does not fall. `share` becomes 0 if that never happens. */
static sbdm_status_t search(sbdm_context_t *context, sbi_newton_t *c, double slack, double *share,
                            double *gain) {
    for (int halvings = 0; halvings < MOST_HALVINGS; halvings++) {
        for (int64_t k = 0; k < c->plan->shape.rows; k++)
            c->trial_shifts[k] = c->shifts[k] + *share * c->step[k];
        double trial;
        SBI_TRY(try_shifts(context, c, &trial));
        if (trial >= *gain - slack && isfinite(trial)) {
            swap(&c->shifts, &c->trial_shifts);
            swap(&c->log_ratios, &c->trial_log_ratios);
            *gain = trial;
            return SBDM_OK;
        }
        *share /= 2;
    }
    *share = 0;
    return SBDM_OK;
}

sbdm_status_t sbi_newton_improve(sbdm_context_t *context, sbi_newton_t *c, double enough,
                                 double *update, bool *confined) {
    const sbi_merged_plan_t *q = c->plan;
    double mass = 0, gain = 0, size;
    for (int64_t j = 0; j < q->columns; j++) {
        c->response[j] = exp(update[j] < MOST_EXPONENT ? update[j] : MOST_EXPONENT);
        mass += c->base[j] = c->sums[j] * c->response[j];
        c->log_ratios[j] = 0;
    }
    memset(c->shifts, 0, (size_t)q->shape.rows * sizeof *c->shifts);
    SBI_TRY(find_gradient(context, c, &size));
    enough = fmax(enough, SEARCH_RATIO * size);
    for (int steps = 0; steps < MOST_STEPS && size > enough; steps++) {
        const bool fresh = !c->has_factor;
        if (fresh)
            SBI_TRY(refactor(context, c));
        if (!c->has_factor)
            break;
        const double allowed = find_step(c), before = size;
        double share = allowed;
        SBI_TRY(search(context, c, 4 * rounding(c) * mass, &share, &gain));
        SBI_TRY(find_gradient(context, c, &size));
        c->has_factor = size < STALE_RATIO * before;
        if (fresh && (share == 0 || (allowed < 1 && share == allowed)))
            break;
    }
    *confined = false;
    for (int64_t k = 0; k < q->shape.rows; k++)
        *confined = *confined || fabs(c->shifts[k]) > CONFINED_SHARE * trust_radius(c);
    for (int64_t j = 0; j < q->columns; j++)
        update[j] -= c->column_damping * c->log_ratios[j];
    return SBDM_OK;
}
