/* Threads that share the tasks of one job at a time with the calling thread. */
#ifndef SBI_CORE_POOL_H
#define SBI_CORE_POOL_H

#include "core/arena.h"

typedef struct sbi_pool sbi_pool_t;

/* `worker` is below both the thread count and the task count, and 0 is the calling thread. It picks
 * scratch memory only: which worker gets a task varies, so no result may depend on it. */
typedef sbdm_status_t (*sbi_task_fn)(void *job, int64_t task, int worker);

sbdm_status_t sbi_pool_start(sbi_arena_t *arena, int threads, sbi_pool_t **result);
void sbi_pool_stop(sbi_pool_t *pool);

/* Runs tasks 0 to count − 1. After a task fails, no more start, and its status is returned. */
sbdm_status_t sbi_pool_run(sbi_pool_t *pool, int64_t count, sbi_task_fn run, void *job);

#endif
