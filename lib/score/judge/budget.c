/* The error bound of the exponential scheme (after Conforti, Durmus and Gentiloni Silveri,
 * arXiv:2308.12240), and the planner that inverts it. By de Bruijn's identity, the entropy of the
 * data noised to t is a quarter of the integral of the energy from t on. */
#include "core/sized.h"
#include "process/ou.h"
#include "process/times.h"
#include "random/noise.h"
#include "sampler/energy_grid.h"
#include "score/judge/energy.h"
#include "score/pace.h"
#include "score/sample.h"

#include <inttypes.h>
#include <sbdm/likelihood.h>

enum {
    CURVE_POINTS = 129,
    HORIZONS = 64,
};

static const sbdm_budget_options_t DEFAULTS = {
    .size = sizeof DEFAULTS, .draws = 4096, .score_error = -1, .explicit_zeros = 1};

/* The planner reads between the points of a curve, and leaves this much room for that. */
static const double PLANNED_SHARE = 0.99;

/* For a reference's density, whatever the data's units: from a blur of 5e-5 to a scale of 5e8. */
static const sbdm_model_options_t REFERENCE = {sizeof REFERENCE, .horizon = 20, .last_time = 1e-9};

typedef struct {
    sbdm_context_t *context;
    sbdm_budget_options_t options;
    sbdm_model_t *reference;
    sbi_survey_t survey; /* its first CURVE_POINTS times are the curves', and any grid follows */
    sbi_curve_t energy;
    sbi_curve_t error;
    double entropy_weights[CURVE_POINTS];
    double whole_score_term; /* from the density */
    sbdm_budget_t budget;
} study_t;

void sbdm_budget_options_init(sbdm_budget_options_t *options, size_t size) {
    sbi_sized_init(options, size, &DEFAULTS, sizeof DEFAULTS);
}

static sbdm_status_t open_study(sbdm_context_t *context, const sbdm_model_t *model,
                                const sbdm_input_t *data, const sbdm_input_t *condition,
                                const sbdm_budget_options_t *options, study_t *s) {
    *s = (study_t){.context = context};
    SBI_TRY(sbi_require_fitted(context, model));
    SBI_TRY(sbi_read_options(context, "options", options, &DEFAULTS, &s->options,
                             &s->options.explicit_zeros));
    SBI_TRY(sbi_check_integer(context, "draws", s->options.draws, 1, SBI_MAX_STEPS));
    SBI_TRY(sbi_check_real(context, "score_error", s->options.score_error, -1, 1e300));
    SBI_TRY(sbi_check_rows(context, model, "data", data));
    SBI_TRY(sbi_check_condition(context, model, condition, data->rows));
    const sbi_table_t *table = &model->fit->data;
    const bool by_density = s->options.reference && table->scaling != SBI_IDENTITY;
    if (by_density && table->dimension < table->columns)
        return SBI_REFUSE(context, "a reference has a density in every column, but the model has "
                                   "found some that are discrete, or follow from others");
    if (by_density)
        SBI_TRY(
            sbi_table_check(context, table, &(sbi_cells_t){"data", data, NULL}, SBI_IMPOSSIBLE));
    if (s->options.reference)
        SBI_TRY(sbdm_model_create_pretrained(context, s->options.reference, data->columns,
                                             model->fit->condition.columns, &REFERENCE,
                                             &s->reference));
    s->options.seed = sbi_take_seed(context, s->options.seed, 0);
    s->survey = (sbi_survey_t){model,
                               by_density ? NULL : s->reference,
                               .data = data,
                               .condition = condition,
                               .seed = s->options.seed,
                               .draws = s->options.draws};
    s->budget = (sbdm_budget_t){.size = sizeof s->budget,
                                .basis = by_density     ? SBDM_BASIS_DENSITY
                                         : s->reference ? SBDM_BASIS_REFERENCE
                                                        : SBDM_BASIS_MODEL};
    return SBDM_OK;
}

