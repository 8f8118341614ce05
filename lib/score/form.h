/* The forms in which an approximator gives the score. Each is affine in the velocity F. */
#ifndef SBI_SCORE_FORM_H
#define SBI_SCORE_FORM_H

#include "process/ou.h"

#include <sbdm/model.h>

/* At the point y, F = point · y + output · (what the approximator returns). */
typedef struct {
    double point;
    double output;
} sbi_velocity_t;

static inline sbi_velocity_t sbi_velocity_from(sbdm_form_t form, sbi_ou_t at) {
    const double level = at.s / at.a;
    switch (form) {
    case SBDM_FORM_DENOISED:
        return (sbi_velocity_t){-1 / level, 1 / at.s};
    case SBDM_FORM_NOISE:
        return (sbi_velocity_t){level, -1 / at.a};
    case SBDM_FORM_SCORE:
        return (sbi_velocity_t){level, level};
    case SBDM_FORM_RELATIVE_SCORE:
        return (sbi_velocity_t){0, level / 2};
    default:
        return (sbi_velocity_t){0, 1};
    }
}

/* The time that a trained approximator sees. It stays near ±1 over the usual noise levels. */
static inline float sbi_time_coordinate(double log_level) {
    return (float)(log_level / 4);
}

static inline double sbi_level_at_coordinate(float coordinate) {
    return exp(4.0 * coordinate);
}

#endif
