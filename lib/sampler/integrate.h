/* The sampling loop. Tiles of samples are its outer loop and steps its inner, so a tile stays in
 * cache from its start to its end. */
#ifndef SBI_SAMPLER_INTEGRATE_H
#define SBI_SAMPLER_INTEGRATE_H

#include "core/tiling.h"
#include "random/noise.h"

#include <sbdm/sampler.h>

typedef struct {
    int64_t first; /* among the samples of this call */
    int64_t rows;
    int worker;
    float *state;  /* rows × dimension */
    float *values; /* of the field, likewise */
} sbi_sample_tile_t;

/* The hooks run as tasks, and write the message when they fail. */
typedef struct {
    const sbdm_step_t *steps;
    int64_t step_count;
    const float *noise_scales; /* by step and dimension, or NULL */
    int64_t dimension;
    uint64_t seed;
    int64_t first_sample;
    bool starts_from_noise;
    const sbdm_output_t *result;
    int64_t samples;
    const int64_t *indices;  /* of those among the result's, or NULL for all in order */
    int64_t finished;        /* other samples of the result, for the progress */
    bool has_gaps;           /* so NaN in the result is no failure */
    int64_t rows_per_sample; /* 1, or step_count + 1 for paths */
    const int64_t *slots;    /* or else, after each number of steps, the row to write or −1 */
    sbi_tiling_t tiling;
    void *owner;
    /* Fills the state, unless that starts from noise. */
    sbdm_status_t (*begin)(void *owner, const sbi_sample_tile_t *tile);
    sbdm_status_t (*field)(void *owner, const sbi_sample_tile_t *tile, int64_t step);
    /* Maps one row of the state to a row of the result. NULL copies it. */
    void (*decode)(void *owner, const sbi_sample_tile_t *tile, int64_t row, int64_t steps_taken,
                   double *values);
} sbi_integration_t;

/* Where a row of a tile stands among the result's samples. */
static inline int64_t sbi_sample_index(const sbi_integration_t *run, const sbi_sample_tile_t *tile,
                                       int64_t row) {
    return run->indices ? run->indices[tile->first + row] : tile->first + row;
}

/* Standard normal noise for each row of a tile, which depends on its index alone. */
void sbi_draw_for_tile(const sbdm_context_t *context, const sbi_integration_t *run,
                       const sbi_sample_tile_t *tile, sbi_stream_t stream, int64_t step,
                       int64_t columns, float *noise);

/* Takes scratch, which the caller gives back. */
sbdm_status_t sbi_integrate(sbdm_context_t *context, const sbi_integration_t *run);

#endif
