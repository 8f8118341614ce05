#include "approx/instance.h"

#include "approx/network.h"
#include "core/sized.h"

void sbdm_shape_init(sbdm_shape_t *shape, size_t size) {
    sbi_sized_init(shape, size, NULL, 0);
}

void sbdm_batch_init(sbdm_batch_t *batch, size_t size) {
    sbi_sized_init(batch, size, NULL, 0);
}

void sbdm_approximator_init(sbdm_approximator_t *approximator, size_t size) {
    sbi_sized_init(approximator, size, NULL, 0);
}

sbdm_status_t sbi_read_approximator(sbdm_context_t *context, const sbdm_approximator_t *given,
                                    bool to_be_trained, sbdm_approximator_t *slots) {
    *slots = (sbdm_approximator_t){.size = sizeof *slots};
    SBI_TRY(sbi_require(context, "approximator", given));
    SBI_TRY(sbi_sized_read(context, "approximator", given, slots));
    SBI_TRY(sbi_check_reserved(context, "approximator", slots->reserved));
    if (!slots->evaluate)
        return SBI_REFUSE(context, "the approximator has no evaluate");
    if (to_be_trained && !slots->train_step)
        return SBI_REFUSE(context, "the approximator has no train_step, so it cannot be fitted");
    if (!slots->save != !slots->load || !slots->save != !slots->state_size)
        return SBI_REFUSE(context,
                          "the approximator needs all of state_size, save and load, or none");
    SBI_TRY(sbi_check_integer(context, "the approximator's abilities", slots->abilities, 0,
                              2 * SBDM_ABILITY_SECOND_ORDER - 1));
    if (sbi_takes_any_shape(slots) && !slots->create)
        return SBI_REFUSE(context, "the approximator takes any shape, but has no create");
    return SBDM_OK;
}

sbdm_status_t sbi_choose_class(sbdm_context_t *context, const sbdm_approximator_t *users,
                               const sbdm_network_options_t *network, sbdm_approximator_t *slots) {
    *slots = users ? *users : (sbdm_approximator_t){.size = sizeof *slots};
    return users ? SBDM_OK : sbdm_network_approximator(context, network, slots);
}

/* A slot that is given the context may have left a message, which says more than ours. */
static sbdm_status_t check_with_context(sbdm_context_t *context, int64_t messages_before,
                                        const char *name, sbdm_status_t status) {
    return context->messages != messages_before ? status
                                                : sbi_check_callback(context, name, status);
}

sbdm_status_t sbi_instance_create(sbdm_context_t *context, const sbdm_approximator_t *slots,
                                  const sbdm_shape_t *shape, sbi_instance_t *instance) {
    void *self = slots->user;
    const int64_t messages = context->messages;
    if (slots->create)
        SBI_TRY(check_with_context(context, messages, "the approximator's create",
                                   slots->create(context, slots->user, shape, &self)));
    *instance = (sbi_instance_t){*slots, *shape, self, slots->create != NULL};
    return SBDM_OK;
}

sbdm_status_t sbi_instance_save(sbdm_context_t *context, const sbi_instance_t *instance,
                                void **state, size_t *bytes) {
    SBI_TRY(sbi_check_callback(context, "the approximator's state_size",
                               instance->slots.state_size(instance->self, bytes)));
    *state = sbi_take_uncleared(context, &context->scratch, (int64_t)*bytes, 1);
    if (!*state)
        return SBDM_OUT_OF_MEMORY;
    return sbi_check_callback(context, "the approximator's save",
                              instance->slots.save(instance->self, *state, *bytes));
}

sbdm_status_t sbi_instance_load(sbdm_context_t *context, sbi_instance_t *instance,
                                const void *state, size_t bytes) {
    return sbi_check_callback(context, "the approximator's load",
                              instance->slots.load(instance->self, state, bytes));
}

static sbdm_status_t copy_state(sbdm_context_t *context, const sbi_instance_t *from,
                                sbi_instance_t *to) {
    void *state;
    size_t bytes = 0;
    SBI_TRY(sbi_instance_save(context, from, &state, &bytes));
    return sbi_instance_load(context, to, state, bytes);
}

