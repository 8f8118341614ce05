/* The error budget and the planner on Gaussian data, where the true error is known exactly. */
#include "models.h"

enum {
    ROWS = 1500,
    MAX_STEPS = 2000
};

typedef struct {
    double mean, variance;
    double bias; /* that the model's relative score has at every point */
    exact_t truth;
    sbdm_model_t *model;
    const sbdm_input_t *data;
    sbdm_budget_options_t options;
} setting_t;

static sbdm_status_t biased_score(const void *instance, const sbdm_batch_t *batch) {
    const setting_t *s = instance;
    for (int64_t i = 0; i < batch->rows; i++) {
        const double a = exp(-(double)batch->times[i]), y = batch->inputs[i];
        batch->outputs[i] =
            (float)(2 * y + 2 * (a * s->mean - y) / (1 + a * a * (s->variance - 1)) + s->bias);
    }
    return SBDM_OK;
}

static setting_t *setting(sbdm_context_t *context, double mean, double variance, double bias) {
    setting_t *s = memory(1, sizeof *s);
    const sbdm_model_options_t options = {.size = sizeof options, .horizon = 10, .last_time = 1e-7};
    const sbdm_approximator_t slots = {
        .size = sizeof slots, .user = s, .concurrent = 1, .evaluate = biased_score};
    *s = (setting_t){
        mean, variance, bias,
        .truth = exact_model(context, NULL, in64(&mean, 1, 1), in64(&variance, 1, 1), NULL)};
    s->data = in64(normal_with(ROWS, mean, variance), ROWS, 1);
    assert_ok(sbdm_model_create_pretrained(context, &slots, 1, 0, &options, &s->model));
    until_the_end(s->model, destroy_model);
    sbdm_budget_options_init(&s->options, sizeof s->options);
    s->options.reference = &s->truth.score;
    s->options.draws = (int64_t)2 * ROWS;
    return s;
}

static double exact_kl(const setting_t *s, const double *times, int64_t steps) {
    double mean = 0, variance = 1;
    for (int64_t k = 0; k < steps; k++) {
        const double a = exp(-times[k]), noised = 1 + a * a * (s->variance - 1),
                     keep = exp(times[k + 1] - times[k]);
        const double slope = keep + (1 - keep) * (2 - 2 / noised);
        mean = slope * mean + (1 - keep) * (2 * a * s->mean / noised + s->bias);
        variance = slope * slope * variance + 1 - keep * keep;
    }
    return 0.5 *
           (log(variance / s->variance) + (s->variance + pow(mean - s->mean, 2)) / variance - 1);
}

static sbdm_budget_t budget_of(sbdm_context_t *context, const setting_t *s, const double *times,
                               int64_t steps, double *energies) {
    sbdm_budget_t budget = {.size = sizeof budget};
    assert_ok(sbdm_model_error_budget(context, s->model, s->data, NULL, times, steps + 1,
                                      &s->options, energies ? out64(energies, steps + 1, 1) : NULL,
                                      &budget));
    return budget;
}

static double *uniform_grid(sbdm_context_t *context, double horizon, int64_t steps) {
    double *times = doubles(steps + 1);
    assert_ok(sbdm_time_grid(context, SBDM_GRID_UNIFORM, horizon, 0, steps, times));
    return times;
}

static void the_exact_kl_never_passes_the_bound(void **state) {
    for (int trial = 0; trial < 30; trial++) {
        const double mean = 2 * normal(), variance = exp(1.5 * normal());
        const setting_t *s = setting(*state, mean, variance, trial % 2 ? 0.5 * normal() : 0);
        const int64_t steps = 1 + (int64_t)(60 * uniform());
        double *times = doubles(steps + 1);
        for (int64_t k = steps - 1; k >= 0; k--)
            times[k] = times[k + 1] + 8 * uniform() / (double)steps;
        const sbdm_budget_t budget = budget_of(*state, s, times, steps, NULL);
        assert_int_equal(budget.basis, SBDM_BASIS_REFERENCE);
        assert_between(exact_kl(s, times, steps), 0, budget.known_total);
    }
}

