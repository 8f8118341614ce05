/* The solver's own linear systems, and that it needs no BLAS. */
#include "sinkhorn/solver/steps/elimination.h"
#include "linalg/blas_lock.h"
#include "linalg/product.h"
#include "linalg/symmetric.h"
#include "transport.h"

#include <float.h>
#include <pthread.h>
#include <time.h>

/* A Laplacian whose links span thirty decades, scaled to a unit diagonal, with a ridge. */
static double *weakly_linked(int64_t n, double ridge) {
    double *matrix = doubles(n * n), *degrees = doubles(n);
    for (int64_t i = 0; i < n; i++) {
        for (int64_t j = 0; j < i; j++) {
            const double link = pow(10, -30 * uniform());
            matrix[i * n + j] = matrix[j * n + i] = -link;
            degrees[i] += link;
            degrees[j] += link;
        }
    }
    for (int64_t i = 0; i < n; i++)
        for (int64_t j = 0; j < n; j++)
            matrix[i * n + j] =
                i == j ? 1 + ridge : matrix[i * n + j] / sqrt(degrees[i] * degrees[j]);
    return matrix;
}

/* NULL if the matrix is turned down. The padding starts as NaN. */
static double *solution(sbdm_context_t *context, int64_t n, const double *matrix,
                        const double *side) {
    const int64_t stride = sbi_spread_stride(n);
    const sbi_system_t system = {n, stride, doubles(n * stride)};
    for (int64_t k = 0; k < n * stride; k++)
        system.values[k] = k % stride < n ? matrix[k / stride * n + k % stride] : NAN;
    if (!sbi_system_factor(context, system))
        return NULL;
    double *x = memcpy(doubles(stride), side, (size_t)n * sizeof *x);
    sbi_system_solve(sbi_kernels(context->isa), system, x);
    return x;
}

static double backward_error(int64_t n, const double *matrix, const double *x, const double *side) {
    double squares = 0;
    for (int64_t i = 0; i < n; i++)
        squares += sbi_square(sbi_dot(n, matrix + i * n, x) - side[i]);
    return sqrt(squares / sbi_dot(n, x, x));
}

static void it_agrees_with_lapack_and_is_backward_stable(void **state) {
    (void)state;
    static const int64_t orders[] = {1, 2, 15, 16, 17, 33, 100, 333};
    for (sbdm_isa_t isa = SBDM_ISA_PORTABLE; isa <= SBDM_ISA_AVX512_BF16; isa++) {
        sbdm_context_t *one = context_with(1, isa), *two = context_with(2, isa);
        for (int trial = 0; one && trial < 2 * COUNT(orders); trial++) {
            const int64_t n = orders[trial / 2];
            const double ridge = trial % 2 ? 1e-13 : 1e-2;
            double *matrix = weakly_linked(n, ridge), *side = normal_doubles(n);
            const double *x = solution(one, n, matrix, side);
            assert_non_null(x);
            assert_memory_equal(x, solution(two, n, matrix, side), (size_t)n * sizeof *x);
            assert_between(backward_error(n, matrix, x, side), 0, 8 * DBL_EPSILON);
            assert_true(sbi_cholesky(n, matrix));
            sbi_cholesky_solve(n, matrix, 1, side);
            const double allowed = 8 * DBL_EPSILON / ridge * sqrt(sbi_dot(n, x, x));
            for (int64_t i = 0; i < n; i++)
                assert_near(x[i], side[i], allowed);
        }
    }
}

static void an_indefinite_matrix_is_turned_down(void **state) {
    assert_null(solution(*state, 1, (double[]){0}, doubles(1)));
    for (int64_t n = 2; n < 100; n += 19)
        assert_null(solution(*state, n, weakly_linked(n, -1e-6), doubles(n)));
}

typedef struct {
    sbdm_context_t *context;
    sinkhorn_t *solver;
    problem_t problem;
    sbdm_status_t status;
    atomic_bool done;
} errand_t;

static void *run_errand(void *argument) {
    errand_t *errand = argument;
    errand->status = try_solve(errand->context, errand->solver, &errand->problem);
    errand->done = true;
    return NULL;
}

static void a_solve_goes_on_while_another_thread_holds_the_blas_lock(void **state) {
    enum {
        MOST_WAITS = 12000 /* two minutes, which only a solve that is blocked can take */
    };
    sbdm_context_t *context = *state;
    if (sbdm_context_isa(context) == SBDM_ISA_PORTABLE)
        skip();
    const problem_t problems[] = {clouds(300, 280, 2, 0.003), clouds(200, 210, 12, 0.1),
                                  as_matrix(clouds(90, 80, 3, 0.01))};
    for (int i = 0; i < COUNT(problems); i++) {
        errand_t errand = {context, new_solver(context), .problem = problems[i]};
        pthread_t thread;
        sbi_blas_lock();
        const int error = pthread_create(&thread, NULL, run_errand, &errand);
        for (int waits = 0; !error && !errand.done && waits < MOST_WAITS; waits++)
            nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
        const bool done = errand.done;
        sbi_blas_unlock();
        assert_true(!error && pthread_join(thread, NULL) == 0 && done);
        assert_ok(errand.status);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(it_agrees_with_lapack_and_is_backward_stable),
        TEST(an_indefinite_matrix_is_turned_down),
        TEST(a_solve_goes_on_while_another_thread_holds_the_blas_lock)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
