/* The candidates are the columns, the principal axes, and the fixed points of FastICA (Hyvärinen
 * 1999) from the leading axes and from random starts. Those last are fitted to four rows in five,
 * and judged on the others.  */
#include "data/directions.h"

#include "core/normal.h"
#include "linalg/product.h"
#include "linalg/symmetric.h"
#include "random/noise.h"

enum {
    MOST_VALUES = 1 << 21,
    LEAST_ROWS = 256,
    MOST_ROWS = 8192,
    MOST_JUDGED_ROWS = 2048,
    FOLDS = 5,
    /* The search keeps to the leading axes. With fewer rows for each, it would find only chance. */
    MOST_AXES = 128,
    ROWS_PER_AXIS = 10,
    POWER_ITERATIONS = 2,
    AXIS_STARTS = 8,
    STARTS = 64,
    ITERATIONS = 48,
    BLOCK_ROWS = 256,
    FREQUENCIES = 3,
};

/* Of the departure, times the rows. A normal law's has a mean of about 2, and passes this once in
 * 10,000. */
static const double SIGNIFICANT = 12;

static const double MOST_LIKENESS = 0.9; /* the correlation between two directions that are kept */

/* Of the largest variance. The points came as float32, so an axis with less has only rounding. */
static const double LEAST_VARIANCE = 1e-10;

typedef struct {
    sbdm_context_t *context;
    const sbi_direction_search_t *search;
    int64_t axes;
    int64_t starts;
    int64_t fitted_rows; /* the first; the rest are held out */
    /* Candidates past the columns, one a row: the axes, largest first, and then the starts. */
    double *vectors;
    double *along;      /* the points along those, by row */
    double *departures; /* by candidate, as are the deviations */
    double *deviations;
    double *residuals; /* with deflation, the points along each direction that is kept */
} job_t;

int64_t sbi_direction_rows(int64_t dimension) {
    return sbi_clamp(MOST_VALUES / dimension, LEAST_ROWS, MOST_ROWS);
}

/* Brings every fifth row to the end, and centres all on the others. */
static void hold_out(const job_t *job, double *means) {
    const sbi_direction_search_t *s = job->search;
    const int64_t d = s->dimension;
    for (int64_t i = 0, last = s->rows - 1; last >= job->fitted_rows; i += FOLDS - 1, last--)
        for (int64_t j = 0; j < d; j++)
            sbi_swap_entries(s->points, sizeof *s->points, i * d + j, last * d + j);
    for (int64_t i = 0; i < job->fitted_rows; i++)
        sbi_add_row_product(1, d, &(double){1 / (double)job->fitted_rows}, s->points + i * d,
                            means);
    for (int64_t i = 0; i < s->rows; i++)
        sbi_add_row_product(1, d, &(double){-1}, means, s->points + i * d);
}

static void project(const job_t *job, int64_t count, const double *vectors, double *along) {
    const sbi_direction_search_t *s = job->search;
    sbi_dgemm(SBI_PLAIN, SBI_TRANSPOSED, s->rows, count, s->dimension, s->points, vectors, along);
}

/* Standard normal, and always the same. */
static double scatter(int64_t index) {
    return sbi_normal_quantile(sbi_hashed_uniform((uint64_t)index + 1));
}

/* Writes the combinations of `basis` along which the fitted rows are white, and their projections.
 */
static sbdm_status_t whiten(job_t *job, const double *basis) {
    const int64_t k = job->axes, rows = job->fitted_rows;
    double *gram = sbi_scratch(job->context, (2 * k + 1) * k, sizeof *gram);
    if (!gram)
        return SBDM_OUT_OF_MEMORY;
    double *mixing = gram + k * k, *values = mixing + k * k;
    project(job, k, basis, job->along);
    sbi_add_gram(rows, k, job->along, gram);
    SBI_TRY(sbi_eigen(job->context, k, gram, values));
    for (int64_t i = 0; i < k && values[k - 1 - i] > LEAST_VARIANCE * values[k - 1]; i++)
        for (int64_t j = 0; j < k; j++)
            mixing[i * k + j] = gram[(k - 1 - i) * k + j] * sqrt((double)rows / values[k - 1 - i]);
    sbi_dgemm(SBI_PLAIN, SBI_PLAIN, k, job->search->dimension, k, mixing, basis, job->vectors);
    project(job, k, job->vectors, job->along);
    return SBDM_OK;
}

