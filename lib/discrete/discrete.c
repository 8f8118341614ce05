#include "discrete/discrete.h"

sbdm_shape_t sbi_discrete_shape(const sbi_discrete_t *d, sbdm_shape_t shape) {
    shape.inputs = sbi_state_feature_count(&d->states) + d->covariates;
    shape.indicators = d->states.values;
    shape.conditions = d->conditions;
    shape.outputs = d->states.values + 2 * d->states.ordinals;
    return shape;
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
