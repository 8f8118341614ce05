/* Distances between two sets of samples. They take memory in proportion to the sets, report
 * progress, and may end with SBDM_CANCELLED, or SBDM_NOT_FINITE if the answer overflows. */
#ifndef SBDM_METRICS_H
#define SBDM_METRICS_H

#include <sbdm/context.h>
#include <sbdm/matrix.h>

SBDM_BEGIN_DECLS

/* The unbiased estimate of 2 E|x − y| − E|x − x′| − E|y − y′|. It is 0 on average for samples of
 * one law, so it can be slightly negative. Each set needs two rows. */
SBDM_API sbdm_status_t sbdm_energy_distance(sbdm_context_t *context, const sbdm_input_t *x,
                                            const sbdm_input_t *y, double *distance);

/* The root of the mean squared 2-Wasserstein distance between the sets' projections on that many
 * random directions. */
SBDM_API sbdm_status_t sbdm_sliced_wasserstein(sbdm_context_t *context, const sbdm_input_t *x,
                                               const sbdm_input_t *y, int64_t directions,
                                               uint64_t seed, double *distance);

SBDM_END_DECLS

#endif
