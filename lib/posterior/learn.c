/* Held-out likelihood chooses the outputs' scale, then the head, and then the kind of network. The
 * winner is trained again from other seeds, since networks that fit equally well err in different
 * places. */
#include "posterior/stages.h"

#include "train/phases.h"
#include "train/regression.h"

enum {
    RICHER_HEADS = 2,
    TRAININGS = SBI_SCALES + RICHER_HEADS + 1 + SBI_MOST_MEMBERS,
    BATCH_ROWS = 256,      /* an example has no noise to average, so more steps do better */
    MOST_HEAD_WIDTH = 320, /* past it, components lose their correlations */
    BLOCK_ROWS = 4096,
};

/* A likelihood is smoother than a score, and tempering evaluates it far more often. So it has this
 * many times the examples for each weight. */
static const double NOISE_RATIO = 5;

/* A simulator with little noise does better with twice the weights, and no decay. */
static const double SHARP_NOISE_RATIO = 2.5;

/* Of a default run, to compare scales by. */
static const double TRIAL_LENGTH = 0.25;

/* In nats a simulation. A richer head costs time in every draw, and must gain this much. */
static const double LEAST_GAIN = 0.02;

/* Of a column's deviation: an output that is exactly linear has only rounding for noise. */
static const double LEAST_DEVIATION = 1e-4;

/* A likelihood, with the simulations in its terms. */
typedef struct {
    sbi_likelihood_t *likelihood;
    float *targets; /* as the head's loss takes them */
    double held_log_slope;
} candidate_t;

typedef struct {
    sbdm_context_t *context;
    const sbi_simulations_t *simulations;
    const sbi_inference_t *fit;
    const double *shares;
    int64_t feature_count;
    float *features;
    sbi_phases_t phases;
    int64_t trainings;
    candidate_t candidates[SBI_SCALES];
    /* The training at hand. */
    const candidate_t *candidate;
    sbi_head_t head;
    bool is_sharp;
    uint64_t seed;
    bool has_learned; /* beyond the trend */
} job_t;

static sbdm_status_t write_features(job_t *job) {
    const sbi_prior_t *prior = &job->fit->prior;
    const sbi_draws_t *draws = &job->simulations->draws;
    job->feature_count = sbi_parameter_features(prior);
    job->features =
        sbi_scratch(job->context, draws->parameters->rows * job->feature_count, sizeof(float));
    double *row = sbi_scratch(job->context, prior->table.columns, sizeof *row);
    if (!job->features || !row)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t i = 0; i < draws->parameters->rows; i++) {
        sbi_read_row(draws->parameters, i, row);
        sbi_write_parameter_features(prior, draws->scores + i * prior->table.dimension, row,
                                     job->features + i * job->feature_count);
    }
    return SBDM_OK;
}

static sbdm_status_t fit_trend(const job_t *job, sbi_likelihood_t *l) {
    const sbi_simulations_t *s = job->simulations;
    const int64_t d = l->table.dimension, terms = job->feature_count + 1,
                  n = s->split.training.count;
    double *features =
        sbi_scratch(job->context, n * (terms + d) + sbi_table_work(&l->table), sizeof *features);
    if (!features)
        return SBDM_OUT_OF_MEMORY;
    double *values = features + n * terms;
    int64_t rows = 0;
    for (const int64_t *row = s->split.training.rows; row < s->split.training.rows + n; row++) {
        if (s->failed[*row])
            continue;
        sbi_widen(terms - 1, job->features + *row * (terms - 1), features + rows * terms);
        features[(rows + 1) * terms - 1] = 1;
        sbi_read_plain_row(&l->table, s->outputs, *row, true, values + n * d, values + rows++ * d);
    }
    if (sbi_trend_is_affordable(rows, terms))
        SBI_TRY(sbi_fit_trend(job->context, rows, terms, features, d, values, 0, l->trend));
    for (int64_t k = 0; k < d; k++) {
        double squares = 0;
        for (int64_t i = 0; i < rows; i++) {
            double left = values[i * d + k];
            for (int64_t f = 0; f < terms; f++)
                left -= features[i * terms + f] * l->trend[f * d + k];
            squares += left * left / (double)rows;
        }
        l->factors[k] = 1 / fmax(sqrt(squares), LEAST_DEVIATION);
        for (int64_t f = 0; f < terms; f++)
            l->trend[f * d + k] *= l->factors[k];
    }
    return SBDM_OK;
}