static void each_term_has_its_value_and_rate(void **state) {
    const setting_t *s = setting(*state, 1, 0.25, 0.3);
    const double entropy = 0.5 * (0.25 + 1 - 1 - log(0.25)), fisher = 1 + 0.75 * 0.75 / 0.25;
    for (int64_t steps = 20; steps <= 80; steps *= 2) {
        const double horizon = 2 + (double)steps / 20, h = horizon / (double)steps;
        const sbdm_budget_t b =
            budget_of(*state, s, uniform_grid(*state, horizon, steps), steps, NULL);
        assert_near(b.entropy, entropy, 0.02 * entropy);
        assert_near(b.fisher_information, fisher, 1e-3);
        assert_near(b.start_term, exp(-2 * horizon) * entropy, 0.02 * b.start_term);
        assert_near(b.score_term, 0.5 * horizon * 0.09, 1e-5);
        assert_near(b.steps_term, 2 * h * fisher, 0.002 * b.steps_term);
        assert_between(b.standard_error, 0.005 * b.steps_term, 0.06 * b.steps_term);
    }
}

/* In noising time, −e′ = 2e + 2 E|∇r|², and so e falls at least as e^{−2t}. */
static void the_energy_obeys_its_identity_and_inequality(void **state) {
    enum {
        STEPS = 200
    };
    setting_t *s = setting(*state, -0.5, 0.3, 0);
    s->options.draws = (int64_t)16 * ROWS;
    const double *times = uniform_grid(*state, 2, STEPS);
    double e[STEPS + 1];
    budget_of(*state, s, times, STEPS, e);
    for (int k = 1; k < STEPS; k++) {
        const double slope = 2 - 2 / (1 + exp(-2 * times[k]) * (s->variance - 1)),
                     truth = 2 * e[k] + 2 * slope * slope;
        assert_near((e[k + 1] - e[k - 1]) / 0.02, truth, 0.03 * truth);
        assert_between(e[k - 1], 0, exp(-0.02) * e[k]);
    }
}

static void without_a_reference_the_score_term_is_unknown(void **state) {
    setting_t *s = setting(*state, 1, 0.25, 0);
    s->options.reference = NULL;
    const sbdm_budget_t b = budget_of(*state, s, uniform_grid(*state, 3, 10), 10, NULL);
    assert_true(b.basis == SBDM_BASIS_MODEL && isnan(b.score_term) &&
                b.known_total == b.start_term + b.steps_term && b.total == INFINITY);
    sbdm_context_t *context = *state;
    sbdm_budget_t plan = {.size = sizeof plan};
    double *times = doubles(MAX_STEPS + 1);
    assert_fails(sbdm_model_plan_grid(context, s->model, s->data, NULL, 0.5, MAX_STEPS, &s->options,
                                      times, &plan),
                 SBDM_NOT_CONVERGED, "unknown");
    assert_true(plan.known_total <= 0.5 && plan.total == INFINITY && times[0] == plan.horizon);
}

static void samples_with_the_planned_options_meet_the_target(void **state) {
    enum {
        DRAWS = 20000
    };
    sbdm_context_t *context = *state;
    static const double laws[][3] = {{0, 1, 1e-3}, {1, 0.25, 0.3}}; /* mean, variance, target */
    double *times = doubles(MAX_STEPS + 1), *x = doubles(DRAWS);
    for (int k = 0; k < COUNT(laws); k++) {
        setting_t *s = setting(context, laws[k][0], laws[k][1], 0);
        sbdm_sample_options_t sampling = {sizeof sampling, .seed = 5};
        sbdm_budget_t plan = {.size = sizeof plan};
        s->options.sampling = &sampling;
        assert_ok(sbdm_model_plan_grid(context, s->model, s->data, NULL, laws[k][2], MAX_STEPS,
                                       &s->options, times, &plan));
        assert_true(sampling.scheme == SBDM_SCHEME_EXPONENTIAL && sampling.seed == 5);
        assert_ok(sbdm_model_sample(context, s->model, NULL, &sampling, out64(x, DRAWS, 1)));
        const double miss = mean_of(x, DRAWS, 1, 0) - s->mean, v = covariance_of(x, DRAWS, 1, 0, 0);
        const double kl = (log(v / s->variance) + (s->variance + miss * miss) / v - 1) / 2;
        assert_between(kl, 0, laws[k][2]);
        assert_near(kl, exact_kl(s, times, plan.steps), 3 * sqrt(2 * kl / DRAWS) + 3.0 / DRAWS);
    }
}

