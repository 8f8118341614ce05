/* A context's beginning and end. */
#include "core/cpu.h"
#include "core/sized.h"

enum {
    MAX_THREADS = 1024
};

void sbdm_context_options_init(sbdm_context_options_t *options, size_t size) {
    sbi_sized_init(options, size, NULL, 0);
}

sbdm_status_t sbdm_context_create(const sbdm_context_options_t *given, sbdm_context_t **result) {
    if (!result)
        return SBDM_INVALID_ARGUMENT;
    *result = NULL;
    sbdm_context_options_t options = {.size = sizeof options};
    sbdm_context_t unborn = {0};
    SBI_TRY(sbi_sized_read(&unborn, "options", given, &options));
    if (options.threads < 0 || options.threads > MAX_THREADS ||
        !options.allocate != !options.release)
        return SBDM_INVALID_ARGUMENT;
    unborn.isa = options.isa == SBDM_ISA_BEST ? sbi_cpu_best_isa() : options.isa;
    if (!sbi_cpu_runs(unborn.isa))
        return SBDM_UNSUPPORTED;
    unborn.threads = options.threads ? options.threads : (int)sbi_min(sbi_cpu_count(), MAX_THREADS);
    unborn.memory.allocator =
        options.allocate
            ? (sbi_allocator_t){options.allocate, options.release, options.allocator_data}
            : sbi_default_allocator();
    unborn.scratch = unborn.memory;
    unborn.last_report = -INFINITY;

    sbdm_context_t *context = sbi_arena_take(&unborn.memory, sizeof *context);
    if (!context)
        return SBDM_OUT_OF_MEMORY;
    memcpy(context, &unborn, sizeof unborn);
    const sbdm_status_t status = sbi_pool_start(&context->memory, context->threads, &context->pool);
    if (status == SBDM_OK)
        *result = context;
    else
        sbdm_context_destroy(context);
    return status;
}

void sbdm_context_destroy(sbdm_context_t *context) {
    if (!context)
        return;
    sbi_pool_stop(context->pool);
    sbi_arena_free(&context->scratch);
    sbi_arena_free(&context->memory);
}
