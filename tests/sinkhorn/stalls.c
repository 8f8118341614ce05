/* For each of the solver's means, an input that takes far more sweeps without it. */
#include "transport.h"

/* As `clouds`, with equal weights and no matrix of costs. */
static problem_t large(int64_t n, int64_t m, int64_t d, double epsilon) {
    problem_t p = clouds(1, 1, d, epsilon);
    p = (problem_t){n,
                    m,
                    d,
                    normal_doubles(n * d),
                    normal_doubles(m * d),
                    NULL,
                    doubles(n),
                    doubles(m),
                    epsilon,
                    p.options,
                    p.grid};
    equalise(&p);
    return p;
}

static double sweeps(sbdm_context_t *context, const problem_t *p) {
    sinkhorn_t *solver = new_solver(context);
    sinkhorn_result_t result = {.size = sizeof result};
    assert_ok(sinkhorn_solve_points(context, solver, in64(p->x, p->n, p->d), in64(p->y, p->m, p->d),
                                    in64(p->a, p->n, 1), in64(p->b, p->m, 1), p->epsilon,
                                    &p->options));
    assert_ok(sinkhorn_result(context, solver, &result));
    return (double)result.iterations;
}

static void the_gaussian_start_serves_clouds_of_other_sizes(void **state) {
    problem_t p = large(300, 300, 2, 0.02);
    p.options.tolerance = 1e-4;
    for (int k = 0; k < 600; k++)
        p.y[k] = 3 * uniform();
    assert_between(sweeps(*state, &p), 1, 30);
}

static void the_coarse_problem_keeps_heavy_tails(void **state) {
    problem_t p = large(20000, 20000, 2, 1);
    p.options.tolerance = 1e-4;
    for (int64_t i = 0; i < 2 * p.n; i++) {
        double *x = i < p.n ? p.x + 2 * i : p.y + 2 * (i - p.n), reach = pow(uniform(), -1.0 / 3);
        x[0] *= reach;
        x[1] *= reach;
    }
    assert_between(sweeps(*state, &p), 1, 50);
}

static void underflowed_columns_come_back_at_once(void **state) {
    problem_t p = large(300, 300, 2, 10);
    for (int k = 0; k < 6; k++)
        p.y[k] *= 1000;
    assert_between(sweeps(*state, &p), 1, 38);
}

static void a_restart_takes_one_point_across_a_gap(void **state) {
    problem_t p = large(1500, 1500, 2, 0.05);
    for (int64_t i = 0; i < 750; i++) {
        p.x[2 * i] += 40;
        p.y[2 * i] += i > 0 ? 40 : 0;
    }
    assert_between(sweeps(*state, &p), 1, 300);
}

static void a_shuffled_copy_is_symmetric(void **state) {
    problem_t p = large(3000, 3000, 2, 1.5);
    for (int k = 0; k < 6000; k++)
        p.y[k / 2 * 7 % 3000 * 2 + k % 2] = p.x[k] = tan(M_PI * uniform());
    assert_between(sweeps(*state, &p), 1, 12);
}

static void a_truncated_kernel_spares_sweeps_in_many_dimensions(void **state) {
    problem_t p = clouds(3100, 3100, 20, 0.4);
    p.options.tolerance = 1e-4;
    assert_between((double)solve(*state, &p).said.iterations, 1, 5);
}

static void weighted_points_on_a_line_do_not_drift(void **state) {
    double total = 0;
    for (int trial = 0; trial < 30; trial++) {
        problem_t p = large(2100, 4500, 1, 1e-3);
        for (int64_t j = 0; j < p.m; j++)
            p.y[j] = uniform();
        for (int64_t i = 0; i < p.n; i++) {
            p.x[i] = uniform();
            p.a[i] = exp(2 * normal());
        }
        normalise(p.a, p.n);
        total += sweeps(*state, &p);
    }
    assert_between(total / 30, 1, 14); /* multigrid halves it */
}

static void a_huge_cost_only_bars_its_pair(void **state) {
    for (int trial = 0; trial < 40; trial++) {
        problem_t p = as_matrix(clouds(4, 4, 2, 0.1));
        equalise(&p);
        p.cost[trial % 16] = INFINITY;
        const double barred = solve(*state, &p).cost;
        p.cost[trial % 16] = pow(10, 9 + trial);
        assert_near(solve(*state, &p).cost, barred, 2e-4 * barred);
    }
}

static void barycentres_of_few_or_spiky_bins_converge(void **state) {
    sbdm_context_t *context = *state;
    for (int trial = 0; trial < 120; trial++) {
        const int64_t bins = trial % 4 ? 1 + trial % 4 : 40;
        double *histograms = doubles(4 * bins), *centre = histograms + 3 * bins;
        for (int64_t at = 0; at < 3 * bins; at++)
            histograms[at] = pow(uniform(), trial % 4 ? 1 : 20);
        assert_ok(sinkhorn_barycentre(
            context, &(sinkhorn_grid_t){sizeof(sinkhorn_grid_t), 1, {bins}, {0}}, NULL,
            in64(histograms, 3, bins), 1e-3, NULL, out64(centre, bins, 1)));
        assert_near(mean_of(centre, bins, 1, 0) * (double)bins, 1, 1e-9);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(the_gaussian_start_serves_clouds_of_other_sizes),
                                       TEST(the_coarse_problem_keeps_heavy_tails),

                                       TEST(underflowed_columns_come_back_at_once),
                                       TEST(a_restart_takes_one_point_across_a_gap),
                                       TEST(a_shuffled_copy_is_symmetric),
                                       TEST(a_truncated_kernel_spares_sweeps_in_many_dimensions),
                                       TEST(weighted_points_on_a_line_do_not_drift),
                                       TEST(a_huge_cost_only_bars_its_pair),
                                       TEST(barycentres_of_few_or_spiky_bins_converge)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
