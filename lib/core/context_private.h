/* The context from inside: failures, memory, parallel jobs and progress. */
#ifndef SBI_CORE_CONTEXT_PRIVATE_H
#define SBI_CORE_CONTEXT_PRIVATE_H

#include "core/pool.h"

#include <sbdm/context.h>
#include <stdatomic.h>

enum {
    SBI_MESSAGE_BYTES = 320,
    SBI_QUOTED_BYTES = 200 /* of a path, which leaves a message room for the cause */
};

/* As sbdm_place_t. It is zeroed when there is none, so its indices count from 1. */
typedef struct {
    char argument[32];
    int64_t row;
    int64_t column;
    int64_t system_error;
} sbi_fault_t;

struct sbdm_context {
    sbi_arena_t memory; /* holds the context itself and its pool */
    sbi_arena_t scratch;
    sbi_pool_t *pool;
    int threads;
    sbdm_isa_t isa;
    sbdm_progress_fn progress;
    void *progress_user;
    double progress_interval;
    double last_report; /* by the clock */
    /* While a call makes calls of its own, what is reported in place of their progress. */
    const sbdm_progress_t *outer_progress;
    int rank;
    int ranks;
    sbdm_reduce_fn reduce; /* NULL for a context that works alone */
    void *reduce_user;
    bool in_job;
    atomic_int job_failure; /* the status that goes with the message, when tasks race to fail */
    int64_t messages;       /* how many were written, to tell whether a callback left one */
    bool explained;         /* a callback has given the message, on the calling thread */
    uint64_t seeds_taken;
    int64_t last_first_sample; /* of the last call that took one */
    char message[SBI_MESSAGE_BYTES];
    sbi_fault_t fault;
};

/* Writes the message for a failure. Tasks may call it: a job's first failure wins. */
__attribute__((format(printf, 4, 5))) void sbi_explain(sbdm_context_t *context,
                                                       sbdm_status_t status, sbi_fault_t fault,
                                                       const char *format, ...);

/* A row or a column may be −1, and the name NULL. */
sbi_fault_t sbi_at(const char *argument, int64_t row, int64_t column);

/* For `return`: these write the message and give the status. */
#define SBI_FAIL_AT(context, status, fault, ...)                                                   \
    (sbi_explain(context, status, fault, __VA_ARGS__), status)
#define SBI_FAIL(context, status, ...)                                                             \
    SBI_FAIL_AT(context, status, (sbi_fault_t){.row = 0}, __VA_ARGS__)
#define SBI_REFUSE_AT(context, fault, ...)                                                         \
    SBI_FAIL_AT(context, SBDM_INVALID_ARGUMENT, fault, __VA_ARGS__)
#define SBI_REFUSE(context, ...) SBI_FAIL(context, SBDM_INVALID_ARGUMENT, __VA_ARGS__)

/* The precision for "%.*g" at which a value prints unlike its limit, if they differ. */
int sbi_digits(double value, double limit);

/* The precision for "%.*s" that gives up to `most` bytes. A cut within a UTF-8 character would
 * leave text that some languages refuse. */
int sbi_whole_characters(const char *text, int most);

/* Refuses a NULL context or argument. Every call starts here, so it also forgets that a callback of
 * an earlier call gave a message. */
static inline sbdm_status_t sbi_require(sbdm_context_t *context, const char *name,
                                        const void *argument) {
    if (!context)
        return SBDM_INVALID_ARGUMENT;
    if (!context->in_job)
        context->explained = false;
    return argument ? SBDM_OK : SBI_REFUSE(context, "%s is NULL", name);
}

/* Each refuses a value outside [least, most], NaN included. */
sbdm_status_t sbi_check_integer(sbdm_context_t *context, const char *name, int64_t value,
                                int64_t least, int64_t most);
sbdm_status_t sbi_check_real(sbdm_context_t *context, const char *name, double value, double least,
                             double most);

/* Passes on the status of a user's callback, with its own message or else one that names it. */
sbdm_status_t sbi_check_callback(sbdm_context_t *context, const char *name, sbdm_status_t status);

/* Gives a seed that is named, or the context's next for SBDM_SEED_NEXT. A call takes it once, after
 * its checks, so that a refusal uses none up. `first_sample` is 0 if the call has none. */
uint64_t sbi_take_seed(sbdm_context_t *context, uint64_t seed, int64_t first_sample);

/* A zeroed struct whose first member is the arena that holds it, or NULL with the message set. */
void *sbi_new_handle(sbdm_context_t *context, size_t size);

/* `count` elements from an arena, or NULL with the message set. sbi_take zeroes them. */
void *sbi_take(sbdm_context_t *context, sbi_arena_t *arena, int64_t count, size_t size);
void *sbi_take_uncleared(sbdm_context_t *context, sbi_arena_t *arena, int64_t count, size_t size);

/* Zeroed memory that lasts until the enclosing sbi_scratch_end. Not for tasks. */
void *sbi_scratch(sbdm_context_t *context, int64_t count, size_t size);

static inline sbi_mark_t sbi_scratch_begin(const sbdm_context_t *context) {
    return context->scratch.top;
}

/* Gives back the scratch taken since `mark`, and passes `status` through. */
sbdm_status_t sbi_scratch_end(sbdm_context_t *context, sbi_mark_t mark, sbdm_status_t status);

/* A private, uncleared block for each thread, on cache lines of its own. */
typedef struct {
    char *base;
    int64_t stride;
} sbi_per_worker_t;

sbdm_status_t sbi_per_worker_in(sbdm_context_t *context, sbi_arena_t *arena, int workers,
                                int64_t count, size_t size, sbi_per_worker_t *blocks);

static inline sbdm_status_t sbi_per_worker(sbdm_context_t *context, int workers, int64_t count,
                                           size_t size, sbi_per_worker_t *blocks) {
    return sbi_per_worker_in(context, &context->scratch, workers, count, size, blocks);
}

static inline void *sbi_worker_block(const sbi_per_worker_t *blocks, int worker) {
    return blocks->base + worker * blocks->stride;
}

/* Runs tasks on the pool if `concurrent`, and otherwise in order on the calling thread. */
sbdm_status_t sbi_parallel(sbdm_context_t *context, bool concurrent, int64_t count, sbi_task_fn run,
                           void *job);

/* For the calling thread only. Gives SBDM_CANCELLED if the user asks to stop. */
sbdm_status_t sbi_progress(sbdm_context_t *context, sbdm_stage_t stage, int64_t done,
                           double fraction, double error);

/* Counts the rows that a job's tasks finish, and reports them from the calling thread. */
typedef struct {
    sbdm_stage_t stage;
    int64_t total;
    _Atomic int64_t done;
} sbi_tally_t;

sbdm_status_t sbi_tally(sbdm_context_t *context, sbi_tally_t *tally, int64_t rows, int worker);

#endif
