/* Barycentres, against plain Bregman projections and closed forms. */
#include "transport.h"

enum {
    COUNT_OF_HISTOGRAMS = 3
};

static double distance(const double *a, const double *b, int64_t count) {
    double sum = 0;
    for (int64_t j = 0; j < count; j++)
        sum += fabs(a[j] - b[j]);
    return sum;
}

static void multiply(const double *kernel, int64_t n, const double *in, double *out) {
    for (int64_t i = 0; i < n; i++) {
        out[i] = 0;
        for (int64_t j = 0; j < n; j++)
            out[i] += kernel[i * n + j] * in[j];
    }
}

static double *plain_barycentre(const problem_t *p, const double *histograms, const double *weights,
                                bool debias) {
    const int64_t n = p->n;
    double *kernel = doubles(n * n), *v = doubles(4 * n), *d = v + 3 * n, *u = doubles(n),
           *b = doubles(n);
    for (int64_t at = 0; at < n * n; at++)
        kernel[at] = exp(-p->cost[at] / p->epsilon);
    for (int64_t at = 0; at < 4 * n; at++)
        v[at] = 1;
    for (int round = 0; round < 3000; round++) {
        memcpy(b, d, (size_t)n * sizeof *b);
        for (int64_t k = 0; k < COUNT_OF_HISTOGRAMS; k++) {
            multiply(kernel, n, v + k * n, u);
            for (int64_t i = 0; i < n; i++)
                u[i] = histograms[k * n + i] / u[i];
            multiply(kernel, n, u, v + k * n);
            for (int64_t j = 0; j < n; j++)
                b[j] *= pow(v[k * n + j], weights[k]);
        }
        for (int64_t at = 0; at < 3 * n; at++)
            v[at] = b[at % n] / v[at];
        multiply(kernel, n, d, u);
        for (int64_t j = 0; debias && j < n; j++)
            d[j] = sqrt(d[j] * b[j] / u[j]);
    }
    return b;
}

static void grids_and_matrices_match_plain_projections(void **state) {
    sbdm_context_t *context = *state;
    const problem_t grid = on_grid(6, 7, 0, 0.02), matrix = as_matrix(grid);
    const int64_t n = grid.n;
    const double weights[] = {0.5, 0.2, 0.3};
    double *histograms = doubles(3 * n), *got = doubles(n);
    for (int64_t at = 0; at < 3 * n; at++)
        histograms[at] = at % 5 ? uniform() * exp(3 * grid.x[at % n * 2 + at / n % 2]) : 0;
    for (int64_t k = 0; k < COUNT_OF_HISTOGRAMS; k++)
        normalise(histograms + k * n, n);
    for (int trial = 0; trial < 4; trial++) {
        const sinkhorn_barycentre_options_t options = {sizeof options, in64(weights, 3, 1), 1e-9,
                                                       .debias = trial / 2};
        assert_ok(sinkhorn_barycentre(
            context, trial % 2 ? NULL : &grid.grid, trial % 2 ? in64(matrix.cost, n, n) : NULL,
            in64(histograms, 3, n), grid.epsilon, &options, out64(got, n, 1)));
        assert_between(distance(got, plain_barycentre(&matrix, histograms, weights, trial / 2), n),
                       0, 1e-6);
    }
}

static void write_bump(int64_t count, double centre, double variance, double *bump) {
    for (int64_t j = 0; j < count; j++)
        bump[j] = exp(-pow((double)j / ((double)count - 1) - centre, 2) / (2 * variance));
    normalise(bump, count);
}

/* The plain barycentre of translates gains the variance ε/2, and the debiased one none. At the
 * smaller ε, the kernel between them underflows. */
static void translates_meet_in_the_middle(void **state) {
    sbdm_context_t *context = *state;
    enum {
        CELLS = 400
    };
    const sinkhorn_grid_t grid = {sizeof grid, 1, .cells = {CELLS}};
    double bumps[2][CELLS], got[CELLS], truth[CELLS];
    write_bump(CELLS, 0.2, 1e-3, bumps[0]);
    write_bump(CELLS, 0.8, 1e-3, bumps[1]);
    for (int trial = 0; trial < 4; trial++) {
        const double epsilon = trial / 2 ? 1e-4 : 2e-3;
        const sinkhorn_barycentre_options_t options = {sizeof options, in64((double[]){3, 1}, 2, 1),
                                                       .debias = trial % 2};
        assert_ok(sinkhorn_barycentre(context, &grid, NULL, in64(bumps[0], 2, CELLS), epsilon,
                                      &options, out64(got, CELLS, 1)));
        write_bump(CELLS, 0.35, 1e-3 + (trial % 2 ? 0 : epsilon / 2), truth);
        assert_between(distance(got, truth, CELLS), 0, 5e-3);
    }
}

static void bad_input_is_refused_and_work_can_be_cancelled(void **state) {
    sbdm_context_t *context = *state;
    const problem_t p = on_grid(5, 0, 0, 0.01);
    double histograms[2][5] = {{1, 2, 0, 0, 1}, {0}}, got[5];
    const sbdm_input_t *given = in64(histograms[0], 2, 5), *cost = in64(normal_doubles(25), 5, 5);
    const sbdm_output_t *out = out64(got, 5, 1);
    const sinkhorn_barycentre_options_t debias = {sizeof debias, .debias = 1};
    assert_refused(sinkhorn_barycentre(context, &p.grid, NULL, given, 0.01, NULL, out),
                   "histogram 1");
    histograms[1][3] = -1;
    assert_refused(sinkhorn_barycentre(context, &p.grid, NULL, given, 0.01, NULL, out),
                   "row 1, column 3");
    histograms[1][3] = 1;
    assert_refused(sinkhorn_barycentre(context, &p.grid, cost, given, 0.01, NULL, out), "either");
    assert_refused(sinkhorn_barycentre(context, &p.grid, NULL, given, 0, NULL, out), "epsilon");
    assert_refused(sinkhorn_barycentre(context, NULL, cost, given, 0.01, &debias, out),
                   "symmetric");
    const sinkhorn_barycentre_options_t brief = {sizeof brief, .max_iterations = 1};
    assert_fails(sinkhorn_barycentre(context, &p.grid, NULL, given, 1e-5, &brief, out),
                 SBDM_NOT_CONVERGED, "epsilon has only come down to");
    sbdm_context_set_progress(context, cancel_after, &(int64_t){1});
    assert_fails(sinkhorn_barycentre(context, &p.grid, NULL, given, 0.01, NULL, out),
                 SBDM_CANCELLED, "cancelled");
    assert_near(mean_of(got, 5, 1, 0), 0.2, 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(grids_and_matrices_match_plain_projections),
                                       TEST(translates_meet_in_the_middle),
                                       TEST(bad_input_is_refused_and_work_can_be_cancelled)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
