/* Unadjusted and Metropolis-adjusted Langevin steps. All chains take each step together, so that
 * the warm-up can tune one step size on their mean acceptance. */
#include "core/sized.h"
#include "core/tiling.h"
#include "random/noise.h"
#include "sampler/potential.h"
#include "sampler/r_hat.h"

#include <inttypes.h>
#include <math.h>
#include <sbdm/langevin.h>
#include <string.h>

enum {
    LEAST_TUNING_STEPS = 50
};

static const sbdm_langevin_options_t DEFAULTS = {.size = sizeof DEFAULTS,
                                                 .seed = SBDM_SEED_NEXT,
                                                 .warm_up = 1000,
                                                 .thinning = 1,
                                                 .explicit_zeros = 1};

/* The first is optimal in high dimension (Roberts and Rosenthal, 1998). */
static const double ADJUSTED_ACCEPTANCE = 0.574, UNADJUSTED_ACCEPTANCE = 0.99;

/* A move whose way back needs this many deviations has no chance, and their squares overflow. */
static const double MOST_PULL = 1e140;

static const double LEAST_STEP = 1e-150, MOST_STEP = 1e150; /* whose squares are in range */

static const double GAIN_POWER = 0.6; /* Robbins–Monro converges for any above ½, up to 1 */

typedef struct {
    double *points;
    double *gradients;
    double *potentials;
} states_t;

typedef struct {
    sbdm_context_t *context;
    sbdm_potential_t potential;
    sbdm_langevin_options_t options;
    int64_t chains;
    int64_t columns;
    sbi_tiling_t tiling;
    states_t current;
    states_t proposed;
    double *chances; /* of each chain's last move; −1 if it was impossible */
    sbi_per_worker_t noise;
    int64_t step;
    double step_size;
    bool adjusted;
} job_t;

void sbdm_potential_init(sbdm_potential_t *potential, size_t size) {
    sbi_sized_init(potential, size, NULL, 0);
}

void sbdm_langevin_options_init(sbdm_langevin_options_t *options, size_t size) {
    sbi_sized_init(options, size, &DEFAULTS, sizeof DEFAULTS);
}

static sbdm_status_t evaluate(const job_t *job, states_t states, int64_t first, int64_t rows) {
    const int64_t at = first * job->columns;
    const sbdm_potential_batch_t batch = {sizeof batch,
                                          first,
                                          rows,
                                          job->columns,
                                          states.points + at,
                                          states.potentials + first,
                                          states.gradients + at};
    return sbi_evaluate_potential(job->context, "the potential", &job->potential, batch);
}

static bool is_possible(const job_t *job, states_t states, int64_t chain) {
    bool possible = isfinite(states.potentials[chain]);
    for (int64_t j = chain * job->columns; possible && j < (chain + 1) * job->columns; j++)
        possible = isfinite(states.gradients[j]) && isfinite(states.points[j]);
    return possible;
}

static sbdm_status_t start_tile(void *argument, int64_t tile, int worker) {
    (void)worker;
    const job_t *job = argument;
    const int64_t first = tile * job->tiling.rows,
                  rows = sbi_min(job->tiling.rows, job->chains - first);
    SBI_TRY(evaluate(job, job->current, first, rows));
    for (int64_t i = first; i < first + rows; i++)
        if (!is_possible(job, job->current, i))
            return SBI_FAIL_AT(job->context, SBDM_NOT_FINITE, sbi_at("start", i, -1),
                               "the potential or its gradient is not finite at start row %" PRId64
                               " (counting from 0)",
                               i);
    return SBDM_OK;
}

static double chance_of(const job_t *job, int64_t chain, const float *noise) {
    if (!is_possible(job, job->proposed, chain))
        return -1;
    /* The way back needs the noise −(Z − √(h/2)(∇U + ∇U′)). */
    const double *here = job->current.gradients + chain * job->columns,
                 *there = job->proposed.gradients + chain * job->columns;
    double log_ratio = job->current.potentials[chain] - job->proposed.potentials[chain];
    const double root = sqrt(job->step_size / 2), steepest = MOST_PULL / root;
    for (int64_t j = 0; j < job->columns; j++) {
        if (fabs(here[j] + there[j]) > steepest)
            return 0;
        const double pull = root * (here[j] + there[j]);
        log_ratio += pull * (noise[j] - pull / 2);
    }
    return log_ratio >= 0 ? 1 : log_ratio < 0 ? exp(log_ratio) : 0;
}

