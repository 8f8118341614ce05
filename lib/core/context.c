#include "core/context_private.h"

#include "core/cpu.h"

#include <float.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_RANKS = 4096,
    LEAST_DIGITS = 6,                /* what "%g" gives */
    CACHED_SCRATCH_BYTES = 16 << 20, /* a larger block is freed when its call returns */
};

/* No machine has this much, and a sum of a few such sizes cannot overflow. */
static const int64_t MAX_BYTES = INT64_C(1) << 48;

const char *sbdm_context_message(const sbdm_context_t *context) {
    return context ? context->message : "context is NULL";
}

sbi_fault_t sbi_at(const char *argument, int64_t row, int64_t column) {
    sbi_fault_t fault = {.row = row + 1, .column = column + 1};
    (void)snprintf(fault.argument, sizeof fault.argument, "%s", argument ? argument : "");
    return fault;
}

sbdm_status_t sbdm_context_place(const sbdm_context_t *context, sbdm_place_t *place) {
    if (!context || !place || place->size < sizeof *place)
        return SBDM_INVALID_ARGUMENT;
    const sbi_fault_t *f = &context->fault;
    *place = (sbdm_place_t){sizeof *place, f->argument, f->row - 1, f->column - 1, f->system_error};
    return SBDM_OK;
}

int32_t sbdm_context_threads(const sbdm_context_t *context) {
    return context ? context->threads : 0;
}

sbdm_isa_t sbdm_context_isa(const sbdm_context_t *context) {
    return context ? context->isa : SBDM_ISA_BEST;
}

sbdm_status_t sbdm_context_set_ranks(sbdm_context_t *context, int32_t rank, int32_t ranks,
                                     sbdm_reduce_fn reduce, void *user) {
    SBI_TRY(sbi_require(context, "context", context));
    SBI_TRY(sbi_check_integer(context, "ranks", ranks, 1, MAX_RANKS));
    SBI_TRY(sbi_check_integer(context, "rank", rank, 0, ranks - 1));
    if (ranks > 1 && !reduce)
        return SBI_REFUSE(context, "ranks is %d, but reduce is NULL", (int)ranks);
    context->rank = rank;
    context->ranks = ranks;
    context->reduce = reduce;
    context->reduce_user = user;
    return SBDM_OK;
}

void sbdm_context_set_progress(sbdm_context_t *context, sbdm_progress_fn callback, void *user) {
    if (!context)
        return;
    context->progress = callback;
    context->progress_user = user;
}

void sbdm_context_set_progress_interval(sbdm_context_t *context, double seconds) {
    if (context)
        context->progress_interval = isgreater(seconds, 0) ? seconds : 0;
}

uint64_t sbi_take_seed(sbdm_context_t *context, uint64_t seed, int64_t first_sample) {
    if (seed != SBDM_SEED_NEXT)
        return seed;
    if (context->seeds_taken == 0 || first_sample <= context->last_first_sample)
        context->seeds_taken++;
    context->last_first_sample = first_sample;
    return (context->seeds_taken - 1) * SBI_GOLDEN; /* far from the small seeds that people name */
}

/* Whether this failure is the one to write the message. */
static bool claim_message(sbdm_context_t *context, sbdm_status_t status) {
    int none = SBDM_OK;
    return !context->in_job ||
           atomic_compare_exchange_strong(&context->job_failure, &none, (int)status);
}

int sbi_whole_characters(const char *text, int most) {
    int length = 0;
    while (text[length] && length < most)
        length++;
    while (length > 0 && ((unsigned char)text[length] & 0xc0) == 0x80)
        length--;
    return length;
}

sbdm_status_t sbdm_context_fail(sbdm_context_t *context, sbdm_status_t status,
                                const char *message) {
    status = status == SBDM_OK ? SBDM_CALLBACK_FAILED : status;
    if (!context || !message || !claim_message(context, status))
        return status;
    const size_t length = (size_t)sbi_whole_characters(message, sizeof context->message - 1);
    memmove(context->message, message, length);
    context->message[length] = 0;
    context->fault = (sbi_fault_t){.row = 0};
    context->messages++;
    if (!context->in_job)
        context->explained = true;
    return status;
}

int sbi_digits(double value, double limit) {
    for (int digits = LEAST_DIGITS; digits <= DBL_DECIMAL_DIG; digits++) {
        char texts[2][48];
        (void)snprintf(texts[0], sizeof texts[0], "%.*g", digits, value);
        (void)snprintf(texts[1], sizeof texts[1], "%.*g", digits, limit);
        if (strcmp(texts[0], texts[1]) != 0)
            return digits;
    }
    return LEAST_DIGITS;
}

void sbi_explain(sbdm_context_t *context, sbdm_status_t status, sbi_fault_t fault,
                 const char *format, ...) {
    if (!claim_message(context, status))
        return;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(context->message, sizeof context->message, format, arguments);
    va_end(arguments);
    context->fault = fault;
    context->messages++;
}

sbdm_status_t sbi_check_integer(sbdm_context_t *context, const char *name, int64_t value,
                                int64_t least, int64_t most) {
    if (value >= least && value <= most)
        return SBDM_OK;
    return SBI_REFUSE(context, "%s is %" PRId64 ", but must be from %" PRId64 " to %" PRId64, name,
                      value, least, most);
}

