/* sbdm_posterior_t: the law of a simulator's parameters θ given its outputs x, learned from
 * simulations.
 *
 * There are two routes. A conditional diffusion learns θ from x. A network also learns the
 * likelihood of x given θ, which tempering joins with the prior. A fit trains both, and keeps the
 * one that gives held-out simulations' parameters the higher density. */
#ifndef SBDM_POSTERIOR_H
#define SBDM_POSTERIOR_H

#include <sbdm/calibration.h>
#include <sbdm/tempering.h>

SBDM_BEGIN_DECLS

typedef struct sbdm_posterior sbdm_posterior_t;

typedef enum sbdm_route {
    SBDM_ROUTE_CHOSEN = 0, /* by the fit */
    SBDM_ROUTE_DIFFUSION = 1,
    SBDM_ROUTE_LIKELIHOOD = 2
} sbdm_route_t;

/* The posterior copies what these point to. */
typedef struct sbdm_posterior_options {
    size_t size;
    /* For the diffusion, whose columns are the parameters and whose condition is the outputs. Its
     * bounds serve the likelihood too, as does an approximator with SBDM_ABILITY_ANY_SHAPE. */
    const sbdm_model_options_t *model;
    /* Minus the log-density of the prior, up to a constant; its gradients are not read. The
     * simulations may then come from any law that covers it. With NULL, the prior is the law of
     * their parameters. The posterior borrows its `user`. */
    const sbdm_potential_t *prior;
    sbdm_route_t route; /* for single observations; by default, the fit chooses */
    int32_t reserved;
} sbdm_posterior_options_t;

SBDM_API void sbdm_posterior_options_init(sbdm_posterior_options_t *options, size_t size);

/* An empty posterior, to be fitted. The caller owns *posterior, which is NULL after a failure. */
SBDM_API sbdm_status_t sbdm_posterior_create(sbdm_context_t *context,
                                             const sbdm_posterior_options_t *options,
                                             sbdm_posterior_t **posterior);

/* Accepts NULL. */
SBDM_API void sbdm_posterior_destroy(sbdm_posterior_t *posterior);

/* Learns from a row of `outputs` for each row of `parameters`, in place of any earlier fit. A
 * simulation has failed if any of its outputs is not finite. The first `prior_rows` were drawn from
 * the prior, and 0 is all. The rest are later rounds, from any laws.
 * A budget in seconds covers the whole fit, and one in steps each training. It fails as a model's
 * fit does. After SBDM_CANCELLED it holds the diffusion alone, if that had begun to train. */
SBDM_API sbdm_status_t sbdm_posterior_fit(sbdm_context_t *context, sbdm_posterior_t *posterior,
                                          const sbdm_input_t *parameters,
                                          const sbdm_input_t *outputs, int64_t prior_rows,
                                          const sbdm_training_options_t *options);

typedef enum sbdm_route_reason {
    SBDM_REASON_HELD_OUT = 0, /* the likelihood is taken if its gain is positive */
    SBDM_REASON_ASKED = 1,
    /* Too few simulations are held out, or a parameter has point masses or follows from others. */
    SBDM_REASON_NOT_COMPARABLE = 2,
    /* The fit was cancelled, no column varies, or there are over 512 outputs. Trials, failed
     * observations and the evidence then give SBDM_UNSUPPORTED. */
    SBDM_REASON_NO_LIKELIHOOD = 3
} sbdm_route_reason_t;

typedef struct sbdm_posterior_figures {
    size_t size;
    sbdm_route_t route;
    sbdm_route_reason_t reason;
    /* The likelihood route's mean log-density at held-out parameters, less the diffusion's, and its
     * standard error. They are NaN if the routes were not compared. */
    double gain;
    double gain_error;
    int64_t simulations;
    int64_t failed;
    int64_t prior_components; /* of the Gaussian mixture over the parameters' normal scores */
    int64_t likelihood_components;
} sbdm_posterior_report_t;

/* This and the calls below fail with SBDM_NOT_READY before a fit. */
SBDM_API sbdm_status_t sbdm_posterior_report(sbdm_context_t *context,
                                             const sbdm_posterior_t *posterior,
                                             sbdm_posterior_report_t *report);

/* The diffusion, for its widths, reports and headings. It is the posterior's, lasts until the next
 * fit, and must not be trained. It is NULL before a fit, and for NULL. */
SBDM_API sbdm_model_t *sbdm_posterior_model(const sbdm_posterior_t *posterior);

typedef struct sbdm_inference_options {
    size_t size;
    uint64_t seed;        /* default SBDM_SEED_NEXT */
    int64_t first_sample; /* the index of the first draw, in a job that is split by observation */
    /* The rows that make one observation, as independent trials at the same parameters; 0 is 1.
     * More than one, or one that failed, takes the likelihood's route. */
    int64_t trials;
    int64_t particles; /* for tempering; 0 is 1,536, or 256 in a calibration */
    /* Non-zero has sampling draw wider than the posterior, within the prior, for a next round. */
    int32_t proposal;
    int32_t accept_outliers; /* non-zero answers for an observation that no parameter explains */
    /* If given, gets each observation's log-density under the prior and the learned likelihood. */
    const sbdm_output_t *log_evidence;
    int64_t explicit_zeros; /* set by _init; without it, every 0 above is the default */
} sbdm_inference_options_t;

SBDM_API void sbdm_inference_options_init(sbdm_inference_options_t *options, size_t size);

/* Fills `samples` with an equal run of draws for each observation. It refuses one that no parameter
 * explains, and otherwise fails as a model's sampling or as tempering does. */
SBDM_API sbdm_status_t sbdm_posterior_sample(sbdm_context_t *context,
                                             const sbdm_posterior_t *posterior,
                                             const sbdm_input_t *observations,
                                             const sbdm_inference_options_t *options,
                                             const sbdm_output_t *samples);

/* For an equal run of `parameters` for each observation. On the likelihood's route, a run shares
 * the error of one estimated evidence, about 0.1. Fails likewise. */
SBDM_API sbdm_status_t sbdm_posterior_log_density(sbdm_context_t *context,
                                                  const sbdm_posterior_t *posterior,
                                                  const sbdm_input_t *parameters,
                                                  const sbdm_input_t *observations,
                                                  const sbdm_inference_options_t *options,
                                                  const sbdm_output_t *log_density);

/* As sbdm_model_calibration, with one observation for each row of `truths`. */
SBDM_API sbdm_status_t sbdm_posterior_calibration(
    sbdm_context_t *context, const sbdm_posterior_t *posterior, const sbdm_input_t *truths,
    const sbdm_input_t *observations, int64_t draws, const sbdm_inference_options_t *options,
    const sbdm_output_t *ranks, sbdm_calibration_t *calibration);

SBDM_END_DECLS

#endif
