/* Every public call that takes a context, with each pointer NULL and each view malformed in turn.
 */
#include "bridges.h"
#include "transport.h"

enum {
    FAULTS = 8
};

static int position, spoiled, fault;
static bool applied;

static bool spoil(bool is_view) {
    const bool now = ++position == spoiled && (is_view || fault == 0);
    applied = applied || now;
    return now;
}

/* Evaluates to its argument, or to NULL when its turn comes. */
#define P(pointer) (spoil(false) ? NULL : (pointer))

static const sbdm_output_t *out(int64_t rows, int64_t columns) {
    sbdm_output_t *view = (sbdm_output_t *)out64(normal_doubles(rows * columns), rows, columns);
    if (!spoil(true))
        return view;
    view->data = fault == 1 ? NULL : view->data;
    view->rows = fault == 2 ? 0 : fault == 3 ? INT64_MAX / 2 : rows;
    view->columns = fault == 4 ? 0 : columns;
    view->stride = fault == 5 ? columns - 1 : fault == 6 ? rows - 1 : columns;
    view->order = fault == 6   ? SBDM_COLUMN_MAJOR
                  : fault == 7 ? SBDM_COLUMN_MAJOR + 1
                               : SBDM_ROW_MAJOR;
    return fault == 0 ? NULL : view;
}

static const sbdm_input_t *in(int64_t rows, int64_t columns) {
    const sbdm_output_t *view = out(rows, columns);
    for (int64_t i = 0; view && view->data && i < rows * columns; i++)
        ((double *)view->data)[i] = uniform();
    return view ? memcpy(memory(1, sizeof(sbdm_input_t)), view, sizeof *view) : NULL;
}

static sbdm_status_t still(void *user, const sbdm_field_batch_t *batch) {
    (void)user;
    memset(batch->values, 0, (size_t)(batch->rows * batch->columns) * sizeof(float));
    return SBDM_OK;
}

static sbdm_status_t flat(void *user, const sbdm_potential_batch_t *batch) {
    (void)user;
    for (int64_t i = 0; i < batch->rows; i++)
        batch->potentials[i] = batch->gradients[i] = 0;
    return SBDM_OK;
}

static sbdm_status_t draw_nothing(void *user, int64_t first, const sbdm_output_t *source,
                                  const sbdm_output_t *target) {
    (void)user, (void)first, (void)source, (void)target;
    return SBDM_OK;
}

typedef struct {
    sbdm_context_t *context;
    sbdm_model_t *model, *new_model;
    dfm_plan_t *plan, *new_plan;
    sinkhorn_t *solver, *new_solver;
    sbdm_mixture_t *mixture, *new_mixture;
    sbdm_approximator_t score;
    char files[2][1 << 16];
    size_t bytes[2];
} world_t;

static const double RISING[] = {0, 1}, FALLING[] = {1, 0};
static const sbdm_training_options_t BRIEF = {sizeof BRIEF, .steps = 1, .batch_rows = 8};
static const sbdm_budget_options_t FEW = {.size = sizeof FEW, .draws = 2, .score_error = 1};
static const uint8_t MASK[8] = {1};

