#include "bridge/fit/drift/pursuit.h"

#include "data/directions.h"
#include "linalg/product.h"

#include <float.h>

static const double MOST_LIKENESS = 0.9; /* the cosine between two projections that are both kept */

/* Less than a step's noise, a spread has no shape that a drift need follow. */
static const double LEAST_SPREAD = 1.0 / SBI_BRIDGE_STEPS;

/* Of the features, over the balanced one. They must be learned before the points are, by heart. */
static const float HEIGHT = 2;

static sbdm_status_t search(sbdm_context_t *context, const sbi_population_t *p, bool deflates,
                            sbi_directions_t *found) {
    double *weights = sbi_scratch(context, p->count, sizeof *weights), total = 0, squares = 0;
    if (!weights)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t i = 0; i < p->count; i++) {
        total += weights[i] = p->held_out[i] ? 0 : p->weights[i];
        squares += sbi_square(weights[i]);
    }
    const int64_t rows = sbi_clamp((int64_t)(total * total / fmax(squares, DBL_MIN) + 0.5), 1,
                                   sbi_direction_rows(p->columns));
    sbi_population_t sample;
    SBI_TRY(sbi_population_sample(context, p, total > 0 ? weights : p->weights, rows, &sample));
    double *points = sbi_scratch(context, rows * p->columns, sizeof *points);
    if (!points)
        return SBDM_OUT_OF_MEMORY;
    sbi_widen(rows * p->columns, sample.rows, points);
    return sbi_find_directions(
        context,
        &(sbi_direction_search_t){rows, p->columns, points, 1, LEAST_SPREAD, .deflates = deflates},
        found);
}

/* At its own end, the projection of the inputs is that of the point. */
static void write_projection(const sbi_frame_t *frame, int end, const double *direction,
                             double *work, float *projection) {
    const double *variances = end ? frame->end_variances : frame->start_variances;
    sbi_frame_enter(frame, direction, projection, work);
    for (int64_t k = 0; k < frame->dimension; k++)
        projection[k] *= (float)sqrt(variances[k]);
}

static bool is_new(int64_t d, const float *projections, int64_t count) {
    const float *own = projections + count * d;
    for (const float *other = projections; other < own; other += d) {
        double product = 0, squares[2] = {0};
        for (int64_t k = 0; k < d; k++) {
            product += own[k] * other[k];
            squares[0] += own[k] * own[k];
            squares[1] += other[k] * other[k];
        }
        if (sbi_square(product) >= sbi_square(MOST_LIKENESS) * squares[0] * squares[1])
            return false;
    }
    return true;
}

sbdm_status_t sbi_choose_projections(sbdm_context_t *context, const sbi_segment_t *segment,
                                     sbi_correction_t *c) {
    const int64_t d = segment->dimension;
    double *work = sbi_scratch(context, d, sizeof *work);
    float *projections = sbi_scratch(context, SBI_MOST_PROJECTIONS * d, sizeof *projections);
    if (!work || !projections)
        return SBDM_OUT_OF_MEMORY;
    sbi_directions_t ends[2];
    for (int end = 0; end < 2; end++)
        SBI_TRY(search(context, &segment->populations[end], c->is_confined, &ends[end]));
    int64_t count = 0, next[2] = {0};
    while (count < SBI_MOST_PROJECTIONS && next[0] + next[1] < ends[0].count + ends[1].count) {
        const int end =
            next[0] == ends[0].count ||
            (next[1] < ends[1].count && ends[1].departures[next[1]] > ends[0].departures[next[0]]);
        write_projection(&segment->frames[DFM_FORWARD], end, ends[end].vectors + next[end]++ * d,
                         work, projections + count * d);
        count += is_new(d, projections, count);
    }
    SBI_TRY(sbi_fourier_set_directions(context, &c->memory, projections, count, &c->fourier));
    c->fourier.height = HEIGHT * sbi_balanced_height(&c->fourier);
    return SBDM_OK;
}

/* By Gram–Schmidt. The backward frame's rows are the forward ones, turned. */
sbdm_status_t sbi_find_subspace(sbdm_context_t *context, const sbi_frame_t *frame,
                                const sbi_fourier_t *f, sbi_subspace_t *span) {
    const int64_t d = f->dimension;
    double *rows = sbi_scratch(context, 2 * f->direction_count * d, sizeof *rows);
    if (!rows)
        return SBDM_OUT_OF_MEMORY;
    *span = (sbi_subspace_t){d, 0, {rows, rows + f->direction_count * d}};
    for (int64_t p = 0; p < f->direction_count; p++) {
        double *own = rows + span->count * d;
        sbi_widen(d, f->directions + p * d, own);
        const double before = sbi_dot(d, own, own);
        for (const double *other = rows; other < own; other += d)
            sbi_add_row_product(1, d, &(double){-sbi_dot(d, own, other)}, other, own);
        const double left = sbi_dot(d, own, own);
        if (left <= (1 - sbi_square(MOST_LIKENESS)) * before)
            continue;
        for (int64_t k = 0; k < d; k++)
            own[k] /= sqrt(left);
        sbi_add_row_product(d, d, own, frame->turn, span->bases[DFM_BACKWARD] + span->count++ * d);
    }
    return SBDM_OK;
}

void sbi_project_on_subspace(const sbi_subspace_t *span, dfm_direction_t frame, float *vector) {
    const int64_t d = span->dimension;
    const double *basis = span->bases[frame];
    double along[SBI_MOST_PROJECTIONS] = {0};
    for (int64_t p = 0; p < span->count; p++)
        for (int64_t k = 0; k < d; k++)
            along[p] += basis[p * d + k] * vector[k];
    memset(vector, 0, (size_t)d * sizeof *vector);
    for (int64_t p = 0; p < span->count; p++)
        for (int64_t k = 0; k < d; k++)
            vector[k] += (float)(along[p] * basis[p * d + k]);
}
