/* All that is read from a solution, against the plan written out in full. */
#include "transport.h"

enum {
    N = 23,
    M = 61
};

/* Balanced with a total of 2 and some zero weights; unbalanced; a matrix; a high dimension. */
static problem_t example(int kind) {
    problem_t p = clouds(N, M, kind == 3 ? 11 : 2, kind == 3 ? 3 : 0.4);
    p.a[4] = p.b[9] = 0;
    normalise(p.a, N);
    normalise(p.b, M);
    for (int i = 0; i < N; i++)
        p.a[i] *= 2;
    for (int j = 0; j < M; j++)
        p.b[j] *= kind == 1 ? 1.3 : 2;
    if (kind == 1) {
        p.options.source_penalty = 1;
        p.options.target_penalty = 3;
    }
    p.options.tolerance = 1e-12;
    return kind == 2 ? as_matrix(p) : p;
}

static sinkhorn_t *solved(sbdm_context_t *context, const problem_t *p, solution_t *s) {
    sinkhorn_t *solver = new_solver(context);
    assert_ok(try_solve(context, solver, p));
    *s = judge(context, solver, p);
    return solver;
}

static double entry(const solution_t *s, sinkhorn_side_t side, int64_t own, int64_t other) {
    return side == SINKHORN_SOURCE ? s->plan[own * M + other] : s->plan[other * M + own];
}

static void rows_and_products_match(void **state) {
    for (int trial = 0; trial < 8; trial++) {
        sbdm_context_t *context = trial < 4 ? *state : context_with(2, SBDM_ISA_PORTABLE);
        const problem_t p = example(trial % 4);
        solution_t s;
        const sinkhorn_t *solver = solved(context, &p, &s);
        double *rows = doubles((int64_t)(N - 3) * M);
        assert_ok(sinkhorn_plan(context, solver, 3, out64(rows, N - 3, M)));
        for (int i = 0; i < (N - 3) * M; i++)
            assert_near(rows[i], s.plan[3 * M + i], 1e-14);
        for (sinkhorn_side_t side = 0; side < 2; side++) {
            const int64_t own = side ? M : N, other = side ? N : M, width = 19;
            double *values = normal_doubles(other * width), *result = doubles(own * width);
            assert_ok(sinkhorn_apply(context, solver, side, in64(values, other, width),
                                     out64(result, own, width)));
            for (int64_t i = 0; i < own * width; i++) {
                double truth = 0;
                for (int64_t j = 0; j < other; j++)
                    truth += entry(&s, side, i / width, j) * values[j * width + i % width];
                assert_near(result[i], truth, 1e-13);
            }
        }
    }
}

static void assert_count(double count, double draws, double share) {
    assert_near(count, draws * share, share > 0 ? 4.5 * sqrt(draws * share) + 2 : 0);
}

static void draws_follow_the_plan(void **state) {
    sbdm_context_t *context = *state;
    enum {
        PAIRS = 200000,
        EACH = 3000
    };
    for (int kind = 0; kind < 3; kind++) {
        const problem_t p = example(kind);
        solution_t s;
        const sinkhorn_t *solver = solved(context, &p, &s);
        int64_t *sources = memory(PAIRS, sizeof *sources),
                *targets = memory(PAIRS, sizeof *targets);
        double *counts = doubles((int64_t)N * M);
        assert_ok(sinkhorn_draw_pairs(context, solver, 5, PAIRS, sources, targets));
        for (int k = 0; k < PAIRS; k++)
            counts[sources[k] * M + targets[k]]++;
        for (int i = 0; i < N * M; i++)
            assert_count(counts[i], PAIRS, s.plan[i] / s.said.mass);

        assert_ok(sinkhorn_draw_partners(context, solver, SINKHORN_TARGET, 5, EACH, sources));
        counts = doubles((int64_t)N * M);
        for (int k = 0; k < M * EACH; k++)
            counts[sources[k] * M + k / EACH]++;
        for (int i = 0; i < N * M; i++)
            if (p.b[i % M] > 0)
                assert_count(counts[i], EACH, s.plan[i] / (N * mean_of(s.plan, N, M, i % M)));
    }
}

