/* How many steps a sampler needs, and where. Both calls take the same noise through a fine grid and
 * a coarse one, and measure how far apart it ends. That is in units of the law's own spread in each
 * direction, so a thin shape gets the steps that it needs. */
#ifndef SBI_SCORE_SCHEDULE_H
#define SBI_SCORE_SCHEDULE_H

#include "score/evaluator.h"

int64_t sbi_schedule_probes(const sbi_diffusion_t *diffusion);

typedef struct {
    const sbi_evaluator_t *evaluator; /* tiled for that many */
    uint64_t seed;
    bool two_kinds; /* odd and even probes differ, and neither kind may hide the other's error */
    const void *owner;
    /* Writes what is given of a tile of probes. It runs as a task. */
    sbdm_status_t (*begin)(const void *owner, int worker, int64_t first, int64_t rows);
} sbi_probes_t;

/* Both take scratch, which the caller gives back. */

/* Finds the fewest steps whose error is negligible, or leaves the schedule with none. */
sbdm_status_t sbi_choose_schedule(const sbi_probes_t *probes, sbi_schedule_t *schedule);

/* The error of the default sampler. */
sbdm_status_t sbi_measure_sampler(const sbi_probes_t *probes, double *error);

#endif
