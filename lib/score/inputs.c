#include "score/inputs.h"

#include <string.h>

enum {
    VALUES,
    KNOWN,
    ABSENT,
    RUNS
};

enum {
    OCTAVES = 4,
    LOWEST_FREQUENCY = 2,
};

/* Noise of level ς damps a wave of frequency f by exp(−(f ς)²/2). The factor keeps each a little
 * longer than that, and the limit keeps it from becoming subnormal. */
static const float FADING = 0.7f, FADED = 1e-6f;

static int64_t condition_width(const sbi_fit_t *fit) {
    return sbi_table_feature_count(&fit->condition);
}

static int64_t number_inputs(const sbi_fit_t *fit) {
    return fit->data.dimension * (fit->waves ? 1 + 2 * OCTAVES : 1);
}

sbdm_shape_t sbi_score_shape(const sbi_fit_t *fit, sbdm_shape_t shape) {
    const int64_t d = fit->data.dimension;
    shape.indicators = fit->data.states.values;
    shape.inputs = number_inputs(fit) + sbi_state_feature_count(&fit->data.states);
    shape.conditions = condition_width(fit) + (fit->imputes ? RUNS * d : 0);
    shape.outputs = d;
    return shape;
}

sbdm_shape_t sbi_state_shape(const sbi_fit_t *fit, sbdm_shape_t shape) {
    const sbi_states_t *states = &fit->data.states;
    shape.inputs =
        sbi_state_feature_count(states) + (fit->imputes ? ABSENT * fit->data.dimension : 0);
    shape.indicators = states->values;
    shape.conditions = condition_width(fit);
    shape.outputs = states->values + 2 * states->ordinals;
    return shape;
}

bool sbi_inputs_are_plain(const sbi_fit_t *fit) {
    return !fit->imputes && !fit->waves && fit->data.states.count == 0;
}

void sbi_mark_numberless(const sbi_fit_t *fit, const sbi_state_t *states, uint8_t *roles) {
    const sbi_table_t *t = &fit->data;
    for (int64_t k = t->whitening.rank; t->states.count > 0 && k < t->dimension; k++) {
        const int64_t column = sbi_column_of(t, k), part = sbi_part_in(&t->states, states, column);
        if (part != SBI_HIDDEN && !sbi_part_has_number(&t->maps[column], part))
            roles[k] = SBI_NO_NUMBER;
    }
}

void sbi_write_score_conditions(const sbi_fit_t *fit, const sbi_row_t *row, float *conditions) {
    const int64_t width = condition_width(fit), d = fit->data.dimension;
    if (width > 0)
        memcpy(conditions, row->condition, (size_t)width * sizeof *conditions);
    if (!fit->imputes)
        return;
    sbi_guess(fit->loadings, d, row->roles, row->latent, row->spreads);
    float *runs = conditions + width;
    for (int64_t k = 0; k < d; k++) {
        runs[VALUES * d + k] = row->latent[k];
        runs[KNOWN * d + k] = row->roles[k] == SBI_KNOWN ? 1 : 1 - row->spreads[k];
        runs[ABSENT * d + k] = row->roles[k] == SBI_ABSENT ? 1.0f : 0;
    }
}

void sbi_write_state_inputs(const sbi_fit_t *fit, const sbi_row_t *row, float *inputs) {
    const int64_t d = fit->data.dimension;
    float *runs = inputs + sbi_state_feature_count(&fit->data.states);
    sbi_state_features(&fit->data.states, row->states, inputs);
    for (int64_t k = 0; fit->imputes && k < d; k++) {
        runs[VALUES * d + k] = row->roles[k] == SBI_KNOWN ? row->latent[k] : 0;
        runs[KNOWN * d + k] = row->roles[k] == SBI_KNOWN ? 1.0f : 0;
    }
}

void sbi_write_score_inputs(const sbi_fit_t *fit, const sbi_row_t *row, const float *point,
                            double level, float *inputs) {
    const int64_t d = fit->data.dimension;
    const uint8_t *roles = row->roles;
    for (int64_t k = 0; k < d; k++)
        inputs[k] = roles[k] == SBI_DRAWN ? point[k] : 0;
    sbi_state_features(&fit->data.states, row->states, inputs + number_inputs(fit));
    if (!fit->waves)
        return;
    const float lowest =
        expf(-0.5f * (float)fmin(sbi_square(FADING * LOWEST_FREQUENCY * level), 80));
    for (int64_t k = 0; k < d; k++) {
        float sine = sinf(LOWEST_FREQUENCY * inputs[k]),
              cosine = cosf(LOWEST_FREQUENCY * inputs[k]);
        float amplitude = roles[k] == SBI_DRAWN ? lowest : 0;
        for (int64_t octave = 0; octave < OCTAVES; octave++) {
            amplitude = amplitude > FADED ? amplitude : 0;
            inputs[(2 * octave + 1) * d + k] = amplitude * sine;
            inputs[(2 * octave + 2) * d + k] = amplitude * cosine;
            const float doubled = 2 * sine * cosine;
            cosine = (cosine - sine) * (cosine + sine);
            sine = doubled;
            amplitude *= amplitude;
            amplitude *= amplitude;
        }
    }
}

void sbi_pull_back_inputs(const sbi_fit_t *fit, const uint8_t *roles, const float *inputs,
                          const float *gradient, float *in_point) {
    const int64_t d = fit->data.dimension;
    for (int64_t k = 0; k < d; k++) {
        float sum = gradient[k];
        for (int64_t octave = 0; fit->waves && octave < OCTAVES; octave++) {
            const int64_t sine = (2 * octave + 1) * d + k, cosine = sine + d;
            sum += (float)(LOWEST_FREQUENCY << octave) *
                   (gradient[sine] * inputs[cosine] - gradient[cosine] * inputs[sine]);
        }
        in_point[k] = roles[k] == SBI_DRAWN ? sum : 0;
    }
}

/* No value that its prior allows is less likely than e^−40 of the likeliest, which keeps it normal.
 */
static const float LEAST_LOGIT = -40;

bool sbi_tilt(const sbi_states_t *states, const sbi_variable_t *v, const float *outputs,
              float *prior) {
    float logits[SBI_MAX_DIGIT_VALUES], largest = -INFINITY, total = 0;
    const float *scores = states->scores + v->first,
                *trend = outputs + states->values + 2 * sbi_max(v->ordinal, 0);
    const float linear = v->ordinal >= 0 ? trend[0] : 0, quadratic = v->ordinal >= 0 ? trend[1] : 0;
    bool finite = true;
    for (int64_t k = 0; k < v->size; k++) {
        logits[k] = outputs[v->first + k] + scores[k] * (linear + quadratic * scores[k]);
        finite &= isfinite(logits[k]) != 0;
        largest = prior[k] > 0 && isgreater(logits[k], largest) ? logits[k] : largest;
    }
    if (!finite)
        return false;
    for (int64_t k = 0; k < v->size; k++) {
        const float logit = logits[k] - largest;
        total += prior[k] *= expf(logit < LEAST_LOGIT ? LEAST_LOGIT : logit > 0 ? 0 : logit);
    }
    for (int64_t k = 0; k < v->size; k++)
        prior[k] /= total;
    return true;
}