static void the_extension_agrees_at_the_given_points(void **state) {
    sbdm_context_t *context = *state;
    for (int kind = 0; kind < 4; kind++) {
        const problem_t p = example(kind);
        solution_t s;
        const sinkhorn_t *solver = solved(context, &p, &s);
        if (p.d == 0) {
            assert_fails(sinkhorn_extend(context, solver, 0, in64(p.x, N, 2), NULL, NULL),
                         SBDM_UNSUPPORTED, "needs points");
            continue;
        }
        double *g = doubles(M), *mapped = doubles(M * p.d);
        assert_ok(sinkhorn_extend(context, solver, SINKHORN_TARGET, in64(p.y, M, p.d),
                                  out64(g, M, 1), out64(mapped, M, p.d)));
        for (int64_t j = 0; j < M; j++) {
            double mass = 0, moment = 0;
            for (int64_t i = 0; i < N; i++) {
                const double weight = p.a[i] * exp((s.f[i] - p.cost[i * M + j]) / p.epsilon);
                mass += weight;
                moment += weight * p.x[i * p.d + 1];
            }
            assert_near(g[j], s.g[j], 1e-9);
            assert_near(mapped[j * p.d + 1], moment / mass, 1e-12);
        }
    }
}

static double value_of(sbdm_context_t *context, sinkhorn_t *solver, const problem_t *p,
                       bool divergence) {
    double value = NAN;
    assert_ok(try_solve(context, solver, p));
    if (!divergence)
        return judge(context, solver, p).said.objective;
    assert_ok(sinkhorn_divergence(context, solver, &value));
    return value;
}

/* Raises one number and lowers another. */
static double slope(sbdm_context_t *context, const problem_t *p, bool divergence, double *raised,
                    double *lowered) {
    sinkhorn_t *solver = new_solver(context);
    double values[3];
    static const double moves[] = {1e-5, -2e-5, 1e-5};
    for (int i = 0; i < 3; i++) {
        *raised += moves[i];
        *lowered -= moves[i];
        values[i] = value_of(context, solver, p, divergence);
    }
    return (values[0] - values[1]) / 2e-5;
}

static void gradients_match_finite_differences(void **state) {
    sbdm_context_t *context = *state;
    for (int trial = 0; trial < 8; trial++) {
        const bool divergence = trial & 1, unbalanced = trial & 2;
        const sinkhorn_side_t side = trial & 4 ? SINKHORN_TARGET : SINKHORN_SOURCE;
        problem_t p = example(unbalanced);
        if (divergence)
            p.options.target_penalty = p.options.source_penalty;
        const int64_t count = side ? M : N;
        solution_t s;
        sinkhorn_t *solver = solved(context, &p, &s);
        double *in_points = doubles(2 * count), *in_weights = doubles(count);
        const sbdm_output_t *first = out64(in_points, count, 2),
                            *second = out64(in_weights, count, 1);
        assert_ok(divergence ? sinkhorn_divergence_gradient(context, solver, side, first, second)
                             : sinkhorn_gradient(context, solver, side, first, second));
        double *points = side ? p.y : p.x, *weights = side ? p.b : p.a;
        assert_near(in_points[5], slope(context, &p, divergence, points + 5, doubles(1)), 1e-7);
        assert_near(
            in_weights[2] - (unbalanced ? 0 : in_weights[3]),
            slope(context, &p, divergence, weights + 2, unbalanced ? doubles(1) : weights + 3),
            1e-6);
    }
}

static void the_divergence_of_a_translate_is_its_squared_shift(void **state) {
    problem_t p = clouds(N, N, 2, 0.5);
    p.b = p.a;
    p.options.tolerance = 1e-10;
    for (int i = 0; i < 2 * N; i++)
        p.y[i] = p.x[i] + (i % 2 ? 0.3 : 0.4);
    assert_near(value_of(*state, new_solver(*state), &p, true), 0.25, 1e-10);
}

static void an_undefined_divergence_is_refused(void **state) {
    sbdm_context_t *context = *state;
    problem_t p = clouds(N, M, 2, 0.5);
    p.options.source_penalty = 0.1;
    solution_t s;
    assert_fails(sinkhorn_divergence(context, solved(context, &p, &s), doubles(1)),
                 SBDM_UNSUPPORTED, "penalt");
}

