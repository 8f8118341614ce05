/* Any σ has a drift that joins the snapshots, but only the true one has a drift that is the same at
 * all times. Along an axis, with the mean's own path taken out, the Fokker–Planck equation says
 *
 *     d E[φ] / dt = Cov(φ′, b) + (σ²/2) E[φ″]
 *
 * for any φ. With b a sum of the φ′, that is linear in σ² and in b's coefficients, which are
 * projected out. Both sides have sampling noise, which would bias least squares, so each half of
 * the points is the other's instrument. */
#include "bridge/fit/snapshots/sigma.h"

#include "core/strata.h"
#include "data/directions.h"
#include "linalg/product.h"
#include "linalg/symmetric.h"
#include "random/noise.h"

#include <float.h>

enum {
    TESTS = 5, /* z²/2, and cos(ωz)/ω² and sin(ωz)/ω² at ω = 1 and 2 */
    MOST_AXES = 32,
    QUANTILES = 256,
    LEAST_ROWS = 32,
    MOST_ROWS = 4096,
    GRID = 240,
    MOST_EQUATIONS = TESTS * (SBI_MOST_TIMES - 1),
};

static const double ASSUMED_SHARE = 0.1; /* of the variance, in the longest segment's noise */

/* The assumption is a normal prior on log σ² of this deviation, and the search spans three. */
static const double PRIOR_DEVIATION = 2;

/* Keeps the whitening from blowing up tests that hardly differ, as on a few sharp clusters. */
static const double RIDGE = 0.003;

static const double LEAST_VARIANCE = 1e-10; /* of the largest; less is rounding */

double sbi_assumed_sigma(int64_t count, const sbi_snapshot_t *s) {
    double variance = 0, longest = 0;
    for (int64_t k = 0; k < count; k++) {
        variance += s[k].population.variance / (double)count;
        longest = k ? fmax(longest, s[k].time - s[k - 1].time) : 0;
    }
    return (variance > 0 ? sqrt(ASSUMED_SHARE * variance) : 1) / sqrt(longest);
}

typedef struct {
    double means[TESTS];
    double curvatures[TESTS];
    double gram[TESTS * TESTS]; /* the covariance of the slopes */
} moments_t;

/* Half of a snapshot's points, along one axis. */
typedef struct {
    double rows;
    double variance;
    moments_t moments;
    double quantiles[QUANTILES];
} projection_t;

typedef struct {
    sbdm_context_t *context;
    int64_t count;
    const sbi_snapshot_t *snapshots;
    int64_t axes;
    projection_t *projections; /* by axis, half and snapshot */
    /* Of the estimating equation, by residual: Σ (constant − σ² slope) = 0. */
    int64_t terms;
    double *constants;
    double *slopes;
    double leftover; /* the squared changes that no drift explains, less their sampling noise */
} job_t;

static moments_t moments_of(int64_t count, const double *values) {
    moments_t m = {.means = {0}};
    double centres[TESTS] = {0};
    for (const double *z = values; z < values + count; z++) {
        const double c = cosf((float)*z), s = sinf((float)*z), c2 = c * c - s * s, s2 = 2 * s * c;
        const double tests[TESTS] = {*z * *z / 2, c, s, c2 / 4, s2 / 4},
                     slopes[TESTS] = {*z, -s, c, -s2 / 2, c2 / 2},
                     curvatures[TESTS] = {1, -c, -s, -c2, -s2};
        for (int e = 0; e < TESTS; e++) {
            m.means[e] += tests[e] / (double)count;
            m.curvatures[e] += curvatures[e] / (double)count;
            centres[e] += slopes[e] / (double)count;
            for (int f = 0; f < TESTS; f++)
                m.gram[e * TESTS + f] += slopes[e] * slopes[f];
        }
    }
    for (int at = 0; at < TESTS * TESTS; at++)
        m.gram[at] = m.gram[at] / (double)count - centres[at / TESTS] * centres[at % TESTS];
    return m;
}

/* Centres the values, and gives their variance. */
static double centre(int64_t count, double *values) {
    double mean = 0;
    for (int64_t i = 0; i < count; i++)
        mean += values[i] / (double)count;
    for (int64_t i = 0; i < count; i++)
        values[i] -= mean;
    return sbi_dot(count, values, values) / (double)count;
}

static void describe(int64_t count, double *values, projection_t *projection) {
    *projection = (projection_t){(double)count, .variance = centre(count, values)};
    projection->moments = moments_of(count, values);
    sbi_sort(count, values);
    for (int64_t k = 0; k < QUANTILES; k++)
        projection->quantiles[k] = values[(2 * k + 1) * count / ((int64_t)2 * QUANTILES)];
}

/* The law half way between two, with the mean of their variances. */
static moments_t midway(const projection_t ends[2]) {
    double values[QUANTILES];
    for (int k = 0; k < QUANTILES; k++)
        values[k] = ends[0].quantiles[k] + ends[1].quantiles[k];
    const double scale = sqrt((ends[0].variance + ends[1].variance) / 2 /
                              fmax(centre(QUANTILES, values), LEAST_VARIANCE));
    for (int k = 0; k < QUANTILES; k++)
        values[k] *= scale;
    return moments_of(QUANTILES, values);
}

