/* Many threads at once, each with its own context, and a fork among them. */
#include "subjects.h"

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    THREADS = 4,
    REPEATS = 30
};

typedef struct {
    sbdm_context_t *context;
    int kind;
    bool right;
    subject_t shared;
    double expected[SUBJECT_VALUES];
} worker_t;

static bool gives_expected(const worker_t *w, subject_t subject) {
    double values[SUBJECT_VALUES];
    bool right = subject_use(w->context, w->kind, subject, values) == SBDM_OK;
    for (int i = 0; right && i < SUBJECT_VALUES; i++)
        right = values[i] == w->expected[i] || (isnan(values[i]) && isnan(w->expected[i]));
    return right;
}

static bool fits_its_own(const worker_t *w) {
    subject_t own;
    const bool right = subject_create(w->context, w->kind, &own) == SBDM_OK &&
                       subject_fit(w->context, w->kind, own) == SBDM_OK && gives_expected(w, own);
    subject_destroy(own);
    return right;
}

static void *work(void *argument) {
    worker_t *w = argument;
    size_t bytes;
    w->right =
        fits_its_own(w) && subject_serialize(w->context, w->shared, NULL, 0, &bytes) == SBDM_OK;
    for (int repeat = 0; repeat < REPEATS; repeat++)
        w->right = w->right && gives_expected(w, w->shared);
    return NULL;
}

/* The portable path sends every product through the BLAS, which may be a serial one. */
static void run_workers(sbdm_isa_t isa, int kind, bool with_fork) {
    sbdm_context_t *context = context_with(2, isa);
    worker_t first = {context, kind, .shared = fitted_subject(context, kind)}, workers[THREADS];
    pthread_t threads[THREADS];
    assert_ok(subject_use(context, kind, first.shared, first.expected));
    for (int i = 0; i < THREADS; i++) {
        workers[i] = first;
        workers[i].context = context_with(1 + i % 2, isa);
    }
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
    int status = 0;
    if (with_fork) {
        const pid_t child = fork();
        if (child == 0) {
            alarm(60);
            _exit(!gives_expected(&first, first.shared));
        }
        assert_int_equal(waitpid(child, &status, 0), child);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < THREADS; i++)
        assert_true(workers[i].right);
    assert_int_equal(status, 0);
    subject_destroy(first.shared);
}

static void threads_share_a_handle_and_fit_their_own(void **state) {
    (void)state;
    for (sbdm_isa_t isa = SBDM_ISA_BEST; isa <= SBDM_ISA_PORTABLE; isa++)
        for (int kind = 0; kind < SUBJECTS; kind++)
            run_workers(isa, kind, false);
}

static void a_child_forked_among_them_does_not_hang(void **state) {
    (void)state;
    for (int repeat = 0; repeat < 5; repeat++)
        run_workers(SBDM_ISA_PORTABLE, WHITENED_MODEL, true);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(threads_share_a_handle_and_fit_their_own),
                                       TEST(a_child_forked_among_them_does_not_hang)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
