/* Expectation–maximisation on standardised columns. The number of components grows for as long as
 * held-out rows gain from it. */
#include "core/moments.h"
#include "core/sized.h"
#include "data/split.h"
#include "linalg/product.h"
#include "linalg/symmetric.h"
#include "mixture/mixture_private.h"
#include "random/noise.h"

#include <math.h>
#include <string.h>

enum {
    BLOCK_ROWS = 1024,
    MOST_CHOSEN = 28,
    MOST_MISSES = 2, /* larger counts in a row that gain nothing */
    MOST_COMPONENTS = 4096,
};

static const sbdm_mixture_options_t DEFAULTS = {
    .size = sizeof DEFAULTS, .max_iterations = 100, .tolerance = 1e-3, .explicit_zeros = 1};

/* Each covariance gains this much variance, and the scatter of one more row, so none collapses. */
static const double RIDGE = 1e-6, PRIOR_SCATTER = 0.01;
static const double LEAST_SHARE = 1e-8;

/* More components must gain this many times the tolerance, on this share of the rows. */
static const double GAIN_TOLERANCES = 10, HELD_OUT_SHARE = 0.15;

typedef struct {
    int64_t count;
    double *weights, *means, *covariances;
} parameters_t;

typedef struct {
    sbdm_context_t *context;
    sbdm_mixture_options_t options;
    int64_t d;
    sbi_moments_t *columns;
    double *rows;   /* standardised: those for training, then those held out */
    double *shares; /* a run of rows for each component */
    double *centred, *whitened, *root, *values;
    int64_t iterations;
} em_t;

void sbdm_mixture_options_init(sbdm_mixture_options_t *options, size_t size) {
    sbi_sized_init(options, size, &DEFAULTS, sizeof DEFAULTS);
}

static sbdm_status_t score_component(const em_t *em, const parameters_t *p, int64_t k,
                                     const double *rows, int64_t n, double *scores) {
    const int64_t d = em->d;
    double log_height;
    memcpy(em->root, p->covariances + k * d * d, (size_t)(d * d) * sizeof(double));
    SBI_TRY(sbi_precision_root(em->context, d, em->root, em->values, &log_height));
    log_height += log(p->weights[k]);
    for (int64_t first = 0; first < n; first += BLOCK_ROWS) {
        const int64_t count = sbi_min(BLOCK_ROWS, n - first);
        for (int64_t i = 0; i < count; i++)
            for (int64_t j = 0; j < d; j++)
                em->centred[i * d + j] = rows[(first + i) * d + j] - p->means[k * d + j];
        sbi_dgemm(SBI_PLAIN, SBI_TRANSPOSED, count, d, d, em->centred, em->root, em->whitened);
        for (int64_t i = 0; i < count; i++)
            scores[first + i] =
                log_height - 0.5 * sbi_dot(d, em->whitened + i * d, em->whitened + i * d);
    }
    return SBDM_OK;
}

/* Fills the shares, and gives the mean log-likelihood. */
static sbdm_status_t expect(const em_t *em, const parameters_t *p, const double *rows, int64_t n,
                            double *likelihood) {
    for (int64_t k = 0; k < p->count; k++)
        SBI_TRY(score_component(em, p, k, rows, n, em->shares + k * n));
    *likelihood = 0;
    for (int64_t i = 0; i < n; i++) {
        double peak = -INFINITY, total = 0;
        for (int64_t k = 0; k < p->count; k++)
            peak = fmax(peak, em->shares[k * n + i]);
        for (int64_t k = 0; k < p->count; k++)
            total += em->shares[k * n + i] =
                exp(fmax(em->shares[k * n + i] - peak, -SBI_NEGLIGIBLE_NATS));
        for (int64_t k = 0; k < p->count; k++)
            em->shares[k * n + i] /= total;
        *likelihood += (peak + log(total)) / (double)n;
    }
    return SBDM_OK;
}