/* By subspace iteration, unless all are wanted. */
static sbdm_status_t find_axes(job_t *job) {
    const sbi_direction_search_t *s = job->search;
    const int64_t d = s->dimension, k = job->axes;
    double *basis = sbi_scratch(job->context, k * d, sizeof *basis);
    if (!basis)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t at = 0; at < k * d; at++)
        basis[at] = k == d ? at % (d + 1) == 0 : scatter(at);
    for (int iteration = 0; k < d && iteration < POWER_ITERATIONS; iteration++) {
        SBI_TRY(whiten(job, basis));
        sbi_dgemm(SBI_TRANSPOSED, SBI_PLAIN, k, d, s->rows, job->along, s->points, basis);
    }
    return whiten(job, basis);
}

/* Replaces each projection y with g(y), and adds up g′(y). Even starts take g = y/(1 + y²/3), which
 * finds flat and peaked laws, and odd ones y times that, which finds skewed ones. */
static void apply_contrasts(int64_t rows, double *restrict values, double *restrict slopes) {
    for (double *y = values; y < values + rows * STARTS; y += STARTS) {
        for (int64_t k = 0; k < STARTS; k += 2) {
            const double even = 1 / (1 + y[k] * y[k] / 3), odd = 1 / (1 + y[k + 1] * y[k + 1] / 3);
            slopes[k] += even * (2 * even - 1);
            slopes[k + 1] += 2 * y[k + 1] * odd * odd;
            y[k] *= even;
            y[k + 1] *= y[k + 1] * odd;
        }
    }
}

/* w ← E[z g(w·z)] − E[g′(w·z)] w, at unit length. `work` has two sets of starts, and a block. */
static void iterate(const double *white, int64_t rows, int64_t k, double *starts, double *work) {
    double slopes[STARTS] = {0}, *sums = memset(work, 0, (size_t)(STARTS * k) * sizeof *work),
           *part = sums + STARTS * k, *values = part + STARTS * k;
    for (int64_t first = 0; first < rows; first += BLOCK_ROWS) {
        const int64_t size = sbi_min(BLOCK_ROWS, rows - first);
        sbi_dgemm(SBI_PLAIN, SBI_TRANSPOSED, size, STARTS, k, white + first * k, starts, values);
        apply_contrasts(size, values, slopes);
        sbi_dgemm(SBI_TRANSPOSED, SBI_PLAIN, STARTS, k, size, values, white + first * k, part);
        sbi_add_row_product(1, STARTS * k, &(double){1}, part, sums);
    }
    for (int64_t start = 0; start < STARTS; start++) {
        double *w = starts + start * k, *next = sums + start * k;
        sbi_add_row_product(1, k, &(double){-slopes[start]}, w, next);
        const double length = sqrt(sbi_dot(k, next, next)) + 1e-150;
        for (int64_t j = 0; j < k; j++)
            w[j] = next[j] / length;
    }
}

static sbdm_status_t pursue(job_t *job) {
    const int64_t k = job->axes, d = job->search->dimension;
    double *starts = sbi_scratch(job->context, STARTS * (3 * k + BLOCK_ROWS), sizeof *starts);
    if (!starts)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t at = 0; at < STARTS * k; at++)
        starts[at] = at / k / 2 < sbi_min(AXIS_STARTS, k) ? at / k / 2 == at % k
                                                          : scatter(at) / sqrt((double)k);
    for (int iteration = 1; iteration <= ITERATIONS; iteration++) {
        iterate(job->along, job->fitted_rows, k, starts, starts + STARTS * k);
        SBI_TRY(sbi_progress(job->context, SBDM_STAGE_TABLE, iteration,
                             (double)iteration / ITERATIONS, 0));
    }
    sbi_dgemm(SBI_PLAIN, SBI_PLAIN, STARTS, d, k, starts, job->vectors, job->vectors + k * d);
    return SBDM_OK;
}

