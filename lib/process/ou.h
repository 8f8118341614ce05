/* The Ornstein–Uhlenbeck process dX = −X dt + √2 dB, for which X_t = a X_0 + s Z. */
#ifndef SBI_PROCESS_OU_H
#define SBI_PROCESS_OU_H

#include <math.h>

/* Beyond this, a is below 5e-18 and nothing of the data is left. */
#define SBI_MAX_NOISING_TIME 40.0

/* Below this, the noise is lost in the rounding of float32 data. */
#define SBI_LEAST_NOISING_TIME 1e-14

typedef struct {
    double a; /* e^{−t} */
    double s; /* √(1 − a²) */
} sbi_ou_t;

static inline sbi_ou_t sbi_ou_at(double time) {
    return (sbi_ou_t){exp(-time), sqrt(-expm1(-2 * time))};
}

/* The noise level is ς = s/a. */
static inline sbi_ou_t sbi_ou_at_level(double level) {
    const double a = 1 / sqrt(1 + level * level);
    return (sbi_ou_t){a, a * level};
}

static inline double sbi_level_at(double time) {
    return sqrt(expm1(2 * time));
}

static inline double sbi_time_at_level(double level) {
    return 0.5 * log1p(level * level);
}

#endif