static void maximise(const em_t *em, const parameters_t *p, int64_t k, int64_t n) {
    const int64_t d = em->d;
    const double *shares = em->shares + k * n;
    double *mean = memset(p->means + k * d, 0, (size_t)d * sizeof(double)), total = LEAST_SHARE;
    double *covariance = memset(p->covariances + k * d * d, 0, (size_t)(d * d) * sizeof(double));
    for (int64_t i = 0; i < n; i++)
        total += shares[i];
    sbi_add_row_product(n, d, shares, em->rows, mean);
    for (int64_t j = 0; j < d; j++)
        mean[j] /= total;
    for (int64_t i = 0, held = 0; i < n; i++) {
        if (shares[i] > LEAST_SHARE) {
            const double root = sqrt(shares[i] / total);
            for (int64_t j = 0; j < d; j++)
                em->centred[held * d + j] = root * (em->rows[i * d + j] - mean[j]);
            held++;
        }
        if (held == BLOCK_ROWS || (i + 1 == n && held > 0)) {
            sbi_add_gram(held, d, em->centred, covariance);
            held = 0;
        }
    }
    for (int64_t j = 0; j < d; j++)
        covariance[j * d + j] += RIDGE + (p->count > 1 ? PRIOR_SCATTER / (total + 1) : 0);
    p->weights[k] = total / (double)n;
}

/* The seeding of k-means++: each seed is drawn by squared distance from those before. Every row
 * starts with its nearest. `distances` holds two values for each row. */
static void seed_shares(const em_t *em, int64_t count, int64_t n, double *distances) {
    double *cumulative = distances + n;
    memset(em->shares, 0, (size_t)(count * n) * sizeof(double));
    for (int64_t k = 0; k < count; k++) {
        uint32_t bits[2];
        sbi_kernels(em->context->isa)
            ->random_bits(sbi_counter(em->options.seed, SBI_STREAM_WEIGHTS, k, count), 1, 2, bits);
        const double *seed =
            em->rows + (k ? sbi_pick(cumulative, n, bits) : sbi_uniform_index(bits, n)) * em->d;
        for (int64_t i = 0; i < n; i++) {
            double square = 0;
            for (int64_t j = 0; j < em->d; j++)
                square += sbi_square(em->rows[i * em->d + j] - seed[j]);
            if (k == 0 || square < distances[i]) {
                distances[i] = square;
                for (int64_t other = 0; other <= k; other++)
                    em->shares[other * n + i] = other == k;
            }
            cumulative[i] = distances[i];
        }
        sbi_accumulate(n, cumulative);
    }
}

/* From the shares of the first n rows, until the likelihood settles. */
static sbdm_status_t iterate(em_t *em, const parameters_t *p, int64_t n) {
    double before = -INFINITY, likelihood;
    for (int64_t iteration = 1;; iteration++) {
        for (int64_t k = 0; k < p->count; k++)
            maximise(em, p, k, n);
        SBI_TRY(expect(em, p, em->rows, n, &likelihood));
        SBI_TRY(sbi_progress(em->context, SBDM_STAGE_TRAINING, ++em->iterations,
                             (double)iteration / (double)em->options.max_iterations, -likelihood));
        if (likelihood - before < em->options.tolerance || iteration == em->options.max_iterations)
            return SBDM_OK;
        before = likelihood;
    }
}

static sbdm_status_t fit_count(em_t *em, int64_t count, int64_t n, parameters_t *p) {
    double *arrays = sbi_scratch(em->context, count * (1 + em->d + em->d * em->d), sizeof *arrays);
    double *distances = sbi_scratch(em->context, 2 * n, sizeof *distances);
    if (!arrays || !distances)
        return SBDM_OUT_OF_MEMORY;
    *p = (parameters_t){count, arrays, arrays + count, arrays + count * (1 + em->d)};
    seed_shares(em, count, n, distances);
    return iterate(em, p, n);
}

static sbdm_status_t choose(em_t *em, int64_t trained, int64_t n, parameters_t *best) {
    double best_likelihood = -INFINITY, likelihood = 0;
    for (int64_t count = 1, misses = 0;
         misses < MOST_MISSES && count <= sbi_min(MOST_CHOSEN, trained);
         count += sbi_max(1, count / 2)) {
        parameters_t p;
        SBI_TRY(fit_count(em, count, trained, &p));
        if (n > trained)
            SBI_TRY(expect(em, &p, em->rows + trained * em->d, n - trained, &likelihood));
        misses++;
        if (count == 1 || likelihood > best_likelihood + GAIN_TOLERANCES * em->options.tolerance) {
            best_likelihood = likelihood;
            *best = p;
            misses = 0;
        }
    }
    SBI_TRY(expect(em, best, em->rows, n, &likelihood));
    return iterate(em, best, n);
}