static sbdm_status_t step_tile(void *argument, int64_t tile, int worker) {
    const job_t *job = argument;
    const sbi_kernels_t *kernels = sbi_kernels(job->context->isa);
    const int64_t d = job->columns, first = tile * job->tiling.rows,
                  rows = sbi_min(job->tiling.rows, job->chains - first);
    const uint64_t seed = sbi_derive_seed(job->options.seed, (uint64_t)job->step / SBI_MAX_STEPS);
    const int64_t index = job->options.first_sample + first, step = job->step % SBI_MAX_STEPS;
    float *noise = sbi_worker_block(&job->noise, worker);
    uint32_t *bits = (void *)(noise + rows * d);
    kernels->normals(sbi_counter(seed, SBI_STREAM_SAMPLER, index, step), rows, d, noise);
    kernels->random_bits(sbi_counter(seed, SBI_STREAM_METROPOLIS, index, step), rows, 2, bits);
    const double spread = sqrt(2 * job->step_size);
    for (int64_t j = first * d; j < (first + rows) * d; j++)
        job->proposed.points[j] = job->current.points[j] -
                                  job->step_size * job->current.gradients[j] +
                                  spread * noise[j - first * d];
    SBI_TRY(evaluate(job, job->proposed, first, rows));
    for (int64_t i = first; i < first + rows; i++) {
        job->chances[i] = chance_of(job, i, noise + (i - first) * d);
        if (!job->adjusted && job->chances[i] < 0)
            return SBI_FAIL(job->context, SBDM_NOT_FINITE,
                            "the potential or its gradient is not finite in chain %" PRId64
                            " (counting from 0) at step %" PRId64
                            "; use a smaller step, or the adjusted method",
                            i, job->step);
        if (job->adjusted && sbi_fine_uniform(bits + 2 * (i - first)) >= job->chances[i])
            continue;
        memcpy(job->current.points + i * d, job->proposed.points + i * d,
               (size_t)d * sizeof(double));
        memcpy(job->current.gradients + i * d, job->proposed.gradients + i * d,
               (size_t)d * sizeof(double));
        job->current.potentials[i] = job->proposed.potentials[i];
    }
    return SBDM_OK;
}

/* Gives the mean chance of acceptance, and counts the impossible moves. */
static sbdm_status_t take_step(job_t *job, int64_t total_steps, double *acceptance,
                               int64_t *impossible) {
    SBI_TRY(sbi_parallel(job->context, job->tiling.concurrent, job->tiling.count, step_tile, job));
    *acceptance = 0;
    for (int64_t i = 0; i < job->chains; i++) {
        *acceptance += fmax(0, job->chances[i]) / (double)job->chains;
        *impossible += job->chances[i] < 0;
    }
    job->step++;
    return sbi_progress(job->context, SBDM_STAGE_SAMPLING, job->step,
                        (double)job->step / (double)total_steps, 0);
}

/* Robbins–Monro on log h. The gain falls only when the error changes sign (Kesten's rule), so h can
 * start at any scale. The result is the mean over the second half. */
static sbdm_status_t warm_up(job_t *job, int64_t total_steps) {
    const sbdm_langevin_options_t *o = &job->options;
    const double fallback = o->unadjusted ? UNADJUSTED_ACCEPTANCE : ADJUSTED_ACCEPTANCE;
    const double wanted = o->acceptance > 0 ? o->acceptance : fallback;
    const bool tuning = o->step_size == 0;
    double turns = 1, last_error = 0, sum = 0, count = 0;
    job->step_size = tuning ? 1 : o->step_size;
    job->adjusted = tuning || !o->unadjusted;
    for (int64_t k = 0, impossible = 0; k < o->warm_up; k++) {
        double acceptance;
        SBI_TRY(take_step(job, total_steps, &acceptance, &impossible));
        if (!tuning)
            continue;
        const double error = fmin(2, fmax(-2, (acceptance - wanted) / (2 * wanted * (1 - wanted))));
        turns += error * last_error < 0;
        last_error = error;
        job->step_size =
            fmin(MOST_STEP, fmax(LEAST_STEP, job->step_size * exp(error / pow(turns, GAIN_POWER))));
        sum += 2 * k + 1 >= o->warm_up ? log(job->step_size) : 0;
        count += 2 * k + 1 >= o->warm_up;
    }
    if (tuning)
        job->step_size = exp(sum / count);
    job->adjusted = !o->unadjusted;
    return SBDM_OK;
}

