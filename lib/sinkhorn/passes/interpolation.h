/* Log-sums and means for a whole box of rows, in up to three dimensions and the dot form.
 *
 * Both are smooth in the row's point. So they are summed exactly at a grid of Chebyshev nodes,
 * which costs as much as a few dozen rows do, and interpolated. The series' last terms tell its
 * error. The boxes that are needed depend on ε and not on the number of points, so a pass takes
 * time in proportion to n + m. */
#ifndef SBI_SINKHORN_PASSES_INTERPOLATION_H
#define SBI_SINKHORN_PASSES_INTERPOLATION_H

#include "sinkhorn/passes/truncation.h"

enum {
    SBI_MOST_CHANNELS = 8, /* of values */
    SBI_ROUGHEST_BOX = 22, /* in bits; beyond it the kernel's floors would show in float32 */
};

typedef struct {
    const sbi_softmax_t *softmax;
    int64_t channels;
    double accuracy;
    int order;
    int64_t count; /* of nodes in a box */
    double nodes[SBI_MAX_NODE_ORDER];
    double transform[SBI_MAX_NODE_ORDER * SBI_MAX_NODE_ORDER]; /* from values to coefficients */
    sbi_per_worker_t work;
} sbi_interpolation_t;

static inline bool sbi_can_interpolate(const sbi_problem_t *problem) {
    return sbi_is_dot(problem) && problem->dimension <= SBI_MAX_NODE_DEPTH;
}

/* The caller has set the first three fields. */
sbdm_status_t sbi_interpolation_init(sbdm_context_t *context, sbi_arena_t *memory, int workers,
                                     sbi_interpolation_t *interpolation);

/* Whether the tile has rows enough. */
bool sbi_interpolation_pays(const sbi_interpolation_t *interpolation, const sbi_tile_t *tile);

/* Values of the tile's columns, and where their means go. */
typedef struct {
    const void *values; /* a row for each channel, in the working type, at most 1 in size */
    int64_t value_stride;
    const double *spreads; /* of each channel, which its error is measured by */
    double *log_sums;
    double *means;
    int64_t mean_stride;
} sbi_channels_t;

/* If the error would be too large, it only tells the view along which axis, and returns false. */
bool sbi_interpolate(const sbi_interpolation_t *interpolation, const sbi_tile_t *tile,
                     sbi_view_t *view, const sbi_channels_t *channels);

#endif
