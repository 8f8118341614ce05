/* Posteriors in files: the diffusion as a model's file has it, and then the rest. Writing works on
 * shallow copies, since describing assigns to every field. */
#include "model/file.h"
#include "approx/describe.h"
#include "posterior/posterior_private.h"
#include "table/describe.h"

static const char KIND[] = "posterior";

static const sbi_declarations_t NONE;

typedef struct {
    const sbdm_approximator_t *approximator;
    const sbdm_potential_t *prior;
    sbdm_posterior_t *posterior;
} loading_t;

static void describe_plain_table(sbi_archive_t *a, sbi_arena_t *memory, const char *section,
                                 int64_t columns, sbi_table_t *t) {
    sbi_describe_table(a, memory, section, 0, &NONE, t);
    sbi_archive_expect(a,
                       t->scaling == SBI_BY_COLUMN && t->columns == columns &&
                           t->slots == columns && t->states.count == 0 && t->rules.count == 0 &&
                           t->given_columns == 0,
                       "scaling");
    sbi_archive_enter(a, section, NULL);
}

static void describe_mixture(sbi_archive_t *a, int64_t d, sbdm_mixture_t **mixture) {
    sbi_arena_t *scratch = &a->context->scratch;
    const sbdm_mixture_t *m = *mixture;
    const int64_t count = sbi_archive_integer(a, "components", m ? m->components : 0, 1, INT16_MAX);
    const sbdm_input_t weights = sbdm_input_f64(sbi_archive_array(a, scratch, "component_weights",
                                                                  SBI_F64, count, SBI_VECTOR,
                                                                  m ? m->weights : NULL),
                                                count, 1),
                       means =
                           sbdm_input_f64(sbi_archive_array(a, scratch, "component_means", SBI_F64,
                                                            count, d, m ? m->means : NULL),
                                          count, d),
                       covariances = sbdm_input_f64(
                           sbi_archive_array(a, scratch, "component_covariances", SBI_F64,
                                             count * d, d, m ? m->covariances : NULL),
                           count * d, d);
    if (!a->reading || a->status != SBDM_OK ||
        !sbi_archive_check(
            a, sbdm_mixture_create(a->context, &weights, &means, &covariances, mixture)))
        return;
    /* Scaling them again could change their last bits. */
    memcpy((*mixture)->weights, weights.data, (size_t)count * sizeof(double));
}

static void describe_prior(sbi_archive_t *a, sbi_inference_t *fit) {
    sbi_prior_t *p = &fit->prior;
    const int64_t columns = fit->model->fit->data.columns;
    describe_plain_table(a, &fit->memory, "prior", columns, &p->table);
    p->centres = sbi_archive_array(a, &fit->memory, "feature_centres", SBI_F64, columns, SBI_VECTOR,
                                   p->centres);
    p->factors = sbi_archive_array(a, &fit->memory, "feature_factors", SBI_F64, columns, SBI_VECTOR,
                                   p->factors);
    p->log_total = sbi_archive_real(a, "log_total", SBI_F64, p->log_total);
    if (a->status == SBDM_OK && p->table.dimension > 0)
        describe_mixture(a, p->table.dimension, &p->mixture);
}

static void describe_likelihood(sbi_archive_t *a, const sbi_inference_t *fit, sbi_likelihood_t *l) {
    describe_plain_table(a, &l->memory, "likelihood", fit->model->fit->condition.columns,
                         &l->table);
    const int64_t d = l->head.dimension = l->table.dimension;
    if (!sbi_archive_expect(a, d > 0 && d <= SBI_MOST_OUTPUTS && fit->prior.mixture, "dimension"))
        return;
    l->factors =
        sbi_archive_array(a, &l->memory, "output_factors", SBI_F64, d, SBI_VECTOR, l->factors);
    l->trend = sbi_archive_array(a, &l->memory, "output_trend", SBI_F64,
                                 sbi_parameter_features(&fit->prior) + 1, d, l->trend);
    l->head.components =
        sbi_archive_integer(a, "components", l->head.components, 1, SBI_MOST_HEAD_COMPONENTS);
    l->head.is_full = sbi_archive_integer(a, "is_full", l->head.is_full, 0, 1);
    l->head.failed_share = (double)fit->report.failed / (double)fit->report.simulations;
    l->largest_radius = sbi_archive_real(a, "largest_radius", SBI_F64, l->largest_radius);
    l->member_count = sbi_archive_integer(a, "member_count", l->member_count, 1, SBI_MOST_MEMBERS);
    for (int k = 0; k < l->member_count && a->status == SBDM_OK; k++) {
        char section[16];
        (void)snprintf(section, sizeof section, "member%d", (unsigned char)k);
        if (a->reading)
            l->members[k].shape = sbi_member_shape(&fit->prior, &l->head);
        sbi_describe_instance(a, section, sbi_member_class(fit->model), true, &l->members[k]);
    }
}

