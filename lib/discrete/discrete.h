/* The law of a row's discrete states, as a masked diffusion (Austin et al. 2021): an approximator
 * gives the probabilities of each hidden state from those that are shown.
 *
 * Its inputs are the states that are shown, and then the covariates. Its time is the share hidden.
 */
#ifndef SBI_DISCRETE_DISCRETE_H
#define SBI_DISCRETE_DISCRETE_H

#include "approx/instance.h"
#include "table/states.h"

/* State k is revealed in pass k modulo this. So with very many, several share a pass, but none that
 * are neighbours, which depend on each other most. Only functional dependencies then bind them
 * together. */
enum {
    SBI_MOST_PASSES = 64
};

typedef struct {
    sbi_states_t states;
    int64_t covariates;
    int64_t conditions;
    sbi_instance_t instance; /* absent if there are no states */
} sbi_discrete_t;

static inline int64_t sbi_pass_count(const sbi_discrete_t *d) {
    return sbi_min(d->states.count, SBI_MOST_PASSES);
}

/* Sets the widths of a shape. */
sbdm_shape_t sbi_discrete_shape(const sbi_discrete_t *discrete, sbdm_shape_t shape);

/* The outputs tilt a variable's prior: one for each value, and for an ordinal one, two more for its
 * score and the square of that. Turns the prior into probabilities. False, with the prior as it
 * was, if the outputs are not finite. */
bool sbi_tilt(const sbi_states_t *states, const sbi_variable_t *variable, const float *outputs,
              float *prior);

#endif
