/* Clouds with too many pairs to form, where passes interpolate. The judge sums random rows and
 * columns in full. */
#include "transport.h"

enum {
    PROBES = 150
};

typedef struct {
    int64_t count, d;
    double epsilon;
    double *points[2], *potentials[2];
    sinkhorn_t *solver;
    sinkhorn_result_t said;
} huge_t;

typedef double coordinate_fn(int side, int64_t point);

static double normal_and_box(int side, int64_t point) {
    (void)point;
    return side ? 2 * uniform() - 1 : normal();
}

static double clusters(int side, int64_t point) {
    return 0.3 * normal() + (double)(point % (3 + side));
}

static double heavy_tails(int side, int64_t point) {
    (void)point;
    return side ? normal() : normal() / sqrt(-log(uniform() * uniform()) / 2);
}

static double few_values(int side, int64_t point) {
    return rint(3 * normal_and_box(side, point)) / 3;
}

static huge_t solve_huge(sbdm_context_t *context, coordinate_fn *draw, int64_t count, int64_t d,
                         double epsilon, double tolerance) {
    huge_t h = {count, d, epsilon, .solver = new_solver(context), {.size = sizeof h.said}};
    for (int side = 0; side < 2; side++) {
        h.points[side] = doubles(count * d);
        h.potentials[side] = doubles(count);
        for (int64_t at = 0; at < count * d; at++)
            h.points[side][at] = draw(side, at / d);
    }
    assert_ok(sinkhorn_solve_points(
        context, h.solver, in64(h.points[0], count, d), in64(h.points[1], count, d), NULL, NULL,
        epsilon, &(sinkhorn_options_t){sizeof(sinkhorn_options_t), .tolerance = tolerance}));
    assert_ok(sinkhorn_result(context, h.solver, &h.said));
    for (sinkhorn_side_t side = 0; side < 2; side++)
        assert_ok(sinkhorn_potential(context, h.solver, side, out64(h.potentials[side], count, 1)));
    return h;
}

/* Of one point's row of the plan, over its weight. */
typedef struct {
    double mass, mean, best;
} row_t;

static double density(const huge_t *h, int side, int64_t own, int64_t other) {
    const double cost = pair_cost(&(sinkhorn_options_t){0}, h->d, h->points[side] + own * h->d,
                                  h->points[!side] + other * h->d);
    const double exponent =
        (h->potentials[side][own] + h->potentials[!side][other] - cost) / h->epsilon;
    return exponent > -50 ? exp(exponent) / (double)h->count : 0;
}

static row_t sum_row(const huge_t *h, int side, int64_t own) {
    row_t row = {0};
    for (int64_t j = 0; j < h->count; j++) {
        const double mass = density(h, side, own, j);
        row.mass += mass;
        row.mean += mass * h->points[!side][j * h->d];
        row.best = fmax(row.best, mass);
    }
    row.mean /= row.mass;
    return row;
}

static void check_error_and_map(sbdm_context_t *context, const huge_t *h) {
    double *mapped = doubles(h->count * h->d), error = 0, squares = 0;
    assert_ok(sinkhorn_extend(context, h->solver, SINKHORN_SOURCE, NULL, NULL,
                              out64(mapped, h->count, h->d)));
    for (int64_t i = 0; i < PROBES; i++) {
        const row_t row = sum_row(h, SINKHORN_SOURCE, i);
        const double miss = fabs(row.mass - 1) + fabs(sum_row(h, SINKHORN_TARGET, i).mass - 1);
        error += miss / PROBES;
        squares += miss * miss / PROBES;
        assert_near(mapped[i * h->d], row.mean, 5 * h->said.tolerance);
    }
    assert_between(h->said.marginal_error, error - 3 * sqrt((squares - error * error) / PROBES),
                   h->said.tolerance);
}

static void the_error_is_that_of_the_full_problem(void **state) {
    static const struct {
        coordinate_fn *draw;
        int64_t count, d;
        double epsilon, tolerance;
    } cases[] = {{normal_and_box, 30000, 1, 0.003, 1e-8}, {normal_and_box, 40000, 2, 0.03, 0},
                 {normal_and_box, 40000, 3, 0.2, 1e-3},   {clusters, 30000, 2, 0.05, 1e-4},
                 {heavy_tails, 30000, 2, 0.1, 1e-3},      {few_values, 100000, 2, 0.01, 1e-9}};
    for (int k = 0; k < COUNT(cases); k++) {
        const huge_t h = solve_huge(*state, cases[k].draw, cases[k].count, cases[k].d,
                                    cases[k].epsilon, cases[k].tolerance);
        check_error_and_map(*state, &h);
    }
}

static void partners_are_found_and_drawn_without_every_pair(void **state) {
    sbdm_context_t *context = *state;
    const huge_t h = solve_huge(context, normal_and_box, 30000, 2, 0.03, 1e-3);
    int64_t *partners = memory(h.count, sizeof *partners);
    assert_ok(sinkhorn_best_partners(context, h.solver, SINKHORN_SOURCE, 1, partners, NULL));
    for (int64_t i = 0; i < PROBES; i++)
        assert_near(density(&h, 0, i, partners[i]) / sum_row(&h, 0, i).best, 1, 1e-9);

    assert_ok(sinkhorn_draw_partners(context, h.solver, SINKHORN_SOURCE, 3, 1, partners));
    double *costs = doubles(h.count);
    for (int64_t i = 0; i < h.count; i++)
        costs[i] = pair_cost(&(sinkhorn_options_t){0}, 2, h.points[0] + 2 * i,
                             h.points[1] + 2 * partners[i]);
    /* Given its source, a pair's cost varies by about √(2 ε cost). */
    assert_near(mean_of(costs, h.count, 1, 0), h.said.transport_cost,
                4 * sqrt(2 * h.epsilon * h.said.transport_cost / (double)h.count));
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(the_error_is_that_of_the_full_problem),
                                       TEST(partners_are_found_and_drawn_without_every_pair)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
