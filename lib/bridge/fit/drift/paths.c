#include "bridge/fit/drift/paths.h"

#include "bridge/fit/pairs/blocks.h"
#include "linalg/product.h"

#include <float.h>

enum {
    BLOCK_PAIRS = 256,
    MOST_PAIRS = 1 << 16,
    LEAST_PAIRS = 1 << 11,
    MOST_MULTIPLY_ADDS = 1 << 28,
};

/* By axis: the Gaussian bridge's E[x₀x₁], less the pairs' correlation at the frame's variances. */
static sbdm_status_t find_deficits(sbdm_context_t *context, const sbi_frame_t *frame,
                                   const sbi_pairs_t *pairs, double *deficits) {
    const int64_t d = frame->dimension, size = BLOCK_PAIRS * d,
                  count = sbi_min(pairs->count,
                                  sbi_clamp(MOST_MULTIPLY_ADDS / (d * d), LEAST_PAIRS, MOST_PAIRS));
    double *plain = sbi_scratch(context, 4 * size + 2 * d, sizeof *plain);
    if (!plain)
        return SBDM_OUT_OF_MEMORY;
    double *rotated = plain + 2 * size, *squares = rotated + 2 * size;
    for (int64_t first = 0; first < count; first += BLOCK_PAIRS) {
        const int64_t rows = sbi_min(BLOCK_PAIRS, count - first);
        for (int64_t i = 0; i < 2 * rows; i++) {
            const sbi_pair_t pair =
                pairs->list[sbi_scattered_row(first + i / 2, count, pairs->count)];
            sbi_widen(d, pairs->ends[i % 2].rows + pair.rows[i % 2] * d, plain + i * d);
        }
        sbi_dgemm(SBI_PLAIN, SBI_PLAIN, 2 * rows, d, d, plain, frame->transposed, rotated);
        for (const double *x = rotated; x < rotated + 2 * rows * d; x += 2 * d) {
            for (int64_t k = 0; k < d; k++) {
                deficits[k] += x[k] * x[d + k];
                squares[k] += x[k] * x[k];
                squares[d + k] += x[d + k] * x[d + k];
            }
        }
    }
    for (int64_t k = 0; k < d; k++) {
        const double correlation = deficits[k] / fmax(sqrt(squares[k] * squares[d + k]), DBL_MIN);
        deficits[k] = frame->gains[k] * frame->start_variances[k] -
                      correlation * sqrt(frame->start_variances[k] * frame->end_variances[k]);
    }
    return SBDM_OK;
}

sbdm_status_t sbi_find_departures(sbdm_context_t *context, const sbi_segment_t *segment,
                                  const sbi_pairs_t *pairs, sbi_departure_t departures[2]) {
    const sbi_frame_t *frame = &segment->frames[DFM_FORWARD];
    const int64_t d = frame->dimension;
    for (int way = 0; way < 2; way++)
        SBI_TRY(find_deficits(context, &segment->frames[way], pairs, departures[way].deficits));
    for (int64_t k = 0; pairs->epsilon > SBI_BRIDGE_EPSILON && k < d; k++) {
        const double bias = sbi_gaussian_cross(frame, k, SBI_BRIDGE_EPSILON) -
                            sbi_gaussian_cross(frame, k, pairs->epsilon),
                     width = 2 * fmax(0, fmin(bias, departures[DFM_FORWARD].deficits[k]));
        departures[DFM_FORWARD].widths[k] = width;
        for (int64_t j = 0; j < d; j++)
            departures[DFM_BACKWARD].widths[j] += width * sbi_square(frame->turn[k * d + j]);
    }
    for (int way = 0; way < 2; way++)
        for (int64_t k = 0; k < d; k++)
            departures[way].deficits[k] -= departures[way].widths[k] / 2;
    return SBDM_OK;
}