/* The points along a candidate lie `stride` apart. */
static const double *values_of(const job_t *job, int64_t candidate, int64_t *stride) {
    const int64_t d = job->search->dimension;
    *stride = candidate < d ? d : job->axes + job->starts;
    return candidate < d ? job->search->points + candidate : job->along + candidate - d;
}

/* Of values that it standardises. */
static double departure_of(const double *x, int64_t stride, int64_t rows) {
    double mean = 0, variance = 0, sums[FREQUENCIES][2] = {{0}}, departure = 0;
    for (int64_t i = 0; i < rows; i++)
        mean += x[i * stride] / (double)rows;
    for (int64_t i = 0; i < rows; i++)
        variance += sbi_square(x[i * stride] - mean) / (double)rows;
    if (variance == 0)
        return 0;
    for (int64_t i = 0; i < rows; i++) {
        const float angle = (float)((x[i * stride] - mean) / sqrt(variance)),
                    turn[2] = {cosf(angle), sinf(angle)};
        double power[2] = {1, 0};
        for (int f = 0; f < FREQUENCIES; f++) {
            const double real = power[0] * turn[0] - power[1] * turn[1];
            sums[f][1] += power[1] = power[0] * turn[1] + power[1] * turn[0];
            sums[f][0] += power[0] = real;
        }
    }
    for (int f = 0; f < FREQUENCIES; f++)
        departure += sbi_square(sums[f][0] / (double)rows - exp(-sbi_square(f + 1) / 2)) +
                     sbi_square(sums[f][1] / (double)rows);
    return departure;
}

/* Of a candidate's values. It is 0 if it could be chance. */
static double proven_departure(const job_t *job, int64_t candidate, const double *x,
                               int64_t stride) {
    const sbi_direction_search_t *s = job->search;
    const bool was_fitted = candidate >= s->dimension + job->axes;
    const int64_t first = was_fitted ? job->fitted_rows : 0,
                  step = sbi_divide_up(s->rows - first, MOST_JUDGED_ROWS),
                  rows = sbi_divide_up(s->rows - first, step);
    const double departure = departure_of(x + first * stride, step * stride, rows);
    return departure * fmin((double)rows, (double)s->rows / s->copies) >= SIGNIFICANT &&
                   departure >= s->least_departure
               ? departure
               : 0;
}

static sbdm_status_t judge(void *argument, int64_t candidate, int worker) {
    (void)worker;
    const job_t *job = argument;
    const sbi_direction_search_t *s = job->search;
    const int64_t d = s->dimension;
    int64_t stride;
    const double *x = values_of(job, candidate, &stride);
    double variance = 0, squared_length = 1;
    for (int64_t i = 0; i < s->rows; i++)
        variance += sbi_square(x[i * stride]) / (double)s->rows;
    if (candidate >= d)
        squared_length =
            sbi_dot(d, job->vectors + (candidate - d) * d, job->vectors + (candidate - d) * d);
    if (variance <= sbi_square(s->least_spread) * squared_length)
        return SBDM_OK;
    job->deviations[candidate] = sqrt(variance);
    job->departures[candidate] = proven_departure(job, candidate, x, stride);
    return SBDM_OK;
}

static bool are_alike(const job_t *job, int64_t a, int64_t b) {
    int64_t strides[2];
    const double *x = values_of(job, a, &strides[0]), *y = values_of(job, b, &strides[1]);
    double product = 0;
    for (int64_t i = 0; i < job->search->rows; i++)
        product += x[i * strides[0]] * y[i * strides[1]];
    return fabs(product) >=
           MOST_LIKENESS * (double)job->search->rows * job->deviations[a] * job->deviations[b];
}