// clang-format off
static sbdm_status_t call_parts(world_t *w, sbdm_context_t *c, int call) {
    sbdm_step_t steps[1] = {{1, 1, 0, 0, 0}};
    sbdm_approximator_t slots = {.size = sizeof slots};
    const sbdm_field_t field = {sizeof field, still, NULL, 0, 0};
    const sbdm_potential_t potential = {sizeof potential, flat, NULL, 0, 0};
    const sbdm_langevin_options_t chain = {.size = sizeof chain, .warm_up = 1, .step_size = 1};
    double reals[2];
    switch (call) {
    case 0: return sbdm_noise_normal(c, NULL, out(2, 2));
    case 1: return sbdm_noise_uniform(c, NULL, out(2, 2));
    case 2: return sbdm_ou_simulate(c, in(2, 2), P(RISING), 2, NULL, out(2, 2));
    case 3: return sbdm_brownian_bridge_simulate(c, in(2, 2), in(2, 2), 1, P(RISING), 2, NULL, out(2, 2));
    case 4: return sbdm_interpolant(c, in(2, 2), in(2, 2), 1, in(2, 1), NULL, out(2, 2), NULL);
    case 5: return sbdm_time_grid(c, SBDM_GRID_UNIFORM, 1, 0, 1, P(reals));
    case 6: return sbdm_score_steps(c, 0, P(FALLING), 2, P(steps));
    case 7: return sbdm_drift_steps(c, 1, P(RISING), 2, P(steps));
    case 8: return sbdm_sampler_run(c, P(&field), P(steps), 1, NULL, NULL, out(2, 2));
    case 9: return sbdm_langevin_run(c, P(&potential), in(2, 1), &chain, out(4, 1), NULL);
    case 10: return sbdm_network_approximator(c, NULL, P(&slots));
    case 11: return sbdm_energy_distance(c, in(2, 2), in(3, 2), P(reals));
    case 12: return sbdm_sliced_wasserstein(c, in(2, 2), in(3, 2), 1, 0, P(reals));
    case 13: return sbdm_mixture_create(c, NULL, in(1, 1), in(1, 1), P(&w->new_mixture));
    case 14: return sbdm_mixture_fit(c, in(4, 2), NULL, P(&w->new_mixture));
    case 15: return sbdm_mixture_approximator(c, P(w->mixture), P(&slots));
    case 16: return sbdm_mixture_log_density(c, P(w->mixture), in(2, 1), out(2, 1));
    default: return sbdm_mixture_parameters(c, P(w->mixture), NULL, NULL, NULL);
    }
}

static sbdm_status_t call_model(world_t *w, sbdm_context_t *c, int call) {
    sbdm_training_report_t report = {.size = sizeof report};
    sbdm_budget_t budget = {.size = sizeof budget};
    sbdm_quality_t quality = {.size = sizeof quality};
    sbdm_column_report_t column = {.size = sizeof column};
    sbdm_model_options_t options = {.size = sizeof options};
    double times[3];
    switch (call) {
    case 0: return sbdm_model_create(c, NULL, P(&w->new_model));
    case 1: return sbdm_model_create_pretrained(c, P(&w->score), 1, 0, NULL, P(&w->new_model));
    case 2: return sbdm_model_fit(c, P(w->model), in(4, 2), NULL, &BRIEF);
    case 3: return sbdm_model_fit_imputer(c, P(w->model), in(4, 2), NULL, NULL, &BRIEF);
    case 4: return sbdm_model_resume(c, P(w->model), in(4, 2), NULL, NULL, &BRIEF);
    case 5: return sbdm_model_sample(c, P(w->model), NULL, NULL, out(2, 2));
    case 6: return sbdm_model_impute(c, P(w->model), in(2, 2), P(MASK), NULL, NULL, out(2, 2));
    case 7: return sbdm_model_training_report(c, P(w->model), P(&report));
    case 8: return sbdm_model_loss_curve(c, P(w->model), out(2, 3));
    case 9: return sbdm_model_log_density(c, P(w->model), in(2, 2), NULL, NULL, out(2, 1), NULL);
    case 10: return sbdm_model_encode(c, P(w->model), in(2, 2), NULL, NULL, out(2, 2));
    case 11: return sbdm_model_decode(c, P(w->model), in(2, 2), NULL, NULL, out(2, 2));
    case 12: return sbdm_model_error_budget(c, P(w->model), in(2, 2), NULL, P(FALLING), 2, &FEW, NULL, P(&budget));
    case 13: return sbdm_model_energy_grid(c, P(w->model), in(2, 2), NULL, 2, &FEW, P(times));
    case 14: return sbdm_model_plan_grid(c, P(w->model), in(2, 2), NULL, 1e9, 2, &FEW, P(times), P(&budget));
    case 15: return sbdm_model_save(c, P(w->model), P("model"));
    case 16: return sbdm_model_load(c, P("model"), NULL, P(&w->new_model));
    case 17: return sbdm_model_serialize(c, P(w->model), w->files[0], sizeof w->files[0], P(&w->bytes[0]));
    case 18: return sbdm_model_quality(c, P(w->model), P(&quality));
    case 19: return sbdm_model_column_report(c, P(w->model), 1, P(&column));
    case 20: return sbdm_model_get_options(c, P(w->model), P(&options));
    case 21: return sbdm_model_score(c, P(w->model), in(2, 2), NULL, 0, out(2, 2));
    default: return sbdm_model_deserialize(c, P(w->files[0]), w->bytes[0], NULL, P(&w->new_model));
    }
}

