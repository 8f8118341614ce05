/* Draws from the density ∝ exp(−U) by tempered sequential Monte Carlo (Del Moral, Doucet and Jasra
 * 2006). Particles start from a broad reference law and are cooled towards the target, so they find
 * separate modes and weigh them. No gradient is needed. */
#ifndef SBDM_TEMPERING_H
#define SBDM_TEMPERING_H

#include <sbdm/langevin.h>

SBDM_BEGIN_DECLS

typedef struct sbdm_tempering_options {
    size_t size;
    uint64_t seed; /* default SBDM_SEED_NEXT */
    /* Minus the normalised log-density of the law that the start was drawn from, such as a prior.
     * With NULL, the reference is the normal law with the start's mean and covariance, and at least
     * 2,048 particles are drawn from that. */
    const sbdm_potential_t *reference;
    int64_t explicit_zeros; /* set by _init; without it, every 0 above is the default */
} sbdm_tempering_options_t;

typedef struct sbdm_tempering_report {
    size_t size;
    double log_evidence; /* log ∫ exp(−U) */
    /* How many independent draws would give the worst column's mean as precisely. It is judged from
     * the particles' descent, and cannot know of a mode that none found. */
    double effective_size;
    int64_t temperatures;
    int64_t evaluations; /* of the potential, in points */
} sbdm_tempering_report_t;

SBDM_API void sbdm_tempering_options_init(sbdm_tempering_options_t *options, size_t size);

/* Each row of `start` is a particle. They must cover the target, and be at least 16, and over
 * twice the columns. `draws` has any number of rows. The potentials may leave their gradients
 * unwritten, and `report` may be NULL. Each move is reported as sampling.
 * Fails with SBDM_NOT_FINITE if every particle is impossible, SBDM_NOT_CONVERGED if the target is
 * too far from the reference to reach, SBDM_CANCELLED, or a potential's status. */
SBDM_API sbdm_status_t sbdm_tempering_run(sbdm_context_t *context,
                                          const sbdm_potential_t *potential,
                                          const sbdm_input_t *start,
                                          const sbdm_tempering_options_t *options,
                                          const sbdm_output_t *draws,
                                          sbdm_tempering_report_t *report);

SBDM_END_DECLS

#endif
