#include "core/calls.h"

typedef struct {
    sbdm_context_t *context;
    sbi_call_fn *run;
    void *job;
    sbi_per_worker_t workers;
    atomic_bool cancelled;
    _Atomic int64_t end; /* the calls from here on need not be made, as one before has failed */
} calls_t;

typedef struct {
    sbdm_context_t context;
    calls_t *calls;
    int index;
    int64_t failed_call;
    sbdm_status_t status;
    char message[SBI_MESSAGE_BYTES];
    sbi_fault_t fault;
} worker_t;

static int32_t pass_on(void *user, const sbdm_progress_t *progress) {
    const worker_t *worker = user;
    calls_t *calls = worker->calls;
    if (worker->index == 0 && sbi_progress(calls->context, progress->stage, 0, 0, 0) != SBDM_OK)
        calls->cancelled = true;
    return calls->cancelled;
}

static sbdm_status_t make_call(void *argument, int64_t call, int index) {
    calls_t *calls = argument;
    worker_t *worker = sbi_worker_block(&calls->workers, index);
    const sbdm_status_t status = call < calls->end && call < worker->failed_call
                                     ? calls->run(&worker->context, calls->job, call, index)
                                     : SBDM_OK;
    if (status != SBDM_OK) {
        calls->end = worker->failed_call = call;
        worker->status = status;
        worker->fault = worker->context.fault;
        memcpy(worker->message, worker->context.message, sizeof worker->message);
    }
    return calls->cancelled ? SBDM_CANCELLED : SBDM_OK;
}

static sbdm_status_t run_on_workers(calls_t *calls, int64_t count) {
    sbdm_context_t *context = calls->context;
    SBI_TRY(sbi_per_worker(context, context->threads, 1, sizeof(worker_t), &calls->workers));
    for (int index = 0; index < context->threads; index++) {
        worker_t *worker = sbi_worker_block(&calls->workers, index);
        const sbi_arena_t empty = {.allocator = context->memory.allocator};
        *worker = (worker_t){{empty, empty, .threads = 1, context->isa, pass_on, worker},
                             calls,
                             index,
                             .failed_call = count};
    }
    const sbdm_status_t status = sbi_parallel(context, true, count, make_call, calls);
    const worker_t *first = sbi_worker_block(&calls->workers, 0);
    for (int index = 0; index < context->threads; index++) {
        worker_t *worker = sbi_worker_block(&calls->workers, index);
        sbi_arena_free(&worker->context.scratch);
        first = worker->failed_call < first->failed_call ? worker : first;
    }
    SBI_TRY(status);
    return first->status == SBDM_OK
               ? SBDM_OK
               : SBI_FAIL_AT(context, first->status, first->fault, "%s", first->message);
}

sbdm_status_t sbi_parallel_calls(sbdm_context_t *context, bool concurrent, int64_t count,
                                 sbi_call_fn *run, void *job) {
    /* With few calls, the threads do more within each. */
    if (concurrent && 2 * count > context->threads && context->threads > 1 &&
        context->memory.allocator.allocate == sbi_default_allocator().allocate) {
        sbi_mark_t mark = sbi_scratch_begin(context);
        return sbi_scratch_end(context, mark,
                               run_on_workers(&(calls_t){context, run, job, .end = count}, count));
    }
    for (int64_t call = 0; call < count; call++)
        SBI_TRY(run(context, job, call, 0));
    return SBDM_OK;
}
