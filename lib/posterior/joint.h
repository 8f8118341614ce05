/* The prior times the likelihood of one observation, in the parameters' normal scores. */
#ifndef SBI_POSTERIOR_JOINT_H
#define SBI_POSTERIOR_JOINT_H

#include "posterior/posterior_private.h"
#include "sampler/tempering.h"

typedef struct {
    int64_t trial; /* the first success in it */
    double repeats;
} sbi_trial_cell_t;

typedef struct {
    sbdm_context_t *context;
    const sbi_prior_t *prior;
    const sbi_likelihood_t *likelihood;
    sbi_path_t path;
    sbi_per_worker_t work;
    sbi_per_worker_t scratch;
    /* The observation. */
    int64_t successes;
    int64_t failures;
    float *points;
    double log_slope; /* −∞ if it is impossible */
    /* One trial on a lattice is taken at its cell's centre. Over several that error would add up,
     * so the log density is averaged over each distinct cell, as training averages it. The true
     * parameters then maximise it, even where the head cannot follow the cells' edges. */
    int64_t cell_count;
    sbi_trial_cell_t *cells; /* or NULL */
    float *nodes;            /* their points */
} sbi_joint_t;

/* For up to so many points at once, and so many trials. It must then stay where it is. Takes
 * scratch, which the caller gives back. */
sbdm_status_t sbi_joint_init(sbdm_context_t *context, const sbi_inference_t *fit, int64_t most_rows,
                             int64_t trials, sbi_joint_t *joint);

void sbi_observe(sbi_joint_t *joint, const sbdm_input_t *trials);

/* Tempers from the prior's mixture, for the run's particles and draws. Takes scratch likewise. */
sbdm_status_t sbi_temper_joint(sbi_joint_t *joint, uint64_t seed, sbi_tempered_t *run);

/* Of the observation together with each row of `parameters`, in the user's units. Takes scratch
 * likewise. */
sbdm_status_t sbi_joint_log_density(const sbi_joint_t *joint, const sbdm_input_t *parameters,
                                    double *log_densities);

/* The least, over some scores, of the farthest trial's radius. It runs on the calling thread. */
sbdm_status_t sbi_best_radius(const sbi_joint_t *joint, int64_t count, const double *scores,
                              double *radius);

#endif
