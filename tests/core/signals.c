/* The pool in a POSIX process: signals and forks. */
#include "core/context_private.h"
#include "support.h"

#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PATIENCE_SECONDS = 20
};

typedef struct {
    void (*act)(void *argument);
    void *argument;
    atomic_bool done;
} errand_t;

/* The calling thread waits in its task, which leaves the other to the worker. */
static sbdm_status_t run_errand(void *job, int64_t task, int worker) {
    (void)task;
    errand_t *errand = job;
    if (worker != 0 && !errand->done) {
        errand->act(errand->argument);
        errand->done = true;
    }
    while (!errand->done)
        sched_yield();
    return SBDM_OK;
}

static sbdm_status_t on_a_worker(sbdm_context_t *context, void (*act)(void *), void *argument) {
    return sbi_parallel(context, true, 2, run_errand, &(errand_t){act, argument, false});
}

static void assert_exits_with(pid_t child, int code) {
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    assert_int_equal(WEXITSTATUS(status), code);
}

static void read_mask(void *mask) {
    pthread_sigmask(SIG_SETMASK, NULL, mask);
}

static void workers_block_the_hosts_signals_but_no_fault(void **state) {
    sbdm_context_t *context = *state;
    const int faults[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP};
    const int others[] = {SIGALRM, SIGCHLD, SIGHUP, SIGINT, SIGPIPE, SIGTERM, SIGUSR1};
    sigset_t workers, own;
    assert_ok(on_a_worker(context, read_mask, &workers));
    read_mask(&own);
    for (int i = 0; i < COUNT(faults); i++)
        assert_false(sigismember(&workers, faults[i]));
    for (int i = 0; i < COUNT(others); i++)
        assert_true(sigismember(&workers, others[i]));
    assert_false(sigismember(&own, SIGALRM));
}

static void write_to(void *page) {
    *(volatile char *)page = 1;
}

static sigjmp_buf recovery;

static void recover(int number) {
    siglongjmp(recovery, number);
}

static void fault_and_recover(void *caught) {
    void *page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (sigsetjmp(recovery, 1) == 0)
        write_to(page);
    else
        *(bool *)caught = true;
    munmap(page, 1);
}

static void a_fault_on_a_worker_reaches_the_hosts_handler(void **state) {
    sbdm_context_t *context = *state;
    struct sigaction before;
    bool caught = false;
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = recover}, &before);
    const sbdm_status_t status = on_a_worker(context, fault_and_recover, &caught);
    sigaction(SIGSEGV, &before, NULL);
    assert_ok(status);
    assert_true(caught);
}

static sbdm_status_t add_task(void *sum, int64_t task, int worker) {
    (void)worker;
    *(_Atomic int64_t *)sum += task;
    return SBDM_OK;
}

static void a_forked_child_can_use_and_destroy_a_context(void **state) {
    sbdm_context_t *context = *state;
    _Atomic int64_t sum = 0;
    assert_ok(sbi_parallel(context, true, 7, add_task, &sum));
    const pid_t child = fork();
    if (child == 0) {
        alarm(PATIENCE_SECONDS);
        const sbdm_status_t status = sbi_parallel(context, true, 7, add_task, &sum);
        sbdm_context_destroy(context);
        _exit(status != SBDM_OK || sum != 21 + 21);
    }
    assert_exits_with(child, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(workers_block_the_hosts_signals_but_no_fault),
                                       TEST(a_fault_on_a_worker_reaches_the_hosts_handler),
                                       TEST(a_forked_child_can_use_and_destroy_a_context)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