static sbdm_status_t write_targets(const job_t *job, candidate_t *c) {
    const sbi_simulations_t *s = job->simulations;
    const sbi_likelihood_t *l = c->likelihood;
    const int64_t n = s->outputs->rows, d = l->head.dimension;
    c->targets = sbi_scratch(job->context, n * (d + 1) + d, sizeof *c->targets);
    double *log_slopes =
        sbi_scratch(job->context, n + sbi_table_work(&l->table) + d, sizeof *log_slopes);
    if (!c->targets || !log_slopes)
        return SBDM_OUT_OF_MEMORY;
    float *centre = c->targets + n * (d + 1);
    for (int64_t i = 0; i < n; i++) {
        float *target = c->targets + i * (d + 1);
        target[d] = s->failed[i];
        if (s->failed[i])
            continue;
        log_slopes[i] = sbi_read_outputs(l, s->outputs, i, true, log_slopes + n, target);
        sbi_write_centre(l, job->feature_count, job->features + i * job->feature_count, centre);
        for (int64_t k = 0; k < d; k++)
            target[k] -= centre[k];
    }
    const sbi_subset_t *judged = sbi_judged_rows(&s->split);
    for (int64_t i = 0; i < judged->count; i++)
        c->held_log_slope += log_slopes[judged->rows[i]] / (double)judged->count;
    return SBDM_OK;
}

static sbdm_status_t prepare_candidate(job_t *job, sbi_warp_scale_t scale) {
    sbdm_context_t *context = job->context;
    const sbi_simulations_t *s = job->simulations;
    sbi_likelihood_t *l = job->candidates[scale].likelihood = sbi_new_handle(context, sizeof *l);
    if (!l)
        return SBDM_OUT_OF_MEMORY;
    sbi_mark_t mark = sbi_scratch_begin(context);
    SBI_TRY(sbi_scratch_end(
        context, mark,
        sbi_fit_plain_table(context, &l->memory, &(sbi_cells_t){"outputs", &s->successes[1], NULL},
                            &job->fit->model->declared_condition, scale, &l->table)));
    const int64_t d = l->table.dimension;
    l->head = (sbi_head_t){d, 1, false, (double)job->fit->report.failed / (double)s->outputs->rows};
    if (!(l->factors = sbi_take(context, &l->memory, (job->feature_count + 2) * d, sizeof(double))))
        return SBDM_OUT_OF_MEMORY;
    l->trend = l->factors + d;
    if (d == 0)
        return SBDM_OK;
    SBI_TRY(sbi_scratch_end(context, mark, fit_trend(job, l)));
    return write_targets(job, &job->candidates[scale]);
}

static void write_example(const job_t *job, int64_t row, const sbi_examples_t *e, int64_t i) {
    const int64_t width = job->head.dimension + 1;
    e->times[i] = 0;
    memcpy(e->inputs + i * job->feature_count, job->features + row * job->feature_count,
           (size_t)job->feature_count * sizeof(float));
    memcpy(e->targets + i * sbi_head_width(&job->head), job->candidate->targets + row * width,
           (size_t)width * sizeof(float));
}

static void draw(const void *owner, int worker, int64_t first, const sbi_examples_t *examples) {
    (void)worker;
    const job_t *job = owner;
    for (int64_t i = 0; i < examples->rows; i++)
        write_example(job,
                      sbi_training_row(&job->simulations->split, job->seed, (uint64_t)(first + i)),
                      examples, i);
}

