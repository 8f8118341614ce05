/* A model's relative score on tiles of rows, for tasks. */
#ifndef SBI_SCORE_EVALUATOR_H
#define SBI_SCORE_EVALUATOR_H

#include "score/model_private.h"

typedef struct {
    sbdm_context_t *context;
    const sbdm_model_t *model;
    const sbdm_input_t *condition;
    sbi_tiling_t tiling;
    /* To impute, the caller sets these after the init. */
    int64_t draws; /* consecutive samples that share a row of the condition and of `known` */
    const sbdm_input_t *known;
    const uint8_t *missing;

    int64_t feature_count; /* that the approximator takes as its condition */
    sbi_per_worker_t times;
    sbi_per_worker_t features;
    sbi_per_worker_t spare;
    sbi_per_worker_t scratch;
    sbi_per_worker_t work; /* a row, and enough for either transform */
} sbi_evaluator_t;

/* Both take scratch, which the caller gives back. */
sbdm_status_t sbi_evaluator_init_tiled(sbdm_context_t *context, const sbdm_model_t *model,
                                       const sbdm_input_t *condition, sbi_tiling_t tiling,
                                       sbi_evaluator_t *evaluator);
sbdm_status_t sbi_evaluator_init(sbdm_context_t *context, const sbdm_model_t *model,
                                 const sbdm_input_t *condition, int64_t total_rows,
                                 sbi_evaluator_t *evaluator);

/* Starts a worker on a tile, by encoding its conditions. */
void sbi_evaluator_begin(const sbi_evaluator_t *evaluator, int worker, int64_t first, int64_t rows);

/* The encoded condition of a row in the worker's tile. */
float *sbi_evaluator_condition(const sbi_evaluator_t *evaluator, int worker, int64_t row);

/* One noising time for all rows, or one for each. */
typedef struct {
    const double *values;
    bool by_row;
} sbi_times_t;

/* Points and scores are in the model's units. */
sbdm_status_t sbi_evaluator_score(const sbi_evaluator_t *evaluator, int worker, int64_t rows,
                                  sbi_times_t times, const float *points, float *scores);

/* The score's Jacobian, or its transpose, times each row of `directions`, whose entries are 0 or
 * ±1. */
sbdm_status_t sbi_evaluator_derivative(const sbi_evaluator_t *evaluator, int worker, int64_t rows,
                                       sbi_times_t times, const float *points,
                                       const float *directions, float *products);

#endif
