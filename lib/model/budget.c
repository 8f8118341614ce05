/* A model's error budget: takes the user's rows and reference to its diffusion's terms. */
#include "score/budget.h"

#include "core/normal.h"
#include "core/sized.h"
#include "model/probes.h"
#include "model/sample.h"
#include "process/ou.h"
#include "process/times.h"
#include "random/noise.h"

#include <sbdm/likelihood.h>

static const sbdm_budget_options_t DEFAULTS = {
    .size = sizeof DEFAULTS, .draws = 4096, .score_error = -1, .explicit_zeros = 1};

typedef struct {
    sbdm_context_t *context;
    const sbdm_model_t *model;
    const sbdm_input_t *data;
    const sbdm_input_t *condition;
    sbdm_budget_options_t options;
    sbdm_model_t *reference;
    sbi_reader_t readers[2]; /* the model's and the reference's */
    double *log_densities;   /* the reference's */
    sbi_test_set_t set;
    sbi_mark_t mark;
    sbdm_budget_t budget;
} job_t;

void sbdm_budget_options_init(sbdm_budget_options_t *options, size_t size) {
    sbi_sized_init(options, size, &DEFAULTS, sizeof DEFAULTS);
}

/* A log-ratio is that of the true density over a model with this one's table and states, but no
 * score. */
static sbdm_status_t read_tile(const void *owner, int worker, int64_t first, int64_t rows,
                               float *points, double *logs) {
    const job_t *job = owner;
    const sbi_reader_t *own = job->readers;
    const int64_t d = own->fit->data.dimension;
    for (int which = job->set.reference ? 1 : 0; which >= 0; which--) {
        for (int64_t i = 0; i < rows; i++) {
            sbi_start_row(own + which, worker, i, first + i);
            sbi_read_whole_row(own + which, worker, i, job->data, first + i, points + i * d,
                               &logs[i]);
        }
        sbi_settle_tile(own + which, worker, rows);
    }
    if (!job->set.has_density)
        return SBDM_OK;
    const sbi_state_tile_t states = sbi_state_tile(own, worker, rows);
    memset(states.noise, 0, (size_t)(rows * own->fit->data.states.count) * sizeof *states.noise);
    SBI_TRY(sbi_retrace_states(&own->revealer, states, logs));
    for (int64_t i = 0; i < rows; i++) {
        for (int64_t k = 0; k < d; k++)
            if (sbi_reader_row(own, worker, i).roles[k] == SBI_DRAWN)
                logs[i] += sbi_normal_log_density(points[i * d + k]);
        logs[i] = job->log_densities[first + i] - logs[i];
    }
    return SBDM_OK;
}

static sbdm_status_t check(job_t *job, const sbdm_budget_options_t *given) {
    sbdm_context_t *context = job->context;
    sbdm_budget_options_t *o = &job->options;
    SBI_TRY(sbi_require_fitted(context, job->model));
    SBI_TRY(sbi_read_options(context, "options", given, &DEFAULTS, o, &o->explicit_zeros));
    SBI_TRY(sbi_check_reserved(context, "options", o->reserved));
    SBI_TRY(sbi_check_integer(context, "draws", o->draws, 1, SBI_MAX_STEPS));
    SBI_TRY(sbi_check_real(context, "score_error", o->score_error, -1, 1e300));
    SBI_TRY(sbi_check_integer(context, "reference_form", o->reference_form, 0,
                              SBDM_FORM_RELATIVE_SCORE));
    SBI_TRY(sbi_check_rows(context, job->model, "data", job->data));
    SBI_TRY(sbi_check_condition(context, job->model, job->condition, job->data->rows));
    const sbi_table_t *table = &job->model->fit->data;
    job->set.has_density = o->reference && table->scaling != SBI_IDENTITY;
    if (!job->set.has_density)
        return SBDM_OK;
    if (table->dimension < table->columns)
        return SBI_REFUSE(context, "a reference has a density in every column, but the model has "
                                   "found some that are discrete, or follow from others");
    return sbi_table_check(context, table, &(sbi_cells_t){"data", job->data, NULL}, job->condition,
                           SBI_IMPOSSIBLE);
}

static sbdm_status_t find_densities(job_t *job) {
    job->log_densities = sbi_scratch(job->context, job->data->rows, sizeof(double));
    if (!job->log_densities)
        return SBDM_OUT_OF_MEMORY;
    const sbdm_flow_options_t options = {sizeof options, .seed = job->set.seed};
    const sbdm_output_t view = sbdm_output_f64(job->log_densities, job->data->rows, 1);
    return sbdm_model_log_density(job->context, job->reference, job->data, job->condition, &options,
                                  &view, NULL);
}

