#include "sinkhorn/coarse.h"

#include "linalg/product.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    MOST_STEPS = 4,
    MOST_HALVINGS = 8,
    COLUMN_CHUNK = 1024,
    GROUP_CHUNK = 16,
    LEAST_SHARED_VALUES = 1 << 16,
};

/* A search ends once the gradient has fallen this far: the next sweep knows better. */
static const double SEARCH_RATIO = 0.05;

/* A factor is kept, from sweep to sweep too, while each step takes the gradient down this far. */
static const double STALE_RATIO = 0.4;

/* The exponential of this leaves room for any mass that multiplies it. */
static const double MOST_EXPONENT = 500;

/* Beyond this many nats, pairs that were left out, or at the kernel's floor, would start to count.
 */
static double shift_limit(const sbi_coarse_t *c) {
    const double limit = c->plan->type == SBDM_FLOAT32 ? 15 : 150;
    return c->negligible > 0 ? fmin(limit, -log(c->negligible) / 2) : limit;
}

static double rounding(const sbi_coarse_t *c) {
    return c->plan->type == SBDM_FLOAT32 ? FLT_EPSILON : DBL_EPSILON;
}

double sbi_coarse_bytes(int64_t groups, int64_t columns) {
    return (double)(sizeof(double) + sizeof(float)) * (double)groups * (double)(columns + groups);
}

sbdm_status_t sbi_coarse_init(sbdm_context_t *context, sbi_arena_t *memory,
                              const sbi_merged_plan_t *plan, bool newton, sbi_coarse_t *c) {
    const int64_t count = plan->shape.rows, padded = sbi_round_up(count, SBI_PANEL),
                  length = plan->shape.columns;
    *c = (sbi_coarse_t){plan, sbi_kernels(context->isa),
                        .shared = count * length >= LEAST_SHARED_VALUES};
    double **by_column[] = {&c->sums, &c->base, &c->response, &c->log_ratios, &c->trial_log_ratios};
    double **by_group[] = {&c->shifts,   &c->trial_shifts, &c->growth, &c->row_masses,
                           &c->gradient, &c->step,         &c->scales};
    double *next = sbi_take(context, memory, 6 * length + 7 * padded, sizeof *next);
    const int64_t stride = sbi_spread_stride(count);
    c->factor = (sbi_system_t){
        count, stride,
        sbi_take_uncleared(context, memory, newton ? count * stride : 0, sizeof(double))};
    c->gram = sbi_take_uncleared(context, memory, newton ? padded * padded : 0, sizeof *c->gram);
    c->normalised = sbi_take_uncleared(context, memory, newton ? padded * plan->shape.stride : 0,
                                       sizeof *c->normalised);
    if (!next || !c->factor.values || !c->gram || !c->normalised)
        return SBDM_OUT_OF_MEMORY;
    c->typed_row = next;
    next += length;
    for (int i = 0; i < 5; i++, next += length)
        *by_column[i] = next;
    for (int i = 0; i < 7; i++, next += padded)
        *by_group[i] = next;
    if (newton)
        memset(c->normalised + count * plan->shape.stride, 0,
               (size_t)((padded - count) * plan->shape.stride) * sizeof *c->normalised);
    return SBDM_OK;
}

/* One chunk of Σ_k growth_k Q_kj, into the typed row. Returns the chunk's end. */
static int64_t combine(const sbi_coarse_t *c, int64_t chunk) {
    const sbi_merged_plan_t *q = c->plan;
    const int64_t first = chunk * COLUMN_CHUNK,
                  length = sbi_min(COLUMN_CHUNK, q->shape.columns - first);
    void *sum = memset(sbi_typed_at(q->type, c->typed_row, first), 0,
                       (size_t)length * sbi_type_size(q->type));
    q->typed->add_rows((sbi_rows_t){q->shape.rows, length, q->shape.stride},
                       sbi_typed_at(q->type, q->values, first), c->growth, sum);
    return sbi_min(first + length, q->columns);
}

