/* Each worker starts on its own run of tasks, which keeps its data in its cache from job to job,
 * and then takes from the others' runs. The caller waits only for tasks that have started, so a
 * worker that the system has put to sleep delays nothing. */
#include "core/pool.h"

#include "core/float_mode.h"
#include "core/os/machine.h"
#include "core/os/threads.h"

#include <stdatomic.h>
#include <string.h>

/* A sleeping thread takes tens of microseconds to wake, which is as long as a small job. */
static const double SPIN_SECONDS = 300e-6;

typedef struct {
    _Alignas(SBI_ALIGNMENT) _Atomic int64_t next_task;
    int64_t end_task;
    sbi_pool_t *pool;
    sbi_thread_t thread;
} worker_t;

struct sbi_pool {
    _Atomic uint64_t epoch; /* odd while a job is open */
    atomic_bool stopping;
    atomic_int sleeping;
    int threads;
    int64_t process;
    sbi_task_fn run;
    void *job;
    sbi_float_mode_t float_mode;               /* the caller's, which tasks run in */
    _Alignas(SBI_ALIGNMENT) atomic_int inside; /* workers that may touch the job */
    _Alignas(SBI_ALIGNMENT) atomic_int status;
    sbi_mutex_t mutex;
    sbi_condition_t wake;
    worker_t workers[];
};

/* Pauses, and every so often lets a thread that has work take the core. */
static void relax(unsigned spins) {
    if (spins % 32 == 31)
        sbi_thread_yield();
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

static void work(sbi_pool_t *pool, int self) {
    for (int offset = 0; offset < pool->threads; offset++) {
        worker_t *owner = &pool->workers[(self + offset) % pool->threads];
        while (pool->status == SBDM_OK && owner->next_task < owner->end_task) {
            const int64_t task = owner->next_task++;
            if (task >= owner->end_task)
                break;
            const sbdm_status_t status = pool->run(pool->job, task, self);
            int none = SBDM_OK;
            if (status != SBDM_OK)
                atomic_compare_exchange_strong(&pool->status, &none, (int)status);
        }
    }
}

static uint64_t await_epoch_after(sbi_pool_t *pool, uint64_t seen) {
    const double deadline = sbi_seconds() + SPIN_SECONDS;
    for (unsigned spins = 0; pool->epoch == seen; spins++) {
        relax(spins);
        if (spins % 32 == 0 && sbi_seconds() > deadline) {
            sbi_mutex_lock(&pool->mutex);
            pool->sleeping++;
            while (pool->epoch == seen)
                sbi_condition_wait(&pool->wake, &pool->mutex);
            pool->sleeping--;
            sbi_mutex_unlock(&pool->mutex);
        }
    }
    return pool->epoch;
}

static void serve(void *argument) {
    worker_t *self = argument;
    sbi_pool_t *pool = self->pool;
    uint64_t seen = 0;
    while (!pool->stopping) {
        seen = await_epoch_after(pool, seen);
        if (seen % 2 == 0)
            continue;
        pool->inside++;
        if (pool->epoch == seen) {
            sbi_float_mode_set(&pool->float_mode);
            work(pool, (int)(self - pool->workers));
        }
        pool->inside--;
    }
}

static void advance_epoch(sbi_pool_t *pool, uint64_t by) {
    pool->epoch += by;
    if (pool->sleeping > 0) {
        sbi_mutex_lock(&pool->mutex);
        sbi_condition_wake_all(&pool->wake);
        sbi_mutex_unlock(&pool->mutex);
    }
}

/* Threads do not survive a fork, and the mutex may have been copied while locked. */
static bool was_forked(const sbi_pool_t *pool) {
    return sbi_process_id() != pool->process;
}

static void join(sbi_pool_t *pool, int started) {
    pool->stopping = true;
    advance_epoch(pool, 2);
    for (int i = 1; i < started; i++)
        sbi_thread_join(&pool->workers[i].thread);
    sbi_condition_destroy(&pool->wake, &pool->mutex);
}

sbdm_status_t sbi_pool_start(sbi_arena_t *arena, int threads, sbi_pool_t **result) {
    const size_t bytes = sizeof(sbi_pool_t) + (size_t)threads * sizeof(worker_t);
    sbi_pool_t *pool = sbi_arena_take(arena, bytes);
    if (!pool)
        return SBDM_OUT_OF_MEMORY;
    memset(pool, 0, bytes);
    pool->threads = threads;
    pool->process = sbi_process_id();
    pool->mutex = SBI_MUTEX_INITIALIZER;
    pool->wake = SBI_CONDITION_INITIALIZER;

    int started = 1;
    for (; started < threads; started++) {
        worker_t *worker = &pool->workers[started];
        worker->pool = pool;
        worker->thread = (sbi_thread_t){.run = serve, .argument = worker};
        if (!sbi_thread_start(&worker->thread))
            break;
    }
    if (started < threads) {
        join(pool, started);
        return SBDM_SYSTEM_ERROR;
    }
    *result = pool;
    return SBDM_OK;
}

void sbi_pool_stop(sbi_pool_t *pool) {
    if (pool && !was_forked(pool))
        join(pool, pool->threads);
}

sbdm_status_t sbi_pool_run(sbi_pool_t *pool, int64_t count, sbi_task_fn run, void *job) {
    pool->run = run;
    pool->job = job;
    pool->status = SBDM_OK;
    const int64_t share = count / pool->threads, extra = count % pool->threads;
    for (int i = 0; i < pool->threads; i++) {
        pool->workers[i].next_task = i * share + sbi_min(i, extra);
        pool->workers[i].end_task = (i + 1) * share + sbi_min(i + 1, extra);
    }
    if (was_forked(pool)) {
        work(pool, 0);
        return (sbdm_status_t)pool->status;
    }
    sbi_float_mode_get(&pool->float_mode);
    advance_epoch(pool, 1);
    work(pool, 0);
    pool->epoch++;
    for (unsigned spins = 0; pool->inside > 0; spins++)
        relax(spins);
    return (sbdm_status_t)pool->status;
}
