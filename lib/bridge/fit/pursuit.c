#include "bridge/fit/pursuit.h"

#include "linalg/product.h"
#include "linalg/symmetric.h"

#include <float.h>

enum {
    MOST_ROWS = 2048,
    FREQUENCIES = 3,
};

/* Of the departure, times the rows. A Gaussian's has a mean of about 2, and passes this once in
 * 10,000. */
static const double SIGNIFICANT = 12;

static const double MOST_LIKENESS = 0.9; /* the cosine between two views that are both kept */

/* The candidates of one end: its columns, and then its principal axes. */
typedef struct {
    int64_t rows;
    int64_t columns;
    double *points[2];  /* along each kind */
    double *axes;       /* one a row */
    double *departures; /* by candidate, as are the deviations */
    double *deviations;
} candidates_t;

/* How far the characteristic function is from a Gaussian's, at the frequencies 1, 2 and 3. */
static sbdm_status_t score(void *argument, int64_t candidate, int worker) {
    (void)worker;
    const candidates_t *c = argument;
    const double *x = c->points[candidate / c->columns] + candidate % c->columns;
    double squares = 0, sums[FREQUENCIES][2] = {{0}};
    for (int64_t i = 0; i < c->rows; i++)
        squares += sbi_square(x[i * c->columns]) / (double)c->rows;
    /* Less than the noise, a spread has no shape that a drift need follow. */
    if (squares < sbi_square(1.0 / SBI_BRIDGE_STEPS))
        return SBDM_OK;
    const double deviation = c->deviations[candidate] = sqrt(squares);
    for (int64_t i = 0; i < c->rows; i++) {
        const float angle = (float)(x[i * c->columns] / deviation),
                    turn[2] = {cosf(angle), sinf(angle)};
        double wave[2] = {1, 0};
        for (int f = 0; f < FREQUENCIES; f++) {
            const double real = wave[0] * turn[0] - wave[1] * turn[1];
            sums[f][1] += wave[1] = wave[0] * turn[1] + wave[1] * turn[0];
            sums[f][0] += wave[0] = real;
        }
    }
    for (int f = 0; f < FREQUENCIES; f++)
        c->departures[candidate] +=
            (sbi_square(sums[f][0] - (double)c->rows * exp(-sbi_square(f + 1) / 2)) +
             sbi_square(sums[f][1])) /
            (double)c->rows;
    return SBDM_OK;
}

static sbdm_status_t examine(sbdm_context_t *context, const sbi_population_t *p, candidates_t *c) {
    const int64_t d = c->columns = p->columns;
    double *weights = sbi_scratch(context, p->count, sizeof *weights), total = 0, squares = 0;
    if (!weights)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t i = 0; i < p->count; i++) {
        total += weights[i] = p->held_out[i] ? 0 : p->weights[i];
        squares += sbi_square(weights[i]);
    }
    c->rows = sbi_clamp((int64_t)(total * total / fmax(squares, DBL_MIN) + 0.5), 1, MOST_ROWS);
    sbi_population_t sample;
    SBI_TRY(sbi_population_sample(context, p, total > 0 ? weights : p->weights, c->rows, &sample));
    c->axes = sbi_scratch(context, (d + 2 * c->rows + 4) * d, sizeof(double));
    if (!c->axes)
        return SBDM_OUT_OF_MEMORY;
    c->points[0] = c->axes + d * d;
    c->points[1] = c->points[0] + c->rows * d;
    c->departures = c->points[1] + c->rows * d;
    c->deviations = c->departures + 2 * d;
    sbi_widen(c->rows * d, sample.rows, c->points[0]);
    sbi_add_gram(c->rows, d, c->points[0], c->axes);
    SBI_TRY(sbi_eigen(context, d, c->axes, c->deviations));
    sbi_dgemm(SBI_PLAIN, SBI_TRANSPOSED, c->rows, d, d, c->points[0], c->axes, c->points[1]);
    return sbi_parallel(context, true, 2 * d, score, c);
}

/* At its own end, the view gives the candidate with a variance of 1. `work` has two rows. */
static void write_view(const sbi_frame_t *frame, const candidates_t *c, int end, int64_t candidate,
                       double *work, float *view) {
    const int64_t d = c->columns;
    const double *variances = end ? frame->end_variances : frame->start_variances;
    for (int64_t k = 0; k < d; k++)
        work[k] = candidate < d ? k == candidate : c->axes[(candidate - d) * d + k];
    sbi_frame_enter(frame, work, view, work + d);
    for (int64_t k = 0; k < d; k++)
        view[k] *= (float)(sqrt(variances[k]) / c->deviations[candidate]);
}

static bool is_new(int64_t d, const float *views, int64_t count) {
    const float *view = views + count * d;
    for (const float *other = views; other < view; other += d) {
        double product = 0, squares[2] = {0};
        for (int64_t k = 0; k < d; k++) {
            product += view[k] * other[k];
            squares[0] += view[k] * view[k];
            squares[1] += other[k] * other[k];
        }
        if (sbi_square(product) >= sbi_square(MOST_LIKENESS) * squares[0] * squares[1])
            return false;
    }
    return true;
}

sbdm_status_t sbi_find_views(sbdm_context_t *context, const sbi_segment_t *segment, float *views,
                             int64_t *count) {
    const int64_t d = segment->dimension;
    *count = 0;
    candidates_t ends[2];
    double *work = sbi_scratch(context, 2 * d, sizeof *work);
    if (!work)
        return SBDM_OUT_OF_MEMORY;
    for (int end = 0; end < 2; end++)
        SBI_TRY(examine(context, &segment->populations[end], &ends[end]));
    while (*count < SBI_MOST_VIEWS) {
        int64_t best = 0;
        for (int64_t k = 1; k < 4 * d; k++)
            best = ends[k % 2].departures[k / 2] > ends[best % 2].departures[best / 2] ? k : best;
        candidates_t *c = &ends[best % 2];
        if (c->departures[best / 2] < SIGNIFICANT)
            break;
        c->departures[best / 2] = 0;
        write_view(&segment->frames[DFM_FORWARD], c, (int)(best % 2), best / 2, work,
                   views + *count * d);
        *count += is_new(d, views, *count);
    }
    return SBDM_OK;
}
