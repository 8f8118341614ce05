#include "sinkhorn/geometry/points.h"

#include "linalg/product.h"

#include <inttypes.h>
#include <string.h>

enum {
    LEAST_SHARED_VALUES = 1 << 15,
    CENTRE_VALUES = 1 << 17,
    LEAST_CENTRE_ROWS = 256
};

typedef struct {
    sbi_problem_t *problem;
    double *work[2];
    bool finite[2];
} measuring_t;

static void read_embedded(const sbi_problem_t *problem, const sbdm_input_t *points, int64_t row,
                          double *values) {
    sbi_read_row(points, row, values);
    if (problem->cost->embed)
        problem->cost->embed(problem->dimension, values);
}

void sbi_read_coordinates(const sbi_problem_t *problem, sinkhorn_side_t side,
                          const sbdm_input_t *points, int64_t row, double *coordinates) {
    const double *centre = problem->margins[side].centre;
    read_embedded(problem, points, row, coordinates);
    for (int64_t k = 0; k < points->columns; k++)
        coordinates[k] -= centre[k];
}

sbdm_status_t sbi_check_embedding(sbdm_context_t *context, const sbi_problem_t *problem,
                                  const char *name, const sbdm_input_t *points, double *work) {
    if (!problem->cost->embed)
        return SBDM_OK;
    SBI_TRY(sbi_check_input(context, name, points, SBI_ANY, SBI_ANY));
    for (int64_t i = 0; i < points->rows; i++) {
        sbi_read_row(points, i, work);
        if (!problem->cost->embed(problem->dimension, work))
            return SBI_REFUSE_AT(context, sbi_at(name, i, -1),
                                 "%s is all zeros at row %" PRId64
                                 " (counting from 0), which has no direction for the cosine",
                                 name, i);
    }
    return SBDM_OK;
}

/* Any point near the mean serves, so a large cloud is sampled. The sum is taken about the heaviest
 * point, which gives identical points exactly that centre. Saved plans hold potentials that are
 * reduced about this centre. */
static sbdm_status_t find_centre(void *argument, int64_t side, int worker) {
    (void)worker;
    const measuring_t *job = argument;
    const sbi_problem_t *problem = job->problem;
    const sbi_margin_t *m = &problem->margins[side];
    const int64_t d = m->points.columns,
                  count = sbi_min(m->count, sbi_max(CENTRE_VALUES / d, LEAST_CENTRE_ROWS));
    double *row = job->work[side], *origin = row + d, total = 0;
    int64_t heaviest = 0;
    for (int64_t i = 0; i < m->count; i++)
        heaviest = m->weights[i] > m->weights[heaviest] ? i : heaviest;
    read_embedded(problem, &m->points, heaviest, origin);
    for (int64_t sample = 0; sample < count; sample++) {
        const int64_t i = sbi_scattered_row(sample, count, m->count);
        const double weight = m->weights[i];
        read_embedded(problem, &m->points, i, row);
        total += weight;
        for (int64_t k = 0; k < d; k++)
            m->centre[k] += weight * (row[k] - origin[k]);
    }
    for (int64_t k = 0; k < d; k++)
        m->centre[k] = origin[k] + m->centre[k] / fmax(total, m->weights[heaviest]);
    return SBDM_OK;
}

static sbdm_status_t measure_side(void *argument, int64_t side, int worker) {
    (void)worker;
    measuring_t *job = argument;
    const sbi_problem_t *problem = job->problem;
    sbi_margin_t *m = &job->problem->margins[side];
    double *row = job->work[side], spread = 0, size = 0, largest = 0;
    for (int64_t i = 0; i < m->count; i++) {
        sbi_read_coordinates(problem, (sinkhorn_side_t)side, &m->points, i, row);
        m->squares[i] = sbi_dot(problem->dimension, row, row);
        m->offsets[i] = problem->cost->offset ? problem->cost->offset(m, row, m->squares[i]) : 0;
        spread += m->weights[i] * m->squares[i];
        size += (m->squares[i] + fabs(m->offsets[i])) / (double)m->count;
        largest = m->weights[i] > 0 && m->squares[i] > largest ? m->squares[i] : largest;
    }
    m->spread = spread;
    m->radius = sqrt(largest);
    job->finite[side] = size + largest < SBI_LARGEST_COST / 16;
    return SBDM_OK;
}

sbdm_status_t sbi_measure_points(sbdm_context_t *context, sbi_arena_t *memory,
                                 sbi_problem_t *problem, bool one_origin) {
    const int64_t d = problem->dimension;
    sbi_margin_t *m = problem->margins;
    measuring_t job = {.problem = problem};
    for (sinkhorn_side_t side = 0; side < 2; side++) {
        job.work[side] = sbi_take(context, memory, 2 * d, sizeof(double));
        if (!job.work[side])
            return SBDM_OUT_OF_MEMORY;
        SBI_TRY(sbi_check_embedding(context, problem, sbi_side_name(side), &m[side].points,
                                    job.work[side]));
    }
    const bool shared = (m[0].count + m[1].count) * d >= LEAST_SHARED_VALUES;
    SBI_TRY(sbi_parallel(context, shared, 2, find_centre, &job));
    if (one_origin)
        memcpy(m[1].centre, m[0].centre, (size_t)d * sizeof(double));
    for (int side = 0; side < 2; side++)
        for (int64_t k = 0; k < d; k++)
            m[side].gap[k] = m[side].centre[k] - m[1 - side].centre[k];
    m[0].squared_gap = m[1].squared_gap = sbi_dot(d, m[0].gap, m[0].gap);
    SBI_TRY(sbi_parallel(context, shared, 2, measure_side, &job));
    if (job.finite[0] && job.finite[1])
        return SBDM_OK;
    /* Any value that is not finite has spread into the sums. */
    for (sinkhorn_side_t side = 0; side < 2; side++)
        SBI_TRY(sbi_check_input(context, sbi_side_name(side), &m[side].points, SBI_ANY, SBI_ANY));
    return SBI_REFUSE(context, "the points are too far apart: their squared distances overflow");
}
