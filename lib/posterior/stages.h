/* The stages of a posterior's fit after its diffusion. Each takes scratch, which the caller gives
 * back. */
#ifndef SBI_POSTERIOR_STAGES_H
#define SBI_POSTERIOR_STAGES_H

#include "data/split.h"
#include "posterior/posterior_private.h"

typedef struct {
    sbi_draws_t draws;
    const sbdm_input_t *outputs;
    bool *failed;              /* by row */
    sbdm_input_t successes[2]; /* the parameters and outputs of the others */
    sbi_split_t split;         /* of all the rows, without the weights */
    sbdm_training_options_t options;
    double start; /* by the clock */
} sbi_simulations_t;

/* The seconds from now until that share of the budget is spent, but at least a little. They are 0
 * without such a budget. */
double sbi_seconds_until(const sbi_simulations_t *simulations, double share);

/* Leaves the fit without a likelihood if no output varies. `shares` are where it begins and ends
 * within a budget in seconds. */
sbdm_status_t sbi_learn_likelihood(sbdm_context_t *context, const sbi_simulations_t *simulations,
                                   const double shares[2], sbi_inference_t *fit);

/* Writes the report's route, and the reason. */
sbdm_status_t sbi_choose_route(sbdm_context_t *context, const sbi_simulations_t *simulations,
                               sbi_inference_t *fit);

#endif
