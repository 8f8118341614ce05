/* A diffusion's score on tiles of points, for tasks. A worker first writes what is given of each of
 * its tile's rows. */
#ifndef SBI_SCORE_EVALUATOR_H
#define SBI_SCORE_EVALUATOR_H

#include "score/diffusion.h"

/* A worker's arrays, each with a row for each of the tile's. */
typedef struct {
    sbi_given_t given;
    float *times;
    float *inputs; /* and room for their gradient */
    float *spare;  /* two sets of points */
    void *scratch;
} sbi_score_workspace_t;

typedef struct {
    sbdm_context_t *context;
    const sbi_diffusion_t *diffusion;
    sbi_span_t span; /* the diffusion's, at first */
    sbi_tiling_t tiling;
    sbi_score_workspace_t *workspaces;
    bool low_precision; /* may serve for scores */
} sbi_evaluator_t;

/* Every dimension starts as drawn. Takes scratch, which the caller gives back. */
sbdm_status_t sbi_evaluator_init(sbdm_context_t *context, const sbi_diffusion_t *diffusion,
                                 sbi_tiling_t tiling, sbi_evaluator_t *evaluator);

/* Of row `i` of the worker's tile. */
sbi_given_t sbi_evaluator_given(const sbi_evaluator_t *evaluator, int worker, int64_t i);

void sbi_evaluator_swap_rows(const sbi_evaluator_t *evaluator, int worker, int64_t i, int64_t j);

/* One noising time for all rows, or one for each. */
typedef struct {
    const double *values;
    bool by_row;
} sbi_times_t;

/* The relative score, which is 0 in a dimension that is not drawn. */
sbdm_status_t sbi_evaluator_score(const sbi_evaluator_t *evaluator, int worker, int64_t rows,
                                  sbi_times_t times, const float *points, float *scores);

/* E[X_0 | X_t] at each point. */
sbdm_status_t sbi_evaluator_denoise(const sbi_evaluator_t *evaluator, int worker, int64_t rows,
                                    double time, const float *points, float *denoised);

/* The score's Jacobian, or its transpose, times each row of `directions`, whose entries are 0 or
 * ±1, and the score itself. `scores` is NULL if the worker's last call was this one at the same
 * points, which halves the cost. */
sbdm_status_t sbi_evaluator_derivative(const sbi_evaluator_t *evaluator, int worker, int64_t rows,
                                       sbi_times_t times, const float *points, float *scores,
                                       const float *directions, float *products);

#endif
