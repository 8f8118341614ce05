/* The context: options, the allocator, the pool, and the checks of views. */
#include "core/context_private.h"
#include "core/os/machine.h"
#include "core/os/threads.h"
#include "support.h"

#include <fenv.h>
#include <float.h>
#include <stdlib.h>
#include <unistd.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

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

typedef struct {
    atomic_int arrived;
    double results[2][2];
} meeting_t;

/* Neither task goes on until both have started, so each has a thread of its own. */
static sbdm_status_t compute(void *job, int64_t task, int worker) {
    (void)task;
    meeting_t *meeting = job;
    for (meeting->arrived++; meeting->arrived < 2;)
        sbi_thread_yield();
    const volatile double one = 1, least = DBL_MIN;
    meeting->results[worker][0] = one + least;
    meeting->results[worker][1] = least / 4;
    return SBDM_OK;
}

static void assert_both_threads_get(sbdm_context_t *context, double sum, double quotient) {
    meeting_t meeting = {0};
    const sbdm_status_t status = sbi_parallel(context, true, 2, compute, &meeting);
    fesetround(FE_TONEAREST);
#ifdef __x86_64__
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_OFF);
#endif
    assert_ok(status);
    const double expected[2][2] = {{sum, quotient}, {sum, quotient}};
    assert_memory_equal(meeting.results, expected, sizeof expected);
}

static void workers_take_the_callers_arithmetic_at_each_job(void **state) {
    fesetround(FE_UPWARD);
    sbdm_context_t *born_rounding_up = context_with(2, SBDM_ISA_BEST);
    assert_both_threads_get(*state, 1 + DBL_EPSILON, 0x1p-1024);
    assert_both_threads_get(*state, 1, 0x1p-1024);
    assert_both_threads_get(born_rounding_up, 1, 0x1p-1024);
#ifdef __x86_64__
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
    assert_both_threads_get(*state, 1, 0);
#endif
}

static int default_threads(const char *setting) {
    assert_int_equal(putenv((char *)setting), 0);
    return sbdm_context_threads(context_with(0, SBDM_ISA_BEST));
}

static void omp_num_threads_lowers_only_the_default(void **state) {
    (void)state;
    const int cores = sbi_usable_cores();
    assert_int_equal(default_threads("OMP_NUM_THREADS=1"), 1);
    assert_int_equal(default_threads("OMP_NUM_THREADS= 1 ,4"), 1);
    assert_int_equal(sbdm_context_threads(context_with(3, SBDM_ISA_BEST)), 3);
    assert_int_equal(default_threads("OMP_NUM_THREADS=99999999999999999999"), cores);
    assert_int_equal(default_threads("OMP_NUM_THREADS=0"), cores);
    assert_int_equal(default_threads("OMP_NUM_THREADS=1x"), cores);
    assert_int_equal(default_threads("OMP_NUM_THREADS="), cores);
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

    const sbdm_noise_options_t shorter = {offsetof(sbdm_noise_options_t, first_sample), .seed = 5,
                                          .first_sample = 77, .stream = 3, .step = 3};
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
    const sbdm_noise_options_t same = {sizeof same, .seed = 1};
    assert_ok(sbdm_noise_normal(context, &same, out64(packed, 2, 2)));
    assert_ok(
        sbdm_noise_normal(context, &same, &(sbdm_output_t){spread, 2, 2, 3, SBDM_FLOAT64, 0}));
    const double expected[5] = {packed[0], packed[1], 0, packed[2], packed[3]};
    assert_memory_equal(spread, expected, sizeof expected);
}

static void an_interval_leaves_out_the_reports_within_it(void **state) {
    sbdm_context_t *context = *state;
    for (int sparse = 0; sparse < 2; sparse++) {
        int64_t countdown = 1000;
        sbdm_context_set_progress(context, cancel_after, &countdown);
        sbdm_context_set_progress_interval(context, sparse ? 3600 : 0);
        for (int step = 0; step < 100; step++)
            assert_ok(sbi_progress(context, SBDM_STAGE_TRAINING, step, 0, 0));
        assert_int_equal(1000 - countdown, sparse ? 1 : 100);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(the_pool_runs_each_task_once),
                                       TEST(a_failed_task_fails_the_job_and_spares_the_pool),
                                       TEST(workers_take_the_callers_arithmetic_at_each_job),
                                       TEST(omp_num_threads_lowers_only_the_default),
                                       TEST(scratch_is_reused_and_freed_through_the_hook),
                                       TEST(bad_context_options_are_refused),
                                       TEST(options_of_another_age_are_understood),
                                       TEST(malformed_views_are_refused_with_the_cause),
                                       TEST(a_stride_leaves_the_gaps_alone),
                                       TEST(an_interval_leaves_out_the_reports_within_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