static void the_divergence_of_nearly_equal_clouds_keeps_its_digits(void **state) {
    for (int digits = 2; digits <= 4; digits++) {
        const double shift = pow(10, -digits);
        problem_t p = clouds(300, 300, 2, 0.05);
        p.b = p.a;
        for (int i = 0; i < 600; i++)
            p.y[i] = p.x[i] + (i % 2 ? shift : 0);
        assert_near(value_of(*state, new_solver(*state), &p, true), shift * shift,
                    0.01 * shift * shift);
    }
}

static int32_t count_report(void *user, const sbdm_progress_t *progress) {
    *(int64_t *)user += progress->stage == SBDM_STAGE_SINKHORN;
    return 0;
}

static void an_unchanged_side_keeps_its_own_term(void **state) {
    sbdm_context_t *context = *state;
    const problem_t p = clouds(N, M, 2, 0.5);
    sinkhorn_t *solver = new_solver(context);
    int64_t reports[3] = {0};
    for (int round = 0; round < 3; round++) {
        double value;
        p.x[0] += 0.5;
        p.y[0] += round == 2 ? 0.5 : 0;
        assert_ok(try_solve(context, solver, &p));
        sbdm_context_set_progress(context, count_report, reports + round);
        assert_ok(sinkhorn_divergence(context, solver, &value));
        sbdm_context_set_progress(context, NULL, NULL);
        assert_near(value, value_of(context, new_solver(context), &p, true), 1e-5);
    }
    assert_true(4 * reports[1] < 3 * reports[0] && 4 * reports[1] < 3 * reports[2]);
}

static double row_mass(const solution_t *s, sinkhorn_side_t side, int64_t own) {
    double mass = 0;
    for (int64_t other = 0; other < (side ? N : M); other++)
        mass += entry(s, side, own, other);
    return mass;
}

static void entries_are_those_above_the_share(void **state) {
    sbdm_context_t *context = *state;
    for (int kind = 0; kind < 4; kind++) {
        const problem_t p = example(kind);
        solution_t s;
        const sinkhorn_t *solver = solved(context, &p, &s);
        int64_t count, listed = 0, rows[N * M], columns[N * M];
        double masses[N * M];
        assert_ok(sinkhorn_entries(context, solver, 0.02, 0, NULL, NULL, NULL, &count));
        assert_ok(sinkhorn_entries(context, solver, 0.02, count, rows, columns, masses, &count));
        for (int i = 0; i < N * M; i++) {
            if (s.plan[i] == 0 || s.plan[i] < 0.02 * row_mass(&s, SINKHORN_SOURCE, i / M))
                continue;
            assert_int_equal(rows[listed] * M + columns[listed], i);
            assert_near(masses[listed], s.plan[i], 1e-13);
            listed++;
        }
        assert_int_equal(count, listed);
    }
}

static void best_partners_come_in_order(void **state) {
    sbdm_context_t *context = *state;
    enum {
        BEST = 5
    };
    for (int trial = 0; trial < 8; trial++) {
        const problem_t p = example(trial / 2);
        const sinkhorn_side_t side = trial % 2;
        const int64_t own = side ? M : N, other = side ? N : M;
        solution_t s;
        int64_t partners[M * BEST];
        double shares[M * BEST];
        assert_ok(sinkhorn_best_partners(context, solved(context, &p, &s), side, BEST, partners,
                                         out64(shares, own, BEST)));
        for (int64_t k = 0; k < own * BEST; k++) {
            const double mass = entry(&s, side, k / BEST, partners[k]);
            int64_t better = 0;
            if (mass == 0)
                continue;
            for (int64_t j = 0; j < other; j++)
                better += entry(&s, side, k / BEST, j) > mass;
            assert_int_equal(better, k % BEST);
            assert_near(shares[k], mass / row_mass(&s, side, k / BEST), 1e-12);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(rows_and_products_match),
                                       TEST(draws_follow_the_plan),
                                       TEST(the_extension_agrees_at_the_given_points),
                                       TEST(gradients_match_finite_differences),
                                       TEST(the_divergence_of_a_translate_is_its_squared_shift),
                                       TEST(an_undefined_divergence_is_refused),
                                       TEST(the_divergence_of_nearly_equal_clouds_keeps_its_digits),
                                       TEST(an_unchanged_side_keeps_its_own_term),
                                       TEST(entries_are_those_above_the_share),
                                       TEST(best_partners_come_in_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
