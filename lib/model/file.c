/* Models in files. Writing works on shallow copies, since describing assigns to every field. */
#include "model/file.h"

#include "approx/describe.h"
#include "metrics/quality.h"
#include "model/headings.h"
#include "random/noise.h"
#include "table/describe.h"

#include <sbdm/files.h>

static const char KIND[] = "model";

typedef struct {
    const sbdm_approximator_t *given;
    sbdm_model_t *model;
} loading_t;

/* Version 1 had a row for each column: its bounds, and whether it is whole. */
static void read_domains(sbi_archive_t *a, sbdm_model_options_t *o) {
    sbi_arena_t *scratch = &a->context->scratch;
    const int64_t count = o->domain_count = sbi_archive_integer(a, "domain_count", 0, 0, INT32_MAX);
    const double(*rows)[3] = sbi_archive_array(a, scratch, "domains", SBI_ANY_F64, count, 3, NULL);
    sbdm_domain_t *domains = sbi_archive_take(a, scratch, count, sizeof *domains);
    for (int64_t j = 0; domains && j < count; j++)
        domains[j] = (sbdm_domain_t){rows[j][0], rows[j][1], rows[j][2] != 0, 0};
    o->domains = count > 0 ? domains : NULL;
}

static void describe_declared(sbi_archive_t *a, const char *name, const sbdm_column_t **columns,
                              int64_t *count) {
    sbi_declarations_t list = {*count, (sbdm_column_t *)*columns};
    sbi_describe_declarations(a, name, &list);
    *columns = list.columns;
    *count = list.count;
}

/* What reading points to is scratch. */
static void describe_options(sbi_archive_t *a, sbdm_model_options_t *o,
                             sbdm_network_options_t *network) {
    sbi_archive_enter(a, "options", NULL);
    o->size = sizeof *o;
    o->form = (sbdm_form_t)sbi_archive_integer(a, "form", o->form, SBDM_FORM_VELOCITY,
                                               SBDM_FORM_RELATIVE_SCORE);
    o->scaling =
        (sbdm_scaling_t)sbi_archive_integer(a, "scaling", o->scaling, 0, SBDM_SCALING_NONE);
    o->time_draw = (sbdm_time_draw_t)sbi_archive_integer(a, "time_draw", o->time_draw, 0,
                                                         SBDM_TIME_DRAW_UNIFORM);
    o->horizon = sbi_archive_real(a, "horizon", SBI_F64, o->horizon);
    o->last_time = sbi_archive_real(a, "last_time", SBI_F64, o->last_time);
    o->training_time_count =
        sbi_archive_integer(a, "training_time_count", o->training_time_count, 0, SBI_MAX_STEPS);
    if (o->training_time_count > 0)
        o->training_times =
            sbi_archive_array(a, &a->context->scratch, "training_times", SBI_F64,
                              o->training_time_count, SBI_VECTOR, o->training_times);
    if (a->version == 1) {
        read_domains(a, o);
    } else {
        describe_declared(a, "columns", &o->columns, &o->column_count);
        describe_declared(a, "condition_columns", &o->condition_columns,
                          &o->condition_column_count);
    }
    if (a->version > 2)
        o->least_people = sbi_archive_integer(a, "least_people", o->least_people, 1, INT32_MAX);
    sbi_describe_network_options(a, network);
    o->network = network;
}

static void describe_approximators(sbi_archive_t *a, const sbdm_model_t *model, bool is_users,
                                   sbi_fit_t *fit) {
    sbi_instance_t *score = &fit->diffusion.instance, *states = &fit->discrete.instance;
    if (fit->data.dimension > 0) {
        score->shape = sbi_score_shape(&fit->diffusion, score->shape);
        sbi_describe_instance(a, "score", is_users ? &model->approximator : NULL,
                              !model->pretrained, score);
    }
    if (fit->data.states.count > 0) {
        states->shape = sbi_discrete_shape(&fit->discrete, states->shape);
        sbi_describe_instance(a, "states", fit->shares_class ? &model->approximator : NULL, true,
                              states);
    }
}

