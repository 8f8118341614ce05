/* Barycentres, by iterative Bregman projections (Benamou et al. 2015) in the log domain. With K the
 * kernel, histogram k has the plan diag(u_k) K diag(v_k), and an iteration is
 *
 *     u_k = a_k / K v_k,     b = d Π_k (Kᵀu_k)^{w_k},     v_k = b / Kᵀu_k.
 *
 * Plainly d = 1. Debiased, d ← √(d b / K d) (Janati, Cuturi and Gramfort 2020). */
#include "core/sized.h"
#include "sinkhorn/passes/means.h"
#include "sinkhorn/solver/marginals.h"
#include "sinkhorn/solver/policy.h"
#include "sinkhorn/solver/steps/anderson.h"

#include <inttypes.h>
#include <string.h>

static const sinkhorn_barycentre_options_t DEFAULTS = {.size = sizeof DEFAULTS};
static const int64_t DEFAULT_ITERATIONS = 10000, CACHE_BYTES = INT64_C(1) << 29;

/* An extrapolation that multiplies the error by this is rolled back. */
static const double WORSE_RATIO = 2;

/* Debiasing is a deconvolution. Past this error it mostly fits ripples that the kernel hardly sees.
 */
static const double DEBIASED_TOLERANCE = 1e-3;

/* Of the tolerance, for the scans' own errors. */
static const double SCAN_SHARE = 0.01;

typedef struct {
    sbdm_context_t *context;
    sinkhorn_barycentre_options_t options;
    sbi_problem_t problem;
    sbi_scan_t scans[2];
    int64_t count, bins[2]; /* histograms that have weight; their bins, and the barycentre's */
    double *weights;
    double *log_histograms;
    double epsilon;
    /* Each log v_k and then log d, less the columns' offsets over ε. */
    int64_t length;
    double *state, *update, *fallback, *scales;
    double *log_sums[2]; /* of each histogram, on each side */
    double *work;
    double *barycentre;
    sbi_anderson_t anderson;
} job_t;

void sinkhorn_barycentre_options_init(sinkhorn_barycentre_options_t *options, size_t size) {
    sbi_sized_init(options, size, NULL, 0);
}

static sbdm_status_t half_step(job_t *job, sinkhorn_side_t side, const double *bias, double *sums) {
    sbi_softmax_aim(&job->scans[side].softmax, job->epsilon, bias, NULL);
    return sbi_scan_means(&job->scans[side], &(sbi_means_t){.log_sums = sums});
}

/* Leaves log b in the work. */
static sbdm_status_t project(job_t *job) {
    const int64_t n = job->bins[0], m = job->bins[1];
    for (int64_t k = 0; k < job->count; k++) {
        double *rows = job->log_sums[0] + k * n;
        SBI_TRY(half_step(job, SINKHORN_SOURCE, job->state + k * m, rows));
        for (int64_t i = 0; i < n; i++)
            job->work[i] = job->log_histograms[k * n + i] - rows[i];
        SBI_TRY(half_step(job, SINKHORN_TARGET, job->work, job->log_sums[1] + k * m));
    }
    const double *offsets = job->problem.margins[SINKHORN_TARGET].offsets;
    for (int64_t j = 0; j < m; j++) {
        job->work[j] =
            job->options.debias ? job->state[job->count * m + j] : -offsets[j] / job->epsilon;
        for (int64_t k = 0; k < job->count; k++)
            job->work[j] += job->weights[k] * job->log_sums[1][k * m + j];
    }
    return SBDM_OK;
}

/* Sets one block of the update, whose plan gives bin j exp(state_j + log_sums_j). Returns that
 * plan's marginal error. */
static double compare(const job_t *job, int64_t k, const double *log_sums, double weight) {
    const int64_t m = job->bins[1];
    double error = 0;
    for (int64_t j = 0, at = k * m; j < m; j++, at++) {
        const double log_mass = job->state[at] + log_sums[j];
        job->update[at] = job->work[j] - log_mass;
        job->scales[at] = sqrt(weight * job->barycentre[j]);
        error += fabs(exp(fmin(log_mass, SBI_MOST_LOG_MASS)) - job->barycentre[j]);
    }
    return weight * error;
}

/* Sets the barycentre and the update. */
static sbdm_status_t measure(job_t *job, double *error) {
    const sbi_margin_t *margins = job->problem.margins;
    const int64_t m = job->bins[1], last = job->count * m;
    SBI_TRY(project(job));
    for (int64_t j = 0; j < m; j++)
        job->barycentre[j] = exp(fmin(job->work[j], SBI_MOST_LOG_MASS));
    *error = 0;
    for (int64_t k = 0; k < job->count; k++)
        *error += compare(job, k, job->log_sums[1] + k * m, job->weights[k]);
    if (!job->options.debias)
        return SBDM_OK;
    double *sums = job->log_sums[1] + last;
    SBI_TRY(half_step(job, SINKHORN_SOURCE, job->state + last, sums));
    for (int64_t j = 0; j < m; j++)
        sums[j] += (margins[1].offsets[j] - margins[0].offsets[j]) / job->epsilon;
    *error += compare(job, job->count, sums, 1);
    for (int64_t j = 0; j < m; j++)
        job->update[last + j] /= 2;
    return SBDM_OK;
}

