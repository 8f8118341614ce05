/* A model on tiles of rows, for tasks. A worker starts each row with its condition, reads whatever
 * is known of it, reveals the states that are not, and settles the rows. Then it can ask for
 * scores. */
#ifndef SBI_MODEL_READER_H
#define SBI_MODEL_READER_H

#include "discrete/reveal.h"
#include "model/model_private.h"
#include "score/evaluator.h"

/* A worker's arrays. All but the work have a row for each of the tile's. */
typedef struct {
    float *conditions;
    float *covariates; /* of the states */
    float *state_noise;
    float *latent;
    float *spreads;
    sbi_state_t *states;
    uint8_t *roles;
    double *work;   /* for either table */
    double *values; /* one of the user's rows */
    int64_t *given; /* by row: which of the condition's it has */
} sbi_row_workspace_t;

typedef struct {
    const sbi_fit_t *fit;
    const sbdm_input_t *condition;
    sbi_evaluator_t score; /* which has the tiling */
    sbi_revealer_t revealer;
    sbi_row_workspace_t *workspaces;
} sbi_reader_t;

static inline sbi_tiling_t sbi_fit_tiling(const sbdm_context_t *context, const sbi_fit_t *fit,
                                          int64_t rows) {
    return sbi_tiling(context, sbi_fit_is_concurrent(fit), rows);
}

/* Takes scratch, which the caller gives back. */
sbdm_status_t sbi_reader_init(sbdm_context_t *context, const sbi_fit_t *fit,
                              const sbdm_input_t *condition, sbi_tiling_t tiling,
                              sbi_reader_t *reader);

/* The fit's span, or for a pretrained model, what its score shows under those conditions. */
sbdm_status_t sbi_find_span(sbdm_context_t *context, const sbdm_model_t *model,
                            const sbdm_input_t *condition, sbi_span_t *span);

/* Row `i` of the worker's tile. */
sbi_row_t sbi_reader_row(const sbi_reader_t *reader, int worker, int64_t i);

static inline sbi_given_row_t sbi_reader_given(const sbi_reader_t *r, int worker, int64_t i) {
    return (sbi_given_row_t){r->condition, r->workspaces[worker].given[i]};
}

/* Starts row `i` with that row of the condition, and nothing else known. */
void sbi_start_row(const sbi_reader_t *reader, int worker, int64_t i, int64_t row);

/* Takes its states from a user's row, and writes that row's numbers. `log_slope` may be NULL. */
sbi_misfit_t sbi_read_whole_row(const sbi_reader_t *reader, int worker, int64_t i,
                                const sbdm_input_t *rows, int64_t row, float *latent,
                                double *log_slope);

/* For an imputer: takes the cells that are not missing as known. */
void sbi_read_known(const sbi_reader_t *reader, int worker, int64_t i, const sbi_cells_t *cells,
                    int64_t row);

/* The tile's states, with the workspace's noise, to be revealed or retraced. */
sbi_state_tile_t sbi_state_tile(const sbi_reader_t *reader, int worker, int64_t rows);

/* Once a row's states are all there, both write what the diffusion is given of it. */
void sbi_settle_row(const sbi_fit_t *fit, const sbi_row_t *row, sbi_given_t given);
void sbi_settle_tile(const sbi_reader_t *reader, int worker, int64_t rows);

#endif
