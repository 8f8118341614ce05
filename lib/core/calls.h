/* Whole calls as tasks. Each worker has a context of its own, with one thread. */
#ifndef SBI_CORE_CALLS_H
#define SBI_CORE_CALLS_H

#include "core/context_private.h"

typedef sbdm_status_t sbi_call_fn(sbdm_context_t *own, void *job, int64_t call, int worker);

/* As sbi_parallel. Unless `concurrent`, and under a user's allocator, which is for the calling
 * thread alone, the calls get `context` itself. It reports their progress as its `outer_progress`,
 * which must be set. Of several that fail, the first gives the status and the message. */
sbdm_status_t sbi_parallel_calls(sbdm_context_t *context, bool concurrent, int64_t count,
                                 sbi_call_fn *run, void *job);

#endif
