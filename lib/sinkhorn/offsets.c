#include "sinkhorn/offsets.h"

#include "linalg/product.h"

#include <inttypes.h>
#include <math.h>

enum {
    LEAST_SHARED_VALUES = 1 << 15,
    CENTRE_VALUES = 1 << 17,
    LEAST_CENTRE_ROWS = 256
};

/* Any more, and sums of costs could overflow. */
static const double LARGEST_COST = 1e290;

typedef struct {
    sbi_problem_t *problem;
    double *rows[2];
    double *sums[2]; /* of the centred points, unweighted; NULL if the mean cost is not wanted */
    double mean_offsets[2];
    double radii[2]; /* of the points that have weight */
} clouds_t;

/* With δ the gap, the offset is |x|² + 2δ·x + |δ|²/2. */
double sbi_centre_point(const sbi_margin_t *margin, double *point, double *square) {
    const int64_t d = margin->points.columns;
    for (int64_t k = 0; k < d; k++)
        point[k] -= margin->centre[k];
    *square = sbi_dot(d, point, point);
    return *square + 2 * sbi_dot(d, margin->gap, point) + 0.5 * margin->squared_gap;
}

/* Any point near the mean serves, so a large cloud is sampled. The sum is taken about the heaviest
 * point, which gives identical points exactly that centre. */
static void find_centre(const sbi_margin_t *m, double *row) {
    const int64_t d = m->points.columns,
                  count = sbi_min(m->count, sbi_max(CENTRE_VALUES / d, LEAST_CENTRE_ROWS));
    double *origin = row + d, total = 0;
    int64_t heaviest = 0;
    for (int64_t i = 0; i < m->count; i++)
        heaviest = m->weights[i] > m->weights[heaviest] ? i : heaviest;
    sbi_read_row(&m->points, heaviest, origin);
    for (int64_t sample = 0; sample < count; sample++) {
        const int64_t i = sbi_scattered_row(sample, count, m->count);
        const double weight = m->weights[i];
        sbi_read_row(&m->points, i, row);
        total += weight;
        for (int64_t k = 0; k < d; k++)
            m->centre[k] += weight * (row[k] - origin[k]);
    }
    for (int64_t k = 0; k < d; k++)
        m->centre[k] = origin[k] + m->centre[k] / fmax(total, m->weights[heaviest]);
}

static sbdm_status_t find_offsets(void *argument, int64_t side, int worker) {
    (void)worker;
    clouds_t *job = argument;
    sbi_margin_t *m = &job->problem->margins[side];
    const double share = 1 / (double)m->count;
    double *row = job->rows[side], spread = 0, mean_offset = 0, largest = 0;
    for (int64_t i = 0; i < m->count; i++) {
        sbi_read_row(&m->points, i, row);
        m->offsets[i] = sbi_centre_point(m, row, &m->squares[i]);
        spread += m->weights[i] * m->squares[i];
        mean_offset += share * m->offsets[i];
        largest = m->weights[i] > 0 && m->squares[i] > largest ? m->squares[i] : largest;
        if (job->sums[side])
            sbi_add_row_product(1, m->points.columns, &share, row, job->sums[side]);
    }
    m->spread = spread;
    job->mean_offsets[side] = mean_offset;
    job->radii[side] = sqrt(largest);
    return SBDM_OK;
}

sbdm_status_t sbi_offsets_of_points(sbdm_context_t *context, sbi_arena_t *memory,
                                    sbi_problem_t *problem, double *mean_cost) {
    const int64_t d = problem->dimension;
    sbi_margin_t *m = problem->margins;
    clouds_t job = {.problem = problem};
    for (int side = 0; side < 2; side++) {
        job.rows[side] = sbi_take(context, memory, 3 * d, sizeof(double));
        if (!job.rows[side])
            return SBDM_OUT_OF_MEMORY;
        job.sums[side] = mean_cost ? job.rows[side] + 2 * d : NULL;
        find_centre(&m[side], job.rows[side]);
    }
    for (int side = 0; side < 2; side++) {
        for (int64_t k = 0; k < d; k++)
            m[side].gap[k] = m[side].centre[k] - m[1 - side].centre[k];
        m[side].squared_gap = sbi_dot(d, m[side].gap, m[side].gap);
    }
    SBI_TRY(sbi_parallel(context, (m[0].count + m[1].count) * d >= LEAST_SHARED_VALUES, 2,
                         find_offsets, &job));
    const double offsets = job.mean_offsets[0] + job.mean_offsets[1];
    if (mean_cost)
        *mean_cost = offsets - 2 * sbi_dot(d, job.sums[0], job.sums[1]);
    const double gap = sqrt(m[0].squared_gap), reach = job.radii[0] + job.radii[1];
    problem->range = gap > reach ? 4 * gap * reach : sbi_square(gap + reach);
    if (offsets < LARGEST_COST && problem->range < LARGEST_COST)
        return SBDM_OK;
    /* Any value that is not finite has spread into those two. */
    for (sinkhorn_side_t side = 0; side < 2; side++)
        SBI_TRY(sbi_check_input(context, sbi_side_name(side), &m[side].points, SBI_ANY, SBI_ANY));
    return SBI_REFUSE(context, "the points are too far apart: their squared distances overflow");
}