/* Simpson's rule in u = ln ς, where dt = s² du. Past the last point the energy falls as e^{−2t}. */
static void lay_out_curve(study_t *s, double end, double horizon, double *times) {
    const double least = log(sbi_level_at(end)),
                 spacing = (log(sbi_level_at(horizon)) - least) / (CURVE_POINTS - 1);
    s->energy = s->error = (sbi_curve_t){CURVE_POINTS, least, spacing, NULL};
    for (int i = 0; i < CURVE_POINTS; i++) {
        times[i] = sbi_curve_time(&s->energy, i);
        const double simpson = i == 0 || i == CURVE_POINTS - 1 ? 1 : 2 + 2 * (i % 2);
        s->entropy_weights[i] = simpson * spacing / 3 * sbi_square(sbi_ou_at(times[i]).s) / 4;
    }
    s->entropy_weights[CURVE_POINTS - 1] += 1.0 / 8;
}

/* ¼∫δ² dt is H plus ¼∫(δ² − e) dt, and the score term is twice that. */
static sbdm_status_t weigh_by_density(study_t *s, double *error_weights, double start_factor) {
    sbi_survey_t *v = &s->survey;
    double *logs = sbi_scratch(s->context, v->data->rows, sizeof *logs);
    if (!logs)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t i = 0; i < v->count; i++)
        error_weights[i] = i < CURVE_POINTS ? 2 * s->entropy_weights[i] : 0;
    v->log_densities = logs;
    v->entropy_weight = 2 + start_factor;
    const sbdm_flow_options_t options = {sizeof options, .seed = v->seed};
    const sbdm_output_t view = sbdm_output_f64(logs, v->data->rows, 1);
    return sbdm_model_log_density(s->context, s->reference, v->data, v->condition, &options, &view,
                                  NULL);
}

/* Surveys the curves, and the grid too unless it has no steps. */
static sbdm_status_t run_survey(study_t *s, const double *grid, int64_t steps, double horizon,
                                double end) {
    const int64_t count = CURVE_POINTS + (steps > 0 ? steps + 1 : 0);
    double *times = sbi_scratch(s->context, 3 * count, sizeof *times);
    if (!times)
        return SBDM_OUT_OF_MEMORY;
    double *energy_weights = times + count, *error_weights = times + 2 * count;
    lay_out_curve(s, end, fmax(horizon, s->survey.model->options.horizon), times);
    for (int i = 0; i < CURVE_POINTS; i++)
        energy_weights[i] = exp(-2 * (horizon - end)) * s->entropy_weights[i];
    for (int64_t k = 0, i = CURVE_POINTS; k < steps; k++, i++) {
        times[i] = grid[k];
        times[i + 1] = k + 1 < steps ? grid[k + 1] : end;
        error_weights[i] = (times[i] - times[i + 1]) / 2;
        energy_weights[i] -= error_weights[i];
        energy_weights[i + 1] += error_weights[i];
    }
    s->survey.count = count;
    s->survey.times = times;
    s->survey.energy_weights = energy_weights;
    s->survey.error_weights = error_weights;
    const bool by_density = s->budget.basis == SBDM_BASIS_DENSITY;
    if (by_density)
        SBI_TRY(weigh_by_density(s, error_weights, exp(-2 * (horizon - end))));
    SBI_TRY(sbi_survey(s->context, &s->survey));
    s->energy.values = s->survey.energies;
    s->error.values = s->survey.errors;
    s->budget.end_time = end;
    s->budget.fisher_information = s->survey.energies[0] / 4;
    double entropy = 0, shortfall = s->survey.entropy;
    for (int i = 0; i < CURVE_POINTS; i++) {
        entropy += s->entropy_weights[i] * s->survey.energies[i];
        shortfall += s->entropy_weights[i] * s->survey.errors[i];
    }
    s->budget.entropy = by_density ? fmax(s->survey.entropy, 0) : entropy;
    s->whole_score_term = 2 * fmax(shortfall, 0);
    return SBDM_OK;
}

