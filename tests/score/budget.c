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
    const sbdm_model_options_t options = {.size = sizeof options, .last_time = 1e-7};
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
                b.known_total == b.start_term + b.steps_term);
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
    const struct CMUnitTest tests[] = {TEST(the_exact_kl_never_passes_the_bound),
                                       TEST(each_term_has_its_value_and_rate),
                                       TEST(the_energy_obeys_its_identity_and_inequality),
                                       TEST(without_a_reference_the_score_term_is_unknown),
                                       TEST(the_planner_meets_its_target_in_the_fewest_steps),
                                       TEST(the_energy_grid_beats_the_others_at_equal_steps)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
