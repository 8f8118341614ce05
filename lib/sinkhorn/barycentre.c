/* Barycentres, by iterative Bregman projections (Benamou et al. 2015) in the log domain. With K the
 * kernel, histogram k has the plan diag(u_k) K diag(v_k), and an iteration is
 *
 *     u_k = a_k / K v_k,     b = d Π_k (Kᵀu_k)^{w_k},     v_k = b / Kᵀu_k.
 *
 * Plainly d = 1. Debiased, d ← √(d b / K d) (Janati, Cuturi and Gramfort 2020). */
#include "core/sized.h"
#include "sinkhorn/passes/means.h"
#include "sinkhorn/solver/marginals.h"
#include "sinkhorn/solver/policy/policy.h"
#include "sinkhorn/solver/steps/anderson.h"

#include <inttypes.h>
#include <string.h>

static const sinkhorn_barycentre_options_t DEFAULTS = {.size = sizeof DEFAULTS};
static const int64_t DEFAULT_ITERATIONS = 10000, CACHE_BYTES = INT64_C(1) << 29;

/* Debiasing is a deconvolution. Past this error it mostly fits ripples that the kernel hardly sees.
 */
static const double DEBIASED_TOLERANCE = 1e-3;

/* With no Newton steps, a restart must begin at an ε that joins all bins. The policy allows this
 * many nats between them. */
static const double RESTART_WIDENING = 100;

/* Of the tolerance, for the scans' own errors. */
static const double SCAN_SHARE = 0.01;

static const double SUM_ROUNDING = 1e-14; /* of a log-sum's size */

typedef struct {
    sbdm_context_t *context;
    sinkhorn_barycentre_options_t options;
    sbi_problem_t problem;
    sbi_scan_t scans[2];
    int64_t count, bins[2]; /* histograms that have weight; their bins, and the barycentre's */
    double *weights;
    double *histograms, *log_histograms;
    sbi_settings_t settings;
    double epsilon;
    double last_epsilon; /* of the stage before, if it was larger; or 0 */
    /* Each log v_k and then log d, less the columns' offsets over ε. */
    int64_t length;
    double *state, *update, *fallback, *scales;
    double *last;        /* the state that it ended with, times its ε */
    double *log_sums[2]; /* of each histogram, on each side */
    double *work;
    double *barycentre;
    sbi_anderson_t anderson;
} job_t;

void sinkhorn_barycentre_options_init(sinkhorn_barycentre_options_t *options, size_t size) {
    sbi_sized_init(options, size, NULL, 0);
}

/* At a larger ε, d would vanish at bins that the last one needs. */
static bool debiases(const job_t *job) {
    return job->options.debias && job->epsilon == job->problem.epsilon;
}

static sbdm_status_t half_step(job_t *job, sinkhorn_side_t side, const double *bias, double *sums) {
    sbi_softmax_aim(&job->scans[side].softmax, job->epsilon, bias, NULL);
    return sbi_scan_means(&job->scans[side], &(sbi_means_t){.log_sums = sums});
}

