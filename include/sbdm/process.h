/* Simulators of the reference processes. They compute in double precision. */
#ifndef SBDM_PROCESS_H
#define SBDM_PROCESS_H

#include <sbdm/context.h>
#include <sbdm/matrix.h>

SBDM_BEGIN_DECLS

typedef enum sbdm_transition {
    SBDM_TRANSITION_EXACT = 0, /* no error, however long the step */
    SBDM_TRANSITION_EULER_MARUYAMA = 1
} sbdm_transition_t;

typedef enum sbdm_keep {
    SBDM_KEEP_END = 0, /* one row for each sample */
    SBDM_KEEP_PATH = 1 /* one row for each sample and time, the start included, by sample first */
} sbdm_keep_t;

typedef struct sbdm_process_options {
    size_t size;
    uint64_t seed;                /* default SBDM_SEED_NEXT */
    int64_t first_sample;         /* the index of the first row, in a job that is split */
    sbdm_transition_t transition; /* how a step is taken */
    sbdm_keep_t keep;             /* the end, or the whole path */
    int64_t explicit_zeros;       /* set by _init; without it, every 0 above is the default */
} sbdm_process_options_t;

SBDM_API void sbdm_process_options_init(sbdm_process_options_t *options, size_t size);

/* Runs the Ornstein–Uhlenbeck process dX = −X dt + √2 dB through increasing `times`, from the
 * rows of `start` at times[0].
 * Fails with SBDM_NOT_FINITE if a value overflows, and with SBDM_CANCELLED. */
SBDM_API sbdm_status_t sbdm_ou_simulate(sbdm_context_t *context, const sbdm_input_t *start,
                                        const double *times, int64_t time_count,
                                        const sbdm_process_options_t *options,
                                        const sbdm_output_t *result);

/* The same for the Brownian bridge dX = (y − X)/(1 − t) dt + σ dB, which reaches the matching row y
 * of `end` at time 1. The times lie in [0, 1]. */
SBDM_API sbdm_status_t sbdm_brownian_bridge_simulate(sbdm_context_t *context,
                                                     const sbdm_input_t *start,
                                                     const sbdm_input_t *end, double sigma,
                                                     const double *times, int64_t time_count,
                                                     const sbdm_process_options_t *options,
                                                     const sbdm_output_t *result);

/* Draws the stochastic interpolant (1 − t) x + t y + σ√(t(1 − t)) Z of each pair of rows. `times`
 * has one t for each pair, or one for all. Unless it is NULL, `drifts` gets (y − X)/(1 − t), which
 * flow matching regresses. Of the options, the seed and first_sample apply.
 * Fails with SBDM_NOT_FINITE if a value overflows. */
SBDM_API sbdm_status_t sbdm_interpolant(sbdm_context_t *context, const sbdm_input_t *source,
                                        const sbdm_input_t *target, double sigma,
                                        const sbdm_input_t *times,
                                        const sbdm_process_options_t *options,
                                        const sbdm_output_t *points, const sbdm_output_t *drifts);

SBDM_END_DECLS

#endif
