#include "model/imputer/factors.h"

#include "linalg/product.h"
#include "linalg/symmetric.h"
#include "random/noise.h"

#include <math.h>
#include <string.h>

enum {
    CELLS_PER_FACTOR = 30, /* that a column needs, on average */
    PARTS = 8,             /* of the rows, whatever the threads, so that the sums have one order */
    LEAST_ITERATIONS = 15,
    MOST_ITERATIONS = 100,
    WORK = 1 << 23, /* cells visited, which is about a second */
};

/* Keeps the float32 updates stable, and leaves the network a spread that it can correct. */
static const double LEAST_VARIANCE = 1e-3;

/* In nats a cell. EM then only drifts among models that predict alike. */
static const double LEAST_GAIN = 1e-4;

typedef struct {
    float mean[SBI_FACTORS];
    float covariance[SBI_FACTORS][SBI_FACTORS];
} belief_t;

/* One column's sums over the rows in which it is known. */
typedef struct {
    double factors[SBI_FACTORS][SBI_FACTORS];
    double products[SBI_FACTORS];
    double squares;
    double count;
} sums_t;

/* Gives the number's variance, and writes its mean and its covariance with the factors. */
static float predict(const belief_t *b, const sbi_loading_t *loading, float *mean,
                     float shared[SBI_FACTORS]) {
    float sums[SBI_FACTORS] = {0}, variance = 0;
    *mean = 0;
    for (int i = 0; i < SBI_FACTORS; i++)
        for (int j = 0; j < SBI_FACTORS; j++)
            sums[j] += loading->weights[i] * b->covariance[i][j];
    for (int i = 0; i < SBI_FACTORS; i++) {
        variance += loading->weights[i] * sums[i];
        *mean += loading->weights[i] * b->mean[i];
    }
    memcpy(shared, sums, sizeof sums);
    return loading->variance + (variance > 0 ? variance : 0);
}

/* Kalman's update, one known number at a time. Unless it is NULL, `misfit` gains minus the log of
 * their density, up to a constant. */
static void infer(const sbi_loading_t *loadings, int64_t count, const uint8_t *roles,
                  const float *latent, belief_t *b, double *misfit) {
    *b = (belief_t){0};
    for (int i = 0; i < SBI_FACTORS; i++)
        b->covariance[i][i] = 1;
    for (int64_t k = 0; k < count; k++) {
        if (roles[k] != SBI_KNOWN)
            continue;
        float mean, shared[SBI_FACTORS];
        const float precision = 1 / predict(b, &loadings[k], &mean, shared);
        if (misfit)
            *misfit += (sbi_square(latent[k] - mean) * precision - logf(precision)) / 2;
        for (int i = 0; i < SBI_FACTORS; i++) {
            b->mean[i] += shared[i] * precision * (latent[k] - mean);
            for (int j = 0; j < SBI_FACTORS; j++)
                b->covariance[i][j] -= shared[i] * precision * shared[j];
        }
    }
}

void sbi_guess(const sbi_loading_t *loadings, int64_t count, const uint8_t *roles, float *latent,
               float *spreads) {
    const bool informed = loadings && memchr(roles, SBI_KNOWN, (size_t)count);
    belief_t belief;
    if (informed)
        infer(loadings, count, roles, latent, &belief, NULL);
    for (int64_t k = 0; k < count; k++) {
        spreads[k] = 1;
        latent[k] = roles[k] == SBI_KNOWN ? latent[k] : 0;
        if (!informed || roles[k] != SBI_DRAWN)
            continue;
        float shared[SBI_FACTORS], total = loadings[k].variance;
        for (int i = 0; i < SBI_FACTORS; i++)
            total += loadings[k].weights[i] * loadings[k].weights[i];
        spreads[k] = sqrtf(predict(&belief, &loadings[k], &latent[k], shared) / total);
    }
}

/* The sums after the last column's are those of every row, with the misfit for squares. */
static void add_row(const sbi_loading_t *loadings, int64_t count, const float *latent,
                    const uint8_t *roles, sums_t *sums) {
    belief_t b;
    double moments[SBI_FACTORS][SBI_FACTORS];
    infer(loadings, count, roles, latent, &b, &sums[count].squares);
    for (int i = 0; i < SBI_FACTORS; i++)
        for (int j = 0; j < SBI_FACTORS; j++)
            moments[i][j] = b.covariance[i][j] + b.mean[i] * b.mean[j];
    for (int64_t k = 0; k <= count; k++) {
        if (k < count && roles[k] != SBI_KNOWN)
            continue;
        const double value = k < count ? latent[k] : 0;
        for (int i = 0; i < SBI_FACTORS; i++) {
            for (int j = 0; j < SBI_FACTORS; j++)
                sums[k].factors[i][j] += moments[i][j];
            sums[k].products[i] += value * b.mean[i];
        }
        sums[k].squares += value * value;
        sums[k].count += 1;
    }
}

