/* Good input raises no invalid, divide or overflow exception, for hosts that trap them. */
#include "bridges.h"
#include "tables.h"
#include "transport.h"

#include <fenv.h>

enum {
    TRAPPED = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW,
    SHAPES = 8,
    TRIALS = 800 /* one in a thousand makes a penalty ask for more mass than a double holds */
};

/* Where traps cannot be turned on, the calling thread's flags still tell. */
static void set_traps(bool on) {
    (void)feclearexcept(FE_ALL_EXCEPT);
#ifdef __GLIBC__
    (on ? feenableexcept : fedisableexcept)(TRAPPED);
#else
    (void)on;
#endif
}

static void under_traps(void (*body)(sbdm_context_t *)) {
    set_traps(true);
    for (sbdm_isa_t isa = SBDM_ISA_PORTABLE; isa <= SBDM_ISA_AVX512_BF16; isa++) {
        for (int threads = 1; threads <= 2; threads++) {
            sbdm_context_t *context = context_with(threads, isa);
            if (context)
                body(context);
        }
    }
    const int raised = fetestexcept(TRAPPED);
    set_traps(false);
    assert_int_equal(raised, 0);
}

static int pick(int count) {
    return (int)(uniform() * count);
}

static double unit = 1; /* of the points that follow */

static void pick_unit(void) {
    unit = (double[]){1, 1, 1, 1e-8, 1e8, 1e-60, 1e60}[pick(7)];
}

/* Ordinary points, and then those that make some spread, gap or sum vanish or grow. */
static double *points_of(int shape, int64_t rows, int64_t columns) {
    double *x = normal_doubles(rows * columns);
    for (int64_t k = 0; k < rows * columns; k++) {
        const int64_t i = k / columns, j = k % columns;
        const double shapes[SHAPES] = {x[k],
                                       3,
                                       j == 0 ? 7 : x[k],
                                       x[i * columns],
                                       (double)(i % 3),
                                       x[k] + (i % 4 ? 0 : 40),
                                       x[k] + (i == 1 ? 1e3 : 0),
                                       1e6 + x[k]};
        x[k] = shapes[shape];
    }
    for (int64_t k = 0; k < rows * columns; k++)
        x[k] *= unit;
    return x;
}

static void read_solution(sbdm_context_t *context, sinkhorn_t *solver, const problem_t *p) {
    /* Under a penalty, the gradient in the weight of a point that has none can truly overflow. So
     * can rounding, beside a penalty that is nothing to ε. */
    sinkhorn_result_t result = {.size = sizeof result};
    assert_ok(sinkhorn_result(context, solver, &result));
    const bool weighed =
        (p->a[0] > 0 || isinf(p->options.source_penalty)) &&
        fmin(p->options.source_penalty, p->options.target_penalty) > 1e-20 * result.epsilon;
    int64_t *indices = memory(2 * (p->n + p->m), sizeof *indices);
    assert_ok(sinkhorn_plan(context, solver, 0, out32(floats(p->m), 1, p->m)));
    assert_ok(sinkhorn_draw_pairs(context, solver, 0, p->n, indices, indices + p->n));
    assert_ok(sinkhorn_entries(context, solver, 0.1, 0, NULL, NULL, NULL, indices));
    for (sinkhorn_side_t side = 0; side < 2; side++) {
        const int64_t own = side ? p->m : p->n, other = side ? p->n : p->m;
        const sbdm_output_t *each = out64(doubles(own), own, 1),
                            *points = out64(doubles(own * p->d), own, p->d);
        assert_ok(sinkhorn_potential(context, solver, side, each));
        assert_ok(
            sinkhorn_apply(context, solver, side, in64(normal_doubles(other), other, 1), each));
        assert_ok(sinkhorn_draw_partners(context, solver, side, 0, 1, indices));
        assert_ok(sinkhorn_best_partners(context, solver, side, 1, indices, each));
        assert_ok(
            sinkhorn_gradient(context, solver, side, p->d ? points : NULL, weighed ? each : NULL));
        if (p->d == 0)
            continue;
        assert_ok(sinkhorn_extend(context, solver, side, in64(points_of(0, own, p->d), own, p->d),
                                  each, points));
        if (p->options.source_penalty != p->options.target_penalty || p->options.gap > 0)
            continue;
        const sbdm_status_t status =
            sinkhorn_divergence_gradient(context, solver, side, points, weighed ? each : NULL);
        if (status != SBDM_NOT_CONVERGED)
            assert_ok(status);
    }
}

