/* Integrators over any field. A time grid and a scheme give a table of steps
 *
 *     X ← state · X + field · v + previous_field · v′ + noise · Z
 *
 * where v is the field at X, v′ is its value a step earlier, and Z is standard normal. */
#ifndef SBDM_SAMPLER_H
#define SBDM_SAMPLER_H

#include <sbdm/process.h>

SBDM_BEGIN_DECLS

typedef struct sbdm_step {
    double time; /* at which the field is evaluated */
    double state;
    double field;
    double previous_field; /* 0 in the first step */
    double noise;
} sbdm_step_t;

/* Grids of noising times t, which fall from a horizon to 0. The noise level is ς = √(e^{2t} − 1).
 */
typedef enum sbdm_grid {
    /* The energy grid for a fitted model's exponential scheme, and otherwise by noise level. */
    SBDM_GRID_DEFAULT = 0,
    SBDM_GRID_NOISE_LEVEL = 1, /* uniform in ς^{1/7} down to `last_time`, then one step to 0 */
    SBDM_GRID_UNIFORM = 2      /* uniform in t; ignores `last_time` */
} sbdm_grid_t;

/* Writes step_count + 1 times. The horizon is at most 40. */
SBDM_API sbdm_status_t sbdm_time_grid(sbdm_context_t *context, sbdm_grid_t grid, double horizon,
                                      double last_time, int64_t step_count, double *times);

/* Ways to undo the Ornstein–Uhlenbeck process. In each, the field is the relative score
 * r = 2∇log(p_t/γ), where γ is the standard normal. As in any struct, 0 stands for the default. */
typedef enum sbdm_scheme {
    /* Second order, with one evaluation a step. A last step to time 0 returns E[X_0 | X_t]. */
    SBDM_SCHEME_SECOND_ORDER_SDE = 5,
    SBDM_SCHEME_SECOND_ORDER_ODE = 1, /* the probability flow, with no noise */
    /* First order, on dX = (−X + r) dt + √2 dB. */
    SBDM_SCHEME_EXPONENTIAL = 2, /* freezes r over a step, and solves the rest exactly */
    SBDM_SCHEME_EULER_MARUYAMA = 3,
    /* The second-order SDE, unless a model has a sampler of its own and nothing else is named. */
    SBDM_SCHEME_DEFAULT = 4
} sbdm_scheme_t;

/* Writes time_count − 1 steps for decreasing noising times, from at most 40 to at least 0. */
SBDM_API sbdm_status_t sbdm_score_steps(sbdm_context_t *context, sbdm_scheme_t scheme,
                                        const double *times, int64_t time_count,
                                        sbdm_step_t *steps);

/* Writes time_count − 1 Euler–Maruyama steps of dX = v dt + σ dB for increasing times. */
SBDM_API sbdm_status_t sbdm_drift_steps(sbdm_context_t *context, double sigma, const double *times,
                                        int64_t time_count, sbdm_step_t *steps);

typedef struct sbdm_field_batch {
    size_t size;
    int64_t first_row; /* where the batch starts among this call's samples */
    int64_t rows;
    int64_t columns;
    double time;
    const float *points; /* rows × columns, contiguous */
    float *values;       /* likewise, to be written */
} sbdm_field_batch_t;

typedef struct sbdm_field {
    size_t size;
    /* Any status but SBDM_OK ends the run with that status. */
    sbdm_status_t (*evaluate)(void *user, const sbdm_field_batch_t *batch);
    void *user;
    int32_t concurrent; /* non-zero lets the context's threads call it at once */
    int32_t reserved;
} sbdm_field_t;

typedef struct sbdm_sampler_options {
    size_t size;
    uint64_t seed;        /* default SBDM_SEED_NEXT */
    int64_t first_sample; /* the index of the first row, in a job that is split */
    sbdm_keep_t keep;     /* a path has step_count + 1 rows */
    int32_t reserved;
    int64_t explicit_zeros; /* set by _init; without it, every 0 above is the default */
} sbdm_sampler_options_t;

SBDM_API void sbdm_field_init(sbdm_field_t *field, size_t size);
SBDM_API void sbdm_sampler_options_init(sbdm_sampler_options_t *options, size_t size);

/* Takes the steps from each row of `start`, or from standard normal noise if it is NULL. The state
 * is float32, so take any large offset out first. There are fewer than 2^24 steps.
 * Fails with SBDM_NOT_FINITE if a sample diverges, SBDM_CANCELLED, or the field's status. */
SBDM_API sbdm_status_t sbdm_sampler_run(sbdm_context_t *context, const sbdm_field_t *field,
                                        const sbdm_step_t *steps, int64_t step_count,
                                        const sbdm_input_t *start,
                                        const sbdm_sampler_options_t *options,
                                        const sbdm_output_t *result);

SBDM_END_DECLS

#endif
