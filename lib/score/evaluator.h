/* A model's relative score on tiles of rows, for tasks. */
#ifndef SBI_SCORE_EVALUATOR_H
#define SBI_SCORE_EVALUATOR_H

#include "score/model.h"

typedef struct {
    sbdm_context_t *context;
    const sbdm_model_t *model;
    const sbdm_input_t *condition;
    sbi_tiling_t tiling;
    sbi_per_worker_t times;
    sbi_per_worker_t conditions;
    sbi_per_worker_t scratch;
    sbi_per_worker_t work; /* enough for either transform */
} sbi_evaluator_t;

/* Takes scratch, which the caller gives back. */
sbdm_status_t sbi_evaluator_init(sbdm_context_t *context, const sbdm_model_t *model,
                                 const sbdm_input_t *condition, int64_t total_rows,
                                 sbi_evaluator_t *evaluator);

/* Starts a worker on a tile, by encoding its conditions. */
void sbi_evaluator_begin(const sbi_evaluator_t *evaluator, int worker, int64_t first, int64_t rows);

/* The encoded condition of a row in the worker's tile. */
float *sbi_evaluator_condition(const sbi_evaluator_t *evaluator, int worker, int64_t row);

/* Points and scores are in the model's units. */
sbdm_status_t sbi_evaluator_score(const sbi_evaluator_t *evaluator, int worker, int64_t rows,
                                  double time, const float *points, float *scores);

#endif