static sbdm_status_t check_entries(sbdm_context_t *context, sbi_problem_t *problem,
                                   double *mean_cost) {
    const sbdm_input_t *cost = &problem->cost;
    double sum = 0, finite = 0;
    for (int64_t i = 0; i < cost->rows; i++) {
        for (int64_t j = 0; j < cost->columns; j++) {
            const double entry = sbi_element(cost, i, j);
            if (entry == INFINITY)
                continue;
            if (!(fabs(entry) < LARGEST_COST))
                return SBI_REFUSE(context,
                                  "cost is %.*g at row %" PRId64 ", column %" PRId64
                                  " (counting from 0); it must be +inf or finite, below 1e290",
                                  sbi_digits(fabs(entry), LARGEST_COST), entry, i, j);
            sum += fabs(entry);
            finite++;
        }
    }
    problem->has_infinity = finite < (double)(cost->rows * cost->columns);
    if (mean_cost)
        *mean_cost = finite > 0 ? sum / finite : 0;
    return SBDM_OK;
}

/* Each minimum is over the other side's active points, and is +∞ if none can be reached. */
static void find_minima(sbi_problem_t *problem) {
    const sbi_margin_t *rows = &problem->margins[SINKHORN_SOURCE],
                       *columns = &problem->margins[SINKHORN_TARGET];
    double least = INFINITY, most = -INFINITY;
    for (int64_t j = 0; j < columns->count; j++)
        columns->offsets[j] = INFINITY;
    for (int64_t i = 0, next_active = 0; i < rows->count; i++) {
        double minimum = INFINITY, maximum = -INFINITY;
        for (int64_t j = 0; j < columns->active_count; j++) {
            const double entry = sbi_element(&problem->cost, i, columns->active[j]);
            minimum = entry < minimum ? entry : minimum;
            maximum = entry > maximum && entry < INFINITY ? entry : maximum;
        }
        rows->offsets[i] = minimum;
        if (next_active == rows->active_count || rows->active[next_active] != i)
            continue;
        next_active++;
        least = fmin(least, minimum);
        most = fmax(most, maximum);
        for (int64_t j = 0; j < columns->count && minimum < INFINITY; j++) {
            const double excess = sbi_element(&problem->cost, i, j) - minimum;
            columns->offsets[j] = excess < columns->offsets[j] ? excess : columns->offsets[j];
        }
    }
    problem->range = fmax(0, most - least);
}

sbdm_status_t sbi_offsets_of_matrix(sbdm_context_t *context, sbi_problem_t *problem,
                                    double *mean_cost) {
    SBI_TRY(check_entries(context, problem, mean_cost));
    find_minima(problem);
    for (sinkhorn_side_t side = 0; side < 2; side++) {
        sbi_margin_t *m = &problem->margins[side];
        int64_t kept = 0;
        for (int64_t i = 0; i < m->active_count; i++) {
            if (m->offsets[m->active[i]] < INFINITY)
                m->active[kept++] = m->active[i];
            else if (isinf(m->penalty) || (kept == 0 && i + 1 == m->active_count))
                return SBI_FAIL(context, SBDM_INFEASIBLE,
                                "no feasible plan: %s point %" PRId64 " (counting from 0) has "
                                "weight, but infinite cost to every point that has weight",
                                sbi_side_name(side), m->active[i]);
        }
        m->active_count = kept;
        for (int64_t i = 0; i < m->count; i++)
            m->offsets[i] = m->offsets[i] < INFINITY ? m->offsets[i] : 0;
    }
    return SBDM_OK;
}
