/* Some examples are the passes that sampling will make.
 * The rest are masked diffusion: they hide each state with one chance, which keeps the network from
 * learning rows by heart, and is what an imputer meets.
 *
 * The targets are one-hot, times their weight, and the weights are each hidden variable's prior. */
#include "discrete/masking.h"

#include <float.h>
#include <string.h>

enum {
    PASS_PERCENT = 60,
    NEXT_WEIGHT = 4, /* of the states that a pass reveals; the later ones only help it to learn */
    ANY_PASS = -1
};

typedef struct {
    int64_t row;
    uint64_t key;
    int64_t pass;    /* all before it are shown */
    uint64_t chance; /* for ANY_PASS: of being hidden, over 2^64 */
    bool flipped;    /* hides the others instead */
    float weight;    /* of the targets in that pass */
    float later_weight;
} example_t;

static void write_example(const sbi_masking_t *task, int worker, const sbi_examples_t *examples,
                          int64_t index, example_t e) {
    const sbi_states_t *all = &task->discrete->states;
    const sbdm_shape_t *shape = &task->discrete->instance.shape;
    const sbi_state_t *truth = task->states + e.row * all->count;
    sbi_state_t *states =
        memcpy(sbi_worker_block(&task->work, worker), truth, (size_t)all->count * sizeof *states);
    for (int64_t k = 0; k < all->count; k++)
        if (e.pass == ANY_PASS ? sbi_happens(e.key, k, e.chance) != e.flipped
                               : k % SBI_MOST_PASSES >= e.pass)
            states[k] = SBI_HIDDEN;
    float *inputs = examples->inputs + index * shape->inputs;
    sbi_state_features(all, states, inputs);
    if (task->write_covariates)
        task->write_covariates(task->owner, worker, e.row, sbi_mix(e.key), states,
                               inputs + sbi_state_feature_count(all));
    examples->times[index] = sbi_hidden_share(all, states);
    if (shape->conditions > 0)
        memcpy(examples->conditions + index * shape->conditions,
               sbi_feature_row(task->conditions, e.row), (size_t)shape->conditions * sizeof(float));
    float *targets = memset(examples->targets + index * shape->outputs, 0,
                            (size_t)shape->outputs * sizeof(float));
    for (int64_t k = 0; k < all->count; k++) {
        if (states[k] != SBI_HIDDEN || truth[k] == SBI_HIDDEN)
            continue;
        const int64_t first = all->variables[k].first;
        sbi_state_prior(all, states, k, examples->weights + index * shape->outputs + first);
        targets[first + truth[k]] = k % SBI_MOST_PASSES == e.pass ? e.weight : e.later_weight;
    }
}

static void draw(const void *owner, int worker, int64_t first, const sbi_examples_t *examples) {
    const sbi_masking_t *task = owner;
    for (int64_t i = 0; i < examples->rows; i++) {
        const uint64_t pair = (uint64_t)(first + i) / 2,
                       key = sbi_mix(sbi_derive_seed(task->seed, pair) + 2);
        const bool is_pass = !task->write_covariates && key % 100 < PASS_PERCENT;
        const int64_t pass =
            (int64_t)(sbi_mix(key + (uint64_t)(i % 2)) % (uint64_t)sbi_pass_count(task->discrete));
        write_example(task, worker, examples, i,
                      (example_t){sbi_training_row(task->split, sbi_mix(task->seed), pair), key,
                                  is_pass ? pass : ANY_PASS, sbi_mix(key), i % 2, NEXT_WEIGHT, 1});
    }
}

/* A model's loss is then minus the log-probability of a held-out row's states. */
static void draw_validation(const void *owner, const sbi_examples_t *examples) {
    const sbi_masking_t *task = owner;
    const sbi_subset_t *rows = sbi_judged_rows(task->split);
    const int64_t passes = sbi_pass_count(task->discrete);
    const bool any_order = task->write_covariates != NULL;
    for (int64_t i = 0; i < examples->rows; i++) {
        const int64_t index = i / 2 % rows->count, turn = i / 2 / rows->count * 2 + i % 2;
        const uint64_t key = sbi_mix(sbi_derive_seed(task->seed, ~(uint64_t)(i / 2)));
        const float weight = (float)sbi_subset_weight(rows, index);
        write_example(task, 0, examples, i,
                      (example_t){rows->rows[index], key,
                                  any_order ? ANY_PASS : (index + turn) % passes, sbi_mix(key),
                                  i % 2, weight * (float)passes, any_order ? 2 * weight : 0});
    }
}

static float variable_loss(const sbi_states_t *all, const sbi_variable_t *v, const float *targets,
                           const float *priors, float *outputs) {
    float probabilities[SBI_MAX_DIGIT_VALUES], weight = 0, loss = 0, moments[2] = {0};
    targets += v->first;
    for (int64_t k = 0; k < v->size; k++)
        weight += targets[k];
    const int64_t asked = weight > 0 ? v->size : 0;
    for (int64_t k = 0; k < asked; k++)
        probabilities[k] = priors[v->first + k];
    if (asked > 0 && !sbi_tilt(all, v, outputs, probabilities))
        return INFINITY;
    memset(outputs + v->first, 0, (size_t)v->size * sizeof *outputs);
    for (int64_t k = 0; k < asked; k++) {
        const float gradient = outputs[v->first + k] = weight * probabilities[k] - targets[k];
        const float score = all->scores[v->first + k];
        moments[0] += gradient * score;
        moments[1] += gradient * score * score;
        if (targets[k] > 0)
            loss = -weight * logf(fmaxf(probabilities[k], FLT_MIN));
    }
    if (v->ordinal >= 0)
        memcpy(outputs + all->values + 2 * v->ordinal, moments, sizeof moments);
    return loss;
}

static float row_loss(const void *owner, const float *targets, const float *priors,
                      float *outputs) {
    const sbi_states_t *all = &((const sbi_masking_t *)owner)->discrete->states;
    float loss = 0;
    for (int64_t k = 0; k < all->count; k++)
        loss += variable_loss(all, &all->variables[k], targets, priors, outputs);
    return loss;
}

sbdm_status_t sbi_masking(sbdm_context_t *context, sbi_masking_t *task,
                          sbi_regression_t *regression) {
    *regression = (sbi_regression_t){.owner = task,
                                     .weights_by_element = true,
                                     .row_loss = row_loss,
                                     .draw = draw,
                                     .draw_validation = draw_validation};
    return sbi_per_worker(context, context->threads, task->discrete->states.count,
                          sizeof(sbi_state_t), &task->work);
}