static problem_t random_problem(void) {
    static const int64_t counts[] = {1, 2, 7, 33, 70}, widths[] = {1, 2, 3, 5, 12};
    static const double epsilons[] = {1e4, 1, 0.03, 1e-3}, penalties[] = {0.1, 30, INFINITY};
    const int64_t n = counts[pick(5)], m = counts[pick(5)], d = widths[pick(5)];
    pick_unit();
    const bool relative = pick(4) == 0;
    problem_t p = clouds(n, m, d, epsilons[pick(4)] * (relative ? 1 : unit * unit));
    const int shape = pick(SHAPES);
    p.x = points_of(shape, n, d);
    p.y = points_of(pick(2) || shape == SHAPES - 1 ? shape : pick(SHAPES - 1), m, d);
    if (n > 1 && pick(3) == 0) {
        p.a[0] = pick(2) ? 0 : 1e-40;
        normalise(p.a, n);
    }
    if (pick(2)) {
        p.options.source_penalty = unit * unit * penalties[pick(3)];
        p.options.target_penalty = unit * unit * penalties[pick(3)];
    }
    p.options.relative_epsilon = relative;
    p.options.method = pick(5) ? SINKHORN_METHOD_ACCELERATED : SINKHORN_METHOD_PLAIN_EXACT_TARGET;
    p.options.max_iterations = 300;
    if (pick(3) == 0)
        p.options.metric = pick(2) ? SINKHORN_METRIC_EUCLIDEAN : SINKHORN_METRIC_MANHATTAN;
    if (p.options.metric) {
        p.epsilon /= relative ? 1 : unit;
        p.options.source_penalty /= unit;
        p.options.target_penalty /= unit;
    }
    if (isinf(p.options.source_penalty) && isinf(p.options.target_penalty) && pick(4) == 0) {
        p.epsilon = 0;
        p.options.gap = 1e-3;
    }
    if (pick(3) > 0)
        return p;
    /* Forbidden pairs leave a plan: a whole row if it need not be served, or else a few cells. */
    p = as_matrix(p);
    for (int64_t j = 0; n > 2 && m > 2 && j < m; j++)
        p.cost[(p.a[0] == 0 ? 0 : j % n) * m + j] = INFINITY;
    return p;
}

static void solves(sbdm_context_t *context) {
    int converged = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        problem_t p = random_problem();
        sinkhorn_t *solver = new_solver(context);
        sbdm_status_t status = SBDM_OK;
        for (; status == SBDM_OK && p.options.warm_start < 2; p.options.warm_start++)
            status = try_solve(context, solver, &p);
        if (status == SBDM_NOT_CONVERGED)
            continue;
        assert_ok(status);
        converged++;
        read_solution(context, solver, &p);
    }
    assert_in_range(converged, TRIALS * 8 / 10, TRIALS);
    /* Large enough to be truncated and shared between threads; to be interpolated; and a grid. */
    const problem_t large[] = {clouds(1203, 1101, 2, 0.003), clouds(3000, 2500, 1, 0.3),
                               on_grid(40, 50, 0, 1e-3)};
    for (int k = 0; k < COUNT(large); k++) {
        sinkhorn_t *solver = new_solver(context);
        assert_ok(try_solve(context, solver, large + k));
        read_solution(context, solver, large + k);
    }
}