/* A cross: each column is normal, so only the network can learn how they go together. */
static void a_default_model_is_judged_by_the_references_density(void **state) {
    enum {
        SIZE = 3000
    };
    sbdm_context_t *context = *state;
    const double means[] = {50, 0, 50, 0}, covariances[] = {4, 3.6, 3.6, 4, 4, -3.6, -3.6, 4};
    const exact_t truth =
        exact_model(context, NULL, in64(means, 2, 2), in64(covariances, 4, 2), NULL);
    double *rows = normal_doubles((int64_t)4 * SIZE);
    for (int64_t i = 0; i < (int64_t)2 * SIZE; i++) {
        rows[2 * i + 1] = 2 * ((i % 2 ? 0.9 : -0.9) * rows[2 * i] + sqrt(0.19) * rows[2 * i + 1]);
        rows[2 * i] = 50 + 2 * rows[2 * i];
    }
    const sbdm_input_t *held_out = in64(rows + (int64_t)2 * SIZE, SIZE / 3, 2);
    const sbdm_budget_options_t options = {sizeof options, .draws = 2000,
                                           .reference = &truth.score};
    double *logs = doubles(SIZE), entropies[2];
    assert_ok(sbdm_mixture_log_density(context, truth.mixture, held_out, out64(logs, SIZE / 3, 1)));
    for (int trained = 0; trained < 2; trained++) {
        sbdm_model_t *model = until_the_end(
            fitted_model(context, in64(rows, SIZE, 2), NULL, trained ? 400 : 1), destroy_model);
        sbdm_budget_t b = {.size = sizeof b};
        assert_ok(sbdm_model_error_budget(context, model, held_out, NULL, (double[]){3, 1, 0}, 3,
                                          &options, NULL, &b));
        assert_ok(sbdm_model_log_density(context, model, held_out, NULL, NULL,
                                         out64(logs + SIZE / 3, SIZE / 3, 1), NULL));
        const double kl = mean_of(logs, SIZE / 3, 1, 0) - mean_of(logs + SIZE / 3, SIZE / 3, 1, 0);
        assert_int_equal(b.basis, SBDM_BASIS_DENSITY);
        assert_between(kl, trained ? -0.02 : 0.2, trained ? 0.06 : 1);
        assert_near(b.score_term, 2 * kl, trained ? 3 * b.standard_error : 0.01);
        assert_true(b.default_steps == sbdm_model_default_steps(model) && b.default_error < 0.2);
        entropies[trained] = b.entropy;
    }
    assert_near(entropies[0], entropies[1], 1e-6);
}