/* Centred points. Half of the distinct ones go to the back, from place `split` on. */
static sbdm_status_t sample(sbdm_context_t *context, const sbi_snapshot_t *s, double **points,
                            int64_t *count, int64_t *split) {
    const sbi_population_t *p = &s->population;
    const int64_t d = p->columns;
    *count = sbi_min(p->count, sbi_min(MOST_ROWS, sbi_direction_rows(d)));
    int64_t *places = sbi_scratch(context, *count, sizeof *places), back = *count;
    if (!places || !(*points = sbi_scratch(context, *count * d, sizeof **points)))
        return SBDM_OUT_OF_MEMORY;
    sbi_spread_over_mass(p->count, p->weights, *count, places);
    *split = 0;
    for (int64_t i = 0; i < *count; i++) {
        double *row = *points + (sbi_mix((uint64_t)places[i] + 1) % 2 ? --back : (*split)++) * d;
        sbi_population_centre(p, p->conditions, places[i], row);
        for (int64_t k = 0; k < d; k++) {
            const double fence = s->fences ? s->fences[k] : INFINITY;
            row[k] = fmax(-fence, fmin(sbi_element(&s->points, places[i], k) - row[k], fence));
        }
    }
    return SBDM_OK;
}

static sbdm_status_t add_gram(const job_t *job, int64_t k, double *gram, double *rows,
                              bool *enough) {
    double *points;
    int64_t count, split;
    SBI_TRY(sample(job->context, &job->snapshots[k], &points, &count, &split));
    sbi_add_gram(count, job->snapshots->points.columns, points, gram);
    *rows += (double)count;
    *enough &= 2 * sbi_min(split, count - split) >= LEAST_ROWS;
    return SBDM_OK;
}

static sbdm_status_t project_snapshot(const job_t *job, int64_t k, const double *axes) {
    double *points;
    int64_t count, split;
    SBI_TRY(sample(job->context, &job->snapshots[k], &points, &count, &split));
    double *along = sbi_scratch(job->context, job->axes * count, sizeof *along);
    if (!along)
        return SBDM_OUT_OF_MEMORY;
    sbi_dgemm(SBI_PLAIN, SBI_TRANSPOSED, job->axes, count, job->snapshots->points.columns, axes,
              points, along);
    for (int64_t axis = 0; axis < job->axes; axis++, along += count) {
        describe(split, along, &job->projections[2 * axis * job->count + k]);
        describe(count - split, along + split, &job->projections[(2 * axis + 1) * job->count + k]);
    }
    return SBDM_OK;
}

/* A row for each equation: the drift's terms, the noise's, and the change. */
enum {
    NOISE = TESTS,
    CHANGE,
    WIDTH
};

/* By Simpson's rule in time, which is in units of the whole course. */
static void write_equations(const job_t *job, const projection_t *projections,
                            const double *whitening, double *equations) {
    const sbi_snapshot_t *s = job->snapshots;
    for (int64_t k = 0; k + 1 < job->count; k++) {
        const moments_t *a = &projections[k].moments, *b = &projections[k + 1].moments,
                        m = midway(projections + k);
        const double sixth = (s[k + 1].time - s[k].time) / (s[job->count - 1].time - s->time) / 6,
                     weight = 1 / sqrt(1 / projections[k].rows + 1 / projections[k + 1].rows);
        double raw[TESTS][WIDTH];
        for (int e = 0; e < TESTS; e++) {
            for (int f = 0, at = e * TESTS; f < TESTS; f++, at++)
                raw[e][f] = weight * sixth * (a->gram[at] + 4 * m.gram[at] + b->gram[at]);
            raw[e][NOISE] =
                weight * sixth * (a->curvatures[e] + 4 * m.curvatures[e] + b->curvatures[e]) / 2;
            raw[e][CHANGE] = weight * (b->means[e] - a->means[e]);
        }
        sbi_dgemm(SBI_PLAIN, SBI_PLAIN, TESTS, WIDTH, TESTS, whitening, raw[0],
                  equations + k * TESTS * WIDTH);
    }
}

/* Gram–Schmidt, which leaves in the last two columns what no drift explains. */
static void project_out_drift(int64_t count, double *equations) {
    for (int term = 0; term < TESTS; term++) {
        double products[WIDTH] = {0};
        for (const double *row = equations; row < equations + count * WIDTH; row += WIDTH)
            sbi_add_row_product(1, WIDTH, row + term, row, products);
        for (double *row = equations; row < equations + count * WIDTH; row += WIDTH)
            for (int k = term + 1; k < WIDTH; k++)
                row[k] -= row[term] * products[k] / (products[term] + DBL_EPSILON);
    }
}