static void describe_fit(sbi_archive_t *a, sbi_inference_t *fit) {
    sbdm_posterior_report_t *r = &fit->report;
    const bool has_likelihood =
        sbi_archive_integer(a, "has_likelihood", fit->likelihood != NULL, 0, 1);
    r->route = (sbdm_route_t)sbi_archive_integer(a, "route", r->route, SBDM_ROUTE_DIFFUSION,
                                                 has_likelihood ? SBDM_ROUTE_LIKELIHOOD
                                                                : SBDM_ROUTE_DIFFUSION);
    r->reason = (sbdm_route_reason_t)sbi_archive_integer(a, "reason", r->reason, 0,
                                                         SBDM_REASON_NO_LIKELIHOOD);
    r->gain = sbi_archive_real(a, "gain", SBI_ANY_F64, r->gain);
    r->gain_error = sbi_archive_real(a, "gain_error", SBI_ANY_F64, r->gain_error);
    r->simulations = sbi_archive_integer(a, "simulations", r->simulations, 1, INT64_MAX);
    r->failed = sbi_archive_integer(a, "failed", r->failed, 0, r->simulations - 1);
    describe_prior(a, fit);
    if (!has_likelihood || a->status != SBDM_OK)
        return;
    if (a->reading)
        fit->likelihood = sbi_new_handle(a->context, sizeof *fit->likelihood);
    if (sbi_archive_check_memory(a, fit->likelihood))
        describe_likelihood(a, fit, fit->likelihood);
}

/* Gives whether the prior is the user's. */
static bool describe_options(sbi_archive_t *a, bool has_prior, sbdm_route_t *route) {
    sbi_archive_enter(a, "posterior", NULL);
    *route = (sbdm_route_t)sbi_archive_integer(a, "asked_route", *route, 0, SBDM_ROUTE_LIKELIHOOD);
    return sbi_archive_integer(a, "users_prior", has_prior, 0, 1);
}

static void write_posterior(sbi_archive_t *a, void *object) {
    sbdm_posterior_t posterior = *(const sbdm_posterior_t *)object;
    sbi_inference_t fit = *posterior.fit;
    sbi_likelihood_t likelihood = fit.likelihood ? *fit.likelihood : (sbi_likelihood_t){0};
    fit.likelihood = fit.likelihood ? &likelihood : NULL;
    sbi_describe_model(a, NULL, &fit.model);
    describe_options(a, fit.prior.users != NULL, &posterior.route);
    describe_fit(a, &fit);
}

static void read_posterior(sbi_archive_t *a, void *object) {
    loading_t *loading = object;
    sbdm_model_t *model = NULL;
    sbi_describe_model(a, loading->approximator, &model);
    sbdm_posterior_options_t options = {sizeof options, model ? &model->options : NULL,
                                        .prior = loading->prior};
    const bool has_prior = describe_options(a, false, &options.route);
    if (a->status == SBDM_OK && has_prior != (loading->prior != NULL))
        a->status = SBI_REFUSE(a->context, "%s",
                               has_prior ? "the file needs its user's prior, but that is NULL"
                                         : "the file has a learned prior, so prior must be NULL");
    sbi_inference_t *fit = NULL;
    if (sbi_archive_expect(a, model && !model->pretrained, "pretrained") &&
        sbi_archive_check(a, sbdm_posterior_create(a->context, &options, &loading->posterior)))
        fit = loading->posterior->fit = sbi_inference_create(a->context, loading->posterior);
    if (!sbi_archive_check_memory(a, fit) || !model) {
        sbdm_model_destroy(model);
        return;
    }
    fit->model = model;
    describe_fit(a, fit);
}

static sbdm_status_t save(sbdm_context_t *context, const sbdm_posterior_t *posterior,
                          sbi_place_t place) {
    SBI_TRY(sbi_require_posterior(context, posterior));
    return sbi_archive_write(context, KIND, place, write_posterior, (void *)posterior);
}

static sbdm_status_t load(sbdm_context_t *context, sbi_place_t place, loading_t loading,
                          sbdm_posterior_t **posterior) {
    if (posterior)
        *posterior = NULL;
    SBI_TRY(sbi_require(context, "posterior", posterior));
    const sbdm_status_t status = sbi_archive_read(context, KIND, place, read_posterior, &loading);
    if (status == SBDM_OK)
        *posterior = loading.posterior;
    else
        sbdm_posterior_destroy(loading.posterior);
    return status;
}

sbdm_status_t sbdm_posterior_save(sbdm_context_t *context, const sbdm_posterior_t *posterior,
                                  const char *path) {
    return save(context, posterior, (sbi_place_t){.by_path = true, .path = path});
}

sbdm_status_t sbdm_posterior_serialize(sbdm_context_t *context, const sbdm_posterior_t *posterior,
                                       void *buffer, size_t capacity, size_t *bytes) {
    return save(context, posterior,
                (sbi_place_t){.buffer = buffer, .capacity = capacity, .bytes = bytes});
}

sbdm_status_t sbdm_posterior_load(sbdm_context_t *context, const char *path,
                                  const sbdm_approximator_t *approximator,
                                  const sbdm_potential_t *prior, sbdm_posterior_t **posterior) {
    return load(context, (sbi_place_t){.by_path = true, .path = path},
                (loading_t){approximator, prior, NULL}, posterior);
}

sbdm_status_t sbdm_posterior_deserialize(sbdm_context_t *context, const void *buffer, size_t bytes,
                                         const sbdm_approximator_t *approximator,
                                         const sbdm_potential_t *prior,
                                         sbdm_posterior_t **posterior) {
    return load(context, (sbi_place_t){.buffer = (void *)buffer, .capacity = bytes},
                (loading_t){approximator, prior, NULL}, posterior);
}
