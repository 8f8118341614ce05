/* A model's density and score, and its map to noise, by the probability-flow ODE dX = −½ r_t(X) dt.
 *
 * Each call takes a condition as sbdm_model_sample does, and fails as it does. */
#ifndef SBDM_LIKELIHOOD_H
#define SBDM_LIKELIHOOD_H

#include <sbdm/model.h>

SBDM_BEGIN_DECLS

typedef struct sbdm_flow_options {
    size_t size;
    uint64_t seed;        /* of the probes, and of the noise for states; default 0 */
    int64_t first_sample; /* the index of the first row, in a job that is split */
    /* The error allowed in one adaptive step, in nats or the model's units. 0 is 1e-5 for a map,
     * 1e-4 for a density, and 1e-3 beside random probes. */
    double tolerance;
    /* Random probes of the divergence, at least 2. With as many as the model has dimensions, it is
     * exact instead. 0 is exact up to 16 dimensions, and 8 probes beyond. */
    int64_t probes;
} sbdm_flow_options_t;

SBDM_API void sbdm_flow_options_init(sbdm_flow_options_t *options, size_t size);

/* Writes the log-density of each row, in the data's units. Unless it is NULL, `standard_error` gets
 * that of the probes, which is 0 if the divergence is exact. A category, a point mass or a gap adds
 * its log-probability, and a column that follows from others adds nothing. An impossible row gets
 * −∞. It uses the approximator's input_gradient, or finite differences without one. */
SBDM_API sbdm_status_t sbdm_model_log_density(sbdm_context_t *context, const sbdm_model_t *model,
                                              const sbdm_input_t *points,
                                              const sbdm_input_t *condition,
                                              const sbdm_flow_options_t *options,
                                              const sbdm_output_t *log_density,
                                              const sbdm_output_t *standard_error);

/* Writes the score at each row: the gradient of the log-density of the data noised to `time`, in
 * the data's units, as paths are. A time of 0 is the model's last_time, where a fitted score is
 * least accurate. It is 0 in a cell that is no free number. An impossible row is refused. */
SBDM_API sbdm_status_t sbdm_model_score(sbdm_context_t *context, const sbdm_model_t *model,
                                        const sbdm_input_t *points, const sbdm_input_t *condition,
                                        double time, const sbdm_output_t *scores);

/* The width of its noise: one for each free number, and one for each state. 0 before a fit. */
SBDM_API int64_t sbdm_model_dimension(const sbdm_model_t *model);

/* Maps rows to standard normal noise, and back. A state is an interval of noise, and the seed picks
 * a place in it. An impossible row is refused. */
SBDM_API sbdm_status_t sbdm_model_encode(sbdm_context_t *context, const sbdm_model_t *model,
                                         const sbdm_input_t *points, const sbdm_input_t *condition,
                                         const sbdm_flow_options_t *options,
                                         const sbdm_output_t *noise);
SBDM_API sbdm_status_t sbdm_model_decode(sbdm_context_t *context, const sbdm_model_t *model,
                                         const sbdm_input_t *noise, const sbdm_input_t *condition,
                                         const sbdm_flow_options_t *options,
                                         const sbdm_output_t *points);

SBDM_END_DECLS

#endif
