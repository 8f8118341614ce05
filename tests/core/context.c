/* The context: options, the allocator, the pool, and the checks of views. */
#include "core/context_private.h"
#include "support.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    TASKS = 37
};

static sbdm_status_t count_visit(void *job, int64_t task, int worker) {
    (void)worker;
    ((int *)job)[task]++;
    return SBDM_OK;
}

static bool runs_each_task_once(sbdm_context_t *context, int64_t count) {
    int visits[TASKS] = {0};
    bool right = sbi_parallel(context, true, count, count_visit, visits) == SBDM_OK;
    for (int i = 0; i < TASKS; i++)
        right = right && visits[i] == (i < count);
    return right;
}

static void the_pool_runs_each_task_once(void **state) {
    (void)state;
    for (int threads = 1; threads <= 9; threads += 4) {
        sbdm_context_t *context = context_with(threads, SBDM_ISA_BEST);
        for (int job = 0; job < 2000; job++) {
            assert_true(runs_each_task_once(context, job % (TASKS + 1)));
            if (job % 500 == 0)
                usleep(2000); /* long enough for the workers to fall asleep */
        }
    }
}

static sbdm_status_t fail_late(void *job, int64_t task, int worker) {
    (void)worker;
    return task < 5 ? SBDM_OK : SBI_FAIL(job, SBDM_NOT_FINITE, "task failed");
}

static void a_failed_task_fails_the_job_and_spares_the_pool(void **state) {
    sbdm_context_t *context = *state;
    assert_fails(sbi_parallel(context, true, TASKS, fail_late, context), SBDM_NOT_FINITE,
                 "task failed");
    assert_true(runs_each_task_once(context, TASKS));
}

static void a_forked_child_can_use_and_destroy_a_context(void **state) {
    assert_true(runs_each_task_once(*state, TASKS));
    const pid_t child = fork();
    if (child == 0) {
        alarm(20);
        const bool right = runs_each_task_once(*state, TASKS);
        sbdm_context_destroy(*state);
        _exit(!right);
    }
    int status = 1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void scratch_is_reused_and_freed_through_the_hook(void **state) {
    (void)state;
    allocations_t count = {0};
    sbdm_context_t *context;
    assert_int_equal(counting_context(&count, &context), SBDM_OK);
    assert_ok(sbdm_noise_normal(context, NULL, out32(floats(6), 2, 3)));
    const int64_t after_first = count.made;
    assert_ok(sbdm_noise_normal(context, NULL, out32(floats(6), 2, 3)));
    assert_int_equal(count.made, after_first);
    sbdm_context_destroy(context);
    assert_true(count.made > 0);
    assert_int_equal(count.live, 0);
}

static void bad_context_options_are_refused(void **state) {
    sbdm_context_t *context = *state;
    sbdm_context_options_t options = {.size = sizeof options, .threads = -1};
    assert_int_equal(sbdm_context_create(&options, &context), SBDM_INVALID_ARGUMENT);
    assert_null(context);
    options = (sbdm_context_options_t){.size = sizeof options, .isa = (sbdm_isa_t)99};
    assert_int_equal(sbdm_context_create(&options, &context), SBDM_UNSUPPORTED);
    assert_int_equal(sbdm_context_create(NULL, NULL), SBDM_INVALID_ARGUMENT);
}

static void options_of_another_age_are_understood(void **state) {
    sbdm_context_t *context = *state;
    float plain[4], other[4];
    struct {
        sbdm_noise_options_t known;
        int64_t added_later;
    } longer;
    sbdm_noise_options_init(&longer.known, sizeof longer);
    longer.known.seed = 5;
    assert_ok(sbdm_noise_normal(context, &longer.known, out32(plain, 1, 4)));
    longer.added_later = 1;
    assert_refused(sbdm_noise_normal(context, &longer.known, out32(other, 1, 4)), "does not have");

    const sbdm_noise_options_t shorter = {offsetof(sbdm_noise_options_t, first_sample), 5, 77, 3,
                                          3};
    assert_ok(sbdm_noise_normal(context, &shorter, out32(other, 1, 4)));
    assert_memory_equal(plain, other, sizeof plain);
    assert_refused(sbdm_noise_normal(context, &(sbdm_noise_options_t){0}, out32(other, 1, 4)),
                   "size");
}

static void malformed_views_are_refused_with_the_cause(void **state) {
    sbdm_context_t *context = *state;
    double *data = doubles(8);
    const struct {
        sbdm_output_t view;
        const char *cause;
    } cases[] = {{{NULL, 2, 2, 2, SBDM_FLOAT64, 0}, "NULL data"},
                 {{data, 0, 2, 2, SBDM_FLOAT64, 0}, "empty"},
                 {{data, 2, -1, 2, SBDM_FLOAT64, 0}, "empty"},
                 {{data, 2, 2, 1, SBDM_FLOAT64, 0}, "stride"},
                 {{data, 2, 2, 2, (sbdm_type_t)0, 0}, "type"},
                 {{(char *)data + 4, 2, 2, 2, SBDM_FLOAT64, 0}, "aligned"},
                 {{data, INT64_MAX / 2, 4, 4, SBDM_FLOAT64, 0}, "too large"}};
    for (int i = 0; i < COUNT(cases); i++)
        assert_refused(sbdm_noise_normal(context, NULL, &cases[i].view), cases[i].cause);
    assert_refused(sbdm_noise_normal(context, NULL, NULL), "noise is NULL");
    assert_int_equal(sbdm_noise_normal(NULL, NULL, out64(data, 1, 1)), SBDM_INVALID_ARGUMENT);
}

static void a_stride_leaves_the_gaps_alone(void **state) {
    sbdm_context_t *context = *state;
    double packed[4], spread[5] = {0};
    assert_ok(sbdm_noise_normal(context, NULL, out64(packed, 2, 2)));
    assert_ok(sbdm_noise_normal(context, NULL, &(sbdm_output_t){spread, 2, 2, 3, SBDM_FLOAT64, 0}));
    const double expected[5] = {packed[0], packed[1], 0, packed[2], packed[3]};
    assert_memory_equal(spread, expected, sizeof expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(the_pool_runs_each_task_once),
                                       TEST(a_failed_task_fails_the_job_and_spares_the_pool),
                                       TEST(a_forked_child_can_use_and_destroy_a_context),
                                       TEST(scratch_is_reused_and_freed_through_the_hook),
                                       TEST(bad_context_options_are_refused),
                                       TEST(options_of_another_age_are_understood),
                                       TEST(malformed_views_are_refused_with_the_cause),
                                       TEST(a_stride_leaves_the_gaps_alone)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