static sbdm_status_t sum_chunk(void *argument, int64_t chunk, int worker) {
    (void)worker;
    const sbi_coarse_t *c = argument;
    for (int64_t j = chunk * COLUMN_CHUNK, end = combine(c, chunk); j < end; j++)
        c->sums[j] = sbi_typed_get(c->plan->type, c->typed_row, j) + 1e-290;
    return SBDM_OK;
}

static sbdm_status_t compare_chunk(void *argument, int64_t chunk, int worker) {
    (void)worker;
    const sbi_coarse_t *c = argument;
    for (int64_t j = chunk * COLUMN_CHUNK, end = combine(c, chunk); j < end; j++)
        c->trial_log_ratios[j] =
            log((sbi_typed_get(c->plan->type, c->typed_row, j) + 1e-290) / c->sums[j]);
    return SBDM_OK;
}

static sbdm_status_t over_columns(sbdm_context_t *context, sbi_coarse_t *c, sbi_task_fn task) {
    return sbi_parallel(context, c->shared, sbi_divide_up(c->plan->shape.columns, COLUMN_CHUNK),
                        task, c);
}

static sbdm_status_t over_groups(sbdm_context_t *context, sbi_coarse_t *c, sbi_task_fn task) {
    return sbi_parallel(context, c->shared, sbi_divide_up(c->plan->shape.rows, GROUP_CHUNK), task,
                        c);
}

sbdm_status_t sbi_coarse_sum(sbdm_context_t *context, sbi_coarse_t *c) {
    for (int64_t k = 0; k < c->plan->shape.rows; k++)
        c->growth[k] = 1;
    return over_columns(context, c, sum_chunk);
}

/* (e^{rate·x} − 1)/rate, which is x at rate 0. */
static double bent(double rate, double x) {
    return rate == 0 ? x : expm1(rate * x) / rate;
}

/* What the trial shifts add to the dual objective, over ε. */
static sbdm_status_t try_shifts(sbdm_context_t *context, sbi_coarse_t *c, double *gain) {
    *gain = 0;
    for (int64_t k = 0; k < c->plan->shape.rows; k++) {
        if (-c->row_softness * c->trial_shifts[k] > MOST_EXPONENT) {
            *gain = -INFINITY; /* the penalty would overflow */
            return SBDM_OK;
        }
        c->growth[k] = exp(c->trial_shifts[k]);
        *gain += c->plan->masses[k] * bent(-c->row_softness, c->trial_shifts[k]);
    }
    SBI_TRY(over_columns(context, c, compare_chunk));
    for (int64_t j = 0; j < c->plan->columns; j++)
        *gain -= c->base[j] * bent(1 - c->column_damping, c->trial_log_ratios[j]);
    return SBDM_OK;
}

static sbdm_status_t weigh_groups(void *argument, int64_t chunk, int worker) {
    (void)worker;
    const sbi_coarse_t *c = argument;
    const sbi_merged_plan_t *q = c->plan;
    for (int64_t k = chunk * GROUP_CHUNK; k < sbi_min((chunk + 1) * GROUP_CHUNK, q->shape.rows);
         k++) {
        const void *row = sbi_typed_at(q->type, q->values, k * q->shape.stride);
        c->row_masses[k] = exp(c->shifts[k]) * q->typed->dot(q->shape.columns, row, c->typed_row);
        c->gradient[k] = q->masses[k] * exp(-c->row_softness * c->shifts[k]) - c->row_masses[k];
    }
    return SBDM_OK;
}

static double response(const sbi_coarse_t *c, int64_t j) {
    return c->log_ratios[j] == 0 ? c->response[j]
                                 : c->response[j] * exp(-c->column_damping * c->log_ratios[j]);
}

/* Also gives the gradient's 1-norm. */
static sbdm_status_t find_gradient(sbdm_context_t *context, sbi_coarse_t *c, double *size) {
    for (int64_t j = 0; j < c->plan->shape.columns; j++)
        sbi_typed_set(c->plan->type, c->typed_row, j, j < c->plan->columns ? response(c, j) : 0);
    SBI_TRY(over_groups(context, c, weigh_groups));
    *size = 0;
    for (int64_t k = 0; k < c->plan->shape.rows; k++)
        *size += fabs(c->gradient[k]);
    return SBDM_OK;
}

