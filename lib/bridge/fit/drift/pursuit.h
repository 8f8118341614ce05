/* Chooses where a correction gets Fourier features: along the directions in which either end has a
 * shape. */
#ifndef SBI_BRIDGE_FIT_DRIFT_PURSUIT_H
#define SBI_BRIDGE_FIT_DRIFT_PURSUIT_H

#include "bridge/plan_private.h"

/* They act on its inputs in the forward frame. Takes scratch, which the caller gives back. */
sbdm_status_t sbi_choose_projections(sbdm_context_t *context, const sbi_segment_t *segment,
                                     sbi_correction_t *correction);

/* What those projections span. */
typedef struct {
    int64_t dimension;
    int64_t count;
    double *bases[2]; /* orthonormal rows, in each direction's frame */
} sbi_subspace_t;

/* From the forward frame. The bases are in scratch. */
sbdm_status_t sbi_find_subspace(sbdm_context_t *context, const sbi_frame_t *frame,
                                const sbi_fourier_t *fourier, sbi_subspace_t *span);

void sbi_project_on_subspace(const sbi_subspace_t *span, dfm_direction_t frame, float *vector);

#endif
