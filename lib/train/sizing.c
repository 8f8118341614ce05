#include "train/sizing.h"

#include "approx/network.h"

enum {
    /* Examples grow as the root of the rows: 140 epochs of 10,000 rows, and 14 of a million. */
    EXAMPLES_PER_ROOT_ROW = 14000,
    LEAST_ROWS = 1000, /* fewer have as much to learn, but stop early */
    MOST_ROWS = 1000000,
    ENDLESS_ROWS = 30000,
    FIRST_ORDER_FACTOR = 3, /* of the examples, without SOAP */
    /* Batches grow with the examples, which spreads SOAP's cost and gives more threads work. */
    LEAST_BATCH = 256,
    MOST_BATCH = 1024,
    LEAST_STEPS = 2000,
    MOST_USEFUL_THREADS = 16,
};

/* Weights times examples that a thread trains in a second, with AVX2. It only sizes the network for
 * a budget in seconds, as its root, so a faster machine loses little. */
static const double THREAD_PACE = 7e9;

/* With one-hot inputs a network has learned what it can, and starts to memorise, sooner. */
static const double HASTE_PER_INDICATOR = 0.01, MOST_HASTE = 0.5;

double sbi_default_examples(const sbdm_shape_t *shape) {
    const int64_t rows = shape->training_rows ? shape->training_rows : ENDLESS_ROWS;
    const double haste = fmin(MOST_HASTE, HASTE_PER_INDICATOR * (double)shape->indicators);
    return EXAMPLES_PER_ROOT_ROW * sqrt((double)sbi_clamp(rows, LEAST_ROWS, MOST_ROWS)) /
           (1 + haste);
}

sbdm_shape_t sbi_size_training(const sbdm_context_t *context,
                               const sbdm_training_options_t *options,
                               const sbdm_network_options_t *network, double share,
                               sbdm_shape_t shape) {
    shape.batch_rows = options->batch_rows ? options->batch_rows : LEAST_BATCH;
    const bool soap = network && sbi_choose_optimizer(network->optimizer, shape.batch_rows) ==
                                     SBDM_OPTIMIZER_SOAP;
    const double pace = THREAD_PACE * (double)sbi_min(context->threads, MOST_USEFUL_THREADS);
    const double examples =
        options->seconds > 0
            ? sqrt(SBI_EXAMPLES_PER_WEIGHT * options->seconds * pace)
            : share * sbi_default_examples(&shape) * (soap ? 1 : FIRST_ORDER_FACTOR);
    while (soap && options->batch_rows == 0 && shape.batch_rows < MOST_BATCH &&
           examples / (2 * (double)shape.batch_rows) >= LEAST_STEPS)
        shape.batch_rows *= 2;
    shape.steps = (int64_t)ceil(examples / (double)shape.batch_rows);
    if (options->steps > 0)
        shape.steps = options->seconds > 0 ? sbi_min(options->steps, shape.steps) : options->steps;
    return shape;
}
