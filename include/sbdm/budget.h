/* Where the exponential scheme's error comes from. On any grid from the horizon T,
 *
 *     KL(data | output) ≤ e^{−2T} H  +  ½ Σ h_k δ_k²  +  ½ Σ h_k (e_{k+1} − e_k)
 *                          start          score          time steps
 *
 * in the model's own units. H is KL(data | γ), δ_k² is the mean squared error of the relative score
 * r at step k, and e = E|r|² is the score energy. The bound is for the data noised to the grid's
 * end. A grid that ends at 0 counts as ending at the model's last_time.
 *
 * All calls take held-out data, with a condition as sbdm_model_sample does, and fail as it does. */
#ifndef SBDM_BUDGET_H
#define SBDM_BUDGET_H

#include <sbdm/model.h>

SBDM_BEGIN_DECLS

typedef struct sbdm_budget_options {
    size_t size;
    uint64_t seed; /* of the noise on the rows; default 0 */
    int64_t draws; /* noised points at each time, at least one for each row; default 4096 */
    /* The true score in the data's own units, as a pretrained approximator. */
    const sbdm_approximator_t *reference;
    /* For the planner without a reference: δ² at every time. −1, the default, is unknown. */
    double score_error;
    int64_t explicit_zeros; /* set by _init; without it, every 0 above is the default */
    /* Unless NULL, the planner sets the scheme and grid here to those that its bound covers. They
     * borrow its `times`. The caller has called _init, and the other fields are kept. */
    sbdm_sample_options_t *sampling;
    sbdm_form_t reference_form; /* of what `reference` returns; 0 is the relative score */
    int32_t reserved;
} sbdm_budget_options_t;

SBDM_API void sbdm_budget_options_init(sbdm_budget_options_t *options, size_t size);

typedef enum sbdm_basis {
    /* Energies come from the model's score, so all is an estimate, without the score term. */
    SBDM_BASIS_MODEL = 1,
    SBDM_BASIS_GIVEN_ERROR = 2, /* the same, with the score term from `score_error` */
    SBDM_BASIS_REFERENCE = 3,   /* a guarantee, up to `standard_error` */
    /* A reference for a model with units of its own, in which only its density is known. That gives
     * H, and the score term as an integral over all times. The energies are the model's. */
    SBDM_BASIS_DENSITY = 4
} sbdm_basis_t;

typedef struct sbdm_budget {
    size_t size;
    sbdm_basis_t basis;
    int32_t reserved;
    int64_t steps;
    double horizon;
    double end_time;
    double entropy;            /* H, as a quarter of the integral of e */
    double fisher_information; /* I, a quarter of e at end_time */
    double start_term;
    double score_term; /* NaN if unknown */
    double steps_term;
    double known_total;    /* the terms that are known; it is the bound only if all three are */
    double standard_error; /* of that total, from the finite data and noise; NaN in a plan */
    double total;          /* the bound: `known_total`, or +∞ if the score term is unknown */
    /* Apart from the bound: the default sampler's steps, and how far its samples end from those of
     * a far finer grid. That is a root mean square, in units of the law's local spread. */
    int64_t default_steps;
    double default_error;
} sbdm_budget_t;

/* The budget of a grid of decreasing noising times. `energies` gets e at each, or is NULL. */
SBDM_API sbdm_status_t sbdm_model_error_budget(
    sbdm_context_t *context, const sbdm_model_t *model, const sbdm_input_t *data,
    const sbdm_input_t *condition, const double *times, int64_t time_count,
    const sbdm_budget_options_t *options, const sbdm_output_t *energies, sbdm_budget_t *budget);

/* Writes the step_count + 1 times, from the model's horizon to 0, with the least term for the time
 * steps: the energy grid. */
SBDM_API sbdm_status_t sbdm_model_energy_grid(sbdm_context_t *context, const sbdm_model_t *model,
                                              const sbdm_input_t *data,
                                              const sbdm_input_t *condition, int64_t step_count,
                                              const sbdm_budget_options_t *options, double *times);

/* Finds the horizon, within the model's, and the grid that bring `total` under the target in the
 * fewest steps. `times` has room for max_steps + 1, and gets budget->steps + 1, down to last_time.
 * Fails with SBDM_INFEASIBLE if no such grid can, and says which term is why. If the score term is
 * unknown, it writes the plan for the other two, and returns SBDM_NOT_CONVERGED. */
SBDM_API sbdm_status_t sbdm_model_plan_grid(sbdm_context_t *context, const sbdm_model_t *model,
                                            const sbdm_input_t *data, const sbdm_input_t *condition,
                                            double target_kl, int64_t max_steps,
                                            const sbdm_budget_options_t *options, double *times,
                                            sbdm_budget_t *budget);

SBDM_END_DECLS

#endif