static sbdm_status_t call_solver(world_t *w, sbdm_context_t *c, int call) {
    sinkhorn_result_t result = {.size = sizeof result};
    const sinkhorn_grid_t grid = {sizeof grid, 1, .cells = {2}};
    int64_t indices[2][2], count;
    double value, masses[2];
    switch (call) {
    case 0: return sinkhorn_create(c, P(&w->new_solver));
    case 1: return sinkhorn_solve_cost(c, P(w->solver), in(2, 2), NULL, NULL, 1, NULL);
    case 2: return sinkhorn_solve_points(c, P(w->solver), in(2, 2), in(2, 2), NULL, NULL, 1, NULL);
    case 3: return sinkhorn_result(c, P(w->solver), P(&result));
    case 4: return sinkhorn_potential(c, P(w->solver), 0, out(2, 1));
    case 5: return sinkhorn_plan(c, P(w->solver), 0, out(2, 2));
    case 6: return sinkhorn_apply(c, P(w->solver), 0, in(2, 3), out(2, 3));
    case 7: return sinkhorn_draw_pairs(c, P(w->solver), 0, 2, P(indices[0]), P(indices[1]));
    case 8: return sinkhorn_draw_partners(c, P(w->solver), 0, 0, 1, P(indices[0]));
    case 9: return sinkhorn_extend(c, P(w->solver), 0, NULL, NULL, NULL);
    case 10: return sinkhorn_gradient(c, P(w->solver), 0, NULL, NULL);
    case 11: return sinkhorn_divergence(c, P(w->solver), P(&value));
    case 12: return sinkhorn_divergence_gradient(c, P(w->solver), 0, NULL, NULL);
    case 13: return sinkhorn_entries(c, P(w->solver), 0.6, 2, P(indices[0]), P(indices[1]), P(masses), P(&count));
    case 14: return sinkhorn_best_partners(c, P(w->solver), 0, 1, P(indices[0]), NULL);
    case 15: return sinkhorn_solve_grid(c, P(w->solver), P(&grid), NULL, NULL, 1, NULL);
    case 16: return sinkhorn_barycentre(c, P(&grid), NULL, in(3, 2), 1, NULL, out(2, 1));
    default: return sbdm_context_set_ranks(c, 0, 1, NULL, NULL);
    }
}

