#include "core/os/threads.h"

#include <sched.h>
#include <signal.h>
#include <unistd.h>

/* The system sends these to the thread at fault. If it blocks them, the process dies without
 * running the host's handler. */
static const int FAULTS[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP};

static pthread_mutex_t process_mutex = PTHREAD_MUTEX_INITIALIZER;

static void *enter(void *argument) {
    const sbi_thread_t *thread = argument;
    thread->run(thread->argument);
    return NULL;
}

/* A thread inherits its mask, so the host's signals go to the host's threads from the start. */
static bool start_masked(sbi_thread_t *thread, const pthread_attr_t *attributes) {
    sigset_t blocked, saved;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof FAULTS / sizeof *FAULTS; i++)
        sigdelset(&blocked, FAULTS[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &saved);
    const bool started = pthread_create(&thread->handle, attributes, enter, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    return started;
}

bool sbi_thread_start(sbi_thread_t *thread) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    size_t stack_bytes = 0;
    pthread_attr_getstacksize(&attributes, &stack_bytes);
    if (stack_bytes < SBI_LEAST_STACK_BYTES)
        pthread_attr_setstacksize(&attributes, SBI_LEAST_STACK_BYTES);
    const bool started = start_masked(thread, &attributes);
    pthread_attr_destroy(&attributes);
    return started;
}

void sbi_thread_join(sbi_thread_t *thread) {
    pthread_join(thread->handle, NULL);
}

void sbi_thread_yield(void) {
    sched_yield();
}

void sbi_mutex_lock(sbi_mutex_t *mutex) {
    pthread_mutex_lock(mutex);
}

void sbi_mutex_unlock(sbi_mutex_t *mutex) {
    pthread_mutex_unlock(mutex);
}

void sbi_condition_wait(sbi_condition_t *condition, sbi_mutex_t *mutex) {
    pthread_cond_wait(condition, mutex);
}

void sbi_condition_wake_all(sbi_condition_t *condition) {
    pthread_cond_broadcast(condition);
}

void sbi_condition_destroy(sbi_condition_t *condition, sbi_mutex_t *mutex) {
    pthread_cond_destroy(condition);
    pthread_mutex_destroy(mutex);
}

static void before_fork(void) {
    pthread_mutex_lock(&process_mutex);
}

static void after_fork(void) {
    pthread_mutex_unlock(&process_mutex);
}

/* A fork waits for the mutex, so that no child inherits it from a thread that it does not have. */
static void install_fork_handlers(void) {
    pthread_atfork(before_fork, after_fork, after_fork);
}

sbi_mutex_t *sbi_process_mutex(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_fork_handlers);
    return &process_mutex;
}

int64_t sbi_process_id(void) {
    return getpid();
}
