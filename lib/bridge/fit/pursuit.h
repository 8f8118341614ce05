/* A network is slow to find the few directions, among many, in which a population has a shape: by
 * then it has learned the points by heart. So they are looked for first (Friedman and Tukey 1974),
 * and it gets the point along each as further inputs. */
#ifndef SBI_BRIDGE_FIT_PURSUIT_H
#define SBI_BRIDGE_FIT_PURSUIT_H

#include "bridge/plan_private.h"

/* Writes up to SBI_MOST_VIEWS rows, which act on a correction's inputs in the forward frame. Takes
 * scratch, which the caller gives back. */
sbdm_status_t sbi_find_views(sbdm_context_t *context, const sbi_segment_t *segment, float *views,
                             int64_t *count);

#endif
