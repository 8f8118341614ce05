/* Threads, and what they wait on. */
#ifndef SBI_CORE_OS_THREADS_H
#define SBI_CORE_OS_THREADS_H

#include "core/base.h"

#ifdef _WIN32
/* Each is one pointer in <windows.h>, whose macros the rest of the library is spared. */
typedef void *sbi_mutex_t, *sbi_condition_t, *sbi_thread_handle_t;
#define SBI_MUTEX_INITIALIZER NULL
#define SBI_CONDITION_INITIALIZER NULL
#else
#include <pthread.h>
typedef pthread_mutex_t sbi_mutex_t;
typedef pthread_cond_t sbi_condition_t;
typedef pthread_t sbi_thread_handle_t;
#define SBI_MUTEX_INITIALIZER ((sbi_mutex_t)PTHREAD_MUTEX_INITIALIZER)
#define SBI_CONDITION_INITIALIZER ((sbi_condition_t)PTHREAD_COND_INITIALIZER)
#endif

/* A user's approximator runs on our threads, and may expect the stack of a main thread on Linux.
 * musl gives 128 KiB by default, and macOS 512. */
enum {
    SBI_LEAST_STACK_BYTES = 8 << 20
};

typedef struct {
    void (*run)(void *argument);
    void *argument;
    sbi_thread_handle_t handle;
} sbi_thread_t;

/* The thread borrows the struct, and takes no signals but those of its own faults. */
bool sbi_thread_start(sbi_thread_t *thread);
void sbi_thread_join(sbi_thread_t *thread);
void sbi_thread_yield(void);

void sbi_mutex_lock(sbi_mutex_t *mutex);
void sbi_mutex_unlock(sbi_mutex_t *mutex);

void sbi_condition_wait(sbi_condition_t *condition, sbi_mutex_t *mutex);
void sbi_condition_wake_all(sbi_condition_t *condition);

/* Ends a condition, and the mutex that goes with it. */
void sbi_condition_destroy(sbi_condition_t *condition, sbi_mutex_t *mutex);

/* The one mutex of the whole process. A forked child finds it unlocked. */
sbi_mutex_t *sbi_process_mutex(void);

/* It differs in a forked child. */
int64_t sbi_process_id(void);

#endif