/* Writes the next of the residuals, which are orthogonal. */
static bool adds_a_shape(const job_t *job, int64_t candidate, int64_t earlier) {
    const int64_t rows = job->search->rows;
    int64_t stride;
    const double *x = values_of(job, candidate, &stride);
    double *own = job->residuals + earlier * rows;
    for (int64_t i = 0; i < rows; i++)
        own[i] = x[i * stride];
    const double before = sbi_dot(rows, own, own);
    for (const double *other = job->residuals; other < own; other += rows)
        sbi_add_row_product(1, rows,
                            &(double){-sbi_dot(rows, own, other) / sbi_dot(rows, other, other)},
                            other, own);
    return sbi_dot(rows, own, own) > (1 - sbi_square(MOST_LIKENESS)) * before &&
           proven_departure(job, candidate, own, 1) > 0;
}

static void pick(const job_t *job, int64_t candidates, sbi_directions_t *found) {
    const int64_t d = job->search->dimension;
    int64_t picked[SBI_MOST_PROJECTIONS] = {0};
    while (found->count < SBI_MOST_PROJECTIONS) {
        int64_t best = 0, earlier = 0;
        for (int64_t k = 1; k < candidates; k++)
            best = job->departures[k] > job->departures[best] ? k : best;
        if (job->departures[best] == 0)
            return;
        found->departures[found->count] = job->departures[best];
        job->departures[best] = 0;
        while (earlier < found->count && !are_alike(job, best, picked[earlier]))
            earlier++;
        if (earlier < found->count || (job->residuals && !adds_a_shape(job, best, earlier)))
            continue;
        for (int64_t j = 0; j < d; j++)
            found->vectors[found->count * d + j] =
                (best < d ? j == best : job->vectors[(best - d) * d + j]) / job->deviations[best];
        picked[found->count++] = best;
    }
}

static sbdm_status_t search(job_t *job, sbi_directions_t *found) {
    const sbi_direction_search_t *s = job->search;
    const int64_t d = s->dimension, others = job->axes + job->starts, candidates = d + others;
    job->vectors =
        sbi_scratch(job->context, others * (d + s->rows) + 2 * candidates + d, sizeof(double));
    if (!job->vectors)
        return SBDM_OUT_OF_MEMORY;
    job->along = job->vectors + others * d;
    job->departures = job->along + others * s->rows;
    job->deviations = job->departures + candidates;
    hold_out(job, job->deviations + candidates);
    SBI_TRY(find_axes(job));
    if (job->starts > 0)
        SBI_TRY(pursue(job));
    project(job, others, job->vectors, job->along);
    SBI_TRY(sbi_parallel(job->context, true, candidates, judge, job));
    if (s->deflates && !(job->residuals = sbi_scratch(job->context, SBI_MOST_PROJECTIONS * s->rows,
                                                      sizeof(double))))
        return SBDM_OUT_OF_MEMORY;
    pick(job, candidates, found);
    return SBDM_OK;
}

sbdm_status_t sbi_find_directions(sbdm_context_t *context, const sbi_direction_search_t *s,
                                  sbi_directions_t *found) {
    *found = (sbi_directions_t){
        .vectors = sbi_scratch(context, SBI_MOST_PROJECTIONS * s->dimension, sizeof(double))};
    if (!found->vectors)
        return SBDM_OUT_OF_MEMORY;
    const int64_t axes = sbi_clamp(s->rows / ROWS_PER_AXIS, 1, sbi_min(s->dimension, MOST_AXES));
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark,
                           search(&(job_t){context, s, axes, .starts = axes > 1 ? STARTS : 0,
                                           .fitted_rows = s->rows - s->rows / FOLDS},
                                  found));
}
