/* Fits a posterior: the prior, the diffusion, the likelihood, and then the choice of a route. */
#include "posterior/stages.h"

#include "core/cpu.h"
#include "train/phases.h"

/* Where each stage ends, as a share of the progress and of a budget in seconds. */
static const double PRIOR_END = 0.03, DIFFUSION_END = 0.35, LIKELIHOOD_END = 0.9;

static const double LEAST_SHARE = 0.01; /* of those seconds, for a training that starts late */

double sbi_seconds_until(const sbi_simulations_t *s, double share) {
    const double budget = s->options.seconds;
    return budget > 0 ? fmax(s->start + share * budget - sbi_seconds(), LEAST_SHARE * budget) : 0;
}

static sbdm_status_t gather_successes(sbdm_context_t *context, sbi_simulations_t *s) {
    const sbdm_input_t *all[2] = {s->draws.parameters, s->outputs};
    if (!(s->failed = sbi_scratch(context, s->outputs->rows, sizeof *s->failed)))
        return SBDM_OUT_OF_MEMORY;
    int64_t count = 0;
    for (int64_t i = 0; i < s->outputs->rows; i++) {
        s->failed[i] = sbi_has_failed(s->outputs, i);
        count += !s->failed[i];
    }
    if (count == 0)
        return SBI_REFUSE(context,
                          "every simulation has failed: each has an output that is not finite");
    for (int side = 0; side < 2; side++) {
        sbdm_output_t kept = {
            NULL, count, all[side]->columns, all[side]->columns, all[side]->type, SBDM_ROW_MAJOR};
        double *row = sbi_scratch(context, (count + 1) * kept.columns, sizeof *row);
        if (!row)
            return SBDM_OUT_OF_MEMORY;
        kept.data = row + kept.columns;
        for (int64_t i = 0, next = 0; i < s->outputs->rows; i++) {
            if (s->failed[i])
                continue;
            sbi_read_row(all[side], i, row);
            sbi_store_row(&kept, next++, row);
        }
        s->successes[side] = sbi_as_input(&kept);
    }
    return SBDM_OK;
}

/* A finite output comes only from a success, so the successes alone give its posterior. */
static sbdm_status_t fit_diffusion(sbdm_context_t *context, const sbi_simulations_t *s,
                                   sbdm_model_t *model) {
    const int64_t n = s->outputs->rows;
    uint8_t *held = sbi_scratch(context, n, sizeof *held);
    double *weights = sbi_scratch(context, n, sizeof *weights);
    if (!held || !weights)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t i = 0; i < s->split.validation.count; i++)
        held[s->split.validation.rows[i]] = 1;
    int64_t count = 0;
    for (int64_t i = 0; i < n; i++) {
        if (s->failed[i])
            continue;
        held[count] = held[i];
        weights[count++] = s->draws.weights ? s->draws.weights[i] : 1;
    }
    const sbdm_input_t view = sbdm_input_f64(weights, count, 1);
    const sbdm_rows_t rows = {sizeof rows, count, s->draws.weights ? &view : NULL, NULL, held};
    sbdm_training_options_t options = s->options;
    options.rows = &rows;
    options.seconds = sbi_seconds_until(s, DIFFUSION_END);
    return sbdm_model_fit(context, model, &s->successes[0], &s->successes[1], &options);
}

static sbdm_status_t examine(sbdm_context_t *context, sbi_simulations_t *s, sbi_inference_t *fit) {
    const sbi_joined_t table = {{{"parameters", s->draws.parameters, NULL}},
                                .declarations = {*s->draws.declarations}};
    const sbdm_rows_t rows = {sizeof rows, .count = s->outputs->rows};
    SBI_TRY(sbi_split(context, &table, &rows, s->options.validation_share, &s->split));
    return sbi_fit_prior(context, &fit->memory, s->options.seed, &s->draws, &fit->prior);
}

