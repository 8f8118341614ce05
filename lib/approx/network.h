/* The built-in network from inside. <sbdm/network.h> gives its formula.
 *
 * Layer 0 is the entry, layers 2b + 1 and 2b + 2 expand and project in block b, and the last is
 * the exit. */
#ifndef SBI_APPROX_NETWORK_H
#define SBI_APPROX_NETWORK_H

#include "approx/optimizer.h"
#include "core/os/threads.h"

#include <sbdm/network.h>

enum {
    SBI_TIME_FEATURES = 10,
    SBI_MAX_BATCH_ROWS = 1 << 20,
};

/* A layer's output is a sum over these sources, in this order. */
typedef enum {
    SBI_FROM_TIME,
    SBI_FROM_CONDITION,
    SBI_FROM_BELOW,
    SBI_SOURCES
} sbi_source_t;

/* See network_fold.h. Whatever changes the average clears `current`. */
typedef struct {
    sbi_weights_t weights;
    float *values;
    atomic_bool current;
    sbi_mutex_t lock;
} sbi_fold_t;

typedef struct {
    int64_t steps;  /* since `budget_spent` last fell */
    int64_t unused; /* saved states have room for it */
    double budget_spent;
} sbi_network_age_t;

typedef struct {
    sbi_arena_t memory;
    const sbi_kernels_t *kernels;
    sbdm_shape_t shape;
    sbdm_network_options_t options; /* with every choice made */
    int layers;
    sbi_weights_t *matrices; /* by layer, with its sources one under another */
    /* Those parts, which have no rows where they are absent. */
    sbi_weights_t (*weights)[SBI_SOURCES];
    sbi_optimizer_t optimizer; /* holds the parameters */
    sbi_fold_t *fold;
    sbi_network_age_t age;
} sbi_network_t;

/* Copies and checks a user's options, which may be NULL. */
sbdm_status_t sbi_read_network_options(sbdm_context_t *context, const sbdm_network_options_t *given,
                                       sbdm_network_options_t *options);

/* Makes the choices that the options leave open. */
sbdm_network_options_t sbi_choose_network(sbdm_network_options_t options,
                                          const sbdm_shape_t *shape);

/* The size of one matrix, for options with every choice made. */
sbi_weights_t sbi_network_matrix(const sbdm_network_options_t *options, const sbdm_shape_t *shape,
                                 int layer, sbi_source_t source);

/* The number of weights, likewise. */
int64_t sbi_network_weight_count(const sbdm_network_options_t *options, const sbdm_shape_t *shape);

/* What a network has learned is its averaged weights: every layer's matrix, as unpadded rows. A new
 * network that imports them gives the same outputs, and would train on from there. */
void sbi_network_export(const sbi_network_t *network, float *weights);
void sbi_network_import(sbi_network_t *network, const float *weights);

/* Forgets all but the average, as if that had just been imported. */
void sbi_network_restart(sbi_network_t *network);

/* Copies a caller's batch. Returns whether it has this network's widths and its inputs. */
bool sbi_network_read_batch(const sbi_network_t *network, const sbdm_batch_t *given,
                            sbdm_batch_t *batch);

/* The vtable's slots. */
sbdm_status_t sbi_network_create(sbdm_context_t *context, void *user, const sbdm_shape_t *given,
                                 void **instance);
void sbi_network_destroy(void *instance);
sbdm_status_t sbi_network_scratch_size(const void *instance, int64_t rows, size_t *bytes);
sbdm_status_t sbi_network_evaluate(const void *instance, const sbdm_batch_t *batch);
sbdm_status_t sbi_network_input_gradient(const void *instance, const sbdm_batch_t *batch);
sbdm_status_t sbi_network_train_step(sbdm_context_t *context, void *instance,
                                     const sbdm_batch_t *given, double *loss);
sbdm_status_t sbi_network_state_size(const void *instance, size_t *bytes);
sbdm_status_t sbi_network_save(const void *instance, void *state, size_t bytes);
sbdm_status_t sbi_network_load(void *instance, const void *state, size_t bytes);

#endif
