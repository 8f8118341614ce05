/* The Gaussian bridge in one direction, from covariance A to B at σ = 1, in its own time s.
 *
 * Its end point has the mean M·x given the start x, where M = √B (√(√B A √B + ¼) + ½)⁻¹ √B, which
 * needs no inverse of A or B. Brownian motion does not mind a rotation, so the frame takes M's
 * eigenvectors as its axes. Along each, with g = 1 + s(M − 1), the drift is (M − 1) x / g. */
#ifndef SBI_BRIDGE_FRAME_H
#define SBI_BRIDGE_FRAME_H

#include "bridge/clock.h"
#include "bridge/population.h"
#include "kernels/kernels.h"

#include <math.h>

typedef struct {
    int64_t dimension;
    double *axes;       /* one a row */
    double *transposed; /* one a column */
    double *turn;       /* row k is axis k in the other direction's frame */
    double *gains;      /* M's eigenvalues */
    double *start_variances;
    double *end_variances;
    sbi_clock_t clock;
} sbi_frame_t;

/* Writes R, with RᵀR the covariance of those rows of a population that are not held out, or of all.
 * Its correlations are shrunk, as far as so few independent rows call for. `copies` is rows for
 * each of those. Takes scratch, which the caller gives back. */
sbdm_status_t sbi_covariance_root(sbdm_context_t *context, const sbi_population_t *population,
                                  bool all_rows, double copies, double *root);

/* Fits the frame from each population to the other, given those roots. Takes scratch likewise. */
sbdm_status_t sbi_frames_fit(sbdm_context_t *context, sbi_arena_t *memory, int64_t dimension,
                             double *const roots[2], sbi_frame_t frames[2]);

/* Sets the turns of two frames that have the rest. */
sbdm_status_t sbi_frames_link(sbdm_context_t *context, sbi_arena_t *memory, sbi_frame_t frames[2]);

/* Rotations into the frame and out of it. Tasks may call them. `work` holds one row. */
void sbi_frame_enter(const sbi_frame_t *frame, const double *plain, float *rotated, double *work);
void sbi_frame_leave(const sbi_frame_t *frame, const float *rotated, double *plain, double *work);

/* Rotates every row of a view. `rotated` may be its data. */
sbdm_status_t sbi_frame_enter_all(sbdm_context_t *context, const sbi_frame_t *frame,
                                  const sbdm_input_t *rows, float *rotated);

/* Takes tiles of rows from one frame to the other. */
typedef struct {
    const sbi_frame_t *from;
    const sbi_kernels_t *kernels;
    float *packed;
    sbi_per_worker_t work;
} sbi_turn_t;

/* Takes scratch, which the caller gives back. */
sbdm_status_t sbi_turn_init(sbdm_context_t *context, const sbi_frame_t *from, int workers,
                            int64_t most_rows, sbi_turn_t *turn);

/* For tasks. `turned` may be `given`. */
void sbi_turn(const sbi_turn_t *turn, int worker, int64_t rows, const float *given, float *turned);

static inline double sbi_frame_growth(const sbi_frame_t *frame, int64_t axis, double s) {
    return 1 - s + s * frame->gains[axis];
}

/* How the paths that a drift was learned from differ from the Gaussian bridge's, by axis. Their
 * noise has the variance (1 + width) s(1 − s), and their own variance is less by 2 deficit · s(1 −
 * s). */
typedef struct {
    double *widths;
    double *deficits;
} sbi_departure_t;

/* By axis, at one time. The drift is slope·x + output_scale·approximator(x·input_scale). The
 * slopes need no departure, and serve for one Euler step of length `step`, which may be 0. */
void sbi_frame_slopes(const sbi_frame_t *frame, const sbi_departure_t *departure, double s,
                      double step, float *slopes);
void sbi_frame_input_scales(const sbi_frame_t *frame, const sbi_departure_t *departure, double s,
                            float *scales);
void sbi_frame_output_scales(const sbi_frame_t *frame, const sbi_departure_t *departure, double s,
                             float *scales);

#endif
