#include "linalg/blas_lock.h"

#include "core/os/threads.h"

void sbi_blas_lock(void) {
    sbi_mutex_lock(sbi_process_mutex());
}

void sbi_blas_unlock(void) {
    sbi_mutex_unlock(sbi_process_mutex());
}
