/* Measures the score energy, and the score's error against a reference, on noised data. */
#ifndef SBI_SCORE_ENERGY_H
#define SBI_SCORE_ENERGY_H

#include "score/evaluator.h"

/* Rows that training has not seen, and what is known of their true law. */
typedef struct {
    const sbi_evaluator_t *evaluator; /* tiled for all of them */
    const sbi_evaluator_t *reference; /* the true score, tiled alike; or NULL */
    /* In place of that, the true density. The errors are then δ² − e, which denoising measures
     * without the true score. */
    bool has_density;
    int64_t rows;
    uint64_t seed;
    int64_t draws;
    const void *owner;
    /* Gives a tile to both evaluators, and writes its points. With a density, it also writes the
     * log of that over the standard normal's. It runs as a task. */
    sbdm_status_t (*read)(const void *owner, int worker, int64_t first, int64_t rows, float *points,
                          double *log_ratios);
} sbi_test_set_t;

/* The caller sets all but the results. */
typedef struct {
    const sbi_test_set_t *set;
    int64_t count;
    const double *times;
    /* The standard error is that of Σ energy_weights · e + error_weights · δ², and of
     * entropy_weight · H. */
    double entropy_weight;
    const double *energy_weights;
    const double *error_weights;

    double *energies; /* the reference's, if there is one */
    double *errors;   /* δ², or 0 */
    double entropy;   /* H, from the density */
    double standard_error;
} sbi_survey_t;

/* The same noise serves every time, so the differences between times are smooth. The results are
 * in scratch, which the caller gives back. */
sbdm_status_t sbi_survey(sbdm_context_t *context, sbi_survey_t *survey);

#endif