/* On normal data a scheme is linear in its noises, so the error has a closed form. */
static void the_default_samplers_error_is_its_distance_from_a_finer_one(void **state) {
    enum {
        COARSE = 64,
        FINE = 253
    };
    sbdm_context_t *context = *state;
    const setting_t *s = setting(context, 0, 0.01, 0);
    double effects[2][FINE + 1], times[FINE + 1], squares = 0;
    sbdm_step_t steps[2][FINE];
    for (int fine = 1; fine >= 0; fine--) {
        const int count = fine ? FINE : COARSE, span = fine ? 1 : 4;
        assert_ok(sbdm_time_grid(context, SBDM_GRID_NOISE_LEVEL, 10, 1e-7, count, times));
        assert_ok(sbdm_score_steps(context, SBDM_SCHEME_DEFAULT, times, count + 1, steps[fine]));
        for (int source = -1; source < FINE - 1; source++) {
            double x = source < 0, before = 0, kick = source < 0 ? 0 : steps[1][source].noise;
            for (int later = source + 1; source >= 0 && later % span != 0; later++)
                kick *= steps[1][later].state;
            for (int k = 0; k < count; k++) {
                const sbdm_step_t *step = &steps[fine][k];
                const double r = x * (2 - 2 / (1 + exp(-2 * step->time) * (s->variance - 1)));
                x = step->state * x + step->field * r + step->previous_field * before +
                    (k == source / span ? kick : 0);
                before = r;
            }
            effects[fine][source + 1] = x;
        }
    }
    for (int source = 0; source < FINE; source++)
        squares += pow(effects[0][source] - effects[1][source], 2) / s->variance;
    const sbdm_budget_t b = budget_of(context, s, uniform_grid(context, 3, 10), 10, NULL);
    assert_int_equal(b.default_steps, COARSE);
    assert_near(b.default_error, sqrt(squares), 0.1 * sqrt(squares));
}

static void the_planner_meets_its_target_in_the_fewest_steps(void **state) {
    sbdm_context_t *context = *state;
    double *times = doubles(MAX_STEPS + 1);
    for (int trial = 0; trial < 6; trial++) {
        const double mean = normal(), variance = exp(normal()), target = pow(10, -0.3 * trial);
        setting_t *s = setting(context, mean, variance, 0.02);
        sbdm_budget_t plan = {.size = sizeof plan}, unused = plan;
        assert_ok(sbdm_model_plan_grid(context, s->model, s->data, NULL, target, MAX_STEPS,
                                       &s->options, times, &plan));
        assert_between(exact_kl(s, times, plan.steps), 0, target);
        assert_between(budget_of(context, s, times, plan.steps, NULL).known_total, 0, target);
        assert_true(
            budget_of(context, s, uniform_grid(context, plan.horizon, plan.steps), plan.steps, NULL)
                .known_total >= 0.999 * plan.known_total);
        if (plan.steps > 1)
            assert_fails(sbdm_model_plan_grid(context, s->model, s->data, NULL, target,
                                              plan.steps - 1, &s->options, times, &unused),
                         SBDM_INFEASIBLE, "no grid");
    }
    setting_t *s = setting(context, 1, 0.25, 0);
    s->options.reference = NULL;
    s->options.score_error = 1;
    assert_fails(sbdm_model_plan_grid(context, s->model, s->data, NULL, 0.1, MAX_STEPS, &s->options,
                                      times, &(sbdm_budget_t){.size = sizeof(sbdm_budget_t)}),
                 SBDM_INFEASIBLE, "from the score");
}

static void the_energy_grid_beats_the_others_at_equal_steps(void **state) {
    sbdm_context_t *context = *state;
    enum {
        STEPS = 24
    };
    for (int trial = 0; trial < 6; trial++) {
        const double mean = normal(), variance = exp(2 * normal());
        const setting_t *s = setting(context, mean, variance, 0);
        double energy[STEPS + 1], other[STEPS + 1];
        assert_ok(sbdm_model_energy_grid(context, s->model, s->data, NULL, STEPS, NULL, energy));
        for (sbdm_grid_t grid = SBDM_GRID_NOISE_LEVEL; grid <= SBDM_GRID_UNIFORM; grid++) {
            assert_ok(sbdm_time_grid(context, grid, energy[0], 5e-5, STEPS, other));
            assert_true(exact_kl(s, energy, STEPS) < exact_kl(s, other, STEPS));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_exact_kl_never_passes_the_bound),
        TEST(each_term_has_its_value_and_rate),
        TEST(the_energy_obeys_its_identity_and_inequality),
        TEST(without_a_reference_the_score_term_is_unknown),
        TEST(samples_with_the_planned_options_meet_the_target),
        TEST(a_default_model_is_judged_by_the_references_density),
        TEST(the_default_samplers_error_is_its_distance_from_a_finer_one),
        TEST(the_planner_meets_its_target_in_the_fewest_steps),
        TEST(the_energy_grid_beats_the_others_at_equal_steps)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