/* `noise` is what the assumed σ² adds over the course, as a share of the axis's variance. */
static sbdm_status_t add_axis(job_t *job, const projection_t *projections, double noise) {
    double whitening[TESTS * TESTS] = {0}, values[TESTS], halves[2][MOST_EQUATIONS * WIDTH];
    const int64_t count = TESTS * (job->count - 1);
    for (const projection_t *v = projections; v < projections + 2 * job->count; v++)
        sbi_add_row_product(1, (int64_t)TESTS * TESTS, &(double){0.5 / (double)job->count},
                            v->moments.gram, whitening);
    SBI_TRY(sbi_eigen(job->context, TESTS, whitening, values));
    for (int at = 0; at < TESTS * TESTS; at++)
        whitening[at] /= sqrt(fabs(values[at / TESTS]) + RIDGE);
    for (int half = 0; half < 2; half++) {
        write_equations(job, projections + half * job->count, whitening, halves[half]);
        project_out_drift(count, halves[half]);
    }
    for (int64_t e = 0; e < count; e++, job->terms++) {
        const double *a = halves[0] + e * WIDTH, *b = halves[1] + e * WIDTH;
        job->constants[job->terms] = noise * (a[NOISE] * b[CHANGE] + b[NOISE] * a[CHANGE]);
        job->leftover += a[CHANGE] * b[CHANGE];
        job->slopes[job->terms] = 2 * noise * noise * a[NOISE] * b[NOISE];
    }
    return SBDM_OK;
}

/* The equation's sum over its own deviation is about standard normal at the true σ, however badly
 * the model fits. Gives the most probable log of σ² over the assumed one. */
static double best_log_ratio(const job_t *job) {
    double best = 0, least = INFINITY;
    for (int k = 0; k <= GRID; k++) {
        const double prior = 3 * (2.0 * k / GRID - 1), ratio = exp(PRIOR_DEVIATION * prior);
        double sum = 0, squares = DBL_MIN;
        for (int64_t e = 0; e < job->terms; e++) {
            const double term = job->constants[e] - ratio * job->slopes[e];
            sum += term;
            squares += term * term;
        }
        const double cost = sum * sum / squares + prior * prior;
        best = cost < least ? PRIOR_DEVIATION * prior : best;
        least = fmin(least, cost);
    }
    return best;
}

/* Where cells divide, or the drift changes with time, no σ explains those changes, and the best
 * one means little. Gives how far to trust it, from 0 to 1. */
static double credence(const job_t *job, double ratio) {
    double unexplained = job->leftover;
    for (int64_t e = 0; e < job->terms; e++)
        unexplained += ratio * (ratio * job->slopes[e] / 2 - job->constants[e]);
    return job->leftover > 0 ? 1 - sbi_square(fmin(fmax(unexplained / job->leftover, 0), 1)) : 1;
}

sbdm_status_t sbi_estimate_sigma(sbdm_context_t *context, int64_t count,
                                 const sbi_snapshot_t *snapshots, sbi_course_t *course) {
    const int64_t d = snapshots->points.columns;
    if (count < 3)
        return SBDM_OK;
    job_t job = {context, count, snapshots,
                 .projections = sbi_scratch(context, 2 * count * MOST_AXES, sizeof(projection_t)),
                 .constants =
                     sbi_scratch(context, (int64_t)2 * MOST_AXES * MOST_EQUATIONS, sizeof(double))};
    double *gram = sbi_scratch(context, (d + 1) * d, sizeof *gram), rows = 0;
    if (!job.projections || !job.constants || !gram)
        return SBDM_OUT_OF_MEMORY;
    job.slopes = job.constants + (int64_t)MOST_AXES * MOST_EQUATIONS;
    double *values = gram + d * d;
    bool enough = true;
    sbi_mark_t mark = sbi_scratch_begin(context);
    for (int64_t k = 0; k < count; k++)
        SBI_TRY(sbi_scratch_end(context, mark, add_gram(&job, k, gram, &rows, &enough)));
    SBI_TRY(sbi_eigen(context, d, gram, values));
    while (enough && job.axes < sbi_min(d, MOST_AXES) &&
           values[d - 1 - job.axes] > LEAST_VARIANCE * values[d - 1] + DBL_MIN)
        job.axes++;
    if (job.axes == 0)
        return SBDM_OK;
    const int64_t first = d - job.axes;
    for (int64_t at = first * d; at < d * d; at++)
        gram[at] /= sqrt(values[at / d] / rows);
    for (int64_t k = 0; k < count; k++)
        SBI_TRY(sbi_scratch_end(context, mark, project_snapshot(&job, k, gram + first * d)));
    const double noise = sbi_square(course->sigma) * (snapshots[count - 1].time - snapshots->time);
    for (int64_t axis = 0; axis < job.axes; axis++)
        SBI_TRY(add_axis(&job, job.projections + 2 * axis * count,
                         noise * rows / values[first + axis]));
    const double log_ratio = best_log_ratio(&job);
    course->sigma *= exp(credence(&job, exp(log_ratio)) * log_ratio / 2);
    course->sigma_origin = DFM_SIGMA_ESTIMATED;
    return SBDM_OK;
}
