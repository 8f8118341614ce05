#include "sinkhorn/merge.h"

#include "sinkhorn/halving.h"

#include <math.h>

enum {
    RUN_POINTS = 16,
    SHORTEST_RUN = RUN_POINTS / 2 - SBI_GIBBS_ROWS + 1, /* a second half is short by the rounding */
    LEAST_POINTS = 2048,
    LEAST_PAIRS = 1 << 19,
};

static const double BLUR_RATIO = 2; /* of the plan's variance to a run's */

typedef struct {
    const sbi_margin_t *margin;
    int64_t count;
    double *points;
    double *weights;
    double variance; /* of a point about the mean of its run */
} runs_t;

bool sbi_can_merge(const sbi_problem_t *problem, sinkhorn_side_t side) {
    const sbi_margin_t *own = &problem->margins[side], *other = &problem->margins[sbi_other(side)];
    return problem->dimension > 0 && problem->dimension <= SBI_MAX_FUSED_DEPTH &&
           own->active_count >= LEAST_POINTS &&
           own->active_count * other->active_count >= LEAST_PAIRS && own->spread > 0 &&
           other->spread > 0;
}

/* Sums are taken about the first point, so that a distant origin costs no digits. */
static void merge_run(runs_t *runs, const int64_t *rows, int64_t count) {
    const sbi_margin_t *m = runs->margin;
    double weight = 0;
    for (int64_t i = 0; i < count; i++)
        weight += m->weights[rows[i]];
    for (int64_t k = 0; k < m->points.columns; k++) {
        const double origin = sbi_element(&m->points, rows[0], k);
        double sum = 0, squares = 0;
        for (int64_t i = 0; i < count; i++) {
            const double x = sbi_element(&m->points, rows[i], k) - origin;
            sum += m->weights[rows[i]] * x;
            squares += m->weights[rows[i]] * x * x;
        }
        runs->points[runs->count * m->points.columns + k] = origin + sum / weight;
        runs->variance += squares - sum * (sum / weight);
    }
    runs->weights[runs->count++] = weight * m->total;
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is the log of the count. */
static void merge_runs(runs_t *runs, const int64_t *rows, int64_t count) {
    if (count <= RUN_POINTS) {
        merge_run(runs, rows, count);
        return;
    }
    const int64_t half = sbi_first_half(count);
    merge_runs(runs, rows, half);
    merge_runs(runs, rows + half, count - half);
}

static sbdm_status_t find_runs(sbdm_context_t *context, sbi_arena_t *memory,
                               const sbi_problem_t *problem, sinkhorn_side_t side, runs_t *runs) {
    const sbi_margin_t *m = &problem->margins[side];
    const int64_t most = m->count / SHORTEST_RUN;
    *runs = (runs_t){m, 0,
                     sbi_take_uncleared(context, memory, most * problem->dimension, sizeof(double)),
                     sbi_take_uncleared(context, memory, most, sizeof(double)), 0};
    if (!runs->points || !runs->weights)
        return SBDM_OUT_OF_MEMORY;
    sbi_groups_t all;
    SBI_TRY(sbi_groups_init(context, memory, problem, side, 1, &all));
    SBI_TRY(sbi_groups_describe(context, NULL, &all));
    SBI_TRY(sbi_order_by_halves(context, &all, RUN_POINTS));
    merge_runs(runs, all.rows, all.row_count);
    return SBDM_OK;
}

sbdm_status_t sbi_merge(sbdm_context_t *context, sbi_arena_t *memory, const sbi_problem_t *problem,
                        sinkhorn_side_t side, sbi_problem_t *merged) {
    const sbi_margin_t *m = problem->margins, *other = &m[sbi_other(side)];
    runs_t runs;
    SBI_TRY(find_runs(context, memory, problem, side, &runs));
    double *other_weights = sbi_take_uncleared(context, memory, other->count, sizeof(double));
    if (!other_weights)
        return SBDM_OUT_OF_MEMORY;
    /* The totals of a balanced problem may differ by rounding. */
    const double total = problem->balanced ? m[side].total : other->total;
    for (int64_t j = 0; j < other->count; j++)
        other_weights[j] = total * other->weights[j];

    const sbdm_input_t points = sbdm_input_f64(runs.points, runs.count, problem->dimension);
    const sbdm_input_t weights[] = {sbdm_input_f64(runs.weights, runs.count, 1),
                                    sbdm_input_f64(other_weights, other->count, 1)};
    /* Between Gaussians, a point's partners on this side vary by ε/2 times the ratio of the
     * deviations along each axis. */
    const double blurring =
        2 * runs.variance / (double)problem->dimension * sqrt(other->spread) / sqrt(m[side].spread);
    sbi_statement_t statement = {.epsilon =
                                     fmin(fmax(problem->epsilon, BLUR_RATIO * blurring), 1e290)};
    statement.points[side] = &points;
    statement.points[sbi_other(side)] = &other->points;
    statement.weights[side] = &weights[0];
    statement.weights[sbi_other(side)] = &weights[1];
    const sinkhorn_options_t options = {.source_penalty = m[SINKHORN_SOURCE].penalty,
                                        .target_penalty = m[SINKHORN_TARGET].penalty};
    return sbi_problem_read(context, memory, &statement, &options, merged);
}
