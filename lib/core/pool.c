/* A job is posted to no more workers than it has tasks, and the others sleep on. Each starts on its
 * own run of tasks, which keeps its data in its cache from job to job, and then takes from the
 * others' runs. The caller waits only for tasks that have started, so a worker that the system has
 * put to sleep delays nothing. */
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
    _Atomic uint64_t posted; /* the number of the last job that was posted to it */
    atomic_bool sleeping;
    sbi_pool_t *pool;
    sbi_thread_t thread;
    sbi_mutex_t mutex;
    sbi_condition_t wake;
} worker_t;

struct sbi_pool {
    _Atomic uint64_t open; /* the number of the job that may be joined, or 0 */
    uint64_t jobs;
    atomic_bool stopping;
    int threads;
    int sharers; /* of the open job */
    int64_t process;
    sbi_task_fn run;
    void *job;
    sbi_float_mode_t float_mode;               /* the caller's, which tasks run in */
    _Alignas(SBI_ALIGNMENT) atomic_int inside; /* workers that may touch the job */
    _Alignas(SBI_ALIGNMENT) atomic_int status;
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
    for (int offset = 0; offset < pool->sharers; offset++) {
        worker_t *owner = &pool->workers[(self + offset) % pool->sharers];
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

static uint64_t await_job_after(worker_t *self, uint64_t seen) {
    const double deadline = sbi_seconds() + SPIN_SECONDS;
    for (unsigned spins = 0; self->posted == seen; spins++) {
        relax(spins);
        if (spins % 32 == 0 && sbi_seconds() > deadline) {
            sbi_mutex_lock(&self->mutex);
            self->sleeping = true;
            while (self->posted == seen)
                sbi_condition_wait(&self->wake, &self->mutex);
            self->sleeping = false;
            sbi_mutex_unlock(&self->mutex);
        }
    }
    return self->posted;
}

static void rouse(worker_t *worker) {
    if (!worker->sleeping)
        return;
    sbi_mutex_lock(&worker->mutex);
    sbi_condition_wake_all(&worker->wake);
    sbi_mutex_unlock(&worker->mutex);
}

/* Waking is a system call, so each thread wakes two more. */
static void rouse_after(sbi_pool_t *pool, int self) {
    for (int next = 2 * self + 1; next <= 2 * self + 2 && next < pool->sharers; next++)
        rouse(&pool->workers[next]);
}

static void serve(void *argument) {
    worker_t *self = argument;
    sbi_pool_t *pool = self->pool;
    for (uint64_t seen = await_job_after(self, 0); !pool->stopping;
         seen = await_job_after(self, seen)) {
        pool->inside++;
        if (pool->open == seen) {
            rouse_after(pool, (int)(self - pool->workers));
            sbi_float_mode_set(&pool->float_mode);
            work(pool, (int)(self - pool->workers));
        }
        pool->inside--;
    }
}

/* Threads do not survive a fork, and the mutex may have been copied while locked. */
static bool was_forked(const sbi_pool_t *pool) {
    return sbi_process_id() != pool->process;
}

static void join(sbi_pool_t *pool, int started) {
    pool->stopping = true;
    for (worker_t *worker = pool->workers + 1; worker < pool->workers + started; worker++) {
        worker->posted = pool->jobs + 1;
        rouse(worker);
    }
    for (worker_t *worker = pool->workers + 1; worker < pool->workers + started; worker++) {
        sbi_thread_join(&worker->thread);
        sbi_condition_destroy(&worker->wake, &worker->mutex);
    }
}

sbdm_status_t sbi_pool_start(sbi_arena_t *arena, int threads, sbi_pool_t **result) {
    const size_t bytes = sizeof(sbi_pool_t) + (size_t)threads * sizeof(worker_t);
    sbi_pool_t *pool = sbi_arena_take(arena, bytes);
    if (!pool)
        return SBDM_OUT_OF_MEMORY;
    memset(pool, 0, bytes);
    pool->threads = threads;
    pool->process = sbi_process_id();

    int started = 1;
    for (; started < threads; started++) {
        worker_t *worker = &pool->workers[started];
        worker->pool = pool;
        worker->mutex = SBI_MUTEX_INITIALIZER;
        worker->wake = SBI_CONDITION_INITIALIZER;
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
    pool->sharers = (int)sbi_min(count, pool->threads);
    const int64_t share = count / pool->sharers, extra = count % pool->sharers;
    for (int i = 0; i < pool->sharers; i++) {
        pool->workers[i].next_task = i * share + sbi_min(i, extra);
        pool->workers[i].end_task = (i + 1) * share + sbi_min(i + 1, extra);
    }
    if (was_forked(pool)) {
        work(pool, 0);
        return (sbdm_status_t)pool->status;
    }
    sbi_float_mode_get(&pool->float_mode);
    pool->open = ++pool->jobs;
    /* From the last, so that a worker's two have the job before it wakes them. */
    for (int i = pool->sharers - 1; i > 0; i--)
        pool->workers[i].posted = pool->jobs;
    rouse_after(pool, 0);
    work(pool, 0);
    pool->open = 0;
    for (unsigned spins = 0; pool->inside > 0; spins++)
        relax(spins);
    return (sbdm_status_t)pool->status;
}
