/* Compares the routes by the log-density that each gives held-out simulations' own parameters. That
 * score is proper, and each route is judged as it would be used, so a wrong prior or head counts
 * against the likelihood. */
#include "posterior/stages.h"

#include "core/cpu.h"
#include "core/moments.h"
#include "core/strata.h"
#include "posterior/joint.h"
#include "random/noise.h"
#include "train/phases.h"

#include <sbdm/likelihood.h>

enum {
    BLOCK_ROWS = 32,
    MOST_ROWS = 8 * BLOCK_ROWS,
    PARTICLES = 256,
};

static const double SURE_ERRORS = 4; /* a gain so many errors from 0 needs no more rows */

static const double FLOW_TOLERANCE = 1e-3; /* of the diffusion's densities */

/* In nats. One row at which a route fails counts for no more. */
static const double MOST_GAIN = 10;

/* Densities against different measures cannot be compared. */
static bool are_comparable(const sbi_inference_t *fit) {
    const sbi_table_t *t = &fit->model->fit->data;
    for (int64_t j = 0; j < t->columns; j++) {
        sbdm_column_report_t column;
        sbi_table_describe_column(t, j, &column);
        const bool is_count = column.kind == SBDM_COLUMN_FEW_VALUED && column.step == 1;
        if (column.kind == SBDM_COLUMN_DERIVED ||
            (column.levels > 0 && column.kind != SBDM_COLUMN_CONSTANT && !is_count))
            return false;
    }
    return true;
}

typedef struct {
    sbdm_context_t *context;
    const sbi_simulations_t *simulations;
    const sbi_inference_t *fit;
    int64_t count;
    int64_t rows[MOST_ROWS];
    sbi_joint_t joint;
    sbi_moments_t gains;
    sbi_phases_t phases;
} job_t;

/* Successes, as the prior would have them. */
static sbdm_status_t pick_rows(job_t *job) {
    const sbi_simulations_t *s = job->simulations;
    const sbi_subset_t *held = &s->split.validation;
    double *weights = sbi_scratch(job->context, held->count, sizeof *weights);
    if (!weights)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t i = 0; i < held->count; i++) {
        weights[i] = s->failed[held->rows[i]] ? 0
                     : s->draws.weights       ? s->draws.weights[held->rows[i]]
                                              : 1;
        job->count += weights[i] > 0 && job->count < MOST_ROWS;
    }
    job->count -= job->count % BLOCK_ROWS;
    if (job->count > 0)
        sbi_spread_over_mass(held->count, weights, job->count, job->rows);
    for (int64_t i = 0; i < job->count; i++)
        job->rows[i] = held->rows[job->rows[i]];
    return SBDM_OK;
}

/* It is −∞ where tempering fails, as it may for a badly learned likelihood. */
static sbdm_status_t by_likelihood(job_t *job, const sbdm_input_t pair[2], double *log_density) {
    sbi_tempered_t run = {.particles = PARTICLES};
    sbi_observe(&job->joint, &pair[1]);
    SBI_TRY(sbi_joint_log_density(&job->joint, &pair[0], log_density));
    const sbdm_status_t status = sbi_temper_joint(
        &job->joint, sbi_derive_seed(job->simulations->options.seed, (uint64_t)job->gains.count),
        &run);
    const bool is_lost = status == SBDM_NOT_CONVERGED || status == SBDM_NOT_FINITE;
    *log_density = is_lost ? -INFINITY : *log_density - run.report.log_evidence;
    return is_lost ? SBDM_OK : status;
}

static sbdm_status_t compare_block(job_t *job, const int64_t *rows) {
    sbdm_context_t *context = job->context;
    const sbdm_input_t *all[2] = {job->simulations->draws.parameters, job->simulations->outputs};
    sbdm_input_t block[2];
    for (int side = 0; side < 2; side++) {
        double *values = sbi_scratch(context, BLOCK_ROWS * all[side]->columns, sizeof *values);
        if (!values)
            return SBDM_OUT_OF_MEMORY;
        for (int64_t i = 0; i < BLOCK_ROWS; i++)
            sbi_read_row(all[side], rows[i], values + i * all[side]->columns);
        block[side] = sbdm_input_f64(values, BLOCK_ROWS, all[side]->columns);
    }
    double by_diffusion[BLOCK_ROWS];
    const sbdm_output_t out = sbdm_output_f64(by_diffusion, BLOCK_ROWS, 1);
    const sbdm_flow_options_t flow = {sizeof flow, .tolerance = FLOW_TOLERANCE};
    SBI_TRY(
        sbdm_model_log_density(context, job->fit->model, &block[0], &block[1], &flow, &out, NULL));
    sbi_mark_t mark = sbi_scratch_begin(context);
    for (int64_t i = 0; i < BLOCK_ROWS; i++) {
        double own;
        sbi_phases_next(&job->phases, 1 / (double)job->count);
        SBI_TRY(sbi_scratch_end(context, mark,
                                by_likelihood(job,
                                              (sbdm_input_t[]){sbi_some_rows(&block[0], i, 1),
                                                               sbi_some_rows(&block[1], i, 1)},
                                              &own)));
        sbi_moments_add(
            &job->gains,
            own == by_diffusion[i] ? 0 : fmax(-MOST_GAIN, fmin(own - by_diffusion[i], MOST_GAIN)));
    }
    return SBDM_OK;
}

static sbdm_status_t compare(job_t *job) {
    const sbi_simulations_t *s = job->simulations;
    SBI_TRY(pick_rows(job));
    SBI_TRY(sbi_joint_init(job->context, job->fit, PARTICLES, 1, &job->joint));
    sbi_mark_t mark = sbi_scratch_begin(job->context);
    for (int64_t first = 0; first < job->count; first += BLOCK_ROWS) {
        SBI_TRY(sbi_scratch_end(job->context, mark, compare_block(job, job->rows + first)));
        const bool is_late =
            s->options.seconds > 0 && sbi_seconds() > s->start + s->options.seconds;
        if (is_late || fabs(job->gains.mean) > SURE_ERRORS * sbi_standard_error(&job->gains))
            break;
    }
    return SBDM_OK;
}

sbdm_status_t sbi_choose_route(sbdm_context_t *context, const sbi_simulations_t *simulations,
                               sbi_inference_t *fit) {
    sbdm_posterior_report_t *report = &fit->report;
    report->reason = SBDM_REASON_NOT_COMPARABLE;
    if (!are_comparable(fit))
        return SBDM_OK;
    job_t job = {context, simulations, .fit = fit};
    sbi_phases_begin(context, &job.phases, 0, 1.0 / MOST_ROWS);
    SBI_TRY(sbi_phases_end(context, &job.phases, compare(&job)));
    if (job.count == 0)
        return SBDM_OK;
    report->reason = SBDM_REASON_HELD_OUT;
    report->gain = job.gains.mean;
    report->gain_error = sbi_standard_error(&job.gains);
    report->route = report->gain > 0 ? SBDM_ROUTE_LIKELIHOOD : SBDM_ROUTE_DIFFUSION;
    return SBDM_OK;
}