static sbdm_status_t call_plan(world_t *w, sbdm_context_t *c, int call) {
    dfm_report_t report = {.size = sizeof report};
    sbdm_training_report_t training = {.size = sizeof training};
    dfm_plan_options_t options = {.size = sizeof options};
    sbdm_quality_t quality = {.size = sizeof quality};
    dfm_course_t course = {.size = sizeof course};
    sbdm_file_kind_t kind;
    switch (call) {
    case 0: return dfm_plan_create(c, NULL, P(&w->new_plan));
    case 1: return dfm_plan_fit_drawn(c, P(w->plan), 1, P(draw_nothing), NULL, &BRIEF);
    case 2: return dfm_plan_fit(c, P(w->plan), in(3, 2), in(4, 2), NULL, NULL, &BRIEF);
    case 3: return dfm_plan_refine(c, P(w->plan), DFM_ROUND_FORWARD_ONLY, &BRIEF, NULL);
    case 4: return dfm_plan_report(c, P(w->plan), P(&report));
    case 5: return dfm_plan_training_report(c, P(w->plan), 0, P(&training));
    case 6: return dfm_plan_loss_curve(c, P(w->plan), 0, out(2, 3));
    case 7: return dfm_plan_transport(c, P(w->plan), in(2, 2), NULL, out(2, 2));
    case 8: return dfm_plan_drift(c, P(w->plan), 0, 0.5, in(2, 2), out(2, 2));
    case 9: return dfm_plan_save(c, P(w->plan), P("plan"));
    case 10: return dfm_plan_load(c, P("plan"), NULL, P(&w->new_plan));
    case 11: return dfm_plan_serialize(c, P(w->plan), w->files[1], sizeof w->files[1], P(&w->bytes[1]));
    case 12: return dfm_plan_get_options(c, P(w->plan), P(&options));
    case 13: return sbdm_file_kind(c, P("plan"), P(&kind));
    case 14: return sbdm_serialized_kind(c, P(w->files[1]), w->bytes[1], P(&kind));
    case 15: return dfm_plan_times(c, P(w->plan), out(2, 1));
    case 16: return dfm_plan_quality(c, P(w->plan), 0, P(&quality));
    case 17: return dfm_plan_field(c, P(w->plan), 0, 0.5, in(2, 2), NULL, NULL, out(2, 2), NULL);
    case 18: course.points = in(3, 2); course.times = in(3, 1);
             return dfm_plan_fit_course(c, P(w->plan), P(&course), &BRIEF);
    default: return dfm_plan_deserialize(c, P(w->files[1]), w->bytes[1], NULL, P(&w->new_plan));
    }
}
// clang-format on

typedef sbdm_status_t (*caller_fn)(world_t *, sbdm_context_t *, int);

static sbdm_status_t attempt(world_t *w, caller_fn caller, int call, int which, int how) {
    position = 0;
    spoiled = which;
    fault = how;
    applied = false;
    w->new_model = NULL;
    w->new_plan = NULL;
    w->new_solver = NULL;
    w->new_mixture = NULL;
    const sbdm_status_t status = caller(w, P(w->context), call);
    sbdm_model_destroy(w->new_model);
    dfm_plan_destroy(w->new_plan);
    sinkhorn_destroy(w->new_solver);
    sbdm_mixture_destroy(w->new_mixture);
    return status;
}

static void every_spoiled_argument_is_refused(void **state) {
    sbdm_context_t *context = *state;
    const sbdm_network_options_t tiny = {sizeof tiny, .width = 4, .blocks = 1};
    const exact_t exact = exact_model(context, NULL, in64(RISING, 1, 1), in64(FALLING, 1, 1), NULL);
    world_t *w = memory(1, sizeof *w);
    *w = (world_t){context, .solver = new_solver(context), .mixture = exact.mixture,
                   .score = exact.score};
    assert_ok(sbdm_model_create(
        context, &(sbdm_model_options_t){sizeof(sbdm_model_options_t), .network = &tiny},
        &w->model));
    assert_ok(dfm_plan_create(
        context, &(dfm_plan_options_t){sizeof(dfm_plan_options_t), .network = &tiny}, &w->plan));
    until_the_end(w->model, destroy_model);
    until_the_end(w->plan, destroy_plan);
    const caller_fn callers[] = {call_parts, call_model, call_solver, call_plan};
    static const int counts[] = {18, 23, 18, 20};
    for (int group = 0; group < COUNT(callers); group++) {
        for (int call = 0; call < counts[group]; call++) {
            assert_ok(attempt(w, callers[group], call, 0, 0));
            for (int trial = 0, arguments = position; trial < arguments * FAULTS; trial++) {
                const bool is_pointer_fault = trial % FAULTS == 0;
                const sbdm_status_t status =
                    attempt(w, callers[group], call, 1 + trial / FAULTS, trial % FAULTS);
                if (status != (applied || is_pointer_fault ? SBDM_INVALID_ARGUMENT : SBDM_OK))
                    fail_msg("group %d, call %d, trial %d gave status %d", group, call, trial,
                             (int)status);
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(every_spoiled_argument_is_refused)};
    return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
