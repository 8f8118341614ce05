/* Solves that ranks share, with a thread for each rank. */
#include "transport.h"

#include <pthread.h>

enum {
    MOST_RANKS = 3
};

typedef struct world world_t;

typedef struct {
    world_t *world;
    problem_t problem;
    sbdm_context_t *context;
    sinkhorn_t *solver;
    allocations_t allocations;
    double *offered;
    int64_t count;
    int64_t pairs; /* that its cost callback has seen */
    sbdm_status_t status;
} rank_t;

struct world {
    int count;
    rank_t ranks[MOST_RANKS];
    pthread_barrier_t barrier;
    bool out_of_step;
};

static sbdm_status_t reduce(void *user, double *values, int64_t count) {
    rank_t *own = user;
    world_t *w = own->world;
    own->offered = values;
    own->count = count;
    pthread_barrier_wait(&w->barrier);
    if (own == w->ranks) {
        for (int r = 1; r < w->count; r++)
            w->out_of_step |= w->ranks[r].count != count;
        for (int r = 1; r < w->count && !w->out_of_step; r++)
            for (int64_t k = 0; k < count; k++)
                values[k] += w->ranks[r].offered[k];
        for (int r = 1; r < w->count && !w->out_of_step; r++)
            memcpy(w->ranks[r].offered, values, (size_t)count * sizeof *values);
    }
    pthread_barrier_wait(&w->barrier);
    return w->out_of_step ? SBDM_CALLBACK_FAILED : SBDM_OK;
}

static world_t *new_world(int count, problem_t problem) {
    world_t *w = memory(1, sizeof *w);
    w->count = count;
    for (rank_t *r = w->ranks; r < w->ranks + count; r++) {
        *r = (rank_t){w, .problem = problem};
        assert_int_equal(counting_context(&r->allocations, &r->context), SBDM_OK);
        sbdm_context_t *context = r->context;
        assert_ok(sbdm_context_set_ranks(context, (int32_t)(r - w->ranks), count, reduce, r));
        assert_ok(sinkhorn_create(context, &r->solver));
    }
    return w;
}

static void *run_rank(void *argument) {
    rank_t *r = argument;
    const problem_t *p = &r->problem;
    const sbdm_input_t x = sbdm_input_f64(p->x, p->n, p->d), y = sbdm_input_f64(p->y, p->m, p->d),
                       a = sbdm_input_f64(p->a, p->n, 1), b = sbdm_input_f64(p->b, p->m, 1);
    r->status =
        sinkhorn_solve_points(r->context, r->solver, &x, &y, &a, &b, p->epsilon, &p->options);
    return NULL;
}

/* Returns the status, which all must have. */
static sbdm_status_t run_world(world_t *w) {
    pthread_t threads[MOST_RANKS];
    pthread_barrier_init(&w->barrier, NULL, (unsigned)w->count);
    for (int r = 0; r < w->count; r++)
        assert_int_equal(pthread_create(threads + r, NULL, run_rank, w->ranks + r), 0);
    for (int r = 0; r < w->count; r++)
        pthread_join(threads[r], NULL);
    pthread_barrier_destroy(&w->barrier);
    assert_false(w->out_of_step);
    for (int r = 1; r < w->count; r++)
        assert_int_equal(w->ranks[r].status, w->ranks[0].status);
    return w->ranks[0].status;
}

static void end_world(world_t *w) {
    for (int r = 0; r < w->count; r++) {
        sinkhorn_destroy(w->ranks[r].solver);
        sbdm_context_destroy(w->ranks[r].context);
    }
}

