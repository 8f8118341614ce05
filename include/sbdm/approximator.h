/* The interface between the methods and whatever learns for them.
 *
 * An approximator maps (time, input, condition) to a vector, and learns from regression targets.
 * It knows no process. The vtable is a class: the shape is known only when a fit starts. */
#ifndef SBDM_APPROXIMATOR_H
#define SBDM_APPROXIMATOR_H

#include <sbdm/context.h>

SBDM_BEGIN_DECLS

typedef struct sbdm_shape {
    size_t size;
    int64_t inputs;
    int64_t conditions; /* may be 0 */
    int64_t outputs;
    int64_t batch_rows;    /* the most rows that a training step will bring */
    int64_t training_rows; /* the size of the data set, as a hint for regularisation; 0: endless */
    uint64_t seed;
    int64_t indicators; /* how many inputs are one-hot, which makes rows easy to learn by heart */
    int64_t steps;      /* about how many training will take, as a hint for size; 0: unknown */
    /* More hints for size, which stay the same when training is resumed or a file is loaded. */
    int64_t weights; /* about how many the training can fit well; 0: unknown */
    int64_t rank;    /* how many of the outputs can vary independently; 0: unknown */
} sbdm_shape_t;

/* All arrays are contiguous float32 rows, and are valid during the call only. */
typedef struct sbdm_batch {
    size_t size;
    int64_t rows;
    int64_t input_columns;
    int64_t condition_columns;
    int64_t output_columns;
    const float *times;      /* one for each row */
    const float *inputs;     /* rows × input_columns */
    const float *conditions; /* rows × condition_columns, or NULL */
    float *outputs;          /* what evaluate and input_gradient write; train_step gets NULL */
    void *scratch;           /* scratch_size bytes for this call alone, aligned to 64 */

    /* train_step: the loss is the mean over all elements of weight · (output − target)². */
    const float *targets;   /* rows × output_columns */
    const float *weights;   /* rows × weight_columns */
    int64_t weight_columns; /* 0: no weights; 1: by row; output_columns: by element */
    double budget_spent;    /* from 0 to 1 over a fit, for a schedule */

    /* input_gradient */
    const float *cotangents; /* rows × output_columns */
    float *input_gradients;  /* rows × input_columns */

    /* train_step: if given, the loss is the mean of this over the rows, in place of squares. It
     * gets one row of each array, and replaces the outputs with its gradient in them. Many threads
     * may call it at once. The library gives it with SBDM_ABILITY_ROW_LOSS only. */
    float (*row_loss)(const void *loss_user, const float *targets, const float *weights,
                      float *outputs);
    const void *loss_user;

    sbdm_context_t *context; /* of the running call, for sbdm_context_fail alone; may be NULL */
    /* Non-zero if products may be in bfloat16, as in training; never for a density. */
    int64_t rough;
    /* input_gradient: non-zero if the last call with this scratch was to the same slot, and only
     * the cotangents differ, so that its forward pass can serve again. The library sets it with
     * SBDM_ABILITY_SAME_INPUTS only. */
    int64_t same_inputs;
} sbdm_batch_t;

/* What a class can do beyond regression on a plain shape. With all of them, it is used exactly as
 * the built-in network is. */
typedef enum sbdm_ability {
    /* `create` takes any widths, and the inputs and outputs may mean anything. Such a class gets
     * Fourier features, a model's discrete states, and both directions of a bridge. */
    SBDM_ABILITY_ANY_SHAPE = 1,
    /* It follows a batch's `row_loss`. Otherwise that loss comes as weighted targets with the same
     * gradient, at the cost of one more evaluation a step. */
    SBDM_ABILITY_ROW_LOSS = 2,
    SBDM_ABILITY_SAME_INPUTS = 4, /* it wants to be told of a batch's `same_inputs` */
    SBDM_ABILITY_SECOND_ORDER = 8 /* its optimiser does best with fewer and larger batches */
} sbdm_ability_t;

/* Only `evaluate` is required. A slot that fails returns any status but SBDM_OK, and the running
 * call ends with that status. Slots that take a context run on the calling thread. */
typedef struct sbdm_approximator {
    size_t size;
    void *user; /* passed to `create`; without `create`, it is the instance */
    /* Non-zero lets the context's threads call the const slots at once, on about a hundred rows
     * each. With 0, they run on the calling thread, on up to 1024 rows. */
    int32_t concurrent;
    int32_t reserved;

    sbdm_status_t (*evaluate)(const void *instance, const sbdm_batch_t *batch);

    sbdm_status_t (*create)(sbdm_context_t *context, void *user, const sbdm_shape_t *shape,
                            void **instance);
    void (*destroy)(void *instance); /* only for what `create` made */

    /* The scratch that the const slots need, for up to `rows` rows. Without it, none. */
    sbdm_status_t (*scratch_size)(const void *instance, int64_t rows, size_t *bytes);

    /* One update. Stores the batch's loss from before the update. */
    sbdm_status_t (*train_step)(sbdm_context_t *context, void *instance, const sbdm_batch_t *batch,
                                double *loss);

    /* Evaluates, and writes each row's cotangentᵀ · ∂output/∂input. */
    sbdm_status_t (*input_gradient)(const void *instance, const sbdm_batch_t *batch);

    /* All three or none: the whole state, as bytes that the caller owns. Without them a fit ends
     * on its last step, since it cannot go back to its best; if `create` is absent too, a failed
     * fit leaves the instance changed. */
    sbdm_status_t (*state_size)(const void *instance, size_t *bytes);
    sbdm_status_t (*save)(const void *instance, void *state, size_t bytes);
    sbdm_status_t (*load)(void *instance, const void *state, size_t bytes);

    int64_t abilities; /* a sum of sbdm_ability_t */
} sbdm_approximator_t;

/* Each sets `size` and clears the rest. */
SBDM_API void sbdm_shape_init(sbdm_shape_t *shape, size_t size);
SBDM_API void sbdm_batch_init(sbdm_batch_t *batch, size_t size);
SBDM_API void sbdm_approximator_init(sbdm_approximator_t *approximator, size_t size);

SBDM_END_DECLS

#endif
