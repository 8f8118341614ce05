/* Every allocation and thread creation fails in turn, and every report of progress cancels in turn.
 */
#include "subjects.h"

#include <errno.h>
#include <pthread.h>

static int threads_left = -1;

/* The linker's --wrap sends the library's calls here, and dictates both names. */
int real_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *),
                        void *) __asm__("__real_pthread_create");
int wrapped_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *),
                           void *) __asm__("__wrap_pthread_create");

int wrapped_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                           void *(*run)(void *), void *argument) {
    return threads_left-- == 0 ? EAGAIN : real_pthread_create(thread, attributes, run, argument);
}

static void a_thread_that_cannot_start_fails_the_context(void **state) {
    (void)state;
    for (int started = 0; started < 4; started++) {
        sbdm_context_t *context;
        threads_left = started;
        assert_int_equal(
            sbdm_context_create(
                &(sbdm_context_options_t){.size = sizeof(sbdm_context_options_t), .threads = 5},
                &context),
            SBDM_SYSTEM_ERROR);
        assert_null(context);
    }
}

typedef struct {
    int kind;
    sbdm_context_t *context;
    subject_t subject, copy;
    sinkhorn_t *solver;
    char file[1 << 16];
    size_t bytes;
    double values[SUBJECT_VALUES];
} life_t;

enum {
    SOLVER = SUBJECTS,
    LIMITS,
    TOOLS,
    KINDS,
    STAGES = 7
};

static const double POINTS[] = {0, 1, 2, 1, 5, 3, 1, 1, 4, 0, 2, 2, 3, 7, 6, 1};

static sbdm_status_t subject_stage(life_t *l, int stage) {
    switch (stage) {
    case 0:
        return subject_create(l->context, l->kind, &l->subject);
    case 1:
        return subject_fit(l->context, l->kind, l->subject);
    case 2:
        return subject_serialize(l->context, l->subject, l->file, sizeof l->file, &l->bytes);
    case 3:
        return subject_deserialize(l->context, l->kind, l->file, l->bytes, &l->copy);
    case 4:
        return subject_train_further(l->context, l->kind, l->subject);
    default:
        return subject_use(l->context, l->kind, stage == 5 ? l->subject : l->copy, l->values);
    }
}

static sbdm_status_t solver_stage(life_t *l, int stage) {
    const sbdm_input_t x = sbdm_input_f64(POINTS, 8, 2), y = sbdm_input_f64(POINTS + 1, 7, 2),
                       cost = sbdm_input_f64(POINTS, 4, 4);
    const sbdm_output_t gradient = sbdm_output_f64(l->values, 8, 2);
    int64_t pairs[2][5];
    switch (stage) {
    case 0:
        return sinkhorn_create(l->context, &l->solver);
    case 1:
        return sinkhorn_solve_cost(l->context, l->solver, &cost, NULL, NULL, 0.1, NULL);
    case 2:
        return sinkhorn_solve_points(l->context, l->solver, &x, &y, NULL, NULL, 0.1, NULL);
    case 3:
        return sinkhorn_draw_pairs(l->context, l->solver, 0, 5, pairs[0], pairs[1]);
    case 4:
        return sinkhorn_extend(l->context, l->solver, SINKHORN_SOURCE, &x, NULL, &gradient);
    default:
        return sinkhorn_divergence_gradient(l->context, l->solver, SINKHORN_SOURCE, &gradient,
                                            NULL);
    }
}

static sbdm_status_t limit_stage(life_t *l, int stage) {
    const sbdm_input_t x = sbdm_input_f64(POINTS, 8, 2), y = sbdm_input_f64(POINTS + 1, 7, 2),
                       histograms = sbdm_input_f64(POINTS, 2, 8);
    const sbdm_output_t barycentre = sbdm_output_f64(l->values, 8, 1);
    const sinkhorn_grid_t grid = {sizeof grid, 2, .cells = {2, 4}};
    const sinkhorn_options_t exact = {sizeof exact, .metric = SINKHORN_METRIC_EUCLIDEAN,
                                      .gap = 1e-3};
    int64_t indices[2][16], count;
    switch (stage) {
    case 0:
        return sinkhorn_create(l->context, &l->solver);
    case 1:
        return sinkhorn_solve_points(l->context, l->solver, &x, &y, NULL, NULL, 0, &exact);
    case 3:
        return sinkhorn_solve_grid(l->context, l->solver, &grid, NULL, NULL, 0.1, NULL);
    case 2:
    case 4:
        return sinkhorn_best_partners(l->context, l->solver, SINKHORN_TARGET, 2, indices[0], NULL);
    case 5:
        return sinkhorn_entries(l->context, l->solver, 0.4, 16, indices[0], indices[1],
                                l->values + 8, &count);
    default:
        return sinkhorn_barycentre(l->context, &grid, NULL, &histograms, 0.1, NULL, &barycentre);
    }
}