static void bridges(sbdm_context_t *context) {
    for (int trial = 0; trial < 3 * SHAPES; trial++) {
        pick_unit();
        const int64_t n = pick(4) ? 21 : 1, d = 1 + pick(3);
        const sbdm_input_t *x = in64(points_of(trial / 3, n, d), n, d),
                           *y = in64(points_of(pick(2) ? trial / 3 : pick(SHAPES), n, d), n, d);
        dfm_plan_options_t options = {.sigma = &unit,
                                      .method = (dfm_method_t)(trial % 3),
                                      .coupling = (dfm_coupling_t)pick(3),
                                      .growth = trial % 6 == 0};
        options.coupling = options.growth ? DFM_COUPLING_ENTROPIC : options.coupling;
        dfm_plan_t *plan = fitted_plan(context, options, x, y, 2);
        dfm_transport_options_t moving =
            along(pick(2) ? (double[]){0, 0.5, 1} : (double[]){1, 0.5, 0}, 3);
        moving.energy = out64(doubles(n), n, 1);
        for (moving.deterministic = 0; moving.deterministic < 2; moving.deterministic++)
            paths_of(context, plan, x, moving);
        assert_ok(dfm_plan_drift(context, plan, DFM_FORWARD, 0, x, out64(doubles(n * d), n, d)));
        const sbdm_training_options_t brief = steps_of_training(2);
        if (trial % 6 == 3)
            assert_ok(dfm_plan_refine(context, plan, DFM_ROUND_ALTERNATING, &brief, NULL));
    }
}

/* A well with steep walls, outside which a point is impossible in either of the ways to say so. */
static sbdm_status_t walled(void *user, const sbdm_potential_batch_t *batch) {
    (void)user;
    for (int64_t i = 0; i < batch->rows; i++) {
        const double x = batch->points[i];
        batch->potentials[i] = x > 1 ? INFINITY : x < -1 ? NAN : 50 * x * x;
        batch->gradients[i] = fabs(x) < 0.9 ? 100 * x : 1e200 * x;
    }
    return SBDM_OK;
}

static void processes(sbdm_context_t *context) {
    const sbdm_input_t *x = in64(doubles(5), 5, 1);
    const sbdm_output_t *out = out32(floats(5), 5, 1);
    const sbdm_potential_t potential = {sizeof potential, .evaluate = walled, .concurrent = 1};
    sbdm_langevin_report_t report = {.size = sizeof report};
    for (int64_t length = 1; length < 100; length *= 7)
        assert_ok(sbdm_langevin_run(context, &potential, x, NULL,
                                    out64(doubles(5 * length), 5 * length, 1), &report));
    assert_ok(sbdm_noise_normal(context, NULL, out32(floats(7007), 1001, 7)));
    assert_ok(sbdm_ou_simulate(context, x, (double[]){0, 1e-300, 40}, 3, NULL, out));
    assert_ok(sbdm_brownian_bridge_simulate(context, x, x, 1, (double[]){0, 1}, 2, NULL, out));
    assert_ok(sbdm_interpolant(context, x, x, 1, in64((double[]){0, 1, 0.5, 1, 0}, 5, 1), NULL, out,
                               NULL));
    for (int trial = 0; trial < 4 * 2 * 3; trial++) {
        const int64_t count = 1 + trial / 8;
        double times[4];
        sbdm_step_t steps[3];
        assert_ok(sbdm_time_grid(context, trial / 4 % 2 ? SBDM_GRID_UNIFORM : SBDM_GRID_NOISE_LEVEL,
                                 40, 1e-6, count, times));
        assert_ok(sbdm_score_steps(context, (sbdm_scheme_t)(trial % 4), times, count + 1, steps));
    }
}

static void budgets_of(sbdm_context_t *context, const exact_t *exact, const sbdm_input_t *data) {
    double times[9];
    sbdm_budget_t budget = {.size = sizeof budget};
    const sbdm_budget_options_t options = {sizeof options, .draws = 1, .score_error = 1,
                                           .reference = pick(2) ? &exact->score : NULL};
    assert_ok(sbdm_model_energy_grid(context, exact->model, data, NULL, 8, &options, times));
    assert_ok(sbdm_model_error_budget(context, exact->model, data, NULL, times, 9, &options, NULL,
                                      &budget));
    assert_ok(
        sbdm_model_plan_grid(context, exact->model, data, NULL, 1e30, 8, &options, times, &budget));
    samples_of(context, exact->model, NULL, 3);
}