static void enter_stage(job_t *job, double epsilon) {
    epsilon = fmax(epsilon, job->problem.epsilon);
    for (int64_t at = 0; at < job->length; at++)
        job->state[at] *= job->epsilon / epsilon;
    job->epsilon = epsilon;
    sbi_anderson_reset(&job->anderson);
}

static bool step(job_t *job, double error) {
    for (int64_t at = 0; at < job->length; at++)
        job->fallback[at] = job->state[at] += job->update[at];
    if (error > SBI_MOST_EXTRAPOLATED_ERROR)
        sbi_anderson_reset(&job->anderson);
    return sbi_anderson_extrapolate(job->context, &job->anderson, job->update, job->scales,
                                    job->state);
}

static void roll_back(job_t *job) {
    memcpy(job->state, job->fallback, (size_t)job->length * sizeof *job->state);
    sbi_anderson_reset(&job->anderson);
}

static sbdm_status_t iterate(job_t *job) {
    const double tolerance = job->options.tolerance;
    double error, kept = INFINITY, least = 1;
    bool extrapolated = false;
    for (int64_t done = 1;; done++) {
        SBI_TRY(measure(job, &error));
        const bool last = job->epsilon == job->problem.epsilon;
        if (last && error <= tolerance)
            return SBDM_OK;
        least = last && error < least ? error : least;
        SBI_TRY(sbi_progress(job->context, SBDM_STAGE_SINKHORN, done,
                             log(least) / log(fmin(tolerance, 0.5)), error));
        if (done == job->options.max_iterations && !last)
            return SBI_FAIL(job->context, SBDM_NOT_CONVERGED,
                            "after %" PRId64 " iterations, epsilon has only come down to %.3g",
                            done, job->epsilon);
        if (done == job->options.max_iterations)
            return SBI_FAIL(job->context, SBDM_NOT_CONVERGED,
                            "the marginal error is %.3g after %" PRId64
                            " iterations, above the tolerance %.3g",
                            error, done, tolerance);
        if (extrapolated && !(error < WORSE_RATIO * kept)) {
            roll_back(job);
            extrapolated = false;
        } else if (!last && error <= SBI_STAGE_TOLERANCE) {
            enter_stage(job, job->epsilon / SBI_STAGE_RATIO);
            extrapolated = false;
        } else {
            extrapolated = step(job, kept = error);
        }
    }
}

static sbdm_status_t read_histograms(job_t *job, const sbdm_input_t *histograms) {
    sbdm_context_t *context = job->context;
    const int64_t n = job->bins[0];
    SBI_TRY(sbi_check_input(context, "histograms", histograms, SBI_ANY, n));
    job->weights = sbi_scratch(context, histograms->rows * (n + 1), sizeof(double));
    if (!job->weights)
        return SBDM_OUT_OF_MEMORY;
    job->log_histograms = job->weights + histograms->rows;
    SBI_TRY(sbi_read_weights(context, "weights", job->options.weights, histograms->rows,
                             job->weights, &(double){0}));
    for (int64_t k = 0; k < histograms->rows; k++) {
        double *row = job->log_histograms + job->count * n, total = 0;
        sbi_read_row(histograms, k, row);
        for (int64_t i = 0; i < n; i++) {
            total += row[i];
            if (row[i] < 0)
                return SBI_REFUSE(context,
                                  "histograms is negative at row %" PRId64 ", column %" PRId64
                                  " (counting from 0): %g",
                                  k, i, row[i]);
        }
        if (total == 0 || isinf(total))
            return SBI_REFUSE(context, "histogram %" PRId64 " (counting from 0) has a total of %g",
                              k, total);
        for (int64_t i = 0; i < n; i++)
            row[i] = sbi_log(row[i] / total);
        if (job->weights[k] > 0)
            job->weights[job->count++] = job->weights[k];
    }
    return SBDM_OK;
}

static sbdm_status_t check_cost(const job_t *job) {
    const sbdm_input_t *c = &job->problem.matrix;
    if (job->problem.has_infinity)
        return SBI_REFUSE(job->context, "a barycentre's cost must be finite");
    bool symmetric = c->rows == c->columns;
    for (int64_t i = 0; job->options.debias && symmetric && i < c->rows; i++)
        for (int64_t j = 0; j < i; j++)
            symmetric &= fabs(sbi_element(c, i, j) - sbi_element(c, j, i)) <=
                         SBI_DEFAULT_TOLERANCE * (job->problem.range + job->problem.epsilon);
    return symmetric || !job->options.debias
               ? SBDM_OK
               : SBI_REFUSE(job->context, "a debiased barycentre needs a symmetric cost");
}

