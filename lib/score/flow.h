/* The probability-flow ODE on a tile of rows, with the integral of its divergence. */
#ifndef SBI_SCORE_FLOW_H
#define SBI_SCORE_FLOW_H

#include "score/evaluator.h"

#include <sbdm/likelihood.h>

typedef struct {
    const sbi_evaluator_t *evaluator;
    sbdm_flow_options_t options; /* with its choices made; `probes` is 0 for no divergence */
    bool exact;                  /* the probes are the axes */
    sbi_per_worker_t states;
    sbi_per_worker_t floats;
    sbi_per_worker_t clocks;
    sbi_per_worker_t origins; /* by place: where the row that arrived there was */
} sbi_flow_t;

/* Checks and completes a user's options, but for the seed. */
sbdm_status_t sbi_flow_read_options(sbdm_context_t *context, const sbdm_flow_options_t *given,
                                    int64_t dimension, bool with_divergence, sbi_flow_t *flow);

/* After that. Takes scratch, which the caller gives back. */
sbdm_status_t sbi_flow_init(const sbi_evaluator_t *evaluator, sbi_flow_t *flow);

/* A worker's rows, `sbi_flow_stride` apart: each is a point, then one integral for each probe. */
static inline double *sbi_flow_state(const sbi_flow_t *flow, int worker) {
    return sbi_worker_block(&flow->states, worker);
}

static inline int64_t sbi_flow_stride(const sbi_flow_t *flow) {
    return flow->evaluator->diffusion->dimension + flow->options.probes;
}

/* Takes the worker's state from data to noise, or back. The evaluator has begun the tile. */
sbdm_status_t sbi_flow_run(const sbi_flow_t *flow, int worker, int64_t first, int64_t rows,
                           bool to_noise);

/* The log-determinant of the part of the way to noise that is a plain scaling, for a row with
 * that many numbers. */
double sbi_flow_log_scale(const sbi_flow_t *flow, int64_t numbers);

#endif
