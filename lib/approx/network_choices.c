/* The choices that the network's options leave to its shape. The figures come from held-out losses
 * on cells, images, raw tables and posteriors, at equal time. */
#include "approx/network.h"

#include "approx/capacity.h"

enum {
    WIDTH_UNIT = 32,
    LEAST_WIDTH = 64,
    /* Depth does more for a weight than width, so only many columns take a network past this. */
    AMPLE_WIDTH = 128,
    MOST_WIDTH = 512,
    LEAST_BLOCKS = 3,
    USUAL_BLOCKS = 8,
    MOST_BLOCKS = 10,
    WIDTH_PER_BLOCK = 8,     /* at least: a narrower stream is full before the last block */
    UNKNOWN_WEIGHTS = 60000, /* if the shape has no steps */
    FULL_RATE_BATCH = 256,   /* a smaller one is noisier, as the root of its rows */
    LEAST_MEMORY_STEPS = 1000,
    MEMORY_EPOCHS = 20,
    MANY_INDICATORS = 100,
};

/* Of the weights, in one step. It binds below a few hundred rows, where more would lose real
 * dependences. */
static const double MOST_FORGETTING = 1.0 / 3;

static double affordable_weights(const sbdm_shape_t *shape) {
    if (shape->weights > 0)
        return (double)shape->weights;
    if (shape->steps == 0)
        return UNKNOWN_WEIGHTS;
    return sbi_useful_weights((double)shape->steps * (double)shape->batch_rows,
                              shape->training_rows);
}

/* The stream needs room for the numbers that it gives, with half to spare, and up to the ample
 * width for a third of the one-hot inputs. */
static int32_t width_for(const sbdm_shape_t *shape, double weights) {
    const double balanced = fmin(sqrt(weights / (2 * USUAL_BLOCKS)), AMPLE_WIDTH);
    const int64_t numbers = shape->rank ? shape->rank : shape->outputs - shape->indicators;
    const int64_t needed = sbi_max(3 * numbers / 2, sbi_min(shape->indicators / 3, AMPLE_WIDTH));
    return (int32_t)sbi_clamp(
        sbi_max(llround(balanced / WIDTH_UNIT) * WIDTH_UNIT, sbi_round_up(needed, WIDTH_UNIT)),
        LEAST_WIDTH, MOST_WIDTH);
}

static int32_t blocks_for(int64_t width, double weights) {
    const int64_t blocks = llround(fmin(weights / (double)(2 * width * width), MOST_BLOCKS));
    return (int32_t)sbi_max(sbi_min(blocks, width / WIDTH_PER_BLOCK), LEAST_BLOCKS);
}

/* The share of the weights that a step forgets. A short memory shrinks them until one large step
 * can wipe out fine structure. One-hot inputs tell rows apart and have no fine structure: with
 * many, held-out loss is least when weights last about √rows / 10 epochs. */
static double forgetting(const sbdm_shape_t *shape) {
    const double rows = (double)shape->training_rows,
                 epoch_steps = rows / (double)shape->batch_rows;
    const double share = fmin(1, (double)shape->indicators / MANY_INDICATORS);
    return fmax(1 / fmax(MEMORY_EPOCHS * epoch_steps, LEAST_MEMORY_STEPS),
                fmin(MOST_FORGETTING, share / (sqrt(rows) / 10 * epoch_steps)));
}

sbdm_network_options_t sbi_choose_network(sbdm_network_options_t o, const sbdm_shape_t *shape) {
    const double weights = affordable_weights(shape);
    if (o.width == 0)
        o.width = width_for(shape, weights);
    if (o.blocks == 0)
        o.blocks = blocks_for(o.width, weights);
    if (o.optimizer == SBDM_OPTIMIZER_DEFAULT)
        o.optimizer = shape->batch_rows < SBI_LEAST_SECOND_ORDER_BATCH ? SBDM_OPTIMIZER_ADAMW
                                                                       : SBDM_OPTIMIZER_SOAP;
    if (o.learning_rate == 0)
        o.learning_rate = sqrt(fmin(1, (double)shape->batch_rows / FULL_RATE_BATCH)) /
                          (double)sbi_max(o.width, LEAST_WIDTH);
    if (o.weight_decay < 0)
        o.weight_decay = shape->training_rows ? forgetting(shape) / o.learning_rate : 0;
    return o;
}