static sbdm_status_t prepare(job_t *job) {
    sbdm_context_t *context = job->context;
    const int64_t n = job->bins[0], m = job->bins[1];
    job->length = (job->count + (job->options.debias != 0)) * m;
    double **arrays[] = {&job->state, &job->update, &job->fallback, &job->scales,
                         &job->log_sums[1]};
    double *next = sbi_scratch(context, 5 * job->length + (job->count + 1) * n + m, sizeof *next);
    if (!next)
        return SBDM_OUT_OF_MEMORY;
    for (int k = 0; k < 5; k++, next += job->length)
        *arrays[k] = next;
    job->log_sums[0] = next;
    job->work = next + job->count * n;
    SBI_TRY(sbi_anderson_init(context, &context->scratch, job->length, &job->anderson));
    for (sinkhorn_side_t side = 0; side < 2; side++) {
        sbi_scan_t *scan = &job->scans[side];
        *scan = sbi_scan_of(context, &context->scratch, &job->problem, side);
        scan->softmax.affinity.cache_budget = CACHE_BYTES;
        scan->accuracy = SCAN_SHARE * job->options.tolerance;
        SBI_TRY(sbi_scan_open(scan));
    }
    job->epsilon = sbi_first_epsilon(&(sbi_settings_t){
        job->problem.epsilon, .typical_affinity = job->problem.typical_affinity, .newton = true});
    for (int64_t at = 0; at < job->length; at++)
        job->state[at] = -job->problem.margins[SINKHORN_TARGET].offsets[at % m] / job->epsilon;
    return SBDM_OK;
}

static sbdm_status_t run(job_t *job, const sbi_statement_t *statement,
                         const sbdm_input_t *histograms, const sbdm_output_t *out) {
    sbdm_context_t *context = job->context;
    SBI_TRY(sbi_problem_read(context, &context->scratch, statement, &job->problem));
    SBI_TRY(sbi_check_epsilon(context, &job->problem));
    SBI_TRY(check_cost(job));
    for (int side = 0; side < 2; side++)
        job->bins[side] = job->problem.margins[side].count;
    SBI_TRY(read_histograms(job, histograms));
    SBI_TRY(sbi_check_output(context, "barycentre", out, job->bins[1], 1));
    job->barycentre = sbi_scratch(context, job->bins[1], sizeof(double));
    if (!job->barycentre)
        return SBDM_OUT_OF_MEMORY;
    SBI_TRY(prepare(job));
    const sbdm_status_t status = iterate(job);
    if (status != SBDM_OK && status != SBDM_NOT_CONVERGED && status != SBDM_CANCELLED)
        return status;
    double total = 1 / SBI_LARGEST_COST;
    for (int64_t j = 0; j < job->bins[1]; j++)
        total += job->barycentre[j];
    for (int64_t j = 0; j < job->bins[1]; j++)
        SBI_TRY(sbi_write_row(context, out, j, &(double){job->barycentre[j] / total}));
    return status;
}

sbdm_status_t sinkhorn_barycentre(sbdm_context_t *context, const sinkhorn_grid_t *grid,
                                  const sbdm_input_t *cost, const sbdm_input_t *histograms,
                                  double epsilon, const sinkhorn_barycentre_options_t *options,
                                  const sbdm_output_t *barycentre) {
    SBI_TRY(sbi_require(context, "histograms", histograms));
    job_t job = {context, .options = DEFAULTS};
    sinkhorn_barycentre_options_t *o = &job.options;
    SBI_TRY(sbi_sized_read(context, "barycentre options", options, o));
    SBI_TRY(sbi_check_reserved(context, "barycentre options", o->reserved));
    SBI_TRY(sbi_check_real(context, "tolerance", o->tolerance, 0, 1));
    SBI_TRY(sbi_check_integer(context, "max_iterations", o->max_iterations, 0, INT64_MAX));
    if (!grid == !cost)
        return SBI_REFUSE(context, "a barycentre needs either a grid or a cost, and not both");
    if (o->tolerance == 0)
        o->tolerance = o->debias ? DEBIASED_TOLERANCE : SBI_DEFAULT_TOLERANCE;
    o->max_iterations = o->max_iterations ? o->max_iterations : DEFAULT_ITERATIONS;
    const sbi_statement_t statement = {grid ? &sbi_squared_cost : &sbi_matrix_cost, .matrix = cost,
                                       .grid = grid, .penalties = {INFINITY, INFINITY},
                                       .epsilon = epsilon};
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark, run(&job, &statement, histograms, barycentre));
}
