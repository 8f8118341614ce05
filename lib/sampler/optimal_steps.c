/* A step from node i to node j, after one from h, misses by X_j − X_i − b·r_i − c·r_h. Least
 * squares gives b and c from inner products alone. The squared miss, times the Fisher information
 * at j, is relative to the spread that is left there, and dynamic programming finds the nodes with
 * the least sum of those. */
#include "sampler/optimal_steps.h"

#include "kernels/kernels.h"

/* Neighbouring scores are nearly parallel, and their inner products are in float32. */
static const double RIDGE = 1e-5;

typedef struct {
    double cost;    /* of the best way whose last step is from one node to another */
    int64_t before; /* the node before those two */
} arrival_t;

struct sbi_optimal_steps {
    const sbi_trace_t *trace;
    const sbi_kernels_t *kernels;
    int64_t nodes;
    /* Each node's point less the last, so that short steps are not lost in rounding. */
    float *rests;
    double *gram; /* of the rests, and then the scores */
    double *information;
    double *costs;       /* by j, i and h, with h = i for a first step */
    arrival_t *arrivals; /* by number of steps, i and j */
};

static const float *vector(const sbi_optimal_steps_t *s, int64_t index) {
    return index < s->nodes ? s->rests + index * s->trace->stride
                            : s->trace->scores + (index - s->nodes) * s->trace->stride;
}

static double *gram(const sbi_optimal_steps_t *s, int64_t p, int64_t q) {
    return &s->gram[p * 2 * s->nodes + q];
}

static sbdm_status_t fill_gram(void *argument, int64_t p, int worker) {
    (void)worker;
    const sbi_optimal_steps_t *s = argument;
    for (int64_t q = 0; q <= p; q++)
        *gram(s, p, q) = *gram(s, q, p) =
            s->kernels->f32.dot(s->trace->stride, vector(s, p), vector(s, q));
    return SBDM_OK;
}

static double squared_move(const sbi_optimal_steps_t *s, int64_t i, int64_t j) {
    return *gram(s, i, i) - 2 * *gram(s, i, j) + *gram(s, j, j);
}

/* Gives the squared miss. */
static double fit_step(const sbi_optimal_steps_t *s, int64_t h, int64_t i, int64_t j,
                       sbdm_step_t *step) {
    const int64_t now = s->nodes + i, before = s->nodes + h;
    const double a = *gram(s, now, now) * (1 + RIDGE) + 1e-30,
                 b = h < i ? *gram(s, now, before) : 0,
                 c = *gram(s, before, before) * (1 + RIDGE) + 1e-30;
    const double u = *gram(s, now, j) - *gram(s, now, i),
                 v = h < i ? *gram(s, before, j) - *gram(s, before, i) : 0;
    *step = (sbdm_step_t){s->trace->times[i], 1, (c * u - b * v) / (a * c - b * b),
                          (a * v - b * u) / (a * c - b * b), 0};
    return fmax(squared_move(s, i, j) - step->field * u - step->previous_field * v, 0);
}

static sbdm_status_t fill_costs(void *argument, int64_t j, int worker) {
    (void)worker;
    const sbi_optimal_steps_t *s = argument;
    sbdm_step_t step;
    for (int64_t i = 0; i < j; i++) {
        double *costs = s->costs + (j * s->nodes + i) * s->nodes;
        for (int64_t h = 0; h <= i; h++)
            costs[h] = s->information[j] * fit_step(s, h, i, j, &step);
        costs[i] += s->information[i] * squared_move(s, 0, i);
    }
    return SBDM_OK;
}

static arrival_t *arrival(const sbi_optimal_steps_t *s, int64_t steps, int64_t i, int64_t j) {
    return &s->arrivals[((steps - 1) * s->nodes + i) * s->nodes + j];
}

static void search(const sbi_optimal_steps_t *s, int64_t steps) {
    for (int64_t j = steps; j < s->nodes; j++) {
        for (int64_t i = steps - 1; i < j; i++) {
            const double *costs = s->costs + (j * s->nodes + i) * s->nodes;
            arrival_t best = steps == 1 ? (arrival_t){costs[i], i} : (arrival_t){INFINITY, i - 1};
            for (int64_t h = steps - 2; steps > 1 && h < i; h++) {
                const double cost = arrival(s, steps - 1, h, i)->cost + costs[h];
                best = isless(cost, best.cost) ? (arrival_t){cost, h} : best;
            }
            *arrival(s, steps, i, j) = best;
        }
    }
}

sbdm_status_t sbi_find_optimal_steps(sbdm_context_t *context, const sbi_trace_t *trace,
                                     int64_t most_steps, sbi_optimal_steps_t **optimal) {
    const int64_t n = trace->steps + 1, stride = trace->stride;
    sbi_optimal_steps_t *s = *optimal = sbi_scratch(context, 1, sizeof *s);
    if (!s)
        return SBDM_OUT_OF_MEMORY;
    *s = (sbi_optimal_steps_t){trace,
                               sbi_kernels(context->isa),
                               n,
                               sbi_scratch(context, n * stride, sizeof *s->rests),
                               sbi_scratch(context, 4 * n * n, sizeof *s->gram),
                               sbi_scratch(context, n, sizeof *s->information),
                               sbi_scratch(context, n * n * n, sizeof *s->costs),
                               sbi_scratch(context, most_steps * n * n, sizeof *s->arrivals)};
    if (!s->rests || !s->gram || !s->information || !s->costs || !s->arrivals)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t k = 0; k < n; k++) {
        for (int64_t i = k * stride; i < (k + 1) * stride; i++) {
            s->rests[i] = trace->points[i] - trace->points[i + (n - 1 - k) * stride];
            s->information[k] += sbi_square(trace->scores[i] / 2 - trace->points[i]);
        }
    }
    SBI_TRY(sbi_parallel(context, true, 2 * n, fill_gram, s));
    SBI_TRY(sbi_parallel(context, true, n, fill_costs, s));
    for (int64_t steps = 1; steps <= most_steps; steps++)
        search(s, steps);
    return SBDM_OK;
}

void sbi_write_optimal_steps(const sbi_optimal_steps_t *s, int64_t count, sbdm_step_t *steps) {
    int64_t j = s->nodes - 1, i = count - 1;
    for (int64_t other = count; other < j; other++)
        if (isless(arrival(s, count, other, j)->cost, arrival(s, count, i, j)->cost))
            i = other;
    for (int64_t k = count; k > 0; k--) {
        const int64_t h = arrival(s, k, i, j)->before;
        fit_step(s, h, i, j, &steps[k - 1]);
        j = i;
        i = h;
    }
}
