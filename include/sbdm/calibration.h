/* Simulation-based calibration (Talts et al., arXiv:1804.06788). If a model has learned the law of
 * parameters given observations, a held-out simulation's true parameter is just one more draw, and
 * its rank among the model's draws is uniform. */
#ifndef SBDM_CALIBRATION_H
#define SBDM_CALIBRATION_H

#include <sbdm/model.h>

SBDM_BEGIN_DECLS

typedef struct sbdm_calibration {
    size_t size;
    /* A column's distance is the largest gap between its ranks' law and the uniform one. */
    int64_t worst_column;
    double worst_distance;
    double p_value; /* at most the chance of so large a distance in any column, for a right model */
    /* The share of true values within the draws' central 50% and 90%. Less is overconfident. */
    double coverage_50;
    double coverage_90;
    /* The share of the true values' variance that the draws' means explain, averaged over columns.
     * A model that ignores the observation has uniform ranks too, but gets 0 here. */
    double explained;
} sbdm_calibration_t;

/* Takes `draws` samples, from 1 to 2^20, for each row of `truths` and its row of `condition`.
 * Unless it is NULL, `ranks` is like `truths`, and gets each rank as a share from 0 to 1. Ties are
 * broken at random, and a gap is above every number. Fails as sampling does. */
SBDM_API sbdm_status_t sbdm_model_calibration(sbdm_context_t *context, const sbdm_model_t *model,
                                              const sbdm_input_t *truths,
                                              const sbdm_input_t *condition, int64_t draws,
                                              const sbdm_sample_options_t *options,
                                              const sbdm_output_t *ranks,
                                              sbdm_calibration_t *calibration);

SBDM_END_DECLS

#endif