static sbdm_status_t set_up(job_t *job) {
    sbdm_context_t *context = job->context;
    const sbdm_budget_options_t *o = &job->options;
    const sbi_fit_t *fit = job->model->fit;
    if (o->reference)
        SBI_TRY(sbdm_model_create_pretrained(
            context, o->reference, job->data->columns, fit->condition.columns,
            &(sbdm_model_options_t){sizeof(sbdm_model_options_t), .form = o->reference_form},
            &job->reference));
    const bool has_density = job->set.has_density, has_score = o->reference && !has_density;
    job->set = (sbi_test_set_t){&job->readers[0].score,
                                has_score ? &job->readers[1].score : NULL,
                                has_density,
                                job->data->rows,
                                sbi_take_seed(context, o->seed, 0),
                                o->draws,
                                job,
                                read_tile};
    const sbi_tiling_t tiling = sbi_tiling(
        context,
        sbi_fit_is_concurrent(fit) && (!has_score || sbi_fit_is_concurrent(job->reference->fit)),
        job->data->rows);
    SBI_TRY(sbi_reader_init(context, fit, job->condition, tiling, &job->readers[0]));
    SBI_TRY(sbi_find_span(context, job->model, job->condition, &job->readers[0].score.span));
    if (has_score)
        SBI_TRY(sbi_reader_init(context, job->reference->fit, job->condition, tiling,
                                &job->readers[1]));
    return has_density ? find_densities(job) : SBDM_OK;
}

/* The caller then calls `finish`, whatever the status. */
static sbdm_status_t start(job_t *job, const sbdm_budget_options_t *options) {
    job->mark = sbi_scratch_begin(job->context);
    SBI_TRY(check(job, options));
    return set_up(job);
}

static sbdm_status_t report(job_t *job, sbdm_budget_t *budget) {
    job->budget.default_steps = sbdm_model_default_steps(job->model);
    if (job->model->fit->data.dimension > 0) {
        sbi_probing_t probing = {job->condition, NULL, job->data->rows, .seed = job->set.seed};
        sbi_probes_t probes;
        SBI_TRY(sbi_make_probes(job->context, job->model->fit, &probing, &probes));
        probing.reader.score.span = job->set.evaluator->span;
        SBI_TRY(sbi_measure_sampler(&probes, &job->budget.default_error));
    }
    return sbi_sized_write(job->context, "budget", &job->budget, budget);
}

static sbdm_status_t finish(job_t *job, sbdm_status_t status, sbdm_budget_t *budget) {
    if (status == SBDM_OK && budget)
        status = report(job, budget);
    sbdm_model_destroy(job->reference);
    return sbi_scratch_end(job->context, job->mark, status);
}

sbdm_status_t sbdm_model_error_budget(sbdm_context_t *context, const sbdm_model_t *model,
                                      const sbdm_input_t *data, const sbdm_input_t *condition,
                                      const double *times, int64_t time_count,
                                      const sbdm_budget_options_t *options,
                                      const sbdm_output_t *energies, sbdm_budget_t *budget) {
    SBI_TRY(sbi_require(context, "budget", budget));
    SBI_TRY(sbi_check_times(context, times, time_count, SBI_FALLING, 0, SBI_MAX_NOISING_TIME));
    if (energies)
        SBI_TRY(sbi_check_output(context, "energies", energies, time_count, 1));
    job_t job = {context, model, data, .condition = condition};
    sbdm_status_t status = start(&job, options);
    if (status == SBDM_OK)
        status = sbi_measure_budget(&job.set, times, time_count, energies, &job.budget);
    return finish(&job, status, budget);
}

sbdm_status_t sbdm_model_energy_grid(sbdm_context_t *context, const sbdm_model_t *model,
                                     const sbdm_input_t *data, const sbdm_input_t *condition,
                                     int64_t step_count, const sbdm_budget_options_t *options,
                                     double *times) {
    SBI_TRY(sbi_require(context, "times", times));
    SBI_TRY(sbi_check_integer(context, "step_count", step_count, 1, SBI_MAX_STEPS));
    job_t job = {context, model, data, .condition = condition};
    sbdm_status_t status = start(&job, options);
    if (status == SBDM_OK)
        status = sbi_find_energy_grid(&job.set, step_count, times);
    return finish(&job, status, NULL);
}

sbdm_status_t sbdm_model_plan_grid(sbdm_context_t *context, const sbdm_model_t *model,
                                   const sbdm_input_t *data, const sbdm_input_t *condition,
                                   double target_kl, int64_t max_steps,
                                   const sbdm_budget_options_t *options, double *times,
                                   sbdm_budget_t *budget) {
    SBI_TRY(sbi_require(context, "budget", budget));
    SBI_TRY(sbi_require(context, "times", times));
    SBI_TRY(sbi_check_real(context, "target_kl", target_kl, 1e-300, 1e300));
    SBI_TRY(sbi_check_integer(context, "max_steps", max_steps, 1, 1 << 20));
    job_t job = {context, model, data, .condition = condition};
    sbdm_status_t status = start(&job, options);
    if (status == SBDM_OK)
        status = sbi_plan_budget(&job.set, job.options.score_error, target_kl, max_steps, times,
                                 &job.budget);
    SBI_TRY(finish(&job, status, budget));
    if (job.options.sampling)
        SBI_TRY(sbi_name_sampler(context, SBDM_SCHEME_EXPONENTIAL, times, job.budget.steps,
                                 job.options.sampling));
    if (job.budget.basis != SBDM_BASIS_MODEL)
        return SBDM_OK;
    return SBI_FAIL(context, SBDM_NOT_CONVERGED,
                    "the score's error is unknown, so no plan is known to meet the target: give a "
                    "reference, or assume a score_error");
}
