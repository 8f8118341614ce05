/* What each network reads of a row, in training and in use.
 *
 *     score    inputs      the noised numbers, any waves, then the states
 *              conditions  the user's condition, then an imputer's three runs
 *     states   inputs      the states that are shown, then an imputer's first two runs
 *              conditions  the user's condition
 *
 * The runs have an entry for each dimension: its value or its guess, how much of its spread is
 * thereby known, and whether it is absent. Waves are sines and cosines of each number, which let a
 * network resolve fine structure sooner. Each fades out at the noise level that blurs it. */
#ifndef SBI_SCORE_INPUTS_H
#define SBI_SCORE_INPUTS_H

#include "score/model_private.h"

/* State k is revealed in pass k modulo this. So with very many, several share a pass, but none that
 * are neighbours, which depend on each other most. Only functional dependencies then bind them
 * together. */
enum {
    SBI_MOST_PASSES = 64
};

typedef struct {
    const float *condition;
    sbi_state_t *states;
    uint8_t *roles;
    /* An imputer's. A drawn number is its entry here, plus its spread times what is diffused. */
    float *latent;
    float *spreads;
} sbi_row_t;

/* Each sets the widths of a shape. */
sbdm_shape_t sbi_score_shape(const sbi_fit_t *fit, sbdm_shape_t shape);
sbdm_shape_t sbi_state_shape(const sbi_fit_t *fit, sbdm_shape_t shape);

/* Whether every dimension is drawn in every row, and the noised numbers are all the inputs. */
bool sbi_inputs_are_plain(const sbi_fit_t *fit);

/* Sets the role of each dimension that these states leave without a number. */
void sbi_mark_numberless(const sbi_fit_t *fit, const sbi_state_t *states, uint8_t *roles);

/* An imputer first guesses the drawn numbers. */
void sbi_write_score_conditions(const sbi_fit_t *fit, const sbi_row_t *row, float *conditions);
void sbi_write_state_inputs(const sbi_fit_t *fit, const sbi_row_t *row, float *inputs);

/* `point` may be the start of `inputs`. */
void sbi_write_score_inputs(const sbi_fit_t *fit, const sbi_row_t *row, const float *point,
                            double level, float *inputs);

/* From a gradient in those inputs to one in the point. */
void sbi_pull_back_inputs(const sbi_fit_t *fit, const uint8_t *roles, const float *inputs,
                          const float *gradient, float *in_point);

/* The state network's outputs tilt a variable's prior: one for each value, and for an ordinal one,
 * two more for its score and the square of that. Turns the prior into probabilities. False, with
 * the prior as it was, if the outputs are not finite. */
bool sbi_tilt(const sbi_states_t *states, const sbi_variable_t *variable, const float *outputs,
              float *prior);

#endif
