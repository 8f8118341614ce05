/* The Gaussian bridge in one direction, from covariance A to B at σ = 1, in its own time s.
 *
 * Its end point has the mean M·x given the start x, where M = √B (√(√B A √B + ¼) + ½)⁻¹ √B, which
 * needs no inverse of A or B. Brownian motion does not mind a rotation, so the frame takes M's
 * eigenvectors as its axes. Along each, with g = 1 + s(M − 1), the drift is (M − 1) x / g. */
#ifndef SBI_BRIDGE_FRAME_H
#define SBI_BRIDGE_FRAME_H

#include "bridge/clock.h"
#include "bridge/population.h"

#include <math.h>

typedef struct {
    int64_t dimension;
    double *axes;       /* one a row */
    double *transposed; /* one a column */
    double *gains;      /* M's eigenvalues */
    double *start_variances;
    double *end_variances;
    sbi_clock_t clock;
} sbi_frame_t;

/* Fits the frame from each population to the other. Takes scratch, which the caller gives back. */
sbdm_status_t sbi_frames_fit(sbdm_context_t *context, sbi_arena_t *memory,
                             const sbi_population_t populations[2], sbi_frame_t frames[2]);

/* Rotations into the frame and out of it. Tasks may call them. `work` holds one row. */
void sbi_frame_enter(const sbi_frame_t *frame, const double *plain, float *rotated, double *work);
void sbi_frame_leave(const sbi_frame_t *frame, const float *rotated, double *plain, double *work);

/* Rotates every row of a view. `rotated` may be its data. */
sbdm_status_t sbi_frame_enter_all(sbdm_context_t *context, const sbi_frame_t *frame,
                                  const sbdm_input_t *rows, float *rotated);

static inline double sbi_frame_growth(const sbi_frame_t *frame, int64_t axis, double s) {
    return 1 - s + s * frame->gains[axis];
}

/* By axis, at one time. The drift is slope·x + output_scale·approximator(x·input_scale). */
typedef struct {
    float *slopes;
    float *input_scales;
    float *output_scales;
} sbi_frame_terms_t;

void sbi_frame_terms(const sbi_frame_t *frame, double s, sbi_frame_terms_t terms);

#endif