static sbdm_status_t run(job_t *job, const sbdm_input_t *start, const sbdm_output_t *draws,
                         sbdm_langevin_report_t *report) {
    sbdm_context_t *context = job->context;
    const int64_t n = job->chains, size = n * job->columns, length = draws->rows / n;
    double *arrays = sbi_scratch(context, 4 * size + 3 * n, sizeof *arrays);
    if (!arrays)
        return SBDM_OUT_OF_MEMORY;
    job->current = (states_t){arrays, arrays + size, arrays + 4 * size};
    job->proposed = (states_t){arrays + 2 * size, arrays + 3 * size, arrays + 4 * size + n};
    job->chances = arrays + 4 * size + 2 * n;
    job->tiling = sbi_tiling(context, job->potential.concurrent, n);
    SBI_TRY(sbi_per_worker(context, job->tiling.workers, job->tiling.rows * (job->columns + 2),
                           sizeof(float), &job->noise));
    for (int64_t i = 0; i < n; i++)
        sbi_read_row(start, i, job->current.points + i * job->columns);
    SBI_TRY(sbi_parallel(context, job->tiling.concurrent, job->tiling.count, start_tile, job));

    const int64_t steps = length * job->options.thinning,
                  total_steps = job->options.warm_up + steps;
    SBI_TRY(warm_up(job, total_steps));
    report->step_size = job->step_size;
    for (int64_t k = 1; k <= steps; k++) {
        double acceptance;
        SBI_TRY(take_step(job, total_steps, &acceptance, &report->impossible_moves));
        report->acceptance += acceptance / (double)steps;
        for (int64_t i = 0; k % job->options.thinning == 0 && i < n; i++)
            SBI_TRY(sbi_write_row(context, draws, i * length + k / job->options.thinning - 1,
                                  job->current.points + i * job->columns));
    }
    return SBDM_OK;
}

sbdm_status_t sbdm_langevin_run(sbdm_context_t *context, const sbdm_potential_t *potential,
                                const sbdm_input_t *start, const sbdm_langevin_options_t *options,
                                const sbdm_output_t *draws, sbdm_langevin_report_t *report) {
    job_t job = {.context = context};
    const sbdm_langevin_options_t *o = &job.options;
    SBI_TRY(sbi_read_options(context, "options", options, &DEFAULTS, &job.options,
                             &job.options.explicit_zeros));
    SBI_TRY(sbi_check_reserved(context, "options", o->reserved));
    SBI_TRY(sbi_read_potential(context, "potential", potential, &job.potential));
    SBI_TRY(sbi_check_first_sample(context, o->first_sample));
    SBI_TRY(sbi_check_real(context, "step_size", o->step_size, 0, MOST_STEP));
    SBI_TRY(sbi_check_real(context, "acceptance", o->acceptance, 0, 0.9999));
    SBI_TRY(sbi_check_integer(context, "warm_up", o->warm_up,
                              o->step_size == 0 ? LEAST_TUNING_STEPS : 0, INT64_C(1) << 40));
    SBI_TRY(sbi_check_input(context, "start", start, SBI_ANY, SBI_ANY));
    SBI_TRY(sbi_check_output(context, "draws", draws, SBI_ANY, start->columns));
    SBI_TRY(
        sbi_check_integer(context, "thinning", o->thinning, 1, (INT64_C(1) << 60) / draws->rows));
    if (draws->rows % start->rows != 0)
        return SBI_REFUSE(context,
                          "draws has %" PRId64 " rows, which %" PRId64 " chains cannot share",
                          draws->rows, start->rows);
    job.options.seed = sbi_take_seed(context, o->seed, o->first_sample);
    job.chains = start->rows;
    job.columns = start->columns;
    sbdm_langevin_report_t own = {.size = sizeof own};
    sbi_mark_t mark = sbi_scratch_begin(context);
    SBI_TRY(sbi_scratch_end(context, mark, run(&job, start, draws, &own)));
    if (!report)
        return SBDM_OK;
    const sbdm_input_t drawn = sbi_as_input(draws);
    own.r_hat = sbi_split_r_hat(&drawn, job.chains);
    return sbi_sized_write(context, "report", &own, report);
}
