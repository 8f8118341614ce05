/* Grids that spend the exponential scheme's steps where the score energy e changes. */
#ifndef SBI_SAMPLER_ENERGY_GRID_H
#define SBI_SAMPLER_ENERGY_GRID_H

#include "core/base.h"

/* A positive function of the noising time, known at evenly spaced values of ln ς. Between them its
 * logarithm is linear, and beyond them it is constant. */
typedef struct {
    int64_t count;
    double least; /* ln ς */
    double spacing;
    const double *values;
} sbi_curve_t;

double sbi_curve_time(const sbi_curve_t *curve, double place);
double sbi_curve_at(const sbi_curve_t *curve, double time);

/* ½ Σ h_k (e_{k+1} − e_k) over step_count + 1 decreasing times. */
double sbi_steps_term(const sbi_curve_t *energy, const double *times, int64_t step_count);

/* Writes the step_count + 1 times from the horizon to `end` that make that sum least. */
void sbi_energy_grid(const sbi_curve_t *energy, double horizon, double end, int64_t step_count,
                     double *times);

#endif
