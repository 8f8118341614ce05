/* A model's networks on tiles of rows, for tasks. A worker reads each row's condition and whatever
 * is known of it, reveals the states that are not, settles the rows, and then asks for scores. */
#ifndef SBI_SCORE_EVALUATOR_H
#define SBI_SCORE_EVALUATOR_H

#include "score/inputs.h"

/* A worker's arrays, each with a row for each of the tile's. */
typedef struct {
    float *times;
    float *given; /* the user's condition */
    sbi_state_t *states;
    float *latent; /* these two for an imputer */
    float *spreads;
    uint8_t *roles;
    float *conditions;
    float *inputs; /* of either network, and room for their gradient */
    float *spare;  /* two sets of points, or the state network's outputs */
    sbi_state_t *shown;
    void *scratch;
    double *work; /* for either table, and then a row */
} sbi_desk_t;

typedef struct {
    sbdm_context_t *context;
    const sbdm_model_t *model;
    const sbdm_input_t *condition;
    sbi_tiling_t tiling;
    sbi_desk_t *desks; /* by worker */
    bool rough;        /* as in a batch, for scores */
} sbi_evaluator_t;

/* Both take scratch, which the caller gives back. */
sbdm_status_t sbi_evaluator_init_tiled(sbdm_context_t *context, const sbdm_model_t *model,
                                       const sbdm_input_t *condition, sbi_tiling_t tiling,
                                       sbi_evaluator_t *evaluator);
sbdm_status_t sbi_evaluator_init(sbdm_context_t *context, const sbdm_model_t *model,
                                 const sbdm_input_t *condition, int64_t total_rows,
                                 sbi_evaluator_t *evaluator);

/* Row `i` of the worker's tile, and room for a row of the user's values. */
sbi_row_t sbi_evaluator_row(const sbi_evaluator_t *evaluator, int worker, int64_t i);
double *sbi_evaluator_values(const sbi_evaluator_t *evaluator, int worker);

/* Starts row `i` with that row of the condition, and nothing else known. */
void sbi_evaluator_read_condition(const sbi_evaluator_t *evaluator, int worker, int64_t i,
                                  int64_t row);

/* Takes its states from a user's row, and writes that row's numbers. `log_slope` may be NULL. */
sbi_misfit_t sbi_evaluator_read_row(const sbi_evaluator_t *evaluator, int worker, int64_t i,
                                    const sbdm_input_t *rows, int64_t row, float *latent,
                                    double *log_slope);

/* For an imputer: takes the cells that are not missing as known. */
void sbi_evaluator_read_known(const sbi_evaluator_t *evaluator, int worker, int64_t i,
                              const sbi_cells_t *cells, int64_t row);

/* Once the row's states are all there. */
void sbi_evaluator_settle(const sbi_evaluator_t *evaluator, int worker, int64_t i);

/* Exchanges two settled rows, as far as scores go. */
void sbi_evaluator_swap_rows(const sbi_evaluator_t *evaluator, int worker, int64_t i, int64_t j);

/* One noising time for all rows, or one for each. */
typedef struct {
    const double *values;
    bool by_row;
} sbi_times_t;

/* The relative score, which is 0 in a dimension that is not drawn. All is in the model's units. */
sbdm_status_t sbi_evaluator_score(const sbi_evaluator_t *evaluator, int worker, int64_t rows,
                                  sbi_times_t times, const float *points, float *scores);

/* The score's Jacobian, or its transpose, times each row of `directions`, whose entries are 0 or
 * ±1. It costs half as much `again`, if the worker's last call was this one at the same points. */
sbdm_status_t sbi_evaluator_derivative(const sbi_evaluator_t *evaluator, int worker, int64_t rows,
                                       sbi_times_t times, const float *points, bool again,
                                       const float *directions, float *products);

/* Each state has a standard normal value, which falls in an interval as likely as the state is. The
 * first call draws the hidden states from those, which are rows × states. The second goes the other
 * way: it moves each into the interval of the row's own state, and adds the log-probabilities. */
sbdm_status_t sbi_reveal_states(const sbi_evaluator_t *evaluator, int worker, int64_t rows,
                                float *noise);
sbdm_status_t sbi_retrace_states(const sbi_evaluator_t *evaluator, int worker, int64_t rows,
                                 float *noise, double *log_probabilities);

#endif
