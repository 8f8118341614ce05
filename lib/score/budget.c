/* By de Bruijn's identity, the entropy of the data noised to t is a quarter of the integral of the
 * energy from t on. */
#include "score/budget.h"

#include "core/matrix.h"
#include "process/ou.h"
#include "sampler/energy_grid.h"

#include <inttypes.h>

enum {
    CURVE_POINTS = 129,
    HORIZONS = 64,
};

/* The planner reads between the points of a curve, and leaves this much room for that. */
static const double PLANNED_SHARE = 0.99;

typedef struct {
    sbdm_context_t *context;
    sbi_span_t span;
    double score_error;
    sbi_survey_t survey; /* its first CURVE_POINTS times are the curves', and any grid follows */
    sbi_curve_t energy;
    sbi_curve_t error;
    double entropy_weights[CURVE_POINTS];
    double whole_score_term; /* from the density */
    sbdm_budget_t budget;
} study_t;

static study_t study_of(const sbi_test_set_t *set) {
    return (study_t){set->evaluator->context, set->evaluator->span, .survey = {set, .count = 0},
                     .budget = {.size = sizeof(sbdm_budget_t),
                                .basis = set->has_density ? SBDM_BASIS_DENSITY
                                         : set->reference ? SBDM_BASIS_REFERENCE
                                                          : SBDM_BASIS_MODEL}};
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
static void weigh_by_density(study_t *s, double *error_weights, double start_factor) {
    for (int64_t i = 0; i < s->survey.count; i++)
        error_weights[i] = i < CURVE_POINTS ? 2 * s->entropy_weights[i] : 0;
    s->survey.entropy_weight = 2 + start_factor;
}

/* Surveys the curves, and the grid too unless it has no steps. */
static sbdm_status_t run_survey(study_t *s, const double *grid, int64_t steps, double horizon,
                                double end) {
    const int64_t count = CURVE_POINTS + (steps > 0 ? steps + 1 : 0);
    double *times = sbi_scratch(s->context, 3 * count, sizeof *times);
    if (!times)
        return SBDM_OUT_OF_MEMORY;
    double *energy_weights = times + count, *error_weights = times + 2 * count;
    lay_out_curve(s, end, fmax(horizon, s->span.horizon), times);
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
        weigh_by_density(s, error_weights, exp(-2 * (horizon - end)));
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
    const double end = times[time_count - 1] > 0 ? times[time_count - 1] : s->span.last_time;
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

sbdm_status_t sbi_measure_budget(const sbi_test_set_t *set, const double *times, int64_t time_count,
                                 const sbdm_output_t *energies, sbdm_budget_t *budget) {
    study_t s = study_of(set);
    SBI_TRY(measure_grid(&s, times, time_count, energies));
    *budget = s.budget;
    return SBDM_OK;
}

sbdm_status_t sbi_find_energy_grid(const sbi_test_set_t *set, int64_t step_count, double *times) {
    study_t s = study_of(set);
    SBI_TRY(run_survey(&s, NULL, 0, s.span.horizon, s.span.last_time));
    sbi_energy_grid(&s.energy, s.span.horizon, s.span.last_time, step_count, times);
    times[step_count] = 0;
    return SBDM_OK;
}

/* The best grid of that many steps, over all horizons. */
static void plan_steps(study_t *s, int64_t steps, double *times) {
    sbdm_budget_t best = {.known_total = INFINITY};
    for (int i = 0; i <= HORIZONS; i++) {
        const double horizon =
            i < HORIZONS
                ? fmin(sbi_curve_time(&s->energy, (CURVE_POINTS - 1.0) * (i + 1) / HORIZONS),
                       s->span.horizon)
                : best.horizon;
        sbi_energy_grid(&s->energy, horizon, s->budget.end_time, steps, times);
        double score_term = 0;
        for (int64_t k = 0; k < steps; k++)
            score_term +=
                (times[k] - times[k + 1]) / 2 *
                (s->survey.set->reference ? sbi_curve_at(&s->error, times[k]) : s->score_error);
        add_up(s, steps, horizon, score_term, sbi_steps_term(&s->energy, times, steps));
        if (s->budget.known_total < best.known_total)
            best = s->budget;
    }
}

static sbdm_status_t plan(study_t *s, double target, int64_t max_steps, double *times) {
    SBI_TRY(run_survey(s, NULL, 0, s->span.horizon, s->span.last_time));
    if (s->budget.basis == SBDM_BASIS_MODEL && s->score_error >= 0)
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
                max_steps, s->span.horizon, target, s->budget.start_term,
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

sbdm_status_t sbi_plan_budget(const sbi_test_set_t *set, double score_error, double target,
                              int64_t max_steps, double *times, sbdm_budget_t *budget) {
    study_t s = study_of(set);
    s.score_error = score_error;
    SBI_TRY(plan(&s, target, max_steps, times));
    *budget = s.budget;
    return SBDM_OK;
}