/* Leaves log b in the work. Adds up the dual objective at a fixed d, and its noise. */
static sbdm_status_t project(job_t *job, sbi_statistics_t *statistics) {
    const int64_t n = job->bins[0], m = job->bins[1];
    for (int64_t k = 0; k < job->count; k++) {
        double *rows = job->log_sums[0] + k * n;
        SBI_TRY(half_step(job, SINKHORN_SOURCE, job->state + k * m, rows));
        for (int64_t i = 0; i < n; i++) {
            const double mass = job->weights[k] * job->histograms[k * n + i];
            job->work[i] = job->log_histograms[k * n + i] - rows[i];
            statistics->dual -= mass * rows[i];
            statistics->dual_noise +=
                mass * (job->scans[0].accuracy + SUM_ROUNDING * fabs(rows[i]));
        }
        SBI_TRY(half_step(job, SINKHORN_TARGET, job->work, job->log_sums[1] + k * m));
    }
    const double *offsets = job->problem.margins[SINKHORN_TARGET].offsets;
    for (int64_t j = 0; j < m; j++) {
        job->work[j] = debiases(job) ? job->state[job->count * m + j] : -offsets[j] / job->epsilon;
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

/* Sets the barycentre and the update. With d free the solution is a saddle, so only the error can
 * judge a step. */
static sbdm_status_t measure(job_t *job, sbi_statistics_t *statistics) {
    const sbi_margin_t *margins = job->problem.margins;
    const int64_t m = job->bins[1], last = job->count * m;
    statistics->error = statistics->dual = statistics->dual_noise = 0;
    SBI_TRY(project(job, statistics));
    for (int64_t j = 0; j < m; j++)
        job->barycentre[j] = exp(fmin(job->work[j], SBI_MOST_LOG_MASS));
    for (int64_t k = 0; k < job->count; k++)
        statistics->error += compare(job, k, job->log_sums[1] + k * m, job->weights[k]);
    if (!debiases(job))
        return SBDM_OK;
    statistics->dual_noise = INFINITY;
    double *sums = job->log_sums[1] + last;
    SBI_TRY(half_step(job, SINKHORN_SOURCE, job->state + last, sums));
    for (int64_t j = 0; j < m; j++)
        sums[j] += (margins[1].offsets[j] - margins[0].offsets[j]) / job->epsilon;
    statistics->error += compare(job, job->count, sums, 1);
    for (int64_t j = 0; j < m; j++)
        job->update[last + j] /= 2;
    return SBDM_OK;
}

/* Once the plans are sharp, the potentials are linear in ε. So the last two stages predict the
 * next. */
static void enter_stage(job_t *job, double epsilon) {
    const double slope = epsilon < job->epsilon && job->last_epsilon > job->epsilon
                             ? (job->epsilon - epsilon) / (job->last_epsilon - job->epsilon)
                             : 0;
    for (int64_t at = 0; at < job->length; at++) {
        const double potential = job->epsilon * job->state[at];
        job->state[at] = (potential + slope * (potential - job->last[at])) / epsilon;
        job->last[at] = potential;
    }
    for (int64_t at = job->count * job->bins[1]; at < job->length; at++) {
        job->state[at] =
            -job->problem.margins[SINKHORN_TARGET].offsets[at % job->bins[1]] / epsilon;
        job->update[at] = job->scales[at] = 0;
    }
    job->last_epsilon = epsilon < job->epsilon ? job->epsilon : 0;
    job->epsilon = epsilon;
    sbi_anderson_reset(&job->anderson);
}

static bool step(job_t *job, double error) {
    for (int64_t at = 0; at < job->length; at++)
        job->fallback[at] = job->state[at] += job->update[at];
    if (error > SBI_MOST_EXTRAPOLATED_ERROR)
        sbi_anderson_reset(&job->anderson);
    if (!sbi_anderson_extrapolate(job->context, &job->anderson, job->update, job->scales,
                                  job->state))
        return false;
    sbi_anderson_confine(&job->anderson, job->scales, job->state);
    return true;
}

static void roll_back(job_t *job) {
    memcpy(job->state, job->fallback, (size_t)job->length * sizeof *job->state);
    sbi_anderson_reset(&job->anderson);
}

static sbdm_status_t explain(const job_t *job, const sbi_history_t *h) {
    if (job->epsilon != job->problem.epsilon)
        return SBI_FAIL(job->context, SBDM_NOT_CONVERGED,
                        "after %" PRId64 " iterations, epsilon has only come down to %.3g",
                        h->iterations, job->epsilon);
    return SBI_FAIL(job->context, SBDM_NOT_CONVERGED,
                    "the marginal error is %.3g after %" PRId64
                    " iterations, above the tolerance %.3g",
                    h->kept.error, h->iterations, h->tolerance);
}

static sbdm_status_t iterate(job_t *job) {
    const sbi_settings_t *settings = &job->settings;
    sbi_history_t h = sbi_policy_begin(settings, job->epsilon);
    sbi_statistics_t statistics = {.with_cost = true};
    for (;;) {
        SBI_TRY(measure(job, &statistics));
        h = sbi_policy_next(settings, h, &statistics);
        if (h.status == SBI_CONVERGED)
            return SBDM_OK;
        SBI_TRY(sbi_progress(job->context, SBDM_STAGE_SINKHORN, h.iterations,
                             sbi_policy_fraction(settings, &h), h.kept.error));
        if (h.status == SBI_STOPPED)
            return explain(job, &h);
        if (h.roll_back)
            roll_back(job);
        statistics.extrapolated =
            !h.roll_back && h.next.epsilon == job->epsilon && step(job, h.kept.error);
        if (h.next.epsilon != job->epsilon)
            enter_stage(job, h.next.epsilon);
    }
}

static sbdm_status_t read_histograms(job_t *job, const sbdm_input_t *histograms) {
    sbdm_context_t *context = job->context;
    const int64_t n = job->bins[0];
    SBI_TRY(sbi_check_input(context, "histograms", histograms, SBI_ANY, n));
    job->weights = sbi_scratch(context, histograms->rows * (2 * n + 1), sizeof(double));
    if (!job->weights)
        return SBDM_OUT_OF_MEMORY;
    job->histograms = job->weights + histograms->rows;
    job->log_histograms = job->histograms + histograms->rows * n;
    SBI_TRY(sbi_read_weights(context, "weights", job->options.weights, histograms->rows,
                             job->weights, &(double){0}));
    for (int64_t k = 0; k < histograms->rows; k++) {
        double *row = job->histograms + job->count * n, total = 0;
        sbi_read_row(histograms, k, row);
        for (int64_t i = 0; i < n; i++) {
            total += row[i];
            if (row[i] < 0)
                return SBI_REFUSE_AT(context, sbi_at("histograms", k, i),
                                     "histograms is negative at row %" PRId64 ", column %" PRId64
                                     " (counting from 0): %g",
                                     k, i, row[i]);
        }
        if (total == 0 || isinf(total))
            return SBI_REFUSE(context, "histogram %" PRId64 " (counting from 0) has a total of %g",
                              k, total);
        for (int64_t i = 0; i < n; i++)
            job->log_histograms[job->count * n + i] = sbi_log(row[i] /= total);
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
    double **arrays[] = {&job->state,  &job->update, &job->fallback,
                         &job->scales, &job->last,   &job->log_sums[1]};
    double *next = sbi_scratch(context, 6 * job->length + (job->count + 1) * n + m, sizeof *next);
    if (!next)
        return SBDM_OUT_OF_MEMORY;
    for (int k = 0; k < 6; k++, next += job->length)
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
    job->settings = (sbi_settings_t){
        job->options.tolerance,
        /* The policy leaves out one, for a last measuring pass. */
        sbi_min(job->options.max_iterations, INT64_MAX - 1) + 1, .epsilon = job->problem.epsilon,
        .rows = n, .columns = m, .range = RESTART_WIDENING * job->problem.range,
        .typical_affinity = job->problem.typical_affinity, .extrapolates = true};
    job->epsilon = sbi_policy_begin(&job->settings, sbi_first_epsilon(&job->settings)).next.epsilon;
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