static void every_rank_gets_the_answer_of_one_process(void **state) {
    sbdm_context_t *context = *state;
    for (int trial = 0; trial < 6 * MOST_RANKS; trial++) {
        static const int64_t shapes[][3] = {{300, 250, 20}, {2, 5, 12},    {1200, 1100, 5},
                                            {200, 200, 2},  {150, 160, 9}, {400, 90, 30}};
        const int kind = trial / MOST_RANKS;
        problem_t p =
            clouds(shapes[kind][0], shapes[kind][1], shapes[kind][2], kind == 4 ? 0.02 : 0.5);
        p.options.source_penalty = kind == 5 ? 20 : INFINITY;
        const solution_t alone = solve(context, &p);
        world_t *w = new_world(1 + trial % MOST_RANKS, p);
        assert_int_equal(run_world(w), SBDM_OK);
        const solution_t first = judge(context, w->ranks[0].solver, &p),
                         last = judge(context, w->ranks[w->count - 1].solver, &p);
        assert_between(first.error, 0, first.said.tolerance);
        assert_near(first.said.transport_cost, alone.cost, 1e-4 * alone.cost);
        assert_memory_equal(first.f, last.f, (size_t)p.n * sizeof *first.f);
        end_world(w);
    }
}

static sbdm_status_t counted_cost(void *user, const sbdm_input_t *source,
                                  const sbdm_input_t *target, const sbdm_output_t *costs) {
    const double *x = source->data, *y = target->data;
    ((rank_t *)user)->pairs += source->rows * target->rows;
    for (int64_t i = 0; i < source->rows; i++)
        for (int64_t j = 0; j < target->rows; j++)
            ((double *)costs->data)[i * target->rows + j] = fabs(x[i] - y[j]);
    return SBDM_OK;
}

static void ranks_divide_the_work(void **state) {
    (void)state;
    problem_t p = clouds(600, 600, 1, 0.005);
    p.options.memory_bytes = 0;
    double pairs[2];
    for (int shared = 0; shared < 2; shared++) {
        world_t *w = new_world(shared ? MOST_RANKS : 1, p);
        sinkhorn_cost_t costs[MOST_RANKS];
        for (int r = 0; r < w->count; r++) {
            costs[r] = (sinkhorn_cost_t){sizeof *costs, counted_cost, .user = w->ranks + r};
            w->ranks[r].problem.options.cost = costs + r;
        }
        assert_int_equal(run_world(w), SBDM_OK);
        pairs[shared] = (double)w->ranks[0].pairs;
        end_world(w);
    }
    assert_between(pairs[1], 1, 0.7 * pairs[0]);
}

static void one_rank_stops_all(void **state) {
    sbdm_context_t *context = *state;
    problem_t p = clouds(120, 100, 12, 0.5);
    solve(context, &p);
    for (int64_t after = 1; after < 4; after++) {
        world_t *w = new_world(MOST_RANKS, p);
        int64_t left = after;
        sbdm_context_set_progress(w->ranks[1].context, cancel_after, &left);
        assert_int_equal(run_world(w), SBDM_CANCELLED);
        const solution_t s = judge(context, w->ranks[0].solver, &p);
        assert_between(s.error, 0, 1.001 * s.said.marginal_error);
        end_world(w);
    }
    world_t *w = new_world(MOST_RANKS, p);
    w->ranks[2].problem.epsilon = -1;
    assert_int_equal(run_world(w), SBDM_INVALID_ARGUMENT);
    assert_non_null(strstr(sbdm_context_message(w->ranks[0].context), "another rank"));
    w->ranks[2].problem.epsilon = 0.6;
    assert_int_equal(run_world(w), SBDM_INVALID_ARGUMENT);
    assert_non_null(strstr(sbdm_context_message(w->ranks[0].context), "disagree"));
    end_world(w);
}

static void each_allocation_of_one_rank_may_fail(void **state) {
    (void)state;
    const problem_t p = clouds(60, 50, 12, 0.5);
    sbdm_status_t status = SBDM_OUT_OF_MEMORY;
    int64_t failing = 0;
    while (status == SBDM_OUT_OF_MEMORY) {
        world_t *w = new_world(2, p);
        w->ranks[1].allocations.fail_at = w->ranks[1].allocations.made + ++failing;
        status = run_world(w);
        end_world(w);
    }
    assert_int_equal(status, SBDM_OK);
    assert_true(failing > 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_rank_gets_the_answer_of_one_process),
        TEST(ranks_divide_the_work),
        TEST(one_rank_stops_all),
        TEST(each_allocation_of_one_rank_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
