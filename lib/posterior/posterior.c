/* The posterior's options, life and report. */
#include "posterior/posterior_private.h"

#include "sampler/potential.h"

void sbdm_posterior_options_init(sbdm_posterior_options_t *options, size_t size) {
    sbi_sized_init(options, size, NULL, 0);
}

static sbdm_status_t configure(sbdm_context_t *context, const sbdm_posterior_options_t *given,
                               sbdm_posterior_t *posterior) {
    sbdm_posterior_options_t o = {.size = sizeof o};
    SBI_TRY(sbi_sized_read(context, "options", given, &o));
    SBI_TRY(sbi_check_reserved(context, "options", o.reserved));
    SBI_TRY(sbi_check_integer(context, "route", o.route, SBDM_ROUTE_CHOSEN, SBDM_ROUTE_LIKELIHOOD));
    posterior->route = o.route;
    if (o.prior)
        SBI_TRY(sbi_read_potential(context, "prior", o.prior, &posterior->prior));
    return sbdm_model_create(context, o.model, &posterior->blank);
}

sbdm_status_t sbdm_posterior_create(sbdm_context_t *context,
                                    const sbdm_posterior_options_t *options,
                                    sbdm_posterior_t **posterior) {
    if (posterior)
        *posterior = NULL;
    SBI_TRY(sbi_require(context, "posterior", posterior));
    sbdm_posterior_t *made = sbi_new_handle(context, sizeof *made);
    const sbdm_status_t status = made ? configure(context, options, made) : SBDM_OUT_OF_MEMORY;
    if (status == SBDM_OK)
        *posterior = made;
    else
        sbdm_posterior_destroy(made);
    return status;
}

sbi_inference_t *sbi_inference_create(sbdm_context_t *context, const sbdm_posterior_t *posterior) {
    sbi_inference_t *fit = sbi_new_handle(context, sizeof *fit);
    if (!fit)
        return NULL;
    fit->prior.users = posterior->prior.evaluate ? &posterior->prior : NULL;
    fit->report = (sbdm_posterior_report_t){sizeof fit->report, SBDM_ROUTE_DIFFUSION,
                                            SBDM_REASON_NO_LIKELIHOOD, NAN, .gain_error = NAN};
    return fit;
}

void sbi_inference_destroy(sbi_inference_t *fit) {
    if (!fit)
        return;
    sbdm_model_destroy(fit->model);
    sbdm_mixture_destroy(fit->prior.mixture);
    sbi_likelihood_destroy(fit->likelihood);
    sbi_arena_free(&fit->memory);
}

void sbdm_posterior_destroy(sbdm_posterior_t *posterior) {
    if (!posterior)
        return;
    sbi_inference_destroy(posterior->fit);
    sbdm_model_destroy(posterior->blank);
    sbi_arena_free(&posterior->memory);
}

sbdm_status_t sbi_require_posterior(sbdm_context_t *context, const sbdm_posterior_t *posterior) {
    SBI_TRY(sbi_require(context, "posterior", posterior));
    return posterior->fit ? SBDM_OK
                          : SBI_FAIL(context, SBDM_NOT_READY, "the posterior has not been fitted");
}

sbdm_status_t sbdm_posterior_report(sbdm_context_t *context, const sbdm_posterior_t *posterior,
                                    sbdm_posterior_report_t *report) {
    SBI_TRY(sbi_require_posterior(context, posterior));
    const sbi_inference_t *fit = posterior->fit;
    sbdm_posterior_report_t own = fit->report;
    own.prior_components = sbdm_mixture_components(fit->prior.mixture);
    own.likelihood_components = fit->likelihood ? fit->likelihood->head.components : 0;
    return sbi_sized_write(context, "report", &own, report);
}

sbdm_model_t *sbdm_posterior_model(const sbdm_posterior_t *posterior) {
    return posterior && posterior->fit ? posterior->fit->model : NULL;
}
