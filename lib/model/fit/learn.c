/* Trains a fit's two approximators, the states' first, and judges how their training went. */
#include "model/fit/stages.h"
#include "model/imputer/training.h"
#include "model/reader.h"
#include "train/phases.h"

/* Fewer states that depend on nothing else are only a small table of shares. */
enum {
    STATES_FOR_FULL_RUN = 8
};

/* Of a budget in seconds, when there are numbers to learn too. */
static const double STATES_SHARE = 0.5;

/* The chance that an example hides each state is uniform up to this. */
static const double MOST_HIDDEN = 0.3;

typedef struct {
    sbi_training_set_t *set;
    const sbi_fit_t *earlier; /* or NULL */
    sbdm_training_options_t options;
    sbdm_shape_t shape; /* without widths */
    sbi_imputer_training_t imputing;
    double done; /* the share of the training so far */
    int64_t *examples;
} job_t;

static sbdm_status_t run(job_t *job, sbi_learner_t learner, sbi_regression_t regression,
                         double share, sbi_instance_t *instance) {
    sbdm_context_t *context = job->set->context;
    sbi_fit_t *fit = job->set->model->fit;
    sbdm_training_options_t options = job->options;
    options.seconds *= share;
    learner.network = &job->set->model->network;
    learner.problem.rows = job->shape.training_rows;
    learner.problem.noise = 1;

    SBI_TRY(sbi_make_learner(context, learner, &options, instance));
    if (fit->record.report.stop == SBDM_STOP_CANCELLED)
        return SBDM_OK;
    regression.training_rows = job->set->split.training.count;
    regression.validation_rows = job->set->split.validation.count;
    const double seconds_before = fit->record.report.seconds;
    sbi_phases_t phases;
    sbi_phases_begin(context, &phases, job->done, share);
    SBI_TRY(sbi_phases_end(context, &phases,
                           sbi_train(context, instance, &regression, &options, &fit->record)));
    fit->record.report.seconds += seconds_before;
    job->done += share;
    *job->examples += fit->record.report.steps * instance->shape.batch_rows;
    sbi_note_outcome(&fit->record, &fit->quality);
    return SBDM_OK;
}

static sbdm_status_t learn_states(job_t *job, double share) {
    const sbi_training_set_t *set = job->set;
    sbi_fit_t *fit = set->model->fit;
    sbi_discrete_t *discrete = &fit->discrete;
    sbi_masking_t masking = {discrete, &set->split, set->seed, set->data.states,
                             .conditions = set->condition};
    if (job->imputing.set)
        sbi_imputer_masking(&job->imputing, &masking);
    sbi_regression_t regression;
    SBI_TRY(sbi_masking(set->context, &masking, &regression));
    const double others = (double)discrete->states.count - 1;
    const bool alone = fit->condition.columns == 0 && discrete->covariates == 0;
    const sbi_learner_t learner = {
        fit->shares_class ? set->model->options.approximator : NULL,
        .earlier = job->earlier ? &job->earlier->discrete.instance : NULL,
        .problem.length = alone ? fmin(1, fmax(others / STATES_FOR_FULL_RUN, 1e-9)) : 1,
        .shape = sbi_discrete_shape(discrete, job->shape)};
    return run(job, learner, regression, share, &discrete->instance);
}

/* Dropout: the states together would tell the rows apart, and their numbers be learned by heart. */
static void hide_some(const sbi_states_t *all, uint64_t key, sbi_state_t *states,
                      float *covariates) {
    const uint64_t chance = (uint64_t)(MOST_HIDDEN * (double)key);
    for (int64_t k = 0; k < all->count; k++)
        if (sbi_happens(key, k, chance))
            states[k] = SBI_HIDDEN;
    sbi_state_features(all, states, covariates);
}

static const float *read_point(const void *owner, sbi_visit_t visit, sbi_given_t given) {
    const sbi_training_set_t *set = owner;
    const sbi_fit_t *fit = set->model->fit;
    const sbi_row_t row = sbi_copy_row(set, visit.worker, visit.row);
    sbi_settle_row(fit, &row, given);
    if (!visit.validating)
        hide_some(&fit->data.states, sbi_mix(visit.key + 3), row.states, given.covariates);
    return set->data.latent + visit.row * fit->data.dimension;
}

static sbdm_status_t learn_numbers(job_t *job, double share) {
    sbi_training_set_t *set = job->set;
    sbi_diffusion_t *diffusion = &set->model->fit->diffusion;
    sbi_denoising_t denoising = {diffusion, &set->model->options, &set->split, set->seed,
                                 set,       .read = read_point};
    if (job->imputing.set)
        sbi_imputer_denoising(&job->imputing, &denoising);
    sbi_regression_t regression;
    SBI_TRY(sbi_denoising(set->context, &denoising, &regression));
    sbi_learner_t learner = {set->model->options.approximator,
                             .earlier = job->earlier ? &job->earlier->diffusion.instance : NULL,
                             .problem.length = 1, .shape = sbi_score_shape(diffusion, job->shape)};
    learner.shape.indicators = set->model->fit->data.states.values;
    learner.shape.rank = sbi_min(diffusion->dimension, job->shape.training_rows);
    return run(job, learner, regression, share, &diffusion->instance);
}

sbdm_status_t sbi_learn(sbi_training_set_t *set, const sbi_fit_t *earlier,
                        const sbdm_training_options_t *options, int64_t *examples) {
    sbi_fit_t *fit = set->model->fit;
    const sbi_split_t *split = &set->split;
    job_t job = {set,
                 earlier,
                 *options,
                 {.size = sizeof(sbdm_shape_t),
                  .training_rows = (int64_t)ceil((double)split->training.count / split->copies),
                  .seed = options->seed},
                 .examples = examples};
    fit->quality.groups = split->group_count;
    fit->quality.learned_nothing = !earlier || earlier->quality.learned_nothing;
    sbi_record_no_steps(&fit->record, SBDM_STOP_NOTHING_TO_LEARN,
                        split->training.count + split->validation.count - split->lent);
    SBI_TRY(sbi_per_worker(set->context, set->context->threads, sbi_row_work(&fit->data),
                           sizeof(float), &set->work));
    if (fit->imputer)
        SBI_TRY(sbi_imputer_training_init(set, &job.imputing));
    const bool has_numbers = fit->data.dimension > 0;
    if (fit->data.states.count > 0)
        SBI_TRY(learn_states(&job, has_numbers ? STATES_SHARE : 1));
    return has_numbers ? learn_numbers(&job, 1 - job.done) : SBDM_OK;
}
