/* Goes through a tile's states in one fixed order, with a pass of the state network for each. So
 * the probability of a row is exactly that with which it is drawn. */
#include "core/normal.h"
#include "score/evaluator.h"

/* Noise keeps this share of its interval from either end, so that rounding leaves it inside. */
static const double MARGIN = 0.001;

typedef struct {
    const sbi_evaluator_t *evaluator;
    int worker;
    int64_t rows;
    sbi_state_t *shown;
    float *noise;
    double *log_probabilities; /* NULL to draw */
} walk_t;

static sbi_state_t pick(const float *probabilities, int64_t size, float noise) {
    double left = sbi_normal_below(noise);
    int64_t picked = 0;
    for (int64_t k = 0; k < size && left >= 0; k++) {
        picked = probabilities[k] > 0 ? k : picked;
        left -= probabilities[k];
    }
    return (sbi_state_t)picked;
}

static float place(const float *probabilities, sbi_state_t state, float noise) {
    double below = probabilities[state] * (MARGIN + (1 - 2 * MARGIN) * sbi_normal_below(noise));
    for (int64_t k = 0; k < state; k++)
        below += probabilities[k];
    return (float)sbi_normal_quantile(fmin(fmax(below, 1e-300), 1 - 1e-15));
}

static sbdm_status_t show(const walk_t *w, int64_t i, int64_t variable) {
    const sbi_fit_t *fit = w->evaluator->model->fit;
    const sbi_desk_t *desk = &w->evaluator->desks[w->worker];
    const sbi_states_t *states = &fit->data.states;
    const int64_t at = i * states->count + variable;
    float probabilities[SBI_MAX_DIGIT_VALUES];
    sbi_state_prior(states, w->shown + i * states->count, variable, probabilities);
    if (!sbi_tilt(states, &states->variables[variable],
                  desk->spare + i * fit->state_instance.shape.outputs, probabilities))
        return SBI_FAIL(w->evaluator->context, SBDM_NOT_FINITE,
                        "the states' probabilities are not finite");
    if (!w->log_probabilities) {
        w->shown[at] = pick(probabilities, states->variables[variable].size, w->noise[at]);
        return SBDM_OK;
    }
    const sbi_state_t state = w->shown[at] = desk->states[at];
    w->log_probabilities[i] += probabilities[state] > 0 ? logf(probabilities[state]) : -INFINITY;
    w->noise[at] = place(probabilities, state, w->noise[at]);
    return SBDM_OK;
}

static sbdm_status_t evaluate(const walk_t *w) {
    const sbi_fit_t *fit = w->evaluator->model->fit;
    const sbi_desk_t *desk = &w->evaluator->desks[w->worker];
    sbdm_batch_t batch = sbi_instance_batch(w->evaluator->context, &fit->state_instance, w->rows);
    for (int64_t i = 0; i < w->rows; i++) {
        sbi_row_t row = sbi_evaluator_row(w->evaluator, w->worker, i);
        row.states = w->shown + i * fit->data.states.count;
        sbi_write_state_inputs(fit, &row, desk->inputs + i * batch.input_columns);
        desk->times[i] = sbi_hidden_share(&fit->data.states, row.states);
    }
    batch.times = desk->times;
    batch.inputs = desk->inputs;
    batch.conditions = batch.condition_columns ? desk->given : NULL;
    batch.outputs = desk->spare;
    batch.scratch = desk->scratch;
    return sbi_instance_evaluate(w->evaluator->context, &fit->state_instance, &batch);
}

static sbdm_status_t walk(const walk_t *w) {
    const int64_t count = w->evaluator->model->fit->data.states.count;
    for (int64_t pass = 0; pass < sbi_min(count, SBI_MOST_PASSES); pass++) {
        bool evaluated = false;
        for (int64_t variable = pass; variable < count; variable += SBI_MOST_PASSES) {
            for (int64_t i = 0; i < w->rows; i++) {
                if (w->shown[i * count + variable] != SBI_HIDDEN)
                    continue;
                if (!evaluated)
                    SBI_TRY(evaluate(w));
                evaluated = true;
                SBI_TRY(show(w, i, variable));
            }
        }
    }
    return SBDM_OK;
}

sbdm_status_t sbi_reveal_states(const sbi_evaluator_t *e, int worker, int64_t rows, float *noise) {
    return walk(&(walk_t){e, worker, rows, e->desks[worker].states, noise, NULL});
}

sbdm_status_t sbi_retrace_states(const sbi_evaluator_t *e, int worker, int64_t rows, float *noise,
                                 double *log_probabilities) {
    sbi_state_t *shown = e->desks[worker].shown;
    for (int64_t i = 0; i < rows * e->model->fit->data.states.count; i++)
        shown[i] = SBI_HIDDEN;
    return walk(&(walk_t){e, worker, rows, shown, noise, log_probabilities});
}
