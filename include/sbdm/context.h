/* A context: threads, instruction set, allocator, scratch memory, seeds, progress and the last
 * error. */
#ifndef SBDM_CONTEXT_H
#define SBDM_CONTEXT_H

#include <sbdm/status.h>

SBDM_BEGIN_DECLS

typedef struct sbdm_context sbdm_context_t;

typedef enum sbdm_isa {
    SBDM_ISA_BEST = 0,     /* the fastest that this CPU runs */
    SBDM_ISA_PORTABLE = 1, /* plain C, with dense products through CBLAS */
    SBDM_ISA_AVX2 = 2,     /* with FMA */
    SBDM_ISA_AVX512 = 3,
    SBDM_ISA_NEON = 4,
    /* Training and a model's own sampler multiply in bfloat16. It is the best on AMD's CPUs. */
    SBDM_ISA_AVX512_BF16 = 5
} sbdm_isa_t;

typedef struct sbdm_context_options {
    size_t size;
    int32_t threads; /* the calling thread included, at most 1024; 0 is every core allowed */
    sbdm_isa_t isa;  /* the instruction set; by default, the best that the CPU runs */
    /* Both or neither. They run on the calling thread. Handles copy them, so `allocator_data`
     * must outlive every handle that was made with this context. */
    void *(*allocate)(void *allocator_data, size_t bytes, size_t alignment);
    void (*release)(void *allocator_data, void *memory);
    void *allocator_data;
} sbdm_context_options_t;

SBDM_API void sbdm_context_options_init(sbdm_context_options_t *options, size_t size);

/* Starts the threads. The caller owns *context, which is NULL after a failure. In a forked child
 * a context still works, on the calling thread alone, and so does a handle that was idle.
 * Fails with SBDM_UNSUPPORTED if the CPU lacks `isa`, and SBDM_SYSTEM_ERROR if a thread cannot
 * start. */
SBDM_API sbdm_status_t sbdm_context_create(const sbdm_context_options_t *options,
                                           sbdm_context_t **context);

/* Accepts NULL. Handles that were made with the context stay valid. */
SBDM_API void sbdm_context_destroy(sbdm_context_t *context);

/* The cause of the last failure, or "". The context owns it, and the next failure replaces it. */
SBDM_API const char *sbdm_context_message(const sbdm_context_t *context);

/* Where the last failure lies. Its message spells these as "row 3" and "column 2". */
typedef struct sbdm_place {
    size_t size;
    const char
        *argument;  /* its name, or "" if unknown; the context owns it, as it does the message */
    int64_t row;    /* counting from 0, or −1 */
    int64_t column; /* likewise */
    int64_t system_error; /* a file's: errno, or on Windows GetLastError; otherwise 0 */
} sbdm_place_t;

/* It leaves the message as it is, even if it refuses a malformed struct. */
SBDM_API sbdm_status_t sbdm_context_place(const sbdm_context_t *context, sbdm_place_t *place);

/* For a callback that fails: `return sbdm_context_fail(context, status, "why");` gives the running
 * call that message, which is copied, and cut to about 300 bytes. `context` is the running call's,
 * and this is the one use of it that is safe from any thread. If several fail at once, the first
 * wins. A progress callback passes SBDM_CANCELLED. Returns `status`, or SBDM_CALLBACK_FAILED for
 * SBDM_OK. */
SBDM_API sbdm_status_t sbdm_context_fail(sbdm_context_t *context, sbdm_status_t status,
                                         const char *message);

/* As a seed, this names none, and the call takes the next of its context's. Those start at 0 and
 * are the same in every context, so a program repeats from run to run, but not from call to call.
 * A call whose `first_sample` is beyond that of the last such call goes on with its job, and shares
 * its seed. This is the default of every call that draws. Fits and estimates default to 0. */
#define SBDM_SEED_NEXT UINT64_C(0x5eed5eed5eed5eed)

/* What the options resolved to. Both are 0 for NULL. */
SBDM_API int32_t sbdm_context_threads(const sbdm_context_t *context);
SBDM_API sbdm_isa_t sbdm_context_isa(const sbdm_context_t *context);

/* "avx2" and the like. The string is static. */
SBDM_API const char *sbdm_isa_name(sbdm_isa_t isa);

/* Replaces each value with its sum over all ranks, the same on each, as MPI_Allreduce does. It runs
 * on the calling thread, and `count` is at most 2^20. */
typedef sbdm_status_t (*sbdm_reduce_fn)(void *user, double *values, int64_t count);

/* Makes the context one of `ranks`, counted from 0, which share the work of each sinkhorn_solve_*
 * call. Every rank then makes the same calls with the same data, on the same build and instruction
 * set, and gets the whole solution. If one fails or cancels, all do. Borrows `user` until the
 * callback is replaced. With a NULL callback the context works alone. */
SBDM_API sbdm_status_t sbdm_context_set_ranks(sbdm_context_t *context, int32_t rank, int32_t ranks,
                                              sbdm_reduce_fn reduce, void *user);

typedef enum sbdm_stage {
    SBDM_STAGE_TRAINING = 1, /* after each step; `error` is the batch's loss */
    SBDM_STAGE_SAMPLING = 2, /* after each tile of samples that the calling thread finishes */
    SBDM_STAGE_SINKHORN = 3, /* after each iteration; `error` is the marginal error */
    SBDM_STAGE_PLAN = 4,     /* after each block of a plan's rows, likewise on the calling thread */
    SBDM_STAGE_DISTANCE = 5,
    SBDM_STAGE_TABLE = 6 /* while a fit examines the columns and rows */
} sbdm_stage_t;

/* "training" and the like. The string is static. */
SBDM_API const char *sbdm_stage_name(sbdm_stage_t stage);

typedef struct sbdm_progress {
    size_t size;
    sbdm_stage_t stage;
    int32_t reserved;
    int64_t done;    /* steps, iterations or samples so far in this stage */
    double fraction; /* of the stage, from 0 to 1; a stage may end early */
    double error;    /* as the stage says, or else 0 */
} sbdm_progress_t;

/* Runs on the calling thread, up to thousands of times a second, and must not use the context,
 * except to fail. Return 0 to go on. Anything else ends the running call with SBDM_CANCELLED. */
typedef int32_t (*sbdm_progress_fn)(void *user, const sbdm_progress_t *progress);

/* Borrows `user` until the callback is replaced. A NULL callback turns reports off. */
SBDM_API void sbdm_context_set_progress(sbdm_context_t *context, sbdm_progress_fn callback,
                                        void *user);

/* Leaves out the reports that come within so many seconds of the last, for a callback that is slow
 * to enter. With 0, the default, there are all of them. */
SBDM_API void sbdm_context_set_progress_interval(sbdm_context_t *context, double seconds);

SBDM_END_DECLS

#endif