static void add_up(study_t *s, int64_t steps, double horizon, double score_term,
                   double steps_term) {
    sbdm_budget_t *b = &s->budget;
    score_term = b->basis == SBDM_BASIS_DENSITY ? s->whole_score_term : score_term;
    b->steps = steps;
    b->horizon = horizon;
    b->start_term = exp(-2 * (horizon - b->end_time)) * b->entropy;
    b->score_term = b->basis == SBDM_BASIS_MODEL ? NAN : score_term;
    b->steps_term = steps_term;
    b->known_total = b->start_term + (b->basis == SBDM_BASIS_MODEL ? 0 : score_term) + steps_term;
    b->total = b->basis == SBDM_BASIS_MODEL ? INFINITY : b->known_total;
}

static sbdm_status_t measure_grid(study_t *s, const double *times, int64_t time_count,
                                  const sbdm_output_t *energies) {
    const double end = fmax(times[time_count - 1],
                            times[time_count - 1] > 0 ? 0 : s->survey.model->options.last_time);
    int64_t steps = time_count - 1;
    while (steps > 0 && times[steps - 1] <= end * (1 + 1e-9))
        steps--;
    if (steps == 0)
        return SBI_REFUSE(s->context, "the grid lies wholly below the model's last_time, %.*g",
                          sbi_digits(end, times[0]), end);
    SBI_TRY(run_survey(s, times, steps, times[0], end));
    const sbi_survey_t *v = &s->survey;
    double score_term = 0, steps_term = 0;
    for (int64_t i = CURVE_POINTS; i < CURVE_POINTS + steps; i++) {
        const double half_step = (v->times[i] - v->times[i + 1]) / 2;
        score_term += half_step * v->errors[i];
        steps_term += half_step * fmax(0, v->energies[i + 1] - v->energies[i]);
    }
    add_up(s, time_count - 1, times[0], score_term, steps_term);
    s->budget.standard_error = v->standard_error;
    for (int64_t k = 0; energies && k < time_count; k++)
        SBI_TRY(
            sbi_write_row(s->context, energies, k, &v->energies[CURVE_POINTS + sbi_min(k, steps)]));
    return SBDM_OK;
}

static sbdm_status_t close_study(study_t *s, sbi_mark_t mark, sbdm_status_t status,
                                 sbdm_budget_t *budget) {
    sbdm_model_destroy(s->reference);
    SBI_TRY(sbi_scratch_end(s->context, mark, status));
    if (!budget)
        return SBDM_OK;
    const sbi_survey_t *v = &s->survey;
    s->budget.default_steps = sbdm_model_default_steps(v->model);
    const sbi_probing_t probing = {v->condition, NULL, v->data->rows, v->seed, NULL};
    SBI_TRY(sbi_measure_pace(s->context, v->model, &probing, &s->budget.default_error));
    return sbi_sized_write(s->context, "budget", &s->budget, budget);
}

sbdm_status_t sbdm_model_error_budget(sbdm_context_t *context, const sbdm_model_t *model,
                                      const sbdm_input_t *data, const sbdm_input_t *condition,
                                      const double *times, int64_t time_count,
                                      const sbdm_budget_options_t *options,
                                      const sbdm_output_t *energies, sbdm_budget_t *budget) {
    study_t study;
    SBI_TRY(sbi_require(context, "budget", budget));
    SBI_TRY(sbi_check_times(context, times, time_count, SBI_FALLING, 0, SBI_MAX_NOISING_TIME));
    if (energies)
        SBI_TRY(sbi_check_output(context, "energies", energies, time_count, 1));
    SBI_TRY(open_study(context, model, data, condition, options, &study));
    sbi_mark_t mark = sbi_scratch_begin(context);
    return close_study(&study, mark, measure_grid(&study, times, time_count, energies), budget);
}

sbdm_status_t sbdm_model_energy_grid(sbdm_context_t *context, const sbdm_model_t *model,
                                     const sbdm_input_t *data, const sbdm_input_t *condition,
                                     int64_t step_count, const sbdm_budget_options_t *options,
                                     double *times) {
    study_t study;
    SBI_TRY(sbi_require(context, "times", times));
    SBI_TRY(sbi_check_integer(context, "step_count", step_count, 1, SBI_MAX_STEPS));
    SBI_TRY(open_study(context, model, data, condition, options, &study));
    sbi_mark_t mark = sbi_scratch_begin(context);
    const sbdm_status_t status =
        run_survey(&study, NULL, 0, model->options.horizon, model->options.last_time);
    if (status == SBDM_OK) {
        sbi_energy_grid(&study.energy, model->options.horizon, model->options.last_time, step_count,
                        times);
        times[step_count] = 0;
    }
    return close_study(&study, mark, status, NULL);
}

