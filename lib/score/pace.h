/* How many steps a model's sampler needs, and where. Both calls take the same noise through a fine
 * grid and a coarse one, and measure how far apart it ends. That is in units of the law's own
 * spread in each direction, so a thin shape gets the steps that it needs. */
#ifndef SBI_SCORE_PACE_H
#define SBI_SCORE_PACE_H

#include "score/model_private.h"

typedef struct {
    const sbdm_input_t *condition; /* or NULL */
    const int64_t *rows;           /* to choose among; NULL is the first `count` */
    int64_t count;
    uint64_t seed;
    /* For an imputer, half of whose probes then know some cells. Otherwise NULL. */
    const sbi_cells_t *data;
} sbi_probing_t;

/* Finds the fewest steps whose error is negligible, or leaves the pace with none. A model that had
 * only a share of its default `training` may take fewer.
 */
sbdm_status_t sbi_choose_pace(sbdm_context_t *context, const sbdm_model_t *model,
                              const sbi_probing_t *probing, double training, sbi_pace_t *pace);

/* The error of the model's default sampler. */
sbdm_status_t sbi_measure_pace(sbdm_context_t *context, const sbdm_model_t *model,
                               const sbi_probing_t *probing, double *error);

#endif
