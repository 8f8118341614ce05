/* Gaussian mixtures, whose density and score are known exactly at every noising time. */
#ifndef SBDM_MIXTURE_H
#define SBDM_MIXTURE_H

#include <sbdm/approximator.h>
#include <sbdm/matrix.h>

SBDM_BEGIN_DECLS

typedef struct sbdm_mixture sbdm_mixture_t;

/* For k components in d dimensions: `means` is k × d, `covariances` is k·d × d with the symmetric
 * positive definite matrices one under another, and `weights` is k × 1 at any scale, or NULL for
 * equal ones. The caller owns *mixture, which is NULL after a failure. */
SBDM_API sbdm_status_t sbdm_mixture_create(sbdm_context_t *context, const sbdm_input_t *weights,
                                           const sbdm_input_t *means,
                                           const sbdm_input_t *covariances,
                                           sbdm_mixture_t **mixture);

typedef struct sbdm_mixture_options {
    size_t size;
    uint64_t seed;          /* of the first centres; default 0 */
    int64_t components;     /* 0 chooses up to 28, by the likelihood of held-out rows */
    int64_t max_iterations; /* for each number of components; default 100 */
    double tolerance;       /* the gain in nats a row below which it stops; default 0.001 */
    int64_t explicit_zeros; /* set by _init; without it, every 0 above is the default */
} sbdm_mixture_options_t;

SBDM_API void sbdm_mixture_options_init(sbdm_mixture_options_t *options, size_t size);

/* Fits full covariances by EM. Each gains a millionth of every column's variance (1e-6 in a
 * constant column), and in a mixture of several, a hundredth over the component's rows. Each
 * iteration is reported as training, with minus the log-likelihood. The caller owns *mixture.
 * Fails with SBDM_CANCELLED, and then makes none. */
SBDM_API sbdm_status_t sbdm_mixture_fit(sbdm_context_t *context, const sbdm_input_t *data,
                                        const sbdm_mixture_options_t *options,
                                        sbdm_mixture_t **mixture);

/* Both are 0 for NULL. */
SBDM_API int64_t sbdm_mixture_components(const sbdm_mixture_t *mixture);
SBDM_API int64_t sbdm_mixture_columns(const sbdm_mixture_t *mixture);

/* Writes the parameters as sbdm_mixture_create takes them. Any output may be NULL. */
SBDM_API sbdm_status_t sbdm_mixture_parameters(sbdm_context_t *context,
                                               const sbdm_mixture_t *mixture,
                                               const sbdm_output_t *weights,
                                               const sbdm_output_t *means,
                                               const sbdm_output_t *covariances);

/* Accepts NULL. */
SBDM_API void sbdm_mixture_destroy(sbdm_mixture_t *mixture);

/* Fills `approximator`, whose `size` the caller has set, with the mixture's relative score at the
 * noising time t, ready for sbdm_model_create_pretrained. It borrows the mixture. */
SBDM_API sbdm_status_t sbdm_mixture_approximator(sbdm_context_t *context,
                                                 const sbdm_mixture_t *mixture,
                                                 sbdm_approximator_t *approximator);

/* Writes one log-density for each row of `points`.
 * Fails with SBDM_NOT_FINITE if a point is so far out that its value overflows. */
SBDM_API sbdm_status_t sbdm_mixture_log_density(sbdm_context_t *context,
                                                const sbdm_mixture_t *mixture,
                                                const sbdm_input_t *points,
                                                const sbdm_output_t *log_density);

SBDM_END_DECLS

#endif