static void mixtures_and_metrics(sbdm_context_t *context) {
    for (int trial = 0; trial < 3 * SHAPES; trial++) {
        pick_unit();
        const int64_t n = (int64_t[]){1, 2, 45}[trial % 3], d = 2;
        const sbdm_input_t *x = in64(points_of(trial / 3, n, d), n, d),
                           *y = in64(points_of(pick(2) ? trial / 3 : pick(SHAPES), 19, d), 19, d);
        double distance;
        if (n > 1)
            assert_ok(sbdm_energy_distance(context, x, y, &distance));
        assert_ok(sbdm_sliced_wasserstein(context, x, y, 3, 0, &distance));
        sbdm_mixture_t *mixture;
        assert_ok(sbdm_mixture_fit(context, x, NULL, &mixture));
        assert_ok(sbdm_mixture_log_density(context, until_the_end(mixture, destroy_mixture), y,
                                           out64(doubles(19), 19, 1)));
        /* The first is the standard normal, whose energy is 0, and one weight is always 0. */
        const exact_t exact = exact_model(context, in64((double[]){0, 1}, 2, 1),
                                          in64(trial < 3 ? doubles(4) : normal_doubles(4), 2, 2),
                                          in64((double[]){1, 0, 0, 1, 1, 0, 0, 1}, 4, 2), NULL);
        assert_ok(sbdm_mixture_log_density(context, exact.mixture, y, out64(doubles(19), 19, 1)));
        unit = 1;
        budgets_of(context, &exact, in64(points_of(trial / 3, n, d), n, d));
    }
}

static void sinkhorn_raises_nothing(void **state) {
    (void)state;
    under_traps(solves);
}

static void bridges_raise_nothing(void **state) {
    (void)state;
    under_traps(bridges);
}

static void processes_and_samplers_raise_nothing(void **state) {
    (void)state;
    under_traps(processes);
}

static void mixtures_metrics_and_budgets_raise_nothing(void **state) {
    (void)state;
    under_traps(mixtures_and_metrics);
}

/* Each shape as data and as a condition, with and without gaps. */
static void use_model(sbdm_context_t *context, int shape, bool gaps, bool imputes) {
    enum {
        ROWS = 150,
        COLUMNS = 3,
        FEW = 5
    };
    double *x = points_of(shape, ROWS, COLUMNS), *out = doubles((int64_t)FEW * COLUMNS);
    const double *c = points_of((shape + 3) % SHAPES, ROWS, 1);
    uint8_t missing[ROWS * COLUMNS];
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        missing[i] = uniform() < 0.1;
        x[i] = gaps && i % 7 == 1 ? NAN : x[i];
    }
    const sbdm_column_t declared[] = {with_gaps(0), with_gaps(1), with_gaps(2)};
    const sbdm_training_options_t training = {sizeof training, .steps = 2, .batch_rows = 8};
    const sbdm_input_t *data = in64(x, ROWS, COLUMNS), *condition = in64(c, ROWS, 1),
                       *few = in64(x, FEW, COLUMNS), *given = in64(c, FEW, 1);
    sbdm_model_t *model = declared_model(context, declared, COLUMNS);
    assert_ok(imputes ? sbdm_model_fit_imputer(context, model, data, missing, condition, &training)
                      : sbdm_model_fit(context, model, data, condition, &training));
    assert_ok(imputes ? sbdm_model_impute(context, model, few, missing, given, NULL,
                                          out64(out, FEW, COLUMNS))
                      : sbdm_model_sample(context, model, given, NULL, out64(out, FEW, COLUMNS)));
    assert_ok(sbdm_model_log_density(context, model, few, given, NULL, out64(out, FEW, 1), NULL));
    if (imputes)
        return;
    assert_ok(sbdm_model_score(context, model, few, given, 0, out64(out, FEW, COLUMNS)));
    const int64_t d = sbdm_model_dimension(model);
    if (d > 0)
        assert_ok(
            sbdm_model_encode(context, model, few, given, NULL, out64(doubles(FEW * d), FEW, d)));
}

static void use_models(sbdm_context_t *context) {
    for (int trial = 0; trial < 2 * SHAPES; trial++) {
        pick_unit();
        use_model(context, trial % SHAPES, pick(2), trial >= SHAPES);
    }
}

static void models_raise_nothing(void **state) {
    (void)state;
    under_traps(use_models);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(sinkhorn_raises_nothing), TEST(bridges_raise_nothing),
                                       TEST(models_raise_nothing),
                                       TEST(processes_and_samplers_raise_nothing),
                                       TEST(mixtures_metrics_and_budgets_raise_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
