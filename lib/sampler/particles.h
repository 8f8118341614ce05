/* A population under the density ∝ exp(−(1 − β) U₀ − β U), and the Metropolis moves that keep it
 * there. */
#ifndef SBI_SAMPLER_PARTICLES_H
#define SBI_SAMPLER_PARTICLES_H

#include "core/tiling.h"
#include "mixture/mixture_private.h"

/* Where potentials are written. One that is not finite marks an impossible point. */
typedef struct {
    int64_t first;
    int64_t rows;
    const double *points;
    double *references; /* U₀ */
    double *targets;    /* U */
} sbi_energies_t;

typedef struct {
    int64_t dimension;
    sbi_tiling_t tiling; /* for the most particles that there will be */
    sbdm_status_t (*evaluate)(const void *owner, int worker, const sbi_energies_t *tile);
    const void *owner;
    uint64_t seed;
} sbi_path_t;

typedef struct {
    int64_t count;
    double *points;
    double *references;
    double *targets;
    int64_t *founders; /* the first particle that each descends from */
} sbi_particles_t;

/* With so many components, and no report of progress. The caller owns it. */
sbdm_status_t sbi_fit_guide(sbdm_context_t *context, const sbdm_input_t *points, int64_t components,
                            sbdm_mixture_t **mixture);

/* What carries over from one temperature to the next. */
typedef struct {
    double beta;
    double reach; /* of the autoregressive move, from 0 to 1 */
    int64_t moves;
    int64_t evaluations;
} sbi_mover_t;

sbdm_status_t sbi_evaluate_particles(sbdm_context_t *context, const sbi_path_t *path,
                                     sbi_particles_t *particles);

/* Moves them until their energies' correlation with the first, and the share that has never moved,
 * are both below `memory`, or for so many rounds of each move. Takes scratch, which the caller
 * gives back. */
sbdm_status_t sbi_mix_particles(sbdm_context_t *context, const sbi_path_t *path, double memory,
                                int64_t most_rounds, sbi_mover_t *mover,
                                sbi_particles_t *particles);

#endif