static void describe_fit(sbi_archive_t *a, const sbdm_model_t *model, bool is_users,
                         sbi_fit_t *fit) {
    sbi_describe_table(a, &fit->tables, "condition", 0, &model->declared_condition,
                       &fit->condition);
    sbi_archive_expect(a, fit->condition.scaling != SBI_WHITEN, "scaling");
    sbi_archive_expect(a, fit->condition.given_columns == 0, "given_columns");
    sbi_describe_table(a, &fit->tables, "data", sbi_table_feature_count(&fit->condition),
                       &model->declared, &fit->data);
    sbi_archive_expect(a, fit->data.columns > 0, "columns");
    sbi_archive_expect(
        a, fit->data.given_columns == 0 || fit->data.given_columns == fit->condition.columns,
        "given_columns");
    if (a->version > 2 && a->status == SBDM_OK)
        sbi_describe_headings(a, fit);
    sbi_archive_enter(a, "score", NULL);
    fit->imputer = sbi_describe_imputer(a, &fit->tables, &fit->data, fit->imputer);
    fit->resumptions = sbi_archive_integer(a, "resumptions", fit->resumptions, 0, INT64_MAX / 2);
    if (a->version > 2)
        fit->shares_class = sbi_archive_integer(a, "shares_class", fit->shares_class, 0,
                                                is_users && model->approximator.create);
    if (a->reading)
        sbi_fit_lay_out(model, fit);
    sbi_describe_diffusion(a, &fit->tables, &fit->diffusion);
    if (!model->pretrained)
        sbi_describe_record(a, "score", &fit->record);
    if (!model->pretrained && a->version > 1) {
        sbi_describe_quality(a, "quality", fit->data.columns, fit->condition.columns,
                             &fit->quality);
        fit->distances = sbi_archive_array(a, &fit->memory, "distances", SBI_F64,
                                           fit->quality.rows ? fit->data.columns : 0, SBI_VECTOR,
                                           fit->distances);
    }
    if (a->status == SBDM_OK)
        describe_approximators(a, model, is_users, fit);
}

static void write_model(sbi_archive_t *a, void *object) {
    sbdm_model_t model = *(const sbdm_model_t *)object;
    sbi_fit_t fit = *model.fit;
    describe_options(a, &model.options, &model.network);
    sbi_archive_integer(a, "pretrained", model.pretrained, 0, 1);
    describe_fit(a, &model,
                 sbi_describe_ownership(a, model.pretrained || model.options.approximator, NULL),
                 &fit);
}

static void read_model(sbi_archive_t *a, void *object) {
    loading_t *loading = object;
    sbdm_model_options_t options = {0};
    sbdm_network_options_t network = {0};
    describe_options(a, &options, &network);
    const bool pretrained = sbi_archive_integer(a, "pretrained", 0, 0, 1),
               is_users = sbi_describe_ownership(a, false, loading->given);
    if (!sbi_archive_expect(a, is_users || !pretrained, "pretrained") ||
        !sbi_archive_check(a, sbdm_model_create(a->context, &options, &loading->model)))
        return;
    sbdm_model_t *model = loading->model;
    model->pretrained = pretrained;
    if (a->version < 3)
        sbi_reopen_default_times(model);
    if (is_users)
        a->status =
            sbi_read_approximator(a->context, loading->given, !pretrained, &model->approximator);
    model->options.approximator = is_users && !pretrained ? &model->approximator : NULL;
    model->fit = a->status == SBDM_OK ? sbi_fit_create(a->context) : NULL;
    if (sbi_archive_check_memory(a, model->fit))
        describe_fit(a, model, is_users, model->fit);
}

void sbi_describe_model(sbi_archive_t *a, const sbdm_approximator_t *given, sbdm_model_t **model) {
    loading_t loading = {given, *model};
    if (a->reading)
        read_model(a, &loading);
    else
        write_model(a, *model);
    *model = loading.model;
}

static sbdm_status_t save(sbdm_context_t *context, const sbdm_model_t *model, sbi_place_t place) {
    SBI_TRY(sbi_require_fitted(context, model));
    return sbi_archive_write(context, KIND, place, write_model, (void *)model);
}

static sbdm_status_t load(sbdm_context_t *context, sbi_place_t place,
                          const sbdm_approximator_t *approximator, sbdm_model_t **model) {
    if (model)
        *model = NULL;
    SBI_TRY(sbi_require(context, "model", model));
    loading_t loading = {approximator, NULL};
    const sbdm_status_t status = sbi_archive_read(context, KIND, place, read_model, &loading);
    if (status == SBDM_OK)
        *model = loading.model;
    else
        sbdm_model_destroy(loading.model);
    return status;
}

sbdm_status_t sbdm_model_save(sbdm_context_t *context, const sbdm_model_t *model,
                              const char *path) {
    return save(context, model, (sbi_place_t){.by_path = true, .path = path});
}

sbdm_status_t sbdm_model_serialize(sbdm_context_t *context, const sbdm_model_t *model, void *buffer,
                                   size_t capacity, size_t *bytes) {
    return save(context, model,
                (sbi_place_t){.buffer = buffer, .capacity = capacity, .bytes = bytes});
}

sbdm_status_t sbdm_model_load(sbdm_context_t *context, const char *path,
                              const sbdm_approximator_t *approximator, sbdm_model_t **model) {
    return load(context, (sbi_place_t){.by_path = true, .path = path}, approximator, model);
}

sbdm_status_t sbdm_model_deserialize(sbdm_context_t *context, const void *buffer, size_t bytes,
                                     const sbdm_approximator_t *approximator,
                                     sbdm_model_t **model) {
    return load(context, (sbi_place_t){.buffer = (void *)buffer, .capacity = bytes}, approximator,
                model);
}
