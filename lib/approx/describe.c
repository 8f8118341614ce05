#include "approx/describe.h"

#include "approx/network.h"

#include <stdio.h>

void sbi_describe_network_options(sbi_archive_t *a, sbdm_network_options_t *o) {
    o->size = sizeof *o;
    o->explicit_zeros = 1; /* defaults were filled in before saving */
    o->width = (int32_t)sbi_archive_integer(a, "width", o->width, 0, INT32_MAX);
    o->blocks = (int32_t)sbi_archive_integer(a, "blocks", o->blocks, 0, INT32_MAX);
    o->learning_rate = sbi_archive_real(a, "learning_rate", SBI_F64, o->learning_rate);
    o->weight_decay = sbi_archive_real(a, "weight_decay", SBI_F64, o->weight_decay);
    o->averaging = sbi_archive_real(a, "averaging", SBI_F64, o->averaging);
    if (a->version == 1)
        return;
    o->activation = (sbdm_activation_t)sbi_archive_integer(a, "activation", o->activation, 0,
                                                           SBDM_ACTIVATION_SILU);
    o->optimizer = (sbdm_optimizer_t)sbi_archive_integer(a, "optimizer", o->optimizer, 0,
                                                         SBDM_OPTIMIZER_ADAMW);
}

bool sbi_describe_ownership(sbi_archive_t *a, bool is_users, const sbdm_approximator_t *given) {
    is_users = sbi_archive_integer(a, "users_approximator", is_users, 0, 1);
    if (a->reading && a->status == SBDM_OK && is_users != (given != NULL))
        a->status = SBI_REFUSE(
            a->context, "%s",
            is_users ? "the file needs its user's approximator, but that is NULL"
                     : "the file has the built-in network, so approximator must be NULL");
    return is_users;
}

static void describe_weights(sbi_archive_t *a, const sbdm_network_options_t *options,
                             const sbdm_shape_t *shape, float *next) {
    static const char *const sources[] = {"time", "condition", "input"};
    for (int layer = 0; layer < 2 * options->blocks + 2; layer++) {
        for (sbi_source_t source = 0; source < SBI_SOURCES; source++) {
            const sbi_weights_t weights = sbi_network_matrix(options, shape, layer, source);
            char name[48];
            (void)snprintf(name, sizeof name, "average.%d.%s", layer, sources[source]);
            sbi_archive_field(a, name, SBI_F32, weights.rows, weights.columns, next);
            next += weights.rows * weights.columns;
        }
    }
}

static void describe_network(sbi_archive_t *a, sbi_instance_t *instance) {
    sbdm_context_t *context = a->context;
    const sbdm_shape_t shape = instance->shape;
    /* Version 1 knew only these. */
    sbdm_network_options_t checked,
        options = {.optimizer = SBDM_OPTIMIZER_ADAMW, .activation = SBDM_ACTIVATION_SILU};
    if (!a->reading)
        options = ((const sbi_network_t *)instance->self)->options;
    sbi_describe_network_options(a, &options);
    if (!sbi_archive_expect(a, options.width > 0 && options.blocks > 0, "width") ||
        !sbi_archive_check(a, sbi_read_network_options(context, &options, &checked)))
        return;
    const int64_t count = sbi_network_weight_count(&options, &shape);
    if (!sbi_archive_expect(a, !a->reading || count <= a->data_bytes / 4, "width"))
        return;
    float *weights = sbi_scratch(context, count, sizeof *weights);
    if (!sbi_archive_check_memory(a, weights))
        return;
    if (!a->reading)
        sbi_network_export(instance->self, weights);
    describe_weights(a, &options, &shape, weights);
    sbdm_approximator_t slots;
    if (a->reading && a->status == SBDM_OK &&
        sbi_archive_check(a, sbi_choose_class(context, NULL, &options, &slots)) &&
        sbi_archive_check(a, sbi_instance_create(context, &slots, &shape, instance)))
        sbi_network_import(instance->self, weights);
}

static void describe_users(sbi_archive_t *a, const sbdm_approximator_t *users, bool trained,
                           sbi_instance_t *instance) {
    sbdm_context_t *context = a->context;
    const sbdm_shape_t shape = instance->shape;
    void *state = NULL;
    size_t bytes = 0;
    if (!a->reading && users->save)
        sbi_archive_check(a, sbi_instance_save(context, instance, &state, &bytes));
    else if (!a->reading && trained && users->create)
        a->status = SBI_FAIL(context, SBDM_UNSUPPORTED,
                             "the approximator has no save, so what it has learned would be lost");
    const bool has_state = sbi_archive_integer(a, "has_state", users->save != NULL, 0, 1);
    bytes = (size_t)sbi_archive_integer(a, "state_bytes", (int64_t)bytes, 0, INT64_MAX);
    state =
        sbi_archive_array(a, &context->scratch, "state", SBI_U8, (int64_t)bytes, SBI_VECTOR, state);
    if (!a->reading || a->status != SBDM_OK)
        return;
    if (has_state ? !users->load : trained && users->create)
        a->status = SBI_REFUSE(
            context, "the approximator is not the one that was saved: the file has %s state for it",
            has_state ? "a" : "no");
    else
        a->status = sbi_instance_create(context, users, &shape, instance);
    if (a->status == SBDM_OK && has_state)
        a->status = sbi_instance_load(context, instance, state, bytes);
}

void sbi_describe_instance(sbi_archive_t *a, const char *section, const sbdm_approximator_t *users,
                           bool trained, sbi_instance_t *instance) {
    sbdm_shape_t *shape = &instance->shape;
    sbi_archive_enter(a, section, "approximator");
    shape->size = sizeof *shape;
    shape->batch_rows = sbi_archive_integer(a, "batch_rows", shape->batch_rows, 1, INT32_MAX);
    shape->training_rows =
        sbi_archive_integer(a, "training_rows", shape->training_rows, 0, INT64_MAX);
    shape->seed =
        (uint64_t)sbi_archive_integer(a, "seed", (int64_t)shape->seed, INT64_MIN, INT64_MAX);
    if (a->version > 2) {
        shape->weights = sbi_archive_integer(a, "weights", shape->weights, 0, INT64_MAX);
        shape->rank = sbi_archive_integer(a, "rank", shape->rank, 0, shape->outputs);
    }
    if (a->status != SBDM_OK)
        return;
    if (users)
        describe_users(a, users, trained, instance);
    else
        describe_network(a, instance);
}

void sbi_reorder_inputs(sbi_archive_t *a, const int64_t *places, sbi_instance_t *instance) {
    sbi_network_t *network = instance->self;
    const sbi_weights_t *w = &network->weights[0][SBI_FROM_BELOW];
    const int64_t count = sbi_network_weight_count(&network->options, &network->shape),
                  first = (network->matrices->rows - w->rows) * w->columns;
    float *weights = sbi_scratch(a->context, 2 * count, sizeof *weights);
    if (!sbi_archive_check_memory(a, weights))
        return;
    sbi_network_export(network, weights);
    sbi_network_export(network, weights + count);
    for (int64_t i = 0; i < w->rows; i++)
        memcpy(weights + first + places[i] * w->columns, weights + count + first + i * w->columns,
               (size_t)w->columns * sizeof *weights);
    sbi_network_import(network, weights);
}
