/* Goes through a tile's states in one fixed order, with a pass of the approximator for each. So the
 * probability of a row is exactly that with which it is drawn. */
#ifndef SBI_DISCRETE_REVEAL_H
#define SBI_DISCRETE_REVEAL_H

#include "discrete/discrete.h"

typedef struct {
    sbdm_context_t *context;
    const sbi_discrete_t *discrete;
    sbi_per_worker_t floats;
    sbi_per_worker_t shown;
    sbi_per_worker_t scratch;
} sbi_revealer_t;

/* Takes scratch, which the caller gives back. */
sbdm_status_t sbi_revealer_init(sbdm_context_t *context, const sbi_discrete_t *discrete,
                                sbi_tiling_t tiling, sbi_revealer_t *revealer);

/* Each array has a row for each of the tile's. */
typedef struct {
    int worker;
    int64_t rows;
    const float *covariates;
    const float *conditions;
    sbi_state_t *states;
    /* A standard normal value for each state, which falls in an interval as likely as that is. */
    float *noise;
} sbi_state_tile_t;

/* Both are for tasks. The first draws the hidden states from the noise. The second goes the other
 * way: it moves the noise into the interval of each row's own state, and adds the
 * log-probabilities. */
sbdm_status_t sbi_reveal_states(const sbi_revealer_t *revealer, sbi_state_tile_t tile);
sbdm_status_t sbi_retrace_states(const sbi_revealer_t *revealer, sbi_state_tile_t tile,
                                 double *log_probabilities);

#endif