typedef struct {
    int64_t rows;
    int64_t count;
    const float *latent;
    const uint8_t *roles;
    const sbi_loading_t *loadings;
    sums_t *sums; /* count + 1 for each part */
} job_t;

static sbdm_status_t add_part(void *argument, int64_t part, int worker) {
    (void)worker;
    const job_t *job = argument;
    const int64_t count = job->count;
    sums_t *sums = memset(job->sums + part * (count + 1), 0, (size_t)(count + 1) * sizeof *sums);
    for (int64_t i = part * job->rows / PARTS; i < (part + 1) * job->rows / PARTS; i++)
        add_row(job->loadings, count, job->latent + i * count, job->roles + i * count, sums);
    return SBDM_OK;
}

/* Leaves the sums in the first part's. */
static sbdm_status_t expect(sbdm_context_t *context, job_t *job) {
    SBI_TRY(sbi_parallel(context, true, PARTS, add_part, job));
    const int64_t length = (job->count + 1) * (int64_t)(sizeof(sums_t) / sizeof(double));
    double *sums = (double *)job->sums;
    for (int64_t part = 1; part < PARTS; part++)
        sbi_add_row_product(1, length, &(double){1}, sums + part * length, sums);
    return SBDM_OK;
}

/* Each column has one more row, of pure noise, which keeps a seldom seen one near that. The
 * loadings then take in the root of the factors' own moments, which spares EM a long crawl to their
 * scale. */
static sbdm_status_t maximise(sbdm_context_t *context, int64_t count, sums_t *sums,
                              sbi_loading_t *loadings) {
    double variances[SBI_FACTORS], (*axes)[SBI_FACTORS] = sums[count].factors;
    SBI_TRY(sbi_eigen(context, SBI_FACTORS, axes[0], variances));
    for (int64_t k = 0; k < count; k++) {
        double weights[SBI_FACTORS];
        memcpy(weights, sums[k].products, sizeof weights);
        for (int i = 0; i < SBI_FACTORS; i++)
            sums[k].factors[i][i] += 1;
        if (!sbi_cholesky(SBI_FACTORS, sums[k].factors[0]))
            continue;
        sbi_cholesky_solve(SBI_FACTORS, sums[k].factors[0], 1, weights);
        const double left = sums[k].squares + 1 - sbi_dot(SBI_FACTORS, weights, sums[k].products);
        loadings[k].variance = (float)fmax(left / (sums[k].count + 1), LEAST_VARIANCE);
        for (int i = 0; i < SBI_FACTORS; i++) {
            const double weight = sbi_dot(SBI_FACTORS, weights, axes[i]) *
                                  sqrt(fmax(variances[i], 0) / sums[count].count);
            loadings[k].weights[i] = fabs(weight) > 1e-9 ? (float)weight : 0;
        }
    }
    return SBDM_OK;
}

sbdm_status_t sbi_fit_factors(sbdm_context_t *context, int64_t rows, int64_t count,
                              const float *latent, const uint8_t *roles, sbi_loading_t *loadings) {
    sums_t *sums = sbi_scratch(context, PARTS * (count + 1), sizeof *sums);
    if (!sums)
        return SBDM_OUT_OF_MEMORY;
    int64_t cells = 0;
    for (int64_t i = 0; i < rows * count; i++)
        cells += roles[i] == SBI_KNOWN;
    const int64_t rank = sbi_min(sbi_min(count - 1, SBI_FACTORS), cells / count / CELLS_PER_FACTOR);
    for (int64_t k = 0; k < count; k++) {
        loadings[k] = (sbi_loading_t){.variance = 1};
        for (int64_t i = 0; i < rank; i++)
            loadings[k].weights[i] =
                (float)(sbi_hashed_uniform((uint64_t)(k * SBI_FACTORS + i + 1)) - 0.5) / 2;
    }
    const int64_t iterations =
        rank > 0 ? sbi_clamp(WORK / cells, LEAST_ITERATIONS, MOST_ITERATIONS) : 0;
    double misfit = INFINITY;
    for (int64_t iteration = 1; iteration <= iterations; iteration++) {
        SBI_TRY(expect(context, &(job_t){rows, count, latent, roles, loadings, sums}));
        if (iteration > LEAST_ITERATIONS &&
            misfit - sums[count].squares < LEAST_GAIN * (double)cells)
            break;
        misfit = sums[count].squares;
        SBI_TRY(maximise(context, count, sums, loadings));
        SBI_TRY(sbi_progress(context, SBDM_STAGE_TABLE, iteration,
                             (double)iteration / (double)iterations, 0));
    }
    return SBDM_OK;
}