/* Every row has the same weight in all, however many examples it gets. */
static void draw_validation(const void *owner, const sbi_examples_t *examples) {
    const job_t *job = owner;
    const sbi_subset_t *judged = sbi_judged_rows(&job->simulations->split);
    const int64_t pairs = examples->rows / 2, count = sbi_min(judged->count, pairs);
    for (int64_t i = 0; i < examples->rows; i++) {
        const int64_t row = i / 2 % count, repeats = pairs / count + (row < pairs % count);
        write_example(job, judged->rows[row], examples, i);
        examples->weights[i * sbi_head_width(&job->head)] = (float)pairs / (float)(count * repeats);
    }
}

static float row_loss(const void *owner, const float *targets, const float *weights,
                      float *outputs) {
    const job_t *job = owner;
    return weights[0] * sbi_head_loss(&job->head, targets, outputs) / (float)job->head.dimension;
}

/* Gives the held-out log-likelihood, in the user's units. */
static sbdm_status_t train(job_t *job, double length, sbi_instance_t *instance, double *score) {
    const sbi_simulations_t *s = job->simulations;
    const sbdm_model_t *model = job->fit->model;
    sbdm_training_options_t options = s->options;
    options.seconds =
        sbi_seconds_until(s, job->shares[0] + (job->shares[1] - job->shares[0]) *
                                                  (double)++job->trainings / TRAININGS);
    options.batch_rows = options.batch_rows ? options.batch_rows : BATCH_ROWS;
    job->seed = sbi_mix(sbi_derive_seed(options.seed, (uint64_t)job->trainings));
    sbdm_shape_t shape = sbi_member_shape(&job->fit->prior, &job->head);
    shape.training_rows = job->is_sharp ? 0 : s->split.training.count;
    shape.seed = job->seed;
    shape.rank = job->head.dimension;
    const sbi_problem_t problem = {s->split.training.count, length,
                                   .noise =
                                       (job->is_sharp ? SHARP_NOISE_RATIO : NOISE_RATIO) * length};
    SBI_TRY(sbi_make_learner(
        job->context,
        (sbi_learner_t){sbi_member_class(model), &model->network, NULL, problem, shape}, &options,
        instance));
    const sbi_regression_t regression = {job,
                                         true,
                                         s->split.training.count,
                                         s->split.validation.count,
                                         .must_prove_gain = true,
                                         .row_loss = row_loss,
                                         .draw = draw,
                                         .draw_validation = draw_validation};
    sbi_mark_t mark = sbi_scratch_begin(job->context);
    sbi_record_t *record = sbi_scratch(job->context, 1, sizeof *record);
    if (!record)
        return SBDM_OUT_OF_MEMORY;
    sbi_phases_next(&job->phases, 1.0 / TRAININGS);
    SBI_TRY(sbi_train(job->context, instance, &regression, &options, record));
    job->has_learned = record->report.best_step > 0;
    *score =
        job->candidate->held_log_slope - record->report.best_loss * (double)job->head.dimension;
    return sbi_scratch_end(job->context, mark,
                           record->report.stop == SBDM_STOP_CANCELLED ? SBDM_CANCELLED : SBDM_OK);
}

static bool has_bend(const sbi_table_t *table) {
    for (const sbi_column_t *c = table->maps; c < table->maps + table->slots; c++)
        if (c->range_count > 0 &&
            (c->ranges->warp.bend != SBI_BEND_NONE || c->ranges->warp.knot_count > 1))
            return true;
    return false;
}

/* A scale that bends nothing is the linear one again. */
static sbdm_status_t choose_scale(job_t *job) {
    const candidate_t *best = &job->candidates[SBI_SCALE_LINEAR];
    double best_score = -INFINITY;
    for (sbi_warp_scale_t scale = 0; scale < SBI_SCALES; scale++) {
        job->candidate = &job->candidates[scale];
        sbi_likelihood_t *l = job->candidate->likelihood;
        if (scale != SBI_SCALE_LINEAR && !has_bend(&l->table))
            continue;
        double score;
        job->head = l->head;
        SBI_TRY(train(job, TRIAL_LENGTH, l->members, &score));
        sbi_instance_destroy(l->members);
        best = score > best_score ? job->candidate : best;
        best_score = fmax(best_score, score);
    }
    job->candidate = best;
    return SBDM_OK;
}

/* The best so far, whose network is the first member. */
typedef struct {
    double score;
    bool is_sharp;
    bool has_learned;
} winner_t;

