#include "discrete/reveal.h"

#include "core/normal.h"

/* Noise keeps this share of its interval from either end, so that rounding leaves it inside. */
static const double MARGIN = 0.001;

typedef struct {
    const sbi_revealer_t *revealer;
    sbi_state_tile_t tile;
    sbi_state_t *shown;
    double *log_probabilities; /* NULL to draw */
} walk_t;

sbdm_status_t sbi_revealer_init(sbdm_context_t *context, const sbi_discrete_t *discrete,
                                sbi_tiling_t tiling, sbi_revealer_t *r) {
    const sbdm_shape_t *shape = &discrete->instance.shape;
    *r = (sbi_revealer_t){context, .discrete = discrete};
    SBI_TRY(sbi_per_worker(context, tiling.workers,
                           tiling.rows * (shape->outputs + shape->inputs + 1), sizeof(float),
                           &r->floats));
    SBI_TRY(sbi_per_worker(context, tiling.workers, tiling.rows * discrete->states.count,
                           sizeof(sbi_state_t), &r->shown));
    return sbi_instance_scratch(context, &discrete->instance, tiling, &r->scratch);
}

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
    const sbi_discrete_t *discrete = w->revealer->discrete;
    const sbi_states_t *states = &discrete->states;
    const float *outputs = sbi_worker_block(&w->revealer->floats, w->tile.worker);
    const int64_t at = i * states->count + variable;
    float probabilities[SBI_MAX_DIGIT_VALUES], *noise = w->tile.noise + at;
    sbi_state_prior(states, w->shown + i * states->count, variable, probabilities);
    if (!sbi_tilt(states, &states->variables[variable],
                  outputs + i * discrete->instance.shape.outputs, probabilities))
        return SBI_FAIL(w->revealer->context, SBDM_NOT_FINITE,
                        "the states' probabilities are not finite");
    if (!w->log_probabilities) {
        w->shown[at] = pick(probabilities, states->variables[variable].size, *noise);
        return SBDM_OK;
    }
    const sbi_state_t state = w->shown[at] = w->tile.states[at];
    w->log_probabilities[i] += probabilities[state] > 0 ? logf(probabilities[state]) : -INFINITY;
    *noise = place(probabilities, state, *noise);
    return SBDM_OK;
}

static sbdm_status_t evaluate(const walk_t *w) {
    const sbi_revealer_t *r = w->revealer;
    const sbi_discrete_t *d = r->discrete;
    sbdm_batch_t batch = sbi_instance_batch(r->context, &d->instance, w->tile.rows);
    batch.outputs = sbi_worker_block(&r->floats, w->tile.worker);
    float *inputs = batch.outputs + batch.rows * batch.output_columns,
          *times = inputs + batch.rows * batch.input_columns;
    for (int64_t i = 0; i < batch.rows; i++) {
        const sbi_state_t *shown = w->shown + i * d->states.count;
        sbi_state_features(&d->states, shown, inputs + i * batch.input_columns);
        memcpy(inputs + (i + 1) * batch.input_columns - d->covariates,
               w->tile.covariates + i * d->covariates, (size_t)d->covariates * sizeof *inputs);
        times[i] = sbi_hidden_share(&d->states, shown);
    }
    batch.times = times;
    batch.inputs = inputs;
    batch.conditions = batch.condition_columns ? w->tile.conditions : NULL;
    batch.scratch = sbi_worker_block(&r->scratch, w->tile.worker);
    return sbi_instance_evaluate(r->context, &d->instance, &batch);
}

static sbdm_status_t walk(const walk_t *w) {
    const int64_t count = w->revealer->discrete->states.count;
    for (int64_t pass = 0; pass < sbi_pass_count(w->revealer->discrete); pass++) {
        bool evaluated = false;
        for (int64_t variable = pass; variable < count; variable += SBI_MOST_PASSES) {
            for (int64_t i = 0; i < w->tile.rows; i++) {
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

sbdm_status_t sbi_reveal_states(const sbi_revealer_t *r, sbi_state_tile_t tile) {
    return walk(&(walk_t){r, tile, tile.states, NULL});
}

sbdm_status_t sbi_retrace_states(const sbi_revealer_t *r, sbi_state_tile_t tile,
                                 double *log_probabilities) {
    sbi_state_t *shown = sbi_worker_block(&r->shown, tile.worker);
    for (int64_t i = 0; i < tile.rows * r->discrete->states.count; i++)
        shown[i] = SBI_HIDDEN;
    return walk(&(walk_t){r, tile, shown, log_probabilities});
}
