#include "train/policy.h"

#include "approx/capacity.h"

enum {
    /* Examples grow as the root of the rows: 140 epochs of 10,000 rows, and 14 of a million. */
    EXAMPLES_PER_ROOT_ROW = 14000,
    LEAST_ROWS = 1000, /* fewer have as much to learn, but stop early */
    MOST_ROWS = 1000000,
    ENDLESS_ROWS = 30000,
    FIRST_ORDER_FACTOR = 3, /* of the examples */
    /* Batches grow with the examples, which spreads a second-order step's cost and gives more
     * threads work. */
    LEAST_BATCH = 256,
    MOST_BATCH = 1024,
    LEAST_STEPS = 2000,
    MOST_USEFUL_THREADS = 16,

    /* A loss is a mean over values, so wide examples need to be fewer for the same precision. */
    VALIDATION_VALUES = 1 << 21,
    LEAST_VALIDATION_EXAMPLES = 128,
    MOST_VALIDATION_EXAMPLES = 8192,

    LEAST_PATIENCE = 500, /* steps: a network can take hundreds to leave its start */
    /* Overfitting can set in at any scale, so checkpoints are this share of the steps so far apart,
     * as far as the limits below allow. */
    INTERVALS_SO_FAR = 5,
    LEAST_CHECKPOINTS = 16, /* over a budget */
    MOST_CHECKPOINTS = 60,
    LEAST_INTERVAL = 25, /* steps */
    AMPLE_INTERVAL = 400,
};

/* Weights times examples that a thread trains in a second, with AVX2. It only sizes the network for
 * a budget in seconds, as its root, so a faster machine loses little. */
static const double THREAD_SPEED = 7e9;

/* One-hot inputs are learned by heart sooner, so a run with many is up to a third shorter. */
static const double HASTE_PER_INDICATOR = 0.01, MOST_HASTE = 0.5;

/* A loss can stand still only because the learning rate is high. So when patience runs out, the
 * schedule is first run to its end, within this share of the budget. */
static const double COOL_DOWN = 0.15;

/* The standard errors that prove a gain are the first, plus the second over the degrees of freedom:
 * about Student's 97.5% point. */
static const double PROOF_ERRORS = 2, FEW_ROWS_ERRORS = 5;

/* Held-out rows favour some early checkpoint by chance. A later one is better trained, so it is
 * kept unless it is worse than the least by this many standard errors. A small table is learned by
 * heart well within those, so the allowance falls in proportion below that many held-out rows. */
static const double CHANCE_ERRORS = 2, AMPLE_ROWS = 500;

static double examples_for(sbi_problem_t p, double seconds, bool second_order) {
    const double speed = THREAD_SPEED * (double)sbi_min(p.threads, MOST_USEFUL_THREADS);
    if (seconds > 0)
        return sqrt(SBI_EXAMPLES_PER_WEIGHT * p.noise * seconds * speed);
    const int64_t rows = p.rows ? sbi_clamp(p.rows, LEAST_ROWS, MOST_ROWS) : ENDLESS_ROWS;
    return p.length * EXAMPLES_PER_ROOT_ROW * sqrt((double)rows) *
           (second_order ? 1 : FIRST_ORDER_FACTOR);
}

sbdm_shape_t sbi_size_run(sbi_problem_t p, const sbdm_training_options_t *o, sbdm_shape_t shape) {
    shape.batch_rows = o->batch_rows ? o->batch_rows : LEAST_BATCH;
    const bool second_order =
        p.abilities & SBDM_ABILITY_SECOND_ORDER && shape.batch_rows >= SBI_LEAST_SECOND_ORDER_BATCH;
    p.length /= 1 + fmin(MOST_HASTE, HASTE_PER_INDICATOR * (double)shape.indicators);
    const double examples = examples_for(p, o->seconds, second_order);
    while (second_order && o->batch_rows == 0 && shape.batch_rows < MOST_BATCH &&
           examples / (2 * (double)shape.batch_rows) >= LEAST_STEPS)
        shape.batch_rows *= 2;
    shape.steps = (int64_t)ceil(examples / (double)shape.batch_rows);
    if (o->steps > 0)
        shape.steps = o->seconds > 0 ? sbi_min(o->steps, shape.steps) : o->steps;
    shape.weights = (int64_t)ceil(
        sbi_useful_weights((double)shape.steps * (double)shape.batch_rows / p.noise, p.rows));
    return shape;
}

int64_t sbi_validation_examples(const sbdm_shape_t *shape) {
    return sbi_clamp(VALIDATION_VALUES / shape->outputs / 2 * 2, LEAST_VALIDATION_EXAMPLES,
                     MOST_VALIDATION_EXAMPLES);
}

double sbi_share_spent(const sbi_history_t *h) {
    const double by_time = h->seconds_budget > 0 ? h->seconds / h->seconds_budget : 0,
                 by_steps = h->step_budget ? (double)h->steps / (double)h->step_budget : 0;
    const double spent = fmax(by_time, by_steps), from = h->cooling_from;
    return fmin(1, from > 0 ? from + (spent - from) * (1 - from) / COOL_DOWN : spent);
}

bool sbi_checkpoint_is_due(const sbi_history_t *h) {
    const int64_t steps = h->steps - h->checkpoint_step;
    const double share = sbi_share_spent(h) - h->checkpoint_share;
    if (steps < LEAST_INTERVAL || (steps < AMPLE_INTERVAL && share * MOST_CHECKPOINTS < 1))
        return false;
    return steps * INTERVALS_SO_FAR >= h->checkpoint_step || share * LEAST_CHECKPOINTS >= 1;
}

bool sbi_starts_cooling(const sbi_history_t *h) {
    const double spent = sbi_share_spent(h);
    return h->cooling_from == 0 && spent < 1 - COOL_DOWN && spent - h->best_share > h->patience &&
           h->steps > LEAST_PATIENCE;
}

sbdm_stop_t sbi_reason_to_stop(const sbi_history_t *h) {
    return h->cooling_from > 0          ? SBDM_STOP_NO_IMPROVEMENT
           : h->steps == h->step_budget ? SBDM_STOP_STEPS
                                        : SBDM_STOP_SECONDS;
}

static bool proves_gain(const sbi_checkpoint_t *c) {
    return c->rows > 1 &&
           -c->from_first.change > (PROOF_ERRORS + FEW_ROWS_ERRORS / (double)(c->rows - 1)) *
                                       c->from_first.standard_error;
}

bool sbi_keeps(const sbi_checkpoint_t *c) {
    const double errors =
        CHANCE_ERRORS * (c->must_learn ? 1 : fmin(1, (double)c->rows / AMPLE_ROWS));
    return c->from_least.change < errors * c->from_least.standard_error &&
           (!c->must_prove_gain || proves_gain(c));
}