static sbdm_status_t build(sbdm_context_t *context, const sbdm_posterior_t *posterior,
                           sbi_simulations_t *s, sbi_phases_t *phases, sbi_inference_t *fit) {
    SBI_TRY(gather_successes(context, s));
    fit->report.simulations = s->outputs->rows;
    fit->report.failed = s->outputs->rows - s->successes->rows;
    sbi_phases_t steps;
    sbi_phases_begin(context, &steps, 0, 0);
    SBI_TRY(sbi_phases_end(context, &steps, examine(context, s, fit)));
    SBI_TRY(sbdm_model_create(context, &posterior->blank->options, &fit->model));
    sbi_mark_t mark = sbi_scratch_begin(context);
    sbi_phases_next(phases, DIFFUSION_END - PRIOR_END);
    SBI_TRY(sbi_scratch_end(context, mark, fit_diffusion(context, s, fit->model)));
    sbi_phases_next(phases, LIKELIHOOD_END - DIFFUSION_END);
    if (fit->prior.mixture && s->outputs->columns <= SBI_MOST_OUTPUTS)
        SBI_TRY(sbi_scratch_end(
            context, mark,
            sbi_learn_likelihood(context, s, (double[]){DIFFUSION_END, LIKELIHOOD_END}, fit)));
    if (!fit->likelihood)
        return SBDM_OK;
    sbi_phases_next(phases, 1 - LIKELIHOOD_END);
    if (posterior->route == SBDM_ROUTE_CHOSEN)
        return sbi_choose_route(context, s, fit);
    fit->report.route = posterior->route;
    fit->report.reason = SBDM_REASON_ASKED;
    return SBDM_OK;
}

static sbdm_status_t check(sbdm_context_t *context, const sbdm_model_t *blank,
                           sbi_simulations_t *s) {
    const sbdm_input_t *parameters = s->draws.parameters;
    SBI_TRY(sbi_check_input(context, "parameters", parameters, SBI_ANY, SBI_ANY));
    SBI_TRY(sbi_check_view(context, "outputs", s->outputs, parameters->rows, SBI_ANY));
    SBI_TRY(sbi_check_integer(context, "prior_rows", s->draws.prior_rows, 0, parameters->rows));
    s->draws.prior_rows = s->draws.prior_rows ? s->draws.prior_rows : parameters->rows;
    SBI_TRY(sbi_check_widths(context, blank, parameters->columns, s->outputs->columns));
    return sbi_check_declared(context, &(sbi_cells_t){"parameters", parameters, NULL},
                              &blank->declared);
}

sbdm_status_t sbdm_posterior_fit(sbdm_context_t *context, sbdm_posterior_t *posterior,
                                 const sbdm_input_t *parameters, const sbdm_input_t *outputs,
                                 int64_t prior_rows, const sbdm_training_options_t *options) {
    SBI_TRY(sbi_require(context, "posterior", posterior));
    sbi_simulations_t s = {{parameters, &posterior->blank->declared, .prior_rows = prior_rows},
                           outputs,
                           .start = sbi_seconds()};
    SBI_TRY(sbi_read_training_options(context, options, false, &s.options));
    SBI_TRY(check(context, posterior->blank, &s));
    sbi_inference_t *fit = sbi_inference_create(context, posterior);
    if (!fit)
        return SBDM_OUT_OF_MEMORY;
    sbi_phases_t phases;
    sbi_phases_begin(context, &phases, 0, PRIOR_END);
    sbi_mark_t mark = sbi_scratch_begin(context);
    const sbdm_status_t status =
        sbi_phases_end(context, &phases,
                       sbi_scratch_end(context, mark, build(context, posterior, &s, &phases, fit)));
    const bool keeps =
        status == SBDM_OK || (status == SBDM_CANCELLED && fit->model && fit->model->fit);
    if (status == SBDM_CANCELLED) {
        sbi_likelihood_destroy(fit->likelihood);
        fit->likelihood = NULL;
        fit->report.reason = SBDM_REASON_NO_LIKELIHOOD;
    }
    sbi_inference_destroy(keeps ? posterior->fit : fit);
    posterior->fit = keeps ? fit : posterior->fit;
    return status;
}
