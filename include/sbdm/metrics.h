/* Distances between two sets of samples. They take memory in proportion to the sets, report
 * progress, and may end with SBDM_CANCELLED, or SBDM_NOT_FINITE if the answer overflows. */
#ifndef SBDM_METRICS_H
#define SBDM_METRICS_H

#include <sbdm/context.h>
#include <sbdm/table.h>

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

/* A model's report on quality, for any two tables with the same columns. It takes as many rows of
 * each, at least 8 and up to 4,096. NaN is a gap. `columns`, which may be NULL, says which are
 * categories and dates. The figures that need training rows are NaN. */
SBDM_API sbdm_status_t sbdm_compare(sbdm_context_t *context, const sbdm_input_t *real,
                                    const sbdm_input_t *synthetic, const sbdm_column_t *columns,
                                    int64_t column_count, sbdm_quality_t *quality);

SBDM_END_DECLS

#endif
