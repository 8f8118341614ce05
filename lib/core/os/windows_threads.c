#include "core/os/threads.h"

#include <process.h>
#include <windows.h>

_Static_assert(sizeof(SRWLOCK) == sizeof(sbi_mutex_t) &&
                   sizeof(CONDITION_VARIABLE) == sizeof(sbi_condition_t),
               "threads.h stands in for these types");

static unsigned __stdcall enter(void *argument) {
    const sbi_thread_t *thread = argument;
    thread->run(thread->argument);
    return 0;
}

bool sbi_thread_start(sbi_thread_t *thread) {
    const uintptr_t handle = _beginthreadex(NULL, SBI_LEAST_STACK_BYTES, enter, thread,
                                            STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    thread->handle = (HANDLE)handle; /* NOLINT(performance-no-int-to-ptr): it is a handle */
    return handle != 0;
}

void sbi_thread_join(sbi_thread_t *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

void sbi_thread_yield(void) {
    SwitchToThread();
}

void sbi_mutex_lock(sbi_mutex_t *mutex) {
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void sbi_mutex_unlock(sbi_mutex_t *mutex) {
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void sbi_condition_wait(sbi_condition_t *condition, sbi_mutex_t *mutex) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex, INFINITE, 0);
}

void sbi_condition_wake_all(sbi_condition_t *condition) {
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

/* Neither holds any resource. */
void sbi_condition_destroy(sbi_condition_t *condition, sbi_mutex_t *mutex) {
    (void)condition, (void)mutex;
}

sbi_mutex_t *sbi_process_mutex(void) {
    static sbi_mutex_t mutex = SBI_MUTEX_INITIALIZER;
    return &mutex;
}

int64_t sbi_process_id(void) {
    return GetCurrentProcessId();
}