sbdm_status_t sbi_check_real(sbdm_context_t *context, const char *name, double value, double least,
                             double most) {
    if (value >= least && value <= most)
        return SBDM_OK;
    const int digits = sbi_digits(value, value < least ? least : most);
    return SBI_REFUSE(context, "%s is %.*g, but must be from %.*g to %.*g", name, digits, value,
                      digits, least, digits, most);
}

/* Whether the callback that has just returned gave a message. In a job, its claim keeps that. */
static bool take_explanation(sbdm_context_t *context) {
    if (context->in_job || !context->explained)
        return false;
    context->explained = false;
    return true;
}

sbdm_status_t sbi_check_callback(sbdm_context_t *context, const char *name, sbdm_status_t status) {
    if (take_explanation(context) || status == SBDM_OK)
        return status;
    return SBI_FAIL(context, status, "%s returned status %d (%s)", name, (int)status,
                    sbdm_status_string(status));
}

void *sbi_take_uncleared(sbdm_context_t *context, sbi_arena_t *arena, int64_t count, size_t size) {
    const int64_t bytes = sbi_size_product(count, (int64_t)size);
    void *memory = bytes >= 0 && bytes <= MAX_BYTES ? sbi_arena_take(arena, (size_t)bytes) : NULL;
    if (!memory)
        sbi_explain(context, SBDM_OUT_OF_MEMORY, sbi_at(NULL, -1, -1),
                    "cannot allocate %.0f bytes of memory", (double)count * (double)size);
    return memory;
}

void *sbi_take(sbdm_context_t *context, sbi_arena_t *arena, int64_t count, size_t size) {
    void *memory = sbi_take_uncleared(context, arena, count, size);
    return memory ? memset(memory, 0, (size_t)count * size) : NULL;
}

void *sbi_new_handle(sbdm_context_t *context, size_t size) {
    sbi_arena_t arena = {.allocator = context->memory.allocator};
    void *handle = sbi_take(context, &arena, 1, size);
    return handle ? memcpy(handle, &arena, sizeof arena) : NULL;
}

void *sbi_scratch(sbdm_context_t *context, int64_t count, size_t size) {
    return sbi_take(context, &context->scratch, count, size);
}

sbdm_status_t sbi_scratch_end(sbdm_context_t *context, sbi_mark_t mark, sbdm_status_t status) {
    sbi_arena_rewind(&context->scratch, mark, mark ? SIZE_MAX : CACHED_SCRATCH_BYTES);
    return status;
}

sbdm_status_t sbi_per_worker_in(sbdm_context_t *context, sbi_arena_t *arena, int workers,
                                int64_t count, size_t size, sbi_per_worker_t *blocks) {
    const int64_t bytes = sbi_min(sbi_size_product(count, (int64_t)size), 2 * MAX_BYTES);
    blocks->stride = sbi_round_up(bytes, SBI_ALIGNMENT);
    blocks->base = sbi_take_uncleared(context, arena, blocks->stride, (size_t)workers);
    return blocks->base ? SBDM_OK : SBDM_OUT_OF_MEMORY;
}

sbdm_status_t sbi_parallel(sbdm_context_t *context, bool concurrent, int64_t count, sbi_task_fn run,
                           void *job) {
    if (!concurrent || count <= 1 || context->threads == 1) {
        for (int64_t task = 0; task < count; task++)
            SBI_TRY(run(job, task, 0));
        return SBDM_OK;
    }
    context->in_job = true;
    context->job_failure = SBDM_OK;
    const sbdm_status_t status = sbi_pool_run(context->pool, count, run, job);
    context->in_job = false;
    return context->job_failure != SBDM_OK ? (sbdm_status_t)context->job_failure : status;
}

static bool report_is_due(sbdm_context_t *context) {
    if (!context->progress || context->progress_interval == 0)
        return context->progress;
    const double now = sbi_seconds();
    if (now - context->last_report < context->progress_interval)
        return false;
    context->last_report = now;
    return true;
}

sbdm_status_t sbi_progress(sbdm_context_t *context, sbdm_stage_t stage, int64_t done,
                           double fraction, double error) {
    const sbdm_progress_t progress = {sizeof progress, stage, 0, done, fraction, error};
    const bool stop =
        report_is_due(context) &&
        context->progress(context->progress_user,
                          context->outer_progress ? context->outer_progress : &progress) != 0;
    if (!take_explanation(context) && stop)
        sbi_explain(context, SBDM_CANCELLED, sbi_at(NULL, -1, -1),
                    "cancelled by the progress callback");
    return stop ? SBDM_CANCELLED : SBDM_OK;
}

sbdm_status_t sbi_tally(sbdm_context_t *context, sbi_tally_t *tally, int64_t rows, int worker) {
    const int64_t done = atomic_fetch_add(&tally->done, rows) + rows;
    if (worker != 0)
        return SBDM_OK;
    return sbi_progress(context, tally->stage, done, (double)done / (double)tally->total, 0);
}
