/* Calibration of anything that draws rows like the truths. */
#ifndef SBI_MODEL_CALIBRATION_H
#define SBI_MODEL_CALIBRATION_H

#include "core/matrix.h"

#include <sbdm/calibration.h>

typedef struct {
    const sbdm_input_t *truths; /* checked */
    int64_t draws;
    /* Fills an equal run of draws for each of `count` truths, from `first` on. */
    sbdm_status_t (*draw)(void *owner, int64_t first, int64_t count, const sbdm_output_t *drawn);
    void *owner;
    uint64_t *seed; /* of the draws too; it is taken once all has been checked */
    int64_t first_sample;
} sbi_ranking_t;

sbdm_status_t sbi_calibrate(sbdm_context_t *context, const sbi_ranking_t *ranking,
                            const sbdm_output_t *ranks, sbdm_calibration_t *calibration);

#endif
