/* C = |x − y|², and the cosine's 1 − cos(x, y), which is that cost between x and y scaled to a
 * length of √½. Each side is centred on its own mean, so that A = 2 (x − x̄)·(y − ȳ) stays small
 * however far apart they lie. */
#include "sinkhorn/geometry/points.h"

#include "linalg/product.h"

#include <string.h>

static sbdm_status_t split(sbdm_context_t *context, sbi_arena_t *memory, sbi_problem_t *problem) {
    const sbi_margin_t *m = problem->margins;
    SBI_TRY(sbi_measure_points(context, memory, problem, false));
    const double gap = sqrt(m->squared_gap), reach = m[0].radius + m[1].radius;
    problem->range = gap > reach ? 4 * gap * reach : sbi_square(gap + reach);
    problem->typical_affinity = 2 * sqrt(m[0].spread) * sqrt(m[1].spread);
    return SBDM_OK;
}

/* With δ the gap, |x|² + 2δ·x + |δ|²/2. */
static double offset(const sbi_margin_t *margin, const double *x, double square) {
    return square + 2 * sbi_dot(margin->points.columns, margin->gap, x) + 0.5 * margin->squared_gap;
}

/* The point's mean cost to the other side. */
static double reach(const sbi_problem_t *problem, sinkhorn_side_t side, int64_t point) {
    const sbi_margin_t *own = &problem->margins[side];
    return own->offsets[point] + problem->margins[sbi_other(side)].spread + 0.5 * own->squared_gap;
}

static double mean(const sbi_problem_t *problem, double *work) {
    const int64_t d = problem->dimension;
    double offsets = 0, *row = work + 2 * d;
    memset(work, 0, 2 * (size_t)d * sizeof *work);
    for (sinkhorn_side_t side = 0; side < 2; side++) {
        const sbi_margin_t *m = &problem->margins[side];
        const double share = 1 / (double)m->count;
        for (int64_t i = 0; i < m->count; i++) {
            sbi_read_coordinates(problem, side, &m->points, i, row);
            sbi_add_row_product(1, d, &share, row, work + side * d);
            offsets += share * m->offsets[i];
        }
    }
    return offsets - 2 * sbi_dot(d, work, work + d);
}

/* The potential between Gaussians with the clouds' spreads. */
static void guess(const sbi_problem_t *problem, sinkhorn_side_t side, double epsilon) {
    const sbi_margin_t *own = &problem->margins[side], *other = &problem->margins[sbi_other(side)];
    const double blur = (double)problem->dimension * epsilon / 2;
    const double slope = 2 * other->spread / (hypot(problem->typical_affinity, blur) + blur);
    for (int64_t j = 0; j < own->count; j++)
        own->potential[j] = -slope * own->squares[j];
}

static double squared_pair(int64_t dimension, const double *x, const double *y) {
    double sum = 0;
    for (int64_t k = 0; k < dimension; k++)
        sum += sbi_square(x[k] - y[k]);
    return sum;
}

const sbi_cost_t sbi_squared_cost = {
    split,          .form = SBI_FORM_DOT, .pair = squared_pair, .offset = offset,
    .reach = reach, .mean = mean,         .guess = guess};

/* The largest coordinate is taken out first, so that no square overflows or vanishes. */
static double length_of(int64_t dimension, const double *point) {
    SBI_NO_SPECULATION
    double largest = 0, sum = 0;
    for (int64_t k = 0; k < dimension; k++)
        largest = fabs(point[k]) > largest ? fabs(point[k]) : largest;
    for (int64_t k = 0; largest > 0 && k < dimension; k++)
        sum += sbi_square(point[k] / largest);
    return largest * sqrt(sum);
}

static bool scale_to_sphere(int64_t dimension, double *point) {
    const double length = length_of(dimension, point);
    if (length == 0)
        return false;
    for (int64_t k = 0; k < dimension; k++)
        point[k] = M_SQRT1_2 * (point[k] / length);
    return true;
}

/* Only the part across the point's own direction changes a cosine. */
static void take_tangent(int64_t dimension, const double *point, double *gradient) {
    const double length = length_of(dimension, point);
    const double along = sbi_dot(dimension, point, gradient) / length;
    for (int64_t k = 0; k < dimension; k++)
        gradient[k] = M_SQRT1_2 * (gradient[k] - along * (point[k] / length)) / length;
}

static double cosine_pair(int64_t dimension, const double *x, const double *y) {
    const double x_length = length_of(dimension, x), y_length = length_of(dimension, y);
    double sum = 0;
    for (int64_t k = 0; k < dimension; k++)
        sum += sbi_square(x[k] / x_length - y[k] / y_length);
    return sum / 2;
}

const sbi_cost_t sbi_cosine_cost = {split,
                                    .form = SBI_FORM_DOT,
                                    .pair = cosine_pair,
                                    .embed = scale_to_sphere,
                                    .pull_back = take_tangent,
                                    .offset = offset,
                                    .reach = reach,
                                    .mean = mean,
                                    .guess = guess};
