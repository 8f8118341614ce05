/* Counter-based noise. A draw is a pure function of (seed, stream, sample index, step), so a job
 * can be split across calls, threads or machines. The generator is Philox4x32-10. */
#ifndef SBDM_RANDOM_H
#define SBDM_RANDOM_H

#include <sbdm/context.h>
#include <sbdm/matrix.h>

SBDM_BEGIN_DECLS

typedef struct sbdm_noise_options {
    size_t size;
    uint64_t seed;          /* default SBDM_SEED_NEXT */
    int64_t first_sample;   /* the index of the first row */
    int32_t stream;         /* from 0 to 127; none of these is used by the library's own calls */
    int32_t step;           /* below 2^24 */
    int64_t explicit_zeros; /* set by _init; without it, every 0 above is the default */
} sbdm_noise_options_t;

SBDM_API void sbdm_noise_options_init(sbdm_noise_options_t *options, size_t size);

/* Fills `noise` with standard normal draws. They have float32 precision in either type, and
 * reach 6.6 standard deviations. */
SBDM_API sbdm_status_t sbdm_noise_normal(sbdm_context_t *context,
                                         const sbdm_noise_options_t *options,
                                         const sbdm_output_t *noise);

/* Fills `noise` with uniform draws, strictly between 0 and 1, at the precision of its type. */
SBDM_API sbdm_status_t sbdm_noise_uniform(sbdm_context_t *context,
                                          const sbdm_noise_options_t *options,
                                          const sbdm_output_t *noise);

SBDM_END_DECLS

#endif