static sbdm_status_t normalise_groups(void *argument, int64_t chunk, int worker) {
    (void)worker;
    const sbi_coarse_t *c = argument;
    const sbi_merged_plan_t *q = c->plan;
    for (int64_t k = chunk * GROUP_CHUNK; k < sbi_min((chunk + 1) * GROUP_CHUNK, q->shape.rows);
         k++)
        q->typed->rescale(q->shape.columns, sbi_typed_at(q->type, q->values, k * q->shape.stride),
                          exp(c->shifts[k]) * c->scales[k], c->typed_row,
                          c->normalised + k * q->shape.stride);
    return SBDM_OK;
}

/* A strip of columns of the lower triangle. The longest and shortest alternate, to even the work.
 */
static sbdm_status_t gram_strip(void *argument, int64_t task, int worker) {
    (void)worker;
    const sbi_coarse_t *c = argument;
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
 * summed from the links, so float32 links suffice however weak they are. Adding |gradient|/limit to
 * the diagonal keeps every step within the limit, and fades near the optimum. */
static void assemble(const sbi_coarse_t *c, double ridge) {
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
        const double degree = fmax(links[k] * c->scales[k], mass - c->gram[k * padded + k] - 1e-4);
        hessian[k * stride + k] = kappa * degree + (1 - kappa) * mass + ridge +
                                  c->row_softness * (mass + c->gradient[k] * per_mass) +
                                  fabs(c->gradient[k]) * per_mass / shift_limit(c);
    }
}

static sbdm_status_t refactor(sbdm_context_t *context, sbi_coarse_t *c) {
    const sbi_merged_plan_t *q = c->plan;
    const int64_t count = q->shape.rows;
    for (int64_t j = 0; j < q->columns; j++)
        sbi_typed_set(q->type, c->typed_row, j,
                      sqrt(response(c, j)) * exp(-c->log_ratios[j] / 2) / sqrt(c->sums[j]));
    for (int64_t k = 0; k < count; k++)
        c->scales[k] = 1 / sqrt(c->row_masses[k] + fmax(0, c->gradient[k]) + 1e-200);
    SBI_TRY(over_groups(context, c, normalise_groups));
    const bool tuned = sbi_product_is_tuned(c->kernels);
    SBI_TRY(sbi_parallel(context, tuned && c->shared, tuned ? sbi_divide_up(count, SBI_PANEL) : 1,
                         gram_strip, c));
    c->has_factor = false;
    for (int attempt = 0; attempt < 6 && !c->has_factor; attempt++) {
        assemble(c, 100 * rounding(c) * pow(1000, attempt));
        c->has_factor = sbi_system_factor(context, c->factor);
    }
    return SBDM_OK;
}

/* Returns the share of the step that stays within the limit. */
static double find_step(const sbi_coarse_t *c) {
    const int64_t count = c->plan->shape.rows;
    for (int64_t k = 0; k < count; k++)
        c->step[k] = c->gradient[k] * c->scales[k];
    sbi_system_solve(c->kernels, c->factor, c->step);
    double share = 1;
    for (int64_t k = 0; k < count; k++) {
        c->step[k] *= c->scales[k];
        const double room = shift_limit(c) - (c->step[k] > 0 ? c->shifts[k] : -c->shifts[k]);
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
static sbdm_status_t search(sbdm_context_t *context, sbi_coarse_t *c, double slack, double *share,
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

sbdm_status_t sbi_coarse_improve(sbdm_context_t *context, sbi_coarse_t *c, double enough,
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
        *confined = *confined || fabs(c->shifts[k]) > 0.6 * shift_limit(c);
    for (int64_t j = 0; j < q->columns; j++)
        update[j] -= c->column_damping * c->log_ratios[j];
    return SBDM_OK;
}