static double unit_of(const em_t *em, int64_t j) {
    return em->columns[j].squares > 0 ? sqrt(em->columns[j].squares / em->columns[j].count) : 1;
}

static sbdm_status_t standardise(em_t *em, const sbdm_input_t *data, sbi_split_t split) {
    for (int64_t i = 0; i < data->rows; i++)
        for (int64_t j = 0; j < em->d; j++)
            sbi_moments_add(&em->columns[j], sbi_element(data, i, j));
    for (int64_t j = 0; j < em->d; j++) {
        const double unit = unit_of(em, j);
        if (!(unit < 1e150))
            return SBI_REFUSE(em->context, "the data's variance overflows");
        for (int64_t i = 0; i < data->rows; i++) {
            const int64_t row = !split.training.rows ? i
                                : i < split.training.count
                                    ? split.training.rows[i]
                                    : split.validation.rows[i - split.training.count];
            em->rows[i * em->d + j] = (sbi_element(data, row, j) - em->columns[j].mean) / unit;
        }
    }
    return SBDM_OK;
}

static sbdm_status_t fit(em_t *em, const sbdm_input_t *data, sbdm_mixture_t **mixture) {
    sbdm_context_t *context = em->context;
    const int64_t n = data->rows, d = em->d, given = em->options.components;
    sbi_split_t split = {0};
    if (!given)
        SBI_TRY(sbi_split(context, &(sbi_joined_t){.cells = {{.view = data}}}, &(sbdm_rows_t){0},
                          HELD_OUT_SHARE, &split));
    em->columns = sbi_scratch(context, d, sizeof *em->columns);
    em->rows = sbi_scratch(context, n * d, sizeof(double));
    em->shares = sbi_scratch(context, n * (given ? given : MOST_CHOSEN), sizeof(double));
    em->centred = sbi_scratch(context, (2 * (int64_t)BLOCK_ROWS + d + 2) * d, sizeof(double));
    if (!em->columns || !em->rows || !em->shares || !em->centred)
        return SBDM_OUT_OF_MEMORY;
    em->whitened = em->centred + BLOCK_ROWS * d;
    em->root = em->whitened + BLOCK_ROWS * d;
    em->values = em->root + d * d;
    SBI_TRY(standardise(em, data, split));
    parameters_t p = {0};
    SBI_TRY(given ? fit_count(em, given, n, &p) : choose(em, split.training.count, n, &p));
    for (int64_t i = 0; i < p.count * d; i++) {
        p.means[i] = em->columns[i % d].mean + unit_of(em, i % d) * p.means[i];
        for (int64_t j = 0; j < d; j++)
            p.covariances[i * d + j] *= unit_of(em, i % d) * unit_of(em, j);
    }
    const sbdm_input_t weights = sbdm_input_f64(p.weights, p.count, 1),
                       means = sbdm_input_f64(p.means, p.count, d);
    const sbdm_input_t covariances = sbdm_input_f64(p.covariances, p.count * d, d);
    return sbdm_mixture_create(context, &weights, &means, &covariances, mixture);
}

sbdm_status_t sbdm_mixture_fit(sbdm_context_t *context, const sbdm_input_t *data,
                               const sbdm_mixture_options_t *options, sbdm_mixture_t **mixture) {
    if (mixture)
        *mixture = NULL;
    em_t em = {.context = context};
    SBI_TRY(sbi_require(context, "mixture", mixture));
    SBI_TRY(sbi_read_options(context, "options", options, &DEFAULTS, &em.options,
                             &em.options.explicit_zeros));
    SBI_TRY(sbi_check_input(context, "data", data, SBI_ANY, SBI_ANY));
    SBI_TRY(sbi_check_integer(context, "the number of columns", data->columns, 1, SBI_MAX_ORDER));
    SBI_TRY(sbi_check_integer(context, "components", em.options.components, 0,
                              sbi_min(MOST_COMPONENTS, data->rows)));
    SBI_TRY(sbi_check_integer(context, "max_iterations", em.options.max_iterations, 1, INT32_MAX));
    SBI_TRY(sbi_check_real(context, "tolerance", em.options.tolerance, 0, 1));
    em.options.seed = sbi_take_seed(context, em.options.seed, 0);
    em.d = data->columns;
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark, fit(&em, data, mixture));
}