static sbdm_status_t tool_stage(life_t *l, int stage) {
    const sbdm_input_t x = sbdm_input_f64(POINTS, 8, 2), y = sbdm_input_f64(POINTS + 1, 7, 2),
                       rows = sbdm_input_f64(POINTS, 4, 4);
    const sbdm_output_t result = sbdm_output_f64(l->values, 4, 1);
    const sbdm_budget_options_t few = {.size = sizeof few, .draws = 4};
    sbdm_mixture_t *mixture = NULL;
    sbdm_status_t status;
    switch (stage) {
    case 0:
        return subject_create(l->context, IMPUTER, &l->subject);
    case 1:
        return subject_fit(l->context, IMPUTER, l->subject);
    case 2:
        status = sbdm_mixture_fit(l->context, &x, NULL, &mixture);
        sbdm_mixture_destroy(mixture);
        return status;
    case 3:
        return sbdm_energy_distance(l->context, &x, &y, l->values);
    case 4:
        return sbdm_sliced_wasserstein(l->context, &x, &y, 3, 0, l->values);
    case 5:
        return sbdm_model_energy_grid(l->context, l->subject.model, &rows, NULL, 4, &few,
                                      l->values);
    default:
        return sbdm_model_log_density(l->context, l->subject.model, &rows, NULL, NULL, &result,
                                      NULL);
    }
}

static sbdm_status_t run_stage(life_t *l, int stage) {
    return (l->kind == SOLVER   ? solver_stage
            : l->kind == LIMITS ? limit_stage
            : l->kind == TOOLS  ? tool_stage
                                : subject_stage)(l, stage);
}

static void end_life(life_t *l, const allocations_t *count) {
    sbdm_context_destroy(l->context);
    subject_destroy(l->subject);
    subject_destroy(l->copy);
    sinkhorn_destroy(l->solver);
    assert_int_equal(count->live, 0);
}

/* Fails the stage at its first allocation, then at a later one, and so on until it succeeds. A new
 * context each time has no scratch to reuse, so that every allocation gets its turn. */
static void fail_until_done(life_t *l, int stage, allocations_t *count, bool in_new_contexts) {
    for (int64_t failing = 1;; failing += in_new_contexts ? 1 : failing) {
        count->fail_at = 0;
        if (in_new_contexts) {
            sbdm_context_destroy(l->context);
            assert_int_equal(counting_context(count, &l->context), SBDM_OK);
        }
        sbdm_context_t *context = l->context;
        count->fail_at = count->made + failing;
        const sbdm_status_t status = run_stage(l, stage);
        if (count->made < count->fail_at) {
            assert_ok(status);
            return;
        }
        assert_fails(status, SBDM_OUT_OF_MEMORY, "cannot allocate");
    }
}

static void a_context_may_lack_memory(void **state) {
    (void)state;
    allocations_t count = {.fail_at = 1};
    sbdm_context_t *context;
    for (sbdm_status_t status; (status = counting_context(&count, &context)) != SBDM_OK;
         count = (allocations_t){.fail_at = count.fail_at + 1}) {
        assert_int_equal(status, SBDM_OUT_OF_MEMORY);
        assert_int_equal(count.live, 0);
    }
    assert_int_equal(count.made, count.fail_at - 1);
    sbdm_context_destroy(context);
}

/* No failure leaks, or leaves a mark on the handles or the context. */
static void each_allocation_may_fail(void **state) {
    (void)state;
    enum {
        UNTROUBLED,
        IN_ONE_CONTEXT,
        IN_NEW_CONTEXTS,
        LIVES
    };
    for (int kind = 0; kind < KINDS; kind++) {
        double expected[SUBJECT_VALUES];
        for (int which = 0; which < LIVES; which++) {
            life_t life = {.kind = kind};
            allocations_t count = {0};
            assert_int_equal(counting_context(&count, &life.context), SBDM_OK);
            for (int stage = 0; stage < STAGES; stage++) {
                if (which == UNTROUBLED)
                    assert_int_equal(run_stage(&life, stage), SBDM_OK);
                else
                    fail_until_done(&life, stage, &count, which == IN_NEW_CONTEXTS);
            }
            if (which == UNTROUBLED)
                memcpy(expected, life.values, sizeof expected);
            assert_memory_equal(life.values, expected, sizeof expected);
            end_life(&life, &count);
        }
    }
}

static void each_report_may_cancel(void **state) {
    (void)state;
    for (int kind = 0; kind < KINDS; kind++) {
        life_t life = {.kind = kind};
        allocations_t count = {0};
        int cancels = 0;
        assert_int_equal(counting_context(&count, &life.context), SBDM_OK);
        sbdm_context_t *context = life.context;
        for (int stage = 0; stage < STAGES; stage++) {
            for (int64_t after = 1, left;; after += 1 + after / 16, cancels++) {
                left = after;
                sbdm_context_set_progress(context, cancel_after, &left);
                const sbdm_status_t status = run_stage(&life, stage);
                if (status == SBDM_OK)
                    break;
                assert_fails(status, SBDM_CANCELLED, "cancelled");
            }
        }
        assert_true(cancels > 5);
        end_life(&life, &count);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_thread_that_cannot_start_fails_the_context), TEST(a_context_may_lack_memory),
        TEST(each_allocation_may_fail), TEST(each_report_may_cancel)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