/* The best grid of that many steps, over all horizons. */
static void plan_steps(study_t *s, int64_t steps, double *times) {
    sbdm_budget_t best = {.known_total = INFINITY};
    for (int i = 0; i <= HORIZONS; i++) {
        const double horizon =
            i < HORIZONS
                ? fmin(sbi_curve_time(&s->energy, (CURVE_POINTS - 1.0) * (i + 1) / HORIZONS),
                       s->survey.model->options.horizon)
                : best.horizon;
        sbi_energy_grid(&s->energy, horizon, s->budget.end_time, steps, times);
        double score_term = 0;
        for (int64_t k = 0; k < steps; k++)
            score_term +=
                (times[k] - times[k + 1]) / 2 *
                (s->survey.reference ? sbi_curve_at(&s->error, times[k]) : s->options.score_error);
        add_up(s, steps, horizon, score_term, sbi_steps_term(&s->energy, times, steps));
        if (s->budget.known_total < best.known_total)
            best = s->budget;
    }
}

static sbdm_status_t plan(study_t *s, double target, int64_t max_steps, double *times) {
    const sbdm_model_options_t *model = &s->survey.model->options;
    SBI_TRY(run_survey(s, NULL, 0, model->horizon, model->last_time));
    if (!s->reference && s->options.score_error >= 0)
        s->budget.basis = SBDM_BASIS_GIVEN_ERROR;
    int64_t too_few = 0, enough = 1;
    for (plan_steps(s, 1, times); s->budget.known_total > PLANNED_SHARE * target;
         plan_steps(s, enough, times)) {
        if (enough == max_steps)
            return SBI_FAIL(
                s->context, SBDM_INFEASIBLE,
                "no grid of up to %" PRId64
                " steps within the horizon %g meets the target %g: the best "
                "leaves %.3g from the start, %.3g from the score and %.3g from the steps",
                max_steps, model->horizon, target, s->budget.start_term,
                fmax(0, s->budget.score_term), s->budget.steps_term);
        too_few = enough;
        enough = sbi_min(2 * enough, max_steps);
    }
    while (enough - too_few > 1) {
        const int64_t middle = (too_few + enough) / 2;
        plan_steps(s, middle, times);
        *(s->budget.known_total > PLANNED_SHARE * target ? &too_few : &enough) = middle;
    }
    plan_steps(s, enough, times);
    s->budget.standard_error = NAN;
    return SBDM_OK;
}

sbdm_status_t sbdm_model_plan_grid(sbdm_context_t *context, const sbdm_model_t *model,
                                   const sbdm_input_t *data, const sbdm_input_t *condition,
                                   double target_kl, int64_t max_steps,
                                   const sbdm_budget_options_t *options, double *times,
                                   sbdm_budget_t *budget) {
    study_t study;
    SBI_TRY(sbi_require(context, "budget", budget));
    SBI_TRY(sbi_require(context, "times", times));
    SBI_TRY(sbi_check_real(context, "target_kl", target_kl, 1e-300, 1e300));
    SBI_TRY(sbi_check_integer(context, "max_steps", max_steps, 1, 1 << 20));
    SBI_TRY(open_study(context, model, data, condition, options, &study));
    sbi_mark_t mark = sbi_scratch_begin(context);
    SBI_TRY(close_study(&study, mark, plan(&study, target_kl, max_steps, times), budget));
    if (study.options.sampling)
        SBI_TRY(sbi_name_sampler(context, SBDM_SCHEME_EXPONENTIAL, times, study.budget.steps,
                                 study.options.sampling));
    if (study.budget.basis != SBDM_BASIS_MODEL)
        return SBDM_OK;
    return SBI_FAIL(context, SBDM_NOT_CONVERGED,
                    "the score's error is unknown, so no plan is known to meet the target: give a "
                    "reference, or assume a score_error");
}
