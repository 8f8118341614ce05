/* Measures the score energy, and the score's error against a reference, on noised data. */
#ifndef SBI_SCORE_JUDGE_ENERGY_H
#define SBI_SCORE_JUDGE_ENERGY_H

#include "score/evaluator.h"

#include <sbdm/budget.h>

/* The caller sets all but the results. */
typedef struct {
    const sbdm_model_t *model;
    const sbdm_model_t *reference; /* or NULL */
    /* In place of a reference: the true log-density of each row. The errors are then δ² − e, which
     * denoising measures without the true score. */
    const double *log_densities;
    const sbdm_input_t *data;
    const sbdm_input_t *condition;
    uint64_t seed;
    int64_t draws;
    int64_t count;
    const double *times;
    /* The standard error is that of Σ energy_weights · e + error_weights · δ², and of
     * entropy_weight · H. */
    double entropy_weight;
    const double *energy_weights;
    const double *error_weights;

    double *energies; /* the reference's, if there is one */
    double *errors;   /* δ², or 0 */
    double entropy;   /* H, from the log-densities */
    double standard_error;
} sbi_survey_t;

/* The same noise serves every time, so the differences between times are smooth. The results are
 * in scratch, which the caller gives back. */
sbdm_status_t sbi_survey(sbdm_context_t *context, sbi_survey_t *survey);

#endif
