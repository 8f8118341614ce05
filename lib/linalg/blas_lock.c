#include "linalg/blas_lock.h"

#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_once_t fork_handlers = PTHREAD_ONCE_INIT;

static void lock(void) {
    pthread_mutex_lock(&mutex);
}

void sbi_blas_unlock(void) {
    pthread_mutex_unlock(&mutex);
}

/* A fork waits for the lock, so that no child inherits it from a thread that it does not have. */
static void install_fork_handlers(void) {
    pthread_atfork(lock, sbi_blas_unlock, sbi_blas_unlock);
}

void sbi_blas_lock(void) {
    pthread_once(&fork_handlers, install_fork_handlers);
    lock();
}