sbdm_status_t sbi_instance_clone(sbdm_context_t *context, const sbdm_approximator_t *slots,
                                 const sbi_instance_t *from, sbdm_shape_t shape,
                                 sbi_instance_t *to) {
    if (from->owned && !from->slots.save)
        return SBI_FAIL(context, SBDM_UNSUPPORTED,
                        "the approximator has no save, so its training cannot go on");
    shape.weights = from->shape.weights;
    shape.rank = from->shape.rank;
    sbdm_approximator_t same = *slots;
    sbdm_network_options_t options;
    if (same.create == sbi_network_create) {
        /* Files before version 3 have no such hints, but they have the layers that came of them. */
        const sbdm_network_options_t *earlier = &((const sbi_network_t *)from->self)->options;
        SBI_TRY(sbi_read_network_options(context, slots->user, &options));
        options.width = earlier->width;
        options.blocks = earlier->blocks;
        options.activation = earlier->activation;
        same.user = &options;
    }
    SBI_TRY(sbi_instance_create(context, &same, &shape, to));
    to->slots.user = slots->user;
    sbi_mark_t mark = sbi_scratch_begin(context);
    return from->owned ? sbi_scratch_end(context, mark, copy_state(context, from, to)) : SBDM_OK;
}

void sbi_instance_destroy(sbi_instance_t *instance) {
    if (instance->owned && instance->slots.destroy)
        instance->slots.destroy(instance->self);
    *instance = (sbi_instance_t){0};
}

sbdm_batch_t sbi_instance_batch(sbdm_context_t *context, const sbi_instance_t *instance,
                                int64_t rows) {
    return (sbdm_batch_t){.size = sizeof(sbdm_batch_t),
                          .rows = rows,
                          .input_columns = instance->shape.inputs,
                          .condition_columns = instance->shape.conditions,
                          .output_columns = instance->shape.outputs,
                          .context = context};
}

sbdm_status_t sbi_instance_scratch(sbdm_context_t *context, const sbi_instance_t *instance,
                                   sbi_tiling_t tiling, sbi_per_worker_t *scratch) {
    size_t bytes = 0;
    if (instance->slots.scratch_size)
        SBI_TRY(
            sbi_check_callback(context, "the approximator's scratch_size",
                               instance->slots.scratch_size(instance->self, tiling.rows, &bytes)));
    return sbi_per_worker(context, tiling.workers, bytes > INT64_MAX ? INT64_MAX : (int64_t)bytes,
                          1, scratch);
}

sbdm_status_t sbi_instance_evaluate(sbdm_context_t *context, const sbi_instance_t *instance,
                                    const sbdm_batch_t *batch) {
    return sbi_check_callback(context, "the approximator's evaluate",
                              instance->slots.evaluate(instance->self, batch));
}

typedef struct {
    sbdm_context_t *context;
    const sbi_instance_t *instance;
    const sbdm_batch_t *batch;
    sbi_tiling_t tiling;
    sbi_per_worker_t scratch;
} evaluation_t;

static sbdm_status_t evaluate_tile(void *argument, int64_t tile, int worker) {
    const evaluation_t *job = argument;
    const sbdm_batch_t *all = job->batch;
    const int64_t first = tile * job->tiling.rows;
    sbdm_batch_t part = sbi_instance_batch(job->context, job->instance,
                                           sbi_min(job->tiling.rows, all->rows - first));
    part.times = all->times + first;
    part.inputs = all->inputs + first * all->input_columns;
    part.conditions = all->conditions ? all->conditions + first * all->condition_columns : NULL;
    part.outputs = all->outputs + first * all->output_columns;
    part.scratch = sbi_worker_block(&job->scratch, worker);
    return sbi_instance_evaluate(job->context, job->instance, &part);
}

sbdm_status_t sbi_instance_evaluate_all(sbdm_context_t *context, const sbi_instance_t *instance,
                                        const sbdm_batch_t *batch) {
    evaluation_t job = {context,
                        instance,
                        batch,
                        sbi_tiling(context, instance->slots.concurrent, batch->rows),
                        {0}};
    sbi_mark_t mark = sbi_scratch_begin(context);
    sbdm_status_t status = sbi_instance_scratch(context, instance, job.tiling, &job.scratch);
    if (status == SBDM_OK)
        status =
            sbi_parallel(context, job.tiling.concurrent, job.tiling.count, evaluate_tile, &job);
    return sbi_scratch_end(context, mark, status);
}

sbdm_status_t sbi_instance_train(sbdm_context_t *context, sbi_instance_t *instance,
                                 const sbdm_batch_t *batch, double *loss) {
    const int64_t messages = context->messages;
    return check_with_context(context, messages, "the approximator's train_step",
                              instance->slots.train_step(context, instance->self, batch, loss));
}