static sbdm_status_t challenge(job_t *job, sbi_likelihood_t *l, winner_t *winner) {
    double score;
    SBI_TRY(train(job, 1, &l->members[1], &score));
    if (score > winner->score + LEAST_GAIN) {
        *winner = (winner_t){score, job->is_sharp, job->has_learned};
        l->head = job->head;
        sbi_swap_entries(l->members, sizeof *l->members, 0, 1);
    }
    sbi_instance_destroy(&l->members[1]);
    job->head = l->head;
    job->is_sharp = winner->is_sharp;
    return SBDM_OK;
}

static sbdm_status_t train_members(job_t *job, sbi_likelihood_t *l) {
    winner_t winner = {.score = -INFINITY};
    for (int k = 0; k <= RICHER_HEADS; k++) {
        job->head = l->head;
        job->head.components = k == RICHER_HEADS ? SBI_MOST_HEAD_COMPONENTS : 1;
        job->head.is_full = k > 0 && l->head.dimension > 1;
        job->head.is_full &= sbi_head_width(&job->head) <= MOST_HEAD_WIDTH;
        if (k != 1 || job->head.is_full)
            SBI_TRY(challenge(job, l, &winner));
    }
    l->member_count = 1;
    if (!winner.has_learned)
        return SBDM_OK;
    job->is_sharp = true;
    SBI_TRY(challenge(job, l, &winner));
    for (; l->member_count < SBI_MOST_MEMBERS; l->member_count++)
        SBI_TRY(train(job, 1, &l->members[l->member_count], &(double){0}));
    return SBDM_OK;
}

static sbdm_status_t find_largest_radius(const job_t *job, sbi_likelihood_t *l) {
    const int64_t n = job->simulations->outputs->rows, d = l->head.dimension,
                  width = sbi_head_width(&l->head);
    float *zeros = sbi_scratch(job->context, BLOCK_ROWS * (1 + width), sizeof *zeros);
    if (!zeros)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t first = 0; first < n; first += BLOCK_ROWS) {
        sbdm_batch_t batch =
            sbi_instance_batch(job->context, l->members, sbi_min(BLOCK_ROWS, n - first));
        batch.times = zeros;
        batch.inputs = job->features + first * job->feature_count;
        batch.outputs = zeros + BLOCK_ROWS;
        SBI_TRY(sbi_instance_evaluate_all(job->context, l->members, &batch));
        for (int64_t i = 0; i < batch.rows; i++) {
            const float *target = job->candidate->targets + (first + i) * (d + 1);
            sbi_law_t law;
            sbi_read_law(&l->head, batch.outputs + i * width, &law);
            if (target[d] == 0)
                l->largest_radius = fmax(l->largest_radius, sbi_law_radius(&law, target, zeros));
        }
    }
    return SBDM_OK;
}

static sbdm_status_t learn(job_t *job) {
    SBI_TRY(write_features(job));
    for (sbi_warp_scale_t scale = 0; scale < SBI_SCALES; scale++)
        SBI_TRY(prepare_candidate(job, scale));
    if (job->candidates->likelihood->head.dimension == 0)
        return SBDM_OK;
    SBI_TRY(choose_scale(job));
    sbi_likelihood_t *l = job->candidate->likelihood;
    SBI_TRY(train_members(job, l));
    return find_largest_radius(job, l);
}

sbdm_status_t sbi_learn_likelihood(sbdm_context_t *context, const sbi_simulations_t *simulations,
                                   const double shares[2], sbi_inference_t *fit) {
    job_t job = {context, simulations, fit, .shares = shares};
    sbi_phases_begin(context, &job.phases, 0, SBI_NEGLIGIBLE_SHARE);
    const sbdm_status_t status = sbi_phases_end(context, &job.phases, learn(&job));
    for (candidate_t *c = job.candidates; c < job.candidates + SBI_SCALES; c++) {
        if (status == SBDM_OK && c == job.candidate)
            fit->likelihood = c->likelihood;
        else
            sbi_likelihood_destroy(c->likelihood);
    }
    return status;
}
